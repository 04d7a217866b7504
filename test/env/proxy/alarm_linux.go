package proxy

import (
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// alarm waits for less than a millisecond, to which an idle Go program rounds its own timers up.
type alarm struct {
	fd    int
	timer *os.File
}

func (a *alarm) waitUntil(due time.Time) {
	// This finishes the wait if the kernel's timer has failed.
	defer func() { time.Sleep(time.Until(due)) }()
	left := time.Until(due)
	if left <= 0 {
		return
	}
	if a.timer == nil {
		fd, err := unix.TimerfdCreate(unix.CLOCK_MONOTONIC, unix.TFD_NONBLOCK|unix.TFD_CLOEXEC)
		if err != nil {
			return
		}
		a.fd, a.timer = fd, os.NewFile(uintptr(fd), "alarm")
	}
	if unix.TimerfdSettime(a.fd, 0, &unix.ItimerSpec{Value: unix.NsecToTimespec(int64(left))}, nil) == nil {
		var expirations [8]byte
		_, _ = a.timer.Read(expirations[:])
	}
}

func (a *alarm) close() {
	if a.timer != nil {
		a.timer.Close()
	}
}
