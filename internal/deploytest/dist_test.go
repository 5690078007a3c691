//go:build conformance

package deploytest

import (
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/planewright/planewright/internal/testenv"
)

func runIn(t *testing.T, dir, program string, args ...string) string {
	t.Helper()
	command := exec.CommandContext(t.Context(), program, args...)
	command.Dir = dir
	output, err := command.CombinedOutput()
	require.NoError(t, err, "%s %v: %s", program, args, output)
	return string(output)
}

func requireRendersAnExample(t *testing.T, program, examples string) {
	t.Helper()
	output := runIn(t, t.TempDir(), program, "render", "--id=acme", "--config="+filepath.Join(examples, "minimal.yaml"))
	assert.NotNil(t, objectIn[struct{}](t, output, "StatefulSet", "etcd"))
}

func TestConformanceTheReleaseArchiveWorksOutsideTheCheckout(t *testing.T) {
	dir := t.TempDir()
	runIn(t, testenv.Root(), "make", "dist", "DIST="+dir, "VERSION=v0.0.1", "PLATFORMS="+runtime.GOOS+"/"+runtime.GOARCH)
	name := "planewright_v0.0.1_" + runtime.GOOS + "_" + runtime.GOARCH
	assert.Contains(t, runIn(t, dir, "shasum", "-c", "planewright_v0.0.1_checksums.txt"), name+".tar.gz: OK")
	runIn(t, dir, "tar", "-xzf", name+".tar.gz")

	program := filepath.Join(dir, name, "planewright")
	assert.Contains(t, runIn(t, dir, program, "--version"), "v0.0.1")
	requireRendersAnExample(t, program, filepath.Join(dir, name, "examples"))
	assert.Equal(t, kustomize(t, testenv.Root("deploy")), kustomize(t, filepath.Join(dir, name, "deploy")))
}

func TestConformanceACloneInstalls(t *testing.T) {
	clone, bin := t.TempDir(), t.TempDir()
	runIn(t, clone, "git", "clone", "--quiet", "--depth=1", "file://"+testenv.Root(), ".")
	runIn(t, clone, "env", "GOBIN="+bin, "go", "install", "./cmd/planewright")
	requireRendersAnExample(t, filepath.Join(bin, "planewright"), filepath.Join(clone, "examples"))
}
