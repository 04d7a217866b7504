package e2e

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/jackc/pgx/v5"
	"golang.org/x/sync/errgroup"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/dynamic/dynamicinformer"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/cache"

	"github.com/kcpedia/kcpedia/test/env"
	"github.com/kcpedia/kcpedia/test/env/kcp"
	"github.com/kcpedia/kcpedia/test/env/oracle"
	"github.com/kcpedia/kcpedia/test/env/postgres"
	"github.com/kcpedia/kcpedia/test/env/sample"
	"github.com/kcpedia/kcpedia/test/env/stack"
)

// watchStack is a Postgres, a syncer and an apiserver that a test may stop, on
// the shared kcp, with a workspace on each shard.
type watchStack struct {
	kcp        *kcp.KCP
	postgres   *postgres.Cluster
	dsn        string
	syncer     *stack.Syncer
	server     *stack.APIServer
	workspaces []*kcp.Workspace
}

func TestWatchAcrossRestartsAndReplicas(t *testing.T) {
	t.Parallel()
	f := shared(t)
	s := &watchStack{kcp: f.KCP, postgres: postgres.New(t, postgres.Options{}), workspaces: []*kcp.Workspace{
		f.newWorkspace(t, "watch-restarts", kcp.RootShard, sample.WidgetsExport),
		f.newWorkspace(t, "watch-restarts:beta", kcp.BetaShard, sample.WidgetsExport),
	}}
	var err error
	if s.dsn, err = s.postgres.NewDatabase(t.Context()); err != nil {
		t.Fatal(err)
	}
	s.syncer = stack.NewSyncer(t, f.KCP.Kubeconfig, s.dsn, "--resources=widgets.example.io")
	s.server = s.replica(t, s.dsn)

	_ = t.Run("informers equal kcp", s.informersEqualKCP) &&
		t.Run("resume on any replica", s.resumeOnAnyReplica) &&
		t.Run("a query stops when its client leaves", s.queryStopsWithItsClient) &&
		t.Run("a failover that loses changes gives 410", s.failoverGives410)
}

func (s *watchStack) replica(t *testing.T, dsn string) *stack.APIServer {
	t.Helper()
	server := stack.NewAPIServer(t, stack.Options{KCP: s.kcp, DSN: dsn})
	for _, workspace := range s.workspaces {
		env.Eventually(t, stack.Timeout, env.Answers(stack.Scope(server.Admin(), workspace.Path), searchWidgets))
	}
	return server
}

func (s *watchStack) tree(server *stack.APIServer) *rest.Config {
	return stack.Scope(server.Admin(), s.workspaces[0].Path+":*")
}

func (s *watchStack) informersEqualKCP(t *testing.T) {
	const writesPerStage, writers = 500, 4
	one := watchInformer(t, stack.Scope(s.server.Admin(), s.workspaces[1].Path), "")
	all := watchInformer(t, stack.Scope(s.server.Admin(), "*"), "test=watch-restarts,search.kcpedia.io/qualify-names=true")
	red := watchInformer(t, s.tree(s.server), "color=red,search.kcpedia.io/qualify-names=true")

	var size atomic.Int64
	for stage, restart := range []func(context.Context) error{s.syncer.Restart, s.server.Restart, s.postgres.Restart, nil} {
		var group errgroup.Group
		underWay := make(chan struct{})
		for writer := range writers {
			group.Go(func() error {
				random := rand.New(rand.NewPCG(uint64(stage), uint64(writer)))
				for i := range writesPerStage / writers {
					if writer == 0 && i == 10 {
						close(underWay)
					}
					// Each writer has its own names, and they are the same in both workspaces.
					workspace, name := s.workspaces[random.IntN(2)], fmt.Sprintf("w%d-%d", writer, random.IntN(25))
					var err error
					if random.IntN(4) == 0 {
						err = workspace.Client.Resource(sample.Widgets).Namespace("default").Delete(t.Context(), name, metav1.DeleteOptions{})
					} else {
						labels := map[string]string{"test": "watch-restarts", "color": []string{"red", "blue"}[random.IntN(2)]}
						err = searchPutWidget(t.Context(), workspace, name, int(size.Add(1)), labels)
					}
					if err != nil && !apierrors.IsNotFound(err) {
						t.Error(err)
					}
				}
				return nil
			})
		}
		if <-underWay; restart != nil {
			group.Go(func() error { return restart(t.Context()) })
		}
		if err := group.Wait(); err != nil {
			t.Fatal(err)
		}

		// Later writes would cover up an event that this stage lost.
		var truth, inOne, reds []kcp.Object
		for _, workspace := range s.workspaces {
			objects, err := workspace.List(t.Context(), sample.Widgets)
			if err != nil || len(objects) == 0 {
				t.Fatalf("kcp has %d widgets: %v", len(objects), err)
			}
			for _, object := range objects {
				if workspace == s.workspaces[1] {
					inOne = append(inOne, kcp.Object{Unstructured: *object.DeepCopy(), Workspace: workspace})
				}
				object.SetName(workspace.Cluster + "~" + object.GetName())
				if truth = append(truth, kcp.Object{Unstructured: object, Workspace: workspace}); object.GetLabels()["color"] == "red" {
					reds = append(reds, truth[len(truth)-1])
				}
			}
		}
		env.Eventually(t, stack.Timeout, func(context.Context) error {
			return errors.Join(oracle.Compare(inOne, one()), oracle.Compare(truth, all()), oracle.Compare(reds, red()))
		})
	}
}

// watchInformer runs a stock informer of widgets, fails the test if an object
// ever goes back to an older revision, and returns a reader of the cache.
func watchInformer(t *testing.T, config *rest.Config, selector string) func() []unstructured.Unstructured {
	config.WarningHandler = rest.NoWarnings{}
	informer := dynamicinformer.NewFilteredDynamicInformer(dynamic.NewForConfigOrDie(config), sample.Widgets, metav1.NamespaceAll, 0, nil,
		func(options *metav1.ListOptions) { options.LabelSelector = selector }).Informer()
	revision := func(object any) int64 {
		n, _ := strconv.ParseInt(object.(metav1.Object).GetResourceVersion(), 10, 64)
		return n
	}
	if _, err := informer.AddEventHandler(cache.ResourceEventHandlerFuncs{UpdateFunc: func(before, after any) {
		if revision(after) < revision(before) {
			t.Errorf("%s went from revision %d back to %d", after.(metav1.Object).GetName(), revision(before), revision(after))
		}
	}}); err != nil {
		t.Fatal(err)
	}
	var running sync.WaitGroup
	running.Go(func() { informer.RunWithContext(t.Context()) })
	t.Cleanup(running.Wait)
	return func() (objects []unstructured.Unstructured) {
		for _, object := range informer.GetStore().List() {
			objects = append(objects, *object.(*unstructured.Unstructured))
		}
		return objects
	}
}

func (s *watchStack) resumeOnAnyReplica(t *testing.T) {
	standby, err := s.postgres.StartStandby(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = standby.Close() })
	pooler, err := s.postgres.StartPgBouncer(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = pooler.Close() })
	replicas := []*stack.APIServer{s.server, s.replica(t, standby.Redirect(s.dsn)), s.replica(t, pooler.Redirect(s.dsn))}

	// A list takes each page from the next replica.
	whole := stack.MustSearch(t, s.tree(s.server), searchWidgets, "orderby=spec.size desc")
	var paged []unstructured.Unstructured
	for i, token := 0, ""; i == 0 || token != ""; i++ {
		page := stack.MustSearch(t, s.tree(replicas[i%3]), searchWidgets, "orderby=spec.size desc", "limit=20", "continue="+token)
		paged, token = append(paged, page.Items...), page.GetContinue()
	}
	if want, got := strings.Join(stack.Names(whole.Items), " "), strings.Join(stack.Names(paged), " "); got != want {
		t.Errorf("pages from three replicas give\n%s\nand not\n%s", got, want)
	}

	// A watch moves on after each event, and leaves another behind to pick up.
	revision, size := whole.GetResourceVersion(), 0
	write := func() {
		size++
		searchMustPutWidget(t, s.workspaces[0], "relay", size, nil)
	}
	write()
	for i := range 6 {
		stream := stack.OpenWatch(t, s.tree(replicas[i%3]), searchWidgets, "names=relay", "resourceVersion="+revision)
		if i == 0 {
			stream.Expect(t, "ADDED relay 1")
		} else {
			stream.Expect(t, fmt.Sprint("MODIFIED relay ", size))
		}
		write()
		revision = stream.Expect(t, fmt.Sprint("MODIFIED relay ", size))[0].Object.GetResourceVersion()
		write()
		stream.Close()
	}

	// Shutdown ends a watch cleanly, with a bookmark to resume from.
	stream := stack.OpenWatch(t, s.tree(replicas[2]), searchWidgets, "names=relay", "resourceVersion="+revision, "allowWatchBookmarks=true")
	stream.Expect(t, fmt.Sprint("MODIFIED relay ", size))
	if err := replicas[2].Stop(); err != nil {
		t.Fatal(err)
	}
	last := stream.End(t)
	if len(last) == 0 || last[len(last)-1].Type != watch.Bookmark {
		t.Fatalf("shutdown ended the watch with %q", last)
	}
	write()
	stream = stack.OpenWatch(t, s.tree(s.server), searchWidgets, "names=relay", "resourceVersion="+last[len(last)-1].Object.GetResourceVersion())
	stream.Expect(t, fmt.Sprint("MODIFIED relay ", size))

	// An open watch rides out a restart of Postgres.
	if err := s.postgres.Restart(t.Context()); err != nil {
		t.Fatal(err)
	}
	write()
	stream.Expect(t, fmt.Sprint("MODIFIED relay ", size))
}

func (s *watchStack) queryStopsWithItsClient(t *testing.T) {
	// With no syncer, nothing else waits for the lock.
	if err := s.syncer.Stop(); err != nil {
		t.Fatal(err)
	}
	connect := func() *pgx.Conn {
		conn, err := pgx.Connect(t.Context(), s.dsn)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = conn.Close(context.Background()) })
		return conn
	}
	locker, observer := connect(), connect()
	if _, err := locker.Exec(t.Context(), "BEGIN; LOCK TABLE kcpedia_store.objects"); err != nil {
		t.Fatal(err)
	}
	// A statement that the server's own timeout ends would not count.
	const waiting = `SELECT count(*), coalesce(extract(epoch FROM max(now() - query_start)), 0)::float8 FROM pg_stat_activity
		WHERE wait_event_type = 'Lock' AND query LIKE '%GROUP BY%'`
	awaitWaiting := func(want int) {
		env.Eventually(t, stack.Timeout, func(ctx context.Context) error {
			var got int
			var seconds float64
			if err := observer.QueryRow(ctx, waiting).Scan(&got, &seconds); err != nil || got == want {
				return err
			}
			if seconds > 25 {
				t.Error("the statement is running into its timeout")
			}
			return fmt.Errorf("%d statements are waiting, want %d", got, want)
		})
	}

	ctx, leave := context.WithCancel(t.Context())
	var client sync.WaitGroup
	defer client.Wait()
	defer leave()
	client.Go(func() {
		if _, err := stack.Search(ctx, s.server.Admin(), searchCounts, "resources=widgets", "groupBy=shard"); ctx.Err() == nil {
			t.Errorf("the count ended before its client left, with the error %v", err)
		}
	})
	awaitWaiting(1)
	leave()
	awaitWaiting(0)
}

func (s *watchStack) failoverGives410(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	standby, err := s.postgres.StartStandby(t.Context())
	must(err)
	t.Cleanup(func() { _ = standby.Close() })
	must(standby.CatchUp(t.Context()))
	must(standby.Stop())

	must(s.syncer.Start(t.Context()))
	open := stack.OpenWatch(t, s.tree(s.server), searchWidgets, "names=lost")
	searchMustPutWidget(t, s.workspaces[0], "lost", 1, nil)
	lost := open.Expect(t, "ADDED lost 1")[0].Object.GetResourceVersion()

	// The standby, which never had that change, takes over the primary's address.
	must(s.postgres.Stop())
	must(standby.Start(t.Context()))
	must(standby.Promote(t.Context()))
	forward(t, s.postgres.Port, standby.Port)

	expectGone := func(stream *stack.Watch) {
		t.Helper()
		if events := fmt.Sprint(stream.End(t)); events != "[ERROR 410]" {
			t.Errorf("the watch ended with %s, want a 410", events)
		}
	}
	expectGone(open)
	env.Eventually(t, stack.Timeout, stack.Mirrored(s.server.Admin(), s.workspaces, sample.Widgets))
	if resumed, err := stack.TryWatch(t.Context(), s.tree(s.server), searchWidgets, "names=lost", "resourceVersion="+lost); err == nil {
		defer resumed.Close()
		expectGone(resumed)
	} else if !apierrors.IsResourceExpired(err) {
		t.Errorf("resuming from the lost revision: %v", err)
	}
}
