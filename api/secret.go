package api

import (
	"encoding/json"
	"log/slog"
	"reflect"

	"k8s.io/apimachinery/pkg/util/validation/field"
)

// Mask stands for a secret value in answers. A request that holds it is refused.
const Mask = "<masked>"

// SecretValue is written either as a plain string or as {secretRef: {name, key}}.
type SecretValue struct {
	// The value itself. It appears only inside Secret objects.
	Value string `json:"value,omitempty"`
	// A key of a Secret in the control plane's namespace that holds the value.
	SecretRef *SecretRef `json:"secretRef,omitempty"`
}

// SecretRef names one key of a Secret in the control plane's namespace.
type SecretRef struct {
	// The Secret's name.
	Name string `json:"name"`
	// The key in its data.
	Key string `json:"key"`
}

// IsZero reports whether neither a value nor a reference is given.
func (s SecretValue) IsZero() bool { return s.Value == "" && s.SecretRef == nil }

// String keeps the value out of anything that is formatted by accident.
func (s SecretValue) String() string { return Mask }

// LogValue keeps the value out of structured logs.
func (s SecretValue) LogValue() slog.Value { return slog.StringValue(Mask) }

type secretValueFields SecretValue

// MarshalJSON writes a value as a plain string.
func (s SecretValue) MarshalJSON() ([]byte, error) {
	if s.SecretRef == nil {
		return json.Marshal(s.Value)
	}
	return json.Marshal(secretValueFields(s))
}

// UnmarshalJSON reads both forms.
func (s *SecretValue) UnmarshalJSON(data []byte) error {
	*s = SecretValue{}
	if data[0] == '"' {
		return json.Unmarshal(data, &s.Value)
	}
	return json.Unmarshal(data, (*secretValueFields)(s))
}

// Masked returns a copy of the spec with Mask in place of each secret value.
// An add-on's value stays readable if isPublic says so.
func (c *Cluster) Masked(isPublic func(addon, variable string) bool) (*Cluster, error) {
	masked, err := c.Clone()
	if err != nil {
		return nil, err
	}
	walkSecrets(reflect.ValueOf(masked), nil, func(_ *field.Path, secret *SecretValue) {
		if secret.Value != "" {
			secret.Value = Mask
		}
	})
	for i, addon := range c.Addons {
		for variable, value := range addon.Values {
			if isPublic(addon.Name, variable) {
				masked.Addons[i].Values[variable] = value
			}
		}
	}
	return masked, nil
}

// EachSecretRef visits the spec's references to Secrets, in no fixed order.
func (c *Cluster) EachSecretRef(visit func(*field.Path, SecretRef)) {
	walkSecrets(reflect.ValueOf(c), nil, func(path *field.Path, secret *SecretValue) {
		if secret.SecretRef != nil {
			visit(path, *secret.SecretRef)
		}
	})
}

// Clone returns a deep copy.
func (c *Cluster) Clone() (*Cluster, error) {
	data, err := json.Marshal(c)
	if err != nil {
		return nil, err
	}
	var clone Cluster
	return &clone, json.Unmarshal(data, &clone)
}

// walkSecrets visits every SecretValue below value, so that a new secret
// field is masked and validated without being listed anywhere.
func walkSecrets(value reflect.Value, path *field.Path, visit func(*field.Path, *SecretValue)) {
	if !mayHoldSecrets(value) {
		return
	}
	switch value.Kind() {
	case reflect.Pointer:
		walkSecrets(value.Elem(), path, visit)
	case reflect.Slice:
		for i := range value.Len() {
			walkSecrets(value.Index(i), path.Index(i), visit)
		}
	case reflect.Map:
		for _, key := range value.MapKeys() {
			element := reflect.New(value.Type().Elem()).Elem()
			element.Set(value.MapIndex(key))
			walkSecrets(element, path.Child(key.String()), visit)
			value.SetMapIndex(key, element)
		}
	default:
		if secret, ok := value.Addr().Interface().(*SecretValue); ok {
			visit(path, secret)
			return
		}
		for _, member := range shapeOf(value.Type()).members {
			if inner := value.FieldByIndex(member.index); mayHoldSecrets(inner) {
				walkSecrets(inner, path.Child(member.name), visit)
			}
		}
	}
}

func mayHoldSecrets(value reflect.Value) bool {
	return !value.IsZero() && shapeOf(value.Type()).holdsSecrets
}
