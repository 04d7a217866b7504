package fleetmetrics

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"
	"unique"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kcpedia/kcpedia/pkg/storage"
)

const (
	// fillStep is how many objects one transaction of a first count reads.
	fillStep = 200_000
	// maxSilence is how long a table may fail to catch up before it is given up. By then
	// there may be too many changes for one step, or the database may have been restored.
	maxSilence = 2 * time.Minute
)

// errOutdated means that a table cannot answer, and that the next one will.
var errOutdated = errors.New("the objects must be counted again")

// class is all that tells objects apart, other than where they are. There are few.
type class struct {
	resource       schema.GroupVersionResource
	stream         int64
	shard          string
	export, target storage.ExportRef
	health         string
	// labels is a JSON object, or empty.
	labels string
}

func classOf(object *storage.Object, health, labels string) unique.Handle[class] {
	return unique.Make(class{object.Resource, object.StreamID, object.Shard, object.Export, object.Target, health, labels})
}

type cell struct {
	class     unique.Handle[class]
	namespace unique.Handle[string]
}

// workspace is what one cluster holds.
type workspace struct {
	// path is that of the newest object, whose revision is in newest. A workspace that
	// moves has all its objects written again.
	path   string
	newest int64
	counts map[cell]int64
	// details is keyed by revision.
	details map[int64]*detail
}

// table is the counts of one snapshot. It grows with workspaces, their namespaces and their
// bindings, and not with other objects.
type table struct {
	labels vocabulary

	// turn is held while reading changes, and guards asOf and outdated.
	turn chan struct{}
	// asOf is a time such that every commit before it has been counted.
	asOf     time.Time
	outdated bool

	// mu guards the rest, which only the holder of turn writes.
	mu         sync.RWMutex
	cursor     storage.CensusCursor
	workspaces map[string]*workspace
	exports    map[storage.ExportRef]*detail
	slices     map[*slice]*detail
}

func newTable(labels vocabulary) *table {
	return &table{
		labels: labels, turn: make(chan struct{}, 1),
		workspaces: map[string]*workspace{}, exports: map[storage.ExportRef]*detail{}, slices: map[*slice]*detail{},
	}
}

// fill counts everything. The table is no snapshot until it returns.
func (t *table) fill(ctx context.Context, reader Reader) (err error) {
	for err == nil && !t.cursor.Complete() {
		err = t.advance(ctx, reader, fillStep)
	}
	return err
}

// catchUp counts every commit before a time. One read serves all who asked before it began.
func (t *table) catchUp(ctx context.Context, reader Reader, since time.Time) error {
	select {
	case t.turn <- struct{}{}:
		defer func() { <-t.turn }()
	case <-ctx.Done():
		return ctx.Err()
	}
	if t.outdated {
		return errOutdated
	} else if t.asOf.After(since) {
		return nil
	}
	// With no limit, the step leads from one whole snapshot to another.
	err := t.advance(ctx, reader, 0)
	if errors.Is(err, storage.ErrExpired) || err != nil && ctx.Err() == nil && time.Since(t.asOf) > maxSilence {
		t.outdated = true
		return errOutdated
	}
	return err
}

func (t *table) advance(ctx context.Context, reader Reader, limit int) error {
	began, next := time.Now(), &step{labels: t.labels}
	cursor, err := reader.ReadCensus(ctx, storage.CensusQuery{
		After: t.cursor, Limit: limit, LabelsOf: t.labels.exportNames(), LabelPrefix: claimPrefix, Detailed: detailed,
	}, next)
	if err == nil && cursor != t.cursor {
		err = t.apply(next, cursor)
	}
	if err == nil {
		t.asOf = began
	}
	return err
}

// step gathers a [storage.CensusHandler]'s calls, so that a read which fails changes nothing.
type step struct {
	labels  vocabulary
	tallies []tally
	added   []*detail
	removed []detailKey
}

type tally struct {
	cell
	cluster, path string
	newest, count int64
}

func (s *step) Count(t *storage.Tally) {
	at := cell{classOf(&t.Object, t.Health, s.labels.project(t.Export, string(t.Labels))), unique.Make(t.Namespace)}
	s.tallies = append(s.tallies, tally{cell: at, cluster: t.Cluster, path: t.Path, newest: t.Revision, count: t.Count})
}

func (s *step) Put(object *storage.Object) {
	if d := readDetail(object); d != nil {
		s.added = append(s.added, d)
	}
}

func (s *step) Delete(cluster string, revision int64) {
	s.removed = append(s.removed, detailKey{cluster, revision})
}

func (t *table) apply(s *step, cursor storage.CensusCursor) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, key := range s.removed {
		t.removeDetail(key)
	}
	for _, added := range s.tallies {
		w := t.workspaces[added.cluster]
		if w == nil {
			w = &workspace{counts: map[cell]int64{}, details: map[int64]*detail{}}
			t.workspaces[added.cluster] = w
		}
		if added.count > 0 && added.newest > w.newest {
			w.path, w.newest = added.path, added.newest
		}
		switch w.counts[added.cell] += added.count; {
		case w.counts[added.cell] == 0:
			delete(w.counts, added.cell)
		case w.counts[added.cell] < 0:
			t.cursor = storage.CensusCursor{}
			return fmt.Errorf("the counts are %w: objects have gone from cluster %q that were never counted", storage.ErrExpired, added.cluster)
		}
	}
	for _, d := range s.added {
		t.addDetail(d)
	}
	for _, added := range s.tallies {
		if w := t.workspaces[added.cluster]; w != nil && len(w.counts) == 0 {
			delete(t.workspaces, added.cluster)
		}
	}
	t.cursor = cursor
	return nil
}

// addDetail comes after the object's tally, which has made its workspace.
func (t *table) addDetail(d *detail) {
	t.workspaces[d.cluster].details[d.revision] = d
	if d.export != nil {
		t.exports[d.exportRef()] = d
	} else if d.slice != nil {
		t.slices[d.slice] = d
	}
}

func (t *table) removeDetail(key detailKey) {
	w := t.workspaces[key.cluster]
	if w == nil || w.details[key.revision] == nil {
		return
	}
	d := w.details[key.revision]
	delete(w.details, key.revision)
	delete(t.slices, d.slice)
	if t.exports[d.exportRef()] == d {
		delete(t.exports, d.exportRef())
	}
}

// wantedLabels returns the vocabulary that a new table would have. mu must be held.
func (t *table) wantedLabels(clusterOf func(string) string) vocabulary {
	return vocabularyOf(slices.Collect(maps.Keys(t.slices)), clusterOf)
}

// lacksLabels reports whether a new table could count a slice that this one cannot.
func (t *table) lacksLabels(clusterOf func(string) string) bool {
	t.mu.RLock()
	defer t.mu.RUnlock()
	return !t.labels.includes(t.wantedLabels(clusterOf))
}
