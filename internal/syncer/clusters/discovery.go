package clusters

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/version"

	"github.com/kcpedia/kcpedia/internal/kcp"
	"github.com/kcpedia/kcpedia/internal/kcpclient"
	"github.com/kcpedia/kcpedia/internal/syncer/apis"
	"github.com/kcpedia/kcpedia/internal/syncer/selection"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

const (
	maxConcurrentGroups = 8
	// extensionTimeout is how long an aggregated API may hold up the discovery of the rest.
	extensionTimeout = 5 * time.Second
)

// builtInGroups are those of pkg/scheme, which would double the syncer's size.
var builtInGroups = []string{
	"", "admissionregistration.k8s.io", "apiextensions.k8s.io", "apiregistration.k8s.io", "apps", "authentication.k8s.io", "authorization.k8s.io",
	"autoscaling", "batch", "certificates.k8s.io", "coordination.k8s.io", "discovery.k8s.io", "events.k8s.io", "flowcontrol.apiserver.k8s.io",
	"internal.apiserver.k8s.io", "lifecycle.k8s.io", "networking.k8s.io", "node.k8s.io", "policy", "rbac.authorization.k8s.io", "resource.k8s.io",
	"scheduling.k8s.io", "storage.k8s.io", "storagemigration.k8s.io",
}

// reservedGroups are never mirrored. Their objects decide kcp's paths and who sees what,
// and a cluster that kcpedia is aggregated into serves the mirror itself in them.
var reservedGroups = []string{kcp.APIBindings.Group, kcp.FilteredSlices.Group, kcp.LogicalClusters.Group, kcp.Workspaces.Group, "kcpedia.io"}

func sourceOf(s *storage.Schema) selection.Source {
	if s.Origin == storage.OriginBuiltIn {
		return selection.Native
	}
	return selection.CRD
}

// discovery is what a cluster serves, less what its CRDs describe better.
type discovery struct {
	release string
	schemas []*storage.Schema
	// unanswered holds the aggregated groups whose servers have failed.
	unanswered map[string]error
	// starting says that the cluster is not ready, and so may have left APIs out.
	starting bool
}

// discover skips the versions that hasCRD holds for, unless their groups are built in.
func discover(ctx context.Context, client *kcpclient.Client, hasCRD func(schema.GroupVersion) bool) (*discovery, error) {
	info, err := kcpclient.GetJSON[version.Info](ctx, client, "/version")
	if err != nil {
		return nil, err
	}
	_, err = client.Get(ctx, "/readyz")
	code := kcpclient.Status(err).Code
	d := &discovery{release: info.GitVersion, unanswered: map[string]error{}, starting: err != nil && code != http.StatusForbidden && code != http.StatusNotFound}
	groups, err := kcpclient.GetJSON[metav1.APIGroupList](ctx, client, "/apis")
	if err != nil {
		return nil, err
	} else if len(groups.Groups) == 0 {
		return nil, errors.New("the cluster lists no API groups")
	}
	versions := []schema.GroupVersion{{Version: "v1"}}
	for _, group := range groups.Groups {
		for _, v := range group.Versions {
			gv := schema.GroupVersion{Group: group.Name, Version: v.Version}
			if !slices.Contains(versions, gv) && !slices.Contains(reservedGroups, gv.Group) && (slices.Contains(builtInGroups, gv.Group) || !hasCRD(gv)) {
				versions = append(versions, gv)
			}
		}
	}

	lists, errs := make([][]metav1.APIResource, len(versions)), make([]error, len(versions))
	var requests errgroup.Group
	requests.SetLimit(maxConcurrentGroups)
	for i, gv := range versions {
		requests.Go(func() error {
			if lists[i], errs[i] = watchable(ctx, client, gv); slices.Contains(builtInGroups, gv.Group) {
				return errs[i]
			}
			return nil
		})
	}
	if err := requests.Wait(); err != nil {
		return nil, err
	}
	for i, err := range errs {
		if err != nil {
			d.unanswered[versions[i].Group] = err
		}
	}
	for resource, s := range apis.BuiltInSchemas(slices.Concat(lists...)) {
		if slices.Contains(builtInGroups, resource.Group) {
			own := *s
			own.ID = storage.PlainSchemaPrefix + s.ID
			d.schemas = append(d.schemas, &own)
		} else if d.unanswered[resource.Group] == nil {
			d.schemas = append(d.schemas, schemaless(s))
		}
	}
	return d, nil
}

// watchable returns the resources of a version that can be listed and watched.
func watchable(ctx context.Context, client *kcpclient.Client, gv schema.GroupVersion) (resources []metav1.APIResource, err error) {
	path := "/apis/" + gv.String()
	if gv.Group == "" {
		path = "/api/" + gv.Version
	} else if !slices.Contains(builtInGroups, gv.Group) {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, extensionTimeout, fmt.Errorf("no answer in %s", extensionTimeout))
		defer cancel()
	}
	list, err := kcpclient.GetJSON[metav1.APIResourceList](ctx, client, path)
	if err != nil {
		return nil, err
	}
	for _, r := range list.APIResources {
		if !strings.Contains(r.Name, "/") && slices.Contains(r.Verbs, "list") && slices.Contains(r.Verbs, "watch") {
			r.Group, r.Version = gv.Group, gv.Version
			resources = append(resources, r)
		}
	}
	return resources, nil
}

// schemaless describes a resource of which only discovery tells, as a CRD that allows any field would.
func schemaless(s *storage.Schema) *storage.Schema {
	spec := apiextensionsv1.CustomResourceDefinitionSpec{Group: s.Resource.Group, Scope: apiextensionsv1.ClusterScoped, Names: apiextensionsv1.CustomResourceDefinitionNames{
		Plural: s.Resource.Resource, Singular: s.Singular, Kind: s.Kind, ListKind: s.ListKind, ShortNames: s.ShortNames, Categories: s.Categories,
	}}
	if s.Namespaced {
		spec.Scope = apiextensionsv1.NamespaceScoped
	}
	for i, name := range s.Versions {
		spec.Versions = append(spec.Versions, apiextensionsv1.CustomResourceDefinitionVersion{
			Name: name, Served: true, Storage: i == 0,
			Schema: &apiextensionsv1.CustomResourceValidation{OpenAPIV3Schema: &apiextensionsv1.JSONSchemaProps{Type: "object", XPreserveUnknownFields: new(true)}},
		})
	}
	crd, _ := json.Marshal(apiextensionsv1.CustomResourceDefinition{Spec: spec}) // Names always encode.
	return apis.ReadCRD(crd, storage.OriginCRD, false).Schema
}
