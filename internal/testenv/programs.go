package testenv

import (
	"bytes"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
)

// Root is the path of the project's top directory, joined with elements.
func Root(elements ...string) string {
	return filepath.Join(root, filepath.Join(elements...))
}

// root is found at start, before a test can change the working directory.
var root = func() string {
	dir, _ := os.Getwd()
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			break
		}
	}
	return dir
}()

// Shared is the path of a file in ../shared, or in SHARED_DIR if set. A missing one fails the test.
func Shared(t testing.TB, elements ...string) string {
	t.Helper()
	dir := os.Getenv("SHARED_DIR")
	if dir == "" {
		dir = Root("..", "shared")
	}
	path := filepath.Join(dir, filepath.Join(elements...))
	_, err := os.Stat(path)
	require.NoError(t, err, "this test needs the reference files in ../shared or SHARED_DIR")
	return path
}

var binary = sync.OnceValues(func() (string, error) {
	if built := os.Getenv("PLANEWRIGHT_BINARY"); built != "" {
		return filepath.Abs(built)
	}
	path := filepath.Join(scratch, "planewright")
	build := exec.Command("go", "build", "-ldflags=-s -w", "-o", path, "./cmd/planewright")
	build.Dir = Root()
	if output, err := build.CombinedOutput(); err != nil {
		return "", fmt.Errorf("build planewright: %w\n%s", err, output)
	}
	return path, nil
})

// Binary is the path of planewright: PLANEWRIGHT_BINARY if set, else built once for the package's tests.
func Binary(t testing.TB) string { return once(t, binary) }

// Program finds a program in KUBEBUILDER_ASSETS or on the PATH. A missing one fails the test.
func Program(t testing.TB, name string) string {
	t.Helper()
	if assets := os.Getenv("KUBEBUILDER_ASSETS"); assets != "" {
		if path, err := exec.LookPath(filepath.Join(assets, name)); err == nil {
			return path
		}
	}
	path, err := exec.LookPath(name)
	require.NoError(t, err, "this test needs %s in KUBEBUILDER_ASSETS or on the PATH", name)
	return path
}

// Kubectl runs kubectl against the server as its administrator. See the function Kubectl.
func (s *Server) Kubectl(t testing.TB, stdin []byte, args ...string) (string, error) {
	t.Helper()
	return Kubectl(t, s.Kubeconfig, stdin, args...)
}

// Kubectl runs kubectl and returns its standard output. The error holds its standard error.
func Kubectl(t testing.TB, kubeconfig string, stdin []byte, args ...string) (string, error) {
	t.Helper()
	global := []string{"--kubeconfig=" + kubeconfig, "--cache-dir=" + filepath.Join(scratch, "kubectl")}
	command := exec.Command(Program(t, "kubectl"), append(global, args...)...)
	var stdout, stderr bytes.Buffer
	command.Stdin, command.Stdout, command.Stderr = bytes.NewReader(stdin), &stdout, &stderr
	if err := command.Run(); err != nil {
		return stdout.String(), fmt.Errorf("kubectl %v: %w\n%s", args, err, &stderr)
	}
	return stdout.String(), nil
}

// promisedAddresses are those that FreeAddress has returned, which may not be in use yet.
var promisedAddresses sync.Map

// FreeAddress is a loopback host:port that nothing listened on a moment ago. It is never the same twice.
func FreeAddress(t testing.TB) string {
	t.Helper()
	for {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		require.NoError(t, err)
		require.NoError(t, listener.Close())
		if _, promised := promisedAddresses.LoadOrStore(listener.Addr().String(), true); !promised {
			return listener.Addr().String()
		}
	}
}
