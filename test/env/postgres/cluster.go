// Package postgres runs private Postgres clusters on loopback, from the
// machine's own binaries.
//
// Most tests need only an empty database:
//
//	func TestMain(m *testing.M) { os.Exit(postgres.Run(m)) }
//
//	func TestSomething(t *testing.T) { dsn := postgres.Database(t); ... }
//
// A test that stops the server takes a cluster of its own from New.
//
// Where the server supports it, the default collation is ICU's en-US, so that
// a query which needs byte order and does not ask for it fails here as it would
// in production.
package postgres

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/kcpedia/kcpedia/test/env/proc"
)

// Superuser is the role in the DSNs that a Cluster hands out.
const Superuser = "postgres"

const (
	adminDatabase = "postgres"
	readyTimeout  = 2 * time.Minute
)

// Options configures a cluster. The zero value is the fastest.
type Options struct {
	// Fsync makes commits durable, as a benchmark needs.
	Fsync bool
	// Settings are server parameters. They win over the defaults.
	Settings map[string]string
	// Files are put into the data directory by name, as server.crt must be.
	Files map[string]string
	// Bin is the folder that has initdb. The default is the machine's own.
	Bin string
	// Password is that of Superuser. The default is a random one.
	Password string
}

// Cluster is one Postgres server with its data directory.
type Cluster struct {
	Port     int
	Password string // of Superuser
	Process  *proc.Process

	sandbox
	bin       string
	options   Options
	databases atomic.Int64
}

// Start creates a cluster and returns when it accepts connections. ctx bounds
// only the start; the cluster runs until Close.
func Start(ctx context.Context, options Options) (*Cluster, error) {
	return start(ctx, options, cmp.Or(options.Password, rand.Text()), (*Cluster).initdb)
}

func start(ctx context.Context, options Options, password string, fill func(*Cluster, context.Context) error) (_ *Cluster, err error) {
	c := &Cluster{Password: password, options: options, bin: options.Bin}
	if c.bin == "" {
		if c.bin, err = proc.SystemProgram(ctx, "postgresql", findBinDir); err != nil {
			return nil, err
		}
	}
	if c.Port, err = proc.FreePort(); err != nil {
		return nil, err
	}
	if c.sandbox, err = newSandbox("postgres"); err != nil {
		return nil, err
	}
	c.Process = c.tool("postgres", c.serverArgs()...)
	// SIGINT does not wait for clients. SIGQUIT, unlike SIGKILL, takes the
	// backends and the shared memory with it.
	c.Process.StopSignal, c.Process.OrphanSignal = syscall.SIGINT, syscall.SIGQUIT
	c.Process.StopTimeout = time.Minute
	err = fill(c, ctx)
	for name, content := range options.Files {
		if err == nil {
			_, err = c.write(filepath.Join("data", name), content)
		}
	}
	if err == nil {
		err = c.Start(ctx)
	}
	if err != nil {
		return nil, errors.Join(err, c.Close())
	}
	return c, nil
}

func (c *Cluster) initdb(ctx context.Context) error {
	passwordFile, err := c.write("password", c.Password)
	if err != nil {
		return err
	}
	args := []string{"--pgdata", c.dataDir(), "--username", Superuser, "--pwfile", passwordFile,
		"--auth=scram-sha-256", "--encoding=UTF8", "--locale=C", "--no-sync"}
	if c.tool("initdb", append(args, "--locale-provider=icu", "--icu-locale=en-US")...).Run(ctx) == nil {
		return nil
	}
	return c.tool("initdb", args...).Run(ctx)
}

func (c *Cluster) serverArgs() []string {
	settings := map[string]string{"max_connections": "300", "timezone": "UTC"}
	if !c.options.Fsync {
		// synchronous_commit stays on: with it off, Crash would lose commits.
		settings["fsync"], settings["full_page_writes"] = "off", "off"
	}
	maps.Copy(settings, c.options.Settings)
	args := []string{"-D", c.dataDir(), "-h", "127.0.0.1", "-p", fmt.Sprint(c.Port), "-k", ""}
	for name, value := range settings {
		args = append(args, "-c", name+"="+value)
	}
	return args
}

func (c *Cluster) dataDir() string { return filepath.Join(c.dir, "data") }

func (c *Cluster) tool(name string, args ...string) *proc.Process {
	p := c.process(filepath.Join(c.bin, name), args...)
	p.Env = []string{"LC_ALL=C", "PGPASSWORD=" + c.Password}
	return p
}

// Program is the path of one of the server's companions, such as psql or pg_dump.
func (c *Cluster) Program(name string) string { return filepath.Join(c.bin, name) }

// DSN addresses a database of this cluster as Superuser.
func (c *Cluster) DSN(database string) string {
	dsn := url.URL{
		Scheme:   "postgres",
		User:     url.UserPassword(Superuser, c.Password),
		Host:     proc.Addr(c.Port),
		Path:     "/" + database,
		RawQuery: "sslmode=disable",
	}
	return dsn.String()
}

// NewDatabase creates an empty database and returns its DSN.
func (c *Cluster) NewDatabase(ctx context.Context) (string, error) {
	name := fmt.Sprintf("test_%d_%d", c.Port, c.databases.Add(1))
	if err := exec(ctx, c.DSN(adminDatabase), "CREATE DATABASE "+name); err != nil {
		return "", fmt.Errorf("create database %s: %w", name, err)
	}
	return c.DSN(name), nil
}

// DropDatabase removes a database, even one that is in use.
func (c *Cluster) DropDatabase(ctx context.Context, dsn string) error {
	config, err := pgx.ParseConfig(dsn)
	if err != nil {
		return err
	}
	return exec(ctx, c.DSN(adminDatabase), "DROP DATABASE "+pgx.Identifier{config.Database}.Sanitize()+" WITH (FORCE)")
}

// Start runs a stopped cluster again, with the same port and data.
func (c *Cluster) Start(ctx context.Context) error {
	if err := c.Process.Start(); err != nil {
		return err
	}
	return c.Process.WaitReady(ctx, readyTimeout, func(ctx context.Context) error {
		return exec(ctx, c.DSN(adminDatabase), "SELECT 1")
	})
}

// Stop shuts the server down cleanly and keeps its data. Close removes that.
func (c *Cluster) Stop() error { return c.Process.Stop() }

// Crash ends the server without a checkpoint, so that Start has to recover.
func (c *Cluster) Crash() error {
	if c.Process.Signal(syscall.SIGQUIT) == nil {
		ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
		defer cancel()
		_ = c.Process.Wait(ctx)
	}
	return c.Process.Kill()
}

// Restart is Stop and then Start.
func (c *Cluster) Restart(ctx context.Context) error {
	if err := c.Stop(); err != nil {
		return err
	}
	return c.Start(ctx)
}

// CutConnections ends every client's session, and returns when they are gone.
func (c *Cluster) CutConnections(ctx context.Context) error {
	return exec(ctx, c.DSN(adminDatabase), `SELECT pg_terminate_backend(pid, 10000) FROM pg_stat_activity
		WHERE backend_type = 'client backend' AND pid <> pg_backend_pid()`)
}

// Close stops the server and removes its data.
func (c *Cluster) Close() error { return errors.Join(c.Crash(), os.RemoveAll(c.dir)) }

// exec runs one statement on a connection of its own and scans its first row
// into results, if there are any.
func exec(ctx context.Context, dsn, statement string, results ...any) error {
	conn, err := pgx.Connect(ctx, dsn)
	if err != nil {
		return err
	}
	defer func() { _ = conn.Close(ctx) }()
	if len(results) > 0 {
		return conn.QueryRow(ctx, statement, pgx.QueryExecModeSimpleProtocol).Scan(results...)
	}
	_, err = conn.Exec(ctx, statement)
	return err
}

// onPort is dsn with another loopback port.
func onPort(dsn string, port int) string {
	u, err := url.Parse(dsn)
	if err != nil {
		panic("postgres: not a DSN from this package")
	}
	u.Host = proc.Addr(port)
	return u.String()
}
