// Package proc runs the child processes of a test environment: it starts them,
// reserves their ports, waits for them and installs the system packages they
// come from. It imports only the standard library.
package proc

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"
	"syscall"
	"time"
)

const (
	defaultStopTimeout = 10 * time.Second
	tailLines          = 40
	tailLineLength     = 400
)

// Process is a program that can be stopped and started again. Its fields may
// be changed while it is not running. On Linux it never outlives its parent.
type Process struct {
	Name    string // used in messages
	Path    string
	Args    []string
	Env     []string // added to the parent's environment
	Dir     string
	LogFile string // receives stdout and stderr of every run

	// User runs the program as someone else, which only root may do.
	User *syscall.Credential
	// StopSignal asks the program to exit. The default is SIGTERM.
	StopSignal syscall.Signal
	// StopTimeout is how long Stop waits before it kills. The default is 10 s.
	StopTimeout time.Duration
	// OrphanSignal is sent when the parent dies. The default is SIGKILL.
	OrphanSignal syscall.Signal

	mu   sync.Mutex
	last *run
}

// run is one execution. err is valid once done is closed.
type run struct {
	process *os.Process
	done    chan struct{}
	err     error
}

// Start runs the program and returns without waiting for it to be ready.
func (p *Process) Start() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.last.alive() {
		return fmt.Errorf("start %s: already running", p.Name)
	}
	log, err := os.OpenFile(p.LogFile, os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
	if err != nil {
		return fmt.Errorf("start %s: %w", p.Name, err)
	}
	defer func() { _ = log.Close() }()

	cmd := exec.Command(p.Path, p.Args...)
	cmd.Dir = p.Dir
	cmd.Env = append(os.Environ(), p.Env...)
	cmd.Stdout, cmd.Stderr = log, log
	// A process group of its own keeps Ctrl-C away from the child, so that the
	// parent can stop its children in order.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Credential: p.User}

	r := &run{done: make(chan struct{})}
	started := make(chan error)
	go func() {
		defer close(r.done)
		defer tieToParent(cmd, p.OrphanSignal)()
		err := cmd.Start()
		r.process = cmd.Process
		started <- err
		if err == nil {
			r.err = cmd.Wait()
		}
	}()
	if err := <-started; err != nil {
		return fmt.Errorf("start %s: %w", p.Name, err)
	}
	p.last = r
	return nil
}

// Run starts the program and waits for it to exit.
func (p *Process) Run(ctx context.Context) error {
	if err := p.Start(); err != nil {
		return err
	}
	if err := p.Wait(ctx); err != nil {
		_ = p.Stop()
		return p.withLog(err)
	}
	return nil
}

// Wait returns the result of the latest run: nil, an *exec.ExitError, or the
// context's error if that ends first.
func (p *Process) Wait(ctx context.Context) error {
	r := p.current()
	if r == nil {
		return fmt.Errorf("wait for %s: never started", p.Name)
	}
	select {
	case <-r.done:
		return r.err
	case <-ctx.Done():
		return ctx.Err()
	}
}

// WaitReady polls ready until it returns nil. It gives up as soon as the
// program exits, and its error ends with the tail of the log.
func (p *Process) WaitReady(ctx context.Context, timeout time.Duration, ready func(context.Context) error) error {
	err := Eventually(ctx, timeout, func(ctx context.Context) error {
		if !p.Running() {
			return Permanent(errors.Join(errors.New("exited before it was ready"), p.Wait(ctx)))
		}
		return ready(ctx)
	})
	if err != nil {
		return p.withLog(err)
	}
	return nil
}

// Stop asks the program to exit, kills it if it takes too long, and returns
// when it is gone. Stopping a program that is not running does nothing. Wait
// gives the exit status.
func (p *Process) Stop() error {
	r := p.current()
	if !r.alive() {
		return nil
	}
	signal, timeout := p.StopSignal, p.StopTimeout
	if signal == 0 {
		signal = syscall.SIGTERM
	}
	if timeout == 0 {
		timeout = defaultStopTimeout
	}
	// A paused program handles no signal until it is resumed.
	_ = r.process.Signal(signal)
	_ = r.process.Signal(syscall.SIGCONT)
	select {
	case <-r.done:
		return nil
	case <-time.After(timeout):
		return p.Kill()
	}
}

// Kill sends SIGKILL and returns when the program is gone.
func (p *Process) Kill() error {
	r := p.current()
	if !r.alive() {
		return nil
	}
	if err := r.process.Kill(); err != nil && !errors.Is(err, os.ErrProcessDone) {
		return fmt.Errorf("kill %s: %w", p.Name, err)
	}
	<-r.done
	return nil
}

// Pause freezes the program. Its connections stay open and go silent.
func (p *Process) Pause() error { return p.Signal(syscall.SIGSTOP) }

// Resume undoes Pause.
func (p *Process) Resume() error { return p.Signal(syscall.SIGCONT) }

// Signal sends a signal to the running program.
func (p *Process) Signal(signal syscall.Signal) error {
	r := p.current()
	if !r.alive() {
		return fmt.Errorf("signal %s: not running", p.Name)
	}
	return r.process.Signal(signal)
}

// Running reports whether the program has been started and has not exited.
func (p *Process) Running() bool { return p.current().alive() }

// PID is the process ID of the latest run, or 0 before the first.
func (p *Process) PID() int {
	if r := p.current(); r != nil {
		return r.process.Pid
	}
	return 0
}

// Log is all that the program has written, over all its runs.
func (p *Process) Log() string {
	data, err := os.ReadFile(p.LogFile)
	if err != nil {
		return fmt.Sprintf("(no log: %v)", err)
	}
	return string(data)
}

// LogTail is the end of the log, short enough for a failure message.
func (p *Process) LogTail() string {
	lines := strings.Split(strings.TrimSpace(p.Log()), "\n")
	lines = lines[max(0, len(lines)-tailLines):]
	for i, line := range lines {
		if len(line) > tailLineLength {
			lines[i] = line[:tailLineLength] + "..."
		}
	}
	return strings.Join(lines, "\n")
}

func (p *Process) withLog(err error) error {
	return fmt.Errorf("%s: %w\n--- end of its log ---\n%s", p.Name, err, p.LogTail())
}

func (p *Process) current() *run {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.last
}

func (r *run) alive() bool {
	if r == nil {
		return false
	}
	select {
	case <-r.done:
		return false
	default:
		return true
	}
}
