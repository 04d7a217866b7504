package main

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/tidwall/gjson"
)

var floorPage = fmt.Sprint(" ORDER BY cluster, namespace, name LIMIT ", pageSize)

// floor is the same objects in one indexed table, with no history, no revisions
// and no server in front.
type floor struct {
	widgets
	conn *pgx.Conn
	// copied is how long one COPY of all the objects took.
	copied time.Duration
}

func (b *bench) newFloor(ctx context.Context, w widgets) (*floor, error) {
	dsn, err := b.postgres.NewDatabase(ctx)
	if err != nil {
		return nil, err
	}
	f := &floor{widgets: w}
	if f.conn, err = pgx.Connect(ctx, dsn); err != nil {
		return nil, err
	}
	if err := f.load(ctx); err != nil {
		return nil, errors.Join(err, f.Close())
	}
	return f, settle(ctx, dsn)
}

func (f *floor) load(ctx context.Context) error {
	_, err := f.conn.Exec(ctx, `CREATE TABLE widgets (
			cluster text COLLATE "C", namespace text COLLATE "C", name text COLLATE "C", created_at timestamptz, labels jsonb,
			body bytea COMPRESSION lz4, doc jsonb COMPRESSION lz4, PRIMARY KEY (cluster, namespace, name));
		ALTER TABLE widgets ALTER body SET STORAGE MAIN, ALTER doc SET STORAGE MAIN;
		CREATE INDEX ON widgets (created_at);
		CREATE INDEX ON widgets USING gin (labels jsonb_path_ops);
		SET jit = off`)
	if err != nil {
		return err
	}
	start := time.Now()
	_, err = f.conn.CopyFrom(ctx, pgx.Identifier{"widgets"}, []string{"cluster", "namespace", "name", "created_at", "labels", "body", "doc"},
		pgx.CopyFromSlice(f.len(), func(i int) ([]any, error) {
			body := f.appendJSON(nil, i, 0, 1)
			return []any{f.cluster(i), f.namespace(i), f.name(i), f.created(i), f.labels(i), body, body}, nil
		}))
	f.copied = time.Since(start)
	return err
}

func (f *floor) indexFields(ctx context.Context) error {
	_, err := f.conn.Exec(ctx, "CREATE INDEX ON widgets USING gin (doc jsonb_path_ops)")
	return err
}

func (f *floor) Close() error {
	return f.conn.Close(context.Background())
}

// query passes each row to use, as JSON that is valid only during the call.
func (f *floor) query(ctx context.Context, question work, use func([]byte)) error {
	selected := "body"
	if question.want.counted {
		selected = "json_build_object('count', count(*))"
	}
	rows, err := f.conn.Query(ctx, "SELECT "+selected+" FROM widgets "+question.floor)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		use(rows.RawValues()[0])
	}
	return rows.Err()
}

func (f *floor) check(ctx context.Context, question work) error {
	var items []string
	if err := f.query(ctx, question, func(item []byte) { items = append(items, string(item)) }); err != nil {
		return err
	}
	return f.widgets.check(gjson.Parse(`{"items":[`+strings.Join(items, ",")+"]}"), question.want)
}

// settle does now what Postgres would otherwise do in the background while queries are timed.
func settle(ctx context.Context, dsn string) (err error) {
	conn, err := pgx.Connect(ctx, dsn)
	if err != nil {
		return err
	}
	if _, err = conn.Exec(ctx, "VACUUM ANALYZE"); err == nil {
		_, err = conn.Exec(ctx, "CHECKPOINT")
	}
	return errors.Join(err, conn.Close(ctx))
}
