package fleet

import (
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/planewright/planewright/internal/manifest"
)

// workload is what a Deployment and a StatefulSet have in common.
type workload struct {
	*metav1.ObjectMeta
	replicas int32
	selector *metav1.LabelSelector
	pod      *corev1.PodSpec
	claims   []corev1.PersistentVolumeClaim

	observedGeneration      int64
	present, updated, ready int32
	// refusal says why its controller cannot create pods.
	refusal string
}

func isWorkload(ref manifest.Ref) bool { return ref.Kind == "Deployment" || ref.Kind == "StatefulSet" }

func fromDeployment(d *appsv1.Deployment) workload {
	w := workload{
		ObjectMeta: &d.ObjectMeta, replicas: ptr.Deref(d.Spec.Replicas, 1), selector: d.Spec.Selector, pod: &d.Spec.Template.Spec,
		observedGeneration: d.Status.ObservedGeneration, present: d.Status.Replicas, updated: d.Status.UpdatedReplicas, ready: d.Status.ReadyReplicas,
	}
	for _, condition := range d.Status.Conditions {
		if condition.Type == appsv1.DeploymentReplicaFailure && condition.Status == corev1.ConditionTrue {
			w.refusal = condition.Message
		}
	}
	return w
}

func fromStatefulSet(s *appsv1.StatefulSet) workload {
	return workload{
		ObjectMeta: &s.ObjectMeta, replicas: ptr.Deref(s.Spec.Replicas, 1), selector: s.Spec.Selector, pod: &s.Spec.Template.Spec,
		claims:             s.Spec.VolumeClaimTemplates,
		observedGeneration: s.Status.ObservedGeneration, present: s.Status.Replicas, updated: s.Status.UpdatedReplicas, ready: s.Status.ReadyReplicas,
	}
}

func workloadsIn(deployments appsv1.DeploymentList, sets appsv1.StatefulSetList) []workload {
	var workloads []workload
	for i := range sets.Items {
		workloads = append(workloads, fromStatefulSet(&sets.Items[i]))
	}
	for i := range deployments.Items {
		workloads = append(workloads, fromDeployment(&deployments.Items[i]))
	}
	return workloads
}

func workloadsOf(set manifest.Set) []workload {
	var workloads []workload
	for _, object := range set {
		switch object := object.(type) {
		case *appsv1.Deployment:
			workloads = append(workloads, fromDeployment(object))
		case *appsv1.StatefulSet:
			workloads = append(workloads, fromStatefulSet(object))
		}
	}
	return workloads
}

// rolledOut reports whether all its pods, and no others, run the present template and are ready.
func (w *workload) rolledOut() bool {
	return w.observedGeneration >= w.Generation && w.present == w.replicas && w.updated == w.replicas && w.ready == w.replicas
}

// mainImage is the image of the container that bears the component's name.
func mainImage(component string, pod *corev1.PodSpec) string {
	for _, container := range pod.Containers {
		if container.Name == component {
			return container.Image
		}
	}
	return pod.Containers[0].Image
}
