package env

import (
	"context"
	"path/filepath"
	"testing"
	"time"

	"github.com/kcpedia/kcpedia/test/env/proc"
)

// Process is a child process that can be stopped, killed, paused and started again.
type Process = proc.Process

// StartProcess runs a program until the test ends. If the test fails, it shows
// the end of the program's log.
func StartProcess(t testing.TB, path string, args ...string) *Process {
	t.Helper()
	name := filepath.Base(path)
	p := &Process{Name: name, Path: path, Args: args, LogFile: filepath.Join(t.TempDir(), name+".log")}
	if err := p.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := p.Kill(); err != nil {
			t.Error(err)
		}
	})
	LogOnFailure(t, p)
	return p
}

// LogOnFailure shows the end of each process's log if the test fails.
func LogOnFailure(t testing.TB, processes ...*Process) {
	t.Cleanup(func() {
		if !t.Failed() {
			return
		}
		for _, p := range processes {
			t.Logf("end of the log of %s:\n%s", p.Name, p.LogTail())
		}
	})
}

// Eventually fails the test, with check's last error, unless check returns nil
// before the timeout. proc.Eventually is the same for programs.
func Eventually(t testing.TB, timeout time.Duration, check func(context.Context) error) {
	t.Helper()
	if err := proc.Eventually(t.Context(), timeout, check); err != nil {
		t.Fatal(err)
	}
}

// FreePort is proc.FreePort for a test.
func FreePort(t testing.TB) int {
	t.Helper()
	port, err := proc.FreePort()
	if err != nil {
		t.Fatal(err)
	}
	return port
}

// MustTool is Tool for a test.
func MustTool(t testing.TB, name string) string {
	t.Helper()
	path, err := Tool(t.Context(), name)
	if err != nil {
		t.Fatal(err)
	}
	return path
}

// MustBinary is Binary for a test.
func MustBinary(t testing.TB, name string) string {
	t.Helper()
	path, err := Binary(t.Context(), name)
	if err != nil {
		t.Fatal(err)
	}
	return path
}
