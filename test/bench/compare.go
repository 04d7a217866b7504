package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"time"

	"github.com/tidwall/gjson"
	"k8s.io/client-go/rest"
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
	// unread, unless empty, is questions like it for objects that have not been read before.
	unread sequence
}

func comparedWork(w widgets, deepToken string) []work {
	page := func(query string) (ours, theirs request) {
		query = fmt.Sprintf("%s?limit=%d%s", widgetsPath, pageSize, query)
		return request{path: query}, request{path: peerPath + query + "&withRemainingCount=false"}
	}
	filtered := func(name, query, condition string, test func(int) bool) work {
		ours, theirs := page(query)
		want := expectation{matches: w.where(test), limit: pageSize}
		return work{name: name, ours: ours, peer: theirs, floor: "WHERE " + condition + floorPage, want: want, unread: walk(ours, "", want)}
	}
	counted := func(name, selector, labels string, test func(int) bool) work {
		return work{
			name:  name,
			ours:  request{path: countsPath + "?resources=widgets.bench.example.io&labelSelector=" + selector},
			peer:  request{path: peerPath + widgetsPath + "?limit=1&withRemainingCount=true&labelSelector=" + selector},
			floor: "WHERE labels @> '" + labels + "'", want: expectation{matches: w.where(test), counted: true},
		}
	}
	one, deep, cluster := w.len()/2, w.deepOffset(), w.clusters[1]
	get := w.path(one)
	inCluster := func(n int, _ gjson.Result) (request, expectation) {
		return request{path: "/clusters/" + w.clusters[n] + widgetsPath}, expectation{matches: w.where(func(i int) bool { return i/w.perCluster == n })}
	}
	unpaged, allOfCluster := inCluster(1, gjson.Result{})

	first := filtered("First page of 500", "", "true", func(int) bool { return true })
	tabled, deeper, newest := first, first, first
	tabled.name, tabled.ours.accept, tabled.peer.accept = "First page as a table", asTable, asTable
	tabled.unread = walk(tabled.ours, "", tabled.want)

	deeper.name, deeper.want.from = fmt.Sprintf("Page at %d", deep), deep
	deeper.unread = walk(deeper.ours, deepToken, deeper.want)
	deeper.ours.path += "&continue=" + deepToken
	deeper.peer.path += fmt.Sprint("&continue=", deep)
	deeper.floor = fmt.Sprintf("WHERE (cluster, namespace, name) >= ('%s', '%s', '%s')%s", w.cluster(deep), w.namespace(deep), w.name(deep), floorPage)

	newest.name, newest.ordered, newest.want.matches = "Newest 500", true, w.newest(pageSize)
	newest.ours, newest.peer = page("&orderby=created_at+desc")
	newest.floor = fmt.Sprint("ORDER BY created_at DESC LIMIT ", pageSize)
	newest.unread = walk(newest.ours, "", expectation{matches: w.newest(min(w.len(), maxUnread*pageSize))})

	rare := filtered("Rare label", "&labelSelector="+rareLabel, `labels @> '{"canary":"true"}'`, w.rareLabel)
	rare.unread = w.rareLabels(first.ours.path)

	questions := []work{
		{
			name: "Get", ours: request{path: get}, peer: request{path: peerPath + get}, want: expectation{matches: []int{one}},
			floor: fmt.Sprintf("WHERE (cluster, namespace, name) = ('%s', '%s', '%s')", w.cluster(one), w.namespace(one), w.name(one)),
			unread: sequence{maxUnread, func(n int, _ gjson.Result) (request, expectation) {
				return request{path: w.path(w.scatter(n))}, expectation{matches: []int{w.scatter(n)}}
			}},
		},
		first, tabled, deeper, newest, rare,
		filtered("Common label", "&labelSelector="+commonLabel, `labels @> '{"tier":"frontend"}'`, w.common),
		counted("Count by label", commonLabel, `{"tier":"frontend"}`, w.common),
		counted("Count by two labels", commonLabel+","+universalLabel, `{"tier":"frontend","app.kubernetes.io/managed-by":"widget-operator"}`, w.common),
		{
			name: fmt.Sprint("Unpaged list of ", w.perCluster),
			ours: unpaged, peer: request{path: peerPath + unpaged.path + "?withRemainingCount=false"},
			floor: "WHERE cluster = '" + cluster + "' ORDER BY namespace, name",
			want:  allOfCluster, unread: sequence{5, inCluster},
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

// comparison is the three that are compared. peer and floor may be nil.
type comparison struct {
	bench *bench
	*fleet
	// user is who asks kcpedia.
	user       func(*server) *rest.Config
	ours, peer *client
	floor      *floor
}

func (b *bench) newComparison(f *fleet, s *server, user func(*server) *rest.Config, peer *client) (comparison, error) {
	reader, err := newClient(user(s))
	return comparison{bench: b, fleet: f, user: user, ours: reader, peer: peer}, err
}

// questions returns what is asked of a fleet of widgets.
func (c comparison) questions(ctx context.Context) ([]work, error) {
	token, err := c.ours.tokenAt(ctx, c.deepOffset())
	return comparedWork(c.widgets, token), err
}

func (b *bench) compare(ctx context.Context) (err error) {
	f, err := b.newFleet(ctx, 1, 10, b.objects/10)
	if err != nil {
		return err
	}
	defer closing(&err, f)

	// Each loads with the machine to itself, and is vacuumed before the next starts.
	if err := f.load(ctx); err != nil {
		return err
	}
	floor, err := b.newFloor(ctx, f.widgets)
	if err != nil {
		return err
	}
	defer closing(&err, floor)
	peer, err := b.commonPeer(ctx, f.widgets)
	if err != nil {
		return err
	}
	s, err := f.serve(ctx)
	if err != nil {
		return err
	}
	c, err := b.newComparison(f, s, (*server).Admin, peer.client)
	if err != nil {
		return err
	}
	questions, err := c.questions(ctx)
	if err != nil {
		return err
	}
	c.floor = floor

	t := b.table(fmt.Sprintf("%d objects of %d bytes in 10 workspaces", f.len(), len(f.appendJSON(nil, 1, 0, 1))),
		"Work", "kcpedia", "Clusterpedia", "Times faster", "Not read before", "Floor")
	t.syncRows(f, peer)
	t.row("One COPY of all objects", "", "", "", "", rate(f.len(), floor.copied))
	disk, err := f.summariesOnDisk(ctx)
	if err != nil {
		return err
	}
	t.row("Disk for those summaries", disk)
	for _, question := range questions {
		if err := c.ask(ctx, t, question); err != nil {
			return err
		}
	}
	sent, err := c.timeSending(ctx, request{path: fmt.Sprint(widgetsPath, "?limit=", pageSize)})
	if err != nil {
		return err
	}
	t.row("Sending a page that is already in memory", "", "", "", "", milliseconds(sent))
	t.memoryRows(f, s, peer)
	// The searches by content that follow it spend their time in the database, however far that is.
	rareField := slices.IndexFunc(questions, func(w work) bool { return w.name == "Rare field value" })
	if err := b.farAway(ctx, f, peer, questions[:rareField+1]); err != nil {
		return err
	}
	if err := errors.Join(f.store.IndexFields(ctx), floor.indexFields(ctx)); err != nil {
		return err
	}
	return c.ask(ctx, b.table("With `--index-fields`", "Work", "kcpedia", "Clusterpedia", "Times faster", "Not read before", "Floor"), questions[rareField])
}

func (t table) syncRows(f *fleet, peer *clusterpedia) {
	t.row("Initial sync", rate(f.len(), f.synced), rate(f.len(), peer.synced), ratio(peer.synced, f.synced))
	t.row("Initial sync, until text and fields are summarized", rate(f.len(), f.summarized), "", ratio(peer.synced, f.summarized))
}

func (t table) memoryRows(f *fleet, s *server, peer *clusterpedia) {
	t.row("Syncer's peak memory", peakMemory(f.syncer.Process), peer.syncMemory)
	t.row("Apiserver's peak memory", peakMemory(s.Process), peer.serverMemory())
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
	took, err := c.bench.medians(ctx, (&client{server.URL, server.Client()}).fetch(r))
	if err != nil {
		return 0, err
	}
	return took[0], nil
}

// checked checks the answers to a question, and returns how to repeat it. peer is nil if Clusterpedia is not asked.
func (c comparison) checked(ctx context.Context, question work) (ours, peer func(context.Context) error, err error) {
	err = c.ours.verify(ctx, c.widgets, question.ours, question.want)
	if err == nil && c.peer != nil && question.peer.path != "" {
		want := question.want
		want.anyOrder = !question.ordered
		peer, err = c.peer.fetch(question.peer), c.peer.verify(ctx, c.widgets, question.peer, want)
	}
	return c.ours.fetch(question.ours), peer, err
}

func (c comparison) ask(ctx context.Context, t table, question work) error {
	ours, peer, err := c.checked(ctx, question)
	if err != nil {
		return err
	}
	var floor func(context.Context) error
	if c.floor != nil && question.floor != "" {
		if err := c.floor.check(ctx, question); err != nil {
			return fmt.Errorf("%s, in bare SQL: %w", question.name, err)
		}
		floor = func(ctx context.Context) error { return c.floor.query(ctx, question, func([]byte) {}) }
	}
	took, err := c.bench.medians(ctx, ours, peer, floor)
	if err != nil {
		return err
	}
	unread, err := c.timeUnread(ctx, question.unread)
	if err != nil {
		return err
	}
	cells := []string{question.name, milliseconds(took[0]), milliseconds(took[1]), ratio(took[1], took[0]), unreadCell(unread, took[1]), milliseconds(took[2])}
	t.row(cells[:t.columns]...)
	return nil
}
