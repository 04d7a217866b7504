package kubeapiserver_test

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"runtime"
	"strings"
	"sync"
	"testing"

	"k8s.io/apimachinery/pkg/watch"

	"github.com/kcpedia/kcpedia/pkg/kubeapiserver"
)

// countingWriter is a client that takes no time.
type countingWriter struct {
	header http.Header
	code   int
	size   int
}

func (w *countingWriter) Header() http.Header  { return w.header }
func (w *countingWriter) WriteHeader(code int) { w.code = code }
func (w *countingWriter) Flush()               {}

func (w *countingWriter) Write(data []byte) (int, error) {
	w.size += len(data)
	return len(data), nil
}

func pageView(b *testing.B) *memoryView {
	view := newView(b)
	for i := 2; i < 500; i++ {
		view.put("widgets", newWidget(b, i))
		view.put("configmaps", newConfigMap(b, i, strings.Repeat("x", 1000)))
	}
	return view
}

// BenchmarkPageOf500 measures the server alone, with no database and no network.
func BenchmarkPageOf500(b *testing.B) {
	h := handler(kubeapiserver.New(kubeapiserver.Options{}), pageView(b))
	const partial = ";as=PartialObjectMetadataList;v=v1;g=meta.k8s.io"
	for _, c := range []struct{ name, path, accept, encoding string }{
		{"json", widgetsPath, "", ""},
		{"json-gzip", widgetsPath, "", "gzip"},
		{"json-pretty", widgetsPath + "?pretty=true", "", ""},
		{"table", widgetsPath, acceptTable, ""},
		{"metadata", widgetsPath, "application/json" + partial, ""},
		{"metadata-protobuf", widgetsPath, protobuf + partial, ""},
		{"yaml", widgetsPath, "application/yaml", ""},
		{"builtin-table", "/api/v1/configmaps", acceptTable, ""},
		{"builtin-protobuf", "/api/v1/configmaps", protobuf, ""},
	} {
		b.Run(c.name, func(b *testing.B) {
			r := httptest.NewRequest(http.MethodGet, c.path, nil)
			r.Header.Set("Accept", c.accept)
			r.Header.Set("Accept-Encoding", c.encoding)
			b.ReportAllocs()
			var w countingWriter
			for b.Loop() {
				w = countingWriter{header: http.Header{}}
				if h.ServeHTTP(&w, r); w.code != http.StatusOK {
					b.Fatalf("got %d", w.code)
				}
			}
			b.ReportMetric(float64(w.size), "reply-B")
		})
	}
}

// BenchmarkPageOf500OverLoopback includes the client, with and without gzip.
func BenchmarkPageOf500OverLoopback(b *testing.B) {
	h := handler(kubeapiserver.New(kubeapiserver.Options{}), pageView(b))
	for name, peer := range map[string]string{"plain": "127.0.0.1:1", "gzip": "192.0.2.1:1"} {
		b.Run(name, func(b *testing.B) {
			server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				r.RemoteAddr = peer
				h.ServeHTTP(w, r)
			}))
			defer server.Close()
			for b.Loop() {
				response := (&fixture{Server: server}).open(b, http.MethodGet, widgetsPath)
				must(io.Copy(io.Discard, response.Body))(b)
				_ = response.Body.Close()
			}
		})
	}
}

// relay is a watcher that says when it is ready for another run.
type relay struct {
	runs  chan []kubeapiserver.Event
	ready *sync.WaitGroup
}

func (r relay) Next(context.Context) ([]kubeapiserver.Event, error) {
	r.ready.Done()
	if run, ok := <-r.runs; ok {
		return run, nil
	}
	return nil, io.EOF
}

func (relay) Close() {}

// BenchmarkEventTo5000Watchers leaves out the connections, in time and in memory.
func BenchmarkEventTo5000Watchers(b *testing.B) {
	inUse := func() float64 {
		runtime.GC()
		var stats runtime.MemStats
		runtime.ReadMemStats(&stats)
		return float64(stats.HeapInuse + stats.StackInuse)
	}
	var ready, ended sync.WaitGroup
	view, relays, unused := newView(b), make([]relay, 5000), make(chan relay, 5000)
	view.newWatcher = func() kubeapiserver.Watcher { return <-unused }
	h, before := handler(kubeapiserver.New(kubeapiserver.Options{}), view), inUse()
	ready.Add(len(relays))
	for i := range relays {
		relays[i] = relay{make(chan []kubeapiserver.Event, 1), &ready}
		unused <- relays[i]
		ended.Go(func() {
			h.ServeHTTP(&countingWriter{header: http.Header{}}, httptest.NewRequest(http.MethodGet, widgetsPath+"?watch=true", nil))
		})
	}
	ready.Wait()

	for b.Loop() {
		run := []kubeapiserver.Event{{Type: watch.Modified, Object: share(view.objects["widgets"][0])}}
		ready.Add(len(relays))
		for _, r := range relays {
			r.runs <- run
		}
		ready.Wait()
	}
	b.ReportMetric((inUse()-before)/float64(len(relays)), "B/watcher")
	for _, r := range relays {
		close(r.runs)
	}
	ended.Wait()
}
