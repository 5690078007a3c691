package guestobjects

import (
	"encoding/json"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/planewright/planewright/internal/manifest"
)

// How an object that others also write is applied. Deleting any of these would
// take part of the guest down, so none is pruned.
var (
	// ours is put right whenever someone changes one of the fields that we set.
	ours = map[string]string{manifest.Keep: "true"}
	// editable is the guest's administrators' to change, until the spec changes it.
	editable = map[string]string{manifest.Keep: "true", manifest.AllowDrift: "true"}
	// handedOver is only a starting point.
	handedOver = map[string]string{manifest.Keep: "true", manifest.CreateOnly: "true"}
)

// header starts every kind that is declared here, since OpenShift's own Go
// types would weigh more than the rest of the program.
type header struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`
}

func headerOf(ref manifest.Ref, annotations map[string]string) header {
	return header{
		metav1.TypeMeta{APIVersion: ref.APIVersion, Kind: ref.Kind},
		metav1.ObjectMeta{Namespace: ref.Namespace, Name: ref.Name, Annotations: annotations},
	}
}

// specified is an object that has only a spec.
type specified[Spec any] struct {
	header
	Spec Spec `json:"spec"`
}

func withSpec[Spec any](ref manifest.Ref, annotations map[string]string, spec Spec) *specified[Spec] {
	return &specified[Spec]{headerOf(ref, annotations), spec}
}

func (s *specified[Spec]) DeepCopyObject() runtime.Object { return deepCopy(s) }

// deepCopy goes through JSON, which cannot fail for strings, numbers and structs of them.
func deepCopy[T any](object *T) *T {
	data, _ := json.Marshal(object)
	copied := new(T)
	_ = json.Unmarshal(data, copied)
	return copied
}

// named and typed are the references and unions of OpenShift's APIs.
type named struct {
	Name string `json:"name"`
}

type typed struct {
	Type string `json:"type"`
}
