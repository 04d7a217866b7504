package access

import (
	"context"
	"crypto/sha256"
	"errors"
	"maps"
	"math/rand/v2"
	"sync"
	"time"

	"golang.org/x/time/rate"
	authorizationv1 "k8s.io/api/authorization/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/klog/v2"
)

const (
	// briefLife is how long any answer is kept, whatever has changed.
	briefLife = 2 * time.Second
	// longLife is the most that an answer is kept while nothing changes.
	longLife = 55 * time.Second
	// settleTime is how long after a change an answer may still rest on the old
	// policy: kcp's authorizers read caches, some of them fed from other shards.
	// An answer from that time is kept only briefly.
	settleTime = 10 * time.Second

	reviewTimeout = 10 * time.Second
	maxAnswers    = 250_000
)

// question is what one SubjectAccessReview asks of one cluster. With no resource
// it asks whether the caller may enter, that is, read the cluster's discovery.
type question struct {
	cluster    string
	attributes authorizationv1.ResourceAttributes
}

// answerKey is a digest, so that a caller cannot make the cache hold long names.
type answerKey [sha256.Size]byte

func (q *question) key(who *identity) answerKey {
	a := &q.attributes
	text := append(make([]byte, 0, 256), who.digest[:]...)
	return sha256.Sum256(appendText(text, q.cluster, a.Verb, a.Group, a.Version, a.Resource, a.Subresource, a.Namespace, a.Name))
}

// answer is a review that is in flight or done.
type answer struct {
	asked, expires time.Time
	// done is closed once allowed and err are set.
	done    chan struct{}
	allowed bool
	err     error
}

func (a *answer) finished() bool {
	select {
	case <-a.done:
		return true
	default:
		return false
	}
}

// usable reports whether the answer still counts, given the last change to what
// it depends on.
func (a *answer) usable(now, lastChange time.Time) bool {
	return now.Sub(a.asked) < briefLife ||
		now.Before(a.expires) && a.asked.Sub(lastChange) > settleTime && (!a.finished() || a.err == nil)
}

// reviewer sends one shard's reviews: each at most once at a time, only so many
// at once, and none whose answer it still has.
type reviewer struct {
	// ctx bounds the reviews, which outlive a caller who leaves.
	ctx      context.Context
	endpoint endpoint
	monitor  *monitor
	slots    chan struct{}
	// complaints keeps an outage from filling the log.
	complaints rate.Sometimes

	mu      sync.RWMutex
	answers map[answerKey]*answer
}

func newReviewer(ctx context.Context, address endpoint, m *monitor, maxReviews int) *reviewer {
	return &reviewer{
		ctx: ctx, endpoint: address, monitor: m, slots: make(chan struct{}, maxReviews),
		complaints: rate.Sometimes{Interval: time.Minute}, answers: map[answerKey]*answer{},
	}
}

// cached returns a usable answer, or nil.
func (r *reviewer) cached(key answerKey, now, lastChange time.Time) *answer {
	r.mu.RLock()
	defer r.mu.RUnlock()
	if a := r.answers[key]; a != nil && a.usable(now, lastChange) {
		return a
	}
	return nil
}

// start waits for a slot and sends a review, unless another caller has meanwhile.
// Each caller waits for one slot at a time, so slots go to callers in turn
// however many questions each has.
func (r *reviewer) start(ctx context.Context, who *identity, q *question, key answerKey) (*answer, error) {
	if a := r.cached(key, time.Now(), time.Now()); a != nil {
		return a, nil
	}
	if err := r.monitor.unreachable(); err != nil {
		return nil, err
	}
	select {
	case r.slots <- struct{}{}:
	case <-ctx.Done():
		return nil, ctx.Err()
	}

	r.mu.Lock()
	defer r.mu.Unlock()
	now := time.Now()
	if a := r.answers[key]; a != nil && a.usable(now, now) {
		<-r.slots
		return a, nil
	}
	for other := range r.answers {
		if len(r.answers) < maxAnswers {
			break
		}
		delete(r.answers, other)
	}
	// Answers that were asked for together must not expire together.
	a := &answer{asked: now, expires: now.Add(longLife - rand.N(longLife/3)), done: make(chan struct{})}
	r.answers[key] = a
	go func(q question) {
		defer func() { <-r.slots }()
		defer close(a.done)
		switch a.allowed, a.err = r.send(who, q); {
		case a.err != nil:
			reviewsTotal.WithLabelValues(r.monitor.shard, "unanswered").Inc()
			r.complaints.Do(func() { klog.FromContext(r.ctx).Error(a.err, "A review got no answer", "cluster", q.cluster) })
		case a.allowed:
			reviewsTotal.WithLabelValues(r.monitor.shard, "allowed").Inc()
		default:
			reviewsTotal.WithLabelValues(r.monitor.shard, "refused").Inc()
		}
	}(*q)
	return a, nil
}

func (r *reviewer) send(who *identity, q question) (bool, error) {
	ctx, cancel := context.WithTimeout(r.ctx, reviewTimeout)
	defer cancel()
	spec := authorizationv1.SubjectAccessReviewSpec{
		User: who.GetName(), UID: who.GetUID(), Groups: who.GetGroups(),
		Extra: make(map[string]authorizationv1.ExtraValue, len(who.extra)),
	}
	for key, values := range who.extra {
		spec.Extra[key] = values
	}
	if q.attributes.Resource != "" {
		spec.ResourceAttributes = &q.attributes
	} else {
		// Asking for the verb access would turn away a workspace's own service accounts.
		spec.NonResourceAttributes = &authorizationv1.NonResourceAttributes{Verb: "get", Path: "/api"}
	}
	review, err := call(ctx, r.endpoint, "/clusters/"+q.cluster+"/apis/authorization.k8s.io/v1/subjectaccessreviews",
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

// sweep drops expired answers until ctx ends.
func (r *reviewer) sweep(ctx context.Context) {
	wait.UntilWithContext(ctx, func(context.Context) {
		now := time.Now()
		r.mu.Lock()
		defer r.mu.Unlock()
		maps.DeleteFunc(r.answers, func(_ answerKey, a *answer) bool { return now.After(a.expires) })
	}, time.Minute-longLife)
}
