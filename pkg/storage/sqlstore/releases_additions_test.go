package sqlstore_test

import (
	"fmt"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kcpedia/kcpedia/internal/kcp"
	"github.com/kcpedia/kcpedia/pkg/storage"
	"github.com/kcpedia/kcpedia/test/env/storagetest"
)

// This file has what databases have held since the release after v0.1.0.

var (
	// notes keep no history, and parts are many enough to be summarized.
	releasedNotes = schema.GroupVersionResource{Group: "example.io", Version: "v1", Resource: "notes"}
	releasedParts = schema.GroupVersionResource{Group: "example.io", Version: "v1", Resource: "parts"}

	releasedPlainCluster = storage.PlainCluster("eu-1")
	releasedSources      = []storage.SourceIdentity{
		{Name: "kcp", ID: "root-uid", Address: "https://kcp.example"},
		{Name: releasedPlainCluster, ID: "kube-system-uid", Address: "https://eu-1.example"},
	}
	releasedRules = []storage.Rule{
		ruleFor(gadgets, storage.Rule{
			Drop:       []storage.FieldPath{keys("spec", "password")},
			References: []storage.Reference{{Path: keys("spec", "widget"), Resource: widgets.GroupResource()}},
		}),
		keep(releasedNotes, brief),
	}
)

const releasedPartCount = 260

func managedGadget(manager, size string) string {
	return fmt.Sprintf(`{"apiVersion":"example.io/v1","kind":"Gadget","metadata":{"name":"managed","uid":"m",
		"managedFields":[{"manager":%q,"time":"2026-01-02T03:04:0%sZ"}]},"spec":{"size":%[2]s,"widget":"kept","password":"hunter2"},
		"status":{"conditions":[{"type":"Ready","status":"False","reason":"Broken","lastTransitionTime":"2026-01-02T03:04:05Z"}]}}`, manager, size)
}

// fillAdditions returns a revision at which the notes can no longer be read.
func (f *fixture) fillAdditions() (trimmed int64) {
	for _, source := range releasedSources {
		_, err := f.store.RecordSource(f.Context(), source, "")
		f.must(err)
	}
	// The first state is stored before the rules, and so is rewritten.
	f.Put(gadgets, "c", managedGadget("kubectl", "1"))
	f.declare("released", time.Hour, releasedRules...)
	f.applyRules()
	f.Put(gadgets, "c", managedGadget("operator", "2"))
	trimmed = f.Put(releasedNotes, "c", widget("note", "1"))
	f.Put(releasedNotes, "c", widget("note", "2"))

	plain, served := storagetest.NewSeeder(f, f.store, releasedPlainCluster), *widgetSchema(storage.PlainSchemaPrefix+"parts", "v1")
	served.Resource, served.Kind, served.Virtual = releasedParts.GroupResource(), "Part", true
	f.must(f.store.AddShards(f.Context(), []string{releasedPlainCluster}))
	standIn := plain.Content(releasedPlainCluster, `{"metadata":{"name":"cluster","uid":"stand-in","annotations":{"`+kcp.AnnotationStandIn+`":"true"}}}`)
	standIn.Path = releasedPlainCluster
	plain.Apply(kcp.LogicalClusters.WithVersion("v1alpha1"), storage.Op{Content: standIn})
	plain.SetAPIs(releasedPlainCluster, storage.API{Schema: &served})
	parts := make([]string, releasedPartCount)
	for i := range parts {
		parts[i] = fmt.Sprintf(`{"metadata":{"name":"p%d"},"spec":"Word-%[1]d-end"}`, i)
	}
	plain.Put(releasedParts, releasedPlainCluster, parts...)
	f.derive()
	f.must(f.store.Trim(f.Context(), time.Hour))
	return trimmed
}

// checkAdditions reads back what fillAdditions wrote, before anything has been worked out again.
func (f *fixture) checkAdditions(trimmed int64) {
	for _, source := range releasedSources {
		recorded, err := f.store.SourceIdentity(f.Context(), source.Name)
		f.must(err)
		equal(f, "the source", recorded, source)
	}

	equal(f, "rows without their health", f.unfilledRows(), 0)
	equal(f, "the unhealthy", f.namesMatching(0, hasHealth("Unhealthy"), gadgets, widgets), []string{"managed"})
	f.must(f.store.ReadGraph(f.Context(), 0, func(graph storage.Graph) error {
		nodes, err := graph.Get(f.Context(), []storage.Key{{Resource: gadgets, Cluster: "c", Name: "managed"}})
		f.must(err)
		equal(f, "nodes", len(nodes), 1)
		equal(f, "the reason", nodes[0].HealthReason, "Broken")
		equal(f, "the references", nodes[0].References, []storage.ObjectReference{{Type: "references", Group: widgets.Group, Resource: widgets.Resource, Name: "kept"}})
		return nil
	}))
	var authors []string
	for _, change := range f.found(changesOf(gadgets)) {
		authors = append(authors, fmt.Sprint(change.Cause, " ", change.Manager))
	}
	equal(f, "who made the changes", authors, []string{"Source operator", "Mirror ", "Source kubectl"})

	f.must(f.store.CheckKept(f.Context(), trimmed, everything(widgets, gadgets)))
	f.fails(storage.ErrExpired, f.store.CheckKept(f.Context(), trimmed, everything(releasedNotes)))

	inPlain := storage.Filter{Workspaces: []storage.WorkspaceTerm{{Under: []string{storage.PlainRoot}}}}
	equal(f, "parts in the plain cluster", len(f.namesMatching(0, inPlain, releasedParts)), releasedPartCount)
	// These are wrong if a later release hashes values in another way, and has kept the summaries.
	for _, n := range []int{0, 100, releasedPartCount - 1} {
		word, want := fmt.Sprintf("Word-%d-end", n), []string{fmt.Sprint("p", n)}
		equal(f, "by field", f.namesMatching(0, hasField(word, "spec"), releasedParts), want)
		equal(f, "by text", f.namesMatching(0, storage.Filter{Text: []string{strings.ToUpper(word)}}, releasedParts), want)
	}
	if !strings.HasPrefix(f.dsn, "sqlite:") {
		views{f, f.sql("")}.want(`SELECT count(DISTINCT rev) FROM kcpedia_store.summaries s
			JOIN kcpedia_store.resources r ON r.id = s.res AND r.resource = 'parts', unnest(revs) rev`, fmt.Sprint(releasedPartCount))
	}
}

// checkReleasedRules writes with no declaration of its own, and then finds the release's rules unchanged.
func (f *fixture) checkReleasedRules() {
	f.Put(gadgets, "c", managedGadget("operator", "3"))
	equal(f, "tables with a password", f.tablesWith("hunter2"), nil)
	equal(f, "there are rules to apply", f.declare("released", time.Hour, releasedRules...).Unapplied, false)
}
