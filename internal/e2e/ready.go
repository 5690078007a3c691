//go:build e2e

package e2e

import (
	"context"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/planewright/planewright/internal/guest"
	"github.com/planewright/planewright/internal/layout"
)

// WaitReady waits until every workload has rolled out, its old pods have gone,
// and the keeper has no problem with the set that is applied now.
func (c *Cluster) WaitReady(t testing.TB) {
	t.Helper()
	Eventually(t, "cluster "+c.ID+" is ready", func(check *assert.CollectT) {
		status := c.KeeperStatus(check)
		require.Empty(check, status.Problem)
		require.Equal(check, guest.Digest(c.configMapKey(check, layout.KeeperConfigName, layout.KeeperConfigKey)), status.ConfigDigest)
		require.Equal(check, guest.Digest(c.configMapKey(check, guest.IndexName, guest.IndexKey)), status.IndexDigest)

		wanted := c.rolledOutReplicas(check)
		var names []string
		for _, pod := range c.Pods(check) {
			names = append(names, pod.Name)
			ready := slices.ContainsFunc(pod.Status.Conditions, func(condition corev1.PodCondition) bool {
				return condition.Type == corev1.PodReady && condition.Status == corev1.ConditionTrue
			})
			require.True(check, ready && pod.DeletionTimestamp == nil, "pod %s is ready", pod.Name)
		}
		require.Len(check, names, wanted)
	})
}

// rolledOutReplicas requires that every workload's pods are up to date, and counts them.
func (c *Cluster) rolledOutReplicas(t require.TestingT) (total int) {
	count := func(meta metav1.ObjectMeta, observed int64, wanted, updated int32) {
		require.True(t, observed == meta.Generation && updated == wanted, "%s has rolled out", meta.Name)
		total += int(wanted)
	}
	apps := c.Management.Client.AppsV1()
	deployments, err := apps.Deployments(c.Namespace).List(context.Background(), metav1.ListOptions{})
	require.NoError(t, err)
	for _, d := range deployments.Items {
		count(d.ObjectMeta, d.Status.ObservedGeneration, *d.Spec.Replicas, d.Status.UpdatedReplicas)
	}
	sets, err := apps.StatefulSets(c.Namespace).List(context.Background(), metav1.ListOptions{})
	require.NoError(t, err)
	for _, s := range sets.Items {
		count(s.ObjectMeta, s.Status.ObservedGeneration, *s.Spec.Replicas, s.Status.UpdatedReplicas)
	}
	return total
}

// Life identifies a pod, and counts its containers' restarts.
type Life struct {
	UID      string
	Restarts int32
}

// Lives maps each pod's name to its life, so that two equal maps mean that nothing restarted.
func (c *Cluster) Lives(t require.TestingT) map[string]Life {
	lives := map[string]Life{}
	for _, pod := range c.Pods(t) {
		life := Life{UID: string(pod.UID)}
		for _, container := range pod.Status.ContainerStatuses {
			life.Restarts += container.RestartCount
		}
		lives[pod.Name] = life
	}
	return lives
}
