package apiserver_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

func sized(name, size string) string {
	return fmt.Sprintf(`{"apiVersion":"example.io/v1","kind":"Widget","metadata":{"name":%q,"namespace":"default",`+
		`"creationTimestamp":"2020-01-02T03:04:05Z","labels":{"sized":"yes"}},"spec":{"color":"blue","size":%q}}`, name, size)
}

func TestWhereWarnsOfFailuresAndWorksInEveryVerb(t *testing.T) {
	s, m := startMirrored(t)
	m.Put(widgets, "c2", sized("large", "10Gi"), sized("medium", "2Gi"), sized("small", "512Mi"))
	where := "?where=" + url.QueryEscape(`quantity(object.spec.size).isGreaterThan(quantity('1Gi'))`)
	warnings := func(a answer) string { return strings.Join(a.header.Values("Warning"), "\n") }

	all := s.get(http.StatusOK, widgetsPath+where+"&orderby=quantity(spec.size)")
	equal(t, "the matches", all.values("items.#.metadata.name"), "medium large")
	contains(t, warnings(all), "failed on 3 objects", "root:acme:shop~cart", "no such key: size")
	// Each failure is counted on one page.
	first := s.get(http.StatusOK, widgetsPath+where+"&limit=1")
	contains(t, warnings(first), "failed on 1 object,")
	contains(t, warnings(s.get(http.StatusOK, widgetsPath+where+"&limit=1&continue="+first.Get("metadata.continue").Str)), "failed on 2 objects")
	// A selector narrows first.
	equal(t, "the warnings", warnings(s.get(http.StatusOK, widgetsPath+where+"&labelSelector=sized")), "")

	group := strings.Replace(widgetsPath, "example.io/v1/widgets", "kcpedia.io/v1alpha1/", 1)
	counted := s.get(http.StatusOK, group+"counts"+where+"&resources=widgets")
	equal(t, "the count", counted.values("items.#.count"), "2")
	contains(t, warnings(counted), "failed on 3 objects")
	one := strings.Replace(widgetsPath, "/widgets", "/namespaces/default/widgets/root:acme:shop~", 1)
	s.get(http.StatusOK, one+"large"+where)
	s.get(http.StatusNotFound, one+"small"+where)

	next := s.watch(widgetsPath + where)
	m.Put(widgets, "c2", sized("small", "513Mi"), sized("large", "1Gi"), sized("medium", "3Gi"), sized("new", "3Gi"))
	equal(t, "the events", strings.Join([]string{next(), next(), next()}, ", "), "DELETED large, MODIFIED medium, ADDED new")

	for path, want := range map[string]string{
		widgetsPath + "?where=spec.size":                                       "starts with object",
		widgetsPath + "?where=" + strings.Repeat("a", 4097):                    "at most 4096 bytes",
		widgetsPath + "?labelSelector=search.kcpedia.io/where=true":            "only a URL parameter",
		widgetsPath + "?labelSelector=search.kcpedia.io/=true":                 "unknown search label",
		widgetsPath + "?orderby=quantity(spec.sizes[])":                        "many values",
		widgetsPath + "?fields=a,,b":                                           "expected a field name",
		widgetsPath + "?fields=a" + strings.Repeat(",a", 100):                  "at most 100 fields",
		group + "counts?fields=spec":                                           "counts cannot have fields",
		group + "scopes?where=" + url.QueryEscape(`object.spec.secret == 'x'`): "scopes take neither",
		group + "scopes?fields=spec.secret":                                    "scopes take neither",
	} {
		contains(t, s.get(http.StatusBadRequest, path).Get("message").Str, want)
	}
}

func TestFieldsCutsObjectsDownInEveryFormat(t *testing.T) {
	s, m := startMirrored(t)
	start := m.Put(widgets, "c2", sized("other", "1Gi"))
	revision := m.Put(widgets, "c2", sized("large", "10Gi"))
	want := fmt.Sprintf(`{"apiVersion":"example.io/v1","kind":"Widget","metadata":{"name":"large","resourceVersion":"%d",`+
		`"annotations":{"kcpedia.io/path":"root:acme:shop","kcp.io/cluster":"c2"},"namespace":"default"},"spec":{"size":"10Gi"}}`, revision)
	const table, query = "application/json;as=Table;g=meta.k8s.io;v=v1", "?names=large&includeObject=Object&fields="
	firstEvent := func(fields string, header ...string) gjson.Result {
		response := s.send(s.client, http.MethodGet, fmt.Sprint(widgetsPath, query, fields, "&watch=true&resourceVersion=", start), header...)
		defer func() { _ = response.Body.Close() }()
		var event json.RawMessage
		check(t, json.NewDecoder(response.Body).Decode(&event))
		return gjson.GetBytes(event, "object")
	}

	equal(t, "a list's item", s.get(http.StatusOK, widgetsPath+query+"spec.size").Get("items.0").Raw, want)
	one := strings.Replace(widgetsPath, "/widgets", "/namespaces/default/widgets/root:acme:shop~large", 1)
	equal(t, "a get", s.get(http.StatusOK, one+"?fields=spec.size").Get("spec").Raw, `{"size":"10Gi"}`)
	equal(t, "an event", firstEvent("spec.size").Raw, want)
	equal(t, "another watch's event", firstEvent("spec.color").Get("spec").Raw, `{"color":"blue"}`)

	cells := s.get(http.StatusOK, widgetsPath+"?names=large", "Accept", table).Get("rows.0.cells").Raw
	for name, got := range map[string]gjson.Result{
		"list": s.get(http.StatusOK, widgetsPath+query+"spec.size", "Accept", table).Result, "watch": firstEvent("spec.size", "Accept", table),
	} {
		equal(t, "the cells of a "+name, got.Get("rows.0.cells").Raw, cells)
		equal(t, "the row's object in a "+name, got.Get("rows.0.object").Raw, want)
	}
	row := s.get(http.StatusOK, widgetsPath+"?names=large&fields=spec.size", "Accept", table).Get("rows.0")
	equal(t, "a row's metadata", row.Get("object.metadata").Raw, gjson.Get(want, "metadata").Raw)
}
