package fleet

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/planewright/planewright/internal/controlplane/openshift"
	"github.com/planewright/planewright/internal/layout"
)

// past is what has run on a cluster's data, kept for when nothing runs that could tell.
type past struct {
	// Settled is the last version known to have run everywhere or, until one has, the first that was asked for.
	Settled string `json:"settled,omitempty"`
	// Reached is the newest version that any API server has started with.
	Reached   string `json:"reached,omitempty"`
	EtcdImage string `json:"etcdImage,omitempty"`
	// PodRanges are those from which workers were given theirs.
	PodRanges []string `json:"podRanges,omitempty"`
	// KMS says that the API server ran the KMS plug-in.
	KMS bool `json:"kms,omitempty"`
}

// recallPast brings the record's past up to date with what runs.
func (s *site) recallPast(ctx context.Context) error {
	var pods corev1.PodList
	if err := together(func() error { return s.readLive(ctx) }, s.list(ctx, s.namespace, ofComponent(layout.APIServer), &pods)); err != nil {
		return err
	}
	past, config := &s.record.past, s.live.config
	past.Settled = cmp.Or(newest(s.live.report.Version, past.Settled), config.Version)
	past.Reached = newest(past.Settled, past.Reached)
	for _, pod := range pods.Items {
		// An admission webhook may have rewritten the registry.
		if path.Base(mainImage(layout.APIServer, &pod.Spec)) == path.Base(config.APIServerImage) && hasStarted(&pod) {
			past.Reached = newest(config.Version, past.Reached)
		}
	}
	past.noteSettings(s.live.workloads)
	return nil
}

// noteSettings keeps what it knew of a workload that is absent.
func (p *past) noteSettings(workloads []workload) {
	if etcd := named(workloads, layout.Etcd); etcd != nil {
		p.EtcdImage = mainImage(layout.Etcd, etcd.pod)
	}
	if server := named(workloads, layout.APIServer); server != nil {
		p.KMS = slices.ContainsFunc(server.pod.Containers, func(c corev1.Container) bool { return c.Name == openshift.KMSContainer })
	}
	if manager := named(workloads, layout.ControllerManager); manager != nil {
		for _, argument := range manager.pod.Containers[0].Args {
			if ranges, found := strings.CutPrefix(argument, "--cluster-cidr="); found {
				p.PodRanges = strings.Split(ranges, ",")
			}
		}
	}
}

func hasStarted(pod *corev1.Pod) bool {
	return slices.ContainsFunc(pod.Status.ContainerStatuses, func(c corev1.ContainerStatus) bool {
		return c.Name == layout.APIServer && (c.State.Running != nil || c.State.Terminated != nil || c.RestartCount > 0)
	})
}
