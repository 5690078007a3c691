package testenv

import (
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// Process is a program that runs in the background until its test ends.
type Process struct {
	*os.Process
	log    string
	exited chan struct{}
}

// Run starts a program. If the test fails, its output is logged.
func Run(t testing.TB, program string, args ...string) *Process {
	t.Helper()
	log, err := os.Create(filepath.Join(t.TempDir(), "output"))
	require.NoError(t, err)
	command := exec.Command(program, args...)
	command.Stdout, command.Stderr = log, log
	require.NoError(t, command.Start())
	require.NoError(t, log.Close())

	process := &Process{Process: command.Process, log: log.Name(), exited: make(chan struct{})}
	go func() {
		_ = command.Wait() // Stop kills it, so that its status says nothing
		close(process.exited)
	}()
	t.Cleanup(func() {
		process.Stop()
		if t.Failed() {
			t.Logf("output of %s %v:\n%s", filepath.Base(program), args, process.Output())
		}
	})
	return process
}

// Stop kills the process and waits until it is gone.
func (p *Process) Stop() {
	_ = p.Kill() // it may have ended already
	<-p.exited
}

// Exited is closed once the process has ended.
func (p *Process) Exited() <-chan struct{} { return p.exited }

// Output is what the process has written so far, to both streams.
func (p *Process) Output() string {
	text, _ := os.ReadFile(p.log)
	return string(text)
}

// WaitListening returns once address accepts connections, and fails the test if the process ends first.
func (p *Process) WaitListening(t testing.TB, address string) {
	t.Helper()
	for deadline := time.After(time.Minute); ; {
		if connection, err := net.Dial("tcp", address); err == nil {
			require.NoError(t, connection.Close())
			return
		}
		select {
		case <-p.exited:
			t.Fatalf("the process ended before it listened on %s", address)
		case <-deadline:
			t.Fatalf("nothing listens on %s", address)
		case <-time.After(10 * time.Millisecond):
		}
	}
}
