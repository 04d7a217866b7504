// Command bench measures kcpedia's real binaries beside bare SQL and, if
// CLUSTERPEDIA_BIN names a folder with its apiserver and clustersynchro-manager,
// beside Clusterpedia. It checks each answer before it times it, and prints
// Markdown tables. If CITUS_BIN names a folder of Postgres binaries with Citus, the
// writers scenario runs on that too. docs/performance.md describes the method.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/kcpedia/kcpedia/test/env/postgres"
	"github.com/kcpedia/kcpedia/test/env/proc"
)

// bench is one run.
type bench struct {
	// objects is the size of the comparison. The scale scenario also runs ten times that.
	objects int
	// perWorkspace is the number of objects in each workspace of the scale and watchers scenarios.
	perWorkspace int
	watchers     int
	// workspaces are the sizes of the workspaces scenario.
	workspaces []int
	// budget is how long one query is repeated for. A sustained load lasts ten times that.
	budget       time.Duration
	clusterpedia string

	postgres *postgres.Cluster
	out      io.Writer
	shared
}

type scenario struct {
	name string
	run  func(*bench, context.Context) error
	// shares is the data that it leaves loaded for the next scenario, if that shares the same.
	shares sharedData
}

// scenarios run in this order, however they are asked for. One that only reads a
// shared fleet comes before those that change it.
var scenarios = []scenario{
	{name: "compare", run: (*bench).compare, shares: thePeer},
	{name: "clusters", run: (*bench).sameClusters, shares: thePeer},
	{name: "mix", run: (*bench).mixedKinds},
	{name: "writes", run: (*bench).writes},
	{name: "writers", run: (*bench).writers},
	{name: "watchers", run: (*bench).manyWatchers},
	{name: "kinds", run: (*bench).manyKinds},
	{name: "content", run: (*bench).content},
	{name: "scale", run: (*bench).scale, shares: theFleet},
	{name: "callers", run: (*bench).callers, shares: theFleet},
	{name: "informers", run: (*bench).informers, shares: theFleet},
	{name: "sqlite", run: (*bench).onSQLite},
	{name: "namespaces", run: (*bench).manyNamespaces},
	{name: "changes", run: (*bench).changes},
	{name: "workspaces", run: (*bench).manyWorkspaces},
	{name: "delay", run: (*bench).delay},
	{name: "reconnect", run: (*bench).reconnect},
	{name: "hang", run: (*bench).hang},
}

// allScenarios leaves out content, which is a part of scale.
func allScenarios() (names []string) {
	for _, s := range scenarios {
		if s.name != "content" {
			names = append(names, s.name)
		}
	}
	return names
}

func main() {
	b := &bench{perWorkspace: 200, workspaces: []int{10_000, 30_000}, clusterpedia: os.Getenv("CLUSTERPEDIA_BIN"), out: os.Stdout}
	names := flag.String("scenarios", strings.Join(allScenarios(), ","), "what to run; there is also content, which is only the searches by content of scale, at the size of -objects")
	flag.IntVar(&b.objects, "objects", 200_000, "objects in the comparison, a multiple of 2,000; the scale scenario also runs ten times as many")
	flag.IntVar(&b.watchers, "watchers", 5000, "open watches in the watchers scenario; a fifth as many clients overload an apiserver in the scale scenario")
	flag.DurationVar(&b.budget, "budget", time.Second, "how long each query is repeated; a sustained load lasts ten times that")
	flag.Func("workspaces", "the sizes of the workspaces scenario, each at least 20 (default 10000,30000)", b.setWorkspaces)
	flag.Parse()

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := b.run(ctx, strings.Split(*names, ","))
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func (b *bench) setWorkspaces(sizes string) error {
	b.workspaces = nil
	for text := range strings.SplitSeq(sizes, ",") {
		size, err := strconv.Atoi(text)
		if err != nil || size < rareMatches {
			return fmt.Errorf("%q is not a number of at least %d", text, rareMatches)
		}
		b.workspaces = append(b.workspaces, size)
	}
	return nil
}

func (b *bench) run(ctx context.Context, names []string) (err error) {
	if b.objects <= 0 || b.objects%2000 != 0 {
		err = fmt.Errorf("-objects=%d is not a positive multiple of 2,000", b.objects)
	}
	for _, name := range names {
		if !slices.ContainsFunc(scenarios, func(s scenario) bool { return s.name == name }) {
			err = errors.Join(err, fmt.Errorf("there is no scenario %q; choose from %s", name, strings.Join(allScenarios(), ",")))
		}
	}
	if err != nil {
		return err
	}
	b.postgres, err = postgres.Start(ctx, postgresOptions)
	if err != nil {
		return err
	}
	defer closing(&err, b.postgres)
	fmt.Fprintf(b.out, "%s/%s, %d cores, %s\n", runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), runtime.Version())
	return b.runScenarios(ctx, names)
}

var postgresOptions = postgres.Options{Fsync: true, Settings: map[string]string{"shared_buffers": "2GB", "max_wal_size": "8GB", "random_page_cost": "1.1"}}

// runScenarios goes on after one that fails, so that a long run is not lost.
func (b *bench) runScenarios(ctx context.Context, names []string) (err error) {
	chosen := slices.DeleteFunc(slices.Clone(scenarios), func(s scenario) bool { return !slices.Contains(names, s.name) })
	for i := 0; i < len(chosen) && ctx.Err() == nil; i++ {
		s, start := chosen[i], time.Now()
		proc.Logf("running the scenario %s", s.name)
		failure := s.run(b, ctx)
		if failure != nil || i+1 == len(chosen) || chosen[i+1].shares != s.shares {
			closing(&failure, &b.shared)
		}
		if failure != nil {
			proc.Logf("%s failed: %v", s.name, failure)
			err = errors.Join(err, fmt.Errorf("%s: %w", s.name, failure))
		}
		proc.Logf("%s took %s", s.name, seconds(time.Since(start)))
	}
	closing(&err, &b.shared)
	return errors.Join(err, ctx.Err())
}

// closing adds the error of a Close to a function's own.
func closing(err *error, closer io.Closer) {
	*err = errors.Join(*err, closer.Close())
}
