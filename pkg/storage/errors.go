package storage

import "errors"

// The errors that callers act on. They come wrapped: test with [errors.Is].
var (
	// ErrNotFound means that there is no such object or schema.
	ErrNotFound = errors.New("not found")
	// ErrExpired means that a revision or time is no longer in the kept history.
	ErrExpired = errors.New("no longer in the kept history")
	// ErrFuture means that a revision is ahead of the database.
	ErrFuture = errors.New("ahead of the database")
	// ErrInvalidQuery means that a query cannot be answered as it stands.
	ErrInvalidQuery = errors.New("invalid query")
	// ErrTimeout means that the database cancelled a statement that ran too long.
	ErrTimeout = errors.New("the query ran too long and was cancelled")
	// ErrUnavailable means that the database is down, or that no writer has yet
	// created or upgraded its tables. Retry.
	ErrUnavailable = errors.New("the database is unavailable")
	// ErrMisconfigured means that the database refuses our credentials, does not
	// exist, or was written by a newer release. A retry will not help.
	ErrMisconfigured = errors.New("the database cannot be used")
	// ErrLeaseHeld means that someone else holds the lease.
	ErrLeaseHeld = errors.New("the lease is held by another syncer")
	// ErrLeaseLost means that the lease has expired or been taken, or that the
	// database has restarted or failed over and may have lost the last commits.
	// Stop the shard's streams, acquire the lease again, and Open them again.
	ErrLeaseLost = errors.New("the lease is lost")
)
