package addon_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/internal/addon"
	"github.com/planewright/planewright/internal/addon/addontest"
	"github.com/planewright/planewright/internal/guest"
	"github.com/planewright/planewright/internal/manifest"
)

// webhookFiles are a webhook as kubebuilder lays it out, in the namespace widget.
const webhookFiles = `---
{apiVersion: v1, kind: Service, metadata: {name: hook, namespace: widget}, spec: {ports: [{port: 443}]}}
---
{apiVersion: cert-manager.io/v1, kind: Issuer, metadata: {name: own, namespace: widget}, spec: {selfSigned: {}}}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata: {name: serving, namespace: widget}
spec: {secretName: hook-cert, issuerRef: {name: own}, dnsNames: [hook.widget.svc, hook.widget.svc.cluster.local]}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: widget, annotations: {cert-manager.io/inject-ca-from: widget/serving}}
webhooks:
- name: check.widget.example
  sideEffects: None
  admissionReviewVersions: [v1]
  clientConfig: {caBundle: Cg==, service: {name: hook, namespace: widget}}
`

const widgets = "widgets.widget.example"

func TestABrokenAddonIsReportedWithFileAndReasonAndHarmsNoOther(t *testing.T) {
	sound := configMap("a", "a: b")
	cases := map[string]struct {
		files        files
		file, reason string
	}{
		"syntax":     {files{"a.yaml": sound + "---\nkind: [x\n"}, "a.yaml, document 2", "line"},
		"old":        {files{"a.yaml": "{apiVersion: policy/v1beta1, kind: PodSecurityPolicy, metadata: {name: a}}"}, "a.yaml", "no longer serves"},
		"misspelt":   {files{"a.yaml": workload("imagePullPolicyy: Always", "")}, "a.yaml", "imagePullPolicyy"},
		"no-kind":    {files{"values.yaml": "replicas: 1"}, "values.yaml", "lacks apiVersion or kind"},
		"twice":      {files{"a.yaml": sound, "below/b.yml": sound}, "below/b.yml", "is also defined in"},
		"empty":      {files{"README.md": "text"}, "", "holds no objects"},
		"Upper":      {files{"a.yaml": sound}, "", "lower-case"},
		"kustomize":  {files{"kustomization.yaml": "{apiVersion: kustomize.config.k8s.io/v1beta1, kind: Kustomization}"}, "kustomization.yaml", "kustomize build"},
		"shell":      {files{"a.yaml": configMap("a", "a: ${A-b}")}, "a.yaml", "variables: false"},
		"any-kind":   {files{"a.yaml": "apiVersion: v1\nkind: ${KIND}\nmetadata: {name: a}"}, "a.yaml", "variables cannot stand in"},
		"run-on":     {files{"a.yaml": sound + strings.TrimPrefix(configMap("b", "a: b"), "---\n")}, "a.yaml", "goes on after its first object"},
		"dots":       {files{"a.yaml": sound + "...\n" + strings.TrimPrefix(configMap("b", "a: b"), "---\n")}, "a.yaml", "goes on after its first object"},
		"old-mac":    {files{"a.yaml": strings.ReplaceAll("# two\n"+sound+configMap("b", "a: b"), "\n", "\r")}, "a.yaml", "LF or CRLF"},
		"stream":     {files{"a.json": `{"kind": "Pod"}` + "\n" + `{"kind": "Pod"}`}, "a.json", "goes on after its first object"},
		"item":       {files{"a.yaml": sound + "---\n{apiVersion: v1, kind: List, items: [b.yaml]}"}, "a.yaml, document 2", "items[0]"},
		"list":       {files{"a.yaml": `{apiVersion: v1, kind: SecretList, items: [{stringData: {a: "${A}"}}]}`}, "a.yaml", "variables cannot stand in"},
		"odd-kind":   {files{"a.yaml": "{apiVersion: apps/v1, kind: Deploymnet, metadata: {name: a}}"}, "a.yaml", "no such kind in apps/v1"},
		"no-group":   {files{"a.yaml": "{apiVersion: v1, kind: Deployment, metadata: {name: a}}"}, "a.yaml", "no such kind in v1"},
		"annotated":  {files{"a.yaml": "{apiVersion: a.example/v1, kind: A, metadata: {name: a, annotations: {port: 80}}}"}, "a.yaml", "annotations"},
		"numbered":   {files{"a.yaml": "{apiVersion: a.example/v1, kind: A, metadata: {name: a, namespace: 123}}"}, "a.yaml", "namespace of type string"},
		"bad-name":   {files{"a.yaml": configMap("My_Settings", "a: b")}, "a.yaml", "metadata.name: a lowercase RFC 1123"},
		"its-data":   {files{"a.yaml": configMap("My_Settings", `a: "${A}"`)}, "a.yaml", "metadata.name: a lowercase RFC 1123"},
		"and-varies": {files{"a.yaml": configMap(`My_Settings, namespace: "${A:=a}"`, "a: b")}, "a.yaml", "metadata.name: a lowercase RFC 1123"},
		"bad-place":  {files{"a.yaml": configMap("a, namespace: My_Place", "a: b")}, "a.yaml", "metadata.namespace: a lowercase RFC 1123"},
		"uninstall":  {files{"a.yaml": configMap("a, annotations: {helm.sh/hook: 'pre-upgrade, pre-delete'}", "a: b")}, "a.yaml", "Helm's pre-delete hook"},
		"setting":    {files{"a.yaml": sound, "addon.yaml": "namspace: a"}, "addon.yaml", `did you mean "namespace"`},
		"newer":      {files{"a.yaml": sound, "addon.yaml": "{format: 2, novelty: x}"}, "addon.yaml", "has format 2"},
		"default":    {files{"a.yaml": sound, "addon.yaml": "defaults: {A: b}"}, "addon.yaml", "defaults.A"},
		"dependency": {files{"a.yaml": sound, "addon.yaml": "dependencies: [absent]"}, "addon.yaml", "absent, which the catalog lacks"},
		"circle":     {files{"a.yaml": sound, "addon.yaml": "dependencies: [circle]"}, "addon.yaml", "circle"},
		"big-data":   {files{"a.yaml": configMap("a", "a: "+strings.Repeat("a", 1100<<10))}, "a.yaml", "1 MiB"},
		"case17":     {files{"a.yaml": addontest.CRD(widgets, "Widget", 1600<<10, "v1")}, "a.yaml", "CustomResourceDefinition " + widgets + " has"},
	}
	catalog := files{"sound/a.yaml": sound, "sound/addon.yaml": "# nothing yet\n", ".git/config.yaml": "hidden"}
	for name, broken := range cases {
		for file, text := range broken.files {
			catalog[name+"/"+file] = text
		}
	}
	directory := addontest.Directory(t, catalog)
	c, err := addon.Load(directory)
	require.NoError(t, err)

	assert.Len(t, c.Problems(), len(cases))
	for name, broken := range cases {
		problem := info(t, c, name).Problem
		assert.Contains(t, problem, filepath.Join(directory, name, broken.file)+":")
		assert.Contains(t, problem, broken.reason)
		assert.Contains(t, refused(t, c, use(name))["addons[0].name"], problem)
	}
	assert.NotNil(t, lookup(guestObjects(t, c, use("sound")), "ConfigMap sound/a"))
}

func TestADirectoryThatIsNoCatalogIsAnError(t *testing.T) {
	_, err := addon.Load(filepath.Join(t.TempDir(), "absent"))
	require.ErrorContains(t, err, "absent")
	_, err = addon.Load(addontest.Directory(t, files{"a.yaml": configMap("a", "a: b")}))
	require.ErrorContains(t, err, "one folder for each add-on")
}

func TestFilesAsPeopleSaveThemGiveTheSameObjects(t *testing.T) {
	clean := configMap("a", "a: |\n    ${A:=é}\n    two") + configMap("b", "b: c")
	windows := strings.ReplaceAll(clean, "\n", "\r\n")
	wide := []byte{0xFF, 0xFE}
	for _, unit := range utf16.Encode([]rune(windows)) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	result := func(text string) string {
		return yamlOf(t, alone(t, load(t, files{"widget/all.yaml": text}), "widget", api.AddonRequest{}).Objects)
	}
	for _, saved := range []string{windows, "\uFEFF" + windows, string(wide), "# ${COMMENT}\n" + clean + "--- # the end\n\n"} {
		assert.Equal(t, result(clean), result(saved))
	}
	list := `{"apiVersion": "v1", "kind": "List", "items": [{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "b", "uid": "1"}, "data": {"b": "c"}}]}`
	for _, saved := range []string{list, strings.Replace(list, "List", "ConfigMapList", 1), list + "\n...\n---\n{apiVersion: v1, kind: List, items: null}"} {
		assert.Equal(t, result(configMap("b", "b: c")), result(saved))
	}
	assert.Equal(t, result(configMap("b", "b: a/😀")), result(strings.Replace(list, `"c"`, `"a\/\ud83d\ude00"`, 1)))
}

func TestObjectsGoToTheirNamespaces(t *testing.T) {
	const account = "---\n{apiVersion: v1, kind: ServiceAccount, metadata: {name: app, namespace: widget}}\n"
	const binding = `---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: app}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}
subjects: [{kind: ServiceAccount, name: app, namespace: widget}, {kind: ServiceAccount, name: prometheus, namespace: monitoring}]
`
	app := workload("", "serviceAccountName: app")
	c := load(t, files{
		"unnamed/all.yaml": app,
		"follows/all.yaml": app + account,
		"moved/all.yaml":   app + account + binding + webhookFiles, "moved/addon.yaml": "namespace: elsewhere",
	})
	set := guestObjects(t, c, use("unnamed"), use("follows"), use("moved"))
	for _, namespace := range []string{"unnamed", "widget", "elsewhere"} {
		assert.NotNil(t, lookup(set, "Deployment "+namespace+"/app"), namespace)
		assert.NotNil(t, lookup(set, "Namespace "+namespace), namespace)
	}
	subjects := find[*rbacv1.ClusterRoleBinding](t, set, "ClusterRoleBinding app").Subjects
	assert.Equal(t, []string{"elsewhere", "monitoring"}, []string{subjects[0].Namespace, subjects[1].Namespace})
	assert.Equal(t, "elsewhere", find[*admissionv1.ValidatingWebhookConfiguration](t, set, "ValidatingWebhookConfiguration widget").Webhooks[0].ClientConfig.Service.Namespace)
	assert.NotNil(t, lookup(set, "Secret elsewhere/hook-cert"))
	assert.Equal(t, []string{"app"}, prerequisiteNames(info(t, c, "unnamed").Prerequisites), "the account that it lacks")
}

func TestNoPodWaitsForAMasterNode(t *testing.T) {
	required := func(expressions string) string {
		return "affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [" + expressions + "]}]}}}"
	}
	const master = "{key: node-role.kubernetes.io/control-plane, operator: Exists}"
	c := load(t, files{
		"selector/a.yaml": workload("", "nodeSelector: {node-role.kubernetes.io/master: '', kubernetes.io/os: linux}"),
		"only/a.yaml":     workload("", required(master)),
		"mixed/a.yaml":    workload("", required(master+", {key: gpu, operator: Exists}")),
	})
	set := guestObjects(t, c, use("selector"), use("only"), use("mixed"))
	assert.Equal(t, map[string]string{"kubernetes.io/os": "linux"}, podOf(t, set, "selector/app").NodeSelector)
	assert.Nil(t, podOf(t, set, "only/app").Affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution)
	assert.Len(t, podOf(t, set, "mixed/app").Affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution.NodeSelectorTerms[0].MatchExpressions, 1)
	assert.Len(t, podOf(t, alone(t, c, "selector", api.AddonRequest{}).Objects, "selector/app").NodeSelector, 2, "any other cluster may have masters")
}

func TestTheKeeperMeetsOnlyCertificatesOfTheAddonsOwnServices(t *testing.T) {
	for name, text := range map[string]string{"fixed": webhookFiles, "varying": strings.ReplaceAll(webhookFiles, "secretName: hook-cert", `secretName: "${NAME:=hook-cert}"`)} {
		bundle := bundleOf(t, rendered(t, load(t, files{"widget/all.yaml": text}), specWith(use("widget"))), "addon-widget")
		assert.Empty(t, bundle.Requires, name)
		assert.Len(t, bundle.Fills, 4, name)
		assert.NotContains(t, yamlOf(t, objectsOf(t, bundle)), "cert-manager", name)
		assert.NotContains(t, yamlOf(t, objectsOf(t, bundle)), "Cg==", name)
	}
	for from, to := range map[string]string{
		"hook.widget.svc,": "shop.example,", "hook.widget.svc.cluster.local": "kubernetes.default.svc",
		"selfSigned: {}": "ca: {secretName: mine}", "spec: {secretName": "spec: {isCA: true, secretName",
	} {
		c := load(t, files{"widget/all.yaml": strings.Replace(webhookFiles, from, to, 1)})
		bundle := bundleOf(t, rendered(t, c, specWith(use("widget"))), "addon-widget")
		assert.Equal(t, []string{"certificates.cert-manager.io", "issuers.cert-manager.io"}, bundle.Requires, to)
		assert.Empty(t, bundle.Fills, to)
	}
}

func TestAnAddonWaitsForForeignAPIsAndItsDependencies(t *testing.T) {
	object := func(apiVersion, kind string) string {
		return "---\n{apiVersion: " + apiVersion + ", kind: " + kind + ", metadata: {name: a}}\n"
	}
	c := load(t, files{
		"base/a.yaml": configMap("a", "a: b"),
		"widget/a.yaml": addontest.CRD(widgets, "Widget", 0, "v1") + object("widget.example/v1", "Widget") + object("gateway.networking.k8s.io/v1", "Gateway") +
			object("monitoring.coreos.com/v1", "Prometheus") + object("a.example/v1", "Policy") + object("a.example/v1", "Index") + object("storage.k8s.io/v1", "CSIDriver"),
		"widget/addon.yaml": "dependencies: [base]\nrequires: [indices.a.example, others.a.example]",
	})
	assert.Contains(t, refused(t, c, use("widget"))["addons[0].name"], "must be listed too: base")
	bundle := bundleOf(t, rendered(t, c, specWith(use("widget"), use("base"))), "addon-widget")
	assert.Equal(t, []string{"addon-base"}, bundle.After)
	assert.Equal(t, []string{"gateways.gateway.networking.k8s.io", "indices.a.example", "others.a.example", "policies.a.example", "prometheuses.monitoring.coreos.com"}, bundle.Requires)
	assert.NotNil(t, lookup(objectsOf(t, bundle), "CSIDriver a"))
}

func TestTwoAddonsMayDefineOneObjectOnlyAlike(t *testing.T) {
	const inCommon = "namespace: common"
	c := load(t, files{
		"one/a.yaml": configMap("a", "a: b") + configMap("one", "a: b"), "one/addon.yaml": inCommon + "\nrequires: [others.a.example]",
		"two/a.yaml": configMap("a", "a: ${A}"), "two/addon.yaml": inCommon,
		"dns/a.yaml": configMap("coredns", "a: b"), "dns/addon.yaml": "namespace: kube-system",
	})
	assert.Equal(t, "defines ConfigMap common/a differently from the add-on one", refused(t, c, use("one"), use("two", "A", "c"))["addons[1].name"])
	assert.Contains(t, refused(t, c, use("dns"))["addons[0].name"], "ConfigMap kube-system/coredns, which the control plane already puts")

	cluster := rendered(t, c, specWith(use("one"), use("two", "A", "b")))
	_, err := cluster.Guest()
	require.NoError(t, err)
	common := bundleOf(t, cluster, "addons-in-common")
	assert.Len(t, objectsOf(t, common), 2)
	assert.Empty(t, common.Requires, "what holds one add-on back must not hold back the other")
	assert.Equal(t, []string{common.Name}, bundleOf(t, cluster, "addon-two").After)
	assert.Len(t, objectsOf(t, bundleOf(t, cluster, "addon-one")), 1)
}

func TestUpstreamsCRDsTakeThePlaceOfMinimalOnes(t *testing.T) {
	const policies = "policies.policy.open-cluster-management.io"
	full := addontest.CRD(policies, "Policy", 0, "v1")
	isMinimal := func(set manifest.Set, name string) bool {
		return find[manifest.Object](t, set, "CustomResourceDefinition "+name).GetAnnotations()[manifest.CreateOnly] == "true"
	}
	assert.True(t, isMinimal(guestObjects(t, nil, use(propagator)), policies))

	for name, set := range map[string]manifest.Set{
		"in the built-in's folder": guestObjects(t, load(t, files{propagator + "/crd.yaml": full}), use(propagator)),
		"in a later add-on":        guestObjects(t, load(t, files{"crds/crd.yaml": full}), use(propagator), use("crds")),
		"in an earlier add-on":     guestObjects(t, load(t, files{"crds/crd.yaml": full}), use("crds"), use(propagator)),
	} {
		assert.False(t, isMinimal(set, policies), name)
		assert.True(t, isMinimal(set, "policysets.policy.open-cluster-management.io"), name)
		assert.NotNil(t, lookup(set, "Deployment open-cluster-management/"+propagator), name)
	}

	c := load(t, files{propagator + "/app.yaml": workload("", ""), upgrades + "/app.yaml": workload("", ""), upgrades + "/addon.yaml": "requires: []"})
	assert.Equal(t, info(t, nil, propagator).Prerequisites, info(t, c, propagator).Prerequisites)
	assert.Empty(t, info(t, c, upgrades).Prerequisites)
	replaced := guestObjects(t, c, use(propagator))
	assert.Nil(t, lookup(replaced, "Deployment open-cluster-management/"+propagator))
	assert.NotNil(t, lookup(replaced, "Deployment "+propagator+"/app"))
	assert.True(t, isMinimal(replaced, policies))
}

func TestWhatDoesNotVaryIsPackedOnce(t *testing.T) {
	c := load(t, files{"widget/all.yaml": addontest.CRD(widgets, "Widget", 300<<10, "v1") + workload("", "") + configMap("a", "a: ${A}")})
	first := bundleOf(t, rendered(t, c, specWith(use("widget", "A", "1"))), "addon-widget")
	second := bundleOf(t, rendered(t, c, specWith(use("widget", "A", "2"))), "addon-widget")
	assert.Same(t, first.Parcels[0], second.Parcels[0])
	assert.Same(t, first.Parcels[1], second.Parcels[1])
	require.Len(t, second.Parcels, 3)
	assert.Equal(t, manifest.Set{lookup(objectsOf(t, second), "ConfigMap widget/a")}, second.Parcels[2].Objects())
}

func TestDefaultValuesArePackedOnceAndReachNoOtherSpec(t *testing.T) {
	c := load(t, files{"widget/all.yaml": workload(`args: ["${A:=usual}"]`, "")})
	bundle := func(spec *api.Cluster) guest.Bundle { return bundleOf(t, rendered(t, c, spec), "addon-widget") }
	container := func(spec *api.Cluster) corev1.Container {
		return podOf(t, objectsOf(t, bundle(spec)), "widget/app").Containers[0]
	}
	first := bundle(specWith(use("widget")))

	mirroring := specWith(use("widget"))
	mirroring.Images.Mirrors = []api.Mirror{{Source: "reg.example", Mirror: "mirror.example"}}
	assert.Equal(t, "mirror.example/team/app:v1", container(mirroring).Image)
	assert.Equal(t, []string{"other"}, container(specWith(use("widget", "A", "other"))).Args)

	assert.Same(t, first.Parcels[1], bundle(specWith(use("widget"))).Parcels[1])
	assert.Equal(t, container(specWith(use("widget", "A", "usual"))), container(specWith(use("widget"))))
}

func TestAnImageVolumeIsListedAndMirrored(t *testing.T) {
	c := load(t, files{"widget/all.yaml": workload("", "volumes: [{name: model, image: {reference: reg.example/team/model:v1}}]")})
	assert.Contains(t, info(t, c, "widget").Images, "reg.example/team/model:v1")
	set := alone(t, c, "widget", api.AddonRequest{Mirrors: []api.Mirror{{Source: "reg.example", Mirror: "mirror.example"}}}).Objects
	assert.Equal(t, "mirror.example/team/model:v1", podOf(t, set, "widget/app").Volumes[0].Image.Reference)
}

func TestASeccompProfileInARegistryIsListedAndMirrored(t *testing.T) {
	profile := "/team/profile@sha256:" + strings.Repeat("0", 64)
	security := "securityContext: {seccompProfile: {type: OCI, oci: {ref: reg.example" + profile + "}}}"
	for _, text := range []string{workload(security, ""), workload("", security)} {
		c := load(t, files{"widget/all.yaml": text})
		assert.Contains(t, info(t, c, "widget").Images, "reg.example"+profile)
		set := alone(t, c, "widget", api.AddonRequest{Mirrors: []api.Mirror{{Source: "reg.example", Mirror: "mirror.example"}}}).Objects
		assert.Contains(t, yamlOf(t, set), "ref: mirror.example"+profile)
	}
}

func TestAWebhookThatHoldsASecretValueGetsItsCA(t *testing.T) {
	c := load(t, files{"widget/all.yaml": strings.Replace(webhookFiles, "service: {", `service: {path: "/${TOKEN}", `, 1) +
		`---
{apiVersion: v1, kind: Secret, metadata: {name: token}, stringData: {token: "${TOKEN}"}}`})
	cluster := rendered(t, c, specWith(use("widget", "TOKEN", "hunter2")))
	assert.NotContains(t, yamlOf(t, cluster.Objects), "hunter2")
	assert.True(t, slices.ContainsFunc(bundleOf(t, cluster, "addon-widget").Fills, func(fill guest.Fill) bool {
		return fill.Object.Kind == "ValidatingWebhookConfiguration"
	}))
}

func TestCase21AnotherOperatorsResourceIsMarkedToBeKept(t *testing.T) {
	set := guestObjects(t, load(t, files{"orders/all.yaml": `{apiVersion: postgresql.cnpg.io/v1, kind: Cluster, metadata: {name: db}}
---
{apiVersion: monitoring.coreos.com/v1, kind: PodMonitor, metadata: {name: db}}`}), use("orders"))
	assert.Equal(t, map[string]string{manifest.Keep: "true"}, lookup(set, "Cluster orders/db").GetAnnotations())
	assert.Empty(t, lookup(set, "PodMonitor orders/db").GetAnnotations())
}

func TestCase21WhatAChartKeepsIsMarkedToBeKept(t *testing.T) {
	c := load(t, files{"widget/a.yaml": "{apiVersion: v1, kind: Secret, metadata: {name: key, annotations: {helm.sh/resource-policy: keep}}}"})
	assert.Equal(t, "true", lookup(guestObjects(t, c, use("widget")), "Secret widget/key").GetAnnotations()[manifest.Keep])
}

func TestAnAggregatedRoleLeavesItsRulesToTheController(t *testing.T) {
	c := load(t, files{"widget/a.yaml": `apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: all}
aggregationRule: {clusterRoleSelectors: [{matchLabels: {a: b}}]}
rules: []`})
	assert.NotContains(t, yamlOf(t, alone(t, c, "widget", api.AddonRequest{}).Objects), "rules")
}
