package roks_test

import (
	"errors"
	"maps"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/internal/manifest"
	"github.com/planewright/planewright/internal/render"
	"github.com/planewright/planewright/internal/roks"
	"github.com/planewright/planewright/internal/testenv"
)

func sample(t testing.TB) []byte {
	t.Helper()
	body, err := os.ReadFile("testdata/cluster.yaml")
	require.NoError(t, err)
	return body
}

// edited is the sample with some keys replaced. One that is null is as good as absent.
func edited(t testing.TB, edit string) []byte {
	t.Helper()
	var keys, changed map[string]any
	require.NoError(t, yaml.Unmarshal(sample(t), &keys))
	require.NoError(t, yaml.Unmarshal([]byte(edit), &changed))
	maps.Copy(keys, changed)
	body, err := yaml.Marshal(keys)
	require.NoError(t, err)
	return body
}

func read(t testing.TB, id string, body []byte) (*render.Cluster, error) {
	return new(render.Renderer).Read(t.Context(), render.Request{ID: id, Body: body, FromROKS: true, IncludeRegistry: true})
}

func rendered(t testing.TB, body []byte) *render.Cluster {
	t.Helper()
	cluster, err := read(t, "", body)
	require.NoError(t, err)
	return cluster
}

func text(t testing.TB, objects ...manifest.Object) string {
	t.Helper()
	encoded, err := manifest.Set(objects).AppendYAML(nil)
	require.NoError(t, err)
	return string(encoded)
}

func podOf(t *testing.T, cluster *render.Cluster, name string) corev1.PodSpec {
	t.Helper()
	for _, object := range cluster.Objects {
		if deployment, ok := object.(*appsv1.Deployment); ok && deployment.Name == name {
			return deployment.Spec.Template.Spec
		}
	}
	require.FailNow(t, "no Deployment "+name)
	return corev1.PodSpec{}
}

func TestConvertedSpecRendersTheSameBytes(t *testing.T) {
	file, err := roks.Convert(sample(t), true)
	require.NoError(t, err)
	assert.Empty(t, file.Warnings)
	prefix, err := render.CheckToolkitFile(file)
	require.NoError(t, err)
	assert.Equal(t, "master-", prefix)
	spec, err := manifest.Marshal(file.Spec)
	require.NoError(t, err)
	testenv.Golden(t, "testdata/golden", map[string]string{"spec.yaml": spec})

	native, err := new(render.Renderer).Read(t.Context(), render.Request{ID: file.ID, Body: []byte(spec)})
	require.NoError(t, err)
	assert.Equal(t, text(t, rendered(t, sample(t)).Objects...), text(t, native.Objects...))
}

func TestSpellingsThatTheToolkitTakes(t *testing.T) {
	want := text(t, rendered(t, sample(t)).Objects...)
	lowerKeys := regexp.MustCompile(`(?m)^\w+:`).ReplaceAllStringFunc(string(sample(t)), strings.ToLower)
	asJSON, err := yaml.YAMLToJSON(sample(t))
	require.NoError(t, err)
	for name, body := range map[string][]byte{
		"keys in another case": []byte(lowerKeys),
		"JSON":                 asJSON,
		"CRLF and BOM":         []byte("\ufeff" + strings.ReplaceAll(string(sample(t)), "\n", "\r\n")),
		"replicas as text":     edited(t, `replicas: "3"`),
		"spaces after commas":  edited(t, `konnectivityServerCipherSuites: "TLS_AES_128_GCM_SHA256, TLS_AES_256_GCM_SHA384"`),
		"no namespace":         edited(t, `namespace: null`),
	} {
		assert.Equal(t, want, text(t, rendered(t, body).Objects...), name)
	}
}

func TestCase01NumericIDStaysText(t *testing.T) {
	for _, id := range []string{"43e2", "0123", "no"} {
		body := strings.NewReplacer("clusterID: acme", "clusterID: "+id, "master-acme", "master-"+id).Replace(string(sample(t)))
		assert.Equal(t, id, rendered(t, []byte(body)).ID)
	}
}

func TestSecretValuesReachOnlySecrets(t *testing.T) {
	cluster := rendered(t, sample(t))
	guest, err := cluster.Guest()
	require.NoError(t, err)
	var stored []string
	for _, object := range append(guest, cluster.Objects...) {
		secret, isSecret := object.(*corev1.Secret)
		if !isSecret {
			assert.NotContains(t, text(t, object), "hush-", manifest.RefOf(object).String())
			continue
		}
		for _, value := range secret.Data {
			stored = append(stored, string(value))
		}
	}
	assert.Subset(t, stored, []string{"hush-client", "hush-bind", "hush-registry", "hush-kms"})
}

func TestCase26RunAsNonRootAloneIsNotRoot(t *testing.T) {
	pod := podOf(t, rendered(t, edited(t, `kubeSchedulerSecurityContext: {runAsNonRoot: true}`)), "kube-scheduler")
	assert.Nil(t, pod.Containers[0].SecurityContext.RunAsUser)
	assert.NotZero(t, *pod.SecurityContext.RunAsUser)
}

func TestLivenessPathServesWithoutAProbe(t *testing.T) {
	pod := podOf(t, rendered(t, edited(t, `{apiserverLivenessProbe: null, apiserverLivenessPath: "livez?verbose"}`)), "kube-apiserver")
	assert.Equal(t, "/livez?verbose", pod.Containers[0].LivenessProbe.HTTPGet.Path)
}

func TestCopiedRelease(t *testing.T) {
	body := edited(t, `releaseImage: "mirror.example:5000/ocp/release:4.17.3"`)
	want := "mirror.example:5000/ocp/release-4.17.3@sha256:" + strings.Repeat("7", 64)
	assert.Equal(t, want, podOf(t, rendered(t, body), "kube-scheduler").Containers[0].Image)

	elsewhere := strings.ReplaceAll(string(body), "quay.io/openshift-release-dev/ocp-v4.0-art-dev", "quay.io/okd/content")
	assert.Equal(t, want, podOf(t, rendered(t, []byte(elsewhere)), "kube-scheduler").Containers[0].Image)
}

func TestIgnoredKeysAreWarnedOf(t *testing.T) {
	cluster := rendered(t, edited(t, `
kmsAPIKey: hush-misplaced
zzz: 1
restartDat: x
cvoSetupImage: x
portierisEnabled: false
portierisSecurityContext: {runAsUser: 1}
kubeAPIServerSecurityContext: {runAsUser: 1, privileged: true}
apiserverLivenessPath: healthz
routerServiceType: NodePort
konnectivityAgentDataPlaneContainerResources: [{resourceLimit: [{memory: 30Mi}]}]`))
	assert.ElementsMatch(t, []string{
		`kmsAPIKey: ignored, as by the toolkit; did you mean "kpAPIKey"?`,
		"zzz: ignored, as by the toolkit",
		`restartDat: ignored, as by the toolkit; did you mean "restartDate"?`,
		"cvoSetupImage: ignored; the toolkit reads it but never uses it",
		"portierisImage: ignored without portierisEnabled",
		"portierisSecurityContext: ignored without portierisEnabled",
		"kubeAPIServerSecurityContext.privileged: ignored, as by the toolkit",
		"apiserverLivenessPath: ignored, since apiserverLivenessProbe is given",
		"routerServiceType: ignored, as by the toolkit, unless it is LoadBalancer or Private",
		"endpointPublishingStrategyScope: ignored without routerServiceType: LoadBalancer",
		"konnectivityAgentDataPlaneContainerResources[0].resourceLimit: ignored, as by the toolkit",
	}, cluster.Warnings)
}

func faultsOf(t *testing.T, err error) map[string]string {
	t.Helper()
	faults, ok := errors.AsType[api.Faults](err)
	require.True(t, ok, "want faults, got %v", err)
	details := map[string]string{}
	for _, fault := range faults {
		details[fault.Field] = fault.Detail
	}
	return details
}

func TestFaultsNameTheToolkitsKeys(t *testing.T) {
	google := func(secret string) string {
		return `identityProviders: "- {name: a, provider: {kind: GoogleIdentityProvider, clientID: a, clientSecret: ` + secret + `}}"`
	}
	for _, c := range []struct{ edit, key, detail string }{
		{`clusterID: null`, "clusterID", "is required"},
		{`serviceCIDR: null`, "serviceCIDR", "is required"},
		{`serviceCIDR: 172.21.0.1/16`, "serviceCIDR", "host bits"},
		{`podCIDR: 172.21.0.0/17`, "podCIDR", "overlaps serviceCIDR,"},
		{`replicas: 0`, "replicas", "hibernated"},
		{`replicas: many`, "replicas", "whole number"},
		{`apiNodePort: 99999`, "apiNodePort", "65535"},
		{`externalOauthPort: 443`, "externalOauthPort", "must differ from externalAPIPort"},
		{`konnectivityServerAdminPort: 2040`, "konnectivityServerAdminPort", "taken by internalAPIPort"},
		{`etcdClientName: "https://etcd"`, "etcdClientName", "no scheme"},
		{`oauthAPIServerCABundle: "-----BEGIN"`, "oauthAPIServerCABundle", "base64"},
		{`oauthAPIServerCABundle: aGk=`, "oauthAPIServerCABundle", "PEM"},
		{`extraFeatureGates: [Second]`, "extraFeatureGates[0]", "Name=true"},
		{`namedCerts: [{namedCertPrefix: /tmp/x, namedCertDomain: a.example}]`, "namedCerts[0].namedCertPrefix", "/etc/kubernetes/secret"},
		{`nodeMonitorGracePeriod: 50`, "nodeMonitorGracePeriod", "unit"},
		{`kmsImage: null`, "kmsImage", "is required"},
		{`roksMetricsImage: "a b"`, "roksMetricsImage", "image"},
		{`releaseImage: mirror.example:5000/release`, "releaseImage", "needs a tag"},
		{`schedulerLivenessProbe: {httpGet: {port: 70000}}`, "schedulerLivenessProbe.httpGet.port", "65535"},
		{`kubeSchedulerSecurityContext: {runAsUser: 0}`, "kubeSchedulerSecurityContext", "restricted"},
		{`kmsServerResources: [{resourceLimit: [{cpu: 1}]}, {resourceRequest: [{cpu: 2}]}]`, "kmsServerResources[1].resourceRequest[0].cpu", "above the limit"},
		{`kmsServerResources: [{resourceLimit: [{cpu: 1}, {cpu: 2}]}]`, "kmsServerResources[0].resourceLimit[1].cpu", "more than once"},
		{`identityProviders: "- [a"`, "identityProviders", "YAML list"},
		{`identityProviders: "- {name: a, provider: {kind: Nope}}"`, "identityProviders[0].provider.kind", "not supported"},
		{`identityProviders: "- {name: a, provider: {kind: GoogleIdentityProvider, clientID: a}}"`, "identityProviders[0].provider.clientSecret", "is required"},
		{google("{env: SECRET}"), "identityProviders[0].provider.clientSecret", "{file: PATH}"},
		{google("{value: a, file: /a}"), "identityProviders[0].provider.clientSecret", "{file: PATH}"},
		{google("12345"), "identityProviders[0].provider.clientSecret", "in quotes"},
	} {
		t.Run(c.edit, func(t *testing.T) {
			_, err := read(t, "", edited(t, c.edit))
			faults := faultsOf(t, err)
			assert.Len(t, faults, 1, err.Error())
			assert.Contains(t, faults[c.key], c.detail, err.Error())
		})
	}
}

func TestCase25And27AllFaultsComeInOneAnswer(t *testing.T) {
	_, err := read(t, "", edited(t, `
masterPriorityClass: "x\n      hostNetwork: true"
restartDate: '2027"'
externalAPIPort: 99999
kubeSchedulerResources: [{resourceRequest: [{cpu: lots}]}]`))
	faults := faultsOf(t, err)
	for _, key := range []string{"masterPriorityClass", "restartDate", "externalAPIPort", "kubeSchedulerResources[0].resourceRequest[0].cpu"} {
		assert.Contains(t, faults, key)
	}
	assert.Len(t, faults, 4)
}

func TestIdentity(t *testing.T) {
	_, err := read(t, "other", sample(t))
	assert.Equal(t, map[string]string{"clusterID": "is acme, but the request is for cluster other"}, faultsOf(t, err))

	cluster, err := read(t, "acme", edited(t, `clusterID: null`))
	require.NoError(t, err)
	assert.Equal(t, "master-acme", cluster.Namespace)

	otherPrefix := edited(t, `namespace: hosted-acme`)
	assert.Equal(t, "hosted-acme", rendered(t, otherPrefix).Namespace, "a command line follows the file")
	_, err = read(t, "acme", otherPrefix)
	assert.Contains(t, faultsOf(t, err)["namespace"], "--namespace-prefix=hosted-", "a request's path alone decides the namespace")

	_, err = read(t, "", edited(t, `namespace: kube-system`))
	assert.Contains(t, faultsOf(t, err)["namespace"], "must end in its cluster's id")
}

func TestFileOfTheOtherFormat(t *testing.T) {
	var renderer render.Renderer
	_, err := renderer.Read(t.Context(), render.Request{ID: "acme", Body: sample(t)})
	assert.Contains(t, faultsOf(t, err)["from"], "send it with from=roks")

	native := "kubernetes: {version: v1.34.3}\nendpoint: {host: api.example}\n"
	_, err = read(t, "acme", []byte(native))
	assert.Contains(t, faultsOf(t, err)["from"], "without from=roks")

	_, err = renderer.Read(t.Context(), render.Request{ID: "acme", Body: []byte(native + "clusterID: acme")})
	assert.Contains(t, faultsOf(t, err)["clusterID"], "unknown field")
}
