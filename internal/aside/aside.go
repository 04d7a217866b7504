// Package aside keeps the stacks of long-lived goroutines small.
package aside

import (
	"fmt"
	"runtime/debug"
)

// Run calls work on a goroutine of its own, waits for it, and passes on its panic.
// A watch would otherwise keep, for as long as it lasts, the stack that work has needed once.
func Run(work func()) {
	failure := make(chan error, 1)
	go func() {
		defer close(failure)
		defer func() {
			if cause := recover(); cause != nil {
				failure <- fmt.Errorf("%v\n%s", cause, debug.Stack())
			}
		}()
		work()
	}()
	if err := <-failure; err != nil {
		panic(err)
	}
}
