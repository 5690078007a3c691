package manifest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"sync"
)

var scratch = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// AppendYAML appends the set as multi-document YAML.
func (s Set) AppendYAML(out []byte) ([]byte, error) {
	err := s.eachJSON(func(data []byte) {
		out = AppendYAML(append(out, "---\n"...), data)
	})
	return out, err
}

// AppendList appends the set as a JSON v1 List.
func (s Set) AppendList(out []byte) ([]byte, error) {
	out = append(out, `{"apiVersion":"v1","kind":"List","items":[`...)
	separator := ""
	err := s.eachJSON(func(data []byte) {
		out = append(append(out, separator...), data...)
		separator = ","
	})
	return append(out, "]}\n"...), err
}

// JSON encodes one object of a Set as it is applied.
func JSON(object Object) (encoded []byte, err error) {
	err = Set{object}.eachJSON(func(data []byte) { encoded = bytes.Clone(data) })
	return encoded, err
}

// Marshal encodes a Go value as YAML, for a configuration file.
func Marshal(value any) (text string, err error) {
	err = withJSON(value, func(data []byte) {
		text = string(AppendYAML(make([]byte, 0, len(data)+len(data)/2), data))
	})
	return text, err
}

func (s Set) eachJSON(use func(data []byte)) error {
	for _, object := range s {
		if err := withJSON(object, func(data []byte) { use(withoutStatus(object, data)) }); err != nil {
			return fmt.Errorf("encode %s: %w", RefOf(object), err)
		}
	}
	return nil
}

// withJSON lends out the value's compact JSON for the length of the call.
func withJSON(value any, use func(data []byte)) error {
	buffer := scratch.Get().(*bytes.Buffer)
	defer scratch.Put(buffer)
	buffer.Reset()
	encoder := json.NewEncoder(buffer)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return err
	}
	use(bytes.TrimSuffix(buffer.Bytes(), []byte("\n")))
	return nil
}

// withoutStatus cuts the empty status that ends a typed object's JSON, since
// applying it would claim fields that belong to controllers.
func withoutStatus(object Object, data []byte) []byte {
	value := reflect.ValueOf(object).Elem()
	last := value.NumField() - 1
	if value.Type().Field(last).Name != "Status" || !value.Field(last).IsZero() {
		return data
	}
	if start := bytes.LastIndex(data, []byte(`,"status":{`)); start >= 0 {
		return append(data[:start], '}')
	}
	return data
}
