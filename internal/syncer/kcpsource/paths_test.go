package kcpsource

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/kcpedia/kcpedia/internal/kcp"
	"github.com/kcpedia/kcpedia/internal/syncer/source"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

// listingStore has a list of Workspaces that stores one each second for a minute, and then ends or hangs.
type listingStore struct {
	source.Store
	start time.Time
	then  storage.Phase
}

func (listingStore) Catalog(context.Context, int64) (storage.Catalog, error) {
	return storage.Catalog{}, nil
}

func (s listingStore) Statuses(context.Context) ([]storage.StreamStatus, error) {
	var status storage.StreamStatus
	status.Stream, status.Phase = storage.Stream{Shard: "root", Resource: kcp.Workspaces.WithVersion("v1alpha1")}, storage.PhaseListing
	if status.Objects = min(int64(time.Since(s.start).Seconds()), 60); status.Objects == 60 {
		status.Phase = s.then
	}
	return []storage.StreamStatus{status}, nil
}

func TestPathsAreAwaitedForAsLongAsTheirListAdvances(t *testing.T) {
	for then, want := range map[storage.Phase]time.Duration{storage.PhaseLive: time.Minute, storage.PhaseListing: time.Minute + pathsTimeout} {
		synctest.Test(t, func(t *testing.T) {
			store := listingStore{start: time.Now(), then: then}
			awaitPaths(t.Context(), source.Env{Store: store})
			if waited := time.Since(store.start).Truncate(time.Second); waited != want {
				t.Errorf("for a list that is %s after a minute, the wait was %s and not %s", then, waited, want)
			}
		})
	}
}
