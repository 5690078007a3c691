package olm

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"math/big"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/planewright/planewright/internal/addon/kinds"
	"github.com/planewright/planewright/internal/controlplane/rbac"
	"github.com/planewright/planewright/internal/manifest"
)

// Installation is a CSV in a namespace.
type Installation struct {
	*CSV
	Namespace string
	// Watched are the namespaces that the operator serves. None means all.
	Watched []string
}

// Convert returns the objects of the CSV and of the rest of its bundle, which
// it takes over, with the APIs that must come from elsewhere.
func (in Installation) Convert(bundled []manifest.Object) (objects []manifest.Object, requires []string, err error) {
	if err := in.check(bundled); err != nil {
		return nil, nil, err
	}
	for _, object := range bundled {
		if kinds.IsClusterScoped(kinds.Of(object)) {
			object.SetNamespace("")
		} else {
			object.SetNamespace(in.Namespace)
		}
	}
	generated := in.Access()
	for _, spec := range in.Spec.Install.Spec.Deployments {
		deployment := in.Deployment(spec)
		generated = append(append(generated, deployment), in.webhooks(deployment, bundled)...)
	}
	generated, err = manifest.NewSet(generated...)
	if err != nil {
		return nil, nil, err
	}
	// Where both have an object, the bundle's account may carry annotations,
	// and the generated Service has the webhooks' ports.
	generated = slices.DeleteFunc(generated, func(o manifest.Object) bool { return kinds.Of(o).Kind == "ServiceAccount" && has(bundled, o) })
	bundled = slices.DeleteFunc(bundled, func(o manifest.Object) bool { return kinds.Of(o).Kind == "Service" && has(generated, o) })

	for _, api := range slices.Concat(in.Spec.CRDs.Owned, in.Spec.CRDs.Required) {
		if findCRD(bundled, api.Name) == nil {
			requires = append(requires, api.Name)
		}
	}
	for _, api := range in.Spec.APIServices.Required {
		requires = append(requires, api.Name+"."+api.Group)
	}
	return append(bundled, generated...), requires, nil
}

func has(objects []manifest.Object, wanted manifest.Object) bool {
	return slices.ContainsFunc(objects, func(o manifest.Object) bool { return manifest.RefOf(o) == manifest.RefOf(wanted) })
}

// Access returns the service accounts with their roles and bindings.
func (in Installation) Access() []manifest.Object {
	strategy := in.Spec.Install.Spec
	clusterWide := slices.Clone(strategy.ClusterPermissions)
	var objects []manifest.Object
	for _, permission := range strategy.Permissions {
		if len(in.Watched) == 0 {
			permission.Rules = append(slices.Clip(permission.Rules), rbac.Allow("", "namespaces", "get list watch"))
			clusterWide = append(clusterWide, permission)
			continue
		}
		// The operator's own namespace is among them, as in classic OLM: its lease is there.
		for _, namespace := range slices.Compact(slices.Sorted(slices.Values(append(slices.Clip(in.Watched), in.Namespace)))) {
			name := in.roleName(permission)
			objects = append(objects, rbac.Role(namespace, name, permission.Rules...),
				rbac.RoleBinding(namespace, name, name, rbac.Account(in.Namespace, permission.account())))
		}
	}
	for _, permission := range clusterWide {
		name := in.roleName(permission)
		objects = append(objects, rbac.ClusterRole(name, permission.Rules...),
			rbac.ClusterRoleBinding(name, name, rbac.Account(in.Namespace, permission.account())))
	}
	made := map[string]bool{"default": true}
	for _, permission := range slices.Concat(strategy.Permissions, strategy.ClusterPermissions) {
		if account := permission.account(); !made[account] {
			objects, made[account] = append(objects, rbac.ServiceAccount(in.Namespace, account)), true
		}
	}
	return objects
}

func (p Permission) account() string { return cmp.Or(p.ServiceAccountName, "default") }

// roleName is OLM's, so that either can take over what the other installed.
func (in Installation) roleName(permission Permission) string {
	hash := sha256.New224()
	_ = json.NewEncoder(hash).Encode(permission) // strings always encode
	return suffixed(in.Name+"-"+permission.account(), new(big.Int).SetBytes(hash.Sum(nil)).Text(36))
}

func suffixed(base, suffix string) string {
	return fmt.Sprintf("%.*s-%s", validation.DNS1123LabelMaxLength-len(suffix)-1, base, suffix)
}

// Deployment returns one of the CSV's workloads, without what its webhooks add.
func (in Installation) Deployment(spec Deployment) *appsv1.Deployment {
	annotations := map[string]string{}
	maps.Copy(annotations, in.Annotations)
	maps.Copy(annotations, spec.Spec.Template.Annotations)
	annotations["olm.operatorNamespace"] = in.Namespace
	annotations["olm.targetNamespaces"] = strings.Join(in.Watched, ",")
	spec.Spec.Template.Annotations = annotations
	spec.Spec.RevisionHistoryLimit = new(int32(1))
	return &appsv1.Deployment{Namespace: in.Namespace, Name: spec.Name, Labels: spec.Labels, Spec: spec.Spec}
}
