package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"k8s.io/client-go/rest"

	"github.com/kcpedia/kcpedia/pkg/storage"
	"github.com/kcpedia/kcpedia/pkg/storage/sqlstore"
	"github.com/kcpedia/kcpedia/test/env"
	"github.com/kcpedia/kcpedia/test/env/fakeshard"
	"github.com/kcpedia/kcpedia/test/env/proc"
	"github.com/kcpedia/kcpedia/test/env/stack"
)

const (
	patience = 30 * time.Minute
	// perOrganisation is the number of workspaces in a subtree.
	perOrganisation = 100
)

// fleet is generated shards, and the kcpedia that mirrors them.
type fleet struct {
	widgets
	shards     []string
	workspaces []*fakeshard.Workspace
	kcp        *fakeshard.KCP
	generated  []*fakeshard.Generated

	dir, kubeconfig, dsn string
	store                *sqlstore.Store
	// syncer is the last of syncers, and in most scenarios the only one.
	syncer      *stack.Syncer
	syncers     []*stack.Syncer
	syncerFlags []string
	closers     []io.Closer
	// synced and summarized are how long the syncer took to store all objects, and to summarize them too.
	synced, summarized time.Duration
	// updatesOfFirst counts the updates of object 0.
	updatesOfFirst int
}

type closeFunc func() error

func (f closeFunc) Close() error { return f() }

// newFleet is newWorkspaces with widgets in each.
func (b *bench) newFleet(ctx context.Context, shards, workspaces, perWorkspace int) (*fleet, error) {
	f, err := b.newWorkspaces(ctx, shards, workspaces, perWorkspace)
	if err != nil {
		return nil, err
	}
	export := &fakeshard.Export{Cluster: "root", Name: "widgets", Schema: widgetSchema}
	for _, workspace := range f.workspaces {
		workspace.Bind(export)
	}
	for i, name := range f.shards {
		f.generated = append(f.generated, f.kcp.Shard(name).Generate(export, share{f.widgets, i, shards}))
	}
	return f, nil
}

// newWorkspaces starts the shards and makes an empty database. Each workspace has its own admin.
func (b *bench) newWorkspaces(ctx context.Context, shards, workspaces, perWorkspace int) (_ *fleet, err error) {
	f := &fleet{widgets: widgets{perCluster: perWorkspace}, shards: []string{"root", "shard-1", "shard-2", "shard-3"}[:shards]}
	if f.kcp, err = fakeshard.Start(f.shards[1:]...); err != nil {
		return nil, err
	}
	f.closers = append(f.closers, f.kcp)
	var organisation *fakeshard.Workspace
	for i := range workspaces {
		if i%perOrganisation == 0 {
			organisation = f.kcp.Root.Create(fmt.Sprint("org-", i/perOrganisation), "root")
		}
		workspace := organisation.Create(fmt.Sprint("team-", i), f.shards[i%shards])
		workspace.Admit(fmt.Sprint("admin-", i))
		f.workspaces, f.clusters = append(f.workspaces, workspace), append(f.clusters, workspace.Cluster)
	}
	if err := f.prepare(ctx, b); err != nil {
		return nil, errors.Join(err, f.Close())
	}
	return f, nil
}

func (f *fleet) prepare(ctx context.Context, b *bench) (err error) {
	// Building comes before any clock starts.
	for _, binary := range []string{"syncer", "apiserver"} {
		if _, err := env.Binary(ctx, binary); err != nil {
			return err
		}
	}
	if f.dir, err = proc.TempDir("bench"); err != nil {
		return err
	}
	f.closers = append(f.closers, closeFunc(func() error { return os.RemoveAll(f.dir) }))
	f.kubeconfig = filepath.Join(f.dir, "kubeconfig")
	if err := env.WriteKubeconfig(f.kubeconfig, f.kcp.Config()); err != nil {
		return err
	}
	created, err := b.postgres.NewDatabase(ctx)
	if err != nil {
		return err
	}
	f.closers = append(f.closers, closeFunc(func() error { return b.postgres.DropDatabase(context.WithoutCancel(ctx), created) }))
	return f.useDatabase(created)
}

func (f *fleet) useDatabase(dsn string) (err error) {
	if f.store, err = sqlstore.Open(dsn, sqlstore.Options{}); err == nil {
		f.dsn, f.closers = dsn, append(f.closers, f.store)
	}
	return err
}

func (f *fleet) Close() (err error) {
	for _, closer := range slices.Backward(f.closers) {
		closing(&err, closer)
	}
	return err
}

// firstSync starts the syncer, and returns when every object is stored and every stream is live.
func (f *fleet) firstSync(ctx context.Context) error {
	return f.syncWith(ctx, [][]string{f.syncerFlags}, false)
}

// syncAndSummarize is firstSync, and also waits for the summaries of text and fields.
func (f *fleet) syncAndSummarize(ctx context.Context) error {
	return f.syncWith(ctx, [][]string{f.syncerFlags}, true)
}

// load is syncAndSummarize, and leaves Postgres nothing to do while queries are timed.
func (f *fleet) load(ctx context.Context) error {
	if err := f.syncAndSummarize(ctx); err != nil {
		return err
	}
	return settle(ctx, f.dsn)
}

// syncWith starts a syncer for each set of flags, and times the first sync.
func (f *fleet) syncWith(ctx context.Context, syncers [][]string, summarize bool) error {
	start := time.Now()
	for _, flags := range syncers {
		syncer, err := stack.StartSyncer(ctx, f.kubeconfig, f.dsn, flags...)
		if err != nil {
			return err
		}
		f.syncer, f.syncers, f.closers = syncer, append(f.syncers, syncer), append(f.closers, syncer)
	}
	err := f.await(ctx, func(statuses []storage.StreamStatus) error {
		var stored int64
		for _, status := range statuses {
			if slices.ContainsFunc(kinds, func(k kind) bool { return k.Resource == status.Stream.Resource.GroupResource() }) {
				stored += status.Objects
			}
		}
		if stored != int64(f.len()) {
			return fmt.Errorf("%d of %d objects are stored", stored, f.len())
		}
		return nil
	})
	if f.synced = time.Since(start); err == nil && summarize {
		err = f.awaitSummaries(ctx)
		f.summarized = time.Since(start)
	}
	if err != nil {
		return err
	}
	return f.await(ctx, liveSince(start))
}

func (f *fleet) await(ctx context.Context, check func([]storage.StreamStatus) error) error {
	return f.syncer.Process.WaitReady(ctx, patience, func(ctx context.Context) error {
		statuses, err := f.store.Statuses(ctx)
		if err != nil {
			return err
		}
		return check(statuses)
	})
}

func liveSince(since time.Time) func([]storage.StreamStatus) error {
	return func(statuses []storage.StreamStatus) error {
		for _, status := range statuses {
			if status.Phase != storage.PhaseLive || status.LastContact.Before(since) {
				return fmt.Errorf("%v is %s: %s", status.Stream, status.Phase, status.Error)
			}
		}
		return nil
	}
}

func (f *fleet) revision(ctx context.Context) (int64, error) {
	head, err := f.store.Head(ctx)
	return head.Revision, err
}

// update changes object i on its shard.
func (f *fleet) update(i int) {
	if i == 0 {
		f.updatesOfFirst++
	}
	cluster, shards := i/f.perCluster, len(f.generated)
	f.generated[cluster%shards].Update(cluster/shards*f.perCluster + i%f.perCluster)
}

// server is an apiserver that takes the fleet's users.
type server struct{ *env.APIServer }

func (f *fleet) serve(ctx context.Context) (*server, error) {
	return f.serveWhen(ctx, stack.Live)
}

// serveWhen waits for a condition on a fleet reader's view.
func (f *fleet) serveWhen(ctx context.Context, ready func(*rest.Config) func(context.Context) error) (*server, error) {
	binary, err := env.Binary(ctx, "apiserver")
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp(f.dir, "apiserver")
	if err != nil {
		return nil, err
	}
	s, err := env.StartAPIServer(binary, dir, f.kubeconfig, f.dsn)
	if err != nil {
		return nil, err
	}
	f.closers = append(f.closers, closeFunc(s.Process.Kill))
	return &server{s}, s.Process.WaitReady(ctx, patience, ready(s.Admin()))
}
