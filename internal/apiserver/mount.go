package apiserver

import (
	"strings"

	"github.com/kcpedia/kcpedia/internal/access"
)

// mount is what a URL's path says before the Kubernetes API begins.
type mount struct {
	kind  access.Mount
	scope string
	// viewWorkspace and viewName are those of the slice or the export.
	viewWorkspace, viewName string
	// qualified says that the mount ends in /qualified.
	qualified bool
	// path is the rest. It is empty or starts with a slash.
	path string
}

// mountPatterns are the prefixes of the mounts. A segment in braces takes any text.
var mountPatterns = []struct {
	kind     access.Mount
	segments []string
}{
	{access.MountClusters, []string{"clusters", "{scope}"}},
	{access.MountProxy, []string{"apis", "kcpedia.io", "v1alpha1", "scopes", "{scope}", "proxy"}},
	{access.MountService, []string{"services", "kcpedia", "scopes", "{scope}"}},
	{access.MountExport, []string{"services", "kcpedia", "exports", "{workspace:name}", "scopes", "{scope}"}},
	{access.MountFiltered, []string{"services", "kcpedia", "slices", "{workspace:name}", "scopes", "{scope}"}},
	{access.MountFiltered, []string{"services", "filtered-apiexport", "{workspace}", "{name}", "clusters", "{scope}"}},
}

// parseMount reads an unescaped path, in which the aggregator's %2A is a * again.
// A path with no complete prefix is on the bare mount.
func parseMount(path string) mount {
	found := mount{kind: access.MountBare, scope: "*", path: path}
	for _, pattern := range mountPatterns {
		if m := (mount{kind: pattern.kind, path: path}); m.take(pattern.segments) {
			found = m
			break
		}
	}
	if segment, rest := nextSegment(found.path); segment == "qualified" {
		found.qualified, found.path = true, rest
	}
	return found
}

// take moves a pattern's segments from the path to the mount's other fields, and
// reports whether the path had them all.
func (m *mount) take(pattern []string) bool {
	for _, wanted := range pattern {
		var segment string
		segment, m.path = nextSegment(m.path)
		switch {
		case segment == "":
			return false
		case wanted == "{scope}":
			m.scope = segment
		case wanted == "{workspace}":
			m.viewWorkspace = segment
		case wanted == "{name}":
			m.viewName = segment
		case wanted == "{workspace:name}":
			if colon := strings.LastIndexByte(segment, ':'); colon >= 0 {
				m.viewWorkspace, m.viewName = segment[:colon], segment[colon+1:]
			}
		case wanted != segment:
			return false
		}
	}
	return true
}

// checkView refuses a slice or an export that lacks its workspace or its name.
func (m *mount) checkView() error {
	switch {
	case !m.kind.NamesView() || m.viewWorkspace != "" && m.viewName != "":
		return nil
	case m.kind == access.MountExport:
		return badRequest("name the export as <workspace>:<export>, such as root:providers:widgets.example.io")
	}
	return badRequest("name the slice as <workspace>:<slice>, such as root:providers:gold")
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
