package manifest

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"errors"
	"reflect"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/runtime"
)

// emitter writes as block-style YAML what encoding/json would write as JSON.
// It exists because every YAML library takes ten times as long as the rest of a
// request, and it reads Go values because going through JSON doubles its time.
//
// Each value starts with its own space or line break. Its indent is the column
// of its entries, if it is a mapping.
type emitter struct {
	out []byte
	// afterDash says that a collection's first entry goes on the current line.
	afterDash bool
	err       error
}

func (e *emitter) dynamic(value any, indent int) {
	switch plain := value.(type) {
	case nil:
		e.literal("null")
	case string:
		e.string(plain, indent)
	default:
		v := reflect.ValueOf(value)
		e.value(v, formOf(v.Type()), indent)
	}
}

func (e *emitter) value(v reflect.Value, f *form, indent int) {
	switch {
	case f.nillable && v.IsNil():
		e.literal("null")
	case f.custom:
		e.custom(v, indent)
	case f.kind == reflect.String:
		e.string(v.String(), indent)
	case f.kind == reflect.Pointer:
		e.value(v.Elem(), f.element, indent)
	case f.kind == reflect.Struct:
		start := len(e.out)
		if e.members(v, f, indent); len(e.out) == start {
			e.literal("{}")
		}
	case f.kind == reflect.Slice, f.kind == reflect.Array:
		e.list(v, f, indent)
	case f.kind == reflect.Map:
		e.mapping(v, f, indent)
	case f.kind == reflect.Interface:
		e.dynamic(v.Interface(), indent)
	case f.kind == reflect.Bool:
		e.literal(strconv.FormatBool(v.Bool()))
	case v.CanInt():
		e.literal("")
		e.out = strconv.AppendInt(e.out, v.Int(), 10)
	default:
		e.custom(v, indent)
	}
}

func (e *emitter) literal(text string) {
	e.out = append(append(e.out, ' '), text...)
	e.afterDash = false
}

const spaces = "                                "

func (e *emitter) newline(indent int) {
	e.out = append(e.out, '\n')
	for ; indent > len(spaces); indent -= len(spaces) {
		e.out = append(e.out, spaces...)
	}
	e.out = append(e.out, spaces[:indent]...)
}

func (e *emitter) startEntry(indent int) {
	if e.afterDash {
		e.literal("")
	} else {
		e.newline(indent)
	}
}

func (e *emitter) members(v reflect.Value, f *form, indent int) {
	for i := range f.members {
		m := &f.members[i]
		switch field := v.Field(m.index); {
		case m.isLeftOut(field):
		case m.key == "":
			e.members(field, m.form, indent)
		default:
			e.startEntry(indent)
			e.out = append(e.out, m.key...)
			e.value(field, m.form, indent+2)
		}
	}
}

func (e *emitter) list(v reflect.Value, f *form, indent int) {
	switch {
	case f.kind == reflect.Slice && f.element.kind == reflect.Uint8:
		e.string(base64.StdEncoding.EncodeToString(v.Bytes()), indent)
		return
	case v.Len() == 0:
		e.literal("[]")
	case !e.afterDash:
		// As kubectl writes them, a list's dashes stand under its key.
		indent = max(indent-2, 0)
	}
	for i := range v.Len() {
		e.startEntry(indent)
		e.out, e.afterDash = append(e.out, '-'), true
		e.value(v.Index(i), f.element, indent+2)
	}
}

func (e *emitter) mapping(v reflect.Value, f *form, indent int) {
	if v.Len() == 0 {
		e.literal("{}")
		return
	}
	// Reflecting on a map allocates, so the common ones go round it.
	switch entries := v.Interface().(type) {
	case map[string]string:
		writeEntries(e, entries, indent, e.string)
	case map[string]any:
		writeEntries(e, entries, indent, e.dynamic)
	case corev1.ResourceList:
		writeEntries(e, entries, indent, func(amount resource.Quantity, indent int) { e.string(amount.String(), indent) })
	default:
		values := make(map[string]reflect.Value, v.Len())
		for key, value := range v.Seq2() {
			values[key.String()] = value
		}
		writeEntries(e, values, indent, func(value reflect.Value, indent int) { e.value(value, f.element, indent) })
	}
}

func writeEntries[K ~string, V any](e *emitter, entries map[K]V, indent int, write func(V, int)) {
	keys := make([]K, 0, 8)
	for key := range entries {
		keys = append(keys, key)
	}
	slices.Sort(keys)
	for _, key := range keys {
		e.key(string(key), indent)
		write(entries[key], indent+2)
	}
}

func (e *emitter) key(key string, indent int) {
	// Readers look only 1024 characters ahead for a key's colon, and an escape can take ten.
	const longestImplicitKey = 100
	e.startEntry(indent)
	if len(key) > longestImplicitKey {
		e.out = appendInline(append(e.out, '?', ' '), key, traitsOf(key))
		e.newline(indent)
	} else {
		e.out = appendInline(e.out, key, traitsOf(key))
	}
	e.out = append(e.out, ':')
}

// custom writes a value by way of its JSON.
func (e *emitter) custom(v reflect.Value, indent int) {
	if v.CanAddr() {
		v = v.Addr()
	}
	switch value := v.Interface().(type) {
	case runtime.Unstructured:
		e.dynamic(value.UnstructuredContent(), indent)
	case json.Marshaler:
		data, err := value.MarshalJSON()
		e.json(data, err, indent)
	default:
		data, err := json.Marshal(value)
		e.json(data, err, indent)
	}
}

func (e *emitter) json(data []byte, err error, indent int) {
	data = bytes.TrimSpace(data)
	switch {
	case err != nil:
		e.err = err
	case data[0] == '"' && !bytes.ContainsRune(data, '\\'):
		e.string(string(data[1:len(data)-1]), indent)
	case data[0] == '"', data[0] == '{', data[0] == '[':
		var value any
		decoder := json.NewDecoder(bytes.NewReader(data))
		decoder.UseNumber()
		e.err = errors.Join(e.err, decoder.Decode(&value))
		e.dynamic(value, indent)
	case data[0] <= '9' && bytes.ContainsRune(data, 'e') && !bytes.ContainsRune(data, '.'):
		// YAML 1.1 takes 1e+21 for a string unless it has a point.
		e.literal(strings.Replace(string(data), "e", ".0e", 1))
	default:
		e.literal(string(data))
	}
}
