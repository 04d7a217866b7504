package sqlstore

import "slices"

// A commit keeps one core of Postgres busy, so a syncer that has much to write makes two at once.
// They are ordered as those of two syncers are.

// commitBeside starts a second commit if the queue's own and all that waits are pages of first lists, or backlogs.
// It starts none while there is other work, or overlapping pages could keep a stream's lock from that for ever.
func (s *Store) commitBeside(q *requestQueue) {
	q.mu.Lock()
	defer q.mu.Unlock()
	pages := s.mayShareStreams(q.committing) && s.mayShareStreams(q.waiting)
	if q.beside || !pages && !s.areSeparateBacklogs(q.committing, q.waiting) {
		return
	}
	group := q.take(pages)
	q.beside = true
	go func() {
		s.commitGroup(group)
		q.mu.Lock()
		q.beside = false
		q.mu.Unlock()
		s.commitBeside(q)
	}()
}

// areSeparateBacklogs reports whether two groups each have many events, and no stream in common.
// Small commits cost less as one, and on Citus one commit already keeps every worker busy.
func (s *Store) areSeparateBacklogs(a, b []*request) bool {
	isBacklog := func(group []*request) bool {
		return !allSmall(group) && !slices.ContainsFunc(group, func(r *request) bool { return r.bulk }) && s.streamsOf(group) != nil
	}
	if s.distributed.Load() || !isBacklog(a) || !isBacklog(b) {
		return false
	}
	locked := s.streamsOf(a)
	return !slices.ContainsFunc(s.streamsOf(b), func(id int64) bool { return slices.Contains(locked, id) })
}
