package citus

import (
	"context"
	"fmt"
	"os"
	"sync"
	"testing"
	"time"

	"github.com/kcpedia/kcpedia/pkg/storage/sqlstore"
	"github.com/kcpedia/kcpedia/test/env/postgres"
	"github.com/kcpedia/kcpedia/test/env/proc"
	"github.com/kcpedia/kcpedia/test/env/storagetest"
)

var shared struct {
	sync.Once
	cluster *Cluster
	err     error
}

// Shared returns the process's common cluster, starting it on first use. Its
// users must not stop it. Call Run from TestMain.
func Shared(t testing.TB) *Cluster {
	t.Helper()
	shared.Do(func() { shared.cluster, shared.err = Start(t.Context()) })
	if shared.err != nil {
		t.Fatal(shared.err)
	}
	return shared.cluster
}

// Run is postgres.Run, and removes the common Citus cluster too.
func Run(m *testing.M) int {
	code := postgres.Run(m)
	if shared.cluster != nil {
		if err := shared.cluster.Close(); err != nil {
			fmt.Fprintln(os.Stderr, err)
			return max(code, 1)
		}
	}
	return code
}

// New starts a cluster that lasts as long as the test.
func New(t testing.TB, options postgres.Options) *Cluster {
	t.Helper()
	c, err := StartWith(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if t.Failed() {
			t.Logf("end of the coordinator's log:\n%s", c.Coordinator.Process.LogTail())
		}
		if err := c.Close(); err != nil {
			t.Error(err)
		}
	})
	return c
}

// DatabaseOrPlain is Database if CITUS_BIN is set, and otherwise postgres.Database.
func DatabaseOrPlain(t testing.TB) string {
	t.Helper()
	if Enabled() {
		return Database(t)
	}
	return postgres.Database(t)
}

// StoreOrSQLite returns an empty store, which is on Citus if CITUS_BIN is set.
func StoreOrSQLite(t testing.TB) *sqlstore.Store {
	t.Helper()
	if Enabled() {
		return storagetest.Open(t, Database(t))
	}
	return storagetest.NewSQLite(t)
}

// Database returns the DSN of a migrated and distributed database on the common
// cluster, and drops it when the test ends.
func Database(t testing.TB) string {
	t.Helper()
	c := Shared(t)
	return c.Coordinator.DSN(c.Distributed(t))
}

// Distributed returns the name of a migrated and distributed database that lasts as long as the test.
func (c *Cluster) Distributed(t testing.TB) string {
	t.Helper()
	c.template.Do(func() { c.template.err = c.createTemplate(t.Context()) })
	if c.template.err != nil {
		t.Fatalf("create a distributed database: %v", c.template.err)
	}
	return c.create(t, templateDatabase)
}

// Empty returns the name of a database that every node has, without the extension, and that lasts as long as the test.
func (c *Cluster) Empty(t testing.TB) string {
	t.Helper()
	return c.create(t, "template0")
}

func (c *Cluster) create(t testing.TB, template string) string {
	t.Helper()
	name := fmt.Sprintf("citus_%d", c.databases.Add(1))
	// This strategy copies files, where the default would write all of them to the WAL.
	if err := c.OnEachNode(t.Context(), adminDatabase, "CREATE DATABASE "+name+" STRATEGY file_copy TEMPLATE "+template); err != nil {
		t.Fatal(err)
	}
	if c == shared.cluster {
		t.Cleanup(func() {
			for _, node := range c.Nodes() {
				if err := drop(node, name); err != nil {
					t.Errorf("drop the test's database: %v", err)
				}
			}
		})
	}
	return name
}

// drop tries again, because Citus's background process may connect anew while the sessions are being ended.
func drop(node *postgres.Cluster, name string) error {
	return proc.Eventually(context.Background(), time.Minute, func(ctx context.Context) error { return node.DropDatabase(ctx, node.DSN(name)) })
}
