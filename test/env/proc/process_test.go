package proc

import (
	"context"
	"errors"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func shell(t *testing.T, script string) *Process {
	p := &Process{Name: "sh", Path: "sh", Args: []string{"-c", script}, LogFile: filepath.Join(t.TempDir(), "log")}
	t.Cleanup(func() { must(t, p.Kill()) })
	must(t, p.Start())
	return p
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestPausedProcessStopsAndStartsAgain(t *testing.T) {
	p := shell(t, "exec sleep 600")
	first := p.PID()
	must(t, p.Pause())
	must(t, p.Stop())
	if err := p.Wait(t.Context()); err == nil || !strings.Contains(err.Error(), "terminated") {
		t.Errorf("it did not end by SIGTERM: %v", err)
	}
	must(t, p.Start())
	if !p.Running() || p.PID() == first {
		t.Error("it did not start again")
	}
}

func TestWaitReadyShowsTheLogOfAProcessThatExits(t *testing.T) {
	err := shell(t, "echo bad flag; exit 3").WaitReady(t.Context(), time.Hour, func(context.Context) error {
		return errors.New("not yet")
	})
	if err == nil || !strings.Contains(err.Error(), "exit status 3") || !strings.Contains(err.Error(), "bad flag") {
		t.Errorf("got %v", err)
	}
}

func TestEventuallyGivesTheLastComplaint(t *testing.T) {
	complaint := errors.New("still cold")
	err := Eventually(t.Context(), time.Millisecond, func(context.Context) error { return complaint })
	if !errors.Is(err, complaint) || !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
}

func TestAPortIsReservedOnlyOnce(t *testing.T) {
	port, err := FreePort()
	must(t, err)
	if reserve(port) == nil {
		t.Errorf("port %d was reserved twice", port)
	}
}
