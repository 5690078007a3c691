package controlplane

import (
	"encoding/json"
	"errors"
	"maps"
	"reflect"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/strategicpatch"
)

func mergePatch(pod *corev1.PodTemplateSpec, patch []byte) (data []byte, err error) {
	// The library panics on some malformed patches, such as a list as a merge key.
	defer func() {
		if recover() != nil {
			err = errors.New("malformed patch")
		}
	}()
	original, err := json.Marshal(pod)
	if err != nil {
		return nil, err
	}
	return strategicpatch.StrategicMergePatch(original, patch, pod)
}

// unnamedFields returns the indexes of the fields of a pod's spec that the patch cannot change.
func unnamedFields(patch []byte) (indexes []int) {
	var parts map[string]map[string]json.RawMessage
	err := json.Unmarshal(patch, &parts)
	spec, hasSpec := parts["spec"]
	keys := slices.Collect(maps.Keys(spec))
	// A directive, or a null spec, may change any of them.
	if err != nil || hasSpec && spec == nil || slices.ContainsFunc(keys, func(key string) bool { return strings.HasPrefix(key, "$") }) {
		return nil
	}
	for i, name := range podSpecNames {
		if !slices.ContainsFunc(keys, func(key string) bool { return strings.EqualFold(key, name) }) {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

var podSpecNames = func() (names []string) {
	for field := range reflect.TypeFor[corev1.PodSpec]().Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		names = append(names, name)
	}
	return names
}()

func copyFields(to, from *corev1.PodSpec, indexes []int) {
	target, source := reflect.ValueOf(to).Elem(), reflect.ValueOf(from).Elem()
	for _, i := range indexes {
		target.Field(i).Set(source.Field(i))
	}
}
