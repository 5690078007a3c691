// Package kubernetes describes an upstream Kubernetes control plane, one file a component.
package kubernetes

import (
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/planewright/planewright/api"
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

// upstreamImage refuses an override whose tag shows another minor version,
// since the order of an upgrade goes by the spec's.
func upstreamImage(p *controlplane.Plane, name string) string {
	image, _, _ := strings.Cut(p.Spec.Components[name].Image, "@")
	if _, tag, tagged := strings.Cut(image, ":v1."); tagged && p.Spec.Kubernetes.Minor() != 0 {
		if minor := (&api.Kubernetes{Version: "v1." + tag}).Minor(); minor >= api.OldestMinor && minor != p.Spec.Kubernetes.Minor() {
			p.Faults.Add(field.NewPath("components", name, "image"), "is tagged v1.%d, but kubernetes.version is %s; change them together", minor, p.Version)
		}
	}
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
