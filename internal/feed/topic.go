package feed

import (
	"slices"
	"sort"

	"github.com/kcpedia/kcpedia/pkg/storage"
)

// anyCluster files a watcher that is not limited to a few clusters.
const anyCluster = ""

// maxFiledClusters is the most clusters that one watcher is filed under.
const maxFiledClusters = 64

// topic is a resource that someone watches.
type topic struct {
	// since is the revision after which the feed has read every change to the
	// resource, or 0 until the read that is under way has ended.
	since     int64
	byCluster map[string]map[*Watcher]struct{}
}

// register makes the feed read the watcher's resources. The lock is held.
func (f *Feed) register(w *Watcher) {
	f.watchers[w] = struct{}{}
	for _, selection := range w.selections {
		t := f.topics[selection.resource]
		if t == nil {
			t = &topic{byCluster: map[string]map[*Watcher]struct{}{}}
			if !f.reading {
				t.since = f.position
			}
			f.topics[selection.resource] = t
		}
		for _, cluster := range selection.clusters {
			if t.byCluster[cluster] == nil {
				t.byCluster[cluster] = map[*Watcher]struct{}{}
			}
			t.byCluster[cluster][w] = struct{}{}
		}
	}
}

// unregister undoes register. The lock is held.
func (f *Feed) unregister(w *Watcher) {
	delete(f.watchers, w)
	for _, selection := range w.selections {
		t := f.topics[selection.resource]
		for _, cluster := range selection.clusters {
			if delete(t.byCluster[cluster], w); len(t.byCluster[cluster]) == 0 {
				delete(t.byCluster, cluster)
			}
		}
		if len(t.byCluster) == 0 {
			delete(f.topics, selection.resource)
		}
	}
}

// clustersOf returns where to file a watcher so that it is offered every change
// that its filter may match, and few others.
func clustersOf(filter storage.Filter) []string {
	narrowest := []string{anyCluster}
	consider := func(clusters []string) {
		clusters = slices.Compact(slices.Sorted(slices.Values(clusters)))
		if len(clusters) == 0 || len(clusters) > maxFiledClusters || clusters[0] == anyCluster {
			return
		}
		if narrowest[0] == anyCluster || len(clusters) < len(narrowest) {
			narrowest = clusters
		}
	}
	for _, term := range filter.Workspaces {
		if !term.Not && len(term.Paths) == 0 && len(term.Under) == 0 {
			consider(term.Clusters)
		}
	}
	for _, allowed := range filter.Allowed {
		clusters := make([]string, len(allowed))
		for i, grant := range allowed {
			clusters[i] = grant.Cluster
		}
		consider(clusters)
	}
	return narrowest
}

// The bounds of the recent changes.
const (
	maxRecent      = 2048
	maxRecentBytes = 8 << 20
)

// recent holds the last changes dispatched. Without it a watcher that is behind
// would have to outrun the feed to join it.
type recent struct {
	changes []*change
	bytes   int
	// dropped is the revision of the last change that is no longer held.
	dropped int64
}

func (r *recent) add(c *change) {
	r.changes = append(r.changes, c)
	r.bytes += c.size
	for len(r.changes) > maxRecent || r.bytes > maxRecentBytes {
		r.dropped = r.changes[0].revision
		r.bytes -= r.changes[0].size
		r.changes[0] = nil
		r.changes = r.changes[1:]
	}
}

func (r *recent) after(revision int64) []*change {
	return r.changes[sort.Search(len(r.changes), func(i int) bool { return r.changes[i].revision > revision }):]
}
