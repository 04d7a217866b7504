package relations

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kcpedia/kcpedia/internal/gvr"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

// Kinds is the mirrored resources of a workspace. It is immutable.
type Kinds struct {
	// versions has every version of each, sorted.
	versions   []schema.GroupVersionResource
	byResource map[schema.GroupResource]*kind
	byKind     map[schema.GroupKind]*kind
	// bound are those that the workspace has from a provider.
	bound []*kind
}

type kind struct {
	resource   schema.GroupResource
	name       string
	versions   []schema.GroupVersionResource
	namespaced bool
	// certain says that the workspace has the resource, so that an object which is not found is missing.
	certain bool
}

// NewKinds merges the schemas that a workspace serves with others that it may have
// served at the snapshot. Where two disagree, the earlier counts.
func NewKinds(served, possible []*storage.Schema) *Kinds {
	k := &Kinds{byResource: map[schema.GroupResource]*kind{}, byKind: map[schema.GroupKind]*kind{}}
	for i, s := range slices.Concat(served, possible) {
		known := k.byResource[s.Resource]
		if known == nil {
			known = &kind{resource: s.Resource, name: s.Kind, namespaced: s.Namespaced, certain: i < len(served)}
			if k.byResource[s.Resource] = known; known.certain && s.Origin == storage.OriginBound {
				k.bound = append(k.bound, known)
			}
		}
		if name := (schema.GroupKind{Group: s.Resource.Group, Kind: s.Kind}); k.byKind[name] == nil {
			k.byKind[name] = known
		}
		for _, version := range s.Versions {
			if resource := s.Resource.WithVersion(version); !slices.Contains(known.versions, resource) {
				known.versions, k.versions = append(known.versions, resource), append(k.versions, resource)
			}
		}
	}
	slices.SortFunc(k.versions, gvr.Compare)
	return k
}

// Namespaced reports whether a resource is namespaced, if it is known.
func (k *Kinds) Namespaced(resource schema.GroupResource) (namespaced, known bool) {
	found := k.byResource[resource]
	return found != nil && found.namespaced, found != nil
}

func (k *kind) mirrored() bool { return k != nil && k.certain }

// targetOf returns nil if what a reference leads to is not mirrored.
func (k *Kinds) targetOf(r storage.ObjectReference) *kind {
	if r.Resource != "" {
		return k.byResource[schema.GroupResource{Group: r.Group, Resource: r.Resource}]
	}
	return k.byKind[schema.GroupKind{Group: r.Group, Kind: r.Kind}]
}

// versionsOf returns, sorted, the versions of some of the resources.
func (k *Kinds) versionsOf(resources ...schema.GroupResource) (versions []schema.GroupVersionResource) {
	for _, resource := range resources {
		if known := k.byResource[resource]; known != nil {
			versions = append(versions, known.versions...)
		}
	}
	slices.SortFunc(versions, gvr.Compare)
	return versions
}

// likelyResource is the usual plural of a kind, for one whose schema is not mirrored.
// apimachinery's guess would make "gatewaies" of Gateway.
func likelyResource(kind string) string {
	name := strings.ToLower(kind)
	endsWith := func(endings ...string) bool {
		return slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(name, ending) })
	}
	switch {
	case name == "endpoints":
		return name
	case endsWith("s", "x", "ch", "sh"):
		return name + "es"
	case endsWith("y") && !endsWith("ay", "ey", "oy", "uy"):
		return strings.TrimSuffix(name, "y") + "ies"
	}
	return name + "s"
}
