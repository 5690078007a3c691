package servertest

import (
	"testing"

	"github.com/planewright/planewright/internal/testenv"
)

// Process is `planewright serve`.
type Process struct {
	*testenv.Process
	Caller
}

// Serve runs the binary on loopback until the test ends.
func Serve(t testing.TB, flags ...string) *Process {
	t.Helper()
	return ServeUnder(t, "unlimited", flags...)
}

// ServeUnder is Serve with a cap, in KiB, on the memory that the process can map for data.
func ServeUnder(t testing.TB, memoryCap string, flags ...string) *Process {
	t.Helper()
	address := testenv.FreeAddress(t)
	command := []string{"-c", `ulimit -d "$0" && exec "$@"`, memoryCap, testenv.Binary(t), "serve", "--listen", address}
	process := testenv.Run(t, "sh", append(command, flags...)...)
	process.WaitListening(t, address)
	return &Process{Process: process, URL: "http://" + address, t: t}
}
