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
