// Package manifest holds an ordered set of Kubernetes objects and its encodings.
package manifest

import (
	"path"
	"reflect"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// Object is a typed Kubernetes object, or an unstructured one of a kind that has no type here.
type Object interface {
	runtime.Object
	metav1.Object
}

// Annotations that change how an object is applied.
const (
	// CreateOnly, set to "true", leaves an object that already exists as it is.
	CreateOnly = "planewright.io/create-only"
	// AllowDrift, set to "true", lets other writers' edits stand until the rendered object itself changes.
	AllowDrift = "planewright.io/allow-drift"
	// Keep, set to "true", exempts an object from pruning and from deletion with its cluster.
	Keep = "planewright.io/keep"
)

// Ref identifies an object.
type Ref struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Namespace  string `json:"namespace,omitempty"`
	Name       string `json:"name"`
}

// RefOf returns the identity of an object, whether or not its TypeMeta is set.
func RefOf(object Object) Ref {
	apiVersion, kind := kindOf(object).ToAPIVersionAndKind()
	return Ref{APIVersion: apiVersion, Kind: kind, Namespace: object.GetNamespace(), Name: object.GetName()}
}

// String is the form used in messages, such as "Secret kube-system/token".
func (r Ref) String() string { return r.Kind + " " + path.Join(r.Namespace, r.Name) }

// groups names the API group of each package whose group is not its own name plus ".k8s.io".
var groups = map[string]string{
	"core": "", "apps": "apps", "batch": "batch", "policy": "policy", "autoscaling": "autoscaling",
	"rbac": "rbac.authorization.k8s.io", "flowcontrol": "flowcontrol.apiserver.k8s.io",
}

// kindOf reads the kind from the Go type where the object does not state it.
// A runtime.Scheme would do the same, but filling one slows every start.
func kindOf(object Object) schema.GroupVersionKind {
	if stated := object.GetObjectKind().GroupVersionKind(); stated.Kind != "" {
		return stated
	}
	goType := reflect.TypeOf(object).Elem()
	parent, version := path.Split(goType.PkgPath())
	name := path.Base(strings.TrimSuffix(parent, "/"))
	group, irregular := groups[name]
	if !irregular {
		group = name + ".k8s.io"
	}
	return schema.GroupVersionKind{Group: group, Version: version, Kind: goType.Name()}
}

// Meta is the metadata of an object that has only a name.
func Meta(namespace, name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: namespace, Name: name}
}
