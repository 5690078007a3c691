package addon_test

import (
	"encoding/pem"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	admissionv1 "k8s.io/api/admissionregistration/v1"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/internal/addon"
	"github.com/planewright/planewright/internal/addon/addontest"
	"github.com/planewright/planewright/internal/manifest"
	"github.com/planewright/planewright/internal/testenv"
)

// someCA is any certificate in PEM.
func someCA() string {
	server := httptest.NewTLSServer(nil)
	defer server.Close()
	return string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}))
}

func serverSideApply(t testing.TB, server *testenv.Server, text string) {
	t.Helper()
	_, err := server.Kubectl(t, []byte(text), "apply", "--server-side", "--field-manager=planewright", "-f", "-")
	require.NoError(t, err)
}

func TestWithoutAKeeperTheRequestChoosesWhoIssuesCertificates(t *testing.T) {
	const (
		configuration = "ValidatingWebhookConfiguration propagator-webhook-validating-configuration"
		certificate   = "Certificate open-cluster-management/propagator-webhook-serving-cert"
		secret        = "propagator-webhook-server-cert"
	)
	byDefault, err := new(addon.Catalog).Render(propagator, nil)
	require.NoError(t, err)
	assert.NotNil(t, lookup(byDefault.Objects, certificate))
	assert.Nil(t, lookup(byDefault.Objects, "Secret open-cluster-management/"+secret))
	assert.Contains(t, lookup(byDefault.Objects, configuration).GetAnnotations(), "cert-manager.io/inject-ca-from")
	assert.Contains(t, byDefault.Warnings, "the cluster must serve the API certificates.cert-manager.io")

	openShift := alone(t, nil, propagator, api.AddonRequest{Certificates: api.OpenShiftServiceCA})
	assert.NotContains(t, yamlOf(t, openShift.Objects)+strings.Join(openShift.Warnings, ""), "cert-manager")
	assert.Equal(t, map[string]string{"service.beta.openshift.io/inject-cabundle": "true"}, lookup(openShift.Objects, configuration).GetAnnotations())
	assert.Equal(t, map[string]string{"service.beta.openshift.io/serving-cert-secret-name": secret},
		lookup(openShift.Objects, "Service open-cluster-management/propagator-webhook-service").GetAnnotations())

	ca := someCA()
	external := alone(t, nil, propagator, api.AddonRequest{Certificates: api.ExternalCertificates, CABundle: ca, OmitCRDs: true})
	assert.NotContains(t, yamlOf(t, external.Objects), "CustomResourceDefinition")
	assert.Equal(t, ca, string(find[*admissionv1.ValidatingWebhookConfiguration](t, external.Objects, configuration).Webhooks[0].ClientConfig.CABundle))
	assert.Contains(t, strings.Join(external.Warnings, "\n"), "TLS Secret open-cluster-management/"+secret)
}

func TestABadRequestForOneAddonNamesEveryField(t *testing.T) {
	var c *addon.Catalog
	_, err := c.Render("cluster-api-provider-awz", nil)
	require.ErrorIs(t, err, addon.ErrUnknown)

	_, err = c.Render(credential, []byte(`{values: {AWS_ACCESS_KEY_ID: {secretRef: {name: a, key: b}}, IMAGE: <masked>, OTHER: x}, certificates: External, mirrors: [{source: a.example}], value: 1}`))
	faults := byField(t, err)
	assert.Len(t, faults, 6)
	for field, detail := range map[string]string{
		"values.AWS_ACCESS_KEY_ID": "no keeper", "values.IMAGE": "is masked", "values.OTHER": "is not a value", "caBundle": "PEM", "mirrors[0].mirror": "is required", "value": "unknown field",
	} {
		assert.Contains(t, faults[field], detail)
	}
}

func TestAnAPIServerAcceptsEachBuiltInAlone(t *testing.T) {
	server := testenv.Management(t)
	const policies = "policies.policy.open-cluster-management.io"
	for _, a := range allFour() {
		text := yamlOf(t, alone(t, nil, a.Name, api.AddonRequest{Values: a.Values, Certificates: api.OpenShiftServiceCA}).Objects)
		serverSideApply(t, server, text)
		serverSideApply(t, server, text)
	}

	t.Run("a minimal CRD keeps unknown fields and has upstream's defaults", func(t *testing.T) {
		server.AwaitCRDs(t)
		output, err := server.Kubectl(t, []byte("{apiVersion: ran.openshift.io/v1alpha1, kind: ClusterGroupUpgrade, metadata: {name: a}, spec: {remediationStrategy: {maxConcurrency: 2}}}"),
			"create", "-f", "-", "--output=jsonpath={.spec}")
		require.NoError(t, err)
		assert.JSONEq(t, `{"enable": true, "backup": false, "preCaching": false, "remediationStrategy": {"maxConcurrency": 2, "timeout": 240}}`, output)
	})

	t.Run("the advised command replaces no fuller CRD, however that was installed", func(t *testing.T) {
		standalone := alone(t, nil, propagator, api.AddonRequest{Certificates: api.OpenShiftServiceCA})
		advised := strings.Fields(regexp.MustCompile(`kubectl (apply[^,]*)`).FindStringSubmatch(strings.Join(standalone.Warnings, ","))[1])
		kubectl := func(stdin string, args ...string) string {
			output, err := server.Kubectl(t, []byte(stdin), args...)
			require.NoError(t, err)
			return output
		}
		text := yamlOf(t, standalone.Objects)
		for _, install := range []string{"apply", "apply --server-side", "create"} {
			kubectl("", "delete", "crd", policies)
			kubectl(addontest.CRD(policies, "Policy", 0, "v1"), strings.Fields(install+" -f -")...)
			_, err := server.Kubectl(t, []byte(text), append(advised, "-f", "-")...)
			assert.ErrorContains(t, err, ".spec.versions", install)
			assert.Contains(t, kubectl("", "get", "crd", policies, "--output=jsonpath={.spec.versions}"), "note", install)
		}
	})

	t.Run("no apply drops the other versions of a CRD that converts", func(t *testing.T) {
		const clusters = "awsclusters.infrastructure.cluster.x-k8s.io"
		converting := addontest.CRD(clusters, "AWSCluster", 0, "v1beta1", "v1alpha4") +
			"  conversion: {strategy: Webhook, webhook: {conversionReviewVersions: [v1], clientConfig: {service: {namespace: a, name: b}}}}\n"
		_, err := server.Kubectl(t, []byte(converting), "apply", "--server-side", "--force-conflicts", "--field-manager=upstream", "-f", "-")
		require.NoError(t, err)
		minimal := lookup(alone(t, nil, capa, api.AddonRequest{Values: allFour()[1].Values}).Objects, "CustomResourceDefinition "+clusters)
		_, err = server.Kubectl(t, []byte(yamlOf(t, manifest.Set{minimal})), "apply", "-f", "-")
		require.ErrorContains(t, err, "spec.conversion")
	})
}
