package postgres

import (
	"context"
	"errors"
	"fmt"

	"github.com/kcpedia/kcpedia/test/env/proc"
)

// Standby is a read-only cluster that streams from a primary.
type Standby struct {
	*Cluster
	primary *Cluster
}

// StartStandby copies the cluster and starts the copy as its streaming standby.
func (c *Cluster) StartStandby(ctx context.Context) (*Standby, error) {
	standby, err := start(ctx, c.options, c.Password, func(s *Cluster, ctx context.Context) error {
		return s.tool("pg_basebackup", "--pgdata", s.dataDir(), "--host=127.0.0.1", "--port", fmt.Sprint(c.Port),
			"--username", Superuser, "--write-recovery-conf", "--checkpoint=fast", "--no-sync").Run(ctx)
	})
	if err != nil {
		return nil, fmt.Errorf("start a standby: %w", err)
	}
	return &Standby{Cluster: standby, primary: c}, nil
}

// Redirect turns a DSN of the primary into one for the same database here.
func (s *Standby) Redirect(dsn string) string { return onPort(dsn, s.Port) }

// CatchUp returns when the standby shows all that the primary had committed
// at the time of the call.
func (s *Standby) CatchUp(ctx context.Context) error {
	var target string
	if err := exec(ctx, s.primary.DSN(adminDatabase), "SELECT pg_current_wal_flush_lsn()::text", &target); err != nil {
		return fmt.Errorf("read the primary's position: %w", err)
	}
	return proc.Eventually(ctx, readyTimeout, func(ctx context.Context) error {
		var reached bool
		err := exec(ctx, s.DSN(adminDatabase), "SELECT pg_last_wal_replay_lsn() >= '"+target+"'", &reached)
		if err == nil && !reached {
			return fmt.Errorf("the standby has not replayed %s", target)
		}
		return err
	})
}

// Promote makes the standby writable. The old primary is left as it is.
func (s *Standby) Promote(ctx context.Context) error {
	var promoted bool
	if err := exec(ctx, s.DSN(adminDatabase), "SELECT pg_promote()", &promoted); err != nil {
		return fmt.Errorf("promote the standby: %w", err)
	}
	if !promoted {
		return errors.New("promote the standby: still in recovery after a minute")
	}
	return nil
}
