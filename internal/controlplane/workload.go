package controlplane

import (
	"cmp"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/internal/layout"
	"github.com/planewright/planewright/internal/manifest"
)

// workload is a Deployment or StatefulSet, with its pod template in reach.
type workload struct {
	object manifest.Object
	pod    *corev1.PodTemplateSpec
}

func (c *Component) selector() map[string]string {
	if c.Selector == nil {
		c.Selector = map[string]string{layout.AppLabel: c.Name}
	}
	return c.Selector
}

// Replicas is how many pods a component that follows the spec has while awake.
func (p *Plane) Replicas(component string) int32 {
	return cmp.Or(p.Spec.Components[component].Replicas, p.Spec.Replicas)
}

// GuestReplicas lets the spec scale one of the guest's workloads.
func (p *Plane) GuestReplicas(name string, standard int32) *int32 {
	p.scalable = append(p.scalable, name)
	return new(cmp.Or(p.Spec.Components[name].Replicas, standard))
}

// workload builds a component's workload, and adds the objects that go with it.
func (p *Plane) workload(c *Component) workload {
	if given := p.Spec.Components[c.Name].Replicas; c.Replicas != 0 && given != 0 && given != c.Replicas {
		p.Faults.Add(field.NewPath("components", c.Name, "replicas"), "cannot be changed here: %s runs %d", c.Name, c.Replicas)
	}
	replicas := cmp.Or(c.Replicas, p.Spec.Components[c.Name].Replicas, min(p.Spec.Replicas, cmp.Or(c.MaxReplicas, api.MaxReplicas)))
	meta := metav1.ObjectMeta{Name: c.Name, Labels: map[string]string{layout.AppLabel: c.Name}}
	selector := &metav1.LabelSelector{MatchLabels: c.selector()}
	pod := p.pod(c, selector)
	p.Add(c.Objects...)
	if replicas > 1 {
		p.Add(disruptionBudget(c.Name, selector))
	}
	strategy := p.strategy(replicas)
	if p.Spec.Hibernated && !c.Awake {
		replicas = 0
	}
	if c.Claim != nil {
		set := &appsv1.StatefulSet{ObjectMeta: meta, Spec: appsv1.StatefulSetSpec{
			Replicas: &replicas, Selector: selector, Template: pod, MinReadySeconds: c.MinReadySeconds,
			ServiceName: c.Name,
			// No member is ready before it has a quorum, so none may wait for another.
			PodManagementPolicy:  appsv1.ParallelPodManagement,
			UpdateStrategy:       appsv1.StatefulSetUpdateStrategy{Type: appsv1.RollingUpdateStatefulSetStrategyType},
			VolumeClaimTemplates: []corev1.PersistentVolumeClaim{*c.Claim},
		}}
		return workload{set, &set.Spec.Template}
	}
	deployment := &appsv1.Deployment{ObjectMeta: meta, Spec: appsv1.DeploymentSpec{
		Replicas: &replicas, Selector: selector, Template: pod, MinReadySeconds: c.MinReadySeconds,
		Strategy: strategy, RevisionHistoryLimit: new(int32(2)),
	}}
	return workload{deployment, &deployment.Spec.Template}
}

// strategy starts a new pod before an old one stops, so that the old ones go on
// serving if the new never become ready. The toolkit's pods, though, forbid
// their zone to a new one, so there an old pod must go first.
func (p *Plane) strategy(replicas int32) appsv1.DeploymentStrategy {
	update := &appsv1.RollingUpdateDeployment{MaxSurge: new(intstr.FromInt32(1)), MaxUnavailable: new(intstr.FromInt32(0))}
	if p.Spec.AdoptsToolkit() && replicas > 1 {
		update.MaxSurge, update.MaxUnavailable = update.MaxUnavailable, update.MaxSurge
	}
	return appsv1.DeploymentStrategy{Type: appsv1.RollingUpdateDeploymentStrategyType, RollingUpdate: update}
}

// disruptionBudget always leaves a drain one pod to evict.
func disruptionBudget(name string, selector *metav1.LabelSelector) *policyv1.PodDisruptionBudget {
	return &policyv1.PodDisruptionBudget{
		Name: name,
		Spec: policyv1.PodDisruptionBudgetSpec{
			Selector:                   selector,
			MaxUnavailable:             new(intstr.FromInt32(1)),
			UnhealthyPodEvictionPolicy: new(policyv1.AlwaysAllow),
		},
	}
}
