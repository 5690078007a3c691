package addon

import (
	"slices"
	"strings"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/internal/addon/kinds"
	"github.com/planewright/planewright/internal/controlplane"
	"github.com/planewright/planewright/internal/manifest"
)

// List describes every add-on, as a guest gets it.
func (c *Catalog) List() api.AddonList {
	var list api.AddonList
	for _, name := range c.names() {
		list.Items = append(list.Items, c.all()[name].describe())
	}
	return list
}

func (e *entry) describe() api.AddonInfo {
	info := api.AddonInfo{
		Name: e.Name, Description: e.Description, BuiltIn: e.builtIn, Namespace: e.Namespace, Dependencies: e.Dependencies,
		Values: []api.AddonValue{}, Images: []string{}, Prerequisites: []api.Prerequisite{},
	}
	var p *prepared
	err := e.problem
	if err == nil {
		p, err = e.prepared()
	}
	if err != nil {
		info.Problem = err.Error()
		return info
	}
	for _, variable := range e.Variables {
		if variable.Secret && variable.Default != "" {
			variable.Default = api.Mask
		}
		info.Values = append(info.Values, variable.AddonValue)
	}
	sample, _, _ := p.forKeeper(slices.Concat(p.sample.Objects, p.sample.Confidential))
	for _, object := range slices.Concat(p.guest.withImages, sample) {
		info.Images = append(info.Images, imagesOf(object)...)
	}
	slices.Sort(info.Images)
	info.Images = slices.Compact(info.Images)
	requires := p.sortedAPIs(p.guest.requires, p.sample.Requires, e.foreignAPIs(p, nil, sample))
	info.Prerequisites = append(info.Prerequisites, e.prerequisites(p, requires)...)
	return info
}

// prerequisites lists the APIs that it waits for, and then what else it presumes.
func (e *entry) prerequisites(p *prepared, requires []string) []api.Prerequisite {
	all := make([]api.Prerequisite, 0, len(requires)+len(p.presumes))
	reason := "the add-on " + e.Name + " waits for this API"
	for _, name := range requires {
		all = append(all, api.Prerequisite{Kind: kinds.CRD, Name: name, InGuest: true, Reason: reason})
	}
	return append(all, p.presumes...)
}

// presumed lists what the recipe presumes, and what its pods cannot start without and it does not bring.
func (e *entry) presumed(p *prepared) []api.Prerequisite {
	all := slices.Clone(e.Presumes)
	objects, _, _ := p.forKeeper(slices.Concat(p.sample.Objects, p.sample.Confidential))
	objects = slices.Concat(objects, p.guest.withImages, p.guest.parcel.Objects())
	defined := map[manifest.Ref]bool{}
	for _, object := range objects {
		defined[manifest.RefOf(object)] = true
	}
	for _, workload := range objects {
		pod := kinds.Pod(workload)
		if pod == nil {
			continue
		}
		account := controlplane.Reference{Kind: "ServiceAccount", Name: pod.ServiceAccountName, Optional: pod.ServiceAccountName == "" || pod.ServiceAccountName == "default"}
		for _, used := range append(controlplane.References(pod), account) {
			ref := manifest.Ref{APIVersion: "v1", Kind: used.Kind, Namespace: workload.GetNamespace(), Name: used.Name}
			// The controller manager publishes kube-root-ca.crt, and a name that a value decides is not known yet.
			if !used.Optional && !defined[ref] && used.Name != "kube-root-ca.crt" && !strings.Contains(ref.String(), "${") {
				defined[ref] = true
				all = append(all, api.Prerequisite{Kind: used.Kind, Name: used.Name, Keys: used.Keys, Reason: manifest.RefOf(workload).String() + " uses it"})
			}
		}
	}
	for i := range all {
		all[i].InGuest, all[i].Reason = true, "for the add-on "+e.Name+": "+all[i].Reason
	}
	return all
}
