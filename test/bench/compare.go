package main

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"time"

	"k8s.io/client-go/rest"

	"github.com/kcpedia/kcpedia/test/env/stack"
)

// work is one question, as each of the three is asked it. The peer and the floor may be left out.
type work struct {
	name       string
	ours, peer request
	// floor is the rest of a SELECT on the floor's table.
	floor string
	want  expectation
	// ordered says that Clusterpedia is asked for an order. Where a question needs
	// none it is not, which is quicker for it.
	ordered bool
}

func comparedWork(w widgets, deepToken string) []work {
	const peer = "/apis/clusterpedia.io/v1beta1/resources"
	page := func(query string) (ours, theirs request) {
		query = fmt.Sprintf("%s?limit=%d%s", widgetsPath, pageSize, query)
		return request{path: query}, request{path: peer + query + "&withRemainingCount=false"}
	}
	filtered := func(name, query, condition string, test func(int) bool) work {
		ours, theirs := page(query)
		return work{name: name, ours: ours, peer: theirs, floor: "WHERE " + condition + floorPage, want: expectation{matches: w.where(test), limit: pageSize}}
	}
	one, deep, cluster := w.len()/2, w.deepOffset(), w.clusters[1]
	get := fmt.Sprintf("/clusters/%s/apis/bench.example.io/v1/namespaces/%s/widgets/%s", w.cluster(one), w.namespace(one), w.name(one))
	inCluster := "/clusters/" + cluster + widgetsPath

	first := filtered("First page of 500", "", "true", func(int) bool { return true })
	tabled, deeper, newest := first, first, first
	tabled.name, tabled.ours.accept, tabled.peer.accept = "First page as a table", asTable, asTable

	deeper.name, deeper.want.from = fmt.Sprintf("Page at %d", deep), deep
	deeper.ours.path += "&continue=" + deepToken
	deeper.peer.path += fmt.Sprint("&continue=", deep)
	deeper.floor = fmt.Sprintf("WHERE (cluster, namespace, name) >= ('%s', '%s', '%s')%s", w.cluster(deep), w.namespace(deep), w.name(deep), floorPage)

	newest.name, newest.ordered, newest.want.matches = "Newest 500", true, w.newest(pageSize)
	newest.ours, newest.peer = page("&orderby=created_at+desc")
	newest.floor = fmt.Sprint("ORDER BY created_at DESC LIMIT ", pageSize)

	questions := []work{
		{
			name: "Get", ours: request{path: get}, peer: request{path: peer + get}, want: expectation{matches: []int{one}},
			floor: fmt.Sprintf("WHERE (cluster, namespace, name) = ('%s', '%s', '%s')", w.cluster(one), w.namespace(one), w.name(one)),
		},
		first, tabled, deeper, newest,
		filtered("Rare label", "&labelSelector="+rareLabel, `labels @> '{"canary":"true"}'`, w.rareLabel),
		filtered("Common label", "&labelSelector="+commonLabel, `labels @> '{"tier":"frontend"}'`, w.common),
		{
			name:  "Count by label",
			ours:  request{path: "/apis/kcpedia.io/v1alpha1/counts?resources=widgets.bench.example.io&labelSelector=" + commonLabel},
			peer:  request{path: peer + widgetsPath + "?limit=1&withRemainingCount=true&labelSelector=" + commonLabel},
			floor: `WHERE labels @> '{"tier":"frontend"}'`, want: expectation{matches: w.where(w.common), counted: true},
		},
		{
			name: fmt.Sprint("Unpaged list of ", w.perCluster),
			ours: request{path: inCluster}, peer: request{path: peer + inCluster + "?withRemainingCount=false"},
			floor: "WHERE cluster = '" + cluster + "' ORDER BY namespace, name",
			want:  expectation{matches: w.where(func(i int) bool { return w.cluster(i) == cluster })},
		},
	}
	for _, search := range contentSearches(w) {
		question := filtered(search.name, "&"+search.query, search.floor, search.matches)
		if _, question.peer = page("&" + search.peer); search.peer == "" {
			question.peer = request{}
		}
		if search.floor == "" {
			question.floor = ""
		}
		questions = append(questions, question)
	}
	return questions
}

func (w widgets) deepOffset() int { return w.len() / 20 * 19 }

// comparison is the three that are compared. peer is nil without Clusterpedia.
type comparison struct {
	*bench
	widgets
	ours  *client
	peer  *clusterpedia
	floor *floor
}

func (b *bench) compare(ctx context.Context) (err error) {
	f, err := b.newFleet(ctx, 1, 10, b.objects/10)
	if err != nil {
		return err
	}
	defer closing(&err, f)

	// Each loads with the machine to itself, and is vacuumed before the next starts.
	ourSync, err := f.firstSync(ctx)
	if err != nil {
		return err
	}
	summarized, err := f.awaitSummaries(ctx)
	if err != nil {
		return err
	}
	if err := settle(ctx, f.dsn); err != nil {
		return err
	}
	floor, err := b.newFloor(ctx, f.widgets)
	if err != nil {
		return err
	}
	defer closing(&err, floor)
	peer := &clusterpedia{}
	defer closing(&err, peer)
	c, s, questions, err := b.startComparison(ctx, f, peer, stack.Live)
	if err != nil {
		return err
	}
	c.floor = floor

	t := b.table(fmt.Sprintf("%d objects of %d bytes in 10 workspaces", f.len(), len(f.appendJSON(nil, 1, 0, 1))),
		"Work", "kcpedia", "Clusterpedia", "Times faster", "Floor")
	t.row("Initial sync", rate(f.len(), ourSync), rate(f.len(), peer.synced), ratio(peer.synced, ourSync), rate(f.len(), c.floor.copied))
	t.row("Initial sync, until text and fields are summarized", rate(f.len(), ourSync+summarized), "", ratio(peer.synced, ourSync+summarized), "")
	disk, err := f.summariesOnDisk(ctx)
	if err != nil {
		return err
	}
	t.row("Disk for those summaries", disk, "", "", "")
	for _, question := range questions {
		if err := c.ask(ctx, t, question); err != nil {
			return err
		}
	}
	if err := f.store.IndexFields(ctx); err != nil {
		return err
	}
	if err := c.floor.indexFields(ctx); err != nil {
		return err
	}
	indexed := questions[slices.IndexFunc(questions, func(w work) bool { return w.name == "Rare field value" })]
	indexed.name += ", with `--index-fields`"
	if err := c.ask(ctx, t, indexed); err != nil {
		return err
	}
	sent, err := c.timeSending(ctx, request{path: fmt.Sprint(widgetsPath, "?limit=", pageSize)})
	if err != nil {
		return err
	}
	t.row("Sending a page that is already in memory", "", "", "", milliseconds(sent))
	t.row("Syncer's peak memory", peakMemory(f.syncer.Process), peer.syncMemory, "", "")
	t.row("Apiserver's peak memory", peakMemory(s.process), peer.serverMemory(), "", "")
	return b.unread(ctx, f)
}

// readiness makes the condition under which an apiserver serves all that is mirrored.
type readiness = func(reader *rest.Config) func(context.Context) error

// startComparison loads Clusterpedia, if the run has it, and serves a fleet that has been synced.
func (b *bench) startComparison(ctx context.Context, f *fleet, peer *clusterpedia, ready readiness) (c comparison, s *server, questions []work, err error) {
	c = comparison{bench: b, widgets: f.widgets}
	if b.clusterpedia != "" {
		if err := peer.start(ctx, b, f.widgets); err != nil {
			return c, nil, nil, fmt.Errorf("run Clusterpedia: %w", err)
		}
		c.peer = peer
	}
	if s, err = f.serveWhen(ctx, ready); err != nil {
		return c, nil, nil, err
	}
	if c.ours, err = newClient(s.Admin()); err != nil {
		return c, nil, nil, err
	}
	token, err := c.ours.tokenAt(ctx, f.deepOffset())
	return c, s, comparedWork(f.widgets, token), err
}

// timeSending is the floor of the transport: one of our answers, as ready bytes,
// from Go's own HTTP/2 server.
func (c comparison) timeSending(ctx context.Context, r request) (time.Duration, error) {
	answer, err := c.ours.json(ctx, r)
	if err != nil {
		return 0, err
	}
	body := []byte(answer.Raw)
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(body) }))
	server.EnableHTTP2 = true
	server.StartTLS()
	defer server.Close()
	took, err := c.medians(ctx, (&client{server.URL, server.Client()}).fetch(r))
	if err != nil {
		return 0, err
	}
	return took[0], nil
}

// time checks the answers to a question, and returns how long ours, the peer and the floor take.
func (c comparison) time(ctx context.Context, question work) ([]time.Duration, error) {
	if err := c.ours.verify(ctx, c.widgets, question.ours, question.want); err != nil {
		return nil, err
	}
	var peer, floor func(context.Context) error
	if c.peer != nil && question.peer.path != "" {
		want := question.want
		want.anyOrder = !question.ordered
		if err := c.peer.client.verify(ctx, c.widgets, question.peer, want); err != nil {
			return nil, err
		}
		peer = c.peer.client.fetch(question.peer)
	}
	if question.floor != "" {
		if err := c.floor.check(ctx, question); err != nil {
			return nil, fmt.Errorf("%s, in bare SQL: %w", question.name, err)
		}
		floor = func(ctx context.Context) error { return c.floor.query(ctx, question, func([]byte) {}) }
	}
	return c.medians(ctx, c.ours.fetch(question.ours), peer, floor)
}

func (c comparison) ask(ctx context.Context, t table, question work) error {
	took, err := c.time(ctx, question)
	if err == nil {
		t.row(question.name, milliseconds(took[0]), milliseconds(took[1]), ratio(took[1], took[0]), milliseconds(took[2]))
	}
	return err
}
