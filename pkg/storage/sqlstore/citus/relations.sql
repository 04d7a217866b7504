-- The view relations, in the way that views.sql explains.

-- An object's references. Citus sends no union of queries without a table to a worker, but it does send a function.
CREATE FUNCTION kcpedia_store.mentioned(owners jsonb, refs jsonb, api_group text, resource text, path text, namespace text, bindings text[])
RETURNS TABLE (type text, to_api_group text, to_resource text, to_kind text, to_workspace text, to_path text, to_namespace text, to_name text, to_uid text)
LANGUAGE sql IMMUTABLE PARALLEL SAFE ROWS 2
BEGIN ATOMIC
    SELECT 'owner', coalesce(substring(ref ->> 'apiVersion' FROM '^([^/]*)/'), ''), NULL, ref ->> 'kind', NULL, NULL, NULL, ref ->> 'name', nullif(ref ->> 'uid', '')
    FROM jsonb_array_elements(kcpedia_store.as_array(owners)) ref
    WHERE ref ->> 'kind' <> ''
    UNION
    SELECT ref ->> 'type', ref ->> 'group', ref ->> 'resource', ref ->> 'kind', ref ->> 'workspace', ref ->> 'path',
        nullif(ref ->> 'namespace', namespace), ref ->> 'name', ref ->> 'uid'
    FROM jsonb_array_elements(refs) ref
    UNION
    SELECT 'parent', api_group, resource, NULL, substring(path FROM '^(.*):'), NULL, NULL, substring(path FROM ':([^:]*)$'), NULL
    WHERE (api_group, resource) = ('tenancy.kcp.io', 'workspaces')
    UNION ALL
    SELECT 'served-by', 'apis.kcp.io', 'apibindings', 'APIBinding', NULL, NULL, '', binding, NULL FROM unnest(bindings) binding;
END;
GRANT EXECUTE ON FUNCTION kcpedia_store.mentioned TO PUBLIC;

CREATE OR REPLACE VIEW kcpedia_store.clusters AS
SELECT o.cluster, o.path, o.created_at
FROM kcpedia_store.published o
JOIN kcpedia_store.resources r ON r.id = o.res AND (r.api_group, r.resource) = ('core.kcp.io', 'logicalclusters')
WHERE o.preferred AND o.namespace = '';

CREATE OR REPLACE VIEW kcpedia.relations AS
-- Each different reference that names a workspace. Many objects share few of them.
WITH distant AS MATERIALIZED (
    SELECT DISTINCT m.to_workspace, m.to_resource, m.to_kind, coalesce(m.to_namespace, o.namespace) AS to_namespace, m.to_name, m.to_uid
    FROM kcpedia_store.published o
    JOIN kcpedia_store.resources r ON r.id = o.res
    CROSS JOIN kcpedia_store.mentioned(NULL, o.refs, r.api_group, r.resource, o.path, o.namespace, NULL) m
    WHERE o.preferred AND m.to_workspace IS NOT NULL AND (o.refs IS NOT NULL OR (r.api_group, r.resource) = ('tenancy.kcp.io', 'workspaces'))
), heads AS MATERIALIZED (
    SELECT DISTINCT ON (cluster) cluster, path FROM kcpedia_store.clusters WHERE cluster IN (SELECT split_part(to_workspace, ':', 1) FROM distant)
), spelled AS MATERIALIZED (
    SELECT to_workspace, heads.cluster AS head,
        coalesce(heads.path, split_part(to_workspace, ':', 1)) || substr(to_workspace, length(split_part(to_workspace, ':', 1)) + 1) AS path
    FROM (SELECT DISTINCT to_workspace FROM distant) named LEFT JOIN heads ON heads.cluster = split_part(to_workspace, ':', 1)
), newest AS MATERIALIZED (
    SELECT DISTINCT ON (s.to_workspace) s.to_workspace, c.cluster
    FROM spelled s
    JOIN kcpedia_store.paths p ON left(p.path, 500) = left(s.path, 500) AND p.path = s.path
    JOIN kcpedia_store.clusters c ON (c.cluster, c.path) = (p.cluster, p.path)
    WHERE strpos(s.to_workspace, ':') > 0
    ORDER BY s.to_workspace, c.created_at DESC, c.cluster DESC
), places AS MATERIALIZED (
    SELECT to_workspace, CASE WHEN s.head = to_workspace THEN s.head ELSE newest.cluster END AS cluster, s.path
    FROM spelled s LEFT JOIN newest USING (to_workspace)
), wanted AS MATERIALIZED (
    SELECT DISTINCT p.cluster, r.id AS res, r.api_group, r.resource,
        CASE WHEN NOT s.namespaced THEN '' ELSE d.to_namespace END AS namespace, d.to_name, d.to_uid
    FROM distant d
    JOIN places p USING (to_workspace)
    JOIN kcpedia_store.apis a ON a.cluster IN ('', p.cluster)
    JOIN kcpedia_store.stored_schemas s ON s.id = a.schema_id AND (a.resource = d.to_resource OR s.kind = d.to_kind)
    JOIN kcpedia_store.resources r ON (r.api_group, r.resource) = (a.api_group, s.resource)
), found AS MATERIALIZED (
    SELECT DISTINCT w.cluster, w.api_group, w.resource, w.namespace, w.to_name, coalesce(w.to_uid, '') AS to_uid
    FROM wanted w
    JOIN kcpedia_store.published t ON (t.res, t.cluster, t.namespace, t.name) = (w.res, w.cluster, w.namespace, w.to_name)
    WHERE t.preferred AND t.uid = coalesce(w.to_uid, t.uid)
    UNION
    SELECT w.cluster, w.api_group, w.resource, w.namespace, w.to_name, coalesce(w.to_uid, '')
    FROM wanted w
    JOIN kcpedia_store.published t ON (t.res, t.cluster, t.namespace) = (w.res, w.cluster, w.namespace)
    JOIN kcpedia_store.bodies b ON b.id = t.body AND b.cluster = t.cluster
    WHERE octet_length(w.to_name) > 1000 AND t.preferred AND t.uid = coalesce(w.to_uid, t.uid) AND b.doc #>> '{metadata,name}' = w.to_name
)
SELECT m.type, m.cluster, m.path, m.api_group, m.resource, m.namespace, m.name, m.to_cluster, m.to_path,
    coalesce(kind.api_group, m.to_api_group) AS to_api_group, coalesce(kind.resource, m.to_resource) AS to_resource, coalesce(kind.kind, m.to_kind) AS to_kind,
    CASE WHEN NOT kind.namespaced THEN '' ELSE m.to_namespace END AS to_namespace, m.to_name, m.to_uid,
    kind.resource IS NOT NULL
        AND NOT (m.type = 'grants' AND (m.to_name ^@ 'system:' OR m.to_name IN ('cluster-admin', 'admin', 'edit', 'view')))
        AND CASE WHEN m.distant THEN found.cluster IS NULL ELSE NOT EXISTS (
            SELECT FROM kcpedia_store.resources r JOIN kcpedia_store.published t ON t.res = r.id
            WHERE (r.api_group, r.resource) = (kind.api_group, kind.resource) AND t.cluster = m.cluster
                AND t.namespace = CASE WHEN NOT kind.namespaced THEN '' ELSE m.to_namespace END AND t.preferred AND t.uid = coalesce(m.to_uid, t.uid)
                AND t.name = m.to_name
        ) AND NOT (octet_length(m.to_name) > 1000 AND EXISTS (
            SELECT FROM kcpedia_store.resources r JOIN kcpedia_store.published t ON t.res = r.id
            JOIN kcpedia_store.bodies b ON b.id = t.body AND b.cluster = t.cluster
            WHERE (r.api_group, r.resource) = (kind.api_group, kind.resource) AND t.cluster = m.cluster
                AND t.namespace = CASE WHEN NOT kind.namespaced THEN '' ELSE m.to_namespace END AND t.preferred AND t.uid = coalesce(m.to_uid, t.uid)
                AND b.doc #>> '{metadata,name}' = m.to_name
        )) END AS missing
FROM (
    SELECT m.type COLLATE "default", o.cluster, o.path, o.api_group, o.resource, o.namespace, o.name, m.to_workspace IS NOT NULL AS distant,
        CASE WHEN m.to_workspace IS NULL THEN o.cluster ELSE p.cluster END AS to_cluster,
        CASE WHEN m.to_workspace IS NULL THEN o.path WHEN p.cluster IS NULL THEN coalesce(m.to_path, p.path) ELSE p.path END AS to_path,
        m.to_api_group COLLATE "default", m.to_resource COLLATE "default", m.to_kind COLLATE "default",
        coalesce(m.to_namespace, o.namespace) AS to_namespace, m.to_name COLLATE "C", m.to_uid COLLATE "default"
    FROM (
        SELECT o.cluster, o.path, o.api_group, o.resource, o.namespace, o.name, o.owners, o.refs, CASE WHEN o.export_name <> '' THEN ARRAY(
            SELECT b.name FROM kcpedia_store.published b
            JOIN kcpedia_store.resources binding ON binding.id = b.res AND (binding.api_group, binding.resource) = ('apis.kcp.io', 'apibindings')
            WHERE b.preferred AND (b.cluster, b.target_workspace, b.target_name) = (o.cluster, o.export_cluster, o.export_name)
                AND b.refs @> jsonb_build_array(jsonb_build_object('type', 'serves', 'group', o.api_group, 'resource', o.resource))) END AS bindings
        FROM kcpedia_store.present o
        WHERE o.owners IS NOT NULL OR o.refs IS NOT NULL OR o.export_name <> '' OR (o.api_group, o.resource) = ('tenancy.kcp.io', 'workspaces')
    ) o
    CROSS JOIN kcpedia_store.mentioned(o.owners, o.refs, o.api_group, o.resource, o.path, o.namespace, o.bindings) m
    LEFT JOIN places p ON p.to_workspace = m.to_workspace
    WHERE m.to_name <> ''
) m
LEFT JOIN LATERAL (
    SELECT a.api_group, s.resource, s.kind, s.namespaced
    FROM kcpedia_store.apis a JOIN kcpedia_store.stored_schemas s ON s.id = a.schema_id
    WHERE m.type <> 'served-by'
        AND a.cluster IN ('', coalesce(m.to_cluster, 'root')) AND (a.cluster <> '' OR coalesce(m.to_cluster, '') NOT LIKE 'k8s:%')
        AND (a.api_group = m.to_api_group OR m.type = 'copy-of' AND a.export_name <> '') AND (a.resource = m.to_resource OR s.kind = m.to_kind)
    ORDER BY a.api_group <> m.to_api_group, a.cluster, a.resource LIMIT 1
) kind ON true
LEFT JOIN found ON (found.cluster, found.api_group, found.resource, found.namespace, found.to_name, found.to_uid)
    = (m.to_cluster, kind.api_group, kind.resource, CASE WHEN NOT kind.namespaced THEN '' ELSE m.to_namespace END, m.to_name, coalesce(m.to_uid, ''));

DROP VIEW kcpedia_store.mentions;
