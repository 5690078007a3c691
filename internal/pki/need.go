// Package pki says what keys and certificates a cluster needs, and makes it so.
package pki

// Authority names one of a cluster's certificate authorities.
type Authority string

// Each authority is trusted for one purpose, so that a certificate for one opens nothing else.
const (
	// ClusterCA signs the API server and its clients, kubelets included.
	ClusterCA Authority = "cluster"
	// EtcdCA signs etcd's members and clients.
	EtcdCA Authority = "etcd"
	// FrontProxyCA signs the client that aggregated APIs take identities from.
	FrontProxyCA Authority = "front-proxy"
	// ServiceCA signs servers that the API server dials: webhooks and aggregated APIs.
	ServiceCA Authority = "service"
	// TunnelCA signs konnectivity's servers and clients where they use mutual TLS.
	TunnelCA Authority = "tunnel"
)

// Need is one Secret or ConfigMap that the keeper maintains in the control
// plane's namespace. Map keys and the Key fields are keys of its data; keys
// that it does not name are left alone.
type Need struct {
	Name string `json:"name"`
	// Public makes it a ConfigMap, which may hold no private key.
	Public bool `json:"public,omitempty"`
	// Trust holds bundles of the authorities' certificates.
	Trust map[string][]Authority `json:"trust,omitempty"`
	// SigningKeys holds authorities' private keys.
	SigningKeys map[string]Authority `json:"signingKeys,omitempty"`
	// Roots holds the other roots, in the form that their user reads.
	Roots map[string]Root `json:"roots,omitempty"`
	Pairs []Pair          `json:"pairs,omitempty"`
	// Kubeconfigs embed their CA, certificate and key.
	Kubeconfigs []Kubeconfig `json:"kubeconfigs,omitempty"`
	// Generated values are random, made when absent and never replaced. A need
	// that holds nothing else is met with external PKI too.
	Generated map[string]Generator `json:"generated,omitempty"`
	// Seeded lists keys that another writer takes over: they are written only when absent.
	Seeded []string `json:"seeded,omitempty"`
}

// Root is a form of one of the roots that is not an authority.
type Root string

// The forms of the token-signing key and the encryption key.
const (
	TokenSigningKey Root = "token-signing-key"
	TokenPublicKey  Root = "token-public-key"
	// EncryptionConfig is the API server's EncryptionConfiguration file.
	EncryptionConfig Root = "encryption-config"
)

// Leaf describes a certificate.
type Leaf struct {
	Signer Authority `json:"signer"`
	// Name is the common name, which for a client is its user name.
	Name   string   `json:"name"`
	Groups []string `json:"groups,omitempty"`
	// Hosts are DNS names and IP addresses. With any, it is a serving certificate.
	Hosts []string `json:"hosts,omitempty"`
	// AlsoClient lets a serving certificate authenticate as a client too.
	AlsoClient bool `json:"alsoClient,omitempty"`
	// Reloaded says that its user rereads it, so that reissuing it restarts nothing.
	Reloaded bool `json:"reloaded,omitempty"`
}

// Pair is a certificate and its key, as two PEM files.
type Pair struct {
	Leaf
	CertKey    string `json:"certKey"`
	PrivateKey string `json:"privateKey"`
}

// Kubeconfig is a kubeconfig file that trusts ClusterCA.
type Kubeconfig struct {
	Key    string `json:"key"`
	Server string `json:"server"`
	// Client is nil for the form of kube-public/cluster-info: one unnamed cluster and no credentials.
	Client *Leaf `json:"client,omitempty"`
}

// Generator is a form of random value.
type Generator string

// The forms of random value.
const (
	// Token is 32 random bytes in URL-safe base64.
	Token Generator = "token"
	// UUID is a version 4 UUID.
	UUID Generator = "uuid"
	// SessionSecrets is OpenShift's SessionSecrets file, with one pair of keys.
	SessionSecrets Generator = "session-secrets"
)
