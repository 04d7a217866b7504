package kubeapiserver_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/json"
	"k8s.io/client-go/rest"

	"github.com/kcpedia/kcpedia/pkg/kubeapiserver"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

const (
	mount       = "/clusters/root"
	patience    = 2 * time.Minute
	acceptTable = "application/json;as=Table;v=v1;g=meta.k8s.io"
	protobuf    = "application/vnd.kubernetes.protobuf"
	widgetsPath = "/apis/example.io/v1/widgets"

	sizeColumn    = `{"name":"Size","type":"integer","jsonPath":".spec.size"}`
	colourColumn  = `{"name":"Colour","type":"string","jsonPath":".spec.colour","priority":1}`
	readyColumn   = `{"name":"Ready","type":"string","jsonPath":".status.conditions[?(@.type==\"Ready\")].status"}`
	ageColumn     = `{"name":"Age","type":"date","jsonPath":".metadata.creationTimestamp"}`
	widgetOpenAPI = `{"type":"object","description":"A widget.","properties":{"spec":{"type":"object","properties":{
		"size":{"type":"integer","default":1,"description":"How large it is."},"colour":{"type":"string","nullable":true}}}}}`
)

var (
	widgets    = schema.GroupVersionResource{Group: "example.io", Version: "v1", Resource: "widgets"}
	configMaps = schema.GroupVersionResource{Version: "v1", Resource: "configmaps"}
)

// memoryView is a view of objects that a test sets up before its first request.
type memoryView struct {
	apis         kubeapiserver.APIs
	definitions  map[string]string
	objects      map[string][]*storage.Object
	presentation kubeapiserver.Presentation
	// afterItems, if set, gives the error that a list ends with.
	afterItems func() error
	// newWatcher serves watches.
	newWatcher func() kubeapiserver.Watcher

	definitionReads atomic.Int64
	lastRequest     atomic.Pointer[kubeapiserver.Request]
}

// newView has widgets, ConfigMaps, and two of each.
func newView(t testing.TB) *memoryView {
	v := &memoryView{definitions: map[string]string{}, objects: map[string][]*storage.Object{}}
	v.presentation.WorkspaceColumn = true
	widget := v.custom("w1", widgets, "Widget", widgetOpenAPI, sizeColumn, colourColumn, readyColumn, ageColumn)
	widget.ShortNames, widget.Categories = []string{"wd"}, []string{"toys"}
	v.builtIn(configMaps, "ConfigMap").ShortNames = []string{"cm"}
	for i := range 2 {
		v.put("widgets", newWidget(t, i))
		v.put("configmaps", newConfigMap(t, i, "value"))
	}
	return v
}

func (v *memoryView) add(s *storage.Schema) *storage.Schema {
	if resource := v.find(s.Resource); resource != nil {
		resource.Schemas = append(resource.Schemas, s)
	} else {
		v.apis.Resources = append(v.apis.Resources, kubeapiserver.Resource{Schemas: []*storage.Schema{s}})
	}
	return s
}

func (v *memoryView) builtIn(gvr schema.GroupVersionResource, kind string) *storage.Schema {
	return v.add(&storage.Schema{ID: gvr.String(), Origin: storage.OriginBuiltIn, Resource: gvr.GroupResource(), Versions: []string{gvr.Version}, Kind: kind, Namespaced: true})
}

func (v *memoryView) custom(id string, gvr schema.GroupVersionResource, kind, openAPI string, columns ...string) *storage.Schema {
	v.definitions[id] = fmt.Sprintf(`{"spec":{"scope":"Namespaced","versions":[{"name":%q,"served":true,"schema":{"openAPIV3Schema":%s},"additionalPrinterColumns":[%s]}]}}`,
		gvr.Version, openAPI, strings.Join(columns, ","))
	return v.add(&storage.Schema{ID: id, Origin: storage.OriginBound, Resource: gvr.GroupResource(), Versions: []string{gvr.Version}, Kind: kind, ListKind: kind + "List", Namespaced: true})
}

func (v *memoryView) put(resource string, objects ...*storage.Object) {
	v.objects[resource] = append(v.objects[resource], objects...)
}

func (v *memoryView) find(resource schema.GroupResource) *kubeapiserver.Resource {
	if i := slices.IndexFunc(v.apis.Resources, func(r kubeapiserver.Resource) bool { return r.Schemas[0].Resource == resource }); i >= 0 {
		return &v.apis.Resources[i]
	}
	return nil
}

func (v *memoryView) APIs(context.Context, *string) (kubeapiserver.APIs, error) { return v.apis, nil }

func (v *memoryView) Resource(_ context.Context, resource schema.GroupResource) (*kubeapiserver.Resource, error) {
	return v.find(resource), nil
}

func (v *memoryView) Definition(_ context.Context, id string) ([]byte, error) {
	v.definitionReads.Add(1)
	switch definition, ok := v.definitions[id]; {
	case !ok:
		return nil, storage.ErrNotFound
	case definition == "":
		return nil, apierrors.NewServiceUnavailable("the database is down")
	default:
		return []byte(definition), nil
	}
}

func (v *memoryView) Open(_ context.Context, request kubeapiserver.Request) (kubeapiserver.Reader, error) {
	v.lastRequest.Store(&request)
	return &memoryReader{v, request}, nil
}

type memoryReader struct {
	view *memoryView
	kubeapiserver.Request
}

func (r *memoryReader) Presentation() kubeapiserver.Presentation { return r.view.presentation }

func (r *memoryReader) Get(context.Context) (*storage.Object, error) {
	for _, object := range r.view.objects[r.Resource.Resource] {
		if object.Name == r.Name && object.Namespace == r.Namespace {
			return object, nil
		}
	}
	return nil, fmt.Errorf("get: %w", apierrors.NewNotFound(r.Resource.GroupResource(), r.Name))
}

func (r *memoryReader) List(_ context.Context, yield func(*storage.Object) error) (metav1.ListMeta, error) {
	meta, objects := metav1.ListMeta{ResourceVersion: "999"}, r.view.objects[r.Resource.Resource]
	from, _ := strconv.Atoi(r.Query.Get("continue"))
	objects = objects[from:]
	if limit, _ := strconv.Atoi(r.Query.Get("limit")); limit > 0 && limit < len(objects) {
		meta.Continue, meta.RemainingItemCount = strconv.Itoa(from+limit), new(int64(len(objects)-limit))
		objects = objects[:limit]
	}
	for _, object := range objects {
		if err := yield(object); err != nil {
			return meta, err
		}
	}
	if r.view.afterItems != nil {
		return meta, r.view.afterItems()
	}
	return meta, nil
}

func (r *memoryReader) Watch(context.Context) (kubeapiserver.Watcher, error) {
	if r.view.newWatcher == nil {
		return nil, apierrors.NewResourceExpired("too old")
	}
	return r.view.newWatcher(), nil
}

// sharedObject counts how often it is encoded.
type sharedObject struct {
	object  *storage.Object
	mu      sync.Mutex
	formats map[string][]byte
}

func share(object *storage.Object) *sharedObject {
	return &sharedObject{object: object, formats: map[string][]byte{}}
}

func (s *sharedObject) Encoded(format string, encode func(*storage.Object) ([]byte, error)) (_ []byte, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.formats[format] == nil {
		s.formats[format], err = encode(s.object)
	}
	return s.formats[format], err
}

func newObject(t testing.TB, revision int, text string) *storage.Object {
	t.Helper()
	content := must(storage.NewContent([]byte(text), storage.ContentSource{Shard: "one", Cluster: "c1"}))(t)
	return &storage.Object{Key: storage.Key{Cluster: "c1", Namespace: content.Namespace, Name: content.Name}, Revision: int64(revision), Path: "root:acme", Body: content.Body}
}

// newWidget makes an object of about 1.3 KB.
func newWidget(t testing.TB, i int) *storage.Object {
	condition := `{"lastTransitionTime":"2001-02-03T04:05:06Z","message":"All of the parts are in place.","observedGeneration":3,"reason":"AsExpected","status":"True","type":%q}`
	return newObject(t, 100+i, fmt.Sprintf(`{"apiVersion":"example.io/v1","kind":"Widget","metadata":{"creationTimestamp":"2001-02-03T04:05:06Z","generation":3,`+
		`"labels":{"app.kubernetes.io/name":"shop","team":"team-%[1]d","tier":"gold"},"name":"w%[1]d","namespace":"default","resourceVersion":"7","uid":"6f1c2a9e-51b0-4c7e-9d55-%012[1]d"},`+
		`"spec":{"big":9007199254740993,"colour":"red","note":"a\u0000b`+"\x7f"+`\nc: <d>","parts":[%[2]s{"count":1,"name":"last"}],"size":%[1]d},"status":{"conditions":[%[3]s,%[4]s,%[5]s]}}`,
		i, strings.Repeat(`{"count":2,"name":"a-part"},`, 8), fmt.Sprintf(condition, "Synced"), fmt.Sprintf(condition, "Valid"), fmt.Sprintf(condition, "Ready")))
}

func newConfigMap(t testing.TB, i int, value string) *storage.Object {
	return newObject(t, 200+i, fmt.Sprintf(`{"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":"c%d","namespace":"default","creationTimestamp":"2001-02-03T04:05:06Z"},"data":{"key":%q}}`, i, value))
}

// fixture is a running server with one view.
type fixture struct {
	*httptest.Server
	api    *kubeapiserver.Server
	config *rest.Config
}

func handler(api *kubeapiserver.Server, view kubeapiserver.View) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		api.Serve(w, r, strings.TrimPrefix(r.URL.Path, mount), view)
	})
}

func serve(t testing.TB, view kubeapiserver.View) *fixture {
	api := kubeapiserver.New(kubeapiserver.Options{})
	server := httptest.NewServer(handler(api, view))
	t.Cleanup(server.Close)
	return &fixture{Server: server, api: api, config: &rest.Config{Host: server.URL + mount, QPS: -1}}
}

// open sends a request, with headers given as names and values in turn.
func (f *fixture) open(t testing.TB, method, path string, headers ...string) *http.Response {
	t.Helper()
	request := must(http.NewRequestWithContext(t.Context(), method, f.URL+mount+path, nil))(t)
	for pair := range slices.Chunk(headers, 2) {
		request.Header.Set(pair[0], pair[1])
	}
	response, err := f.Client().Do(request)
	if err != nil {
		t.Fatal(err)
	}
	return response
}

type reply struct {
	code   int
	header http.Header
	body   []byte
}

func (f *fixture) do(t testing.TB, method, path string, headers ...string) reply {
	t.Helper()
	response := f.open(t, method, path, headers...)
	defer func() { _ = response.Body.Close() }()
	return reply{response.StatusCode, response.Header, must(io.ReadAll(response.Body))(t)}
}

func (f *fixture) get(t testing.TB, path, accept string) []byte {
	t.Helper()
	r := f.do(t, http.MethodGet, path, "Accept", accept)
	if r.code != http.StatusOK {
		t.Fatalf("%s as %s: %d %s", path, accept, r.code, r.body)
	}
	return r.body
}

func decode[T any](t testing.TB, data []byte) (value T) {
	t.Helper()
	if err := json.Unmarshal(data, &value); err != nil {
		t.Fatalf("%v: %.300s", err, data)
	}
	return value
}

func must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}
