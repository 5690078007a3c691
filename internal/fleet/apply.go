package fleet

import (
	"context"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/internal/apply"
	"github.com/planewright/planewright/internal/manifest"
	"github.com/planewright/planewright/internal/pki"
	"github.com/planewright/planewright/internal/pki/keystore"
	"github.com/planewright/planewright/internal/render"
)

// proposal is a rendered cluster on its way into a site.
type proposal struct {
	*site
	cluster *render.Cluster
	call    Call
	// content is the revision that it would make, and wanted its workloads.
	content *revisionContent
	wanted  []workload

	plan *apply.Plan
	// tried says that the plan was made with the service's full rights.
	tried    bool
	warnings []string
}

// Apply makes the management cluster hold a rendered cluster. Once it has begun
// to write it goes on even if the context ends. After any failure, the same call finishes the work.
func (f *Fleet) Apply(ctx context.Context, cluster *render.Cluster, call Call) (*api.Outcome, error) {
	s, err := f.survey(ctx, cluster.ID)
	if err != nil {
		return nil, err
	}
	return s.apply(ctx, cluster, call, 0)
}

// Rollback renders the spec of an earlier revision and applies it as a new one.
func (f *Fleet) Rollback(ctx context.Context, id string, revision int, call Call) (*api.Outcome, error) {
	if revision < 1 {
		return nil, api.Faults{{Field: "revision", Detail: "must be the number of a revision, from 1"}}
	}
	s, err := f.survey(ctx, id)
	if err != nil {
		return nil, err
	}
	if !s.exists() {
		return nil, s.notFound()
	}
	spec, _, err := s.readRevision(ctx, revision)
	if err != nil {
		return nil, err
	}
	spec.DeletionProtection = s.record.DeletionProtection
	cluster, err := f.renderer.Render(ctx, id, spec)
	if err == nil && call.Rendered != nil {
		err = call.Rendered(cluster.Objects)
	}
	if err != nil {
		return nil, err
	}
	return s.apply(ctx, cluster, call, revision)
}

func (s *site) apply(ctx context.Context, cluster *render.Cluster, call Call, rollbackOf int) (*api.Outcome, error) {
	if err := s.checkUnlocked(); err != nil {
		return nil, err
	}
	p, err := s.propose(ctx, cluster, call)
	if err != nil {
		return nil, err
	}
	created := !s.exists() || s.record.Phase == applying && s.record.Replaces == ""
	if !p.idle() {
		if s.home == nil {
			if err := s.createNamespace(ctx, namespaceOf(cluster.Objects)); err != nil {
				return nil, err
			}
		}
		if err := s.locked(ctx, func(ctx context.Context) error { return p.write(ctx, created, rollbackOf) }); err != nil {
			return nil, err
		}
	}
	outcome := p.outcome(ctx)
	outcome.Revision, outcome.Created = s.record.Revision, created
	call.report(api.Progress{Step: api.StepApplied, Message: fmt.Sprintf("revision %d is applied: %s", outcome.Revision, tally(outcome.Changes))})
	return outcome, nil
}

func namespaceOf(set manifest.Set) *corev1.Namespace {
	return set[slices.IndexFunc(set, func(o manifest.Object) bool { return manifest.RefOf(o).Kind == "Namespace" })].(*corev1.Namespace)
}

// propose runs every check that needs no write, and plans as far as the service's rights allow.
func (s *site) propose(ctx context.Context, cluster *render.Cluster, call Call) (p *proposal, err error) {
	p = &proposal{site: s, cluster: cluster, call: call, wanted: workloadsOf(cluster.Objects), warnings: slices.Clone(cluster.Warnings)}
	if err := p.checkPolicy(); err != nil {
		return nil, err
	}
	if p.content, err = contentOf(cluster); err != nil {
		return nil, err
	}
	if err := p.admit(); err != nil {
		return nil, err
	}
	if p.tried = s.home == nil || s.accessible(); p.tried {
		if err := p.compare(ctx); err != nil || p.idle() {
			return p, err
		}
	}
	if err := p.guard(ctx); err != nil {
		return nil, err
	}
	if s.accessible() {
		return p, p.rehearse(ctx)
	}
	return p, nil
}

func (p *proposal) admit() error {
	if p.purging() {
		busy := errorf(Busy, "namespace %s is still being purged", p.namespace)
		busy.RetryAfter = retryLater
		return busy
	}
	err := p.call.checkPreconditions(p.etag())
	if repeated := p.record.Phase == applying && !p.revises(); err != nil && repeated {
		err = p.call.checkPreconditions(p.record.Replaces)
	}
	if err != nil {
		return err
	}
	if inherits := p.record.Phase == deleting || !p.exists() && p.hasRemains(); inherits && !p.call.Resume {
		return errorf(Refused, "cluster %s was deleted, and its volumes and keys are still there: "+
			"take them up again with ?resume=true, or purge them with DELETE /data/%[1]s", p.id)
	}
	return nil
}

// revises reports whether the proposal makes a new revision.
func (p *proposal) revises() bool {
	return p.record.Digest != p.content.digest || p.record.Phase == deleting || p.record.Phase == deleted
}

// idle reports whether there is nothing to write, and so no need of guards or the lock.
func (p *proposal) idle() bool {
	return p.tried && p.record.Phase == applied && !p.revises() && !p.plan.Writes()
}

// request forgets objects that have left the set to become prerequisites, as
// when a secretRef names the Secret that held the field's value. They are the caller's now.
func (p *proposal) request() apply.Request {
	inventory := p.inventory
	inventory.Entries = slices.DeleteFunc(slices.Clone(inventory.Entries), func(entry apply.Entry) bool {
		required := func(r api.Prerequisite) bool { return !r.InGuest && r.Kind == entry.Kind && r.Name == entry.Name }
		rendered := func(o manifest.Object) bool { return manifest.RefOf(o) == entry.Ref }
		return slices.ContainsFunc(p.cluster.Prerequisites, required) && !slices.ContainsFunc(p.cluster.Objects, rendered)
	})
	return apply.Request{Objects: p.cluster.Objects, Inventory: inventory, Vacant: p.home == nil}
}

func (p *proposal) compare(ctx context.Context) (err error) {
	p.plan, err = p.engine.Plan(ctx, p.request())
	if err != nil {
		return failed(err, "compare with the live objects")
	}
	return planFailure(p.plan, "compare with the live objects")
}

// rehearse finds what would fail halfway: updates that the API server refuses, and lost roots.
func (p *proposal) rehearse(ctx context.Context) error {
	return together(
		func() error {
			p.plan.Preview(ctx)
			return planFailure(p.plan, "try the changes")
		},
		func() error { return failed(p.checkKeys(ctx), "check the cluster's keys") })
}

func (p *proposal) checkKeys(ctx context.Context) error {
	if p.cluster.Spec.PKI == api.ExternalPKI {
		return nil
	}
	return p.keys().Check(ctx)
}

func (s *site) keys() keystore.Store { return keystore.Store{Client: s.client, Namespace: s.namespace} }

func (p *proposal) write(ctx context.Context, created bool, rollbackOf int) error {
	if !p.tried {
		if err := p.compare(ctx); err != nil {
			return err
		}
		if err := p.rehearse(ctx); err != nil {
			return err
		}
	}
	p.call.report(api.Progress{Step: api.StepChecked, Message: "the guards have passed, and the cluster is locked"})
	err := together(
		func() error { return p.announce(ctx, created, rollbackOf) },
		func() error {
			// Reissuing is left to the keeper, which also restarts the users of a key.
			_, err := p.keys().Ensure(ctx, p.cluster.Keeper, pki.AddMissing)
			return failed(err, "make the cluster's keys")
		})
	if err != nil {
		return err
	}
	p.call.report(api.Progress{Step: api.StepKeys, Message: "keys and certificates are in place"})
	return p.execute(ctx, p.plan, applied, p.call)
}

// announce stores the revision, and then a record that lists every object about to be written.
func (p *proposal) announce(ctx context.Context, created bool, rollbackOf int) error {
	switch {
	case p.revises():
		if p.record.Replaces = p.etag(); created {
			p.record.Replaces = ""
		}
		p.record.Revision++
		revision := api.Revision{
			Revision: p.record.Revision, Time: time.Now().UTC().Truncate(time.Second),
			Caller: p.call.Caller, Version: p.cluster.Keeper.Version, RollbackOf: rollbackOf,
		}
		if err := p.saveRevision(ctx, revision, p.content); err != nil {
			return err
		}
	case p.record.Phase == applied: // a repair
		p.record.Replaces = p.etag()
	}
	p.record.Phase, p.record.Digest = applying, p.content.digest
	p.record.DeletionProtection, p.record.Prerequisites = p.cluster.Spec.DeletionProtection, p.cluster.Prerequisites
	p.record.Workloads = nil
	for _, w := range p.wanted {
		p.record.Workloads = append(p.record.Workloads, w.Name)
	}
	return p.saveRecord(ctx, p.plan.Inventory())
}

// execute carries out a plan that the record has announced, and records the end.
func (s *site) execute(ctx context.Context, plan *apply.Plan, end phase, call Call) error {
	plan.Execute(ctx, func(c *apply.Change) {
		call.report(api.Progress{Step: api.StepObject, Message: fmt.Sprintf("%s %s", c.Action, c.Ref), Change: new(changeOf(c))})
	})
	if err := planFailure(plan, "the call stopped partway, and repeating it is safe"); err != nil {
		return err
	}
	s.record.Phase = end
	return s.saveRecord(ctx, plan.Inventory())
}
