// Package variables expands clusterctl's ${VARIABLES} in a document.
//
// clusterctl pastes values into the text and then parses it, so a value can add
// fields or objects. Here only the add-on's own text is parsed, with a numbered
// slot for each run of a value's characters, and the values are put into the result.
package variables

import (
	"errors"
	"slices"
	"strings"

	"github.com/fluxcd/pkg/envsubst/parse"
	lru "github.com/hashicorp/golang-lru/v2"
	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/internal/addon/kinds"
	"github.com/planewright/planewright/internal/addon/recipe"
)

// keptOutlines bounds a cache that most documents put one or two entries in.
const keptOutlines = 32

// Template is one YAML document with variables.
type Template struct {
	nodes    []parse.Node
	outlines *lru.Cache[string, *outline]
	// usages is nil until Survey has seen all of the add-on's templates.
	usages map[string]*usage
}

// Parse reads the expressions of a document.
func Parse(text string) (*Template, error) {
	nodes, err := parseText(text)
	if err != nil {
		return nil, err
	}
	outlines, err := lru.New[string, *outline](keptOutlines)
	return &Template{nodes: nodes, outlines: outlines}, err
}

// Varies reports whether the document has a variable, and not just escapes.
func (t *Template) Varies() bool {
	return slices.ContainsFunc(t.nodes, func(node parse.Node) bool { _, ok := node.(*parse.FuncNode); return ok })
}

// Fixes reports whether the document has a string at path in which no variable has a part.
func (t *Template) Fixes(path ...string) bool {
	var text strings.Builder
	for _, node := range t.nodes {
		if literal, ok := node.(*parse.TextNode); ok {
			text.WriteString(literal.Value)
		} else {
			text.WriteString(slotStart)
		}
	}
	root, _ := kinds.ParseYAML([]byte(text.String())) // nil where a variable stands for structure
	value, found, _ := unstructured.NestedString(root, path...)
	return found && !strings.Contains(value, slotStart)
}

// Document is an expanded template.
type Document struct {
	// Fields is nil if the template has only comments, or if a value was refused.
	Fields map[string]any
	// Referenced are keys of a Secret that are left out, since their value is a secretRef.
	Referenced []Referenced
}

// Referenced is a Secret's key whose value is in another Secret.
type Referenced struct {
	Key      string
	From     *api.SecretRef
	InBase64 bool
}

// Expand puts values into the template, and records in problems those that do
// not fit. The error is about the template's own text, and quotes no value.
func (t *Template) Expand(values recipe.Values, problems *recipe.Output) (Document, error) {
	before := len(problems.Problems)
	o, slots, err := t.outline(values, problems)
	if err != nil || o.root == nil {
		return Document{}, err
	}
	f := filler{values: values, usages: t.usages, slots: slots, problems: problems}
	fields := f.mapping(o.root)
	if len(problems.Problems) > before {
		return Document{}, nil
	}
	return Document{Fields: fields, Referenced: f.referenced}, nil
}

func (t *Template) outline(values recipe.Values, problems *recipe.Output) (*outline, []slot, error) {
	e := expansion{values: values, problems: problems}
	e.write(t.nodes, false)
	text := e.outline.String()
	if known, ok := t.outlines.Get(text); ok {
		return known, e.slots, nil
	}
	parsed, err := parseOutline(text, len(e.slots))
	if err != nil {
		return nil, nil, err
	}
	t.outlines.Add(text, parsed)
	return parsed, e.slots, nil
}

// filler copies an outline with values in its holes.
type filler struct {
	values     recipe.Values
	usages     map[string]*usage
	slots      []slot
	problems   *recipe.Output
	referenced []Referenced
}

func (f *filler) fill(value any) any {
	switch value := value.(type) {
	case map[string]any:
		return f.mapping(value)
	case []any:
		list := make([]any, len(value))
		for i, item := range value {
			list[i] = f.fill(item)
		}
		return list
	case *hole:
		return f.scalar(value)
	default:
		return value
	}
}

func (f *filler) mapping(outline map[string]any) map[string]any {
	fields := make(map[string]any, len(outline))
	for key, value := range outline {
		if entry, ok := value.(member); ok {
			key, value = entry.key.join(f.slots, false), entry.value
			_, written := outline[key]
			if _, filled := fields[key]; written || filled || !f.isKey(entry.key, key) {
				f.refuse(entry.key, errors.New("must make a valid key that the mapping does not have yet"))
			}
		}
		if h, ok := value.(*hole); ok && h.isWhole() && h.inSecretData() {
			if from := f.values.Given[f.slots[h.slots[0]].variable].SecretRef; from != nil {
				f.referenced = append(f.referenced, Referenced{Key: key, From: from, InBase64: h.path[0] == "data"})
				continue
			}
		}
		fields[key] = f.fill(value)
	}
	slices.SortFunc(f.referenced, func(a, b Referenced) int { return strings.Compare(a.Key, b.Key) })
	return fields
}

func (f *filler) isKey(h *hole, key string) bool {
	return f.isMadeUp(h) || len(content.IsLabelKey(key)) == 0 || len(validation.IsConfigMapKey(key)) == 0
}

func (f *filler) scalar(h *hole) any {
	if h.inFile && !f.isMadeUp(h) {
		for i, number := range h.slots {
			if err := h.checkEmbedded(i, f.slots[number].text); err != nil {
				f.problems.Refuse(f.slots[number].variable, "%v (at %s)", err, h.place())
			}
		}
	}
	if h.namesObject() {
		f.refuseSecrets(h)
	}
	value, err := h.value(h.join(f.slots, h.forKubelet()))
	switch _, isText := value.(string); {
	case err == nil:
	case !f.isMadeUp(h):
		f.refuse(h, err)
	case !isText || h.goType != nil && h.goType.Name() != "string":
		return nil
	}
	return value
}

// refuseSecrets keeps a secret out of a name that it reaches through a default or an operator.
func (f *filler) refuseSecrets(h *hole) {
	for _, number := range h.slots {
		name := f.slots[number].variable
		if u := f.usages[name]; u != nil && u.Secret && u.seenInSecret && !f.values.Sample && !f.values.Given[name].IsZero() {
			f.problems.Refuse(name, "is secret, so it cannot become part of a name, which plans and logs show (at %s)", h.place())
		}
	}
}

// isMadeUp reports whether a hole holds a sample's stand-in for a missing value.
func (f *filler) isMadeUp(h *hole) bool {
	return f.values.Sample && slices.ContainsFunc(h.slots, func(number int) bool { return strings.HasPrefix(f.slots[number].text, "${") })
}

// refuse blames the variables of a hole that were given or, if none was, all of them.
func (f *filler) refuse(h *hole, err error) {
	isGiven := func(number int) bool { _, ok := f.values.Given[f.slots[number].variable]; return ok }
	anyGiven := slices.ContainsFunc(h.slots, isGiven)
	for _, number := range h.slots {
		if isGiven(number) || !anyGiven {
			f.problems.Refuse(f.slots[number].variable, "%v (at %s)", err, h.place())
		}
	}
}
