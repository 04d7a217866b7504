package apiserver

import (
	"context"
	"net/http"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apiserver/pkg/audit"
	"k8s.io/apiserver/pkg/endpoints/request"

	"github.com/kcpedia/kcpedia/internal/access"
	"github.com/kcpedia/kcpedia/internal/web"
)

const auditScopeKey = "kcpedia.io/scope"

// withExplorer serves the explorer's files ahead of authentication, which closes
// an anonymous caller's HTTP/2 connection after each request. A browser asks for
// dozens of files at once, and gives up on some of them.
func withExplorer(next http.Handler) http.Handler {
	explorer := web.Handler()
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if first, _ := nextSegment(r.URL.Path); first == "ui" {
			explorer.ServeHTTP(w, r)
		} else {
			next.ServeHTTP(w, r)
		}
	})
}

// route sends an authenticated request to the health endpoints, the server's
// other endpoints, or a mount.
func (s *Server) route(operations http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch first, _ := nextSegment(r.URL.Path); first {
		case "healthz", "livez", "readyz":
			operations.ServeHTTP(w, r)
		case "metrics", "debug":
			caller, _ := request.UserFrom(r.Context())
			if err := s.Policy.AuthorizePath(r.Context(), caller, strings.ToLower(r.Method), r.URL.Path); err != nil {
				writeError(w, r, err)
				return
			}
			operations.ServeHTTP(w, r)
		default:
			if err := s.serveMount(w, r); err != nil {
				writeError(w, r, err)
			}
		}
	})
}

// serveMount returns an error only if it has written nothing.
func (s *Server) serveMount(w http.ResponseWriter, r *http.Request) error {
	ctx := r.Context()
	info, _ := request.RequestInfoFrom(ctx)
	v := &view{server: s, mount: parseMount(r.URL.Path), info: info, url: r.URL}
	audit.AddAuditAnnotation(ctx, auditScopeKey, v.mount.scope)

	// The host takes a refusal of its discovery for an outage of the APIService.
	if info.IsResourceRequest || !v.published() {
		limiter := s.requests
		if info.Verb == verbWatch {
			limiter = s.watches
		}
		if !limiter.acquire() {
			return errOverloaded
		}
		defer limiter.release()
	}

	reads := r.Method == http.MethodGet
	if err := v.enter(ctx, reads && info.IsResourceRequest); err != nil {
		return err
	}
	switch {
	case r.Method == http.MethodPost && isSelfReview(info) && !v.published():
		serveSelfReview(w, v.request.User, info.APIVersion)
	case !reads:
		w.Header().Set("Allow", http.MethodGet)
		return readOnly(r.Method)
	case strings.TrimSuffix(v.mount.path, "/") == "/version":
		writeJSON(w, http.StatusOK, serverVersion())
	default:
		if err := v.resolve(ctx); err != nil {
			return err
		}
		s.kube.Serve(w, r, v.mount.path, v)
	}
	return nil
}

// enter asks the policy before anything is looked up, so that a refusal says
// nothing about what exists.
func (v *view) enter(ctx context.Context, readsResource bool) (err error) {
	v.request = access.Request{Mount: v.mount.kind, Scope: v.mount.scope, SliceWorkspace: v.mount.sliceWorkspace, Slice: v.mount.slice}
	v.request.User, _ = request.UserFrom(ctx)
	if readsResource {
		v.request.Resource = schema.GroupResource{Group: v.info.APIGroup, Resource: v.info.Resource}
		v.request.Verb, v.request.Namespace, v.request.Name = v.info.Verb, v.info.Namespace, v.info.Name
	}
	v.access, err = v.server.Policy.Enter(ctx, v.request)
	return err
}
