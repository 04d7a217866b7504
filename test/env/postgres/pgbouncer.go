package postgres

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/kcpedia/kcpedia/test/env/proc"
)

// The pool is small and used in rotation, so that a client which relies on
// session state soon meets another session.
const pgBouncerConfig = `[databases]
* = host=127.0.0.1 port=%d

[pgbouncer]
listen_addr = 127.0.0.1
listen_port = %d
unix_socket_dir =
auth_type = scram-sha-256
auth_file = %s
pool_mode = transaction
default_pool_size = 10
server_round_robin = 1
max_client_conn = 500
`

// PgBouncer is a connection pooler in transaction mode. It admits only Superuser.
type PgBouncer struct {
	Port    int
	Process *proc.Process

	sandbox
}

// StartPgBouncer puts a pooler in front of every database of the cluster.
func (c *Cluster) StartPgBouncer(ctx context.Context) (*PgBouncer, error) {
	path, err := proc.SystemProgram(ctx, "pgbouncer", findPgBouncer)
	if err != nil {
		return nil, err
	}
	b := &PgBouncer{}
	if b.Port, err = proc.FreePort(); err != nil {
		return nil, err
	}
	if b.sandbox, err = newSandbox("pgbouncer"); err != nil {
		return nil, err
	}
	b.Process = b.process(path, "pgbouncer.ini")
	if err := b.start(ctx, c); err != nil {
		return nil, errors.Join(err, b.Close())
	}
	return b, nil
}

func (b *PgBouncer) start(ctx context.Context, c *Cluster) error {
	users, err := b.write("users.txt", fmt.Sprintf("%q %q\n", Superuser, c.Password))
	if err != nil {
		return err
	}
	if _, err := b.write("pgbouncer.ini", fmt.Sprintf(pgBouncerConfig, c.Port, b.Port, users)); err != nil {
		return err
	}
	if err := b.Process.Start(); err != nil {
		return err
	}
	return b.Process.WaitReady(ctx, readyTimeout, func(ctx context.Context) error {
		return exec(ctx, b.Redirect(c.DSN(adminDatabase)), "SELECT 1")
	})
}

// Redirect turns a DSN of the cluster into one that goes through the pooler.
func (b *PgBouncer) Redirect(dsn string) string { return onPort(dsn, b.Port) }

// Close stops the pooler and removes its files.
func (b *PgBouncer) Close() error { return errors.Join(b.Process.Kill(), os.RemoveAll(b.dir)) }
