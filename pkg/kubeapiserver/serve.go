package kubeapiserver

import (
	"cmp"
	"context"
	"math/rand/v2"
	"net/http"
	"net/url"
	"time"

	"k8s.io/apiserver/pkg/endpoints/handlers"
	genericrequest "k8s.io/apiserver/pkg/endpoints/request"
	"k8s.io/apiserver/pkg/server/routine"
	"k8s.io/apiserver/pkg/warning"
	"k8s.io/streaming/pkg/httpstream/wsstream"
)

// minWatchTimeout is the least that a watch with no timeoutSeconds lasts. Like
// Kubernetes, we end it at a random time within twice that, so that callers
// authenticate again and spread over replicas.
const minWatchTimeout = 30 * time.Minute

// Serve answers the request that [RESTManager.Storage] returned the storage for.
// Kubernetes's own handlers serve gets and watches. Lists are streamed from the
// stored bytes, because Kubernetes's handler would hold a whole list in memory.
//
// If a list fails after its first bytes have gone, Serve panics with
// [http.ErrAbortHandler], so that the client cannot take a part for the whole.
// A protobuf list of more than 2 MiB passes through a file in [os.TempDir].
// Under [routine.WithRoutine], Serve returns once a watch has started, and that filter serves the rest.
func (s *Storage) Serve(w http.ResponseWriter, r *http.Request, request Request, reader Reader, definitions Definitions) {
	out := s.manager.newResponse(w, r)
	if err := s.serve(out, request, &exchange{reader: reader, definitions: definitions}); err != nil {
		out.fail(err)
	}
}

func (s *Storage) serve(out *response, request Request, x *exchange) (err error) {
	ctx := context.WithValue(out.request.Context(), exchangeKey{}, x)
	if x.format, err = negotiate(out.request, request, &s.scope); err != nil {
		return err
	}
	// Plain objects can be served without the definitions.
	details, err := s.loadDetails(ctx, x.definitions)
	if err != nil && (x.format.shape == shapeTable || request.Subresource != "") {
		return err
	} else if err == nil {
		for _, text := range details.warnings {
			warning.AddWarning(ctx, "", text)
		}
	}
	switch request.Subresource {
	case "":
	case subresourceStatus:
		if !details.hasStatus {
			return errNoSuchPath
		}
	default:
		if details.scale == nil {
			return errNoSuchPath
		}
		s, x.reader = details.scaleStorage, scaleReader{Reader: x.reader, paths: details.scale}
	}

	if request.Verb == VerbWatch {
		s.serveWatch(ctx, out, request, x)
		return nil
	}
	if request.Timeout != 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, request.Timeout)
		defer cancel()
	}
	if request.Verb == VerbList {
		return serveList(ctx, out, s.encoderFor(x))
	}
	handlers.GetResource(s, &s.scope)(&out.client, forHandler(ctx, out.request, request))
	out.started = true
	return out.client.err
}

// serveWatch reports its own failure, which may come after it has returned.
func (s *Storage) serveWatch(ctx context.Context, out *response, request Request, x *exchange) {
	x.timeout = cmp.Or(request.Timeout, minWatchTimeout+rand.N(minWatchTimeout))
	var w http.ResponseWriter = &out.client
	if !wsstream.IsWebSocketRequest(out.request) {
		x.flushing = &runWriter{client: &out.client}
		w = x.flushing
	}
	// The handler's own timeout comes later, so that a watcher can send a last bookmark.
	handlers.ListResource(s, s, &s.scope, true, x.timeout+s.manager.writeTimeout)(w, forHandler(ctx, out.request, request))
	finish := func() {
		if x.flushing != nil {
			x.flushing.writeRun()
		}
		if out.started = true; out.client.err != nil {
			out.fail(out.client.err)
		}
	}
	if !routine.AppendTask(ctx, &routine.Task{Func: finish}) {
		finish()
	}
}

// forHandler returns the request as Kubernetes's handlers are shown it. Its query
// has only what concerns the format: a reader's selectors may be beyond
// Kubernetes's grammar.
func forHandler(ctx context.Context, r *http.Request, request Request) *http.Request {
	r = r.WithContext(genericrequest.WithRequestInfo(ctx, request.Info(r.URL.Path)))
	query := url.Values{}
	for _, name := range []string{"pretty", "includeObject"} {
		if value := request.Query.Get(name); value != "" {
			query.Set(name, value)
		}
	}
	r.URL = &url.URL{Path: r.URL.Path, RawQuery: query.Encode()}
	return r
}
