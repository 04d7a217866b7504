package main

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"github.com/kcpedia/kcpedia/test/env/proc"
)

const (
	changesPath    = "/apis/kcpedia.io/v1alpha1/changes?"
	changesPerPage = 100
	changesTarget  = 20 * time.Millisecond
)

// changes times the newest page of changes, over -objects objects that have had two and a half each.
func (b *bench) changes(ctx context.Context) (err error) {
	start := time.Now()
	f, filled, err := b.filledFleet(ctx)
	if err != nil {
		return err
	}
	defer closing(&err, f)
	proc.Logf("filled the database in %s", time.Since(start).Round(time.Second))
	s, err := f.serveFilled(ctx)
	if err != nil {
		return err
	}
	reader, err := newClient(s.Admin())
	if err != nil {
		return err
	}

	under := func(organisation int) (string, func(int) bool) {
		return fmt.Sprintf("/clusters/root:org-%d:*%s", organisation, changesPath), func(slot int) bool { return filled.workspace(slot)/perOrganisation == organisation }
	}
	busyPath, inBusy := under(filled.workspaces / perOrganisation / 2)
	quietPath, inQuiet := under(0)
	t := b.table(fmt.Sprintf("The newest %d of %d changes, to %d objects in %d workspaces", changesPerPage, filled.changes(), filled.objects, filled.workspaces),
		"Changes", "Median", "Target")
	for _, page := range []struct {
		name, path string
		selects    func(slot int) bool
	}{
		{"Of the fleet", changesPath, func(int) bool { return true }},
		{"Of a subtree", busyPath, inBusy},
		{"Of a subtree that has long been quiet", quietPath, inQuiet},
		{"Deletions alone", changesPath + "types=Deleted&", filled.deleted},
		{"Deletions in a subtree", busyPath + "types=Deleted&", func(slot int) bool { return inBusy(slot) && filled.deleted(slot) }},
	} {
		asked := request{path: fmt.Sprint(page.path, "limit=", changesPerPage)}
		answer, err := reader.json(ctx, asked)
		if err == nil {
			err = filled.checkNewest(answer.Get("items").Array(), page.selects)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", asked.path, err)
		}
		took, err := b.medians(ctx, reader.fetch(asked))
		if err != nil {
			return err
		}
		t.row(page.name, milliseconds(took[0]), milliseconds(changesTarget))
	}
	if err := b.relations(ctx, f, s); err != nil {
		return err
	}
	return b.fleetMetrics(ctx, f, s, filled)
}

// checkNewest compares a page with the last changes of the selected slots.
func (f filling) checkNewest(items []gjson.Result, selects func(slot int) bool) error {
	var slots []int
	for slot := range f.slots() {
		if selects(slot) {
			slots = append(slots, slot)
		}
	}
	slices.SortFunc(slots, func(a, b int) int { return int(f.lastChange(b) - f.lastChange(a)) })
	if slots = slots[:min(len(slots), changesPerPage)]; len(items) != len(slots) {
		return fmt.Errorf("got %d changes, want %d", len(items), len(slots))
	}
	for i, slot := range slots {
		want := fmt.Sprintf(`["%d","Modified",%q,"Running",["spec.updates"]]`, f.lastChange(slot), f.name(slot))
		if f.deleted(slot) {
			want = fmt.Sprintf(`["%d","Deleted",%q,"Running"]`, f.lastChange(slot), f.name(slot))
		}
		if got := items[i].Get("[revision,type,old.metadata.name,old.status.phase,paths]").Raw; got != want {
			return fmt.Errorf("change %d is %s, want %s", i, got, want)
		}
	}
	return nil
}
