package sqlstore

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/kcpedia/kcpedia/internal/match"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

// hit is a row that a search has matched.
type hit struct {
	*row
	// position is its place in an order that is not one of columns.
	position match.Position
	rank     int
}

func (scan *sqliteScan) compare(a, b hit) int {
	for _, column := range scan.columns {
		if order := column.compare(a.row, b.row); order != 0 {
			return order
		}
	}
	return cmp.Or(a.position.Compare(b.position), a.compare(b.rowKey), cmp.Compare(a.rank, b.rank))
}

// read passes each matching row of an access to visit. It passes the object too
// if withBody is set or the matcher needs it.
func (scan *sqliteScan) read(ctx context.Context, source *sqliteSource, way access, withBody bool, suffix string,
	visit func(*row, *match.Subject) error,
) error {
	body := "NULL"
	if withBody = withBody || source.rest != nil; withBody {
		body = "(SELECT body FROM bodies WHERE id = o.body)"
	}
	query := "SELECT " + servedList + ", o.created_at, " + body + " FROM " + way.from + " WHERE " + and(way.conditions...) + suffix
	return scan.query(ctx, query, source.params, func(found scanner) error {
		var content []byte
		r := &row{}
		if err := found.Scan(r.served(&r.createdAt, &content)...); err != nil {
			return err
		}
		if !withBody {
			return visit(r, nil)
		}
		subject := match.NewSubject(r.object(source.Resource, content))
		if source.rest != nil && !source.rest.Matches(subject) {
			return nil
		}
		return visit(r, subject)
	})
}

// firstHits keeps the first of the hits that it is given.
type firstHits struct {
	scan  *sqliteScan
	limit int
	hits  []hit
	// sorted is how many of hits were in order, and within the limit, at the last trim.
	sorted int
}

// last returns a hit after which no other is wanted, or nil.
func (f *firstHits) last() *hit {
	if f.sorted < f.limit {
		return nil
	}
	return &f.hits[f.limit-1]
}

func (f *firstHits) add(h hit) (wanted bool) {
	if last := f.last(); last != nil && f.scan.compare(h, *last) > 0 {
		return false
	}
	if f.hits = append(f.hits, h); len(f.hits) >= f.limit && len(f.hits)-f.sorted > f.limit/4 {
		f.trim()
	}
	return true
}

func (f *firstHits) trim() {
	slices.SortFunc(f.hits, f.scan.compare)
	f.sorted = min(f.limit, len(f.hits))
	f.hits = slices.Delete(f.hits, f.sorted, len(f.hits))
}

var errEnough = errors.New("enough rows")

// addInOrder reads an access for an order of columns, for as long as its rows are wanted.
func (f *firstHits) addInOrder(ctx context.Context, source *sqliteSource, way access) error {
	columns, index := f.scan.columns, "by_key"
	var keys []string
	for _, column := range columns {
		if keys = append(keys, column.expression); column.descending {
			keys[len(keys)-1] += " DESC"
		}
	}
	keys = append(keys, "o.cluster, o.namespace, o.name")
	if len(columns) > 0 {
		index = columns[0].index
	}
	// SQLite would sort the bodies that the matcher needs along with the rows, so
	// those are read in no more of the order than the index gives.
	var suffix string
	switch {
	case source.rest == nil:
		suffix = " ORDER BY " + strings.Join(keys, ", ") + " LIMIT " + source.bind(f.limit, "bigint")
	case index != "" && index == way.index:
		suffix = " ORDER BY " + keys[0]
	}
	if last := f.last(); last != nil && len(columns) > 0 {
		_, bound := columns[0].beyond(source.params, "<", last.row)
		way.conditions = append(way.conditions, bound)
	} else if last != nil && !source.confined {
		way.conditions = append(way.conditions, "o.cluster <= "+source.bind(last.cluster, "text"))
	}
	err := f.scan.read(ctx, source, way, false, suffix, func(r *row, _ *match.Subject) error {
		if f.add(hit{row: r, rank: source.rank}) || suffix == "" {
			return nil
		}
		if source.rest == nil || len(columns) == 0 || columns[0].compare(r, f.last().row) > 0 {
			return errEnough
		}
		return nil
	})
	if errors.Is(err, errEnough) {
		return nil
	}
	return err
}

// addAll reads the whole of an access, for an order that takes the objects' content.
func (f *firstHits) addAll(ctx context.Context, source *sqliteSource, way access) error {
	return f.scan.readPositions(ctx, source, way, func(h hit) { f.add(h) })
}

// readPositions passes to visit each row after the previous page, with its position.
func (scan *sqliteScan) readPositions(ctx context.Context, source *sqliteSource, way access, visit func(hit)) error {
	return scan.read(ctx, source, way, true, "", func(r *row, subject *match.Subject) error {
		h := hit{row: r, position: match.PositionOf(subject, scan.order), rank: source.rank}
		if scan.cursor != nil {
			order := cmp.Or(h.position.Compare(scan.cursor.position), h.compare(scan.cursor.rowKey))
			if order < 0 || order == 0 && !scan.followsCursor(source.Source) {
				return nil
			}
		}
		visit(h)
		return nil
	})
}

func (e *sqlite) first(ctx context.Context, s *session, q search, limit int) ([]hit, error) {
	page := &firstHits{limit: limit}
	err := e.scanning(ctx, s, q, func(ctx context.Context, scan *sqliteScan) error {
		page.scan = scan
		defer page.trim()
		add := page.addInOrder
		if scan.columns == nil {
			add = page.addAll
		}
		return scan.eachAccess(ctx, limit, add)
	})
	return page.hits, err
}

// eachAccess calls use for each access of each source. limit is as for current.
func (scan *sqliteScan) eachAccess(ctx context.Context, limit int, use func(context.Context, *sqliteSource, access) error) error {
	return scan.eachSource(ctx, func(source *sqliteSource) error {
		ways, err := scan.accesses(ctx, source, limit)
		for i := 0; i < len(ways) && err == nil; i++ {
			err = use(ctx, source, ways[i])
		}
		return err
	})
}

func (e *sqlite) find(ctx context.Context, s *session, q search, limit int) ([]*row, error) {
	hits, err := e.first(ctx, s, q, limit)
	rows := make([]*row, len(hits))
	for i, h := range hits {
		rows[i] = h.row
	}
	return rows, err
}

func (e *sqlite) countRows(ctx context.Context, s *session, q search) (int64, error) {
	counts, err := e.count(ctx, s, q, storage.CountQuery{}, nil)
	return counts[""], err
}

func (e *sqlite) groups(ctx context.Context, s *session, q search, by storage.CountQuery, limit int64) ([]storage.Group, error) {
	paths := map[string]string{}
	if by.GroupBy == storage.GroupByExport {
		var linked []workspace
		if err := s.orm(ctx).Find(&linked).Error; err != nil {
			return nil, err
		}
		for _, w := range linked {
			if by.Visible == nil || slices.Contains(by.Visible, w.Cluster) {
				paths[w.Cluster] = unescape(w.Path)
			}
		}
	}
	counts, err := e.count(ctx, s, q, by, paths)
	maps.DeleteFunc(counts, func(_ string, count int64) bool { return count == 0 })
	groups, _ := match.PageOfGroups(counts, by.After, limit)
	return groups, err
}

// count counts rows by group, in SQL if columns decide both the filter and the group.
func (e *sqlite) count(ctx context.Context, s *session, q search, by storage.CountQuery, paths map[string]string) (map[string]int64, error) {
	counts := map[string]int64{}
	return counts, e.scanning(ctx, s, q, func(ctx context.Context, scan *sqliteScan) error {
		return scan.eachAccess(ctx, 0, func(ctx context.Context, source *sqliteSource, way access) error {
			if scan.columns == nil && scan.cursor != nil {
				return scan.readPositions(ctx, source, way, func(hit) { counts[""]++ })
			}
			columns, suffix, ok := scan.groupColumns(source.params, by)
			if !ok || source.rest != nil {
				return scan.read(ctx, source, way, true, "", func(_ *row, subject *match.Subject) error {
					for _, key := range match.GroupKeys(subject, by, paths) {
						counts[key]++
					}
					return nil
				})
			}
			query := "SELECT " + columns + ", count(*) FROM " + way.from + " WHERE " + and(way.conditions...) + suffix
			return scan.query(ctx, query, source.params, func(found scanner) error {
				var key, workspace string
				var count int64
				err := found.Scan(&key, &workspace, &count)
				if key, workspace = unescape(key), unescape(workspace); by.GroupBy == storage.GroupByResource {
					key = source.Resource.GroupResource().String()
				} else if by.GroupBy == storage.GroupByExport && key != "" {
					key = cmp.Or(paths[workspace], workspace) + ":" + key
				}
				counts[key] += count
				return err
			})
		})
	})
}

// groupColumns returns the key of a row's group, then an export's workspace, and how to group by them.
func (scan *sqliteScan) groupColumns(p *params, by storage.CountQuery) (columns, suffix string, ok bool) {
	switch by.GroupBy {
	case storage.GroupByNothing, storage.GroupByResource:
		return "'', ''", "", true
	case storage.GroupByPath:
		columns = "o.path"
	case storage.GroupByShard:
		columns = "o.shard"
	case storage.GroupByNamespace:
		columns = "o.namespace"
	case storage.GroupByHealth:
		return "o.health, ''", " GROUP BY 1", scan.healthStored
	case storage.GroupByLabel:
		columns = "coalesce(" + labelValue(p, by.Label) + ", '')"
	case storage.GroupByExport:
		return "iif(o.target_name <> '', o.target_name, o.export_name), iif(o.target_name <> '', o.target_workspace, o.export_cluster)", " GROUP BY 1, 2", true
	default:
		return "", "", false
	}
	return columns + ", ''", " GROUP BY 1", true
}
