package roks_test

import (
	"encoding/json"
	"errors"
	"maps"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/planewright/planewright/api"
)

// nativeField finds a path of the native spec, which means nothing to the file's author.
var nativeField = regexp.MustCompile(`(^| )(openshift|endpoint|network|etcd|placement|images|components)\.[a-z]`)

// readAny requires that a body either renders or is refused as bad input.
func readAny(t *testing.T, body []byte) (faults api.Faults) {
	t.Helper()
	cluster, err := read(t, "", body)
	if err == nil {
		assert.NotEmpty(t, cluster.Objects)
		return nil
	}
	faults, invalid := errors.AsType[api.Faults](err)
	_, unreadable := errors.AsType[*api.UnreadableError](err)
	require.True(t, invalid && len(faults) > 0 || unreadable || errors.Is(err, api.ErrTooLarge), "unexpected error: %v", err)
	return faults
}

func TestAnyValueUnderAnyKey(t *testing.T) {
	var keys map[string]any
	require.NoError(t, yaml.Unmarshal(sample(t), &keys))
	for key := range keys {
		for _, value := range []string{`null`, `""`, `-1`, `6443`, `65535`, `"a b\n\"$(c)"`, `[null]`, `{}`} {
			changed := maps.Clone(keys)
			changed[key] = json.RawMessage(value)
			body, err := json.Marshal(changed)
			require.NoError(t, err)
			message := readAny(t, body).Error()
			assert.NotContains(t, message, "hush-", "%s: %s", key, value)
			for line := range strings.Lines(message) {
				assert.NotRegexp(t, nativeField, line, "%s: %s", key, value)
			}
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(sample(f))
	f.Add(edited(f, `{releaseImage: "mirror.example/release:1", konnectivityEnabled: false, identityProviders: "- provider: {clientSecret: []}"}`))
	f.Add([]byte(`{"clusterID": 1, "namedCerts": [{}], "kubeAPIServerResources": [null], "release": {}}`))
	f.Fuzz(func(t *testing.T, body []byte) { _ = readAny(t, body) })
}
