package addon

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/internal/addon/certs"
	"github.com/planewright/planewright/internal/addon/kinds"
	"github.com/planewright/planewright/internal/controlplane"
	"github.com/planewright/planewright/internal/guest"
	"github.com/planewright/planewright/internal/manifest"
	"github.com/planewright/planewright/internal/pki"
)

// BundleName is an add-on's name among the guest's bundles, and so in a cluster's status.
func BundleName(addon string) string { return "addon-" + addon }

// A bundle's parcels are named after it, with one of these or none.
const (
	imagesSuffix       = ".images"
	valuesSuffix       = ".values"
	confidentialSuffix = ".confidential"
)

// guestForm is an add-on's fixed objects as a hosted guest gets them.
type guestForm struct {
	// parcel holds those that no spec changes, and keys their identities, in its order.
	parcel *guest.Parcel
	keys   []key
	// withImages are those that mirrors change, and unmirrored is their parcel for a spec with none.
	withImages []manifest.Object
	unmirrored *guest.Parcel
	servings   []certs.Serving
	fills      []guest.Fill
	requires   []string
	// byDefault is the rest of the add-on for a spec that gives no values, or nil if some are required.
	byDefault *variant
}

// variant is the objects that one set of values makes, as a hosted guest gets them.
type variant struct {
	objects, confidential []manifest.Object
	servings              []certs.Serving
	// references are the fills that stand for a secretRef.
	fills, references []guest.Fill
	// requires includes the fixed objects' APIs.
	requires []string
	// parcel holds objects, if they have been packed in advance.
	parcel *guest.Parcel
}

// variant returns nil if it adds faults.
func (e *entry) variant(p *prepared, values map[string]api.SecretValue, path *field.Path, faults *api.Faults) *variant {
	if len(values) == 0 && p.guest.byDefault != nil {
		return p.guest.byDefault
	}
	out, ok := e.build(p, values, path, faults)
	if !ok {
		return nil
	}
	// A certificate and those who trust it are met together, whichever of them is confidential.
	objects, servings, fills := p.forKeeper(slices.Concat(out.Objects, out.Confidential))
	v := &variant{
		servings: servings, fills: fills, references: out.Fills,
		requires: p.sortedAPIs(p.guest.requires, out.Requires, e.foreignAPIs(p, nil, objects)),
	}
	for _, object := range objects {
		if slices.ContainsFunc(out.Confidential, func(other manifest.Object) bool { return keyOf(other) == keyOf(object) }) {
			v.confidential = append(v.confidential, object)
		} else {
			v.objects = append(v.objects, object)
		}
	}
	return v
}

func (g *guestForm) prepare(e *entry, p *prepared) (err error) {
	var objects, constant []manifest.Object
	objects, g.servings, g.fills = p.forKeeper(p.objects)
	for _, object := range objects {
		if len(imagesOf(object)) > 0 {
			g.withImages = append(g.withImages, object)
		} else {
			constant = append(constant, object)
		}
	}
	g.requires = p.sortedAPIs(e.foreignAPIs(p, slices.Clone(e.Requires), objects))
	if g.parcel, err = guest.Pack(BundleName(e.Name), constant...); err != nil {
		return err
	}
	for _, object := range g.parcel.Objects() {
		g.keys = append(g.keys, keyOf(object))
	}
	if g.unmirrored, err = guest.Pack(BundleName(e.Name)+imagesSuffix, g.withImages...); err != nil {
		return err
	}
	if g.byDefault = e.variant(p, nil, field.NewPath("values"), new(api.Faults)); g.byDefault != nil {
		g.byDefault.parcel, err = guest.Pack(BundleName(e.Name)+valuesSuffix, g.byDefault.objects...)
	}
	return err
}

// forKeeper fits objects to a hosted guest, changing none of them: the keeper
// takes cert-manager's place, and no pod waits for a master node.
func (p *prepared) forKeeper(objects []manifest.Object) (fitted []manifest.Object, servings []certs.Serving, fills []guest.Fill) {
	if slices.ContainsFunc(objects, certs.Concerns) {
		fitted, servings = certs.Extract(objects)
	} else {
		fitted = slices.Clone(objects)
	}
	for i, object := range fitted {
		fitted[i] = offMasters(object)
		// Deleting a custom resource can delete its data, and hangs once its operator has gone.
		if kind := kinds.Of(object); p.ownKinds[kind] || mayOwnData(kind.Group) || object.GetAnnotations()["helm.sh/resource-policy"] == "keep" {
			fitted[i] = kinds.Copy(object)
			annotate(fitted[i], manifest.Keep, "true")
		}
	}
	for _, serving := range servings {
		secret := &corev1.Secret{
			APIVersion: "v1", Kind: "Secret",
			ObjectMeta: manifest.Meta(serving.Namespace, serving.Secret),
			Type:       corev1.SecretTypeTLS,
			Data:       map[string][]byte{controlplane.CertFile: {}, controlplane.KeyFile: {}},
		}
		// Some files bring an empty Secret for cert-manager to fill.
		fitted = append(slices.DeleteFunc(fitted, func(object manifest.Object) bool { return keyOf(object) == keyOf(secret) }), secret)
		fill := func(object manifest.Object, path []string, key string) {
			fills = append(fills, guest.Fill{Object: manifest.RefOf(object), Path: path, From: guest.Source{Secret: needName(serving), Key: key}, Base64: true})
		}
		for _, key := range []string{controlplane.CAFile, controlplane.CertFile, controlplane.KeyFile} {
			fill(secret, []string{"data", key}, key)
		}
		for _, truster := range serving.Trusters {
			if path := certs.BundlePath(truster); path != nil {
				fill(truster, path, controlplane.CAFile)
			}
		}
	}
	return fitted, servings, fills
}

// mayOwnData is false for the API groups whose objects only run, expose or watch the add-on itself.
func mayOwnData(group string) bool {
	switch group {
	case "cert-manager.io", "monitoring.coreos.com", "operators.coreos.com", "autoscaling.k8s.io", "gateway.networking.k8s.io",
		"console.openshift.io", "route.openshift.io", "security.openshift.io":
		return false
	default:
		return !kinds.IsBuiltIn(group)
	}
}

// needName is the Secret in the control plane's namespace that the guest's is copied from.
func needName(serving certs.Serving) string {
	return "addon." + serving.Namespace + "." + serving.Secret
}

func need(serving certs.Serving, domain string) pki.Need {
	const longestCommonName = 64
	hosts := serving.Hosts(domain)
	name := hosts[0]
	if len(name) > longestCommonName {
		name = serving.Services[0]
	}
	return pki.Need{
		Name:  needName(serving),
		Trust: map[string][]pki.Authority{controlplane.CAFile: {pki.ServiceCA}},
		Pairs: controlplane.TLSPair(pki.Leaf{Signer: pki.ServiceCA, Name: name, Hosts: hosts, Reloaded: true}),
	}
}
