package apiserver

import (
	"net/http"
	"strings"

	"k8s.io/apiserver/pkg/audit"
	"k8s.io/apiserver/pkg/authentication/user"
	"k8s.io/apiserver/pkg/endpoints/handlers/responsewriters"
	genericrequest "k8s.io/apiserver/pkg/endpoints/request"

	"github.com/kcpedia/kcpedia/internal/access"
	"github.com/kcpedia/kcpedia/internal/web"
)

const auditScopeKey = "kcpedia.io/scope"

// withExplorer serves the explorer's files ahead of authentication, which closes
// an anonymous caller's HTTP/2 connection after each request. A browser asks for
// dozens of files at once, and gives up on some of them.
func withExplorer(next http.Handler, options web.Options) http.Handler {
	explorer := web.Handler(options)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if web.Serves(r.URL.Path) {
			explorer.ServeHTTP(w, r)
		} else {
			next.ServeHTTP(w, r)
		}
	})
}

// isOperatorPath reports whether a path's first segment leads to metrics or profiles.
func isOperatorPath(first string) bool { return first == "metrics" || first == "debug" }

// route sends an authenticated request to the health endpoints, the server's
// other endpoints, or a mount.
func (s *Server) route(operations http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		caller, _ := genericrequest.UserFrom(r.Context())
		var err error
		switch first, _ := nextSegment(r.URL.Path); {
		case r.URL.Path == databaseReadyPath:
			s.serveDatabaseReady(w, r, operations)
		case first == "healthz", first == "livez", first == "readyz":
			operations.ServeHTTP(w, r)
		case isOperatorPath(first) && requestOf(r).scrape == nil:
			if err = s.Policy.AuthorizePath(r.Context(), caller, strings.ToLower(r.Method), r.URL.Path); err == nil {
				operations.ServeHTTP(w, r)
			}
		default:
			err = s.serveMount(w, r, caller)
		}
		if err != nil {
			writeError(w, r, err)
		}
	})
}

// serveMount returns an error only if it has written nothing.
func (s *Server) serveMount(w http.ResponseWriter, r *http.Request, caller user.Info) error {
	ctx, parsed := r.Context(), requestOf(r)
	if s.Generic.AuditBackend != nil {
		audit.AddAuditAnnotation(ctx, auditScopeKey, parsed.mount.scope)
	}

	// The host takes a refusal of its discovery for an outage of the APIService.
	if parsed.api.Verb != "" || !s.published(parsed) {
		limiter := s.requests
		if parsed.api.Verb == verbWatch {
			limiter = s.watches
		}
		sharer := sharerOf(ctx)
		if !limiter.Acquire(sharer) {
			return errOverloaded
		}
		defer whenServed(ctx, func() { limiter.Release(sharer) })
	}

	// The policy comes before any look-up, so that a refusal says nothing about what exists.
	entered := parsed.forPolicy(caller)
	if err := access.RequireAuthenticated(caller); err != nil {
		return err
	} else if err := parsed.mount.checkView(); err != nil {
		return err
	} else if kind, ok := viewLists[r.URL.Path]; ok && r.Method == http.MethodGet {
		return s.serveViews(w, r, caller, kind)
	}
	view, err := s.enter(ctx, parsed, entered)
	if err != nil {
		return err
	}

	if r.Method == http.MethodPost && !s.published(parsed) {
		review, err := selfReview{server: s, request: parsed, caller: caller, view: view}.answer(ctx, r.Body)
		if err != nil {
			return err
		} else if review != nil {
			responsewriters.WriteRawJSON(http.StatusCreated, review, w)
			return nil
		}
	}
	switch {
	case r.Method != http.MethodGet:
		w.Header().Set("Allow", http.MethodGet)
		return readOnly(r.Method)
	case strings.TrimSuffix(parsed.mount.path, "/") == "/version":
		responsewriters.WriteRawJSON(http.StatusOK, serverVersion(), w)
		return nil
	}
	a, err := s.authorize(ctx, parsed, entered, view)
	switch {
	case err != nil:
		return err
	case parsed.scrape != nil:
		return a.serveScrape(w, r)
	case parsed.api.Verb == "":
		s.kube.ServeDiscovery(w, r, parsed.mount.path, a)
		return nil
	}
	return a.serve(w, r)
}
