-- +goose Up

-- One row. A writer keeps it locked until commit, so revisions follow commit order.
CREATE TABLE kcpedia_store.state (
    format      integer     NOT NULL, -- the number of the last migration, which each one sets
    revision    bigint      NOT NULL,
    oldest      bigint      NOT NULL,
    catalog     bigint      NOT NULL,
    incarnation text        NOT NULL, -- the run of the server that took the last revision
    changed_at  timestamptz NOT NULL
) WITH (fillfactor = 10);
CREATE UNIQUE INDEX state_one_row ON kcpedia_store.state ((true));

-- Revisions start from the clock, so a database made anew repeats none of its predecessor's.
INSERT INTO kcpedia_store.state
SELECT 1, start, start, start, '', now()
FROM (SELECT (extract(epoch FROM now()) * 1000000)::bigint AS start) clock;

-- The last revision of each commit, which turns a time into a revision.
CREATE TABLE kcpedia_store.commits (
    rev        bigint PRIMARY KEY,
    changed_at timestamptz NOT NULL
);
CREATE INDEX commits_by_time ON kcpedia_store.commits (changed_at, rev);
INSERT INTO kcpedia_store.commits SELECT revision, changed_at FROM kcpedia_store.state;

-- Revisions skipped after a restart, failover or restore. Whoever holds one saw commits that are lost.
CREATE TABLE kcpedia_store.gaps (
    first_rev bigint PRIMARY KEY,
    last_rev  bigint NOT NULL
);

CREATE TABLE kcpedia_store.resources (
    id        bigint PRIMARY KEY, -- a hash of the other three
    api_group text NOT NULL,
    version   text NOT NULL,
    resource  text NOT NULL
);

-- The current state of each object. Rows are narrow so that walks and counts read little.
CREATE TABLE kcpedia_store.objects (
    res              bigint      NOT NULL,
    rev              bigint      NOT NULL,
    body             bigint      NOT NULL,
    stream           bigint      NOT NULL,
    created_at       timestamptz NOT NULL,
    changed_at       timestamptz NOT NULL,
    deleting_since   timestamptz,
    size             integer     NOT NULL,
    preferred        boolean     NOT NULL,
    cluster          text COLLATE "C" NOT NULL,
    namespace        text COLLATE "C" NOT NULL,
    name             text COLLATE "C" NOT NULL,
    labels           jsonb,
    path             text COLLATE "C" NOT NULL,
    shard            text COLLATE "C" NOT NULL,
    export_cluster   text COLLATE "C" NOT NULL,
    export_name      text COLLATE "C" NOT NULL,
    target_workspace text COLLATE "C" NOT NULL,
    target_name      text COLLATE "C" NOT NULL,
    uid              text COLLATE "C" NOT NULL,
    digest           bytea       NOT NULL,
    owners           jsonb
) WITH (autovacuum_vacuum_scale_factor = 0.05);

-- Replaced and deleted states, each valid for rev <= revision < rev_to.
CREATE TABLE kcpedia_store.history (
    LIKE kcpedia_store.objects,
    rev_to    bigint      PRIMARY KEY,
    ended_at  timestamptz NOT NULL,
    deleted   boolean     NOT NULL,
    last_body boolean     NOT NULL -- no later state shares the body
);
CREATE UNIQUE INDEX history_by_rev ON kcpedia_store.history (rev);
CREATE INDEX history_by_key ON kcpedia_store.history (res, cluster, namespace, name, rev_to, rev);

-- Hashes of the resource with each label, owner and export. They only find candidates.
ALTER TABLE kcpedia_store.objects ADD terms bigint[] NOT NULL, ADD PRIMARY KEY (res, cluster, namespace, name);
CREATE UNIQUE INDEX objects_by_rev ON kcpedia_store.objects (rev);
CREATE INDEX objects_by_term ON kcpedia_store.objects USING gin (terms) WITH (gin_pending_list_limit = 512);
CREATE INDEX objects_deleting ON kcpedia_store.objects (res) WHERE deleting_since IS NOT NULL;
-- These two predicates hold for every row, and a query that wants the index repeats them. Without them the
-- planner, on a resource newer than its statistics, may scan either index to find one key.
CREATE INDEX objects_by_age ON kcpedia_store.objects (res, created_at DESC, cluster, namespace, name) WHERE size > 0;
CREATE INDEX objects_by_name ON kcpedia_store.objects (res, name, cluster, namespace) WHERE body > 0;

-- Each content once: exact bytes for serving, and a jsonb copy for queries.
CREATE TABLE kcpedia_store.bodies (
    id        bigint PRIMARY KEY, -- the revision that brought it
    res       bigint NOT NULL,
    cluster   text COLLATE "C" NOT NULL,
    namespace text COLLATE "C" NOT NULL,
    name      text COLLATE "C" NOT NULL,
    body      bytea  NOT NULL,
    doc       jsonb  NOT NULL
);
ALTER TABLE kcpedia_store.bodies
    ALTER body SET STORAGE MAIN, ALTER body SET STATISTICS 0,
    ALTER doc SET STORAGE MAIN, ALTER doc SET STATISTICS 0;
-- +goose StatementBegin
DO $$
BEGIN
    ALTER TABLE kcpedia_store.bodies ALTER body SET COMPRESSION lz4, ALTER doc SET COMPRESSION lz4;
EXCEPTION WHEN feature_not_supported THEN
    NULL; -- a server built without lz4 keeps its default
END $$;
-- +goose StatementEnd

-- The content of a stream that claims a key which another stream serves.
CREATE TABLE kcpedia_store.shadows (
    res              bigint NOT NULL,
    cluster          text COLLATE "C" NOT NULL,
    namespace        text COLLATE "C" NOT NULL,
    name             text COLLATE "C" NOT NULL,
    stream           bigint NOT NULL,
    rev              bigint NOT NULL,
    digest           bytea  NOT NULL,
    target_workspace text   NOT NULL,
    target_name      text   NOT NULL,
    body             bytea  NOT NULL,
    PRIMARY KEY (res, cluster, namespace, name, stream)
);

CREATE TABLE kcpedia_store.shards (
    name text PRIMARY KEY
);

CREATE TABLE kcpedia_store.leases (
    name        text PRIMARY KEY,
    holder      text        NOT NULL,
    token       text        NOT NULL,
    incarnation text        NOT NULL,
    renewed_at  timestamptz NOT NULL,
    expires_at  timestamptz NOT NULL
);

CREATE TABLE kcpedia_store.streams (
    id           bigint PRIMARY KEY, -- a hash of the next three
    shard        text    NOT NULL,
    res          bigint  NOT NULL,
    identity     text    NOT NULL,
    preferred    boolean NOT NULL,
    objects      bigint  NOT NULL,
    phase        text    NOT NULL,
    last_contact timestamptz,
    error        text    NOT NULL
) WITH (fillfactor = 50);

CREATE TABLE kcpedia_store.checkpoints (
    stream  bigint NOT NULL,
    cluster text   NOT NULL,
    value   bytea  NOT NULL,
    PRIMARY KEY (stream, cluster)
) WITH (fillfactor = 50);

-- Lists under way, and the hashes of the keys that each page has brought.
CREATE TABLE kcpedia_store.lists (
    stream  bigint  NOT NULL,
    cluster text    NOT NULL,
    token   text    NOT NULL UNIQUE,
    fresh   boolean NOT NULL, -- the part was empty, so there is nothing to sweep
    marked  bigint  NOT NULL,
    PRIMARY KEY (stream, cluster)
);
CREATE TABLE kcpedia_store.marks (
    token  text   NOT NULL REFERENCES kcpedia_store.lists (token) ON DELETE CASCADE,
    marked bigint NOT NULL,
    hashes bytea  NOT NULL,
    PRIMARY KEY (token, marked)
);

-- Each cluster that a Workspace has named, with its present path.
CREATE TABLE kcpedia_store.workspaces (
    cluster text COLLATE "C" PRIMARY KEY,
    path    text COLLATE "C" NOT NULL,
    top     text COLLATE "C" NOT NULL, -- the cluster that the path starts from
    -- The Workspace object.
    res     bigint           NOT NULL,
    parent  text COLLATE "C" NOT NULL,
    name    text COLLATE "C" NOT NULL,
    uid     text COLLATE "C" NOT NULL
);
CREATE INDEX workspaces_by_top ON kcpedia_store.workspaces (top);
CREATE INDEX workspaces_by_parent ON kcpedia_store.workspaces (parent);

-- Every path that a cluster has had, since its history still carries them.
CREATE TABLE kcpedia_store.paths (
    cluster text COLLATE "C" NOT NULL REFERENCES kcpedia_store.workspaces ON DELETE CASCADE,
    path    text COLLATE "C" NOT NULL
);
CREATE INDEX paths_by_cluster ON kcpedia_store.paths (cluster);
-- A path has no limit on its length, and an index entry does.
CREATE INDEX paths_by_path ON kcpedia_store.paths (left(path, 500));

CREATE TABLE kcpedia_store.stored_schemas (
    id          text PRIMARY KEY,
    origin      text    NOT NULL,
    api_group   text    NOT NULL,
    resource    text    NOT NULL,
    versions    text    NOT NULL, -- a JSON array, as are short_names and categories
    kind        text    NOT NULL,
    list_kind   text    NOT NULL,
    singular    text    NOT NULL,
    short_names text    NOT NULL,
    categories  text    NOT NULL,
    namespaced  boolean NOT NULL,
    definition  bytea
);

-- What each cluster serves. The cluster '' stands for all on the shard.
CREATE TABLE kcpedia_store.apis (
    cluster           text COLLATE "C" NOT NULL,
    api_group         text NOT NULL,
    resource          text NOT NULL,
    shard             text COLLATE "C" NOT NULL,
    schema_id         text NOT NULL,
    schema_created    bigint NOT NULL, -- Unix seconds
    preferred_version text NOT NULL,
    identity          text NOT NULL,
    export_cluster    text COLLATE "C" NOT NULL,
    export_name       text COLLATE "C" NOT NULL,
    PRIMARY KEY (cluster, api_group, resource, shard)
);

CREATE TABLE kcpedia_store.catalog_changes (
    cluster text COLLATE "C" NOT NULL,
    shard   text COLLATE "C" NOT NULL,
    rev     bigint NOT NULL,
    PRIMARY KEY (cluster, shard)
);
CREATE INDEX catalog_changes_by_rev ON kcpedia_store.catalog_changes (rev);

-- The Unix time of an RFC 3339 string, or null for any other value. Unlike a cast, it never fails.
-- +goose StatementBegin
CREATE FUNCTION kcpedia_store.seconds(value jsonb) RETURNS numeric
LANGUAGE sql IMMUTABLE PARALLEL SAFE STRICT AS $$
    SELECT CASE WHEN text ~ '^([1-9][0-9]{3})-(0[1-9]|1[0-2])-(0[1-9]|[12][0-9]|3[01])T([01][0-9]|2[0-3]):([0-5][0-9]):([0-5][0-9](?:\.[0-9]{1,9})?)(?:Z|([+-])([01][0-9]|2[0-3]):([0-5][0-9]))$' THEN
        (make_date(substr(text, 1, 4)::int, substr(text, 6, 2)::int, 1) - date '1970-01-01' + substr(text, 9, 2)::int - 1) * 86400::numeric
        + substr(text, 12, 2)::int * 3600 + substr(text, 15, 2)::int * 60
        + CASE WHEN right(text, 1) = 'Z' THEN left(substr(text, 18), -1)::numeric
          ELSE left(substr(text, 18), -6)::numeric
              - (left(right(text, 6), 1) || '1')::int * (left(right(text, 5), 2)::int * 3600 + right(text, 2)::int * 60)
          END
    END
    FROM (SELECT value #>> '{}' AS text) string
$$;
-- +goose StatementEnd
