package variables

import (
	"errors"
	"maps"
	"slices"
	"strings"

	yamlnode "go.yaml.in/yaml/v3"

	"github.com/planewright/planewright/internal/addon/kinds"
)

// outline is a parsed document with a *hole for each scalar that holds slots.
// It depends on the add-on's text alone, so it serves any values that give the same text.
type outline struct {
	// root is nil for a document of only comments.
	root             map[string]any
	apiVersion, kind string
	holes            []*hole
}

func parseOutline(text string, slots int) (*outline, error) {
	root, err := kinds.ParseYAML([]byte(text))
	if err != nil || root == nil {
		return &outline{}, err
	}
	o := &outline{root: root}
	o.apiVersion, _ = root["apiVersion"].(string)
	o.kind, _ = root["kind"].(string)
	if strings.Contains(o.apiVersion+o.kind, slotStart) || kinds.IsList(root) {
		return nil, errors.New("variables cannot stand in apiVersion, in kind or in a List; if none is meant, set `variables: false` in addon.yaml")
	}
	// Only a second parser tells how a scalar was quoted.
	var node yamlnode.Node
	if err := yamlnode.Unmarshal([]byte(text), &node); err != nil {
		return nil, err
	}
	unquoted := map[string]bool{}
	findUnquoted(&node, unquoted)
	o.dig(root, nil, unquoted)
	for _, h := range o.holes {
		if slices.Max(h.slots) >= slots || slices.Min(h.slots) < 0 {
			return nil, errors.New("holds an escape for one of the private-use characters U+E000 and U+E001")
		}
	}
	return o, nil
}

func findUnquoted(node *yamlnode.Node, unquoted map[string]bool) {
	if node.Kind == yamlnode.ScalarNode && node.Style == 0 && strings.Contains(node.Value, slotStart) {
		unquoted[node.Value] = true
	}
	for _, child := range node.Content {
		findUnquoted(child, unquoted)
	}
}

// member is a mapping's entry whose key holds slots.
type member struct {
	key   *hole
	value any
}

func (o *outline) dig(value any, path []string, unquoted map[string]bool) any {
	switch value := value.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			value[key] = o.dig(value[key], append(slices.Clip(path), key), unquoted)
			if text := splitSlots(key); len(text.slots) > 0 {
				// A key has no place of its own: it is never a Secret's value or an object's name.
				h := &hole{slotted: text, path: append(slices.Clip(path), "(key)", "(key)"), kind: o.kind}
				o.holes, value[key] = append(o.holes, h), member{h, value[key]}
			}
		}
	case []any:
		for i, item := range value {
			value[i] = o.dig(item, append(slices.Clip(path), ""), unquoted)
		}
	case string:
		if text := splitSlots(value); len(text.slots) > 0 {
			h := &hole{slotted: text, path: path, goType: typeAt(o.apiVersion, o.kind, path), unquoted: unquoted[value], kind: o.kind}
			h.inFile = text.isFile(h.inData())
			o.holes = append(o.holes, h)
			return h
		}
	}
	return value
}
