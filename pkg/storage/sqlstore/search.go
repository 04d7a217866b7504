package sqlstore

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kcpedia/kcpedia/internal/gvr"
	"github.com/kcpedia/kcpedia/internal/match"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

// search is a query that has been checked and given its snapshot.
type search struct {
	// sources are in the order that breaks ties between equal keys.
	sources []storage.Source
	// Both are 0 for the newest state, where the head has not been read yet.
	revision, head int64
	// distributed says that the search is for Citus. head is then past the real one, as a worker may be.
	distributed bool
	order       []storage.Sort
	after       *storage.Key
	// endsRead says that nothing follows in the transaction, so the engine may end it.
	endsRead bool
	// firstPage says that the rows are all that is read of a list, and the first of it.
	firstPage bool
}

var errCursorGone = fmt.Errorf("the previous page's last object is %w, or no longer matches", storage.ErrExpired)

func newSearch(sources []storage.Source, revision int64, order []storage.Sort) (search, error) {
	q := search{sources: slices.Clone(sources), revision: revision, order: order}
	slices.SortFunc(q.sources, func(a, b storage.Source) int { return gvr.Compare(a.Resource, b.Resource) })
	var problems []error
	for i, source := range q.sources {
		if i > 0 && source.Resource == q.sources[i-1].Resource {
			problems = append(problems, fmt.Errorf("%s is named twice", source.Resource))
		}
		for _, term := range source.Filter.Fields {
			compares := term.Op == storage.FieldLess || term.Op == storage.FieldGreater
			if compares && (len(term.Values) != 1 || !match.ValidOperand(term.Values[0])) {
				problems = append(problems, fmt.Errorf("< and > take one number or RFC 3339 time, not %q", term.Values))
			} else if !compares && term.Op != storage.FieldIn && term.Op != storage.FieldExists {
				problems = append(problems, fmt.Errorf("%d is not a test of a field", term.Op))
			}
		}
	}
	for _, sort := range order {
		if sort.By < storage.SortByPath || sort.By > storage.SortByField {
			problems = append(problems, fmt.Errorf("%d is not something to sort by", sort.By))
		}
		if slices.ContainsFunc(sort.Field, func(step storage.Step) bool { return step.Kind == storage.StepAny }) {
			problems = append(problems, errors.New("a field to sort by cannot lead to every element of an array"))
		}
	}
	if len(problems) > 0 {
		return q, fmt.Errorf("%w: %w", storage.ErrInvalidQuery, errors.Join(problems...))
	}
	return q, nil
}

// setSnapshot fixes the search's snapshot, if it has none yet.
func (q *search) setSnapshot(head bounds) {
	if q.head = head.Revision; q.revision == 0 {
		q.revision = head.Revision
	}
	if q.distributed = head.distributed; q.distributed {
		q.head++
	}
}

// afterKey returns the key that a source's rows come after, and whether a row
// with that very key does too.
func (q *search) afterKey(source storage.Source) (key rowKey, inclusive bool) {
	return newRowKey(q.after.Cluster, q.after.Namespace, q.after.Name), q.followsCursor(source)
}

// followsCursor says that, among equal keys, the source comes after the previous page's last object.
func (q *search) followsCursor(source storage.Source) bool {
	return q.after != nil && gvr.Compare(source.Resource, q.after.Resource) > 0
}

// cursorSearch returns the search for the previous page's last object. It keeps the
// filter, so a forged key tells nothing of an object that the caller cannot see.
func (q *search) cursorSearch() search {
	cursor := search{revision: q.revision, head: q.head, distributed: q.distributed, order: q.order}
	for _, source := range q.sources {
		if source.Resource == q.after.Resource {
			source.Filter = source.Filter.And(storage.Filter{
				Workspaces: []storage.WorkspaceTerm{{Clusters: []string{q.after.Cluster}}},
				Namespaces: []storage.SetTerm{{Values: []string{q.after.Namespace}}},
				Names:      []storage.SetTerm{{Values: []string{q.after.Name}}},
			})
			cursor.sources = append(cursor.sources, source)
		}
	}
	return cursor
}

// resourcesOf returns the sources' resources by ID.
func resourcesOf(sources []storage.Source) map[int64]schema.GroupVersionResource {
	resources := make(map[int64]schema.GroupVersionResource, len(sources))
	for _, source := range sources {
		resources[resourceID(source.Resource)] = source.Resource
	}
	return resources
}

// byRevision returns a column of revisions as the indexes that start with the resource have it.
func byRevision(column string) string { return "(o." + column + " * 1)" }

// Count implements [storage.Reader].
func (s *Store) Count(ctx context.Context, query storage.CountQuery) (counts storage.Counts, err error) {
	q, err := newSearch(query.Sources, query.Revision, nil)
	if err != nil {
		return counts, err
	}
	if query.GroupBy < storage.GroupByNothing || query.GroupBy > storage.GroupByHealth {
		return counts, fmt.Errorf("%w: %d is not something to group by", storage.ErrInvalidQuery, query.GroupBy)
	}
	limit := int64(1) << 62
	if query.Limit > 0 {
		limit = min(limit, query.Limit)
	}
	q.endsRead = true
	head, err := s.readSearch(ctx, q, func(session *session, q search) (err error) {
		if query.GroupBy != storage.GroupByNothing {
			counts.Groups, err = s.engine.groups(ctx, session, q, query, limit+1)
			return err
		}
		total, err := s.engine.countRows(ctx, session, q)
		counts.Groups = []storage.Group{{Count: total}}
		return err
	})
	if err != nil {
		return storage.Counts{}, s.wrapError(ctx, "count", err)
	}
	counts.Revision = cmp.Or(q.revision, head.Revision)
	if counts.More = int64(len(counts.Groups)) > limit; counts.More {
		counts.Groups = counts.Groups[:limit]
	}
	return counts, nil
}
