package guestobjects

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/internal/controlplane"
	"github.com/planewright/planewright/internal/guest"
	"github.com/planewright/planewright/internal/manifest"
)

type routerSpec struct {
	Publishing    publishing `json:"endpointPublishingStrategy,omitzero"`
	NodePlacement struct {
		Tolerations []corev1.Toleration `json:"tolerations"`
	} `json:"nodePlacement"`
}

type publishing struct {
	Type         string `json:"type"`
	LoadBalancer struct {
		Scope string `json:"scope"`
	} `json:"loadBalancer,omitzero"`
}

func router(p *controlplane.Plane) guest.Bundle {
	var spec routerSpec
	spec.NodePlacement.Tolerations = []corev1.Toleration{{Key: "dedicated", Value: "edge"}}
	switch ingress := p.Spec.OpenShift.Ingress; ingress.Type {
	case api.LoadBalancer:
		spec.Publishing.Type, spec.Publishing.LoadBalancer.Scope = "LoadBalancerService", ingress.Scope
	case api.NodePort:
		spec.Publishing.Type = "NodePortService"
	case api.ClusterIP:
		spec.Publishing.Type = "Private"
	}
	ref := manifest.Ref{APIVersion: "operator.openshift.io/v1", Kind: "IngressController", Namespace: ingressOperatorNamespace, Name: "default"}
	terms := guest.Terms{Name: "openshift-router", Requires: []string{"ingresscontrollers.operator.openshift.io"}, After: []string{BaseBundle}}
	return p.Bundle(terms, withSpec(ref, editable, spec))
}
