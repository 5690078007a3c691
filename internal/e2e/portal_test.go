//go:build e2e

package e2e

import (
	"fmt"
	"testing"

	"github.com/planewright/planewright/internal/doctest"
	"github.com/planewright/planewright/internal/testenv"
)

func TestPortalPage(t *testing.T) {
	c := NewCluster(t, Serve(t, "--kubeconfig", Management(t).Kubeconfig), "portal")
	endpoint := c.Spec.Endpoint
	doctest.Run(t, testenv.Root("docs", "portal.md"), doctest.Setting{Provides: []string{"pods"}, Replace: []string{
		"http://localhost:8080", c.Service.URL,
		"{host: api.acme.example}", fmt.Sprintf("{host: %q, type: NodePort, port: %d}", endpoint.Host, endpoint.Port),
		"api.acme.example", endpoint.Host,
		"acme", c.ID,
		"v1.34.3", c.Spec.Kubernetes.Version,
	}})
}
