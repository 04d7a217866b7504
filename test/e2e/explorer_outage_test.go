package e2e

import (
	"testing"
	"time"

	"github.com/kcpedia/kcpedia/test/env/fakeshard"
	"github.com/kcpedia/kcpedia/test/env/postgres"
	"github.com/kcpedia/kcpedia/test/env/proxy"
)

// explorerSoon is twice what the page takes to notice an outage or its end, and
// less than any timeout of the server's, which would tell it in the end.
const explorerSoon = 16 * time.Second

// soon checks that a wait is over before [explorerSoon].
func soon(t *testing.T, what string, wait func()) {
	t.Helper()
	start := time.Now()
	wait()
	took := time.Since(start)
	if t.Logf("%s took %.1f s", what, took.Seconds()); took > explorerSoon {
		t.Errorf("%s took longer than %v", what, explorerSoon)
	}
}

func TestExplorerSaysWhenNothingAnswersAndCatchesUpAfterwards(t *testing.T) {
	t.Parallel()
	fake := fakeshard.New(t)
	fake.Root.Bind(explorerDisks)
	fake.Root.Put(explorerDisks.Schema, "default", "first", "")
	database := postgres.New(t, postgres.Options{})
	link, dsn := proxy.New(t, database.Database(t))
	server := serveFake(t, fake, "--database="+dsn)
	table := server.open(t, "resource=disks.example.io").allow("net::ERR_", "status of 50")
	streams := server.open(t, "view=sync").allow("net::ERR_", "status of 50")
	table.wantRows("Name", "first")
	streams.wantIn(".shards", "streams live")

	for _, outage := range []struct {
		name       string
		begin, end func() error
		// during is for what a user does once they have been told.
		during func()
	}{
		{"a paused database", func() error { link.Pause(); return nil }, func() error { link.Resume(); return nil }, func() {}},
		{"a stopped database", database.Crash, func() error { return database.Start(t.Context()) }, func() {}},
		// A read that has hung for long must not be followed by a long rest.
		{"a paused server", server.Pause, server.Resume, func() {
			table.click("[data-key='sort Name']", "")
			table.want("[aria-busy=true] [aria-sort=ascending]", "Name")
			table.want("main .pill", "No answer")
		}},
	} {
		mustSucceed(t, outage.begin())
		soon(t, "noticing "+outage.name, func() {
			for _, p := range []*explorerPage{streams, table} {
				p.wantIn(".notice[data-tone=bad]", "may be out of date")
				p.want("main [data-tone=good]")
			}
		})
		outage.during()
		mustSucceed(t, outage.end())
		soon(t, "catching up after "+outage.name, func() {
			fake.Root.Put(explorerDisks.Schema, "default", "second", "")
			table.wantRows("Name", "first", "second")
			fake.Root.Delete(explorerDisks.Schema, "default", "second")
			table.wantRows("Name", "first")
			table.want("main .pill, .notice", "Live")
			streams.wantIn(".shards", "streams live")
		})
	}
}
