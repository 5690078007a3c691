package kubernetes_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/planewright/planewright/internal/testenv"
)

// TestAComponentIsOneFileAndOneLine builds Planewright with the contributor page's example laid over the source.
func TestAComponentIsOneFileAndOneLine(t *testing.T) {
	page, err := os.ReadFile(testenv.Root("docs", "contributing.md"))
	require.NoError(t, err)
	_, example, _ := strings.Cut(string(page), "```go\n")
	example, _, _ = strings.Cut(example, "```")
	list, err := os.ReadFile("kubernetes.go")
	require.NoError(t, err)

	scratch := t.TempDir()
	write := func(name, text string) string {
		require.NoError(t, os.WriteFile(filepath.Join(scratch, name), []byte(text), 0o600))
		return filepath.Join(scratch, name)
	}
	overlay, err := json.Marshal(map[string]map[string]string{"Replace": {
		"approver.go":   write("approver.go", example),
		"kubernetes.go": write("kubernetes.go", strings.Replace(string(list), "\tscheduler,\n", "\tscheduler,\n\tapprover,\n", 1)),
	}})
	require.NoError(t, err)
	render := exec.CommandContext(t.Context(), "go", "run", "-trimpath", "-overlay", write("overlay.json", string(overlay)),
		testenv.Root("cmd", "planewright"), "render", "--id", "acme", "--config", "-")
	render.Stdin = strings.NewReader(`
kubernetes: {version: v1.34.3}
endpoint: {host: a.example}
images: {mirrors: [{source: registry.example, mirror: mirror.example}]}
components: {approver: {extraArgs: [--v=4]}}`)
	output, err := render.CombinedOutput()
	require.NoError(t, err, string(output))

	for _, want := range []string{
		"kind: Deployment\napiVersion: apps/v1\nmetadata:\n  name: approver\n",
		"kind: PodDisruptionBudget\napiVersion: policy/v1\nmetadata:\n  name: approver\n",
		"image: mirror.example/approver:v1", "- --v=4", "port: 8443", "- name: approver-keys",
	} {
		assert.Contains(t, string(output), want)
	}
}
