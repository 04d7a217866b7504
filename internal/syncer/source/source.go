// Package source is what the syncer asks of the servers that it mirrors: where their
// shards are, which APIs those serve, and in which workspaces. Leases, streams and
// the store are the same for every source.
package source

import (
	"context"
	"errors"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kcpedia/kcpedia/internal/kcpclient"
	"github.com/kcpedia/kcpedia/internal/syncer/apis"
	"github.com/kcpedia/kcpedia/internal/syncer/selection"
	"github.com/kcpedia/kcpedia/internal/syncer/stream"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

// ErrWrongSource means that the syncer has been pointed at a server that it must
// not mirror into its database.
var ErrWrongSource = errors.New("no object was changed")

type unusableError struct{ error }

func (e unusableError) Unwrap() error { return e.error }

// Unusable marks an error, unless it is nil, as one of the configuration, which no retry will mend.
func Unusable(err error) error {
	if err == nil {
		return nil
	}
	return unusableError{err}
}

// IsFinal reports whether an error is from [Unusable], or wraps [ErrWrongSource].
func IsFinal(err error) bool {
	_, unusable := errors.AsType[unusableError](err)
	return unusable || errors.Is(err, ErrWrongSource)
}

// Store is the part of the database that a source may use.
type Store interface {
	storage.Reader
	storage.SourceRegistry
}

// Env is what a syncer gives to each of its sources.
type Env struct {
	Store  Store
	Memory *stream.Memory
	// Adopt holds the IDs in --adopt-source.
	Adopt []string
	// Selects applies --resources and --exclude-resources, and notes that the resource exists.
	Selects func(schema.GroupResource, selection.Source) bool
	// Mirrors reports whether --shards allows a shard.
	Mirrors func(shard string) bool
	// Changed is to be called when Shards may return something new. It does not wait.
	Changed func()
}

// Factory makes a source. It connects to nothing.
type Factory func(Env) (Source, error)

// Source is a set of shards. No two sources of a syncer own the same name, and a
// stored shard that none owns is left as it is. All methods may be called at once.
type Source interface {
	// Run follows the shards until ctx ends. An error ends the syncer, so it retries
	// whatever is merely down.
	Run(ctx context.Context) error
	// Verify asks the servers whether they are those that filled the database, and
	// wraps [ErrWrongSource] if not. It may be called before Run, or never.
	Verify(ctx context.Context) error
	// CheckDatabase notices that the database has been given to other servers
	// meanwhile. It is called twice a second, and while it fails no shard is taken.
	CheckDatabase(ctx context.Context) error

	// Owns reports whether a shard's name is of this source's kind, whether or not it exists.
	Owns(shard string) bool
	// Shards returns what is known now. It does not wait.
	Shards() Shards
	// ConfirmGone reports whether a stored shard that complete Shards lack is to lose its objects.
	ConfirmGone(ctx context.Context, shard string) bool
	// Endpoint returns the way to mirror a shard for one term of its lease. It connects to nothing.
	Endpoint(shard, url string) Endpoint
	// Selects reports whether an API of the catalog is still to be mirrored.
	// cluster is "" for what a whole shard serves.
	Selects(shard, cluster string, api storage.API) bool
}

// Shards is the shards of one source.
type Shards struct {
	// URLs holds each shard's address by its name, which has no "/" or ",". A
	// shard's session starts again when its address changes.
	URLs map[string]string
	// Complete says that there are no others.
	Complete bool
	// Problem says in a sentence why they cannot be followed, or is empty.
	Problem string
}

// Endpoint is one shard.
type Endpoint struct {
	// Client is closed when the session ends.
	Client *kcpclient.Client
	// Forwarded says that a proxy answers for the shard. See [stream.Shard.Forwarded].
	Forwarded bool
	// HealthStream is opened before the shard has answered, so that it can say why it
	// does not. The streams of its resource also show the health of the index.
	HealthStream schema.GroupVersionResource
	// OpenFirst lists resources whose streams are opened before all others, in order.
	OpenFirst []schema.GroupResource
	// NewIndex is called once.
	NewIndex func(IndexConfig) Index
}

// IndexConfig describes an index.
type IndexConfig struct {
	Shard *stream.Shard
	// Stored is the shard's entries in the catalog.
	Stored []storage.ClusterAPIs
	// Empty says that the store has no object of the shard.
	Empty bool
	// Changed is to be called when Resolve or Health may have something new to say.
	Changed func()
}

// Index follows the APIs of one shard. [apis.Plans] does the part that all have in common.
type Index interface {
	// Run reads the shard until ctx ends.
	Run(ctx context.Context)
	// Resolve returns what has changed, or false while too little is known. The first
	// result must have every resource, since the streams of any other are deleted.
	// It is called from one goroutine, after each IndexConfig.Changed and once a second.
	Resolve(ctx context.Context) (changes apis.Changes, ok bool)
	// Health says whether the index is up to date.
	Health() apis.Health
	// Deselected reports whether a stream ends because of the flags, and not of the shard.
	Deselected(resource schema.GroupResource, identity string) bool
	// Stream says how to read a version that Resolve has returned.
	Stream(key storage.Stream, version apis.Version) Stream
}

// Stream says how to read one stream. Only Collection and Planner, or else Workspaces, are required.
type Stream struct {
	// Collection is what to list and watch. If it names a cluster, every object is that cluster's.
	Collection kcpclient.Collection
	Planner    stream.Planner
	// Workspaces is for the stream of [apis.StandInSchema], on a shard that shows no
	// LogicalClusters. It returns the workspaces by their clusters' names, and the
	// session stores a LogicalCluster for each. It is called again whenever Resolve
	// returns that resource.
	Workspaces func() map[string]Workspace

	// Await returns once the stream may start, or ctx has ended.
	Await func(ctx context.Context)
	// Prepare completes an object that is about to be stored or deleted, or returns false to leave it out.
	Prepare func(*storage.Content) bool
	// Listed is called whenever the store is found to have a complete list.
	Listed func()
}

// Workspace is what a source knows of a workspace whose LogicalCluster it cannot read.
type Workspace struct {
	// Path is empty if it is unknown, or the same as the cluster's name.
	Path string
	// Unverified says that Path is a tenant's word.
	Unverified bool
	// Phase and Created are zero if they are unknown.
	Phase   string
	Created time.Time
}
