package server

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"net/http"
	"strconv"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/internal/addon"
	"github.com/planewright/planewright/internal/fleet"
	"github.com/planewright/planewright/internal/release"
)

// statusCallerGone is nginx's code for a caller that hung up. It keeps such
// calls out of the count of failures.
const statusCallerGone = 499

// fail answers with the problem that err stands for.
func (c *call) fail(err error) {
	if errors.Is(err, context.Canceled) && c.request.Context().Err() != nil {
		if c.stream == nil {
			c.begin(statusCallerGone, typeProblem)
		}
		return
	}
	problem := problemOf(err)
	problem.RequestID = c.requestID
	c.note(slog.String("problem", string(problem.Type)))
	if problem.Status >= http.StatusInternalServerError {
		c.note(slog.String("error", err.Error()))
	}
	if c.stream != nil {
		c.stream.fail(problem)
		// Counted as the failure that it is, though the caller has seen a 200.
		c.status = problem.Status
		return
	}
	if problem.RetryAfter > 0 {
		c.header().Set("Retry-After", strconv.Itoa(int(math.Ceil(problem.RetryAfter.Seconds()))))
	}
	body, _ := encodeJSON(problem) // strings and numbers always encode
	c.send(problem.Status, typeProblem, body)
}

func problemOf(err error) *api.Problem {
	var (
		problem    *api.Problem
		fleetError *fleet.Error
		faults     api.Faults
		unreadable *api.UnreadableError
	)
	switch {
	case errors.As(err, &problem):
		return problem
	case errors.As(err, &fleetError):
		return fleetProblem(fleetError)
	case errors.As(err, &faults):
		problem = api.ProblemInvalid.New(summary(faults))
		problem.Errors = faults
		return problem
	case errors.As(err, &unreadable):
		return api.ProblemUnreadable.New(unreadable.Reason)
	case errors.Is(err, api.ErrTooLarge):
		return api.ProblemTooLarge.New(api.ErrTooLarge.Error())
	case errors.Is(err, context.DeadlineExceeded):
		return api.ProblemTimeout.New(err.Error())
	case errors.Is(err, release.ErrUnavailable):
		return api.ProblemUpstream.New(err.Error())
	case errors.Is(err, addon.ErrUnknown):
		return api.ProblemNotFound.New(err.Error())
	default:
		return api.ProblemInternal.New("the service's audit log has the cause, under this request's id")
	}
}

func fleetProblem(err *fleet.Error) *api.Problem {
	kind := api.ProblemUpstream
	switch {
	case err.Kind == fleet.NotFound:
		kind = api.ProblemNotFound
	case err.Kind == fleet.Busy:
		kind = api.ProblemBusy
	case err.Kind == fleet.Refused:
		kind = api.ProblemRefused
	case err.Kind == fleet.Stale:
		kind = api.ProblemPreconditionFailed
	case errors.Is(err, context.DeadlineExceeded):
		kind = api.ProblemTimeout
	case err.Kind == fleet.Unavailable:
		kind = api.ProblemUnavailable
	}
	problem := kind.New(err.Detail)
	problem.Errors, problem.RetryAfter = err.Faults, err.RetryAfter
	return problem
}

func summary(faults api.Faults) string {
	if len(faults) == 1 {
		return "the request has a fault"
	}
	return fmt.Sprintf("the request has %d faults", len(faults))
}
