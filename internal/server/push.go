package server

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/push"
)

const pushTimeout = 5 * time.Second

// Push says where and how often a replica pushes its metrics.
type Push struct {
	Gateway *Gateway
	// Instance tells this replica's group from the others'.
	Instance string
	Interval time.Duration
}

// Gateway is the address of a Pushgateway.
type Gateway struct {
	address string
	// user is kept out of address, which error messages quote.
	user *url.Userinfo
}

// ParseGateway reads an http or https URL, which may hold a user and password.
func ParseGateway(text string) (*Gateway, error) {
	address, err := url.Parse(text)
	if err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https" {
		return nil, errors.New("must be a URL such as http://pushgateway:9091")
	}
	user := address.User
	address.User = nil
	return &Gateway{address: address.String(), user: user}, nil
}

func (g *Gateway) group(job, instance string) *push.Pusher {
	pusher := push.New(g.address, job).Grouping("instance", instance).Client(&http.Client{Timeout: pushTimeout})
	if password, given := g.user.Password(); given {
		pusher.BasicAuth(g.user.Username(), password)
	}
	return pusher
}

// pushMetrics replaces the replica's group until ctx ends, and then deletes
// it, since nothing in a Pushgateway ever expires.
func (s *Server) pushMetrics(ctx context.Context, to Push) {
	group := to.Gateway.group("planewright", to.Instance).Gatherer(s.metrics.registry)
	failing := false
	every(ctx, to.Interval, func() {
		// Not cut short by ctx: an abandoned push could land after the delete.
		err := group.Push()
		if err != nil {
			s.metrics.pushFailures.Inc()
			if !failing {
				s.Log.Warn("push metrics; will keep trying", "error", err)
			}
		}
		failing = err != nil
	})
	if err := group.Delete(); err != nil {
		s.Log.Warn("delete pushed metrics", "error", err)
	}
}

// every does the work now and at each interval, until ctx ends.
func every(ctx context.Context, interval time.Duration, work func()) {
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	for ctx.Err() == nil {
		work()
		select {
		case <-ticker.C:
		case <-ctx.Done():
		}
	}
}

// ReportRender pushes the outcome of one run of `planewright render`. It adds
// to the cluster's group, so that a failure leaves the last success's time.
func (g *Gateway) ReportRender(id string, took time.Duration, objects int, succeeded bool) error {
	group := g.group("planewright-render", id)
	gauge := func(name, help string, value float64) {
		metric := prometheus.NewGauge(prometheus.GaugeOpts{Name: "planewright_batch_render_" + name, Help: help})
		metric.Set(value)
		group.Collector(metric)
	}
	success := 0.0
	if succeeded {
		success = 1
		gauge("objects", "Objects in the last set that was written.", float64(objects))
		gauge("last_success_timestamp_seconds", "When a run last succeeded.", float64(time.Now().Unix()))
	}
	gauge("success", "Whether the last run succeeded.", success)
	gauge("duration_seconds", "How long the last run took.", took.Seconds())
	return group.Add()
}
