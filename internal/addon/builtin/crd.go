package builtin

import (
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/planewright/planewright/internal/addon/kinds"
	"github.com/planewright/planewright/internal/manifest"
)

// resource is one of an operator's own kinds, at its storage version.
type resource struct {
	group, version, kind, shortName, category string
	clusterScoped, hasStatus                  bool
	labels                                    map[string]string
	// defaults are by dotted path, with [] after a list. Operators count on them.
	defaults map[string]any
}

func (r resource) singular() string { return strings.ToLower(r.kind) }

func (r resource) api() string { return kinds.UsualAPI(schema.GroupKind{Group: r.group, Kind: r.kind}) }

func (r resource) plural() string { return strings.TrimSuffix(r.api(), "."+r.group) }

// crd is the minimal form: it accepts any field, and never replaces a CRD that exists.
func (r resource) crd() manifest.Object {
	names := map[string]any{"kind": r.kind, "listKind": r.kind + "List", "plural": r.plural(), "singular": r.singular()}
	if r.shortName != "" {
		names["shortNames"] = []any{r.shortName}
	}
	if r.category != "" {
		names["categories"] = []any{r.category}
	}
	root := openObject()
	for path, value := range r.defaults {
		setDefault(root, strings.Split(path, "."), value)
	}
	version := map[string]any{"name": r.version, "served": true, "storage": true, "schema": map[string]any{"openAPIV3Schema": root}}
	if r.hasStatus {
		version["subresources"] = map[string]any{"status": map[string]any{}}
	}
	scope := "Namespaced"
	if r.clusterScoped {
		scope = "Cluster"
	}
	crd := &unstructured.Unstructured{Object: map[string]any{
		"apiVersion": "apiextensions.k8s.io/v1", "kind": kinds.CRD,
		"spec": map[string]any{
			"group": r.group, "names": names, "scope": scope, "versions": []any{version},
			// Stated, the default makes even a client-side apply fail over a CRD whose other versions it would drop.
			"conversion": map[string]any{"strategy": "None"},
		},
	}}
	crd.SetName(r.api())
	crd.SetLabels(r.labels)
	crd.SetAnnotations(map[string]string{manifest.CreateOnly: "true"})
	return crd
}

func openObject() map[string]any {
	return map[string]any{"type": "object", "x-kubernetes-preserve-unknown-fields": true}
}

func setDefault(object map[string]any, path []string, value any) {
	properties := child(object, "properties", map[string]any{})
	switch name, isList := strings.CutSuffix(path[0], "[]"); {
	case isList:
		setDefault(child(child(properties, name, map[string]any{"type": "array"}), "items", openObject()), path[1:], value)
	case len(path) > 1:
		setDefault(child(properties, name, openObject()), path[1:], value)
	default:
		properties[name] = leaf(value)
	}
}

func child(parent map[string]any, name string, absent map[string]any) map[string]any {
	if parent[name] == nil {
		parent[name] = absent
	}
	return parent[name].(map[string]any)
}

func leaf(value any) map[string]any {
	switch value := value.(type) {
	case bool:
		return map[string]any{"type": "boolean", "default": value}
	case int:
		return map[string]any{"type": "integer", "default": int64(value)}
	default:
		return map[string]any{"type": "string", "default": value}
	}
}
