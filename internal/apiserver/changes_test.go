package apiserver_test

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/kcpedia/kcpedia/internal/directory"
	"github.com/kcpedia/kcpedia/pkg/storage"
	"github.com/kcpedia/kcpedia/test/env"
	"github.com/kcpedia/kcpedia/test/env/storagetest"
)

const changesPath = own + "/changes?"

// summary gives each change as type:workspace~name.
func (a answer) summary() string {
	var changes []string
	for _, item := range a.Get("items").Array() {
		changes = append(changes, item.Get("type").Str+":"+item.Get("workspace").Str+"~"+item.Get("objectName").Str)
	}
	return strings.Join(changes, " ")
}

func TestChanges(t *testing.T) {
	t.Parallel()
	s, m := startMirrored(t)
	now := func() string { return url.QueryEscape(time.Now().Format(time.RFC3339Nano)) }
	since := "since=" + now()
	m.Put(widgets, "c2", `{"apiVersion":"example.io/v1","kind":"Widget","metadata":{"name":"cart","namespace":"default","labels":{"app":"shop"},
		"managedFields":[{"manager":"helm","time":"2026-01-02T03:04:05Z"}]},"spec":{"color":"green"}}`)
	m.Delete(widgets, "c3", "default", "cart")
	const modified, deleted = "Modified:root:acme:shop~cart", "Deleted:root:globex~cart"

	t.Run("with no name they are the scope's, and take the filters of objects", func(t *testing.T) {
		for path, want := range map[string]string{
			changesPath: deleted + " " + modified,
			"/clusters/root:acme:*/qualified" + changesPath:                  modified,
			changesPath + "under=root:acme":                                  modified,
			changesPath + "workspaces=c3&resources=widget":                   deleted,
			changesPath + "fieldSelector=workspace%3Droot:globex":            deleted,
			changesPath + "types=deleted&namespaces=default":                 deleted,
			changesPath + "labelSelector=search.kcpedia.io/types!%3DDeleted": modified,
			changesPath + "labelSelector=app%3Dshop&groups=example.io":       modified,
			changesPath + "names=root:globex~cart":                           deleted,
			changesPath + "causes=Mirror":                                    "",
			changesPath + "resources=namespaces":                             "",
		} {
			equal(t, path, s.get(http.StatusOK, path+"&"+since).summary(), want)
		}
		equal(t, "the item", s.get(http.StatusOK, changesPath+"types=Modified&"+since).values("items.0.[resource,objectNamespace,manager,cause,paths]|@flatten"),
			"widgets.example.io default helm Source metadata.labels spec.color")
	})

	t.Run("they are counted", func(t *testing.T) {
		for by, want := range map[string]string{"workspace": "root:acme:shop 3 root:globex 2", "type": "Added 3 Deleted 1 Modified 1", "manager": " 4 helm 1"} {
			path := own + "/counts?of=changes&resources=widgets&limit=2&groupBy=" + by
			page := s.get(http.StatusOK, path)
			got := page.values("items.#.[key,count]|@flatten")
			if token := page.Get("metadata.continue").Str; token != "" {
				got += " " + s.get(http.StatusOK, path+"&continue="+token).values("items.#.[key,count]|@flatten")
			}
			equal(t, by, got, want)
		}
	})

	t.Run("what cannot be answered is refused or told", func(t *testing.T) {
		for path, cause := range map[string]string{
			changesPath + "at=1s":                        "since and before",
			changesPath + "q=x":                          "cannot have q",
			changesPath + "types=Earliest":               "Added, Modified and Deleted",
			changesPath + "name=":                        "empty",
			changesPath + "workspaces=root:nope":         "not found",
			own + "/objects?types=Added":                 "only to changes",
			own + "/counts?of=widgets":                   "neither objects nor changes",
			own + "/counts?groupBy=manager":              "of=changes",
			own + "/counts?of=changes&groupBy=field:a.b": "field or health",
		} {
			contains(t, s.get(http.StatusBadRequest, path).Get("message").Str, cause)
		}
		contains(t, warningsIn(t, s.get(http.StatusOK, changesPath+"since=2001-01-01").header), "are left out")
		contains(t, s.get(http.StatusGone, changesPath+"before=2001-01-01").Get("message").Str, "kept history")
	})

	t.Run("one large object's are all there, in pages", func(t *testing.T) {
		for i := range 110 {
			m.Put(widgets, "c3", object("Widget", "large", fmt.Sprint(i, strings.Repeat("x", 20_000))))
		}
		path := changesPath + "resource=widgets.example.io&workspace=root:globex&namespace=default&name=large"
		first := s.get(http.StatusOK, path)
		contains(t, warningsIn(t, first.header), "only the newest 100")
		m.Put(widgets, "c3", object("Widget", "large", "later"))
		rest := s.get(http.StatusOK, path+"&limit=60&continue="+first.Get("metadata.continue").Str)
		equal(t, "the pages", first.Get("items.#").Raw+" "+rest.Get("items.#").Raw+" "+rest.values("items.9.type")+rest.Get("metadata.continue").Str, "100 10 Added")
	})

	t.Run("a short name means the resource that the object's workspace serves", func(t *testing.T) {
		namesakes := widgets
		namesakes.Group = "other.io"
		m.SetAPIs("c1", storage.API{Schema: &storage.Schema{
			ID: "namesakes", Origin: storage.OriginCRD, Resource: namesakes.GroupResource(), Versions: []string{"v1"}, Kind: "Widget", Singular: "widget",
		}})
		equal(t, "the changes", s.get(http.StatusOK, changesPath+"resource=widget&workspace=c2&namespace=default&name=cart&limit=1").summary(), modified)
		contains(t, s.get(http.StatusBadRequest, changesPath+"resource=widget&workspace=c2&name=cart").Get("message").Str, "is namespaced")
		m.serve("c1")
	})

	t.Run("a deleted resource and a deleted workspace can still be read", func(t *testing.T) {
		m.addWorkspace("c1", "lab", "c4", gadgets)
		m.Put(gadgets, "c4", object("Gadget", "probe", "red"))
		at := "at=" + now()
		paged := own + "/objects?names=cart,probe&limit=1"
		whole, first := s.get(http.StatusOK, paged+"00"), s.get(http.StatusOK, paged)
		m.Delete(gadgets, "c4", "default", "probe")
		m.serve("c4")
		m.Delete(directory.LogicalClusters, "c4", "", "cluster")
		m.Delete(storagetest.Workspaces, "c1", "", "lab")
		check(t, m.store.Trim(t.Context(), time.Hour))
		env.Eventually(t, patience, s.refuses("/clusters/c4"+own+"/objects"))
		env.Eventually(t, patience, s.refuses("/apis/example.io/v1/gadgets"))

		for _, path := range []string{"/apis/example.io/v1/gadgets?", own + "/objects?names=probe&", "/clusters/root:acme:lab" + own + "/objects?resources=gadgets&"} {
			equal(t, path, s.get(http.StatusOK, path+at).values("items.#.metadata.name"), "probe")
		}
		exact := "resourceVersionMatch=Exact&resourceVersion=" + first.Get("metadata.resourceVersion").Str
		for _, snapshot := range []string{at, exact} {
			equal(t, "the count", s.get(http.StatusOK, own+"/counts?names=probe&"+snapshot).values("items.#.count"), "1")
		}
		const kinds = "items.#.kind"
		contains(t, whole.values(kinds), "Gadget")
		equal(t, "the pages", first.values(kinds)+" "+s.get(http.StatusOK, paged+"00&continue="+first.Get("metadata.continue").Str).values(kinds), whole.values(kinds))
		for _, path := range []string{
			changesPath + "resource=gadgets.example.io&workspace=root:acme:lab&namespace=default&name=probe",
			"/clusters/root:acme:lab" + changesPath + "resources=gadgets", "/clusters/c4" + changesPath + "names=probe", changesPath + "under=root:acme:lab",
		} {
			equal(t, path, s.get(http.StatusOK, path).summary(), "Deleted:root:acme:lab~probe Added:root:acme:lab~probe")
		}
		s.get(http.StatusNotFound, "/clusters/root:acme:never"+changesPath)
	})
}

// refuses is the condition that a fleet reader gets a 404 for a path.
func (s *server) refuses(path string) func(context.Context) error {
	return func(context.Context) error {
		if got := s.do(s.client, http.MethodGet, path); got.code != http.StatusNotFound {
			return fmt.Errorf("GET %s: %d", path, got.code)
		}
		return nil
	}
}
