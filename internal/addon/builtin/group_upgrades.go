package builtin

import (
	"strings"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/internal/addon/kinds"
	"github.com/planewright/planewright/internal/addon/olm"
	"github.com/planewright/planewright/internal/addon/recipe"
	"github.com/planewright/planewright/internal/controlplane"
	"github.com/planewright/planewright/internal/controlplane/rbac"
)

const (
	upgradesName    = "cluster-group-upgrades-operator"
	upgradesManager = "cluster-group-upgrades-controller-manager"
	upgradesVersion = "4.14.0"
	upgradesGroup   = "ran.openshift.io"
	ocmViews        = "view.open-cluster-management.io"
	ocmActions      = "action.open-cluster-management.io"
)

func groupUpgrades() *recipe.Recipe {
	const (
		namespace  = "openshift-cluster-group-upgrades"
		repository = "quay.io/openshift-kni/" + upgradesName
	)
	var (
		image    = imageVariable(repository + ":" + upgradesVersion)
		proxy    = variable("PROXY_IMAGE", "quay.io/openshift/origin-kube-rbac-proxy:4.14", recipe.Image, "The image of the kube-rbac-proxy in front of its metrics.")
		precache = variable("PRECACHE_IMG", repository+"-precache:"+upgradesVersion, recipe.Image, "The image that pre-caches on managed clusters.")
		recovery = variable("RECOVERY_IMG", repository+"-recovery:"+upgradesVersion, recipe.Image, "The image that backs up managed clusters.")
		insecure = variable("INSECURE_GRAPH_CALL", "false", recipe.Boolean, "Skips verifying the update service's certificate.")
		form     = variable("INSTALL_AS", "Deployment", recipe.OneOf("Deployment", olm.Kind), "Deployment, or ClusterServiceVersion for a cluster that runs OLM.")

		labels   = map[string]string{"app.kubernetes.io/component": "talm", "app.kubernetes.io/name": "talm-operator", "control-plane": "controller-manager"}
		upgrades = resource{group: upgradesGroup, version: "v1alpha1", kind: "ClusterGroupUpgrade", shortName: "cgu", hasStatus: true, defaults: map[string]any{
			"spec.enable": true, "spec.backup": false, "spec.preCaching": false,
			"spec.remediationStrategy.timeout": 240, "spec.actions.afterCompletion.deleteObjects": true,
		}}
		precaching   = resource{group: upgradesGroup, version: "v1alpha1", kind: "PreCachingConfig"}
		installation = olm.Installation{CSV: upgradesCSV(namespace, upgrades, precaching), Namespace: namespace}
		resources    = controlplane.Requests("100m", "20Mi")
	)
	workload := func(values recipe.Values) olm.Deployment {
		return olm.Deployment{Name: upgradesManager + "-v2", Spec: operator(metav1.ObjectMeta{}, labels, nil, corev1.PodSpec{
			ServiceAccountName:            upgradesManager,
			SecurityContext:               &corev1.PodSecurityContext{RunAsNonRoot: new(true)},
			TerminationGracePeriodSeconds: new(int64(10)),
			Containers: []corev1.Container{{
				Name:  "kube-rbac-proxy",
				Image: values.Of(proxy),
				// No --v: at high levels this proxy logs bearer tokens.
				Args:  []string{"--secure-listen-address=0.0.0.0:8443", "--upstream=http://127.0.0.1:8080/", "--logtostderr=true", "--http2-disable=true"},
				Ports: []corev1.ContainerPort{port("https", 8443)},
			}, {
				Name:    "manager",
				Image:   values.Of(image),
				Command: []string{"/manager"},
				Args:    []string{"--health-probe-bind-address=:8081", "--metrics-bind-address=127.0.0.1:8080", "--leader-elect"},
				Env: []corev1.EnvVar{
					{Name: precache.Name, Value: values.Of(precache)},
					{Name: recovery.Name, Value: values.Of(recovery)},
					{Name: insecure.Name, Value: strings.ToLower(values.Of(insecure))},
				},
				LivenessProbe:   probe("/healthz", intstr.FromInt32(8081), 15, 20),
				ReadinessProbe:  probe("/readyz", intstr.FromInt32(8081), 5, 10),
				Resources:       resources,
				SecurityContext: &corev1.SecurityContext{AllowPrivilegeEscalation: new(false)},
			}},
		}).Spec}
	}
	onDemand := func(name string) api.Prerequisite {
		return api.Prerequisite{Kind: kinds.CRD, Name: name, Reason: "the operator needs it to pre-cache and to back up"}
	}
	return &recipe.Recipe{
		Name:        upgradesName,
		Description: "Rolls policies out to groups of managed clusters in batches (Topology Aware Lifecycle Manager).",
		Namespace:   namespace,
		Variables:   []recipe.Variable{image, proxy, precache, recovery, insecure, form},
		Requires:    []string{"managedclusters." + ocmCluster, "placementbindings." + ocmPolicy, "placementrules." + ocmApps, "policies." + ocmPolicy},
		Presumes:    []api.Prerequisite{onDemand("managedclusteractions." + ocmActions), onDemand("managedclusterviews." + ocmViews)},
		// OLM makes accounts and roles only for what it installs from a catalog, so the CSV form needs them too.
		Fixed: append(installation.Access(),
			upgrades.crd(), precaching.crd(),
			service(labeled(namespace, upgradesManager+"-metrics-service", labels), labels,
				corev1.ServicePort{Name: "https", Port: 8443, TargetPort: intstr.FromString("https")}),
			rbac.ClusterRole("cluster-group-upgrades-metrics-reader", rbacv1.PolicyRule{NonResourceURLs: []string{"/metrics"}, Verbs: []string{"get"}}),
		),
		Build: func(values recipe.Values) recipe.Output {
			if values.Of(form) == olm.Kind {
				return forOLM(*installation.CSV, workload(values))
			}
			return recipe.Output{Objects: objects(installation.Deployment(workload(values)))}
		},
	}
}

// forOLM is a CSV with its workload, and the OperatorGroup without which OLM ignores it.
func forOLM(csv olm.CSV, workload olm.Deployment) (out recipe.Output) {
	csv.Spec.Install.Spec.Deployments = []olm.Deployment{workload}
	fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(&csv)
	if err != nil {
		out.Refuse("", "encode the ClusterServiceVersion: %v", err)
		return out
	}
	out.Objects = objects(&unstructured.Unstructured{Object: fields}, &unstructured.Unstructured{Object: map[string]any{
		"apiVersion": "operators.coreos.com/v1", "kind": "OperatorGroup",
		"metadata": map[string]any{"namespace": csv.Namespace, "name": csv.Spec.DisplayName},
		"spec":     map[string]any{},
	}})
	return out
}

func upgradesCSV(namespace string, owned ...resource) *olm.CSV {
	csv := &olm.CSV{
		APIVersion: olm.APIVersion, Kind: olm.Kind,
		ObjectMeta: labeled(namespace, upgradesName+".v"+upgradesVersion, nil),
		Spec: olm.Spec{
			DisplayName: upgradesName,
			Version:     upgradesVersion,
			InstallModes: []olm.InstallMode{
				{Type: olm.OwnNamespace}, {Type: olm.SingleNamespace}, {Type: olm.MultiNamespace}, {Type: olm.AllNamespaces, Supported: true},
			},
			Install: olm.Install{Strategy: "deployment", Spec: olm.Strategy{
				Permissions: []olm.Permission{{ServiceAccountName: upgradesManager, Rules: []rbacv1.PolicyRule{
					rbac.Allow("", "configmaps", manage),
					rbac.Allow("coordination.k8s.io", "leases", manage),
					rbac.Allow("", "events", "create patch"),
				}}},
				ClusterPermissions: []olm.Permission{{ServiceAccountName: upgradesManager, Rules: []rbacv1.PolicyRule{
					rbac.Allow("", "configmaps namespaces", manage),
					rbac.Allow("", "events", "create patch"),
					rbac.Allow(ocmActions, "managedclusteractions", manage),
					rbac.Allow(ocmViews, "managedclusterviews", manage),
					rbac.Allow(ocmApps, "placementrules", manage),
					rbac.Allow(ocmPolicy, "placementbindings policies", manage),
					rbac.Allow(ocmCluster, "managedclusters", read+" patch update"),
					rbac.Allow(ocmCluster, "managedclusters/finalizers", "update"),
					rbac.Allow("monitoring.coreos.com", "prometheusrules servicemonitors", manage),
					rbac.Allow(upgradesGroup, "clustergroupupgrades precachingconfigs", manage),
					rbac.Allow(upgradesGroup, "clustergroupupgrades/finalizers precachingconfigs/finalizers", "update"),
					rbac.Allow(upgradesGroup, "clustergroupupgrades/status precachingconfigs/status", change),
					rbac.Allow("authentication.k8s.io", "tokenreviews", "create"),
					rbac.Allow("authorization.k8s.io", "subjectaccessreviews", "create"),
				}}},
			}},
		},
	}
	for _, kind := range owned {
		csv.Spec.CRDs.Owned = append(csv.Spec.CRDs.Owned, olm.API{Name: kind.api(), Version: kind.version, Kind: kind.kind})
	}
	return csv
}
