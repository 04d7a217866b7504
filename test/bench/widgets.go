package main

import (
	"fmt"
	"slices"
	"strconv"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kcpedia/kcpedia/test/env/fakeshard"
)

const (
	widgetsPath = "/apis/bench.example.io/v1/widgets"
	commonLabel = "tier=frontend"
	rareLabel   = "canary=true"
	rareField   = "spec.owner=auditors"
	// universalLabel is on every object.
	universalLabel = "app.kubernetes.io/managed-by=widget-operator"
	// rareMatches is how many objects have the rare label, and as many have the rare field value or are unhealthy.
	rareMatches = 20
	// rareValues is how many values the rare label's key has, each on rareMatches objects.
	rareValues = 9
	pageSize   = 500
)

var widgetSchema = &fakeshard.Schema{
	Resource: schema.GroupResource{Group: "bench.example.io", Resource: "widgets"},
	Kind:     "Widget", Versions: []string{"v1"}, Namespaced: true,
	Columns: `[{"name":"Replicas","type":"integer","jsonPath":".spec.replicas"},` +
		`{"name":"Ready","type":"string","jsonPath":".status.conditions[?(@.type==\"Ready\")].status"},` +
		`{"name":"Age","type":"date","jsonPath":".metadata.creationTimestamp"}]`,
}

// widgets is a fleet's objects. Object i is computed when asked for, and the
// order of i is that of cluster, namespace and name.
type widgets struct {
	clusters   []string
	perCluster int
	// mixed holds each object's kind, unless all are widgets.
	mixed []uint8
}

func (w widgets) len() int             { return len(w.clusters) * w.perCluster }
func (w widgets) cluster(i int) string { return w.clusters[i/w.perCluster] }
func (w widgets) namespace(i int) string {
	return "team-" + strconv.Itoa(i%w.perCluster*4/w.perCluster)
}
func (widgets) name(i int) string { return fmt.Sprintf("widget-%08d", i) }

// path is where to get a widget.
func (w widgets) path(i int) string {
	return fmt.Sprintf("/clusters/%s/apis/bench.example.io/v1/namespaces/%s/widgets/%s", w.cluster(i), w.namespace(i), w.name(i))
}

// scatter maps the objects' numbers one to one onto themselves, in an order unrelated to their keys.
func (w widgets) scatter(i int) int { return i * 104_729 % w.len() }

func (w widgets) created(i int) time.Time {
	return time.Unix(1_735_689_600+int64(w.scatter(i)), 0).UTC()
}
func (w widgets) common(i int) bool    { return mix(i)%4 == 0 }
func (w widgets) rareLabel(i int) bool { return w.canary(i) == 0 }
func (w widgets) rareField(i int) bool { return i%(w.len()/rareMatches) == w.len()/rareMatches/3 }
func (w widgets) unhealthy(i int) bool { return i%(w.len()/rareMatches) == w.len()/rareMatches/4 }

// canary returns which rare value an object has, if that is from 0 up to rareValues.
func (w widgets) canary(i int) int { return i%(w.len()/rareMatches) - w.len()/rareMatches/2 }

func rareValue(n int) string {
	if n == 0 {
		return "true"
	}
	return fmt.Sprint("wave-", n)
}

// mix gives each object bits that look random, so that objects compress no better than real ones.
func mix(i int) uint64 {
	x := uint64(i+1) * 0x9e3779b97f4a7c15
	x = (x ^ x>>31) * 0xd6e8feb86659fd93
	return x ^ x>>29
}

// where returns the objects that pass a test, in the order of their keys.
func (w widgets) where(test func(int) bool) (found []int) {
	for i := range w.len() {
		if test(i) {
			found = append(found, i)
		}
	}
	return found
}

func (w widgets) newest(count int) []int {
	found := w.where(func(i int) bool { return w.scatter(i) >= w.len()-count })
	slices.SortFunc(found, func(a, b int) int { return w.scatter(b) - w.scatter(a) })
	return found
}

func (w widgets) labels(i int) string {
	tier, canary := [4]string{"frontend", "backend", "cache", "batch"}[mix(i)%4], ""
	if n := w.canary(i); n >= 0 && n < rareValues {
		canary = `"canary":"` + rareValue(n) + `",`
	}
	return fmt.Sprintf(`{"app":"app-%d","app.kubernetes.io/managed-by":"widget-operator",%s"env":%q,"tier":%q}`,
		mix(i)>>8%1000, canary, [3]string{"production", "staging", "development"}[mix(i)>>20%3], tier)
}

// appendJSON appends an object. A widget has about 1.3 KB.
func (w widgets) appendJSON(dst []byte, i, updates int, resourceVersion int64) []byte {
	bits, created, owner := mix(i), w.created(i).Format(time.RFC3339), "team-"+strconv.Itoa(i%50)
	kind := kinds[w.kind(i)]
	if w.rareField(i) {
		owner = "auditors"
	}
	dst = fmt.Appendf(dst, `{"apiVersion":"bench.example.io/v1","kind":%q,"metadata":{"annotations":{"kcp.io/cluster":%q},`+
		`"creationTimestamp":%q,"finalizers":["bench.example.io/cleanup"],"generation":%d,"labels":%s,"name":%q,"namespace":%q,`+
		`"resourceVersion":"%d","uid":"%08x-%04x-4%03x-8000-%012x"},`+
		`"spec":{"image":"images.example/widget@sha256:%016x%016x","owner":%q,"replicas":%d,"serial":%d,`,
		kind.Kind, w.cluster(i), created, updates+1, w.labels(i), w.name(i), w.namespace(i),
		resourceVersion, bits>>32, bits>>16&0xffff, bits&0xfff, i, mix(-i), mix(i+updates+7), owner, bits>>40%9+1, i)
	if kind.settings > 0 {
		dst = append(dst, `"settings":[`...)
		for n := range kind.settings {
			dst = fmt.Appendf(dst, `{"name":"setting-%03d","enabled":%t,"value":"v-%08x"},`, n, n%3 > 0, mix(i+n<<32)>>32)
		}
		dst = append(dst[:len(dst)-1], "],"...)
	}
	dst = fmt.Appendf(dst, `"updates":%d},"status":{"conditions":[`, updates)
	ready := `"True","type":"Ready","reason":"MinimumReplicasAvailable","message":"Every replica has passed its readiness check."`
	if w.unhealthy(i) {
		ready = `"False","type":"Ready","reason":"MinimumReplicasUnavailable","message":"No replica has passed its readiness check."`
	}
	for _, condition := range []string{
		ready,
		`"True","type":"Synced","reason":"ReconcileSuccess","message":"The operator has applied the latest generation."`,
		`"True","type":"Scheduled","reason":"PlacementFound","message":"A location with enough capacity was chosen."`,
		`"True","type":"Provisioned","reason":"VolumesBound","message":"Storage and network resources exist."`,
	}[:kind.conditions] {
		dst = append(append(append(dst, `{"lastTransitionTime":"`...), created...), `","status":`...)
		dst = append(append(dst, condition...), "},"...)
	}
	return append(dst[:len(dst)-1], `],"phase":"Running"}}`...)
}

// share is the objects of one shard, which has every so many clusters.
type share struct {
	widgets
	shard, shards int
}

func (s share) Len() int {
	return (len(s.clusters) - s.shard + s.shards - 1) / s.shards * s.perCluster
}

func (s share) number(i int) int {
	return (i/s.perCluster*s.shards+s.shard)*s.perCluster + i%s.perCluster
}

func (s share) Cluster(i int) string { return s.cluster(s.number(i)) }

func (s share) Append(dst []byte, i, updates int, resourceVersion int64) []byte {
	return s.appendJSON(dst, s.number(i), updates, resourceVersion)
}
