package main

import (
	"bufio"
	"bytes"
	"crypto/tls"
	"fmt"
	"io"
	"log"
	"maps"
	"net"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/kcpedia/kcpedia/pkg/storage"
	"github.com/kcpedia/kcpedia/test/env/pki"
)

// plainClusters serves each workspace's widgets as an ordinary Kubernetes
// cluster under /<cluster>, since Clusterpedia cannot sync from kcp. kcpedia reads both.
type plainClusters struct {
	*http.Server
	url string
}

func group(name string) string {
	version := `{"groupVersion":"` + name + `/v1","version":"v1"}`
	return `{"name":"` + name + `","versions":[` + version + `],"preferredVersion":` + version + `}`
}

func resource(plural, kind string, namespaced bool) string {
	return fmt.Sprintf(`{"name":%q,"kind":%q,"namespaced":%t,"verbs":["get","list","watch"]}`, plural, kind, namespaced)
}

func resourceList(group string, resources ...string) string {
	return `{"kind":"APIResourceList","apiVersion":"v1","groupVersion":"` + group + `/v1","resources":[` + strings.Join(resources, ",") + `]}`
}

func list(group, kind, item string) string {
	return `{"apiVersion":"` + group + `/v1","kind":"` + kind + `List","metadata":{"resourceVersion":"1"},"items":[` + item + `]}`
}

var plainAnswers = map[string]string{
	"readyz":                        "ok",
	"version":                       `{"major":"1","minor":"32","gitVersion":"v1.32.0"}`,
	"api":                           `{"kind":"APIVersions","versions":[]}`,
	"api/v1":                        `{"kind":"APIResourceList","groupVersion":"v1","resources":[]}`,
	"api/v1/namespaces/kube-system": `{"metadata":{"name":"kube-system","uid":"generated"}}`,
	"apis":                          `{"kind":"APIGroupList","apiVersion":"v1","groups":[` + group("apiextensions.k8s.io") + "," + group("bench.example.io") + `]}`,
	"apis/apiextensions.k8s.io/v1":  resourceList("apiextensions.k8s.io", resource("customresourcedefinitions", "CustomResourceDefinition", false)),
	"apis/apiregistration.k8s.io/v1/apiservices": list("apiregistration.k8s.io", "APIService",
		`{"metadata":{"name":"v1.apiextensions.k8s.io"},"spec":{"group":"apiextensions.k8s.io","version":"v1"}},
		{"metadata":{"name":"v1.bench.example.io"},"spec":{"group":"bench.example.io","version":"v1"}}`),
}

// answers returns, by path, what the nth cluster says to all but lists of its objects.
func (w widgets) answers(n int) map[string]string {
	var resources, definitions []string
	for _, k := range w.kindsIn(n) {
		plural, kind := kinds[k].Resource.Resource, kinds[k].Kind
		names := fmt.Sprintf(`{"plural":%q,"singular":%q,"kind":%q}`, plural, strings.ToLower(kind), kind)
		resources = append(resources, resource(plural, kind, true))
		definitions = append(definitions, `{"metadata":{"name":"`+plural+`.bench.example.io","resourceVersion":"1"},
			"spec":{"group":"bench.example.io","scope":"Namespaced","names":`+names+`,
				"versions":[{"name":"v1","served":true,"storage":true,"additionalPrinterColumns":`+widgetSchema.Columns+`}]},
			"status":{"acceptedNames":`+names+`,"conditions":[{"type":"Established","status":"True"}]}}`)
	}
	answers := maps.Clone(plainAnswers)
	answers["apis/bench.example.io/v1"] = resourceList("bench.example.io", resources...)
	answers["apis/apiextensions.k8s.io/v1/customresourcedefinitions"] = list("apiextensions.k8s.io", "CustomResourceDefinition", strings.Join(definitions, ","))
	return answers
}

func startPlainClusters(objects widgets, ca *pki.CA) (*plainClusters, error) {
	certificate, err := ca.Server().TLS()
	if err != nil {
		return nil, err
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	answers := map[string]map[string]string{}
	for n, cluster := range objects.clusters {
		answers[cluster] = objects.answers(n)
	}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{cluster}/{path...}", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		answer, known := answers[r.PathValue("cluster")][r.PathValue("path")]
		k := slices.IndexFunc(kinds, func(k kind) bool { return k.path() == "/"+r.PathValue("path") })
		switch cluster := slices.Index(objects.clusters, r.PathValue("cluster")); {
		case r.URL.Query().Has("watch"):
			_ = http.NewResponseController(w).Flush()
			var timeout <-chan time.Time
			if after, err := time.ParseDuration(r.URL.Query().Get("timeoutSeconds") + "s"); err == nil {
				timeout = time.After(after)
			}
			select {
			case <-r.Context().Done():
			case <-timeout:
			}
		case known:
			_, _ = io.WriteString(w, answer)
		case k >= 0 && cluster >= 0:
			objects.writeList(w, cluster, k)
		default:
			http.NotFound(w, r)
		}
	})
	server := &http.Server{Handler: mux, TLSConfig: &tls.Config{Certificates: []tls.Certificate{certificate}}, ErrorLog: log.New(io.Discard, "", 0)}
	go func() { _ = server.ServeTLS(listener, "", "") }()
	return &plainClusters{server, "https://" + listener.Addr().String()}, nil
}

// writeList sends a cluster's objects of a kind in one page, as Kubernetes does for an informer's first list.
func (w widgets) writeList(to io.Writer, cluster, k int) {
	out := bufio.NewWriterSize(to, 64<<10)
	item := []byte(`{"apiVersion":"bench.example.io/v1","kind":"` + kinds[k].Kind + `List","metadata":{"resourceVersion":"1"},"items":[`)
	for i := cluster * w.perCluster; i < (cluster+1)*w.perCluster; i++ {
		if w.kind(i) != k {
			continue
		}
		item = w.appendJSON(item, i, 0, 1)
		// No cluster sets kcp's annotation. Another key keeps the size.
		copy(item[bytes.Index(item, []byte(storage.AnnotationCluster)):], "bench.io/owner")
		_, _ = out.Write(item)
		item = append(item[:0], ',')
	}
	_, _ = out.WriteString("]}")
	_ = out.Flush()
}
