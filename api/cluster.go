package api

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
)

// Cluster is the spec of one hosted control plane.
type Cluster struct {
	// Selects upstream Kubernetes. Give either this or openshift.
	Kubernetes *Kubernetes `json:"kubernetes,omitempty"`
	// Selects OpenShift. Give either this or kubernetes.
	OpenShift *OpenShift `json:"openshift,omitempty"`
	// Where workers and people reach the API server.
	Endpoint Endpoint `json:"endpoint"`
	// The guest's address ranges and DNS domain.
	Network Network `json:"network,omitzero"`
	// Replicas of each replicated component, 1 to 9. Default 3.
	Replicas int32 `json:"replicas,omitempty" zero:"to stop the control plane, set hibernated"`
	// Where the guest's data is stored.
	Etcd Etcd `json:"etcd,omitzero"`
	// Who makes keys and certificates. Default Managed. Fixed at creation.
	PKI PKIMode `json:"pki,omitempty"`
	// How long an issued certificate is valid, such as 720h; at least 2m.
	// It is renewed when a third of that is left. Default 8760h.
	CertificateLifetime Duration `json:"certificateLifetime,omitzero" zero:"leave it out for the default"`
	// Where the control plane's pods run.
	Placement Placement `json:"placement,omitzero"`
	// An RFC 3339 time or a date. Changing it restarts every pod.
	RestartDate string `json:"restartDate,omitempty"`
	// Where images come from.
	Images Images `json:"images,omitzero"`
	// Overrides by component name, such as kube-apiserver.
	Components map[string]Component `json:"components,omitempty"`
	// The control plane's own metrics.
	Metrics Metrics `json:"metrics,omitzero"`
	// Add-on operators to install into the guest.
	Addons []Addon `json:"addons,omitempty"`
	// Scales the control plane to zero, keeping volumes, keys and address.
	Hibernated bool `json:"hibernated,omitempty"`
	// Makes the service refuse to delete the cluster.
	DeletionProtection bool `json:"deletionProtection,omitempty"`
}

// Endpoint is the API server's public address and the Service behind it.
type Endpoint struct {
	// A DNS name, an IPv4 address or an IPv6 address, without a port.
	Host string `json:"host"`
	// The public port; with type NodePort, the node port. Default 6443.
	Port int32 `json:"port,omitempty" zero:"leave it out for the default"`
	// The type of the Service. Default LoadBalancer.
	Type ServiceType `json:"type,omitempty"`
	// More DNS names and IP addresses for the serving certificate, up to 200.
	ExtraSANs []string `json:"extraSANs,omitempty"`
	// The IP address at which the guest's pods reach the API server.
	// Default: what host resolves to.
	Address string `json:"address,omitempty"`
	// The public port for konnectivity agents. Default: port + 1.
	KonnectivityPort int32 `json:"konnectivityPort,omitempty" zero:"leave it out for the default"`
	// Annotations of the Service, such as load balancer settings.
	Annotations map[string]string `json:"annotations,omitempty"`
	// The client ranges that a load balancer lets through. Default: all.
	SourceRanges []string `json:"sourceRanges,omitempty"`
}

// ServiceType says how the endpoint is published.
type ServiceType string

// The ways to publish an endpoint.
const (
	LoadBalancer ServiceType = "LoadBalancer"
	NodePort     ServiceType = "NodePort"
	ClusterIP    ServiceType = "ClusterIP"
)

// Network is the guest's own network. With two ranges, the first is the primary family.
type Network struct {
	// One range, or one of each IP family. Default 10.96.0.0/16. Fixed at creation.
	ServiceCIDRs []string `json:"serviceCIDRs,omitempty"`
	// One range for each family of serviceCIDRs. Default 10.244.0.0/16.
	PodCIDRs []string `json:"podCIDRs,omitempty"`
	// The domain of Service names. Default cluster.local. Fixed at creation.
	DNSDomain string `json:"dnsDomain,omitempty"`
}

// Etcd is either run by Planewright or external.
type Etcd struct {
	// Members, 1 or 3. Default: 1 if replicas is 1, else 3. Fixed at creation.
	Replicas int32 `json:"replicas,omitempty" zero:"to stop the control plane, set hibernated"`
	// Each member's volume. Fixed at creation.
	Storage Storage `json:"storage,omitzero"`
	// An etcd that you run, instead of replicas and storage.
	External *ExternalEtcd `json:"external,omitempty"`
}

// Storage describes a persistent volume claim.
type Storage struct {
	// Default 8Gi.
	Size resource.Quantity `json:"size,omitzero"`
	// Default: the management cluster's default storage class.
	ClassName string `json:"className,omitempty"`
}

// ExternalEtcd may be shared: each cluster's keys get a prefix of their own.
type ExternalEtcd struct {
	// Client URLs, such as https://etcd.example:2379. Fixed at creation.
	Endpoints []string `json:"endpoints"`
	// The PEM bundle that verifies the servers.
	CA SecretValue `json:"ca,omitzero"`
	// The PEM client certificate.
	Certificate SecretValue `json:"certificate,omitzero"`
	// The PEM client key.
	Key SecretValue `json:"key,omitzero"`
}

// PKIMode says who makes a cluster's keys.
type PKIMode string

// With ExternalPKI the keeper issues nothing, and the Secrets are prerequisites.
const (
	ManagedPKI  PKIMode = "Managed"
	ExternalPKI PKIMode = "External"
)

// Placement applies to every pod of the control plane.
type Placement struct {
	// A priority class of the management cluster.
	PriorityClassName string `json:"priorityClassName,omitempty"`
	// Labels that a node must have.
	NodeSelector map[string]string `json:"nodeSelector,omitempty"`
	// Taints to tolerate.
	Tolerations []corev1.Toleration `json:"tolerations,omitempty"`
	// Prefers and tolerates nodes marked dedicated=master-ID, and keeps the pods together.
	Dedicated bool `json:"dedicated,omitempty"`
}

// Images says where images come from.
type Images struct {
	// The image that runs the keeper. Default: the service's --image.
	Planewright string `json:"planewright,omitempty"`
	// Pull Secrets in the control plane's namespace. They never enter the guest.
	PullSecrets []string `json:"pullSecrets,omitempty"`
	// Rewrites for every image, the guest's too. The longest matching source wins.
	Mirrors []Mirror `json:"mirrors,omitempty"`
}

// Mirror replaces the front of image names.
type Mirror struct {
	// A registry, or a repository or its parent path, such as registry.k8s.io.
	Source string `json:"source"`
	// What takes its place, such as mirror.example:5000/k8s.
	Mirror string `json:"mirror"`
}

// Metrics configures the control plane's own metrics.
type Metrics struct {
	// Pushes them to a push gateway that is installed into the guest.
	Push bool `json:"push,omitempty"`
}

// Addon switches on one entry of the catalog.
type Addon struct {
	// The add-on's name in the catalog.
	Name string `json:"name"`
	// Its variables. Only those that end up in a Secret can be a secretRef.
	Values map[string]SecretValue `json:"values,omitempty"`
}

// AdoptsToolkit reports whether the set must apply over a cluster that the
// ROKS toolkit installed, and so adds no Pod Security label, NetworkPolicy,
// encryption or etcd prefix.
func (c *Cluster) AdoptsToolkit() bool {
	return c.OpenShift != nil && c.OpenShift.AdoptToolkit
}
