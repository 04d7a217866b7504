package sqlstore

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"regexp"
	"strings"
	"time"
)

// sqliteStatements translates arrays to JSON and times to Unix microseconds.
type sqliteStatements struct {
	conn *sql.Conn
}

var anyOfArray = regexp.MustCompile(`= ANY\((\$\d+)\)`)

// postgresOnly removes the schema's name, and the types that params gives to its placeholders.
var postgresOnly = strings.NewReplacer("kcpedia_store.", "", "::text[]", "", "::text", "", "::bigint[]", "", "::bigint", "", "::timestamptz", "")

func sqliteQuery(query string) string {
	query = postgresOnly.Replace(query)
	if strings.Contains(query, "= ANY(") {
		query = anyOfArray.ReplaceAllString(query, "IN (SELECT value FROM json_each($1))")
	}
	return query
}

func sqliteArgs(args []any) []any {
	translated := make([]any, len(args))
	for i, arg := range args {
		if field, ok := arg.(**time.Time); ok {
			arg = *field
		}
		switch value := arg.(type) {
		case time.Time:
			arg = value.UnixMicro()
		case *time.Time:
			if arg = nil; value != nil {
				arg = value.UnixMicro()
			}
		case []string, []int64:
			array, _ := json.Marshal(value) // Strings and integers always encode.
			arg = string(array)
		}
		translated[i] = arg
	}
	return translated
}

func (s sqliteStatements) exec(ctx context.Context, query string, args ...any) (int64, error) {
	result, err := s.conn.ExecContext(ctx, sqliteQuery(query), sqliteArgs(args)...)
	if err != nil {
		return 0, err
	}
	return result.RowsAffected()
}

func (s sqliteStatements) query(ctx context.Context, query string, args []any, each func(scanner) error) error {
	rows, err := s.conn.QueryContext(ctx, sqliteQuery(query), sqliteArgs(args)...)
	if err != nil {
		return err
	}
	return eachSQLiteRow(rows, each)
}

func eachSQLiteRow(rows *sql.Rows, each func(scanner) error) error {
	defer rows.Close()
	for rows.Next() {
		if err := each(sqliteRow{rows}); err != nil {
			return err
		}
	}
	return rows.Err()
}

// repeat prepares a statement once and calls run count times. The driver starts
// a goroutine for each call that can be cancelled, so ctx is checked between them.
func (s sqliteStatements) repeat(ctx context.Context, query string, count int, run func(context.Context, *sql.Stmt, int) error) error {
	if count == 0 {
		return nil
	}
	statement, err := s.conn.PrepareContext(ctx, query)
	if err != nil {
		return err
	}
	for i := 0; i < count && err == nil; i++ {
		if err = ctx.Err(); err == nil {
			err = run(context.WithoutCancel(ctx), statement, i)
		}
	}
	return errors.Join(err, statement.Close())
}

// pipeline runs the statements one by one, since SQLite has no round trips to save.
func (s sqliteStatements) pipeline(ctx context.Context, statements []statement) (err error) {
	for i := 0; i < len(statements) && err == nil; i++ {
		switch next := statements[i]; {
		case next.lookup != nil:
			err = s.lookUp(ctx, next.lookup, next.each)
		case next.insertion != nil:
			err = s.insert(ctx, next.insertion)
		case next.fromORM:
			_, err = s.conn.ExecContext(ctx, next.query, next.args...)
		case next.each != nil:
			err = s.query(ctx, next.query, next.args, next.each)
		case next.affected != nil:
			*next.affected, err = s.exec(ctx, next.query, next.args...)
		default:
			_, err = s.exec(ctx, next.query, next.args...)
		}
	}
	return err
}

func (s sqliteStatements) lookUp(ctx context.Context, l *lookup, each func(scanner) error) error {
	var occupied bool
	if err := s.conn.QueryRowContext(ctx, "SELECT EXISTS (SELECT 1 FROM "+l.table+")").Scan(&occupied); err != nil || !occupied {
		return err
	}
	matches, key := make([]string, len(l.key)), make([]any, len(l.key))
	for i, column := range l.key {
		matches[i] = column.name + " = ?"
	}
	query := "SELECT " + l.columns + " FROM " + l.table + " o WHERE " + strings.Join(matches, " AND ")
	return s.repeat(ctx, query, l.key[0].len(), func(ctx context.Context, statement *sql.Stmt, i int) error {
		for j, column := range l.key {
			if column.texts != nil {
				key[j] = column.texts[i]
			} else {
				key[j] = column.integers[i]
			}
		}
		rows, err := statement.QueryContext(ctx, key...)
		if err != nil {
			return err
		}
		return eachSQLiteRow(rows, each)
	})
}

func (s sqliteStatements) insert(ctx context.Context, rows *insertion) error {
	query := "INSERT INTO " + rows.table + " (" + strings.Join(rows.columns, ", ") + ") VALUES (?" + strings.Repeat(", ?", len(rows.columns)-1) + ")"
	return s.repeat(ctx, query, rows.count, func(ctx context.Context, statement *sql.Stmt, i int) error {
		_, err := statement.ExecContext(ctx, sqliteArgs(rows.values(i))...)
		return err
	})
}

func (e *sqlite) queueClock(s *session, now *time.Time, epoch *string) {
	s.queueQuery("SELECT 1", nil, func(scanner) (err error) {
		*now, *epoch, err = e.clock(context.Background(), s)
		return err
	})
}

// queueLeaseCheck does nothing, since nobody can take a lease while the transaction is open.
func (*sqlite) queueLeaseCheck(*session, []string) {}

type sqliteRow struct {
	rows *sql.Rows
}

func (r sqliteRow) Scan(dest ...any) error {
	for i, target := range dest {
		switch target := target.(type) {
		case *time.Time:
			dest[i] = microseconds(func(t time.Time) { *target = t })
		case **time.Time:
			dest[i] = microseconds(func(t time.Time) { *target = &t })
		}
	}
	return r.rows.Scan(dest...)
}

// microseconds scans a time, and leaves its target alone for a null.
type microseconds func(time.Time)

func (set microseconds) Scan(value any) error {
	if micros, ok := value.(int64); ok {
		set(time.UnixMicro(micros).UTC())
	}
	return nil
}
