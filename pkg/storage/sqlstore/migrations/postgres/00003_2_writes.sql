-- +goose Up

-- One row. Whoever changes the workspace tree or the catalog keeps it locked until commit.
CREATE TABLE kcpedia_store.tree_lock (
    id boolean PRIMARY KEY CHECK (id)
) WITH (vacuum_truncate = off);
INSERT INTO kcpedia_store.tree_lock VALUES (true);

-- Changes to the tree or the catalog that may have left rows with an old path, export or preference.
CREATE TABLE kcpedia_store.refreshes (
    token     text PRIMARY KEY,
    shard     text NOT NULL, -- whose writer made the change
    scopes    text NOT NULL, -- a JSON array that says where such rows may be
    misplaced text NOT NULL  -- a JSON object: for each cluster that had a wrong path, the revision from which it did
) WITH (vacuum_truncate = off, toast.vacuum_truncate = off);

CREATE INDEX streams_by_res ON kcpedia_store.streams (res);

-- The last statement before a commit, which the writer sends without waiting for its answer.
CREATE FUNCTION kcpedia_store.require_leases(tokens text[]) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    IF (SELECT count(*) FROM kcpedia_store.leases WHERE token = ANY (tokens) AND expires_at > clock_timestamp()) < cardinality(tokens) THEN
        RAISE 'a lease ended during the write' USING ERRCODE = 'KP001';
    END IF;
END $$;

-- It has no rows. Most commits share a lock on it, and the others hold that alone.
CREATE TABLE kcpedia_store.write_lock (
    id boolean PRIMARY KEY
) WITH (vacuum_truncate = off);

-- The last revision that has been reserved. Unlike a row, a sequence shows a change before its transaction ends.
CREATE SEQUENCE kcpedia_store.reserved_revisions;

-- Reserves the revisions that follow after. The transaction then holds an advisory lock on the last of them.
CREATE FUNCTION kcpedia_store.reserve_revisions(wanted bigint, head bigint, OUT after bigint, OUT reserved_at timestamptz) LANGUAGE plpgsql AS $$
BEGIN
    -- The error frees this lock at once, and leaves the sequence as it has been set.
    BEGIN
        PERFORM pg_advisory_xact_lock('kcpedia_store.reserved_revisions'::regclass::oid::bigint);
        SELECT greatest(last_value, head), clock_timestamp() INTO after, reserved_at FROM kcpedia_store.reserved_revisions;
        PERFORM setval('kcpedia_store.reserved_revisions', after + wanted);
        RAISE SQLSTATE 'KP003';
    EXCEPTION WHEN SQLSTATE 'KP003' THEN
        NULL;
    END;
    PERFORM pg_advisory_xact_lock(after + wanted);
END $$;

-- On Citus, the commits that readers may not see yet, because a worker may still lack them or an earlier one.
CREATE TABLE kcpedia_store.unpublished (
    token      text PRIMARY KEY,
    rev        bigint      NOT NULL, -- the last one that had been taken
    streams    bigint[],             -- those that it wrote to, or null for any
    written_at timestamptz NOT NULL,
    arrived    boolean     NOT NULL DEFAULT false -- every worker has it
) WITH (vacuum_truncate = off, toast.vacuum_truncate = off);

-- Waits for whoever reserved the revisions up to after, takes the revision lock, and returns the time.
-- The wait only saves work. It is the check under the lock that keeps commits in order.
CREATE FUNCTION kcpedia_store.await_turn(after bigint, reserved_at timestamptz) RETURNS timestamptz LANGUAGE plpgsql AS $$
BEGIN
    PERFORM pg_advisory_xact_lock_shared(after);
    PERFORM FROM kcpedia_store.state FOR UPDATE;
    IF (SELECT revision > after OR changed_at > reserved_at OR distributed AND EXISTS (SELECT FROM kcpedia_store.unpublished WHERE rev > after)
        FROM kcpedia_store.state) THEN
        RAISE 'later revisions have been committed first' USING ERRCODE = 'KP002';
    END IF;
    RETURN clock_timestamp();
END $$;

ALTER TABLE kcpedia_store.streams ADD lag_seconds double precision NOT NULL DEFAULT 0;
-- A syncer that cannot write cannot say so either. Readers tell by the age of this.
ALTER TABLE kcpedia_store.shards ADD reported_at timestamptz;

CREATE OR REPLACE VIEW kcpedia.sync_status AS
SELECT shard, r.api_group, r.version, r.resource, nullif(s.identity, '') AS identity,
    CASE WHEN l.name IS NULL OR overdue.silence IS NOT NULL THEN 'Stale' ELSE coalesce(s.phase, 'Listing') END AS phase,
    coalesce(s.objects, 0) AS objects, s.last_contact,
    CASE WHEN l.name IS NULL THEN 'no syncer is mirroring this shard'
         WHEN overdue.silence IS NOT NULL THEN 'the syncer cannot write to the database'
         ELSE nullif(s.error, '') END AS error,
    coalesce(s.lag_seconds, 0) + coalesce(extract(epoch FROM overdue.silence)::double precision, 0) AS lag_seconds
FROM kcpedia_store.streams s
FULL JOIN kcpedia_store.shards known (shard) USING (shard)
LEFT JOIN kcpedia_store.resources r ON r.id = s.res
LEFT JOIN kcpedia_store.leases l ON l.name = shard AND l.renewed_at >= statement_timestamp() - interval '15 seconds'
LEFT JOIN LATERAL (SELECT statement_timestamp() - known.reported_at) overdue (silence) ON overdue.silence > interval '15 seconds';

COMMENT ON COLUMN kcpedia.sync_status.phase IS
    'Listing, Live, or Stale once the stream has been failing, behind, unreported or without a syncer for 15 seconds.';
COMMENT ON COLUMN kcpedia.sync_status.lag_seconds IS
    'The longest that a change has lately waited between being read from kcp and being committed. It grows while no syncer reports.';

-- The tables of objects have been spread over the workers of Citus.
ALTER TABLE kcpedia_store.state ADD distributed boolean NOT NULL DEFAULT false;
