package api

import (
	"encoding"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// Decode reads a JSON or YAML body into the struct that into points to.
//
// The target's type decides how a scalar is read, so 1.30, 0123 and no stay
// as typed in a string, and "6443" is a port. Unknown fields, repeated fields
// and values of the wrong kind come back together as Faults, with everything
// else filled in. Any other error is ErrTooLarge or an *UnreadableError.
func Decode(body []byte, into any) (Faults, error) {
	var d decoder
	err := d.document(body, into)
	return d.faults, err
}

// DecodeIgnoringUnknown is Decode for other tools' files: unknown fields are
// returned apart from the faults.
func DecodeIgnoringUnknown(body []byte, into any) (faults, unknown Faults, err error) {
	d := decoder{unknown: &unknown}
	err = d.document(body, into)
	return d.faults, unknown, err
}

type decoder struct {
	faults  Faults
	unknown *Faults
}

func (d *decoder) document(body []byte, into any) error {
	root, err := parseDocument(body)
	if err == nil {
		d.value(root, reflect.ValueOf(into).Elem(), nil)
	}
	return err
}

func (d *decoder) value(node *yaml.Node, target reflect.Value, path *field.Path) {
	if d.refuseMarkup(node, path) || isNull(node) {
		return
	}
	switch shape := shapeOf(target.Type()); {
	case target.Kind() == reflect.Pointer:
		target.Set(reflect.New(target.Type().Elem()))
		d.value(node, target.Elem(), path)
	case target.Type() == secretValueType && node.Kind == yaml.ScalarNode:
		target.Set(reflect.ValueOf(SecretValue{Value: node.Value}))
	case target.Type() == reflect.TypeFor[resource.Quantity]():
		d.quantity(node, target, path)
	case shape.readsJSON, target.Kind() == reflect.Interface:
		d.freeForm(node, target, path)
	case shape.readsText:
		if err := target.Addr().Interface().(encoding.TextUnmarshaler).UnmarshalText([]byte(node.Value)); err != nil {
			d.faults.Add(path, "%v", err)
		}
	case target.Kind() == reflect.Struct:
		d.structure(node, target, shape, path)
	case target.Kind() == reflect.Map:
		d.mapping(node, target, path)
	case target.Kind() == reflect.Slice:
		d.sequence(node, target, path)
	default:
		d.scalar(node, target, path)
	}
}

var coreTags = []string{"!!str", "!!int", "!!float", "!!bool", "!!map", "!!seq", "!!null", "!!timestamp"}

// refuseMarkup finds a value, such as an unquoted password, that YAML has taken for something else.
func (d *decoder) refuseMarkup(node *yaml.Node, path *field.Path) bool {
	switch {
	case node.Style&yaml.TaggedStyle != 0 && !slices.Contains(coreTags, node.Tag):
		d.faults.Add(path, "starts with !, which YAML reads as a tag; put the value in quotes")
	case node.Anchor != "" && node.Value == "" && isNull(node):
		d.faults.Add(path, "starts with &, which YAML reads as an anchor; put the value in quotes")
	default:
		return false
	}
	return true
}

func (d *decoder) structure(node *yaml.Node, target reflect.Value, shape *shape, path *field.Path) {
	seen := make([]bool, len(shape.members))
	d.entries(node, path, func(key string, value *yaml.Node) {
		i := shape.find(key)
		switch {
		case i < 0 && target.Type() == secretValueType:
			d.faults.Add(path, "must be a string or {secretRef: {name, key}}; put a value that starts with { in quotes")
		case i < 0:
			d.unknownField(path, key, shape)
		case seen[i]:
			d.faults.Add(path.Child(shape.members[i].name), "is given more than once, in different letter case")
		default:
			seen[i] = true
			d.member(value, target, shape.members[i], path)
		}
	})
}

func (d *decoder) member(node *yaml.Node, parent reflect.Value, m member, path *field.Path) {
	target, faults, path := parent.FieldByIndex(m.index), len(d.faults), path.Child(m.name)
	d.value(node, target, path)
	if m.zero != "" && target.IsZero() && !isNull(node) && len(d.faults) == faults {
		d.faults.Add(path, "cannot be 0 or empty; %s", m.zero)
	}
}

func (d *decoder) unknownField(path *field.Path, key string, shape *shape) {
	list := &d.faults
	if d.unknown != nil {
		list = d.unknown
	}
	if len(*list) >= MaxFaults {
		return
	}
	// In {key:value} the value, which may be secret, has become part of the key.
	if name, _, joined := strings.Cut(key, ":"); joined {
		list.Add(path.Child(Printable(name)), "needs a space after its colon")
		return
	}
	list.Add(path.Child(Printable(key)), "unknown field; %s", Suggest(key, shape.names()))
}

// Printable makes a key safe to show in one short line.
func Printable(key string) string {
	const longest = 100
	key = strings.ToValidUTF8(key[:min(len(key), longest)], "")
	if key == "" || strings.ContainsFunc(key, func(r rune) bool { return !unicode.IsPrint(r) }) {
		return strconv.Quote(key)
	}
	return key
}

func (d *decoder) mapping(node *yaml.Node, target reflect.Value, path *field.Path) {
	target.Set(reflect.MakeMapWithSize(target.Type(), len(node.Content)/2))
	element := reflect.New(target.Type().Elem()).Elem()
	d.entries(node, path, func(key string, value *yaml.Node) {
		// A label may be empty, but an amount that is left blank is not 0.
		if isNull(value) && element.Kind() != reflect.String {
			return
		}
		element.SetZero()
		d.value(value, element, path.Child(Printable(key)))
		target.SetMapIndex(reflect.ValueOf(key).Convert(target.Type().Key()), element)
	})
}

// entries visits each key of a mapping once: its own, then those that it
// merges in with <<.
func (d *decoder) entries(node *yaml.Node, path *field.Path, visit func(string, *yaml.Node)) {
	givenIn := make(map[string]*yaml.Node, len(node.Content)/2)
	var walk func(*yaml.Node)
	walk = func(mapping *yaml.Node) {
		if strings.Contains(mapping.Value, ":") {
			d.faults.Add(path, "must be a mapping; each key needs a plain space after its colon")
			return
		}
		if mapping.Kind != yaml.MappingNode {
			d.faults.Add(path, "must be a mapping, not %s", describe(mapping))
			return
		}
		var merged []*yaml.Node
		for pair := range slices.Chunk(mapping.Content, 2) {
			switch key, value := pair[0], pair[1]; {
			case key.Tag == "!!merge" && value.Kind == yaml.SequenceNode:
				merged = append(merged, value.Content...)
			case key.Tag == "!!merge":
				merged = append(merged, value)
			case key.Kind != yaml.ScalarNode:
				d.faults.Add(path, "has %s as a key; is a {{ template }} left unfilled?", describe(key))
			case isStrayWord(mapping, key, value):
				d.faults.Add(path, "has a key without a value; write null for none, and put a value with { or a comma in quotes")
			case givenIn[key.Value] == mapping:
				d.faults.Add(path.Child(Printable(key.Value)), "is given more than once")
			case givenIn[key.Value] == nil:
				givenIn[key.Value] = mapping
				visit(key.Value, value)
			}
		}
		for _, other := range merged {
			walk(other)
		}
	}
	walk(node)
}

// isStrayWord finds the b of {subnets: a,b}, which YAML reads as another key.
// It may be part of a secret, so no message shows it.
func isStrayWord(mapping, key, value *yaml.Node) bool {
	return mapping.Style&yaml.FlowStyle != 0 && isNull(value) && value.Value == "" && !strings.Contains(key.Value, ":")
}

func (d *decoder) sequence(node *yaml.Node, target reflect.Value, path *field.Path) {
	if node.Kind != yaml.SequenceNode {
		d.faults.Add(path, "must be a list, not %s", describe(node))
		return
	}
	target.Set(reflect.MakeSlice(target.Type(), len(node.Content), len(node.Content)))
	for i, item := range node.Content {
		d.value(item, target.Index(i), path.Index(i))
	}
}

var booleans = map[string]bool{"true": true, "yes": true, "on": true, "false": false, "no": false, "off": false}

func (d *decoder) scalar(node *yaml.Node, target reflect.Value, path *field.Path) {
	switch {
	case node.Kind != yaml.ScalarNode:
		d.faults.Add(path, "must be a single value, not %s", describe(node))
	case target.Kind() == reflect.String:
		target.SetString(node.Value)
	case target.Kind() == reflect.Bool:
		value, ok := booleans[strings.ToLower(node.Value)]
		if !ok {
			d.faults.Add(path, "must be true or false")
		}
		target.SetBool(value)
	default:
		d.integer(node.Value, target, path)
	}
}

func (d *decoder) integer(text string, target reflect.Value, path *field.Path) {
	number, err := strconv.ParseInt(strings.TrimSuffix(text, ".0"), 10, 64)
	switch {
	case err != nil:
		d.faults.Add(path, "must be a whole number")
	case number > 7 && text[0] == '0':
		d.faults.Add(path, "has a leading zero, which some YAML readers take for octal; remove it")
	case target.CanInt() && !target.OverflowInt(number):
		target.SetInt(number)
	case target.CanUint() && number >= 0 && !target.OverflowUint(uint64(number)):
		target.SetUint(uint64(number))
	default:
		d.faults.Add(path, "is out of range")
	}
}

func (d *decoder) quantity(node *yaml.Node, target reflect.Value, path *field.Path) {
	quantity, err := ParseQuantity(node.Value)
	if err != nil {
		d.faults.Add(path, "%v", err)
	}
	target.Set(reflect.ValueOf(quantity))
}

// freeForm fills a target that has no schema of ours, by YAML's own typing.
func (d *decoder) freeForm(node *yaml.Node, target reflect.Value, path *field.Path) {
	data, err := json.Marshal(d.untyped(node, path))
	if err == nil {
		err = json.Unmarshal(data, target.Addr().Interface())
	}
	if err != nil {
		d.faults.Add(path, "cannot be read: %v", err)
	}
}

func (d *decoder) untyped(node *yaml.Node, path *field.Path) any {
	d.refuseMarkup(node, path)
	switch node.Kind {
	case yaml.MappingNode:
		object := map[string]any{}
		d.entries(node, path, func(key string, value *yaml.Node) {
			object[key] = d.untyped(value, path.Child(Printable(key)))
		})
		return object
	case yaml.SequenceNode:
		list := make([]any, len(node.Content))
		for i, item := range node.Content {
			list[i] = d.untyped(item, path.Index(i))
		}
		return list
	default:
		return untypedScalar(node)
	}
}

// untypedScalar keeps as text a number that would not be written back as it
// was typed, such as 0123 or 1.10, since it may be meant for a string.
func untypedScalar(node *yaml.Node) any {
	var value any
	if node.ShortTag() == "!!timestamp" || node.Decode(&value) != nil {
		return node.Value
	}
	if _, isBool := value.(bool); value != nil && !isBool && fmt.Sprint(value) != node.Value {
		return node.Value
	}
	return value
}

func describe(node *yaml.Node) string {
	switch node.Kind {
	case yaml.MappingNode:
		return "a mapping"
	case yaml.SequenceNode:
		return "a list"
	default:
		return "a single value"
	}
}
