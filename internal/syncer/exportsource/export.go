package exportsource

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kcpedia/kcpedia/internal/kcp"
	"github.com/kcpedia/kcpedia/internal/kcpclient"
	"github.com/kcpedia/kcpedia/internal/syncer/apis"
	"github.com/kcpedia/kcpedia/internal/syncer/source"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

// schemasMaxAge is how long the schemas that an export names are kept. They never
// change, but one can be deleted and made again.
const schemasMaxAge = 30 * time.Second

// export follows one APIExport and its endpoint slices.
type export struct {
	kcp.MirroredExport
	*provider
	// version is that in which the workspace prefers to serve APIExports.
	version string
	// schemas and schemasRead belong to poll. A schema that does not exist is nil.
	schemas     map[string]*resourceSchema
	schemasRead time.Time

	mu sync.Mutex
	// offer is nil until the first poll has succeeded. It is replaced only when it differs.
	offer   *offer
	failure apis.Failure
	// named holds the URL of each endpoint that kcp names now, by its shard.
	named map[string]string
	// incomplete says why kcp may have other endpoints.
	incomplete string
	leavers    map[string]*leaver
}

// offer is what an export's virtual workspace serves. It is immutable.
type offer struct {
	// resources holds nil for a resource whose schema does not exist.
	resources map[schema.GroupResource]*resourceSchema
	// claims holds the identity of each claimed resource, which is empty for a built-in.
	claims map[schema.GroupResource]string
}

// collection goes by the workspace's path, so that another workspace at that path is noticed.
func (e *export) collection(resource schema.GroupResource, version string) kcpclient.Collection {
	return kcpclient.Collection{Cluster: e.Workspace, Resource: resource.WithVersion(version)}
}

func (p *provider) findExport(ctx context.Context, ref Ref) (*export, error) {
	served, err := discover(ctx, p.proxy, ref.Workspace, []schema.GroupResource{kcp.APIExports})
	if err != nil || served[kcp.APIExports] == nil {
		return nil, fmt.Errorf("find the APIExport %s: %w", ref, cmp.Or(err, errNotKCP))
	}
	e := &export{
		MirroredExport: kcp.MirroredExport{Workspace: ref.Workspace, Name: ref.Name},
		provider:       p, version: served[kcp.APIExports][0].Version, leavers: map[string]*leaver{},
	}
	object, err := p.proxy.Get(ctx, e.collection(kcp.APIExports, e.version).ObjectPath(e.Name))
	if kcpclient.Status(err).Code == http.StatusNotFound {
		var names []string
		_, _ = p.proxy.List(ctx, e.collection(kcp.APIExports, e.version), 20, "", func(item []byte) error {
			names = append(names, gjson.GetBytes(item, "metadata.name").String())
			return nil
		})
		return nil, source.Unusable(fmt.Errorf("--api-export: the workspace %s has no APIExport named %s: it has %v", ref.Workspace, ref.Name, names))
	} else if err != nil {
		return nil, fmt.Errorf("get the APIExport %s: %w", ref, err)
	}
	if e.Cluster, e.Identity = identify(object); e.Cluster == "" || e.Identity == "" {
		return nil, fmt.Errorf("kcp has not yet given the APIExport %s an identity", ref)
	}
	if kcp.IsSystemCluster(e.Cluster) || !isPath(e.Cluster) {
		return nil, source.Unusable(fmt.Errorf("--api-export: %s is in the cluster %q, which cannot be mirrored", ref, e.Cluster))
	}
	return e, nil
}

func identify(export []byte) (cluster, identity string) {
	return strings.Clone(annotation(export, storage.AnnotationCluster)), strings.Clone(gjson.GetBytes(export, "status.identityHash").Str)
}

func annotation(object []byte, key string) string {
	return gjson.GetBytes(object, "metadata.annotations."+gjson.Escape(key)).Str
}

// get returns the APIExport, and ends the syncer if it is another one now.
func (e *export) get(ctx context.Context, client *kcpclient.Client) ([]byte, error) {
	object, err := client.Get(ctx, e.collection(kcp.APIExports, e.version).ObjectPath(e.Name))
	if err != nil {
		return nil, fmt.Errorf("get it from %s: %w", client.URL(), err)
	}
	switch cluster, identity := identify(object); {
	case identity == "":
		return nil, errors.New("it has no identity")
	case cluster != e.Cluster || identity != e.Identity:
		return nil, e.refuse(fmt.Errorf("the APIExport %s has been replaced by another (cluster %s, identity %.12s): start again to be told how to mirror that one",
			e, cluster, identity))
	}
	return object, nil
}

// checkIdentity asks on a connection of its own, which leads where new ones do.
func (e *export) checkIdentity(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	client := kcpclient.New(e.proxy.URL(), e.credentials)
	defer client.Close()
	if _, err := e.get(ctx, client); err != nil {
		return fmt.Errorf("check the APIExport %s: %w", e, err)
	}
	return nil
}

func (e *export) poll(parent context.Context) {
	ctx, cancel := context.WithTimeout(parent, callTimeout)
	defer cancel()
	var offered *offer
	var found foundEndpoints
	object, err := e.get(ctx, e.proxy)
	if err == nil {
		offered, err = e.readOffer(ctx, object)
	}
	if err == nil {
		found, err = e.findEndpoints(ctx, object)
	}

	e.mu.Lock()
	defer e.mu.Unlock()
	if e.failure = e.failure.Record(err); err != nil {
		return
	}
	if !reflect.DeepEqual(e.offer, offered) {
		e.offer = offered
	}
	e.setEndpoints(found)
}

func (e *export) readOffer(ctx context.Context, object []byte) (*offer, error) {
	if time.Since(e.schemasRead) >= schemasMaxAge {
		e.schemas, e.schemasRead = map[string]*resourceSchema{}, time.Now()
	}
	offered := &offer{resources: map[schema.GroupResource]*resourceSchema{}, claims: map[schema.GroupResource]string{}}
	_, resources := kcp.ExportedResources(object)
	// The names are in the same order as the resources.
	names := slices.Concat(gjson.GetBytes(object, "spec.resources.#.schema").Array(), gjson.GetBytes(object, "spec.latestResourceSchemas").Array())
	if len(names) != len(resources) {
		return nil, errors.New("one of its resources names no schema")
	}
	for i, name := range names {
		if e.schemas[name.Str] == nil {
			read, err := e.readSchema(ctx, name.Str)
			if err != nil {
				return nil, err
			}
			e.schemas[name.Str] = read
		}
		offered.resources[resources[i]] = e.schemas[name.Str]
	}
	for _, claim := range gjson.GetBytes(object, "spec.permissionClaims").Array() {
		resource := schema.GroupResource{Group: claim.Get("group").Str, Resource: claim.Get("resource").Str}
		if _, exported := offered.resources[resource]; !exported {
			offered.claims[resource] = claim.Get("identityHash").Str
		}
	}
	return offered, nil
}

// current returns nil before the first poll has succeeded.
func (e *export) current() *offer {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.offer
}

// addHealth says whether an endpoint, a resource or a version may have been missed.
func (e *export) addHealth(health *apis.Health) {
	e.mu.Lock()
	defer e.mu.Unlock()
	input := "the APIExport " + e.String()
	if e.offer == nil || e.failure.Lasting() {
		health.Add(input, storage.PhaseListing, "")
		health.AddFailure(input, e.failure)
	}
	if e.incomplete != "" {
		health.Add(input, storage.PhaseStale, e.incomplete)
	}
}
