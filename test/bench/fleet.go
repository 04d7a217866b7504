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
	"github.com/kcpedia/kcpedia/test/env/pki"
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
	workspaces []*fakeshard.Workspace
	kcp        *fakeshard.KCP
	generated  []*fakeshard.Generated

	dir, kubeconfig, dsn string
	store                *sqlstore.Store
	syncer               *stack.Syncer
	syncerFlags          []string
	closers              []io.Closer
	// summarized is how long after the first sync its summaries were complete.
	summarized time.Duration
}

type closeFunc func() error

func (f closeFunc) Close() error { return f() }

// newFleet starts the shards and makes an empty database. Each workspace has its own admin.
func (b *bench) newFleet(ctx context.Context, shards, workspaces, perWorkspace int) (_ *fleet, err error) {
	names := []string{"root", "shard-1", "shard-2", "shard-3"}[:shards]
	f := &fleet{widgets: widgets{perCluster: perWorkspace}}
	if f.kcp, err = fakeshard.Start(names[1:]...); err != nil {
		return nil, err
	}
	f.closers = append(f.closers, f.kcp)
	export := &fakeshard.Export{Cluster: "root", Name: "widgets", Schema: widgetSchema}
	var organisation *fakeshard.Workspace
	for i := range workspaces {
		if i%perOrganisation == 0 {
			organisation = f.kcp.Root.Create(fmt.Sprint("org-", i/perOrganisation), "root")
		}
		workspace := organisation.Create(fmt.Sprint("team-", i), names[i%shards])
		workspace.Bind(export)
		workspace.Admit(fmt.Sprint("admin-", i))
		f.workspaces, f.clusters = append(f.workspaces, workspace), append(f.clusters, workspace.Cluster)
	}
	for i, name := range names {
		f.generated = append(f.generated, f.kcp.Shard(name).Generate(export, share{f.widgets, i, shards}))
	}
	if err := f.prepare(ctx, b); err != nil {
		return nil, errors.Join(err, f.Close())
	}
	return f, nil
}

func (f *fleet) prepare(ctx context.Context, b *bench) (err error) {
	// Building comes before any clock starts.
	if _, err := env.Binary(ctx, "syncer"); err != nil {
		return err
	}
	if f.dir, err = proc.TempDir("bench"); err != nil {
		return err
	}
	f.closers = append(f.closers, closeFunc(func() error { return os.RemoveAll(f.dir) }))
	f.kubeconfig = filepath.Join(f.dir, "kubeconfig")
	if err := env.WriteKubeconfig(f.kubeconfig, f.kcp.Config()); err != nil {
		return err
	}
	if f.dsn, err = b.postgres.NewDatabase(ctx); err != nil {
		return err
	}
	created := f.dsn
	f.closers = append(f.closers, closeFunc(func() error { return b.postgres.DropDatabase(context.WithoutCancel(ctx), created) }))
	if f.store, err = sqlstore.Open(f.dsn, sqlstore.Options{}); err != nil {
		return err
	}
	f.closers = append(f.closers, f.store)
	return nil
}

func (f *fleet) Close() (err error) {
	for _, closer := range slices.Backward(f.closers) {
		closing(&err, closer)
	}
	return err
}

// firstSync returns the time from the syncer's start until every object is stored.
func (f *fleet) firstSync(ctx context.Context) (took time.Duration, err error) {
	start := time.Now()
	if f.syncer, err = stack.StartSyncer(ctx, f.kubeconfig, f.dsn, f.syncerFlags...); err != nil {
		return 0, err
	}
	f.closers = append(f.closers, f.syncer)
	err = f.await(ctx, func(statuses []storage.StreamStatus) error {
		var stored int64
		for _, status := range statuses {
			if status.Stream.Resource.GroupResource() == widgetSchema.Resource {
				stored += status.Objects
			}
		}
		if stored != int64(f.len()) {
			return fmt.Errorf("%d of %d objects are stored", stored, f.len())
		}
		return nil
	})
	took = time.Since(start)
	return took, errors.Join(err, f.await(ctx, liveSince(start)))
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
	cluster, shards := i/f.perCluster, len(f.generated)
	f.generated[cluster%shards].Update(cluster/shards*f.perCluster + i%f.perCluster)
}

// server is an apiserver that takes the fleet's users.
type server struct {
	env.Endpoint
	process *env.Process
}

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
	authorities, err := pki.NewAuthorities(dir)
	if err != nil {
		return nil, err
	}
	port, err := proc.FreePort()
	if err != nil {
		return nil, err
	}
	s := &server{Endpoint: env.NewEndpoint(port, authorities, "fleet-reader", "system:masters"), process: &env.Process{
		Name: "apiserver", Path: binary, LogFile: filepath.Join(dir, "log"),
		Args: slices.Concat(authorities.ServingFlags(), authorities.AuthenticationFlags(), []string{
			"--access=kcp", "--kcp-kubeconfig=" + f.kubeconfig, "--database=" + f.dsn, fmt.Sprint("--secure-port=", port),
		}),
	}}
	if err := s.process.Start(); err != nil {
		return nil, err
	}
	f.closers = append(f.closers, closeFunc(s.process.Kill))
	return s, s.process.WaitReady(ctx, patience, ready(s.Admin()))
}
