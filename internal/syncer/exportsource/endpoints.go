package exportsource

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"github.com/kcpedia/kcpedia/internal/kcp"
	"github.com/kcpedia/kcpedia/internal/kcpclient"
)

const (
	// drainTime lets the deletions that made a shard leave arrive as the events that they are.
	drainTime = 5 * time.Second
	// abandonAfter is how long an endpoint that kcp no longer names may fail before its objects go.
	abandonAfter = 10 * time.Minute
	// verdictLife is how long an endpoint counts as gone before it is asked again.
	verdictLife   = time.Minute
	slicesPerPage = 500
)

// leaver is an endpoint that has objects in the store, and that kcp no longer names. That
// alone proves nothing, since a slice that is made again starts empty. So it is
// mirrored for as long as it has bindings.
type leaver struct {
	since time.Time
	// failingSince is zero while it answers, and goneAt until it is found to be gone.
	failingSince, goneAt time.Time
}

type foundEndpoints struct {
	urls       map[string]string
	incomplete string
}

// urlSuffix ends the URL of each of the export's endpoints.
func (e *export) urlSuffix() string { return "/services/apiexport/" + e.Cluster + "/" + e.Name }

// urlOf is the reverse of the name that findEndpoints gives, so that an endpoint can be
// reached when nothing but the store remembers it.
func (e *export) urlOf(shard string) string {
	host, _ := url.PathUnescape(strings.TrimPrefix(shard, e.Shard(""))) // A bad name leads nowhere.
	return "https://" + host + e.urlSuffix()
}

// findEndpoints takes the URLs in every slice of the export's in its workspace, and those
// in the export's status, where a kcp that makes no slice by itself has them.
func (e *export) findEndpoints(ctx context.Context, object []byte) (foundEndpoints, error) {
	urls := gjson.GetBytes(object, "status.virtualWorkspaces.#.url").Array()
	complete := len(urls) > 0
	for token, more := "", true; more; more = token != "" {
		page, err := e.proxy.List(ctx, e.collection(kcp.APIExportEndpointSlices, "v1alpha1"), slicesPerPage, token, func(item []byte) error {
			slice := gjson.Parse(string(item))
			urls = append(urls, slice.Get("status.endpoints.#.url").Array()...)
			complete = complete || e.isWholeSlice(item, object)
			return nil
		})
		if err != nil {
			return foundEndpoints{}, fmt.Errorf("list its APIExportEndpointSlices: %w", err)
		}
		token = page.Continue
	}

	found := foundEndpoints{urls: map[string]string{}}
	if !complete {
		found.incomplete = fmt.Sprintf("some consumers may be missing: create an APIExportEndpointSlice for it in %s, with no partition", e.Workspace)
	}
	for _, text := range urls {
		base, own := strings.CutSuffix(text.Str, e.urlSuffix())
		if host, secure := strings.CutPrefix(base, "https://"); own && secure && !strings.ContainsAny(host, "@?#") {
			shard := e.Shard(url.PathEscape(host))
			found.urls[shard] = e.urlOf(shard)
		} else if own {
			found.incomplete = fmt.Sprintf("the endpoint %.200q is not a plain https URL, so it is not given credentials", text.Str)
		}
	}
	return found, nil
}

// isWholeSlice reports whether kcp puts every shard that has a binding of the export into a slice.
func (e *export) isWholeSlice(slice, export []byte) bool {
	workspace, name := kcp.SliceExport(slice, e.Cluster)
	return name == e.Name && slices.Contains([]string{e.Cluster, e.Workspace, annotation(export, kcp.AnnotationPath)}, workspace) &&
		gjson.GetBytes(slice, "spec.partition").Str == "" &&
		gjson.GetBytes(slice, `status.conditions.#(type=="APIExportValid").status`).Str == "True"
}

// setEndpoints must be called with the lock held.
func (e *export) setEndpoints(found foundEndpoints) {
	for shard := range e.named {
		if found.urls[shard] == "" {
			e.leavers[shard] = &leaver{since: time.Now()}
		}
	}
	maps.DeleteFunc(e.leavers, func(shard string, l *leaver) bool {
		return found.urls[shard] != "" || !l.goneAt.IsZero() && time.Since(l.goneAt) >= verdictLife
	})
	if e.named == nil || !maps.Equal(e.named, found.urls) {
		e.env.Changed()
	}
	e.named, e.incomplete = found.urls, found.incomplete
}

// endpoints returns those to mirror, and whether the slices have been read.
func (e *export) endpoints() (urls map[string]string, read bool, problem string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	urls = maps.Clone(e.named)
	for shard, l := range e.leavers {
		if l.goneAt.IsZero() {
			urls[shard] = e.urlOf(shard)
		}
	}
	return urls, e.named != nil, cmp.Or(e.failure.Message(), e.incomplete)
}

// confirmGone takes up an endpoint that only the store knows of, to find out.
func (e *export) confirmGone(shard string) bool {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.named == nil || e.named[shard] != "" {
		return false
	}
	if e.leavers[shard] == nil {
		e.leavers[shard] = &leaver{since: time.Now()}
		e.env.Changed()
	}
	return !e.leavers[shard].goneAt.IsZero()
}

func (e *export) checkLeavers(ctx context.Context) {
	var checks sync.WaitGroup
	e.mu.Lock()
	for shard, l := range e.leavers {
		if l.goneAt.IsZero() && time.Since(l.since) >= drainTime {
			checks.Go(func() { e.checkLeaver(ctx, shard, l) })
		}
	}
	e.mu.Unlock()
	checks.Wait()
}

func (e *export) checkLeaver(parent context.Context, shard string, l *leaver) {
	ctx, cancel := context.WithTimeout(parent, callTimeout)
	defer cancel()
	client := kcpclient.New(e.urlOf(shard), e.credentials)
	defer client.Close()
	// An empty list that stands for a 404 is an error here.
	empty, err := client.IsEmpty(ctx, kcpclient.Collection{Resource: kcp.APIBindings.WithVersion("v1alpha1")})
	if err == nil && empty {
		err = e.checkIdentity(ctx)
	}

	e.mu.Lock()
	defer e.mu.Unlock()
	switch {
	case err == nil && empty:
		l.goneAt = time.Now()
	case err == nil || e.incomplete != "" || e.failure.Message() != "":
		// Only a slice that is known to be whole and current says that a shard has gone.
		l.failingSince = time.Time{}
	case l.failingSince.IsZero():
		l.failingSince = time.Now()
	case time.Since(l.failingSince) >= abandonAfter:
		l.goneAt = time.Now()
	}
}
