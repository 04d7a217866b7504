package access

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/klog/v2"

	"github.com/kcpedia/kcpedia/internal/directory"
	"github.com/kcpedia/kcpedia/internal/kcp"
	"github.com/kcpedia/kcpedia/internal/sleep"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

// originInterval is how soon an export that a syncer has begun or ceased to mirror is noticed.
const originInterval = 500 * time.Millisecond

var errNoMirror = apierrors.NewServiceUnavailable("the database is unavailable or not yet filled: try again")

// Origin knows whether the database mirrors a whole kcp, or only some exports through
// their virtual workspaces. The second is a provider's mirror: it has no RBAC, and its
// paths are what tenants say they are. A nil Origin stands for a whole kcp.
type Origin struct {
	registry  storage.SourceRegistry
	directory *directory.Directory
	// exports is nil until the database has told.
	exports atomic.Pointer[[]kcp.MirroredExport]
}

// NewOrigin returns nil for a store that records no sources.
func NewOrigin(reader storage.Reader, known *directory.Directory) *Origin {
	if registry, ok := reader.(storage.SourceRegistry); ok {
		return &Origin{registry: registry, directory: known}
	}
	return nil
}

// Exports returns the exports of a provider's mirror, and none for any other. It fails
// with an API status until the database holds a mirror, and never afterwards.
func (o *Origin) Exports(ctx context.Context) ([]kcp.MirroredExport, error) {
	if o == nil {
		return nil, nil
	}
	if o.exports.Load() == nil {
		if o.directory.Ready() != nil {
			return nil, errNoMirror
		} else if _, err := o.read(ctx); err != nil {
			return nil, MirrorUnavailable(ctx, err)
		}
	}
	return *o.exports.Load(), nil
}

// Await is [Origin.Exports] that waits for a mirror. It returns nil if ctx ends first.
func (o *Origin) Await(ctx context.Context) []kcp.MirroredExport {
	for {
		if exports, err := o.Exports(ctx); err == nil || !sleep.For(ctx, originInterval/10) {
			return exports
		}
	}
}

// Run follows the database until ctx ends, or until that proves to mirror a whole kcp, which is for good.
func (o *Origin) Run(ctx context.Context) {
	for o != nil {
		if final, _ := o.read(ctx); final || !sleep.For(ctx, originInterval) {
			return
		}
	}
}

func (o *Origin) read(ctx context.Context) (final bool, _ error) {
	// A syncer records its source before any object, so this must be asked first.
	filled := o.directory.Ready() == nil
	source, err := o.registry.SourceIdentity(ctx, kcp.SourceName)
	switch {
	case errors.Is(err, storage.ErrNotFound) && filled:
		o.exports.CompareAndSwap(nil, new([]kcp.MirroredExport))
		return false, nil
	case err != nil:
		return false, err
	}
	exports := kcp.MirroredExports(source.ID)
	o.exports.Store(&exports)
	return len(exports) == 0, nil
}

// MirrorUnavailable keeps the database's own words from a tenant.
func MirrorUnavailable(ctx context.Context, err error) error {
	klog.FromContext(ctx).V(2).Info("Failed to authorize request", "err", err)
	return errNoMirror
}
