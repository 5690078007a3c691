package fleet

import (
	"cmp"
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/internal/apply"
	"github.com/planewright/planewright/internal/layout"
	"github.com/planewright/planewright/internal/pki/keystore"
)

// Delete removes a control plane, and keeps its volumes, keys and revisions. Repeating it does no harm.
func (f *Fleet) Delete(ctx context.Context, id string, call Call) (*api.Outcome, error) {
	s, err := f.survey(ctx, id)
	if err != nil {
		return nil, err
	}
	if err := s.checkDeletable(call); err != nil {
		return nil, err
	}
	plan := &apply.Plan{}
	err = s.locked(ctx, func(ctx context.Context) (err error) {
		if err := s.recallPast(ctx); err != nil {
			return err
		}
		if plan, err = f.engine.Plan(ctx, apply.Request{Inventory: s.inventory}); err != nil {
			return failed(err, "read the live objects")
		}
		if err := s.checkCovered(plan); err != nil {
			return err
		}
		s.record.Phase = deleting
		if err := s.saveRecord(ctx, plan.Inventory()); err != nil {
			return err
		}
		return s.execute(ctx, plan, deleted, call)
	})
	if err != nil {
		return nil, err
	}
	outcome := outcomeOf(plan)
	outcome.Revision = s.record.Revision
	outcome.Changes = append(outcome.Changes, s.claimChanges(api.ActionKeep)...)
	if s.live.config.Fixed[layout.FixedPKI] == string(api.ManagedPKI) {
		outcome.Changes = append(outcome.Changes, api.Change{Kind: "Secret", Namespace: s.namespace, Name: keystore.RootsName, Action: api.ActionKeep})
	}
	return outcome, nil
}

func (s *site) checkDeletable(call Call) error {
	switch {
	case s.purging() || s.stored == nil && !s.exists():
		return s.notFound()
	case !s.recorded() && s.exists():
		return errorf(Refused, "cluster %s was not applied by this service, which deletes only what it has recorded: PUT its spec first", s.id)
	}
	if err := s.checkUnlocked(); err != nil || !s.exists() {
		return err
	}
	if err := call.checkPreconditions(s.etag()); err != nil {
		return err
	}
	if s.record.DeletionProtection {
		return &Error{Kind: Refused, Detail: "cluster " + s.id + " is protected from deletion", Faults: api.Faults{
			{Field: "deletionProtection", Detail: "is true; PUT the spec without it first"},
		}}
	}
	return nil
}

// checkCovered refuses a plan that would report a cluster as deleted while it runs on.
// A restore from a backup changes every UID, and a take-over that was cut short has recorded only some.
func (s *site) checkCovered(plan *apply.Plan) error {
	if !s.exists() {
		return nil
	}
	for _, name := range s.record.Workloads {
		covers := func(c *apply.Change) bool { return isWorkload(c.Ref) && c.Ref.Name == name }
		if s.live.workload(name) != nil && !slices.ContainsFunc(plan.Changes, covers) {
			return errorf(Refused, "the %s of cluster %s is not the one that this service applied, and it deletes only what it has recorded: PUT its spec first", name, s.id)
		}
	}
	return nil
}

// Purge deletes a deleted cluster's namespace, with its volumes and keys.
func (f *Fleet) Purge(ctx context.Context, id string, call Call) (*api.Outcome, error) {
	s, err := f.survey(ctx, id)
	switch {
	case err != nil:
		return nil, err
	case s.home == nil:
		return nil, s.notFound()
	case s.exists():
		return nil, errorf(Refused, "cluster %s exists; delete it first, with DELETE /clusters/%[1]s/manifests", id)
	}
	outcome := outcomeOf(&apply.Plan{})
	outcome.Changes = append(outcome.Changes, api.Change{Kind: "Namespace", Name: s.namespace, Action: api.ActionDelete})
	if s.purging() {
		return outcome, nil
	}
	if !s.hasRemains() && len(s.live.workloads) > 0 {
		return nil, errorf(Refused, "namespace %s has never held a control plane, and something else runs in it", s.namespace)
	}
	// The cluster's last ETag lets a caller make sure that this is the data that they mean.
	if err := cmp.Or(s.checkUnlocked(), call.checkPreconditions(s.etagOf(s.record.Revision))); err != nil {
		return nil, err
	}
	outcome.Changes = append(outcome.Changes, s.claimChanges(api.ActionDelete)...)
	if s.stored != nil && s.record.EtcdImage == "" {
		outcome.Warnings = []string{"the cluster's data in its external etcd is left as it is: remove it before this id is used again"}
	}
	err = s.locked(ctx, func(ctx context.Context) error {
		return failed(f.client.Delete[corev1.Namespace](ctx, "", s.namespace, s.home.UID), "delete namespace %s", s.namespace)
	})
	if err != nil {
		return nil, err
	}
	return outcome, nil
}

func (s *site) claimChanges(action api.Action) []api.Change {
	var changes []api.Change
	for _, claim := range s.live.claims.Items {
		changes = append(changes, api.Change{Kind: "PersistentVolumeClaim", Namespace: s.namespace, Name: claim.Name, Action: action})
	}
	return changes
}
