package openshift

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/internal/controlplane"
	"github.com/planewright/planewright/internal/controlplane/rbac"
	"github.com/planewright/planewright/internal/guest"
	"github.com/planewright/planewright/internal/layout"
	"github.com/planewright/planewright/internal/manifest"
	"github.com/planewright/planewright/internal/pki"
)

const (
	// serviceNetworkKubeconfig is the Secret with which the control plane's own pods administer the guest.
	serviceNetworkKubeconfig = "service-network-admin-kubeconfig"
	// internalService is for those pods, so that no change of the endpoint touches them.
	internalService = "kube-apiserver-internal"

	serverCert       = "server.crt"
	serverKey        = "server.key"
	clientCAFile     = "serving-ca.crt"
	aggregatorCAFile = "aggregator-client-ca.crt"
	initialCAFile    = "initial-ca.crt"
	kubeconfigFile   = layout.KubeconfigKey

	kubeletClientUser = "system:kube-apiserver"
)

// trust maps files to the authorities that they hold.
type trust = map[string][]pki.Authority

var (
	clusterCA    = []pki.Authority{pki.ClusterCA}
	frontProxyCA = []pki.Authority{pki.FrontProxyCA}
	tunnelCA     = []pki.Authority{pki.TunnelCA}
	localhost    = []string{"localhost", "127.0.0.1"}
)

func (p *plane) managesKeys() bool { return p.Spec.PKI != api.ExternalPKI }

func (p *plane) internalURL() string {
	return "https://" + internalService + ":" + number(p.APIServer.Port)
}

// administrator is in system:masters, because it makes the guest's first bindings.
func administrator(server string) []pki.Kubeconfig {
	return controlplane.Kubeconfig(server, "system:admin", "system:masters")
}

// adminVolume holds serviceNetworkKubeconfig.
func (p *plane) adminVolume(name, mountPath string) controlplane.Volume {
	return controlplane.Volume{
		Name: name, MountPath: mountPath,
		Keys: &pki.Need{Name: serviceNetworkKubeconfig, Kubeconfigs: administrator(p.internalURL())},
	}
}

// serverKeys is a Secret with a serving certificate and a client of the guest.
func (p *plane) serverKeys(name string, signer pki.Authority, hosts ...string) *pki.Need {
	return &pki.Need{
		Name:        name,
		Pairs:       []pki.Pair{pair("server", pki.Leaf{Signer: signer, Name: name, Hosts: hosts})},
		Kubeconfigs: administrator(p.internalURL()),
	}
}

func pair(file string, leaf pki.Leaf) pki.Pair {
	return pki.Pair{Leaf: leaf, CertKey: file + ".crt", PrivateKey: file + ".key"}
}

// bundles is a ConfigMap of authorities.
func bundles(name string, files trust) *pki.Need {
	return &pki.Need{Name: name, Public: true, Trust: files}
}

// addSecret says where a secret field is to be found, and puts it there if it is a value.
func (p *plane) addSecret(name, key string, secret api.SecretValue) api.SecretRef {
	if secret.SecretRef != nil {
		return *secret.SecretRef
	}
	p.Add(&corev1.Secret{ObjectMeta: manifest.Meta("", name), Data: map[string][]byte{key: []byte(secret.Value)}})
	return api.SecretRef{Name: name, Key: key}
}

// issueForGuest declares what no pod mounts: the administrator's kubeconfig, and
// the sources from which the keeper fills in guest objects.
func (p *plane) issueForGuest() {
	p.Issue(pki.Need{Name: "cluster-secrets", Generated: map[string]pki.Generator{
		"cluster-uuid": pki.UUID, "browser-client-secret": pki.Token, "registry-http-secret": pki.Token,
	}})
	if registry := p.ImageRegistry; registry != nil && registry.HTTPSecret.Value != "" {
		p.addSecret("image-registry", "http-secret", registry.HTTPSecret)
	}
	if !p.managesKeys() {
		return
	}
	// A kubeconfig trusts only ClusterCA, so that is what signs the token webhook's server.
	p.Issue(p.AdminKubeconfig(), *bundles("aggregated-api-ca", trust{controlplane.CAFile: {pki.ServiceCA, pki.ClusterCA}}))
	if p.Konnectivity.On() {
		p.Issue(*tunnelClient("konnectivity-node-agent"))
	}
	p.Deliver(guest.Bundle{Name: kubeletAccessBundle, Parcels: []*guest.Parcel{p.Parcel(kubeletAccess())}})
}

const kubeletAccessBundle = "kubelet-access"

var kubeletAccess = guest.Static(kubeletAccessBundle, func() []manifest.Object {
	return []manifest.Object{rbac.ClusterRoleBinding("planewright:kubelet-client", "system:kubelet-api-admin", rbac.User(kubeletClientUser))}
})
