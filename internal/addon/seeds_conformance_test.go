//go:build conformance

package addon_test

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	rbacv1 "k8s.io/api/rbac/v1"
	apiextensionsv1 "k8s.io/apiextensions-api/pkg/apis/apiextensions/v1"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/internal/addon"
	"github.com/planewright/planewright/internal/addon/addontest"
	"github.com/planewright/planewright/internal/addon/kinds"
	"github.com/planewright/planewright/internal/conformance"
	"github.com/planewright/planewright/internal/manifest"
	"github.com/planewright/planewright/internal/testenv"
)

// upstream loads a file or folder of the shared material as the add-on named upstream.
func upstream(t *testing.T, settings string, paths ...string) *addon.Catalog {
	t.Helper()
	directory := addontest.Directory(t, files{"upstream/addon.yaml": settings})
	for _, path := range paths {
		addontest.Link(t, directory, filepath.Join("upstream", filepath.Base(path)), testenv.Shared(t, path))
	}
	c, err := addon.Load(directory)
	require.NoError(t, err)
	return c
}

func recode[T any](t *testing.T, from any) (to T) {
	t.Helper()
	data, err := json.Marshal(from)
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(data, &to))
	return to
}

// byMeaning returns documents in which the order of rules and webhooks does not
// count, nor OLM's hash of that order. CRDs are compared apart.
func byMeaning(t *testing.T, set manifest.Set) []conformance.Document {
	t.Helper()
	text, hashed := yamlOf(t, set), 0
	for _, role := range ofType[*rbacv1.ClusterRole](set) {
		if len(role.Name) == 63 {
			hashed++
			text = strings.ReplaceAll(text, role.Name, fmt.Sprint("hashed-", hashed))
		}
	}
	documents, err := conformance.Parse([]byte(text))
	require.NoError(t, err)
	for _, document := range documents {
		if document["rules"] != nil {
			document["rules"] = grants(recode[[]rbacv1.PolicyRule](t, document["rules"]))
		}
		if webhooks, ok := document["webhooks"].([]any); ok {
			byPath := map[string]any{}
			for _, webhook := range webhooks {
				path := recode[struct {
					ClientConfig struct{ Service struct{ Path string } }
				}](t, webhook).ClientConfig.Service.Path
				byPath[path[strings.LastIndex(path, "-")+1:]] = webhook
			}
			document["webhooks"] = byPath
		}
	}
	return slices.DeleteFunc(documents, func(d conformance.Document) bool { return d["kind"] == kinds.CRD })
}

func grants(rules []rbacv1.PolicyRule) map[string]any {
	granted := map[string]any{}
	for _, rule := range rules {
		for _, verb := range rule.Verbs {
			for _, resource := range slices.Concat(rule.Resources, rule.NonResourceURLs) {
				granted[fmt.Sprint(verb, " ", resource, rule.APIGroups, rule.ResourceNames)] = true
			}
		}
	}
	return granted
}

// differences compares upstream's files, as written, with a built-in add-on.
func differences(t *testing.T, c *addon.Catalog, theirs, ours api.Addon) []string {
	t.Helper()
	require.Empty(t, c.Problems())
	return conformance.Compare(
		byMeaning(t, alone(t, c, "upstream", api.AddonRequest{Values: theirs.Values}).Objects),
		byMeaning(t, alone(t, nil, ours.Name, api.AddonRequest{Values: ours.Values}).Objects))
}

func check(t *testing.T, lines []string, allowed ...conformance.Allowed) {
	t.Helper()
	conformance.Check(t, lines, allowed)
	for _, difference := range allowed {
		t.Logf("%s: %s", difference.What, difference.Why)
	}
}

func because(what, why string, lines ...string) conformance.Allowed {
	return conformance.Allowed{What: what, Why: why, Lines: lines}
}

const pinned = "a moving tag would give each cluster another version; a pinned one need not be pulled at every start"

func TestConformanceCloudCredentialSeed(t *testing.T) {
	check(t, differences(t, upstream(t, "", "seeds/cloud-credential-operator.yaml"), api.Addon{}, use(credential)),
		because("a pinned image", pinned, `changed Deployment/* pod.containers[manager].image "*:latest" -> "*:4.2"`),
		because("no node selector", "a hosted guest has no master nodes", `removed Deployment/* pod.nodeSelector.node-role.kubernetes.io/master ""`),
		because("an account of its own", "any pod of the namespace gets the default account, and with it every Secret of the cluster",
			"added ServiceAccount/openshift-cloud-credential-operator/cloud-credential-operator",
			`added Deployment/* pod.serviceAccountName "cloud-credential-operator"`,
			"added ClusterRoleBinding/* subjects[cloud-credential-operator].*", "removed ClusterRoleBinding/* subjects[default].*"))
}

func TestConformancePropagatorSeed(t *testing.T) {
	const seed = "seeds/governance-policy-propagator.yaml"
	always := []conformance.Allowed{
		because("a pinned image", pinned, `changed Deployment/* pod.containers[*].image "*:latest" -> "*:v0.13.0"`, `removed Deployment/* pod.containers[*].imagePullPolicy "Always"`),
		because("defaults stated or left out", "they mean the same", "removed Deployment/* pod.volumes[cert].secret.defaultMode 420", `added Deployment/* *.fieldRef.apiVersion "v1"`),
	}
	check(t, differences(t, upstream(t, "", seed), api.Addon{}, use(propagator)), append(always,
		because("its webhook and certificate", "the seed mounts a Secret that it never makes",
			"added (Issuer|Certificate|Service)/open-cluster-management/propagator-webhook-*", "added ValidatingWebhookConfiguration/propagator-webhook-validating-configuration"))...)
	check(t, differences(t, upstream(t, "", seed, "samples/operators/governance-policy-propagator/webhook.yaml"), api.Addon{}, use(propagator)), always...)
}

func TestConformanceGroupUpgradesSeed(t *testing.T) {
	c := upstream(t, "namespace: openshift-cluster-group-upgrades", "seeds/cluster-group-upgrades-operator.clusterserviceversion.yaml")
	check(t, differences(t, c, api.Addon{}, use(upgrades)),
		because("no --v=10", "the proxy logs bearer tokens at that level", `removed Deployment/* pod.containers[kube-rbac-proxy].args[--v] "10"`),
		because("no catalog annotations on the pod", "they describe the operator to OperatorHub, and nothing reads them there",
			"removed Deployment/* spec.template.metadata.annotations.(alm-examples|capabilities|olm.skipRange|features.operators.*|operators.*) *"),
		because("a Service for its metrics and a role to read them", "upstream's bundle has them beside the CSV",
			"added Service/*/cluster-group-upgrades-controller-manager-metrics-service", "added ClusterRole/cluster-group-upgrades-metrics-reader"))
}

// everyVariable gives each of a catalog add-on's variables a value other than its default.
func everyVariable(t *testing.T, c *addon.Catalog) api.Addon {
	a := use(capa)
	other := map[string]string{"true": "false", "false": "true", "0": "5", "node-role.kubernetes.io/control-plane": "example.com/infra"}
	ours := info(t, nil, capa).Values
	for _, value := range info(t, c, "upstream").Values {
		i := slices.IndexFunc(ours, func(v api.AddonValue) bool { return v.Name == value.Name })
		require.GreaterOrEqual(t, i, 0, value.Name)
		value.Description = ours[i].Description
		assert.Equal(t, value, ours[i])
		a.Values[value.Name] = api.SecretValue{Value: other[value.Default]}
	}
	return a
}

func TestConformanceClusterAPIAWSSeed(t *testing.T) {
	c := upstream(t, "namespace: capa-system", "seeds/cluster-api-provider-aws-manager.yaml")
	var lines []string
	for _, theirs := range []api.Addon{use(capa), everyVariable(t, c)} {
		ours := use(capa)
		ours.Values = recode[map[string]api.SecretValue](t, theirs.Values)
		ours.Values["AWS_B64ENCODED_CREDENTIALS"] = api.SecretValue{Value: awsFile}
		seed := byMeaning(t, alone(t, c, "upstream", api.AddonRequest{Values: theirs.Values}).Objects)
		seed[1].Object().SetName("capa-" + seed[1].Object().GetName()) // upstream's kustomization adds the prefix
		lines = append(lines, conformance.Compare(seed, byMeaning(t, alone(t, nil, capa, api.AddonRequest{Values: ours.Values}).Objects))...)
	}
	check(t, lines,
		because("a pinned image", pinned, `changed Deployment/* pod.containers[manager].image "controller:latest" -> "*:v1.5.5"`, `removed Deployment/* *.imagePullPolicy "Always"`),
		because("what upstream's kustomization adds", "the seed is only its base; the next test compares these with the whole",
			"added (ServiceAccount|Secret|Service|Role|RoleBinding|Issuer|Certificate)/capa-system/capa-*",
			"added (ClusterRole|ClusterRoleBinding|MutatingWebhookConfiguration|ValidatingWebhookConfiguration)/capa-*",
			`added * *.cluster.x-k8s.io/provider "infrastructure-aws"`, "removed Namespace/capa-system metadata.annotations.*",
			`changed Deployment/* pod.serviceAccountName "manager" -> "capa-controller-manager"`,
			"added Deployment/* pod.containers[manager].(env[AWS_SHARED_CREDENTIALS_FILE]|ports[9443]|volumeMounts[*]).*",
			"added Deployment/* pod.(volumes[cert]|volumes[credentials]|securityContext).*", `added Deployment/* *.iam.amazonaws.com/role ""`))
}

func TestConformanceClusterAPIAWSWhole(t *testing.T) {
	c := upstream(t, "", "samples/operators/cluster-api-provider-aws/infrastructure-components.yaml")
	changed := everyVariable(t, c)
	changed.Values["AWS_B64ENCODED_CREDENTIALS"] = api.SecretValue{Value: awsFile}
	changed.Values["AWS_CONTROLLER_IAM_ROLE"] = api.SecretValue{Value: "arn:aws:iam::123456789012:role/capa"}
	plain := use(capa, "AWS_B64ENCODED_CREDENTIALS", "")
	check(t, append(differences(t, c, plain, plain), differences(t, c, changed, changed)...),
		because("a pinned image", pinned, `changed Deployment/* pod.containers[manager].image "*:latest" -> "*:v1.5.5"`, `removed Deployment/* *.imagePullPolicy "Always"`),
		because("defaults left out", "they mean the same", "removed Deployment/* pod.volumes[cert].secret.defaultMode 420", `removed *Configuration/* webhooks.*.matchPolicy "Equivalent"`),
		because("no webhooks for EKSConfig and its template", "upstream's rules name the singular, so its webhooks are never called",
			"removed *Configuration/* webhooks.(eksconfig|eksconfigtemplate).*"),
		because("uniform names of webhooks", "they show only in messages", "changed *Configuration/* webhooks.(awsmachine|awsmachinetemplate|awsmanagedcontrolplane).name *"))
}

// crdFacts is what a minimal CRD must share with upstream's.
func crdFacts(t *testing.T, object manifest.Object) map[string]any {
	spec := recode[apiextensionsv1.CustomResourceDefinition](t, object).Spec
	stored := spec.Versions[slices.IndexFunc(spec.Versions, func(v apiextensionsv1.CustomResourceDefinitionVersion) bool { return v.Storage })]
	facts := map[string]any{
		"group": spec.Group, "names": spec.Names, "scope": spec.Scope, "version": stored.Name,
		"status": stored.Subresources != nil && stored.Subresources.Status != nil, "scale": stored.Subresources != nil && stored.Subresources.Scale != nil,
		"contract": object.GetLabels()["cluster.x-k8s.io/v1beta1"],
	}
	var walk func(path string, schema apiextensionsv1.JSONSchemaProps)
	walk = func(path string, schema apiextensionsv1.JSONSchemaProps) {
		if schema.Default != nil {
			facts[path] = schema.Type + " " + string(schema.Default.Raw)
		}
		for name, property := range schema.Properties {
			walk(path+"."+name, property)
		}
		if schema.Items != nil {
			walk(path+"[]", *schema.Items.Schema)
		}
	}
	walk("", *stored.Schema.OpenAPIV3Schema)
	return facts
}

func TestConformanceMinimalCRDs(t *testing.T) {
	const talm = "samples/operators/cluster-group-upgrades-operator/bundle/manifests/ran.openshift.io_"
	c := upstream(t, "defaults: {AWS_B64ENCODED_CREDENTIALS: ''}",
		"samples/operators/cluster-api-provider-aws/infrastructure-components.yaml", "samples/operators/governance-policy-propagator/crds",
		"samples/operators/cloud-credential-operator/later-crds/00-crd.yaml", talm+"clustergroupupgrades.yaml", talm+"precachingconfigs.yaml")
	facts := func(set manifest.Set) map[string]any {
		byName := map[string]any{}
		for _, object := range set {
			if kinds.Of(object).Kind == kinds.CRD {
				byName[object.GetName()] = crdFacts(t, object)
			}
		}
		return byName
	}
	theirs := facts(guestObjects(t, c, use("upstream")))
	require.Len(t, theirs, 20)
	assert.Equal(t, theirs, facts(guestObjects(t, nil, allFour()...)))
}
