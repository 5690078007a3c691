package guestobjects

import (
	"slices"

	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/planewright/planewright/internal/controlplane/rbac"
	"github.com/planewright/planewright/internal/manifest"
)

const (
	read = "get list watch"
	// infraNamespace holds the accounts of OpenShift's controllers, which make them.
	infraNamespace = "openshift-infra"
)

// controllerRoles are what the hosted controllers need and their operators, which do not run, would grant.
func controllerRoles() []manifest.Object {
	const servingCertReaders = "system:openshift:oauth-servercert-trust"
	return slices.Concat(policyControllerRoles(), routeControllerRoles(), deployerRole(), []manifest.Object{
		rbac.ClusterRoleBinding("create-csrs-for-bootstrapping", "system:node-bootstrapper", rbac.Group("system:bootstrappers")),
		rbac.Role(managedConfigNamespace, servingCertReaders, rbac.Allow("", "configmaps", read, oauthServingCert)),
		rbac.RoleBinding(managedConfigNamespace, servingCertReaders, servingCertReaders, rbac.Group("system:authenticated")),
	})
}

func policyControllerRoles() []manifest.Object {
	controller := func(name string, rules ...rbacv1.PolicyRule) []manifest.Object {
		return granted("system:openshift:controller:"+name, rbac.Account(infraNamespace, name), rules...)
	}
	events := rbac.Allow("", "events", "create patch update")
	editNamespaces := rbac.Allow("", "namespaces", "get list update watch patch")
	return slices.Concat(
		controller("cluster-csr-approver-controller",
			rbac.Allow("certificates.k8s.io", "certificatesigningrequests", read),
			rbac.Allow("certificates.k8s.io", "certificatesigningrequests/approval", "update"),
			rbac.Allow("certificates.k8s.io", "signers", "approve", "kubernetes.io/kube-apiserver-client"),
			events),
		controller("namespace-security-allocation-controller",
			alsoIn("security.internal.openshift.io", rbac.Allow("security.openshift.io", "rangeallocations", "create get update")),
			editNamespaces, events),
		controller("podsecurity-admission-label-syncer-controller",
			editNamespaces, events,
			rbac.Allow("", "serviceaccounts", read),
			rbac.Allow("security.openshift.io", "securitycontextconstraints", read),
			rbac.Allow(rbacv1.GroupName, "clusterroles clusterrolebindings roles rolebindings", read)),
		controller("privileged-namespaces-psa-label-syncer",
			rbac.Allow("", "namespaces", read),
			rbac.Allow("", "namespaces", "patch", "default", "kube-system", "kube-public")))
}

func routeControllerRoles() []manifest.Object {
	const (
		prefix = "system:openshift:openshift-controller-manager:"
		name   = "ingress-to-route-controller"
		leader = prefix + "leader-locking-" + name
	)
	account := rbac.Account(infraNamespace, name)
	return append(
		granted(prefix+name, account,
			rbac.Allow("", "secrets services", read),
			rbac.Allow("networking.k8s.io", "ingresses ingressclasses", read),
			rbac.Allow("networking.k8s.io", "ingresses/status", "update"),
			rbac.Allow("route.openshift.io", "routes", "create delete get list patch update watch"),
			rbac.Allow("route.openshift.io", "routes/custom-host", "create update"),
			alsoIn("events.k8s.io", rbac.Allow("", "events", "create patch update"))),
		rbac.Role(routeControllerNamespace, leader, rbac.Allow("coordination.k8s.io", "leases", "get create update")),
		rbac.RoleBinding(routeControllerNamespace, leader, leader, account))
}

// deployerRole is held by the controller that grants it in each project, which could not grant it otherwise.
func deployerRole() []manifest.Object {
	return granted("system:deployer", rbac.Account(infraNamespace, "default-rolebindings-controller"),
		rbac.Allow("", "replicationcontrollers", "delete"),
		rbac.Allow("", "replicationcontrollers", "get list patch update watch"),
		rbac.Allow("", "replicationcontrollers/scale", "get update"),
		rbac.Allow("", "pods", "create get list watch"),
		rbac.Allow("", "pods/log", "get"),
		rbac.Allow("", "events", "create list"),
		alsoIn("image.openshift.io", rbac.Allow("", "imagestreamtags imagetags", "create update")))
}

// granted is a ClusterRole and a binding of the same name.
func granted(name string, subject rbacv1.Subject, rules ...rbacv1.PolicyRule) []manifest.Object {
	return []manifest.Object{rbac.ClusterRole(name, rules...), rbac.ClusterRoleBinding(name, name, subject)}
}

func alsoIn(group string, rule rbacv1.PolicyRule) rbacv1.PolicyRule {
	rule.APIGroups = append(rule.APIGroups, group)
	return rule
}
