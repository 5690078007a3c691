package controlplane

import (
	"cmp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/internal/layout"
	"github.com/planewright/planewright/internal/pki"
)

// checkSecretRefs keeps the management side's own Secrets out of the spec's
// secret fields, many of which are copied into the guest.
func (p *Plane) checkSecretRefs() {
	var faults api.Faults
	p.Spec.EachSecretRef(func(path *field.Path, ref api.SecretRef) {
		switch path = path.Child("secretRef", "name"); {
		case slices.Contains(p.Spec.Images.PullSecrets, ref.Name):
			faults.Add(path, "is one of images.pullSecrets, which never leave the management cluster; use a Secret of its own")
		case p.holdsOwnKeys(ref.Name):
			faults.Add(path, "is a Secret of the control plane's own; use another")
		case p.opensEtcd(ref) && !strings.HasPrefix(path.String(), "etcd."):
			faults.Add(path, "holds the key to etcd; use another Secret")
		}
	})
	slices.SortFunc(faults, func(a, b api.Fault) int { return cmp.Compare(a.Field, b.Field) })
	p.Faults = append(p.Faults, faults...)
}

func (p *Plane) holdsOwnKeys(secret string) bool {
	return secret == layout.RootsName || secret == layout.KeeperInventoryName || secret == externalEtcdSecret ||
		strings.HasPrefix(secret, layout.RevisionPrefix) ||
		slices.ContainsFunc(p.needs, func(need pki.Need) bool { return need.Name == secret && !need.Public && need.UsesRoots() })
}

func (p *Plane) opensEtcd(ref api.SecretRef) bool {
	external := p.Spec.Etcd.External
	return external != nil && external.Key.SecretRef != nil && *external.Key.SecretRef == ref
}
