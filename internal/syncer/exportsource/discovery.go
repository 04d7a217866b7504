package exportsource

import (
	"context"
	"net/http"
	"net/url"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kcpedia/kcpedia/internal/kcp"
	"github.com/kcpedia/kcpedia/internal/kcpclient"
	"github.com/kcpedia/kcpedia/internal/syncer/apis"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

// discovery has an entry for each version of a resource, the preferred one first.
type discovery map[schema.GroupResource][]metav1.APIResource

// discover returns those of the wanted resources that can be listed and watched in a cluster, or in "*".
func discover(ctx context.Context, client *kcpclient.Client, cluster string, wanted []schema.GroupResource) (discovery, error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	base := "/clusters/" + cluster
	groups, err := kcpclient.GetJSON[metav1.APIGroupList](ctx, client, base+"/apis")
	if err != nil {
		return nil, err
	}
	found := discovery{}
	for _, group := range append(groups.Groups, metav1.APIGroup{Versions: []metav1.GroupVersionForDiscovery{{Version: "v1"}}}) {
		if !slices.ContainsFunc(wanted, func(r schema.GroupResource) bool { return r.Group == group.Name }) {
			continue
		}
		for _, version := range group.Versions {
			path := base + "/api/v1"
			if group.Name != "" {
				path = base + "/apis/" + url.PathEscape(group.Name) + "/" + url.PathEscape(version.Version)
			}
			list, err := kcpclient.GetJSON[metav1.APIResourceList](ctx, client, path)
			if group.Name == "" && kcpclient.Status(err).Code == http.StatusNotFound {
				continue
			} else if err != nil {
				return nil, err
			}
			for _, r := range list.APIResources {
				resource := schema.GroupResource{Group: group.Name, Resource: r.Name}
				r.Group, r.Version = group.Name, version.Version
				if slices.Contains(wanted, resource) && slices.Contains(r.Verbs, "list") && slices.Contains(r.Verbs, "watch") &&
					!slices.ContainsFunc(found[resource], func(known metav1.APIResource) bool { return known.Version == r.Version }) {
					found[resource] = append(found[resource], r)
				}
			}
		}
	}
	return found, nil
}

// columns are those that kcp prints, whose CRDs a provider cannot read.
var columns = map[schema.GroupResource][]apis.Column{
	kcp.APIBindings:             {{Name: "Ready", JSONPath: `.status.conditions[?(@.type=="Ready")].status`}},
	kcp.APIExportEndpointSlices: {{Name: "Export", JSONPath: ".spec.export.name"}, {Name: "Partition", JSONPath: ".spec.partition"}},
	kcp.FilteredSlices:          {{Name: "Export", JSONPath: ".spec.export.name"}},
}

// outline returns the schema of one of kcp's own resources.
func (d discovery) outline(resource schema.GroupResource) *storage.Schema {
	// The virtual workspace gives no categories, and one resource must have one schema.
	versions := slices.Clone(d[resource])
	versions[0].Categories = []string{"kcp"}
	return apis.Outline(versions, storage.OriginSystem, columns[resource]...)
}
