package access

import (
	"context"
	"maps"
	"net/http"
	"strings"
	"sync"

	"k8s.io/klog/v2"

	"github.com/kcpedia/kcpedia/internal/kcp"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

// shard is all that the policy keeps for one of kcp's shards.
type shard struct {
	endpoint endpoint
	monitor  *monitor
	reviewer *reviewer
	stop     context.CancelFunc
}

// shardSet is a feed.Handler of root's Shards.
type shardSet struct {
	// root is used for the root shard, whose own base URL may be one that only
	// other shards can reach.
	root endpoint
	// client is for the other shards.
	client     *http.Client
	maxReviews int

	// ctx bounds the shards' goroutines. It is set before the first Put.
	ctx     context.Context
	running sync.WaitGroup

	mu     sync.RWMutex
	byName map[string]*shard
}

// get returns nil for a shard that root does not list.
func (s *shardSet) get(name string) *shard {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return s.byName[name]
}

func (s *shardSet) all() map[string]*shard {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return maps.Clone(s.byName)
}

func (s *shardSet) Put(object *storage.Object) {
	address := endpoint{url: strings.TrimRight(kcp.ShardURL(object.Body), "/"), client: s.client}
	if object.Name == object.Shard {
		address = s.root
	}
	if old := s.get(object.Name); old != nil && old.endpoint == address {
		return
	}
	s.Delete(object.Key)
	logger := klog.FromContext(s.ctx).WithValues("shard", object.Name)
	if address != s.root && !strings.HasPrefix(address.url, "https://") {
		logger.Error(nil, "No review is sent to a shard whose spec.baseURL is not HTTPS")
		return
	}

	ctx, stop := context.WithCancel(klog.NewContext(s.ctx, logger))
	added := &shard{endpoint: address, monitor: newMonitor(strings.Clone(object.Name), address), stop: stop}
	added.reviewer = newReviewer(ctx, address, added.monitor, s.maxReviews)
	s.running.Go(func() { added.monitor.run(ctx) })
	s.running.Go(func() { added.reviewer.sweep(ctx) })
	s.mu.Lock()
	defer s.mu.Unlock()
	s.byName[strings.Clone(object.Name)] = added
}

func (s *shardSet) Delete(key storage.Key) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if old := s.byName[key.Name]; old != nil {
		old.stop()
		delete(s.byName, key.Name)
	}
}
