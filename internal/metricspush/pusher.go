// Package metricspush copies a component's metrics to a Pushgateway in the
// guest, through the API server's service proxy.
package metricspush

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"runtime/debug"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
)

const (
	// textFormat is the one that every gateway reads, and so can be passed on unparsed.
	textFormat = "text/plain; version=0.0.4"
	// shutdownTimeout bounds both the last push and the deletion after it.
	shutdownTimeout = 5 * time.Second
	// pushTimeout is generous, since an API server's metrics are megabytes.
	pushTimeout = time.Minute
)

// Pusher holds the options of `planewright metrics-pusher`.
type Pusher struct {
	// Kubeconfig and CAFile are read again for every push.
	Kubeconfig, CAFile string
	// SourceURL is scraped directly, and SourcePath on the API server. Give one.
	SourceURL, SourcePath string
	// DestinationPath is the job's path on the API server.
	DestinationPath string
	// Instance tells this replica's group from the others of the job.
	Instance  string
	Frequency time.Duration
}

// Run pushes until ctx ends, then deletes the group. It fails only on bad
// options: a sidecar that exits would take its pod out of service.
func (p Pusher) Run(ctx context.Context, log *slog.Logger) error {
	if err := p.validate(); err != nil {
		return err
	}
	// A push that is under way may finish, so that it cannot land after the deletion.
	pushing, abort := context.WithCancel(context.WithoutCancel(ctx))
	defer abort()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(shutdownTimeout, abort) })()

	delivering := false
	wait.NonSlidingUntilWithContext(ctx, func(context.Context) {
		err := p.push(pushing)
		if err != nil {
			log.Warn("push failed", "error", err)
		} else if !delivering {
			log.Info("pushing", "group", p.group(), "every", p.Frequency)
		}
		delivering = err == nil
		// Idle until the next push, the process need not hold on to its garbage.
		debug.FreeOSMemory()
	}, p.Frequency)

	if err := p.deleteGroup(context.WithoutCancel(ctx)); err != nil {
		log.Warn("the group stays on the gateway", "group", p.group(), "error", err)
	}
	return nil
}

func (p Pusher) validate() error {
	source, err := url.Parse(p.SourceURL)
	switch {
	case p.Kubeconfig == "":
		return errors.New("--kubeconfig is required")
	case (p.SourceURL == "") == (p.SourcePath == ""):
		return errors.New("give one of --source-url and --source-path")
	case p.SourceURL != "" && (err != nil || source.Host == "" || source.Scheme != "http" && source.Scheme != "https"):
		return errors.New("--source-url must be an http or https URL")
	case p.SourcePath != "" && !strings.HasPrefix(p.SourcePath, "/"):
		return errors.New("--source-path must start with /")
	case !strings.HasPrefix(p.DestinationPath, "/") || !strings.Contains(p.DestinationPath, "/metrics/job/"):
		return errors.New("--destination-path must be like /api/v1/namespaces/NAMESPACE/services/NAME:PORT/proxy/metrics/job/JOB")
	case p.Instance == "" || strings.Contains(p.Instance, "/") || strings.Trim(p.Instance, ".") == "":
		return errors.New("--instance must be a name without /")
	case p.Frequency <= 0:
		return errors.New("--frequency must be positive")
	}
	return nil
}

func (p Pusher) group() string {
	return strings.TrimSuffix(p.DestinationPath, "/") + "/instance/" + url.PathEscape(p.Instance)
}

// push streams the scrape into a PUT, which replaces the whole group. If the
// scrape breaks off, so does the request, and the gateway keeps what it had.
func (p Pusher) push(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, pushTimeout)
	defer cancel()
	guest, err := connect(p.Kubeconfig)
	if err != nil {
		return err
	}
	source, address := guest, p.SourcePath
	if p.SourceURL != "" {
		source, address = guest.component(p.CAFile), p.SourceURL
	}
	metrics, err := source.call(ctx, http.MethodGet, address, nil)
	if err != nil {
		return fmt.Errorf("scrape: %w", err)
	}
	defer metrics.Close()
	answer, err := guest.call(ctx, http.MethodPut, p.group(), metrics)
	if err != nil {
		return err
	}
	return answer.Close()
}

// deleteGroup tries for a while, since the API server that it first reaches may be stopping too.
func (p Pusher) deleteGroup(ctx context.Context) error {
	guest, err := connect(p.Kubeconfig)
	if err != nil {
		return err
	}
	var last error
	_ = wait.PollUntilContextTimeout(ctx, shutdownTimeout/10, shutdownTimeout, true, func(ctx context.Context) (bool, error) {
		answer, err := guest.call(ctx, http.MethodDelete, p.group(), nil)
		if last = err; err == nil {
			last = answer.Close()
		}
		return last == nil, nil
	})
	return last
}
