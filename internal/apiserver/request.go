package apiserver

import (
	"cmp"
	"context"
	"net/http"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apiserver/pkg/authentication/user"
	genericrequest "k8s.io/apiserver/pkg/endpoints/request"

	"github.com/kcpedia/kcpedia/internal/access"
	"github.com/kcpedia/kcpedia/internal/apiserver/v1alpha1"
	"github.com/kcpedia/kcpedia/internal/search"
	"github.com/kcpedia/kcpedia/pkg/kubeapiserver"
)

const (
	verbGet   = kubeapiserver.VerbGet
	verbList  = kubeapiserver.VerbList
	verbWatch = kubeapiserver.VerbWatch
)

var namespaces = schema.GroupResource{Resource: "namespaces"}

// request is a URL, parsed once and never changed. What is authorized, audited
// and served all comes from this one value, so the three cannot disagree.
type request struct {
	method, path string
	mount        mount
	// api has no Verb unless the path names a resource.
	api kubeapiserver.Request
	// search is nil unless the request is for mirrored objects or scopes, and is valid.
	search *search.Request
	// relations is nil unless the request is for those, and is valid.
	relations *relationsQuery
	// scrape is nil unless the request is for the fleet metrics.
	scrape *scrape
	// command is what kubectl says that it is doing, such as "kubectl wait".
	command string
	// badPath and badQuery are held back until the caller may learn that the scope,
	// and then the resource, exists.
	badPath, badQuery error
}

func parseRequest(r *http.Request) *request {
	parsed := request{method: r.Method, path: r.URL.Path, mount: parseMount(r.URL.Path), command: r.Header.Get("Kubectl-Command")}
	if strings.TrimSuffix(parsed.mount.path, "/") == fleetMetricsPath {
		return parsed.scraping(r.URL.RawQuery)
	}
	api, err := kubeapiserver.ParseRequest(parsed.mount.path, r.URL.RawQuery)
	parsed.badPath = err
	return parsed.asking(api)
}

// asking returns the request for a resource under the same mount.
func (r request) asking(api kubeapiserver.Request) *request {
	r.api = api
	target := search.Target{Resource: r.resource(), Namespace: api.Namespace, Name: api.Name}
	switch api.Verb {
	case verbGet:
		target.Verb = search.VerbGet
	case verbWatch:
		target.Verb = search.VerbWatch
	}
	switch target.Resource {
	case schema.GroupResource{}, v1alpha1.SyncStatuses.GroupResource():
		return &r
	case v1alpha1.Changes.GroupResource():
		target.Resource, target.Changes = schema.GroupResource{}, true
	case v1alpha1.Relations.GroupResource():
		r.relations, r.badQuery = parseRelations(api)
		return &r
	case v1alpha1.Objects.GroupResource():
		target.Resource = schema.GroupResource{}
	case v1alpha1.Counts.GroupResource():
		target.Resource, target.Verb = schema.GroupResource{}, search.VerbCount
	}
	r.search, r.badQuery = search.Parse(api.Query, target)
	// A Scope is made from a LogicalCluster, which the caller need not be allowed to read.
	if r.badQuery == nil && api.Resource == v1alpha1.Scopes && (r.search.HasExpression() || r.search.KeptFields() != nil) {
		r.search, r.badQuery = nil, badRequest("scopes take neither where nor fields: select them by the fields path, cluster, phase and shard")
	}
	return &r
}

func (r *request) resource() schema.GroupResource { return r.api.Resource.GroupResource() }

// name returns the one name that the request is limited to, as the URL spells it, or "".
func (r *request) name() string {
	if r.search == nil {
		return r.api.Name
	}
	return r.search.OnlyName()
}

// namespace returns the path's namespace, without any workspace before it.
func (r *request) namespace() string {
	_, namespace := search.CutQualifier(r.api.Namespace)
	return namespace
}

// forPolicy describes the request to the access policy.
func (r *request) forPolicy(caller user.Info) access.Request {
	described := access.Request{User: caller, Mount: r.mount.kind, Scope: r.mount.scope, ViewWorkspace: r.mount.viewWorkspace, ViewName: r.mount.viewName}
	if r.method == http.MethodGet {
		described.Resource, described.Subresource, described.Verb = r.resource(), r.api.Subresource, r.api.Verb
		described.Namespace, described.Name = r.namespace(), r.name()
	}
	return described
}

var writeVerbs = map[string]string{http.MethodPost: "create", http.MethodPut: "update"}

// info describes what follows the mount, so that filters and the audit log see a
// watch of widgets and not a get of a proxy.
func (r *request) info() *genericrequest.RequestInfo {
	info := r.api.Info(r.path)
	info.Namespace, info.Name = r.namespace(), r.name()
	info.LabelSelector, info.FieldSelector = r.api.Query.Get("labelSelector"), r.api.Query.Get("fieldSelector")
	if !info.IsResourceRequest {
		info.Verb = strings.ToLower(r.method)
	} else if r.method != http.MethodGet {
		info.Verb = cmp.Or(writeVerbs[r.method], strings.ToLower(r.method))
	}
	return info
}

type requestKey struct{}

// withRequest parses the URL for all the handlers that follow.
func withRequest(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		parsed := parseRequest(r)
		ctx := genericrequest.WithRequestInfo(context.WithValue(r.Context(), requestKey{}, parsed), parsed.info())
		next.ServeHTTP(w, r.WithContext(ctx))
	})
}

// requestOf must be called below [withRequest].
func requestOf(r *http.Request) *request { return r.Context().Value(requestKey{}).(*request) }

// abortedRequestResolver describes a request to the log after its handler has panicked.
type abortedRequestResolver struct{}

func (abortedRequestResolver) NewRequestInfo(r *http.Request) (*genericrequest.RequestInfo, error) {
	return parseRequest(r).info(), nil
}
