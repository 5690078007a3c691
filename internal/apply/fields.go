package apply

import (
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/structured-merge-diff/v7/fieldpath"
	"sigs.k8s.io/structured-merge-diff/v7/value"
)

// removeFields removes from an object the fields that none but the leaving managers own.
// The library that the API server uses for this needs the kind's schema.
func removeFields(object *unstructured.Unstructured, leaving func(metav1.ManagedFieldsEntry) bool) error {
	goes, stays := fieldpath.NewSet(), fieldpath.NewSet()
	for _, manager := range object.GetManagedFields() {
		owned := fieldpath.NewSet()
		if err := owned.FromJSON(manager.FieldsV1.GetRawReader()); err != nil {
			return fmt.Errorf("read the fields of manager %s: %w", manager.Manager, err)
		}
		if leaving(manager) {
			goes = goes.Union(owned)
		} else {
			stays = stays.Union(owned)
		}
	}
	without(object.Object, goes, stays)
	return nil
}

func without(node any, goes, stays *fieldpath.Set) any {
	removed := func(step fieldpath.PathElement) bool {
		return goes.Members.Has(step) && !stays.Members.Has(step) && stays.WithPrefix(step).Empty()
	}
	switch node := node.(type) {
	case map[string]any:
		for name, child := range node {
			if step := (fieldpath.PathElement{FieldName: &name}); removed(step) {
				delete(node, name)
			} else {
				node[name] = without(child, goes.WithPrefix(step), stays.WithPrefix(step))
			}
		}
	case []any:
		visit := func(step fieldpath.PathElement) {
			i := slices.IndexFunc(node, func(item any) bool { return selects(step, item) })
			switch {
			case i < 0:
			case removed(step):
				node = slices.Delete(node, i, i+1)
			default:
				node[i] = without(node[i], goes.WithPrefix(step), stays.WithPrefix(step))
			}
		}
		goes.Members.Iterate(visit)
		goes.Children.Iterate(visit)
		return node
	}
	return node
}

// selects reports whether a step names a list's item, by its value or by its key fields.
func selects(step fieldpath.PathElement, item any) bool {
	if step.Value != nil {
		return value.Equals(*step.Value, value.NewValueInterface(item))
	}
	members, _ := item.(map[string]any)
	return step.Key != nil && !slices.ContainsFunc(*step.Key, func(key value.Field) bool {
		return !value.Equals(key.Value, value.NewValueInterface(members[key.Name]))
	})
}

// overlay merges maps, and replaces all else.
func overlay(object, fields map[string]any) {
	for name, field := range fields {
		below, _ := object[name].(map[string]any)
		if above, isMap := field.(map[string]any); isMap && below != nil {
			overlay(below, above)
		} else {
			object[name] = field
		}
	}
}
