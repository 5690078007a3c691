package apply

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/internal/kube"
	"github.com/planewright/planewright/internal/manifest"
)

// A new CRD is served within moments of being written.
const (
	establishTimeout = 15 * time.Second
	establishPoll    = 100 * time.Millisecond
)

// Execute applies stage by stage, each concurrently, and then prunes. It calls
// done, which may be nil, for one written object at a time. See Err for failures.
func (p *Plan) Execute(ctx context.Context, done func(*Change)) {
	var reporting sync.Mutex
	run := func(stage []*Change, write func(*Change) error, verb string) {
		each(stage, func(c *Change) {
			if err := write(c); err != nil {
				c.fail(verb, err)
				return
			}
			c.due = false
			if done != nil {
				reporting.Lock()
				defer reporting.Unlock()
				done(c)
			}
		})
	}
	for _, stage := range p.stages(func(c *Change) bool { return c.Object != nil }) {
		if p.engine.StopOnError && p.Err() != nil {
			return
		}
		defined := p.definedGroups()
		run(stage, func(c *Change) error { return p.engine.applyOnceServed(ctx, c, defined[identify(c.Ref).Group]) }, "apply")
	}
	// What has left the set may be all that works while its successor is missing.
	if slices.ContainsFunc(p.Changes, func(c *Change) bool { return c.Object != nil && c.Err != nil }) {
		return
	}
	for _, stage := range slices.Backward(p.stages(func(c *Change) bool { return c.Object == nil })) {
		run(stage, func(c *Change) error {
			return p.engine.Client.DeleteAny(ctx, c.resource, c.namespace, c.Ref.Name, c.live.UID)
		}, "delete")
	}
}

func (p *Plan) stages(selected func(*Change) bool) [][]*Change {
	due := slices.DeleteFunc(slices.Clone(p.Changes), func(c *Change) bool { return !c.due || c.Err != nil || !selected(c) })
	stage := func(c *Change) int { return manifest.Stage(c.Ref.Kind) }
	stages := groupBy(due, stage)
	slices.SortFunc(stages, func(a, b []*Change) int { return cmp.Compare(stage(a[0]), stage(b[0])) })
	return stages
}

// definedGroups lists the API groups for which this run has written a CRD.
func (p *Plan) definedGroups() map[string]bool {
	groups := map[string]bool{}
	for _, c := range p.Changes {
		written := c.Action == api.ActionCreate || c.Action == api.ActionUpdate
		if c.Ref.Kind == "CustomResourceDefinition" && written && c.Err == nil {
			_, group, _ := strings.Cut(c.Ref.Name, ".")
			groups[group] = true
		}
	}
	return groups
}

func (e *Engine) applyOnceServed(ctx context.Context, c *Change, justDefined bool) error {
	var err error
	// Running out of time leaves the last attempt's error, which says more.
	_ = wait.PollUntilContextTimeout(ctx, establishPoll, establishTimeout, true, func(context.Context) (bool, error) {
		err = e.apply(ctx, c)
		unserved := errors.Is(err, kube.ErrNotServed) || apierrors.IsNotFound(err) && !kube.IsAbsent(err)
		return !justDefined || !unserved, nil
	})
	return err
}

func (e *Engine) apply(ctx context.Context, c *Change) error {
	if c.resource == (kube.Resource{}) {
		resource, err := e.Client.Discover(ctx, c.Ref.APIVersion, c.Ref.Kind)
		if err != nil {
			return err
		}
		c.locate(resource)
	}
	data, err := manifest.JSON(c.Object)
	if err != nil {
		return err
	}
	if err := e.takeOver(ctx, c); err != nil {
		return err
	}
	stored, err := e.Client.Apply(ctx, c.resource, c.namespace, c.Ref.Name, e.Manager, data)
	if err != nil {
		return err
	}
	if c.live != nil && c.live.ResourceVersion == stored.ResourceVersion {
		c.Action = api.ActionUnchanged
	}
	c.entry = Entry{Ref: c.Ref, UID: stored.UID, Content: digest(data), Fields: e.fieldsDigest(stored)}
	return nil
}
