package sqlstore

import (
	"context"
	"fmt"

	"github.com/kcpedia/kcpedia/pkg/storage"
)

// bodyBudget is how many bytes of objects one step of a read holds, unless a
// single object is larger.
const bodyBudget = 1 << 20

// withinBudget returns how many of the items to take, and at least one.
func withinBudget[T any](items []T, size func(T) int, budget int) int {
	total := 0
	for i, item := range items {
		if total += size(item); total > budget && i > 0 {
			return i
		}
	}
	return len(items)
}

// readBodies returns the rows' bodies by ID. A body changes only to lose a field that a rule
// drops, so it need not share a snapshot with the rows. If this is the last of a read, it ends that too.
func readBodies(ctx context.Context, s *session, rows []*row, last bool) (map[int64][]byte, error) {
	bodies := make(map[int64][]byte, len(rows))
	distinct := make([]*row, 0, len(rows))
	for _, r := range rows {
		if _, asked := bodies[r.body]; !asked {
			bodies[r.body] = nil
			distinct = append(distinct, r)
		}
	}
	if len(distinct) == 0 {
		return bodies, nil
	}
	var id int64
	var body []byte
	missing := len(distinct)
	query, args := s.byIDs("SELECT id, body FROM kcpedia_store.bodies WHERE id = ANY($1)", distinct, bodyOf)
	err := s.queryLast(ctx, last, query, args, func(found scanner) error {
		err := found.Scan(&id, &body)
		bodies[id] = body
		missing--
		return err
	})
	if err == nil && missing > 0 {
		err = fmt.Errorf("the snapshot being read is %w", storage.ErrExpired)
	}
	return bodies, err
}

// readContent gives each row its content.
func readContent(ctx context.Context, s *session, rows []*row, last bool) error {
	bodies, err := readBodies(ctx, s, rows, last)
	for _, r := range rows {
		r.content = bodies[r.body]
	}
	return err
}
