-- The functions that look into the past.

-- The newest published revision at a time. Only the coordinator has the table of commits.
CREATE FUNCTION kcpedia_store.published_at(moment timestamptz) RETURNS bigint
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    IF to_regclass('kcpedia_store.commits') IS NULL THEN
        RAISE feature_not_supported USING
            MESSAGE = 'a worker of Citus cannot turn a time into a revision',
            HINT = 'Put the call into a subquery, as in revision > (SELECT kcpedia.revision_at(...)).';
    END IF;
    RETURN (SELECT rev FROM kcpedia_store.commits WHERE changed_at <= moment AND rev <= (SELECT revision FROM kcpedia_store.state)
        ORDER BY changed_at DESC, rev DESC LIMIT 1);
END $$;

CREATE OR REPLACE FUNCTION kcpedia.revision_at(moment timestamptz) RETURNS bigint
LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp COST 1000 AS $$
DECLARE
    revision bigint := kcpedia_store.published_at(moment);
    kept     record;
BEGIN
    SELECT * INTO kept FROM kcpedia.kept_history;
    IF revision >= kept.oldest_revision AND moment <= clock_timestamp() THEN
        RETURN revision;
    END IF;
    RAISE invalid_parameter_value USING
        MESSAGE = format('the time %s is outside the kept history, which runs from %s until now', coalesce(moment::text, 'NULL'), kept.since),
        HINT = CASE WHEN revision < kept.oldest_revision AND EXISTS (SELECT FROM kcpedia_store.history_bounds)
            THEN 'Some resources are kept for longer: see kept_resource_history, and ask for one with resource_at.'
            ELSE 'The syncer''s --history-retention sets how much is kept.' END;
END $$;

CREATE OR REPLACE FUNCTION kcpedia.resource_revision_at(moment timestamptz, api_group text, resource text) RETURNS bigint
LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp COST 1000 AS $$
DECLARE
    revision bigint := kcpedia_store.published_at(moment);
    kept     record;
BEGIN
    SELECT * INTO kept FROM kcpedia.kept_resource_history k WHERE k.api_group = $2 AND k.resource = $3;
    IF NOT FOUND THEN
        RAISE invalid_parameter_value USING
            MESSAGE = format('no resource %L of the API group %L has been mirrored', resource, api_group),
            HINT = 'The view kept_resource_history lists those that have.';
    ELSIF revision >= kept.oldest_revision AND moment <= clock_timestamp() THEN
        RETURN revision;
    END IF;
    RAISE invalid_parameter_value USING
        MESSAGE = format('the time %s is outside the kept history of %s, which runs from %s until now', coalesce(moment::text, 'NULL'), resource, kept.since),
        HINT = 'A rule''s historyRetention, or else the syncer''s --history-retention, sets how much is kept.';
END $$;

-- Citus runs no SQL function that has parameters, so the caller's filters apply only to what these two return.
-- A worker does not share the caller's snapshot, so they are VOLATILE, and check afterwards that nothing was trimmed meanwhile.
CREATE OR REPLACE FUNCTION kcpedia.objects_at(moment timestamptz) RETURNS SETOF kcpedia.objects
LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    snapshot bigint := kcpedia.revision_at(moment);
BEGIN
    RETURN QUERY
    SELECT s.cluster, s.path, s.api_group, s.version, s.resource, s.kind, s.shard, s.namespace, s.name, s.uid, s.labels,
        s.created_at, s.deleting_since, s.finalizers, s.revision, s.object, s.export_cluster, s.export_name,
        s.health, s.health_reason, s.health_since
    FROM kcpedia_store.states s WHERE s.revision + 0 <= snapshot AND s.rev_to > snapshot;
    PERFORM kcpedia.revision_at(moment);
END $$;

CREATE OR REPLACE FUNCTION kcpedia.resource_at(moment timestamptz, api_group text, resource text) RETURNS SETOF kcpedia.objects
LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    snapshot bigint := kcpedia.resource_revision_at($1, $2, $3);
BEGIN
    RETURN QUERY
    SELECT s.cluster, s.path, s.api_group, s.version, s.resource, s.kind, s.shard, s.namespace, s.name, s.uid, s.labels,
        s.created_at, s.deleting_since, s.finalizers, s.revision, s.object, s.export_cluster, s.export_name,
        s.health, s.health_reason, s.health_since
    FROM kcpedia_store.states s WHERE s.revision + 0 <= snapshot AND s.rev_to > snapshot AND s.api_group = $2 AND s.resource = $3;
    PERFORM kcpedia.resource_revision_at($1, $2, $3);
END $$;
