package kcppolicy

import (
	"context"
	"crypto/sha256"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kcpedia/kcpedia/internal/access"
	"github.com/kcpedia/kcpedia/internal/access/review"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

// An open watch ends when its caller's grants change. A change that falls between
// a list and its watch, or between two watches, would go unnoticed, and leave an
// informer without a workspace's objects for good. So the policy remembers the
// grants under which it last served each read.

const (
	// servedTTL is as long as a tenant can wait before resuming.
	servedTTL = 15 * time.Minute
	maxServed = 100_000
)

type digest [sha256.Size]byte

// served is how a caller's read was last answered.
type served struct {
	verb   string
	grants digest
	// since is the oldest revision that was served under no other grants.
	since int64
}

// readKey is the same for a list and for the watch that follows it.
func (v *tenantView) readKey(read access.Read) digest {
	text := review.AppendStrings(slices.Clone(v.who.Digest[:]), v.scope.String(), read.Namespace, read.Workspace, read.Name)
	for _, resource := range read.Resources {
		text = review.AppendStrings(text, resource.Group, resource.Resource)
	}
	return sha256.Sum256(text)
}

func (g *grantSet) digest(read access.Read) digest {
	hash := sha256.New()
	var text []byte
	for _, resource := range read.Resources {
		for _, grant := range g.rows[resource] {
			text = review.AppendStrings(text[:0], grant.Cluster, grant.Namespace, grant.Name)
			hash.Write(text)
		}
		hash.Write([]byte{0})
	}
	return digest(hash.Sum(nil))
}

func (v *tenantView) lastServed(read access.Read) (served, bool) {
	value, _ := v.policy.served.Get(v.readKey(read))
	last, ok := value.(served)
	return last, ok
}

// entering stands for the workspaces that a caller may enter, which are remembered like any read.
var entering = access.Read{Verb: "access", Resources: []schema.GroupResource{access.Scopes}}

// entries returns the visible workspaces as the grants of [entering].
func entries(visible *access.Visible, candidates []candidate) *grantSet {
	granted := &grantSet{rows: map[schema.GroupResource]storage.Allowlist{}}
	for i := range candidates {
		if c := &candidates[i]; visible.Workspace(c.Cluster) {
			granted.rows[access.Scopes] = append(granted.rows[access.Scopes], storage.Grant{Cluster: c.Cluster})
			granted.revision = max(granted.revision, c.revision)
		}
	}
	return granted
}

// begin serves a read afresh if the revision is 0, and otherwise resumes it.
func (v *tenantView) begin(ctx context.Context, read access.Read, granted *grantSet, revision int64) error {
	if revision == 0 {
		return v.remember(ctx, read, granted)
	}
	return v.resume(ctx, read, granted, revision)
}

// remember records that a read is about to be served afresh.
func (v *tenantView) remember(ctx context.Context, read access.Read, granted *grantSet) error {
	now := served{verb: read.Verb, grants: granted.digest(read)}
	switch last, ok := v.lastServed(read); {
	case ok && last.grants == now.grants:
		now.since = last.since
	case ok:
		head, err := v.policy.reader.Head(ctx)
		if err != nil {
			return access.MirrorUnavailable(ctx, err)
		}
		now.since = head.Revision
	default:
		now.since = granted.revision
	}
	v.policy.served.Add(v.readKey(read), now, servedTTL)
	return nil
}

// resume returns 410 unless a watch from a revision carries on what was served then.
func (v *tenantView) resume(ctx context.Context, read access.Read, granted *grantSet, revision int64) error {
	now := served{verb: read.Verb, grants: granted.digest(read)}
	last, ok := v.lastServed(read)
	if !ok {
		// Another replica served it, so only the mirror can tell of a newer grant.
		last = served{grants: now.grants, since: granted.revision}
	}
	unchanged := last.grants == now.grants
	if !unchanged && last.verb != read.Verb {
		// A caller may be allowed to list more than to watch, or less.
		listed := read
		listed.Verb = last.verb
		unchanged = v.grants(ctx, listed).digest(read) == last.grants
	}
	if !unchanged || revision < last.since {
		return access.ErrChanged
	}
	now.since = last.since
	v.policy.served.Add(v.readKey(read), now, servedTTL)
	return nil
}

// keepServed keeps the memory of a read alive while its watch is open.
func (v *tenantView) keepServed(key digest, read access.Read, granted *grantSet) {
	last, ok := v.policy.served.Get(key)
	if !ok {
		last = served{verb: read.Verb, grants: granted.digest(read), since: granted.revision}
	}
	v.policy.served.Add(key, last, servedTTL)
}
