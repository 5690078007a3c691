package api_test

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"log/slog"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/planewright/planewright/api"
)

const clean = `kubernetes:
  version: v1.34.3
endpoint:
  host: api.acme.example
  port: 443
restartDate: "2027-01-04T10:00:00Z"
hibernated: true
`

func decoded(t *testing.T, body string) *api.Cluster {
	t.Helper()
	var spec api.Cluster
	faults, err := api.Decode([]byte(body), &spec)
	require.NoError(t, err)
	require.Empty(t, faults)
	spec.Default()
	require.Empty(t, spec.Validate())
	return &spec
}

func inUTF16(text string, order binary.AppendByteOrder) string {
	var data []byte
	for _, unit := range utf16.Encode([]rune("\ufeff" + text)) {
		data = order.AppendUint16(data, unit)
	}
	return string(data)
}

func TestASpecAsPeopleSaveItReadsTheSame(t *testing.T) {
	const asJSON = "{\n\t\"kubernetes\": {\"version\": \"v1.34.3\"},\n\t\"endpoint\": {\"host\": \"api.acme.example\", \"port\": 443.0},\n" +
		"\t\"restartDate\": \"2027-01-04T10:00:00Z\", \"hibernated\": true, \"network\": null\n}"
	edit := func(from, to string) string { return strings.ReplaceAll(clean, from, to) }
	for name, body := range map[string]string{
		"byte-order mark":       "\ufeff" + clean,
		"UTF-16 little-endian":  inUTF16(edit("\n", "\r\n"), binary.LittleEndian),
		"UTF-16 big-endian":     inUTF16(clean, binary.BigEndian),
		"CRLF":                  edit("\n", "\r\n"),
		"comments":              "# mine\n" + edit("\n", " # note\n"),
		"empty documents":       "---\n---\n" + clean + "---\n# end\n---\n",
		"null sections":         clean + "network:\netcd: null\ncomponents: ~\n",
		"letter case":           strings.NewReplacer("kubernetes", "Kubernetes", "restartDate", "restartdate", "api.acme", "API.Acme").Replace(clean) + "pki: managed\n",
		"version without v":     edit("v1.34.3", "1.34.3"),
		"quoted port":           edit("443", `"443"`),
		"unquoted date":         edit(`"`, ""),
		"another time zone":     edit("10:00:00Z", "15:30:00+05:30"),
		"space in the time":     edit("T10:00:00Z", " 11:00:00+01:00"),
		"yes for true":          edit("true", "yes"),
		"final dot":             edit("example", "example."),
		"merge key":             edit("  port: 443", "  <<: {port: 443, host: other.example}"),
		"JSON with tabs":        asJSON,
		"JSON, byte-order mark": "\ufeff" + asJSON,
		"JSON in UTF-16":        inUTF16(asJSON, binary.LittleEndian),
	} {
		t.Run(name, func(t *testing.T) { assert.Equal(t, decoded(t, clean), decoded(t, body)) })
	}
}

func TestAnchorsAreExpanded(t *testing.T) {
	spec := decoded(t, clean+"components:\n  etcd: &small {resources: {limits: {memory: 1Gi}}}\n  keeper: *small\n")
	assert.Equal(t, "1Gi", new(spec.Components["keeper"].Resources.Limits["memory"]).String())
}

func TestCase1ScalarsKeepTheirSpelling(t *testing.T) {
	spec := decoded(t, clean+`
placement: {nodeSelector: {a: 43e2, b: 0123, c: true, d: no, e: "null", f: 1.30}}
components: {etcd: {podPatch: {a: 0123, b: 1.10, c: 7, d: true}}}`)
	assert.Equal(t, map[string]string{"a": "43e2", "b": "0123", "c": "true", "d": "no", "e": "null", "f": "1.30"}, spec.Placement.NodeSelector)
	assert.JSONEq(t, `{"a": "0123", "b": "1.10", "c": 7, "d": true}`, string(spec.Components["etcd"].PodPatch))
}

func TestABlankAmountIsAbsentAndABlankLabelEmpty(t *testing.T) {
	spec := decoded(t, clean+`
placement:
  nodeSelector:
    infra:
components:
  etcd:
    resources:
      limits:
        memory:
`)
	assert.Equal(t, map[string]string{"infra": ""}, spec.Placement.NodeSelector)
	assert.Empty(t, spec.Components["etcd"].Resources.Limits)
}

func TestKubernetesOwnChoicesMatchInAnyCase(t *testing.T) {
	const choices = `
placement: {tolerations: [{operator: Exists, effect: NoSchedule}]}
components: {etcd: {probes: {liveness: {scheme: HTTP}}}}`
	assert.Equal(t, decoded(t, clean+choices), decoded(t, clean+strings.ToLower(choices)))
}

func TestOpenShiftsChoicesAndVersionsHaveOneSpelling(t *testing.T) {
	section := func(fields string) string {
		return "endpoint: {host: a.example}\nopenshift: {baseDomain: a.example, releaseImage: a, controlPlaneOperator: {image: a}, " + fields + "}"
	}
	for typed, usual := range map[string]string{
		"networkType: ovnkubernetes":                              "networkType: OVNKubernetes",
		"networkType: calico":                                     "networkType: Calico",
		"cloudProvider: External":                                 "cloudProvider: external",
		"release: {version: v4.17.3, kubernetesVersion: v1.30.5}": "release: {version: 4.17.3, kubernetesVersion: 1.30.5}",
	} {
		assert.Equal(t, decoded(t, section(usual)), decoded(t, section(typed)), typed)
	}

	running := api.Cluster{OpenShift: &api.OpenShift{AdoptToolkit: true, NetworkType: "calico"}}
	running.Default()
	assert.Equal(t, "calico", running.OpenShift.NetworkType)
}

func TestAHashInAOneLineDocumentIsNotAlwaysALostLine(t *testing.T) {
	for _, body := range []string{`user: "a #b: c"`, `{"user": "a #b: c"}`, `user: "a #b: c" # mine`} {
		var request api.KubeconfigRequest
		_, err := api.Decode([]byte(body), &request)
		require.NoError(t, err)
		assert.Equal(t, "a #b: c", request.User)
	}
}

func TestSlipsThatLeaveValidYAMLAreRefused(t *testing.T) {
	for body, want := range map[string]string{
		"endpoint: {annotations: {subnets: a,hunter2}}": "endpoint.annotations: has a key without a value",
		"{{ hunter2 }}: a":                                           "(document): has a mapping as a key",
		"etcd:\n  external:\n    key: &hunter2\n":                    "etcd.external.key: starts with &",
		"etcd: {external: {key: a,hunter2}}":                         "etcd.external: has a key without a value",
		"etcd: {external: {key: {hunter2}}}":                         "etcd.external.key: has a key without a value",
		"components: {etcd: {podPatch: {a: b,hunter2}}}":             "components.etcd.podPatch: has a key without a value",
		"components: {etcd: {podPatch: {a: !hunter2 b}}}":            "components.etcd.podPatch.a: starts with !",
		"components: {etcd: {extraArgs: [--a=1 --b=2]}}":             "components.etcd.extraArgs[0]: must be one flag",
		"kubernetes:\n  oidc:\n    clientID: |\n      kubernetes\n":  "kubernetes.oidc.clientID: cannot start or end",
		`{"kubernetes": {"oidc": {"usernameClaim": "e\u0000mail"}}}`: "kubernetes.oidc.usernameClaim: cannot start or end",
	} {
		var spec api.Cluster
		faults, err := api.Decode([]byte(body), &spec)
		require.NoError(t, err)
		spec.Default()
		faults.Merge(spec.Validate())
		assert.Contains(t, faults.Error(), want)
		assert.NotContains(t, faults.Error(), "hunter2")
	}
}

func TestYAMLIsReadAsKubectlReadsIt(t *testing.T) {
	spec := decoded(t, clean+`components: {etcd: {podPatch: {args: [-0, <<, -], said: "it\'s"}}}# note`)
	assert.JSONEq(t, `{"args": ["-0", "<<", "-"], "said": "it's"}`, string(spec.Components["etcd"].PodPatch))
}

func TestJSONEscapesThatYAMLLacks(t *testing.T) {
	spec := decoded(t, `{"kubernetes": {"version": "v1.34.3"}, "endpoint": {"host": "a.example", "annotations": {"a": "\ud83d\ude00\/"}}}`)
	assert.Equal(t, "😀/", spec.Endpoint.Annotations["a"])
}

func TestUnreadableBodiesNameTheCause(t *testing.T) {
	bomb := "a0: &a0 [x, x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 12; i++ {
		bomb += fmt.Sprintf("a%d: &a%d [%s]\n", i, i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 9))
	}
	for name, c := range map[string]struct{ body, cause string }{
		"empty":                   {"", "is empty"},
		"curl -d":                 {strings.ReplaceAll(clean, "\n", ""), "--data-binary"},
		"curl -d and comment":     {"# mine" + strings.ReplaceAll(clean, "\n", ""), "--data-binary"},
		"curl -d, key comment":    {"kubernetes: # mine  version: v1.34.3", "--data-binary"},
		"curl -d, value comment":  {"user: dana # on callrole: viewer", "--data-binary"},
		"curl -d, flow comment":   {"kubernetes: {version: v1.34.3} # minereplicas: 1", "--data-binary"},
		"curl -d, list comment":   {"addons: [] # minereplicas: 1", "--data-binary"},
		"curl -d, quoted comment": {`user: "dana" # on callrole: viewer`, "--data-binary"},
		"curl -d, in braces":      {"{ # mine  replicas: 1}", "--data-binary"},
		"tabs in UTF-16":          {inUTF16(strings.ReplaceAll(clean, "  ", "\t"), binary.LittleEndian), "not tabs"},
		"JSON in Latin-1":         {"{\"a\": \"caf\xe9 au lait\"}", "save the file as UTF-8"},
		"directive":               {"%YAML 1.2\n---\n" + clean, "remove the %YAML line"},
		"tabs":                    {strings.ReplaceAll(clean, "  ", "\t"), "not tabs"},
		"Latin-1":                 {clean + "# caf\xe9 au lait\n", "save the file as UTF-8"},
		"two documents":           {clean + "---\n" + clean, "second YAML document"},
		"no-break space":          {"a:\u00a0b\nc: d\n", "no-break spaces"},
		"code fence":              {"```yaml\n" + clean + "```\n", "remove the ```"},
		"JSON comment":            {"// mine\n{\"a\": 1}", "no // comments"},
		"a list":                  {"- a\n", "must be a JSON object or a YAML mapping"},
		"unquoted star":           {"a: *hunter2\n", "put it in quotes"},
		"unquoted ampersand":      {"a: &hunter2$!\n", "starts with & or * in quotes"},
		"no colon":                {"a: b\nhunter2\nc: d\n", "line 2: could not find"},
		"deep JSON":               {`{"a":` + strings.Repeat("[", 100) + strings.Repeat("]", 100) + "}", "nested more than 32"},
		"cycle":                   {"a: &a [*a]\n", "nested more than 32"},
		"alias bomb":              {bomb, "more than 20000 values"},
		"long alias":              {"a: &a " + strings.Repeat("x", 500_000) + "\nb: [*a, *a, *a, *a, *a]\n", "expand to more than"},
		"many values":             {"a: [" + strings.Repeat("1,", 400_000) + "]", "more than 20000 values"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := api.Decode([]byte(c.body), new(api.Cluster))
			require.ErrorAs(t, err, new(*api.UnreadableError))
			require.ErrorContains(t, err, c.cause)
			assert.NotContains(t, err.Error(), "hunter2")
		})
	}
	_, err := api.Decode(make([]byte, api.MaxBodyBytes+1), new(api.Cluster))
	require.ErrorIs(t, err, api.ErrTooLarge)
}

func TestDecodingReportsEveryFault(t *testing.T) {
	faults, err := api.Decode([]byte(`
replicas: 1
replicas: 3
Replicas: 3
hibernated: maybe
endpoint: {hots: a, port: 0443, extraSANs: a, konnectivityPort: 99999999999}
network: []
certificateLifetime: 1y
etcd: {storage: {size: 1e999999999}, external: {key: {hunter2: a}, ca: !hunter2 , certificate:hunter2}}
`), new(api.Cluster))
	require.NoError(t, err)
	assert.Equal(t, api.Faults{
		{Field: "replicas", Detail: "is given more than once"},
		{Field: "replicas", Detail: "is given more than once, in different letter case"},
		{Field: "hibernated", Detail: "must be true or false"},
		{Field: "endpoint.hots", Detail: `unknown field; did you mean "host"?`},
		{Field: "endpoint.port", Detail: "has a leading zero, which some YAML readers take for octal; remove it"},
		{Field: "endpoint.extraSANs", Detail: "must be a list, not a single value"},
		{Field: "endpoint.konnectivityPort", Detail: "is out of range"},
		{Field: "network", Detail: "must be a mapping, not a list"},
		{Field: "certificateLifetime", Detail: "must be a duration in hours, minutes or seconds, such as 720h or 30m"},
		{Field: "etcd.storage.size", Detail: "must be a quantity, such as 500m, 2 or 8Gi"},
		{Field: "etcd.external.key", Detail: "must be a string or {secretRef: {name, key}}; put a value that starts with { in quotes"},
		{Field: "etcd.external.ca", Detail: "starts with !, which YAML reads as a tag; put the value in quotes"},
		{Field: "etcd.external.certificate", Detail: "needs a space after its colon"},
	}, faults)
}

func TestMasking(t *testing.T) {
	spec := decoded(t, clean+`
etcd: {external: {endpoints: ["https://e:2379"], ca: {secretRef: {name: a, key: b}}, 
  certificate: {value: &pem "-----BEGIN A-----\nhunter2a\n-----END A-----"}, key: *pem}}
addons: [{name: a, values: {PUBLIC: shown, TOKEN: hunter2}}]`)
	masked, err := spec.Masked(func(_, variable string) bool { return variable == "PUBLIC" })
	require.NoError(t, err)
	data, err := json.Marshal(masked)
	require.NoError(t, err)

	assert.NotContains(t, string(data), "hunter2")
	assert.Contains(t, string(data), `"PUBLIC":"shown"`)
	assert.Contains(t, string(data), `"ca":{"secretRef":{"name":"a","key":"b"}}`)
	assert.Equal(t, "hunter2", spec.Addons[0].Values["TOKEN"].Value, "the original is untouched")
	assert.NotContains(t, fmt.Sprint(spec.Etcd.External, slog.AnyValue(spec.Etcd.External.Key).Resolve()), "hunter2")
	assert.Equal(t, []string{"addons[0].values.TOKEN", "etcd.external.certificate", "etcd.external.key"}, fields(masked.Validate()))
}

func fields(faults api.Faults) []string {
	names := make([]string, len(faults))
	for i, fault := range faults {
		names[i] = fault.Field
	}
	return names
}
