package keeper

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"

	"github.com/planewright/planewright/internal/controlplane"
	"github.com/planewright/planewright/internal/kube"
	"github.com/planewright/planewright/internal/layout"
	"github.com/planewright/planewright/internal/pki/keystore"
)

const (
	// touchedAnnotation has no reader: changing it makes the kubelet look at the pod at once.
	touchedAnnotation = "planewright.io/touched-at"
	// clockSkew is allowed between the keeper, the API server and the kubelets.
	clockSkew = 10 * time.Second
)

// workload is a Deployment or a StatefulSet.
type workload struct {
	resource kube.Resource
	*metav1.ObjectMeta
	template *corev1.PodTemplateSpec
}

// handOver gets new keys into the pods that use them. Whether a workload must
// roll follows from stored times alone, so that a crash loses no roll.
func (k *Keeper) handOver(ctx context.Context, needs []keystore.Met, workloads []workload) error {
	if len(needs) == 0 {
		return nil
	}
	pods, err := k.pods(ctx, "")
	if err != nil {
		return err
	}
	failures := []error{k.touch(ctx, pods, func(pod *corev1.Pod) bool {
		return slices.ContainsFunc(used(&pod.Spec, needs), func(need keystore.Met) bool { return need.Written })
	})}
	for _, w := range workloads {
		failures = append(failures, k.roll(ctx, w, w.outdatedAt(needs, pods)))
	}
	return errors.Join(failures...)
}

// used selects the needs that a pod mounts or reads variables from.
func used(pod *corev1.PodSpec, needs []keystore.Met) []keystore.Met {
	references := controlplane.References(pod)
	return slices.DeleteFunc(slices.Clone(needs), func(need keystore.Met) bool {
		return !slices.ContainsFunc(references, func(r controlplane.Reference) bool { return need.Name == keystore.Name{Kind: r.Kind, Name: r.Name} })
	})
}

// outdatedAt is the last time at which keys that the workload's pods had read were replaced.
func (w workload) outdatedAt(needs []keystore.Met, pods []corev1.Pod) (last time.Time) {
	own := labels.SelectorFromSet(w.template.Labels)
	for _, need := range used(&w.template.Spec, needs) {
		if need.Replaced.After(last) && w.CreationTimestamp.Time.Before(need.Replaced.Add(clockSkew)) {
			last = need.Replaced
		}
		// A pod that ran before the Secret was created holds one that has been deleted.
		if need.ReadOnce && need.Created.After(last) && slices.ContainsFunc(pods, func(pod corev1.Pod) bool {
			return own.Matches(labels.Set(pod.Labels)) && ranBefore(&pod, need.Created.Add(-clockSkew)) && len(used(&pod.Spec, []keystore.Met{need})) > 0
		}) {
			last = need.Created
		}
	}
	return last
}

func ranBefore(pod *corev1.Pod, moment time.Time) bool {
	return slices.ContainsFunc(pod.Status.ContainerStatuses, func(c corev1.ContainerStatus) bool {
		return c.State.Running != nil && c.State.Running.StartedAt.Time.Before(moment)
	})
}

func (k *Keeper) roll(ctx context.Context, w workload, outdated time.Time) error {
	rolled, _ := time.Parse(time.RFC3339Nano, w.template.Annotations[layout.KeysAnnotation]) // zero if it never was
	if !outdated.After(rolled) {
		return nil
	}
	patch := fmt.Appendf(nil, `{"spec":{"template":%s}}`, timeAnnotation(layout.KeysAnnotation, outdated))
	if _, err := k.Client.PatchAny(ctx, w.resource, k.Namespace, w.Name, types.MergePatchType, patch); err != nil {
		return fmt.Errorf("roll %s %s: %w", w.resource.Kind, w.Name, err)
	}
	k.Log.Info("rolling for new keys", "object", w.resource.Kind+" "+w.Name)
	return nil
}

// touch spares the selected pods the minute or so until the kubelet's own next look.
func (k *Keeper) touch(ctx context.Context, pods []corev1.Pod, selected func(*corev1.Pod) bool) error {
	var failures []error
	for i := range pods {
		pod := &pods[i]
		if pod.DeletionTimestamp != nil || !selected(pod) {
			continue
		}
		_, err := k.Client.PatchAny(ctx, kube.ResourceOf[corev1.Pod](), k.Namespace, pod.Name, types.MergePatchType, timeAnnotation(touchedAnnotation, k.Now()))
		if err != nil && !kube.IsAbsent(err) {
			failures = append(failures, fmt.Errorf("touch Pod %s: %w", pod.Name, err))
		}
	}
	return errors.Join(failures...)
}

func timeAnnotation(key string, moment time.Time) []byte {
	return fmt.Appendf(nil, `{"metadata":{"annotations":{%q:%q}}}`, key, moment.UTC().Format(time.RFC3339Nano))
}

// pods leaves out those that have ended.
func (k *Keeper) pods(ctx context.Context, labelSelector string) ([]corev1.Pod, error) {
	options := metav1.ListOptions{LabelSelector: labelSelector, FieldSelector: "status.phase!=Succeeded,status.phase!=Failed"}
	list, err := k.Client.List[corev1.PodList](ctx, k.Namespace, options)
	if err != nil {
		return nil, fmt.Errorf("list Pods: %w", err)
	}
	return list.Items, nil
}

func (k *Keeper) workloads(ctx context.Context) ([]workload, error) {
	deployments, err := k.Client.List[appsv1.DeploymentList](ctx, k.Namespace, metav1.ListOptions{})
	if err != nil {
		return nil, fmt.Errorf("list Deployments: %w", err)
	}
	sets, err := k.Client.List[appsv1.StatefulSetList](ctx, k.Namespace, metav1.ListOptions{})
	if err != nil {
		return nil, fmt.Errorf("list StatefulSets: %w", err)
	}
	var all []workload
	for i := range deployments.Items {
		item := &deployments.Items[i]
		all = append(all, workload{kube.ResourceOf[appsv1.Deployment](), &item.ObjectMeta, &item.Spec.Template})
	}
	for i := range sets.Items {
		item := &sets.Items[i]
		all = append(all, workload{kube.ResourceOf[appsv1.StatefulSet](), &item.ObjectMeta, &item.Spec.Template})
	}
	return all, nil
}
