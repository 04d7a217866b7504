// Package sync_test runs the syncer as a process, on real Postgres, and compares
// what it stores with kcp workspace by workspace.
package sync_test

import (
	"context"
	"flag"
	"fmt"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/kcpedia/kcpedia/test/env"
	"github.com/kcpedia/kcpedia/test/env/kcp"
	"github.com/kcpedia/kcpedia/test/env/postgres"
)

// These tests mostly wait, so more of them than there are cores can run at once.
const parallelTests = "6"

var (
	sharedKCP *kcp.KCP
	startKCP  = sync.OnceValue(func() (err error) {
		sharedKCP, err = kcp.Start(context.Background(), kcp.Options{})
		return err
	})
	trees atomic.Int64
)

func TestMain(m *testing.M) {
	_ = flag.Set("test.parallel", parallelTests)
	if _, err := env.Binary(context.Background(), "syncer"); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	code := postgres.Run(m)
	if sharedKCP != nil {
		if err := sharedKCP.Close(); err != nil {
			fmt.Fprintln(os.Stderr, err)
			code = 1
		}
	}
	os.Exit(code)
}

// realKCP returns the package's one kcp. A test that disturbs a shard must not be parallel.
func realKCP(t *testing.T) *kcp.KCP {
	t.Helper()
	check(t, startKCP())
	return sharedKCP
}

// newTree creates a workspace for one test to work in and below.
func newTree(t *testing.T) *kcp.Workspace {
	t.Helper()
	name, _, _ := strings.Cut(strings.ToLower(strings.TrimPrefix(t.Name(), "Test")), "/")
	return realKCP(t).MustCreateWorkspace(t, fmt.Sprintf("root:%.20s-%d", name, trees.Add(1)), kcp.RootShard)
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
