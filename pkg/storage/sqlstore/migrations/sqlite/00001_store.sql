-- +goose Up

-- The tables are those of Postgres, whose migration explains them, less what serves only its queries.
-- A time in an INTEGER column is in Unix microseconds.

CREATE TABLE state (
    format      INTEGER NOT NULL,
    revision    INTEGER NOT NULL,
    oldest      INTEGER NOT NULL,
    catalog     INTEGER NOT NULL,
    incarnation TEXT    NOT NULL,
    changed_at  INTEGER NOT NULL
);
INSERT INTO state
SELECT 1, start, start, start, '', start FROM (SELECT CAST(unixepoch('subsec') * 1000000 AS INTEGER) AS start);

CREATE TABLE commits (
    rev        INTEGER PRIMARY KEY,
    changed_at INTEGER NOT NULL
);
CREATE INDEX commits_by_time ON commits (changed_at, rev);
INSERT INTO commits SELECT revision, changed_at FROM state;

CREATE TABLE gaps (
    first_rev INTEGER PRIMARY KEY,
    last_rev  INTEGER NOT NULL
);

CREATE TABLE objects (
    res INTEGER NOT NULL, rev INTEGER PRIMARY KEY, body INTEGER NOT NULL, stream INTEGER NOT NULL,
    created_at INTEGER NOT NULL, changed_at INTEGER NOT NULL, deleting_since INTEGER,
    size INTEGER NOT NULL, preferred INTEGER NOT NULL,
    cluster TEXT NOT NULL, namespace TEXT NOT NULL, name TEXT NOT NULL,
    labels BLOB, path TEXT NOT NULL, shard TEXT NOT NULL,
    export_cluster TEXT NOT NULL, export_name TEXT NOT NULL, target_workspace TEXT NOT NULL, target_name TEXT NOT NULL,
    uid TEXT NOT NULL, digest BLOB NOT NULL, owners BLOB
);
CREATE UNIQUE INDEX objects_by_key ON objects (res, cluster, namespace, name);

CREATE TABLE history (
    res INTEGER NOT NULL, rev INTEGER NOT NULL, body INTEGER NOT NULL, stream INTEGER NOT NULL,
    created_at INTEGER NOT NULL, changed_at INTEGER NOT NULL, deleting_since INTEGER,
    size INTEGER NOT NULL, preferred INTEGER NOT NULL,
    cluster TEXT NOT NULL, namespace TEXT NOT NULL, name TEXT NOT NULL,
    labels BLOB, path TEXT NOT NULL, shard TEXT NOT NULL,
    export_cluster TEXT NOT NULL, export_name TEXT NOT NULL, target_workspace TEXT NOT NULL, target_name TEXT NOT NULL,
    uid TEXT NOT NULL, digest BLOB NOT NULL, owners BLOB,
    rev_to INTEGER PRIMARY KEY, ended_at INTEGER NOT NULL, deleted INTEGER NOT NULL, last_body INTEGER NOT NULL
);
CREATE UNIQUE INDEX history_by_rev ON history (rev);
CREATE INDEX history_by_key ON history (res, cluster, namespace, name, rev_to, rev);

CREATE TABLE bodies (
    id   INTEGER PRIMARY KEY,
    body BLOB NOT NULL
);

CREATE TABLE resources (
    id        INTEGER PRIMARY KEY,
    api_group TEXT NOT NULL,
    version   TEXT NOT NULL,
    resource  TEXT NOT NULL
);

CREATE TABLE shadows (
    res              INTEGER NOT NULL,
    cluster          TEXT    NOT NULL,
    namespace        TEXT    NOT NULL,
    name             TEXT    NOT NULL,
    stream           INTEGER NOT NULL,
    rev              INTEGER NOT NULL,
    digest           BLOB    NOT NULL,
    target_workspace TEXT    NOT NULL,
    target_name      TEXT    NOT NULL,
    body             BLOB    NOT NULL,
    PRIMARY KEY (res, cluster, namespace, name, stream)
);

CREATE TABLE shards (
    name TEXT PRIMARY KEY
);

CREATE TABLE leases (
    name        TEXT PRIMARY KEY,
    holder      TEXT     NOT NULL,
    token       TEXT     NOT NULL,
    incarnation TEXT     NOT NULL,
    renewed_at  DATETIME NOT NULL,
    expires_at  DATETIME NOT NULL
);

CREATE TABLE streams (
    id           INTEGER PRIMARY KEY,
    shard        TEXT    NOT NULL,
    res          INTEGER NOT NULL,
    identity     TEXT    NOT NULL,
    preferred    INTEGER NOT NULL,
    objects      INTEGER NOT NULL,
    phase        TEXT    NOT NULL,
    last_contact DATETIME,
    error        TEXT    NOT NULL
);

CREATE TABLE checkpoints (
    stream  INTEGER NOT NULL,
    cluster TEXT    NOT NULL,
    value   BLOB    NOT NULL,
    PRIMARY KEY (stream, cluster)
);

CREATE TABLE lists (
    stream  INTEGER NOT NULL,
    cluster TEXT    NOT NULL,
    token   TEXT    NOT NULL UNIQUE,
    fresh   INTEGER NOT NULL,
    marked  INTEGER NOT NULL,
    PRIMARY KEY (stream, cluster)
);
CREATE TABLE marks (
    token  TEXT    NOT NULL REFERENCES lists (token) ON DELETE CASCADE,
    marked INTEGER NOT NULL,
    hashes BLOB    NOT NULL,
    PRIMARY KEY (token, marked)
);

CREATE TABLE workspaces (
    cluster TEXT PRIMARY KEY,
    path    TEXT    NOT NULL,
    top     TEXT    NOT NULL,
    res     INTEGER NOT NULL,
    parent  TEXT    NOT NULL,
    name    TEXT    NOT NULL,
    uid     TEXT    NOT NULL
);
CREATE INDEX workspaces_by_top ON workspaces (top);
CREATE INDEX workspaces_by_parent ON workspaces (parent);

CREATE TABLE paths (
    cluster TEXT NOT NULL REFERENCES workspaces ON DELETE CASCADE,
    path    TEXT NOT NULL
);
CREATE INDEX paths_by_cluster ON paths (cluster);

CREATE TABLE stored_schemas (
    id          TEXT PRIMARY KEY,
    origin      TEXT    NOT NULL,
    api_group   TEXT    NOT NULL,
    resource    TEXT    NOT NULL,
    versions    TEXT    NOT NULL,
    kind        TEXT    NOT NULL,
    list_kind   TEXT    NOT NULL,
    singular    TEXT    NOT NULL,
    short_names TEXT    NOT NULL,
    categories  TEXT    NOT NULL,
    namespaced  INTEGER NOT NULL,
    definition  BLOB
);

CREATE TABLE apis (
    cluster           TEXT    NOT NULL,
    api_group         TEXT    NOT NULL,
    resource          TEXT    NOT NULL,
    shard             TEXT    NOT NULL,
    schema_id         TEXT    NOT NULL,
    schema_created    INTEGER NOT NULL,
    preferred_version TEXT    NOT NULL,
    identity          TEXT    NOT NULL,
    export_cluster    TEXT    NOT NULL,
    export_name       TEXT    NOT NULL,
    PRIMARY KEY (cluster, api_group, resource, shard)
);

CREATE TABLE catalog_changes (
    cluster TEXT    NOT NULL,
    shard   TEXT    NOT NULL,
    rev     INTEGER NOT NULL,
    PRIMARY KEY (cluster, shard)
);
CREATE INDEX catalog_changes_by_rev ON catalog_changes (rev);
