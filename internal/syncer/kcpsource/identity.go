package kcpsource

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/klog/v2"

	"github.com/kcpedia/kcpedia/internal/kcp"
	"github.com/kcpedia/kcpedia/internal/kcpclient"
	"github.com/kcpedia/kcpedia/internal/kubeconfig"
	"github.com/kcpedia/kcpedia/internal/syncer/source"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

const (
	// logicalClusterName is the name of every LogicalCluster.
	logicalClusterName = "cluster"
	// unknownID stands for that of a kcp whose root workspace was never mirrored.
	unknownID = "unknown"
	// maxWitnesses is how many of a shard's stored workspaces it is asked for.
	maxWitnesses = 100

	identityTimeout = 20 * time.Second
	// rootPatience is how long another shard's check waits for the root shard.
	rootPatience = 2 * time.Second
)

// identityGuard keeps one kcp's objects from being replaced by another's.
//
// A kcp's identity is the UID of its root workspace's LogicalCluster. That is made
// once, is part of every backup of etcd, and depends on no address or certificate.
// It is checked again on each new connection to a shard, since a kcp can be
// replaced under a running syncer.
type identityGuard struct {
	store       source.Store
	host        string
	credentials kcpclient.Credentials
	adopt       []string
	// refusal gets the first error that wraps [source.ErrWrongSource].
	refusal chan error
	// accepted holds one value, and is the lock on it: the ID of the kcp that is
	// being mirrored, or "" until one has answered.
	accepted chan string
}

func newIdentityGuard(env source.Env, host string, credentials kcpclient.Credentials) *identityGuard {
	g := &identityGuard{
		store: env.Store, host: host, credentials: credentials, adopt: env.Adopt,
		refusal: make(chan error, 1), accepted: make(chan string, 1),
	}
	g.accepted <- ""
	return g
}

// awaitRefusal returns nil when ctx ends.
func (g *identityGuard) awaitRefusal(ctx context.Context) error {
	select {
	case err := <-g.refusal:
		return err
	case <-ctx.Done():
		return nil
	}
}

func (g *identityGuard) refuse(reason error) error {
	err := fmt.Errorf("%w; %w", reason, source.ErrWrongSource)
	select {
	case g.refusal <- err:
	default:
	}
	return err
}

// client returns a client that believes a shard only while it is the database's kcp's.
func (g *identityGuard) client(shard, url string) *kcpclient.Client {
	return kcpclient.NewGuarded(url, g.credentials, func(ctx context.Context) error {
		if shard == kcp.RootShard {
			return g.checkRoot(ctx, identityTimeout)
		}
		rootErr := g.checkRoot(ctx, rootPatience)
		if rootErr == nil || errors.Is(rootErr, source.ErrWrongSource) {
			return rootErr
		}
		// A root shard that is down must hold up no other.
		stored, found, err := g.findWitness(ctx, shard, url)
		if err == nil && stored && !found {
			return fmt.Errorf("the shard has none of the workspaces that were mirrored from it, and waits for the root shard to vouch for it: %w", rootErr)
		}
		return err
	})
}

// checkRoot asks on a connection of its own, which leads where new ones do.
func (g *identityGuard) checkRoot(ctx context.Context, patience time.Duration) error {
	root := kcpclient.New(g.host, g.credentials)
	defer root.Close()
	asking, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	cluster, err := root.Get(asking, rootClusters.ObjectPath(logicalClusterName))
	if err != nil {
		return fmt.Errorf("get the root workspace, to tell which kcp this is: %w", err)
	}
	if strings.Contains(string(cluster), storage.AnnotationShard) && kubeconfig.IsKcpedia(asking, root) {
		return g.refuse(kubeconfig.IsKcpediaError(g.host))
	}
	id := uidOf(cluster)
	if id == "" {
		return errors.New("the root workspace has no UID to tell which kcp this is")
	}
	return g.holdingLock(ctx, func(ctx context.Context, accepted *string) error {
		if id == *accepted {
			return nil
		}
		err := g.bind(ctx, root, id, slices.Contains(g.adopt, id))
		if err == nil {
			*accepted = id
		}
		return err
	})
}

// checkDatabase notices that another syncer has adopted another kcp, or that the
// database has been replaced by another kcp's.
func (g *identityGuard) checkDatabase(ctx context.Context) error {
	return g.holdingLock(ctx, func(ctx context.Context, accepted *string) error {
		if *accepted == "" {
			return nil
		}
		root := kcpclient.New(g.host, g.credentials)
		defer root.Close()
		return g.bind(ctx, root, *accepted, false)
	})
}

func (g *identityGuard) holdingLock(ctx context.Context, work func(ctx context.Context, accepted *string) error) error {
	ctx, cancel := context.WithTimeout(ctx, identityTimeout)
	defer cancel()
	select {
	case accepted := <-g.accepted:
		defer func() { g.accepted <- accepted }()
		return work(ctx, &accepted)
	case <-ctx.Done():
		return ctx.Err()
	}
}

// bind returns nil once the database records the kcp with an ID as its own.
func (g *identityGuard) bind(ctx context.Context, root *kcpclient.Client, id string, adopt bool) error {
	own, err := g.store.SourceIdentity(ctx, kcp.SourceName)
	if errors.Is(err, storage.ErrNotFound) {
		if own.ID, err = g.originOfRows(ctx, root, id); err == nil && own.ID == id {
			own, err = g.store.RecordSource(ctx, storage.SourceIdentity{Name: kcp.SourceName, ID: id, Address: g.host}, "")
		}
	}
	if exports := kcp.MirroredExports(own.ID); err == nil && exports != nil {
		return g.refuse(fmt.Errorf("the database mirrors the APIExports %v, and cannot hold a whole kcp: add --api-export, or use another --database", exports))
	}
	if err == nil && own.ID != id && adopt {
		klog.FromContext(ctx).Info("Adopting another kcp, whose objects will replace all that are mirrored", "from", own.ID, "to", id)
		own, err = g.store.RecordSource(ctx, storage.SourceIdentity{Name: kcp.SourceName, ID: id, Address: g.host}, own.ID)
	}
	if err != nil || own.ID == id {
		return err
	}
	mirrored := "ID " + own.ID
	if own.Address != "" {
		mirrored += ", first seen at " + own.Address
	}
	return g.refuse(fmt.Errorf("the database mirrors another kcp (%s) than the one at %s (ID %s): correct --kcp-kubeconfig, use another --database, "+
		"or add --adopt-source=%[3]s to delete all that is mirrored and mirror this one", mirrored, g.host, id))
}

// originOfRows returns the ID of the kcp that filled a database which records none,
// as one of v0.1.0 does not. An empty database belongs to the kcp that asks.
func (g *identityGuard) originOfRows(ctx context.Context, root *kcpclient.Client, asking string) (string, error) {
	stored, err := g.store.Get(ctx, storage.Key{Resource: rootClusters.Resource, Cluster: kcp.RootCluster, Name: logicalClusterName})
	if err == nil {
		return uidOf(stored.Body), nil
	} else if !errors.Is(err, storage.ErrNotFound) {
		return "", err
	}

	// The syncers' --shards left the root shard out.
	statuses, err := g.store.Statuses(ctx)
	if err != nil {
		return "", err
	}
	shards := sets.New[string]()
	for _, status := range statuses {
		if kcp.IsShardName(status.Stream.Shard) && status.Stream.Resource == rootClusters.Resource && status.Objects > 0 {
			shards.Insert(status.Stream.Shard)
		}
	}
	var unanswered error
	for _, name := range sets.List(shards) {
		url, found := g.host, false
		shard, err := root.Get(ctx, rootShards.ObjectPath(name))
		if err == nil {
			if name != kcp.RootShard {
				url = kcp.ShardURL(shard)
			}
			_, found, err = g.findWitness(ctx, name, url)
		}
		if found {
			return asking, nil
		} else if err != nil && kcpclient.Status(err).Code != http.StatusNotFound {
			unanswered = fmt.Errorf("ask shard %s whether the database's objects came from it: %w", name, err)
		}
	}
	if len(shards) == 0 {
		return asking, nil
	}
	return unknownID, unanswered
}

// findWitness reports whether any workspace of a shard is stored, and whether the
// server at a URL has one of those with the same UID.
func (g *identityGuard) findWitness(ctx context.Context, shard, url string) (stored, found bool, err error) {
	ctx, cancel := context.WithTimeout(ctx, identityTimeout)
	defer cancel()
	client := kcpclient.New(url, g.credentials)
	defer client.Close()
	onShard := storage.Source{Resource: rootClusters.Resource, Filter: storage.Filter{Shards: []storage.SetTerm{{Values: []string{shard}}}}}
	_, err = g.store.List(ctx, storage.Query{Sources: []storage.Source{onShard}, Limit: maxWitnesses}, func(witness *storage.Object) error {
		if stored = true; found {
			return nil
		}
		cluster, err := client.Get(ctx, kcpclient.Collection{Cluster: witness.Cluster, Resource: witness.Resource}.ObjectPath(witness.Name))
		// kcp refuses some requests in a workspace that it does not have.
		if code := kcpclient.Status(err).Code; code == http.StatusNotFound || code == http.StatusForbidden {
			return nil
		}
		found = err == nil && uidOf(cluster) == uidOf(witness.Body)
		return err
	})
	return stored, found, err
}

func uidOf(object []byte) string { return gjson.GetBytes(object, "metadata.uid").Str }
