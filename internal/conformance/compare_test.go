package conformance_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/planewright/planewright/internal/conformance"
)

func compare(t *testing.T, reference, ours string) []string {
	t.Helper()
	theirs, err := conformance.Parse([]byte(reference))
	require.NoError(t, err)
	mine, err := conformance.Parse([]byte(ours))
	require.NoError(t, err)
	return conformance.Compare(theirs, mine)
}

func pod(spec string) string {
	return "{kind: Deployment, metadata: {name: api}, spec: {template: {spec: " + spec + "}}}"
}

func TestCompareIgnoresSpelling(t *testing.T) {
	assert.Empty(t, compare(t,
		pod(`{containers: [{name: b}, {name: a, args: [run, --x=1, --y], resources: {limits: {cpu: 5000m}},
			volumeMounts: [{mountPath: /etc/a/}], livenessProbe: {httpGet: {path: livez}, periodSeconds: 10}}]}`),
		pod(`{containers: [{name: a, args: [run, --y, --x=1], resources: {limits: {cpu: "5"}},
			volumeMounts: [{mountPath: /etc/a}], livenessProbe: {httpGet: {path: /livez}}}, {name: b, resources: {}}]}`)))
}

func TestCompareReportsEachField(t *testing.T) {
	assert.Equal(t, []string{
		`removed Deployment/api pod.containers[a].args[--x#2] "2"`,
		`changed Deployment/api pod.containers[a].args[0] "run" -> "start"`,
		`changed Deployment/api pod.priority 1 -> "1"`,
		`added Deployment/api pod.volumes[v].emptyDir {}`,
		`removed Pod/ns/old`,
		`added Secret/new`,
	}, compare(t,
		pod(`{priority: 1, containers: [{name: a, args: [run, --x=1, --x=2]}], volumes: [{name: v}]}`)+
			"\n---\n{kind: Pod, metadata: {name: old, namespace: ns}}",
		pod(`{priority: "1", containers: [{name: a, args: [start, --x=1]}], volumes: [{name: v, emptyDir: {}}]}`)+
			"\n---\n{kind: Secret, metadata: {name: new}}"))
}

func TestCompareParsesEmbeddedFiles(t *testing.T) {
	assert.Equal(t, []string{`changed ConfigMap/c data[config.yaml].b[1] 2 -> 3`}, compare(t,
		`{kind: ConfigMap, metadata: {name: c}, data: {config.yaml: "a: x\nb: [1, 2]"}}`,
		`{kind: ConfigMap, metadata: {name: c}, data: {config.yaml: '{"b": [1, 3], "a": "x"}'}}`))
}

func TestSiftFindsUnexplainedAndStale(t *testing.T) {
	unexplained, stale := conformance.Sift(
		[]string{`added Secret/a`, `added Secret/b`, `added Secret/ab`, `added Pod/p x[0] 1`},
		[]conformance.Allowed{{Lines: []string{`added Secret/(a|b)`, `added Pod/* x[0] 1`, `removed *`}}})
	assert.Equal(t, []string{`added Secret/ab`}, unexplained)
	assert.Equal(t, []string{`removed *`}, stale)
}
