package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/sync/errgroup"
)

// onSQLite mirrors a fleet into a file, and searches and watches it there.
func (b *bench) onSQLite(ctx context.Context) (err error) {
	const target, informers = 200 * time.Millisecond, 8
	f, err := b.newFleet(ctx, 4, b.objects/b.perWorkspace, b.perWorkspace)
	if err != nil {
		return err
	}
	defer closing(&err, f)
	file := filepath.Join(f.dir, "kcpedia.db")
	if err := f.useDatabase("sqlite:" + file); err != nil {
		return err
	}
	if err := f.firstSync(ctx); err != nil {
		return err
	}
	stored, err := os.Stat(file)
	if err != nil {
		return err
	}
	t := b.table(fmt.Sprintf("SQLite with %d objects", f.len()), "Work", "Result", "Target")
	t.row("First sync", fmt.Sprintf("%s, into %d MB", rate(f.len(), f.synced), stored.Size()/1e6), "")

	s, err := f.serve(ctx)
	if err != nil {
		return err
	}
	c, err := newClient(s.Admin())
	if err != nil {
		return err
	}
	first, count := fmt.Sprint(widgetsPath, "?limit=", pageSize), countsPath+"?resources=widgets"
	all, lastOrganisation := f.where(func(int) bool { return true }), (len(f.workspaces)-1)/perOrganisation
	for _, query := range []struct {
		name, path string
		want       expectation
		target     time.Duration
	}{
		{"Count", count, expectation{matches: all, counted: true}, target},
		{"Newest page", first + "&orderby=created_at+desc", expectation{matches: f.newest(pageSize)}, target},
		{"A label that no object has", first + "&labelSelector=absent=true", expectation{}, target},
		{"Last subtree", fmt.Sprintf("/clusters/root:org-%d:*%s", lastOrganisation, first), expectation{matches: f.where(func(i int) bool {
			return i/f.perCluster/perOrganisation == lastOrganisation
		})}, target},
		{"First page", first, expectation{matches: all}, 0},
		{"Rare label", first + "&labelSelector=" + rareLabel, expectation{matches: f.where(f.rareLabel)}, 0},
		{"Count by a common label", count + "&labelSelector=" + commonLabel, expectation{matches: f.where(f.common), counted: true}, 0},
		{"Without a label that every object has", first + "&labelSelector=!tier", expectation{}, 0},
		{"Rare field value", first + "&fieldSelector=" + rareField, expectation{matches: f.where(f.rareField)}, 0},
	} {
		query.want.limit = pageSize
		if err := c.verify(ctx, f.widgets, request{path: query.path}, query.want); err != nil {
			return err
		}
		took, err := b.medians(ctx, c.fetch(request{path: query.path}))
		if err != nil {
			return err
		}
		t.timedRow(query.name, took[0], query.target)
	}

	start := time.Now()
	group, ctx := errgroup.WithContext(ctx)
	for n := range informers {
		group.Go(func() error {
			c, err := s.informer(n)
			if err != nil {
				return err
			}
			_, err = f.startWhole(ctx, c, startByWatchList)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	t.row(fmt.Sprint(informers, " informers at once"), fmt.Sprintf("all started, in %.1f s", time.Since(start).Seconds()), "all start")
	return nil
}
