package addon_test

import (
	"maps"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/planewright/planewright/internal/addon"
	"github.com/planewright/planewright/internal/addon/addontest"
	"github.com/planewright/planewright/internal/controlplane/rbac"
	"github.com/planewright/planewright/internal/manifest"
)

const widgetCSV = `apiVersion: operators.coreos.com/v1alpha1
kind: ClusterServiceVersion
metadata:
  name: widget.v1.2.0
  annotations: {from: csv, both: csv, shell: "${NOT_A_VARIABLE} $$"}
spec:
  version: 1.2.0
  installModes: [{type: AllNamespaces, supported: true}, {type: SingleNamespace, supported: true}]
  customresourcedefinitions:
    owned: [{name: widgets.widget.example, kind: Widget, version: v1}]
  webhookdefinitions:
  - {generateName: check.widget.example-, type: ValidatingAdmissionWebhook, deploymentName: app, targetPort: 9443, rules: [{apiGroups: [widget.example]}]}
  install:
    strategy: deployment
    spec:
      permissions:
      - serviceAccountName: app
        rules: [{apiGroups: [""], resources: [configmaps], verbs: [get]}]
      deployments:
      - name: app
        spec:
          selector: {matchLabels: {app: app}}
          template:
            metadata: {labels: {app: app}, annotations: {both: template}}
            spec:
              serviceAccountName: app
              volumes: [{name: old, secret: {secretName: absent}}]
              containers:
              - name: app
                image: reg.example/app:v1
                volumeMounts: [{name: old, mountPath: /tmp/k8s-webhook-server/serving-certs}]
                env: [{name: WATCH, valueFrom: {fieldRef: {fieldPath: "metadata.annotations['olm.targetNamespaces']"}}}]
`

func ofType[T manifest.Object](set manifest.Set) (found []T) {
	for _, object := range set {
		if typed, ok := object.(T); ok {
			found = append(found, typed)
		}
	}
	return found
}

func TestCase19AnAllNamespacesCSVIsPromotedAndAnnotated(t *testing.T) {
	bundle := bundleOf(t, rendered(t, load(t, files{"widget/csv.yaml": widgetCSV}), specWith(use("widget"))), "addon-widget")
	set := objectsOf(t, bundle)

	assert.Empty(t, ofType[*rbacv1.Role](set))
	roles, bindings := ofType[*rbacv1.ClusterRole](set), ofType[*rbacv1.ClusterRoleBinding](set)
	require.Len(t, roles, 1)
	assert.Equal(t, []rbacv1.PolicyRule{rbac.Allow("", "configmaps", "get"), rbac.Allow("", "namespaces", "get list watch")}, roles[0].Rules)
	assert.Equal(t, roles[0].Name, bindings[0].RoleRef.Name)
	assert.Equal(t, []rbacv1.Subject{rbac.Account("widget", "app")}, bindings[0].Subjects)

	pod := find[*appsv1.Deployment](t, set, "Deployment widget/app").Spec.Template
	assert.Equal(t, map[string]string{
		"olm.targetNamespaces": "", "olm.operatorNamespace": "widget", "from": "csv", "both": "template", "shell": "${NOT_A_VARIABLE} $$",
	}, pod.Annotations)
	require.Len(t, pod.Spec.Volumes, 2)
	assert.Equal(t, "app-service-cert", pod.Spec.Volumes[0].Secret.SecretName)
	assert.NotNil(t, lookup(set, "Secret widget/app-service-cert"))
	assert.Equal(t, []string{widgets}, bundle.Requires, "a lone CSV waits for the CRDs that it owns")
}

func TestACSVMayWatchChosenNamespaces(t *testing.T) {
	c := load(t, files{"widget/csv.yaml": widgetCSV, "widget/addon.yaml": "watchNamespaces: [shop]"})
	set := objectsOf(t, bundleOf(t, rendered(t, c, specWith(use("widget"))), "addon-widget"))

	assert.Empty(t, ofType[*rbacv1.ClusterRole](set))
	roles := ofType[*rbacv1.Role](set)
	require.Len(t, roles, 2)
	assert.Equal(t, []string{"shop", "widget"}, []string{roles[0].Namespace, roles[1].Namespace})
	assert.NotNil(t, lookup(set, "Namespace shop"))
	assert.Equal(t, "shop", find[*appsv1.Deployment](t, set, "Deployment widget/app").Spec.Template.Annotations["olm.targetNamespaces"])
	hook := find[*admissionv1.ValidatingWebhookConfiguration](t, set, "ValidatingWebhookConfiguration check.widget.example").Webhooks[0]
	assert.Equal(t, []string{"shop"}, hook.NamespaceSelector.MatchExpressions[0].Values)
}

func TestWhatOLMRefusesIsRefused(t *testing.T) {
	const csv, crd, dependencies = "widget/manifests/csv.yaml", "widget/manifests/crd.yaml", "widget/metadata/dependencies.yaml"
	edited := func(from, to string) files { return files{csv: strings.Replace(widgetCSV, from, to, 1)} }
	for reason, changes := range map[string]files{
		"owns apiservicedefinitions":         edited("  version: 1.2.0", "  apiservicedefinitions: {owned: [{name: a}]}"),
		"which the CSV lacks":                edited("deploymentName: app", "deploymentName: other"),
		"has a rule on all groups":           edited("apiGroups: [widget.example]", "apiGroups: ['*']"),
		"install mode OwnNamespace":          edited("AllNamespaces, supported: true", "AllNamespaces, supported: false"),
		"which is not beside the CSV":        edited("type: ValidatingAdmissionWebhook", "type: ConversionWebhook, conversionCRDs: [others.a.example]"),
		"which the bundle lacks":             {crd: ""},
		"OLM allows no Deployment":           {"widget/manifests/app.yaml": workload("", "")},
		"no ClusterServiceVersion":           {"widget/manifests/second.yaml": widgetCSV},
		"no folder inside manifests":         {"widget/manifests/more/a.yaml": configMap("a", "a: b")},
		"the catalog lacks: base >=2.0.0":    {dependencies: "dependencies: [{type: olm.package, value: {packageName: base, version: '>=2.0.0'}}]"},
		"olm.constraint, which only OLM can": {dependencies: "dependencies: [{type: olm.constraint}]"},
	} {
		catalog := files{csv: widgetCSV, crd: addontest.CRD(widgets, "Widget", 0, "v1"), "base/csv.yaml": strings.Replace(widgetCSV, "widget.v1", "base.v1", 1)}
		maps.Copy(catalog, changes)
		c, err := addon.Load(addontest.Directory(t, catalog))
		require.NoError(t, err)
		assert.Contains(t, info(t, c, "widget").Problem, reason)
	}
}

func TestNothingBesideABundleIsSilentlyLeftOut(t *testing.T) {
	bundle := widgetCSV + addontest.CRD(widgets, "Widget", 0, "v1")
	load(t, files{"widget/1.2.0/manifests/all.yaml": bundle, "widget/ci.yaml": "updateGraph: semver-mode"})
	for reason, catalog := range map[string]files{
		"keep one version":               {"widget/1.2.0/manifests/all.yaml": bundle, "widget/1.3.0/manifests/all.yaml": bundle},
		"outside the bundle's manifests": {"widget/manifests/all.yaml": bundle, "widget/mine.yaml": configMap("a", "a: b")},
	} {
		c, err := addon.Load(addontest.Directory(t, catalog))
		require.NoError(t, err)
		assert.Contains(t, info(t, c, "widget").Problem, reason)
	}
}

func TestABundlesDependenciesAreFoundInTheCatalog(t *testing.T) {
	c := load(t, files{
		"widget/manifests/all.yaml": widgetCSV + addontest.CRD(widgets, "Widget", 0, "v1"),
		"widget/metadata/dependencies.yaml": `dependencies:
- {type: olm.package, value: {packageName: base, version: ">=1.0.0 <2.0.0"}}
- {type: olm.gvk, value: {group: a.example, kind: Policy, version: v1}}`,
		"widget/tests/scorecard/config.yaml": "stages: []",
		"foundation/csv.yaml":                strings.Replace(widgetCSV, "widget.v1", "base.v1", 1),
	})
	assert.Equal(t, []string{"foundation"}, info(t, c, "widget").Dependencies)
	assert.Equal(t, []string{"policies.a.example"}, prerequisiteNames(info(t, c, "widget").Prerequisites))
}
