package access

import (
	"context"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kcpedia/kcpedia/pkg/storage"
)

// Permit is the part of a [Read] that is allowed.
type Permit struct {
	// Warnings say what was left out for want of an answer.
	Warnings []string

	all     bool
	filters map[schema.GroupResource]storage.Filter
	// clusters holds, in order, those in which each resource may have rows. A
	// resource with a filter and no entry may have rows in any.
	clusters map[schema.GroupResource][]string
	// begin is nil if a watch may start from any revision.
	begin func(ctx context.Context, revision int64) error
	// lapse blocks until the permit no longer holds. It is nil if it always will.
	lapse func(ctx context.Context) error
}

func newPermit() *Permit {
	return &Permit{filters: map[schema.GroupResource]storage.Filter{}, clusters: map[schema.GroupResource][]string{}}
}

// Filter returns the filter that the rows of a resource must pass, or false if
// none may be shown.
func (p *Permit) Filter(resource schema.GroupResource) (storage.Filter, bool) {
	filter, ok := p.filters[resource]
	return filter, ok || p.all
}

// Clusters returns, in order, the clusters in which the caller may see rows of
// a resource, or all if that is every one. The caller must not change them.
func (p *Permit) Clusters(resource schema.GroupResource) (clusters []string, all bool) {
	clusters, narrowed := p.clusters[resource]
	_, allowed := p.Filter(resource)
	return clusters, allowed && !narrowed
}

// BeginWatch must be called before a watch starts, with the revision that it goes
// on from, or 0 if it starts with the current state or from now. It returns 410
// if the caller could see something else at that revision.
func (p *Permit) BeginWatch(ctx context.Context, revision int64) error {
	if p.begin == nil {
		return nil
	}
	return p.begin(ctx, revision)
}

// Lasting reports whether the permit will always hold, so that nobody need wait on it.
func (p *Permit) Lasting() bool { return p.lapse == nil }

// Wait blocks while the permit holds. It returns nil when ctx ends, and
// otherwise the status with which a watch must end at once.
func (p *Permit) Wait(ctx context.Context) error {
	if p.Lasting() {
		<-ctx.Done()
		return nil
	}
	err := p.lapse(ctx)
	if ctx.Err() != nil {
		return nil
	}
	return err
}
