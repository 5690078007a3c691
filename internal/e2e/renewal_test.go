//go:build e2e

package e2e

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/internal/manifest"
	"github.com/planewright/planewright/internal/pki/keystore"
)

// The test mostly waits, so it runs beside the others that are parallel.
func TestTwoRenewals(t *testing.T) {
	t.Parallel()
	c := NewCluster(t, Serve(t), "renew")
	c.Spec.CertificateLifetime = api.MinCertificateLifetime
	first := c.Boot(t)
	roots, etcd := keyVersions(t, c)[keystore.RootsName], c.Lives(t)["etcd-0"]

	expiry := c.KeeperStatus(t).EarliestExpiry
	for range 2 {
		Eventually(t, "the certificates are renewed", func(check *assert.CollectT) {
			require.True(check, c.KeeperStatus(check).EarliestExpiry.After(expiry))
		})
		require.True(t, time.Now().Before(expiry), "renewed only after they had expired")
		replaced := expiry
		expiry = c.KeeperStatus(t).EarliestExpiry

		// Whatever works once the replaced certificates have expired uses the new ones.
		admin := c.Guest(t)
		calls, failures := 0, 0
		for ; time.Now().Before(replaced.Add(2 * time.Second)); time.Sleep(250 * time.Millisecond) {
			tick := &corev1.ConfigMap{ObjectMeta: manifest.Meta("default", "")}
			tick.GenerateName, calls = "tick-", calls+1
			if _, err := admin.Client.CoreV1().ConfigMaps("default").Create(t.Context(), tick, metav1.CreateOptions{}); err != nil {
				failures++
				t.Log(err)
			}
		}
		t.Logf("%d of %d writes failed during the roll", failures, calls)
		assert.Less(t, failures, calls/10+1)
		requireControllersWork(t, c.Guest(t), "after-"+replaced.Format("150405"))
		c.WaitReady(t)
	}

	_, err := first.Client.CoreV1().Namespaces().List(t.Context(), metav1.ListOptions{})
	require.ErrorContains(t, err, "Unauthorized", "the first kubeconfig has expired")
	assert.Equal(t, roots, keyVersions(t, c)[keystore.RootsName])
	assert.Equal(t, etcd, c.Lives(t)["etcd-0"], "etcd reloads its certificate")
}
