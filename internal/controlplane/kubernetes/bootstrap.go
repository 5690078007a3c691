package kubernetes

import (
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/planewright/planewright/internal/controlplane"
	"github.com/planewright/planewright/internal/controlplane/rbac"
	"github.com/planewright/planewright/internal/guest"
	"github.com/planewright/planewright/internal/layout"
	"github.com/planewright/planewright/internal/manifest"
	"github.com/planewright/planewright/internal/pki"
)

// The ConfigMaps that `kubeadm join` reads.
const (
	clusterInfo   = "cluster-info"
	kubeadmConfig = "kubeadm-config"
	kubeletConfig = "kubelet-config"
)

// bootstrap gives the guest what stock kubeadm looks for when a worker joins.
func bootstrap(p *controlplane.Plane) {
	p.Issue(pki.Need{Name: clusterInfo, Public: true, Kubeconfigs: []pki.Kubeconfig{{Key: layout.KubeconfigKey, Server: p.Spec.Endpoint.URL()}}})
	info := &corev1.ConfigMap{ObjectMeta: manifest.Meta(metav1.NamespacePublic, clusterInfo)}
	terms := guest.Terms{Name: "bootstrap", Fills: []guest.Fill{{
		Object: manifest.RefOf(info),
		Path:   []string{"data", layout.KubeconfigKey},
		From:   guest.Source{ConfigMap: clusterInfo, Key: layout.KubeconfigKey},
	}}}
	kubelet := systemConfigMap(kubeletConfig, map[string]string{"kubelet": p.YAML(newKubeletConfiguration(p))})
	// Editing it is how kubeadm's users tune the kubelets that join.
	kubelet.Annotations = map[string]string{manifest.AllowDrift: "true"}
	p.Deliver(p.BundleWith(bootstrapAccess, terms, info, kubelet,
		systemConfigMap(kubeadmConfig, map[string]string{"ClusterConfiguration": p.YAML(newClusterConfiguration(p))})))
}

var bootstrapAccess = guest.Static("bootstrap-access", func() []manifest.Object {
	const approve = "system:certificates.k8s.io:certificatesigningrequests:"
	const readInfo, readConfig, getNodes = "planewright:cluster-info", "planewright:join-config", "planewright:get-nodes"
	joiners, nodes := rbac.Group("system:bootstrappers:kubeadm:default-node-token"), rbac.Group("system:nodes")
	return []manifest.Object{
		rbac.Role(metav1.NamespacePublic, readInfo, rbac.Allow("", "configmaps", "get", clusterInfo)),
		rbac.RoleBinding(metav1.NamespacePublic, readInfo, readInfo, rbac.User("system:anonymous")),
		rbac.Role(metav1.NamespaceSystem, readConfig, rbac.Allow("", "configmaps", "get", kubeadmConfig, kubeletConfig)),
		rbac.RoleBinding(metav1.NamespaceSystem, readConfig, readConfig, joiners, nodes),
		rbac.ClusterRole(getNodes, rbac.Allow("", "nodes", "get")),
		rbac.ClusterRoleBinding(getNodes, getNodes, joiners),
		rbac.ClusterRoleBinding("planewright:kubelet-bootstrap", "system:node-bootstrapper", joiners),
		rbac.ClusterRoleBinding("planewright:approve-joins", approve+"nodeclient", joiners),
		rbac.ClusterRoleBinding("planewright:approve-renewals", approve+"selfnodeclient", nodes),
		rbac.ClusterRoleBinding("planewright:kubelet-client", "system:kubelet-api-admin", rbac.User(kubeletClientUser)),
	}
})

type clusterConfiguration struct {
	metav1.TypeMeta
	KubernetesVersion    string `json:"kubernetesVersion"`
	ControlPlaneEndpoint string `json:"controlPlaneEndpoint"`
	ImageRepository      string `json:"imageRepository"`
	Networking           struct {
		DNSDomain     string `json:"dnsDomain"`
		ServiceSubnet string `json:"serviceSubnet"`
	} `json:"networking"`
}

// newClusterConfiguration names no pod range: a worker needs none, and kubeadm
// would judge an IPv6 one against a node mask that it does not know.
func newClusterConfiguration(p *controlplane.Plane) clusterConfiguration {
	config := clusterConfiguration{
		APIVersion: "kubeadm.k8s.io/v1beta4", Kind: "ClusterConfiguration",
		KubernetesVersion:    p.Version,
		ControlPlaneEndpoint: p.Spec.Endpoint.HostPort(),
		// The worker takes its pause image from here.
		ImageRepository: strings.TrimSuffix(p.Spec.Images.Mirrored("registry.k8s.io/pause"), "/pause"),
	}
	config.Networking.DNSDomain = p.Spec.Network.DNSDomain
	config.Networking.ServiceSubnet = strings.Join(p.Spec.Network.ServiceCIDRs, ",")
	return config
}

// kubeletConfiguration leaves out what a kubelet's file defaults safely:
// no anonymous access, and webhook authentication and authorization.
type kubeletConfiguration struct {
	metav1.TypeMeta
	Authentication struct {
		X509 struct {
			ClientCAFile string `json:"clientCAFile"`
		} `json:"x509"`
	} `json:"authentication"`
	CgroupDriver       string   `json:"cgroupDriver"`
	ClusterDNS         []string `json:"clusterDNS"`
	ClusterDomain      string   `json:"clusterDomain"`
	RotateCertificates bool     `json:"rotateCertificates"`
}

func newKubeletConfiguration(p *controlplane.Plane) kubeletConfiguration {
	config := kubeletConfiguration{
		APIVersion: "kubelet.config.k8s.io/v1beta1", Kind: "KubeletConfiguration",
		CgroupDriver:       "systemd",
		ClusterDNS:         []string{p.Spec.Network.DNSAddress().String()},
		ClusterDomain:      p.Spec.Network.DNSDomain,
		RotateCertificates: true,
	}
	config.Authentication.X509.ClientCAFile = "/etc/kubernetes/pki/ca.crt"
	return config
}
