package sqlstore

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/kcpedia/kcpedia/pkg/storage"
)

// scopeFinder finds the clusters that filters confine objects to, within one transaction.
type scopeFinder struct {
	engine  searcher
	session *session
	// byTerm holds the clusters of each term that has been looked up, since sources tend to share their terms.
	byTerm map[string][]string
}

func newScopeFinder(engine searcher, s *session) *scopeFinder {
	return &scopeFinder{engine: engine, session: s, byTerm: map[string][]string{}}
}

// find returns, sorted, the only clusters that can hold a match, if the filter is confined to some.
func (f *scopeFinder) find(ctx context.Context, filter storage.Filter) (clusters []string, confined bool, err error) {
	clusters, confined = namedClusters(filter)
	for _, term := range filter.Workspaces {
		// Where a few clusters are named already, testing their rows' paths is quicker.
		if term.Not || namesClustersOnly(term) || confined && len(clusters) <= 1 {
			continue
		}
		name := fmt.Sprintf("%q%q%q", term.Clusters, term.Paths, term.Under)
		if f.byTerm[name] == nil {
			if f.byTerm[name], err = f.clustersOf(ctx, term); err != nil {
				return nil, false, err
			}
		}
		if confined {
			clusters = intersect(clusters, true, f.byTerm[name])
		} else {
			clusters, confined = f.byTerm[name], true
		}
	}
	return clusters, confined, nil
}

// clustersOf returns, sorted, every cluster whose rows can meet a term, and perhaps others.
func (f *scopeFinder) clustersOf(ctx context.Context, term storage.WorkspaceTerm) ([]string, error) {
	paths := mapStrings(slices.Concat(term.Paths, term.Under), escape)
	linked, err := f.engine.clustersAt(ctx, f.session, paths, mapStrings(term.Under, escape))
	if err == nil && slices.Contains(term.Under, storage.PlainRoot) {
		var plain []string
		plain, err = column[string](ctx, f.session, "SELECT cluster FROM kcpedia_store.cluster_origins WHERE cluster > $1 AND cluster < $2", storage.PlainRoot+":", storage.PlainRoot+";")
		linked = append(linked, plain...)
	}
	// A cluster that no Workspace has named has its own name for a path, and so has a plain one.
	unlinked := slices.DeleteFunc(paths, func(path string) bool { return strings.Contains(path, ":") && !storage.IsPlainCluster(path) })
	return intersect(nil, false, slices.Concat(linked, unlinked, mapStrings(term.Clusters, keyText))), err
}
