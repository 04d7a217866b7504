// Package citus runs a Citus coordinator and its workers on loopback, from the
// Postgres binaries in the folder that CITUS_BIN names.
//
// A test that holds on plain Postgres and on Citus alike asks for either:
//
//	func TestMain(m *testing.M) { os.Exit(citus.Run(m)) }
//
//	func TestSomething(t *testing.T) { dsn := citus.DatabaseOrPlain(t); ... }
//
// A test that stops or adds a worker takes a cluster of its own from New.
package citus

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"

	"github.com/jackc/pgx/v5"
	"golang.org/x/sync/errgroup"

	"github.com/kcpedia/kcpedia/pkg/storage/sqlstore"
	"github.com/kcpedia/kcpedia/test/env/postgres"
)

const (
	// Shards is the number of Citus shards in a test's database.
	Shards = 4

	binVariable      = "CITUS_BIN"
	adminDatabase    = "postgres"
	templateDatabase = "distributed"
)

// Cluster is a coordinator with two workers. Superuser has one password on all of them.
type Cluster struct {
	Coordinator *postgres.Cluster
	Workers     []*postgres.Cluster

	options   postgres.Options
	databases atomic.Int64
	template  struct {
		sync.Once
		err error
	}
}

// Enabled reports whether the tests are to run on Citus.
func Enabled() bool { return os.Getenv(binVariable) != "" }

// Start returns when all three servers accept connections. They run until Close.
func Start(ctx context.Context) (*Cluster, error) { return StartWith(ctx, postgres.Options{}) }

// StartWith is Start with the Fsync and the Settings of the options on every server.
func StartWith(ctx context.Context, options postgres.Options) (*Cluster, error) {
	bin := os.Getenv(binVariable)
	if _, err := os.Stat(filepath.Join(bin, "initdb")); err != nil || !filepath.IsAbs(bin) {
		return nil, fmt.Errorf("%s is %q: set it to the absolute path of the folder that has the initdb of a Postgres with Citus", binVariable, bin)
	}
	c := &Cluster{options: postgres.Options{Bin: bin, Fsync: options.Fsync, Password: rand.Text(), Settings: map[string]string{
		"shared_preload_libraries": "citus",
		"wal_level":                "logical",
		"citus.node_conninfo":      "sslmode=disable",
		"citus.local_hostname":     "127.0.0.1",
		// Each database has a process of its own that recovers its transactions.
		"max_worker_processes": "64",
		// Citus warns of every view that it leaves on the coordinator.
		"log_min_messages": "error",
	}}}
	maps.Copy(c.options.Settings, options.Settings)
	nodes := make([]*postgres.Cluster, 3)
	var starts errgroup.Group
	for i := range nodes {
		starts.Go(func() (err error) {
			nodes[i], err = c.StartNode(ctx)
			return err
		})
	}
	err := starts.Wait()
	if c.Coordinator, c.Workers = nodes[0], nodes[1:]; err != nil {
		return nil, errors.Join(err, c.Close())
	}
	return c, nil
}

// StartNode starts a server that could be one more worker. The caller closes it.
func (c *Cluster) StartNode(ctx context.Context) (*postgres.Cluster, error) {
	node, err := postgres.Start(ctx, c.options)
	if err != nil {
		return nil, fmt.Errorf("start the Postgres in %s=%s, which must have the extension citus: %w", binVariable, c.options.Bin, err)
	}
	return node, nil
}

// Nodes returns the coordinator and then the workers.
func (c *Cluster) Nodes() []*postgres.Cluster {
	return append([]*postgres.Cluster{c.Coordinator}, c.Workers...)
}

// Close stops the servers and removes their data.
func (c *Cluster) Close() (err error) {
	for _, node := range c.Nodes() {
		if node != nil {
			err = errors.Join(err, node.Close())
		}
	}
	return err
}

// Join installs Citus in a database that every node has, and tells the coordinator of itself and of the workers.
func (c *Cluster) Join(ctx context.Context, database string) error {
	if err := c.OnEachNode(ctx, database, "CREATE EXTENSION citus"); err != nil {
		return err
	}
	statements := []string{fmt.Sprintf("SELECT citus_set_coordinator_host('127.0.0.1', %d)", c.Coordinator.Port)}
	for _, worker := range c.Workers {
		statements = append(statements, fmt.Sprintf("SELECT citus_add_node('127.0.0.1', %d)", worker.Port))
	}
	return Exec(ctx, c.Coordinator.DSN(database), statements...)
}

// OnEachNode runs statements in a database of the coordinator and of each worker.
func (c *Cluster) OnEachNode(ctx context.Context, database string, statements ...string) error {
	var runs errgroup.Group
	for _, node := range c.Nodes() {
		runs.Go(func() error { return Exec(ctx, node.DSN(database), statements...) })
	}
	return runs.Wait()
}

// createTemplate makes the database that each test gets a copy of.
func (c *Cluster) createTemplate(ctx context.Context) error {
	if err := c.OnEachNode(ctx, adminDatabase, "CREATE DATABASE "+templateDatabase); err != nil {
		return err
	}
	store, err := sqlstore.Open(c.Coordinator.DSN(templateDatabase), sqlstore.Options{})
	if err != nil {
		return err
	}
	if err = store.Migrate(ctx); err == nil {
		err = c.Join(ctx, templateDatabase)
	}
	if err == nil {
		err = store.Distribute(ctx, sqlstore.DistributeOptions{Shards: Shards})
	}
	if err := errors.Join(err, store.Close()); err != nil {
		return err
	}
	// A database cannot be copied while Citus's own background process is connected to it.
	return c.OnEachNode(ctx, adminDatabase, "ALTER DATABASE "+templateDatabase+" ALLOW_CONNECTIONS false",
		"SELECT pg_terminate_backend(pid, 60000) FROM pg_stat_activity WHERE datname = '"+templateDatabase+"'")
}

// Exec runs statements in order, each in a transaction of its own.
func Exec(ctx context.Context, dsn string, statements ...string) error {
	conn, err := pgx.Connect(ctx, dsn)
	if err != nil {
		return err
	}
	defer func() { _ = conn.Close(ctx) }()
	for _, statement := range statements {
		if _, err := conn.Exec(ctx, statement); err != nil {
			return fmt.Errorf("%s: %w", statement, err)
		}
	}
	return nil
}
