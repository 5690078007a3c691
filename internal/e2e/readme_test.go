//go:build e2e

package e2e

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/planewright/planewright/internal/doctest"
	"github.com/planewright/planewright/internal/testenv"
)

func TestReadmeAndBackupPages(t *testing.T) {
	c, folder := NewCluster(t, Serve(t), "readme"), t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(folder, "spec.yaml"), c.Body(t), 0o600))
	doctest.Run(t, testenv.Root("README.md"), doctest.Setting{Dir: folder, Provides: []string{"pods"}, Replace: []string{
		"localhost:8080", c.Service.URL, "examples/minimal.yaml", "spec.yaml", "acme", c.ID,
	}})

	doctest.Run(t, testenv.Root("docs", "backup.md"), doctest.Setting{Dir: folder, Env: []string{"NAMESPACE=" + c.Namespace}})
	snapshot, err := os.ReadFile(filepath.Join(folder, "etcd.snapshot"))
	require.NoError(t, err)
	require.Contains(t, string(snapshot), "/registry/namespaces/default")
}
