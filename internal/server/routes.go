package server

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/go-chi/chi/v5"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/openapi"
)

// readTimeout bounds a call that only reads the management cluster.
const readTimeout = time.Minute

// Route is one operation of the API.
type Route struct {
	// Name is the operation's id in the OpenAPI document, in metrics and in the audit log.
	Name         string
	Method, Path string
	// Query lists the parameters that it takes. Any other is refused.
	Query     []string
	TakesBody bool

	pool   *pool
	handle func(*call) error
}

// Routes lists the API's operations.
func (s *Server) Routes() []Route {
	const (
		get, post, put, remove = http.MethodGet, http.MethodPost, http.MethodPut, http.MethodDelete
		body, noBody           = true, false
	)
	renders, reads, writes := s.pools.renders, s.pools.reads, s.pools.writes
	withSpec := func(others ...string) []string { return append(others, "from", "includeRegistry") }
	return []Route{
		{"renderCluster", post, "/clusters/{id}/manifests", withSpec("target"), body, renders, s.renderCluster},
		{"planCluster", post, "/plans/{id}", withSpec("resume"), body, reads, s.managed(s.planCluster)},
		{"applyCluster", put, "/clusters/{id}/manifests", withSpec("wait", "resume"), body, writes, s.managed(s.applyCluster)},
		{"getManifests", get, "/clusters/{id}/manifests", []string{"revision"}, noBody, reads, s.managed(s.getManifests)},
		{"deleteCluster", remove, "/clusters/{id}/manifests", nil, noBody, writes, s.managed(s.deleteCluster)},
		{"purgeData", remove, "/data/{id}", nil, noBody, writes, s.managed(s.purgeData)},
		{"getStatus", get, "/clusters/{id}/status", nil, noBody, reads, s.managed(s.getStatus)},
		{"listRevisions", get, "/clusters/{id}/revisions", nil, noBody, reads, s.managed(s.listRevisions)},
		{"getSpec", get, "/clusters/{id}/spec", []string{"revision"}, noBody, reads, s.managed(s.getSpec)},
		{"rollBack", put, "/clusters/{id}/rollback", []string{"revision", "wait"}, noBody, writes, s.managed(s.rollBack)},
		{"listClusters", get, "/clusters", []string{"limit", "continue"}, noBody, reads, s.managed(s.listClusters)},
		{"issueKubeconfig", post, "/credentials/{id}/kubeconfig", nil, body, reads, s.managed(s.issueKubeconfig)},
		{"issueJoinToken", post, "/credentials/{id}/join-token", nil, body, reads, s.managed(s.issueJoinToken)},
		{"revokeJoinToken", remove, "/credentials/{id}/join-token/{tokenID}", nil, noBody, reads, s.managed(s.revokeJoinToken)},
		{"listAddons", get, "/addons", nil, noBody, renders, s.listAddons},
		{"renderAddon", post, "/addons/{name}/manifests", nil, body, renders, s.renderAddon},
		{"getOpenAPI", get, "/openapi.yaml", nil, noBody, nil, getOpenAPI},
		{"getMetrics", get, "/metrics", nil, noBody, nil, s.getMetrics},
	}
}

// managed marks a handler that needs a management cluster.
func (s *Server) managed(handle func(*call) error) func(*call) error {
	return func(c *call) error {
		if s.Fleet == nil {
			return api.ProblemNoManagementCluster.New("this service only renders; " +
				"to manage clusters, start it with --kubeconfig FILE or --in-cluster")
		}
		// A write has a limit of its own, and may be followed by a wait.
		if c.route.pool == s.pools.reads {
			ctx, cancel := context.WithTimeout(c.context(), readTimeout)
			defer cancel()
			c.bounded = ctx
		}
		return handle(c)
	}
}

func getOpenAPI(c *call) error {
	c.send(http.StatusOK, typeYAML, openapi.Document)
	return nil
}

func (s *Server) refuseUnrouted(c *call) error {
	var allowed []string
	for _, method := range []string{http.MethodGet, http.MethodPost, http.MethodPut, http.MethodDelete} {
		if s.mux.Match(chi.NewRouteContext(), method, c.request.URL.Path) {
			allowed = append(allowed, method)
		}
	}
	if len(allowed) == 0 || slices.Contains(allowed, c.request.Method) {
		return api.ProblemNotFound.New("there is no such route; GET /openapi.yaml lists them")
	}
	c.header().Set("Allow", strings.Join(allowed, ", "))
	return api.ProblemMethodNotAllowed.New("this path takes " + strings.Join(allowed, ", "))
}
