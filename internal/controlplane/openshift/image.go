package openshift

import (
	"crypto/sha256"
	"strings"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/api/imagename"
)

// image is the release's image of that tag, before mirrors.
func (p *plane) image(tag string) string {
	image := p.release.Images[tag]
	if !p.isImageName(image) {
		detail := "must be an image name"
		if image == "" {
			detail = "is required: the release has no image for this component"
		}
		p.Faults.Merge(api.Faults{{Field: "openshift.release.images." + tag, Detail: detail}})
	}
	return image
}

// isImageName spares the slow check where only the digest differs from a name
// that passed it, as it does for all of a release's images.
func (p *plane) isImageName(image string) bool {
	repository, digest, _ := strings.Cut(image, "@sha256:")
	if repository != "" && repository == p.validRepository && len(digest) == 2*sha256.Size && strings.Trim(digest, "0123456789abcdef") == "" {
		return true
	}
	if !imagename.IsValid(image) {
		return false
	}
	if digest != "" {
		p.validRepository = repository
	}
	return true
}
