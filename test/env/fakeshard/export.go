package fakeshard

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"
)

// A provider reaches the root shard as it would the front-proxy, so an export's workspace
// must be on that shard. Every shard has each published export's virtual workspace.

// Publish writes an export of the workspace's, and the APIResourceSchema that it now offers.
func (w *Workspace) Publish(export *Export, offered *Schema) {
	var versions []string
	for i, name := range offered.Versions {
		versions = append(versions, fmt.Sprintf(`{"name":%q,"served":true,"storage":%t,"schema":{"type":"object","x-kubernetes-preserve-unknown-fields":true}}`, name, i == 0))
	}
	scope := "Cluster"
	if offered.Namespaced {
		scope = "Namespaced"
	}
	w.kcp.mu.Lock()
	w.kcp.exports[export.Cluster+"/"+export.Name] = export
	w.shard.put(collectionKey{resource: APIResourceSchemas.Resource}, object{
		objectKey: objectKey{cluster: w.Cluster, name: offered.Name()}, uid: offered.uid(),
		fields: fmt.Sprintf(`"spec":{"group":%q,"names":{"plural":%q,"kind":%q},"scope":%q,"versions":[%s]}`,
			offered.Resource.Group, offered.Resource.Resource, offered.Kind, scope, strings.Join(versions, ",")),
	})
	w.kcp.mu.Unlock()
	w.Put(APIExports, "", export.Name, fmt.Sprintf(`"spec":{"latestResourceSchemas":[%q]},"status":{"identityHash":%q}`, offered.Name(), export.Identity()))
}

// SetEndpoints writes the slice that has an export's name, with the endpoints of some shards.
func (w *Workspace) SetEndpoints(export *Export, shards ...*Shard) {
	var endpoints []string
	for _, shard := range shards {
		endpoints = append(endpoints, fmt.Sprintf(`{"url":"%s/services/apiexport/%s/%s"}`, shard.URL(), export.Cluster, export.Name))
	}
	w.Put(APIExportEndpointSlices, "", export.Name, fmt.Sprintf(
		`"spec":{"export":{"name":%q}},"status":{"conditions":[{"type":"APIExportValid","status":"True"}],"endpoints":[%s]}`, export.Name, strings.Join(endpoints, ",")))
}

// StatePath sets the annotation kcp.io/path of the workspace's binding of an export.
func (w *Workspace) StatePath(export *Export, path string) {
	w.kcp.mu.Lock()
	defer w.kcp.mu.Unlock()
	key := collectionKey{resource: APIBindings.Resource}
	binding := *w.shard.collection(key).objects[objectKey{cluster: w.Cluster, name: export.Name}]
	binding.annotations = `"kcp.io/path":` + string(quote(path))
	w.shard.put(key, binding)
}

// route returns the export whose virtual workspace a URL path is in, if any, and the rest
// of the path, with a cluster's name in place of a workspace's path.
func (k *KCP) route(path []string) (*Export, []string) {
	k.mu.RLock()
	defer k.mu.RUnlock()
	if len(path) > 4 && path[0] == "services" {
		if export := k.exports[path[2]+"/"+path[3]]; export != nil {
			return export, path[4:]
		}
	}
	if len(path) > 1 && path[0] == "clusters" && strings.HasPrefix(path[1], "root:") {
		for _, w := range k.workspaces {
			if w.Path == path[1] {
				path[1] = w.Cluster
			}
		}
	}
	return nil, path
}

func allowSelf(w http.ResponseWriter) {
	_ = json.NewEncoder(w).Encode(map[string]map[string]bool{"status": {"allowed": true}})
}

// maskNotFound answers as a virtual workspace does when its shard has answered 404.
func (r *request) maskNotFound() {
	if r.verb != Watch {
		_, _ = io.WriteString(r.w, `{"items":[],"metadata":{}}`)
		return
	}
	seconds, _ := strconv.Atoi(r.URL.Query().Get("timeoutSeconds"))
	_ = http.NewResponseController(r.w).Flush()
	select {
	case <-r.Context().Done():
	case <-time.After(time.Duration(seconds) * time.Second):
	}
}

// hides reports whether a virtual workspace leaves an object out.
func (r *request) hides(o *object) bool {
	return r.export != nil && r.resource.GroupResource() == APIBindings.Resource && o.name != r.export.Name
}
