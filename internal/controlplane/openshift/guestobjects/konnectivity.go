package guestobjects

import (
	"strconv"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/internal/controlplane"
	"github.com/planewright/planewright/internal/guest"
	"github.com/planewright/planewright/internal/layout"
	"github.com/planewright/planewright/internal/manifest"
)

const (
	agentName     = "konnectivity-agent"
	agentCAPath   = "/etc/konnectivity/ca"
	agentKeysPath = "/etc/konnectivity/agent"
)

// nodeAgent is the guest's end of the tunnel, on every worker.
func nodeAgent(p *controlplane.Plane) guest.Bundle {
	terms, agents := guest.Terms{Name: "openshift-konnectivity"}, agentDaemonSet(p)
	if p.Spec.PKI == api.ExternalPKI {
		const reason = "in kube-system, for " + agentName + "; pki is External"
		p.Require(
			api.Prerequisite{Kind: "Secret", Name: agentName, Keys: []string{corev1.TLSCertKey, corev1.TLSPrivateKeyKey}, InGuest: true, Reason: reason},
			api.Prerequisite{Kind: "ConfigMap", Name: konnectivityCA, Keys: []string{caKey}, InGuest: true, Reason: reason})
		return p.Bundle(terms, agents)
	}
	keys := &corev1.Secret{ObjectMeta: manifest.Meta(metav1.NamespaceSystem, agentName)}
	trust := &corev1.ConfigMap{ObjectMeta: manifest.Meta(metav1.NamespaceSystem, konnectivityCA)}
	certificate := guest.Source{Secret: nodeAgentSecret, Key: corev1.TLSCertKey}
	terms.Fills = []guest.Fill{
		{Object: manifest.RefOf(keys), Path: []string{"data", corev1.TLSCertKey}, From: certificate, Base64: true},
		{Object: manifest.RefOf(keys), Path: []string{"data", corev1.TLSPrivateKeyKey}, From: guest.Source{Secret: nodeAgentSecret, Key: corev1.TLSPrivateKeyKey}, Base64: true},
		{Object: manifest.RefOf(trust), Path: []string{"data", caKey}, From: guest.Source{ConfigMap: konnectivityCA, Key: caKey}},
		// The agent reads its certificate only when it starts, so a renewed one must restart it.
		{Object: manifest.RefOf(agents), Path: []string{"spec", "template", "metadata", "annotations", layout.KeysAnnotation}, From: certificate},
	}
	return p.Bundle(terms, keys, trust, agents)
}

func agentDaemonSet(p *controlplane.Plane) *appsv1.DaemonSet {
	labels, mode := map[string]string{layout.AppLabel: agentName}, new(int32(0o640))
	pod := corev1.PodSpec{
		AutomountServiceAccountToken: new(false),
		PriorityClassName:            "system-node-critical",
		// The guest's DNS may not be up, and its operator may need the tunnel.
		DNSPolicy:       corev1.DNSDefault,
		SecurityContext: controlplane.RestrictedPod(),
		Tolerations:     []corev1.Toleration{{Operator: corev1.TolerationOpExists}},
		Containers:      []corev1.Container{p.BuildContainer(agentContainer(p))},
		Volumes: []corev1.Volume{
			{Name: "agent-certs", Secret: &corev1.SecretVolumeSource{SecretName: agentName, DefaultMode: mode}},
			{Name: "konnectivity-ca", ConfigMap: &corev1.ConfigMapVolumeSource{
				Name: konnectivityCA, DefaultMode: mode,
			}},
		},
	}
	p.GuestPod(&pod)
	return &appsv1.DaemonSet{
		Namespace: metav1.NamespaceSystem, Name: agentName, Labels: labels,
		Spec: appsv1.DaemonSetSpec{
			Selector: &metav1.LabelSelector{MatchLabels: labels},
			UpdateStrategy: appsv1.DaemonSetUpdateStrategy{
				Type:          appsv1.RollingUpdateDaemonSetStrategyType,
				RollingUpdate: &appsv1.RollingUpdateDaemonSet{MaxUnavailable: new(intstr.FromString("10%"))},
			},
			Template: corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: labels}, Spec: pod},
		},
	}
}

func agentContainer(p *controlplane.Plane) controlplane.Container {
	tunnel := p.Spec.OpenShift.Konnectivity
	_, image := release(p, "apiserver-network-proxy")
	probe := func(path string, period, failures int32) *corev1.Probe {
		get := &corev1.HTTPGetAction{Path: path, Port: intstr.FromInt32(tunnel.AgentHealthPort), Scheme: corev1.URISchemeHTTP}
		return &corev1.Probe{HTTPGet: get, PeriodSeconds: period, TimeoutSeconds: 5, FailureThreshold: failures}
	}
	return controlplane.Container{
		Settings: "konnectivity-node-agent",
		Name:     agentName, Image: image, Command: []string{"/bin/proxy-agent"},
		Resources:    controlplane.Requests("40m", "25Mi"),
		StartupProbe: probe("/healthz", 5, 60), LivenessProbe: probe("/healthz", 30, 6), ReadinessProbe: probe("/readyz", 30, 1),
		VolumeMounts: []corev1.VolumeMount{{Name: "konnectivity-ca", MountPath: agentCAPath}, {Name: "agent-certs", MountPath: agentKeysPath}},
		Flags: []controlplane.Flag{
			controlplane.Wired("ca-cert", agentCAPath+"/"+caKey),
			controlplane.Wired("agent-cert", agentKeysPath+"/"+corev1.TLSCertKey),
			controlplane.Wired("agent-key", agentKeysPath+"/"+corev1.TLSPrivateKeyKey),
			controlplane.Wired("proxy-server-host", tunnel.Host),
			controlplane.Wired("proxy-server-port", strconv.Itoa(int(p.Spec.Endpoint.KonnectivityPort))),
			controlplane.Wired("health-server-port", strconv.Itoa(int(tunnel.AgentHealthPort))),
			controlplane.Wired("agent-identifiers", "default-route=true"),
			controlplane.Tunable("keepalive-time", "30s"),
			controlplane.Tunable("probe-interval", "5s"),
			controlplane.Tunable("sync-interval", "5s"),
			controlplane.Tunable("sync-interval-cap", "30s"),
			controlplane.Tunable("logtostderr", "true"),
			controlplane.Tunable("v", "3"),
		},
	}
}
