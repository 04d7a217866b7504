package sqlstore_test

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/kcpedia/kcpedia/pkg/storage"
	"github.com/kcpedia/kcpedia/test/env/citus"
)

// revisionAt is a call of that function in a filter, as the manual gives it for the database under test.
func revisionAt(moment string) string {
	if citus.Enabled() {
		return "(SELECT revision_at(" + moment + "))"
	}
	return "revision_at(" + moment + ")"
}

func TestObjectsAtAgreesWithEverySnapshot(t *testing.T) {
	v := onViews(t)
	g := generator{rand.New(rand.NewPCG(7, 7))}
	moments := map[int64]time.Time{v.head().Revision: v.clock()}
	for round := range 12 {
		cluster := pick(g, "org", "team")
		v.SetAPIs(cluster, storage.API{Schema: pick(g, widgetSchema("one", "v1"), widgetSchema("two", "v2", "v1"))})
		if round == 6 {
			v.Link("root", "acme", "org")
		}
		var ops []storage.Op
		for range 40 {
			ops = append(ops, storage.Op{Content: v.Content(cluster, g.object()), Delete: g.IntN(4) == 0})
		}
		moments[v.Apply(pick(g, widgets, widgetsV2, gadgets), ops...)] = v.clock()
	}
	v.wantServed(0, "objects")
	for revision, moment := range moments {
		v.wantServed(revision, "objects_at($1)", moment)
		equal(t, "revision", v.rows("SELECT revision_at($1)", moment), []string{fmt.Sprint(revision)})
	}
}

func TestATimeOutsideTheKeptHistoryIsAnError(t *testing.T) {
	v := onViews(t)
	v.Put(widgets, "org", widget("a", "1"))
	trimmed := v.clock()
	v.Put(widgets, "org", widget("a", "2"))
	v.must(v.store.Trim(t.Context(), 0))
	v.Put(widgets, "org", widget("a", "3"))

	for _, moment := range []any{trimmed, time.Unix(0, 0), v.clock().Add(time.Hour), nil} {
		for _, query := range []string{
			"SELECT * FROM objects_at($1)",
			"SELECT count(*) FROM objects_at($1) WHERE resource = 'nothing'",
			"SELECT o.name FROM unnest(ARRAY[now(), $1]) moment, objects_at(moment) o",
			"SELECT * FROM changes WHERE revision > " + revisionAt("$1"),
		} {
			v.refuses("outside the kept history, which runs from "+v.rows("SELECT since FROM kept_history")[0], query, moment)
		}
	}
	v.want("SELECT object ->> 'spec' FROM kept_history, objects_at(since)", "2")
	v.refuses("outside the kept history", "SELECT 1 FROM kept_history, objects_at(since - interval '1 us')")
}

func TestChangesHoldsTheKeptHistoryAndNoMore(t *testing.T) {
	v := onViews(t)
	start := v.head().Revision
	v.Put(widgets, "org", widget("a", "1"), widget("b", "1"), widget("a", "2"))
	v.Delete(widgets, "org", "", "b")
	v.Link("root", "acme", "org")
	v.Put(widgets, "org", `{"metadata":{"name":"a","uid":"again"},"spec":"3"}`)
	const query = "SELECT change, path, name, uid, object ->> 'spec' FROM changes WHERE resource = 'widgets' ORDER BY revision"
	v.want(query, "added|root:acme|a|a|1", "added|root:acme|b|b|1", "modified|root:acme|a|a|2", "deleted|root:acme|b|b|1",
		"modified|root:acme|a|a|2", "deleted|root:acme|a|a|2", "added|root:acme|a|again|3")
	var want []string
	for _, change := range v.changes(start) {
		want = append(want, fmt.Sprintf("%d|%d", change.Revision, change.Time.UnixMicro()))
	}
	v.want("SELECT revision, (extract(epoch FROM changed_at) * 1000000)::bigint FROM changes ORDER BY 1", want...)

	// A trim moves the start of history first, and deletes rows later.
	v.sql("UPDATE kcpedia_store.state SET oldest = revision")
	v.want(query)
	v.must(v.store.Trim(t.Context(), 0))
	v.Put(widgets, "org", `{"metadata":{"name":"a","uid":"again"},"spec":"4"}`)
	v.want(query, "modified|root:acme|a|again|4")
}

func TestANewPreferredVersionIsOneModification(t *testing.T) {
	v := onViews(t)
	for _, cluster := range []string{"listed-after", "listed-before"} {
		v.SetAPIs(cluster, storage.API{Schema: widgetSchema("one", "v1")})
		v.Put(widgets, cluster, widget("a", "1"))
	}
	v.Put(widgetsV2, "listed-before", widget("a", "1"))
	for _, cluster := range []string{"listed-after", "listed-before"} {
		v.SetAPIs(cluster, storage.API{Schema: widgetSchema("two", "v2", "v1")})
		v.Put(widgets, cluster, widget("b", "1"))
		v.Put(widgetsV2, cluster, widget("a", "1"), widget("b", "1"))
		v.Delete(widgets, cluster, "", "a")
		equal(t, cluster, v.rows("SELECT change, version, name FROM changes WHERE cluster = $1 ORDER BY revision", cluster),
			[]string{"added|v1|a", "modified|v2|a", "added|v2|b"})
	}
}
