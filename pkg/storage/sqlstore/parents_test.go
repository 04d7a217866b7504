package sqlstore_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kcpedia/kcpedia/pkg/storage"
	"github.com/kcpedia/kcpedia/test/env/postgres"
	"github.com/kcpedia/kcpedia/test/env/storagetest"
)

// widgetsUnder returns the names of the widgets in a subtree at a revision.
func (f *fixture) widgetsUnder(revision int64, top string) (names []string) {
	f.Helper()
	filter := storage.Filter{Workspaces: []storage.WorkspaceTerm{{Under: []string{top}}}}
	objects, _ := f.list(storage.Query{Sources: []storage.Source{{Resource: widgets, Filter: filter}}, Revision: revision})
	for _, object := range objects {
		names = append(names, object.Name)
	}
	return names
}

func (f *fixture) clusterAt(cluster string) *storage.Object {
	f.Helper()
	object, err := f.store.Get(f.Context(), storage.Key{Resource: viewedClusters, Cluster: cluster, Name: "cluster"})
	f.must(err)
	return object
}

func TestAWorkspaceKeepsItsPathInAnyOrderOfEvents(t *testing.T) {
	// Each is what a tenant of the cluster "a" or "team" does about the cluster b.
	for name, tenant := range map[string]func(f *fixture, beta *storagetest.Seeder, a, b, team string) []func(){
		"a mount, which is then unmounted and deleted": func(f *fixture, _ *storagetest.Seeder, a, b, _ string) []func() {
			return []func(){
				func() { f.putWorkspace(a, "m", 1, mountSpec, b) },
				func() { f.putWorkspace(a, "m", 1, "", b) },
				func() { f.Delete(storagetest.Workspaces, a, "", "m") },
			}
		},
		"a second cluster of that name on another shard": func(f *fixture, beta *storagetest.Seeder, a, b, _ string) []func() {
			return []func(){
				func() { f.putWorkspace(a, "m", 5, scheduledSpec, b) },
				func() { beta.Put(viewedClusters, b, logicalCluster(5, a, "m")) },
			}
		},
		"the same, from a Workspace older than the cluster": func(f *fixture, beta *storagetest.Seeder, a, b, _ string) []func() {
			return []func(){
				func() { f.putWorkspace(a, "m", 1, scheduledSpec, b) },
				func() { beta.Put(viewedClusters, b, logicalCluster(5, a, "m")) },
			}
		},
		"a Workspace below the cluster that names it": func(f *fixture, _ *storagetest.Seeder, _, b, team string) []func() {
			return []func(){func() { f.putWorkspace(team, "m", 5, scheduledSpec, b) }}
		},
	} {
		t.Run(name, func(t *testing.T) {
			onBothEngines(t, func(f *fixture) {
				beta, random := storagetest.NewSeeder(f, f.store, "beta"), rand.New(rand.NewPCG(1, 2))
				for round := range 12 {
					id := func(name string) string { return fmt.Sprint(name, round) }
					a, b, team := id("a"), id("b"), id("team")
					f.createWorkspace("root", a, 1, a)
					start := f.head().Revision
					events := append(tenant(f, beta, a, b, team),
						func() { f.putWorkspace("root", b, 2, scheduledSpec, b) },
						func() { f.Put(viewedClusters, b, logicalCluster(2, "root", b)) },
						func() { f.createWorkspace(b, "team", 3, team) },
						func() { f.Put(widgets, b, widget(b, "1"), widget(b, "2")) })
					order := random.Perm(len(events))
					for _, i := range order {
						events[i]()
					}
					what := fmt.Sprint("after the order ", order, ", ")
					equal(f, what+"the paths", []string{f.clusterAt(b).Path, f.clusterAt(team).Path}, []string{"root:" + b, "root:" + b + ":team"})
					equal(f, what+"the shard", f.clusterAt(b).Shard, "alpha")
					equal(f, what+"the subtree", f.widgetsUnder(0, "root:"+b), []string{b, team})
					for _, change := range f.changes(start, widgets) {
						equal(f, what+"the tenant's past subtree", f.widgetsUnder(change.Revision, "root:"+a), []string{a})
					}
				}
			})
		})
	}
}

func TestNothingInADuplicateIsServedWhileTheOriginalExists(t *testing.T) {
	onBothEngines(t, func(f *fixture) {
		beta := &fixture{T: f.T, store: f.store, Seeder: storagetest.NewSeeder(f, f.store, "beta")}
		random := rand.New(rand.NewPCG(3, 4))
		for round := range 12 {
			b, child := fmt.Sprint("b", round), fmt.Sprint("child", round)
			events := []func(){
				func() { f.putWorkspace("root", b, 2, scheduledSpec, b) },
				func() { f.Put(viewedClusters, b, logicalCluster(2, "root", b)) },
				func() { f.Put(widgets, b, widget("both", "original"), widget("deleted", "original")) },
				func() { beta.Put(viewedClusters, b, logicalCluster(5, "a", "m")) },
				func() {
					beta.Put(widgets, b, widget("both", "duplicate"), widget("deleted", "duplicate"), widget("extra", "duplicate"))
				},
				func() { beta.createWorkspace(b, "child", 6, child) },
			}
			order := random.Perm(len(events))
			for _, i := range order {
				events[i]()
			}
			f.Delete(widgets, b, "", "deleted")
			served := func() []string {
				filter := storage.Filter{Workspaces: []storage.WorkspaceTerm{{Clusters: []string{b, child}}}}
				objects, _ := f.list(storage.Query{Sources: []storage.Source{{Resource: widgets, Filter: filter}}})
				return describeObjects(objects)
			}
			equal(f, fmt.Sprint("after the order ", order), served(), []string{"root:" + b + "/both=original", child + "/" + child + "=1"})

			f.Delete(widgets, b, "", "both")
			f.Delete(viewedClusters, b, "", "cluster")
			equal(f, fmt.Sprint("with the original gone, after the order ", order), served(),
				[]string{b + "/both=duplicate", b + "/deleted=duplicate", b + "/extra=duplicate", b + ":child/" + child + "=1"})
		}
		for _, status := range f.statuses() {
			if status.Stream.Resource == widgets {
				equal(f, "the widgets of "+status.Stream.Shard, status.Objects, map[string]int64{"beta": 4 * 12}[status.Stream.Shard])
			}
		}
	})
}

func TestAHomeWorkspaceGetsNoParent(t *testing.T) {
	for _, homeFirst := range []bool{true, false} {
		t.Run(fmt.Sprint("home first ", homeFirst), func(t *testing.T) {
			onBothEngines(t, func(f *fixture) {
				f.createWorkspace(aliceHome, "lab", 3, "lab")
				if homeFirst {
					f.Put(viewedClusters, aliceHome, homeCluster(2))
				}
				f.putWorkspace("root", "mount", 1, mountSpec, aliceHome)
				f.putWorkspace("root", "scheduled", 1, scheduledSpec, aliceHome)
				before := f.head().Revision
				f.Put(viewedClusters, aliceHome, homeCluster(2))
				f.wantWidgets(0, aliceHome+":lab/lab=1")
				equal(f, "the past subtree", f.widgetsUnder(before, "root"), nil)
				equal(f, "the home's subtree", f.widgetsUnder(before, aliceHome), []string{"lab"})
			})
		})
	}
}

func TestAnAdminCannotMoveOrHideTheirOwnWorkspace(t *testing.T) {
	onBothEngines(t, func(f *fixture) {
		// These edits came before the mirror did.
		f.putWorkspace("other", "younger", 5, scheduledSpec, "moved")
		f.Put(viewedClusters, "moved", logicalCluster(2, "other", "younger"))
		f.Put(viewedClusters, "ownerless", logicalCluster(2, "", ""))
		f.Put(viewedClusters, "posing", homeCluster(2))
		for _, cluster := range []string{"moved", "ownerless", "posing"} {
			f.putWorkspace("root", cluster, 2, scheduledSpec+mountSpec, cluster)
			equal(f, "path", f.clusterAt(cluster).Path, "root:"+cluster)
		}

		// This one comes after, and outlasts a trim.
		f.createWorkspace("root", "b", 2, "b")
		f.must(f.store.Trim(f.Context(), 0))
		f.Put(viewedClusters, "b", logicalCluster(2, "other", "older"))
		f.putWorkspace("other", "older", 1, scheduledSpec, "b")
		f.wantWidgets(0, "root:b/b=1")
	})
}

func TestAWorkspaceYoungerThanItsClusterNeedsToBeItsOwner(t *testing.T) {
	onBothEngines(t, func(f *fixture) {
		f.Put(viewedClusters, "restored", logicalCluster(2, "root", "restored"))
		f.Put(viewedClusters, "top", logicalCluster(2, "", ""))
		for _, cluster := range []string{"restored", "top"} {
			f.putWorkspace("root", cluster, 3, scheduledSpec, cluster)
		}
		equal(f, "paths", []string{f.clusterAt("restored").Path, f.clusterAt("top").Path}, []string{"root:restored", "top"})
	})
}

func TestAClustersNameUsedAgainBringsNeitherItsPathNorItsHistory(t *testing.T) {
	onBothEngines(t, func(f *fixture) {
		f.createWorkspace("root", "b", 2, "b")
		before := f.head().Revision
		f.Delete(widgets, "b", "", "b")
		f.Delete(viewedClusters, "b", "", "cluster")
		f.Delete(storagetest.Workspaces, "root", "", "b")

		f.Put(viewedClusters, "b", logicalCluster(5, "root", "a"))
		equal(f, "the path before its Workspace is known", f.clusterAt("b").Path, "b")
		f.createWorkspace("root", "a", 5, "b")
		f.wantWidgets(0, "root:a/b=1")
		equal(f, "the past subtrees", [][]string{f.widgetsUnder(before, "root:a"), f.widgetsUnder(before, "root:b")}, [][]string{nil, {"b"}})
	})
}

func TestADeletedWorkspaceLeavesNothingBehindInTheTree(t *testing.T) {
	v := onViews(t)
	v.createWorkspace("root", "b", 2, "b")
	v.putWorkspace("root", "second", 5, scheduledSpec, "b")
	v.Delete(widgets, "b", "", "b")
	v.Delete(viewedClusters, "b", "", "cluster")
	v.Delete(storagetest.Workspaces, "root", "", "b")
	v.Delete(storagetest.Workspaces, "root", "", "second")
	v.must(v.store.Trim(v.Context(), 0))
	v.want(`SELECT cluster FROM kcpedia_store.workspaces UNION ALL SELECT cluster FROM kcpedia_store.paths
		UNION ALL SELECT cluster FROM kcpedia_store.parent_candidates UNION ALL SELECT cluster FROM kcpedia_store.cluster_origins`)
}

func TestAReleasedDatabasesWrongPathsAreCorrected(t *testing.T) {
	t.Parallel()
	bare, copied := &fixture{T: t}, t.TempDir()
	bare.must(os.CopyFS(copied, os.DirFS(misplacedDir)))
	dsns := map[string]string{"postgres": postgres.Database(t), "sqlite": "sqlite:" + filepath.Join(copied, "sqlite.db")}
	// The release's own dump gives the tables.
	psql := func(args ...string) string {
		return string(bare.postgresProgram("psql", append([]string{"-XAtq", "--set=ON_ERROR_STOP=1", "--dbname=" + dsns["postgres"]}, args...)...))
	}
	bare.loadRelease("v0.1.0", dsns["postgres"])
	psql("--command=" + psql(`--command=SELECT 'TRUNCATE ' || string_agg('kcpedia_store.' || tablename, ', ')
		FROM pg_tables WHERE schemaname = 'kcpedia_store' AND tablename <> 'migrations'`))
	psql("--file=" + filepath.Join(misplacedDir, "postgres.sql"))
	inViews := func() []string {
		return strings.Fields(psql(`--command=SELECT DISTINCT cluster FROM (
			SELECT cluster, path FROM kcpedia.objects UNION SELECT cluster, path FROM kcpedia.changes
			UNION SELECT cluster, object #>> '{metadata,annotations,kcpedia.io/path}' FROM kcpedia.changes
			UNION SELECT o.cluster, o.path FROM kcpedia.changes c, kcpedia.objects_at(c.changed_at) o
		) paths WHERE path LIKE 'root:a:%' ORDER BY 1`))
	}
	equal(t, "clusters that the release shows below root:a", inViews(), []string{"b", "c", "d", "e", "team", aliceHome})

	for engine, dsn := range dsns {
		t.Run(engine, func(t *testing.T) {
			f := &fixture{T: t, dsn: dsn, store: storagetest.Open(t, dsn)}
			f.wantWidgets(0, rightlyPlaced...)
			equal(f, "the shard of the cluster that has a duplicate", f.clusterAt("e").Shard, "alpha")

			history, err := f.store.History(f.Context(), storage.Key{Resource: widgets, Cluster: "b", Name: "b"}, 10)
			f.must(err)
			equal(f, "history", describeChanges(history), []string{"root:b/b=2 > root:b/b=2", "root:b/b=1 > root:b/b=2", "- > root:b/b=1"})
			for _, change := range history {
				equal(f, "the tenant's past subtree", f.widgetsUnder(change.Revision, "root:a"), []string{"a"})
			}
			equal(f, "the owner's subtree before the upgrade", f.widgetsUnder(history[1].Revision, "root:b"), []string{"b", "team"})

			// A watcher holds objects that are not in its scope, and must list again.
			_, err = f.store.Changes(f.Context(), history[1].Revision, nil)
			f.fails(storage.ErrExpired, err)
			repaired := f.head().Revision
			f.must(f.store.Migrate(f.Context()))
			f.wantChanges(repaired)
			equal(f, "the revision after a second start", f.head().Revision, repaired)
		})
	}
	equal(t, "clusters that the views show below root:a", inViews(), nil)
}
