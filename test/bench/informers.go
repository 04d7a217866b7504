package main

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"
	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kcpedia/kcpedia/internal/sleep"
	"github.com/kcpedia/kcpedia/test/env/fakeshard"
	"github.com/kcpedia/kcpedia/test/env/proc"
)

const watchListQuery = "?watch=true&sendInitialEvents=true&resourceVersionMatch=NotOlderThan&allowWatchBookmarks=true"

// change updates so many objects, and waits until the mirror has them all.
func (f *fleet) change(ctx context.Context, count int, object func(n int) int) error {
	first, err := f.revision(ctx)
	for sent := 0; sent < count && err == nil; {
		// A shard keeps only so many events for a watch that is behind.
		for end := min(sent+4000, count); sent < end; sent++ {
			f.update(object(sent))
		}
		err = f.awaitRevision(ctx, first+int64(sent))
	}
	return err
}

func (f *fleet) awaitRevision(ctx context.Context, want int64) error {
	return proc.Eventually(ctx, patience, func(ctx context.Context) error {
		revision, err := f.revision(ctx)
		if err == nil && revision < want {
			return fmt.Errorf("%d changes are not stored yet", want-revision)
		}
		return err
	})
}

// busy maps a number to an object outside the first workspace, which stays quiet.
func (f *fleet) busy(n int) int { return f.perCluster + n%(f.len()-f.perCluster) }

// informerStart is one way in which an informer gets its first objects. It reads
// through pace, and passes each object's name to seen.
type informerStart func(ctx context.Context, c *client, pace func(io.Reader) io.Reader, seen func(name string)) error

func startByWatchList(ctx context.Context, c *client, pace func(io.Reader) io.Reader, seen func(string)) error {
	return c.read(ctx, request{path: widgetsPath + watchListQuery}, func(body io.Reader) error {
		lines := bufio.NewScanner(pace(body))
		for lines.Scan() {
			switch gjson.GetBytes(lines.Bytes(), "type").Str {
			case "ADDED":
				seen(gjson.GetBytes(lines.Bytes(), "object.metadata.name").Str)
			case "BOOKMARK":
				return nil
			default:
				return errors.Join(lines.Err(), fmt.Errorf("among the initial events came %.300s", lines.Bytes()))
			}
		}
		return errors.Join(lines.Err(), errors.New("a watch ended among its initial events"))
	})
}

// startByList lists in pages of a size or, with 0, all at once.
func startByList(limit int) informerStart {
	return func(ctx context.Context, c *client, pace func(io.Reader) io.Reader, seen func(string)) (err error) {
		for token, more := "", true; more && err == nil; more = token != "" {
			err = c.read(ctx, request{path: fmt.Sprintf("%s?limit=%d&continue=%s", widgetsPath, limit, token)}, func(body io.Reader) (err error) {
				token, err = readList(json.NewDecoder(pace(body)), seen)
				return err
			})
		}
		return err
	}
}

// readList holds one item at a time, and returns the continue token.
func readList(list *json.Decoder, seen func(name string)) (string, error) {
	for token := json.Token(nil); token != json.Delim('['); {
		var err error
		if token, err = list.Token(); err != nil {
			return "", err
		}
	}
	var item json.RawMessage
	for list.More() {
		if err := list.Decode(&item); err != nil {
			return "", err
		}
		seen(gjson.GetBytes(item, "metadata.name").Str)
	}
	// The end of the items is followed by the key of the metadata.
	_, endErr := list.Token()
	_, keyErr := list.Token()
	err := errors.Join(endErr, keyErr, list.Decode(&item))
	return gjson.GetBytes(item, "continue").Str, err
}

// slowReader reads about 20 KB a second.
type slowReader struct {
	ctx    context.Context
	source io.Reader
	unpaid int
}

func (r *slowReader) Read(data []byte) (int, error) {
	const step = 10_000
	for ; r.unpaid >= step; r.unpaid -= step {
		if !sleep.For(r.ctx, 500*time.Millisecond) {
			return 0, r.ctx.Err()
		}
	}
	n, err := r.source.Read(data)
	r.unpaid += n
	return n, err
}

// startWhole starts an informer at full speed, and checks that it gets each object
// once. It returns how many it got, even if ctx ends first.
func (f *fleet) startWhole(ctx context.Context, c *client, start informerStart) (got int, err error) {
	times := make([]int, f.len())
	err = start(ctx, c, func(body io.Reader) io.Reader { return body }, func(name string) {
		if i, err := strconv.Atoi(strings.TrimPrefix(name, "widget-")); err == nil && i < len(times) {
			times[i]++
			got++
		}
	})
	for i, count := range times {
		if count > 1 || count == 0 && err == nil {
			return got, fmt.Errorf("an informer got %s %d times", f.name(i), count)
		}
	}
	return got, err
}

func (s *server) informer(n int) (*client, error) {
	return newClient(s.User(fmt.Sprint("informer-", n), "system:masters"))
}

var quietExport = &fakeshard.Export{Cluster: "root", Name: "notes", Schema: &fakeshard.Schema{
	Resource: schema.GroupResource{Group: "bench.example.io", Resource: "notes"}, Kind: "Note", Versions: []string{"v1"},
}}

// informers measures watches that start and watches that resume.
func (b *bench) informers(ctx context.Context) error {
	f, err := b.commonFleet(ctx)
	if err != nil {
		return err
	}
	count := max(b.objects/2000, 2)
	t := b.table(fmt.Sprintf("%d informers start on %d objects, and all but one read slowly", count, f.len()),
		"Start", "The quick one got", "Apiserver's peak memory", "Target")
	for _, way := range []struct {
		name  string
		start informerStart
	}{{"Watch-list", startByWatchList}, {"Unpaged list", startByList(0)}, {"Paged list", startByList(pageSize)}} {
		if err := b.slowInformers(ctx, f, t, way.name, way.start, count); err != nil {
			return fmt.Errorf("%s: %w", way.name, err)
		}
	}
	return b.resumeQuietWatches(ctx, f)
}

func (b *bench) slowInformers(ctx context.Context, f *fleet, t table, name string, start informerStart, count int) error {
	const target = 400e6
	s, err := f.serve(ctx)
	if err != nil {
		return err
	}
	running, stop := context.WithCancel(ctx)
	defer stop()
	group, running := errgroup.WithContext(running)
	var took time.Duration
	var got int
	for n := range count {
		group.Go(func() error {
			c, err := s.informer(n)
			if err != nil {
				return err
			}
			defer c.http.CloseIdleConnections()
			if n > 0 {
				// With the default of 4 MB, the server would be far ahead of a slow reader.
				c.http.Transport.(*http.Transport).HTTP2 = &http.HTTP2Config{MaxReceiveBufferPerStream: 64 << 10}
				err := start(running, c, func(body io.Reader) io.Reader { return &slowReader{ctx: running, source: body} }, func(string) {})
				if running.Err() != nil {
					return nil
				}
				return err
			}
			began := time.Now()
			quick, cancel := context.WithTimeout(running, max(15*b.budget, 20*time.Second))
			defer cancel()
			got, err = f.startWhole(quick, c, start)
			if took = time.Since(began); err == nil || got > 0 && errors.Is(err, context.DeadlineExceeded) {
				sleep.For(running, 10*b.budget-took)
				stop()
				return nil
			}
			return err
		})
	}
	// Changes make the informers' snapshots past ones.
	group.Go(func() error {
		for n := 0; sleep.For(running, time.Second/changesPerSecond); n++ {
			f.update(f.busy(f.scatter(n)))
		}
		return nil
	})
	if err := group.Wait(); err != nil {
		return err
	}
	peak := peakBytes(s.Process)
	t.row(name, fmt.Sprintf("%d objects in %.1f s", got, took.Seconds()), megabytes(peak), verdict(megabytes(target), peak <= target))
	return s.Process.Kill()
}

// resumeQuietWatches times a watch from its request to its one event, which follows the changes of others.
func (b *bench) resumeQuietWatches(ctx context.Context, f *fleet) error {
	s, err := f.serve(ctx)
	if err != nil {
		return err
	}
	c, err := newClient(s.Admin())
	if err != nil {
		return err
	}
	quiet := f.workspaces[0]
	watches := []struct{ name, path, object string }{
		{"Another resource", "/apis/bench.example.io/v1/notes", "note"},
		{"One workspace of the busy resource", "/clusters/" + quiet.Path + widgetsPath, f.name(0)},
	}
	others := []int{b.objects / 20, b.objects / 2}
	var took [][]time.Duration
	for _, count := range others {
		from, err := f.revision(ctx)
		if err != nil {
			return err
		}
		err = f.change(ctx, count, f.busy)
		if err != nil {
			return err
		}
		f.update(0)
		quiet.Put(quietExport.Schema, "", "note", fmt.Sprintf(`"spec":%d`, count))
		if err := f.awaitRevision(ctx, from+int64(count)+2); err != nil {
			return err
		}
		var works []func(context.Context) error
		for _, w := range watches {
			works = append(works, func(ctx context.Context) error {
				return c.read(ctx, request{path: fmt.Sprint(w.path, "?watch=true&resourceVersion=", from)}, func(body io.Reader) error {
					line, err := bufio.NewReader(body).ReadBytes('\n')
					if name := gjson.GetBytes(line, "object.metadata.name").Str; err == nil && name != w.object {
						return fmt.Errorf("the first event of %s is %.300s", w.path, line)
					}
					return err
				})
			})
		}
		medians, err := b.medians(ctx, works...)
		if err != nil {
			return err
		}
		took = append(took, medians)
	}
	t := b.table("Resuming a quiet watch", "Watch", fmt.Sprint("After ", others[0], " changes of others"), fmt.Sprint("After ", others[1]), "Growth", "Target")
	for i, w := range watches {
		t.row(w.name, milliseconds(took[0][i]), milliseconds(took[1][i]), ratio(took[1][i], took[0][i]), verdict("under 2×", took[1][i] < 2*took[0][i]))
	}
	return nil
}
