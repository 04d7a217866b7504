package fakeshard

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/watch"
)

// cachedEvents is how many events of one resource a shard keeps at the least.
const cachedEvents = 200_000

// state is what a backup holds.
type state struct {
	resourceVersion int64
	collections     map[collectionKey]*collection
	// apis holds what each cluster serves beside the native resources.
	apis map[apiKey]api
	// clustersServing counts the entries of apis, so that a wildcard need not visit each cluster.
	clustersServing map[api]int
	inactive        map[string]bool
}

type collectionKey struct {
	resource schema.GroupResource
	identity string
}

func (a collectionKey) compare(b collectionKey) int {
	return cmp.Or(cmp.Compare(a.resource.String(), b.resource.String()), cmp.Compare(a.identity, b.identity))
}

type apiKey struct {
	cluster  string
	resource schema.GroupResource
}

// api has no export if it is a workspace's own CRD.
type api struct {
	schema *Schema
	export *Export
}

func (a api) collection() collectionKey {
	if a.export == nil {
		return collectionKey{resource: a.schema.Resource}
	}
	return collectionKey{resource: a.schema.Resource, identity: a.export.Identity()}
}

func (s *state) setAPI(key apiKey, a api) {
	s.removeAPI(key)
	s.apis[key] = a
	s.clustersServing[a]++
}

func (s *state) removeAPI(key apiKey) {
	if a, ok := s.apis[key]; ok {
		delete(s.apis, key)
		s.clustersServing[a]--
	}
}

// anyBinding returns one of the bindings of a collection. The choice changes with each write, the same way in every run.
func (s *state) anyBinding(key collectionKey) (api, bool) {
	var bound []api
	bindings := 0
	for a, clusters := range s.clustersServing {
		if a.collection() == key {
			bound, bindings = append(bound, a), bindings+clusters
		}
	}
	slices.SortFunc(bound, func(a, b api) int { return cmp.Compare(a.schema.uid(), b.schema.uid()) })
	place := int(s.resourceVersion) % max(bindings, 1)
	for _, a := range bound {
		if place -= s.clustersServing[a]; place < 0 {
			return a, true
		}
	}
	return api{}, false
}

type objectKey struct{ cluster, namespace, name string }

func (a objectKey) compare(b objectKey) int {
	return cmp.Or(cmp.Compare(a.cluster, b.cluster), cmp.Compare(a.namespace, b.namespace), cmp.Compare(a.name, b.name))
}

// object is one immutable state of a stored object.
type object struct {
	objectKey
	uid             string
	resourceVersion int64
	// annotations and fields are members of a JSON object, without the braces.
	annotations, fields string
}

func (o *object) appendJSON(dst []byte, s *Schema, version string) []byte {
	dst = append(append(dst, `{"apiVersion":`...), quote(s.Resource.WithVersion(version).GroupVersion().String())...)
	dst = append(append(dst, `,"kind":`...), quote(s.Kind)...)
	dst = append(append(dst, `,"metadata":{"name":`...), quote(o.name)...)
	if o.namespace != "" {
		dst = append(append(dst, `,"namespace":`...), quote(o.namespace)...)
	}
	dst = append(append(dst, `,"uid":`...), quote(o.uid)...)
	dst = strconv.AppendInt(append(dst, `,"resourceVersion":"`...), o.resourceVersion, 10)
	dst = append(dst, `","creationTimestamp":"2026-01-01T00:00:00Z","annotations":{"kcp.io/cluster":`...)
	dst = append(dst, quote(o.cluster)...)
	if o.annotations != "" {
		dst = append(append(dst, ','), o.annotations...)
	}
	dst = append(dst, "}}"...)
	if s.Default != "" {
		dst = append(append(dst, `,"defaulted":`...), quote(s.Default)...)
	}
	if o.fields != "" {
		dst = append(append(dst, ','), o.fields...)
	}
	return append(dst, '}')
}

// event has either an object or the index and generation of a generated one.
type event struct {
	kind              watch.EventType
	resourceVersion   int64
	object            *object
	index, generation int32
}

// collection is the objects of one resource and identity, and their watch cache.
type collection struct {
	objects   map[objectKey]*object
	generated *Generated
	// events holds all that came after compactedAt.
	events      []event
	compactedAt int64
	// changed is closed at the next event.
	changed chan struct{}
}

func (s *state) collection(key collectionKey) *collection {
	if s.collections[key] == nil {
		s.collections[key] = &collection{objects: map[objectKey]*object{}, compactedAt: s.resourceVersion, changed: make(chan struct{})}
	}
	return s.collections[key]
}

func (c *collection) record(e event) {
	if len(c.events) == 2*cachedEvents {
		c.compactedAt, c.events = c.events[cachedEvents-1].resourceVersion, slices.Clone(c.events[cachedEvents:])
	}
	c.events = append(c.events, e)
}

func (c *collection) notify() {
	close(c.changed)
	c.changed = make(chan struct{})
}

// put keeps the UID of an object that it replaces.
func (s *state) put(key collectionKey, o object) {
	c, kind := s.collection(key), watch.Added
	if old := c.objects[o.objectKey]; old != nil {
		o.uid, kind = old.uid, watch.Modified
	}
	s.resourceVersion++
	o.resourceVersion = s.resourceVersion
	c.objects[o.objectKey] = &o
	c.record(event{kind: kind, resourceVersion: o.resourceVersion, object: &o})
	c.notify()
}

func (s *state) remove(key collectionKey, name objectKey) {
	c := s.collection(key)
	if c.objects[name] == nil {
		return
	}
	last := *c.objects[name]
	s.resourceVersion++
	last.resourceVersion = s.resourceVersion
	delete(c.objects, name)
	c.record(event{kind: watch.Deleted, resourceVersion: last.resourceVersion, object: &last})
	c.notify()
}

func (s *state) removeAll(key collectionKey, cluster string) {
	for _, o := range s.collection(key).sorted(cluster) {
		s.remove(key, o.objectKey)
	}
}

// sorted returns the objects of one cluster, or of all for "*".
func (c *collection) sorted(cluster string) []*object {
	var objects []*object
	for key, o := range c.objects {
		if cluster == "*" || key.cluster == cluster {
			objects = append(objects, o)
		}
	}
	slices.SortFunc(objects, func(a, b *object) int { return a.compare(b.objectKey) })
	return objects
}

// restarted returns a copy whose watch caches are empty.
func (s *state) restarted() *state {
	copied := &state{
		resourceVersion: s.resourceVersion,
		collections:     map[collectionKey]*collection{},
		apis:            maps.Clone(s.apis),
		clustersServing: maps.Clone(s.clustersServing),
		inactive:        maps.Clone(s.inactive),
	}
	for key, c := range s.collections {
		fresh := copied.collection(key)
		fresh.objects, fresh.generated = maps.Clone(c.objects), c.generated
	}
	return copied
}
