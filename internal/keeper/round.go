package keeper

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/internal/apply"
	"github.com/planewright/planewright/internal/guest"
	"github.com/planewright/planewright/internal/kube"
)

const (
	fieldManager      = "planewright-keeper"
	concurrentBundles = 4
	// A bundle that waits is looked at more often than others, and soon after
	// a write, which may have been the CRD that it waits for.
	waitingPoll    = 10 * time.Second
	afterWritePoll = time.Second
)

// round is one attempt to deliver every bundle.
type round struct {
	*cargo
	client *kube.Client
	board  *board
	log    *slog.Logger

	outcomes map[string]outcome
}

// outcome is what became of one bundle.
type outcome struct {
	err   error
	wrote bool
	kept  []string
}

// waitError names what a bundle is held back for, which is no failure.
type waitError string

func (w waitError) Error() string { return "waiting for " + string(w) }

func (r *round) run(ctx context.Context, found *report) error {
	r.outcomes = map[string]outcome{}
	for pending := r.deliveries; len(pending) > 0; {
		var due, later []guest.Delivery
		for _, delivery := range pending {
			if len(r.unapplied(delivery.After)) == 0 {
				due = append(due, delivery)
			} else {
				later = append(later, delivery)
			}
		}
		if len(due) == 0 {
			for _, delivery := range later {
				r.outcomes[delivery.Name] = outcome{err: waitError("bundle " + strings.Join(r.unapplied(delivery.After), ", "))}
			}
			break
		}
		r.deliverAll(ctx, due)
		pending = later
	}
	r.deliverAll(ctx, r.inventory.departed(r.deliveries))
	return r.summarize(found)
}

func (r *round) unapplied(bundles []string) []string {
	return slices.DeleteFunc(slices.Clone(bundles), func(name string) bool {
		result, tried := r.outcomes[name]
		return tried && result.err == nil
	})
}

func (r *round) deliverAll(ctx context.Context, deliveries []guest.Delivery) {
	var group errgroup.Group
	group.SetLimit(concurrentBundles)
	outcomes := make([]outcome, len(deliveries))
	for i, delivery := range deliveries {
		group.Go(func() error {
			outcomes[i] = r.deliver(ctx, delivery)
			return nil
		})
	}
	_ = group.Wait() // each outcome has its own error
	for i, delivery := range deliveries {
		r.outcomes[delivery.Name] = outcomes[i]
	}
}

func (r *round) deliver(ctx context.Context, delivery guest.Delivery) outcome {
	if err := r.checkTerms(ctx, delivery.Terms); err != nil {
		return outcome{err: err}
	}
	objects, err := r.filled(ctx, delivery)
	if err != nil {
		return outcome{err: err}
	}
	engine := apply.Engine{Client: r.client, Manager: fieldManager}
	plan, err := engine.Sync(ctx, apply.Request{
		Objects:   objects,
		Inventory: r.inventory.of(delivery.Name),
		Save: func(ctx context.Context, applied apply.Inventory) error {
			return r.inventory.save(ctx, delivery.Name, applied)
		},
	})
	if err != nil {
		return outcome{err: err}
	}
	result := outcome{err: r.redacted(plan.Err())}
	for _, ref := range plan.Kept() {
		result.kept = append(result.kept, ref.String())
	}
	for _, change := range plan.Changes {
		// Nothing is pruned while an object of the bundle fails.
		skipped := change.Action == api.ActionDelete && result.err != nil
		if change.Err == nil && !skipped && change.Action != api.ActionUnchanged && change.Action != api.ActionKeep {
			result.wrote = true
			r.log.Info("changed the guest", "bundle", delivery.Name, "action", change.Action, "object", change.Ref.String(), "drift", change.Drifted)
		}
	}
	return result
}

func (r *round) checkTerms(ctx context.Context, terms guest.Terms) error {
	if terms.AfterVersion != "" {
		if reached, err := r.board.reached(ctx, terms.AfterVersion); err != nil {
			return err
		} else if !reached {
			return waitError("all API servers to run " + terms.AfterVersion)
		}
	}
	var missing []string
	for _, name := range terms.Requires {
		if served, err := r.client.Serves(ctx, name); err != nil {
			return err
		} else if !served {
			missing = append(missing, name)
		}
	}
	if len(missing) > 0 {
		return waitError("the guest to serve " + strings.Join(missing, ", "))
	}
	return nil
}

func (r *round) summarize(found *report) error {
	var failures []error
	wrote := false
	found.waiting = map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(r.outcomes)) {
		result := r.outcomes[name]
		wrote, found.kept = wrote || result.wrote, append(found.kept, result.kept...)
		if reason, waits := errors.AsType[waitError](result.err); waits {
			found.waiting[name] = string(reason)
		} else if result.err != nil {
			failures = append(failures, fmt.Errorf("bundle %s: %w", name, result.err))
		}
	}
	if len(found.waiting) > 0 {
		found.within(waitingPoll)
		if wrote {
			found.within(afterWritePoll)
		}
	}
	return errors.Join(failures...)
}
