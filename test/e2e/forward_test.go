package e2e

import (
	"context"
	"io"
	"net"
	"sync"
	"testing"

	"github.com/kcpedia/kcpedia/test/env/proc"
)

// forward connects one loopback port, or a new one if that is 0, to another until
// cut is called or the test ends.
func forward(t *testing.T, from, to int) (url string, cut func()) {
	t.Helper()
	ctx, cut := context.WithCancel(t.Context())
	listener, err := proc.Listen(proc.Addr(from))
	if err != nil {
		t.Fatal(err)
	}
	context.AfterFunc(ctx, func() { _ = listener.Close() })
	var running sync.WaitGroup
	t.Cleanup(running.Wait)
	pipe := func(from, to net.Conn) {
		context.AfterFunc(ctx, func() { _ = from.Close() })
		_, _ = io.Copy(to, from)
		_ = to.Close()
	}
	running.Go(func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			server, err := new(net.Dialer).DialContext(ctx, "tcp", proc.Addr(to))
			if err != nil {
				_ = client.Close()
				continue
			}
			running.Go(func() { pipe(client, server) })
			running.Go(func() { pipe(server, client) })
		}
	})
	return "https://" + listener.Addr().String(), cut
}
