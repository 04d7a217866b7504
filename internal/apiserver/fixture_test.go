package apiserver_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/spf13/pflag"
	"github.com/tidwall/gjson"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/rest"
	cliflag "k8s.io/component-base/cli/flag"

	"github.com/kcpedia/kcpedia/internal/apiserver"
	"github.com/kcpedia/kcpedia/internal/directory"
	"github.com/kcpedia/kcpedia/pkg/storage"
	"github.com/kcpedia/kcpedia/test/env"
	"github.com/kcpedia/kcpedia/test/env/citus"
	"github.com/kcpedia/kcpedia/test/env/pki"
	"github.com/kcpedia/kcpedia/test/env/storagetest"
)

const (
	patience    = time.Minute
	own         = "/apis/kcpedia.io/v1alpha1"
	widgetsPath = "/apis/example.io/v1/widgets"
)

var (
	widgets    = schema.GroupVersionResource{Group: "example.io", Version: "v1", Resource: "widgets"}
	gadgets    = schema.GroupVersionResource{Group: "example.io", Version: "v1", Resource: "gadgets"}
	namespaces = schema.GroupVersionResource{Version: "v1", Resource: "namespaces"}
)

// mirror is a database that a test fills as a syncer would.
type mirror struct {
	*storagetest.Seeder
	t     testing.TB
	store storage.Store
}

// newMirror has root, root:acme (c1), root:acme:shop (c2) and root:globex (c3).
// The last two have a Widget named cart, and shop one named till.
func newMirror(t testing.TB, store storage.Store) *mirror {
	m := &mirror{Seeder: storagetest.NewSeeder(t, store, "root"), t: t, store: store}
	m.SetAPIs("", storage.API{Schema: &storage.Schema{
		ID: "namespaces", Origin: storage.OriginBuiltIn, Resource: namespaces.GroupResource(), Versions: []string{"v1"},
		Kind: "Namespace", ListKind: "NamespaceList", Singular: "namespace",
	}})
	m.Put(directory.LogicalClusters, "root", logicalCluster)
	m.addWorkspace("root", "acme", "c1")
	m.addWorkspace("c1", "shop", "c2", widgets)
	m.addWorkspace("root", "globex", "c3", widgets)
	m.Put(widgets, "c2", object("Widget", "cart", "blue"), object("Widget", "till", "red"))
	m.Put(widgets, "c3", object("Widget", "cart", "red"))
	m.Put(namespaces, "c2", `{"apiVersion":"v1","kind":"Namespace","metadata":{"name":"default"}}`)
	m.report(storage.PhaseLive, directory.LogicalClusters, storagetest.Workspaces, widgets, namespaces)
	return m
}

const logicalCluster = `{"apiVersion":"core.kcp.io/v1alpha1","kind":"LogicalCluster",
"metadata":{"name":"cluster","creationTimestamp":"2026-01-02T03:04:05Z"},"spec":{"secret":"x"},"status":{"phase":"Ready"}}`

func (m *mirror) addWorkspace(parent, name, cluster string, resources ...schema.GroupVersionResource) {
	m.Link(parent, name, cluster)
	m.Put(directory.LogicalClusters, cluster, logicalCluster)
	m.serve(cluster, resources...)
}

func (m *mirror) serve(cluster string, resources ...schema.GroupVersionResource) {
	var apis []storage.API
	for _, resource := range resources {
		singular := strings.TrimSuffix(resource.Resource, "s")
		kind := strings.ToUpper(singular[:1]) + singular[1:]
		apis = append(apis, storage.API{Schema: &storage.Schema{
			ID: resource.Resource, Origin: storage.OriginCRD, Resource: resource.GroupResource(), Versions: []string{resource.Version},
			Kind: kind, ListKind: kind + "List", Singular: singular, Namespaced: true,
			Definition: fmt.Appendf(nil, `{"apiVersion":"apiextensions.k8s.io/v1","kind":"CustomResourceDefinition","metadata":{"name":%q},
"spec":{"group":%q,"scope":"Namespaced","names":{"plural":%q,"kind":%q},"versions":[{"name":%q,"served":true,"storage":true,
"schema":{"openAPIV3Schema":{"type":"object","x-kubernetes-preserve-unknown-fields":true}}}]}}`,
				resource.GroupResource(), resource.Group, resource.Resource, kind, resource.Version),
		}})
	}
	m.SetAPIs(cluster, apis...)
}

func (m *mirror) report(phase storage.Phase, resources ...schema.GroupVersionResource) {
	m.t.Helper()
	var reports []storage.StreamReport
	for _, resource := range resources {
		reports = append(reports, storage.StreamReport{Stream: m.Open(resource).Stream, Phase: phase, LastContact: time.Now()})
	}
	if err := m.store.Report(m.t.Context(), m.Lease, reports); err != nil {
		m.t.Fatal(err)
	}
}

func object(kind, name, color string) string {
	return fmt.Sprintf(`{"apiVersion":"example.io/v1","kind":%q,"metadata":{"name":%q,"namespace":"default"},"spec":{"color":%q}}`, kind, name, color)
}

// unreliable is a database that a test can take away, or hold a get in.
type unreliable struct {
	storage.Reader
	down atomic.Bool
	hold atomic.Pointer[func()]
}

var errDown = fmt.Errorf("%w: dial db.internal", storage.ErrUnavailable)

func (u *unreliable) Get(ctx context.Context, key storage.Key) (*storage.Object, error) {
	if hold := u.hold.Load(); hold != nil {
		(*hold)()
	}
	if u.down.Load() {
		return nil, errDown
	}
	return u.Reader.Get(ctx, key)
}

func (u *unreliable) List(ctx context.Context, query storage.Query, yield func(*storage.Object) error) (storage.Page, error) {
	if u.down.Load() {
		return storage.Page{}, errDown
	}
	return u.Reader.List(ctx, query, yield)
}

func (u *unreliable) Catalog(ctx context.Context, after int64) (storage.Catalog, error) {
	if u.down.Load() {
		return storage.Catalog{}, errDown
	}
	return u.Reader.Catalog(ctx, after)
}

// withPast is an unreliable database whose history can be searched.
type withPast struct {
	*unreliable
	storage.PastReader
	storage.CensusReader
}

// server is an apiserver in this process, with --access=kcp and a kcp that answers nothing.
type server struct {
	env.Endpoint
	t           testing.TB
	authorities *pki.Authorities
	database    *unreliable
	client      *http.Client
	// stop returns when the server has.
	stop func()
}

func startServer(t testing.TB, reader storage.Reader, flags ...string) *server {
	t.Helper()
	authorities, err := pki.NewAuthorities(t.TempDir())
	check(t, err)
	options := apiserver.NewOptions()
	var sections cliflag.NamedFlagSets
	options.AddFlags(&sections)
	parser := pflag.NewFlagSet("apiserver", pflag.ContinueOnError)
	for _, section := range sections.FlagSets {
		parser.AddFlagSet(section)
	}
	flags = append(flags, "--access=kcp", "--client-ca-file="+authorities.ClientCAFile)
	check(t, parser.Parse(append(authorities.ServingFlags(), flags...)))
	options.SecureServing.Listener, err = net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	kcp := httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(kcp.Close)

	s := &server{t: t, authorities: authorities, database: &unreliable{Reader: reader}}
	var database storage.Reader = s.database
	if past, ok := reader.(storage.PastReader); ok {
		database = withPast{s.database, past, reader.(storage.CensusReader)}
	}
	config, err := options.Config(database, &rest.Config{Host: kcp.URL})
	check(t, err)
	running, err := config.New()
	check(t, err)
	s.Endpoint = env.NewEndpoint(options.SecureServing.BindPort, authorities, "reader", "system:masters")
	s.client, err = rest.HTTPClientFor(s.Admin())
	check(t, err)

	ctx, cancel := context.WithCancel(context.Background())
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		if err := running.Run(ctx); err != nil {
			t.Error(err)
		}
	}()
	s.stop = func() {
		cancel()
		<-stopped
	}
	t.Cleanup(s.stop)
	env.Eventually(t, patience, env.Answers(s.Token(""), "/readyz"))
	return s
}

// startMirrored returns a server that has loaded a [newMirror].
func startMirrored(t testing.TB, flags ...string) (*server, *mirror) {
	t.Helper()
	m := newMirror(t, citus.StoreOrSQLite(t))
	s := startServer(t, m.store, flags...)
	env.Eventually(t, patience, env.Answers(s.Admin(), widgetsPath))
	return s, m
}

type answer struct {
	code   int
	header http.Header
	gjson.Result
}

// values returns the texts at a gjson path, joined by spaces.
func (a answer) values(path string) string {
	var texts []string
	for _, value := range a.Get(path).Array() {
		texts = append(texts, value.String())
	}
	return strings.Join(texts, " ")
}

const pathsOfItems = `items.#.metadata.annotations.kcpedia\.io/path`

func (s *server) send(client *http.Client, method, path string, header ...string) *http.Response {
	s.t.Helper()
	ctx, cancel := context.WithTimeout(s.t.Context(), patience)
	s.t.Cleanup(cancel)
	request, err := http.NewRequestWithContext(ctx, method, s.URL+path, nil)
	check(s.t, err)
	for i := 0; i < len(header); i += 2 {
		request.Header.Set(header[i], header[i+1])
	}
	response, err := client.Do(request)
	check(s.t, err)
	return response
}

func (s *server) do(client *http.Client, method, path string, header ...string) answer {
	s.t.Helper()
	response := s.send(client, method, path, header...)
	defer func() { _ = response.Body.Close() }()
	body, err := io.ReadAll(response.Body)
	check(s.t, err)
	return answer{code: response.StatusCode, header: response.Header, Result: gjson.ParseBytes(body)}
}

// get is a fleet reader's, and fails the test on any other status code.
func (s *server) get(code int, path string, header ...string) answer {
	s.t.Helper()
	got := s.do(s.client, http.MethodGet, path, header...)
	if got.code != code {
		s.t.Fatalf("GET %s: got %d, want %d: %s", path, got.code, code, got.Raw)
	}
	return got
}

// watch starts from the present. Its function returns the next event as
// "<type> <name>", "ERROR <code>", or "end".
func (s *server) watch(path string) (next func() string) {
	s.t.Helper()
	revision := s.get(http.StatusOK, path).Get("metadata.resourceVersion").Str
	if !strings.Contains(path, "?") {
		path += "?"
	}
	response := s.send(s.client, http.MethodGet, path+"&watch=true&resourceVersion="+revision)
	s.t.Cleanup(func() { _ = response.Body.Close() })
	equal(s.t, "the watch's status", response.StatusCode, http.StatusOK)
	decoder := json.NewDecoder(response.Body)
	return func() string {
		s.t.Helper()
		var raw json.RawMessage
		if err := decoder.Decode(&raw); err == io.EOF { // A wrapped EOF is not a clean end.
			return "end"
		} else if err != nil {
			s.t.Fatal(err)
		}
		event := gjson.ParseBytes(raw)
		return event.Get("type").Str + " " + event.Get("object.metadata.name").Str + event.Get("object.code").String()
	}
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func contains(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from: %s", part, text)
		}
	}
}
