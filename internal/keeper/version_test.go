package keeper

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/internal/guest"
	"github.com/planewright/planewright/internal/layout"
	"github.com/planewright/planewright/internal/testenv"
)

// observeAPIServers stands in for the Deployment controller.
func (f *fixture) observeAPIServers(updated, all int32) {
	deployment := get[appsv1.Deployment](f, f.management, f.namespace, layout.APIServer)
	deployment.Status = appsv1.DeploymentStatus{ObservedGeneration: deployment.Generation, Replicas: all, UpdatedReplicas: updated, ReadyReplicas: all}
	_, err := testenv.Management(f).Client.AppsV1().Deployments(f.namespace).UpdateStatus(f.Context(), deployment, metav1.UpdateOptions{})
	require.NoError(f, err)
}

func TestAVersionCountsOnlyOnceEveryAPIServerRunsIt(t *testing.T) {
	const old, next = "v1.33.4", "v1.34.3"
	f := newFixture(t)
	proxy := func(version string) guest.Bundle {
		return f.bundle(guest.Terms{Name: "proxy", AfterVersion: version}, f.note("proxy", version))
	}
	stays := func(why string) {
		f.idle()
		require.Equal(t, old, f.status(t).Version, why)
		require.Equal(t, map[string]string{"proxy": old}, f.notes(t), why)
	}
	f.deliver(proxy(old))
	f.boot()
	assert.Equal(t, map[string]string{"proxy": "all API servers to run " + old}, f.status(t).Waiting)

	f.runPod("old", f.template(layout.APIServer), time.Now())
	f.runPod("scheduler", f.template("kube-scheduler"), time.Time{})
	f.observeAPIServers(1, 1)
	f.awaitTouched("scheduler")
	f.awaitNotes(map[string]string{"proxy": old})

	f.spec.Kubernetes = &api.Kubernetes{Version: next}
	f.deliver(proxy(next))
	f.apply(layout.APIServer)
	f.awaitReady()
	stays("the Deployment was not applied")
	f.apply()
	stays("its status is about the old template")
	f.runPod("new", f.template(layout.APIServer), time.Now())
	f.observeAPIServers(1, 2)
	stays("the roll-out is under way")
	f.observeAPIServers(1, 1)
	stays("an old pod is still draining")

	remove[corev1.Pod](t, f.management, f.namespace, "old")
	f.awaitNotes(map[string]string{"proxy": next})
	remove[corev1.ConfigMap](t, f.management, f.namespace, layout.KeeperStatusName)
	f.awaitReady()
	assert.Equal(t, next, f.status(t).Version)
	stored := get[corev1.ConfigMap](t, f.management, f.namespace, layout.KeeperStatusName).Data
	assert.Contains(t, stored, layout.RolledOutKey(old), "a pod of the old version can still restart")
	assert.Contains(t, stored, layout.RolledOutKey(next))
}
