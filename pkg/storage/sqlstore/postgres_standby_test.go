package sqlstore_test

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/kcpedia/kcpedia/pkg/storage"
	"github.com/kcpedia/kcpedia/pkg/storage/sqlstore"
	"github.com/kcpedia/kcpedia/test/env/postgres"
	"github.com/kcpedia/kcpedia/test/env/proc"
)

// withStandby returns a store on a primary, and a fixture with no store on its standby.
func withStandby(t *testing.T, settings map[string]string) (primary, replica *fixture, standby *postgres.Standby) {
	t.Parallel()
	cluster := postgres.New(t, postgres.Options{Settings: settings})
	primary = newFixture(t, cluster.Database(t))
	standby, err := cluster.StartStandby(t.Context())
	primary.must(err)
	t.Cleanup(func() { _ = standby.Close() })
	return primary, &fixture{T: t, dsn: standby.Redirect(primary.dsn)}, standby
}

// balancer returns a DSN whose connections go to the address that pick gives for each.
func (f *fixture) balancer(pick func() string) string {
	listener, err := (&net.ListenConfig{}).Listen(f.Context(), "tcp", "127.0.0.1:0")
	f.must(err)
	f.Cleanup(func() { _ = listener.Close() })
	pipe := func(to, from net.Conn) {
		_, _ = io.Copy(to, from)
		_ = to.Close()
	}
	go func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			if server, err := (&net.Dialer{}).DialContext(f.Context(), "tcp", pick()); err == nil {
				go pipe(server, client)
				go pipe(client, server)
			}
		}
	}()
	dsn, err := url.Parse(f.dsn)
	f.must(err)
	dsn.Host = listener.Addr().String()
	return dsn.String()
}

func TestAListIsWholeWhenItsNextConnectionLeadsToAStandbyThatIsBehind(t *testing.T) {
	primary, replica, standby := withStandby(t, nil)
	primary.must(standby.CatchUp(t.Context()))
	paused := views{replica, replica.sql("SELECT pg_wal_replay_pause()")}
	primary.eventually("the pause", func() bool { return paused.rows("SELECT pg_get_wal_replay_pause_state()")[0] == "paused" })
	current, err := url.Parse(primary.dsn)
	primary.must(err)
	admin := primary.sql("")

	// A list needs its next connection for bodies, for more rows, or for the rows that it finds while it sends others.
	for name, size := range map[string]struct {
		objects, bytes int
		order          []storage.Sort
	}{"large": {8, 600_000, nil}, "many": {5100, 1, []storage.Sort{{By: storage.SortByRevision}}}, "ahead": {10_100, 1, nil}} {
		objects := make([]string, size.objects)
		for i := range objects {
			objects[i] = widget(fmt.Sprint(i), strings.Repeat("x", size.bytes))
		}
		resource := widgets.GroupVersion().WithResource(name)
		primary.Put(resource, "c", objects...)

		var toStandby atomic.Int64
		var tried atomic.Bool
		reader := primary.reader(primary.balancer(func() string {
			if toStandby.Add(-1) >= 0 {
				tried.Store(true)
				return proc.Addr(standby.Port)
			}
			return current.Host
		})+"&application_name="+name, sqlstore.Options{})
		listed := 0
		_, err := reader.store.List(t.Context(), storage.Query{Sources: everything(resource), Order: size.order}, func(*storage.Object) error {
			if listed++; listed != 1 {
				return nil
			}
			// The list may be finding its next rows. Once its connections have gone idle and are ended, it must open another.
			own := "application_name = '" + name + "'"
			primary.awaitSessions(own+" AND (state <> 'idle' OR state_change > now() - interval '1.1 seconds')", 0)
			toStandby.Store(3)
			_, err := admin.Exec(t.Context(), "SELECT pg_terminate_backend(pid, 10000) FROM pg_stat_activity WHERE "+own)
			return err
		})
		primary.must(err)
		equal(t, name+" listed", listed, len(objects))
		equal(t, "the standby was tried", tried.Load(), true)
	}
}

func TestVacuumDoesNotFreezeAStandby(t *testing.T) {
	// With this, replay waits for a conflicting reader for ever.
	primary, replica, standby := withStandby(t, map[string]string{"max_standby_streaming_delay": "-1"})
	primary.sql("BEGIN; " + strings.Repeat("UPDATE kcpedia_store.state SET oldest = oldest; ", 500) + "ROLLBACK")
	primary.must(standby.CatchUp(t.Context()))
	replica.sql("BEGIN; LOCK kcpedia_store.state IN ACCESS SHARE MODE")
	primary.sql("VACUUM kcpedia_store.state")
	last := primary.Put(widgets, "c", widget("a", "1"))
	primary.must(standby.CatchUp(t.Context()))
	replica.reader(replica.dsn, sqlstore.Options{}).wantWidgets(last, "c/a=1")

	views{primary, primary.sql("")}.want(`SELECT relname FROM pg_class WHERE relnamespace = 'kcpedia_store'::regnamespace AND relkind = 'r'
		AND NOT coalesce('vacuum_truncate=off' = ANY(reloptions), false)`)
}

// wantPollingOnly checks that a reader is woken, and that the server's log of statements has no LISTEN.
func (f *fixture) wantPollingOnly(server *postgres.Cluster) {
	ctx, stop := context.WithCancel(f.Context())
	defer stop()
	wakeups := f.store.Wakeups(ctx)
	f.eventually("the listener's check", func() bool { return strings.Contains(server.Process.Log(), "statement: SELECT pg_is_in_recovery()") })
	for range 3 {
		<-wakeups
	}
	if strings.Contains(server.Process.Log(), "LISTEN kcpedia") {
		f.Fatal("the server was asked to LISTEN")
	}
}

func TestOnlyAPrimaryThatIsReachedDirectlyIsAskedToListen(t *testing.T) {
	t.Parallel()
	logged := map[string]string{"log_statement": "all"}
	t.Run("standby", func(t *testing.T) {
		primary, replica, standby := withStandby(t, logged)
		replica.reader(replica.dsn, sqlstore.Options{}).wantPollingOnly(standby.Cluster)
		primary.store.Wakeups(t.Context())
		primary.awaitSessions("query = 'LISTEN kcpedia'", 1)
	})
	t.Run("pooler", func(t *testing.T) {
		t.Parallel()
		pooled, _, cluster := behindPooler(t, postgres.Options{Settings: logged})
		pooled.wantPollingOnly(cluster)
	})
}
