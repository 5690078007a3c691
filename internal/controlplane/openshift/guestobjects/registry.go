package guestobjects

import (
	"github.com/planewright/planewright/internal/controlplane"
	"github.com/planewright/planewright/internal/guest"
	"github.com/planewright/planewright/internal/manifest"
)

const (
	registryBundle = "openshift-image-registry"
	registryAPI    = "imageregistry.operator.openshift.io"
)

var registryRef = manifest.Ref{APIVersion: registryAPI + "/v1", Kind: "Config", Name: "cluster"}

type registrySpec struct {
	ManagementState string `json:"managementState"`
	Replicas        int    `json:"replicas"`
	Logging         int    `json:"logging"`
	Storage         struct {
		EmptyDir struct{} `json:"emptyDir"`
	} `json:"storage"`
}

// It is handed over because administrators give it lasting storage, which applying it again would undo.
var registryParcel = guest.Static(registryBundle, func() []manifest.Object {
	config := withSpec(registryRef, handedOver, registrySpec{ManagementState: "Managed", Replicas: 1, Logging: 2})
	config.Finalizers = []string{registryAPI + "/finalizer"}
	return []manifest.Object{config}
})

func imageRegistry(p *controlplane.Plane) guest.Bundle {
	httpSecret := generated("registry-http-secret", registryRef, "spec", "httpSecret")
	switch given := p.Spec.OpenShift.ImageRegistry.HTTPSecret; {
	case given.SecretRef != nil:
		httpSecret.From = guest.Source{Secret: given.SecretRef.Name, Key: given.SecretRef.Key}
	case given.Value != "":
		httpSecret.From = guest.Source{Secret: registrySecret, Key: "http-secret"}
	}
	return fixedBundle(p, registryParcel, guest.Terms{Name: registryBundle, Requires: []string{"configs." + registryAPI}, Fills: []guest.Fill{httpSecret}})
}
