// Package syncer mirrors the shards of its sources into a store.
//
// It shares the shards with other syncers by leases. For each that it holds, package
// shard runs one stream per resource, version and identity that the source finds there.
package syncer

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"os"
	"sync"
	"sync/atomic"

	"github.com/prometheus/client_golang/prometheus"
	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"
	"k8s.io/client-go/rest"

	"github.com/kcpedia/kcpedia/internal/sleep"
	"github.com/kcpedia/kcpedia/internal/syncer/exportsource"
	"github.com/kcpedia/kcpedia/internal/syncer/kcpsource"
	"github.com/kcpedia/kcpedia/internal/syncer/selection"
	"github.com/kcpedia/kcpedia/internal/syncer/source"
	"github.com/kcpedia/kcpedia/internal/syncer/stream"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

const (
	// bufferedBytes bounds the objects that have been read and not yet written.
	bufferedBytes         = 24 << 20
	maxConcurrentListEnds = 4
)

// ErrWrongSource is [source.ErrWrongSource].
var ErrWrongSource = source.ErrWrongSource

// Store is the database that a syncer fills.
type Store interface {
	storage.Store
	storage.SourceRegistry
	storage.RuleKeeper
}

// Config is all that a syncer needs.
type Config struct {
	Options
	// Store must have been migrated.
	Store Store
	// KCP, unless nil, reaches the root shard or, with APIExports, the front-proxy. Its Host has no
	// /clusters/ suffix, and its credentials are used on every shard.
	KCP *rest.Config
	// ReloadKCP, unless nil, gives new credentials when a shard refuses the last.
	// Files that KCP names are read again without it.
	ReloadKCP func(context.Context) (*rest.Config, error)
	// Sources are mirrored beside kcp, or in its place.
	Sources []source.Factory
	// Metrics, unless nil, is given the syncer's metrics.
	Metrics prometheus.Registerer
	// ID names this syncer in leases. It is made up if empty. A syncer takes over
	// at once the leases of an earlier one with the same ID, so no two that run
	// at the same time may share one.
	ID string
}

// Syncer mirrors the shards whose leases it holds.
type Syncer struct {
	Config
	sources       sources
	patterns      *patternChecker
	memory        *stream.Memory
	listEnds      *semaphore.Weighted
	commitDelay   prometheus.Histogram
	shardsChanged chan struct{}
	deriveSoon    chan struct{}
	// rules is nil until rulesDeclared is closed. rulesChanged asks for them to be applied.
	rules                       atomic.Pointer[storage.RulesInForce]
	rulesDeclared, rulesChanged chan struct{}

	mu   sync.Mutex
	held map[string]*heldShard
	// balanced is the shards as they were last shared out, and leftToOthers how
	// many of them were free and left to a less loaded syncer.
	balanced     map[string]string
	leftToOthers int
	storeError   error
	storeReached bool
}

// New checks the configuration. It connects to nothing.
func New(config Config) (*Syncer, error) {
	if config.Store == nil || config.KCP == nil && len(config.Sources) == 0 {
		return nil, errors.New("a syncer needs a store and a source")
	}
	if err := errors.Join(config.Validate(), checkHost(config.KCP)); err != nil {
		return nil, err
	}
	selected, err := selection.Parse(config.Resources, config.ExcludeResources)
	if err != nil {
		return nil, err
	}
	if config.ID == "" {
		host, _ := os.Hostname()
		config.ID = host + "-" + rand.Text()[:8]
	}

	s := &Syncer{
		Config:        config,
		patterns:      newPatternChecker(selected, config.Rules),
		memory:        stream.NewMemory(bufferedBytes),
		listEnds:      semaphore.NewWeighted(maxConcurrentListEnds),
		commitDelay:   newCommitDelay(),
		shardsChanged: make(chan struct{}, 1),
		deriveSoon:    make(chan struct{}, 1),
		rulesDeclared: make(chan struct{}),
		rulesChanged:  make(chan struct{}, 1),
		held:          map[string]*heldShard{},
	}
	if err := s.addSources(); err != nil {
		return nil, err
	}
	if config.Metrics != nil {
		if err := config.Metrics.Register(collector{s}); err != nil {
			return nil, fmt.Errorf("register the syncer's metrics: %w", err)
		}
	}
	return s, nil
}

func (s *Syncer) addSources() error {
	env := source.Env{
		Store:   s.Store,
		Memory:  s.memory,
		Adopt:   s.AdoptSources,
		Selects: s.patterns.selects,
		Mirrors: func(shard string) bool { return allowsShard(s.Shards, shard) },
		Changed: func() { sleep.Wake(s.shardsChanged) },
	}
	factories := s.Sources
	if s.KCP != nil {
		credentials := source.Reloading(s.KCP, s.ReloadKCP)
		first := kcpsource.New(s.KCP.Host, credentials)
		if exports, _ := exportsource.ParseRefs(s.APIExports); len(exports) > 0 { // They have been validated.
			first = exportsource.New(s.KCP.Host, credentials, exports)
		}
		factories = append([]source.Factory{first}, factories...)
	}
	for _, factory := range factories {
		made, err := factory(env)
		if err != nil {
			return err
		}
		s.sources = append(s.sources, made)
	}
	return nil
}

func checkHost(config *rest.Config) error {
	if config == nil {
		return nil
	}
	if u, err := url.Parse(config.Host); err != nil || u.Host == "" || u.User != nil || u.Scheme != "https" && u.Scheme != "http" {
		return errors.New("kcp's address is not a URL of the form https://host:port")
	}
	return nil
}

// Run mirrors until ctx ends, then releases its leases and returns nil. It
// retries whatever is merely down, and returns an error only if the
// configuration cannot work. It logs to the logger of ctx. Call it once.
func (s *Syncer) Run(ctx context.Context) error {
	group, ctx := errgroup.WithContext(ctx)
	for _, from := range s.sources {
		group.Go(func() error { return from.Run(ctx) })
	}
	group.Go(func() error { return s.coordinate(ctx) })
	for _, loop := range []func(context.Context){s.logProgress, s.followRules, s.applyRules, s.trimHistory, s.prepareSearches} {
		group.Go(func() error {
			loop(ctx)
			return nil
		})
	}
	return group.Wait()
}

func (s *Syncer) heldShards() map[string]*heldShard {
	s.mu.Lock()
	defer s.mu.Unlock()
	return maps.Clone(s.held)
}
