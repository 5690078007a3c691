package keeper

import (
	"context"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
)

const (
	firstRetry = 100 * time.Millisecond
	lastRetry  = 30 * time.Second
	// settleTime lets the events of one apply become one pass.
	settleTime = 20 * time.Millisecond
)

// dutyID orders the duties' problems, causes first.
type dutyID int

const (
	keysDuty dutyID = iota
	versionDuty
	guestDuty
	dutyCount
)

// duty is work that is done again when its inputs change, when it failed, and from time to time.
type duty struct {
	id    dutyID
	pass  func(context.Context, *report) error
	woken chan struct{}
}

func newDuty(id dutyID, pass func(context.Context, *report) error) *duty {
	return &duty{id: id, pass: pass, woken: make(chan struct{}, 1)}
}

// wake asks for a pass that starts after this call.
func (d *duty) wake() {
	select {
	case d.woken <- struct{}{}:
	default:
	}
}

func (d *duty) run(ctx context.Context, board *board, resync time.Duration) {
	for retry := firstRetry; ; {
		// Jitter keeps a fleet's keepers from falling into step.
		found := &report{again: wait.Jitter(resync*9/10, 0.1)}
		found.err = d.pass(ctx, found)
		if ctx.Err() != nil {
			return
		}
		if posted := board.post(ctx, d.id, found); posted && found.err == nil {
			retry = firstRetry
		} else {
			found.within(wait.Jitter(retry, 0.1))
			retry = min(retry*2, lastRetry)
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(found.again):
		case <-d.woken:
			retry = firstRetry
			time.Sleep(settleTime)
			select {
			case <-d.woken:
			default:
			}
		}
	}
}

// report is what one pass found. Each duty fills in its own share.
type report struct {
	err error
	// again is the time until the next pass, unless something wakes the duty.
	again time.Duration
	// cluster and configDigest are those of the configuration that the pass worked from.
	cluster, configDigest string

	earliestExpiry time.Time
	indexDigest    string
	waiting        map[string]string
	kept           []string
}

func (r *report) within(limit time.Duration) { r.again = min(r.again, limit) }
