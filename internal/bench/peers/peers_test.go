//go:build bench

package peers

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/planewright/planewright/internal/manifest"
	"github.com/planewright/planewright/internal/render"
	"github.com/planewright/planewright/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

// example is a shipped spec and the set that it gives under exampleID.
type example struct {
	name, path string
	body       []byte
	set        manifest.Set
}

const exampleID = "bench0"

func examples(t testing.TB) (all []example) {
	paths, err := filepath.Glob(testenv.Root("examples", "*.yaml"))
	require.NoError(t, err)
	for _, path := range paths {
		body, err := os.ReadFile(path)
		require.NoError(t, err)
		cluster, err := new(render.Renderer).Read(t.Context(), render.Request{ID: exampleID, Body: body})
		require.NoError(t, err)
		all = append(all, example{strings.TrimSuffix(filepath.Base(path), ".yaml"), path, body, cluster.Objects})
	}
	return all
}

func median[T cmp.Ordered](samples []T) T {
	return slices.Sorted(slices.Values(samples))[len(samples)/2]
}
