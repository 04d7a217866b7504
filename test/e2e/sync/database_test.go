package sync_test

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"testing"

	"github.com/kcpedia/kcpedia/pkg/storage"
	"github.com/kcpedia/kcpedia/test/env"
	"github.com/kcpedia/kcpedia/test/env/postgres"
	"github.com/kcpedia/kcpedia/test/env/proc"
)

func (m *mirror) awaitReady(address string, ready bool) {
	m.t.Helper()
	m.eventually(func(ctx context.Context) error {
		if _, err := scrape(ctx, address, "/healthz"); err != nil {
			return err
		}
		if _, err := scrape(ctx, address, "/readyz"); (err == nil) != ready {
			return fmt.Errorf("/readyz gives %w", errors.Join(err, errors.New("the other answer")))
		}
		return nil
	})
}

func TestPostgresAwayAtTheStartCutAndRestarted(t *testing.T) {
	t.Parallel()
	b, cluster, address := smallBulk(t), postgres.New(t, postgres.Options{}), freeAddress(t)
	dsn, err := cluster.NewDatabase(t.Context())
	check(t, err)
	m := openMirror(t, dsn, env.MustKubeconfig(t, b.Config()))
	check(t, cluster.Stop())
	syncer := m.startSyncer("--metrics-bind-address", address, "--index-fields")
	m.awaitReady(address, false)
	m.eventually(func(context.Context) error {
		if !strings.Contains(syncer.Log(), "Waiting for the database") {
			return errors.New("the syncer has not said what it waits for")
		}
		return nil
	})
	check(t, cluster.Start(t.Context()))
	m.awaitReady(address, true)
	m.eventually(func(ctx context.Context) error { return b.equal(ctx, m) })
	since := m.revision()

	stop := b.keepUpdating(t)
	for range 3 {
		check(t, cluster.CutConnections(t.Context()))
		m.awaitWrites("root", "beta")
	}
	stop()
	m.awaitBulk(b, since)

	// What kcp has meanwhile is over 250 MB, of which the syncer must hold none.
	check(t, cluster.Crash())
	b.update(100_000)
	m.awaitReady(address, false)
	m.eventually(func(ctx context.Context) error {
		metrics, err := scrape(ctx, address, "/metrics")
		if resident := sum(metrics, "go_memstats_sys_bytes", ""); resident > 128<<20 {
			return proc.Permanent(fmt.Errorf("the syncer has grown to %.0f MB", resident/1e6))
		}
		if err == nil && sum(metrics, "kcpedia_syncer_shards", "") > 0 {
			err = errors.New("the syncer has not given up its leases yet")
		}
		return err
	})
	for _, shard := range b.Shards() {
		shard.Compact()
	}
	check(t, cluster.Start(t.Context()))
	m.eventually(func(ctx context.Context) error { return b.equal(ctx, m) })
	m.awaitBulk(b, m.revision())
	if log := syncer.Log(); strings.Contains(log, cluster.Password) || !strings.Contains(log, "The index of fields is ready") {
		t.Error("the log has the password, or does not say that the index was built")
	}
}

func TestFailoverToAStandbyThatIsBehind(t *testing.T) {
	t.Parallel()
	b, primary := smallBulk(t), postgres.New(t, postgres.Options{})
	dsn, err := primary.NewDatabase(t.Context())
	check(t, err)
	standby, err := primary.StartStandby(t.Context())
	check(t, err)
	t.Cleanup(func() { check(t, standby.Close()) })

	// The standby comes first, so the syncer must pass over it while it is read-only.
	both, err := url.Parse(dsn)
	check(t, err)
	both.Host = proc.Addr(standby.Port) + "," + both.Host
	query := both.Query()
	query.Set("target_session_attrs", "read-write")
	both.RawQuery = query.Encode()
	m := openMirror(t, both.String(), env.MustKubeconfig(t, b.Config()))
	_, since := m.started(b)
	m.startSyncer()
	m.awaitHolders(2)

	check(t, standby.CatchUp(t.Context()))
	check(t, standby.Stop())
	b.update(300)
	m.awaitBulk(b, since)
	lost := m.revision()

	check(t, primary.Crash())
	check(t, standby.Start(t.Context()))
	check(t, standby.Promote(t.Context()))
	b.update(100)
	m.awaitBulk(b, since)
	if _, err := m.Changes(t.Context(), lost, nil); !errors.Is(err, storage.ErrExpired) {
		t.Errorf("a revision that was lost gives %v, want it expired", err)
	}
}

func TestThroughPgBouncer(t *testing.T) {
	t.Parallel()
	b := smallBulk(t)
	cluster, err := postgres.Shared(t.Context())
	check(t, err)
	dsn := postgres.Database(t)
	bouncer, err := cluster.StartPgBouncer(t.Context())
	check(t, err)
	t.Cleanup(func() { check(t, bouncer.Close()) })

	m := openMirror(t, bouncer.Redirect(dsn), env.MustKubeconfig(t, b.Config()))
	second := m.startSyncer()
	_, since := m.started(b)
	stop := b.keepUpdating(t)
	m.awaitHolders(2)
	m.awaitWrites("root", "beta")
	check(t, second.Stop())
	m.awaitHolders(1)
	m.awaitWrites("root", "beta")
	stop()
	m.awaitBulk(b, since)
}
