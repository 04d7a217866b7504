package fleetmetrics

import (
	"cmp"
	"slices"
	"strings"
	"time"
	"unique"

	"github.com/tidwall/gjson"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kcpedia/kcpedia/internal/health"
	"github.com/kcpedia/kcpedia/internal/kcp"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

// detailed are the resources of whose content some gauge tells.
var detailed = []schema.GroupResource{kcp.APIBindings, kcp.APIExports, kcp.FilteredSlices, kcp.LogicalClusters, kcp.Workspaces}

type detailKey struct {
	cluster  string
	revision int64
}

// detail is what is kept of one object of a [detailed] resource.
type detail struct {
	detailKey
	name  string
	class unique.Handle[class]

	// One of these is set, by the resource. Most bindings of an export are alike, and share a value.
	binding   unique.Handle[binding]
	lifecycle unique.Handle[lifecycle]
	export    *export
	slice     *slice
}

func (d *detail) exportRef() storage.ExportRef {
	return storage.ExportRef{Workspace: d.cluster, Name: d.name}
}

// readDetail returns nil for an object that says nothing, such as a look-alike that is
// namespaced, or that a plain cluster has from a CRD.
func readDetail(object *storage.Object) *detail {
	if object.Namespace != "" || storage.IsPlainCluster(object.Cluster) && object.Resource.GroupResource() != kcp.LogicalClusters {
		return nil
	}
	body := gjson.ParseBytes(object.Body)
	d := &detail{
		detailKey: detailKey{object.Cluster, object.Revision}, name: strings.Clone(object.Name),
		class: classOf(object, "", body.Get("metadata.labels").Raw),
	}
	switch object.Resource.GroupResource() {
	case kcp.APIBindings:
		d.binding = unique.Make(readBinding(body, health.Of(object.Body)))
	case kcp.APIExports:
		d.export = readExport(object.Body)
	case kcp.LogicalClusters, kcp.Workspaces:
		d.lifecycle = unique.Make(readLifecycle(body, object.Body))
	case kcp.FilteredSlices:
		if d.slice = readSlice(object); d.slice == nil {
			return nil
		}
	}
	return d
}

type binding struct {
	phase, health, reason string
	unacceptedClaims      int64
	// schemas has a line "<resource>[.<group>] <schema's name>" for each bound resource.
	schemas string
	// saysOutdated is for where the export cannot be read.
	saysOutdated bool
}

// readBinding follows the SQL views bound_resources and permission_claims.
func readBinding(body gjson.Result, state health.Status) binding {
	status := body.Get("status")
	b := binding{phase: status.Get("phase").Str, health: string(state.State), reason: state.Reason}
	var schemas strings.Builder
	for _, bound := range status.Get("boundResources").Array() {
		resource := schema.GroupResource{Group: bound.Get("group").Str, Resource: bound.Get("resource").Str}
		schemas.WriteString(resource.String() + " " + bound.Get("schema.name").Str + "\n")
	}
	b.schemas = schemas.String()
	b.saysOutdated = b.schemas != "" && status.Get(`conditions.#(type=="BindingUpToDate").status`).Str == "False"

	type claim struct{ group, resource, identity string }
	claimOf := func(entry gjson.Result) claim {
		return claim{entry.Get("group").Str, entry.Get("resource").Str, entry.Get("identityHash").Str}
	}
	accepted := map[claim]bool{}
	for _, answer := range body.Get("spec.permissionClaims").Array() {
		if answer.Get("state").Str == "Accepted" {
			accepted[claimOf(answer)] = true
		}
	}
	for _, asked := range status.Get("exportPermissionClaims").Array() {
		if !accepted[claimOf(asked)] {
			b.unacceptedClaims++
		}
	}
	return b
}

// outdated reports whether the binding serves a resource with another schema than its export, which may be nil, offers.
func (b binding) outdated(e *export) bool {
	if e == nil {
		return b.saysOutdated
	}
	for line := range strings.Lines(b.schemas) {
		resource, bound, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		if offered := e.schemas[resource]; offered != "" && offered != bound {
			return true
		}
	}
	return false
}

type export struct {
	identity string
	// schemas has the name of each resource's schema, by <resource>[.<group>].
	schemas map[string]string
}

func readExport(body []byte) *export {
	identity, resources := kcp.ExportedResources(body)
	// These are in the same order as the resources.
	offers := slices.Concat(gjson.GetBytes(body, "spec.resources").Array(), gjson.GetBytes(body, "spec.latestResourceSchemas").Array())
	e := &export{identity: identity, schemas: map[string]string{}}
	for i, resource := range resources {
		e.schemas[resource.String()] = cmp.Or(offers[i].Str, offers[i].Get("schema").Str)
	}
	return e
}

// provides holds for what the export's own views show: a resource that it still has, under its present identity.
func (e *export) provides(c class) bool {
	_, offered := e.schemas[c.resource.GroupResource().String()]
	return offered && c.stream == storage.Stream{Shard: c.shard, Resource: c.resource, Identity: e.identity}.ID()
}

const (
	phaseReady       = "Ready"
	phaseTerminating = "Terminating"
)

// lifecycle is how far a Workspace or a LogicalCluster has come.
type lifecycle struct {
	phase, workspaceType string
	// unreadySince is in Unix seconds. It is 0 if the phase is Ready, or the object has no times.
	unreadySince int64
	// scope is as much of this as the list of scopes shows.
	scope struct {
		phase        string
		unreadySince int64
	}
}

func (l lifecycle) asScope() lifecycle {
	return lifecycle{phase: l.scope.phase, unreadySince: l.scope.unreadySince}
}

func readLifecycle(body gjson.Result, raw []byte) lifecycle {
	l := lifecycle{
		phase:         cmp.Or(body.Get("status.phase").Str, "Scheduling"),
		workspaceType: body.Get(`metadata.annotations.internal\.tenancy\.kcp\.io/type`).Str,
	}
	if named := body.Get("spec.type"); named.IsObject() {
		l.workspaceType = strings.TrimPrefix(named.Get("path").Str+":"+named.Get("name").Str, ":")
	}
	created := body.Get("metadata.creationTimestamp").Time()
	if l.scope.phase = l.phase; l.phase == "Scheduling" || l.phase == "Initializing" {
		l.scope.unreadySince = max(created.Unix(), 0)
	}
	var since time.Time
	switch deleted := body.Get("metadata.deletionTimestamp"); {
	case deleted.Str != "":
		l.phase, since = phaseTerminating, deleted.Time()
	case l.phase == phaseReady:
		return l
	case l.phase != "Scheduling" && l.phase != "Initializing":
		since = health.Of(raw).Since
	}
	if since.IsZero() {
		since = created
	}
	l.unreadySince = max(since.Unix(), 0)
	return l
}
