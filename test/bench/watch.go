package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"sync"
	"time"

	"github.com/tidwall/gjson"
	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"

	"github.com/kcpedia/kcpedia/test/env"
	"github.com/kcpedia/kcpedia/test/env/kcp"
	"github.com/kcpedia/kcpedia/test/env/proc"
	"github.com/kcpedia/kcpedia/test/env/stack"
)

// watch opens a watch. Until ctx ends, the group then passes each event's object to seen.
func (c *client) watch(ctx context.Context, group *errgroup.Group, path string, seen func(object gjson.Result)) error {
	opened := make(chan struct{})
	group.Go(func() error {
		defer c.http.CloseIdleConnections()
		err := c.read(ctx, request{path: path + "?watch=true&sendInitialEvents=false&resourceVersionMatch=NotOlderThan"}, func(body io.Reader) error {
			close(opened)
			lines := bufio.NewScanner(body)
			for lines.Scan() {
				seen(gjson.GetBytes(lines.Bytes(), "object"))
			}
			return errors.Join(errors.New("a watch ended"), lines.Err())
		})
		if errors.Is(err, context.Canceled) {
			return nil
		}
		return err
	})
	select {
	case <-opened:
		return nil
	case <-ctx.Done():
		return group.Wait()
	}
}

// delays measures from when a change, known by a name, was made until it is seen.
type delays struct {
	made sync.Map
	mu   sync.Mutex
	took timings
}

func (d *delays) see(name string) {
	if made, ok := d.made.Load(name); ok {
		d.mu.Lock()
		defer d.mu.Unlock()
		d.took = append(d.took, time.Since(made.(time.Time)))
	}
}

func (d *delays) await(ctx context.Context, events int) error {
	return proc.Eventually(ctx, 2*time.Minute, func(context.Context) error {
		d.mu.Lock()
		defer d.mu.Unlock()
		if len(d.took) != events {
			return fmt.Errorf("%d of %d events have arrived", len(d.took), events)
		}
		return nil
	})
}

func (d *delays) String() string {
	return fmt.Sprintf("median %s, p99 %s", milliseconds(d.took.quantile(0.5)), milliseconds(d.took.quantile(0.99)))
}

// pace calls change so many times a second, and returns how often it did.
func pace(ctx context.Context, perSecond int, length time.Duration, change func(n int) error) (int, error) {
	total, start := max(int(length.Seconds()*float64(perSecond)), 1), time.Now()
	for n := range total {
		time.Sleep(time.Until(start.Add(time.Duration(n) * time.Second / time.Duration(perSecond))))
		if err := errors.Join(ctx.Err(), change(n)); err != nil {
			return n, err
		}
	}
	return total, nil
}

const changesPerSecond = 200

func (b *bench) manyWatchers(ctx context.Context) (err error) {
	f, err := b.newFleet(ctx, 4, min(b.objects/b.perWorkspace, perOrganisation), b.perWorkspace)
	if err != nil {
		return err
	}
	defer closing(&err, f)
	if err := f.firstSync(ctx); err != nil {
		return err
	}
	updates := map[int]int{}
	t := b.table(fmt.Sprintf("%d watchers at %d changes a second", b.watchers, changesPerSecond),
		"Watches on a connection", "Events, none lost", "From the shard to the watcher", "Apiserver's peak memory")
	for _, perConnection := range []int{10, 1} {
		if err := b.holdWatchers(ctx, f, t, perConnection, updates); err != nil {
			return err
		}
	}
	return nil
}

// holdWatchers has one watcher in a hundred watch every workspace, and the others one each.
// It keeps count of each object's updates.
func (b *bench) holdWatchers(ctx context.Context, f *fleet, t table, perConnection int, updates map[int]int) (err error) {
	workspaces := len(f.workspaces)
	s, err := f.serve(ctx)
	if err != nil {
		return err
	}
	defer closing(&err, closeFunc(s.Process.Kill))
	ctx, stop := context.WithCancel(ctx)
	group, ctx := errgroup.WithContext(ctx)
	defer func() { stop(); err = errors.Join(err, group.Wait()) }()

	var events delays
	var everywhere int
	audience := make([]int, workspaces)
	var c *client
	for n := range b.watchers {
		if n%perConnection == 0 {
			if c, err = newClient(s.Admin()); err != nil {
				return err
			}
		}
		path := widgetsPath
		if n < b.watchers/100 {
			everywhere++
		} else {
			path = "/clusters/" + f.workspaces[n%workspaces].Path + path
			audience[n%workspaces]++
		}
		err := c.watch(ctx, group, path, func(object gjson.Result) {
			events.see(object.Get("metadata.name").Str + "/" + object.Get("spec.updates").Raw)
		})
		if err != nil {
			return err
		}
	}
	random, expected := rand.New(rand.NewPCG(3, uint64(perConnection))), 0
	_, err = pace(ctx, changesPerSecond, 15*b.budget, func(int) error {
		i := random.IntN(f.len())
		updates[i]++
		expected += everywhere + audience[i/f.perCluster]
		events.made.Store(fmt.Sprint(f.name(i), "/", updates[i]), time.Now())
		f.update(i)
		return nil
	})
	if err = errors.Join(err, events.await(ctx, expected)); err != nil {
		return err
	}
	t.row(fmt.Sprint(perConnection), fmt.Sprint(expected), events.String(), peakMemory(s.Process))
	return nil
}

// delay writes to both shards of a real kcp, 20 times a second.
func (b *bench) delay(ctx context.Context) (err error) {
	k, err := kcp.Start(ctx, kcp.Options{})
	if err != nil {
		return err
	}
	defer closing(&err, k)
	var writers []corev1client.ConfigMapInterface
	for _, shard := range k.Shards() {
		workspace, err := k.CreateWorkspace(ctx, "root:on-"+shard.Name, shard.Name)
		if err != nil {
			return err
		}
		client, err := corev1client.NewForConfig(env.WithPath(shard.Admin(), "/clusters/"+workspace.Cluster))
		if err != nil {
			return err
		}
		writers = append(writers, client.ConfigMaps("default"))
	}
	dsn, err := b.postgres.NewDatabase(ctx)
	if err != nil {
		return err
	}
	syncer, err := stack.StartSyncer(ctx, k.Kubeconfig, dsn, "--resources=configmaps")
	if err != nil {
		return err
	}
	defer closing(&err, syncer)
	s, err := stack.StartAPIServer(ctx, stack.Options{KCP: k, DSN: dsn})
	if err != nil {
		return err
	}
	defer closing(&err, s)
	if err := stack.WaitLive(ctx, s.Admin()); err != nil {
		return err
	}
	ctx, stop := context.WithCancel(ctx)
	group, ctx := errgroup.WithContext(ctx)
	defer func() { stop(); err = errors.Join(err, group.Wait()) }()

	var events delays
	c, err := newClient(s.Admin())
	if err != nil {
		return err
	}
	if err := c.watch(ctx, group, "/api/v1/configmaps", func(object gjson.Result) { events.see(object.Get("metadata.name").Str) }); err != nil {
		return err
	}
	writes, err := pace(ctx, 20, 15*b.budget, func(n int) error {
		name := fmt.Sprint("write-", n)
		events.made.Store(name, time.Now())
		_, err := writers[n%len(writers)].Create(ctx, &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: name}}, metav1.CreateOptions{})
		return err
	})
	if err = errors.Join(err, events.await(ctx, writes)); err != nil {
		return err
	}
	b.table(fmt.Sprintf("%d writes to a real kcp", writes), "Measure", "Result").row("From sending the write to the watch event", events.String())
	return nil
}
