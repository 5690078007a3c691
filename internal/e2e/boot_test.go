//go:build e2e

package e2e

import (
	"bytes"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/planewright/planewright/internal/controlplane"
	"github.com/planewright/planewright/internal/guest"
	"github.com/planewright/planewright/internal/layout"
	"github.com/planewright/planewright/internal/manifest"
	"github.com/planewright/planewright/internal/pki/keystore"
	"github.com/planewright/planewright/internal/testenv"
)

const precious = "a-value-that-must-survive"

func TestBootOneMember(t *testing.T) {
	c := NewCluster(t, Serve(t), "one")
	admin := bootAndUse(t, c)
	lives, keys := c.Lives(t), keyVersions(t, c)
	unharmed := func(t *testing.T) {
		c.WaitReady(t)
		assert.Equal(t, keys, keyVersions(t, c))
		secret, err := c.Guest(t).Client.CoreV1().Secrets("default").Get(t.Context(), "precious", metav1.GetOptions{})
		require.NoError(t, err)
		assert.Equal(t, precious, string(secret.Data["value"]))
	}
	reports := func(t *testing.T, problem string) {
		Eventually(t, "the keeper reports the problem", func(check *assert.CollectT) {
			assert.Contains(check, c.KeeperStatus(check).Problem, problem)
		})
	}

	t.Run("applying again changes nothing", func(t *testing.T) {
		c.Apply(t)
		unharmed(t)
		assert.Equal(t, lives, c.Lives(t))
	})

	t.Run("a missing carrier prunes nothing", func(t *testing.T) {
		before := admin.Kubectl(t, nil, "get", "clusterrolebinding", layout.AdminGroup, "--output=jsonpath={.metadata.uid}")
		c.Management.Kubectl(t, nil, "delete", "configmap", "guest-access", "--namespace", c.Namespace)
		reports(t, "guest-access is missing")
		c.Management.Kubectl(t, nil, "delete", "configmap", guest.IndexName, "--namespace", c.Namespace)
		reports(t, guest.IndexName+" is missing")
		c.Apply(t)
		unharmed(t)
		assert.Equal(t, before, admin.Kubectl(t, nil, "get", "clusterrolebinding", layout.AdminGroup, "--output=jsonpath={.metadata.uid}"))
		assert.Equal(t, lives, c.Lives(t))
	})

	t.Run("other fixed settings harm nothing", func(t *testing.T) {
		const addresses = "--output=jsonpath={.items[*].spec.clusterIP}"
		before := admin.Kubectl(t, nil, "get", "services", "--all-namespaces", addresses)
		original := *c.Spec
		c.Spec.Etcd.Replicas, c.Spec.Network.ServiceCIDRs, c.Spec.Network.DNSDomain = 3, []string{"10.95.0.0/16"}, "other.local"
		_, err := testenv.Kubectl(t, c.Management.Kubeconfig, c.Render(t), "apply", "-f", "-")
		*c.Spec = original
		require.ErrorContains(t, err, layout.FixedSettingsName)
		reports(t, "etcd.replicas, network.dnsDomain, network.serviceCIDRs")
		assert.Equal(t, keys, keyVersions(t, c))
		assert.Equal(t, before, admin.Kubectl(t, nil, "get", "services", "--all-namespaces", addresses))

		c.Apply(t)
		unharmed(t)
		assert.Equal(t, lives, c.Lives(t))
	})

	t.Run("data outlives every pod", func(t *testing.T) {
		c.Management.Kubectl(t, nil, "delete", "pods", "--all", "--grace-period=1", "--namespace", c.Namespace)
		unharmed(t)
		for name, life := range c.Lives(t) {
			assert.NotEqual(t, lives[name].UID, life.UID, name)
			if strings.HasPrefix(name, layout.ControllerManager) {
				assert.Zero(t, life.Restarts, "it waits for an API server that starts after it")
			}
		}
	})
}

func TestBootThreeMembers(t *testing.T) {
	c := NewCluster(t, Serve(t), "three")
	c.Spec.Replicas = 3
	bootAndUse(t, c)
	assert.Contains(t, c.Lives(t), "etcd-2")
}

func bootAndUse(t *testing.T, c *Cluster) *Access {
	start := time.Now()
	admin := c.Boot(t)
	t.Logf("ready after %.1f s", time.Since(start).Seconds())
	for _, pod := range c.Pods(t) {
		assert.NotContains(t, pod.Annotations, layout.KeysAnnotation, "%s was rolled at first boot", pod.Name)
	}
	assert.Equal(t, c.Spec.Kubernetes.Version, c.KeeperStatus(t).Version)
	requireControllersWork(t, admin, "web")

	secret := &corev1.Secret{ObjectMeta: manifest.Meta("default", "precious"), StringData: map[string]string{"value": precious}}
	_, err := admin.Client.CoreV1().Secrets("default").Create(t.Context(), secret, metav1.CreateOptions{})
	require.NoError(t, err)
	stored := readEtcd(t, c, "/registry/secrets/default/precious")
	assert.True(t, bytes.HasPrefix(stored, []byte("k8s:enc:secretbox:")), "%q", stored)
	assert.NotContains(t, string(stored), precious)
	return admin
}

// requireControllersWork has the controller manager make a Deployment's pods, and the scheduler judge them.
func requireControllersWork(t *testing.T, admin *Access, name string) {
	admin.Kubectl(t, nil, "create", "deployment", name, "--image=registry.example/web", "--replicas=2")
	own := metav1.ListOptions{LabelSelector: "app=" + name}
	Eventually(t, "the Deployment gets its ReplicaSet and Pods", func(check *assert.CollectT) {
		sets, err := admin.Client.AppsV1().ReplicaSets("default").List(t.Context(), own)
		require.NoError(check, err)
		require.Len(check, sets.Items, 1)
		pods, err := admin.Client.CoreV1().Pods("default").List(t.Context(), own)
		require.NoError(check, err)
		require.Len(check, pods.Items, 2)
		require.NotEmpty(check, pods.Items[0].Status.Conditions)
		assert.Equal(check, corev1.PodScheduled, pods.Items[0].Status.Conditions[0].Type)
	})
}

// readEtcd asks etcd's JSON gateway, through a port-forward, as the API server's client.
func readEtcd(t *testing.T, c *Cluster, key string) []byte {
	address := c.Management.Forward(t, c.Namespace, "etcd-0", "2379")
	files := c.Secret(t, "etcd-client")
	certificate, err := tls.X509KeyPair(files[controlplane.CertFile], files[controlplane.KeyFile])
	require.NoError(t, err)
	config := &tls.Config{RootCAs: x509.NewCertPool(), Certificates: []tls.Certificate{certificate}}
	require.True(t, config.RootCAs.AppendCertsFromPEM(files[controlplane.CAFile]))
	query, err := json.Marshal(map[string][]byte{"key": []byte(key)})
	require.NoError(t, err)
	client := &http.Client{Transport: &http.Transport{TLSClientConfig: config}, Timeout: time.Minute}
	response, err := client.Post("https://"+address+"/v3/kv/range", "application/json", bytes.NewReader(query))
	require.NoError(t, err)
	defer response.Body.Close()
	var answer struct{ KVs []struct{ Value []byte } }
	require.NoError(t, json.NewDecoder(response.Body).Decode(&answer))
	require.Len(t, answer.KVs, 1)
	return answer.KVs[0].Value
}

// keyVersions maps each Secret that the keeper made to its resourceVersion.
func keyVersions(t *testing.T, c *Cluster) map[string]string {
	secrets, err := c.Management.Client.CoreV1().Secrets(c.Namespace).List(t.Context(), metav1.ListOptions{LabelSelector: keystore.Label})
	require.NoError(t, err)
	versions := map[string]string{}
	for _, secret := range secrets.Items {
		versions[secret.Name] = secret.ResourceVersion
	}
	require.Contains(t, versions, keystore.RootsName)
	return versions
}
