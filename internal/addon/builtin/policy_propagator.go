package builtin

import (
	"slices"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/planewright/planewright/internal/addon/certs"
	"github.com/planewright/planewright/internal/addon/recipe"
	"github.com/planewright/planewright/internal/controlplane"
	"github.com/planewright/planewright/internal/controlplane/rbac"
)

// The API groups of Open Cluster Management.
const (
	ocmPolicy  = "policy.open-cluster-management.io"
	ocmCluster = "cluster.open-cluster-management.io"
	ocmApps    = "apps.open-cluster-management.io"
)

func policyPropagator() *recipe.Recipe {
	const (
		name      = "governance-policy-propagator"
		namespace = "open-cluster-management"
	)
	var (
		image = imageVariable("quay.io/open-cluster-management/governance-policy-propagator:v0.13.0")

		account  = rbac.Account(namespace, name)
		origin   = map[string]string{"webhook-origin": name}
		selector = map[string]string{"webhook-origin": name, "name": name}
		policy   = resource{group: ocmPolicy, version: "v1", kind: "Policy", shortName: "plc", hasStatus: true}
		server   = certs.Serving{
			Namespace: namespace, Name: "propagator-webhook-serving-cert", Secret: "propagator-webhook-server-cert",
			Services: []string{"propagator-webhook-service"},
		}
	)
	return &recipe.Recipe{
		Name:        name,
		Description: "Copies Open Cluster Management's policies to the clusters that they are placed on.",
		Namespace:   namespace,
		Variables:   []recipe.Variable{image},
		Requires:    []string{"managedclusters." + ocmCluster, "placementdecisions." + ocmCluster, "placementrules." + ocmApps},
		Fixed: slices.Concat(server.Objects("propagator-webhook-selfsigned-issuer"), objects(
			policy.crd(),
			resource{group: ocmPolicy, version: "v1", kind: "PlacementBinding", shortName: "pb", hasStatus: true}.crd(),
			resource{group: ocmPolicy, version: "v1beta1", kind: "PolicyAutomation", shortName: "plca", hasStatus: true}.crd(),
			resource{group: ocmPolicy, version: "v1beta1", kind: "PolicySet", shortName: "plcset", hasStatus: true}.crd(),
			rbac.ServiceAccount(namespace, name),
			rbac.Role(namespace, name+"-leader-election-role",
				rbac.Allow("coordination.k8s.io", "leases", manage),
				rbac.Allow("", "events", "create patch")),
			rbac.RoleBinding(namespace, name+"-leader-election-rolebinding", name+"-leader-election-role", account),
			rbac.ClusterRole(name, propagatorRules()...),
			rbac.ClusterRoleBinding(name+"-global", name, account),
			service(labeled(namespace, "governance-compliance-api", nil), map[string]string{"name": name}, controlplane.Port("", 8384, 8384)),
			service(labeled(namespace, server.Services[0], nil), origin, controlplane.Port("", 443, 9443)),
			&admissionv1.ValidatingWebhookConfiguration{
				Name: "propagator-webhook-validating-configuration", Annotations: server.Injected(),
				Webhooks: []admissionv1.ValidatingWebhook{webhook(ocmPolicy+".webhook", "validate", policy, server, admissionv1.Ignore, "v1")},
			},
		)),
		Build: func(values recipe.Values) recipe.Output {
			annotations := map[string]string{"kubectl.kubernetes.io/default-container": name}
			return recipe.Output{Objects: objects(operator(labeled(namespace, name, origin), selector, annotations, corev1.PodSpec{
				ServiceAccountName: name,
				Volumes:            []corev1.Volume{secretVolume(certificateVolume, server.Secret)},
				Containers: []corev1.Container{{
					Name:    name,
					Image:   values.Of(image),
					Command: []string{name},
					Args:    []string{"--health-probe-bind-address=:8081", "--metrics-bind-address=:8383", "--leader-elect", "--compliance-history-api-host=0.0.0.0"},
					Env: []corev1.EnvVar{
						{Name: "WATCH_NAMESPACE"}, // empty means all, and absent is an error
						controlplane.FieldVariable("POD_NAME", "metadata.name"),
						{Name: "OPERATOR_NAME", Value: name},
						controlplane.FieldVariable("WATCH_NAMESPACE_COMPLIANCE_EVENTS_STORE", "metadata.namespace"),
					},
					Ports:        []corev1.ContainerPort{port("http", 8383), port("compliance-api", 8384), port("webhook-http", 9443)},
					VolumeMounts: []corev1.VolumeMount{certificateMount()},
				}},
			}))}
		},
	}
}

func propagatorRules() []rbacv1.PolicyRule {
	return []rbacv1.PolicyRule{
		// A policy's templates may look up any object.
		rbac.Allow("*", "*", read),
		rbac.Allow(ocmApps, "placementrules", read),
		rbac.Allow(ocmCluster, "managedclusters placementdecisions placements", read),
		rbac.Allow("config.openshift.io", "dnses", "get", "cluster"),
		rbac.Allow("authorization.k8s.io", "subjectaccessreviews", "create"),
		rbac.Allow("", "events", manage),
		rbac.Allow("", "secrets", "create"),
		rbac.Allow("", "secrets", read, "governance-policy-database"),
		rbac.Allow("", "secrets", read+" update", "policy-encryption-key"),
		rbac.Allow(ocmPolicy, "placementbindings policies policyautomations policysets", manage),
		rbac.Allow(ocmPolicy, "policies/finalizers policyautomations/finalizers policysets/finalizers", "update"),
		rbac.Allow(ocmPolicy, "policies/status policyautomations/status policysets/status", change),
		rbac.Allow("tower.ansible.com", "ansiblejobs", manage+" deletecollection"),
	}
}
