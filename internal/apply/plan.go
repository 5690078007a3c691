package apply

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/types"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/internal/kube"
	"github.com/planewright/planewright/internal/manifest"
)

// Plan is what it takes to get from the live objects to a set and, once executed, what came of it.
type Plan struct {
	// Changes has the set's objects in their order, then those that have left it.
	Changes []*Change

	engine *Engine
	held   []Entry
}

// Change is the fate of one object.
type Change struct {
	Ref    manifest.Ref
	Action api.Action
	// Err is an *ObjectError if the object could not be read or written.
	Err error
	// Object is nil for one that has left the set.
	Object manifest.Object
	// Drifted says that the object was edited or deleted since it was applied.
	Drifted bool
	// Before and After are set by Preview.
	Before, After map[string]any

	// resource is the zero value while the kind is not served.
	resource  kube.Resource
	namespace string
	live      *kube.Metadata
	entry     Entry
	// due says that a write is still to be made.
	due bool
}

// Plan compares the request with the live objects. It writes nothing.
func (e *Engine) Plan(ctx context.Context, request Request) (*Plan, error) {
	if err := request.Inventory.check(); err != nil {
		return nil, err
	}
	plan := &Plan{engine: e}
	known := make(map[identity]*Change, len(request.Objects)+len(request.Hold))
	for _, ref := range request.Hold {
		known[identify(ref)] = nil
	}
	for _, object := range request.Objects {
		change := &Change{Ref: manifest.RefOf(object), Object: object}
		known[identify(change.Ref)] = change
		plan.Changes = append(plan.Changes, change)
	}
	for _, entry := range request.Inventory.Entries {
		switch change, listed := known[identify(entry.Ref)]; {
		case change != nil:
			change.entry = entry
		case listed:
			plan.held = append(plan.held, entry)
		default:
			plan.Changes = append(plan.Changes, &Change{Ref: entry.Ref, entry: entry})
		}
	}
	e.observe(ctx, plan.Changes, request.Vacant)
	if err := ctx.Err(); err != nil {
		return nil, err
	}

	// The same object can have two names here, as a cluster-scoped one with and without a namespace.
	wanted := map[types.UID]bool{}
	for _, entry := range plan.held {
		wanted[entry.UID] = true
	}
	for _, change := range plan.Changes {
		if change.Object == nil {
			e.judgeLeftover(change, wanted)
			continue
		}
		data, err := manifest.JSON(change.Object)
		if err != nil {
			return nil, err
		}
		if e.judge(change, digest(data)); change.live != nil {
			wanted[change.live.UID] = true
		}
	}
	plan.Changes = slices.DeleteFunc(plan.Changes, func(c *Change) bool { return c.Action == "" })
	return plan, nil
}

// judge takes the digest of the object's JSON.
func (e *Engine) judge(c *Change, content string) {
	annotations := c.Object.GetAnnotations()
	sameContent := c.entry.Content == content
	c.entry.Ref, c.Action = c.Ref, api.ActionUnchanged
	if c.Err != nil {
		return
	}
	if c.live == nil || c.live.UID != c.entry.UID {
		c.Drifted, c.entry = c.entry.Content != "", Entry{Ref: c.Ref}
	}
	switch {
	case c.live == nil:
		c.Action, c.due = api.ActionCreate, true
	case c.live.DeletionTimestamp != nil:
		c.Action = api.ActionCreate
		c.fail("apply", ErrTerminating)
	case annotations[manifest.CreateOnly] == "true":
	case !sameContent || c.entry.UID == "":
		c.Action, c.due = api.ActionUpdate, true
	case annotations[manifest.AllowDrift] == "true":
	case c.entry.Fields != e.fieldsDigest(c.live) || len(e.intruders(c, c.live.ManagedFields)) > 0:
		c.Action, c.due, c.Drifted = api.ActionUpdate, true, true
	}
	if c.due {
		c.entry.Content, c.entry.Fields = "", ""
	}
}

// judgeLeftover leaves Action empty for an entry that is to be forgotten.
func (e *Engine) judgeLeftover(c *Change, wanted map[types.UID]bool) {
	switch {
	case c.Err != nil:
		c.Action = api.ActionDelete
	case c.live == nil || wanted[c.live.UID]:
	case c.entry.UID != "" && c.entry.UID != c.live.UID:
	case c.entry.UID == "" && e.ownFields(c.live.ManagedFields) == nil: // the run was cut short before this write
	case holdsData(c.Ref) || c.live.Annotations[manifest.Keep] == "true":
		c.Action = api.ActionKeep
	default:
		c.Action, c.due = api.ActionDelete, true
	}
}

// holdsData reports whether deleting an object would take with it data that no set can restore.
func holdsData(ref manifest.Ref) bool {
	switch identify(ref).String() {
	case "Namespace", "PersistentVolume", "PersistentVolumeClaim", "CustomResourceDefinition.apiextensions.k8s.io":
		return true
	}
	return false
}

func (c *Change) fail(verb string, err error) {
	c.Err = &ObjectError{Verb: verb, Ref: c.Ref, Err: err}
}

// Writes reports whether executing the plan would write anything.
func (p *Plan) Writes() bool {
	return slices.ContainsFunc(p.Changes, func(c *Change) bool { return c.due })
}

// Inventory is true of the cluster however far the plan's execution gets from here.
// Store it before Execute, and again after.
func (p *Plan) Inventory() Inventory {
	entries := make([]Entry, 0, len(p.Changes)+len(p.held))
	for _, c := range p.Changes {
		if pruned := c.Action == api.ActionDelete && !c.due && c.Err == nil; !pruned {
			entries = append(entries, c.entry)
		}
	}
	return Inventory{Format: InventoryFormat, Entries: append(entries, p.held...)}
}

// Kept lists the objects that have left the set but hold data, and so stay.
func (p *Plan) Kept() []manifest.Ref {
	var kept []manifest.Ref
	for _, c := range p.Changes {
		if c.Action == api.ActionKeep {
			kept = append(kept, c.Ref)
		}
	}
	return kept
}

// Err joins the failures of single objects, the first few in full.
func (p *Plan) Err() error {
	const shown = 5
	var failures []error
	for _, c := range p.Changes {
		if c.Err != nil {
			failures = append(failures, c.Err)
		}
	}
	if more := len(failures) - shown; more > 0 {
		failures = append(failures[:shown], fmt.Errorf("and %d more objects", more))
	}
	return errors.Join(failures...)
}
