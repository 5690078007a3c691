package pushmetrics

import (
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/planewright/planewright/internal/controlplane"
	"github.com/planewright/planewright/internal/controlplane/rbac"
	"github.com/planewright/planewright/internal/guest"
	"github.com/planewright/planewright/internal/layout"
	"github.com/planewright/planewright/internal/manifest"
)

// Bundle is the name of the guest bundle that holds the gateway and its namespace.
const Bundle = "push-gateway"

// The gateway's namespace in the guest. OpenShift's is the ROKS toolkit's.
const (
	KubernetesNamespace = "planewright-metrics"
	OpenShiftNamespace  = "openshift-roks-metrics"
)

const (
	gatewayName     = "push-gateway"
	gatewayImage    = "quay.io/prometheus/pushgateway:v1.11.3"
	gatewayPort     = 9091
	gatewayPortName = "http"
	// gatewayService is how both the service proxy and RBAC name the Service.
	gatewayService = gatewayName + ":" + gatewayPortName
)

func gatewayNamespace(p *controlplane.Plane) string {
	if p.Spec.OpenShift != nil {
		return OpenShiftNamespace
	}
	return KubernetesNamespace
}

// Gateway delivers the push gateway to the guest.
func Gateway(p *controlplane.Plane) {
	if !p.Spec.Metrics.Push {
		return
	}
	namespace := &corev1.Namespace{ObjectMeta: manifest.Meta("", gatewayNamespace(p))}
	labels := map[string]string{layout.AppLabel: gatewayName}
	pod := gatewayPod(p, labels)
	objects := []manifest.Object{namespace}
	if p.Spec.OpenShift != nil {
		namespace.Labels = map[string]string{"openshift.io/cluster-monitoring": "true"}
		// OpenShift assigns the user, and refuses a pod that picks its own.
		pod.Spec.SecurityContext = &corev1.PodSecurityContext{RunAsNonRoot: new(true), SeccompProfile: pod.Spec.SecurityContext.SeccompProfile}
		pod.Spec.Tolerations = []corev1.Toleration{
			{Key: "multi-az-worker", Operator: corev1.TolerationOpEqual, Value: "true", Effect: corev1.TaintEffectNoSchedule},
		}
		pod.Spec.PriorityClassName = "system-cluster-critical"
	} else {
		namespace.Labels = map[string]string{"pod-security.kubernetes.io/enforce": "restricted"}
		objects = append(objects, pusherRights(namespace.Name)...)
	}
	meta := metav1.ObjectMeta{Namespace: namespace.Name, Name: gatewayName, Labels: labels}
	objects = append(objects,
		&corev1.Service{ObjectMeta: meta, Spec: corev1.ServiceSpec{
			Type:     corev1.ServiceTypeClusterIP,
			Selector: labels,
			Ports: []corev1.ServicePort{
				{Name: gatewayPortName, Protocol: corev1.ProtocolTCP, Port: gatewayPort, TargetPort: intstr.FromString(gatewayPortName)},
			},
		}},
		&appsv1.Deployment{ObjectMeta: manifest.Meta(namespace.Name, gatewayName), Spec: appsv1.DeploymentSpec{
			// Never two at a time: each would get only some of the pushes.
			Replicas: new(int32(1)),
			Strategy: appsv1.DeploymentStrategy{
				Type: appsv1.RollingUpdateDeploymentStrategyType,
				RollingUpdate: &appsv1.RollingUpdateDeployment{
					MaxSurge: new(intstr.FromInt32(0)), MaxUnavailable: new(intstr.FromInt32(1)),
				},
			},
			Selector: &metav1.LabelSelector{MatchLabels: labels},
			Template: pod,
		}})
	p.Deliver(p.Bundle(guest.Terms{Name: Bundle}, objects...))
}

func gatewayPod(p *controlplane.Plane, labels map[string]string) corev1.PodTemplateSpec {
	pod := corev1.PodTemplateSpec{
		Labels: labels,
		Spec: corev1.PodSpec{
			AutomountServiceAccountToken: new(false),
			SecurityContext:              controlplane.RestrictedPod(),
			Containers: []corev1.Container{p.BuildContainer(controlplane.Container{
				Name:      gatewayName,
				Image:     gatewayImage,
				Command:   []string{"pushgateway"},
				Ports:     []corev1.ContainerPort{{Name: gatewayPortName, ContainerPort: gatewayPort}},
				Resources: controlplane.Requests("10m", "50Mi"),
				Reserved:  []string{"web.listen-address", "web.route-prefix"},
			})},
		},
	}
	if p.Spec.RestartDate != "" {
		pod.Annotations = map[string]string{p.RestartAnnotation: p.Spec.RestartDate}
	}
	p.GuestPod(&pod.Spec)
	return pod
}

// pusherRights are those of the identity that Attach issues.
func pusherRights(namespace string) []manifest.Object {
	return []manifest.Object{
		rbac.ClusterRole(pusherUser, rbacv1.PolicyRule{NonResourceURLs: []string{"/metrics"}, Verbs: []string{"get"}}),
		rbac.ClusterRoleBinding(pusherUser, pusherUser, rbac.User(pusherUser)),
		rbac.Role(namespace, sidecarName, rbac.Allow("", "services/proxy", "update delete", gatewayService)),
		rbac.RoleBinding(namespace, sidecarName, sidecarName, rbac.User(pusherUser)),
	}
}
