package keeper

import (
	"context"
	"fmt"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/planewright/planewright/internal/controlplane"
	"github.com/planewright/planewright/internal/layout"
)

// recordVersion notes when all API servers run the configured version, which releases what waits for that.
func (k *Keeper) recordVersion(ctx context.Context, found *report) error {
	config, err := (&inputs{Options: k.Options}).settings(ctx)
	if err != nil {
		return err
	}
	config.describe(found)
	if config.rejected != nil {
		return config.rejected
	}
	if recorded, err := k.board.recorded(ctx, config.Version); recorded || err != nil {
		return err
	}
	if done, err := k.apiServersRun(ctx, config.APIServerImage); !done || err != nil {
		return err
	}
	if err := k.board.record(ctx, config.ID, config.Version); err != nil {
		return err
	}
	k.Log.Info("all API servers run the version", "version", config.Version)
	k.guest.wake()
	// etcd's claims exist by now, and hold data.
	k.keys.wake()

	pods, err := k.pods(ctx, "")
	if err != nil {
		return err
	}
	return k.touch(ctx, pods, func(pod *corev1.Pod) bool {
		return slices.ContainsFunc(controlplane.References(&pod.Spec), func(r controlplane.Reference) bool {
			return r.Name == layout.KeeperStatusName && pod.Status.Phase == corev1.PodPending
		})
	})
}

// apiServersRun reports whether an API server with the image serves, and none with another can.
func (k *Keeper) apiServersRun(ctx context.Context, image string) (bool, error) {
	deployment, err := k.Client.Find[appsv1.Deployment](ctx, k.Namespace, layout.APIServer)
	if err != nil {
		return false, fmt.Errorf("read Deployment %s: %w", layout.APIServer, err)
	}
	if deployment == nil || deployment.Spec.Template.Spec.Containers[0].Image != image {
		return false, nil
	}
	status := deployment.Status
	if status.ObservedGeneration < deployment.Generation || status.UpdatedReplicas != status.Replicas || status.ReadyReplicas == 0 {
		return false, nil
	}
	// An old pod serves on while it drains. The pods are compared with one
	// another, since an admission webhook may have rewritten their image.
	pods, err := k.pods(ctx, metav1.FormatLabelSelector(deployment.Spec.Selector))
	return !slices.ContainsFunc(pods, func(pod corev1.Pod) bool { return pod.Spec.Containers[0].Image != pods[0].Spec.Containers[0].Image }), err
}
