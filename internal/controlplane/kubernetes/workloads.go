package kubernetes

import (
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/planewright/planewright/internal/manifest"
)

// appLabel is the one that kubeadm's add-ons carry, and that CNIs and dashboards look for.
const appLabel = "k8s-app"

var linuxNodes = map[string]string{corev1.LabelOSStable: "linux"}

// onEveryNode runs a pod in the host's network, so that it works before there is a CNI.
func onEveryNode(name string, pod corev1.PodTemplateSpec) *appsv1.DaemonSet {
	pod.Labels = map[string]string{appLabel: name}
	pod.Spec.ServiceAccountName = name
	pod.Spec.HostNetwork = true
	pod.Spec.PriorityClassName = "system-node-critical"
	pod.Spec.NodeSelector = linuxNodes
	pod.Spec.Tolerations = []corev1.Toleration{{Operator: corev1.TolerationOpExists}}
	return &appsv1.DaemonSet{
		ObjectMeta: manifest.Meta(metav1.NamespaceSystem, name),
		Spec: appsv1.DaemonSetSpec{
			Selector:       &metav1.LabelSelector{MatchLabels: pod.Labels},
			Template:       pod,
			UpdateStrategy: appsv1.DaemonSetUpdateStrategy{Type: appsv1.RollingUpdateDaemonSetStrategyType},
		},
	}
}

func systemConfigMap(name string, data map[string]string) *corev1.ConfigMap {
	return &corev1.ConfigMap{ObjectMeta: manifest.Meta(metav1.NamespaceSystem, name), Data: data}
}

// Every pod with a service account finds these.
const (
	accountCA    = "/var/run/secrets/kubernetes.io/serviceaccount/ca.crt"
	accountToken = "/var/run/secrets/kubernetes.io/serviceaccount/token"
)
