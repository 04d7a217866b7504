package main

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"
)

func TestASmallRunChecksAndReportsTheScenarios(t *testing.T) {
	var report strings.Builder
	b := &bench{objects: 2000, perWorkspace: 200, watchers: 100, budget: 20 * time.Millisecond, out: &report}
	// No size makes these short: two wait for timeouts, and one starts a kcp of its own.
	long := []string{"reconnect", "hang", "delay"}
	names := slices.DeleteFunc(strings.Split(allScenarios, ","), func(name string) bool { return slices.Contains(long, name) })
	if err := b.run(t.Context(), names); err != nil {
		t.Fatalf("%v\n%s", err, &report)
	}
	for _, row := range []string{"Initial sync", "Apiserver's peak memory", "Subtree", "Updates to random objects", "Events, none lost", "Page by key"} {
		if !strings.Contains(report.String(), "| "+row) {
			t.Errorf("the report has no row %q:\n%s", row, &report)
		}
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
