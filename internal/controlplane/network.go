package controlplane

import (
	"net/netip"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/internal/layout"
	"github.com/planewright/planewright/internal/manifest"
)

// networkPolicies close every pod to other namespaces, but for the public ports.
func (p *Plane) networkPolicies() []manifest.Object {
	if p.Spec.AdoptsToolkit() {
		return nil
	}
	ownPods := []networkingv1.NetworkPolicyPeer{{PodSelector: &metav1.LabelSelector{}}}
	policies := []manifest.Object{ingressPolicy("same-namespace", nil, networkingv1.NetworkPolicyIngressRule{From: ownPods})}
	for i := range p.components {
		c := &p.components[i]
		if len(c.PublicPorts) == 0 {
			continue
		}
		var rule networkingv1.NetworkPolicyIngressRule
		for _, port := range c.PublicPorts {
			rule.Ports = append(rule.Ports, networkingv1.NetworkPolicyPort{Protocol: new(corev1.ProtocolTCP), Port: new(intstr.FromInt32(port))})
		}
		policies = append(policies, ingressPolicy(c.Name, c.selector(), rule))
	}
	return policies
}

func ingressPolicy(name string, pods map[string]string, rule networkingv1.NetworkPolicyIngressRule) *networkingv1.NetworkPolicy {
	return &networkingv1.NetworkPolicy{
		Name: name,
		Spec: networkingv1.NetworkPolicySpec{
			PodSelector: metav1.LabelSelector{MatchLabels: pods},
			PolicyTypes: []networkingv1.PolicyType{networkingv1.PolicyTypeIngress},
			Ingress:     []networkingv1.NetworkPolicyIngressRule{rule},
		},
	}
}

// Port is one TCP port of a Service.
func Port(name string, port, target int32) corev1.ServicePort {
	return corev1.ServicePort{Name: name, Protocol: corev1.ProtocolTCP, Port: port, TargetPort: intstr.FromInt32(target)}
}

// Service reaches the pods of a component from inside the management cluster.
func Service(name, component string, ports ...corev1.ServicePort) *corev1.Service {
	return &corev1.Service{
		Name: name,
		Spec: corev1.ServiceSpec{Selector: map[string]string{layout.AppLabel: component}, Ports: ports},
	}
}

// Publish exposes a Service in the way that the spec's endpoint asks. With type
// NodePort, a port's number is its node port too, unless it has one.
func (p *Plane) Publish(service *corev1.Service) *corev1.Service {
	endpoint := p.Spec.Endpoint
	service.Annotations = endpoint.Annotations
	service.Spec.Type = corev1.ServiceType(endpoint.Type)
	service.Spec.LoadBalancerSourceRanges = endpoint.SourceRanges
	if strings.Contains(endpoint.Host+endpoint.Address, ":") {
		// Otherwise it would get only the management cluster's first family, which is seldom IPv6.
		service.Spec.IPFamilyPolicy = new(corev1.IPFamilyPolicyPreferDualStack)
	}
	for i := range service.Spec.Ports {
		port := &service.Spec.Ports[i]
		if endpoint.Type == api.NodePort && port.NodePort == 0 {
			port.NodePort = port.Port
		}
	}
	return service
}

// ServiceHosts are the names by which the management cluster's pods reach a Service.
func (p *Plane) ServiceHosts(service string) []string {
	qualified := service + "." + p.Namespace + ".svc"
	return []string{service, qualified, qualified + ".cluster.local"}
}

// APIServerHosts are the names by which people, workers and the guest's pods reach the API server.
func (p *Plane) APIServerHosts() []string {
	endpoint, network := p.Spec.Endpoint, p.Spec.Network
	hosts := append([]string{endpoint.Host}, endpoint.ExtraSANs...)
	if endpoint.Address != "" {
		hosts = append(hosts, endpoint.Address)
	}
	return append(hosts, "kubernetes", "kubernetes.default", "kubernetes.default.svc",
		"kubernetes.default.svc."+network.DNSDomain, network.APIAddress().String())
}

// NodeMaskFlags tell the controller manager how to divide an IPv6 pod range
// among nodes: into the usual /64 where the range allows. Its allocator refuses
// a mask more than 16 bits longer than the range, and a short one leaves few nodes.
func (p *Plane) NodeMaskFlags() []Flag {
	for _, text := range p.Spec.Network.PodCIDRs {
		if pods, err := netip.ParsePrefix(text); err == nil && pods.Addr().Is6() {
			mask := min(max(64, pods.Bits()+8), pods.Bits()+16, 120)
			return []Flag{Tunable("node-cidr-mask-size-ipv6", strconv.Itoa(mask))}
		}
	}
	return nil
}
