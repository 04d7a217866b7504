-- The views that Citus cannot run as the migrations define them. Each gives the same answers.
--
-- A worker may hold a commit that others do not have yet. So a view reads the published revision, which Citus fetches
-- before it asks any worker, and takes from history the rows that later commits have replaced.
--
-- A worker runs a query by itself, with the caller's filters, if it joins the spread tables by cluster. Whatever comes
-- from another cluster or from the coordinator's own tables is a MATERIALIZED query, which Citus runs first and
-- sends to each worker. Those have no index, so they are joined and never looked into row by row.
--
-- Citus fetches a union's tables whole if the union and a table are planned as the left of one outer join. So wherever
-- a caller may add such a join, the view is ordered by a constant, which sorts nothing and has it planned apart.
-- Fetched one after the other, both tables could have a row that moved meanwhile. The subquery of bodies has Citus refuse that plan.

-- The table objects at the published revision. Only an equality shows Citus that both branches are spread alike.
CREATE VIEW kcpedia_store.published AS
SELECT * FROM (
    SELECT res, rev, body, size, preferred, cluster, namespace, name, path, shard, uid, labels, created_at, deleting_since, export_cluster, export_name,
        target_workspace, target_name, owners, refs, health, health_reason, health_since, cluster AS same_cluster, 9223372036854775807 AS rev_to
    FROM kcpedia_store.objects
    UNION ALL
    SELECT res, rev, body, size, preferred, cluster, namespace, name, path, shard, uid, labels, created_at, deleting_since, export_cluster, export_name,
        target_workspace, target_name, owners, refs, health, health_reason, health_since, cluster, rev_to
    FROM kcpedia_store.history
) o
WHERE cluster = same_cluster AND rev + 0 <= (SELECT revision FROM kcpedia_store.state)
    -- The planner takes a range with an unknown start for a narrow one, which this is.
    AND rev_to > (SELECT revision FROM kcpedia_store.state) AND rev_to <= 9223372036854775807;

CREATE OR REPLACE VIEW kcpedia_store.present AS
SELECT r.api_group, r.version, r.resource, o.cluster, o.namespace, o.name, o.path, o.shard, o.uid, o.labels, o.rev,
    o.created_at, o.deleting_since, o.export_cluster, o.export_name, o.target_workspace, o.target_name,
    (SELECT b.doc FROM kcpedia_store.bodies b WHERE b.id = o.body AND b.cluster = o.cluster) AS doc,
    o.health, o.health_reason, o.health_since, o.owners, o.refs
FROM kcpedia_store.published o
JOIN kcpedia_store.resources r ON r.id = o.res
WHERE o.preferred AND o.size > 0 AND o.body > 0 AND o.rev > 0
ORDER BY NULL::integer;

CREATE OR REPLACE VIEW kcpedia_store.exports AS
SELECT cluster, name, doc FROM kcpedia_store.present WHERE (api_group, resource, namespace) = ('apis.kcp.io', 'apiexports', '');

CREATE OR REPLACE VIEW kcpedia_store.states AS
SELECT o.cluster, o.path, r.api_group, r.version, r.resource, b.doc ->> 'kind' AS kind, o.shard, o.namespace, o.name, o.uid,
    kcpedia_store.as_map(o.labels) AS labels, o.created_at, o.deleting_since,
    ARRAY(SELECT jsonb_array_elements_text(kcpedia_store.as_array(b.doc #> '{metadata,finalizers}'))) AS finalizers,
    o.rev AS revision, kcpedia_store.as_served(b.doc, o.rev, o.path) AS object,
    nullif(o.export_cluster, '') AS export_cluster, nullif(o.export_name, '') AS export_name, o.rev_to,
    o.health, nullif(o.health_reason, '') AS health_reason, o.health_since
FROM (
    SELECT res, cluster, namespace, name, path, shard, uid, labels, created_at, deleting_since, export_cluster, export_name,
        preferred, size, body, rev, 9223372036854775807 AS rev_to, health, health_reason, health_since
    FROM kcpedia_store.objects
    UNION ALL
    SELECT res, cluster, namespace, name, path, shard, uid, labels, created_at, deleting_since, export_cluster, export_name,
        preferred, size, body, rev, rev_to, health, health_reason, health_since
    FROM kcpedia_store.history
) o
JOIN kcpedia_store.resources r ON r.id = o.res
JOIN kcpedia_store.bodies b ON b.id = o.body AND b.cluster = o.cluster
WHERE o.preferred AND o.size > 0 AND o.body > 0 AND o.rev > 0;

CREATE OR REPLACE VIEW kcpedia_store.referrers AS
WITH named AS MATERIALIZED (
    SELECT o.target_workspace AS spelling, coalesce(top.path, head.cluster) || substr(o.target_workspace, length(head.cluster) + 1) AS path
    FROM (
        SELECT DISTINCT target_workspace FROM kcpedia_store.present
        WHERE (api_group, resource) IN (('apis.kcp.io', 'apibindings'), ('filteredvw.kcp.io', 'filteredapiexportendpointslices'))
            AND strpos(target_workspace, ':') > 0
    ) o
    CROSS JOIN split_part(o.target_workspace, ':', 1) head (cluster)
    LEFT JOIN kcpedia_store.workspaces top ON top.cluster = head.cluster
), found AS MATERIALIZED (
    SELECT DISTINCT ON (named.spelling) named.spelling, l.cluster
    FROM named
    JOIN kcpedia_store.paths p ON left(p.path, 500) = left(named.path, 500) AND p.path = named.path
    JOIN kcpedia_store.published l ON (l.cluster, l.path) = (p.cluster, p.path)
    JOIN kcpedia_store.resources r ON r.id = l.res AND (r.api_group, r.resource) = ('core.kcp.io', 'logicalclusters')
    ORDER BY named.spelling, l.created_at DESC, l.cluster DESC
)
SELECT o.api_group, o.resource, o.cluster, o.name, o.path, o.shard, o.created_at, o.doc,
    CASE WHEN strpos(o.target_workspace, ':') = 0 THEN nullif(o.target_workspace, '') ELSE found.cluster END AS export_cluster,
    nullif(coalesce((SELECT top.path FROM kcpedia_store.workspaces top WHERE top.cluster = split_part(o.target_workspace, ':', 1)),
            split_part(o.target_workspace, ':', 1))
        || substr(o.target_workspace, length(split_part(o.target_workspace, ':', 1)) + 1), '') AS export_path,
    nullif(o.target_name, '') AS export_name
FROM kcpedia_store.present o
LEFT JOIN found ON found.spelling = o.target_workspace;

CREATE OR REPLACE VIEW kcpedia.bound_resources AS
WITH offered AS MATERIALIZED (
    SELECT DISTINCT ON (cluster, name) cluster, name,
        kcpedia_store.as_array(doc #> '{spec,resources}') AS resources, kcpedia_store.as_array(doc #> '{spec,latestResourceSchemas}') AS schemas
    FROM kcpedia_store.exports
)
SELECT o.cluster, o.path, o.name AS binding, bound.api_group, bound.resource, item #>> '{schema,name}' AS schema,
    coalesce(
        (SELECT offer ->> 'schema' FROM jsonb_array_elements(e.resources) offer
         WHERE (coalesce(offer ->> 'group', ''), offer ->> 'name') = (bound.api_group, bound.resource) LIMIT 1),
        (SELECT offer FROM jsonb_array_elements_text(e.schemas) offer
         WHERE substr(offer, strpos(offer, '.') + 1) = bound.resource || '.' || coalesce(nullif(bound.api_group, ''), 'core') LIMIT 1)) AS wanted_schema,
    ARRAY(SELECT jsonb_array_elements_text(kcpedia_store.as_array(item -> 'storageVersions'))) AS storage_versions,
    o.export_cluster, o.export_path, o.export_name
FROM kcpedia_store.referrers o
LEFT JOIN offered e ON (e.cluster, e.name) = (o.export_cluster, o.export_name)
CROSS JOIN jsonb_array_elements(kcpedia_store.as_array(o.doc #> '{status,boundResources}')) item
CROSS JOIN LATERAL (SELECT coalesce(item ->> 'group', ''), item ->> 'resource') bound (api_group, resource)
WHERE (o.api_group, o.resource) = ('apis.kcp.io', 'apibindings') AND jsonb_typeof(item) = 'object';

CREATE OR REPLACE VIEW kcpedia_store.offers AS
WITH e AS MATERIALIZED (
    SELECT cluster, name, doc #>> '{status,identityHash}' AS identity,
        kcpedia_store.as_array(doc #> '{spec,resources}') AS resources, kcpedia_store.as_array(doc #> '{spec,latestResourceSchemas}') AS schemas
    FROM kcpedia_store.exports
)
SELECT e.cluster AS export_cluster, e.name AS export_name, e.identity, offer.api_group, offer.resource
FROM e, LATERAL (
    SELECT coalesce(item ->> 'group', ''), item ->> 'name' FROM jsonb_array_elements(e.resources) item
    UNION ALL
    SELECT coalesce(nullif(substring(item FROM '^[^.]*[.][^.]*[.](.*)'), 'core'), ''), split_part(item, '.', 2) FROM jsonb_array_elements_text(e.schemas) item
) offer (api_group, resource);

CREATE OR REPLACE VIEW kcpedia.filtered_slices AS
WITH slices AS MATERIALIZED (
    SELECT cluster, path, name, export_cluster, export_path, export_name, coalesce(nullif(doc #> '{spec,objectSelector}', 'null'), '{}') AS selector
    FROM kcpedia_store.referrers
    WHERE (api_group, resource) = ('filteredvw.kcp.io', 'filteredapiexportendpointslices')
), selections AS MATERIALIZED (
    SELECT row_number() OVER () AS id, export_cluster, export_name, selector,
        kcpedia_store.as_map(selector -> 'matchLabels') AS labels, kcpedia_store.as_array(selector -> 'matchExpressions') AS expressions
    FROM (SELECT DISTINCT export_cluster, export_name, selector FROM slices WHERE kcpedia_store.is_selector(selector)) valid
), offered AS MATERIALIZED (
    SELECT DISTINCT e.export_cluster, e.export_name, e.identity, e.api_group, e.resource, r.id AS res
    FROM kcpedia_store.offers e JOIN kcpedia_store.resources r USING (api_group, resource)
    WHERE (e.export_cluster, e.export_name) IN (SELECT export_cluster, export_name FROM selections)
), matches AS MATERIALIZED (
    SELECT s.id, count(*) AS objects
    FROM kcpedia_store.published o
    JOIN selections s ON (s.export_cluster, s.export_name) = (o.export_cluster, o.export_name)
    WHERE o.preferred AND o.res IN (SELECT res FROM offered)
        AND (o.res, o.cluster, o.export_cluster, o.export_name) IN (
            SELECT e.res, a.cluster, a.export_cluster, a.export_name
            FROM offered e JOIN kcpedia_store.apis a USING (export_cluster, export_name, identity, api_group, resource))
        AND kcpedia_store.as_map(o.labels) @> s.labels
        AND (s.expressions = '[]' OR NOT EXISTS (
            SELECT FROM jsonb_array_elements(s.expressions) e
            WHERE (e ->> 'operator' IN ('In', 'Exists')) <> coalesce(
                CASE WHEN e ->> 'operator' IN ('In', 'NotIn') THEN e -> 'values' ? (o.labels ->> (e ->> 'key'))
                     ELSE o.labels ? (e ->> 'key') END, false)))
    GROUP BY s.id
), exported AS MATERIALIZED (
    SELECT DISTINCT cluster, name FROM kcpedia_store.exports
)
SELECT s.cluster, s.path, s.name, s.export_cluster, s.export_path, s.export_name, s.selector,
    CASE WHEN kcpedia_store.is_selector(s.selector) THEN coalesce(m.objects, 0) END AS matching_objects, e.name IS NOT NULL AS export_exists
FROM slices s
LEFT JOIN (selections JOIN matches m USING (id)) USING (export_cluster, export_name, selector)
LEFT JOIN exported e ON (e.cluster, e.name) = (s.export_cluster, s.export_name);

CREATE OR REPLACE VIEW kcpedia.changes AS
WITH kept AS MATERIALIZED (
    SELECT coalesce(earliest, oldest) AS earliest, coalesce(default_oldest, oldest) AS oldest, revision AS newest,
        (SELECT jsonb_object_agg(api_group || '/' || resource, oldest) FROM kcpedia_store.history_bounds) AS bounds
    FROM kcpedia_store.state
)
SELECT cluster, path, api_group, version, resource, namespace, name, revision, changed_at,
    CASE WHEN deletion THEN 'deleted' WHEN replaces OR converted THEN 'modified' ELSE 'added' END AS change,
    object, uid, old_object, kcpedia.changed_paths(old_object, object) AS paths,
    CASE WHEN body = revision THEN nullif(manager, '') END AS manager,
    CASE WHEN by_mirror OR NOT deletion AND (body <> rev OR NOT replaces AND converted) THEN 'Mirror' ELSE 'Source' END AS cause
FROM (
    SELECT c.cluster, coalesce((SELECT w.path FROM kcpedia_store.workspaces w WHERE w.cluster = c.cluster), c.path) AS path,
        r.api_group, r.version, r.resource, c.namespace, c.name, c.revision, c.changed_at, c.deletion, c.uid, c.body, c.rev, c.manager, c.by_mirror,
        (SELECT kcpedia_store.as_served(b.doc, c.rev, c.path) FROM kcpedia_store.bodies b WHERE b.id = c.body AND b.cluster = c.cluster) AS object,
        (SELECT kcpedia_store.as_served(b.doc, h.rev, h.path)
         FROM kcpedia_store.history h JOIN kcpedia_store.bodies b ON b.id = h.body AND b.cluster = h.cluster
         WHERE h.rev_to = c.revision AND h.cluster = c.cluster AND NOT c.deletion) AS old_object,
        EXISTS (SELECT FROM kcpedia_store.history h WHERE h.rev_to = c.revision AND h.cluster = c.cluster OFFSET 0) AS replaces,
        EXISTS (
            SELECT FROM kcpedia_store.resources other JOIN kcpedia_store.history h ON h.res = other.id
            WHERE (other.api_group, other.resource) = (r.api_group, r.resource) AND other.id <> r.id
                AND (h.cluster, h.namespace, h.name, h.uid) = (c.cluster, c.namespace, c.name, c.uid)
                AND h.preferred AND NOT h.deleted AND h.rev < c.revision
            OFFSET 0) AS converted
    FROM (
        SELECT res, cluster, namespace, name, path, uid, preferred, rev, body, rev AS revision, changed_at, false AS deletion, true AS happened,
            manager, by_mirror
        FROM kcpedia_store.objects
        UNION ALL
        SELECT res, cluster, namespace, name, path, uid, preferred, rev, body, rev, changed_at, false, true, manager, by_mirror
        FROM kcpedia_store.history
        UNION ALL
        SELECT res, cluster, namespace, name, path, uid, preferred, rev, body, rev_to, ended_at, true, deleted, manager, ended_by_mirror
        FROM kcpedia_store.history
    ) c
    JOIN kcpedia_store.resources r ON r.id = c.res
    WHERE c.happened AND c.preferred AND c.revision + 0 > (SELECT earliest FROM kept) AND c.revision + 0 <= (SELECT newest FROM kept)
        AND c.revision + 0 > coalesce(((SELECT bounds FROM kept) ->> (r.api_group || '/' || r.resource))::bigint, (SELECT oldest FROM kept))
) c
ORDER BY NULL::integer;

-- Citus would read the coordinator's own tables with the caller's rights in a query that also has one which it has copied,
-- and where a caller joins them to the workers'. This function prevents the first, and MATERIALIZED the second.
CREATE FUNCTION kcpedia_store.all_resources() RETURNS TABLE (id bigint, api_group text, version text, resource text)
LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    RETURN QUERY SELECT r.id, r.api_group, r.version, r.resource FROM kcpedia_store.resources r;
END $$;
GRANT EXECUTE ON FUNCTION kcpedia_store.all_resources TO PUBLIC;

CREATE OR REPLACE VIEW kcpedia.kept_resource_history AS
WITH kept AS MATERIALIZED (
    SELECT api_group, resource, (SELECT c.changed_at FROM kcpedia_store.commits c WHERE c.rev >= b.oldest ORDER BY c.rev LIMIT 1) AS since,
        oldest AS oldest_revision
    FROM (
        SELECT DISTINCT api_group, resource, coalesce(oldest, (SELECT coalesce(default_oldest, oldest) FROM kcpedia_store.state)) AS oldest
        FROM kcpedia_store.all_resources() LEFT JOIN kcpedia_store.history_bounds USING (api_group, resource)
    ) b
)
SELECT * FROM kept;

DO $$
BEGIN
    EXECUTE format('CREATE OR REPLACE VIEW kcpedia.sync_status AS WITH status AS MATERIALIZED (%s) SELECT * FROM status',
        replace(rtrim(pg_get_viewdef('kcpedia.sync_status'), ';'), 'kcpedia_store.resources', 'kcpedia_store.all_resources()'));
END $$;
