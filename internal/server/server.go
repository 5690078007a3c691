// Package server is the HTTP service: routes, limits, errors, audit and metrics.
package server

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"runtime/debug"
	"sync/atomic"

	"github.com/go-chi/chi/v5"

	"github.com/planewright/planewright/internal/fleet"
	"github.com/planewright/planewright/internal/render"
)

// Options configure a Server. Only Renderer is required.
type Options struct {
	Renderer *render.Renderer
	// Fleet is nil without a management cluster.
	Fleet *fleet.Fleet
	// BehindProxy takes the caller from kube-rbac-proxy's headers, and refuses a request without them.
	BehindProxy bool
	// AllowedHosts are names that a request on loopback may have as its Host, besides localhost.
	AllowedHosts []string
	// MaxRenders bounds concurrent renders, and MaxOperations both the concurrent
	// reads and the concurrent changes of the management cluster.
	MaxRenders, MaxOperations int
	// Audit gets one record for each call, and Log everything else.
	Audit, Log *slog.Logger
}

// The defaults of Options.
const (
	DefaultMaxRenders    = 64
	DefaultMaxOperations = 32
)

// Server answers the API's routes.
type Server struct {
	Options
	mux     *chi.Mux
	pools   pools
	metrics *metrics
	// draining is set from the request to stop, while calls are still served.
	draining atomic.Bool
	underWay atomic.Int32
	// stopping ends when the listener closes, and with it every wait for readiness.
	stopping context.Context
	stop     context.CancelFunc
}

// New returns a server that is not yet listening.
func New(options Options) *Server {
	discard := slog.New(slog.DiscardHandler)
	options.Audit, options.Log = cmp.Or(options.Audit, discard), cmp.Or(options.Log, discard)
	s := &Server{Options: options, mux: chi.NewMux(), metrics: newMetrics(options)}
	s.stopping, s.stop = context.WithCancel(context.Background())
	s.pools = newPools(options, s.metrics.inFlight)
	for _, route := range s.Routes() {
		s.mux.Method(route.Method, route.Path, s.handler(route))
	}
	unrouted := s.handler(Route{Name: "none", handle: s.refuseUnrouted})
	s.mux.NotFound(unrouted)
	s.mux.MethodNotAllowed(unrouted)
	return s
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) { s.mux.ServeHTTP(w, r) }

// handler does for one route what every call needs.
func (s *Server) handler(route Route) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		s.underWay.Add(1)
		defer s.underWay.Add(-1)
		c := newCall(w, r, &route)
		if s.draining.Load() && !s.BehindProxy {
			// The caller's next request then goes to a replica that stays. The proxy has no other
			// to go to, and would fail the calls that it has just begun on the same connection.
			w.Header().Set("Connection", "close")
		}
		if err := s.answer(c); err != nil {
			c.fail(err)
		}
		s.record(c)
	}
}

func (s *Server) answer(c *call) (err error) {
	defer func() {
		c.dropBody()
		c.place.leave()
		if cause := recover(); cause != nil {
			s.Log.Error("panic", "requestID", c.requestID, "stack", string(debug.Stack()))
			err = fmt.Errorf("panic: %v", cause)
		}
	}()
	if err := s.screen(c); err != nil {
		return err
	}
	// The body comes first, so that a slow sender holds no place in a pool.
	if err := c.takeBody(s.pools); err != nil {
		return err
	}
	if c.route.pool != nil {
		if err := c.place.take(c.context(), c.route.pool); err != nil {
			return err
		}
	}
	return c.route.handle(c)
}
