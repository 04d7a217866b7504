package review

import (
	"context"
	"maps"
	"strings"
	"sync"

	"k8s.io/client-go/rest"
	"k8s.io/klog/v2"

	"github.com/kcpedia/kcpedia/internal/access/rbac"
	"github.com/kcpedia/kcpedia/internal/kcp"
	"github.com/kcpedia/kcpedia/internal/kcpclient"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

// Shard is all that is kept for one of kcp's shards.
type Shard struct {
	Client *kcpclient.Client

	monitor  *monitor
	reviewer *reviewer
	stop     context.CancelFunc
}

// Unreachable returns why the shard does not answer, or nil if it may.
func (s *Shard) Unreachable() error { return s.monitor.unreachable() }

// Bootstrap returns the shard's own RBAC, or nil while that is unknown. s may be nil.
func (s *Shard) Bootstrap() *rbac.Index {
	if s == nil {
		return nil
	}
	return s.monitor.bootstrap.index.Load()
}

// BootstrapTried is closed when the first read of the shard's own RBAC has ended, in success or not.
func (s *Shard) BootstrapTried() <-chan struct{} { return s.monitor.bootstrap.tried }

// Shards is the set of kcp's shards. It is a feed.Handler of root's Shards.
type Shards struct {
	// Root is used for the root shard, whose own base URL may be one that only
	// other shards can reach.
	Root *kcpclient.Client
	// FrontProxy stands for every shard when the address of Root is a front-proxy's.
	// Nothing is watched through it, so its decisions are kept for only minTTL.
	FrontProxy *Shard

	credentials kcpclient.Credentials
	maxReviews  int
	// ctx bounds the shards' goroutines.
	ctx     context.Context
	stop    context.CancelFunc
	running sync.WaitGroup

	mu     sync.RWMutex
	byName map[string]*Shard
}

// NewShards returns an empty set. root reaches the root shard at url, and its
// credentials are used on every shard, for at most maxReviews at a time.
func NewShards(url string, root *rest.Config, maxReviews int) *Shards {
	registerMetrics()
	s := &Shards{credentials: kcpclient.Static(withDeepReviews(root)), maxReviews: maxReviews, byName: map[string]*Shard{}}
	s.Root = kcpclient.New(url, s.credentials)
	s.ctx, s.stop = context.WithCancel(context.Background())
	s.FrontProxy = &Shard{Client: s.Root, monitor: newMonitor("front-proxy", s.Root)}
	s.FrontProxy.reviewer = newReviewer(s.ctx, s.FrontProxy.monitor, maxReviews)
	return s
}

// StartFrontProxy must be called once, before FrontProxy is sent any review.
func (s *Shards) StartFrontProxy() {
	s.running.Go(func() { s.FrontProxy.reviewer.dropExpired(s.ctx) })
}

// Close stops watching the shards. Nothing may be put afterwards.
func (s *Shards) Close() {
	s.stop()
	s.running.Wait()
	s.Root.Close()
}

// Get returns nil for a shard that root does not list.
func (s *Shards) Get(name string) *Shard {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return s.byName[name]
}

// All returns the shards by name.
func (s *Shards) All() map[string]*Shard {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return maps.Clone(s.byName)
}

// Put starts to watch a Shard's policy.
func (s *Shards) Put(object *storage.Object) {
	name, client := strings.Clone(object.Name), s.Root
	if name != object.Shard {
		client = kcpclient.New(kcp.ShardURL(object.Body), s.credentials)
	}
	if old := s.Get(name); old != nil && old.Client.URL() == client.URL() {
		return
	}
	s.Delete(object.Key)
	logger := klog.Background().WithValues("shard", name)
	if client != s.Root && !strings.HasPrefix(client.URL(), "https://") {
		logger.Error(nil, "Sending no reviews to a shard whose spec.baseURL is not HTTPS")
		return
	}

	ctx, stop := context.WithCancel(klog.NewContext(s.ctx, logger))
	added := &Shard{Client: client, monitor: newMonitor(name, client), stop: stop}
	added.reviewer = newReviewer(ctx, added.monitor, s.maxReviews)
	s.running.Go(func() {
		defer client.Close()
		added.monitor.run(ctx)
	})
	s.running.Go(func() { added.reviewer.dropExpired(ctx) })
	s.mu.Lock()
	defer s.mu.Unlock()
	s.byName[name] = added
}

// Delete forgets a Shard.
func (s *Shards) Delete(key storage.Key) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if old := s.byName[key.Name]; old != nil {
		old.stop()
		delete(s.byName, key.Name)
	}
}
