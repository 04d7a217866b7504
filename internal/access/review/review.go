// Package review sends SubjectAccessReviews to kcp's shards, and keeps each
// decision for as long as the policy behind it is known to be unchanged.
package review

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"maps"
	"slices"
	"sync"
	"time"

	authorizationv1 "k8s.io/api/authorization/v1"
	"k8s.io/apiserver/pkg/authentication/user"
)

// All the reviews of one call of [Ask] have batchTimeout, and timePerReview more for
// each, up to maxBatchTimeout.
const (
	batchTimeout    = 20 * time.Second
	timePerReview   = 5 * time.Millisecond
	maxBatchTimeout = 2 * time.Minute
)

// Decision is what came of a review.
type Decision int

// The decisions.
const (
	Unanswered Decision = iota
	Refused
	Allowed
)

// User is whom reviews ask about.
type User struct {
	user.Info
	// Digest covers all of Info.
	Digest [sha256.Size]byte
}

// NewUser digests an identity, which must not change afterwards.
func NewUser(info user.Info) *User {
	text := AppendStrings(AppendStrings(make([]byte, 0, 512), info.GetName(), info.GetUID()), info.GetGroups()...)
	extra := info.GetExtra()
	for _, key := range slices.Sorted(maps.Keys(extra)) {
		text = AppendStrings(AppendStrings(text, key), extra[key]...)
	}
	return &User{Info: info, Digest: sha256.Sum256(text)}
}

// AppendStrings appends a list of strings such that no other list gives the same bytes.
func AppendStrings(dst []byte, values ...string) []byte {
	dst = binary.AppendUvarint(dst, uint64(len(values)))
	for _, value := range values {
		dst = append(binary.AppendUvarint(dst, uint64(len(value))), value...)
	}
	return dst
}

// Place is a logical cluster on its shard. The shard is nil if root does not list it.
type Place struct {
	Cluster string
	Shard   *Shard
}

// Review is one SubjectAccessReview in one cluster.
type Review struct {
	Place
	// Attributes with no resource ask whether the user may enter the cluster, that
	// is, read its discovery.
	Attributes authorizationv1.ResourceAttributes
	// Exporter exports the resource, so its maximal permission policy has a say.
	// It is zero for a resource that is not bound.
	Exporter Place
	// Deep asks only the cluster's roles, and not whether the user may enter it. kcp
	// asks an export's maximal permission policy in this way.
	Deep bool
	// Decision is set by [Ask].
	Decision Decision

	key    cacheKey
	result *result
}

// Ask sets the decision of each review, from the cache or from its shard.
func Ask(ctx context.Context, who *User, reviews []Review) {
	now := time.Now()
	missing := map[*Shard][]*Review{}
	for i := range reviews {
		r := &reviews[i]
		if r.Shard == nil {
			continue
		}
		r.key = r.cacheKey(who)
		r.result = r.Shard.reviewer.cached(r.key, now, r.lastChange(now))
		if r.result == nil || !r.result.finished() {
			missing[r.Shard] = append(missing[r.Shard], r)
		}
	}
	if len(missing) > 0 {
		ctx, cancel := context.WithTimeout(ctx, min(batchTimeout+time.Duration(len(reviews))*timePerReview, maxBatchTimeout))
		defer cancel()
		var shards sync.WaitGroup
		for s, queue := range missing {
			shards.Go(func() { s.reviewer.sendAll(ctx, who, queue) })
		}
		shards.Wait()
	}
	for i := range reviews {
		switch r := &reviews[i]; {
		case r.result == nil || !r.result.finished() || r.result.err != nil:
			r.Decision = Unanswered
		case r.result.allowed:
			r.Decision = Allowed
		default:
			r.Decision = Refused
		}
	}
}

// AskOne is [Ask] for one review.
func AskOne(ctx context.Context, who *User, one Review) Decision {
	reviews := []Review{one}
	Ask(ctx, who, reviews)
	return reviews[0].Decision
}

// lastChange returns when anything that decides the review may last have changed.
func (r *Review) lastChange(now time.Time) time.Time {
	last := r.Shard.monitor.lastChange(r.Cluster, now)
	switch {
	case r.Exporter.Cluster == "":
		return last
	case r.Exporter.Shard == nil:
		return now
	}
	return later(last, r.Exporter.Shard.monitor.lastChange(r.Exporter.Cluster, now))
}
