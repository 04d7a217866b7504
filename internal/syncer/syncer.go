// Package syncer mirrors every shard of a kcp into a store.
package syncer

import (
	"context"
	"errors"

	"github.com/prometheus/client_golang/prometheus"
	"k8s.io/client-go/rest"

	"github.com/kcpedia/kcpedia/pkg/storage"
)

// Config is all that a syncer needs.
type Config struct {
	Options
	// Store must have been migrated.
	Store storage.Store
	// KCP reaches the root shard. Its Host has no /clusters/ suffix, and its
	// credentials are used on every shard.
	KCP *rest.Config
	// Metrics, unless nil, is given the syncer's metrics.
	Metrics prometheus.Registerer
	// ID names this syncer in leases. It is made up if empty. A syncer takes over
	// at once the leases of an earlier one with the same ID, so no two that run
	// at the same time may share one.
	ID string
}

// Progress says how far a syncer has come with the shards that it holds.
type Progress struct {
	// Shards is how many it holds, Streams how many they have, and Live how many
	// of those are up to date.
	Shards, Streams, Live int
	// Objects is how many objects it has read from kcp.
	Objects int64
	// Synced says that every stream is known and live.
	Synced bool
	// Problems says, one sentence each, what is failing or looks misspelt.
	Problems []string
}

// Syncer mirrors the shards whose leases it holds.
type Syncer struct{}

// New checks the configuration. It connects to nothing.
func New(config Config) (*Syncer, error) { return &Syncer{}, config.Validate() }

// Run mirrors until ctx ends, then releases its leases and returns nil. It
// retries whatever is merely down, and returns an error only if the
// configuration cannot work. It logs to the logger of ctx.
func (s *Syncer) Run(ctx context.Context) error { return errors.ErrUnsupported }

// Progress may be called at any time.
func (s *Syncer) Progress() Progress { return Progress{} }
