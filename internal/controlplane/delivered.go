package controlplane

import (
	"iter"

	"github.com/planewright/planewright/internal/manifest"
)

// Delivered yields the guest objects that have been added so far.
func (p *Plane) Delivered() iter.Seq[manifest.Object] {
	return func(yield func(manifest.Object) bool) {
		for _, bundle := range p.bundles {
			for _, parcel := range bundle.Parcels {
				// A parcel that could not be packed has already failed the render.
				if parcel == nil {
					continue
				}
				for _, object := range parcel.Objects() {
					if !yield(object) {
						return
					}
				}
			}
		}
	}
}
