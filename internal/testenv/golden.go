package testenv

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// Golden holds a folder to exactly these files, by name. With UPDATE_GOLDEN=1
// it rewrites the folder first.
func Golden(t testing.TB, folder string, files map[string]string) {
	t.Helper()
	if os.Getenv("UPDATE_GOLDEN") != "" {
		require.NoError(t, os.RemoveAll(folder))
		require.NoError(t, os.MkdirAll(folder, 0o750))
		for name, text := range files {
			require.NoError(t, os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600))
		}
	}
	const hint = "%s differs; if that is intended, run the test with UPDATE_GOLDEN=1"
	entries, err := os.ReadDir(folder)
	require.NoError(t, err)
	assert.Len(t, entries, len(files), hint, folder)
	for name, text := range files {
		pinned, err := os.ReadFile(filepath.Join(folder, name))
		require.NoError(t, err)
		assert.Equal(t, string(pinned), text, hint, filepath.Join(folder, name))
	}
}
