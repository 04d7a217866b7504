-- +goose Up

-- An object's references, but for those that other columns hold: its owners, its export and its path. It is null
-- for most objects. A row from an older release gains it together with its health.
ALTER TABLE kcpedia_store.objects ADD refs jsonb;
ALTER TABLE kcpedia_store.history ADD refs jsonb;

-- An ordinary object is in neither index. An export's name, as a tenant writes it, may be too long for an entry.
CREATE INDEX objects_with_references ON kcpedia_store.objects (res, cluster, namespace, name) WHERE refs IS NOT NULL;
CREATE INDEX objects_by_target ON kcpedia_store.objects (res, substr(target_name, 1, 200), cluster, namespace, name) WHERE target_name <> '';

-- Each reference as its object has it. Those to a binding are not here, since they take no looking up by name.
CREATE VIEW kcpedia_store.mentions AS
SELECT r.api_group, r.resource, o.cluster, o.path, o.namespace, o.name, m.*
FROM kcpedia_store.objects o
JOIN kcpedia_store.resources r ON r.id = o.res
CROSS JOIN LATERAL (
    SELECT 'owner', coalesce(substring(ref ->> 'apiVersion' FROM '^([^/]*)/'), ''), NULL, ref ->> 'kind', NULL, NULL, NULL, ref ->> 'name', nullif(ref ->> 'uid', '')
    FROM jsonb_array_elements(kcpedia_store.as_array(o.owners)) ref
    WHERE ref ->> 'kind' <> ''
    UNION
    SELECT ref ->> 'type', ref ->> 'group', ref ->> 'resource', ref ->> 'kind', ref ->> 'workspace', ref ->> 'path',
        nullif(ref ->> 'namespace', o.namespace), ref ->> 'name', ref ->> 'uid'
    FROM jsonb_array_elements(o.refs) ref
    UNION
    SELECT 'parent', r.api_group, r.resource, NULL, substring(o.path FROM '^(.*):'), NULL, NULL, substring(o.path FROM ':([^:]*)$'), NULL
    WHERE (r.api_group, r.resource) = ('tenancy.kcp.io', 'workspaces')
) m (type, to_api_group, to_resource, to_kind, to_workspace, to_path, to_namespace, to_name, to_uid)
WHERE o.preferred AND o.rev > 0 AND m.to_name <> ''
    AND (o.owners IS NOT NULL OR o.refs IS NOT NULL OR (r.api_group, r.resource) = ('tenancy.kcp.io', 'workspaces'));

-- Each workspace, for looking one up by its cluster's name.
CREATE VIEW kcpedia_store.clusters AS
SELECT o.cluster, o.path, o.created_at
FROM kcpedia_store.objects o
JOIN kcpedia_store.resources r ON r.id = o.res AND (r.api_group, r.resource) = ('core.kcp.io', 'logicalclusters')
WHERE o.preferred AND o.namespace = '';

CREATE VIEW kcpedia.relations AS
SELECT m.type, m.cluster, m.path, m.api_group, m.resource, m.namespace, m.name,
    place.cluster AS to_cluster, coalesce(place.path, m.to_path, spelled.path) AS to_path,
    coalesce(kind.api_group, m.to_api_group) AS to_api_group, coalesce(kind.resource, m.to_resource) AS to_resource, coalesce(kind.kind, m.to_kind) AS to_kind,
    target.namespace AS to_namespace, m.to_name, m.to_uid,
    kind.resource IS NOT NULL
        -- Each shard defines these roles for all of its workspaces, and they are not mirrored.
        AND NOT (m.type = 'grants' AND (m.to_name ^@ 'system:' OR m.to_name IN ('cluster-admin', 'admin', 'edit', 'view')))
        AND NOT EXISTS (
            SELECT FROM kcpedia_store.resources r, LATERAL (
                SELECT FROM kcpedia_store.objects t
                WHERE (t.res, t.cluster, t.namespace) = (r.id, place.cluster, target.namespace) AND t.preferred AND t.uid = coalesce(m.to_uid, t.uid)
                    AND t.name = m.to_name
                UNION ALL
                -- A long name is cut in a key.
                SELECT FROM kcpedia_store.objects t JOIN kcpedia_store.bodies b ON b.id = t.body
                WHERE octet_length(m.to_name) > 1000
                    AND (t.res, t.cluster, t.namespace) = (r.id, place.cluster, target.namespace) AND t.preferred AND t.uid = coalesce(m.to_uid, t.uid)
                    AND b.doc #>> '{metadata,name}' = m.to_name
                OFFSET 0) t
            WHERE (r.api_group, r.resource) = (kind.api_group, kind.resource)) AS missing
FROM kcpedia_store.mentions m
-- As in kcp, a path may start with any cluster's name, and of two workspaces at one path the newer counts.
CROSS JOIN LATERAL (
    SELECT coalesce((SELECT c.path FROM kcpedia_store.clusters c WHERE c.cluster = head LIMIT 1), head) || substr(m.to_workspace, length(head) + 1)
    FROM split_part(m.to_workspace, ':', 1) head
    OFFSET 0
) spelled (path)
LEFT JOIN LATERAL (
    SELECT m.cluster, m.path WHERE m.to_workspace IS NULL
    UNION ALL
    SELECT c.cluster, c.path FROM kcpedia_store.clusters c WHERE c.cluster = m.to_workspace
    UNION ALL
    (SELECT c.cluster, c.path FROM kcpedia_store.paths p JOIN kcpedia_store.clusters c USING (cluster, path)
     WHERE strpos(m.to_workspace, ':') > 0 AND left(p.path, 500) = left(spelled.path, 500) AND p.path = spelled.path
     ORDER BY c.created_at DESC, c.cluster DESC LIMIT 1)
    LIMIT 1
) place (cluster, path) ON true
-- A workspace that is gone counts as serving what root does. A plain cluster serves only its own APIs, and
-- the origin of a copy may be bound under another group.
LEFT JOIN LATERAL (
    SELECT a.api_group, s.resource, s.kind, s.namespaced
    FROM kcpedia_store.apis a JOIN kcpedia_store.stored_schemas s ON s.id = a.schema_id
    WHERE a.cluster IN ('', coalesce(place.cluster, 'root')) AND (a.cluster <> '' OR coalesce(place.cluster, '') NOT LIKE 'k8s:%')
        AND (a.api_group = m.to_api_group OR m.type = 'copy-of' AND a.export_name <> '') AND (a.resource = m.to_resource OR s.kind = m.to_kind)
    ORDER BY a.api_group <> m.to_api_group, a.cluster, a.resource LIMIT 1
) kind ON true
CROSS JOIN LATERAL (SELECT CASE WHEN NOT kind.namespaced THEN '' ELSE coalesce(m.to_namespace, m.namespace) END) target (namespace)
UNION ALL
SELECT 'served-by', o.cluster, o.path, r.api_group, r.resource, o.namespace, o.name,
    b.cluster, b.path, 'apis.kcp.io', 'apibindings', 'APIBinding', '', b.name, NULL, false
FROM kcpedia_store.objects b
JOIN kcpedia_store.resources binding ON binding.id = b.res AND (binding.api_group, binding.resource) = ('apis.kcp.io', 'apibindings')
CROSS JOIN jsonb_array_elements(b.refs) ref
JOIN kcpedia_store.resources r ON ref ->> 'type' = 'serves' AND (r.api_group, r.resource) = (ref ->> 'group', ref ->> 'resource')
JOIN kcpedia_store.objects o ON (o.res, o.cluster, o.export_cluster, o.export_name) = (r.id, b.cluster, b.target_workspace, b.target_name)
WHERE b.preferred AND o.preferred AND o.export_name <> '';

COMMENT ON VIEW kcpedia.relations IS 'One row for each reference, from the object that has it to the object that it depends on.';
DO $$
DECLARE
    described record;
BEGIN
    FOR described IN SELECT * FROM (VALUES
        ('type', 'What the reference means: owner, binds, served-by, exports, selects, parent, type, grants, references or copy-of.'),
        ('cluster', 'The logical cluster of the object that has the reference.'),
        ('path', 'The path of that object''s workspace.'),
        ('api_group', 'That object''s API group. Empty for the core group.'),
        ('resource', 'That object''s resource, in the lower-case plural.'),
        ('namespace', 'That object''s namespace. Empty if it is cluster-scoped.'),
        ('name', 'That object''s name.'),
        ('to_cluster', 'The target''s logical cluster. Null if its workspace does not exist.'),
        ('to_path', 'The path of the target''s workspace, however the reference spells it.'),
        ('to_api_group', 'The target''s API group. Empty for the core group.'),
        ('to_resource', 'The target''s resource. Null if the reference gives a kind that is not mirrored in that workspace.'),
        ('to_kind', 'The target''s kind. Null if the reference gives a resource that is not mirrored in that workspace.'),
        ('to_namespace', 'The target''s namespace. Empty if it is cluster-scoped.'),
        ('to_name', 'The target''s name.'),
        ('to_uid', 'The UID that an owner reference requires of its target. Null for other types.'),
        ('missing', 'Whether the target is of a mirrored kind and does not exist. Never null.')
    ) comments (name, comment) LOOP
        EXECUTE format('COMMENT ON COLUMN kcpedia.relations.%I IS %L', described.name, described.comment);
    END LOOP;
END $$;
