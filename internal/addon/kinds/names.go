package kinds

import (
	"strings"

	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/util/validation"
)

// CheckName says why Kubernetes would refuse the name for an object of the kind.
func CheckName(kind, name string) []string {
	switch {
	case kind == "Namespace", kind == "Service":
		return validation.IsDNS1123Label(name)
	case name != "" && (strings.Contains(kind, "Role") || kind == "PodDisruptionBudget"):
		return content.IsPathSegmentName(name)
	default:
		return validation.IsDNS1123Subdomain(name)
	}
}
