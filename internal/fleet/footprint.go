package fleet

import (
	"encoding/json"
	"fmt"
	"slices"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/internal/controlplane"
	"github.com/planewright/planewright/internal/manifest"
	"github.com/planewright/planewright/internal/render"
)

// totals counts what runs for as long as a pod does: its containers and sidecars.
// Volumes count even while the cluster is hibernated.
func totals(workloads []workload, etcd api.Etcd) *api.ResourceTotals {
	var sum api.ResourceTotals
	add := func(total, each *resource.Quantity, count int32) {
		for range count {
			total.Add(*each)
		}
	}
	for _, w := range workloads {
		sum.Pods += w.replicas
		sidecars := slices.DeleteFunc(slices.Clone(w.pod.InitContainers), func(c corev1.Container) bool { return c.RestartPolicy == nil })
		for _, container := range slices.Concat(w.pod.Containers, sidecars) {
			add(&sum.CPU, container.Resources.Requests.Cpu(), w.replicas)
			add(&sum.Memory, container.Resources.Requests.Memory(), w.replicas)
		}
	}
	if etcd.External == nil {
		add(&sum.Storage, &etcd.Storage.Size, etcd.Replicas)
	}
	return &sum
}

// imagesOf reads the images from the finished objects, so that it sees them however the spec brought them in.
func imagesOf(cluster *render.Cluster) ([]string, error) {
	guestObjects, err := cluster.Guest()
	if err != nil {
		return nil, err
	}
	var images []string
	for _, object := range slices.Concat(cluster.Objects, guestObjects) {
		pod, err := podOf(object)
		if err != nil {
			return nil, fmt.Errorf("read the pod of %s: %w", manifest.RefOf(object), err)
		}
		for _, name := range controlplane.Pulled(&pod) {
			images = append(images, *name)
		}
	}
	slices.Sort(images)
	return slices.Compact(images), nil
}

// podOf goes through JSON, since a guest's workloads may be unstructured. It is empty for other kinds.
func podOf(object manifest.Object) (corev1.PodSpec, error) {
	var (
		pod      corev1.Pod
		cronJob  batchv1.CronJob
		template struct {
			Spec corev1.PodTemplate `json:"spec"`
		}
		whole any
		part  *corev1.PodSpec
	)
	switch ref := manifest.RefOf(object); ref.APIVersion + " " + ref.Kind {
	case "v1 Pod":
		whole, part = &pod, &pod.Spec
	case "batch/v1 CronJob":
		whole, part = &cronJob, &cronJob.Spec.JobTemplate.Spec.Template.Spec
	case "apps/v1 Deployment", "apps/v1 StatefulSet", "apps/v1 DaemonSet", "apps/v1 ReplicaSet", "batch/v1 Job":
		whole, part = &template, &template.Spec.Template.Spec
	default:
		return corev1.PodSpec{}, nil
	}
	data, err := manifest.JSON(object)
	if err == nil {
		err = json.Unmarshal(data, whole)
	}
	return *part, err
}
