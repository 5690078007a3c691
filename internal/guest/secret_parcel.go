package guest

import "github.com/planewright/planewright/internal/manifest"

// PackSecret is Pack for objects that hold a secret value although they are
// not Secrets: all of them travel in Secrets.
func PackSecret(name string, objects ...manifest.Object) (*Parcel, error) {
	set, err := manifest.NewSet(objects...)
	if err != nil {
		return nil, err
	}
	parcel := &Parcel{objects: set}
	return parcel, parcel.add(carrierPrefix+name, true, set)
}
