package controlplane

import (
	"cmp"
	"net/netip"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/planewright/planewright/internal/guest"
	"github.com/planewright/planewright/internal/manifest"
)

// DeliverAPIEndpoints points the guest's `kubernetes` Service at the endpoint.
func (p *Plane) DeliverAPIEndpoints() {
	endpoint := p.Spec.Endpoint
	ipv6 := p.Spec.Network.APIAddress().Is6()
	slice := &discoveryv1.EndpointSlice{
		Namespace: metav1.NamespaceDefault, Name: "kubernetes",
		Labels:      map[string]string{discoveryv1.LabelServiceName: "kubernetes", discoveryv1.LabelManagedBy: "planewright.io"},
		AddressType: discoveryv1.AddressTypeIPv4,
		Endpoints:   []discoveryv1.Endpoint{{Conditions: discoveryv1.EndpointConditions{Ready: new(true)}}},
		Ports:       []discoveryv1.EndpointPort{{Name: new("https"), Protocol: new(corev1.ProtocolTCP), Port: &endpoint.Port}},
	}
	if ipv6 {
		slice.AddressType = discoveryv1.AddressTypeIPv6
	}
	terms := guest.Terms{Name: "api-endpoints"}
	host := cmp.Or(endpoint.Address, endpoint.Host)
	if address, err := netip.ParseAddr(host); err == nil && address.Is6() == ipv6 && address.IsGlobalUnicast() {
		slice.Endpoints[0].Addresses = []string{host}
	} else {
		// For an address that pods cannot use, the keeper reports that it is waiting for one.
		slice.Endpoints[0].Addresses = []string{""}
		terms.Fills = []guest.Fill{{
			Object: manifest.RefOf(slice),
			Path:   []string{"endpoints", "0", "addresses", "0"},
			From:   guest.Source{Host: host, IPv6: ipv6},
		}}
	}
	p.Deliver(p.Bundle(terms, slice))
}
