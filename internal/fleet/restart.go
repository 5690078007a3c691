package fleet

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/internal/apply"
	"github.com/planewright/planewright/internal/controlplane"
	"github.com/planewright/planewright/internal/layout"
	"github.com/planewright/planewright/internal/pki"
)

// restarts lists the workloads that have pods both before and after, and whose pods are replaced.
func (p *proposal) restarts() []api.Restart {
	restarts := []api.Restart{}
	if p.live == nil { // there was nothing to write
		return restarts
	}
	for _, change := range p.plan.Changes {
		before, after := p.live.workload(change.Ref.Name), named(p.wanted, change.Ref.Name)
		if !isWorkload(change.Ref) || before == nil || after == nil || before.replicas == 0 || after.replicas == 0 {
			continue
		}
		if reasons := append(p.templateReasons(change, after), p.keyReasons(after)...); len(reasons) > 0 {
			restarts = append(restarts, api.Restart{Kind: change.Ref.Kind, Name: change.Ref.Name, Reasons: reasons})
		}
	}
	return restarts
}

func (p *proposal) templateReasons(change *apply.Change, w *workload) []string {
	part := func(path ...string) (before, after map[string]any) {
		path = append([]string{"spec", "template"}, path...)
		before, _, _ = unstructured.NestedMap(change.Before, path...)
		after, _, _ = unstructured.NestedMap(change.After, path...)
		return before, after
	}
	var reasons []string
	before, after := part("spec")
	for _, name := range differing(before, after) {
		if name == "containers" || name == "initContainers" {
			reasons = append(reasons, containerReasons(before[name], after[name])...)
		} else {
			reasons = append(reasons, "pod: "+name)
		}
	}
	for _, name := range differing(part("metadata", "labels")) {
		reasons = append(reasons, "label "+name)
	}
	for _, name := range differing(part("metadata", "annotations")) {
		switch name {
		case layout.ConfigHashAnnotation:
			reasons = append(reasons, p.configReasons(w)...)
		case layout.RestartedAtAnnotation:
			reasons = append(reasons, "restartDate")
		default:
			reasons = append(reasons, "annotation "+name)
		}
	}
	return reasons
}

func containerReasons(beforeList, afterList any) []string {
	byName := func(list any) map[string]any {
		containers := map[string]any{}
		items, _ := list.([]any)
		for _, item := range items {
			container, _ := item.(map[string]any)
			containers[fmt.Sprint(container["name"])] = container
		}
		return containers
	}
	var reasons []string
	before, after := byName(beforeList), byName(afterList)
	for _, name := range differing(before, after) {
		was, _ := before[name].(map[string]any)
		is, _ := after[name].(map[string]any)
		what := strings.Join(differing(was, is), ", ")
		if was == nil {
			what = "added"
		} else if is == nil {
			what = "removed"
		}
		reasons = append(reasons, "container "+name+": "+what)
	}
	if len(reasons) == 0 {
		return []string{"order of containers"}
	}
	return reasons
}

func differing(before, after map[string]any) []string {
	names := slices.AppendSeq(slices.Collect(maps.Keys(before)), maps.Keys(after))
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return reflect.DeepEqual(before[name], after[name]) })
}

func (p *proposal) configReasons(w *workload) []string {
	var reasons []string
	for _, change := range p.plan.Changes {
		if change.Action != api.ActionUnchanged && mounts(w, change.Ref.Kind, change.Ref.Name) {
			reasons = append(reasons, "content of "+change.Ref.Kind+" "+change.Ref.Name)
		}
	}
	if len(reasons) == 0 {
		return []string{"mounted configuration"}
	}
	return reasons
}

func mounts(w *workload, kind, name string) bool {
	return slices.ContainsFunc(controlplane.References(w.pod), func(r controlplane.Reference) bool { return r.Kind == kind && r.Name == name })
}

// keyReasons foresees the restarts with which the keeper follows a reissue.
func (p *proposal) keyReasons(w *workload) []string {
	if p.cluster.Spec.PKI == api.ExternalPKI {
		return nil
	}
	var reasons []string
	for _, need := range p.cluster.Keeper.Needs {
		i := slices.IndexFunc(p.live.config.Needs, func(old pki.Need) bool { return old.Name == need.Name })
		if i >= 0 && mounts(w, need.Kind(), need.Name) && readAtStart(p.live.config.Needs[i]) != readAtStart(need) {
			reasons = append(reasons, "the keeper reissues "+need.Kind()+" "+need.Name)
		}
	}
	return reasons
}

// readAtStart describes a need without the certificates that its users reload.
func readAtStart(need pki.Need) string {
	need.Pairs = slices.DeleteFunc(slices.Clone(need.Pairs), func(pair pki.Pair) bool { return pair.Reloaded })
	text, _ := json.Marshal(need) // plain data, which always encodes
	return string(text)
}
