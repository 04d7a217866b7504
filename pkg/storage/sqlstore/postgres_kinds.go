package sqlstore

import (
	"cmp"
	"context"
	"fmt"
	"reflect"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kcpedia/kcpedia/pkg/storage"
)

// Planning a subquery takes longer than reading a small resource. So in a search of
// several resources, those with the same filter share one, which runs once for each
// row r of an array of them. It does without statistics and hints. On Citus it is
// a join that reads all their rows, so only small resources share.
const (
	// minSharing is the fewest sources for which their sizes are worth looking up.
	minSharing = 3
	// smallResource is the most objects of a resource that always shares.
	smallResource = 2000
	// alwaysPlanned is how many of the largest resources never share.
	alwaysPlanned = 8
)

// kind is one of the resources that a plan reads.
type kind struct {
	resource schema.GroupVersionResource
	id       int64
	// rank is the place of its source in the search.
	rank int
	// objects is about how many it has, if that has been looked up.
	objects int
	// allowed is the first allowlist of its filter. In this alone, kinds that share may differ.
	allowed storage.Allowlist
	// most is how many of its rows a page reads, if it shares.
	most int
}

// groupSources returns the plans of a search, with nothing else looked up yet.
func groupSources(ctx context.Context, s *session, q search) ([]*sourcePlan, error) {
	kinds := make([]*kind, len(q.sources))
	for i, source := range q.sources {
		kinds[i] = &kind{resource: source.Resource, id: resourceID(source.Resource), rank: i}
	}
	if len(kinds) >= minSharing {
		if err := readSizes(ctx, s, kinds); err != nil {
			return nil, err
		}
		slices.SortStableFunc(kinds, func(a, b *kind) int { return cmp.Compare(b.objects, a.objects) })
	}
	var own, shared []*sourcePlan
	for i, k := range kinds {
		source := q.sources[k.rank]
		if len(kinds) < minSharing || k.objects > smallResource && (i < alwaysPlanned || narrows(source) || q.distributed) {
			own = append(own, &sourcePlan{Source: source, q: q, kinds: []*kind{k}, hints: newHints(source)})
			continue
		}
		if lists := source.Filter.Allowed; len(lists) > 0 {
			k.allowed, source.Filter.Allowed = lists[0], append([]storage.Allowlist{nil}, lists[1:]...)
		}
		at := slices.IndexFunc(shared, func(plan *sourcePlan) bool {
			return q.followsCursor(plan.Source) == q.followsCursor(source) && reflect.DeepEqual(plan.Filter, source.Filter)
		})
		if at < 0 {
			at, shared = len(shared), append(shared, &sourcePlan{Source: source, q: q, sharing: true})
		}
		shared[at].kinds = append(shared[at].kinds, k)
	}
	for _, plan := range shared {
		plan.mergeAllowlists()
	}
	return append(own, shared...), nil
}

func readSizes(ctx context.Context, s *session, kinds []*kind) error {
	byID := make(map[int64]*kind, len(kinds))
	for _, k := range kinds {
		byID[k.id] = k
	}
	return s.query(ctx, "SELECT res, objects FROM kcpedia_store.streams WHERE res = ANY($1)",
		[]any{ofKinds(kinds, func(k *kind) int64 { return k.id })}, func(found scanner) error {
			var res, objects int64
			err := found.Scan(&res, &objects)
			if err == nil {
				byID[res].objects += int(objects)
			}
			return err
		})
}

func ofKinds[T any](kinds []*kind, value func(*kind) T) []T {
	values := make([]T, len(kinds))
	for i, k := range kinds {
		values[i] = value(k)
	}
	return values
}

// narrows says that an index may find a source's rows without reading all of its resource.
func narrows(source storage.Source) bool {
	return !reflect.ValueOf(newHints(source)).IsZero() || len(source.Filter.Workspaces)+len(source.Filter.Allowed) > 0
}

// mergeAllowlists gives the plan's filter its kinds' allowlist or, if they differ,
// one of all their clusters.
func (plan *sourcePlan) mergeAllowlists() {
	if len(plan.Filter.Allowed) == 0 {
		return
	}
	merged := plan.kinds[0].allowed
	plan.allowedByKind = slices.ContainsFunc(plan.kinds, func(k *kind) bool { return !slices.Equal(k.allowed, merged) })
	if plan.allowedByKind {
		seen := map[string]bool{}
		merged = nil
		for _, k := range plan.kinds {
			for _, grant := range k.allowed {
				if !seen[grant.Cluster] {
					seen[grant.Cluster], merged = true, append(merged, storage.Grant{Cluster: grant.Cluster})
				}
			}
		}
	}
	plan.Filter.Allowed[0] = merged
}

// kindAllowlists holds for a row that its own kind's allowlist covers. The parts of
// a grant are joined by a character that escaped text never has alone.
func (s *sourceSQL) kindAllowlists() string {
	const joint = escapePrefix + "\x05"
	// Each form of grant is tested by the columns that it names.
	var grants [4][]string
	for _, k := range s.kinds {
		for _, grant := range k.allowed {
			form, text := 0, fmt.Sprint(k.rank, joint, keyText(grant.Cluster))
			for i, part := range []string{grant.Namespace, grant.Name} {
				if part != "" {
					form, text = form+1<<i, text+joint+keyText(part)
				}
			}
			grants[form] = append(grants[form], text)
		}
	}
	var covered []string
	for form, columns := range []string{"", ", o.namespace", ", o.name", ", o.namespace, o.name"} {
		if len(grants[form]) > 0 {
			covered = append(covered, s.oneOf("concat_ws("+s.text(joint)+", r.rank, o.cluster"+columns+")", grants[form]))
		}
	}
	return or(covered...)
}

// rowsRead returns how many rows the plan's kinds have, counting at most so many of each.
func (plan *sourcePlan) rowsRead(most int) (rows int) {
	for _, k := range plan.kinds {
		rows += min(k.objects, most)
	}
	return rows
}

// sharePage decides how many rows a walk reads of each kind. A whole page of each
// would mostly be wasted, so it guesses that the page is spread over them.
func (plan *sourcePlan) sharePage(limit int) {
	const fewest = 4
	most := limit
	for plan.walks && most > fewest && plan.rowsRead(most) > 4*limit {
		most /= 2
	}
	for _, k := range plan.kinds {
		k.most = most
	}
}

// widenShares raises the share of each kind that may have had more rows for the
// page than it was allowed, and reports whether there was one.
func widenShares(plans []*sourcePlan, page []*row, limit int) (widened bool) {
	var taken map[int64]int
	for _, plan := range plans {
		for _, k := range plan.kinds {
			if !plan.sharing || k.most == limit {
				continue
			}
			if taken == nil {
				taken = map[int64]int{}
				for _, r := range page {
					taken[r.res]++
				}
			}
			if taken[k.id] >= k.most {
				k.most, widened = min(8*k.most, limit), true
			}
		}
	}
	return widened
}

// forEachKind runs a query for each of the plan's kinds, and adds the column rank.
func (s *sourceSQL) forEachKind(query string) string {
	switch {
	case !s.sharing:
		return fmt.Sprintf("SELECT *, %d AS rank FROM (%s) o", s.kinds[0].rank, query)
	case s.distributed:
		return query // It has joined the kinds itself.
	}
	// OFFSET 0 keeps the planner from turning the loop into a join that reads every resource.
	return fmt.Sprintf("SELECT o.*, r.rank FROM %s, LATERAL (SELECT * FROM (%s) o OFFSET 0) o", s.kindRows(), query)
}

// kindRows gives the plan's kinds as r. Without the ordinality, Citus takes every column to be of the first one's type.
func (s *sourceSQL) kindRows() string {
	return fmt.Sprintf("unnest(%s, %s, %s, %s) WITH ORDINALITY r (res, rank, most, resource)",
		s.bind(ofKinds(s.kinds, func(k *kind) int64 { return k.id }), "bigint[]"),
		s.bind(ofKinds(s.kinds, func(k *kind) int { return k.rank }), "int[]"),
		s.bind(ofKinds(s.kinds, func(k *kind) int { return k.most }), "int[]"),
		s.bind(ofKinds(s.kinds, (*kind).groupKey), "text[]"))
}

// groupKey is the key that its objects are counted under by resource.
func (k *kind) groupKey() string { return escape(k.resource.GroupResource().String()) }
