package sqlstore

import (
	"maps"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kcpedia/kcpedia/pkg/storage"
)

// A first sync makes two commits at once, even of one stream.
// The pages of a list that began with nothing stored can share their stream's lock: they save no
// checkpoint, record no keys as seen, and change nothing of the stream but its number of objects.
// If two bring the same key, the unique index stops one, as it does between shards.

// freshLists holds the parts whose lists this process began with nothing stored.
// It is only a forecast. A commit reads the list again, under its locks.
type freshLists struct {
	mu    sync.Mutex
	parts sets.Set[partKey]
}

func (l *freshLists) set(part storage.Part, fresh bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if fresh {
		l.parts.Insert(keyOfPart(part))
	} else {
		l.parts.Delete(keyOfPart(part))
	}
}

func (l *freshLists) has(part storage.Part) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.parts.Has(keyOfPart(part))
}

// isFirstPage reports whether a batch only puts objects for a fresh list.
func (s *Store) isFirstPage(batch storage.Batch) bool {
	return batch.Listed && batch.Checkpoint == "" && s.fresh.has(batch.Part) &&
		!slices.ContainsFunc(batch.Ops, func(op storage.Op) bool { return op.Delete })
}

// mayShareStreams reports whether all the requests are such pages. On Citus, a
// writer must wait for the last commit of its streams to reach the workers.
func (s *Store) mayShareStreams(group []*request) bool {
	return len(group) > 0 && !s.engine.singleWriter() && !s.distributed.Load() &&
		!slices.ContainsFunc(group, func(r *request) bool { return !r.firstPage || r.prepare != nil })
}

// queueAddedKeys counts the new objects of shared streams. It must follow the wait for the commit's
// turn, or it could hold a stream's row against the commit that it waits for.
func (w *writeTx) queueAddedKeys() {
	for _, id := range slices.Sorted(maps.Keys(w.addedKeys)) {
		w.queue("UPDATE kcpedia_store.streams SET objects = objects + $1 WHERE id = $2", w.addedKeys[id], id)
	}
}
