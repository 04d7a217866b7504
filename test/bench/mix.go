package main

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/client-go/rest"
)

const tenantWorkspaces = 3

// mixedKinds has half of -objects in 50 kinds, each as common and as large as mix_kinds.go makes it.
func (b *bench) mixedKinds(ctx context.Context) (err error) {
	workspaces := min(b.objects/b.perWorkspace, perOrganisation)
	f, err := b.newWorkspaces(ctx, 2, workspaces, b.objects/2/workspaces)
	if err != nil {
		return err
	}
	defer closing(&err, f)
	f.generateMix()
	for i, workspace := range f.workspaces {
		if f.admits(tenantWorkspaces, i) {
			workspace.Admit("tenant")
		}
	}
	if err := f.load(ctx); err != nil {
		return err
	}
	peer := &clusterpedia{}
	defer closing(&err, peer)
	if err := peer.start(ctx, b, f.widgets); err != nil {
		return err
	}
	s, err := f.serve(ctx)
	if err != nil {
		return err
	}
	fleetReader, err := b.newComparison(f, s, (*server).Admin, peer.client)
	if err != nil {
		return err
	}
	tenant, err := b.newComparison(f, s, func(s *server) *rest.Config { return s.User("tenant") }, peer.client)
	if err != nil {
		return err
	}

	bytes := 0
	for i := range f.len() {
		bytes += len(f.appendJSON(nil, i, 0, 1))
	}
	t := b.table(fmt.Sprintf("%d objects of %d kinds, %d bytes on average, in %d workspaces", f.len(), len(kinds), bytes/f.len(), workspaces),
		"Work", "kcpedia", "Clusterpedia", "Times faster", "Not read before")
	t.syncRows(f, peer)
	questions, tenantsPage := f.mixedWork()
	for _, question := range questions {
		if err := fleetReader.ask(ctx, t, question); err != nil {
			return err
		}
	}
	if err := tenant.ask(ctx, t, tenantsPage); err != nil {
		return err
	}
	if err := fleetReader.countByResource(ctx, t); err != nil {
		return err
	}
	t.memoryRows(f, s, peer)
	return nil
}

func (f *fleet) mixedWork() (questions []work, tenantsPage work) {
	ofKind := func(name string, k int) work {
		query := fmt.Sprint(kinds[k].path(), "?limit=", pageSize)
		matches := f.where(func(i int) bool { return f.kind(i) == k })
		return work{
			name: fmt.Sprintf("%s: %d objects of %d bytes", name, len(matches), len(f.appendJSON(nil, matches[0], 0, 1))),
			ours: request{path: query}, peer: request{path: peerPath + query + "&withRemainingCount=false"},
			want: expectation{matches: matches, limit: pageSize},
		}
	}
	ofAll := func(name, query string, test func(int) bool) work {
		query = fmt.Sprint("?groups=", widgetSchema.Resource.Group, "&limit=", pageSize, query)
		return work{
			name: name, ours: request{path: objectsPath + query},
			peer: request{path: "/apis/clusterpedia.io/v1beta1/collectionresources/any" + query + "&withRemainingCount=false"},
			want: expectation{matches: f.where(test), limit: pageSize},
		}
	}
	all := ofAll("Page of all kinds", "", func(int) bool { return true })
	largest := ofKind("Page of the most common kind", 0)
	tabled := largest
	tabled.name, tabled.ours.accept, tabled.peer.accept = "The same as a table", asTable, asTable

	// Clusterpedia knows no tenants, so it is told which clusters to search.
	var clusters []string
	for i, cluster := range f.clusters {
		if f.admits(tenantWorkspaces, i) {
			clusters = append(clusters, cluster)
		}
	}
	tenantsPage = ofAll(fmt.Sprintf("A tenant's page of all kinds in %d workspaces", len(clusters)), "", func(i int) bool { return slices.Contains(clusters, f.cluster(i)) })
	tenantsPage.peer.path += "&clusters=" + strings.Join(clusters, ",")
	questions = []work{
		largest, tabled, ofKind("Page of a kind with large objects", 4), ofKind("Page of a rare kind", len(kinds)-5),
		all, ofAll("Common label in all kinds", "&labelSelector="+commonLabel, f.common),
	}
	for i, question := range questions {
		questions[i].unread = walk(question.ours, "", question.want)
	}
	tenantsPage.unread = walk(tenantsPage.ours, "", tenantsPage.want)
	rare := ofAll("Rare label in all kinds", "&labelSelector="+rareLabel, f.rareLabel)
	rare.unread = f.rareLabels(all.ours.path)
	return append(questions, rare), tenantsPage
}

// countByResource is for kcpedia alone: Clusterpedia would need a request for each resource.
func (c comparison) countByResource(ctx context.Context, t table) error {
	asked := request{path: countsPath + "?groupBy=resource&groups=" + widgetSchema.Resource.Group}
	answer, err := c.ours.json(ctx, asked)
	if err != nil {
		return err
	}
	got, want := map[string]int64{}, map[string]int64{}
	for _, group := range answer.Get("items").Array() {
		got[group.Get("key").Str] += group.Get("count").Int()
	}
	for i := range c.len() {
		want[kinds[c.kind(i)].Resource.String()]++
	}
	if !maps.Equal(got, want) {
		return fmt.Errorf("%s: got %v, want %v", asked.path, got, want)
	}
	took, err := c.bench.medians(ctx, c.ours.fetch(asked))
	if err == nil {
		t.row("Counts by resource", milliseconds(took[0]))
	}
	return err
}
