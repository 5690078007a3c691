package controlplane

import (
	"github.com/planewright/planewright/internal/controlplane/rbac"
	"github.com/planewright/planewright/internal/guest"
	"github.com/planewright/planewright/internal/layout"
	"github.com/planewright/planewright/internal/manifest"
	"github.com/planewright/planewright/internal/pki"
)

const accessBundleName = "access"

var accessParcel = guest.Static(accessBundleName, func() []manifest.Object {
	return []manifest.Object{
		rbac.ClusterRoleBinding(layout.AdminGroup, "cluster-admin", rbac.Group(layout.AdminGroup)),
		rbac.ClusterRoleBinding(layout.ViewerGroup, "view", rbac.Group(layout.ViewerGroup)),
	}
})

// accessBundle gives people their rights through bindings, which unlike
// system:masters pass through authorization.
func (p *Plane) accessBundle() guest.Bundle {
	return guest.Bundle{Name: accessBundleName, Parcels: []*guest.Parcel{p.Parcel(accessParcel())}}
}

// AdminKubeconfig is the Secret that reaches the guest at its endpoint.
func (p *Plane) AdminKubeconfig() pki.Need {
	return pki.Need{Name: layout.AdminKubeconfig, Kubeconfigs: Kubeconfig(p.Spec.Endpoint.URL(), "admin", layout.AdminGroup)}
}

// Kubeconfig is one client of the guest, under the key layout.KubeconfigKey.
func Kubeconfig(server, user string, groups ...string) []pki.Kubeconfig {
	return []pki.Kubeconfig{{
		Key: layout.KubeconfigKey, Server: server,
		Client: &pki.Leaf{Signer: pki.ClusterCA, Name: user, Groups: groups},
	}}
}
