//go:build !linux

package proxy

import "time"

type alarm struct{}

func (*alarm) waitUntil(due time.Time) { time.Sleep(time.Until(due)) }

func (*alarm) close() {}
