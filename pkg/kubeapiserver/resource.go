package kubeapiserver

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

const (
	verbGet   = "get"
	verbList  = "list"
	verbWatch = "watch"
)

// minWatchTimeout is the least that a watch with no timeoutSeconds lasts. Like
// Kubernetes, we end it at a random time within twice that, so that callers
// authenticate again and spread over replicas.
const minWatchTimeout = 30 * time.Minute

var allVerbs = []string{verbGet, verbList, verbWatch}

func (r *Resource) verbs() []string {
	if r.Verbs == nil {
		return allVerbs
	}
	return r.Verbs
}

// serveResource answers for a path below a group version.
func (s *Server) serveResource(out *response, version schema.GroupVersion, parts []string, view View) error {
	if out.request.Method != http.MethodGet {
		return errReadOnly
	}
	request, err := parseRequest(version, parts, out.request.URL.RawQuery)
	if err != nil {
		return err
	}
	ctx, cancel, err := withTimeout(out.request.Context(), request)
	if err != nil {
		return err
	}
	defer cancel()

	scope, err := s.findScope(ctx, request, view)
	if err != nil {
		return err
	}
	format, err := negotiate(out.request, request, scope.typed)
	if err != nil {
		return err
	}
	reader, err := view.Open(ctx, request)
	if err != nil {
		return err
	}
	encoder := &encoder{scope: scope, format: format, Presentation: reader.Presentation()}
	if format.shape == shapeTable {
		if encoder.table, err = s.rest.tableConvertor(ctx, scope, view); err != nil {
			return err
		}
	}

	switch request.Verb {
	case verbGet:
		return serveGet(ctx, out, reader, encoder)
	case verbList:
		return serveList(ctx, out, reader, encoder)
	default:
		return serveWatch(ctx, out, reader, encoder)
	}
}

func (s *Server) findScope(ctx context.Context, request Request, view View) (*requestScope, error) {
	resource, err := view.Resource(ctx, request.Resource.GroupResource())
	if err != nil {
		return nil, err
	}
	if resource == nil {
		return nil, errNoSuchPath
	}
	scope := s.rest.scope(request.Resource, resource)
	switch {
	case scope == nil,
		request.Namespace != "" && !scope.namespaced,
		request.Namespace == "" && request.Name != "" && !scope.clusterScoped:
		return nil, errNoSuchPath
	case !slices.Contains(resource.verbs(), request.Verb):
		return nil, apierrors.NewMethodNotSupported(request.Resource.GroupResource(), request.Verb)
	}
	return scope, nil
}

// parseRequest reads [watch/][namespaces/<namespace>/]<resource>[/<name>].
func parseRequest(version schema.GroupVersion, parts []string, rawQuery string) (Request, error) {
	// URL.Query would leave out a malformed selector, and so widen the answer.
	query, err := url.ParseQuery(rawQuery)
	if err != nil {
		return Request{}, apierrors.NewBadRequest("the URL's query is malformed: " + err.Error())
	}
	request := Request{Verb: verbList, Query: query}

	watchPath := len(parts) > 1 && parts[0] == "watch"
	if watchPath {
		parts = parts[1:]
	}
	if len(parts) > 2 && parts[0] == "namespaces" {
		request.Namespace, parts = parts[1], parts[2:]
	}
	if len(parts) > 2 {
		return Request{}, errNoSuchPath
	}
	request.Resource = version.WithResource(parts[0])

	watchQuery := query.Has("watch") && query.Get("watch") != "0" && !strings.EqualFold(query.Get("watch"), "false")
	switch named := len(parts) == 2; {
	case named && watchPath:
		request.Verb = verbWatch
		selector := "metadata.name=" + fields.EscapeValue(parts[1])
		if query.Get("fieldSelector") == "" {
			query.Set("fieldSelector", selector)
		} else {
			query["fieldSelector"][0] += "," + selector
		}
	case named && watchQuery:
		return Request{}, apierrors.NewBadRequest("to watch one object, watch its collection with fieldSelector=metadata.name=" + parts[1])
	case named:
		request.Verb, request.Name = verbGet, parts[1]
	case watchPath, watchQuery:
		request.Verb = verbWatch
	}
	return request, nil
}

func withTimeout(ctx context.Context, request Request) (context.Context, context.CancelFunc, error) {
	var timeout time.Duration
	if text := request.Query.Get("timeoutSeconds"); text != "" {
		seconds, err := strconv.ParseInt(text, 10, 64)
		if err != nil || seconds < 0 {
			return nil, nil, apierrors.NewBadRequest(fmt.Sprintf("timeoutSeconds is %q: it must be a whole number, 0 or more", text))
		}
		// Any more could overflow a Duration.
		timeout = time.Duration(min(seconds, 1<<32)) * time.Second
	}
	if timeout == 0 && request.Verb == verbWatch {
		timeout = minWatchTimeout + rand.N(minWatchTimeout)
	}
	if timeout == 0 {
		return ctx, func() {}, nil
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	return ctx, cancel, nil
}

func serveGet(ctx context.Context, out *response, reader Reader, e *encoder) error {
	object, err := reader.Get(ctx)
	if err != nil {
		return err
	}
	b := getBuffers()
	defer b.release()
	if e.shape == shapeTable {
		b.out = e.appendTableStart(b.out, true)
	}
	if b.out, err = e.appendSingle(b.out, object, b); err != nil {
		return err
	}
	data, err := e.fromCompact(b.out)
	if err != nil {
		return err
	}
	return out.finish(e.media, data)
}
