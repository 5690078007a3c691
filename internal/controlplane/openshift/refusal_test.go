package openshift_test

import (
	"strings"
	"testing"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/internal/render"
)

func TestRefusals(t *testing.T) {
	provider := func(fields string) string {
		return "openshift: {oauth: {identityProviders: [{name: a, " + fields + "}]}}"
	}
	const github = "kind: GitHubIdentityProvider, mappingMethod: lookup, "
	const first = "openshift.oauth.identityProviders[0]."
	for _, bad := range []struct{ patch, field, detail string }{
		{"openshift: {release: {version: 4.10.3}}", "openshift.release.version", "the range is 4.17.0 to 4.17.z"},
		{"openshift: {release: {version: '4.17'}}", "openshift.release.version", "in full"},
		{"openshift: {release: {kubernetesVersion: latest}}", "openshift.release.kubernetesVersion", "in full"},
		{"openshift: {release: {kubernetesVersion: vv1.30.5}}", "openshift.release.kubernetesVersion", "in full"},
		{"openshift: {releaseImage: 'quay.io/openshift-release-dev/ocp-release:4.18.9-x86_64'}", "openshift.release", "another tag or digest"},
		{"openshift: {releaseImage: 'mirror.example:5000/release@sha256:" + strings.Repeat("7", 64) + "'}", "openshift.release", "another tag or digest"},
		{"openshift: {release: {images: {hyperkube: null}}}", "openshift.release.images.hyperkube", "no image"},
		{"openshift: {release: {images: {cli: 'a b'}}}", "openshift.release.images.cli", "image name"},
		{"openshift: {release: {images: {cli: 'quay.io/openshift-release-dev/ocp-v4.0-art-dev@sha256:0'}}}", "openshift.release.images.cli", "image name"},
		{"components: {kube-apiserver: {extraArgs: [--disable-admission-plugins=Priority]}}", "components.kube-apiserver.extraArgs[0]", "cannot be reversed"},
		{"openshift: {baseDomain: null}", "openshift.baseDomain", "required"},
		{"openshift: {platform: IBMClod}", "openshift.platform", `"IBMCloud"`},
		{"openshift: {controlPlaneOperator: null}", "openshift.controlPlaneOperator.image", "required"},
		{"openshift: {adoptToolkit: true}", "openshift.adoptToolkit", "keeps its keys and data"},
		{"openshift: {featureGates: {enabled: [A], disabled: [A]}}", "openshift.featureGates.disabled[0]", "more than once"},
		{"openshift: {featureGates: {kubernetes: ['A=$(B)']}}", "openshift.featureGates.kubernetes[0]", "Name=true"},
		{"openshift: {apiServer: {port: 8091}}", "openshift.konnectivity.agentPort", "taken by openshift.apiServer.port"},
		{"openshift: {apiServer: {auditWebhook: {}}}", "openshift.apiServer.auditWebhook.kubeconfig", "required"},
		{
			"openshift: {apiServer: {namedCertificates: [{hosts: ['*.acme.example'], certificate: a, key: b}]}}",
			"openshift.apiServer.namedCertificates[0].hosts[0]", "cannot cover api.acme.example",
		},
		{"openshift: {kms: {image: kms, keyInfo: '{'}}", "openshift.kms.keyInfo", "JSON"},
		{"openshift: {oauth: {host: null}}", "openshift.oauth.host", "required"},
		{"endpoint: {type: NodePort, port: 30000}", "openshift.oauth.port", "required"},
		{provider("kind: OpenIdIdentityProvider"), first + "kind", `"OpenIDIdentityProvider"`},
		{provider(github + "config: {clientID: a, clientSecret: s3cr3t}"), first + "config.clientSecret", "cannot be set here"},
		{provider(github + "config: {clientID: a, clientSecret: {value: s3cr3t}}"), first + "config.clientSecret", "cannot be set here"},
		{provider(github + "clientSecret: a, config: {clientID: a, clientsecret: s3cr3t}"), first + "config.clientsecret", "not a field"},
		{provider(github + "clientSecret: a, config: {clientID: 123}"), first + "config.clientID", "quotes"},
		{provider("kind: GitHubIdentityProvider, clientSecret: a, config: {clientID: a, teams: []}"), first + "config", "anyone with an account"},
		{provider("kind: HTPasswdPasswordIdentityProvider"), first + "htpasswd", "required"},
		{provider("kind: RequestHeaderIdentityProvider, config: {headers: [X-User]}"), first + "ca", "required"},
		{"components: {kube-apiserver: {extraArgs: [--authorization-mode=AlwaysAllow]}}", "components.kube-apiserver.extraArgs[0]", "cannot be set"},
		{"components: {kms: {image: kms}}", "components.kms", "not a component"},
	} {
		base, err := yaml.YAMLToJSON(example(t, "openshift"))
		require.NoError(t, err)
		patch, err := yaml.YAMLToJSON([]byte(bad.patch))
		require.NoError(t, err)
		body, err := jsonpatch.MergePatch(base, patch)
		require.NoError(t, err)

		_, err = new(render.Renderer).Read(t.Context(), render.Request{ID: clusterID, Body: body})
		var faults api.Faults
		if assert.ErrorAs(t, err, &faults, bad.patch) && assert.Len(t, faults, 1, bad.patch) {
			assert.Equal(t, bad.field, faults[0].Field)
			assert.Contains(t, faults[0].Detail, bad.detail)
			assert.NotContains(t, faults.Error(), "s3cr3t")
		}
	}
}

func TestAPinnedReleaseServesACopyOfItsImage(t *testing.T) {
	spec := exampleSpec(t, "openshift")
	spec.OpenShift.ReleaseImage = "mirror.example:5000/release:4.17.3-x86_64"
	assert.Equal(t, spec.OpenShift.ReleaseImage, mainContainer(t, rendered(t, spec), "cluster-version-operator").Image)
}
