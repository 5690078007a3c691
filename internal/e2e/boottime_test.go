//go:build e2e

package e2e

import (
	"net/http"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/planewright/planewright/internal/layout"
)

// The time is logged, not judged: it is the machine's as much as ours.
func TestNoContainerRestartsBetweenPUTAndReadyz(t *testing.T) {
	c := NewCluster(t, Serve(t, "--kubeconfig", Management(t).Kubeconfig), "fast")
	start := time.Now()
	c.Service.Call(t, http.MethodPut, "/clusters/"+c.ID+"/manifests", c.Body(t))
	applied := time.Since(start)

	path := filepath.Join(t.TempDir(), "kubeconfig")
	require.NoError(t, os.WriteFile(path, c.Secret(t, layout.AdminKubeconfig)[layout.KubeconfigKey], 0o600))
	guest := Connect(t, path).Client.CoreV1().RESTClient()
	require.Eventually(t, func() bool {
		return guest.Get().AbsPath("/readyz").Timeout(time.Second).MaxRetries(0).Do(t.Context()).Error() == nil
	}, Patience, 50*time.Millisecond)
	t.Logf("PUT took %.2fs; the guest's /readyz answered at its endpoint after %.1fs", applied.Seconds(), time.Since(start).Seconds())

	c.WaitReady(t)
	t.Logf("every component was ready after %.1fs", time.Since(start).Seconds())
	for _, pod := range c.Pods(t) {
		for _, container := range pod.Status.ContainerStatuses {
			assert.Zero(t, container.RestartCount, "%s in %s: %v", container.Name, pod.Name, container.LastTerminationState.Terminated)
		}
	}
}
