package variables

import (
	"errors"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/planewright/planewright/internal/addon/kinds"
	"github.com/planewright/planewright/internal/addon/recipe"
)

// hole is a scalar of an outline that holds slots. Its place, never its
// value, decides what type it has.
type hole struct {
	slotted
	// path is its member names, with "" for a list's item.
	path []string
	// goType is nil in a kind that has no type here.
	goType reflect.Type
	// unquoted says that the add-on wrote it without quotes.
	unquoted bool
	// inFile says that its text has a syntax of its own, which a value must not add to.
	inFile bool
	// kind is that of its object.
	kind string
}

func (h *hole) endsIn(names ...string) bool {
	return len(h.path) >= len(names) && slices.Equal(h.path[len(h.path)-len(names):], names)
}

func (h *hole) inContainer() bool {
	return slices.Contains(h.path, "containers") || slices.Contains(h.path, "initContainers")
}

func (h *hole) forKubelet() bool {
	return h.inContainer() && !slices.Contains(h.path, "lifecycle") &&
		(h.endsIn("command", "") || h.endsIn("args", "") || h.endsIn("env", "", "value"))
}

func (h *hole) inData() bool {
	return len(h.path) == 2 && (h.path[0] == "data" || h.path[0] == "stringData")
}

func (h *hole) inSecretData() bool { return h.kind == "Secret" && h.inData() }

func (h *hole) namesObject() bool {
	return len(h.path) == 2 && (h.endsIn("metadata", "name") || h.endsIn("metadata", "namespace"))
}

func (h *hole) isLabel() bool {
	last := len(h.path) - 1
	return last > 0 && slices.Contains([]string{"labels", "matchLabels", "nodeSelector"}, h.path[last-1])
}

// place is its path as a message shows it.
func (h *hole) place() string {
	var place strings.Builder
	for _, name := range h.path {
		if name == "" {
			place.WriteString("[]")
		} else {
			place.WriteString("." + name)
		}
	}
	return h.kind + place.String()
}

// value converts the hole's text to the type of its place.
func (h *hole) value(text string) (any, error) {
	if h.goType == nil {
		if !h.unquoted || h.holdsName() {
			return text, h.checkString(text)
		}
		return inferred(text), nil
	}
	switch kind := h.goType.Kind(); {
	case kind == reflect.String:
		return text, h.checkString(text)
	case text == "":
		return nil, nil
	case kind == reflect.Bool:
		return strings.EqualFold(text, "true"), recipe.Boolean(text)
	case kind == reflect.Int32, kind == reflect.Int64:
		number, err := strconv.ParseInt(text, 10, h.goType.Bits())
		if errors.Is(err, strconv.ErrRange) {
			return nil, errors.New("is out of range")
		}
		return number, recipe.Integer(text)
	case h.goType == reflect.TypeFor[[]byte]():
		return text, recipe.Base64(text)
	case h.goType == reflect.TypeFor[intstr.IntOrString]():
		if number, err := strconv.ParseInt(text, 10, 32); err == nil {
			return number, recipe.Integer(text)
		}
		return text, nil
	case h.goType == reflect.TypeFor[resource.Quantity]():
		return text, checkQuantity(text)
	default:
		return nil, errors.New("cannot stand for a list or a mapping: only the add-on's own text adds structure")
	}
}

// holdsName reports whether a place in an unknown kind takes only strings.
func (h *hole) holdsName() bool {
	name := strings.ToLower(h.path[len(h.path)-1])
	return slices.Contains(h.path, "metadata") || h.isLabel() || h.forKubelet() ||
		strings.HasSuffix(name, "name") || strings.HasSuffix(name, "namespace")
}

// inferred reads a number or boolean only where writing it gives the same text again.
func inferred(text string) any {
	if number, err := strconv.ParseInt(text, 10, 64); err == nil && strconv.FormatInt(number, 10) == text {
		return number
	}
	if number, err := strconv.ParseFloat(text, 64); err == nil && strings.Contains(text, ".") && strconv.FormatFloat(number, 'f', -1, 64) == text {
		return number
	}
	switch text {
	case "true", "false":
		return text == "true"
	case "":
		return nil
	default:
		return text
	}
}

func (h *hole) checkString(text string) error {
	switch {
	case h.namesObject() && h.path[1] == "namespace":
		return recipe.Validated(kinds.CheckName("Namespace", text))
	case h.namesObject():
		return recipe.Validated(kinds.CheckName(h.kind, text))
	case h.isLabel():
		return recipe.Validated(content.IsLabelValue(text))
	case h.inContainer() && h.endsIn("", "image"):
		return recipe.Image(text)
	default:
		return nil
	}
}

func checkQuantity(text string) error {
	// Reading a quantity such as 1e999999999 would not end.
	const longest, longestExponent = 24, 2
	_, exponent, _ := strings.Cut(strings.ToLower(text), "e")
	if len(text) <= longest && len(exponent) <= longestExponent {
		if _, err := resource.ParseQuantity(text); err == nil {
			return nil
		}
	}
	return errors.New("must be a quantity, such as 500m, 2 or 8Gi")
}

// checkEmbedded refuses, in the i-th slot, what could end a string or start a field in a file whose syntax is not known here.
func (h *hole) checkEmbedded(i int, text string) error {
	if strings.ContainsAny(text, "\t\n\r\u0085\u2028\u2029\"'\\") || strings.Contains(text, ": ") || strings.Contains(text, " #") ||
		strings.IndexAny(strings.TrimSpace(text), "{[") == 0 {
		return errors.New(`is put inside a file, so it cannot hold a line break, a tab, a quote, a backslash, ": " or " #", or start with a bracket`)
	}
	if strings.ContainsAny(text, ",[]{}") && h.inBrackets(i) {
		return errors.New("is put inside a file, unquoted between brackets, so it cannot hold a comma or a bracket")
	}
	return nil
}

// typeAt follows a path through a kind's Go type. It is nil if either is unknown.
func typeAt(apiVersion, kind string, path []string) reflect.Type {
	at := kinds.GoType(apiVersion, kind)
	for _, name := range path {
		switch {
		case at == nil:
			return nil
		case at.Kind() == reflect.Struct:
			at = memberType(at, name)
		case at.Kind() == reflect.Map, at.Kind() == reflect.Slice:
			at = at.Elem()
		default:
			return nil
		}
		if at != nil && at.Kind() == reflect.Pointer {
			at = at.Elem()
		}
	}
	return at
}

func memberType(structure reflect.Type, name string) reflect.Type {
	for field := range structure.Fields() {
		tag, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if tag == "" && field.Anonymous {
			if inlined := memberType(field.Type, name); inlined != nil {
				return inlined
			}
		} else if tag == name {
			return field.Type
		}
	}
	return nil
}
