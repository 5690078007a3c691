package api

import (
	"path"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apimachinery/pkg/util/version"
)

// Release is what an OpenShift release image says about itself.
type Release struct {
	// The release image that this was read from. A releaseImage with another tag or digest is refused.
	Image string `json:"image,omitempty"`
	// The OpenShift version, such as 4.17.3.
	Version string `json:"version"`
	// The version of Kubernetes in it, such as 1.30.5.
	KubernetesVersion string `json:"kubernetesVersion,omitempty"`
	// Component images by tag name, such as hyperkube.
	Images map[string]string `json:"images"`
}

func (r *Release) validate(faults *Faults, at *field.Path, releaseImage string) {
	switch parsed, err := version.ParseSemantic(r.Version); {
	case err != nil || r.Version != parsed.String():
		faults.Add(at.Child("version"), "must name an OpenShift version in full, such as 4.17.3")
	case parsed.Major() != 4 || parsed.Minor() < OldestOpenShiftMinor || parsed.Minor() > NewestOpenShiftMinor:
		faults.Add(at.Child("version"), "OpenShift %s is not supported; the range is 4.%d.0 to 4.%d.z", parsed, OldestOpenShiftMinor, NewestOpenShiftMinor)
	}
	if parsed, err := version.ParseSemantic(r.KubernetesVersion); r.KubernetesVersion != "" && (err != nil || r.KubernetesVersion != parsed.String()) {
		faults.Add(at.Child("kubernetesVersion"), "must name a Kubernetes version in full, such as 1.30.5")
	}
	// A block that is left behind would upgrade the guest's operators under the old control plane.
	if r.Image != "" && releaseImage != "" && tagAndDigest(r.Image) != tagAndDigest(releaseImage) {
		faults.Add(at, "was read from %s, which has another tag or digest than openshift.releaseImage; "+
			"remove it, or replace it with what `planewright release` prints", Printable(r.Image))
	}
}

// tagAndDigest is the part of an image's name that a mirror keeps.
func tagAndDigest(image string) string {
	name := path.Base(image)
	if start := strings.IndexAny(name, ":@"); start >= 0 {
		return name[start:]
	}
	return ""
}
