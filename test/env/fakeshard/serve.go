package fakeshard

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// request is a request for objects.
type request struct {
	*http.Request
	w              http.ResponseWriter
	verb           Verb
	cluster        string
	resource       schema.GroupVersionResource
	identity, name string
	// export is set in its virtual workspace.
	export *Export

	// These are set once it is known to be served.
	schema     *Schema
	collection *collection
}

func (s *Shard) serve(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "application/json")
	s.kcp.mu.RLock()
	authority, starts := s.kcp.certificates.name, s.starts
	s.kcp.mu.RUnlock()
	if peers := r.TLS.PeerCertificates; len(peers) == 0 || peers[0].Issuer.CommonName != authority {
		writeStatus(w, http.StatusUnauthorized, "Unauthorized", "")
		return
	}

	export, path := s.kcp.route(strings.Split(strings.Trim(r.URL.Path, "/"), "/"))
	cluster := ""
	if len(path) > 2 && path[0] == "clusters" {
		cluster, path = path[1], path[2:]
	}
	if path[0] == "api" && len(path) > 1 {
		path = slices.Insert(path, 1, "")
	}
	switch {
	case path[0] == "readyz":
		_, _ = io.WriteString(w, "ok")
	case path[0] == "metrics":
		w.Header().Set("Process-Start-Time-Unix", strconv.Itoa(starts))
	case path[0] == "version":
		_, _ = io.WriteString(w, `{"major":"1","minor":"36","gitVersion":"v1.36.0+fake"}`)
	case len(path) == 1 && path[0] == "apis":
		_ = json.NewEncoder(w).Encode(groups())
	case len(path) == 3:
		_ = json.NewEncoder(w).Encode(resources(schema.GroupVersion{Group: path[1], Version: path[2]}))
	case len(path) == 4 && path[3] == "subjectaccessreviews":
		s.review(w, r, cluster)
	case len(path) == 4 && path[3] == "selfsubjectaccessreviews":
		allowSelf(w)
	case len(path) > 3 && cluster != "":
		resource, identity, _ := strings.Cut(path[3], ":")
		if export != nil && resource == export.Schema.Resource.Resource {
			identity = export.Identity()
		}
		s.serveObjects(&request{
			Request: r, w: w, cluster: cluster, export: export, identity: identity, name: strings.Join(path[4:], "/"),
			resource: schema.GroupVersionResource{Group: path[1], Version: path[2], Resource: resource},
		})
	default:
		writeStatus(w, http.StatusNotFound, "the server could not find the requested resource", "")
	}
}

func groups() (list metav1.APIGroupList) {
	for _, s := range natives {
		group := s.Resource.Group
		if group != "" && !slices.ContainsFunc(list.Groups, func(g metav1.APIGroup) bool { return g.Name == group }) {
			version := metav1.GroupVersionForDiscovery{GroupVersion: group + "/" + s.Versions[0], Version: s.Versions[0]}
			list.Groups = append(list.Groups, metav1.APIGroup{Name: group, Versions: []metav1.GroupVersionForDiscovery{version}, PreferredVersion: version})
		}
	}
	return list
}

func resources(gv schema.GroupVersion) metav1.APIResourceList {
	list := metav1.APIResourceList{GroupVersion: gv.String()}
	for _, s := range natives {
		if s.Resource.Group == gv.Group {
			list.APIResources = append(list.APIResources, metav1.APIResource{
				Name: s.Resource.Resource, Kind: s.Kind, Namespaced: s.Namespaced, Verbs: []string{"get", "list", "watch"},
			})
		}
	}
	return list
}

func status(code int, message, token string) string {
	return fmt.Sprintf(`{"kind":"Status","apiVersion":"v1","metadata":{"continue":%q},"status":"Failure","message":%q,"code":%d}`, token, message, code)
}

func writeStatus(w http.ResponseWriter, code int, message, token string) {
	if code == http.StatusTooManyRequests {
		w.Header().Set("Retry-After", "1")
	}
	w.WriteHeader(code)
	_, _ = io.WriteString(w, status(code, message, token))
}

func (s *Shard) serveObjects(r *request) {
	switch query := r.URL.Query(); {
	case r.name != "":
		r.verb = Get
	case query.Get("watch") != "":
		r.verb = Watch
	case query.Get("continue") != "":
		r.verb = NextPage
	default:
		r.verb = List
	}
	s.kcp.mu.Lock()
	fault, blocked := s.fault(r), s.blocked(r)
	if fault != nil {
		fault.hits++
	}
	s.resolve(r)
	s.kcp.mu.Unlock()

	switch {
	case r.export != nil && (fault != nil && fault.Code == http.StatusNotFound || fault == nil && r.schema == nil):
		r.maskNotFound()
	case fault != nil && (!fault.Cut && !fault.Stall || r.schema == nil || r.verb == Watch || r.verb == Get):
		r.fail(fault)
	case blocked && r.cluster != "*":
		writeStatus(r.w, http.StatusForbidden, "logical cluster is marked inactive", "")
	case blocked && r.verb == Watch:
	case blocked:
		writeStatus(r.w, http.StatusGatewayTimeout, "request did not complete within the allotted timeout", "")
	case r.schema == nil:
		writeStatus(r.w, http.StatusNotFound, "the server could not find the requested resource", "")
	case r.verb == Get:
		s.get(r)
	case r.verb == Watch:
		s.watch(r)
	default:
		s.list(r, fault)
	}
}

func (r *request) fail(fault *injected) {
	switch {
	case fault.Code != 0:
		writeStatus(r.w, fault.Code, "injected fault", r.URL.Query().Get("continue"))
	case fault.Body != "":
		_, _ = io.WriteString(r.w, fault.Body)
	default:
		r.hang(fault)
	}
}

// hang stays silent for as long as the fault asks, and then breaks the response off.
func (r *request) hang(fault *injected) {
	_ = http.NewResponseController(r.w).Flush()
	if fault.Silent || fault.Stall {
		select {
		case <-r.Context().Done():
		case <-fault.lifted:
		}
	}
	panic(http.ErrAbortHandler)
}

// blocked reports whether an inactive workspace keeps a request from being served.
func (s *Shard) blocked(r *request) bool {
	return r.resource.GroupResource() != LogicalClusters.Resource && (s.inactive[r.cluster] || r.cluster == "*" && len(s.inactive) > 0)
}

func (s *Shard) resolve(r *request) {
	resource := r.resource.GroupResource()
	a, found := s.api(r.cluster, resource)
	if !found && r.cluster == "*" && r.identity != "" {
		a, found = s.anyBinding(collectionKey{resource, r.identity})
	}
	if found && slices.Contains(a.schema.Versions, r.resource.Version) && (r.identity == "" || r.identity == a.collection().identity) {
		r.schema, r.collection = a.schema, s.collection(a.collection())
	}
}

func (s *Shard) get(r *request) {
	s.kcp.mu.RLock()
	o := r.collection.objects[objectKey{cluster: r.cluster, name: r.name}]
	s.kcp.mu.RUnlock()
	if o == nil {
		writeStatus(r.w, http.StatusNotFound, r.name+" not found", "")
		return
	}
	_, _ = r.w.Write(o.appendJSON(nil, r.schema, r.resource.Version))
}
