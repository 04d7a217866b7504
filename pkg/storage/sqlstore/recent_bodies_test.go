package sqlstore

import (
	"slices"
	"testing"
)

// RecentBodies returns how many bodies are in memory for the summaries.
func (s *Store) RecentBodies() int {
	s.recent.mu.Lock()
	defer s.recent.mu.Unlock()
	return len(s.recent.byID)
}

func TestRecentBodiesAreBoundedAndNeverOutdated(t *testing.T) {
	const size = maxRecentBytes / 2
	var recent recentBodies
	add := func(id int64) { recent.add([]*row{{body: id, content: make([]byte, size)}}) }
	want := func(when string, size int32, ids ...int64) {
		t.Helper()
		var found []int64
		for id := range int64(5) {
			r := &row{body: id, size: size}
			if recent.fill([]*row{r}); r.content != nil {
				found = append(found, id)
			}
		}
		if !slices.Equal(found, ids) {
			t.Errorf("%s, the bodies %v were found, and not %v", when, found, ids)
		}
	}
	add(1)
	add(2)
	add(3)
	want("with room for two", size, 1, 2)
	want("once a rule has shortened them", size-1)
	recent.forget(1)
	add(4)
	want("once the first is summarized", size, 2, 4)
}
