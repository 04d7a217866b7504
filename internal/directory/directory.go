// Package directory is what the apiserver keeps in memory about the mirror: its
// workspaces, the APIs that each serves, and the health of its streams. It
// follows the database, and keeps its last knowledge while that is away.
package directory

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/kcpedia/kcpedia/internal/feed"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

// ErrUnknownWorkspace means that the database has no such workspace.
var ErrUnknownWorkspace = errors.New("unknown workspace")

// ErrEmpty means that the database answers, but holds no mirror.
var ErrEmpty = fmt.Errorf("%w: no syncer has mirrored kcp into it yet", storage.ErrUnavailable)

// Directory is safe for concurrent use. What it returns is shared: treat it as immutable.
type Directory struct {
	reader storage.Reader

	// mu guards the indexes, which change in place.
	mu         sync.RWMutex
	workspaces workspaceIndex
	catalog    catalogIndex
	changed    chan struct{}

	// derived is replaced, with mu held, whenever the indexes change.
	derived *derived

	follower       atomic.Pointer[feed.Follower]
	catalogRefresh refresher
	statuses       atomic.Pointer[statusSnapshot]
	// failure is why the database last did not answer, or nil if it has since.
	failure atomic.Pointer[error]
}

// New returns an empty directory, which Run fills.
func New(reader storage.Reader) *Directory {
	return &Directory{
		reader:         reader,
		workspaces:     newWorkspaceIndex(),
		catalog:        newCatalogIndex(),
		changed:        make(chan struct{}),
		derived:        &derived{},
		catalogRefresh: newRefresher(),
	}
}

// Ready returns nil once the directory has been loaded from a database that
// holds a mirror, and until then an error that wraps [storage.ErrUnavailable]
// or [storage.ErrMisconfigured].
func (d *Directory) Ready() error {
	d.mu.RLock()
	defer d.mu.RUnlock()
	loaded := d.workspaces.loaded && d.catalog.loaded && d.statuses.Load() != nil
	if loaded && len(d.workspaces.byCluster) > 0 && (len(d.catalog.shared) > 0 || d.workspaces.above[storage.PlainRoot] > 0) {
		return nil
	}
	if err := d.DatabaseError(); err != nil {
		return err
	}
	if loaded {
		return ErrEmpty
	}
	return fmt.Errorf("%w: its workspaces and APIs are still being read", storage.ErrUnavailable)
}

// Changed returns a channel that is closed by the next change to a workspace or
// to any cluster's APIs. Take it before reading what it guards.
func (d *Directory) Changed() <-chan struct{} {
	d.mu.RLock()
	defer d.mu.RUnlock()
	return d.changed
}

// notifyChanged must be called with mu held, after a change to an index.
func (d *Directory) notifyChanged() {
	d.derived = &derived{}
	close(d.changed)
	d.changed = make(chan struct{})
}

// refresher lets one read of the database serve all who asked before it began.
type refresher struct {
	turn chan struct{}
	// begun counts the reads, and succeeded is the number of the last good one.
	begun     *atomic.Int64
	succeeded int64
}

func newRefresher() refresher {
	return refresher{turn: make(chan struct{}, 1), begun: new(atomic.Int64)}
}

func (r *refresher) do(ctx context.Context, read func(context.Context) error) error {
	asked := r.begun.Load()
	select {
	case r.turn <- struct{}{}:
		defer func() { <-r.turn }()
	case <-ctx.Done():
		return ctx.Err()
	}
	if r.succeeded > asked {
		return nil
	}
	number := r.begun.Add(1)
	if err := read(ctx); err != nil {
		return err
	}
	r.succeeded = number
	return nil
}
