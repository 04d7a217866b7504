package main

import (
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"
	"golang.org/x/sync/errgroup"

	"github.com/kcpedia/kcpedia/test/env/postgres"
)

func TestMain(m *testing.M) { os.Exit(postgres.Run(m)) }

func TestASmallRunChecksAndReportsTheScenarios(t *testing.T) {
	database, err := postgres.Shared(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	// No size makes these short: two wait for timeouts, and one starts a kcp of its own.
	untried := slices.DeleteFunc(allScenarios(), func(name string) bool { return slices.Contains([]string{"reconnect", "hang", "delay"}, name) })
	// At this size a scenario mostly waits for its servers, so several run at once.
	var runs errgroup.Group
	runs.SetLimit(4)
	for _, run := range []struct {
		scenarios string
		rows      []string
	}{
		{"scale,callers,informers", []string{"Subtree", "Updates to random objects", "Scans in Postgres", "Watch-list"}},
		{"compare,clusters", []string{"Initial sync", "Apiserver's peak memory", "Page at 1900"}},
		{"mix", []string{"Rare label in all kinds", "A tenant's page", "Counts by resource"}},
		{"workspaces", []string{"Each one more"}},
		{"watchers", []string{"Events, none lost"}},
		{"writes", []string{"4 busy streams"}},
		{"writers", []string{"Postgres | 4 | Updates to random objects", "Postgres | 4 | Get"}},
		{"kinds", []string{"Page by name"}},
		{"changes", []string{"Deletions alone", "By organisation"}},
		{"sqlite", []string{"Newest page"}},
		{"namespaces", []string{"Objects listed"}},
	} {
		names := strings.Split(run.scenarios, ",")
		untried = slices.DeleteFunc(untried, func(name string) bool { return slices.Contains(names, name) })
		runs.Go(func() error {
			t.Run(run.scenarios, func(t *testing.T) {
				var report strings.Builder
				b := &bench{objects: 2000, perWorkspace: 200, watchers: 100, workspaces: []int{20, 40}, budget: 20 * time.Millisecond, postgres: database, out: &report}
				if err := b.runScenarios(t.Context(), names); err != nil {
					t.Fatalf("%v\n%s", err, &report)
				}
				for _, row := range run.rows {
					if !strings.Contains(report.String(), "| "+row) {
						t.Errorf("the report has no row %q:\n%s", row, &report)
					}
				}
			})
			return nil
		})
	}
	if err := runs.Wait(); err != nil || len(untried) > 0 {
		t.Errorf("the scenarios %v were not run: %v", untried, err)
	}
}

func TestAWrongAnswerIsNotTimed(t *testing.T) {
	w := widgets{clusters: []string{"a"}, perCluster: 100}
	item := func(i int) string { return string(w.appendJSON(nil, i, 0, 1)) }
	for name, test := range map[string]struct {
		items    []string
		anyOrder bool
		right    bool
	}{
		"the page":            {items: []string{item(1), item(2)}, right: true},
		"another order":       {items: []string{item(2), item(1)}},
		"other matches":       {items: []string{item(3), item(1)}, anyOrder: true, right: true},
		"a repeat":            {items: []string{item(1), item(1)}, anyOrder: true},
		"not a match":         {items: []string{item(1), item(4)}, anyOrder: true},
		"too few":             {items: []string{item(1)}},
		"a change of content": {items: []string{item(1), strings.Replace(item(2), "Running", "Stopped", 1)}},
	} {
		answer := gjson.Parse(`{"items":[` + strings.Join(test.items, ",") + "]}")
		if err := w.check(answer, expectation{matches: []int{1, 2, 3}, limit: 2, anyOrder: test.anyOrder}); (err == nil) != test.right {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
