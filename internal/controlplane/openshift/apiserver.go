package openshift

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/internal/controlplane"
	"github.com/planewright/planewright/internal/controlplane/pushmetrics"
	"github.com/planewright/planewright/internal/layout"
	"github.com/planewright/planewright/internal/pki"
)

const (
	apiServerConfigDir = "/etc/kubernetes/apiserver-config/"
	apiServerLogDir    = "/var/log/kube-apiserver"
	oauthMetadataDir   = "/etc/kubernetes/oauth/"
	tokenWebhookDir    = "/etc/kubernetes/auth-token-webhook"
	// loopbackVolume reaches the API server of the same pod.
	loopbackVolume = "localhost-kubeconfig"
	// kubeconfigDir is where the operators and sidecars of a release look for theirs.
	kubeconfigDir = "/etc/openshift/kubeconfig"
	// drainSeconds is how long a stopping API server goes on serving.
	drainSeconds = 70
	// authenticatorUser is the one whom the OAuth API server lets review tokens.
	authenticatorUser = "system:serviceaccount:openshift-oauth-apiserver:openshift-authenticator"
	aggregatorUser    = "system:openshift-aggregator"
)

// apiServerPod is kube-apiserver while its features and sidecars are added.
type apiServerPod struct {
	controlplane.Component
	keys     *pki.Need
	endpoint *corev1.Service
	serving  servingInfo
	// wired and tunable are flags that go into the configuration file.
	wired, tunable arguments
}

func (s *apiServerPod) addFlags(flags ...controlplane.Flag) {
	s.Containers[0].Flags = append(s.Containers[0].Flags, flags...)
}

func apiServer(p *plane) {
	keys := controlplane.Volume{Name: "secret", MountPath: secretDir, Keys: apiServerKeys(p)}
	authorities := controlplane.Volume{Name: "config", MountPath: trustDir, Keys: apiServerBundles()}
	s := &apiServerPod{
		Name: layout.APIServer, MinReadySeconds: 15, GraceSeconds: 120,
		// Room for every feature, since growing these shows in a request's time.
		Containers:  append(make([]controlplane.Container, 0, 6), apiServerContainer(p)),
		Volumes:     append(append(make([]controlplane.Volume, 0, 24), keys, authorities), apiServerVolumes(p)...),
		PublicPorts: []int32{p.APIServer.Port},
		keys:        keys.Keys, serving: listening(p.APIServer.Port),
		wired: wiredArguments(p), tunable: tunableArguments(),
	}
	s.addServices(p)
	s.addStorage(p, p.connectToEtcd(&s.Component, keys, authorities))
	s.addNamedCertificates(p)
	s.addAudit(p)
	s.addConfigBootstrap(p)
	s.addKMS(p)
	pushmetrics.Sidecar(p.Plane, &s.Component, pushmetrics.Source{
		Path: "/metrics", Kubeconfig: kubeconfigDir + "/" + kubeconfigFile,
		Mounts: []corev1.VolumeMount{readOnly(loopbackVolume, kubeconfigDir)},
	})
	s.addPortieris(p)
	s.addKonnectivityServer(p)
	s.addConfig(p)
	p.Publish(s.endpoint)
	p.Run(s.Component)
	if !p.AdoptToolkit {
		p.DeliverAPIEndpoints()
	}
}

// bindService lets kube-apiserver, which has a file capability, be executed.
var bindService = &corev1.SecurityContext{
	Capabilities:           controlplane.BindService().Capabilities,
	ReadOnlyRootFilesystem: writableRoot.ReadOnlyRootFilesystem,
}

func apiServerContainer(p *plane) controlplane.Container {
	c := program(layout.APIServer, p.image("hyperkube"), controlplane.Requests("350m", "2Gi"), "hyperkube", layout.APIServer)
	c.SecurityContext = bindService
	c.WorkingDir = apiServerLogDir
	c.Ports = []corev1.ContainerPort{{Name: "client", ContainerPort: p.APIServer.Port, Protocol: corev1.ProtocolTCP}}
	c.Env = []corev1.EnvVar{controlplane.FieldVariable("HOST_IP", "status.podIP")}
	c.Flags = []controlplane.Flag{wired("openshift-config", apiServerConfigDir+configFile)}
	c.Health = controlplane.Health{Port: p.APIServer.Port, Live: "livez?exclude=etcd", Ready: "readyz"}
	c.SameFixed = true
	return c
}

func apiServerVolumes(p *plane) []controlplane.Volume {
	tokenReviews := "https://" + oauthAPIServerName + "." + p.Namespace + ".svc:443/apis/oauth.openshift.io/v1/tokenreviews"
	return []controlplane.Volume{
		controlplane.Scratch("logs", apiServerLogDir+"/"),
		{
			Name: "oauth", MountPath: oauthMetadataDir, ObjectName: "kube-apiserver-oauth-metadata",
			Files: map[string]string{oauthMetadataFile: oauthMetadata(p)},
		},
		{Name: "authentication-token-webhook-config", MountPath: tokenWebhookDir, Keys: &pki.Need{
			Name:        "kube-apiserver-authentication-token-webhook-config",
			Kubeconfigs: controlplane.Kubeconfig(tokenReviews, authenticatorUser),
		}},
		{Name: loopbackVolume, Keys: &pki.Need{
			Name: "localhost-admin-kubeconfig", Kubeconfigs: administrator("https://localhost:" + number(p.APIServer.Port)),
		}},
	}
}

func apiServerKeys(p *plane) *pki.Need {
	hosts := slices.Concat(p.APIServerHosts(), p.ServiceHosts(layout.APIServer), p.ServiceHosts(internalService), localhost,
		[]string{"openshift", "openshift.default", "openshift.default.svc", "openshift.default.svc." + p.Spec.Network.DNSDomain})
	return &pki.Need{
		Name:  layout.APIServer,
		Roots: map[string]pki.Root{"service-account.key": pki.TokenSigningKey},
		Pairs: []pki.Pair{
			pair("server", pki.Leaf{Signer: pki.ClusterCA, Name: layout.APIServer, Hosts: hosts, Reloaded: true}),
			pair("kubelet-client", pki.Leaf{Signer: pki.ClusterCA, Name: kubeletClientUser}),
			pair("proxy-client", pki.Leaf{Signer: pki.FrontProxyCA, Name: aggregatorUser}),
		},
	}
}

func apiServerBundles() *pki.Need {
	need := bundles(layout.APIServer, trust{clientCAFile: clusterCA, "kubelet-client-ca.crt": clusterCA, aggregatorCAFile: frontProxyCA})
	need.Roots = map[string]pki.Root{"service-account.pub": pki.TokenPublicKey}
	return need
}

func (s *apiServerPod) addServices(p *plane) {
	listening := p.APIServer.Port
	port := controlplane.Port("https", p.Spec.Endpoint.Port, listening)
	if p.Spec.Endpoint.Type == api.NodePort {
		port.Port, port.NodePort = listening, cmp.Or(p.APIServer.NodePort, p.Spec.Endpoint.Port)
	}
	s.endpoint = controlplane.Service(layout.APIServer, layout.APIServer, port)
	s.Objects = append(s.Objects, s.endpoint)
	if !p.AdoptToolkit {
		s.Objects = append(s.Objects, controlplane.Service(internalService, layout.APIServer, controlplane.Port("https", listening, listening)))
	}
}

func (s *apiServerPod) addStorage(p *plane, files etcdFiles) {
	s.wired["etcd-cafile"] = []string{files.ca}
	s.wired["etcd-certfile"] = []string{files.cert}
	s.wired["etcd-keyfile"] = []string{files.key}
	s.wired["etcd-prefix"] = []string{p.etcdPrefix("kubernetes.io")}
	if p.AdoptToolkit {
		// The toolkit's pods read this file too, until they have been replaced.
		s.wired["etcd-servers"] = p.etcdServers()
		return
	}
	s.Containers[0].Fixed = []string{layout.FixedEtcdServers}
	s.addFlags(wired("etcd-servers", controlplane.FromFixed(layout.FixedEtcdServers)))
	if p.KMS == nil {
		const file = "encryption.yaml"
		s.keys.Roots[file] = pki.EncryptionConfig
		s.addFlags(wired("encryption-provider-config", secretDir+file))
	}
}

func (s *apiServerPod) addNamedCertificates(p *plane) {
	const directory = "/etc/kubernetes/named-certificates/"
	files := map[string]api.SecretValue{}
	for i, named := range p.APIServer.NamedCertificates {
		prefix := named.PathPrefix
		if prefix == "" {
			file := strconv.Itoa(i)
			files[file+".crt"], files[file+".key"] = named.Certificate, named.Key
			prefix = directory + file
		} else {
			file := strings.TrimPrefix(prefix, secretDir)
			p.Require(api.Prerequisite{
				Kind: "Secret", Name: layout.APIServer, Keys: []string{file + ".crt", file + ".key"}, Reason: "pki is External",
			})
		}
		s.serving.NamedCertificates = append(s.serving.NamedCertificates, namedCertificate{named.Hosts, prefix + ".crt", prefix + ".key"})
	}
	if len(files) > 0 {
		s.Volumes = append(s.Volumes, controlplane.Volume{Name: "named-certificates", MountPath: directory, Secrets: files})
	}
}
