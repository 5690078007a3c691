package server

import (
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"strings"
	"time"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/internal/fleet"
)

// fleetCall is what the request's headers and query say to the fleet.
func (c *call) fleetCall() fleet.Call {
	list := func(name string) string { return strings.Join(c.request.Header.Values(name), ", ") }
	return fleet.Call{Caller: c.caller, IfMatch: list("If-Match"), IfNoneMatch: list("If-None-Match"), Resume: c.flag("resume")}
}

func (s *Server) planCluster(c *call) error {
	cluster, err := s.readCluster(c)
	if err != nil {
		return err
	}
	outcome, err := s.Fleet.Plan(c.context(), cluster, c.fleetCall())
	if err != nil {
		return err
	}
	return c.sendOutcome(http.StatusOK, outcome)
}

func (s *Server) applyCluster(c *call) error {
	cluster, err := s.readCluster(c)
	if err != nil {
		return err
	}
	if err := c.noteOutput(cluster.Objects); err != nil {
		return err
	}
	return s.applyAndWait(c, func(request fleet.Call) (*api.Outcome, error) {
		return s.Fleet.Apply(c.context(), cluster, request)
	})
}

func (s *Server) rollBack(c *call) error {
	if !c.query.Has("revision") {
		return badQuery(api.Fault{Field: "revision", Detail: "is required; GET /clusters/{id}/revisions lists them"})
	}
	return s.applyAndWait(c, func(request fleet.Call) (*api.Outcome, error) {
		request.Rendered = c.noteOutput
		return s.Fleet.Rollback(c.context(), c.id, c.number("revision"), request)
	})
}

func (s *Server) applyAndWait(c *call, apply func(fleet.Call) (*api.Outcome, error)) error {
	request := c.fleetCall()
	var progress *stream
	if format := c.prefers(typeJSON, typeNDJSON, typeText); format != typeJSON {
		progress = &stream{call: c, format: format}
		request.Progress = progress.report
	}
	started := time.Now()
	outcome, err := apply(request)
	result := "ok"
	if err != nil {
		result = "error"
	}
	s.metrics.applyDuration.WithLabelValues(result).Observe(time.Since(started).Seconds())
	if err != nil {
		return err
	}
	s.recordChanges(c, outcome)

	ready := true
	if timeout, _ := time.ParseDuration(c.query.Get("wait")); timeout > 0 {
		if outcome.Status, err = s.wait(c, timeout, progress); err != nil {
			// The apply stands, so the caller must hear of it.
			outcome.Warnings = append(outcome.Warnings, fmt.Sprintf("the status could not be read: %v", problemOf(err)))
		}
		ready = outcome.Status != nil && outcome.Status.Settled()
	}
	switch {
	case progress != nil:
		progress.finish(outcome, ready)
		return nil
	case ready:
		return c.sendOutcome(http.StatusOK, outcome)
	default:
		return c.sendOutcome(http.StatusAccepted, outcome)
	}
}

// wait gives the call's place to another writer. If too many wait already, or
// the service stops, it ends early with the status as it is.
func (s *Server) wait(c *call, timeout time.Duration, progress *stream) (*api.Status, error) {
	var report func(api.Progress)
	if progress != nil {
		report = progress.report
		defer progress.keepAlive()()
	}
	if c.place.take(c.context(), s.pools.waits) == nil {
		ctx, cancel := context.WithCancel(c.context())
		defer cancel()
		defer context.AfterFunc(s.stopping, cancel)()
		if status, err := s.Fleet.Wait(ctx, c.id, timeout, report); err == nil || ctx.Err() == nil {
			return status, err
		}
	}
	return s.Fleet.Status(c.context(), c.id)
}

func (s *Server) deleteCluster(c *call) error { return s.remove(c, s.Fleet.Delete) }

func (s *Server) purgeData(c *call) error { return s.remove(c, s.Fleet.Purge) }

func (s *Server) remove(c *call, remove func(context.Context, string, fleet.Call) (*api.Outcome, error)) error {
	outcome, err := remove(c.context(), c.id, c.fleetCall())
	if err != nil {
		return err
	}
	s.recordChanges(c, outcome)
	return c.sendOutcome(http.StatusOK, outcome)
}

func (s *Server) recordChanges(c *call, outcome *api.Outcome) {
	changed := 0
	for _, change := range outcome.Changes {
		if change.Action != api.ActionUnchanged && change.Action != api.ActionKeep {
			s.metrics.objectsChanged.WithLabelValues(string(change.Action)).Inc()
			changed++
		}
	}
	c.note(slog.Int("revision", outcome.Revision), slog.Int("changed", changed))
}

func (c *call) sendOutcome(status int, outcome *api.Outcome) error {
	c.setETag(outcome.ETag)
	return c.sendJSON(status, outcome)
}
