package builtin

import (
	"maps"

	admissionv1 "k8s.io/api/admissionregistration/v1"

	"github.com/planewright/planewright/internal/addon/certs"
	"github.com/planewright/planewright/internal/addon/olm"
	"github.com/planewright/planewright/internal/controlplane/rbac"
	"github.com/planewright/planewright/internal/manifest"
)

// The API groups of Cluster API.
const (
	capiGroup          = "cluster.x-k8s.io"
	capiInfrastructure = "infrastructure." + capiGroup
	capiControlPlane   = "controlplane." + capiGroup
	capiBootstrap      = "bootstrap." + capiGroup
)

func capaKinds() []resource {
	const version = "v1beta1"
	withNetwork := func(spec string, defaults map[string]any) map[string]any {
		defaults[spec+".network.vpc.availabilityZoneSelection"] = "Ordered"
		defaults[spec+".network.vpc.availabilityZoneUsageLimit"] = 3
		return defaults
	}
	const distribution = "spec.mixedInstancesPolicy.instancesDistribution."
	all := []resource{
		{kind: "AWSClusterControllerIdentity", shortName: "awsci", clusterScoped: true},
		{kind: "AWSClusterRoleIdentity", shortName: "awsri", clusterScoped: true},
		{kind: "AWSClusterStaticIdentity", shortName: "awssi", clusterScoped: true},
		{kind: "AWSCluster", shortName: "awsc", hasStatus: true, defaults: withNetwork("spec", map[string]any{
			"spec.controlPlaneLoadBalancer.scheme": "internet-facing", "status.ready": false,
		})},
		{kind: "AWSClusterTemplate", shortName: "awsct", defaults: withNetwork("spec.template.spec", map[string]any{
			"spec.template.spec.controlPlaneLoadBalancer.scheme": "internet-facing",
		})},
		{kind: "AWSFargateProfile", shortName: "awsfp", hasStatus: true, defaults: map[string]any{"status.ready": false}},
		{kind: "AWSMachine", shortName: "awsm", hasStatus: true, defaults: map[string]any{"spec.ignition.version": "2.3"}},
		{kind: "AWSMachineTemplate", shortName: "awsmt", defaults: map[string]any{"spec.template.spec.ignition.version": "2.3"}},
		{kind: "AWSMachinePool", shortName: "awsmp", hasStatus: true, defaults: map[string]any{
			"spec.minSize": 1, "spec.maxSize": 1,
			distribution + "onDemandAllocationStrategy": "prioritized", distribution + "spotAllocationStrategy": "lowest-price",
			distribution + "onDemandBaseCapacity": 0, distribution + "onDemandPercentageAboveBaseCapacity": 100,
		}},
		{kind: "AWSManagedMachinePool", shortName: "awsmmp", hasStatus: true, defaults: map[string]any{
			"spec.amiType": "AL2_x86_64", "spec.capacityType": "onDemand", "status.ready": false,
		}},
		{group: capiControlPlane, kind: "AWSManagedControlPlane", shortName: "awsmcp", hasStatus: true, defaults: withNetwork("spec", map[string]any{
			"spec.addons[].conflictResolution": "none", "spec.tokenMethod": "iam-authenticator",
			"spec.associateOIDCProvider": false, "spec.disableVPCCNI": false, "spec.kubeProxy.disable": false,
			"spec.logging.apiServer": false, "spec.logging.audit": false, "spec.logging.authenticator": false,
			"spec.logging.controllerManager": false, "spec.logging.scheduler": false,
			"status.externalManagedControlPlane": true, "status.ready": false,
		})},
		{group: capiBootstrap, kind: "EKSConfig", shortName: "eksc", hasStatus: true},
		{group: capiBootstrap, kind: "EKSConfigTemplate", shortName: "eksct"},
	}
	// Cluster API finds the version of a provider's kind through the second label.
	labels := map[string]string{providerLabel: capaProvider, capiGroup + "/" + version: version}
	identityLabels := maps.Clone(labels)
	identityLabels["clusterctl."+capiGroup+"/move-hierarchy"] = ""
	for i := range all {
		kind := &all[i]
		kind.version, kind.category, kind.labels = version, "cluster-api", labels
		if kind.group == "" {
			kind.group = capiInfrastructure
		}
		if kind.clusterScoped {
			kind.labels = identityLabels
		}
	}
	return all
}

func capaWebhooks(server certs.Serving) []manifest.Object {
	mutating := &admissionv1.MutatingWebhookConfiguration{Name: "capa-mutating-webhook-configuration", Annotations: server.Injected()}
	validating := &admissionv1.ValidatingWebhookConfiguration{Name: "capa-validating-webhook-configuration", Annotations: server.Injected()}
	for _, kind := range capaKinds() {
		// Upstream's rules for these name no resource that exists, so its webhooks are never called.
		if kind.group == capiBootstrap {
			continue
		}
		hook := func(prefix, action string) admissionv1.ValidatingWebhook {
			return webhook(prefix+"."+kind.singular()+"."+kind.group, action, kind, server, admissionv1.Fail, "v1beta1")
		}
		validating.Webhooks = append(validating.Webhooks, hook("validation", "validate"))
		if kind.kind != "AWSMachineTemplate" {
			mutating.Webhooks = append(mutating.Webhooks, olm.Mutating(hook("default", "mutate")))
		}
	}
	return objects(mutating, validating)
}

func capaAccess() []manifest.Object {
	account := rbac.Account(capaNamespace, capaManager)
	return objects(
		rbac.Role(capaNamespace, "capa-leader-elect-role",
			rbac.Allow("", "configmaps", manage),
			rbac.Allow("", "configmaps/status", change),
			rbac.Allow("", "events", "create"),
			rbac.Allow("coordination.k8s.io", "leases", manage)),
		rbac.RoleBinding(capaNamespace, "capa-leader-elect-rolebinding", "capa-leader-elect-role", account),
		rbac.ClusterRole("capa-manager-role",
			rbac.Allow("", "events", read+" create patch update"),
			rbac.Allow("", "namespaces", read),
			rbac.Allow("", "secrets", manage),
			rbac.Allow(capiGroup, "clusters clusters/status machines machines/status machinedeployments", read),
			rbac.Allow(capiGroup, "machinepools machinepools/status", read+" patch"),
			rbac.Allow(capiBootstrap, "eksconfigs", manage),
			rbac.Allow(capiBootstrap, "eksconfigs/status", change),
			rbac.Allow(capiControlPlane, "awsmanagedcontrolplanes", manage),
			rbac.Allow(capiControlPlane, "awsmanagedcontrolplanes/status", read+" patch update"),
			rbac.Allow(capiInfrastructure, "awsclustercontrolleridentities", read+" create"),
			rbac.Allow(capiInfrastructure, "awsclusterroleidentities awsclusterstaticidentities", read),
			rbac.Allow(capiInfrastructure, "awsclusters awsfargateprofiles awsmachinepools awsmachines awsmanagedmachinepools", manage),
			rbac.Allow(capiInfrastructure, "awsclusters/status awsfargateprofiles/status", change),
			rbac.Allow(capiInfrastructure, "awsmachinepools/status awsmachines/status awsmanagedmachinepools/status", read+" patch update")),
		rbac.ClusterRoleBinding("capa-manager-rolebinding", "capa-manager-role", account),
	)
}
