package main

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"time"

	"github.com/tidwall/gjson"
)

// unreadPages is the most pages that are timed for one row.
const unreadPages = 60

// unread times pages whose bodies are not cached, each on an apiserver that has served none of them.
func (b *bench) unread(ctx context.Context, f *fleet) error {
	t := b.table("The same pages, where none has been read before", "Work", "Median")
	page, all := fmt.Sprint(widgetsPath, "?limit=", pageSize), f.where(func(int) bool { return true })
	for _, pages := range []struct {
		name    string
		first   request
		matches []int
	}{
		{"Page by key", request{path: page}, all},
		{"Page as a table", request{path: page, accept: asTable}, all},
		{"Page of the newest", request{path: page + "&orderby=created_at+desc"}, f.newest(min(f.len(), (unreadPages+1)*pageSize))},
		{"Page with the common label", request{path: page + "&labelSelector=" + commonLabel}, f.where(f.common)},
	} {
		if err := f.timeUnread(ctx, t, pages.name, walk(pages.first, pages.matches)); err != nil {
			return err
		}
	}
	return f.timeUnread(ctx, t, fmt.Sprint("Unpaged list of ", f.perCluster), func(n int, _ gjson.Result) (request, expectation, bool) {
		const lists = 6
		return request{path: "/clusters/" + f.clusters[n] + widgetsPath}, expectation{matches: f.where(func(i int) bool { return f.cluster(i) == f.clusters[n] })}, n < lists
	})
}

// sequence gives the nth request after the previous answer, and false once there are no more.
type sequence func(n int, previous gjson.Result) (request, expectation, bool)

// walk is the pages that follow one another from a first request.
func walk(first request, matches []int) sequence {
	return func(n int, previous gjson.Result) (request, expectation, bool) {
		next := first
		next.path += "&continue=" + previous.Get("metadata.continue").Str
		return next, expectation{matches: matches, from: n * pageSize, limit: pageSize}, n <= unreadPages && n*pageSize < len(matches)
	}
}

// timeUnread asks a new apiserver for each request once. An answer can be checked only after it has been timed.
func (f *fleet) timeUnread(ctx context.Context, t table, name string, nth sequence) error {
	s, err := f.serve(ctx)
	if err != nil {
		return err
	}
	c, err := newClient(s.Admin())
	if err != nil {
		return err
	}
	var took timings
	var answer gjson.Result
	var text bytes.Buffer
	for n := 0; ; n++ {
		asked, want, more := nth(n, answer)
		if !more {
			break
		}
		text.Reset()
		start := time.Now()
		err := c.read(ctx, asked, func(body io.Reader) error {
			_, err := text.ReadFrom(body)
			return err
		})
		took = append(took, time.Since(start))
		if answer = gjson.Parse(text.String()); err == nil {
			err = f.check(answer, want)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", asked.path, err)
		}
	}
	t.row(name, milliseconds(took.quantile(0.5)))
	return s.Process.Kill()
}
