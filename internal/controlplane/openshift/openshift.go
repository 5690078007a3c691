// Package openshift describes an OpenShift control plane, one file a component.
// Names, selectors and paths are the ROKS toolkit's, so that the set applies
// over a cluster that the toolkit installed.
package openshift

import (
	"cmp"

	"github.com/planewright/planewright/api"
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
	// controllerConfig is what three controllers' configuration files have in common.
	controllerConfig string
	// validRepository is that of the last image that was found valid.
	validRepository string
}

// Describe adds the control plane of a spec with an openshift section.
func Describe(base *controlplane.Plane) {
	section := base.Spec.OpenShift
	p := &plane{Plane: base, OpenShift: section, release: cmp.Or(section.Release, &api.Release{})}
	p.Version = p.release.Version
	p.GuestKubeconfig = serviceNetworkKubeconfig
	p.RestartAnnotation = "openshift.io/restartedAt"
	p.controllerConfig = controllerConfig(p)
	p.RunEtcd()
	for _, part := range parts {
		part(p)
	}
	p.issueForGuest()
	pushmetrics.Gateway(base)
	guestobjects.Describe(base)
}

// Shorthand for the builders' long lists of flags.
var (
	wired      = controlplane.Wired
	tunable    = controlplane.Tunable
	extendable = controlplane.Extendable
)
