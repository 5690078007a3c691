package controlplane

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/internal/layout"
)

type objectName struct{ kind, name string }

// traceMounts follows each pod's references. What is in the set goes into the
// pod's hash, and what nobody here makes becomes a prerequisite.
func (p *Plane) traceMounts(workloads []workload) {
	// The fixed settings stay out of the hash: a set that was rendered for other
	// ones must not restart anything.
	unhashed := map[objectName]bool{{"ConfigMap", layout.FixedSettingsName}: true, {"ConfigMap", layout.KeeperStatusName}: true}
	for _, need := range p.needs {
		unhashed[objectName{need.Kind(), need.Name}] = true
	}
	content := make([]byte, 0, 8<<10)
	for _, w := range workloads {
		content = content[:0]
		for _, reference := range References(&w.pod.Spec) {
			if unhashed[objectName{reference.Kind, reference.Name}] {
				continue
			}
			var inSet bool
			if content, inSet = p.appendContent(content, reference); !inSet && !reference.Optional {
				p.Require(api.Prerequisite{Kind: reference.Kind, Name: reference.Name, Keys: reference.Keys, Reason: "used by " + w.object.GetName()})
			}
		}
		if len(content) > 0 {
			w.pod.Annotations = merged(w.pod.Annotations, ConfigHash(content))
		}
	}
}

// ConfigHash is the pod annotation that restarts pods when content changes.
func ConfigHash(content []byte) map[string]string {
	sum := sha256.Sum256(content)
	return map[string]string{layout.ConfigHashAnnotation: hex.EncodeToString(sum[:16])}
}

func (p *Plane) appendContent(content []byte, reference Reference) (extended []byte, inSet bool) {
	for _, object := range p.objects {
		switch object := object.(type) {
		case *corev1.ConfigMap:
			if reference.Kind == "ConfigMap" && object.Name == reference.Name {
				return appendFiles(content, object.Data), true
			}
		case *corev1.Secret:
			if reference.Kind == "Secret" && object.Name == reference.Name {
				// The namespace salts the hash, which more people can read than the Secret.
				return appendFiles(append(content, p.Namespace...), object.Data), true
			}
		}
	}
	return content, false
}

func appendFiles[Text string | []byte](content []byte, files map[string]Text) []byte {
	for _, name := range slices.Sorted(maps.Keys(files)) {
		content = append(append(content, name...), 0)
		content = append(strconv.AppendInt(content, int64(len(files[name])), 10), 0)
		content = append(content, files[name]...)
	}
	return content
}

// allPrerequisites lists each prerequisite once, with all the keys asked of it.
func (p *Plane) allPrerequisites() []api.Prerequisite {
	for _, name := range p.Spec.Images.PullSecrets {
		p.Require(api.Prerequisite{Kind: "Secret", Name: name, Reason: "named in images.pullSecrets"})
	}
	for _, need := range p.needs {
		if p.Spec.PKI == api.ExternalPKI && need.UsesRoots() {
			p.Require(api.Prerequisite{Kind: need.Kind(), Name: need.Name, Keys: need.Keys(), Reason: "pki is External"})
		}
	}
	slices.SortStableFunc(p.prerequisites, func(a, b api.Prerequisite) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Name, b.Name))
	})
	var all []api.Prerequisite
	for _, next := range p.prerequisites {
		last := len(all) - 1
		if last < 0 || all[last].Kind != next.Kind || all[last].Name != next.Name || all[last].InGuest != next.InGuest {
			all = append(all, next)
			continue
		}
		keys := slices.Concat(all[last].Keys, next.Keys)
		slices.Sort(keys)
		all[last].Keys = slices.Compact(keys)
	}
	return all
}
