package clusters

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/klog/v2"

	"github.com/kcpedia/kcpedia/internal/kcpclient"
	"github.com/kcpedia/kcpedia/internal/kubeconfig"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

const (
	identityTimeout = 20 * time.Second
	// addressID starts the ID of a cluster that is known only by its address.
	addressID = "at:"
)

// identity tells a cluster from any other. Its id is the UID of the namespace kube-system,
// which is made once, is in every backup of etcd, and depends on no address or certificate.
type identity struct {
	id      string
	created time.Time
	// warning says why the id is only the cluster's address.
	warning string
}

func readIdentity(ctx context.Context, client *kcpclient.Client) (identity, error) {
	namespace, err := kcpclient.GetJSON[metav1.PartialObjectMetadata](ctx, client, "/api/v1/namespaces/"+metav1.NamespaceSystem)
	code := kcpclient.Status(err).Code
	mirrored := err == nil && namespace.Annotations[storage.AnnotationShard] != ""
	switch {
	case (mirrored || code != 0) && kubeconfig.IsKcpedia(ctx, client):
		return identity{}, fmt.Errorf("%s is a kcpedia, not a cluster", client.URL())
	case code == http.StatusForbidden:
		return identity{id: addressID + client.URL(), warning: "another cluster at this address would go unnoticed: allow get on the namespace kube-system"}, nil
	case code == http.StatusNotFound:
		return identity{}, fmt.Errorf("%s has no namespace kube-system, so it is no Kubernetes cluster or is still starting: for a kcp, use --kcp-kubeconfig", client.URL())
	case err != nil:
		return identity{}, err
	case namespace.UID == "":
		return identity{}, errors.New("the namespace kube-system has no UID to tell which cluster this is")
	}
	return identity{id: string(namespace.UID), created: namespace.CreationTimestamp.Time}, nil
}

// checkIdentity returns nil if the server at the cluster's address may fill its shard. It
// asks on a connection of its own, which leads where new ones do.
func (c *cluster) checkIdentity(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, identityTimeout)
	defer cancel()
	client := kcpclient.New(c.url, c.credentials)
	defer client.Close()
	found, err := readIdentity(ctx, client)
	if err != nil {
		return err
	}
	if found.id, err = c.record(ctx, storage.SourceIdentity{Name: c.shard, ID: found.id, Address: c.url}); err != nil {
		return err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.identity = found
	return nil
}

// record returns the ID under which the database takes a server for the cluster, or an error if it does not.
func (c *cluster) record(ctx context.Context, found storage.SourceIdentity) (string, error) {
	own, err := c.env.Store.SourceIdentity(ctx, c.shard)
	if errors.Is(err, storage.ErrNotFound) {
		own, err = c.env.Store.RecordSource(ctx, found, "")
	}
	sameAddress := own.Address == found.Address
	if err != nil || own.ID == found.ID || sameAddress && strings.HasPrefix(found.ID, addressID) {
		return own.ID, err
	}
	statuses, err := c.env.Store.Statuses(ctx)
	if err != nil {
		return "", err
	}
	// A name is free again once the cluster that had it has been removed.
	inUse := slices.ContainsFunc(statuses, func(s storage.StreamStatus) bool { return s.Stream.Shard == c.shard && s.Objects > 0 })
	if !inUse || slices.Contains(c.env.Adopt, found.ID) || sameAddress && strings.HasPrefix(own.ID, addressID) {
		klog.FromContext(ctx).Info("Recording another ID for a cluster, whose objects will be listed again", "from", own.ID, "to", found.ID)
		if own, err = c.env.Store.RecordSource(ctx, found, own.ID); err != nil || own.ID == found.ID {
			return own.ID, err
		}
	}
	return "", fmt.Errorf("the database has another cluster under the name %s (ID %s, first seen at %s) than the one at %s (ID %s): correct the kubeconfig, "+
		"choose another name, or add --adopt-source=%[5]s to replace that one's objects", c.Name, own.ID, own.Address, found.Address, found.ID)
}
