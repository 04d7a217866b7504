// Command bench measures kcpedia's real binaries beside bare SQL and, if
// CLUSTERPEDIA_BIN names a folder with its apiserver and clustersynchro-manager,
// beside Clusterpedia. It checks each answer before it times it, and prints
// Markdown tables. docs/performance.md describes the method.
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
	// budget is how long one query is repeated for. A sustained load lasts ten times that.
	budget       time.Duration
	clusterpedia string

	postgres *postgres.Cluster
	out      io.Writer
}

var scenarios = map[string]func(*bench, context.Context) error{
	"kinds":      (*bench).manyKinds,
	"informers":  (*bench).informers,
	"sqlite":     (*bench).onSQLite,
	"compare":    (*bench).compare,
	"clusters":   (*bench).sameClusters,
	"content":    (*bench).content,
	"scale":      (*bench).scale,
	"watchers":   (*bench).manyWatchers,
	"delay":      (*bench).delay,
	"writes":     (*bench).writes,
	"callers":    (*bench).callers,
	"namespaces": (*bench).manyNamespaces,
	"reconnect":  (*bench).reconnect,
	"changes":    (*bench).changes,
	"hang":       (*bench).hang,
}

const allScenarios = "compare,clusters,scale,watchers,delay,writes,kinds,informers,sqlite,callers,namespaces,changes,reconnect,hang"

func main() {
	b := &bench{perWorkspace: 200, clusterpedia: os.Getenv("CLUSTERPEDIA_BIN"), out: os.Stdout}
	names := flag.String("scenarios", allScenarios, "what to run; there is also content, which is only the searches by content of scale, at the size of -objects")
	flag.IntVar(&b.objects, "objects", 200_000, "objects in the comparison, a multiple of 2,000; the scale scenario also runs ten times as many")
	flag.IntVar(&b.watchers, "watchers", 5000, "open watches in the watchers scenario")
	flag.DurationVar(&b.budget, "budget", 2*time.Second, "how long each query is repeated; a sustained load lasts ten times that")
	flag.Parse()

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := b.run(ctx, strings.Split(*names, ","))
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func (b *bench) run(ctx context.Context, names []string) (err error) {
	if b.objects <= 0 || b.objects%2000 != 0 {
		err = fmt.Errorf("-objects=%d is not a positive multiple of 2,000", b.objects)
	}
	for _, name := range names {
		if scenarios[name] == nil {
			err = errors.Join(err, fmt.Errorf("there is no scenario %q; choose from %s", name, allScenarios))
		}
	}
	if err != nil {
		return err
	}
	b.postgres, err = postgres.Start(ctx, postgres.Options{Fsync: true, Settings: map[string]string{
		"shared_buffers": "2GB", "max_wal_size": "8GB", "random_page_cost": "1.1",
	}})
	if err != nil {
		return err
	}
	defer closing(&err, b.postgres)
	fmt.Fprintf(b.out, "%s/%s, %d cores, %s\n", runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), runtime.Version())
	for _, name := range names {
		proc.Logf("running the scenario %s", name)
		if err := scenarios[name](b, ctx); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}

// closing adds the error of a Close to a function's own.
func closing(err *error, closer io.Closer) {
	*err = errors.Join(*err, closer.Close())
}
