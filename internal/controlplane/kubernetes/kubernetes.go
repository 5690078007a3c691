// Package kubernetes describes an upstream Kubernetes control plane, one file a component.
package kubernetes

import (
	"github.com/planewright/planewright/internal/controlplane"
	"github.com/planewright/planewright/internal/controlplane/pushmetrics"
	"github.com/planewright/planewright/internal/pki"
)

// parts each add one component, or one bundle of guest objects, if the spec wants it.
var parts = []func(*controlplane.Plane){
	(*controlplane.Plane).RunEtcd,
	apiServer,
	controllerManager,
	scheduler,
	bootstrap,
	(*controlplane.Plane).DeliverAPIEndpoints,
	konnectivityAgent,
	kubeProxy,
	coreDNS,
	pushmetrics.Gateway,
}

const (
	keeperKubeconfig = "keeper-kubeconfig"
	keeperUser       = "planewright:keeper"
)

// Describe adds the control plane of a spec with a kubernetes section.
func Describe(p *controlplane.Plane) {
	p.Version = p.Spec.Kubernetes.Version
	p.GuestKubeconfig = keeperKubeconfig
	// The keeper makes the guest's first bindings, so none can give it its rights.
	p.Issue(p.AdminKubeconfig(), pki.Need{
		Name:        keeperKubeconfig,
		Kubeconfigs: controlplane.Kubeconfig(internalURL, keeperUser, "system:masters"),
	})
	for _, part := range parts {
		part(p)
	}
}

func upstreamImage(p *controlplane.Plane, name string) string {
	return "registry.k8s.io/" + name + ":" + p.Version
}

// Shorthand for the builders' long lists of flags.
var (
	wired      = controlplane.Wired
	tunable    = controlplane.Tunable
	extendable = controlplane.Extendable
)

// Where every component finds its files.
const (
	keysDir   = "/etc/kubernetes/keys/"
	configDir = "/etc/kubernetes/config/"
)
