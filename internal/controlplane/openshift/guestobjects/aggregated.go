package guestobjects

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/internal/controlplane"
	"github.com/planewright/planewright/internal/guest"
	"github.com/planewright/planewright/internal/manifest"
)

const aggregatedBundle = "openshift-apis"

// aggregatedServer is a hosted server of OpenShift's APIs. The guest knows it as
// a Service without a selector, which leads to the Service of the same name in
// the management cluster.
type aggregatedServer struct {
	service string
	groups  []string
}

var (
	openShiftAPIs = aggregatedServer{"openshift-apiserver", []string{
		"apps", "authorization", "build", "image", "project", "quota", "route", "security", "template",
	}}
	oauthAPIs = aggregatedServer{"openshift-oauth-apiserver", []string{"oauth", "user"}}
)

type apiServiceSpec struct {
	Group   string `json:"group"`
	Version string `json:"version"`
	Service struct {
		Namespace string `json:"namespace"`
		Name      string `json:"name"`
	} `json:"service"`
	CABundle             []byte `json:"caBundle,omitempty"`
	GroupPriorityMinimum int    `json:"groupPriorityMinimum"`
	VersionPriority      int    `json:"versionPriority"`
}

// unfilledAPIs serves the usual spec, which leaves addresses and CA to the keeper.
var unfilledAPIs = guest.Static(aggregatedBundle, func() []manifest.Object {
	return slices.Concat(openShiftAPIs.objects(api.AggregatedAPIServer{}), oauthAPIs.objects(api.AggregatedAPIServer{}))
})

func aggregatedAPIs(p *controlplane.Plane) guest.Bundle {
	first, second := p.Spec.OpenShift.OpenShiftAPIServer, p.Spec.OpenShift.OAuthAPIServer
	terms := guest.Terms{Name: aggregatedBundle, Fills: slices.Concat(openShiftAPIs.fills(first), oauthAPIs.fills(second))}
	if first.ClusterIP == "" && first.CABundle == "" && second.ClusterIP == "" && second.CABundle == "" {
		return fixedBundle(p, unfilledAPIs, terms)
	}
	return p.Bundle(terms, slices.Concat(openShiftAPIs.objects(first), oauthAPIs.objects(second))...)
}

func apiServiceRef(group string) manifest.Ref {
	return manifest.Ref{APIVersion: "apiregistration.k8s.io/v1", Kind: "APIService", Name: "v1." + group + ".openshift.io"}
}

func (s aggregatedServer) objects(given api.AggregatedAPIServer) []manifest.Object {
	const portName, port = "https", 443
	meta := manifest.Meta(metav1.NamespaceDefault, s.service)
	objects := []manifest.Object{
		&corev1.Service{ObjectMeta: meta, Spec: corev1.ServiceSpec{
			Ports: []corev1.ServicePort{{Name: portName, Port: port, TargetPort: intstr.FromInt32(port)}},
		}},
		// The aggregator of OpenShift 4.17 reads Endpoints, not EndpointSlices.
		&corev1.Endpoints{ObjectMeta: meta, Subsets: []corev1.EndpointSubset{{
			Addresses: []corev1.EndpointAddress{{IP: given.ClusterIP}},
			Ports:     []corev1.EndpointPort{{Name: portName, Port: port, Protocol: corev1.ProtocolTCP}},
		}}},
	}
	spec := apiServiceSpec{Version: "v1", CABundle: []byte(given.CABundle), GroupPriorityMinimum: 9900, VersionPriority: 15}
	spec.Service.Namespace, spec.Service.Name = meta.Namespace, meta.Name
	for _, group := range s.groups {
		spec.Group = group + ".openshift.io"
		objects = append(objects, withSpec(apiServiceRef(group), nil, spec))
	}
	return objects
}

func (s aggregatedServer) fills(given api.AggregatedAPIServer) []guest.Fill {
	var fills []guest.Fill
	if given.ClusterIP == "" {
		fills = append(fills, guest.Fill{
			Object: manifest.Ref{APIVersion: "v1", Kind: "Endpoints", Namespace: metav1.NamespaceDefault, Name: s.service},
			Path:   []string{"subsets", "0", "addresses", "0", "ip"},
			From:   guest.Source{Service: s.service},
		})
	}
	if given.CABundle == "" {
		for _, group := range s.groups {
			fills = append(fills, guest.Fill{
				Object: apiServiceRef(group), Path: []string{"spec", "caBundle"},
				From: guest.Source{ConfigMap: aggregatedAPICA, Key: caKey}, Base64: true,
			})
		}
	}
	return fills
}
