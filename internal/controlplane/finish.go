package controlplane

import (
	"cmp"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/internal/guest"
	"github.com/planewright/planewright/internal/layout"
	"github.com/planewright/planewright/internal/manifest"
)

// Result is a rendered control plane. Its objects share maps and slices with
// one another and with other results, so copy one before changing it.
type Result struct {
	// Objects is the management cluster's set, carriers included.
	Objects       manifest.Set
	Bundles       []guest.Bundle
	Prerequisites []api.Prerequisite
	Keeper        layout.KeeperConfig
}

// Finish adds what every control plane has and builds the set. If the spec has
// faults, the error is api.Faults.
func (p *Plane) Finish() (*Result, error) {
	p.Run(p.keeper())
	p.bundles = slices.Insert(p.bundles, 0, p.accessBundle())
	p.Add(p.fixedSettingsObject())
	p.Add(p.networkPolicies()...)

	workloads := make([]workload, len(p.components))
	for i := range p.components {
		workloads[i] = p.workload(&p.components[i])
	}
	p.checkSettingsNames()
	p.checkSecretRefs()
	if err := cmp.Or(p.Faults.Err(), p.err); err != nil {
		return nil, err
	}
	p.traceMounts(workloads)

	keeper := p.keeperConfig(workloads)
	p.Add(p.keeperConfigObject(keeper))
	carriers, err := guest.Wrap(p.Namespace, p.Fixed, p.bundles)
	p.fail("wrap guest objects", err)
	p.Add(carriers...)
	for _, w := range workloads {
		p.Add(w.object)
	}
	p.claimObjects()
	objects, err := manifest.NewSet(append(p.objects, p.namespace())...)
	p.fail("order the set", err)
	if p.err != nil {
		return nil, p.err
	}
	return &Result{Objects: objects, Bundles: p.bundles, Prerequisites: p.allPrerequisites(), Keeper: keeper}, nil
}

// claimObjects puts every object in the cluster's namespace, under its label.
func (p *Plane) claimObjects() {
	ours := map[string]string{layout.ClusterLabel: p.ID}
	for _, object := range p.objects {
		object.SetNamespace(p.Namespace)
		object.SetLabels(merged(object.GetLabels(), ours))
	}
}

// merged lays top over base, changing neither. The result may be one of them.
func merged[M ~map[K]V, K comparable, V any](base, top M) M {
	if len(base) == 0 {
		return top
	}
	if len(top) == 0 {
		return base
	}
	both := maps.Clone(base)
	maps.Copy(both, top)
	return both
}

// checkSettingsNames refuses overrides that would silently do nothing.
func (p *Plane) checkSettingsNames() {
	if len(p.Spec.Components) == 0 {
		return
	}
	slices.Sort(p.settings)
	p.settings = slices.Compact(p.settings)
	for _, name := range slices.Sorted(maps.Keys(p.Spec.Components)) {
		path, given := field.NewPath("components", api.Printable(name)), p.Spec.Components[name]
		if !slices.Contains(p.settings, name) {
			p.Faults.Add(path, "is not a component of this cluster; %s", api.Suggest(name, p.settings))
			continue
		}
		if slices.ContainsFunc(p.components, func(c Component) bool { return c.Name == name }) {
			continue
		}
		if given.Replicas != 0 && !slices.Contains(p.scalable, name) {
			p.Faults.Add(path.Child("replicas"), "applies only to a workload that can be scaled, not to a sidecar or a DaemonSet")
		}
		if given.PodPatch != nil {
			p.Faults.Add(path.Child("podPatch"), "applies only to a workload of the control plane, not to a sidecar or a guest's workload")
		}
	}
}
