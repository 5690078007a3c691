package manifest

import (
	"cmp"
	"encoding"
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"sync"
)

// form is what the emitter works out once about a type.
type form struct {
	kind     reflect.Kind
	nillable bool
	// custom leaves the type to encoding/json.
	custom    bool
	knowsZero bool
	element   *form
	members   []member
}

// member is a struct's field. An embedded one has no key.
type member struct {
	key                 string
	index               int
	form                *form
	omitEmpty, omitZero bool
}

type zeroer interface{ IsZero() bool }

var forms sync.Map

func formOf(t reflect.Type) *form {
	if known, ok := forms.Load(t); ok {
		return known.(*form)
	}
	found := map[reflect.Type]*form{}
	f := findForm(t, found)
	for t, f := range found {
		forms.Store(t, f)
	}
	return f
}

func findForm(t reflect.Type, found map[reflect.Type]*form) *form {
	if known, ok := forms.Load(t); ok {
		return known.(*form)
	}
	if f := found[t]; f != nil {
		return f
	}
	kind, pointer := t.Kind(), reflect.PointerTo(t)
	f := &form{
		kind:      kind,
		knowsZero: pointer.Implements(reflect.TypeFor[zeroer]()),
		nillable:  kind == reflect.Pointer || kind == reflect.Slice || kind == reflect.Map || kind == reflect.Interface,
		custom: t == reflect.TypeFor[json.Number]() || kind == reflect.Map && t.Key().Kind() != reflect.String ||
			pointer.Implements(reflect.TypeFor[json.Marshaler]()) || pointer.Implements(reflect.TypeFor[encoding.TextMarshaler]()),
	}
	found[t] = f
	switch {
	case f.custom:
	case kind == reflect.Struct:
		f.findMembers(t, found)
	case kind == reflect.Pointer, kind == reflect.Slice, kind == reflect.Array, kind == reflect.Map:
		f.element = findForm(t.Elem(), found)
	}
	return f
}

func (f *form) findMembers(t reflect.Type, found map[reflect.Type]*form) {
	for field := range t.Fields() {
		tag := strings.Split(field.Tag.Get("json"), ",")
		if tag[0] == "-" || !field.IsExported() && !field.Anonymous {
			continue
		}
		m := member{
			index:     field.Index[0],
			form:      findForm(field.Type, found),
			omitEmpty: slices.Contains(tag[1:], "omitempty") && field.Type.Kind() != reflect.Struct,
			omitZero:  slices.Contains(tag[1:], "omitzero"),
		}
		if name := cmp.Or(tag[0], field.Name); !field.Anonymous || tag[0] != "" {
			m.key = string(appendInline(nil, name, traitsOf(name))) + ":"
		}
		// These corners of encoding/json's rules are left to it.
		if slices.Contains(tag[1:], "string") || m.key == "" && m.form.kind != reflect.Struct {
			f.custom = true
		}
		f.members = append(f.members, m)
	}
}

func (m *member) isLeftOut(v reflect.Value) bool {
	switch kind := m.form.kind; {
	case m.omitEmpty && kind == reflect.Pointer:
		return v.IsNil()
	case m.omitEmpty && (kind == reflect.String || kind == reflect.Slice || kind == reflect.Map):
		return v.Len() == 0
	case (m.omitEmpty || m.omitZero) && v.IsZero():
		return true
	case m.omitZero && m.form.knowsZero:
		copied := reflect.New(v.Type())
		copied.Elem().Set(v)
		return copied.Interface().(zeroer).IsZero()
	default:
		return false
	}
}
