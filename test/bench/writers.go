package main

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"k8s.io/client-go/rest"

	"github.com/kcpedia/kcpedia/test/env"
	"github.com/kcpedia/kcpedia/test/env/citus"
)

// writers has one syncer, and then four, mirror a quarter of -objects from four shards. If
// CITUS_BIN is set, four also write to a coordinator with two workers.
func (b *bench) writers(ctx context.Context) error {
	workspaces := max(b.objects/4/b.perWorkspace, 4)
	t := b.table(fmt.Sprintf("Syncers write %d objects in %d workspaces on 4 shards", workspaces*b.perWorkspace, workspaces),
		"Database", "Syncers", "Work", "Result", "Serial share of a write", "Waiting for others", "The rate at which the serial part fills the clock")
	runs := []writersRun{{syncers: 1}, {syncers: 4}}
	if citus.Enabled() {
		runs = append(runs, writersRun{syncers: 4, onCitus: true})
	}
	for _, run := range runs {
		run.bench, run.table = b, t
		if err := run.measure(ctx, workspaces); err != nil {
			return fmt.Errorf("%d syncers on %s: %w", run.syncers, run.database(), err)
		}
	}
	return nil
}

type writersRun struct {
	syncers int
	onCitus bool
	bench   *bench
	table   table
}

func (r writersRun) database() string {
	if r.onCitus {
		return "Citus"
	}
	return "Postgres"
}

func (r writersRun) row(cells ...string) {
	r.table.row(append([]string{r.database(), fmt.Sprint(r.syncers)}, cells...)...)
}

func (r writersRun) measure(ctx context.Context, workspaces int) (err error) {
	f, err := r.bench.newFleet(ctx, 4, workspaces, r.bench.perWorkspace)
	if err != nil {
		return err
	}
	defer closing(&err, f)
	if r.onCitus {
		if err := f.useCitus(ctx); err != nil {
			return err
		}
	}
	flags := make([][]string, r.syncers)
	for i, shard := range f.shards {
		flags[i%r.syncers] = append(flags[i%r.syncers], "--shards="+shard)
	}
	if err := f.syncWith(ctx, flags, false); err != nil {
		return err
	}
	synced, err := f.writeTimes(ctx)
	if err != nil {
		return err
	}
	r.writeRow("First sync", f.len(), f.synced, synced)

	if r.syncers > 1 {
		if err := r.reads(ctx, f); err != nil {
			return err
		}
	}
	if r.onCitus {
		rows, err := f.rowsOnWorkers(ctx)
		if err != nil {
			return err
		}
		r.row("Objects on each worker", rows)
	}

	before, err := f.writeTimes(ctx)
	if err != nil {
		return err
	}
	updates, took, err := f.sustainUpdates(ctx, 8*r.bench.budget)
	if err != nil {
		return err
	}
	after, err := f.writeTimes(ctx)
	if err == nil {
		r.writeRow("Updates to random objects", updates, took, after.minus(before))
	}
	return err
}

// writeRow leaves the waiting out of a write's time, or a longer queue would make the serial share look smaller.
func (r writersRun) writeRow(name string, objects int, took time.Duration, times writeTimes) {
	r.row(name, rate(objects, took), percent(times.serial, times.serial+times.parallel),
		percent(times.waiting, times.serial+times.parallel+times.waiting), rate(objects, times.serial))
}

// reads times, beside idle syncers, what one worker answers and what all of them do.
func (r writersRun) reads(ctx context.Context, f *fleet) (err error) {
	s, err := f.serve(ctx)
	if err != nil {
		return err
	}
	defer closing(&err, closeFunc(s.Process.Kill))
	reader, err := newClient(s.Admin())
	if err != nil {
		return err
	}
	one, page := f.len()/2, fmt.Sprint(widgetsPath, "?limit=", pageSize)
	for _, read := range []struct {
		name, path string
		matches    func(int) bool
	}{
		{"Get", f.path(one), func(i int) bool { return i == one }},
		{fmt.Sprintf("A workspace's %d objects", f.perCluster), "/clusters/" + f.cluster(one) + page, func(i int) bool { return f.cluster(i) == f.cluster(one) }},
		{"First page of 500", page, func(int) bool { return true }},
	} {
		asked := request{path: read.path}
		if err := reader.verify(ctx, f.widgets, asked, expectation{matches: f.where(read.matches), limit: pageSize}); err != nil {
			return err
		}
		took, err := r.bench.medians(ctx, reader.fetch(asked))
		if err != nil {
			return err
		}
		r.row(read.name, milliseconds(took[0]))
	}
	return nil
}

// writeTimes is the parts of the metric kcpedia_syncer_write_seconds_total.
type writeTimes struct{ serial, waiting, parallel time.Duration }

func (t writeTimes) minus(earlier writeTimes) writeTimes {
	return writeTimes{t.serial - earlier.serial, t.waiting - earlier.waiting, t.parallel - earlier.parallel}
}

// writeTimes returns the sums over all syncers. It fails unless each of them has written.
func (f *fleet) writeTimes(ctx context.Context) (sum writeTimes, err error) {
	for _, syncer := range f.syncers {
		metrics, err := env.Get(ctx, &rest.Config{Host: syncer.URL}, "/metrics")
		if err != nil {
			return sum, err
		}
		before := sum
		for part, total := range map[string]*time.Duration{"serial": &sum.serial, "waiting": &sum.waiting, "parallel": &sum.parallel} {
			_, after, _ := strings.Cut(string(metrics), fmt.Sprintf("kcpedia_syncer_write_seconds_total{part=%q} ", part))
			value, _, _ := strings.Cut(after, "\n")
			seconds, err := strconv.ParseFloat(value, 64)
			if err != nil {
				return sum, fmt.Errorf("read a syncer's %s time: %w", part, err)
			}
			*total += time.Duration(seconds * float64(time.Second))
		}
		if own := sum.minus(before); own.serial <= 0 || own.parallel <= 0 {
			return sum, errors.New("a syncer has not timed any commit")
		}
	}
	return sum, nil
}
