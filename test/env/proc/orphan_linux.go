package proc

import (
	"os/exec"
	"runtime"
	"syscall"
)

// tieToParent makes the kernel signal cmd when this process dies. Linux sends
// that signal when the starting thread ends, so the calling goroutine keeps its
// thread until it calls release, after the child has exited.
func tieToParent(cmd *exec.Cmd, signal syscall.Signal) (release func()) {
	if signal == 0 {
		signal = syscall.SIGKILL
	}
	cmd.SysProcAttr.Pdeathsig = signal
	runtime.LockOSThread()
	return runtime.UnlockOSThread
}
