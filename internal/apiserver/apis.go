package apiserver

import (
	"context"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kcpedia/kcpedia/internal/access"
	"github.com/kcpedia/kcpedia/internal/apiserver/v1alpha1"
	"github.com/kcpedia/kcpedia/internal/directory"
	"github.com/kcpedia/kcpedia/pkg/kubeapiserver"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

// ownResources is the kcpedia.io group, which every mount has.
var ownResources = []kubeapiserver.Resource{
	{Schemas: ownSchema(v1alpha1.Scopes), Verbatim: true},
	{Schemas: ownSchema(v1alpha1.Objects), Mixed: true, Verbs: []string{verbList, verbWatch}},
	{Schemas: ownSchema(v1alpha1.Counts), Verbatim: true, Verbs: []string{verbList}},
	{Schemas: ownSchema(v1alpha1.SyncStatuses), Verbatim: true, Verbs: []string{verbGet, verbList}},
	{Schemas: ownSchema(v1alpha1.Changes), Verbatim: true, Verbs: []string{verbList}},
}

func ownSchema(resource schema.GroupVersionResource) []*storage.Schema {
	return []*storage.Schema{v1alpha1.Schema(resource)}
}

// APIs implements [kubeapiserver.View].
func (v *view) APIs(ctx context.Context, group *string) (kubeapiserver.APIs, error) {
	apis := kubeapiserver.APIs{Resources: slices.Clone(ownResources)}
	if v.published() {
		apis.GroupVersions, apis.Merged = publishedVersions, true
	}
	if group != nil && *group == v1alpha1.GroupVersion.Group {
		return apis, nil
	}
	mirrored := standInAPIs()
	if !v.published() || v.server.Directory.Ready() == nil {
		var err error
		if mirrored, err = v.discoverable(ctx); err != nil {
			return kubeapiserver.APIs{}, toStatus(err)
		}
	}
	for _, resource := range mirrored.Resources {
		if v.serves(resource.GroupResource().Group) {
			apis.Resources = append(apis.Resources, kubeapiserver.Resource{Schemas: resource.Schemas})
		}
	}
	return apis, nil
}

// serves reports whether the mount has a mirrored group. No tenant adds to kcpedia's own.
func (v *view) serves(group string) bool {
	if v.published() {
		return isPublished(group)
	}
	return group != v1alpha1.GroupVersion.Group
}

// discoverable returns the mirrored resources that the caller may know of.
func (v *view) discoverable(ctx context.Context) (*directory.APIs, error) {
	visible, err := v.visibleSet(ctx)
	if err != nil {
		return nil, err
	}
	return v.apisOf(visible), nil
}

func (v *view) apisOf(visible *access.Visible) *directory.APIs {
	known := v.server.Directory
	switch {
	case visible.All():
		return v.scopeAPIs()
	case v.mount.kind == access.MountFiltered:
		return known.APIsWhere(known.Within(v.scope, visible.Clusters()), visible.API)
	}
	return known.APIsOf(known.Within(v.scope, visible.Clusters()))
}

// scopeAPIs returns what the whole scope serves. The catalog has no past, so a
// workspace that is read at a past time is offered all that any serves today.
func (v *view) scopeAPIs() *directory.APIs {
	if v.past != 0 {
		return v.server.Directory.APIsIn(directory.Resolved{})
	}
	return v.server.Directory.APIsIn(v.scope)
}

// Resource implements [kubeapiserver.View].
func (v *view) Resource(ctx context.Context, name schema.GroupResource) (*kubeapiserver.Resource, error) {
	for i := range ownResources {
		if ownResources[i].Schemas[0].Resource == name {
			return &ownResources[i], nil
		}
	}
	if !v.serves(name.Group) {
		return nil, nil
	}
	resource, err := v.mirrored(ctx, name)
	switch {
	case err != nil:
		return nil, toStatus(err)
	case resource != nil:
		return &kubeapiserver.Resource{Schemas: resource.Schemas}, nil
	case v.describesEvents():
		v.noEvents = true
		return &unmirroredEvents, nil
	}
	// A lagging stream of bindings may be why.
	v.warnIfBehind(ctx, directory.Coverage{Scope: v.scope, Restricted: !v.visible.All(), Clusters: v.visible.Clusters()})
	return nil, v.unlessIncomplete(nil)
}

// mirrored authorizes the read of a resource and finds its schemas. It does the
// same work for one that only hidden workspaces serve as for an unknown one.
func (v *view) mirrored(ctx context.Context, name schema.GroupResource) (*directory.Resource, error) {
	v.permit, v.refusal = v.access.Restrict(ctx, v.read([]schema.GroupResource{name}))
	if v.refusal != nil && !apierrors.IsForbidden(v.refusal) {
		return nil, v.refusal
	}
	version := v.info.APIVersion
	if resource := v.permitted(v.permit, name); resource != nil && slices.Contains(resource.Versions, version) {
		return resource, nil
	}
	if err := v.server.Directory.CatchUp(ctx); err != nil {
		return nil, err
	}
	if resource := v.permitted(v.permit, name); resource != nil && slices.Contains(resource.Versions, version) {
		return resource, nil
	}
	apis, err := v.discoverable(ctx)
	if err != nil {
		return nil, err
	}
	return apis.Resource(name), nil
}

// permitted returns a resource as the clusters that a permit opens serve it, or nil.
func (v *view) permitted(permit *access.Permit, name schema.GroupResource) *directory.Resource {
	if permit == nil {
		return nil
	}
	clusters, all := permit.Clusters(name)
	if all {
		return v.scopeAPIs().Resource(name)
	}
	if clusters = v.server.Directory.Within(v.scope, clusters); len(clusters) == 0 {
		return nil
	}
	return v.server.Directory.APIsOf(clusters).Resource(name)
}

// read describes the request to the policy.
func (v *view) read(resources []schema.GroupResource) access.Read {
	read := access.Read{Verb: v.info.Verb, Resources: resources, Namespace: v.info.Namespace}
	if v.search != nil {
		read.Name, _ = v.search.OnlyName()
	}
	return read
}

// Definition implements [kubeapiserver.View].
func (v *view) Definition(ctx context.Context, schemaID string) ([]byte, error) {
	definition, err := v.server.Reader.Definition(ctx, schemaID)
	return definition, toStatus(err)
}
