package main

import (
	"context"
	"fmt"

	"github.com/kcpedia/kcpedia/pkg/storage/sqlstore"
	"github.com/kcpedia/kcpedia/test/env/citus"
)

// useCitus gives a fleet that has no syncer yet a distributed database, on servers of its own.
func (f *fleet) useCitus(ctx context.Context) error {
	const database = "postgres"
	cluster, err := citus.StartWith(ctx, postgresOptions)
	if err != nil {
		return err
	}
	f.closers = append(f.closers, cluster)
	if err := f.useDatabase(cluster.Coordinator.DSN(database)); err != nil {
		return err
	}
	if err := f.store.Migrate(ctx); err != nil {
		return err
	}
	if err := cluster.Join(ctx, database); err != nil {
		return err
	}
	return f.store.Distribute(ctx, sqlstore.DistributeOptions{})
}

// rowsOnWorkers says how many rows of the table objects each worker has. kcp's own objects are among them.
func (f *fleet) rowsOnWorkers(ctx context.Context) (string, error) {
	var each string
	var all int
	err := f.queryOne(ctx, `SELECT string_agg(held::text, '; ' ORDER BY held DESC), sum(held)::bigint FROM (
		SELECT sum(result::bigint) AS held FROM run_command_on_placements('kcpedia_store.objects', 'SELECT count(*) FROM %s') GROUP BY nodeport) workers`, &each, &all)
	if err == nil && all < f.len() {
		err = fmt.Errorf("the workers have %d rows for %d objects", all, f.len())
	}
	return each, err
}
