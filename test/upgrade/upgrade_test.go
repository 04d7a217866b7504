// Package upgrade_test replaces the last release's binaries with this checkout's, as docs/operations.md says to.
package upgrade_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/rest"

	"github.com/kcpedia/kcpedia/test/env"
	"github.com/kcpedia/kcpedia/test/env/postgres"
	"github.com/kcpedia/kcpedia/test/env/proc"
	"github.com/kcpedia/kcpedia/test/env/stack"
)

func TestMain(m *testing.M) { os.Exit(postgres.Run(m)) }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func released(t *testing.T, name string) string {
	t.Helper()
	path, err := env.Released(t.Context(), name)
	must(t, err)
	return path
}

func startAPIServer(t *testing.T, name, binary, kubeconfig, dsn string) *env.APIServer {
	t.Helper()
	s, err := env.StartAPIServer(binary, t.TempDir(), kubeconfig, dsn)
	must(t, err)
	s.Process.Name = name
	t.Cleanup(func() { must(t, s.Process.Kill()) })
	env.LogOnFailure(t, s.Process)
	must(t, s.Process.WaitReady(t.Context(), stack.Timeout, env.Answers(s.Token(""), "/readyz")))
	return s
}

// inBackground runs work until stop is called, or the test ends.
func inBackground(t *testing.T, work func(context.Context) error) (stop func()) {
	ctx, cancel := context.WithCancel(t.Context())
	var running sync.WaitGroup
	running.Go(func() {
		if err := work(ctx); err != nil {
			t.Error(err)
		}
	})
	stop = func() { cancel(); running.Wait() }
	t.Cleanup(stop)
	return stop
}

// await gives up as soon as work in the background has failed the test.
func await(t *testing.T, check func(context.Context) error) {
	t.Helper()
	env.Eventually(t, stack.Timeout, func(ctx context.Context) error {
		if t.Failed() {
			return proc.Permanent(errors.New("a reader has failed"))
		}
		return check(ctx)
	})
}

func awaitEntries[T any](t *testing.T, j *journal[T], want int) {
	t.Helper()
	await(t, func(context.Context) error {
		if got := len(j.all()); got < want {
			return fmt.Errorf("a reader has %d entries, and not yet %d", got, want)
		}
		return nil
	})
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatalf("%s (-want +got):\n%s", what, diff)
	}
}

// As in the chart's rolling update, each new process starts while the old one still runs.
func TestAnUpgradeUnderLoadLosesNothingAndAnswersNothingWrongly(t *testing.T) {
	oldSyncerBinary, oldBinary, newBinary := released(t, "syncer"), released(t, "apiserver"), env.MustBinary(t, "apiserver")
	env.MustBinary(t, "syncer")
	kcp, dsn := newSource(t), postgres.Database(t)
	oldSyncer := env.StartProcess(t, oldSyncerBinary, "--kcp-kubeconfig="+kcp.kubeconfig, "--database="+dsn, "--metrics-bind-address="+proc.Addr(env.FreePort(t)))
	oldServer := startAPIServer(t, "the old apiserver", oldBinary, kcp.kubeconfig, dsn)
	newServer := startAPIServer(t, "the new apiserver", newBinary, kcp.kubeconfig, dsn)
	await(t, func(ctx context.Context) error {
		if kcp.lists() < len(kcp.Shards()) {
			return errors.New("a shard's widgets have not been listed")
		}
		return errors.Join(stack.Live(oldServer.Admin())(ctx), env.Answers(oldServer.Admin(), widgetsPath)(ctx))
	})
	empty, err := list(t.Context(), oldServer.Admin())
	must(t, err)
	lists := kcp.lists()

	var events journal[event]
	var oldLists, newLists journal[snapshot]
	var watched atomic.Pointer[env.APIServer]
	watched.Store(oldServer)
	stopWriting := inBackground(t, func(ctx context.Context) error { kcp.keepWriting(ctx); return nil })
	inBackground(t, func(ctx context.Context) error {
		return keepWatching(ctx, func() *rest.Config { return watched.Load().Admin() }, empty.revision, &events)
	})
	stopOldLister := inBackground(t, func(ctx context.Context) error { return keepListing(ctx, oldServer.Admin(), &oldLists) })
	stopNewLister := inBackground(t, func(ctx context.Context) error { return keepListing(ctx, newServer.Admin(), &newLists) })
	awaitEntries(t, &events, 200)
	awaitEntries(t, &oldLists, len(oldLists.all())+2)
	before := oldLists.all()[len(oldLists.all())-1]
	firstPage := stack.MustSearch(t, oldServer.Admin(), widgetsPath, "limit=1")
	equal(t, "lists that the new apiserver served before the migration", len(newLists.all()), 0)

	stack.NewSyncer(t, kcp.kubeconfig, dsn)
	awaitEntries(t, &newLists, 1)
	await(t, func(ctx context.Context) error {
		if _, err := list(ctx, oldServer.Admin()); !apierrors.IsServiceUnavailable(err) {
			return errors.Join(errors.New("the old apiserver does not refuse the migrated database"), err)
		}
		return nil
	})
	stopOldLister()
	watched.Store(newServer)
	must(t, errors.Join(oldSyncer.Stop(), oldServer.Process.Stop()))

	// The writes go on until the new syncer has caught up with them.
	awaitEntries(t, &events, len(kcp.written())+100)
	await(t, stack.Live(newServer.Admin()))
	stopWriting()
	awaitEntries(t, &events, len(kcp.written()))
	stopNewLister()

	served, written := map[string][]change{}, map[string][]change{}
	for _, e := range events.all() {
		served[e.Path] = append(served[e.Path], e.change)
	}
	for _, c := range kcp.written() {
		written[c.Path] = append(written[c.Path], c)
	}
	equal(t, "the changes in each workspace", served, written)
	equal(t, "lists of the shards", kcp.lists(), lists)

	past, pastErr := list(t.Context(), newServer.Admin(), fmt.Sprint("resourceVersion=", before.revision), "resourceVersionMatch=Exact")
	continued, continuedErr := list(t.Context(), newServer.Admin(), "continue="+firstPage.GetContinue())
	final, finalErr := list(t.Context(), newServer.Admin())
	must(t, errors.Join(pastErr, continuedErr, finalErr))
	first := newEvent("", &firstPage.Items[0])
	continued.widgets[first.change] = first.revision
	equal(t, "a list at a revision from before the upgrade", past.widgets, before.widgets)
	for _, found := range slices.Concat(oldLists.all(), newLists.all(), []snapshot{continued, final}) {
		equal(t, fmt.Sprint("the list at revision ", found.revision), found.widgets, replay(events.all(), found.revision))
	}
	serials := map[[2]string]int64{}
	for widget := range final.widgets {
		serials[[2]string{widget.Path, widget.Name}] = widget.Serial
	}
	equal(t, "the final state", serials, kcp.serials)

	var replayed journal[event]
	inBackground(t, func(ctx context.Context) error { return keepWatching(ctx, newServer.Admin, empty.revision, &replayed) })
	awaitEntries(t, &replayed, len(events.all()))
	if !slices.Equal(replayed.all(), events.all()) {
		t.Errorf("a watch from before the first write gets other events than came at the time:\n%v\n%v", replayed.all(), events.all())
	}
}
