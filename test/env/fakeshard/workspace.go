package fakeshard

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"
)

// Workspace is a logical cluster. A write to an API that it does not serve does nothing.
type Workspace struct {
	Path, Cluster string

	kcp    *KCP
	shard  *Shard
	parent *Workspace
}

func (w *Workspace) name() string { return w.Path[strings.LastIndex(w.Path, ":")+1:] }

// logicalCluster returns what follows the metadata of the workspace's LogicalCluster.
func (w *Workspace) logicalCluster(phase string) string {
	status := fmt.Sprintf(`"status":{"phase":%q}`, phase)
	if w.parent == nil {
		return status
	}
	return fmt.Sprintf(`"spec":{"owner":{"cluster":%q,"name":%q}},%s`, w.parent.Cluster, w.name(), status)
}

func (k *KCP) newWorkspace(parent *Workspace, path, cluster string, shard *Shard) *Workspace {
	k.mu.Lock()
	defer k.mu.Unlock()
	if cluster == "" {
		cluster = k.unique("c")
	}
	w := &Workspace{Path: path, Cluster: cluster, kcp: k, shard: shard, parent: parent}
	k.workspaces[cluster] = w
	shard.write(api{schema: LogicalClusters}, objectKey{cluster: cluster, name: "cluster"}, w.logicalCluster("Ready"))
	shard.bind(cluster, TenancyExport, Workspaces)
	return w
}

// Create makes a child workspace on the named shard.
func (w *Workspace) Create(name, shard string) *Workspace { return w.CreateAs(name, shard, "") }

// CreateAs is Create with the cluster's name chosen, as a tenant can by an annotation.
func (w *Workspace) CreateAs(name, shard, cluster string) *Workspace {
	child := w.kcp.newWorkspace(w, w.Path+":"+name, cluster, w.kcp.Shard(shard))
	w.Put(Workspaces, "", name, fmt.Sprintf(`"spec":{"cluster":%q,"type":{"name":"universal","path":"root"}},"status":{"phase":"Ready"}`, child.Cluster))
	return child
}

// Destroy deletes the workspace and all that is in it.
func (w *Workspace) Destroy() {
	w.Evict(w.Shard())
	w.parent.Delete(Workspaces, "", w.name())
}

// Shard returns the shard that takes the workspace's writes.
func (w *Workspace) Shard() *Shard {
	w.kcp.mu.RLock()
	defer w.kcp.mu.RUnlock()
	return w.shard
}

// Put creates or updates an object. fields is what follows its metadata, as the
// members of a JSON object, such as `"spec":{"size":1}`.
func (w *Workspace) Put(resource *Schema, namespace, name, fields string) {
	w.kcp.mu.Lock()
	defer w.kcp.mu.Unlock()
	if a, ok := w.shard.api(w.Cluster, resource.Resource); ok {
		w.shard.write(a, objectKey{w.Cluster, namespace, name}, fields)
	}
}

// Delete deletes an object, if it is there.
func (w *Workspace) Delete(resource *Schema, namespace, name string) {
	w.kcp.mu.Lock()
	defer w.kcp.mu.Unlock()
	if a, ok := w.shard.api(w.Cluster, resource.Resource); ok {
		w.shard.remove(a.collection(), objectKey{w.Cluster, namespace, name})
	}
}

// Bind binds an export with its own schema.
func (w *Workspace) Bind(export *Export) { w.BindAs(export, export.Schema) }

// BindAs binds an export with any schema, or rolls the binding to it. It does
// nothing if something else serves the resource.
func (w *Workspace) BindAs(export *Export, bound *Schema) {
	w.kcp.mu.Lock()
	defer w.kcp.mu.Unlock()
	if a, ok := w.shard.api(w.Cluster, bound.Resource); !ok || a.export == export {
		w.shard.bind(w.Cluster, export, bound)
	}
}

// Unbind deletes an export's objects and then its binding.
func (w *Workspace) Unbind(export *Export) {
	w.kcp.mu.Lock()
	defer w.kcp.mu.Unlock()
	if a, ok := w.shard.api(w.Cluster, export.Schema.Resource); ok && a.export == export {
		w.drop(a, APIBindings, export.Name)
	}
}

// Install creates or updates the workspace's own CRD, which is served once established.
func (w *Workspace) Install(crd *Schema, established bool) {
	w.kcp.mu.Lock()
	defer w.kcp.mu.Unlock()
	if a, ok := w.shard.api(w.Cluster, crd.Resource); ok && a.export != nil {
		return
	}
	if established {
		w.shard.setAPI(apiKey{w.Cluster, crd.Resource}, api{schema: crd})
	}
	w.shard.write(api{schema: CRDs}, objectKey{cluster: w.Cluster, name: crd.Resource.String()}, crd.crd(established))
}

// Uninstall deletes a CRD's objects and then the CRD.
func (w *Workspace) Uninstall(crd *Schema) {
	w.kcp.mu.Lock()
	defer w.kcp.mu.Unlock()
	if a, ok := w.shard.api(w.Cluster, crd.Resource); ok && a.export == nil {
		w.drop(a, CRDs, crd.Resource.String())
	}
}

func (w *Workspace) drop(a api, definer *Schema, name string) {
	w.shard.removeAll(a.collection(), w.Cluster)
	w.shard.removeAPI(apiKey{w.Cluster, a.schema.Resource})
	w.shard.remove(collectionKey{resource: definer.Resource}, objectKey{cluster: w.Cluster, name: name})
}

// SetInactive marks the workspace inactive, or active again. While it is, only
// LogicalClusters answer in it and on its shard's wildcard.
func (w *Workspace) SetInactive(inactive bool) {
	w.kcp.mu.Lock()
	defer w.kcp.mu.Unlock()
	o := object{objectKey: objectKey{cluster: w.Cluster, name: "cluster"}, fields: w.logicalCluster("Ready")}
	o.uid = w.shard.collections[collectionKey{resource: LogicalClusters.Resource}].objects[o.objectKey].uid
	if delete(w.shard.inactive, w.Cluster); inactive {
		w.shard.inactive[w.Cluster] = true
		o.annotations, o.fields = `"core.kcp.io/inactive":"true"`, w.logicalCluster("Inactive")
	}
	w.shard.put(collectionKey{resource: LogicalClusters.Resource}, o)
	w.shard.wakeWatches()
}

// CopyTo is one half of a move: the destination adds every object with the UID
// that it has, and takes the workspace's writes from then on. It returns the origin.
func (w *Workspace) CopyTo(destination *Shard) (origin *Shard) {
	w.kcp.mu.Lock()
	defer w.kcp.mu.Unlock()
	origin, w.shard = w.shard, destination
	for key, a := range origin.apis {
		if key.cluster == w.Cluster && a.export == nil {
			destination.setAPI(key, a)
		}
	}
	for key, c := range origin.collections {
		for _, o := range c.sorted(w.Cluster) {
			destination.put(key, *o)
		}
	}
	for key, a := range origin.apis {
		if key.cluster == w.Cluster && a.export != nil {
			destination.bind(w.Cluster, a.export, a.schema)
		}
	}
	return origin
}

// Evict is the other half: a shard deletes all that it has of the workspace.
func (w *Workspace) Evict(shard *Shard) {
	w.kcp.mu.Lock()
	defer w.kcp.mu.Unlock()
	last := []schema.GroupResource{CRDs.Resource, APIBindings.Resource, LogicalClusters.Resource}
	for _, key := range slices.SortedFunc(maps.Keys(shard.collections), collectionKey.compare) {
		if !slices.Contains(last, key.resource) {
			shard.removeAll(key, w.Cluster)
		}
	}
	for key := range shard.apis {
		if key.cluster == w.Cluster {
			shard.removeAPI(key)
		}
	}
	for _, resource := range last {
		shard.removeAll(collectionKey{resource: resource}, w.Cluster)
	}
	delete(shard.inactive, w.Cluster)
}

// Object is one version of an object, as its workspace serves it.
type Object struct {
	Resource    schema.GroupVersionResource
	Shard, Path string
	JSON        []byte
}

// Objects returns all that the announced shards serve of the given resources, in
// every version, except for generated objects.
func (k *KCP) Objects(resources ...*Schema) []Object {
	k.mu.RLock()
	defer k.mu.RUnlock()
	var objects []Object
	for _, s := range k.shards {
		for key, c := range s.collections {
			if s.removed || !slices.ContainsFunc(resources, func(r *Schema) bool { return r.Resource == key.resource }) {
				continue
			}
			for _, o := range c.objects {
				w := k.workspaces[o.cluster]
				if a, ok := s.api(o.cluster, key.resource); ok && w != nil {
					for _, version := range a.schema.Versions {
						objects = append(objects, Object{key.resource.WithVersion(version), s.Name, w.Path, o.appendJSON(nil, a.schema, version)})
					}
				}
			}
		}
	}
	return objects
}

// BindUnseen serves an export's resource with no APIBinding to show for it yet,
// as it looks to a client whose watch of the bindings is behind.
func (w *Workspace) BindUnseen(export *Export) {
	w.kcp.mu.Lock()
	defer w.kcp.mu.Unlock()
	w.shard.setAPI(apiKey{w.Cluster, export.Schema.Resource}, api{schema: export.Schema, export: export})
}
