//go:build conformance

package addon_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/internal/addon"
	"github.com/planewright/planewright/internal/addon/addontest"
	"github.com/planewright/planewright/internal/addon/kinds"
	"github.com/planewright/planewright/internal/conformance"
	"github.com/planewright/planewright/internal/manifest"
	"github.com/planewright/planewright/internal/testenv"
)

// sample is a file or folder below samples, with the reason for which it must be refused, if any.
type sample struct{ path, refusal string }

var samples = []sample{
	{path: "bundles/argocd-operator"},
	{path: "bundles/oadp-operator"},
	{path: "bundles/webhook-operator"},
	{path: "bundles/kuadrant-operator", refusal: "dependencies.yaml: depends on packages that the catalog lacks: authorino-operator 0.25.2, limitador-operator 0.18.3, dns-operator 0.17.1"},
	{path: "bundles/cloud-native-postgresql", refusal: "backups.yaml: CustomResourceDefinition backups.postgresql.k8s.enterprisedb.io is apiextensions.k8s.io/v1beta1, which Kubernetes no longer serves"},
	{path: "operators/cloud-credential-operator/manifests", refusal: "00_v1_crd.yaml: CustomResourceDefinition credentialsrequests.cloudcredential.openshift.io is apiextensions.k8s.io/v1beta1"},
	{path: "operators/cloud-credential-operator/later-crds"},
	{path: "operators/cluster-api-provider-aws/infrastructure-components.yaml"},
	{path: "operators/cluster-api-provider-aws/external-crds"},
	{path: "operators/cluster-group-upgrades-operator/bundle"},
	{path: "operators/cluster-group-upgrades-operator/external-crds"},
	{path: "operators/governance-policy-propagator"},
	{path: "clusterctl/capi-manager"},
	{path: "clusterctl/capi-legacy-spaces"},
	{path: "clusterctl/capz-aad"},
	{path: "clusterctl/capa-flatcar-machinepool"},
}

func TestConformanceEverySampleFileIsCovered(t *testing.T) {
	require.NoError(t, fs.WalkDir(os.DirFS(testenv.Shared(t, "samples")), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			assert.True(t, slices.ContainsFunc(samples, func(s sample) bool { return strings.HasPrefix(path, s.path) }), path)
		}
		return err
	}))
}

// requiredValues gives each required variable a value that suits its name.
func requiredValues(item api.AddonInfo) map[string]api.SecretValue {
	values := map[string]api.SecretValue{}
	for _, value := range item.Values {
		switch {
		case !value.Required:
		case strings.HasSuffix(value.Name, "_COUNT"):
			values[value.Name] = api.SecretValue{Value: "3"}
		case strings.Contains(value.Name, "B64"):
			values[value.Name] = api.SecretValue{Value: awsFile}
		default:
			values[value.Name] = api.SecretValue{Value: "example"}
		}
	}
	return values
}

// presumedCRDs makes a CRD for each API that the add-on waits for and has objects of.
func presumedCRDs(requires []string, set manifest.Set) string {
	var text strings.Builder
	made := map[schema.GroupKind]bool{}
	for _, object := range set {
		if kind := kinds.Of(object); slices.Contains(requires, kinds.UsualAPI(kind)) && !made[kind] {
			made[kind] = true
			text.WriteString(addontest.CRD(kinds.UsualAPI(kind), kind.Kind, 0, object.GetObjectKind().GroupVersionKind().Version))
		}
	}
	return text.String()
}

func requireAccepted(t *testing.T, c *addon.Catalog, name string) {
	require.Empty(t, c.Problems())
	item := info(t, c, name)
	values := requiredValues(item)
	inGuest := guestObjects(t, c, api.Addon{Name: name, Values: values})
	assert.NotContains(t, yamlOf(t, inGuest), "apiVersion: cert-manager.io")

	server := testenv.Management(t)
	set := alone(t, c, name, api.AddonRequest{Values: values, Certificates: api.ExternalCertificates, CABundle: someCA()}).Objects
	// Samples hold different versions of the same CRDs, and webhooks that nothing serves.
	defer func() {
		_, err := server.Kubectl(t, nil, "delete", "--all", "mutatingwebhookconfigurations,validatingwebhookconfigurations,crds")
		assert.NoError(t, err)
	}()
	if presumed := presumedCRDs(prerequisiteNames(item.Prerequisites), set); presumed != "" {
		serverSideApply(t, server, presumed)
		server.AwaitCRDs(t)
	}
	serverSideApply(t, server, yamlOf(t, set))
	t.Logf("%d objects were accepted", len(set))
}

func TestConformanceSamples(t *testing.T) {
	for _, s := range samples {
		t.Run(s.path, func(t *testing.T) {
			c := upstream(t, "", "samples/"+s.path)
			if s.refusal == "" {
				requireAccepted(t, c, "upstream")
			} else {
				assert.Contains(t, refused(t, c, use("upstream"))["addons[0].name"], s.refusal)
			}
		})
	}
	t.Run("kuadrant-operator with its dependencies", func(t *testing.T) {
		catalog := files{"kuadrant/addon.yaml": "dependencies: [authorino-operator, limitador-operator, dns-operator]"}
		for _, name := range []string{"authorino-operator", "limitador-operator", "dns-operator"} {
			catalog[name+"/a.yaml"] = configMap("a", "a: b")
		}
		directory := addontest.Directory(t, catalog)
		addontest.Link(t, directory, "kuadrant/bundle", testenv.Shared(t, "samples/bundles/kuadrant-operator"))
		c, err := addon.Load(directory)
		require.NoError(t, err)
		serverSideApply(t, testenv.Management(t), yamlOf(t, alone(t, c, "kuadrant", api.AddonRequest{}).Objects))
	})
}

func TestConformanceWebhookOperatorMatchesOLM(t *testing.T) {
	paths, err := filepath.Glob(filepath.Join(testenv.Shared(t, "samples/bundles/webhook-operator/olm-rendered"), "*.yaml"))
	require.NoError(t, err)
	require.Len(t, paths, 10)
	var theirs []conformance.Document
	for _, path := range paths {
		text, err := os.ReadFile(path)
		require.NoError(t, err)
		documents, err := conformance.Parse(text)
		require.NoError(t, err)
		if strings.Contains(path, "webhookconfiguration") {
			documents[0].Object().SetNamespace("") // the API server drops it
		}
		delete(documents[0], "status")
		theirs = append(theirs, documents...)
	}
	c := upstream(t, "namespace: webhook-system", "samples/bundles/webhook-operator")
	ours, err := conformance.Documents(alone(t, c, "upstream", api.AddonRequest{}).Objects...)
	require.NoError(t, err)
	check(t, conformance.Compare(theirs, ours),
		because("the namespace", "OLM leaves it to the user", "added Namespace/webhook-system"),
		because("a certificate for the webhooks", "the reference was rendered with no certificate provider; with one, OLM adds these too",
			"added (Issuer|Certificate)/webhook-system/webhook-operator-controller-manager-service-*",
			`(added|changed) * metadata.annotations.cert-manager.io/inject-ca-from *"webhook-system/webhook-operator-controller-manager-service-cert"`,
			"added Deployment/* pod.volumes[(webhook-cert|apiservice-cert)].*", "removed Deployment/* pod.volumes[webhook-certs].*",
			"(added|changed|removed) Deployment/* pod.containers[manager].volumeMounts[(/apiserver.local.config/certificates|/tmp/k8s-webhook-server/serving-certs)].*"))
}
