package review

import (
	"context"
	"crypto/sha256"
	"errors"
	"maps"
	"math/rand/v2"
	"strconv"
	"sync"
	"time"

	"golang.org/x/time/rate"
	authorizationv1 "k8s.io/api/authorization/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/klog/v2"

	"github.com/kcpedia/kcpedia/internal/kcpclient"
)

const (
	// minTTL is how long any result is kept, whatever has changed.
	minTTL = 2 * time.Second
	// maxTTL is the most that a result is kept while nothing changes.
	maxTTL = 55 * time.Second
	// settleTime is how long after a change a result may still rest on the old
	// policy: kcp's authorizers read caches, some of them fed from other shards.
	// A result from that time is kept only for minTTL.
	settleTime = 10 * time.Second

	reviewTimeout = 10 * time.Second
	maxResults    = 250_000
)

// cacheKey is a digest, so that a caller cannot make the cache hold long names.
type cacheKey [sha256.Size]byte

func (r *Review) cacheKey(who *User) cacheKey {
	a := &r.Attributes
	text := append(make([]byte, 0, 256), who.Digest[:]...)
	return sha256.Sum256(AppendStrings(text, r.Cluster, strconv.FormatBool(r.Deep), a.Verb, a.Group, a.Version, a.Resource, a.Subresource, a.Namespace, a.Name))
}

// result is a review that is in flight or done.
type result struct {
	asked, expires time.Time
	// done is closed once allowed and err are set.
	done    chan struct{}
	allowed bool
	err     error
}

func (r *result) finished() bool {
	select {
	case <-r.done:
		return true
	default:
		return false
	}
}

// usable reports whether the result still counts, given the last change to what
// it depends on.
func (r *result) usable(now, lastChange time.Time) bool {
	return now.Sub(r.asked) < minTTL ||
		now.Before(r.expires) && r.asked.Sub(lastChange) > settleTime && (!r.finished() || r.err == nil)
}

// reviewer sends one shard's reviews: each at most once at a time, only so many
// at once, and none whose result it still has.
type reviewer struct {
	// ctx bounds the reviews, which outlive a caller who leaves.
	ctx     context.Context
	monitor *monitor
	slots   chan struct{}
	// logLimit keeps an outage from filling the log.
	logLimit rate.Sometimes

	mu      sync.RWMutex
	results map[cacheKey]*result
}

func newReviewer(ctx context.Context, m *monitor, maxReviews int) *reviewer {
	return &reviewer{
		ctx: ctx, monitor: m, slots: make(chan struct{}, maxReviews),
		logLimit: rate.Sometimes{Interval: time.Minute}, results: map[cacheKey]*result{},
	}
}

// cached returns a usable result, or nil.
func (r *reviewer) cached(key cacheKey, now, lastChange time.Time) *result {
	r.mu.RLock()
	defer r.mu.RUnlock()
	if kept := r.results[key]; kept != nil && kept.usable(now, lastChange) {
		return kept
	}
	return nil
}

// sendAll gets a result for as many of the reviews as it can before ctx ends.
func (r *reviewer) sendAll(ctx context.Context, who *User, queue []*Review) {
	for _, next := range queue {
		if next.result == nil {
			if next.result = r.start(ctx, who, next); next.result == nil {
				break
			}
		}
	}
	for _, sent := range queue {
		if sent.result == nil {
			continue
		}
		select {
		case <-sent.result.done:
		case <-ctx.Done():
			return
		}
	}
}

// start waits for a slot and sends a review, unless another caller has meanwhile.
// It returns nil if the shard is unreachable or ctx ends. Each caller waits for one
// slot at a time, so slots go to callers in turn however many reviews each has.
func (r *reviewer) start(ctx context.Context, who *User, review *Review) *result {
	if kept := r.cached(review.key, time.Now(), time.Now()); kept != nil || r.monitor.unreachable() != nil {
		return kept
	}
	select {
	case r.slots <- struct{}{}:
	case <-ctx.Done():
		return nil
	}

	r.mu.Lock()
	defer r.mu.Unlock()
	now := time.Now()
	if kept := r.results[review.key]; kept != nil && kept.usable(now, now) {
		<-r.slots
		return kept
	}
	for other := range r.results {
		if len(r.results) < maxResults {
			break
		}
		delete(r.results, other)
	}
	// Results that were asked for together must not expire together.
	pending := &result{asked: now, expires: now.Add(maxTTL - rand.N(maxTTL/3)), done: make(chan struct{})}
	r.results[review.key] = pending
	go func(cluster string, attributes authorizationv1.ResourceAttributes, deep bool) {
		defer func() { <-r.slots }()
		defer close(pending.done)
		switch pending.allowed, pending.err = r.send(who, cluster, attributes, deep); {
		case pending.err != nil:
			reviewsTotal.WithLabelValues(r.monitor.shard, "unanswered").Inc()
			r.logLimit.Do(func() {
				klog.FromContext(r.ctx).Error(pending.err, "Failed to get a review from kcp", "cluster", cluster)
			})
		case pending.allowed:
			reviewsTotal.WithLabelValues(r.monitor.shard, "allowed").Inc()
		default:
			reviewsTotal.WithLabelValues(r.monitor.shard, "refused").Inc()
		}
	}(review.Cluster, review.Attributes, review.Deep)
	return pending
}

func (r *reviewer) send(who *User, cluster string, attributes authorizationv1.ResourceAttributes, deep bool) (bool, error) {
	ctx, cancel := context.WithTimeout(context.WithValue(r.ctx, deepKey{}, deep), reviewTimeout)
	defer cancel()
	spec := authorizationv1.SubjectAccessReviewSpec{
		User: who.GetName(), UID: who.GetUID(), Groups: who.GetGroups(), Extra: map[string]authorizationv1.ExtraValue{},
	}
	for key, values := range who.GetExtra() {
		spec.Extra[key] = values
	}
	if attributes.Resource != "" {
		spec.ResourceAttributes = &attributes
	} else {
		// Asking for the verb access would turn away a workspace's own service accounts.
		spec.NonResourceAttributes = &authorizationv1.NonResourceAttributes{Verb: "get", Path: "/api"}
	}
	review, err := kcpclient.PostJSON(ctx, r.monitor.client, "/clusters/"+cluster+"/apis/authorization.k8s.io/v1/subjectaccessreviews",
		&authorizationv1.SubjectAccessReview{
			TypeMeta: metav1.TypeMeta{APIVersion: "authorization.k8s.io/v1", Kind: "SubjectAccessReview"},
			Spec:     spec,
		})
	if err != nil {
		return false, err
	}
	if status := review.Status; !status.Allowed && !status.Denied && status.EvaluationError != "" {
		return false, errors.New(status.EvaluationError)
	}
	return review.Status.Allowed && !review.Status.Denied, nil
}

// dropExpired runs until ctx ends.
func (r *reviewer) dropExpired(ctx context.Context) {
	wait.UntilWithContext(ctx, func(context.Context) {
		now := time.Now()
		r.mu.Lock()
		defer r.mu.Unlock()
		maps.DeleteFunc(r.results, func(_ cacheKey, kept *result) bool { return now.After(kept.expires) })
	}, time.Minute-maxTTL)
}
