// Package apply makes a cluster hold a set of objects, by server-side apply.
// It writes only what has changed or drifted, prunes only what its inventory
// records, and never deletes an object in order to make it anew.
package apply

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/planewright/planewright/internal/kube"
	"github.com/planewright/planewright/internal/manifest"
)

// concurrency bounds the calls that one plan has in flight.
const concurrency = 16

// Engine applies sets to one cluster.
type Engine struct {
	Client *kube.Client
	// Manager is the field manager. Renaming it would strand the fields of the old name.
	Manager string
	// Exclusive counts fields that people add with kubectl as drift, and removes them.
	Exclusive bool
	// StopOnError starts no later stage once an object has failed.
	// Without it the other objects go on. Either way nothing is then pruned.
	StopOnError bool
}

// Request says what the cluster should hold.
type Request struct {
	Objects manifest.Set
	// Hold lists objects that are neither applied nor pruned this time.
	Hold []manifest.Ref
	// Inventory is the last one saved.
	Inventory Inventory
	// Vacant says that none of the objects can exist yet, which saves looking.
	Vacant bool
	// Save stores an inventory. Sync calls it before the first write, so that a
	// run that is killed leaves nothing unrecorded, and again after the last.
	Save func(context.Context, Inventory) error
}

// Sync plans and executes. Its error is about the run as a whole: see Plan.Err for single objects.
func (e *Engine) Sync(ctx context.Context, request Request) (*Plan, error) {
	plan, err := e.Plan(ctx, request)
	if err != nil {
		return nil, err
	}
	saved := request.Inventory
	save := func() error {
		current := plan.Inventory()
		if slices.Equal(current.Entries, saved.Entries) {
			return nil
		}
		if err := request.Save(ctx, current); err != nil {
			return fmt.Errorf("save the inventory: %w", err)
		}
		saved = current
		return nil
	}
	if err := save(); err != nil {
		return nil, err
	}
	plan.Execute(ctx, nil)
	return plan, save()
}

// ErrTerminating means that an object of the set is being deleted, so that applying it would not last.
var ErrTerminating = errors.New("it is being deleted, and can be made again once it has gone")

// ObjectError is a failure with one object.
type ObjectError struct {
	Verb string
	Ref  manifest.Ref
	Err  error
}

func (e *ObjectError) Error() string { return fmt.Sprintf("%s %s: %v", e.Verb, e.Ref, e.Err) }

func (e *ObjectError) Unwrap() error { return e.Err }

func each[T any](items []T, do func(T)) {
	var group errgroup.Group
	group.SetLimit(concurrency)
	for _, item := range items {
		group.Go(func() error { do(item); return nil })
	}
	_ = group.Wait() // do records its own failures
}
