package server

import (
	"fmt"
	"log/slog"
	"net/http"
	"strings"
	"sync"
	"time"
	"unicode"

	"github.com/planewright/planewright/api"
)

// keepAliveInterval is well within the minute after which proxies drop a silent connection.
const keepAliveInterval = 20 * time.Second

// stream sends progress as it happens. The status goes out with the first
// line, so whatever is refused before then keeps its own.
type stream struct {
	call   *call
	format string
	mutex  sync.Mutex
}

func (s *stream) report(progress api.Progress) { s.send(api.Event{Progress: progress}) }

// keepAlive breaks long silences until the returned function is called.
func (s *stream) keepAlive() (stop func()) {
	stopped := make(chan struct{})
	var beating sync.WaitGroup
	beating.Go(func() {
		for {
			select {
			case <-stopped:
				return
			case <-time.After(keepAliveInterval):
				s.report(api.Progress{Step: api.StepWaiting, Message: "still waiting"})
			}
		}
	})
	return func() {
		close(stopped)
		beating.Wait()
	}
}

func (s *stream) finish(outcome *api.Outcome, ready bool) {
	last := api.Progress{Step: api.StepDone, Message: fmt.Sprintf("revision %d is applied", outcome.Revision)}
	switch {
	case !ready:
		last.Step = api.StepUnready
		last.Message += " but not ready" + obstacles(outcome.Status)
	case outcome.Status != nil:
		last.Message += "; the cluster is " + strings.ToLower(string(outcome.Status.State))
	}
	if s.format == typeText {
		for _, warning := range outcome.Warnings {
			s.report(api.Progress{Step: "warning", Message: warning})
		}
	}
	s.call.note(slog.String("step", string(last.Step)))
	s.send(api.Event{Progress: last, Outcome: outcome})
}

func obstacles(status *api.Status) string {
	if status == nil {
		return ""
	}
	var text strings.Builder
	for _, component := range status.Components {
		if !component.Ready {
			fmt.Fprintf(&text, "; %s: %s", component.Name, component.Message)
		}
	}
	for _, problem := range status.Problems {
		text.WriteString("; " + problem)
	}
	return text.String()
}

func (s *stream) fail(problem *api.Problem) {
	s.send(api.Event{Step: api.StepFailed, Message: problem.Error(), Problem: problem})
}

func (s *stream) send(event api.Event) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	c := s.call
	if c.stream == nil {
		c.stream = s
		c.header().Set("X-Accel-Buffering", "no")
		c.begin(http.StatusOK, s.format)
	}
	var line []byte
	if s.format == typeText {
		line = fmt.Appendf(nil, "%5.1fs  %-8s %s\n", time.Since(c.started).Seconds(), event.Step, oneLine(event.Message))
	} else {
		line, _ = encodeJSON(event) // our own types always encode
	}
	c.write(line)
	_ = http.NewResponseController(c.writer).Flush() // as in write
	// A deadline that passed during a silence could not be extended.
	c.writeBy(time.Time{})
}

// oneLine keeps a container's last words from forging a line or driving the terminal.
func oneLine(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsPrint(r) {
			return r
		}
		return ' '
	}, text)
}
