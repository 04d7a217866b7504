-- +goose Up

-- The migration of the same name for Postgres explains these.

CREATE TABLE tree_lock (
    id INTEGER PRIMARY KEY CHECK (id = 1)
);
INSERT INTO tree_lock VALUES (1);

CREATE TABLE refreshes (
    token     TEXT PRIMARY KEY,
    shard     TEXT NOT NULL,
    scopes    TEXT NOT NULL,
    misplaced TEXT NOT NULL
);

CREATE INDEX streams_by_res ON streams (res);

ALTER TABLE streams ADD lag_seconds REAL NOT NULL DEFAULT 0;
ALTER TABLE shards ADD reported_at DATETIME;

-- Always false here. Both engines read the same columns of this table.
ALTER TABLE state ADD distributed boolean NOT NULL DEFAULT false;
