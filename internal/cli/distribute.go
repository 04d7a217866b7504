package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/kcpedia/kcpedia/internal/cmdflags"
	"github.com/kcpedia/kcpedia/pkg/storage/sqlstore"
)

type distributeOptions struct {
	database string
	shards   int
}

func newDistributeCommand() *cobra.Command {
	var o distributeOptions
	command := &cobra.Command{
		Use:   "distribute",
		Short: "Spread a Postgres database over the workers of Citus",
		Long: `Spread a Postgres database over the workers of Citus, by logical cluster.

The database must be on the coordinator, and a syncer of this release must have started on it.
Syncers and apiservers may keep running. They wait while the rows are copied, and then carry on.
If the command fails or is interrupted, the database stays as it was. No command undoes it.`,
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              func(command *cobra.Command, _ []string) error { return o.run(command.Context(), command.OutOrStdout()) },
	}
	flags := command.Flags()
	flags.StringVar(&o.database, "database", "", "The database on the coordinator, postgres://…, with the syncer's role. The default is $"+cmdflags.DatabaseVariable+".")
	flags.IntVar(&o.shards, "citus-shards", sqlstore.DefaultCitusShards, "How many parts Citus cuts each table into, and so the most workers that can share them.")
	return command
}

func (o *distributeOptions) run(ctx context.Context, out io.Writer) error {
	var problems []error
	dsn := cmp.Or(o.database, os.Getenv(cmdflags.DatabaseVariable))
	if dsn == "" {
		problems = append(problems, errors.New("--database or "+cmdflags.DatabaseVariable+" is required: use postgres://…"))
	}
	if o.shards < 1 || o.shards > sqlstore.MaxCitusShards {
		problems = append(problems, fmt.Errorf("--citus-shards=%d: use 1 to %d", o.shards, sqlstore.MaxCitusShards))
	}
	if err := errors.Join(problems...); err != nil {
		return err
	}
	store, err := sqlstore.Open(dsn, sqlstore.Options{})
	if err != nil {
		return fmt.Errorf("--database: %w", err)
	}
	defer func() { _ = store.Close() }()
	if err := store.Distribute(ctx, sqlstore.DistributeOptions{Shards: o.shards}); err != nil {
		return err
	}
	_, err = fmt.Fprintf(out, "Distributed %s into %d Citus shards.\n", store, o.shards)
	return err
}
