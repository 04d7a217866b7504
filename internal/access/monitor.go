package access

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"sync"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/klog/v2"

	"github.com/kcpedia/kcpedia/pkg/storage"
)

// policyResources are all that kcp's authorizers read.
var policyResources = [...]string{
	rbacPath + "/roles",
	rbacPath + "/rolebindings",
	rbacPath + "/clusterroles",
	rbacPath + "/clusterrolebindings",
	"/apis/core.kcp.io/v1alpha1/logicalclusters",
	"/apis/apis.kcp.io/v1alpha1/apibindings",
	"/apis/apis.kcp.io/v1alpha1/apiexports",
}

const (
	pingInterval = time.Second
	pingTimeout  = 5 * time.Second
	// watchWarmUp is how long a watch must stay open before it counts. It lets
	// a resumed one catch up, and kcp ends those that it cannot serve at once.
	watchWarmUp = time.Second
)

// monitor knows when each cluster's policy last changed on one shard.
//
// It watches the shard itself, and keeps no objects. The mirror would not do:
// a syncer can lag or die long before its streams are called stale, and the
// shard-wide policy in system:admin is not mirrored.
type monitor struct {
	shard     string
	endpoint  endpoint
	bootstrap *bootstrapPolicy

	mu sync.RWMutex
	// liveFrom is when each resource's watch counts from, or zero while it is closed.
	liveFrom [len(policyResources)]time.Time
	// answered is when the last ping that got an answer was sent.
	answered time.Time
	// silence is why the last ping got none.
	silence error
	// changedAll is the last change that any cluster may have had.
	changedAll time.Time
	changed    map[string]time.Time
}

func newMonitor(shard string, address endpoint) *monitor {
	return &monitor{shard: shard, endpoint: address, bootstrap: newBootstrapPolicy(address), changed: map[string]time.Time{}}
}

// lastChange returns when a cluster's policy may last have changed, which is now
// unless every change is being seen.
func (m *monitor) lastChange(cluster string, now time.Time) time.Time {
	m.mu.RLock()
	defer m.mu.RUnlock()
	if now.Sub(m.answered) > briefLife {
		return now
	}
	for _, from := range m.liveFrom {
		if from.IsZero() || from.After(now) {
			return now
		}
	}
	return later(m.changedAll, m.changed[cluster])
}

// unreachable returns why the shard does not answer, or nil if it may.
func (m *monitor) unreachable() error {
	m.mu.RLock()
	defer m.mu.RUnlock()
	return m.silence
}

func (m *monitor) update(change func()) {
	m.mu.Lock()
	defer m.mu.Unlock()
	change()
}

func (m *monitor) run(ctx context.Context) {
	var running sync.WaitGroup
	for i := range policyResources {
		running.Go(func() { m.follow(ctx, i) })
	}
	running.Go(func() { m.bootstrap.run(ctx) })
	wait.NonSlidingUntilWithContext(ctx, m.ping, pingInterval)
	running.Wait()
	policyWatched.DeleteLabelValues(m.shard)
}

// ping tells a quiet shard from a connection that has died without closing.
func (m *monitor) ping(ctx context.Context) {
	bounded, cancel := context.WithTimeout(ctx, pingTimeout)
	defer cancel()
	sent := time.Now()
	body, err := m.endpoint.open(bounded, http.MethodGet, "/livez/ping", nil)
	if err == nil {
		_, _ = io.Copy(io.Discard, io.LimitReader(body, 4096))
		_ = body.Close()
	} else if _, answered := errors.AsType[*httpError](err); answered {
		err = nil
	}
	if err != nil && ctx.Err() == nil && m.unreachable() == nil {
		klog.FromContext(ctx).Error(err, "The shard does not answer, so tenants see nothing of it")
	}
	m.update(func() {
		if m.silence = err; err == nil {
			m.answered = sent
		}
		maps.DeleteFunc(m.changed, func(_ string, at time.Time) bool { return sent.Sub(at) > longLife+settleTime })
	})
	watched := 0.0
	if now := time.Now(); m.lastChange("", now).Before(now) {
		watched = 1
	}
	policyWatched.WithLabelValues(m.shard).Set(watched)
}

// follow keeps one resource watched until ctx ends.
func (m *monitor) follow(ctx context.Context, resource int) {
	var version string
	var pause time.Duration
	for ctx.Err() == nil {
		began := time.Now()
		var err error
		version, err = m.watch(ctx, resource, version)
		m.update(func() { m.liveFrom[resource] = time.Time{} })
		if time.Since(began) > 10*watchWarmUp {
			pause = 0
			continue
		}
		klog.FromContext(ctx).V(2).Info("Reviews are cached only briefly while a watch fails", "resource", policyResources[resource], "err", err)
		pause = min(2*pause+250*time.Millisecond, 10*time.Second)
		select {
		case <-ctx.Done():
		case <-time.After(pause):
		}
	}
}

// watch runs one watch from a resourceVersion or, with none, from now. It
// returns the version to resume from, if there is one.
func (m *monitor) watch(ctx context.Context, resource int, version string) (string, error) {
	path := "/clusters/*" + policyResources[resource]
	if version == "" {
		bounded, cancel := context.WithTimeout(ctx, reviewTimeout)
		list, err := call[metav1.PartialObjectMetadataList](bounded, m.endpoint, path+"?limit=1", nil)
		cancel()
		if err != nil {
			return "", err
		}
		version = list.ResourceVersion
		m.note(bootstrapCluster)
	}
	query := url.Values{"watch": {"true"}, "allowWatchBookmarks": {"true"}, "resourceVersion": {version}}
	body, err := m.endpoint.open(ctx, http.MethodGet, path+"?"+query.Encode(), nil)
	if err != nil {
		return "", err
	}
	defer func() { _ = body.Close() }()
	m.update(func() { m.liveFrom[resource] = time.Now().Add(watchWarmUp) })

	for decoder := json.NewDecoder(body); ; {
		var event struct {
			Type   watch.EventType              `json:"type"`
			Object metav1.PartialObjectMetadata `json:"object"`
		}
		switch err := decoder.Decode(&event); {
		case errors.Is(err, io.EOF):
			return version, nil
		case err != nil:
			// The shard may come back from a backup, with other versions.
			return "", err
		case event.Type == watch.Error:
			return "", fmt.Errorf("the shard cannot go on from version %s", version)
		case event.Type != watch.Bookmark:
			m.note(event.Object.Annotations[storage.AnnotationCluster])
		}
		version = event.Object.ResourceVersion
	}
}

// note records a change to a cluster's policy.
func (m *monitor) note(cluster string) {
	now := time.Now()
	if cluster != bootstrapCluster && cluster != "" {
		m.update(func() { m.changed[cluster] = now })
		return
	}
	m.update(func() { m.changedAll = now })
	m.bootstrap.invalidate()
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}
