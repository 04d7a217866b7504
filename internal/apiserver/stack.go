package apiserver

import (
	"context"
	"net/http"
	"runtime"

	genericapiserver "k8s.io/apiserver/pkg/server"
	"k8s.io/apiserver/pkg/server/routine"
)

// withStack gives each request a goroutine stack of the size that it needs.
//
// A watch is set up in a goroutine that then ends, and is served from here. It so waits
// with none of the filters below on its stack, which halves that. Kubernetes's audit filter
// would log such a watch as complete at its start, so this is not done where there is one.
func withStack(next http.Handler, c *genericapiserver.Config) http.Handler {
	watches := next
	if c.AuditBackend == nil {
		watches = routine.WithRoutine(next, c.LongRunningFunc)
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if requestOf(r).api.Verb == verbWatch {
			watches.ServeHTTP(w, r)
			return
		}
		growStack()
		next.ServeHTTP(w, r)
	})
}

// growStack takes the stack to what a get needs in one step, while it has few frames to
// copy. Left to double as it fills, it costs a twentieth of the request.
//
//go:noinline
func growStack() {
	var frame [16 << 10]byte
	runtime.KeepAlive(&frame)
}

// whenServed calls done at once or, if a watch has been left to [withStack], when that ends.
func whenServed(ctx context.Context, done func()) {
	task := routine.TaskFrom(ctx)
	if task == nil || task.Func == nil {
		done()
		return
	}
	serve := task.Func
	task.Func = func() {
		defer done()
		serve()
	}
}
