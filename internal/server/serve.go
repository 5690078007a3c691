package server

import (
	"context"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/go-chi/chi/v5"
	"k8s.io/apimachinery/pkg/util/wait"
)

// Process is where a server listens and how it ends.
type Process struct {
	API net.Listener
	// Probes may be nil.
	Probes net.Listener
	// Push is used if it has a gateway.
	Push Push
	// ShutdownDelay is how long calls are still taken after /readyz has begun
	// to fail, and ShutdownTimeout how long those under way then have to finish.
	ShutdownDelay, ShutdownTimeout time.Duration
}

// Serve answers calls until ctx ends, and then shuts down gracefully.
func (s *Server) Serve(ctx context.Context, process Process) error {
	var background sync.WaitGroup
	defer background.Wait()
	defer s.stop()
	if process.Push.Gateway != nil {
		background.Go(func() { s.pushMetrics(s.stopping, process.Push) })
	}
	if s.Fleet != nil {
		background.Go(func() { s.surveyFleet(s.stopping) })
	}

	failed := make(chan error, 2)
	calls, probes := s.httpServer(s), s.httpServer(s.probes())
	if s.BehindProxy {
		acceptProxyHTTP2(calls)
	}
	defer calls.Close()
	defer probes.Close()
	go func() { failed <- calls.Serve(process.API) }()
	if process.Probes != nil {
		go func() { failed <- probes.Serve(process.Probes) }()
	}
	select {
	case err := <-failed:
		return fmt.Errorf("accept connections: %w", err)
	case <-ctx.Done():
	}

	s.Log.Info("shutting down", "delay", process.ShutdownDelay.String())
	s.draining.Store(true)
	time.Sleep(process.ShutdownDelay)
	s.stop()
	deadline, cancel := context.WithTimeout(context.WithoutCancel(ctx), process.ShutdownTimeout)
	defer cancel()
	if err := s.finish(deadline, calls); err != nil {
		return fmt.Errorf("finish the calls under way: %w", err)
	}
	return nil
}

// finish also waits for calls that have outlived their HTTP/2 connection, as a write does whose caller hung up.
func (s *Server) finish(ctx context.Context, calls *http.Server) error {
	if err := calls.Shutdown(ctx); err != nil {
		return err
	}
	return wait.PollUntilContextCancel(ctx, 20*time.Millisecond, true, func(context.Context) (bool, error) {
		return s.underWay.Load() == 0, nil
	})
}

// httpServer has no WriteTimeout, which would end long waits: each write has a deadline of its own.
func (s *Server) httpServer(handler http.Handler) *http.Server {
	return &http.Server{
		Handler:           handler,
		ReadHeaderTimeout: 10 * time.Second,
		ReadTimeout:       30 * time.Second,
		// Longer than the 90 s of Go's clients, so that none reuses a connection just as it is closed here.
		IdleTimeout:                  2 * time.Minute,
		MaxHeaderBytes:               64 << 10,
		DisableGeneralOptionsHandler: true,
		ErrorLog:                     slog.NewLogLogger(s.Log.Handler(), slog.LevelWarn),
	}
}

// acceptProxyHTTP2 serves kube-rbac-proxy's --upstream-force-h2c. Over HTTP/1.1 the proxy drops
// an answer that overtakes its last read of the request's body (golang/go#40747).
func acceptProxyHTTP2(calls *http.Server) {
	calls.Protocols = new(http.Protocols)
	calls.Protocols.SetHTTP1(true)
	calls.Protocols.SetUnencryptedHTTP2(true)
	// The proxy never closes an idle HTTP/2 connection, and cannot send a body again if we do so just as it begins.
	calls.IdleTimeout = -1
	// All callers share the connection, so large bodies that wait for a place must not be able to fill it.
	calls.HTTP2 = &http.HTTP2Config{MaxConcurrentStreams: 250, MaxReceiveBufferPerStream: 64 << 10, MaxReceiveBufferPerConnection: 16 << 20}
}

// probes do not depend on the management cluster: renders work without it,
// and its outage would take every replica out of service at once.
func (s *Server) probes() http.Handler {
	mux := chi.NewMux()
	healthy := func(w http.ResponseWriter, _ *http.Request) { _, _ = fmt.Fprintln(w, "ok") }
	mux.Get("/healthz", healthy)
	mux.Get("/readyz", func(w http.ResponseWriter, r *http.Request) {
		if s.draining.Load() {
			http.Error(w, "shutting down", http.StatusServiceUnavailable)
			return
		}
		healthy(w, r)
	})
	return mux
}
