package fleet

import (
	"context"
	"errors"
	"time"

	"github.com/planewright/planewright/api"
)

// Wait returns a cluster's status once it has settled, has been deleted, or the time is up.
// It holds no lock, and sits out failures of the management cluster. Progress may be nil.
func (f *Fleet) Wait(ctx context.Context, id string, timeout time.Duration, progress func(api.Progress)) (*api.Status, error) {
	const shortestPause, longestPause = 200 * time.Millisecond, 2 * time.Second
	narrator := narrator{call: Call{Progress: progress}, said: map[string]string{}}
	var last *api.Status
	for start := time.Now(); ; {
		status, err := f.Status(ctx, id)
		if sorted, ok := errors.AsType[*Error](err); err == nil {
			last = status
			narrator.tell(status)
		} else if !ok || sorted.Kind != Upstream && sorted.Kind != Unavailable {
			return nil, err
		}
		left := timeout - time.Since(start)
		if last != nil && (left <= 0 || last.Settled() || last.State == api.StateDeleted) {
			return last, nil
		}
		if left <= 0 {
			return nil, err
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(min(left, longestPause, max(shortestPause, time.Since(start)/20))):
		}
	}
}

// narrator reports what has changed since the last status.
type narrator struct {
	call Call
	said map[string]string
}

func (n narrator) tell(status *api.Status) {
	for _, c := range status.Components {
		switch {
		case !c.Ready:
			n.say(c.Name, api.Progress{Step: api.StepWaiting, Component: c.Name, Message: c.Name + ": " + c.Message})
		case c.Replicas == 0:
			n.say(c.Name, api.Progress{Step: api.StepReady, Component: c.Name, Message: c.Name + " has stopped"})
		default:
			n.say(c.Name, api.Progress{Step: api.StepReady, Component: c.Name, Message: c.Name + " is ready"})
		}
	}
	for _, missing := range status.Missing {
		what := missing.Kind + " " + missing.Name
		n.say(what, api.Progress{Step: api.StepWaiting, Message: what + " is missing, or lacks a key: " + missing.Reason})
	}
	for _, problem := range status.Problems {
		n.say("", api.Progress{Step: api.StepWaiting, Message: oneLine(problem)})
	}
}

func (n narrator) say(topic string, progress api.Progress) {
	if n.said[topic] != progress.Message {
		n.said[topic] = progress.Message
		n.call.report(progress)
	}
}
