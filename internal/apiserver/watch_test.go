package apiserver_test

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"testing"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/tools/cache"
	watchtools "k8s.io/client-go/tools/watch"

	"github.com/kcpedia/kcpedia/internal/directory"
	"github.com/kcpedia/kcpedia/test/env"
	"github.com/kcpedia/kcpedia/test/env/storagetest"
)

func TestASubtreesWatchTakesInNewWorkspaces(t *testing.T) {
	t.Parallel()
	s, m := startMirrored(t)
	next := s.watch("/clusters/root:acme:*" + widgetsPath)
	m.Put(widgets, "c3", object("Widget", "outside", "red"))
	m.addWorkspace("c1", "lab", "c4", widgets)
	m.Put(widgets, "c4", object("Widget", "inside", "red"))
	equal(t, "the event", next(), "ADDED inside")
}

func TestAWatchEndsAfterTheDeletionsWhenItsResourceOrWorkspaceGoes(t *testing.T) {
	t.Parallel()
	for name, remove := range map[string]func(*mirror){
		"resource":  func(m *mirror) { m.serve("c3") },
		"workspace": func(m *mirror) { m.Delete(directory.LogicalClusters, "c3", "", "cluster") },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s, m := startMirrored(t)
			next, wider := s.watch("/clusters/root:globex"+widgetsPath), s.watch(widgetsPath)
			m.Delete(widgets, "c3", "default", "cart")
			remove(m)
			equal(t, "the last event", next(), "DELETED cart")
			equal(t, "what follows", next(), "end")
			s.get(http.StatusNotFound, "/clusters/root:globex"+widgetsPath)

			m.Put(widgets, "c2", object("Widget", "later", "red"))
			equal(t, "a wider watch", wider()+", "+wider(), "DELETED cart, ADDED later")
		})
	}
}

func TestAWatchOfObjectsExpiresWhenAResourceJoinsIt(t *testing.T) {
	t.Parallel()
	s, m := startMirrored(t)
	next := s.watch("/clusters/root:globex" + own + "/objects")
	m.serve("c2", widgets, gadgets)
	m.Put(widgets, "c3", object("Widget", "new", "red"))
	equal(t, "after a change elsewhere", next(), "ADDED new")
	m.serve("c3", widgets, gadgets)
	equal(t, "after a change in the scope", next(), "ERROR 410")
}

func TestAWatchCannotResumePastDeletionsThatItWouldMiss(t *testing.T) {
	t.Parallel()
	s, m := startMirrored(t)
	resume := "?watch=1&timeoutSeconds=1&resourceVersion=" + s.get(http.StatusOK, widgetsPath).Get("metadata.resourceVersion").Str
	page := "?limit=1&continue=" + url.QueryEscape(s.get(http.StatusOK, "/clusters/root:acme:shop"+widgetsPath+"?limit=1").Get("metadata.continue").Str)
	m.Delete(widgets, "c2", "default", "cart")
	m.serve("c2")
	m.Delete(directory.LogicalClusters, "c2", "", "cluster")
	m.Delete(storagetest.Workspaces, "c1", "", "shop")
	m.addWorkspace("c1", "shop", "c4", widgets)
	s.get(http.StatusOK, own+"/counts")

	status := func(path string) string {
		got := s.do(s.client, http.MethodGet, path)
		return cmp.Or(got.Get("object.code").String(), strconv.Itoa(got.code))
	}
	equal(t, "the path's new workspace", status("/clusters/root:acme:shop"+widgetsPath+resume), "410")
	equal(t, "a later page", status("/clusters/root:acme:shop"+widgetsPath+page), "400")
	equal(t, "objects of the subtree", status("/clusters/root:acme:*"+own+"/objects"+resume), "410")
	equal(t, "objects elsewhere", status("/clusters/root:globex"+own+"/objects"+resume), "200")
	equal(t, "one resource of the subtree", s.get(http.StatusOK, "/clusters/root:acme:*"+widgetsPath+resume).Get("type").Str, "DELETED")
}

func TestARetryWatcherLearnsThatItsRevisionHasExpired(t *testing.T) {
	t.Parallel()
	s, _ := startMirrored(t)
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	source := &cache.ListWatch{WatchFuncWithContext: dynamic.NewForConfigOrDie(s.Admin()).Resource(widgets).Watch}
	watcher, err := watchtools.NewRetryWatcherWithContext(ctx, "1", source)
	check(t, err)
	defer watcher.Stop()
	if event := <-watcher.ResultChan(); event.Object == nil || !apierrors.IsResourceExpired(apierrors.FromObject(event.Object)) {
		t.Errorf("got %v, want an ERROR event with 410", event)
	}
}

func TestShutdownEndsWatchesCleanly(t *testing.T) {
	t.Parallel()
	s, _ := startMirrored(t)
	next := s.watch(own + "/scopes/*/proxy" + widgetsPath)
	s.stop()
	equal(t, "the watch", next(), "end")
}

func TestAWatchCountsAgainstTheLimitUntilItEndsOrIsRefused(t *testing.T) {
	t.Parallel()
	s, _ := startMirrored(t, "--max-watches=1")
	const path = widgetsPath + "?watch=1"
	s.get(http.StatusNotFound, "/apis/example.io/v1/gadgets?watch=1")
	open := s.send(s.client, http.MethodGet, path)
	equal(t, "the first watch's status", open.StatusCode, http.StatusOK)
	s.get(http.StatusTooManyRequests, path)
	check(t, open.Body.Close())
	env.Eventually(t, patience, func(ctx context.Context) error {
		response, err := env.Open(ctx, s.Admin(), path)
		if err == nil && response.Body.Close() == nil && response.StatusCode != http.StatusOK {
			return fmt.Errorf("the next watch got %s", response.Status)
		}
		return err
	})
}

func TestAWatchBehindAMountOutlivesTheRequestTimeout(t *testing.T) {
	t.Parallel()
	s, m := startMirrored(t)
	path := own + "/scopes/*/proxy" + widgetsPath
	revision := s.get(http.StatusOK, path).Get("metadata.resourceVersion").Str
	m.Put(widgets, "c2", object("Widget", "later", "red"))
	got := s.get(http.StatusOK, path+"?watch=1&timeout=1ns&timeoutSeconds=2&resourceVersion="+revision)
	equal(t, "the event", got.Get("object.metadata.name").Str, "later")
	s.get(http.StatusGatewayTimeout, path+"?timeout=1ns")
}

func TestAPastTimeResolvesAWorkspaceThatHasGone(t *testing.T) {
	t.Parallel()
	s, m := startMirrored(t)
	then := url.QueryEscape(time.Now().Format(time.RFC3339Nano))
	m.Delete(widgets, "c3", "default", "cart")
	m.serve("c3")
	m.Delete(directory.LogicalClusters, "c3", "", "cluster")
	m.Delete(storagetest.Workspaces, "root", "", "globex")
	m.addWorkspace("root", "globex", "c4", widgets)
	m.Put(widgets, "c4", object("Widget", "successor", "red"))

	for _, scope := range []string{"root:globex", "root:globex:*", "c3"} {
		equal(t, scope, s.get(http.StatusOK, "/clusters/"+scope+widgetsPath+"?at="+then).values("items.#.metadata.name"), "cart")
	}
	s.get(http.StatusNotFound, "/clusters/c4"+widgetsPath+"?at="+then)
}
