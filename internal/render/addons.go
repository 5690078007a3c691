package render

import (
	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/internal/controlplane"
)

// installAddons adds the spec's add-ons to the plane, and what is wrong with them to its faults.
func (r *Renderer) installAddons(plane *controlplane.Plane) error { return r.Catalog.Install(plane) }

// Masked returns the spec without its secret values.
func (r *Renderer) Masked(spec *api.Cluster) (*api.Cluster, error) {
	return spec.Masked(r.Catalog.IsPublic)
}
