package apis

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"
	"weak"

	"github.com/tidwall/gjson"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/version"

	"github.com/kcpedia/kcpedia/pkg/storage"
)

// CRDResource returns the resource that a CRD defines.
func CRDResource(crd []byte) schema.GroupResource {
	return schema.GroupResource{Group: gjson.GetBytes(crd, "spec.group").Str, Resource: gjson.GetBytes(crd, "spec.names.plural").Str}
}

// IsEstablished reports whether a CRD is being served.
func IsEstablished(crd []byte) bool {
	return gjson.GetBytes(crd, `status.conditions.#(type=="Established").status`).Str == "True"
}

// ReadCRD keeps only what describes the API, so that equal CRDs in
// different workspaces have one schema, and a webhook's address is not published.
func ReadCRD(crd []byte, origin storage.Origin, virtual bool) Served {
	object := gjson.ParseBytes(crd)
	spec, metadata := object.Get("spec"), object.Get("metadata")
	// kcp serves the names that it has accepted, which a conflict can hold back.
	names := object.Get("status.acceptedNames")
	if names.Get("plural").Str == "" || names.Get("kind").Str == "" {
		names = spec.Get("names")
	}
	s := &storage.Schema{
		Origin:     origin,
		Resource:   CRDResource(crd),
		Versions:   cloneStrings(spec.Get("versions.#(served==true)#.name")),
		Kind:       names.Get("kind").Str,
		ListKind:   cmp.Or(names.Get("listKind").Str, names.Get("kind").Str+"List"),
		Singular:   cmp.Or(names.Get("singular").Str, strings.ToLower(names.Get("kind").Str)),
		ShortNames: cloneStrings(names.Get("shortNames")),
		Categories: cloneStrings(names.Get("categories")),
		Namespaced: spec.Get("scope").Str == "Namespaced",
		Virtual:    virtual,
	}
	slices.SortFunc(s.Versions, func(a, b string) int { return version.CompareKubeAwareVersionStrings(b, a) })
	s.Definition = fmt.Appendf(nil,
		`{"apiVersion":"apiextensions.k8s.io/v1","kind":"CustomResourceDefinition","metadata":{"name":%s},`+
			`"spec":{"group":%s,"names":%s,"scope":%s,"versions":%s},"status":{"acceptedNames":%[3]s}}`,
		quote(s.Resource.String()), quote(s.Resource.Group), cmp.Or(names.Raw, "{}"), quote(spec.Get("scope").Str), cmp.Or(spec.Get("versions").Raw, "[]"))

	return Served{
		API:        storage.API{Schema: schemaCache.intern(s), Created: metadata.Get("creationTimestamp").Time()},
		Generation: metadata.Get("uid").Str + "/" + metadata.Get("generation").Raw,
	}
}

// BuiltInSchemas makes a schema of each resource in discovery.
func BuiltInSchemas(resources []metav1.APIResource) map[schema.GroupResource]*storage.Schema {
	schemas := map[schema.GroupResource]*storage.Schema{}
	for _, r := range resources {
		resource := schema.GroupResource{Group: r.Group, Resource: r.Name}
		if schemas[resource] == nil {
			schemas[resource] = &storage.Schema{
				Origin:     storage.OriginBuiltIn,
				Resource:   resource,
				Kind:       r.Kind,
				ListKind:   r.Kind + "List",
				Singular:   cmp.Or(r.SingularName, strings.ToLower(r.Kind)),
				ShortNames: r.ShortNames,
				Categories: r.Categories,
				Namespaced: r.Namespaced,
			}
		}
		schemas[resource].Versions = append(schemas[resource].Versions, r.Version)
	}
	for resource, s := range schemas {
		schemas[resource] = schemaCache.intern(s)
	}
	return schemas
}

// cloneStrings copies an array of strings, so that they do not keep the whole CRD alive.
func cloneStrings(array gjson.Result) []string {
	var values []string
	for _, value := range array.Array() {
		values = append(values, strings.Clone(value.Str))
	}
	return values
}

func quote(text string) []byte { return gjson.AppendJSONString(nil, text) }

// schemaCache keeps one copy of each schema that is in use, however many workspaces have it.
var schemaCache = internedSchemas{byID: map[string]weak.Pointer[storage.Schema]{}}

type internedSchemas struct {
	mu   sync.Mutex
	byID map[string]weak.Pointer[storage.Schema]
	// sweepAt is the size at which unused entries are next dropped.
	sweepAt int
}

// intern returns s with the hash of its content as its ID, or an equal schema.
func (set *internedSchemas) intern(s *storage.Schema) *storage.Schema {
	hash := sha256.New()
	_ = json.NewEncoder(hash).Encode(s) // A schema always encodes.
	s.ID = hex.EncodeToString(hash.Sum(nil)[:16])
	s.Kind, s.ListKind, s.Singular = strings.Clone(s.Kind), strings.Clone(s.ListKind), strings.Clone(s.Singular)

	set.mu.Lock()
	defer set.mu.Unlock()
	if known := set.byID[s.ID].Value(); known != nil {
		return known
	}
	if len(set.byID) >= set.sweepAt {
		for id, pointer := range set.byID {
			if pointer.Value() == nil {
				delete(set.byID, id)
			}
		}
		set.sweepAt = 2*len(set.byID) + 64
	}
	set.byID[s.ID] = weak.Make(s)
	return s
}
