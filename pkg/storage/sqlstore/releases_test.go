package sqlstore_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/kcpedia/kcpedia/pkg/storage"
	"github.com/kcpedia/kcpedia/test/env/postgres"
	"github.com/kcpedia/kcpedia/test/env/storagetest"
)

const releasesDir = "testdata/releases"

var writeRelease = flag.String("write-release", "", "add this release's databases to "+releasesDir+", under the given version")

// releasedContents is what a release read from a database that it had written.
type releasedContents struct {
	// First is the revision before any object was written.
	First, Revision int64
	Objects         []json.RawMessage
	Changes         []releasedChange
	Catalog         []storage.ClusterAPIs
	Definition      json.RawMessage
	OwnedKeys       map[string]int64 `json:"Claims"`
	// Trimmed is what fillAdditions returned, or 0 for a release from before that.
	Trimmed int64 `json:",omitempty"`
}

type releasedChange struct {
	Revision int64
	Time     time.Time
	Old, New json.RawMessage
}

func served(object *storage.Object) json.RawMessage {
	if object == nil {
		return json.RawMessage("null")
	}
	return object.AppendJSON(nil, false)
}

const (
	labelledWidget = `{"apiVersion":"example.io/v1","kind":"Widget","metadata":{"name":"labelled","namespace":"default","uid":"l",` +
		`"creationTimestamp":"2026-01-02T03:04:05Z","labels":{"tier":"gold"},"ownerReferences":[{"name":"kept","uid":"kept"}]},"spec":"1"}`
	oddWidget = `{"apiVersion":"example.io/v1","kind":"Widget","metadata":{"name":"odd","uid":"o"},"spec":"nul \u0000 é","big":9007199254740993}`
)

// fillForRelease leaves a row in every table: also a key that two shards own, and a list that has not ended.
func (f *fixture) fillForRelease() {
	defined := widgetSchema("one", "v1")
	defined.Definition = []byte(`{"spec":{}}`)
	f.must(f.store.AddShards(f.Context(), []string{"alpha", "beta"}))
	f.Link("root", "acme", "c")
	f.SetAPIs("c", storage.API{Schema: defined, Created: time.Unix(1700000000, 0), Export: storage.ExportRef{Workspace: "root", Name: "widgets"}})
	f.relist(f.Seeder, f.Open(widgets), []string{"c"}, widget("kept", "1"), widget("gone", "1"), widget("moving", "1"), labelledWidget, oddWidget)
	f.Put(widgets, "c", widget("kept", "2"))
	f.Delete(widgets, "c", "", "gone")

	beta := storagetest.NewSeeder(f, f.store, "beta")
	part := beta.Open(widgets)
	beta.Put(widgets, "c", widget("moving", "2"))
	f.must(f.store.BeginList(f.Context(), beta.Lease, part))
	f.must(f.store.Apply(f.Context(), beta.Lease, storage.Batch{Part: part, Listed: true, Ops: []storage.Op{{Content: beta.Content("c", widget("moving", "2"))}}}))
}

func (f *fixture) contents(first, trimmed int64) []byte {
	read := releasedContents{First: first, Trimmed: trimmed, Revision: f.head().Revision, Catalog: f.catalog(0).Clusters, OwnedKeys: map[string]int64{}}
	objects, _ := f.list(storage.Query{Sources: everything(widgets, storagetest.Workspaces)})
	for _, object := range objects {
		read.Objects = append(read.Objects, served(object))
	}
	for _, change := range f.changes(first, widgets, storagetest.Workspaces) {
		read.Changes = append(read.Changes, releasedChange{change.Revision, change.Time.UTC(), served(change.Old), served(change.New)})
	}
	for _, cluster := range read.Catalog {
		for i := range cluster.APIs {
			cluster.APIs[i].Created = cluster.APIs[i].Created.UTC()
		}
	}
	for _, status := range f.statuses() {
		read.OwnedKeys[status.Stream.Shard+"/"+status.Stream.Resource.Resource] = status.Objects
	}
	var err error
	read.Definition, err = f.store.Definition(f.Context(), "one")
	f.must(err)
	return f.indented(read)
}

func (f *fixture) indented(contents releasedContents) []byte {
	text, err := json.MarshalIndent(contents, "", " ")
	f.must(err)
	return append(text, '\n')
}

func (f *fixture) postgresProgram(name string, args ...string) []byte {
	cluster, err := postgres.Shared(f.Context())
	f.must(err)
	var stderr bytes.Buffer
	command := exec.CommandContext(f.Context(), cluster.Program(name), args...)
	command.Stderr = &stderr
	output, err := command.Output()
	if err != nil {
		f.Fatalf("%s: %v\n%s", name, err, &stderr)
	}
	return output
}

// newerPsqlOnly matches the lines of a dump that an older psql refuses.
var newerPsqlOnly = regexp.MustCompile(`(?m)^\\(un)?restrict .*\n`)

// needsLZ4 matches the lines of a dump that a server built without lz4 refuses.
var needsLZ4 = regexp.MustCompile(`(?m)^.* SET COMPRESSION lz4;\n`)

// loadRelease fills an empty Postgres database with what a release wrote.
func (f *fixture) loadRelease(release, dsn string) {
	f.loadDump(filepath.Join(releasesDir, release), dsn)
}

func (f *fixture) loadDump(dir, dsn string) {
	dump, err := os.ReadFile(filepath.Join(dir, "postgres.sql"))
	f.must(err)
	file := filepath.Join(f.TempDir(), "postgres.sql")
	f.must(os.WriteFile(file, needsLZ4.ReplaceAll(dump, nil), 0o600))
	f.postgresProgram("psql", "--no-psqlrc", "--set=ON_ERROR_STOP=1", "--file="+file, dsn)
}

func addRelease(t *testing.T, dir string) {
	bare := &fixture{T: t}
	// Mkdir refuses a release that is there already.
	bare.must(os.Mkdir(dir, 0o755))
	for engine, dsn := range map[string]string{"postgres": postgres.Database(t), "sqlite": "sqlite:" + filepath.Join(dir, "sqlite.db")} {
		t.Run("write "+engine, func(t *testing.T) {
			f := newFixture(t, dsn)
			first := f.head().Revision
			f.fillForRelease()
			trimmed := f.fillAdditions()
			f.must(os.WriteFile(filepath.Join(dir, engine+".json"), f.contents(first, trimmed), 0o644))
			if engine == "postgres" {
				dump := f.postgresProgram("pg_dump", "--no-owner", dsn)
				f.must(os.WriteFile(filepath.Join(dir, "postgres.sql"), newerPsqlOnly.ReplaceAll(dump, nil), 0o644))
			}
		})
	}
}

func TestEveryReleasesDatabasesOpenWholeAndTakeWrites(t *testing.T) {
	t.Parallel()
	bare := &fixture{T: t}
	if *writeRelease != "" {
		bare.must(os.MkdirAll(releasesDir, 0o755))
		addRelease(t, filepath.Join(releasesDir, *writeRelease))
	}
	releases, err := os.ReadDir(releasesDir)
	if bare.must(err); len(releases) == 0 {
		t.Fatal(releasesDir, "is empty")
	}
	// What this checkout would add is tried too, so that the next release's databases can be trusted.
	dirs := []string{filepath.Join(t.TempDir(), "unreleased")}
	addRelease(t, dirs[0])
	for _, release := range releases {
		dirs = append(dirs, filepath.Join(releasesDir, release.Name()))
	}
	for _, dir := range dirs {
		copied := t.TempDir()
		bare.must(os.CopyFS(copied, os.DirFS(dir)))
		dsns := map[string]string{"postgres": postgres.Database(t), "sqlite": "sqlite:" + filepath.Join(copied, "sqlite.db")}
		bare.loadDump(dir, dsns["postgres"])
		for engine, dsn := range dsns {
			t.Run(filepath.Base(dir)+"/"+engine, func(t *testing.T) {
				(&fixture{T: t, dsn: dsn, store: storagetest.Open(t, dsn)}).checkRelease(filepath.Join(dir, engine+".json"))
			})
		}
	}
}

func (f *fixture) checkRelease(recordFile string) {
	record, err := os.ReadFile(recordFile)
	f.must(err)
	var want releasedContents
	f.must(json.Unmarshal(record, &want))
	equal(f, "contents", string(f.contents(want.First, want.Trimmed)), string(f.indented(want)))
	if want.Trimmed != 0 {
		f.checkAdditions(want.Trimmed)
	}

	equal(f, "gold objects", f.checkCountsByLabel(everything(widgets), "tier=gold"), 1)
	gold, _ := labels.SelectorFromSet(labels.Set{"tier": "gold"}).Requirements()
	for name, filter := range map[string]storage.Filter{
		"label": {Labels: gold},
		"owner": {Owners: []storage.OwnerTerm{{UIDs: []string{"kept"}}}, Workspaces: []storage.WorkspaceTerm{{Under: []string{"root"}}}},
	} {
		found, _ := f.list(storage.Query{Sources: []storage.Source{{Resource: widgets, Filter: filter}}})
		if len(found) != 1 || found[0].Name != "labelled" {
			f.Fatalf("by %s, found %v", name, found)
		}
	}

	f.derive()
	f.must(f.store.ReadGraph(f.Context(), 0, func(graph storage.Graph) error {
		complete, err := graph.Complete(f.Context())
		f.must(err)
		owned, err := graph.Scan(f.Context(), storage.NodeQuery{
			Spans: []storage.Span{{Resource: widgets, Cluster: "c"}}, Any: &storage.Mentions{Names: []string{"kept"}}, Limit: 10,
		})
		if err == nil && (!complete || len(owned) != 1 || owned[0].Name != "labelled") {
			f.Fatalf("the graph is complete: %t, and its references to an owner are from %v", complete, owned)
		}
		return err
	}))

	// A syncer resumes from its checkpoint, and what it lists again unchanged takes no revision.
	f.Seeder = storagetest.NewSeeder(f, f.store, "alpha")
	checkpoints, err := f.store.Open(f.Context(), f.Lease, storage.Stream{Shard: "alpha", Resource: widgets}, true)
	f.must(err)
	equal(f, "checkpoints", slices.Collect(maps.Values(checkpoints)), []string{"listed"})
	equal(f, "revision after the same content", f.Put(widgets, "c", widget("kept", "2"), labelledWidget, oddWidget), want.Revision)

	f.Put(widgets, "c", widget("kept", "3"))
	storagetest.NewSeeder(f, f.store, "beta").Delete(widgets, "c", "", "moving")
	f.wantChanges(want.Revision, "root:acme/kept=2 > root:acme/kept=3", "root:acme/moving=2 > root:acme/moving=1")
	if want.Trimmed != 0 {
		f.checkReleasedRules()
	}
}
