// Package reference finds what an object says of other objects. It reads one
// object at a time, and never looks at what is referred to.
package reference

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kcpedia/kcpedia/internal/kcp"
	"github.com/kcpedia/kcpedia/internal/match"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

// The types of reference. docs/relations.md says what each means.
const (
	Owner      = "owner"
	Binds      = "binds"
	ServedBy   = "served-by"
	Exports    = "exports"
	Selects    = "selects"
	Parent     = "parent"
	Type       = "type"
	Grants     = "grants"
	References = "references"
	CopyOf     = "copy-of"
	// Serves names no object. It is an APIBinding's note of a resource that it has
	// bound, by which that resource's objects find their binding.
	Serves = "serves"
)

// The resources that references lead to and that are not always mirrored.
var (
	Schemas        = schema.GroupResource{Group: kcp.APIExports.Group, Resource: "apiresourceschemas"}
	WorkspaceTypes = schema.GroupResource{Group: kcp.Workspaces.Group, Resource: "workspacetypes"}
	Services       = schema.GroupResource{Resource: "services"}
)

const gatewayGroup = "gateway.networking.k8s.io"

// Of returns the references in an object's content, but for those that its row
// holds in any case: its owners, its binding and its parent. Most objects have
// none, and only their first bytes are read, or in a plain cluster their metadata.
func Of(body []byte, cluster string) []storage.ObjectReference {
	group := groupOf(gjson.GetBytes(body, "apiVersion").Str)
	kind := func() string { return gjson.GetBytes(body, "kind").Str }
	var found []storage.ObjectReference
	switch group {
	case kcp.APIExports.Group, kcp.FilteredSlices.Group, kcp.Workspaces.Group:
		found = ofKCP(schema.GroupKind{Group: group, Kind: kind()}, body, cluster)
	case kcp.Roles.Group:
		found = ofRBAC(kind(), body)
	case gatewayGroup, "gateway.networking.x-k8s.io":
		found = ofGatewayAPI(gjson.GetBytes(body, "spec"))
	}
	if storage.IsPlainCluster(cluster) {
		found = append(found, originOf(gjson.GetBytes(body, "metadata"), group, kind)...)
	}
	return distinct(found)
}

// originOf reads the marks that kcp's api-syncagent puts on a copy. Its early releases
// had all three as labels. The origin has the copy's kind unless the agent renames that.
func originOf(metadata gjson.Result, group string, kind func() string) []storage.ObjectReference {
	const prefix = `syncagent\.kcp\.io/remote-object-`
	cluster := metadata.Get("labels." + prefix + "cluster").Str
	// Operators pass labels and annotations on to what they make of a copy.
	if cluster == "" || storage.IsPlainCluster(cluster) || metadata.Get("ownerReferences.#(controller==true)").Exists() {
		return nil
	}
	mark := func(name string) string {
		return strings.Clone(cmp.Or(metadata.Get("annotations."+prefix+name).Str, metadata.Get("labels."+prefix+name).Str))
	}
	return []storage.ObjectReference{{
		Type: CopyOf, Group: group, Kind: kind(), Workspace: strings.Clone(cluster), Namespace: mark("namespace"), Name: mark("name"),
	}}
}

func to(referenceType string, resource schema.GroupResource, workspace, name string) storage.ObjectReference {
	return storage.ObjectReference{Type: referenceType, Group: resource.Group, Resource: resource.Resource, Workspace: workspace, Name: name}
}

func ofKCP(kind schema.GroupKind, body []byte, cluster string) (found []storage.ObjectReference) {
	switch kind.String() {
	case "APIBinding.apis.kcp.io":
		workspace, name := kcp.BindingExport(body, cluster)
		binds := to(Binds, kcp.APIExports, kcp.ExpandHome(workspace), name)
		binds.Path = gjson.GetBytes(body, "spec.reference.export.path").Str
		found = append(found, binds)
		for _, bound := range kcp.BoundResources(body) {
			found = append(found, to(Serves, bound.Resource, "", ""))
		}
	case "APIExportEndpointSlice.apis.kcp.io", "FilteredAPIExportEndpointSlice.filteredvw.kcp.io":
		workspace, name := kcp.SliceExport(body, cluster)
		found = append(found, to(Selects, kcp.APIExports, kcp.ExpandHome(workspace), name))
	case "APIExport.apis.kcp.io":
		for _, name := range slices.Concat(gjson.GetBytes(body, "spec.latestResourceSchemas").Array(), gjson.GetBytes(body, "spec.resources.#.schema").Array()) {
			found = append(found, to(Exports, Schemas, "", name.Str))
		}
	case "Workspace.tenancy.kcp.io":
		named := gjson.GetBytes(body, "spec.type")
		found = append(found, to(Type, WorkspaceTypes, kcp.ExpandHome(named.Get("path").Str), named.Get("name").Str))
	}
	return found
}

func ofRBAC(kind string, body []byte) []storage.ObjectReference {
	if kind != "RoleBinding" && kind != "ClusterRoleBinding" {
		return nil
	}
	role, resource := gjson.GetBytes(body, "roleRef"), kcp.ClusterRoles
	if role.Get("kind").Str == "Role" {
		resource = kcp.Roles
	}
	return []storage.ObjectReference{to(Grants, resource, "", role.Get("name").Str)}
}

// ofGatewayAPI applies the defaults of Gateway API's schemas. An empty group is the core group.
func ofGatewayAPI(spec gjson.Result) (found []storage.ObjectReference) {
	add := func(ref gjson.Result, group, kind string) {
		if given := ref.Get("group"); given.Type == gjson.String {
			group = given.Str
		}
		found = append(found, storage.ObjectReference{
			Type: References, Group: group, Kind: cmp.Or(ref.Get("kind").Str, kind), Namespace: ref.Get("namespace").Str, Name: ref.Get("name").Str,
		})
	}
	addMirrors := func(holder gjson.Result) {
		for _, filter := range holder.Get("filters").Array() {
			add(filter.Get("requestMirror.backendRef"), "", "Service")
		}
	}
	// A ListenerSet has one parent.
	for _, parent := range append(spec.Get("parentRefs").Array(), spec.Get("parentRef")) {
		add(parent, gatewayGroup, "Gateway")
	}
	for _, rule := range spec.Get("rules").Array() {
		addMirrors(rule)
		for _, backend := range rule.Get("backendRefs").Array() {
			add(backend, "", "Service")
			addMirrors(backend)
		}
	}
	return found
}

// Owners returns the references in an object's metadata.ownerReferences.
func Owners(ownerReferences []byte) (found []storage.ObjectReference) {
	if owners := gjson.ParseBytes(ownerReferences); owners.IsArray() {
		for _, owner := range owners.Array() {
			found = append(found, storage.ObjectReference{
				Type: Owner, Group: groupOf(owner.Get("apiVersion").Str), Kind: owner.Get("kind").Str, Name: owner.Get("name").Str, UID: owner.Get("uid").Str,
			})
		}
	}
	return distinct(found)
}

// ParentOf returns the reference that each Workspace in the workspace at a path has
// to that workspace's own Workspace, or false if there is none, as in root.
func ParentOf(path string) (storage.ObjectReference, bool) {
	colon := strings.LastIndexByte(path, ':')
	if colon < 0 {
		return storage.ObjectReference{}, false
	}
	return to(Parent, kcp.Workspaces, path[:colon], path[colon+1:]), true
}

// Declared returns the references that rules find in an object. A value is a name, an
// object with a name and perhaps a namespace, or a list of those.
func Declared(body []byte, rules []storage.Reference) (found []storage.ObjectReference) {
	if len(rules) == 0 {
		return nil
	}
	document := gjson.ParseBytes(body)
	for _, rule := range rules {
		for _, values := range match.Values(document, rule.Path) {
			for _, value := range values.Array() {
				declared := to(References, rule.Resource, "", value.Str)
				if value.IsObject() {
					declared.Name, declared.Namespace = value.Get("name").Str, value.Get("namespace").Str
				}
				// The clones let go of the document.
				declared.Name, declared.Namespace = strings.Clone(declared.Name), strings.Clone(declared.Namespace)
				found = append(found, declared)
			}
		}
	}
	return distinct(found)
}

// IsShardRole reports whether a role's name is one that each shard defines for all of its
// workspaces. Those roles are not mirrored, so a binding to one is not known to lead nowhere.
func IsShardRole(name string) bool {
	return strings.HasPrefix(name, "system:") || slices.Contains([]string{"cluster-admin", "admin", "edit", "view"}, name)
}

func groupOf(apiVersion string) string {
	if group, _, versioned := strings.Cut(apiVersion, "/"); versioned {
		return group
	}
	return ""
}

// distinct drops repeats and references that name nothing. It sorts the rest, so that
// the order of rules does not change what is stored.
func distinct(found []storage.ObjectReference) []storage.ObjectReference {
	found = slices.DeleteFunc(found, func(r storage.ObjectReference) bool {
		return r.Name == "" && r.Type != Serves || r.Resource == "" && r.Kind == ""
	})
	slices.SortFunc(found, func(a, b storage.ObjectReference) int {
		return cmp.Or(cmp.Compare(a.Type, b.Type), cmp.Compare(a.Group, b.Group), cmp.Compare(a.Resource, b.Resource), cmp.Compare(a.Kind, b.Kind),
			cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name), cmp.Compare(a.UID, b.UID))
	})
	return slices.Compact(found)
}
