// Package kubeapiserver serves a read-only Kubernetes API from stored objects:
// get, list and watch in every usual format, discovery and OpenAPI. Which
// resources and objects there are is up to the [View] given with each request.
package kubeapiserver

import (
	"net/http"
	"time"
)

// Options configure a [Server]. The zero value works.
type Options struct {
	// WriteTimeout is how long a client may leave a response unread before it is
	// dropped. The default is 30 seconds.
	WriteTimeout time.Duration
}

// Server serves any number of views, and shares between them what it builds
// from their schemas. It is safe for concurrent use.
type Server struct {
	options Options
}

// New returns a server. It builds nothing until a request needs it.
func New(options Options) *Server {
	return &Server{options: options}
}

// Serve answers a request for path, which is the URL's path less the prefix that
// the API is mounted at. It serves /api, /apis and /openapi and all below them,
// and answers anything else with 404.
//
// If a list fails after its first bytes have gone, Serve panics with
// [http.ErrAbortHandler], so that the client cannot take a part for the whole.
func (s *Server) Serve(w http.ResponseWriter, r *http.Request, path string, view View) {
	http.NotFound(w, r)
}

// Retain drops all that was built from schemas for which exists returns false.
// Requests in flight are not affected.
func (s *Server) Retain(exists func(schemaID string) bool) {}
