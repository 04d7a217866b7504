// Package kubeapiserver serves a read-only Kubernetes API from stored objects:
// get, list and watch in every usual format, discovery and OpenAPI. Which
// resources and objects there are is up to the [View] given with each request.
package kubeapiserver

import (
	"net/http"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kcpedia/kcpedia/pkg/kubeapiserver/internal/openapi"
)

// Options configure a [Server]. The zero value works.
type Options struct {
	// WriteTimeout is how long a client may leave a response unread before it is
	// dropped. The default is 30 seconds. It works through [http.ResponseController],
	// so a wrapped ResponseWriter needs an Unwrap method.
	WriteTimeout time.Duration
}

// Server serves any number of views, and shares between them what it builds
// from their schemas. It is safe for concurrent use.
type Server struct {
	writeTimeout time.Duration
	rest         restManager
	openAPI      *openapi.Publisher
}

// New returns a server. It builds nothing until a request needs it.
func New(options Options) *Server {
	if options.WriteTimeout <= 0 {
		options.WriteTimeout = 30 * time.Second
	}
	return &Server{writeTimeout: options.WriteTimeout, openAPI: openapi.NewPublisher(openAPICacheSize)}
}

// Serve answers a request for path, which is the URL's path less the prefix that
// the API is mounted at. It serves /api, /apis and /openapi and all below them,
// and answers anything else with 404.
//
// If a list fails after its first bytes have gone, Serve panics with
// [http.ErrAbortHandler], so that the client cannot take a part for the whole.
// A protobuf list of more than 2 MiB passes through a file in [os.TempDir].
func (s *Server) Serve(w http.ResponseWriter, r *http.Request, path string, view View) {
	out := &response{client: client{w: w, timeout: s.writeTimeout}, request: r}
	if err := s.route(out, strings.Split(strings.Trim(path, "/"), "/"), view); err != nil {
		out.fail(err)
	}
}

// Retain drops all that was built from schemas for which exists returns false.
// Requests in flight are not affected.
func (s *Server) Retain(exists func(schemaID string) bool) {
	s.rest.retain(exists)
	s.openAPI.Retain(exists)
}

func (s *Server) route(out *response, parts []string, view View) error {
	if slices.Contains(parts, "") {
		return errNoSuchPath
	}
	version, rest, versioned := cutGroupVersion(parts)
	if versioned && len(rest) > 0 {
		return s.serveResource(out, version, rest, view)
	}

	switch {
	case parts[0] != "api" && parts[0] != "apis" && parts[0] != "openapi":
		return errNoSuchPath
	case out.request.Method != http.MethodGet:
		return errReadOnly
	case parts[0] == "openapi":
		return s.serveOpenAPI(out, parts[1:], view)
	case versioned:
		return serveVersion(out, version, view)
	case len(parts) == 2:
		return serveGroup(out, parts[1], view)
	default:
		return serveRoot(out, parts[0] == "api", view)
	}
}

// cutGroupVersion takes api/<version> or apis/<group>/<version> off a path.
func cutGroupVersion(parts []string) (version schema.GroupVersion, rest []string, ok bool) {
	switch {
	case len(parts) >= 2 && parts[0] == "api":
		return schema.GroupVersion{Version: parts[1]}, parts[2:], true
	case len(parts) >= 3 && parts[0] == "apis":
		return schema.GroupVersion{Group: parts[1], Version: parts[2]}, parts[3:], true
	}
	return schema.GroupVersion{}, nil, false
}
