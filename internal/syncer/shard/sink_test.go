package shard

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"

	"golang.org/x/sync/semaphore"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kcpedia/kcpedia/internal/kcp"
	"github.com/kcpedia/kcpedia/internal/syncer/source"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

// recorder is a store that keeps its batches, and fails each with err.
type recorder struct {
	storage.Store
	batches []storage.Batch
	err     error
}

func (r *recorder) Apply(_ context.Context, _ storage.Lease, batch storage.Batch) error {
	r.batches = append(r.batches, batch)
	return r.err
}

func newSink(store *recorder) sink {
	return sink{
		Session: New(Config{Store: store, ListEnds: semaphore.NewWeighted(1)}),
		stream:  storage.Stream{Resource: kcp.Roles.WithVersion("v1")},
		reading: source.Stream{Prepare: func(c *storage.Content) bool { return source.PrepareKCP(c, kcp.Roles) }},
	}
}

func batchOf(cluster, body string) storage.Batch {
	content := &storage.Content{}
	content.Cluster, content.Body = cluster, []byte(body)
	return storage.Batch{Ops: []storage.Op{{Content: content}}}
}

func TestASystemClustersEventStoresOnlyItsCheckpoint(t *testing.T) {
	store := &recorder{}
	s, event := newSink(store), batchOf("system:admin", "{}")
	event.Checkpoint = "next"
	if err := errors.Join(s.Apply(t.Context(), batchOf("system:admin", "{}")), s.Apply(t.Context(), event)); err != nil {
		t.Fatal(err)
	}
	if got := store.batches; len(got) != 1 || len(got[0].Ops) != 0 || got[0].Checkpoint != "next" || got[0].Part.Stream != s.stream {
		t.Errorf("the store got %+v", got)
	}
}

func TestOnlyALostLeaseEndsTheSession(t *testing.T) {
	for err, ends := range map[error]bool{storage.ErrUnavailable: false, fmt.Errorf("write: %w", storage.ErrLeaseLost): true} {
		s, ended := newSink(&recorder{err: err}), false
		s.stop = func(error) { ended = true }
		if got := s.Apply(t.Context(), batchOf("c1", "{}")); !errors.Is(got, err) || ended != ends {
			t.Errorf("%v: got %v, and the session ended: %t", err, got, ended)
		}
	}
}

func TestOnlyALargeBatchThatIsCommittedIsAnnounced(t *testing.T) {
	for _, c := range []struct {
		objects   int
		err       error
		announced bool
	}{{largeBatch - 1, nil, false}, {largeBatch, nil, true}, {largeBatch, storage.ErrUnavailable, false}} {
		s, announced := newSink(&recorder{err: c.err}), false
		s.LargeBatchCommitted = func() { announced = true }
		err := s.Apply(t.Context(), storage.Batch{Ops: slices.Repeat(batchOf("c1", "{}").Ops, c.objects)})
		if !errors.Is(err, c.err) || announced != c.announced {
			t.Errorf("%+v: got %v, and it was announced: %t", c, err, announced)
		}
	}
}

func TestStreamsAreOpenedInTheSourcesOrder(t *testing.T) {
	var streams []storage.Stream
	for _, resource := range []schema.GroupResource{{Resource: "configmaps"}, kcp.Workspaces, kcp.APIBindings} {
		streams = append(streams, storage.Stream{Resource: resource.WithVersion("v1")})
	}
	s := New(Config{Endpoint: source.Endpoint{OpenFirst: []schema.GroupResource{kcp.APIBindings, kcp.Workspaces}}})
	slices.SortFunc(streams, s.openingOrder)
	if got := Name(streams[0]) + " " + Name(streams[1]) + " " + Name(streams[2]); got != "apibindings.v1.apis.kcp.io workspaces.v1.tenancy.kcp.io configmaps.v1" {
		t.Errorf("got %s", got)
	}
}
