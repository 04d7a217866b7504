package main

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"time"

	"github.com/tidwall/gjson"
)

// The fewest and the most requests that are timed for one row. The first also opens connections.
const minUnread, maxUnread = 3, 31

// sequence is requests of one shape that share no object, so that no cache has seen any of their answers.
type sequence struct {
	length int
	nth    func(n int, previous gjson.Result) (request, expectation)
}

// walk is the full pages that follow one another from a first request, or from a token at want.from.
func walk(first request, token string, want expectation) sequence {
	return sequence{(len(want.matches) - want.from) / pageSize, func(n int, previous gjson.Result) (request, expectation) {
		next, page := first, expectation{matches: want.matches, from: want.from + n*pageSize, limit: pageSize}
		if n == 0 {
			next.path += "&continue=" + token
		} else {
			next.path += "&continue=" + previous.Get("metadata.continue").Str
		}
		return next, page
	}}
}

// rareLabels asks a list with a query for each value of the rare label in turn.
func (w widgets) rareLabels(list string) sequence {
	return sequence{rareValues, func(n int, _ gjson.Result) (request, expectation) {
		return request{path: list + "&labelSelector=canary=" + rareValue(n)}, expectation{matches: w.where(func(i int) bool { return w.canary(i) == n })}
	}}
}

// timeUnread asks a new apiserver for each request once, and returns the median, or 0 if they
// are too few. An answer can be checked only after it has been timed.
func (c comparison) timeUnread(ctx context.Context, requests sequence) (median time.Duration, err error) {
	if requests.length < minUnread {
		return 0, nil
	}
	s, err := c.serve(ctx)
	if err != nil {
		return 0, err
	}
	defer closing(&err, closeFunc(s.Process.Kill))
	reader, err := newClient(c.user(s))
	if err != nil {
		return 0, err
	}
	var took timings
	var answer gjson.Result
	var text bytes.Buffer
	for n := range min(requests.length, maxUnread) {
		asked, want := requests.nth(n, answer)
		text.Reset()
		start := time.Now()
		err := reader.read(ctx, asked, func(body io.Reader) error {
			_, err := text.ReadFrom(body)
			return err
		})
		took = append(took, time.Since(start))
		if answer = gjson.Parse(text.String()); err == nil {
			err = c.check(answer, want)
		}
		if err != nil {
			return 0, fmt.Errorf("%s: %w", asked.path, err)
		}
	}
	return took.quantile(0.5), nil
}

// unreadCell compares that median with Clusterpedia's one time, since that has no cache.
func unreadCell(ours, peer time.Duration) string {
	if ours == 0 || peer == 0 {
		return milliseconds(ours)
	}
	return milliseconds(ours) + ", " + ratio(peer, ours)
}
