package apiserver

import (
	"net/http"
	"net/url"
	"strings"

	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apiserver/pkg/endpoints/request"

	"github.com/kcpedia/kcpedia/internal/access"
)

const (
	verbGet   = "get"
	verbList  = "list"
	verbWatch = "watch"
)

// mount is what a URL's path says before the Kubernetes API begins.
type mount struct {
	kind                  access.Mount
	scope                 string
	sliceWorkspace, slice string
	// path is the rest. It is empty or starts with a slash.
	path string
}

// parseMount reads an unescaped path, in which the aggregator's %2A is a * again.
// A path with no complete prefix is on the bare mount.
func parseMount(path string) mount {
	if rest, ok := strings.CutPrefix(path, "/clusters"); ok {
		if scope, rest := nextSegment(rest); scope != "" {
			return mount{kind: access.MountClusters, scope: scope, path: rest}
		}
	} else if rest, ok := strings.CutPrefix(path, "/apis/kcpedia.io/v1alpha1/scopes"); ok {
		scope, rest := nextSegment(rest)
		if marker, rest := nextSegment(rest); scope != "" && marker == "proxy" {
			return mount{kind: access.MountProxy, scope: scope, path: rest}
		}
	} else if rest, ok := strings.CutPrefix(path, "/services/kcpedia/scopes"); ok {
		if scope, rest := nextSegment(rest); scope != "" {
			return mount{kind: access.MountService, scope: scope, path: rest}
		}
	} else if rest, ok := strings.CutPrefix(path, "/services/filtered-apiexport"); ok {
		workspace, rest := nextSegment(rest)
		slice, rest := nextSegment(rest)
		marker, rest := nextSegment(rest)
		if scope, rest := nextSegment(rest); workspace != "" && slice != "" && marker == "clusters" && scope != "" {
			return mount{kind: access.MountFiltered, scope: scope, sliceWorkspace: workspace, slice: slice, path: rest}
		}
	}
	return mount{kind: access.MountBare, scope: "*", path: path}
}

// nextSegment splits "/a/b" into "a" and "/b".
func nextSegment(path string) (segment, rest string) {
	path, ok := strings.CutPrefix(path, "/")
	if !ok {
		return "", ""
	}
	if end := strings.IndexByte(path, '/'); end >= 0 {
		return path[:end], path[end:]
	}
	return path, ""
}

var standardPaths = request.RequestInfoFactory{
	APIPrefixes:          sets.NewString("api", "apis"),
	GrouplessAPIPrefixes: sets.NewString("api"),
}

// requestInfoResolver describes the request that follows the mount, so that
// filters and the audit log see a watch of widgets and not a get of a proxy.
type requestInfoResolver struct{}

func (requestInfoResolver) NewRequestInfo(r *http.Request) (*request.RequestInfo, error) {
	// The standard parser is not shown the query: it logs an error for each
	// selector that is beyond Kubernetes's own grammar.
	info, err := standardPaths.NewRequestInfo(&http.Request{Method: r.Method, URL: &url.URL{Path: parseMount(r.URL.Path).path}})
	if err != nil {
		return &request.RequestInfo{Path: r.URL.Path, Verb: strings.ToLower(r.Method)}, nil //nolint:nilerr // Such a path gets 404.
	}
	info.Path = r.URL.Path
	if !info.IsResourceRequest || info.Verb != verbList || r.URL.RawQuery == "" {
		return info, nil
	}
	query := r.URL.Query()
	if values := query["watch"]; len(values) > 0 && values[0] != "0" && !strings.EqualFold(values[0], "false") {
		info.Verb = verbWatch
	}
	info.LabelSelector, info.FieldSelector = query.Get("labelSelector"), query.Get("fieldSelector")
	if selector, err := fields.ParseSelector(info.FieldSelector); err == nil {
		if name, ok := selector.RequiresExactMatch("metadata.name"); ok && len(content.IsPathSegmentName(name)) == 0 {
			info.Name = name
		}
	}
	return info, nil
}
