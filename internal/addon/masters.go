package addon

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/planewright/planewright/internal/addon/kinds"
	"github.com/planewright/planewright/internal/manifest"
)

func isMasterLabel(label string) bool {
	return label == "node-role.kubernetes.io/master" || label == "node-role.kubernetes.io/control-plane"
}

func demandsMaster(requirement corev1.NodeSelectorRequirement) bool {
	return isMasterLabel(requirement.Key) && (requirement.Operator == corev1.NodeSelectorOpExists || requirement.Operator == corev1.NodeSelectorOpIn)
}

// offMasters returns a workload without its demands for master nodes, which a hosted guest has none of.
func offMasters(object manifest.Object) manifest.Object {
	if pod := kinds.Pod(object); pod == nil || !needsMaster(pod) {
		return object
	}
	object = kinds.Copy(object)
	pod := kinds.Pod(object)
	for label := range pod.NodeSelector {
		if isMasterLabel(label) {
			delete(pod.NodeSelector, label)
		}
	}
	terms := requiredTerms(pod)
	for i, term := range terms {
		terms[i].MatchExpressions = slices.DeleteFunc(term.MatchExpressions, demandsMaster)
		// Terms are alternatives, so one that now demands nothing admits every node.
		if len(terms[i].MatchExpressions)+len(term.MatchFields) == 0 {
			pod.Affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution = nil
		}
	}
	return object
}

func needsMaster(pod *corev1.PodSpec) bool {
	for label := range pod.NodeSelector {
		if isMasterLabel(label) {
			return true
		}
	}
	return slices.ContainsFunc(requiredTerms(pod), func(term corev1.NodeSelectorTerm) bool {
		return slices.ContainsFunc(term.MatchExpressions, demandsMaster)
	})
}

func requiredTerms(pod *corev1.PodSpec) []corev1.NodeSelectorTerm {
	if pod.Affinity == nil || pod.Affinity.NodeAffinity == nil || pod.Affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution == nil {
		return nil
	}
	return pod.Affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution.NodeSelectorTerms
}
