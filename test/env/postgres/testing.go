package postgres

import (
	"context"
	"fmt"
	"os"
	"sync"
	"testing"
)

var shared struct {
	sync.Mutex
	cluster *Cluster
}

// Shared returns the process's common cluster, starting it on first use. Its
// users must not stop it. Call CloseShared, or Run, from TestMain.
func Shared(ctx context.Context) (_ *Cluster, err error) {
	shared.Lock()
	defer shared.Unlock()
	if shared.cluster == nil {
		shared.cluster, err = Start(ctx, Options{})
	}
	return shared.cluster, err
}

// CloseShared removes the common cluster, if it was started.
func CloseShared() error {
	shared.Lock()
	defer shared.Unlock()
	c := shared.cluster
	if c == nil {
		return nil
	}
	shared.cluster = nil
	return c.Close()
}

// Run runs a package's tests, removes the common cluster and returns the exit
// code. A goroutine waits on each server, so check for leaks after Run.
func Run(m *testing.M) int {
	code := m.Run()
	if err := CloseShared(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		return max(code, 1)
	}
	return code
}

// Database returns the DSN of an empty database on the common cluster, and
// drops it when the test ends.
func Database(t testing.TB) string {
	t.Helper()
	c, err := Shared(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	dsn := c.Database(t)
	t.Cleanup(func() {
		if err := c.DropDatabase(context.Background(), dsn); err != nil {
			t.Errorf("drop the test's database: %v", err)
		}
	})
	return dsn
}

// New starts a cluster that lasts as long as the test.
func New(t testing.TB, options Options) *Cluster {
	t.Helper()
	c, err := Start(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if t.Failed() {
			t.Logf("end of the Postgres log:\n%s", c.Process.LogTail())
		}
		if err := c.Close(); err != nil {
			t.Error(err)
		}
	})
	return c
}

// Database is NewDatabase for a test.
func (c *Cluster) Database(t testing.TB) string {
	t.Helper()
	dsn, err := c.NewDatabase(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return dsn
}
