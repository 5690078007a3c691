package render_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/util/strategicpatch"
)

// The renderer merges only the fields that a patch names.
func TestAPatchGivesWhatAMergeOfTheWholePodGives(t *testing.T) {
	const placed = "replicas: 3\nplacement: {dedicated: true, nodeSelector: {a: b}}\n"
	plain := pods(rendered(t, placed).Objects)["etcd"]
	original, err := json.Marshal(plain)
	require.NoError(t, err)
	for _, patch := range []string{
		`{"metadata": {"labels": {"team": "a"}}}`,
		`{"spec": {"nodeSelector": {"a": null, "c": "d"}, "affinity": null}}`,
		`{"spec": {"tolerations": [{"key": "a", "operator": "Exists"}], "hostname": "a"}}`,
		`{"spec": {"volumes": [{"name": "a", "emptyDir": {}}]}}`,
		`{"spec": {"containers": [{"name": "etcd", "env": [{"name": "A", "value": "b"}]}]}}`,
		`{"spec": {"$setElementOrder/volumes": [{"name": "keys"}, {"name": "a"}], "volumes": [{"name": "a", "emptyDir": {}}]}}`,
	} {
		want, err := strategicpatch.StrategicMergePatch(original, []byte(patch), plain)
		require.NoError(t, err)
		got, err := json.Marshal(pods(rendered(t, placed+"components: {etcd: {podPatch: "+patch+"}}").Objects)["etcd"])
		require.NoError(t, err)
		assert.JSONEq(t, string(want), string(got), patch)
	}
}

func TestNoPartOfAPatchIsDroppedInSilence(t *testing.T) {
	for _, patch := range []string{
		`{spec: null}`,
		`{$patch: replace, metadata: {labels: {app: etcd}}}`,
		`{spec: {$patch: replace, hostname: a}}`,
		`{spec: {$retainKeys: [hostname], hostname: a}}`,
		`{Spec: {hostname: a}}`,
		`{spec: {Volumes: [{name: a, emptyDir: {}}]}}`,
	} {
		t.Run(patch, func(t *testing.T) {
			assert.Contains(t, refused(t, "acme", "components: {etcd: {podPatch: "+patch+"}}")[0].Field, "components.etcd.podPatch")
		})
	}
}
