package certs

import (
	"encoding/base64"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/planewright/planewright/internal/manifest"
)

// SetBundle writes the CA that an object trusts or, given nil, removes it.
func SetBundle(object manifest.Object, bundle []byte) {
	for _, config := range ClientConfigs(object) {
		config.CABundle = bundle
	}
	untyped, ok := object.(*unstructured.Unstructured)
	switch path := BundlePath(object); {
	case !ok || path == nil:
	case bundle == nil:
		unstructured.RemoveNestedField(untyped.Object, path...)
	default:
		// It fails only on an object that the API server refuses anyway.
		_ = unstructured.SetNestedField(untyped.Object, base64.StdEncoding.EncodeToString(bundle), path...)
	}
}
