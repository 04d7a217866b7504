package sync_test

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/kcpedia/kcpedia/test/env"
	"github.com/kcpedia/kcpedia/test/env/fakeshard"
	"github.com/kcpedia/kcpedia/test/env/postgres"
)

// started runs a syncer until its first sync is done, and returns the revision then.
func (m *mirror) started(b *bulk, args ...string) (*env.Process, int64) {
	m.t.Helper()
	syncer := m.startSyncer(args...)
	m.eventually(func(ctx context.Context) error { return b.equal(ctx, m) })
	m.awaitLive()
	return syncer, m.revision()
}

func TestKilledInTheMiddleOfAList(t *testing.T) {
	t.Parallel()
	b := newBulk(t, []string{"root"}, 10, 200)
	m := openMirror(t, postgres.Database(t), env.MustKubeconfig(t, b.Config()))
	syncer, since := m.started(b)

	// A restart of the shard forces a list, which hangs after its first page.
	root := b.Shard("root")
	root.Stop()
	b.update(1000)
	lift, _ := root.Inject(fakeshard.Fault{Resource: things.Schema, Verb: fakeshard.NextPage, Silent: true})
	check(t, root.Start())
	m.eventually(func(context.Context) error {
		if m.revision() == since {
			return errors.New("the first page has not been written")
		}
		return nil
	})
	check(t, syncer.Kill())
	lift()

	check(t, syncer.Start())
	m.awaitBulk(b, since)
}

// holdWrites makes every batch wait under the write lock until release is called: while
// it reads if the table is superseded_copies, and with its commit already sent if it is history.
func holdWrites(t *testing.T, dsn, table string) (awaitWriter, release func()) {
	t.Helper()
	conn, err := pgx.Connect(t.Context(), dsn)
	check(t, err)
	t.Cleanup(func() { _ = conn.Close(context.Background()) })
	_, err = conn.Exec(t.Context(), "BEGIN; LOCK kcpedia_store."+table)
	check(t, err)
	awaitWriter = func() {
		env.Eventually(t, timeout, func(ctx context.Context) error {
			var waiting int
			return conn.QueryRow(ctx, "SELECT pid FROM pg_locks WHERE NOT granted AND relation = $1::text::regclass "+
				"AND database = (SELECT oid FROM pg_database WHERE datname = current_database()) "+
				"AND pid IN (SELECT pid FROM pg_locks WHERE relation = 'kcpedia_store.write_lock'::regclass AND granted)",
				"kcpedia_store."+table).Scan(&waiting)
		})
	}
	return awaitWriter, func() { check(t, conn.Close(t.Context())) }
}

func TestKilledInTheMiddleOfABatch(t *testing.T) {
	t.Parallel()
	b := smallBulk(t)
	m := openMirror(t, postgres.Database(t), env.MustKubeconfig(t, b.Config()))
	syncer, since := m.started(b)

	awaitWriter, release := holdWrites(t, m.dsn, "history")
	b.update(700)
	awaitWriter()
	check(t, syncer.Kill())
	release()

	check(t, syncer.Start())
	m.awaitBulk(b, since)
}

// awaitHolders waits until so many syncers hold the two shards.
func (m *mirror) awaitHolders(count int) {
	m.t.Helper()
	m.eventually(func(ctx context.Context) error {
		leases, err := m.Leases(ctx)
		holders, held := map[string]bool{}, 0
		for _, lease := range leases {
			if lease.Name == "root" || lease.Name == "beta" {
				holders[lease.Holder] = true
				held++
			}
		}
		if held != 2 || len(holders) != count {
			return errors.Join(err, fmt.Errorf("the leases are %v", leases))
		}
		return nil
	})
}

func TestAnotherSyncerTakesOverFromOneKilled(t *testing.T) {
	t.Parallel()
	b := smallBulk(t)
	m := openMirror(t, postgres.Database(t), env.MustKubeconfig(t, b.Config()))
	first, since := m.started(b)
	stop := b.keepUpdating(t)
	m.startSyncer()
	m.awaitHolders(2)
	m.awaitWrites("root", "beta")

	check(t, first.Kill())
	killed := time.Now()
	m.awaitHolders(1)
	m.awaitWrites("root", "beta")
	t.Logf("both shards were written again after %s", time.Since(killed))
	stop()
	m.awaitBulk(b, since)
}

func TestASyncerPausedInABatchBlocksNobodyAndWritesNothing(t *testing.T) {
	t.Parallel()
	b := smallBulk(t)
	m := openMirror(t, postgres.Database(t), env.MustKubeconfig(t, b.Config()))
	first, since := m.started(b)

	// It stops with its transaction open, holding the write lock and the locks of its streams.
	awaitWriter, release := holdWrites(t, m.dsn, "superseded_copies")
	b.update(500)
	awaitWriter()
	check(t, first.Pause())
	paused := time.Now()
	release()

	stop := b.keepUpdating(t)
	m.startSyncer()
	m.awaitWrites("root", "beta")
	t.Logf("both shards were written again after %s", time.Since(paused))

	check(t, first.Resume())
	m.awaitHolders(2)
	m.awaitWrites("root", "beta")
	stop()
	m.awaitBulk(b, since)
}
