package kubernetes

import (
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/planewright/planewright/internal/controlplane"
	"github.com/planewright/planewright/internal/controlplane/rbac"
	"github.com/planewright/planewright/internal/guest"
	"github.com/planewright/planewright/internal/manifest"
)

const (
	coreDNSName = "coredns"
	dnsService  = "kube-dns"
)

func coreDNS(p *controlplane.Plane) {
	if !p.Spec.Kubernetes.CoreDNS.On() {
		return
	}
	labels := map[string]string{appLabel: dnsService}
	selector := &metav1.LabelSelector{MatchLabels: labels}
	config := systemConfigMap(coreDNSName, map[string]string{"Corefile": corefile(p.Spec.Network.DNSDomain)})
	// Editing the Corefile is how a cluster's admins add forwarders and zones.
	config.Annotations = map[string]string{manifest.AllowDrift: "true"}

	queries := controlplane.Port("dns", 53, 53)
	queries.Protocol = corev1.ProtocolUDP
	service := &corev1.Service{
		Namespace: metav1.NamespaceSystem, Name: dnsService, Labels: labels,
		Spec: corev1.ServiceSpec{
			ClusterIP: p.Spec.Network.DNSAddress().String(),
			Selector:  labels,
			Ports:     []corev1.ServicePort{queries, controlplane.Port("dns-tcp", 53, 53), controlplane.Port("metrics", 9153, 9153)},
		},
	}
	deployment := &appsv1.Deployment{
		ObjectMeta: manifest.Meta(metav1.NamespaceSystem, coreDNSName),
		Spec: appsv1.DeploymentSpec{
			Replicas: p.GuestReplicas(coreDNSName, 2),
			Selector: selector,
			Template: corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: labels}, Spec: coreDNSPod(p, selector)},
		},
	}
	p.Deliver(p.BundleWith(coreDNSAccess, guest.Terms{Name: coreDNSName}, config, service, deployment))
}

func coreDNSPod(p *controlplane.Plane, peers *metav1.LabelSelector) corev1.PodSpec {
	pod := corev1.PodSpec{
		ServiceAccountName: coreDNSName,
		PriorityClassName:  "system-cluster-critical",
		NodeSelector:       linuxNodes,
		DNSPolicy:          corev1.DNSDefault,
		SecurityContext:    controlplane.RestrictedPod(),
		Affinity:           controlplane.ApartFrom(peers),
		Volumes:            []corev1.Volume{{Name: "config", VolumeSource: controlplane.ConfigMapSource(coreDNSName)}},
		Containers: []corev1.Container{p.BuildContainer(controlplane.Container{
			Name:            coreDNSName,
			Image:           "registry.k8s.io/coredns/coredns:v1.12.1",
			Resources:       controlplane.Requests("100m", "70Mi"),
			SecurityContext: controlplane.BindService(),
			VolumeMounts:    []corev1.VolumeMount{{Name: "config", MountPath: "/etc/coredns", ReadOnly: true}},
			Flags:           []controlplane.Flag{wired("conf", "/etc/coredns/Corefile")},
			Health:          controlplane.Health{Port: 8080, Scheme: corev1.URISchemeHTTP, Live: "/health", Ready: "/ready", ReadyPort: 8181},
		})},
	}
	p.GuestPod(&pod)
	return pod
}

// corefile has no Go type upstream. The domain is a validated DNS name.
func corefile(domain string) string {
	plugins := []string{
		"errors",
		"health {", "    lameduck 5s", "}",
		"ready",
		"kubernetes " + domain + " in-addr.arpa ip6.arpa {", "    pods insecure", "    fallthrough in-addr.arpa ip6.arpa", "}",
		"prometheus :9153",
		"forward . /etc/resolv.conf",
		"cache 30",
		"loop",
		"reload",
		"loadbalance",
	}
	return ".:53 {\n    " + strings.Join(plugins, "\n    ") + "\n}\n"
}

var coreDNSAccess = guest.Static("coredns-access", func() []manifest.Object {
	const role = "system:coredns"
	return []manifest.Object{
		rbac.ServiceAccount(metav1.NamespaceSystem, coreDNSName),
		rbac.ClusterRole(role,
			rbac.Allow("", "endpoints namespaces pods services", "list watch"),
			rbac.Allow("discovery.k8s.io", "endpointslices", "list watch")),
		rbac.ClusterRoleBinding(role, role, rbac.Account(metav1.NamespaceSystem, coreDNSName)),
	}
})
