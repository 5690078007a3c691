package openshift

import (
	"strings"
	"sync"

	"github.com/planewright/planewright/internal/controlplane"
	"github.com/planewright/planewright/internal/manifest"
)

// settings is a part of a configuration file. OpenShift's own types for these
// would add more to the binary than all the builders together.
type settings = map[string]any

const (
	configFile = "config.yaml"
	// Where most components mount the Secret and the ConfigMap of their own name.
	secretDir = "/etc/kubernetes/secret/"
	trustDir  = "/etc/kubernetes/config/"

	internalRegistry = "image-registry.openshift-image-registry.svc:5000"
	minTLSVersion    = "VersionTLS12"
)

const gcmSuites = "TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256,TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256," +
	"TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384,TLS_ECDHE_ECDSA_WITH_AES_256_GCM_SHA384,"

const (
	cipherSuites = gcmSuites + "TLS_ECDHE_RSA_WITH_CHACHA20_POLY1305_SHA256,TLS_ECDHE_ECDSA_WITH_CHACHA20_POLY1305_SHA256," +
		"TLS_AES_128_GCM_SHA256,TLS_CHACHA20_POLY1305_SHA256,TLS_AES_256_GCM_SHA384"
	// controllerSuites are the same under the names that OpenShift's controllers know.
	controllerSuites = gcmSuites + "TLS_ECDHE_RSA_WITH_CHACHA20_POLY1305,TLS_ECDHE_ECDSA_WITH_CHACHA20_POLY1305"
)

var (
	localOrigins = []string{`//127\.0\.0\.1(:|$)`, `//localhost(:|$)`}
	tlsFlags     = []controlplane.Flag{tunable("tls-cipher-suites", cipherSuites), tunable("tls-min-version", minTLSVersion)}
)

// servingInfo is a server's listener.
type servingInfo struct {
	BindAddress           string             `json:"bindAddress,omitempty"`
	BindNetwork           string             `json:"bindNetwork,omitempty"`
	CertFile              string             `json:"certFile,omitempty"`
	KeyFile               string             `json:"keyFile,omitempty"`
	ClientCA              string             `json:"clientCA,omitempty"`
	NamedCertificates     []namedCertificate `json:"namedCertificates,omitempty"`
	CipherSuites          []string           `json:"cipherSuites"`
	MinTLSVersion         string             `json:"minTLSVersion"`
	MaxRequestsInFlight   int                `json:"maxRequestsInFlight,omitempty"`
	RequestTimeoutSeconds int                `json:"requestTimeoutSeconds,omitempty"`
}

type namedCertificate struct {
	Names    []string `json:"names"`
	CertFile string   `json:"certFile"`
	KeyFile  string   `json:"keyFile"`
}

func listening(port int32) servingInfo {
	return servingInfo{
		BindAddress: "0.0.0.0:" + number(port), BindNetwork: "tcp4",
		CipherSuites: strings.Split(cipherSuites, ","), MinTLSVersion: minTLSVersion,
	}
}

// servingOwnKeys serves on the program's default port, with the files in secretDir and trustDir.
func servingOwnKeys(suites string) servingInfo {
	return servingInfo{
		CertFile: secretDir + serverCert, KeyFile: secretDir + serverKey, ClientCA: trustDir + clientCAFile,
		CipherSuites: strings.Split(suites, ","), MinTLSVersion: minTLSVersion,
	}
}

// encodedOnce is for members of a configuration that no spec changes. Two such
// texts, one after the other, are one mapping.
func encodedOnce(members func() settings) func() (string, error) {
	return sync.OnceValues(func() (string, error) { return manifest.Marshal(members()) })
}

// configVolume holds config as configFile, in the ConfigMap <component>-config.
func configVolume(component, volume, mountPath, config string) controlplane.Volume {
	return controlplane.Volume{
		Name: volume, MountPath: mountPath, ObjectName: component + "-config",
		Files: map[string]string{configFile: config},
	}
}
