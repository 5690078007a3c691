package fleet

import (
	"cmp"
	"encoding/json"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/api/imagename"
	"github.com/planewright/planewright/internal/render"
)

// Policy is what the service's operator allows in a spec that is applied.
type Policy struct {
	// Registries are registries or repository paths that every image must be under.
	// With none, any image is allowed. The service's own image always is.
	Registries []string
	// PriorityClasses are the classes that pods may have. With none, all but system-* are allowed.
	PriorityClasses []string
}

func (p Policy) validate() error {
	for _, registry := range p.Registries {
		if probe := registry + "/image"; !imagename.IsValid(probe) || imagename.Qualify(probe) != probe {
			return fmt.Errorf("allowed registry %q must be a host with an optional path, such as registry.k8s.io or docker.io/library", registry)
		}
	}
	return nil
}

func (p *proposal) checkPolicy() error {
	var faults api.Faults
	allowed := p.policy.PriorityClasses
	for class, path := range p.priorityClasses() {
		switch {
		case slices.Contains(allowed, class):
		case len(allowed) > 0:
			faults.Add(path, "priority class %s is not allowed by this service; it allows %s", class, strings.Join(allowed, ", "))
		case strings.HasPrefix(class, "system-"):
			faults.Add(path, "priority class %s could evict the management cluster's own pods; only the service's operator can allow it", class)
		}
	}
	if len(p.policy.Registries) == 0 {
		return faults.Err()
	}
	images, err := imagesOf(p.cluster)
	if err != nil {
		return err
	}
	for _, image := range images {
		covers := func(registry string) bool { _, under := imagename.Under(image, registry); return under }
		if image != cmp.Or(p.renderer.Image, render.DefaultImage) && !slices.ContainsFunc(p.policy.Registries, covers) {
			faults.Add(originOf(image, p.cluster.Spec), "image %s is not from a registry that this service allows: %s", image, strings.Join(p.policy.Registries, ", "))
		}
	}
	return faults.Err()
}

// priorityClasses yields each class of the rendered pods once, with the field that asks for it.
func (p *proposal) priorityClasses() iter.Seq2[string, *field.Path] {
	return func(yield func(string, *field.Path) bool) {
		seen := map[string]bool{"": true}
		for _, w := range p.wanted {
			class, path := w.pod.PriorityClassName, field.NewPath("placement", "priorityClassName")
			if class != p.cluster.Spec.Placement.PriorityClassName {
				path = field.NewPath("components", w.Name)
			}
			if !seen[class] && !yield(class, path) {
				return
			}
			seen[class] = true
		}
	}
}

// originOf names the field that brought in an image or, for a default one, that can replace it.
func originOf(image string, spec *api.Cluster) *field.Path {
	if spec.Images.Mirrored(spec.Images.Planewright) == image {
		return field.NewPath("images", "planewright")
	}
	for _, name := range slices.Sorted(maps.Keys(spec.Components)) {
		if spec.Images.Mirrored(spec.Components[name].Image) == image {
			return field.NewPath("components", name, "image")
		}
		if patch, _ := json.Marshal(spec.Components[name].PodPatch); strings.Contains(string(patch), `"`+image+`"`) {
			return field.NewPath("components", name, "podPatch")
		}
	}
	return field.NewPath("images", "mirrors")
}
