package addon_test

import (
	"encoding/base64"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/internal/addon"
)

func TestCase18ValuesArriveAsTyped(t *testing.T) {
	t.Setenv("UNSET", "from the environment")
	c := load(t, files{"widget/all.yaml": configMap("settings", `plain: ${V}
  quoted: "${V}"
  single: 'before ${V} after'
  block: |
    ${V}
  unset: x${UNSET:=}x`) + workload(`args: ["--name=$(POD_NAME)", "--value=${V}"]`, "")})

	for value, forKubelet := range map[string]string{
		"foo$bar": "", "*/x": "", `a"b`: "", "a'b": "", "one\ntwo": "", "x\nkind: Secret\n---\nkind: Pod": "", "{a: b}": "", "[1, 2]": "", "a # b": "",
		"true": "", "0123": "", "43e2": "", "null": "", "": "", " padded ": "", "${UNSET}": "", "&anchor": "", "\uE0000\uE001": "",
		"$(POD_NAME)": "$$(POD_NAME)", "a$$b": "a$$$$b",
	} {
		set := objectsOf(t, bundleOf(t, rendered(t, c, specWith(use("widget", "V", value))), "addon-widget"))
		assert.Len(t, set, 3)
		assert.Equal(t, map[string]string{"plain": value, "quoted": value, "block": value + "\n", "single": "before " + value + " after", "unset": "xx"},
			find[*corev1.ConfigMap](t, set, "ConfigMap widget/settings").Data)
		if forKubelet == "" {
			forKubelet = value
		}
		assert.Equal(t, []string{"--name=$(POD_NAME)", "--value=" + forKubelet}, podOf(t, set, "widget/app").Containers[0].Args)
	}
	t.Setenv("V", "from the environment")
	assert.Equal(t, map[string]string{"addons[0].values.V": "is required"}, refused(t, c, use("widget")))
}

func TestCase18ValuesThatDoNotFitAreRefusedByName(t *testing.T) {
	c := load(t, files{"widget/all.yaml": configMap(`"${NAME:=settings}"`, `config.json: |
    {"network": "${NETWORK:=none}"}
  ${KEY:=another}: x`) + workload(`args: ${ARGS:=[a]}
        tty: ${TTY:=false}
        resources: {requests: {cpu: "${CPU:=1}"}}
        env: [{name: A, value: "${A:=}${B:=}"}]`, "priority: ${PRIORITY:=1}")})

	for _, bad := range [][3]string{
		{"NAME", "*/x", "RFC 1123"}, {"NETWORK", `a", "more": "b`, "inside a file"}, {"NETWORK", "a\nmore: b", "inside a file"},
		{"KEY", "config.json", "does not have yet"}, {"KEY", "a: b", "valid key"}, {"ARGS", "[b]", "only the add-on's own text adds structure"},
		{"TTY", "maybe", "true or false"}, {"CPU", "lots", "quantity"}, {"CPU", "1e999999999", "quantity"},
		{"PRIORITY", "010", "whole number"}, {"PRIORITY", "99999999999", "out of range"}, {"A", strings.Repeat("a", 300<<10), "256 KiB"},
	} {
		faults := refused(t, c, use("widget", bad[0], bad[1]))
		assert.Len(t, faults, 1)
		assert.Contains(t, faults["addons[0].values."+bad[0]], bad[2])
		assert.NotContains(t, faults["addons[0].values."+bad[0]], bad[1])
	}
	pod := podOf(t, guestObjects(t, c, use("widget", "A", "$", "B", "(HOME)")), "widget/app")
	assert.Equal(t, "$$(HOME)", pod.Containers[0].Env[0].Value, "two values make no reference together")
	assert.Equal(t, []string{"a"}, pod.Containers[0].Args)
}

func TestCase18AValueAddsNoFieldToJSONOnOneLine(t *testing.T) {
	for _, line := range []string{`[{"name": "${V}"}]`, `{ "name": "${V}" }`, `--config={"name":"${V}"}`, `{name: "${V}"}`} {
		c := load(t, files{"widget/a.yaml": configMap("a", "a: '"+line+"'")})
		assert.Contains(t, refused(t, c, use("widget", "V", `a","more":"b`))["addons[0].values.V"], "inside a file", line)
		assert.Equal(t, strings.Replace(line, "${V}", "fd00::/8", 1),
			find[*corev1.ConfigMap](t, guestObjects(t, c, use("widget", "V", "fd00::/8")), "ConfigMap widget/a").Data["a"])
	}
}

func TestCase18AValueAddsNothingToAnEmbeddedFile(t *testing.T) {
	catalog := func(file string) *addon.Catalog {
		return load(t, files{"widget/a.yaml": configMap("a", "a: "+strconv.Quote(file))})
	}
	for file, value := range map[string]string{
		"name: ${V}": "a\nadmin: true", "name=${V}": "a\nadmin=true", "a: ${V}\n": " {b}", "a:\n  ${V}\n": "admin:\ttrue",
		"a: [${V}]\n": "b,c", "a: {b: 'c', d: ${V}}\n": "e,admin",
	} {
		assert.Contains(t, refused(t, catalog(file), use("widget", "V", value))["addons[0].values.V"], "inside a file", file)
	}
	for file, value := range map[string]string{"a: ['${V}']\n": "b,c", "a: [b]\nc: ${V}\n": "d,e", "https://me:${V}@db.example": `a"b`} {
		set := guestObjects(t, catalog(file), use("widget", "V", value))
		assert.Equal(t, strings.Replace(file, "${V}", value, 1), find[*corev1.ConfigMap](t, set, "ConfigMap widget/a").Data["a"])
	}
}

func TestAValueCannotGrowPastWhatEtcdStores(t *testing.T) {
	c := load(t, files{"widget/a.yaml": configMap("a", "a: x${LIST//,/${SEPARATOR}}${PATH%%/*}")})
	for name, values := range map[string][]string{
		"SEPARATOR": {"LIST", strings.Repeat(",", 500), "SEPARATOR", strings.Repeat("a", 200<<10)},
		"LIST":      {"LIST", strings.Repeat(",", 200<<10), "SEPARATOR", "a"},
		"PATH":      {"PATH", strings.Repeat("a", 200<<10)},
	} {
		assert.Contains(t, refused(t, c, use("widget", values...)), "addons[0].values."+name)
	}
}

func TestOnlyTheAddonsOwnTextAddsStructure(t *testing.T) {
	c := load(t, files{"widget/account.yaml": `apiVersion: v1
kind: ServiceAccount
metadata:
  name: app
  annotations:
    ${ROLE/#arn/example.com/role: arn}
`})
	annotations := func(values ...string) map[string]string {
		return lookup(guestObjects(t, c, use("widget", values...)), "ServiceAccount widget/app").GetAnnotations()
	}
	assert.Empty(t, annotations())
	assert.Equal(t, map[string]string{"example.com/role": "arn:aws:iam::1:role/x"}, annotations("ROLE", "arn:aws:iam::1:role/x"))
	assert.Equal(t, map[string]string{"example.com/role": "arn\n    other: x"}, annotations("ROLE", "arn\n    other: x"))
	assert.Contains(t, refused(t, c, use("widget", "ROLE", "other: x"))["addons[0].values.ROLE"], "ServiceAccount.metadata.annotations")
}

func TestAPlaceDecidesAValuesType(t *testing.T) {
	c := load(t, files{"widget/all.yaml": strings.Replace(workload("env: [{name: COUNT, value: ${N}}]\n        livenessProbe:\n          tcpSocket:\n            port: ${PORT}", ""),
		"spec:\n", "spec:\n  replicas: ${N}\n", 1) + `---
apiVersion: things.example/v1
kind: Thing
metadata:
  name: ${N}
spec:
  count: ${N}
  quoted: "${N}"
  clusterName: ${N}
  enabled: ${ON:=true}
  version: ${VERSION}
`})
	set := guestObjects(t, c, use("widget", "N", "3", "PORT", "8080", "VERSION", "1.30"))
	assert.Equal(t, new(int32(3)), find[*appsv1.Deployment](t, set, "Deployment widget/app").Spec.Replicas)
	container := podOf(t, set, "widget/app").Containers[0]
	assert.Equal(t, "3", container.Env[0].Value)
	assert.Equal(t, intstr.FromInt32(8080), container.LivenessProbe.TCPSocket.Port)
	assert.Equal(t, map[string]any{"count": int64(3), "quoted": "3", "clusterName": "3", "enabled": true, "version": "1.30"},
		find[*unstructured.Unstructured](t, set, "Thing widget/3").Object["spec"])
}

func TestMissingVariablesAreListedAtOnce(t *testing.T) {
	c := load(t, files{
		"widget/a.yaml":     configMap("a", "a: ${ONE}-${ TWO }-${THREE:=x}-${FOUR}-${FIVE:=${SIX}}"),
		"widget/b.yaml":     configMap("b", "b: $${ESCAPED} $$ $HOME"),
		"widget/c.yaml":     configMap("c", "c: $$(KEPT)"),
		"widget/addon.yaml": "defaults: {FOUR: 4}",
	})
	assert.Equal(t, []string{"addons[0].values.ONE", "addons[0].values.SEVEN", "addons[0].values.TWO"}, slices.Sorted(maps.Keys(refused(t, c, use("widget", "SEVEN", "7")))))
	assert.Contains(t, refused(t, c, use("widget", "ONE", "1", "TWO", "2")), "addons[0].values.SIX")

	set := guestObjects(t, c, use("widget", "ONE", "1", "TWO", "", "SIX", "6", "FOUR", ""))
	assert.Equal(t, "1--x-4-6", find[*corev1.ConfigMap](t, set, "ConfigMap widget/a").Data["a"])
	assert.Equal(t, "${ESCAPED} $ $HOME", find[*corev1.ConfigMap](t, set, "ConfigMap widget/b").Data["b"])
	assert.Equal(t, "$$(KEPT)", find[*corev1.ConfigMap](t, set, "ConfigMap widget/c").Data["c"], "a file without variables has no escapes")
	assert.Contains(t, info(t, c, "widget").Values, api.AddonValue{Name: "FOUR", Default: "4"})
}

func TestVariablesCanBeSwitchedOff(t *testing.T) {
	c := load(t, files{"widget/a.yaml": configMap("a", "run: echo ${HOME-none} $$"), "widget/addon.yaml": "variables: false"})
	assert.Equal(t, "echo ${HOME-none} $$", find[*corev1.ConfigMap](t, guestObjects(t, c, use("widget")), "ConfigMap widget/a").Data["run"])
}

func TestValuesThatReachASecretAreSecret(t *testing.T) {
	c := load(t, files{"widget/addon.yaml": "defaults: {PART: hunter1}", "widget/all.yaml": `apiVersion: v1
kind: Secret
metadata:
  name: ${NAME}
  labels: {team: "${TEAM}"}
data:
  encoded: ${ENCODED}
stringData:
  whole: ${WHOLE:=none}
  url: https://${NAME}:${PART}@db.example
  upper: ${UPPER^^}
  twice: ${TWICE}
` + workload(`env: [{name: A, value: "${TWICE}"}]`, "")})

	kindsOfValue := map[string][2]bool{}
	for _, value := range info(t, c, "widget").Values {
		kindsOfValue[value.Name] = [2]bool{value.Secret, value.TakesSecretRef}
		assert.Equal(t, !value.Secret, c.IsPublic("widget", value.Name))
		assert.NotContains(t, value.Default, "hunter")
	}
	assert.Equal(t, map[string][2]bool{
		"NAME": {}, "TEAM": {}, "ENCODED": {true, true}, "WHOLE": {true, true}, "PART": {true}, "UPPER": {true}, "TWICE": {true},
	}, kindsOfValue)

	a := use("widget", "NAME", "db", "TEAM", "a", "UPPER", "hunter2", "TWICE", "hunter3")
	a.Values["WHOLE"] = api.SecretValue{SecretRef: &api.SecretRef{Name: "mine", Key: "whole"}}
	a.Values["ENCODED"] = api.SecretValue{SecretRef: &api.SecretRef{Name: "mine", Key: "encoded"}}
	cluster := rendered(t, c, specWith(a))
	text := yamlOf(t, cluster.Objects)
	assert.NotContains(t, strings.ToLower(text), "hunter", "outside Secrets, which are in base64")
	assert.NotContains(t, text, base64.StdEncoding.EncodeToString([]byte("hunter3")))

	bundle := bundleOf(t, cluster, addon.BundleName("widget"))
	set := objectsOf(t, bundle)
	assert.Equal(t, "hunter3", podOf(t, set, "widget/app").Containers[0].Env[0].Value)
	assert.Equal(t, map[string][]byte{"url": []byte("https://db:hunter1@db.example"), "upper": []byte("HUNTER2"), "twice": []byte("hunter3")},
		find[*corev1.Secret](t, set, "Secret widget/db").Data)
	require.Len(t, bundle.Fills, 2)
	assert.Equal(t, []any{"encoded", false, "whole", true}, []any{bundle.Fills[0].Path[1], bundle.Fills[0].Base64, bundle.Fills[1].Path[1], bundle.Fills[1].Base64})
}

func TestASecretValueReachesNoName(t *testing.T) {
	for _, password := range []string{"${PASSWORD}", "${PASSWORD^^}", "${PASSWORD:2}", "${A:=${B:=${PASSWORD}}}"} {
		c := load(t, files{"widget/all.yaml": `apiVersion: v1
kind: Secret
metadata: {name: "${NAME:=${TEAM}-login}"}
stringData: {password: "` + password + `"}
` + configMap(`"${SETTINGS:=of-${PASSWORD}}"`, "a: b")})

		faults := refused(t, c, use("widget", "TEAM", "red", "PASSWORD", "hunter2"))
		assert.Equal(t, map[string]string{
			"addons[0].values.PASSWORD": "is secret, so it cannot become part of a name, which plans and logs show (at ConfigMap.metadata.name)",
		}, faults, password)
		set := guestObjects(t, c, use("widget", "TEAM", "red", "PASSWORD", "hunter2", "SETTINGS", "plain"))
		assert.NotNil(t, lookup(set, "Secret widget/red-login"), password)
	}
}

func TestAPlaceholderNamespaceIsJudgedOnceItIsReplaced(t *testing.T) {
	for _, container := range []string{"", `args: ["${A:=a}"]`} {
		text := strings.Replace(workload(container, ""), "{name: app}", "{name: app, namespace: REPLACE_NAMESPACE}", 1)
		c := load(t, files{"widget/all.yaml": text, "widget/addon.yaml": "namespace: tools"})
		assert.NotNil(t, lookup(guestObjects(t, c, use("widget")), "Deployment tools/app"), container)
	}
}

func TestANameMayBeIncompleteWithoutItsValue(t *testing.T) {
	for _, name := range []string{"of-${N,,}", "of-${N:0:3}", "of-${N:=}", "of-${N//./-}"} {
		c := load(t, files{"widget/all.yaml": configMap(`"`+name+`", namespace: "`+name+`"`, "a: b")})
		assert.NotNil(t, lookup(guestObjects(t, c, use("widget", "N", "red")), "ConfigMap of-red/of-red"), name)
		assert.NotEmpty(t, refused(t, c, use("widget")), name)
	}
}
