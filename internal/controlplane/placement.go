package controlplane

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func (p *Plane) place(pod *corev1.PodTemplateSpec, peers *metav1.LabelSelector, replicated bool) {
	placement := p.Spec.Placement
	pod.Spec.PriorityClassName = placement.PriorityClassName
	pod.Spec.NodeSelector = placement.NodeSelector
	pod.Spec.Tolerations = placement.Tolerations
	if replicated {
		// Preferences, since a rule would leave a roll-out's extra pod, or a
		// drained one, with nowhere to go. They do not depend on the number of
		// replicas, so scaling restarts nothing.
		pod.Spec.TopologySpreadConstraints = []corev1.TopologySpreadConstraint{
			{TopologyKey: corev1.LabelTopologyZone, MaxSkew: 1, WhenUnsatisfiable: corev1.ScheduleAnyway, LabelSelector: peers},
			{TopologyKey: corev1.LabelHostname, MaxSkew: 1, WhenUnsatisfiable: corev1.ScheduleAnyway, LabelSelector: peers},
		}
		// The scheduler ignores both of those on nodes that have no zone label.
		pod.Spec.Affinity = ApartFrom(peers)
	}
	if placement.Dedicated {
		if p.dedication == nil {
			p.dedication = p.newDedication()
		}
		p.dedication.apply(pod)
	}
}

// ApartFrom prefers hosts that run none of the pods.
func ApartFrom(pods *metav1.LabelSelector) *corev1.Affinity {
	return &corev1.Affinity{PodAntiAffinity: &corev1.PodAntiAffinity{PreferredDuringSchedulingIgnoredDuringExecution: sameHost(pods)}}
}

func sameHost(pods *metav1.LabelSelector) []corev1.WeightedPodAffinityTerm {
	return []corev1.WeightedPodAffinityTerm{{
		Weight:          100,
		PodAffinityTerm: corev1.PodAffinityTerm{LabelSelector: pods, TopologyKey: corev1.LabelHostname},
	}}
}

// dedication is the same for all of a cluster's pods.
type dedication struct {
	labels      map[string]string
	tolerations []corev1.Toleration
	nodes       corev1.NodeAffinity
	pods        corev1.PodAffinity
}

// newDedication follows the ROKS toolkit's labels and taints, so that nodes prepared for it keep working.
func (p *Plane) newDedication() *dedication {
	const clusterLabel, nodeKey = "clusterID", "dedicated"
	owner := "master-" + p.ID
	return &dedication{
		labels: map[string]string{clusterLabel: p.ID},
		tolerations: append([]corev1.Toleration{
			{Key: nodeKey, Operator: corev1.TolerationOpEqual, Value: owner, Effect: corev1.TaintEffectNoSchedule},
			{Key: "multi-az-worker", Operator: corev1.TolerationOpEqual, Value: "true", Effect: corev1.TaintEffectNoSchedule},
		}, p.Spec.Placement.Tolerations...),
		nodes: corev1.NodeAffinity{PreferredDuringSchedulingIgnoredDuringExecution: []corev1.PreferredSchedulingTerm{{
			Weight: 100,
			Preference: corev1.NodeSelectorTerm{MatchExpressions: []corev1.NodeSelectorRequirement{
				{Key: nodeKey, Operator: corev1.NodeSelectorOpIn, Values: []string{owner}},
			}},
		}}},
		pods: corev1.PodAffinity{PreferredDuringSchedulingIgnoredDuringExecution: sameHost(&metav1.LabelSelector{
			MatchExpressions: []metav1.LabelSelectorRequirement{{Key: clusterLabel, Operator: metav1.LabelSelectorOpIn, Values: []string{p.ID}}},
		})},
	}
}

func (d *dedication) apply(pod *corev1.PodTemplateSpec) {
	pod.Labels = merged(pod.Labels, d.labels)
	pod.Spec.Tolerations = d.tolerations
	if pod.Spec.Affinity == nil {
		pod.Spec.Affinity = &corev1.Affinity{}
	}
	pod.Spec.Affinity.NodeAffinity, pod.Spec.Affinity.PodAffinity = &d.nodes, &d.pods
}
