package sqlstore

import (
	"context"
	"database/sql"
	"fmt"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
)

// postgresStatements goes past database/sql to pgx, for COPY, arrays and speed.
type postgresStatements struct {
	conn *sql.Conn
}

func (p postgresStatements) raw(use func(*pgx.Conn) error) error {
	return p.conn.Raw(func(driverConn any) error {
		conn, ok := driverConn.(*stdlib.Conn)
		if !ok {
			return fmt.Errorf("the connection is a %T, not pgx's", driverConn)
		}
		return use(conn.Conn())
	})
}

func (p postgresStatements) exec(ctx context.Context, query string, args ...any) (rows int64, err error) {
	err = p.raw(func(conn *pgx.Conn) error {
		tag, err := conn.Exec(ctx, query, args...)
		rows = tag.RowsAffected()
		return err
	})
	return rows, err
}

func (p postgresStatements) query(ctx context.Context, query string, args []any, each func(scanner) error) error {
	return p.raw(func(conn *pgx.Conn) error {
		rows, err := conn.Query(ctx, query, args...)
		if err != nil {
			return err
		}
		defer rows.Close()
		for rows.Next() {
			if err := each(rows); err != nil {
				return err
			}
		}
		return rows.Err()
	})
}

func (p postgresStatements) byKeys(ctx context.Context, table, columns string, res int64, keys []rowKey, each func(scanner) error) error {
	clusters, namespaces, names := make([]string, len(keys)), make([]string, len(keys)), make([]string, len(keys))
	for i, key := range keys {
		clusters[i], namespaces[i], names[i] = key.cluster, key.namespace, key.name
	}
	// OFFSET 0 keeps this one probe of the index for each key, whatever the statistics say.
	return p.query(ctx, `SELECT o.* FROM unnest($2::text[], $3::text[], $4::text[]) k (cluster, namespace, name),
		LATERAL (SELECT `+columns+` FROM kcpedia_store.`+table+` o
			WHERE o.res = $1 AND o.cluster = k.cluster AND o.namespace = k.namespace AND o.name = k.name OFFSET 0) o`,
		[]any{res, clusters, namespaces, names}, each)
}

func (p postgresStatements) insert(ctx context.Context, table string, columns []string, count int, values func(int) []any) error {
	if count == 0 {
		return nil
	}
	return p.raw(func(conn *pgx.Conn) error {
		_, err := conn.CopyFrom(ctx, pgx.Identifier{"kcpedia_store", table}, columns,
			pgx.CopyFromSlice(count, func(i int) ([]any, error) { return values(i), nil }))
		return err
	})
}
