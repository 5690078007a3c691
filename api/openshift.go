package api

import "encoding/json"

// OpenShift configures the OpenShift distribution.
type OpenShift struct {
	// The release image, such as quay.io/openshift-release-dev/ocp-release:4.17.3-x86_64.
	ReleaseImage string `json:"releaseImage"`
	// What the release image holds, from `planewright release`. With it, rendering needs no registry.
	Release *Release `json:"release,omitempty"`
	// Renders a set that applies over a cluster that the ROKS toolkit installed:
	// no Pod Security label, NetworkPolicy, encryption or etcd prefix. Fixed at creation.
	AdoptToolkit bool `json:"adoptToolkit,omitempty"`
	// The DNS domain under which the guest's own names are made.
	BaseDomain string `json:"baseDomain"`
	// The guest's infrastructure type, such as IBMCloud. Default None.
	Platform string `json:"platform,omitempty"`
	// The API server's cloud provider: external, or by default none.
	CloudProvider string `json:"cloudProvider,omitempty"`
	// The guest's network plug-in, such as Calico. Default OVNKubernetes.
	NetworkType string `json:"networkType,omitempty"`
	// The guest's default router.
	Ingress Ingress `json:"ingress,omitzero"`
	// Features to switch on or off. Any entry selects the CustomNoUpgrade feature set.
	FeatureGates FeatureGates `json:"featureGates,omitzero"`
	// Settings of kube-apiserver.
	APIServer APIServer `json:"apiServer,omitzero"`
	// Settings of openshift-apiserver.
	OpenShiftAPIServer AggregatedAPIServer `json:"openshiftAPIServer,omitzero"`
	// Settings of openshift-oauth-apiserver.
	OAuthAPIServer AggregatedAPIServer `json:"oauthAPIServer,omitzero"`
	// Runs the OAuth server, through which people sign in. Default: none.
	OAuth *OAuth `json:"oauth,omitempty"`
	// Tunnels logs, exec, webhooks and aggregated APIs to workers behind NAT.
	Konnectivity Konnectivity `json:"konnectivity,omitzero"`
	// Reports the hosted components' status to the guest, and carries the guest's configuration to them.
	ControlPlaneOperator ControlPlaneOperator `json:"controlPlaneOperator"`
	// Encrypts the guest's Secrets with IBM Key Protect, instead of a key that the keeper makes.
	// Whether it is given is fixed at creation, except with adoptToolkit.
	KMS *KMS `json:"kms,omitempty"`
	// Runs the Portieris image admission webhook beside each API server.
	Portieris *Portieris `json:"portieris,omitempty"`
	// Creates a configuration for the guest's image registry, with temporary storage.
	ImageRegistry *ImageRegistry `json:"imageRegistry,omitempty"`
	// Runs the ROKS metrics server in the guest.
	ClusterMetrics *ClusterMetrics `json:"clusterMetrics,omitempty"`
}

// Ingress configures the guest's default router.
type Ingress struct {
	// The domain of routes. Default: apps. followed by baseDomain.
	Domain string `json:"domain,omitempty"`
	// How the router is published; ClusterIP keeps it private. Default LoadBalancer,
	// or with adoptToolkit the ingress operator's choice.
	Type ServiceType `json:"type,omitempty"`
	// The reach of its load balancer: External or Internal. Default External.
	Scope string `json:"scope,omitempty"`
}

// FeatureGates names features of OpenShift and Kubernetes.
type FeatureGates struct {
	// Features to switch on.
	Enabled []string `json:"enabled,omitempty"`
	// Features to switch off.
	Disabled []string `json:"disabled,omitempty"`
	// Name=true or Name=false, for the API server, controller manager and
	// scheduler alone. An entry overrides the two lists above, which with
	// adoptToolkit do not reach those three at all.
	Kubernetes []string `json:"kubernetes,omitempty"`
}

// APIServer configures OpenShift's kube-apiserver.
type APIServer struct { //nolint:revive // It is the name of the component, not a stutter.
	// The port that it listens on, and that of its Service inside the management cluster. Default 6443.
	Port int32 `json:"port,omitempty"`
	// With endpoint type NodePort, the node port, where a proxy in front of it
	// serves endpoint.port. Default: endpoint.port.
	NodePort int32 `json:"nodePort,omitempty"`
	// Serving certificates of your own, chosen by the name that a client asks for.
	NamedCertificates []NamedCertificate `json:"namedCertificates,omitempty"`
	// Sends audit events to a webhook as well as to the log.
	AuditWebhook *AuditWebhook `json:"auditWebhook,omitempty"`
}

// NamedCertificate is a serving certificate for some host names.
type NamedCertificate struct {
	// The DNS names to serve it for. A name may start with *.
	Hosts []string `json:"hosts"`
	// The PEM certificate, followed by its chain.
	Certificate SecretValue `json:"certificate,omitzero"`
	// The PEM key.
	Key SecretValue `json:"key,omitzero"`
	// With pki External, instead of certificate and key: the path, without .crt and
	// .key, of two files in the Secret kube-apiserver, such as /etc/kubernetes/secret/named.
	PathPrefix string `json:"pathPrefix,omitempty"`
}

// AuditWebhook names a receiver of audit events.
type AuditWebhook struct {
	// The kubeconfig that reaches the receiver. With adoptToolkit it may be left
	// out: the ConfigMap apiserver-audit-cm then supplies it and the policy.
	Kubeconfig SecretValue `json:"kubeconfig,omitzero"`
	// An audit.k8s.io/v1 Policy. Default: the metadata of most requests.
	Policy json.RawMessage `json:"policy,omitempty"`
}

// AggregatedAPIServer configures a server of OpenShift's own APIs.
type AggregatedAPIServer struct {
	// The address of its Service in the management cluster. Default: allocated.
	ClusterIP string `json:"clusterIP,omitempty"`
	// With pki External, the PEM bundle that verifies it.
	CABundle string `json:"caBundle,omitempty"`
	// Hosts that it reaches directly and not through konnectivity, besides the API server and etcd.
	// Default: quay.io and registry.redhat.io.
	NoProxy []string `json:"noProxy,omitempty"`
}

// Konnectivity configures OpenShift's tunnel. Its public port is endpoint.konnectivityPort.
type Konnectivity struct {
	Switch
	// The DNS name or IP address that the guest's agents dial. Default: endpoint.host.
	Host string `json:"host,omitempty"`
	// The port on which the server takes requests from API servers. Default 8090.
	ServerPort int32 `json:"serverPort,omitempty"`
	// The port on which the server takes agents. Default 8091.
	AgentPort int32 `json:"agentPort,omitempty"`
	// The port of the server's health checks. Default 8092.
	ServerHealthPort int32 `json:"serverHealthPort,omitempty"`
	// The port of the agents' health checks. Default 8093.
	AgentHealthPort int32 `json:"agentHealthPort,omitempty"`
	// The port of the server's metrics, on the loopback address. Default 8095.
	AdminPort int32 `json:"adminPort,omitempty"`
}

// ControlPlaneOperator configures the ROKS toolkit's control-plane-operator.
type ControlPlaneOperator struct {
	// Its image, which is no part of a release.
	Image string `json:"image"`
	// The controllers to run. Default: the operator's own choice.
	Controllers []string `json:"controllers,omitempty"`
}

// KMS configures the IBM Key Protect plug-in. The ConfigMap kms-config, with
// the API server's encryption configuration under config.yaml, is a prerequisite.
type KMS struct {
	// The plug-in's image.
	Image string `json:"image"`
	// The region of the key service, such as us-south.
	Region string `json:"region,omitempty"`
	// The JSON text that describes the root keys to the plug-in.
	KeyInfo string `json:"keyInfo"`
	// The API key of the key service.
	APIKey SecretValue `json:"apiKey,omitzero"`
}

// Portieris configures the image admission webhook.
type Portieris struct {
	// Its image.
	Image string `json:"image"`
}

// ImageRegistry configures the guest's image registry.
type ImageRegistry struct {
	// Signs the state of uploads. Default: made once, by the keeper.
	HTTPSecret SecretValue `json:"httpSecret,omitzero"`
}

// ClusterMetrics configures the ROKS metrics server.
type ClusterMetrics struct {
	// Its image.
	Image string `json:"image"`
}
