// Package imagename checks and takes apart the names of container images.
package imagename

import (
	"strings"

	"github.com/distribution/reference"
)

// IsValid reports whether a kubelet would accept the name.
func IsValid(image string) bool {
	_, err := reference.ParseNormalizedNamed(image)
	return err == nil
}

// Qualify spells out the registry, and the library path, that a short name implies.
func Qualify(image string) string {
	host, _, nested := strings.Cut(image, "/")
	switch {
	case !nested:
		return "docker.io/library/" + image
	case strings.ContainsAny(host, ".:") || host == "localhost":
		return image
	default:
		return "docker.io/" + image
	}
}

// Under returns what follows prefix in the image's qualified name, if prefix is
// its registry, a parent path or its repository. So reg.example covers neither
// reg.example.net/x nor reg.example:5000/x.
func Under(image, prefix string) (rest string, ok bool) {
	rest, ok = strings.CutPrefix(Qualify(image), prefix)
	if !ok || rest == "" {
		return rest, ok
	}
	isRepository := strings.Contains(prefix, "/")
	return rest, rest[0] == '/' || isRepository && (rest[0] == ':' || rest[0] == '@')
}
