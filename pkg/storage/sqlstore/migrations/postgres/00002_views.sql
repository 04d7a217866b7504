-- +goose Up

-- The schema kcpedia is the contract with SQL users. A view reads tables with its owner's rights, but calls
-- functions with its user's. So the helpers read no table, and their bodies are bound here, once, which takes
-- neither a search path nor a right to the schema kcpedia_store later on.

-- +goose StatementBegin
DO $$
BEGIN
    -- IF NOT EXISTS would need the right to create schemas even where an administrator has made this one.
    IF to_regnamespace('kcpedia') IS NULL THEN
        CREATE SCHEMA kcpedia;
        COMMENT ON SCHEMA kcpedia IS 'Read-only views of every workspace of a kcp.';
    END IF;
END $$;
-- +goose StatementEnd

-- A path has no limit on its length, and unlike a B-tree this index has none either. Its predicate holds for
-- every row, so that only a query which repeats it can use the index.
CREATE INDEX objects_by_path ON kcpedia_store.objects USING spgist (path) WHERE rev > 0;
-- The times of changes. These are not BRIN, whose ranges widen for good as vacuum reuses pages.
CREATE INDEX objects_by_change ON kcpedia_store.objects (changed_at);
CREATE INDEX history_by_change ON kcpedia_store.history (changed_at);
CREATE INDEX history_by_deletion ON kcpedia_store.history (ended_at) WHERE deleted;
CREATE INDEX apis_by_export ON kcpedia_store.apis (export_cluster, export_name);

-- A tenant's schema may put anything in a field, so these three take any value.
CREATE FUNCTION kcpedia_store.as_array(value jsonb) RETURNS jsonb LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE jsonb_typeof(value) WHEN 'array' THEN value ELSE '[]' END;

CREATE FUNCTION kcpedia_store.as_map(value jsonb) RETURNS jsonb LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE jsonb_typeof(value) WHEN 'object' THEN value ELSE '{}' END;

CREATE FUNCTION kcpedia_store.as_time(value jsonb) RETURNS timestamptz LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN to_timestamp(kcpedia_store.seconds(value));

CREATE FUNCTION kcpedia_store.as_served(doc jsonb, rev bigint, path text) RETURNS jsonb LANGUAGE sql STABLE PARALLEL SAFE
RETURN jsonb_set(jsonb_set(doc, '{metadata,resourceVersion}', to_jsonb(rev::text)), '{metadata,annotations,kcpedia.io/path}', to_jsonb(path));

-- Whether Kubernetes accepts a LabelSelector.
CREATE FUNCTION kcpedia_store.is_selector(selector jsonb) RETURNS boolean LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN jsonb_typeof(selector) = 'object'
    AND coalesce(jsonb_typeof(selector -> 'matchLabels'), 'null') IN ('object', 'null')
    AND coalesce(jsonb_typeof(selector -> 'matchExpressions'), 'null') IN ('array', 'null')
    AND NOT EXISTS (
        SELECT FROM (
            SELECT to_jsonb(l.key), 'In', jsonb_build_array(l.value)
            FROM jsonb_each(kcpedia_store.as_map(selector -> 'matchLabels')) l
            UNION ALL
            SELECT e -> 'key', e ->> 'operator', coalesce(nullif(e -> 'values', 'null'), '[]')
            FROM jsonb_array_elements(kcpedia_store.as_array(selector -> 'matchExpressions')) e
        ) term (key, operator, operands)
        WHERE (
            jsonb_typeof(key) = 'string' AND key #>> '{}' ~ '^([^/]{1,253}/)?[^/]{1,63}$'
            AND key #>> '{}' ~ '^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$'
            AND CASE WHEN operator IN ('In', 'NotIn') THEN kcpedia_store.as_array(operands) <> '[]'
                     WHEN operator IN ('Exists', 'DoesNotExist') THEN operands = '[]' END
            AND NOT EXISTS (
                SELECT FROM jsonb_array_elements(kcpedia_store.as_array(operands)) operand
                WHERE jsonb_typeof(operand) <> 'string' OR operand #>> '{}' !~ '^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$')
        ) IS NOT TRUE);

GRANT EXECUTE ON FUNCTION kcpedia_store.as_array, kcpedia_store.as_map, kcpedia_store.as_time, kcpedia_store.as_served,
    kcpedia_store.is_selector, kcpedia_store.seconds TO PUBLIC;

-- Each object once. The planner drops the join to bodies from a query that reads nothing of it.
CREATE VIEW kcpedia_store.present AS
SELECT r.api_group, r.version, r.resource, o.cluster, o.namespace, o.name, o.path, o.shard, o.uid, o.labels, o.rev,
    o.created_at, o.deleting_since, o.export_cluster, o.export_name, o.target_workspace, o.target_name, b.doc
FROM kcpedia_store.objects o
JOIN kcpedia_store.resources r ON r.id = o.res
LEFT JOIN kcpedia_store.bodies b ON b.id = o.body
WHERE o.preferred AND o.size > 0 AND o.body > 0 AND o.rev > 0; -- the predicates of the partial indexes

-- Objects with the export that they name. As in kcp, a path may start with any cluster's name, and of two
-- workspaces at one path the newer counts.
CREATE VIEW kcpedia_store.referrers AS
SELECT o.api_group, o.resource, o.cluster, o.name, o.path, o.shard, o.created_at, o.doc,
    CASE WHEN strpos(o.target_workspace, ':') = 0 THEN nullif(o.target_workspace, '') ELSE (
        SELECT l.cluster
        FROM kcpedia_store.paths p
        JOIN kcpedia_store.objects l ON (l.cluster, l.path) = (p.cluster, p.path)
        JOIN kcpedia_store.resources r ON r.id = l.res AND (r.api_group, r.resource) = ('core.kcp.io', 'logicalclusters')
        WHERE left(p.path, 500) = left(target.path, 500) AND p.path = target.path
        ORDER BY l.created_at DESC, l.cluster DESC LIMIT 1
    ) END AS export_cluster,
    nullif(target.path, '') AS export_path,
    nullif(o.target_name, '') AS export_name
FROM kcpedia_store.present o
CROSS JOIN LATERAL (SELECT split_part(o.target_workspace, ':', 1)) head (cluster)
LEFT JOIN kcpedia_store.workspaces top ON top.cluster = head.cluster
CROSS JOIN LATERAL (SELECT coalesce(top.path, head.cluster) || substr(o.target_workspace, length(head.cluster) + 1)) target (path);

-- For looking an APIExport up by its key.
CREATE VIEW kcpedia_store.exports AS
SELECT o.cluster, o.name, b.doc
FROM kcpedia_store.objects o
JOIN kcpedia_store.resources r ON r.id = o.res AND (r.api_group, r.resource) = ('apis.kcp.io', 'apiexports')
LEFT JOIN kcpedia_store.bodies b ON b.id = o.body
WHERE o.preferred AND o.namespace = '';

CREATE VIEW kcpedia.objects AS
SELECT cluster, path, api_group, version, resource, doc ->> 'kind' AS kind, shard, namespace, name, uid,
    kcpedia_store.as_map(labels) AS labels, created_at, deleting_since,
    ARRAY(SELECT jsonb_array_elements_text(kcpedia_store.as_array(doc #> '{metadata,finalizers}'))) AS finalizers,
    rev AS revision, kcpedia_store.as_served(doc, rev, path) AS object,
    nullif(export_cluster, '') AS export_cluster, nullif(export_name, '') AS export_name
FROM kcpedia_store.present;

CREATE VIEW kcpedia.workspaces AS
SELECT cluster, path, substring(path FROM '^(.*):') AS parent_path, shard, doc #>> '{status,phase}' AS phase,
    doc #>> '{metadata,annotations,internal.tenancy.kcp.io/type}' AS type, created_at
FROM kcpedia_store.present
WHERE (api_group, resource) = ('core.kcp.io', 'logicalclusters');

CREATE VIEW kcpedia.conditions AS
SELECT o.cluster, o.path, o.api_group, o.version, o.resource, o.namespace, o.name,
    c ->> 'type' AS type, c ->> 'status' AS status, c ->> 'reason' AS reason, c ->> 'message' AS message,
    kcpedia_store.as_time(c -> 'lastTransitionTime') AS since
FROM kcpedia_store.present o, jsonb_array_elements(kcpedia_store.as_array(o.doc #> '{status,conditions}')) c
WHERE jsonb_typeof(c) = 'object';

CREATE VIEW kcpedia.api_bindings AS
SELECT o.cluster, o.path, o.name, o.export_cluster, o.export_path, o.export_name, o.doc #>> '{status,phase}' AS phase,
    binding.bound AND fault.c IS NULL AS healthy,
    CASE WHEN fault.c IS NOT NULL THEN coalesce(nullif(fault.c ->> 'reason', ''), fault.c ->> 'type')
         WHEN NOT binding.bound THEN 'NotBound' END AS reason,
    CASE WHEN fault.c IS NOT NULL THEN fault.since
         WHEN NOT binding.bound THEN o.created_at
         ELSE (SELECT max(kcpedia_store.as_time(value -> 'lastTransitionTime')) FROM jsonb_array_elements(binding.conditions)) END AS since,
    fault.c ->> 'message' AS message, o.shard, o.created_at
FROM kcpedia_store.referrers o
CROSS JOIN LATERAL (
    SELECT o.doc #>> '{status,phase}' IS NOT DISTINCT FROM 'Bound', kcpedia_store.as_array(o.doc #> '{status,conditions}')
) binding (bound, conditions)
-- Ready only sums other conditions up, so it loses a tie.
LEFT JOIN LATERAL (
    SELECT c, kcpedia_store.as_time(c -> 'lastTransitionTime') AS since
    FROM jsonb_array_elements(binding.conditions) WITH ORDINALITY conditions (c, place)
    WHERE c ->> 'status' = 'False'
    ORDER BY 2, c ->> 'type' = 'Ready', place LIMIT 1
) fault ON true
WHERE (o.api_group, o.resource) = ('apis.kcp.io', 'apibindings');

CREATE VIEW kcpedia.bound_resources AS
SELECT o.cluster, o.path, o.name AS binding, bound.api_group, bound.resource, item #>> '{schema,name}' AS schema,
    (
        SELECT coalesce(
            (SELECT offer ->> 'schema' FROM jsonb_array_elements(kcpedia_store.as_array(e.doc #> '{spec,resources}')) offer
             WHERE (coalesce(offer ->> 'group', ''), offer ->> 'name') = (bound.api_group, bound.resource) LIMIT 1),
            -- v1alpha1 has only the schemas' names, which kcp requires to be <prefix>.<resource>.<group>.
            (SELECT offer FROM jsonb_array_elements_text(kcpedia_store.as_array(e.doc #> '{spec,latestResourceSchemas}')) offer
             WHERE substr(offer, strpos(offer, '.') + 1) = bound.resource || '.' || coalesce(nullif(bound.api_group, ''), 'core') LIMIT 1))
        FROM kcpedia_store.exports e WHERE (e.cluster, e.name) = (o.export_cluster, o.export_name) LIMIT 1
    ) AS wanted_schema,
    ARRAY(SELECT jsonb_array_elements_text(kcpedia_store.as_array(item -> 'storageVersions'))) AS storage_versions,
    o.export_cluster, o.export_path, o.export_name
FROM kcpedia_store.referrers o, jsonb_array_elements(kcpedia_store.as_array(o.doc #> '{status,boundResources}')) item,
    LATERAL (SELECT coalesce(item ->> 'group', ''), item ->> 'resource') bound (api_group, resource)
WHERE (o.api_group, o.resource) = ('apis.kcp.io', 'apibindings') AND jsonb_typeof(item) = 'object';

-- kcp pairs an answer with a claim by group, resource and identity, and any acceptance counts. A v1alpha1 claim
-- has no verbs, and stands for all.
CREATE VIEW kcpedia.permission_claims AS
SELECT o.cluster, o.path, o.name AS binding, coalesce(claim ->> 'group', '') AS api_group, claim ->> 'resource' AS resource,
    coalesce(lower(reply.answer ->> 'state'), 'unanswered') AS state,
    ARRAY(SELECT jsonb_array_elements_text(kcpedia_store.as_array(coalesce(claim -> 'verbs', '["*"]')))) AS verbs,
    ARRAY(SELECT jsonb_array_elements_text(kcpedia_store.as_array(coalesce(reply.answer -> 'verbs', '["*"]')))
          WHERE reply.answer ->> 'state' = 'Accepted') AS accepted_verbs,
    o.export_cluster, o.export_path, o.export_name
FROM kcpedia_store.referrers o
CROSS JOIN jsonb_array_elements(kcpedia_store.as_array(o.doc #> '{status,exportPermissionClaims}')) claim
LEFT JOIN LATERAL (
    SELECT answer FROM jsonb_array_elements(kcpedia_store.as_array(o.doc #> '{spec,permissionClaims}')) answer
    WHERE answer ->> 'state' IN ('Accepted', 'Rejected') AND answer ->> 'resource' = claim ->> 'resource'
        AND coalesce(answer ->> 'group', '') = coalesce(claim ->> 'group', '')
        AND coalesce(answer ->> 'identityHash', '') = coalesce(claim ->> 'identityHash', '')
    ORDER BY answer ->> 'state' LIMIT 1
) reply ON true
WHERE (o.api_group, o.resource) = ('apis.kcp.io', 'apibindings') AND jsonb_typeof(claim) = 'object';

CREATE VIEW kcpedia.filtered_slices AS
SELECT s.cluster, s.path, s.name, slice.export_cluster, s.export_path, s.export_name, slice.selector,
    CASE WHEN kcpedia_store.is_selector(slice.selector) THEN (
        SELECT coalesce(sum((
            SELECT count(*) FROM kcpedia_store.objects o
            WHERE (o.res, o.cluster) = (bound.res, bound.cluster) AND o.preferred
                AND (o.export_cluster, o.export_name) = (slice.export_cluster, s.export_name)
                AND kcpedia_store.as_map(o.labels) @> slice.labels
                AND (slice.expressions = '[]' OR NOT EXISTS (
                    SELECT FROM jsonb_array_elements(slice.expressions) e
                    WHERE (e ->> 'operator' IN ('In', 'Exists')) <> coalesce(
                        CASE WHEN e ->> 'operator' IN ('In', 'NotIn') THEN e -> 'values' ? (o.labels ->> (e ->> 'key'))
                             ELSE o.labels ? (e ->> 'key') END, false))))), 0)::bigint
        FROM (
            SELECT DISTINCT r.id, a.cluster FROM kcpedia_store.apis a JOIN kcpedia_store.resources r USING (api_group, resource)
            WHERE (a.export_cluster, a.export_name) = (slice.export_cluster, s.export_name)
        ) bound (res, cluster)
    ) END AS matching_objects,
    EXISTS (SELECT FROM kcpedia_store.exports e WHERE (e.cluster, e.name) = (slice.export_cluster, s.export_name)) AS export_exists
FROM kcpedia_store.referrers s
-- OFFSET 0 has these worked out once for a slice, and not for each object.
CROSS JOIN LATERAL (
    SELECT s.export_cluster, coalesce(nullif(s.doc #> '{spec,objectSelector}', 'null'), '{}') AS selector,
        kcpedia_store.as_map(s.doc #> '{spec,objectSelector,matchLabels}') AS labels,
        kcpedia_store.as_array(s.doc #> '{spec,objectSelector,matchExpressions}') AS expressions
    OFFSET 0
) slice
WHERE (s.api_group, s.resource) = ('filteredvw.kcp.io', 'filteredapiexportendpointslices');

-- Here and in states, the branches of the union have no conditions of their own. That lets the planner join
-- to each through its indexes.
CREATE VIEW kcpedia.changes AS
-- An object may arrive before its workspace's path is known. A filter by path must still find its addition.
SELECT c.cluster, coalesce(w.path, c.path) AS path, r.api_group, r.version, r.resource, c.namespace, c.name, c.revision, c.changed_at,
    CASE WHEN c.deletion THEN 'deleted'
         WHEN replaced.rev_to IS NOT NULL THEN 'modified'
         -- The object is new only to this version, which has become the preferred one.
         WHEN EXISTS (
             SELECT FROM kcpedia_store.resources other JOIN kcpedia_store.history h ON h.res = other.id
             WHERE (other.api_group, other.resource) = (r.api_group, r.resource) AND other.id <> r.id
                 AND (h.cluster, h.namespace, h.name, h.uid) = (c.cluster, c.namespace, c.name, c.uid)
                 AND h.preferred AND NOT h.deleted AND h.rev < c.revision
             OFFSET 0) THEN 'modified'
         ELSE 'added' END AS change,
    kcpedia_store.as_served(b.doc, c.rev, c.path) AS object, c.uid
FROM (
    SELECT res, cluster, namespace, name, path, uid, preferred, rev, body, rev AS revision, changed_at, false AS deletion, true AS happened
    FROM kcpedia_store.objects
    UNION ALL
    SELECT res, cluster, namespace, name, path, uid, preferred, rev, body, rev, changed_at, false, true FROM kcpedia_store.history
    UNION ALL
    SELECT res, cluster, namespace, name, path, uid, preferred, rev, body, rev_to, ended_at, true, deleted FROM kcpedia_store.history
) c
JOIN kcpedia_store.resources r ON r.id = c.res
LEFT JOIN kcpedia_store.workspaces w ON w.cluster = c.cluster
LEFT JOIN kcpedia_store.history replaced ON replaced.rev_to = c.revision
LEFT JOIN kcpedia_store.bodies b ON b.id = c.body
-- "+ 0" keeps the planner from taking this bound, which most rows pass, for a narrow one.
WHERE c.happened AND c.preferred AND c.revision + 0 > (SELECT oldest FROM kcpedia_store.state);

CREATE VIEW kcpedia.kept_history AS
SELECT (SELECT c.changed_at FROM kcpedia_store.commits c WHERE c.rev >= s.oldest ORDER BY c.rev LIMIT 1) AS since,
    s.oldest AS oldest_revision, s.revision AS newest_revision
FROM kcpedia_store.state s;

-- It is STABLE so that it sees its caller's snapshot: what it finds kept cannot be trimmed under that query.
-- +goose StatementBegin
CREATE FUNCTION kcpedia.revision_at(moment timestamptz) RETURNS bigint
LANGUAGE plpgsql STABLE PARALLEL SAFE SECURITY DEFINER SET search_path = pg_catalog, pg_temp COST 1000 AS $$
DECLARE
    kept     kcpedia.kept_history := (SELECT k FROM kcpedia.kept_history k);
    revision bigint := (SELECT rev FROM kcpedia_store.commits WHERE changed_at <= moment ORDER BY changed_at DESC, rev DESC LIMIT 1);
BEGIN
    IF revision >= kept.oldest_revision AND moment <= clock_timestamp() THEN
        RETURN revision;
    END IF;
    RAISE invalid_parameter_value USING
        MESSAGE = format('the time %s is outside the kept history, which runs from %s until now', coalesce(moment::text, 'NULL'), kept.since),
        HINT = 'The syncer''s --history-retention sets how much is kept.';
END $$;
-- +goose StatementEnd
REVOKE EXECUTE ON FUNCTION kcpedia.revision_at FROM PUBLIC;

-- Every stored state, with the columns of kcpedia.objects. Each holds from its revision until before rev_to.
CREATE VIEW kcpedia_store.states AS
SELECT o.cluster, o.path, r.api_group, r.version, r.resource, b.doc ->> 'kind' AS kind, o.shard, o.namespace, o.name, o.uid,
    kcpedia_store.as_map(o.labels) AS labels, o.created_at, o.deleting_since,
    ARRAY(SELECT jsonb_array_elements_text(kcpedia_store.as_array(b.doc #> '{metadata,finalizers}'))) AS finalizers,
    o.rev AS revision, kcpedia_store.as_served(b.doc, o.rev, o.path) AS object,
    nullif(o.export_cluster, '') AS export_cluster, nullif(o.export_name, '') AS export_name, o.rev_to
FROM (
    SELECT res, cluster, namespace, name, path, shard, uid, labels, created_at, deleting_since, export_cluster, export_name,
        preferred, size, body, rev, 9223372036854775807 AS rev_to
    FROM kcpedia_store.objects
    UNION ALL
    SELECT res, cluster, namespace, name, path, shard, uid, labels, created_at, deleting_since, export_cluster, export_name,
        preferred, size, body, rev, rev_to
    FROM kcpedia_store.history
) o
JOIN kcpedia_store.resources r ON r.id = o.res
LEFT JOIN kcpedia_store.bodies b ON b.id = o.body
WHERE o.preferred AND o.size > 0 AND o.body > 0 AND o.rev > 0;

-- This runs with its caller's rights, because only then can the planner push the caller's filters into it.
-- +goose StatementBegin
CREATE FUNCTION kcpedia.objects_at(moment timestamptz) RETURNS SETOF kcpedia.objects LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
    SELECT s.cluster, s.path, s.api_group, s.version, s.resource, s.kind, s.shard, s.namespace, s.name, s.uid, s.labels,
        s.created_at, s.deleting_since, s.finalizers, s.revision, s.object, s.export_cluster, s.export_name
    FROM kcpedia.revision_at(moment) snapshot (revision)
    JOIN kcpedia_store.states s ON s.revision + 0 <= snapshot.revision AND s.rev_to > snapshot.revision
    -- This is checked first, so that a bad time is an error even where no row would match.
    WHERE kcpedia.revision_at(moment) IS NOT NULL;
END;
-- +goose StatementEnd

CREATE VIEW kcpedia.sync_status AS
SELECT shard, r.api_group, r.version, r.resource, nullif(s.identity, '') AS identity,
    CASE WHEN l.name IS NULL THEN 'Stale' ELSE coalesce(s.phase, 'Listing') END AS phase,
    coalesce(s.objects, 0) AS objects, s.last_contact,
    CASE WHEN l.name IS NULL THEN 'no syncer is mirroring this shard' ELSE nullif(s.error, '') END AS error
FROM kcpedia_store.streams s
FULL JOIN kcpedia_store.shards known (shard) USING (shard)
LEFT JOIN kcpedia_store.resources r ON r.id = s.res
LEFT JOIN kcpedia_store.leases l ON l.name = shard AND l.renewed_at >= statement_timestamp() - interval '15 seconds';

COMMENT ON VIEW kcpedia.objects IS 'Every mirrored object, once, in the preferred version of its schema. Filter by resource where you can.';
COMMENT ON VIEW kcpedia.workspaces IS 'One row for each workspace that has a logical cluster.';
COMMENT ON VIEW kcpedia.api_bindings IS 'One row for each APIBinding, with its export and its health.';
COMMENT ON VIEW kcpedia.bound_resources IS 'One row for each resource that an APIBinding has bound.';
COMMENT ON VIEW kcpedia.permission_claims IS 'One row for each APIBinding and each permission that its export claims.';
COMMENT ON VIEW kcpedia.filtered_slices IS 'One row for each FilteredAPIExportEndpointSlice, with how much it matches.';
COMMENT ON VIEW kcpedia.conditions IS 'One row for each entry in the status.conditions of any object.';
COMMENT ON VIEW kcpedia.changes IS 'One row for each addition, modification and deletion in the kept history. See kept_history for its start.';
COMMENT ON VIEW kcpedia.kept_history IS 'One row, which says how far back changes and objects_at reach.';
COMMENT ON VIEW kcpedia.sync_status IS 'One row for each stream from kcp, or for a shard that has none. The other views are current only as far as these are Live.';
COMMENT ON FUNCTION kcpedia.objects_at IS 'The view objects as it was at a past time. A time outside the kept history is an error.';
COMMENT ON FUNCTION kcpedia.revision_at IS 'The revision that was the newest at a past time. A time outside the kept history is an error.';

-- A comment for '*' goes to that column in every view that has none of its own.
-- +goose StatementBegin
DO $$
DECLARE
    statement text;
BEGIN
    FOR statement IN
        SELECT DISTINCT ON (v.relname, a.attname) format('COMMENT ON COLUMN kcpedia.%I.%I IS %L', v.relname, a.attname, comments.comment)
        FROM (VALUES
            ('*', 'cluster', 'The name of the workspace''s logical cluster. Join on this: a path can be used again.'),
            ('*', 'path', 'The workspace''s path, such as root:acme:shop. While no parent Workspace is known, the cluster''s name.'),
            ('*', 'api_group', 'The API group. Empty for the core group.'),
            ('*', 'version', 'The API version that the workspace''s schema prefers.'),
            ('*', 'resource', 'The resource, in the lower-case plural, such as widgets.'),
            ('*', 'namespace', 'The object''s namespace. Empty if it is cluster-scoped.'),
            ('*', 'name', 'The object''s name. One of over 1,000 bytes is cut, and ends with a hash.'),
            ('*', 'uid', 'metadata.uid, which tells an object from an earlier one of the same name.'),
            ('*', 'shard', 'The shard that holds the workspace.'),
            ('*', 'created_at', 'When kcp created it: metadata.creationTimestamp.'),
            ('*', 'binding', 'The name of the APIBinding.'),
            ('*', 'export_cluster', 'The logical cluster of the APIExport. Null if it is named by a path at which there is no workspace.'),
            ('*', 'export_path', 'The path of the APIExport''s workspace, however the reference spells it.'),
            ('*', 'export_name', 'The name of the APIExport.'),
            ('objects', 'kind', 'The kind, such as Widget. A filter on resource is much faster than one on this.'),
            ('objects', 'labels', 'The labels, as a JSON object. Never null.'),
            ('objects', 'deleting_since', 'metadata.deletionTimestamp. Null unless the object is being deleted.'),
            ('objects', 'finalizers', 'metadata.finalizers. Never null.'),
            ('objects', 'revision', 'The revision of the object''s last change, which is its resourceVersion in kcpedia.'),
            ('objects', 'object', 'The whole object, as the apiserver serves it.'),
            ('objects', 'export_cluster', 'The logical cluster of the APIExport whose binding serves the object. Null if none does.'),
            ('objects', 'export_name', 'The name of the APIExport whose binding serves the object. Null if none does.'),
            ('workspaces', 'parent_path', 'The path of the parent. Null for root, a home workspace, or one whose parent is not yet known.'),
            ('workspaces', 'phase', 'The phase of the LogicalCluster, such as Initializing or Ready.'),
            ('workspaces', 'type', 'The WorkspaceType as <path>:<name>, such as root:universal.'),
            ('api_bindings', 'name', 'The name of the APIBinding.'),
            ('api_bindings', 'phase', 'Binding or Bound. Null until kcp has looked at the binding.'),
            ('api_bindings', 'healthy', 'Whether the binding is Bound and has no False condition. Ready alone misleads. Never null.'),
            ('api_bindings', 'reason', 'The reason of the condition that has been False the longest, or NotBound if none is False. Null if healthy.'),
            ('api_bindings', 'since', 'When that condition turned False. For NotBound, the creation time. If healthy, the last change of any condition.'),
            ('api_bindings', 'message', 'The message of the condition that gives the reason.'),
            ('bound_resources', 'schema', 'The APIResourceSchema that the workspace serves now.'),
            ('bound_resources', 'wanted_schema', 'The APIResourceSchema that the export offers now. Null if the export is gone or has dropped the resource.'),
            ('bound_resources', 'storage_versions', 'Every version in which the workspace may have stored objects. Empty for virtual storage.'),
            ('permission_claims', 'resource', 'The claimed resource, in the lower-case plural.'),
            ('permission_claims', 'state', 'The consumer''s answer: accepted, rejected or unanswered.'),
            ('permission_claims', 'verbs', 'The verbs that the export asks for. {*} for all, as always in v1alpha1.'),
            ('permission_claims', 'accepted_verbs', 'The verbs that the consumer''s acceptance lists. Empty unless accepted.'),
            ('filtered_slices', 'name', 'The name of the slice.'),
            ('filtered_slices', 'selector', 'spec.objectSelector, a label selector. {} matches all.'),
            ('filtered_slices', 'matching_objects', 'How many of the export''s mirrored objects, in all workspaces, match the selector. Null if the selector is invalid.'),
            ('filtered_slices', 'export_exists', 'Whether the APIExport that the slice names exists.'),
            ('conditions', 'type', 'The type of the condition, such as Ready.'),
            ('conditions', 'status', 'True, False or Unknown, as text.'),
            ('conditions', 'reason', 'The reason, for machines.'),
            ('conditions', 'message', 'The reason, for people.'),
            ('conditions', 'since', 'lastTransitionTime. Null if it is missing or is not an RFC 3339 time.'),
            ('changes', 'path', 'The path that the workspace had at the time.'),
            ('changes', 'revision', 'The revision of the change. Revisions are unique and in order, with gaps.'),
            ('changes', 'changed_at', 'When kcpedia stored the change, by the database''s clock.'),
            ('changes', 'change', 'added, modified or deleted. An object is added when it is first mirrored.'),
            ('changes', 'object', 'The whole object after the change or, if it was deleted, its last stored state.'),
            ('kept_history', 'since', 'The earliest time that objects_at accepts. The view changes has every change after it.'),
            ('kept_history', 'oldest_revision', 'The revision at that time.'),
            ('kept_history', 'newest_revision', 'The revision now.'),
            ('sync_status', 'shard', 'The shard that the stream reads.'),
            ('sync_status', 'version', 'The API version that the stream reads. Each served version has its own stream.'),
            ('sync_status', 'resource', 'The resource that the stream reads. Null for a shard with no streams.'),
            ('sync_status', 'identity', 'The identity hash of the resource''s APIExport. Null if it has none.'),
            ('sync_status', 'phase', 'Listing, Live, or Stale once the stream has been failing or without a syncer for 15 seconds.'),
            ('sync_status', 'objects', 'How many objects the stream has stored.'),
            ('sync_status', 'last_contact', 'When kcp last answered.'),
            ('sync_status', 'error', 'The last error, or null.')
        ) comments (view_name, column_name, comment)
        JOIN pg_class v ON v.relnamespace = 'kcpedia'::regnamespace AND v.relkind = 'v' AND comments.view_name IN ('*', v.relname)
        JOIN pg_attribute a ON a.attrelid = v.oid AND a.attname = comments.column_name
        ORDER BY v.relname, a.attname, comments.view_name = '*'
    LOOP
        EXECUTE statement;
    END LOOP;
END $$;
-- +goose StatementEnd

UPDATE kcpedia_store.state SET format = 2;
