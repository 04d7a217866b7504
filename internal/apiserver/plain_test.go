package apiserver_test

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kcpedia/kcpedia/internal/directory"
	"github.com/kcpedia/kcpedia/pkg/storage"
	"github.com/kcpedia/kcpedia/test/env"
	"github.com/kcpedia/kcpedia/test/env/storagetest"
)

var (
	pods        = schema.GroupVersionResource{Version: "v1", Resource: "pods"}
	deployments = schema.GroupVersionResource{Group: "apps", Version: "v1", Resource: "deployments"}
)

func servedAs(origin storage.Origin, resource schema.GroupVersionResource, kind string) storage.API {
	api := storage.API{Schema: &storage.Schema{
		ID: resource.String(), Origin: origin, Resource: resource.GroupResource(), Versions: []string{resource.Version},
		Kind: kind, ListKind: kind + "List", Namespaced: true, Definition: []byte("{}"),
	}}
	switch origin {
	case storage.OriginBuiltIn:
		api.Schema.ID, api.Schema.Definition = storage.PlainSchemaPrefix+api.Schema.ID, nil
	case storage.OriginBound:
		api.Export = storage.ExportRef{Workspace: "root", Name: "provider"}
	}
	return api
}

// newPlainCluster has pods and deployments, and the given APIs.
func newPlainCluster(t testing.TB, store storage.Store, name string, apis ...storage.API) *mirror {
	cluster := storage.PlainCluster(name)
	m := &mirror{Seeder: storagetest.NewSeeder(t, store, cluster), t: t, store: store}
	m.Put(directory.LogicalClusters, cluster, `{"metadata":{"name":"cluster","annotations":{"kcpedia.io/stand-in":"true"}}}`)
	m.SetAPIs(cluster, append(apis, servedAs(storage.OriginBuiltIn, pods, "Pod"), servedAs(storage.OriginBuiltIn, deployments, "Deployment"))...)
	m.report(storage.PhaseLive, directory.LogicalClusters, pods, deployments)
	return m
}

func pod(name, metadata, spec string) string {
	return fmt.Sprintf(`{"apiVersion":"v1","kind":"Pod","metadata":{"name":%q,"namespace":"default"%s},"spec":{%s}}`, name, metadata, spec)
}

func TestPlainClustersAreScopesOfTheirOwn(t *testing.T) {
	onBothEngines(t, func(t *testing.T, dsn string) {
		store := storagetest.Open(t, dsn)
		eu, us := newPlainCluster(t, store, "eu"), newPlainCluster(t, store, "us")
		eu.Put(pods, "k8s:eu", pod("a", "", `"hostNetwork":true,"nodeName":"n1"`))
		us.Put(pods, "k8s:us", pod("b", "", ""))
		s := startServer(t, store)
		env.Eventually(t, patience, env.Answers(s.Admin(), "/clusters/k8s:us/api/v1/pods"))
		next := s.watch("/clusters/k8s:*/api/v1/pods")

		m := newMirror(t, store)
		env.Eventually(t, patience, env.Answers(s.Admin(), "/clusters/root:globex"+widgetsPath))
		now := url.QueryEscape(time.Now().Format(time.RFC3339Nano))
		for path, want := range map[string]string{
			"/clusters/k8s:*/api/v1/pods":                                  "k8s:eu k8s:us",
			"/clusters/k8s:*/api/v1/pods?at=" + now:                        "k8s:eu k8s:us",
			"/clusters/k8s:eu/api/v1/pods?at=" + now:                       "k8s:eu",
			"/clusters/k8s:eu:*/api/v1/pods":                               "k8s:eu",
			"/clusters/k8s:*" + own + "/objects":                           "k8s:eu k8s:us",
			"/api/v1/pods?under=k8s":                                       "k8s:eu k8s:us",
			"/api/v1/pods?labelSelector=search.kcpedia.io/clusters=k8s.us": "k8s:us",
			"/api/v1/pods?fieldSelector=spec.hostNetwork=false":            "k8s:us",
			"/api/v1/pods?fieldSelector=spec.hostNetwork!=false":           "k8s:eu",
			"/api/v1/pods?fieldSelector=spec.host=n1":                      "k8s:eu",
		} {
			equal(t, path, s.get(http.StatusOK, path).values(pathsOfItems), want)
		}
		equal(t, "scopes", s.get(http.StatusOK, "/clusters/k8s:*"+own+"/scopes").values("items.#.path"), "k8s:eu k8s:us")
		equal(t, "changes", s.get(http.StatusOK, "/clusters/k8s:*"+own+"/changes?resources=pods").values("items.#.workspace"), "k8s:us k8s:eu")
		s.get(http.StatusOK, "/api/v1/namespaces/default/pods/k8s:eu~a")
		equal(t, "a plain cluster's discovery", s.get(http.StatusOK, "/clusters/k8s:eu/api/v1").values("resources.#.name"), "pods")
		equal(t, "a workspace's discovery", s.get(http.StatusOK, "/clusters/root:*/api/v1").values(`resources.#(name%"pods*")#.name`), "")
		s.get(http.StatusNotFound, "/clusters/k8s:asia/api/v1/pods")

		newPlainCluster(t, store, "asia").Put(pods, "k8s:asia", pod("c", "", ""))
		equal(t, "the event of a new cluster", next(), "ADDED c")

		us.report(storage.PhaseStale, directory.LogicalClusters)
		m.report(storage.PhaseStale, storagetest.Workspaces)
		warnings := func(path string) string {
			return strings.Join(s.get(http.StatusOK, path).header.Values("Warning"), "\n")
		}
		env.Eventually(t, patience, func(context.Context) error {
			if kcp, plain := warnings("/clusters/root:*"+widgetsPath), warnings("/clusters/k8s:*/api/v1/pods"); !strings.Contains(kcp, "shard root") || strings.Contains(kcp, "k8s") ||
				!strings.Contains(plain, "APIs on shard k8s:us are stale") || strings.Contains(plain, "root") {
				return fmt.Errorf("kcp's warnings are %q, and the plain clusters' %q", kcp, plain)
			}
			return nil
		})
		equal(t, "the other cluster's warnings", warnings("/clusters/k8s:eu/api/v1/pods"), "")
	})
}

func TestAWorkspacesNamesakeOfABuiltInSpoilsNoTable(t *testing.T) {
	s, m := startMirrored(t)
	beta := deployments.GroupResource().WithVersion("v9")
	m.SetAPIs("c2", servedAs(storage.OriginCRD, deployments, "Deployment"))
	m.SetAPIs("c3", servedAs(storage.OriginCRD, beta, "Deployment"))
	m.Put(deployments, "c2", `{"apiVersion":"apps/v1","kind":"Deployment","metadata":{"name":"odd","namespace":"default"},"spec":{"replicas":"many"}}`)
	m.Put(beta, "c3", `{"apiVersion":"apps/v9","kind":"Deployment","metadata":{"name":"later","namespace":"default"}}`)
	newPlainCluster(t, m.store, "eu").Put(deployments, "k8s:eu", `{"apiVersion":"apps/v1","kind":"Deployment","metadata":{"name":"web","namespace":"default"},"spec":{"replicas":2}}`)
	env.Eventually(t, patience, env.Answers(s.Admin(), "/clusters/k8s:eu/apis/apps/v1/deployments"))

	table := s.get(http.StatusOK, "/apis/apps/v1/deployments", "Accept", "application/json;as=Table;v=v1;g=meta.k8s.io")
	equal(t, "the column Ready", table.values("rows.#.cells.2"), "<unknown> 0/2")
	equal(t, "all objects", s.get(http.StatusOK, own+"/objects?resources=deployments.apps&orderby=name").values("items.#.metadata.name"), "later odd web")
	s.get(http.StatusNotAcceptable, "/apis/apps/v1/deployments", "Accept", "application/vnd.kubernetes.protobuf")
	s.get(http.StatusOK, "/clusters/k8s:eu/apis/apps/v1/deployments", "Accept", "application/vnd.kubernetes.protobuf")
}

func TestCopiesJoinTenantsObjectsToPods(t *testing.T) {
	onBothEngines(t, func(t *testing.T, dsn string) {
		store := storagetest.Open(t, dsn)
		m := newMirror(t, store)
		m.SetAPIs("c2", servedAs(storage.OriginBound, widgets, "Widget"), servedAs(storage.OriginBound, gadgets, "Gadget"))
		local := schema.GroupVersionResource{Group: "local.io", Version: "v1", Resource: "widgets"}
		renamed := local.GroupVersion().WithResource("things")
		eu := newPlainCluster(t, store, "eu", servedAs(storage.OriginCRD, widgets, "Widget"), servedAs(storage.OriginCRD, local, "Widget"), servedAs(storage.OriginCRD, renamed, "Thing"))
		marks := func(origin string) string {
			return `,"labels":{"syncagent.kcp.io/remote-object-cluster":"c2"},
				"annotations":{"syncagent.kcp.io/remote-object-namespace":"default","syncagent.kcp.io/remote-object-name":"` + origin + `"}`
		}
		copyOf := func(resource schema.GroupVersionResource, kind, name, origin string) {
			eu.Put(resource, "k8s:eu", fmt.Sprintf(`{"apiVersion":%q,"kind":%q,"metadata":{"name":%q,"uid":%[3]q,"namespace":"c2"%s}}`, resource.GroupVersion(), kind, name, marks(origin)))
		}
		copyOf(widgets, "Widget", "same", "cart")
		copyOf(widgets, "Widget", "orphan", "gone")
		copyOf(local, "Widget", "regrouped", "cart")
		copyOf(renamed, "Thing", "renamed", "cart")
		eu.Put(pods, "k8s:eu", strings.Replace(pod("p", marks("cart")+`,"ownerReferences":[{"apiVersion":"example.io/v1","kind":"Widget","name":"same","uid":"same","controller":true}]`, ""), `"default"`, `"c2"`, 1))
		// Only a plain cluster's objects are copies.
		m.Put(widgets, "c3", `{"apiVersion":"example.io/v1","kind":"Widget","metadata":{"name":"forged","namespace":"default"`+marks("cart")+`}}`)
		s := startServer(t, store)
		env.Eventually(t, patience, env.Answers(s.Admin(), "/clusters/k8s:eu/api/v1/pods"))

		const cart = own + "/relations?resource=widgets.example.io&workspace=root:acme:shop&namespace=default&name=cart"
		edges := s.get(http.StatusOK, cart)
		equal(t, "the dependents", edges.values("items.#.from.name")+": "+edges.values("items.#.type"), "same renamed regrouped p: copy-of copy-of copy-of owner")
		equal(t, "the dependents within kcp", s.get(http.StatusOK, "/clusters/root:*"+cart).values("items.#.from.name"), "")
		edges = s.get(http.StatusOK, own+"/relations?resource=pods&workspace=k8s:eu&namespace=c2&name=p&direction=dependencies")
		equal(t, "the dependencies", edges.values("items.#.to.name")+": "+edges.values("items.#.to.workspace"), "same cart: k8s:eu root:acme:shop")
		equal(t, "the missing origins", s.get(http.StatusOK, "/clusters/k8s:*"+own+"/relations?missing=true").values("items.#.from.name"), "orphan")
		if !strings.HasPrefix(dsn, "sqlite:") {
			contains(t, strings.Join(relationsInSQL(t, dsn), "\n"),
				`"regrouped"} copy-of {"widgets.example.io" "root:acme:shop" "default" "cart"} missing=false`, `"gone"} missing=true`)
		}
	})
}
