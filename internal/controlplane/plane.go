package controlplane

import (
	"cmp"
	"fmt"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/internal/guest"
	"github.com/planewright/planewright/internal/layout"
	"github.com/planewright/planewright/internal/manifest"
	"github.com/planewright/planewright/internal/pki"
)

// Plane collects one cluster's parts while a distribution describes them.
//
// Builders also run on a spec that has faults, so that all faults come back in
// one answer. They must not panic on one; what they build is then thrown away.
type Plane struct {
	ID, Namespace string
	// Spec has its defaults.
	Spec *api.Cluster
	// Image is Planewright's own.
	Image string
	Fixed layout.Fixed
	// Version is the distribution's, and GuestKubeconfig the Secret with which
	// the keeper reaches the guest. The distribution sets both.
	Version, GuestKubeconfig string
	// RestartAnnotation carries the spec's restartDate on every pod.
	RestartAnnotation string
	// Faults gathers what builders find wrong with the spec.
	Faults api.Faults

	components    []Component
	objects       []manifest.Object
	needs         []pki.Need
	bundles       []guest.Bundle
	prerequisites []api.Prerequisite
	// settings lists the names that the spec's components may use, and scalable
	// those of the guest's workloads that take replicas.
	scalable   []string
	settings   []string
	dedication *dedication
	err        error
}

// New starts the control plane of a defaulted spec. The spec's own choice of
// Planewright's image comes before image.
func New(id, namespace string, spec *api.Cluster, image string) *Plane {
	p := &Plane{
		ID: id, Namespace: namespace, Spec: spec,
		Image:             cmp.Or(spec.Images.Planewright, image),
		RestartAnnotation: layout.RestartedAtAnnotation,
		// Room for a usual cluster, since growing these shows in a request's time.
		components: make([]Component, 0, 16),
		objects:    make([]manifest.Object, 0, 96),
		needs:      make([]pki.Need, 0, 12),
		bundles:    make([]guest.Bundle, 0, 8),
		settings:   make([]string, 0, 16),
	}
	p.Fixed = p.fixedSettings()
	return p
}

// Run adds components.
func (p *Plane) Run(components ...Component) { p.components = append(p.components, components...) }

// Add adds management objects that belong to no component. Namespace and
// cluster label are filled in.
func (p *Plane) Add(objects ...manifest.Object) { p.objects = append(p.objects, objects...) }

// Issue asks the keeper for Secrets or ConfigMaps that no Volume declares.
func (p *Plane) Issue(needs ...pki.Need) { p.needs = append(p.needs, needs...) }

// Deliver adds guest objects. Their images must already be mirrored: see GuestPod.
func (p *Plane) Deliver(bundles ...guest.Bundle) { p.bundles = append(p.bundles, bundles...) }

// Require declares things that only the user can supply.
func (p *Plane) Require(prerequisites ...api.Prerequisite) {
	p.prerequisites = append(p.prerequisites, prerequisites...)
}

// Bundle packs objects into a bundle of one parcel.
func (p *Plane) Bundle(terms guest.Terms, objects ...manifest.Object) guest.Bundle {
	return guest.Bundle{Terms: terms, Parcels: []*guest.Parcel{p.Parcel(guest.Pack(terms.Name, objects...))}}
}

// BundleWith is Bundle with a second parcel, which was packed once for all clusters.
func (p *Plane) BundleWith(static func() (*guest.Parcel, error), terms guest.Terms, objects ...manifest.Object) guest.Bundle {
	return guest.Bundle{Terms: terms, Parcels: []*guest.Parcel{p.Parcel(static()), p.Parcel(guest.Pack(terms.Name, objects...))}}
}

// Parcel takes the results of guest.Pack, or of what guest.Static returns,
// and fails the render on an error.
func (p *Plane) Parcel(parcel *guest.Parcel, err error) *guest.Parcel {
	p.fail("pack guest objects", err)
	return parcel
}

// YAML encodes a configuration file, and fails the render on an error.
func (p *Plane) YAML(config any) string { return p.Text(manifest.Marshal(config)) }

// Text takes the results of manifest.Marshal, or of a sync.OnceValues around
// it, and fails the render on an error.
func (p *Plane) Text(text string, err error) string {
	p.fail("encode a configuration file", err)
	return text
}

func (p *Plane) fail(action string, err error) {
	if err != nil && p.err == nil {
		p.err = fmt.Errorf("%s: %w", action, err)
	}
}
