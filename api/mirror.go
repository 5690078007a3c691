package api

import "github.com/planewright/planewright/api/imagename"

// Mirrored rewrites an image by the longest matching mirror, keeping its tag and digest.
func (i Images) Mirrored(image string) string {
	mirrored, longest := image, 0
	for _, rule := range i.Mirrors {
		if rest, ok := imagename.Under(image, rule.Source); ok && len(rule.Source) > longest {
			mirrored, longest = rule.Mirror+rest, len(rule.Source)
		}
	}
	return mirrored
}
