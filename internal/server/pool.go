package server

import (
	"cmp"
	"context"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/planewright/planewright/api"
)

const (
	// queueTime lets a burst through; past it, the caller is told to come back.
	queueTime = time.Second

	maxLargeBodies = 4
	maxHeavyBodies = 1
	maxWaits       = 512
)

// pools keep each kind of work from starving the others.
type pools struct {
	renders, reads, writes, waits, releases *pool
	largeBodies, heavyBodies, largeAnswers  *pool
}

func newPools(options Options, inFlight *prometheus.GaugeVec) pools {
	sized := func(name string, size int, patience time.Duration) *pool {
		return &pool{name: name, places: make(chan struct{}, size), patience: patience, inFlight: inFlight.WithLabelValues(name)}
	}
	renders := cmp.Or(options.MaxRenders, DefaultMaxRenders)
	operations := cmp.Or(options.MaxOperations, DefaultMaxOperations)
	return pools{
		renders:     sized("render", renders, queueTime),
		reads:       sized("read", operations, queueTime),
		writes:      sized("write", operations, queueTime),
		waits:       sized("wait", maxWaits, 0),
		releases:    sized("release", renders, queueTime),
		largeBodies: sized("large-body", maxLargeBodies, queueTime),
		heavyBodies: sized("heavy-body", maxHeavyBodies, queueTime),
		// A queue of large answers would be the memory that this pool bounds.
		largeAnswers: sized("large-answer", renders, 0),
	}
}

type pool struct {
	name   string
	places chan struct{}
	// patience is how long a call queues for a place.
	patience time.Duration
	inFlight prometheus.Gauge
}

// place is a call's seat in at most one pool.
type place struct{ pool *pool }

func (p *place) take(ctx context.Context, in *pool) error {
	p.leave()
	select {
	case in.places <- struct{}{}:
	default:
		select {
		case in.places <- struct{}{}:
		case <-time.After(in.patience):
			problem := api.ProblemOverloaded.New("too many " + in.name + " calls are under way; nothing was done")
			problem.RetryAfter = queueTime
			return problem
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	p.pool = in
	in.inFlight.Inc()
	return nil
}

func (p *place) leave() {
	if p.pool != nil {
		p.pool.inFlight.Dec()
		<-p.pool.places
		p.pool = nil
	}
}
