package client

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strconv"
	"time"

	"github.com/planewright/planewright/api"
)

// ErrNotReady comes with the outcome of an apply whose wait ended before the
// cluster was ready. The set is applied, and Outcome.Status says what is amiss.
var ErrNotReady = errors.New("the cluster is applied but not ready")

// ApplyOptions are all optional.
type ApplyOptions struct {
	// IfMatch is an ETag from a plan or a status. If the cluster has changed
	// since, the call fails with api.ProblemPreconditionFailed.
	IfMatch string
	// CreateOnly fails in the same way if the cluster exists.
	CreateOnly bool
	// Resume takes up the volumes and keys that a deleted cluster left.
	Resume bool
	// Wait is how long to wait for readiness, up to an hour.
	Wait time.Duration
	// Progress is called for each step. After a retry the steps begin again.
	Progress func(api.Progress)
}

// Unchanged returns the options with the precondition that the cluster is as
// the plan saw it, which may be absent.
func (o ApplyOptions) Unchanged(plan *api.Outcome) ApplyOptions {
	o.IfMatch, o.CreateOnly = plan.ETag, plan.ETag == ""
	return o
}

// PlanOptions are all optional.
type PlanOptions struct {
	// Resume plans an Apply with that option.
	Resume bool
}

// Plan returns what Apply would do, and writes nothing.
func (c *Client) Plan(ctx context.Context, id string, spec Spec, options PlanOptions) (*api.Outcome, error) {
	r := newRequest(http.MethodPost, "plans", id)
	r.repeatable = true
	r.setIf(options.Resume, "resume", "true")
	if err := r.setSpec(spec); err != nil {
		return nil, err
	}
	return c.fetch[api.Outcome](ctx, r)
}

// Apply creates or changes a cluster. With ErrNotReady it still returns the outcome.
func (c *Client) Apply(ctx context.Context, id string, spec Spec, options ApplyOptions) (*api.Outcome, error) {
	r := newRequest(http.MethodPut, "clusters", id, "manifests")
	if err := r.setSpec(spec); err != nil {
		return nil, err
	}
	return c.apply(ctx, r, options)
}

// Rollback applies an earlier revision's spec, and answers as Apply does.
func (c *Client) Rollback(ctx context.Context, id string, revision int, options ApplyOptions) (*api.Outcome, error) {
	r := newRequest(http.MethodPut, "clusters", id, "rollback")
	r.query.Set("revision", strconv.Itoa(revision))
	return c.apply(ctx, r, options)
}

// apply always streams, which also keeps proxies from dropping a long wait.
func (c *Client) apply(ctx context.Context, r *request, options ApplyOptions) (*api.Outcome, error) {
	r.header.Set("Accept", "application/x-ndjson")
	r.setIf(options.Resume, "resume", "true")
	r.setIf(options.Wait != 0, "wait", options.Wait.String())
	r.setIfMatch(options.IfMatch)
	if options.CreateOnly {
		r.header.Set("If-None-Match", "*")
	}
	// A second attempt could fail a precondition that only the first had changed.
	r.repeatable = options.IfMatch == "" && !options.CreateOnly
	var outcome *api.Outcome
	err := c.do(ctx, r, func(response *http.Response) (err error) {
		outcome, err = readEvents(response.Body, func(progress api.Progress) {
			r.begun = true
			// Once applied, a repeat could only undo what someone else did during the wait.
			r.repeatable = r.repeatable && progress.Step != api.StepApplied
			if options.Progress != nil {
				options.Progress(progress)
			}
		})
		return err
	})
	return outcome, err
}

func (r *request) setIfMatch(etag string) {
	if etag != "" {
		r.header.Set("If-Match", etag)
	}
}

func readEvents(stream io.Reader, report func(api.Progress)) (*api.Outcome, error) {
	decoder := json.NewDecoder(stream)
	for {
		var event api.Event
		if err := decoder.Decode(&event); err != nil {
			return nil, noAnswer(err)
		}
		if event.Problem == nil && event.Outcome == nil {
			report(event.Progress)
			continue
		}
		_, _ = io.Copy(io.Discard, stream) // reaching the end lets the connection be used again
		switch {
		case event.Problem != nil:
			return nil, event.Problem
		case event.Step == api.StepUnready:
			return event.Outcome, ErrNotReady
		default:
			return event.Outcome, nil
		}
	}
}

// DeleteOptions are all optional.
type DeleteOptions struct {
	// IfMatch is as in ApplyOptions.
	IfMatch string
}

// Delete removes a control plane, and keeps its volumes and keys.
func (c *Client) Delete(ctx context.Context, id string, options DeleteOptions) (*api.Outcome, error) {
	r := newRequest(http.MethodDelete, "clusters", id, "manifests")
	r.setIfMatch(options.IfMatch)
	return c.fetch[api.Outcome](ctx, r)
}

// Purge removes for good what a deleted cluster left.
func (c *Client) Purge(ctx context.Context, id string, options DeleteOptions) (*api.Outcome, error) {
	r := newRequest(http.MethodDelete, "data", id)
	r.setIfMatch(options.IfMatch)
	return c.fetch[api.Outcome](ctx, r)
}
