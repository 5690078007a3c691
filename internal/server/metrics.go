package server

import (
	"net/http"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

// metrics has no label whose value a caller chooses.
type metrics struct {
	registry *prometheus.Registry
	handler  http.Handler

	requests        *prometheus.CounterVec
	requestDuration *prometheus.HistogramVec
	inFlight        *prometheus.GaugeVec
	renderDuration  *prometheus.HistogramVec
	applyDuration   *prometheus.HistogramVec
	objectsChanged  *prometheus.CounterVec
	pushFailures    prometheus.Counter
}

func newMetrics(options Options) *metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	own := promauto.With(prometheus.WrapRegistererWithPrefix("planewright_", registry))
	return &metrics{
		registry: registry,
		handler:  promhttp.HandlerFor(registry, promhttp.HandlerOpts{}),
		requests: own.NewCounterVec(prometheus.CounterOpts{
			Name: "http_requests_total", Help: "Calls answered, by route and status code.",
		}, []string{"route", "code"}),
		requestDuration: own.NewHistogramVec(prometheus.HistogramOpts{
			Name: "http_request_duration_seconds", Help: "Time to answer a call, waits for readiness included.",
			Buckets: []float64{.001, .0025, .005, .01, .025, .1, .25, 1, 2.5, 10, 60, 300},
		}, []string{"route"}),
		inFlight: own.NewGaugeVec(prometheus.GaugeOpts{
			Name: "http_requests_in_flight", Help: "Calls that hold a place in a pool.",
		}, []string{"pool"}),
		renderDuration: own.NewHistogramVec(prometheus.HistogramOpts{
			Name: "render_duration_seconds", Help: "Time from a valid spec's bytes to its objects.",
			Buckets: []float64{.00025, .0005, .001, .0025, .005, .01, .05, .25, 1, 5},
		}, []string{"distribution"}),
		applyDuration: own.NewHistogramVec(prometheus.HistogramOpts{
			Name: "apply_duration_seconds", Help: "Time of a PUT or rollback, without the wait for readiness.",
			Buckets: []float64{.025, .05, .1, .25, .5, 1, 2.5, 5, 10, 30, 120},
		}, []string{"result"}),
		objectsChanged: own.NewCounterVec(prometheus.CounterOpts{
			Name: "objects_changed_total", Help: "Objects created, updated or deleted in the management cluster.",
		}, []string{"action"}),
		pushFailures: own.NewCounter(prometheus.CounterOpts{
			Name: "push_failures_total", Help: "Pushes to the Pushgateway that failed.",
		}),
	}
}

func (s *Server) getMetrics(c *call) error {
	c.status = http.StatusOK
	s.metrics.handler.ServeHTTP(c.writer, c.request)
	return nil
}
