package syncer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"k8s.io/klog/v2"

	"github.com/kcpedia/kcpedia/internal/sleep"
	"github.com/kcpedia/kcpedia/internal/syncer/shard"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

// Progress says how far a syncer has come with the shards that it holds.
type Progress struct {
	// Shards is how many it holds, Streams how many they have, and Live how many
	// of those are up to date and can be written.
	Shards, Streams, Live int
	// Objects is how many objects it has read from them.
	Objects int64
	// Synced says that every stream is known and live.
	Synced bool
	// Problems says, one sentence each, what is failing or looks misspelt.
	Problems []string

	// apisKnown says that every shard that it holds has shown its APIs.
	apisKnown bool
	// logs has an entry for each of Problems.
	logs []logEntry
}

type logEntry struct {
	message       string
	keysAndValues []any
}

func (p *Progress) addProblem(problem, message string, keysAndValues ...any) {
	p.Problems, p.logs = append(p.Problems, problem), append(p.logs, logEntry{message, keysAndValues})
}

// Progress may be called at any time.
func (s *Syncer) Progress() Progress {
	known := s.sources.shards()
	shards, complete := known.urls, known.allComplete()
	s.mu.Lock()
	held, storeError := maps.Clone(s.held), s.storeError
	settled := complete && len(shards) > 0 && maps.Equal(shards, s.balanced) && s.leftToOthers == 0 && storeError == nil
	s.mu.Unlock()

	p := Progress{apisKnown: settled}
	if storeError != nil {
		p.addProblem("database: "+storeError.Error(), "Failed to use the database", "err", storeError)
	}
	for _, problem := range known.problems {
		p.addProblem(problem, "Failed to follow a source's shards", "err", problem)
	}
	for _, name := range slices.Sorted(maps.Keys(held)) {
		if session := held[name].session; session != nil {
			p.addShard(name, session)
		}
	}
	for _, name := range s.Shards {
		if _, exists := shards[name]; complete && !exists {
			names := slices.Sorted(maps.Keys(shards))
			p.addProblem(fmt.Sprintf("--shards: there is no Shard named %q: there are %v", name, names), "A name in --shards matches no Shard", "name", name, "shards", names)
		}
	}
	for _, problem := range s.patterns.problems() {
		p.addProblem(problem, "A name in the flags matches no resource", "err", problem)
	}
	p.Synced = p.apisKnown && p.Live == p.Streams
	return p
}

// addShard gives a shard at most one problem, since its streams tend to fail together.
func (p *Progress) addShard(name string, session *shard.Session) {
	p.Shards++
	p.apisKnown = p.apisKnown && session.CatalogStored()
	statuses := session.Statuses()
	slices.SortFunc(statuses, func(a, b shard.Status) int { return cmp.Compare(shard.Name(a.Stream), shard.Name(b.Stream)) })
	reported := false
	for _, status := range statuses {
		p.Streams++
		p.Objects += status.Listed + status.Events
		if status.Phase == storage.PhaseLive && !status.SinkFailing {
			p.Live++
		} else if status.Error != "" && !reported {
			resource := shard.Name(status.Stream)
			p.addProblem(fmt.Sprintf("shard %s, %s: %s", name, resource, status.Error), "Failed to sync resource", "shard", name, "resource", resource, "err", status.Error)
			reported = true
		}
	}
}

// Ready returns nil if the syncer reaches the database and knows the shards. It
// may hold none, and a shard that is down does not count.
func (s *Syncer) Ready() error {
	s.mu.Lock()
	storeError, storeReached := s.storeError, s.storeReached
	s.mu.Unlock()
	switch known := s.sources.shards(); {
	case storeError != nil:
		return storeError
	case !storeReached:
		return errors.New("the database has not answered yet")
	case !known.allComplete() && len(known.urls) == 0:
		return fmt.Errorf("the shards have not been listed: %s", cmp.Or(strings.Join(known.problems, "; "), "no answer yet"))
	}
	return nil
}

// logProgress logs each problem when it appears, and each return to being in sync.
func (s *Syncer) logProgress(ctx context.Context) {
	logger := klog.FromContext(ctx)
	var last Progress
	var patternsChecked time.Time
	for sleep.For(ctx, time.Second) {
		p := s.Progress()
		if p.apisKnown && s.patterns.hasUnmatched() && time.Since(patternsChecked) > 10*time.Second {
			if statuses, err := s.Store.Statuses(ctx); err == nil {
				s.patterns.check(statuses)
				patternsChecked = time.Now()
			}
		}
		for i, problem := range p.Problems {
			if !slices.Contains(last.Problems, problem) {
				logger.Error(nil, p.logs[i].message, p.logs[i].keysAndValues...)
			}
		}
		if p.Synced && (!last.Synced || len(p.Problems) < len(last.Problems)) {
			logger.Info("In sync", "shards", p.Shards, "streams", p.Streams)
		}
		last = p
	}
}
