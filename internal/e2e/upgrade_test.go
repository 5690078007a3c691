//go:build e2e && rig

package e2e

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/rand"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/internal/layout"
	"github.com/planewright/planewright/internal/manifest"
)

// every calls do at an interval until during returns.
func every(interval time.Duration, do func(), during func()) {
	ticker, done := time.NewTicker(interval), make(chan struct{})
	var loop sync.WaitGroup
	defer loop.Wait()
	defer close(done)
	defer ticker.Stop()
	loop.Go(func() {
		for {
			select {
			case <-ticker.C:
				do()
			case <-done:
				return
			}
		}
	})
	during()
}

// whileWriting starts a write every 50 ms during the disturbance, whether or not
// the one before has ended. It requires that none that was acknowledged is lost,
// and reports the longest time without an acknowledgement.
func whileWriting(t *testing.T, admin *Access, disturb func()) {
	t.Helper()
	var (
		writes       sync.WaitGroup
		lock         sync.Mutex
		acknowledged []string
		started      int
		gap, slowest time.Duration
	)
	configMaps, run, last := admin.Client.CoreV1().ConfigMaps(metav1.NamespaceDefault), rand.String(5), time.Now()
	every(50*time.Millisecond, func() {
		started++
		name, began := fmt.Sprintf("%s-%d", run, started), time.Now()
		writes.Go(func() {
			ctx, cancel := context.WithTimeout(t.Context(), 15*time.Second)
			defer cancel()
			if _, err := configMaps.Create(ctx, &corev1.ConfigMap{ObjectMeta: manifest.Meta("", name)}, metav1.CreateOptions{}); err != nil {
				return
			}
			lock.Lock()
			defer lock.Unlock()
			acknowledged = append(acknowledged, name)
			gap, slowest, last = max(gap, time.Since(last)), max(slowest, time.Since(began)), time.Now()
		})
	}, disturb)
	gap = max(gap, time.Since(last))
	writes.Wait()

	list, err := configMaps.List(t.Context(), metav1.ListOptions{})
	require.NoError(t, err)
	stored := map[string]bool{}
	for _, item := range list.Items {
		stored[item.Name] = true
	}
	require.NotEmpty(t, acknowledged)
	assert.Empty(t, slices.DeleteFunc(slices.Clone(acknowledged), func(name string) bool { return stored[name] }), "lost writes")
	t.Logf("%d of %d writes acknowledged; longest gap %v; slowest write %v", len(acknowledged), started, gap.Round(time.Millisecond), slowest.Round(time.Millisecond))
}

// running lists the images of a component's main containers that are running.
func running(pods []corev1.Pod, component string) (images []string) {
	for _, pod := range pods {
		for _, container := range pod.Status.ContainerStatuses {
			if container.Name == component && container.State.Running != nil {
				images = append(images, pod.Spec.Containers[0].Image)
			}
		}
	}
	return images
}

func upgrade(t *testing.T, c *Cluster, admin *Access) {
	const next = "v1.34.3"
	isNew := func(image string) bool { return strings.HasSuffix(image, next) }
	kubeProxy := func() (images []string) {
		if set, err := admin.Client.AppsV1().DaemonSets(metav1.NamespaceSystem).Get(t.Context(), "kube-proxy", metav1.GetOptions{}); err == nil {
			images = append(images, set.Spec.Template.Spec.Containers[0].Image)
		}
		return images
	}
	mixedSeen := false
	checkOrder := func() {
		followers := kubeProxy()
		pods := c.Pods(t)
		followers = slices.Concat(followers, running(pods, "kube-controller-manager"), running(pods, "kube-scheduler"))
		servers := running(pods, layout.APIServer)
		if slices.ContainsFunc(servers, func(image string) bool { return !isNew(image) }) {
			mixedSeen = mixedSeen || slices.ContainsFunc(servers, isNew)
			assert.False(t, slices.ContainsFunc(followers, isNew), "%v ran ahead of %v", followers, servers)
		}
	}
	c.Spec.Kubernetes.Version = next
	whileWriting(t, admin, func() { every(500*time.Millisecond, checkOrder, func() { putAndWait(t, c) }) })

	assert.True(t, mixedSeen, "the order was checked while both versions served")
	version, err := admin.Client.Discovery().ServerVersion()
	require.NoError(t, err)
	assert.Equal(t, "34", version.Minor)
	Eventually(t, "kube-proxy follows", func(check *assert.CollectT) { assert.True(check, slices.ContainsFunc(kubeProxy(), isNew)) })
}

func rollEtcd(t *testing.T, c *Cluster, admin *Access) {
	before := c.Lives(t)
	c.Spec.Components[layout.Etcd] = api.Component{ExtraArgs: []string{"--log-level=warn"}}
	whileWriting(t, admin, func() {
		every(250*time.Millisecond, func() {
			assert.GreaterOrEqual(t, len(running(c.Pods(t), layout.Etcd)), 2, "one member at a time")
		}, func() { putAndWait(t, c) })
	})
	for name, life := range c.Lives(t) {
		assert.Equal(t, strings.HasPrefix(name, layout.Etcd), life.UID != before[name].UID, "whether %s was replaced", name)
	}
}

func killEtcdLeader(t *testing.T, c *Cluster, admin *Access) {
	pods := c.Pods(t)
	i := slices.IndexFunc(pods, func(pod corev1.Pod) bool { return pod.Labels[layout.AppLabel] == layout.Etcd && isLeader(t, pod) })
	require.GreaterOrEqual(t, i, 0, "a member leads")
	leader, before := pods[i], c.Lives(t)
	whileWriting(t, admin, func() {
		container := strings.TrimPrefix(leader.Status.ContainerStatuses[0].ContainerID, "containerd://")
		output, err := exec.CommandContext(t.Context(), "ctr", "tasks", "kill", "--signal", "SIGKILL", container).CombinedOutput()
		require.NoError(t, err, string(output))
		Eventually(t, "the member has restarted", func(check *assert.CollectT) {
			assert.Greater(check, c.Lives(check)[leader.Name].Restarts, before[leader.Name].Restarts)
		})
		c.WaitReady(t)
	})
}

func isLeader(t *testing.T, member corev1.Pod) bool {
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, "http://"+net.JoinHostPort(member.Status.PodIP, "2381")+"/metrics", nil)
	require.NoError(t, err)
	response, err := http.DefaultClient.Do(request)
	require.NoError(t, err)
	defer response.Body.Close()
	metrics, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	return strings.Contains(string(metrics), "\netcd_server_is_leader 1\n")
}
