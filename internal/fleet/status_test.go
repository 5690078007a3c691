package fleet_test

import (
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/internal/fleet"
	"github.com/planewright/planewright/internal/layout"
)

func TestStatusSeparatesAppliedFromReady(t *testing.T) {
	c := newTenant(t)
	_, err := c.Status(t.Context(), c.id)
	c.fails(fleet.NotFound, err)
	c.put()
	status, err := c.Wait(t.Context(), c.id, time.Millisecond, nil)
	require.NoError(t, err)
	assert.True(t, status.Applied)
	assert.Equal(t, api.StateProgressing, status.State)

	var ready []string
	settled := false
	status, err = c.Wait(t.Context(), c.id, time.Minute, func(progress api.Progress) {
		if progress.Step == api.StepReady {
			ready = append(ready, progress.Component)
		} else if !settled {
			settled = true
			c.settle()
		}
	})
	require.NoError(t, err)
	assert.True(t, status.Ready)
	assert.Equal(t, api.Summary{
		ID: c.id, Namespace: c.namespace, State: api.StateReady, Revision: 1, Version: "v1.32.4", RunningVersion: "v1.32.4", Endpoint: "https://127.0.0.1:1",
	}, status.Summary)
	assert.Equal(t, []string{"etcd", "keeper", "kube-apiserver", "kube-controller-manager", "kube-scheduler"}, ready)

	c.put(func(spec *api.Cluster) { spec.Kubernetes.CoreDNS.Enabled = new(false) })
	assert.Equal(t, []string{"the keeper has not yet acted on the applied set"}, c.status().Problems)
	c.put(func(spec *api.Cluster) { spec.Hibernated = true })
	assert.Equal(t, api.StateHibernating, c.status().State)
	c.settle()
	status = c.status()
	assert.Equal(t, api.StateHibernated, status.State)
	assert.False(t, status.Ready)
}

func TestStatusExplainsWhatIsNotReady(t *testing.T) {
	c := newTenant(t)
	c.spec.Images.PullSecrets = []string{"pull"}
	assert.True(t, c.put().Prerequisites[0].Missing)
	template := func(name string) corev1.PodTemplateSpec { return get[appsv1.Deployment](c, name).Spec.Template }
	unscheduled := func(message string) corev1.PodStatus {
		return corev1.PodStatus{Conditions: []corev1.PodCondition{{Type: corev1.PodScheduled, Status: corev1.ConditionFalse, Message: message}}}
	}
	waiting := func(name, reason string, last *corev1.ContainerStateTerminated) corev1.PodStatus {
		return corev1.PodStatus{ContainerStatuses: []corev1.ContainerStatus{{
			Name: name, Image: "the-image", State: corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: reason}},
			LastTerminationState: corev1.ContainerState{Terminated: last},
		}}}
	}
	c.makeClaim()
	etcd := get[appsv1.StatefulSet](c, layout.Etcd).Spec.Template
	etcd.Spec.Volumes = append(etcd.Spec.Volumes, corev1.Volume{Name: "data",
		PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{ClaimName: "data-etcd-0"}})
	c.runPod(etcd, "", unscheduled("pod has unbound immediate PersistentVolumeClaims"))
	c.runPod(template("kube-scheduler"), "", unscheduled("3 Insufficient cpu"))
	c.runPod(template("keeper"), "node", waiting("keeper", "ImagePullBackOff", nil))
	c.runPod(template("kube-apiserver"), "node", waiting("kube-apiserver", "CrashLoopBackOff", &corev1.ContainerStateTerminated{ExitCode: 1, Message: "usage\nunknown flag:\x1b--x\n"}))
	c.kubectl(nil, "delete", "deployment", "kube-controller-manager")

	status := c.status()
	assert.Equal(t, "pull", status.Missing[0].Name)
	for i, want := range []struct {
		reason api.Reason
		words  string
	}{
		{api.ReasonVolumeUnbound, "claim data-etcd-0 has no volume"},
		{api.ReasonImagePull, "image the-image cannot be pulled"},
		{api.ReasonCrashing, "code 1: unknown flag: --x"},
		{api.ReasonMissing, "does not exist"},
		{api.ReasonUnschedulable, "3 Insufficient cpu"},
	} {
		assert.Equal(t, want.reason, status.Components[i].Reason)
		assert.Contains(t, status.Components[i].Message, want.words)
	}
}

func TestListPagesThroughItsOwnClusters(t *testing.T) {
	c := newTenant(t)
	c.renderer.NamespacePrefix = c.id + "-"
	for _, c.id = range []string{"a", "b", "c", "d"} {
		switch c.namespace = c.renderer.Namespace(c.id); c.id {
		case "a":
			c.put()
			c.settle()
		case "b":
			c.makeNamespace(layout.ClusterLabel, c.id)
		case "c":
			c.put()
			c.delete()
		default:
			c.put()
		}
	}
	require.EventuallyWithT(t, func(check *assert.CollectT) {
		var seen []string
		for token, more := "", true; more; more = token != "" {
			page, err := c.List(t.Context(), 2, token)
			require.NoError(check, err)
			for _, item := range page.Items {
				seen = append(seen, item.ID+" "+string(item.State))
			}
			token = page.Continue
		}
		assert.True(check, slices.Equal([]string{"a Ready", "c Deleted", "d Progressing"}, seen), seen)
	}, time.Minute, 100*time.Millisecond)

	_, err := c.List(t.Context(), 2, "nonsense")
	assert.ErrorContains(t, err, "continue: ")
}

func TestALongPageHasEveryClusterEvenIfDamaged(t *testing.T) {
	const clusters = 110
	c := newTenant(t)
	c.renderer.NamespacePrefix = c.id + "-"
	for n := range clusters {
		c.id = strconv.Itoa(n)
		c.namespace = c.renderer.Namespace(c.id)
		c.makeNamespace(layout.ClusterLabel, c.id)
		save(c, &corev1.ConfigMap{ObjectMeta: c.meta("planewright-record", layout.ClusterLabel, c.id), Data: map[string]string{"record.json": "{"}})
	}
	require.EventuallyWithT(t, func(check *assert.CollectT) {
		page, err := c.List(t.Context(), 500, "")
		require.NoError(check, err)
		assert.Len(check, page.Items, clusters)
		assert.False(check, slices.ContainsFunc(page.Items, func(item api.Summary) bool { return item.State != api.StateIncomplete }))
	}, time.Minute, 100*time.Millisecond)
}

func TestAMissingSecretIsNamedEvenWhileTheClusterIsReady(t *testing.T) {
	c := newTenant(t)
	c.spec.Images.PullSecrets = []string{"pull"}
	c.put()
	c.settle()
	status := c.status()
	assert.True(t, status.Ready)
	require.Len(t, status.Missing, 1)
	assert.Equal(t, "pull", status.Missing[0].Name)
}
