package sqlstore

import (
	"maps"
	"sync"
)

// maxRecentBytes has room for the pages of a list that are committed while an earlier one is summarized.
const maxRecentBytes = 4 << 20

// recentBodies holds some of the bodies that this process has committed and that no summary
// covers yet, so that they need not be read back. Its zero value is empty.
type recentBodies struct {
	mu    sync.Mutex
	byID  map[int64][]byte
	bytes int
}

// add keeps as many as there is room for. Their commit must have succeeded: the
// IDs of one that has failed may be given to other bodies.
func (b *recentBodies) add(rows []*row) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.byID == nil {
		b.byID = map[int64][]byte{}
	}
	for _, r := range rows {
		if b.bytes+len(r.content) <= maxRecentBytes {
			b.byID[r.body] = r.content
			b.bytes += len(r.content)
		}
	}
}

// fill gives rows their content, where it is here. One that a rule has shortened since is not.
func (b *recentBodies) fill(rows []*row) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, r := range rows {
		if body := b.byID[r.body]; len(body) == int(r.size) {
			r.content = body
		}
	}
}

// forget drops the bodies up to a revision, whichever syncer has summarized them.
func (b *recentBodies) forget(through int64) {
	b.mu.Lock()
	defer b.mu.Unlock()
	maps.DeleteFunc(b.byID, func(id int64, body []byte) bool {
		if id <= through {
			b.bytes -= len(body)
		}
		return id <= through
	})
}

// keepForSummaries is given the rows whose bodies a commit has stored.
func (s *Store) keepForSummaries(rows []*row) {
	if s.engine.indexed() && !s.distributed.Load() {
		s.recent.add(rows)
	}
}
