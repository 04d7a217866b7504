package sqlstore

import (
	"context"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kcpedia/kcpedia/pkg/storage"
)

var _ storage.CensusReader = (*Store)(nil)

// censusStep is one call of ReadCensus. A row keeps its revision until it moves to
// history, so a range of revisions finds what has begun, and one of rev_to what has ended.
// A state that began and ended between two steps is never counted.
type censusStep struct {
	storage.CensusQuery
	session   *session
	handler   storage.CensusHandler
	resources map[int64]schema.GroupVersionResource
	detailed  []int64
}

// ReadCensus implements [storage.CensusReader].
func (s *Store) ReadCensus(ctx context.Context, query storage.CensusQuery, handler storage.CensusHandler) (cursor storage.CensusCursor, err error) {
	err = s.readReached(ctx, query.After.Revision, func(session *session, head bounds) (err error) {
		if cursor.Revision, cursor.Through = head.Revision, head.Revision; cursor == query.After {
			return nil
		}
		step := &censusStep{CensusQuery: query, session: session, handler: handler}
		if err := step.prepare(ctx, head); err != nil {
			return err
		}
		if query.After.Revision != 0 {
			if err := step.readEnded(ctx, head.Revision); err != nil {
				return err
			}
		}
		cursor.Through, err = step.readBegun(ctx, head.Revision)
		return err
	})
	if err != nil {
		return storage.CensusCursor{}, s.wrapError(ctx, "count objects", err)
	}
	return cursor, nil
}

// prepare rules out the two ways in which a row's health changes in place.
func (c *censusStep) prepare(ctx context.Context, head bounds) (err error) {
	if c.After.Revision != 0 {
		err = head.checkWatchable(ctx, c.session, c.After.Revision, nil)
	}
	if err != nil {
		return err
	}
	// ORDER BY keeps the planner on the index of such rows.
	lacking, err := c.session.one(ctx, "SELECT 1 FROM kcpedia_store.objects WHERE health = '' ORDER BY rev LIMIT 1", nil, new(int))
	if err != nil {
		return err
	} else if lacking {
		return fmt.Errorf("%w: a syncer is still working out the health of the objects that an older release stored", storage.ErrUnavailable)
	}
	c.resources, err = readResources(ctx, c.session)
	for id, resource := range c.resources {
		if slices.Contains(c.Detailed, resource.GroupResource()) {
			c.detailed = append(c.detailed, id)
		}
	}
	return err
}

func (c *censusStep) readEnded(ctx context.Context, head int64) error {
	// "+ 0" keeps the planner on the index of rev_to.
	const ended = "kcpedia_store.history WHERE rev_to > $1 AND rev_to <= $2 AND rev + 0 <= $3"
	args := []any{c.After.Revision, head, c.After.Through}
	if _, _, err := c.count(ctx, ended, args, -1); err != nil || len(c.detailed) == 0 {
		return err
	}
	return c.session.query(ctx, "SELECT cluster, rev FROM "+ended+" AND preferred AND res + 0 = ANY($4)", append(args, c.detailed), func(found scanner) error {
		var r row
		err := found.Scan(&r.cluster, &r.rev)
		c.handler.Delete(unescape(r.cluster), r.rev)
		return err
	})
}

// readBegun returns the revision up to which it has read.
func (c *censusStep) readBegun(ctx context.Context, head int64) (through int64, err error) {
	if c.session.distributed {
		return c.readBegunOnCitus(ctx, head)
	}
	rows := "kcpedia_store.objects WHERE rev > $1 AND rev <= $2"
	if c.Limit > 0 {
		rows += fmt.Sprint(" ORDER BY rev LIMIT ", c.Limit)
	}
	read, through, err := c.count(ctx, rows, []any{c.After.Through, head}, 1)
	if c.Limit == 0 || read < int64(c.Limit) {
		through = head
	}
	if err != nil || read == 0 {
		return through, err
	}
	return through, c.putDetailed(ctx, "objects", through, "")
}

// readBegunOnCitus has the workers count, which they do only for a range. It also counts the rows that have ended after the head.
func (c *censusStep) readBegunOnCitus(ctx context.Context, head int64) (through int64, err error) {
	if through = head; c.Limit > 0 {
		// The first revision in use is looked up, since millions in a row may have been skipped or replaced.
		_, err = c.session.one(ctx, "SELECT least(rev + $2 - 1, $3) FROM kcpedia_store.objects WHERE rev > $1 ORDER BY rev LIMIT 1",
			[]any{c.After.Through, c.Limit, head}, &through)
	}
	for table, current := range map[string]string{"objects": "", "history": fmt.Sprint(" AND rev_to > ", head)} {
		var read int64
		if err == nil {
			read, _, err = c.count(ctx, "kcpedia_store."+table+" WHERE rev > $1 AND rev <= $2"+current, []any{c.After.Through, through}, 1)
		}
		if err == nil && read > 0 {
			err = c.putDetailed(ctx, table, through, current)
		}
	}
	return through, err
}

// putDetailed passes on the whole objects of the detailed resources that have begun up to a revision.
func (c *censusStep) putDetailed(ctx context.Context, table string, through int64, moreConditions string) error {
	if len(c.detailed) == 0 {
		return nil
	}
	var rows []*row
	query := fmt.Sprintf("SELECT %s FROM kcpedia_store.%s o WHERE o.res = ANY($1) AND %[3]s > 0 AND %[3]s > $2 AND %[3]s <= $3 AND o.preferred%s",
		servedList, table, byRevision("rev"), moreConditions)
	err := c.session.query(ctx, query, []any{c.detailed, c.After.Through, through}, func(found scanner) error {
		r := &row{}
		rows = append(rows, r)
		return found.Scan(r.served()...)
	})
	if err != nil {
		return err
	}
	return eachBody(ctx, c.session, rows, func(r *row, body []byte) { c.handler.Put(r.object(c.resources[r.res], body)) })
}

const tallyColumns = "res, stream, preferred, cluster, namespace, path, shard, export_cluster, export_name, target_workspace, target_name, health"

// count passes on the tallies of some rows, and returns their number and their newest revision.
func (c *censusStep) count(ctx context.Context, rows string, args []any, sign int64) (read, newest int64, err error) {
	query := fmt.Sprintf(`SELECT %[1]s, kept_labels, max(rev), count(*) FROM (
		SELECT %[1]s, CASE WHEN export_name = ANY($%[2]d) OR CAST(labels AS TEXT) LIKE $%[3]d THEN labels END AS kept_labels, rev
		FROM %[4]s) o GROUP BY %[1]s, kept_labels`, tallyColumns, len(args)+1, len(args)+2, rows)
	args = append(slices.Clone(args), mapStrings(c.LabelsOf, escape), `%"`+c.LabelPrefix+"%")
	var r row
	var count int64
	var tally storage.Tally
	err = c.session.query(ctx, query, args, func(found scanner) error {
		err := found.Scan(&r.res, &r.stream, &r.preferred, &r.cluster, &r.namespace, &r.path, &r.shard, &r.export.Workspace, &r.export.Name,
			&r.target.Workspace, &r.target.Name, &r.health.state, &r.labels, &r.rev, &count)
		if read, newest = read+count, max(newest, r.rev); err == nil && r.preferred {
			tally = storage.Tally{Object: *r.object(c.resources[r.res], nil), Labels: r.labels, Health: r.health.state, Count: sign * count}
			c.handler.Count(&tally)
		}
		return err
	})
	return read, newest, err
}
