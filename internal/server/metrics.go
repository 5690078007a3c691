package server

import (
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/planewright/planewright/internal/release"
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

	// These are vectors so that they are absent, not zero, until they are known.
	clusters, earliestExpiry, surveyed *prometheus.GaugeVec
}

func newMetrics(options Options) *metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	own := promauto.With(prometheus.WrapRegistererWithPrefix("planewright_", registry))
	if options.Renderer.Releases != nil {
		observeReleases(own, options.Renderer.Releases)
	}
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
		clusters: own.NewGaugeVec(prometheus.GaugeOpts{
			Name: "clusters", Help: "Clusters in the management cluster, by state. Every replica reports them all.",
		}, []string{"state"}),
		earliestExpiry: own.NewGaugeVec(prometheus.GaugeOpts{
			Name: "certificate_earliest_expiry_timestamp_seconds", Help: "When the first certificate of any cluster expires.",
		}, nil),
		surveyed: own.NewGaugeVec(prometheus.GaugeOpts{
			Name: "fleet_survey_timestamp_seconds", Help: "When the clusters were last counted.",
		}, nil),
	}
}

func observeReleases(own promauto.Factory, reader *release.Reader) {
	own.NewCounterFunc(prometheus.CounterOpts{
		Name: "release_cache_hits_total", Help: "Release images that were already known.",
	}, func() float64 { return float64(reader.Stats().Hits) })
	own.NewCounterFunc(prometheus.CounterOpts{
		Name: "release_cache_misses_total", Help: "Release images that had to be fetched.",
	}, func() float64 { return float64(reader.Stats().Misses) })
	own.NewGaugeFunc(prometheus.GaugeOpts{
		Name: "release_cache_entries", Help: "Release images in the cache.",
	}, func() float64 { return float64(reader.Stats().Entries) })
}

func (s *Server) getMetrics(c *call) error {
	c.status = http.StatusOK
	c.writeBy(time.Now().Add(writeTimeout))
	s.metrics.handler.ServeHTTP(c.writer, c.request)
	return nil
}
