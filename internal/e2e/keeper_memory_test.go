//go:build e2e && rig

package e2e

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/internal/testenv"
)

// The rig shows its pods' processes, so that the figures are the kernel's own.
func TestKeeperRestsUnder30MiB(t *testing.T) {
	const file, addon = "infrastructure-components.yaml", "large-provider"
	catalog := t.TempDir()
	text, err := os.ReadFile(testenv.Shared(t, "samples", "operators", "cluster-api-provider-aws", file))
	require.NoError(t, err)
	require.NoError(t, os.Mkdir(filepath.Join(catalog, addon), 0o700))
	require.NoError(t, os.WriteFile(filepath.Join(catalog, addon, file), text, 0o600))

	c := NewCluster(t, Serve(t, "--catalog", catalog), "memory")
	c.Boot(t)
	assertKeeperMemory(t, c, "after boot")

	c.Spec.Addons = []api.Addon{{Name: addon, Values: map[string]api.SecretValue{"AWS_B64ENCODED_CREDENTIALS": {Value: "eA=="}}}}
	admin := c.Boot(t)
	require.Empty(t, c.KeeperStatus(t).Waiting)
	require.Contains(t, admin.Kubectl(t, nil, "get", "crds", "--output=name"), "awsclusters")
	assertKeeperMemory(t, c, "with a 700 KB add-on")
}

func assertKeeperMemory(t *testing.T, c *Cluster, when string) {
	pid := keeperPID(t, c)
	mebibytes := func(t require.TestingT, field string) float64 {
		return float64(testenv.Memory(t, pid, field)) / (1 << 20)
	}
	// The goal is judged between passes. The peak is only logged.
	Eventually(t, "the keeper is under 30 MiB "+when, func(check *assert.CollectT) { assert.Less(check, mebibytes(check, "VmRSS"), 30.0) })
	t.Logf("%s: peak %.1f MiB; now %.1f MiB of its own and %.1f MiB of the binary", when, mebibytes(t, "VmHWM"), mebibytes(t, "RssAnon"), mebibytes(t, "RssFile"))
}

func keeperPID(t *testing.T, c *Cluster) int {
	commands, err := filepath.Glob("/proc/[0-9]*/cmdline")
	require.NoError(t, err)
	for _, path := range commands {
		if command, _ := os.ReadFile(path); strings.Contains(string(command), "keeper\x00--namespace="+c.Namespace+"\x00") {
			pid, err := strconv.Atoi(filepath.Base(filepath.Dir(path)))
			require.NoError(t, err)
			return pid
		}
	}
	t.Fatal("the keeper's process was not found")
	return 0
}
