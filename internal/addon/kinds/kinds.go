// Package kinds knows Kubernetes' own kinds: their Go types, scopes and served versions.
package kinds

import (
	"reflect"
	"slices"
	"strings"
	"sync"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	policyv1 "k8s.io/api/policy/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/planewright/planewright/internal/manifest"
)

// CRD is the kind of a CustomResourceDefinition. They stay unstructured, so
// that every keyword of upstream's schemas passes through.
const CRD = "CustomResourceDefinition"

var goTypes = sync.OnceValue(func() map[manifest.Ref]reflect.Type {
	types := map[manifest.Ref]reflect.Type{}
	for _, object := range []manifest.Object{
		&corev1.Namespace{}, &corev1.ServiceAccount{}, &corev1.ConfigMap{}, &corev1.Secret{}, &corev1.Service{},
		&corev1.Pod{}, &corev1.PersistentVolumeClaim{},
		&appsv1.Deployment{}, &appsv1.DaemonSet{}, &appsv1.StatefulSet{}, &appsv1.ReplicaSet{},
		&batchv1.Job{}, &batchv1.CronJob{},
		&rbacv1.Role{}, &rbacv1.RoleBinding{}, &rbacv1.ClusterRole{}, &rbacv1.ClusterRoleBinding{},
		&policyv1.PodDisruptionBudget{}, &networkingv1.NetworkPolicy{}, &networkingv1.Ingress{},
		&admissionv1.MutatingWebhookConfiguration{}, &admissionv1.ValidatingWebhookConfiguration{},
	} {
		types[manifest.RefOf(object)] = reflect.TypeOf(object).Elem()
	}
	return types
})

// GoType is the type of a kind, or nil if it has none here.
func GoType(apiVersion, kind string) reflect.Type {
	return goTypes()[manifest.Ref{APIVersion: apiVersion, Kind: kind}]
}

func isRemoved(kind schema.GroupVersionKind) bool {
	switch kind.Group {
	case "extensions":
		return true
	case "apps", "batch", "policy", "autoscaling", rbacv1.GroupName, "apiextensions.k8s.io", "apiregistration.k8s.io", "flowcontrol.apiserver.k8s.io":
		return strings.Contains(kind.Version, "beta")
	default:
		early := []string{"MutatingWebhookConfiguration", "ValidatingWebhookConfiguration", "Ingress", "IngressClass", "PriorityClass", "StorageClass", "CSIDriver", "RuntimeClass"}
		return IsBuiltIn(kind.Group) && kind.Version != "v1" && slices.Contains(early, kind.Kind)
	}
}

// isMistaken knows a kind that is in another of Kubernetes' groups, or in none
// of those whose kinds all have a type here.
func isMistaken(kind schema.GroupVersionKind) bool {
	if !IsBuiltIn(kind.Group) || GoType(kind.ToAPIVersionAndKind()) != nil {
		return false
	}
	for known := range goTypes() {
		if strings.EqualFold(known.Kind, kind.Kind) {
			return true
		}
	}
	return kind.Kind != "ControllerRevision" && slices.Contains([]string{appsv1.GroupName, batchv1.GroupName, rbacv1.GroupName}, kind.Group)
}

// IsBuiltIn reports whether every cluster serves an API group.
func IsBuiltIn(group string) bool {
	switch strings.TrimSuffix(group, ".k8s.io") {
	case "", "apps", "batch", "policy", "admissionregistration", "apiextensions", "apiregistration", "certificates", "coordination",
		"discovery", "events", "flowcontrol.apiserver", "networking", "node", "rbac.authorization", "resource", "scheduling", "storage":
		return true
	default:
		return group == "autoscaling" // autoscaling.k8s.io is the vertical autoscaler's
	}
}

// IsClusterScoped reports whether a kind is known to have no namespace: one of
// Kubernetes' own, or of the systems that add-ons most often configure.
func IsClusterScoped(kind schema.GroupKind) bool {
	if !IsBuiltIn(kind.Group) {
		return kind.Group == "config.openshift.io" || kind.Group == "console.openshift.io" ||
			slices.Contains([]string{"ClusterIssuer", "SecurityContextConstraints", "GatewayClass", "VolumeSnapshotClass"}, kind.Kind)
	}
	switch kind.Kind {
	case "Namespace", "Node", "PersistentVolume", CRD, "APIService", "ClusterRole", "ClusterRoleBinding", "CSIDriver",
		"FlowSchema", "PriorityLevelConfiguration", "ServiceCIDR", "ClusterTrustBundle":
		return true
	default:
		return kind.Group == admissionv1.GroupName || strings.HasSuffix(kind.Kind, "Class")
	}
}

// Of returns the group and kind of an object that states them.
func Of(object manifest.Object) schema.GroupKind {
	return object.GetObjectKind().GroupVersionKind().GroupKind()
}

// Defined returns the kind that a CRD defines, and whether it is cluster-scoped.
func Defined(object manifest.Object) (kind schema.GroupKind, clusterScoped, isCRD bool) {
	crd, ok := object.(*unstructured.Unstructured)
	if !ok || crd.GetKind() != CRD {
		return kind, false, false
	}
	kind.Group, _, _ = unstructured.NestedString(crd.Object, "spec", "group")
	kind.Kind, _, _ = unstructured.NestedString(crd.Object, "spec", "names", "kind")
	scope, _, _ := unstructured.NestedString(crd.Object, "spec", "scope")
	return kind, scope == "Cluster", true
}

// UsualAPI is the plural.group that a kind has if its plural is regular.
func UsualAPI(kind schema.GroupKind) string {
	name := strings.ToLower(kind.Kind)
	stem, endsInY := strings.CutSuffix(name, "y")
	endsIn := func(endings ...string) bool {
		return slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(name, ending) })
	}
	switch {
	case endsInY && !endsIn("ay", "ey", "oy"):
		name = stem + "ies"
	case endsIn("ss", "us", "ns", "x", "ch", "sh") && !endsIn("ions"):
		name += "es"
	case !endsIn("s"):
		name += "s"
	}
	return name + "." + kind.Group
}

// Pod returns a workload's pod spec, or nil for any other object.
func Pod(object manifest.Object) *corev1.PodSpec {
	switch workload := object.(type) {
	case *appsv1.Deployment:
		return &workload.Spec.Template.Spec
	case *appsv1.DaemonSet:
		return &workload.Spec.Template.Spec
	case *appsv1.StatefulSet:
		return &workload.Spec.Template.Spec
	case *appsv1.ReplicaSet:
		return &workload.Spec.Template.Spec
	case *batchv1.Job:
		return &workload.Spec.Template.Spec
	case *batchv1.CronJob:
		return &workload.Spec.JobTemplate.Spec.Template.Spec
	case *corev1.Pod:
		return &workload.Spec
	default:
		return nil
	}
}

// Copy returns a deep copy of an object.
func Copy(object manifest.Object) manifest.Object { return object.DeepCopyObject().(manifest.Object) }

// IsSystemNamespace reports whether every cluster has the namespace from its start.
func IsSystemNamespace(name string) bool {
	return slices.Contains([]string{"default", "kube-system", "kube-public", "kube-node-lease"}, name)
}
