package kinds

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"

	yamlnode "go.yaml.in/yaml/v3"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/intstr"
	kubejson "sigs.k8s.io/json"
	"sigs.k8s.io/yaml"

	"github.com/planewright/planewright/internal/manifest"
)

// ParseYAML reads one document as kubectl does. It returns nil for an empty one.
func ParseYAML(text []byte) (map[string]any, error) {
	data, err := toJSON(text)
	if err != nil {
		return nil, err
	}
	var document map[string]any
	if kubejson.UnmarshalCaseSensitivePreserveInts(data, &document) != nil {
		return nil, errors.New("is not a Kubernetes object: it is not a mapping")
	}
	return document, nil
}

// toJSON refuses a second object in the text, since YAMLToJSON would silently drop one of the two.
func toJSON(text []byte) ([]byte, error) {
	// JSON has escapes that YAML lacks.
	if json.Valid(text) {
		return text, nil
	}
	var first yamlnode.Node
	decoder := yamlnode.NewDecoder(bytes.NewReader(text))
	if decoder.Decode(&first) == nil && (repeatsKind(first.Content[0]) || !errors.Is(decoder.Decode(new(yamlnode.Node)), io.EOF)) {
		return nil, errors.New("goes on after its first object: separate objects by a line of ---, and end lines with LF or CRLF")
	}
	return yaml.YAMLToJSON(text)
}

func repeatsKind(mapping *yamlnode.Node) bool {
	count := 0
	for entry := range slices.Chunk(mapping.Content, 2) {
		if entry[0].Value == "kind" {
			count++
		}
	}
	return count > 1
}

// IsList reports whether a document only holds others, as a List or a RoleList does.
func IsList(document map[string]any) bool {
	untyped := unstructured.Unstructured{Object: document}
	_, hasItems := document["items"]
	return hasItems && strings.HasSuffix(untyped.GetKind(), "List") && (untyped.GetName() == "" || untyped.GetKind() == "List")
}

// Decode turns a document into an object, typed if its kind has a type. It
// drops what only a server may write, and takes the document over.
func Decode(document map[string]any) (manifest.Object, error) {
	untyped := &unstructured.Unstructured{Object: document}
	ref := manifest.Ref{APIVersion: untyped.GetAPIVersion(), Kind: untyped.GetKind(), Name: untyped.GetName()}
	switch {
	case ref.APIVersion == "" || ref.Kind == "":
		return nil, errors.New("is not a Kubernetes object: it lacks apiVersion or kind")
	case strings.HasPrefix(ref.APIVersion, "kustomize.config.k8s.io/"):
		return nil, errors.New("is input for kustomize: put the output of `kustomize build` here instead")
	case ref.Name == "":
		return nil, fmt.Errorf("%s lacks metadata.name, or it is not a string", ref.Kind)
	case isRemoved(untyped.GroupVersionKind()):
		return nil, fmt.Errorf("%s is %s, which Kubernetes no longer serves", ref, ref.APIVersion)
	case isMistaken(untyped.GroupVersionKind()):
		return nil, fmt.Errorf("%s: Kubernetes has no such kind in %s", ref, ref.APIVersion)
	}
	delete(document, "status")
	for _, field := range []string{"creationTimestamp", "resourceVersion", "uid", "generation", "managedFields"} {
		unstructured.RemoveNestedField(document, "metadata", field)
	}
	goType := GoType(ref.APIVersion, ref.Kind)
	// An aggregated role's rules are a controller's, and its Go type cannot leave them out.
	if ref.Kind == "ClusterRole" && document["aggregationRule"] != nil {
		delete(document, "rules")
		goType = nil
	}
	if goType == nil {
		// Unstructured reads mistyped metadata as absent, so one number among annotations would lose them all.
		if err := convert(document["metadata"], new(metav1.ObjectMeta)); err != nil {
			return nil, fmt.Errorf("%s: metadata: %w", ref, err)
		}
		return untyped, nil
	}
	object := reflect.New(goType).Interface().(manifest.Object)
	if err := convert(document, object); err != nil {
		return nil, fmt.Errorf("%s: %w", ref, err)
	}
	size := 0
	switch object := object.(type) {
	case *corev1.Secret:
		normalize(object)
		size = dataSize(object.Data)
	case *corev1.ConfigMap:
		size = dataSize(object.Data) + dataSize(object.BinaryData)
	case *corev1.Service:
		// The Go type would write a missing target as 0.
		for i, port := range object.Spec.Ports {
			object.Spec.Ports[i].TargetPort = cmp.Or(port.TargetPort, intstr.FromInt32(port.Port))
		}
	}
	if size > corev1.MaxSecretSize {
		return nil, fmt.Errorf("%s has %d bytes of data, more than the 1 MiB that Kubernetes allows", ref, size)
	}
	return object, nil
}

// convert refuses unknown fields.
func convert(fields, into any) error {
	data, err := json.Marshal(fields)
	if err != nil {
		return err
	}
	unknown, err := kubejson.UnmarshalStrict(data, into)
	return errors.Join(append(unknown, err)...)
}

func dataSize[Text string | []byte](data map[string]Text) (size int) {
	for _, value := range data {
		size += len(value)
	}
	return size
}

// normalize moves stringData into data, since an apply cannot track what it wrote there.
func normalize(secret *corev1.Secret) {
	for key, value := range secret.Data {
		if value == nil {
			secret.Data[key] = []byte{}
		}
	}
	for key, value := range secret.StringData {
		if secret.Data == nil {
			secret.Data = map[string][]byte{}
		}
		secret.Data[key] = []byte(value)
	}
	secret.StringData = nil
}
