package addon

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/planewright/planewright/internal/addon/kinds"
	"github.com/planewright/planewright/internal/controlplane"
	"github.com/planewright/planewright/internal/guest"
	"github.com/planewright/planewright/internal/manifest"
)

// commonBundle holds the objects that several add-ons define. Since it is none
// of theirs, holding one add-on back holds back no other.
const commonBundle = "addons-in-common"

// key identifies an object in any version of its API.
type key struct {
	kind            schema.GroupKind
	namespace, name string
}

func keyOf(object manifest.Object) key {
	return key{kinds.Of(object), object.GetNamespace(), object.GetName()}
}

// definition is an object as one add-on, or the control plane, has it.
type definition struct {
	// owner is nil for the control plane.
	owner                    *installation
	object                   manifest.Object
	isConstant, confidential bool
}

// isStandIn reports whether an object only makes sure that one of its name exists.
func isStandIn(object manifest.Object) bool {
	return object.GetAnnotations()[manifest.CreateOnly] == "true"
}

func (d definition) fills() []guest.Fill {
	if d.owner == nil {
		return nil
	}
	ref := manifest.RefOf(d.object)
	return slices.DeleteFunc(slices.Clone(d.owner.terms.Fills), func(fill guest.Fill) bool { return fill.Object != ref })
}

// resolveOverlaps leaves each object in one bundle, and refuses definitions that disagree.
func resolveOverlaps(p *controlplane.Plane, installations []*installation) error {
	overlaps := findOverlaps(p, installations)
	if len(overlaps) == 0 {
		return nil
	}
	common := installation{shared: new(prepared)}
	var constant []manifest.Object
	taken := map[*installation][]manifest.Object{}
	for _, definitions := range overlaps {
		winner := choose(p, definitions)
		for _, d := range definitions {
			taken[d.owner] = append(taken[d.owner], d.object)
		}
		switch {
		case winner.owner == nil:
			continue
		case winner.isConstant:
			constant = append(constant, winner.object)
		case winner.confidential:
			common.confidential = append(common.confidential, winner.object)
		default:
			common.varying = append(common.varying, winner.object)
		}
		common.terms.Fills = append(common.terms.Fills, winner.fills()...)
		common.terms.Requires = winner.owner.foreignAPIs(winner.owner.shared, common.terms.Requires, []manifest.Object{winner.object})
	}
	hasCommon := len(constant)+len(common.varying)+len(common.confidential) > 0
	for _, in := range installations {
		if err := in.giveUp(taken[in], hasCommon); err != nil {
			return err
		}
	}
	if !hasCommon {
		return nil
	}
	parcel, err := packAgain(commonBundle, constant)
	if err != nil {
		return err
	}
	common.terms.Name, common.constant = commonBundle, parcel
	bundle, err := common.pack()
	p.Deliver(bundle)
	return err
}

// findOverlaps returns the definitions of each object that has several.
func findOverlaps(p *controlplane.Plane, installations []*installation) [][]definition {
	var overlaps [][]definition
	first, position := make(map[key]definition, 128), map[key]int{}
	note := func(k key, d definition) {
		earlier, seen := first[k]
		if !seen {
			first[k] = d
			return
		}
		if _, known := position[k]; !known {
			position[k], overlaps = len(overlaps), append(overlaps, []definition{earlier})
		}
		overlaps[position[k]] = append(overlaps[position[k]], d)
	}
	for object := range p.Delivered() {
		first[keyOf(object)] = definition{object: object}
	}
	for _, in := range installations {
		for i, object := range in.constant.Objects() {
			note(in.shared.guest.keys[i], definition{owner: in, object: object, isConstant: true})
		}
		for _, object := range slices.Concat(in.withImages, in.varying) {
			note(keyOf(object), definition{owner: in, object: object})
		}
		for _, object := range in.confidential {
			note(keyOf(object), definition{owner: in, object: object, confidential: true})
		}
	}
	return overlaps
}

// choose returns the control plane's definition or else the first that is no stand-in.
func choose(p *controlplane.Plane, definitions []definition) definition {
	winner := definitions[0]
	for _, d := range definitions[1:] {
		switch ref := manifest.RefOf(d.object); {
		case isStandIn(d.object):
		case winner.owner != nil && isStandIn(winner.object):
			winner = d
		case winner.owner == d.owner:
			p.Faults.Add(d.owner.path.Child("values"), "make the add-on define %s twice", ref)
		case reflect.DeepEqual(winner.object, d.object) && reflect.DeepEqual(winner.fills(), d.fills()):
		case winner.owner == nil:
			p.Faults.Add(d.owner.path.Child("name"), "defines %s, which the control plane already puts into the guest", ref)
		default:
			p.Faults.Add(d.owner.path.Child("name"), "defines %s differently from the add-on %s", ref, winner.owner.Name)
		}
	}
	return winner
}

// giveUp takes objects out of the add-on's bundle.
func (in *installation) giveUp(objects []manifest.Object, hasCommon bool) (err error) {
	if len(objects) == 0 {
		return nil
	}
	without := func(all []manifest.Object) []manifest.Object {
		return slices.DeleteFunc(slices.Clone(all), func(object manifest.Object) bool { return slices.Contains(objects, object) })
	}
	in.withImages, in.varying, in.confidential = without(in.withImages), without(in.varying), without(in.confidential)
	in.terms.Fills = slices.DeleteFunc(in.terms.Fills, func(fill guest.Fill) bool {
		return slices.ContainsFunc(objects, func(object manifest.Object) bool { return manifest.RefOf(object) == fill.Object })
	})
	if hasCommon {
		in.terms.After = append(in.terms.After, commonBundle)
	}
	in.constant, err = packAgain(in.terms.Name, without(in.constant.Objects()))
	return err
}

// repacked spares each later request the compression of large CRDs. A parcel
// keeps its objects alive, so no other object can have an address in its key.
var repacked = sync.OnceValue(func() *lru.Cache[string, *guest.Parcel] {
	cache, _ := lru.New[string, *guest.Parcel](128) // only a size below 1 fails
	return cache
})

// packAgain packs a selection of the catalog's constant objects.
func packAgain(name string, objects []manifest.Object) (*guest.Parcel, error) {
	var selection strings.Builder
	selection.WriteString(name)
	for _, object := range objects {
		fmt.Fprintf(&selection, " %p", object)
	}
	if parcel, ok := repacked().Get(selection.String()); ok {
		return parcel, nil
	}
	parcel, err := guest.Pack(name, objects...)
	if err == nil {
		repacked().Add(selection.String(), parcel)
	}
	return parcel, err
}
