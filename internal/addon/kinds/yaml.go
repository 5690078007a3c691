package kinds

import (
	"errors"

	"k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/yaml"
)

// ParseYAML reads one document as kubectl does. It returns nil for an empty one.
func ParseYAML(text []byte) (map[string]any, error) {
	data, err := yaml.YAMLToJSON(text)
	if err != nil {
		return nil, err
	}
	var document map[string]any
	if json.Unmarshal(data, &document) != nil {
		return nil, errors.New("is not a Kubernetes object: it is not a mapping")
	}
	return document, nil
}
