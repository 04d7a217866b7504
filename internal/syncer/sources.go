package syncer

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"

	"github.com/kcpedia/kcpedia/internal/syncer/source"
)

type sources []source.Source

// owner returns nil for a shard that another kind of syncer has stored.
func (all sources) owner(shard string) source.Source {
	for _, from := range all {
		if from.Owns(shard) {
			return from
		}
	}
	return nil
}

// knownShards is the shards of all the sources at one moment.
type knownShards struct {
	sources sources
	urls    map[string]string
	// complete says of each source whether it has listed all its shards.
	complete []bool
	problems []string
}

func (all sources) shards() knownShards {
	known := knownShards{sources: all, urls: map[string]string{}}
	for _, from := range all {
		shards := from.Shards()
		maps.Copy(known.urls, shards.URLs)
		if known.complete = append(known.complete, shards.Complete); shards.Problem != "" {
			known.problems = append(known.problems, shards.Problem)
		}
	}
	return known
}

func (k knownShards) allComplete() bool { return !slices.Contains(k.complete, false) }

// lacks reports whether a shard's source has listed all its shards, and that one is not among them.
func (k knownShards) lacks(shard string) bool {
	_, exists := k.urls[shard]
	return !exists && k.ownerComplete(shard)
}

func (k knownShards) ownerComplete(shard string) bool {
	owner := slices.IndexFunc(k.sources, func(from source.Source) bool { return from.Owns(shard) })
	return owner >= 0 && k.complete[owner]
}

// listed returns the shards of the sources that have listed them all.
func (k knownShards) listed() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(k.urls)), func(shard string) bool { return !k.ownerComplete(shard) })
}

// CheckSource returns an error that wraps [ErrWrongSource] if the database was filled
// from other servers. Run checks that too, so this is only to find out sooner.
func (s *Syncer) CheckSource(ctx context.Context) error {
	errs := make([]error, len(s.sources))
	var group sync.WaitGroup
	for i, from := range s.sources {
		group.Go(func() { errs[i] = from.Verify(ctx) })
	}
	group.Wait()
	return errors.Join(errs...)
}
