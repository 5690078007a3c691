// Package openshift describes an OpenShift control plane, one file a component.
// Names, selectors and paths are the ROKS toolkit's, so that the set applies
// over a cluster that the toolkit installed.
package openshift

import (
	"cmp"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/api/imagename"
	"github.com/planewright/planewright/internal/controlplane"
	"github.com/planewright/planewright/internal/controlplane/openshift/guestobjects"
	"github.com/planewright/planewright/internal/controlplane/pushmetrics"
)

// parts each add one component, if the spec wants it.
var parts = []func(*plane){
	apiServer,
	controllerManager,
	scheduler,
	openShiftAPIServer,
	oauthAPIServer,
	oauthServer,
	openShiftControllerManager,
	routeControllerManager,
	clusterPolicyController,
	clusterVersionOperator,
	controlPlaneOperator,
	manifestsBootstrapper,
	konnectivityAgent,
}

// plane is a control plane with its OpenShift section and release at hand.
type plane struct {
	*controlplane.Plane
	*api.OpenShift
	release *api.Release
	// checkedTags holds the release's images that have been looked up, so that a fault is reported once.
	checkedTags map[string]bool
}

// Describe adds the control plane of a spec with an openshift section.
func Describe(base *controlplane.Plane) {
	section := base.Spec.OpenShift
	p := &plane{Plane: base, OpenShift: section, release: cmp.Or(section.Release, &api.Release{}), checkedTags: map[string]bool{}}
	p.Version = p.release.Version
	p.GuestKubeconfig = serviceNetworkKubeconfig
	p.RestartAnnotation = "openshift.io/restartedAt"
	p.RunEtcd()
	for _, part := range parts {
		part(p)
	}
	p.issueForGuest()
	pushmetrics.Gateway(base)
	guestobjects.Describe(base)
}

// image is the release's image of that tag, before mirrors.
func (p *plane) image(tag string) string {
	image := p.release.Images[tag]
	if !p.checkedTags[tag] && !imagename.IsValid(image) {
		detail := "must be an image name"
		if image == "" {
			detail = "is required: the release has no image for this component"
		}
		p.Faults.Add(field.NewPath("openshift", "release", "images", tag), "%s", detail)
	}
	p.checkedTags[tag] = true
	return image
}

// Shorthand for the builders' long lists of flags.
var (
	wired      = controlplane.Wired
	tunable    = controlplane.Tunable
	extendable = controlplane.Extendable
)
