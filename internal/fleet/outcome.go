package fleet

import (
	"context"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/internal/apply"
	"github.com/planewright/planewright/internal/render"
)

// Plan says what Apply would do, and fails as Apply would. It writes nothing.
func (f *Fleet) Plan(ctx context.Context, cluster *render.Cluster, call Call) (*api.Outcome, error) {
	s, err := f.survey(ctx, cluster.ID)
	if err != nil {
		return nil, err
	}
	p, err := s.propose(ctx, cluster, call)
	if err != nil {
		return nil, err
	}
	if !p.tried {
		if p.plan, err = f.engine.Plan(ctx, p.request()); err != nil {
			return nil, failed(err, "compare with the live objects")
		}
		p.warnings = append(p.warnings, fmt.Sprintf("the service gets its rights in namespace %s with the first PUT: "+
			"until then a plan cannot see its Secrets, nor tell how existing objects would change or what would restart", s.namespace))
	}
	outcome := p.outcome(ctx)
	if outcome.Revision, outcome.Created = s.record.Revision, !s.exists(); p.revises() {
		outcome.Revision++
	}
	outcome.Resources = totals(p.wanted, cluster.Spec.Etcd)
	if outcome.Images, err = imagesOf(cluster); err != nil {
		return nil, err
	}
	return outcome, p.addDiffs(ctx, outcome.Changes)
}

func (p *proposal) outcome(ctx context.Context) *api.Outcome {
	outcome := outcomeOf(p.plan)
	outcome.ETag, outcome.Restarts, outcome.Warnings = p.etag(), p.restarts(), p.warnings
	var err error
	// The call has succeeded by now, and must not be reported as failed.
	if outcome.Prerequisites, err = p.checkPrerequisites(ctx, p.cluster.Prerequisites); err != nil && p.accessible() {
		outcome.Warnings = append(outcome.Warnings, "prerequisites could not be checked: "+err.Error())
	}
	return outcome
}

func outcomeOf(plan *apply.Plan) *api.Outcome {
	outcome := &api.Outcome{Changes: []api.Change{}, Restarts: []api.Restart{}, Prerequisites: []api.PrerequisiteStatus{}}
	for _, c := range plan.Changes {
		outcome.Changes = append(outcome.Changes, changeOf(c))
	}
	return outcome
}

func changeOf(c *apply.Change) api.Change {
	change := api.Change{Kind: c.Ref.Kind, Namespace: c.Ref.Namespace, Name: c.Ref.Name, Action: c.Action}
	if c.Err != nil { // it could not be read
		change.Action = api.ActionUpdate
	}
	change.Drifted = c.Drifted && c.Action != api.ActionUnchanged
	return change
}

// tally is as in "2 updated, 31 unchanged".
func tally(changes []api.Change) string {
	counts := map[api.Action]int{}
	for _, change := range changes {
		counts[change.Action]++
	}
	var parts []string
	for _, action := range []struct {
		api.Action
		done string
	}{{api.ActionCreate, "created"}, {api.ActionUpdate, "updated"}, {api.ActionDelete, "deleted"}, {api.ActionKeep, "kept"}, {api.ActionUnchanged, "unchanged"}} {
		if count := counts[action.Action]; count > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", count, action.done))
		}
	}
	return strings.Join(parts, ", ")
}

// checkPrerequisites lists them all, even with an error.
func (s *site) checkPrerequisites(ctx context.Context, prerequisites []api.Prerequisite) ([]api.PrerequisiteStatus, error) {
	statuses := make([]api.PrerequisiteStatus, len(prerequisites))
	var checks []func() error
	for i, prerequisite := range prerequisites {
		statuses[i].Prerequisite = prerequisite
		if prerequisite.InGuest {
			continue
		}
		checks = append(checks, func() (err error) {
			statuses[i].Missing, err = s.lacks(ctx, prerequisite)
			return err
		})
	}
	return statuses, together(checks...)
}

func (s *site) lacks(ctx context.Context, prerequisite api.Prerequisite) (bool, error) {
	if s.home == nil {
		return true, nil
	}
	lacksKey := func(text map[string]string, binary map[string][]byte) bool {
		return slices.ContainsFunc(prerequisite.Keys, func(key string) bool {
			_, isText := text[key]
			_, isBinary := binary[key]
			return !isText && !isBinary
		})
	}
	switch prerequisite.Kind {
	case "Secret":
		var secret *corev1.Secret
		err := s.find(ctx, s.namespace, prerequisite.Name, &secret)()
		return err == nil && (secret == nil || lacksKey(nil, secret.Data)), err
	case "ConfigMap":
		var configMap *corev1.ConfigMap
		err := s.find(ctx, s.namespace, prerequisite.Name, &configMap)()
		return err == nil && (configMap == nil || lacksKey(configMap.Data, configMap.BinaryData)), err
	}
	return false, nil
}
