package fleet

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/internal/layout"
)

// evidence is what can explain a workload that is not ready.
type evidence struct {
	pods     corev1.PodList
	warnings corev1.EventList
	claims   []corev1.PersistentVolumeClaim
}

// diagnose gives each component that is not ready a reason and a message.
func (s *site) diagnose(ctx context.Context, components []api.ComponentStatus) error {
	e := evidence{claims: s.live.claims.Items}
	err := together(
		s.list(ctx, s.namespace, metav1.ListOptions{}, &e.pods),
		s.list(ctx, s.namespace, metav1.ListOptions{FieldSelector: "type=" + corev1.EventTypeWarning}, &e.warnings))
	if err != nil {
		return err
	}
	for i := range components {
		if c := &components[i]; !c.Ready && c.Reason == "" {
			reason, message := e.explain(s.live.workload(c.Name))
			c.Reason, c.Message = reason, oneLine(message)
		}
	}
	return nil
}

func (e *evidence) explain(w *workload) (api.Reason, string) {
	if w.replicas == 0 {
		return api.ReasonStopping, "its pods are stopping"
	}
	selector := labels.SelectorFromSet(w.selector.MatchLabels)
	pods := slices.DeleteFunc(slices.Clone(e.pods.Items), func(pod corev1.Pod) bool {
		return pod.DeletionTimestamp != nil || !selector.Matches(labels.Set(pod.Labels))
	})
	for i := range pods {
		if reason, message := e.explainPod(&pods[i]); reason != "" {
			return reason, "pod " + pods[i].Name + ": " + message
		}
	}
	refusal := w.refusal
	if len(pods) < int(w.replicas) {
		refusal = cmp.Or(refusal, e.warning(w.UID, "FailedCreate"))
	}
	if refusal != "" {
		return api.ReasonPodsRefused, "its pods cannot be created: " + refusal
	}
	if w.ready > 0 && (w.observedGeneration < w.Generation || w.updated < w.present) {
		return api.ReasonRollingOut, "its pods are being replaced"
	}
	return api.ReasonStarting, fmt.Sprintf("%d of %d pods are ready", w.ready, w.replicas)
}

func (e *evidence) explainPod(pod *corev1.Pod) (api.Reason, string) {
	if pod.Spec.NodeName == "" {
		return e.explainUnscheduled(pod)
	}
	for _, container := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
		if reason, message := explainContainer(container); reason != "" {
			return reason, message
		}
	}
	if failure := e.warning(pod.UID, "FailedMount", "FailedAttachVolume", "FailedCreatePodSandBox"); failure != "" && pod.Status.Phase == corev1.PodPending {
		return api.ReasonWaiting, failure
	}
	return "", ""
}

func (e *evidence) explainUnscheduled(pod *corev1.Pod) (api.Reason, string) {
	verdict := ""
	for _, condition := range pod.Status.Conditions {
		if condition.Type == corev1.PodScheduled && condition.Status == corev1.ConditionFalse {
			verdict = condition.Message
		}
	}
	for _, claim := range e.claims {
		used := slices.ContainsFunc(pod.Spec.Volumes, func(v corev1.Volume) bool {
			return v.PersistentVolumeClaim != nil && v.PersistentVolumeClaim.ClaimName == claim.Name
		})
		// Many classes bind only once the pod has a node, so an unbound claim need not be the cause.
		failure := e.warning(claim.UID, "ProvisioningFailed", "FailedBinding")
		blamed := failure != "" || verdict == "" || strings.Contains(strings.ToLower(verdict), "volume")
		if used && claim.Status.Phase != corev1.ClaimBound && blamed {
			return api.ReasonVolumeUnbound, "claim " + claim.Name + " has no volume: " + cmp.Or(failure, verdict, "none has been bound yet")
		}
	}
	if verdict != "" {
		return api.ReasonUnschedulable, "no node can take it: " + verdict
	}
	return "", ""
}

func explainContainer(c corev1.ContainerStatus) (api.Reason, string) {
	waiting := cmp.Or(c.State.Waiting, &corev1.ContainerStateWaiting{})
	switch waiting.Reason {
	case "ErrImagePull", "ImagePullBackOff", "ErrImageNeverPull", "InvalidImageName":
		return api.ReasonImagePull, "image " + c.Image + " cannot be pulled: " + cmp.Or(waiting.Message, waiting.Reason)
	case "CreateContainerConfigError", "CreateContainerError":
		if strings.Contains(waiting.Message, layout.KeeperStatusName) {
			return api.ReasonWaiting, "it starts once the API servers have rolled out"
		}
		return api.ReasonWaiting, "container " + c.Name + " cannot be created: " + waiting.Message
	}
	if end := cmp.Or(c.State.Terminated, c.LastTerminationState.Terminated); !c.Ready && end != nil && (end.ExitCode != 0 || waiting.Reason != "") {
		lines := strings.Split(strings.TrimSpace(end.Message), "\n")
		return api.ReasonCrashing, fmt.Sprintf("container %s ended with code %d: %s", c.Name, end.ExitCode, cmp.Or(lines[len(lines)-1], end.Reason))
	}
	return "", ""
}

// warning is the message of an object's newest event with one of the reasons.
func (e *evidence) warning(object types.UID, reasons ...string) string {
	var newest corev1.Event
	for _, event := range e.warnings.Items {
		if event.InvolvedObject.UID == object && slices.Contains(reasons, event.Reason) && !event.LastTimestamp.Before(&newest.LastTimestamp) {
			newest = event
		}
	}
	return newest.Message
}

// oneLine keeps a container's words from passing for lines of progress, or steering a terminal.
func oneLine(text string) string {
	const longest = 600
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text[:min(len(text), longest)])
}
