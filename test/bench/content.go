package main

import (
	"context"
	"errors"
	"fmt"
	"net/url"

	"github.com/jackc/pgx/v5"
	"github.com/tidwall/gjson"
)

// contentSearch is a search by what objects hold, which matches few of them.
type contentSearch struct {
	name, query string
	// peer and floor are the same question for Clusterpedia and in bare SQL, where they have one.
	peer, floor string
	matches     func(int) bool
}

// contentSearches look for values of several types and depths, in no way that kcpedia was told of.
func contentSearches(w widgets) []contentSearch {
	one := w.len() / 7 * 5
	object, onlyOne := gjson.ParseBytes(w.appendJSON(nil, one, 0, 1)), func(i int) bool { return i == one }
	byField := func(name, path, contains string) contentSearch {
		query := "fieldSelector=" + url.QueryEscape(path+"="+object.Get(path).String())
		return contentSearch{name, query, query, "doc @> '" + fmt.Sprintf(contains, object.Get(path).Raw) + "'", onlyOne}
	}
	return []contentSearch{
		{"Rare field value", "fieldSelector=" + rareField, "fieldSelector=" + rareField, `doc @> '{"spec":{"owner":"auditors"}}'`, w.rareField},
		byField("One object by a number", "spec.serial", `{"spec":{"serial":%s}}`),
		byField("One object by its UID", "metadata.uid", `{"metadata":{"uid":%s}}`),
		{name: "Rare text", query: "q=AUDITORS", matches: w.rareField},
		{name: "A word of three letters that no object has", query: "q=gpu", matches: func(int) bool { return false }},
		{name: "One object by part of its image's digest", query: "q=" + object.Get("spec.image").Str[35:47], matches: onlyOne},
		// Clusterpedia refuses a field selector that leads into an array.
		{"The unhealthy few", "health=Unhealthy", "", `doc @> '{"status":{"conditions":[{"type":"Ready","status":"False"}]}}'`, w.unhealthy},
	}
}

// queryOne scans the one row of a query on the fleet's database.
func (f *fleet) queryOne(ctx context.Context, query string, dest ...any) error {
	conn, err := pgx.Connect(ctx, f.dsn)
	if err != nil {
		return err
	}
	return errors.Join(conn.QueryRow(ctx, query).Scan(dest...), conn.Close(ctx))
}

// awaitSummaries waits until all but the last few objects are summarized.
func (f *fleet) awaitSummaries(ctx context.Context) error {
	return f.syncer.Process.WaitReady(ctx, patience, func(ctx context.Context) error {
		var behind int64
		if err := f.queryOne(ctx, "SELECT revision - through FROM kcpedia_store.state, kcpedia_store.summarized", &behind); err != nil || behind < pageSize {
			return err
		}
		return fmt.Errorf("the summaries are %d revisions behind", behind)
	})
}

// summariesOnDisk says what searches by text and field cost in disk.
func (f *fleet) summariesOnDisk(ctx context.Context) (string, error) {
	var summaries, all int
	err := f.queryOne(ctx, "SELECT pg_total_relation_size('kcpedia_store.summaries'), pg_database_size(current_database())", &summaries, &all)
	return fmt.Sprintf("%d bytes an object, of %d", summaries/f.len(), all/f.len()), err
}

// content is the searches by content alone, at the size of -objects. It is the quickest way to time them at a large size.
func (b *bench) content(ctx context.Context) (err error) {
	f, err := b.mirroredFleet(ctx, b.objects)
	if err != nil {
		return err
	}
	defer closing(&err, f)
	s, err := f.serve(ctx)
	if err != nil {
		return err
	}
	reader, err := newClient(s.Admin())
	if err != nil {
		return err
	}
	t := b.table(fmt.Sprintf("Searches by content in %d objects, straight after the first sync", f.len()), "Work", "Result")
	t.row("First sync", rate(f.len(), f.synced))
	if err := f.reportSummaries(ctx, t); err != nil {
		return err
	}
	for _, search := range contentSearches(f.widgets) {
		page := request{path: fmt.Sprint(widgetsPath, "?limit=", pageSize, "&", search.query)}
		if err := reader.verify(ctx, f.widgets, page, expectation{matches: f.where(search.matches)}); err != nil {
			return err
		}
		took, err := b.medians(ctx, reader.fetch(page))
		if err != nil {
			return err
		}
		t.row(search.name, milliseconds(took[0]))
	}
	return load{b, f, s, t}.updates(ctx)
}

func (f *fleet) reportSummaries(ctx context.Context, t table) error {
	disk, err := f.summariesOnDisk(ctx)
	if err == nil {
		t.row("Summaries of text and fields", fmt.Sprintf("complete %s later; %s", seconds(f.summarized-f.synced), disk))
	}
	return err
}
