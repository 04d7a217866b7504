package sync_test

import (
	"fmt"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/runtime/schema"
)

const blobs = `
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: blobs.odd.example.io}
spec:
  group: odd.example.io
  scope: Cluster
  names: {kind: Blob, plural: blobs}
  versions:
    - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
`

func TestOddObjectsAreEqualByListAndByWatch(t *testing.T) {
	t.Parallel()
	w, resource := newTree(t), schema.GroupVersionResource{Group: "odd.example.io", Version: "v1", Resource: "blobs"}
	w.MustApply(t, blobs)
	create := func(prefix string) {
		for name, spec := range map[string]string{
			"nul":     `{"a\u0000key":"a\u0000b","text":"<\"\\ \u2028 \ud83d\ude00"}`,
			"numbers": `{"big":9007199254740993,"least":-9223372036854775808,"real":1.5e300}`,
			// etcd takes requests of up to 1.5 MiB.
			"large": `{"text":"` + strings.Repeat("x", 1536<<10-4096) + `"}`,
		} {
			w.MustApply(t, fmt.Sprintf(`{"apiVersion":"odd.example.io/v1","kind":"Blob","metadata":{"name":"%s-%s"},"spec":%s}`, prefix, name, spec))
		}
		w.MustApply(t, fmt.Sprintf(`{"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":%q},"data":{"a":"\u0000"}}`, prefix))
		w.MustApply(t, fmt.Sprintf(`{"apiVersion":"v1","kind":"Secret","stringData":{"password":"hunter2"},
			"metadata":{"name":%q,"annotations":{"kubectl.kubernetes.io/last-applied-configuration":"hunter2","kcp.io/original-api-version":""}}}`, prefix))
	}
	create("listed")
	m := mirrorOfKCP(t)
	m.startSyncer("--resources=blobs,configmaps,secrets")
	m.awaitEqual(in(w), resource, configMaps, secrets)
	since := m.revision()

	create("watched")
	check(t, w.Delete(t.Context(), resource, "", "listed-nul"))
	w.MustApply(t, `{"apiVersion":"odd.example.io/v1","kind":"Blob","metadata":{"name":"listed-nul"},"spec":{"again":true}}`)
	m.awaitIntact(since, in(w), resource, configMaps, secrets)
}
