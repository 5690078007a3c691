package fleet

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apimachinery/pkg/util/version"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/internal/layout"
)

// minor is a version without its patch level. The zero value stands for an unknown one.
type minor struct{ major, minor int }

func minorOf(text string) minor {
	parsed, err := version.ParseGeneric(text)
	if err != nil {
		return minor{}
	}
	return minor{int(parsed.Major()), int(parsed.Minor())}
}

func (m minor) String() string { return fmt.Sprintf("%d.%d", m.major, m.minor) }

func (m minor) plus(steps int) minor { return minor{m.major, m.minor + steps} }

func (m minor) compare(other minor) int {
	return cmp.Or(cmp.Compare(m.major, other.major), cmp.Compare(m.minor, other.minor))
}

func newest(versions ...string) string {
	return slices.MaxFunc(versions, func(a, b string) int { return minorOf(a).compare(minorOf(b)) })
}

// recallPast brings the record's past up to date with what runs.
func (s *site) recallPast(ctx context.Context) error {
	var pods corev1.PodList
	if err := together(func() error { return s.readLive(ctx) }, list(ctx, s.Fleet, s.namespace, ofComponent(layout.APIServer), &pods)); err != nil {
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
	if etcd := s.live.workload(layout.Etcd); etcd != nil {
		past.EtcdImage = mainImage(layout.Etcd, etcd.pod)
	}
	return nil
}

func hasStarted(pod *corev1.Pod) bool {
	return slices.ContainsFunc(pod.Status.ContainerStatuses, func(c corev1.ContainerStatus) bool {
		return c.Name == layout.APIServer && (c.State.Running != nil || c.State.Terminated != nil || c.RestartCount > 0)
	})
}

func (p *proposal) versionField() *field.Path {
	if p.cluster.Spec.OpenShift != nil {
		return field.NewPath("openshift", "releaseImage")
	}
	return field.NewPath("kubernetes", "version")
}

// guardVersion allows going back on an upgrade only while no API server has started with it.
func (p *proposal) guardVersion(faults *api.Faults) {
	asked := p.cluster.Keeper.Version
	p.record.Settled = cmp.Or(p.record.Settled, asked)
	wanted, settled, reached := minorOf(asked), minorOf(p.record.Settled), minorOf(p.record.Reached)
	next := settled.plus(1)
	switch {
	case wanted.compare(reached) < 0:
		faults.Add(p.versionField(), "%s is older than %s, which has run on this cluster's data; the oldest version allowed is %s, and the next is %s",
			asked, p.record.Reached, reached, next)
	case wanted.compare(next) > 0 && minorOf(p.live.config.Version) == next:
		faults.Add(p.versionField(), "%s must wait until %s has rolled out, since the cluster still runs %s; the newest version allowed until then is %s",
			asked, p.live.config.Version, p.record.Settled, next)
	case wanted.compare(next) > 0:
		faults.Add(p.versionField(), "%s skips a minor version, since the cluster runs %s; the next version allowed is %s", asked, p.record.Settled, next)
	}
}

func (p *proposal) guardEtcdVersion(faults *api.Faults, image string) {
	was, wanted, at := taggedMinor(p.record.EtcdImage), taggedMinor(image), field.NewPath("components", layout.Etcd, "image")
	switch {
	case p.record.EtcdImage == "" || p.record.EtcdImage == image:
	case was == minor{}:
		p.warnings = append(p.warnings, fmt.Sprintf("etcd's version cannot be told from its present image, %s: make sure that %s has the same minor version", p.record.EtcdImage, image))
	case wanted == minor{}:
		faults.Add(at, "must have a tag that shows etcd's version, before any digest, since this cluster's data needs etcd %s", was)
	case wanted != was:
		faults.Add(at, "is etcd %s, but this cluster's data was written by etcd %s; name an image of %[2]s here", wanted, was)
	}
	p.record.EtcdImage = image
}

func taggedMinor(image string) minor {
	name, _, _ := strings.Cut(image, "@")
	_, tag, _ := strings.Cut(path.Base(name), ":")
	return minorOf(tag)
}
