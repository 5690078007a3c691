package outputdir

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/planewright/planewright/internal/manifest"
)

const owner = "acme/management"

func configMaps(t *testing.T, names ...string) manifest.Set {
	objects := []manifest.Object{&corev1.Secret{ObjectMeta: manifest.Meta("ns", "token")}}
	for _, name := range names {
		objects = append(objects, &corev1.ConfigMap{ObjectMeta: manifest.Meta("ns", name)})
	}
	set, err := manifest.NewSet(objects...)
	require.NoError(t, err)
	return set
}

func contents(t *testing.T, dir string) map[string]string {
	entries, err := os.ReadDir(dir)
	require.NoError(t, err)
	files := map[string]string{}
	for _, entry := range entries {
		text, err := os.ReadFile(filepath.Join(dir, entry.Name()))
		require.NoError(t, err)
		files[entry.Name()] = string(text)
	}
	return files
}

func put(t *testing.T, dir, name, text string) {
	require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644))
}

func TestOnlyOwnStaleFilesAreRemoved(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new", "dir")
	require.NoError(t, Write(dir, owner, configMaps(t, "kept", "stale", "checked-out")))
	before := contents(t, dir)
	put(t, dir, "copy.yaml", before["configmap_ns_stale.yaml"])
	put(t, dir, "configmap_ns_mine.yaml", "kind: ConfigMap\n")
	put(t, dir, "configmap_ns_checked-out.yaml", strings.ReplaceAll(before["configmap_ns_checked-out.yaml"], "\n", "\r\n"))

	require.NoError(t, Write(dir, owner, configMaps(t, "kept")))
	after := contents(t, dir)
	assert.Equal(t, []string{"configmap_ns_kept.yaml", "configmap_ns_mine.yaml", "copy.yaml", "kustomization.yaml", "secret_ns_token.yaml"},
		slices.Sorted(maps.Keys(after)))
	assert.Contains(t, after[kustomizationName], "resources:\n- secret_ns_token.yaml\n- configmap_ns_kept.yaml\n")
}

func TestNothingChangesIfAFileIsInTheWay(t *testing.T) {
	for name, test := range map[string]struct{ file, text, want string }{
		"the user's":        {kustomizationName, "resources: []\n", "was not written by planewright"},
		"another cluster's": {"a.yaml", mark("other/management", "a.yaml"), `belongs to "other/management"`},
		"a newer format":    {"a.yaml", markPrefix + "v2 anything\n", "needs a newer planewright"},
	} {
		dir := t.TempDir()
		put(t, dir, test.file, test.text)
		assert.ErrorContains(t, Write(dir, owner, configMaps(t, "a")), test.want, name)
		assert.Equal(t, map[string]string{test.file: test.text}, contents(t, dir), name)
	}
}

func TestALinkIsNotWrittenThrough(t *testing.T) {
	dir, elsewhere := t.TempDir(), t.TempDir()
	put(t, elsewhere, "target", mark(owner, "secret_ns_token.yaml"))
	require.NoError(t, os.Symlink(filepath.Join(elsewhere, "target"), filepath.Join(dir, "secret_ns_token.yaml")))
	assert.ErrorContains(t, Write(dir, owner, configMaps(t)), "was not written by planewright")
}

func TestSecretsAreForTheOwnerAlone(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "secret_ns_token.yaml")
	put(t, dir, "secret_ns_token.yaml", mark(owner, "secret_ns_token.yaml"))
	require.NoError(t, Write(dir, owner, configMaps(t)))
	info, err := os.Stat(path)
	require.NoError(t, err)
	assert.Equal(t, fs.FileMode(0o600), info.Mode())
}

func TestAwkwardNamesGetAFileEach(t *testing.T) {
	var objects []manifest.Object
	for _, name := range []string{"system:a", "system-a", "System:A", "../up", strings.Repeat("x", 252) + "a", strings.Repeat("x", 252) + "b"} {
		objects = append(objects, &rbacv1.ClusterRole{ObjectMeta: manifest.Meta("", name)})
	}
	set, err := manifest.NewSet(objects...)
	require.NoError(t, err)
	dir := t.TempDir()
	require.NoError(t, Write(dir, owner, set))
	assert.Len(t, contents(t, dir), len(set)+1)
}
