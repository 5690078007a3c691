package api

import (
	"cmp"
	"encoding"
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"sync"
)

// shape is what decoding and masking need to know about a type.
type shape struct {
	members      []member
	readsJSON    bool
	readsText    bool
	holdsSecrets bool
}

// member is a struct's field under its name in a document.
type member struct {
	name  string
	index []int
	// zero, from the tag of that name, is advice for a field whose 0 would be taken for "not given".
	zero string
}

var (
	shapes          sync.Map
	secretValueType = reflect.TypeFor[SecretValue]()
)

func shapeOf(t reflect.Type) *shape {
	if known, ok := shapes.Load(t); ok {
		return known.(*shape)
	}
	s := &shape{
		readsJSON:    t != secretValueType && reflect.PointerTo(t).Implements(reflect.TypeFor[json.Unmarshaler]()),
		readsText:    reflect.PointerTo(t).Implements(reflect.TypeFor[encoding.TextUnmarshaler]()),
		holdsSecrets: holdsSecrets(t),
	}
	if t.Kind() == reflect.Struct {
		for _, f := range reflect.VisibleFields(t) {
			name, _, _ := strings.Cut(f.Tag.Get("json"), ",")
			promoted := len(f.Index) > 1
			if promoted && !isInline(t.Field(f.Index[0])) {
				continue
			}
			if f.IsExported() && name != "-" && !isInline(f) {
				s.members = append(s.members, member{cmp.Or(name, f.Name), f.Index, f.Tag.Get("zero")})
			}
		}
	}
	shapes.Store(t, s)
	return s
}

func isInline(f reflect.StructField) bool {
	name, _, _ := strings.Cut(f.Tag.Get("json"), ",")
	return f.Anonymous && name == ""
}

func holdsSecrets(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Map:
		return holdsSecrets(t.Elem())
	case reflect.Struct:
		ours := t.PkgPath() == secretValueType.PkgPath()
		return t == secretValueType || ours && slices.ContainsFunc(reflect.VisibleFields(t),
			func(f reflect.StructField) bool { return holdsSecrets(f.Type) })
	default:
		return false
	}
}

// find returns the position of the member that key names, or -1. Letter case
// is ignored, since no two members differ only in that.
func (s *shape) find(key string) int {
	return slices.IndexFunc(s.members, func(m member) bool {
		return len(m.name) == len(key) && strings.EqualFold(m.name, key)
	})
}

func (s *shape) names() []string {
	names := make([]string, len(s.members))
	for i, m := range s.members {
		names[i] = m.name
	}
	return names
}
