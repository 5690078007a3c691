package manifest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"sync"
)

// AppendYAML appends the set as multi-document YAML.
func (s Set) AppendYAML(out []byte) ([]byte, error) {
	e := emitter{out: out}
	for _, object := range s {
		e.out = append(e.out, "---"...)
		if e.dynamic(object, 0); e.err != nil {
			return out, fmt.Errorf("encode %s: %w", RefOf(object), e.err)
		}
		if hasEmptyStatus(object) {
			e.out = e.out[:bytes.LastIndex(e.out, []byte("\nstatus:"))]
		}
		e.out = append(e.out, '\n')
	}
	return e.out, nil
}

// YAML returns the set as multi-document YAML.
func (s Set) YAML() (string, error) { return written(s.AppendYAML) }

// Marshal encodes a Go value as YAML, by its JSON tags, for a configuration file.
func Marshal(value any) (string, error) {
	text, err := written(func(out []byte) ([]byte, error) {
		e := emitter{out: out}
		e.dynamic(value, 0)
		return append(e.out, '\n'), e.err
	})
	return text[1:], err // without the space or line break that a value starts with
}

// The collector empties pools often, and growing by append would allocate five times the final size.
var scratch = sync.Pool{New: func() any { return new(make([]byte, 0, 32<<10)) }}

// written allocates nothing but the finished text.
func written(write func(out []byte) ([]byte, error)) (string, error) {
	buffer := scratch.Get().(*[]byte)
	defer scratch.Put(buffer)
	var err error
	*buffer, err = write((*buffer)[:0])
	return string(*buffer), err
}

// AppendList appends the set as a JSON v1 List.
func (s Set) AppendList(out []byte) ([]byte, error) {
	list := bytes.NewBuffer(append(out, `{"apiVersion":"v1","kind":"List","items":[`...))
	for i, object := range s {
		if i > 0 {
			list.WriteByte(',')
		}
		if err := writeJSON(list, object); err != nil {
			return out, err
		}
	}
	return append(list.Bytes(), "]}\n"...), nil
}

// JSON encodes one object of a Set as it is applied.
func JSON(object Object) ([]byte, error) {
	var buffer bytes.Buffer
	err := writeJSON(&buffer, object)
	return buffer.Bytes(), err
}

func writeJSON(buffer *bytes.Buffer, object Object) error {
	encoder := json.NewEncoder(buffer)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(object); err != nil {
		return fmt.Errorf("encode %s: %w", RefOf(object), err)
	}
	end := buffer.Len() - len("}\n")
	if hasEmptyStatus(object) {
		end = bytes.LastIndex(buffer.Bytes(), []byte(`,"status":{`))
	}
	buffer.Truncate(end)
	return buffer.WriteByte('}')
}

// hasEmptyStatus reports whether the object's encoding ends with a status that
// only its Go type put there. Applying it would claim fields of controllers.
func hasEmptyStatus(object Object) bool {
	value := reflect.ValueOf(object).Elem()
	members := formOf(value.Type()).members
	if len(members) == 0 {
		return false
	}
	last := &members[len(members)-1]
	return last.key == "status:" && last.form.kind == reflect.Struct && !last.omitZero && value.Field(last.index).IsZero()
}
