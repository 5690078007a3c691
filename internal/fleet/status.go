package fleet

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/internal/layout"
)

// Status says how a cluster is doing. It also serves one that was applied with kubectl, or has been deleted.
func (f *Fleet) Status(ctx context.Context, id string) (*api.Status, error) {
	s, err := f.visit(ctx, id)
	if err != nil {
		return nil, err
	}
	status := s.status()
	if status.State == api.StateDeleted {
		return status, nil
	}
	tasks := []func() error{func() error { return s.addAddresses(ctx, status) }, func() error { return s.addMissing(ctx, status) }}
	if !status.Settled() {
		tasks = append(tasks, func() error { return s.diagnose(ctx, status.Components) })
	}
	return status, together(tasks...)
}

// status is what the site's record and live objects say by themselves.
func (s *site) status() *api.Status {
	config, report := s.live.config, s.live.report
	status := &api.Status{
		ID: s.id, Namespace: s.namespace, State: api.StateDeleted, Revision: s.record.Revision,
		Version: config.Version, RunningVersion: report.Version, Endpoint: config.Endpoint,
		ETag: s.etag(), Components: []api.ComponentStatus{},
	}
	if !s.exists() {
		return status
	}
	status.CertificateExpiry, status.Waiting, status.Kept = report.EarliestExpiry, report.Waiting, report.Kept
	status.DeletionProtection = s.record.DeletionProtection
	status.Applied = s.record.Phase == applied || !s.recorded()
	status.Components, status.Problems = s.components(), s.problems()
	settled := len(status.Problems) == 0 && !slices.ContainsFunc(status.Components, func(c api.ComponentStatus) bool { return !c.Ready })
	switch {
	case !status.Applied:
		status.State = api.StateIncomplete
	case config.Hibernated && settled:
		status.State = api.StateHibernated
	case config.Hibernated:
		status.State = api.StateHibernating
	case settled:
		status.State, status.Ready = api.StateReady, true
	default:
		status.State = api.StateProgressing
	}
	return status
}

func (s *site) components() []api.ComponentStatus {
	names := s.record.Workloads
	if !s.recorded() {
		names = nil
		for _, w := range s.live.workloads {
			if w.Labels[layout.ClusterLabel] == s.id {
				names = append(names, w.Name)
			}
		}
	}
	components := []api.ComponentStatus{}
	for _, name := range slices.Sorted(slices.Values(names)) {
		component := api.ComponentStatus{Name: name, Reason: api.ReasonMissing, Message: "its workload does not exist; a PUT makes it"}
		if w := s.live.workload(name); w != nil {
			component = api.ComponentStatus{Name: name, Ready: w.rolledOut(), Replicas: w.replicas, ReadyReplicas: w.ready}
			if w.replicas == 0 && !s.live.config.Hibernated {
				component.Ready, component.Reason, component.Message = false, api.ReasonMissing, "it has been scaled to zero; a PUT restores it"
			}
		}
		components = append(components, component)
	}
	return components
}

func (s *site) problems() []string {
	config, report := s.live.config, s.live.report
	switch {
	case s.record.Phase == applying:
		return []string{fmt.Sprintf("revision %d is being applied, or its PUT failed; repeating the PUT finishes it", s.record.Revision)}
	case s.record.Phase == deleting:
		return []string{"the cluster is being deleted, or its DELETE failed; repeating the DELETE finishes it"}
	case report.Problem != "":
		return []string{"keeper: " + report.Problem}
	case !s.live.keeperIsCurrent():
		return []string{"the keeper has not yet acted on the applied set"}
	case !config.Hibernated && report.Version != config.Version:
		return []string{config.Version + " has not yet rolled out to every API server"}
	}
	return nil
}

func (s *site) addAddresses(ctx context.Context, status *api.Status) error {
	var services corev1.ServiceList
	if err := s.list(ctx, s.namespace, metav1.ListOptions{LabelSelector: layout.ClusterLabel}, &services)(); err != nil {
		return err
	}
	for _, service := range services.Items {
		if service.Spec.Selector[layout.AppLabel] != layout.APIServer {
			continue
		}
		for _, ingress := range service.Status.LoadBalancer.Ingress {
			status.Addresses = append(status.Addresses, cmp.Or(ingress.IP, ingress.Hostname))
		}
	}
	return nil
}

func (s *site) addMissing(ctx context.Context, status *api.Status) error {
	prerequisites, err := s.checkPrerequisites(ctx, s.record.Prerequisites)
	for _, prerequisite := range prerequisites {
		if prerequisite.Missing {
			status.Missing = append(status.Missing, prerequisite.Prerequisite)
		}
	}
	return err
}
