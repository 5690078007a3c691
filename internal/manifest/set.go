package manifest

import (
	"cmp"
	"fmt"
	"slices"
)

// Set is objects in apply order, each stating its apiVersion and kind.
type Set []Object

// Stage orders kinds so that each object follows what it needs. Objects of one
// stage may be applied at the same time.
func Stage(kind string) int {
	switch kind {
	case "Namespace", "CustomResourceDefinition":
		return 0
	case "ServiceAccount", "ClusterRole", "Role", "ConfigMap", "Secret", "Service", "NetworkPolicy",
		"PriorityClass", "StorageClass", "PodDisruptionBudget":
		return 1
	case "MutatingWebhookConfiguration", "ValidatingWebhookConfiguration", "APIService":
		// Until its server runs, one of these can make other writes fail.
		return 3
	default:
		return 2
	}
}

// NewSet orders the objects by stage, keeping their order within one, and
// writes apiVersion and kind into those that lack them.
func NewSet(objects ...Object) (Set, error) {
	type staged struct {
		object Object
		stage  int
	}
	ordered := make([]staged, len(objects))
	seen := make(map[Ref]struct{}, len(objects))
	for i, object := range objects {
		if object.GetObjectKind().GroupVersionKind().Kind == "" {
			object.GetObjectKind().SetGroupVersionKind(kindOf(object))
		}
		ref := RefOf(object)
		if _, twice := seen[ref]; twice {
			return nil, fmt.Errorf("%s is defined twice", ref)
		}
		seen[ref] = struct{}{}
		ordered[i] = staged{object, Stage(ref.Kind)}
	}
	slices.SortStableFunc(ordered, func(a, b staged) int { return cmp.Compare(a.stage, b.stage) })
	set := make(Set, len(ordered))
	for i, entry := range ordered {
		set[i] = entry.object
	}
	return set, nil
}
