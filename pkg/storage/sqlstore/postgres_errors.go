package sqlstore

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"net"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/kcpedia/kcpedia/pkg/storage"
)

const (
	adviceNotMigrated = " has no kcpedia tables yet; the syncer creates them"
	adviceNotUpgraded = " has an older format, and is waiting for a syncer to upgrade it"
)

func (*postgres) classify(err error) (advice string, kind error) {
	if errors.Is(err, errHung) {
		return " hangs; check the server, its disks and the network", storage.ErrUnavailable
	}
	_, connecting := errors.AsType[*pgconn.ConnectError](err)
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
		if connecting && refusesParameter(refusal) {
			return " refuses a parameter of the DSN; remove or correct it", storage.ErrMisconfigured
		}
		if lostWorker(refusal) {
			return " has lost a worker of Citus", storage.ErrUnavailable
		}
		return classifyCode(refusal.Code)
	}
	if connecting {
		return " cannot be reached; check that Postgres runs at that host and port", storage.ErrUnavailable
	}
	_, network := errors.AsType[net.Error](err)
	broken := []error{io.EOF, io.ErrUnexpectedEOF, pgconn.ErrConnClosed, driver.ErrBadConn, sql.ErrConnDone, context.DeadlineExceeded}
	if network || pgconn.SafeToRetry(err) || slices.ContainsFunc(broken, func(target error) bool { return errors.Is(err, target) }) {
		return "", storage.ErrUnavailable
	}
	return "", nil
}

// refusesParameter reports whether a setting is unknown, has a bad value or cannot be
// set by a client, or a pooler does not pass it on. PgBouncer has one code for all errors.
func refusesParameter(refusal *pgconn.PgError) bool {
	return slices.Contains([]string{"42704", "42601", "22023", "55P02"}, refusal.Code) ||
		refusal.Code == "08P01" && strings.Contains(refusal.Message, "startup parameter")
}

// lostWorker recognises a failed connection by the function of Citus that reports it, since those give it no code.
func lostWorker(refusal *pgconn.PgError) bool {
	return refusal.Code == "XX000" && slices.Contains([]string{
		"ReportResultError", "MarkRemoteTransactionFailed", "CheckRemoteTransactionsHealth", "InitializeCopyShardState",
	}, refusal.Routine)
}

// classifyCode sorts SQLSTATE codes.
func classifyCode(code string) (advice string, kind error) {
	switch code {
	case "3D000":
		return " does not exist; create it, or correct the name", storage.ErrMisconfigured
	case "42501":
		return " denies this user a privilege; see the grants in the install guide", storage.ErrMisconfigured
	case "42P01", "3F000":
		return adviceNotMigrated, storage.ErrUnavailable
	case "42703", "42883":
		return adviceNotUpgraded, storage.ErrUnavailable
	case "57014":
		return "", storage.ErrTimeout
	}
	switch code[:min(2, len(code))] {
	case "28":
		return " refuses the login; check the user, the password and pg_hba.conf", storage.ErrMisconfigured
	case "08", "25", "26", "40", "53", "55", "57", "58":
		return "", storage.ErrUnavailable
	case "54":
		return "", storage.ErrInvalidQuery
	}
	return "", nil
}

func checkServer(version int, encoding string) error {
	if version < 140000 {
		return fmt.Errorf("%w: it runs Postgres %d, and kcpedia needs 14 or later", storage.ErrMisconfigured, version/10000)
	}
	if !strings.EqualFold(encoding, "UTF8") {
		return fmt.Errorf("%w: its encoding is %s; create it with ENCODING 'UTF8'", storage.ErrMisconfigured, encoding)
	}
	return nil
}
