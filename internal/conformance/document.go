// Package conformance compares objects with a reference, field by field, and
// holds the differences to a list of reasons. Only tests import it.
package conformance

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"path"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/planewright/planewright/internal/manifest"
)

// Document is one object as plain maps, lists and scalars.
type Document map[string]any

// Parse reads multi-document YAML.
func Parse(text []byte) ([]Document, error) {
	var documents []Document
	decoder := yaml.NewYAMLToJSONDecoder(bytes.NewReader(text))
	for {
		var document Document
		switch err := decoder.Decode(&document); {
		case errors.Is(err, io.EOF):
			return documents, nil
		case err != nil:
			return nil, fmt.Errorf("read document %d: %w", len(documents)+1, err)
		case document != nil:
			documents = append(documents, document)
		}
	}
}

// Documents returns objects as a user would read them from our output.
func Documents(objects ...manifest.Object) ([]Document, error) {
	set, err := manifest.NewSet(objects...)
	if err != nil {
		return nil, err
	}
	text, err := set.AppendYAML(nil)
	if err != nil {
		return nil, err
	}
	return Parse(text)
}

// Object gives access to the document's metadata. Changes reach the document.
func (d Document) Object() *unstructured.Unstructured { return &unstructured.Unstructured{Object: d} }

// String is Kind/name, or Kind/namespace/name.
func (d Document) String() string {
	object := d.Object()
	return path.Join(object.GetKind(), object.GetNamespace(), object.GetName())
}
