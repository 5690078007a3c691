package addon

import (
	"errors"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/internal/addon/certs"
	"github.com/planewright/planewright/internal/addon/kinds"
	"github.com/planewright/planewright/internal/controlplane"
	"github.com/planewright/planewright/internal/guest"
	"github.com/planewright/planewright/internal/manifest"
	"github.com/planewright/planewright/internal/pki"
)

// installation is one add-on in one cluster.
type installation struct {
	*entry
	shared *prepared
	path   *field.Path
	terms  guest.Terms
	// constant is packed; the others are not yet.
	constant                          *guest.Parcel
	withImages, varying, confidential []manifest.Object
	servings                          []certs.Serving
}

// Install adds the spec's add-ons to a plane whose distribution has been
// described, and what is wrong with them to its faults.
func (c *Catalog) Install(p *controlplane.Plane) error {
	var installations []*installation
	for i, addon := range p.Spec.Addons {
		path := field.NewPath("addons").Index(i)
		e := c.admit(p, i, path.Child("name"))
		if e == nil {
			continue
		}
		shared, err := e.prepared()
		if err != nil {
			return err
		}
		in := &installation{entry: e, shared: shared, path: path}
		if in.build(p, addon.Values) {
			installations = append(installations, in)
		}
	}
	if len(installations) == 0 {
		return nil
	}
	if err := resolveOverlaps(p, installations); err != nil {
		return err
	}
	var needs []pki.Need
	for _, in := range installations {
		in.deliver(p)
		in.require(p, installations)
		for _, serving := range in.servings {
			if !slices.ContainsFunc(needs, func(n pki.Need) bool { return n.Name == needName(serving) }) {
				needs = append(needs, issue(p, in.Name, serving))
			}
		}
	}
	return nil
}

// admit returns the entry of the spec's i-th add-on, or nil if the cluster cannot have it.
func (c *Catalog) admit(p *controlplane.Plane, i int, path *field.Path) *entry {
	name := p.Spec.Addons[i].Name
	lists := func(addons []api.Addon, name string) bool {
		return slices.ContainsFunc(addons, func(addon api.Addon) bool { return addon.Name == name })
	}
	e := c.all()[name]
	switch {
	case len(p.Faults) >= api.MaxFaults:
		return nil
	case e == nil:
		p.Faults.Add(path, "is not in the catalog; %s", api.Suggest(name, c.names()))
		return nil
	case lists(p.Spec.Addons[:i], name):
		return nil // validation reports it
	case e.problem != nil:
		p.Faults.Add(path, "cannot be used: %v", e.problem)
		return nil
	case p.Spec.OpenShift != nil && isInOpenShift(e):
		p.Faults.Add(path, "cannot be added to OpenShift: its release already installs this operator, and the two would undo each other's work")
		return nil
	}
	missing := slices.DeleteFunc(slices.Clone(e.Dependencies), func(dependency string) bool { return lists(p.Spec.Addons, dependency) })
	if len(missing) > 0 {
		p.Faults.Add(path, "depends on add-ons that must be listed too: %s", strings.Join(missing, ", "))
	}
	return e
}

// isInOpenShift also knows such an operator under another name, by its namespace.
func isInOpenShift(e *entry) bool {
	for _, known := range builtIn() {
		if known.InOpenShift && known.Namespace == e.Namespace {
			return true
		}
	}
	return e.InOpenShift
}

func (in *installation) build(p *controlplane.Plane, values map[string]api.SecretValue) bool {
	v := in.variant(in.shared, values, in.path.Child("values"), &p.Faults)
	if v == nil {
		return false
	}
	form := &in.shared.guest
	in.constant = form.parcel
	in.withImages = mirrored(form.withImages, p.Spec.Images)
	in.varying = mirrored(v.objects, p.Spec.Images)
	in.confidential = mirrored(v.confidential, p.Spec.Images)
	in.servings = slices.Concat(form.servings, v.servings)
	in.terms = guest.Terms{Name: BundleName(in.Name), Requires: v.requires, Fills: slices.Concat(form.fills, v.fills, v.references)}
	for _, dependency := range in.Dependencies {
		in.terms.After = append(in.terms.After, BundleName(dependency))
	}
	for _, fill := range v.references {
		p.Require(api.Prerequisite{Kind: "Secret", Name: fill.From.Secret, Keys: []string{fill.From.Key}, Reason: "named in the values of the add-on " + in.Name})
	}
	return true
}

func (in *installation) deliver(p *controlplane.Plane) {
	bundle, err := in.pack()
	if err != nil {
		p.Faults.Add(in.path.Child("values"), "%v", err)
		return
	}
	p.Deliver(bundle)
}

func (in *installation) pack() (guest.Bundle, error) {
	var errs []error
	bundle := guest.Bundle{Terms: in.terms, Parcels: []*guest.Parcel{in.constant}}
	add := func(pack func(string, ...manifest.Object) (*guest.Parcel, error), suffix string, objects []manifest.Object) {
		if len(objects) > 0 {
			parcel, err := pack(in.terms.Name+suffix, objects...)
			bundle.Parcels, errs = append(bundle.Parcels, parcel), append(errs, err)
		}
	}
	if len(in.withImages) > 0 && slices.Equal(in.withImages, in.shared.guest.withImages) {
		bundle.Parcels = append(bundle.Parcels, in.shared.guest.unmirrored)
	} else {
		add(guest.Pack, imagesSuffix, in.withImages)
	}
	if usual := in.shared.guest.byDefault; usual != nil && len(in.varying) > 0 && slices.Equal(in.varying, usual.objects) {
		bundle.Parcels = append(bundle.Parcels, usual.parcel)
	} else {
		add(guest.Pack, valuesSuffix, in.varying)
	}
	add(guest.PackSecret, confidentialSuffix, in.confidential)
	return bundle, errors.Join(errs...)
}

// require lists what the guest must have and no add-on of the spec brings.
func (in *installation) require(p *controlplane.Plane, all []*installation) {
	for _, prerequisite := range in.prerequisites(in.shared, in.terms.Requires) {
		brings := func(other *installation) bool { return slices.Contains(other.shared.ownAPIs, prerequisite.Name) }
		if prerequisite.Kind != kinds.CRD || !slices.ContainsFunc(all, brings) {
			p.Require(prerequisite)
		}
	}
}

func issue(p *controlplane.Plane, addon string, serving certs.Serving) pki.Need {
	n := need(serving, p.Spec.Network.DNSDomain)
	p.Issue(n)
	if p.Spec.PKI == api.ExternalPKI {
		p.Require(api.Prerequisite{Kind: n.Kind(), Name: n.Name, Keys: n.Keys(),
			Reason: "pki is External, and the add-on " + addon + " needs a serving certificate for " + n.Pairs[0].Hosts[0] + " with the CA that signed it"})
	}
	return n
}
