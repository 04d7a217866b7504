package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"
	"k8s.io/client-go/rest"

	"github.com/kcpedia/kcpedia/test/env"
)

// Millions of changes take too long through the syncer. So it mirrors the
// workspaces, with two widgets in each, and is stopped. SQL then copies a widget of
// each workspace into the rows that the syncer would have written, and builds every
// index again. There are three differences from a real database:
//
//   - The three large tables are unlogged, which changes nothing for a reader.
//   - Only the states of the newest tenth of the changes, and those of the first
//     organisation, have the whole 1.3 KB. The rest have no status, and about 400 bytes.
//   - The summaries for text and field searches are not built, and the counts of labels are not kept.

const (
	seedsPerWorkspace = 2
	// Of every deleteEvery slots the last is deleted, so that twenty objects stay for each that goes.
	deleteEvery = 21
	// spread is a prime, by which slots that follow one another fall in distant workspaces.
	spread = 7919
	// revisionsPerCommit is also the microseconds from one commit to the next.
	revisionsPerCommit = 100
)

// filling describes the objects that SQL has added, with two and a half changes for each.
//
// Every slot is added, in order. The first few are then modified. At last each is
// modified or deleted: those of the first organisation, which has been quiet since,
// and then the others.
type filling struct {
	objects, workspaces int
	// base is the revision before the first change.
	base int64
}

func (f filling) slots() int             { return f.objects / (deleteEvery - 1) * deleteEvery }
func (f filling) changes() int           { return f.objects / 2 * 5 }
func (f filling) modifiedTwice() int     { return f.changes() - 2*f.slots() }
func (f filling) workspace(slot int) int { return slot * spread % f.workspaces }
func (f filling) quiet(slot int) bool    { return f.workspace(slot) < perOrganisation }
func (filling) deleted(slot int) bool    { return slot%deleteEvery == deleteEvery-1 }
func (filling) name(slot int) string     { return fmt.Sprintf("filled-%08d", slot) }

// lastChange returns the revision of a slot's last change.
func (f filling) lastChange(slot int) int64 {
	if !f.quiet(slot) {
		slot += f.slots()
	}
	return f.base + int64(1+2*f.slots()+slot)
}

// filledFleet returns a fleet with -objects widgets and their history, and no syncer.
func (b *bench) filledFleet(ctx context.Context) (_ *fleet, filled filling, err error) {
	filled = filling{objects: b.objects, workspaces: b.objects / b.perWorkspace}
	f, err := b.newFleet(ctx, 4, filled.workspaces, seedsPerWorkspace)
	if err != nil {
		return nil, filled, err
	}
	if err = f.firstSync(ctx); err == nil {
		err = f.syncer.Stop()
	}
	if err == nil {
		filled.base, err = f.revision(ctx)
	}
	if err == nil {
		err = filled.write(ctx, f)
	}
	if err != nil {
		return nil, filled, errors.Join(err, f.Close())
	}
	return f, filled, nil
}

// serveFilled starts an apiserver, which cannot wait for streams to be live.
func (f *fleet) serveFilled(ctx context.Context) (*server, error) {
	return f.serveWhen(ctx, func(reader *rest.Config) func(context.Context) error {
		return env.Answers(reader, "/clusters/root/api")
	})
}

func (f filling) write(ctx context.Context, fleet *fleet) (err error) {
	conn, err := pgx.Connect(ctx, fleet.dsn)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, conn.Close(ctx)) }()
	if _, err := conn.Exec(ctx, "SET search_path = kcpedia_store; SET jit = off; SET work_mem = '256MB'; SET maintenance_work_mem = '512MB'"); err != nil {
		return err
	}
	if _, err := conn.Exec(ctx, `CREATE TEMPORARY TABLE seeds AS
		SELECT DISTINCT ON (o.cluster) o.*, w.number - 1 AS workspace, whole,
			substring(whole FROM '^.*"kcp.io/cluster":"[^"]*"}') || format(',"namespace":"%s","uid":"%s","labels":%s},"spec":{"updates":0}}', o.namespace, o.uid, o.labels) AS short
		FROM objects o JOIN unnest($1::text[]) WITH ORDINALITY w (cluster, number) USING (cluster)
		JOIN resources r ON r.id = o.res AND r.resource = $2
		JOIN bodies b ON b.id = o.body, convert_from(b.body, 'UTF8') whole ORDER BY o.cluster, o.name`,
		pgx.QueryExecModeSimpleProtocol, fleet.clusters, widgetSchema.Resource.Resource); err != nil {
		return err
	}
	texts := func(query string) (found []string) {
		if err == nil {
			rows, _ := conn.Query(ctx, query)
			found, err = pgx.CollectRows(rows, pgx.RowTo[string])
		}
		return found
	}
	const indexes = ` FROM pg_index WHERE indrelid IN ('objects'::regclass, 'history'::regclass) AND NOT indisprimary`
	drops, creations := texts("SELECT 'DROP INDEX ' || indexrelid::regclass"+indexes), texts("SELECT pg_get_indexdef(indexrelid)"+indexes)
	insert := func(table, condition string) string {
		return insertStates(table, texts("SELECT attname::text FROM pg_attribute WHERE attrelid = '"+table+"'::regclass AND attnum > 0 AND NOT attisdropped"), condition)
	}
	last := 4*f.slots() + revisionsPerCommit - 1
	statements := slices.Concat(drops, []string{
		"ALTER TABLE objects SET UNLOGGED", "ALTER TABLE history SET UNLOGGED", "ALTER TABLE bodies SET UNLOGGED", "ANALYZE seeds", f.states(),
		`INSERT INTO bodies (id, res, cluster, namespace, name, body, doc)
			SELECT new_rev, res, cluster, namespace, new_name, convert_to(content, 'UTF8'), content::jsonb FROM filled`,
		insert("objects", "new_rev_to IS NULL"), insert("history", "new_rev_to IS NOT NULL"),
		fmt.Sprintf("INSERT INTO commits SELECT %d + n, %s FROM generate_series(%d, %d, %[3]d) n", f.base, f.timeOf("n"), revisionsPerCommit, last),
		"UPDATE state SET (revision, changed_at) = (SELECT rev, changed_at FROM commits ORDER BY rev DESC LIMIT 1)",
		"UPDATE streams s SET objects = o.count FROM (SELECT stream, count(*) FROM objects GROUP BY 1) o WHERE o.stream = s.id",
	}, creations, []string{"VACUUM ANALYZE objects, history, commits", "ANALYZE bodies"})
	for i := 0; i < len(statements) && err == nil; i++ {
		if _, err = conn.Exec(ctx, statements[i]); err != nil {
			err = fmt.Errorf("%.60s: %w", statements[i], err)
		}
	}
	return err
}

// timeOf is SQL for the time of the commit that has the nth revision after the base.
func (f filling) timeOf(n string) string {
	return fmt.Sprintf("(SELECT changed_at FROM commits WHERE rev = %d) + ((%s - 1) / %[3]d + 1) * %[3]d * interval '1 us'", f.base, n, revisionsPerCommit)
}

// states is SQL for a view of every state, beside the seed that it is copied from. Revisions are counted from the base.
func (f filling) states() string {
	return strings.NewReplacer(
		"{slots}", fmt.Sprint(f.slots()), "{twice}", fmt.Sprint(f.modifiedTwice()), "{base}", fmt.Sprint(f.base),
		"{workspace}", fmt.Sprintf("(slot * %d %% %d)", spread, f.workspaces), "{quiet}", fmt.Sprint(perOrganisation),
		"{deleted}", fmt.Sprintf("(slot %% %d = %d)", deleteEvery, deleteEvery-1), "{whole}", fmt.Sprint(4*f.slots()-f.changes()/10),
		"{began}", f.timeOf("began"), "{ended}", f.timeOf("ended"),
	).Replace(`CREATE TEMPORARY VIEW filled AS
		WITH slots AS NOT MATERIALIZED (
			SELECT slot, {workspace} AS number, 1 + slot AS added, CASE WHEN slot < {twice} THEN 1 + {slots} + slot END AS modified,
				1 + 2 * {slots} + slot + CASE WHEN {workspace} < {quiet} THEN 0 ELSE {slots} END AS last, {deleted} AS goes
			FROM generate_series(0::bigint, {slots} - 1) slot
		), spans AS (
			SELECT slot, number, 0 AS updates, added AS began, coalesce(modified, last) AS ended, goes AND modified IS NULL AS goes FROM slots
			UNION ALL SELECT slot, number, 1, modified, last, goes FROM slots WHERE modified IS NOT NULL
			UNION ALL SELECT slot, number, 2, last, NULL, false FROM slots WHERE NOT goes
		)
		SELECT seeds.*, goes, new_name, new_uid, {base} + began AS new_rev, {base} + ended AS new_rev_to, {began} AS began_at, {ended} AS ended_at, content
		FROM spans JOIN seeds ON seeds.workspace = number,
		LATERAL (SELECT 'filled-' || lpad(slot::text, 8, '0'), left(uid, 24) || lpad(to_hex(slot), 12, 'f')) named (new_name, new_uid),
		LATERAL (SELECT replace(replace(replace(CASE WHEN coalesce(ended, began) > {whole} OR number < {quiet} THEN whole ELSE short END,
			name, new_name), uid, new_uid), '"updates":0', '"updates":' || updates)) made (content)`)
}

// insertStates takes from the seed every column in which states do not differ.
func insertStates(table string, columns []string, condition string) string {
	own := map[string]string{
		"rev": "new_rev", "body": "new_rev", "name": "new_name", "uid": "new_uid", "changed_at": "began_at", "size": "octet_length(content)",
		"digest": "decode(md5(new_rev::text), 'hex')", "manager": "'widget-operator'", "by_mirror": "false",
		"rev_to": "new_rev_to", "deleted": "goes", "last_body": "true", "ended_by_mirror": "false",
	}
	values := make([]string, len(columns))
	for i, column := range columns {
		values[i] = cmp.Or(own[column], column)
	}
	return fmt.Sprintf("INSERT INTO %s (%s) SELECT %s FROM filled WHERE %s", table, strings.Join(columns, ", "), strings.Join(values, ", "), condition)
}
