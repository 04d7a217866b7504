package match

import (
	"cmp"
	"slices"

	"github.com/kcpedia/kcpedia/pkg/storage"
)

// GroupKeys returns the distinct keys under which an object is counted. paths
// holds, by cluster, the paths that may stand for an export's workspace.
func GroupKeys(subject *Subject, by storage.CountQuery, paths map[string]string) []string {
	key := ""
	switch by.GroupBy {
	case storage.GroupByNothing:
	case storage.GroupByPath:
		key = subject.Path
	case storage.GroupByShard:
		key = subject.Shard
	case storage.GroupByNamespace:
		key = subject.Namespace
	case storage.GroupByResource:
		key = subject.Resource.GroupResource().String()
	case storage.GroupByExport:
		export := subject.Target
		if export.Name == "" {
			export = subject.Export
		}
		if export.Name != "" {
			key = cmp.Or(paths[export.Workspace], export.Workspace) + ":" + export.Name
		}
	case storage.GroupByLabel:
		key = subject.metadata().labels[by.Label]
	case storage.GroupByHealth:
		key = subject.health()
	case storage.GroupByField:
		return fieldKeys(subject, by.Field)
	}
	return []string{key}
}

// PageOfGroups returns, in order, the first groups after another, or with the limit 0 all of them.
func PageOfGroups(totals map[string]int64, after *storage.Group, limit int64) (groups []storage.Group, more bool) {
	for key, total := range totals {
		if group := (storage.Group{Key: key, Count: total}); after == nil || CompareGroups(group, *after) > 0 {
			groups = append(groups, group)
		}
	}
	slices.SortFunc(groups, CompareGroups)
	if limit > 0 && int64(len(groups)) > limit {
		return groups[:limit], true
	}
	return groups, false
}

// CompareGroups orders groups by size, the largest first, and then by key.
func CompareGroups(a, b storage.Group) int {
	return cmp.Or(cmp.Compare(b.Count, a.Count), cmp.Compare(a.Key, b.Key))
}
