//go:build citus

package sqlstore_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/tidwall/gjson"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kcpedia/kcpedia/internal/sleep"
	"github.com/kcpedia/kcpedia/pkg/storage"
	"github.com/kcpedia/kcpedia/test/env/storagetest"
)

// The model of a load: commit number n of a writer leaves two widgets in each of its workspaces,
// "counter" and "w<n>", both with the spec n. So any part of a commit, and any lost row, shows.
const (
	loadWriters  = 2
	loadClusters = 12 // of each writer
)

func loadCluster(writer, i int) string { return fmt.Sprintf("load%d-%d", writer, i) }

// loadState holds each widget's spec, by cluster/name.
type loadState map[string]int64

func (s loadState) add(object *storage.Object) error {
	return s.set(object.Cluster+"/"+object.Name, gjson.GetBytes(object.Body, "spec").Int())
}

func (s loadState) set(key string, spec int64) error {
	if _, repeated := s[key]; repeated {
		return fmt.Errorf("%s comes twice", key)
	}
	s[key] = spec
	return nil
}

// check returns an error unless whole commits make up the state, among them the given one of each writer.
func (s loadState) check(least [loadWriters]int64) error {
	want := loadState{}
	for writer := range loadWriters {
		n := max(s[loadCluster(writer, 0)+"/counter"], least[writer])
		for i := range loadClusters {
			want[loadCluster(writer, i)+"/counter"], want[fmt.Sprint(loadCluster(writer, i), "/w", n)] = n, n
		}
	}
	if !maps.Equal(s, want) {
		return fmt.Errorf("got %v, want %v", s, want)
	}
	return nil
}

// load is writers and readers that run until stop. The only error that they put up with is ErrUnavailable.
type load struct {
	*installation
	committed [loadWriters]atomic.Int64
	actors    map[string]*actor
	stop      func()
}

type actor struct {
	step              func(context.Context) error
	done, unavailable atomic.Int64
}

func (i *installation) startLoad() *load {
	l := &load{installation: i}
	start := i.head().Revision
	l.actors = map[string]*actor{
		"list": {step: l.lister(0)}, "pages": {step: l.lister(17)}, "get": {step: l.getter()}, "count": {step: l.counter()},
		"changes": {step: l.follower(start)}, "SQL": {step: l.querier()},
	}
	for writer := range loadWriters {
		step := l.writer(writer)
		i.must(step(i.Context()))
		l.actors[fmt.Sprint("writer ", writer)] = &actor{step: step}
	}
	stopping, cancel := context.WithCancel(i.Context())
	var running sync.WaitGroup
	for name, a := range l.actors {
		running.Go(func() {
			for sleep.For(stopping, 20*time.Millisecond) {
				switch err := a.step(context.WithoutCancel(stopping)); {
				case err == nil:
					a.done.Add(1)
				case errors.Is(err, storage.ErrUnavailable):
					a.unavailable.Add(1)
				default:
					i.Errorf("%s: %v", name, err)
					return
				}
			}
		})
	}
	l.stop = sync.OnceFunc(func() {
		cancel()
		running.Wait()
		for name, a := range l.actors {
			i.Logf("%s: %d answered, %d unavailable", name, a.done.Load(), a.unavailable.Load())
		}
	})
	i.Cleanup(l.stop)
	l.awaitProgress()
	return l
}

// awaitProgress returns once every writer and reader has succeeded a few more times.
func (l *load) awaitProgress() {
	l.Helper()
	for name, a := range l.actors {
		goal := a.done.Load() + 3
		l.eventually(name+" succeeds", func() bool { return l.Failed() || a.done.Load() >= goal })
	}
	if l.Failed() {
		l.FailNow()
	}
}

func (l *load) least() (commits [loadWriters]int64) {
	for writer := range commits {
		commits[writer] = l.committed[writer].Load()
	}
	return commits
}

// writer sends a batch again after an error, as a syncer does.
func (l *load) writer(writer int) func(context.Context) error {
	store := storagetest.Open(l, l.dsn)
	seeder := storagetest.NewSeeder(l, store, fmt.Sprint("load", writer))
	part := seeder.Open(widgets)
	return func(ctx context.Context) error {
		n := l.committed[writer].Load() + 1
		batch := storage.Batch{Part: part}
		for i := range loadClusters {
			cluster, spec := loadCluster(writer, i), strconv.FormatInt(n, 10)
			batch.Ops = append(batch.Ops,
				storage.Op{Content: seeder.Content(cluster, widget("counter", spec))},
				storage.Op{Content: seeder.Content(cluster, widget("w"+spec, spec))},
				storage.Op{Content: &storage.Content{Cluster: cluster, Name: fmt.Sprint("w", n-1)}, Delete: true})
		}
		err := store.Apply(ctx, seeder.Lease, batch)
		if err == nil {
			l.committed[writer].Store(n)
		}
		return err
	}
}

func (l *load) lister(limit int64) func(context.Context) error {
	store := l.newReader().store
	return func(ctx context.Context) error {
		least, state := l.least(), loadState{}
		for query := (storage.Query{Sources: everything(widgets), Limit: limit}); ; {
			page, err := store.List(ctx, query, state.add)
			if err != nil {
				return err
			}
			if query.After, query.Revision = page.Next, page.Revision; page.Next == nil {
				return state.check(least)
			}
		}
	}
}

// getter goes round one writer's workspaces, in which no counter may be behind one that was read earlier.
func (l *load) getter() func(context.Context) error {
	store := l.newReader().store
	var turn int
	var seen int64
	return func(ctx context.Context) error {
		turn++
		least := max(seen, l.least()[0])
		object, err := store.Get(ctx, storage.Key{Resource: widgets, Cluster: loadCluster(0, turn%loadClusters), Name: "counter"})
		if err != nil {
			return err
		}
		if seen = gjson.GetBytes(object.Body, "spec").Int(); seen < least {
			return fmt.Errorf("%s is at %d, after %d", object.Cluster, seen, least)
		}
		return nil
	}
}

func (l *load) counter() func(context.Context) error {
	store := l.newReader().store
	return func(ctx context.Context) error {
		counts, err := store.Count(ctx, storage.CountQuery{Sources: everything(widgets)})
		if want := int64(2 * loadWriters * loadClusters); err == nil && (len(counts.Groups) != 1 || counts.Groups[0].Count != want) {
			return fmt.Errorf("got %v, want %d", counts.Groups, want)
		}
		return err
	}
}

// follower replays the changes, each of which must replace what the earlier ones have left.
func (l *load) follower(after int64) func(context.Context) error {
	store, state := l.newReader().store, loadState{}
	return func(ctx context.Context) error {
		for least := l.least(); ; {
			page, err := store.Changes(ctx, after, []schema.GroupVersionResource{widgets})
			if err != nil {
				return err
			}
			for _, change := range page.Changes {
				if old := change.Old; old != nil {
					key := old.Cluster + "/" + old.Name
					if state[key] != gjson.GetBytes(old.Body, "spec").Int() {
						return fmt.Errorf("%s is replaced while it is at %d", describe(old), state[key])
					}
					delete(state, key)
				}
				if change.New != nil {
					if err := state.add(change.New); err != nil {
						return err
					}
				}
			}
			if after = page.Through; !page.More {
				return state.check(least)
			}
		}
	}
}

func (l *load) querier() func(context.Context) error {
	conn := l.connect(l.dsnOf(l.analyst)).conn
	return func(ctx context.Context) error {
		least, state := l.least(), loadState{}
		rows, _ := conn.Query(ctx, "SELECT cluster || '/' || name, (object ->> 'spec')::bigint FROM objects WHERE resource = 'widgets'", pgx.QueryExecModeSimpleProtocol)
		var key string
		var spec int64
		if _, err := pgx.ForEachRow(rows, []any{&key, &spec}, func() error { return state.set(key, spec) }); err != nil {
			// These are a lost connection, a deadlock, a server that stops, and what Citus gives no code.
			if refusal, ok := errors.AsType[*pgconn.PgError](err); ok && slices.Contains([]string{"08", "40", "57", "XX"}, refusal.Code[:2]) {
				return errors.Join(storage.ErrUnavailable, err)
			}
			return err
		}
		return state.check(least)
	}
}
