-- +goose Up

-- Planning a get costs more than running it. A function keeps its plan, and unlike a prepared statement it does
-- so through a pooler. The settings keep a plan that was made for empty tables from scanning them once they are full.
CREATE FUNCTION kcpedia_store.get_object(bigint, text, text, text)
RETURNS TABLE (res bigint, cluster text, namespace text, name text, path text, export_cluster text, export_name text, preferred boolean,
    rev bigint, body bigint, size integer, shard text, target_workspace text, target_name text, stream bigint, content bytea)
LANGUAGE plpgsql STABLE SET enable_seqscan = off SET plan_cache_mode = force_generic_plan AS $$
BEGIN
    RETURN QUERY SELECT o.res, o.cluster, o.namespace, o.name, o.path, o.export_cluster, o.export_name, o.preferred,
        o.rev, o.body, o.size, o.shard, o.target_workspace, o.target_name, o.stream,
        (SELECT b.body FROM kcpedia_store.bodies b WHERE b.id = o.body)
    FROM kcpedia_store.objects o WHERE o.res = $1 AND o.cluster = $2 AND o.namespace = $3 AND o.name = $4;
END $$;
