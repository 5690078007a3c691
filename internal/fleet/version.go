package fleet

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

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
	// A plain apply may have skipped further, and there is no way back from there.
	next := slices.MaxFunc([]minor{settled.plus(1), reached}, minor.compare)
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
}

func taggedMinor(image string) minor {
	name, _, _ := strings.Cut(image, "@")
	_, tag, _ := strings.Cut(path.Base(name), ":")
	return minorOf(tag)
}
