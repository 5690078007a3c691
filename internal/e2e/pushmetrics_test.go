//go:build e2e

package e2e

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/internal/testenv"
)

// With no worker the gateway has no pod, so a push that passed its scrape, and
// the guest's authorization, ends at the service proxy.
func TestEverySidecarScrapesAndReachesTheGatewaysService(t *testing.T) {
	cluster := NewCluster(t, Serve(t), "push")
	cluster.Spec.Metrics.Push = true
	cluster.Spec.Components = map[string]api.Component{"metrics-pusher": {ExtraArgs: []string{"--frequency=2s"}}}
	cluster.Boot(t)
	for _, component := range []string{"kube-apiserver", "kube-controller-manager", "kube-scheduler"} {
		Eventually(t, component+" pushes", func(c *assert.CollectT) {
			log, err := testenv.Kubectl(t, cluster.Management.Kubeconfig, nil, "logs", "-n", cluster.Namespace, "deployment/"+component, "-c", "metrics-pusher", "--tail=1")
			require.NoError(c, err)
			assert.Contains(c, log, "/metrics/job/"+component+"/instance/"+component+"-")
			assert.Contains(c, log, "no endpoints available")
		})
	}
}
