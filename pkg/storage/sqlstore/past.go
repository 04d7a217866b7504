package sqlstore

import (
	"context"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kcpedia/kcpedia/pkg/storage"
)

var (
	_ storage.PastReader = (*Store)(nil)
	_ storage.Deselector = (*Store)(nil)
)

// KeptSchemas implements [storage.PastReader].
func (s *Store) KeptSchemas(ctx context.Context) ([]*storage.Schema, error) {
	schemas := map[string]*storage.Schema{}
	err := s.read(ctx, 0, func(session *session, _ bounds) error {
		var ids []string
		if err := session.orm(ctx).Model(&storedSchema{}).Pluck("id", &ids).Error; err != nil {
			return err
		}
		for _, id := range ids {
			schemas[id] = &storage.Schema{}
		}
		return fillSchemas(ctx, session, schemas)
	})
	return slices.Collect(maps.Values(schemas)), s.wrapError(ctx, "read the kept schemas", err)
}

// trimSchemas deletes those that no cluster serves, but for one to describe each
// version of a resource that is left only in stored rows.
func trimSchemas(ctx context.Context, s *session) error {
	var all, unserved []storedSchema
	inUse := s.orm(ctx).Model(&api{}).Distinct("schema_id")
	if err := s.orm(ctx).Omit("definition").Order("id").Find(&unserved, "id NOT IN (?)", inUse).Error; err != nil || len(unserved) == 0 {
		return err
	}
	if err := s.orm(ctx).Omit("definition").Find(&all).Error; err != nil {
		return err
	}
	type form struct {
		res        int64
		namespaced bool
	}
	formsOf := func(stored storedSchema) (forms []form) {
		for _, version := range stored.Versions {
			forms = append(forms, form{resourceID(schema.GroupVersionResource{Group: stored.APIGroup, Version: version, Resource: stored.Resource}), stored.Namespaced})
		}
		return forms
	}
	unwanted, covered := sets.New[string](), sets.New[form]()
	for _, stored := range unserved {
		unwanted.Insert(stored.ID)
	}
	for _, stored := range all {
		if !unwanted.Has(stored.ID) {
			covered.Insert(formsOf(stored)...)
		}
	}
	occupied := map[int64]bool{}
	for _, stored := range unserved {
		for _, f := range formsOf(stored) {
			if _, asked := occupied[f.res]; !asked && !covered.Has(f) {
				occupied[f.res] = false
				s.queueQuery(firstOfResource("objects")+" UNION ALL "+firstOfResource("history"), []any{f.res}, func(scanner) error {
					occupied[f.res] = true
					return nil
				})
			}
		}
	}
	if err := s.sendQueued(ctx); err != nil {
		return err
	}
	for _, stored := range unserved {
		if forms := formsOf(stored); slices.ContainsFunc(forms, func(f form) bool { return !covered.Has(f) && occupied[f.res] }) {
			covered.Insert(forms...)
			unwanted.Delete(stored.ID)
		}
	}
	for ids := range slices.Chunk(sets.List(unwanted), valuesPerQuery) {
		if err := s.orm(ctx).Delete(&storedSchema{}, "id IN ?", ids).Error; err != nil {
			return err
		}
	}
	return nil
}

func firstOfResource(table string) string {
	return "SELECT 1 FROM (SELECT cluster FROM kcpedia_store." + table + " WHERE res = $1 ORDER BY cluster, namespace, name LIMIT 1) " + table
}

// LastWorkspace implements [storage.PastReader]. The tree keeps a cluster for as long as any row is in it.
func (s *Store) LastWorkspace(ctx context.Context, name string) (cluster, path string, err error) {
	err = s.read(ctx, 0, func(session *session, _ bounds) error {
		first, rest, isPath := strings.Cut(escape(name), ":")
		if storage.IsPlainCluster(name) {
			first, isPath = escape(name), false
		}
		cluster, path = first, first
		found, err := session.one(ctx, "SELECT path FROM kcpedia_store.workspaces WHERE cluster = $1", []any{first}, &path)
		switch {
		case err != nil:
		case isPath:
			path += ":" + rest
			var clusters []string
			if clusters, err = s.engine.clustersAt(ctx, session, []string{path}, []string{}); err != nil || len(clusters) == 0 {
				found = false
				break
			}
			found, err = session.one(ctx, `SELECT w.cluster FROM kcpedia_store.workspaces w LEFT JOIN kcpedia_store.cluster_origins o ON o.cluster = w.cluster
				WHERE w.cluster = ANY($1) AND w.path = $2 ORDER BY coalesce(o.created, 0) DESC, w.cluster DESC LIMIT 1`, []any{clusters, path}, &cluster)
		case !found:
			found, err = session.one(ctx, "SELECT cluster FROM kcpedia_store.cluster_origins WHERE cluster = $1", []any{first}, &cluster)
		}
		if err == nil && !found {
			return storage.ErrNotFound
		}
		return err
	})
	return unescape(cluster), unescape(path), s.wrapError(ctx, "find workspace "+name, err)
}
