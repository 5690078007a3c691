//go:build e2e

package e2e

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/rand"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/internal/layout"
	"github.com/planewright/planewright/internal/manifest"
	"github.com/planewright/planewright/internal/render"
	"github.com/planewright/planewright/internal/testenv"
)

// Cluster is one test's hosted cluster.
type Cluster struct {
	ID, Namespace string
	// Spec is the test's to change. It starts as one replica behind a node port.
	Spec       *api.Cluster
	Service    *Service
	Management *Access
}

// NewCluster chooses an id that starts with name, and applies nothing yet. When
// the test ends its namespace is deleted, after being described if the test failed.
func NewCluster(t testing.TB, service *Service, name string) *Cluster {
	t.Helper()
	id := name + "-" + rand.String(4)
	c := &Cluster{ID: id, Namespace: render.DefaultNamespacePrefix + id, Service: service, Management: Management(t), Spec: &api.Cluster{
		Kubernetes: &api.Kubernetes{Version: cmp.Or(os.Getenv("E2E_VERSION"), "v1.34.3")},
		Endpoint:   api.Endpoint{Type: api.NodePort, Host: NodeHost(t), Port: NodePorts(t)},
		Replicas:   1,
	}}
	t.Cleanup(func() {
		if t.Failed() {
			c.describe(t)
			if os.Getenv("E2E_KEEP") != "" {
				return
			}
		}
		c.remove(t)
	})
	return c
}

// Body is the spec as YAML.
func (c *Cluster) Body(t testing.TB) []byte {
	t.Helper()
	text, err := manifest.Marshal(c.Spec)
	require.NoError(t, err)
	return []byte(text)
}

// Render posts the spec, and returns the set.
func (c *Cluster) Render(t testing.TB) []byte {
	t.Helper()
	return c.Service.Call(t, http.MethodPost, "/clusters/"+c.ID+"/manifests", c.Body(t))
}

// Apply pipes the set into `kubectl apply`, and returns kubectl's output.
func (c *Cluster) Apply(t testing.TB) string {
	t.Helper()
	return c.Management.Kubectl(t, c.Render(t), "apply", "-f", "-")
}

// Boot applies the set, waits until all is ready, and returns the administrator's access.
func (c *Cluster) Boot(t testing.TB) *Access {
	t.Helper()
	c.Apply(t)
	c.WaitReady(t)
	return c.Guest(t)
}

// Guest reaches the guest at its endpoint with the admin-kubeconfig of this
// moment, and waits until that works. TLS is verified.
func (c *Cluster) Guest(t testing.TB) *Access {
	t.Helper()
	path := filepath.Join(t.TempDir(), "kubeconfig")
	require.NoError(t, os.WriteFile(path, c.Secret(t, layout.AdminKubeconfig)[layout.KubeconfigKey], 0o600))
	guest := Connect(t, path)
	require.False(t, guest.Config.Insecure)
	Eventually(t, "the guest lets its administrator in", func(check *assert.CollectT) {
		_, err := guest.Client.CoreV1().Namespaces().Get(t.Context(), metav1.NamespaceDefault, metav1.GetOptions{})
		assert.NoError(check, err)
	})
	return guest
}

// Secret waits for a Secret of the control plane's namespace, and returns its data.
func (c *Cluster) Secret(t testing.TB, name string) (data map[string][]byte) {
	t.Helper()
	Eventually(t, "Secret "+name+" exists", func(check *assert.CollectT) {
		secret, err := c.Management.Client.CoreV1().Secrets(c.Namespace).Get(t.Context(), name, metav1.GetOptions{})
		require.NoError(check, err)
		data = secret.Data
	})
	return data
}

// Pods lists the control plane's pods.
func (c *Cluster) Pods(t require.TestingT) []corev1.Pod {
	pods, err := c.Management.Client.CoreV1().Pods(c.Namespace).List(context.Background(), metav1.ListOptions{})
	require.NoError(t, err)
	return pods.Items
}

// KeeperStatus reads the keeper's report.
func (c *Cluster) KeeperStatus(t require.TestingT) (status layout.KeeperStatus) {
	require.NoError(t, json.Unmarshal(c.configMapKey(t, layout.KeeperStatusName, layout.KeeperStatusKey), &status))
	return status
}

func (c *Cluster) configMapKey(t require.TestingT, name, key string) []byte {
	configMap, err := c.Management.Client.CoreV1().ConfigMaps(c.Namespace).Get(context.Background(), name, metav1.GetOptions{})
	require.NoError(t, err)
	return []byte(configMap.Data[key])
}

func (c *Cluster) describe(t testing.TB) {
	for _, args := range [][]string{
		{"get", "pods,persistentvolumeclaims", "--output=wide"},
		{"get", "configmap", layout.KeeperStatusName, "--output=jsonpath={.data}"},
		{"get", "events", "--field-selector=type=Warning"},
		{"logs", "--selector=" + layout.AppLabel, "--all-containers", "--prefix", "--tail=15", "--ignore-errors"},
	} {
		output, err := testenv.Kubectl(t, c.Management.Kubeconfig, nil, append(args, "--namespace", c.Namespace)...)
		t.Logf("kubectl %v: %v\n%s", args, err, output)
	}
}

// remove does not wait for the namespace to go, and cuts short the API servers'
// grace, all of which they would spend looking for etcd.
func (c *Cluster) remove(t testing.TB) {
	ctx, core := context.Background(), c.Management.Client.CoreV1()
	if err := core.Namespaces().Delete(ctx, c.Namespace, metav1.DeleteOptions{}); !apierrors.IsNotFound(err) {
		assert.NoError(t, err)
		assert.NoError(t, core.Pods(c.Namespace).DeleteCollection(ctx, metav1.DeleteOptions{GracePeriodSeconds: new(int64(1))}, metav1.ListOptions{}))
	}
}
