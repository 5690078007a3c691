package roks

import (
	"maps"
	"slices"
	"strings"

	"github.com/planewright/planewright/api"
)

// componentRepository holds the component images of every OpenShift 4 release.
const componentRepository = "quay.io/openshift-release-dev/ocp-v4.0-art-dev"

// Relocate follows the toolkit's rule for a copied release: if the release image
// lacks originReleasePrefix, its components lie in REPOSITORY-TAG. It adds a
// mirror for each repository of the pinned release, or for the usual one while
// none is pinned, and reports whether any was new.
func (c *Conversion) Relocate() (added bool) {
	image := c.file.ReleaseImage
	if image == "" || strings.Contains(image, c.file.OriginReleasePrefix) {
		return false
	}
	tagged, _, _ := strings.Cut(image, "@")
	// A colon before the last slash is a registry's port.
	repository, tag, found := strings.CutLast(tagged, ":")
	if !found || strings.Contains(tag, "/") {
		c.fault("releaseImage", "needs a tag, from which its components' repository is named, since it lacks originReleasePrefix")
		return false
	}
	copies := repository + "-" + tag
	originals := []string{componentRepository}
	if release := c.Spec.OpenShift.Release; release != nil {
		originals = slices.Sorted(maps.Values(release.Images))
	}
	mirrors := &c.Spec.Images.Mirrors
	known := make(map[string]bool)
	for _, mirror := range *mirrors {
		known[mirror.Source] = true
	}
	for _, original := range originals {
		if source, _, _ := strings.Cut(original, "@"); !known[source] {
			*mirrors, added = append(*mirrors, api.Mirror{Source: source, Mirror: copies}), true
			known[source] = true
		}
	}
	return added
}
