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
	renders, reads, writes, waits, largeBodies, heavyBodies *pool
}

func newPools(options Options, inFlight *prometheus.GaugeVec) pools {
	sized := func(name string, size int) *pool {
		return &pool{name: name, places: make(chan struct{}, size), inFlight: inFlight.WithLabelValues(name)}
	}
	operations := cmp.Or(options.MaxOperations, DefaultMaxOperations)
	return pools{
		renders:     sized("render", cmp.Or(options.MaxRenders, DefaultMaxRenders)),
		reads:       sized("read", operations),
		writes:      sized("write", operations),
		waits:       sized("wait", maxWaits),
		largeBodies: sized("large-body", maxLargeBodies),
		heavyBodies: sized("heavy-body", maxHeavyBodies),
	}
}

type pool struct {
	name     string
	places   chan struct{}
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
		case <-time.After(queueTime):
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
