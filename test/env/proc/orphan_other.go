//go:build !linux

package proc

import (
	"os/exec"
	"syscall"
)

// tieToParent does nothing: only Linux signals a child when its parent dies.
func tieToParent(*exec.Cmd, syscall.Signal) (release func()) { return func() {} }
