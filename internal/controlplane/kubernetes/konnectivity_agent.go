package kubernetes

import (
	"strconv"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/planewright/planewright/internal/controlplane"
	"github.com/planewright/planewright/internal/controlplane/rbac"
	"github.com/planewright/planewright/internal/guest"
	"github.com/planewright/planewright/internal/manifest"
)

const konnectivityAgentName = "konnectivity-agent"

func konnectivityAgent(p *controlplane.Plane) {
	if !p.Spec.Kubernetes.Konnectivity.On() {
		return
	}
	const tokenDir = "/var/run/secrets/konnectivity/"
	agent := p.BuildContainer(controlplane.Container{
		Name:         konnectivityAgentName,
		Image:        "registry.k8s.io/kas-network-proxy/proxy-agent:" + konnectivityVersion,
		Command:      []string{"/proxy-agent"},
		Env:          []corev1.EnvVar{controlplane.FieldVariable("HOST_IP", "status.hostIP")},
		Resources:    controlplane.Requests("10m", "32Mi"),
		VolumeMounts: []corev1.VolumeMount{{Name: "token", MountPath: tokenDir, ReadOnly: true}},
		Health:       controlplane.Health{Port: 8093, Scheme: corev1.URISchemeHTTP, Live: "/healthz"},
		Flags: []controlplane.Flag{
			wired("proxy-server-host", p.Spec.Endpoint.Host),
			wired("proxy-server-port", strconv.Itoa(int(p.Spec.Endpoint.KonnectivityPort))),
			wired("ca-cert", accountCA),
			wired("service-account-token-path", tokenDir+"token"),
			tunable("agent-identifiers", "host=$(HOST_IP)"),
			tunable("keepalive-time", keepalive),
		},
	})
	pod := corev1.PodSpec{
		SecurityContext: controlplane.RestrictedPod(),
		Containers:      []corev1.Container{agent},
		Volumes: []corev1.Volume{{Name: "token", Projected: &corev1.ProjectedVolumeSource{
			Sources: []corev1.VolumeProjection{{ServiceAccountToken: &corev1.ServiceAccountTokenProjection{Path: "token", Audience: konnectivityUser}}},
		}}},
	}
	p.GuestPod(&pod)
	p.Deliver(p.BundleWith(konnectivityAccess, guest.Terms{Name: "konnectivity"},
		onEveryNode(konnectivityAgentName, corev1.PodTemplateSpec{Spec: pod})))
}

var konnectivityAccess = guest.Static("konnectivity-access", func() []manifest.Object {
	return []manifest.Object{
		rbac.ServiceAccount(metav1.NamespaceSystem, konnectivityAgentName),
		rbac.ClusterRoleBinding(konnectivityUser, "system:auth-delegator", rbac.User(konnectivityUser)),
	}
})
