// Package fleetmetrics answers <mount>/metrics/fleet.
//
// Counting millions of rows takes seconds, and counters in the database would slow
// every commit. So an apiserver that is scraped counts once, keeps the counts in memory
// by workspace and namespace, and from then on reads only what has changed. A scrape
// catches up with the database, and adds up the counts that its caller may see.
package fleetmetrics

import (
	"context"
	"errors"
	"sync"
	"time"

	"k8s.io/klog/v2"

	"github.com/kcpedia/kcpedia/internal/kcp"
	"github.com/kcpedia/kcpedia/internal/sleep"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

const (
	// followInterval bounds the changes that a scrape has to read for itself.
	followInterval = time.Second
	// restFactor is how many times as long as a count took must pass before another is made
	// for a new slice. Any tenant can make slices.
	restFactor = 3
)

// ErrUncounted means that a scrape waited for the objects to be counted, and that
// the count failed or the scrape's context ended.
var ErrUncounted = errors.New("the objects have not been counted")

// Reader is the part of a store that a [Census] needs.
type Reader interface {
	storage.CensusReader
	List(ctx context.Context, query storage.Query, yield func(*storage.Object) error) (storage.Page, error)
}

// Census keeps the counts. It is safe for concurrent use.
type Census struct {
	reader Reader
	// clusterOf returns the cluster of a workspace's path or name, or "".
	clusterOf func(workspace string) string
	// wanted is closed by the first scrape, or by Prepare. Until then the census costs nothing.
	wanted  chan struct{}
	want    func()
	flights Flights[viewKey, *Answer]

	mu sync.Mutex
	// table is nil until the first count ends.
	table *table
	round *round
}

// round is one pass of [Census.Run]. err is valid once done is closed.
type round struct {
	done chan struct{}
	err  error
}

// New returns a census, which answers scrapes while Run runs.
func New(reader Reader, clusterOf func(workspace string) string) *Census {
	c := &Census{reader: reader, clusterOf: clusterOf, wanted: make(chan struct{}), round: &round{done: make(chan struct{})}}
	c.want = sync.OnceFunc(func() { close(c.wanted) })
	return c
}

// Prepare has the objects counted without waiting for a scrape.
func (c *Census) Prepare() { c.want() }

// Run waits for the first scrape or for Prepare, and then keeps the counts until ctx ends.
func (c *Census) Run(ctx context.Context) {
	select {
	case <-c.wanted:
	case <-ctx.Done():
		return
	}
	var restUntil time.Time
	for running := true; running; running = sleep.For(ctx, followInterval) {
		t, ending := c.current()
		err := errOutdated
		if t != nil {
			err = t.catchUp(ctx, c.reader, time.Now())
		}
		if errors.Is(err, errOutdated) || err == nil && time.Now().After(restUntil) && t.lacksLabels(c.clusterOf) {
			var fresh *table
			began := time.Now()
			if fresh, err = c.count(ctx); err == nil {
				t, restUntil = fresh, time.Now().Add(restFactor*time.Since(began))
				klog.FromContext(ctx).V(2).Info("Counted objects for the fleet metrics", "duration", time.Since(began))
			}
		}
		c.mu.Lock()
		c.table, c.round, ending.err = t, &round{done: make(chan struct{})}, err
		c.mu.Unlock()
		close(ending.done)
	}
}

func (c *Census) current() (*table, *round) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.table, c.round
}

// count makes a table from nothing. The one before it goes on answering meanwhile.
func (c *Census) count(ctx context.Context) (*table, error) {
	var known []*slice
	_, err := c.reader.List(ctx, storage.Query{Sources: []storage.Source{{Resource: kcp.FilteredSlices.WithVersion("v1alpha1")}}}, func(object *storage.Object) error {
		if s := readSlice(object); s != nil {
			known = append(known, s)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	t := newTable(vocabularyOf(known, c.clusterOf))
	return t, t.fill(ctx, c.reader)
}
