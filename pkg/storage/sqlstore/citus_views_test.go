//go:build citus

package sqlstore_test

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/kcpedia/kcpedia/test/env/citus"
)

func TestTheManualsQueriesRunOnCitus(t *testing.T) {
	t.Parallel()
	i := newDistributed(t, citus.Shared(t))
	i.Put(widgets, "org", widget("a", "1"))
	analyst := i.connect(i.dsnOf(i.analyst))
	page, err := os.ReadFile("../../../docs/sql.md")
	i.must(err)
	blocks := regexp.MustCompile("(?s)```sql\n(.*?)```").FindAllStringSubmatch(string(page), -1)
	if len(blocks) == 0 {
		t.Fatal("the page has no queries")
	}
	adapt := strings.NewReplacer("kcpedia.revision_at(:'since')", revisionAt("now()"), ":'since'", "now()")
	for _, block := range blocks {
		analyst.rows(adapt.Replace(block[1]))
	}
	for _, view := range []string{"sync_status", "kept_resource_history"} {
		analyst.want("SELECT name FROM objects JOIN "+view+" USING (resource)", "a")
	}
	analyst.refuses("a worker of Citus cannot turn a time into a revision", "SELECT name FROM changes WHERE revision > revision_at(now())")
}

func TestAJoinThatCouldCountARowTwiceIsRefused(t *testing.T) {
	v := onViews(t)
	v.Put(widgets, "org", widget("a", "1"))
	v.sql("CREATE TABLE public.owners AS SELECT 'org' AS cluster, 'ana' AS owner")
	for _, view := range []string{"objects", "changes"} {
		v.refuses("supported", "SELECT owner, name FROM public.owners JOIN "+view+" USING (cluster) LEFT JOIN unnest(ARRAY[name]) ON true")
		v.want("WITH o AS MATERIALIZED (SELECT cluster, name FROM "+view+") SELECT owner, name FROM public.owners JOIN o USING (cluster) LEFT JOIN unnest(ARRAY[name]) ON true", "ana|a")
	}
}
