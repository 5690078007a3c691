package server

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"

	"github.com/planewright/planewright/api"
)

// statusCallerGone is nginx's code for a caller that hung up. It keeps such
// calls out of the count of failures.
const statusCallerGone = 499

// fail answers with the problem that err stands for.
func (c *call) fail(err error) {
	if errors.Is(err, context.Canceled) && c.context().Err() != nil {
		c.begin(statusCallerGone, typeProblem)
		return
	}
	problem := problemOf(err)
	problem.RequestID = c.requestID
	c.note(slog.String("problem", string(problem.Type)))
	if problem.Status >= http.StatusInternalServerError {
		c.note(slog.String("error", err.Error()))
	}
	if problem.Type == api.ProblemBusy || problem.Type == api.ProblemOverloaded {
		c.header().Set("Retry-After", "1")
	}
	body, _ := encodeJSON(problem) // strings and numbers always encode
	c.send(problem.Status, typeProblem, body)
}

func problemOf(err error) *api.Problem {
	var (
		problem    *api.Problem
		faults     api.Faults
		unreadable *api.UnreadableError
	)
	switch {
	case errors.As(err, &problem):
		return problem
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
	default:
		return api.ProblemInternal.New("the service's audit log has the cause, under this request's id")
	}
}

func summary(faults api.Faults) string {
	if len(faults) == 1 {
		return "the request has a fault"
	}
	return fmt.Sprintf("the request has %d faults", len(faults))
}
