package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"sync"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/jackc/pgx/v5"
	"golang.org/x/sync/errgroup"

	"github.com/kcpedia/kcpedia/pkg/storage"
)

// load puts a mirrored fleet to work. Each method adds one row.
type load struct {
	bench  *bench
	fleet  *fleet
	server *server
	table
}

func (l load) disk(ctx context.Context) error {
	conn, err := pgx.Connect(ctx, l.fleet.dsn)
	if err != nil {
		return err
	}
	var size int
	err = conn.QueryRow(ctx, "SELECT pg_database_size(current_database())").Scan(&size)
	l.row("Database", fmt.Sprintf("%d MB, %d bytes an object", size/1e6, size/l.fleet.len()))
	return errors.Join(err, conn.Close(ctx))
}

func (l load) listEverything(ctx context.Context) error {
	reader, err := newClient(l.server.Admin())
	if err != nil {
		return err
	}
	start, listed := time.Now(), 0
	err = reader.read(ctx, request{path: widgetsPath}, func(body io.Reader) (err error) {
		for decoder := jsontext.NewDecoder(body, jsontext.AllowDuplicateNames(true)); err == nil; {
			if decoder.StackDepth() == 2 && decoder.PeekKind() == '{' {
				listed, err = listed+1, decoder.SkipValue()
			} else if _, err = decoder.ReadToken(); errors.Is(err, io.EOF) {
				return nil
			}
		}
		return err
	})
	if err != nil || listed != l.fleet.len() {
		return errors.Join(err, fmt.Errorf("the unpaged list has %d of %d objects", listed, l.fleet.len()))
	}
	l.row("Unpaged list of everything", fmt.Sprintf("%.1f s, apiserver's peak %s", time.Since(start).Seconds(), peakMemory(l.server.Process)))
	return nil
}

// hammer keeps clients asking, each on its own connection, and returns the times
// of the answers and the number of 429s. Anything else is an error.
func (l load) hammer(ctx context.Context, clients int, length time.Duration, next func(*rand.Rand) request) (took timings, refused int, err error) {
	var mu sync.Mutex
	config, end := l.server.Admin(), time.Now().Add(length)
	group, ctx := errgroup.WithContext(ctx)
	for n := range clients {
		group.Go(func() error {
			c, err := newClient(config)
			if err != nil {
				return err
			}
			defer c.http.CloseIdleConnections()
			for random, asked := rand.New(rand.NewPCG(1, uint64(n))), false; !asked || time.Now().Before(end); asked = true {
				start := time.Now()
				err := c.fetch(next(random))(ctx)
				answer, _ := errors.AsType[*refusal](err)
				if err != nil && (answer == nil || answer.code != http.StatusTooManyRequests) {
					return err
				}
				mu.Lock()
				if err == nil {
					took = append(took, time.Since(start))
				} else {
					refused++
				}
				mu.Unlock()
				if err != nil {
					// As client-go does, on the server's Retry-After.
					time.Sleep(time.Second)
				}
			}
			return nil
		})
	}
	err = group.Wait()
	return took, refused, err
}

func (l load) clients(ctx context.Context) error {
	f, start := l.fleet, time.Now()
	took, refused, err := l.hammer(ctx, 64, 10*l.bench.budget, func(random *rand.Rand) request {
		i := random.IntN(f.len())
		return []request{
			{path: f.path(i)},
			{path: "/clusters/" + f.workspaces[i/f.perCluster].Path + widgetsPath + "?limit=50"},
			{path: fmt.Sprintf("/clusters/root:org-%d:*%s?limit=50", i/f.perCluster/perOrganisation, widgetsPath), accept: asTable},
			{path: widgetsPath + "?limit=50&labelSelector=" + commonLabel},
		}[random.IntN(4)]
	})
	if err != nil || refused > 0 {
		return errors.Join(err, fmt.Errorf("64 clients got %d answers and %d refusals", len(took), refused))
	}
	l.row("64 clients", fmt.Sprintf("%s, median %s, p99 %s, no errors",
		rate(len(took), time.Since(start)), milliseconds(took.quantile(0.5)), milliseconds(took.quantile(0.99))))
	return nil
}

func (l load) overload(ctx context.Context) error {
	clients := l.bench.watchers / 5
	took, refused, err := l.hammer(ctx, clients, 5*l.bench.budget, func(*rand.Rand) request {
		return request{path: fmt.Sprint(widgetsPath, "?limit=", pageSize)}
	})
	if err == nil {
		l.row(fmt.Sprint(clients, " clients"), fmt.Sprintf("%d answers, %d refused with 429, no other errors, apiserver's peak %s",
			len(took), refused, peakMemory(l.server.Process)))
	}
	return err
}

// restartSyncer fails if the syncer, started again after disturb, takes any revision.
func (l load) restartSyncer(ctx context.Context, disturb func(), done func([]storage.StreamStatus) error) (time.Duration, error) {
	f := l.fleet
	before, err := f.revision(ctx)
	if err = errors.Join(err, f.syncer.Stop()); err != nil {
		return 0, err
	}
	disturb()
	start := time.Now()
	if err := errors.Join(f.syncer.Start(ctx), f.await(ctx, done), f.await(ctx, liveSince(start))); err != nil {
		return 0, err
	}
	took := time.Since(start)
	after, err := f.revision(ctx)
	if err == nil && after != before {
		err = fmt.Errorf("the syncer wrote %d changes, though no object had changed", after-before)
	}
	return took, err
}

func (l load) restart(ctx context.Context) error {
	took, err := l.restartSyncer(ctx, func() {}, liveSince(time.Time{}))
	if err == nil {
		l.row("Restart of the syncer", fmt.Sprintf("live in %.1f s, no row rewritten", took.Seconds()))
	}
	return err
}

func (l load) relist(ctx context.Context) error {
	f, lists := l.fleet, map[string]int{}
	var failure error
	took, err := l.restartSyncer(ctx, func() {
		// A shard that restarts has forgotten the events since the syncer's checkpoints.
		for _, shard := range f.kcp.Shards() {
			lists[shard.Name] = shard.Lists(widgetSchema)
			shard.Stop()
			failure = errors.Join(failure, shard.Start())
			shard.Compact()
		}
	}, func(statuses []storage.StreamStatus) error {
		for _, status := range statuses {
			name := status.Stream.Shard
			if status.Stream.Resource.GroupResource() == widgetSchema.Resource && f.kcp.Shard(name).Lists(widgetSchema) == lists[name] {
				return fmt.Errorf("shard %s has not been listed again", name)
			}
		}
		return nil
	})
	if err = errors.Join(err, failure); err == nil {
		l.row("Relist", fmt.Sprintf("%s, no row rewritten, syncer's peak %s", rate(f.len(), took), peakMemory(f.syncer.Process)))
	}
	return err
}

func (l load) updates(ctx context.Context) error {
	updates, took, err := l.fleet.sustainUpdates(ctx, 15*l.bench.budget)
	if err == nil {
		l.row("Updates to random objects", fmt.Sprintf("%s for %.0f s", rate(updates, took), took.Seconds()))
	}
	return err
}

// sustainUpdates changes random objects as fast as they are stored, and returns when all those changes are.
func (f *fleet) sustainUpdates(ctx context.Context, length time.Duration) (sent int, took time.Duration, err error) {
	backlog, random := min(4000*len(f.syncers), f.len()), rand.New(rand.NewPCG(2, 2))
	first, err := f.revision(ctx)
	if err != nil {
		return 0, 0, err
	}
	start := time.Now()
	for stored := 0; sent == 0 || stored < sent; time.Sleep(20 * time.Millisecond) {
		for ; sent-stored < backlog && time.Since(start) < length; sent++ {
			f.update(random.IntN(f.len()))
		}
		revision, err := f.revision(ctx)
		if stored = int(revision - first); err != nil || time.Since(start) > patience {
			return 0, 0, errors.Join(err, fmt.Errorf("%d of %d updates are stored", stored, sent))
		}
	}
	return sent, time.Since(start), nil
}
