package exportsource

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"

	"k8s.io/klog/v2"

	"github.com/kcpedia/kcpedia/internal/kcp"
	"github.com/kcpedia/kcpedia/internal/syncer/source"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

// An export is known by its workspace's cluster, its name and its identity hash. Those
// outlast restores, new addresses, and an export that is made again with its Secret.

func sameExport(a, b kcp.MirroredExport) bool {
	return a.Cluster == b.Cluster && a.Name == b.Name && a.Identity == b.Identity
}

// without returns those of a that b lacks.
func without(a, b []kcp.MirroredExport) []kcp.MirroredExport {
	return slices.DeleteFunc(slices.Clone(a), func(e kcp.MirroredExport) bool {
		return slices.ContainsFunc(b, func(other kcp.MirroredExport) bool { return sameExport(e, other) })
	})
}

// adoptionID is what --adopt-source takes. It stands for one step, so that a flag which
// is left in place allows no later mistake.
func adoptionID(dropped, kept []kcp.MirroredExport) string {
	hash := sha256.Sum256([]byte(kcp.ExportsSourceID(dropped) + kcp.ExportsSourceID(kept)))
	return fmt.Sprintf("exports-%x", hash[:6])
}

func (p *provider) refuse(reason error) error {
	err := fmt.Errorf("%w; %w", reason, source.ErrWrongSource)
	select {
	case p.refusal <- err:
	default:
	}
	return err
}

// bind returns nil once the database records just these exports. A syncer that is
// starting may add to the record, and take from it with --adopt-source.
func (p *provider) bind(ctx context.Context, exports []*export, starting bool) error {
	var own []kcp.MirroredExport
	for _, e := range exports {
		own = append(own, e.MirroredExport)
	}
	slices.SortFunc(own, func(a, b kcp.MirroredExport) int {
		return cmp.Or(cmp.Compare(a.Cluster, b.Cluster), cmp.Compare(a.Name, b.Name))
	})
	wanted := storage.SourceIdentity{Name: kcp.SourceName, ID: kcp.ExportsSourceID(own), Address: p.proxy.URL()}

	recorded, err := p.env.Store.SourceIdentity(ctx, kcp.SourceName)
	if errors.Is(err, storage.ErrNotFound) {
		if err = p.checkUnrecorded(ctx); err == nil {
			recorded, err = p.env.Store.RecordSource(ctx, wanted, "")
		}
	}
	if err != nil || recorded.ID == wanted.ID {
		return err
	}
	stored := kcp.MirroredExports(recorded.ID)
	dropped := without(stored, own)
	switch id := adoptionID(dropped, own); {
	case stored == nil:
		return p.refuse(errWholeKCP)
	case !starting && len(dropped)+len(without(own, stored)) == 0:
		return nil
	case !starting:
		return p.refuse(fmt.Errorf("another syncer has given the database to the APIExports %v: start this one with the same --api-export", stored))
	case len(dropped) > 0 && !slices.Contains(p.env.Adopt, id):
		return p.refuse(fmt.Errorf("the database mirrors %s: correct --api-export or --kcp-kubeconfig, use another --database, "+
			"or add --adopt-source=%s to delete what is mirrored of that", describeDropped(dropped, own, recorded.Address), id))
	case len(dropped) > 0:
		klog.FromContext(ctx).Info("Dropping APIExports from the mirror", "exports", fmt.Sprint(dropped))
	}
	if recorded, err = p.env.Store.RecordSource(ctx, wanted, recorded.ID); err == nil && recorded.ID != wanted.ID {
		err = errors.New("another syncer is changing the database's APIExports")
	}
	return err
}

func describeDropped(dropped, own []kcp.MirroredExport, address string) string {
	for _, e := range dropped {
		if slices.ContainsFunc(own, func(other kcp.MirroredExport) bool { return other.String() == e.String() }) {
			return fmt.Sprintf("another APIExport that was called %s (cluster %s, identity %.12s, first seen at %s)", e, e.Cluster, e.Identity, address)
		}
	}
	return fmt.Sprintf("the APIExports %v, which --api-export does not name", dropped)
}

// What a whole kcp has left in the history would be shown to an export's readers, so no flag overrides this.
var errWholeKCP = errors.New("the database mirrors a whole kcp, and cannot hold a provider's mirror: leave out --api-export, or use another --database")

// checkUnrecorded refuses a database of v0.1.0, which has a kcp's objects and no record of it.
func (p *provider) checkUnrecorded(ctx context.Context) error {
	statuses, err := p.env.Store.Statuses(ctx)
	if slices.ContainsFunc(statuses, func(s storage.StreamStatus) bool { return kcp.IsShardName(s.Stream.Shard) }) {
		return p.refuse(errWholeKCP)
	}
	return err
}
