//go:build e2e && rig

package e2e

import (
	"encoding/json"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/internal/manifest"
)

// TestALongLife takes one three-replica cluster through an upgrade, the loss of
// an etcd member, a worker's joining and a sleep. The upgrade comes first because
// the rig's kubelet may not be newer than the API server.
func TestALongLife(t *testing.T) {
	c := NewCluster(t, Serve(t, "--kubeconfig", Management(t).Kubeconfig), "life")
	c.Spec.Kubernetes.Version = "v1.33.4"
	c.Spec.Replicas = 3
	// The management cluster's own ranges would hide a dial into the wrong network.
	c.Spec.Network = api.Network{ServiceCIDRs: []string{"10.97.0.0/16"}, PodCIDRs: []string{"10.245.0.0/16"}}
	c.Spec.Components = map[string]api.Component{"kube-controller-manager": {Replicas: 1}, "kube-scheduler": {Replicas: 1}}
	putAndWait(t, c)
	admin := c.Guest(t)

	var node string
	for _, step := range []struct {
		name string
		run  func(*testing.T)
	}{
		{"upgrade", func(t *testing.T) { upgrade(t, c, admin) }},
		{"roll etcd", func(t *testing.T) { rollEtcd(t, c, admin) }},
		{"kill the etcd leader", func(t *testing.T) { killEtcdLeader(t, c, admin) }},
		{"join", func(step *testing.T) { node = addWorker(t); join(step, c, admin, node) }},
		{"pods", func(t *testing.T) { runProbePod(t, admin); useProbePod(t, c, admin) }},
		{"webhooks", func(t *testing.T) { dialThroughTheGuest(t, c, admin) }},
		{"sleep and wake", func(t *testing.T) { sleepAndWake(t, c, admin, node) }},
	} {
		if !t.Run(step.name, step.run) {
			return
		}
	}
}

func putAndWait(t *testing.T, c *Cluster) {
	t.Helper()
	c.Service.Call(t, http.MethodPut, "/clusters/"+c.ID+"/manifests?wait=5m", c.Body(t))
	c.WaitReady(t)
}

func callForJSON[T any](t *testing.T, c *Cluster, method, path, body string) (answer T) {
	t.Helper()
	require.NoError(t, json.Unmarshal(c.Service.Call(t, method, path, []byte(body)), &answer))
	return answer
}

func sleepAndWake(t *testing.T, c *Cluster, admin *Access, node string) {
	secrets := admin.Client.CoreV1().Secrets(metav1.NamespaceDefault)
	_, err := secrets.Create(t.Context(), &corev1.Secret{ObjectMeta: manifest.Meta("", "kept"), StringData: map[string]string{"a": "b"}}, metav1.CreateOptions{})
	require.NoError(t, err)
	state := func() api.State {
		return callForJSON[api.Status](t, c, http.MethodGet, "/clusters/"+c.ID+"/status", "").State
	}

	c.Spec.Hibernated = true
	putAndWait(t, c)
	assert.Len(t, c.Pods(t), 1, "only the keeper stays up")
	assert.Equal(t, api.StateHibernated, state())

	c.Spec.Hibernated = false
	putAndWait(t, c)
	assert.Equal(t, api.StateReady, state())
	awake := metav1.NowMicro()
	Eventually(t, "the data is there and the worker reports again", func(check *assert.CollectT) {
		kept, err := secrets.Get(t.Context(), "kept", metav1.GetOptions{})
		require.NoError(check, err)
		assert.Equal(check, "b", string(kept.Data["a"]))
		lease, err := admin.Client.CoordinationV1().Leases(corev1.NamespaceNodeLease).Get(t.Context(), node, metav1.GetOptions{})
		require.NoError(check, err)
		assert.True(check, awake.Before(lease.Spec.RenewTime))
	})
	useProbePod(t, c, admin)
}
