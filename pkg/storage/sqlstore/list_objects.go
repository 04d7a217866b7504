package sqlstore

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/kcpedia/kcpedia/pkg/storage"
)

// yieldRows reads each step of the rows' bodies while the one before it is yielded.
func (l *listing) yieldRows(ctx context.Context, rows []*row) error {
	objects, err := l.readStep(ctx, rows)
	for err == nil && len(objects) > 0 {
		clear(rows[:len(objects)])
		rows = rows[len(objects):]
		var next []*storage.Object
		var ahead errgroup.Group
		if len(rows) > 0 {
			ahead.Go(func() (err error) {
				next, err = l.readStep(ctx, rows)
				return err
			})
		}
		last := objects[len(objects)-1].Key
		for i := 0; i < len(objects) && err == nil; i++ {
			err, objects[i] = l.yield(objects[i]), nil
		}
		err = cmp.Or(err, ahead.Wait())
		objects, l.after = next, &last
	}
	return err
}

// readStep returns the objects of as many of the first rows as fit one step.
func (l *listing) readStep(ctx context.Context, rows []*row) ([]*storage.Object, error) {
	if !l.oneStep {
		rows = rows[:withinBudget(rows, rowSize, stepBytes())]
	}
	if missing := l.store.cache.fill(l.epoch, rows); len(missing) > 0 {
		if err := l.readContent(ctx, missing); err != nil {
			return nil, l.store.wrapError(ctx, "list", err)
		}
	}
	objects := make([]*storage.Object, len(rows))
	for i, r := range rows {
		if objects[i] = r.whole; r.whole == nil {
			objects[i] = r.object(l.resources[r.res], r.content)
		}
	}
	return objects, nil
}

func (l *listing) readContent(ctx context.Context, rows []*row) error {
	brief := rows[0].brief
	read := func(session *session) error {
		if !l.distributed {
			l.store.engine.keepPlans(session)
		}
		check := func() error { return nil }
		if brief {
			check = queueServed(session, rows, nil)
		}
		return cmp.Or(readContent(ctx, session, rows, false), check())
	}
	err := l.store.connected(ctx, read)
	if errors.Is(err, storage.ErrExpired) {
		// A row or a body is missing because it has been trimmed, or because this standby is behind.
		err = l.readAgain(ctx, func(session *session, _ bounds) error { return read(session) })
	}
	if err != nil {
		return err
	}
	for i := 0; brief && i < len(rows); i++ {
		rows[i].whole = rows[i].object(l.resources[rows[i].res], rows[i].content)
	}
	l.store.cache.offer(l.epoch, rows)
	return nil
}

// queueServed has the next round trip read the served columns of rows, by their revisions. If clusters
// are given, it looks only there. It returns a check, for afterwards, that all were found.
func queueServed(s *session, rows []*row, clusters []string) (check func() error) {
	unread := make(map[int64]*row, len(rows))
	for _, r := range rows {
		unread[r.rev] = r
	}
	condition, args := "o.rev = ANY($1)", []any{slices.Collect(maps.Keys(unread))}
	if len(clusters) > 0 {
		condition, args = condition+" AND o.cluster = ANY($2)", append(args, clusters)
	}
	from := func(table string) string {
		// The order keeps the planner on the index of revisions.
		return "SELECT * FROM (SELECT " + servedList + " FROM kcpedia_store." + table + " o WHERE " + condition + " ORDER BY o.rev) o"
	}
	var scanned row
	dest := scanned.served()
	s.queueQuery(from("objects")+" UNION ALL "+from("history"), args, func(found scanner) error {
		err := found.Scan(dest...)
		if r := unread[scanned.rev]; r != nil {
			*r = scanned
			delete(unread, r.rev)
		}
		return err
	})
	return func() error {
		if len(unread) > 0 {
			return fmt.Errorf("the snapshot being read is %w", storage.ErrExpired)
		}
		return nil
	}
}
