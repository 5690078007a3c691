package server

import (
	"net/http"
	"slices"
	"strings"

	"github.com/go-chi/chi/v5"

	"github.com/planewright/planewright/api"
)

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

func (s *Server) routes() []Route {
	const get, post = http.MethodGet, http.MethodPost
	renders := s.pools.renders
	return []Route{
		{"renderCluster", post, "/clusters/{id}/manifests", []string{"target", "from"}, true, renders, s.renderCluster},
		{"getMetrics", get, "/metrics", nil, false, nil, s.getMetrics},
	}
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
