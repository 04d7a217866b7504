-- +goose Up

-- Who wrote each state. A row from an older release has no manager, and counts as kcp's doing.
ALTER TABLE kcpedia_store.objects
    ADD manager      text COLLATE "C" NOT NULL DEFAULT '',
    ADD manager_ties text COLLATE "C" NOT NULL DEFAULT '',  -- all that wrote in the newest second, if several did
    ADD by_mirror    boolean          NOT NULL DEFAULT false; -- kcpedia began this state, and kcp changed nothing
ALTER TABLE kcpedia_store.history
    ADD manager         text COLLATE "C" NOT NULL DEFAULT '',
    ADD manager_ties    text COLLATE "C" NOT NULL DEFAULT '',
    ADD by_mirror       boolean          NOT NULL DEFAULT false,
    ADD ended_by_mirror boolean          NOT NULL DEFAULT false; -- kcpedia deleted an object that kcp still has

-- For searching changes. "- 0" and the predicates, which hold for every row, keep other queries off them.
CREATE INDEX objects_by_cluster ON kcpedia_store.objects (cluster, (rev - 0)) WHERE rev - 0 > 0;
CREATE INDEX history_by_cluster ON kcpedia_store.history (cluster, (rev - 0)) WHERE rev - 0 > 0;
CREATE INDEX history_deletions ON kcpedia_store.history (rev_to) WHERE deleted;
CREATE INDEX history_deletions_by_cluster ON kcpedia_store.history (cluster, (rev_to - 0)) WHERE deleted AND rev_to - 0 > 0;

-- The rule of the package internal/changed, which a test holds it to.
-- +goose StatementBegin
CREATE FUNCTION kcpedia.changed_paths(old_value jsonb, new_value jsonb, prefix text DEFAULT '', depth integer DEFAULT 0) RETURNS text[]
LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE STRICT SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    paths text[] := '{}';
    path  text;
    field record;
BEGIN
    FOR field IN
        SELECT key, o.value AS old, n.value AS new FROM jsonb_each(old_value) o FULL JOIN jsonb_each(new_value) n USING (key)
        WHERE o.value IS DISTINCT FROM n.value ORDER BY key COLLATE "C"
    LOOP
        path := prefix || CASE WHEN field.key !~ '^[A-Za-z0-9_/-]+$' THEN '[''' || regexp_replace(field.key, '([''\\])', '\\\1', 'g') || ''']'
                               WHEN prefix = '' THEN field.key ELSE '.' || field.key END;
        CONTINUE WHEN path IN ('metadata.resourceVersion', 'metadata.generation', 'metadata.annotations[''kcpedia.io/source-resource-version'']');
        paths := paths || CASE WHEN jsonb_typeof(field.old) = 'object' AND jsonb_typeof(field.new) = 'object' AND depth < 15
                               THEN kcpedia.changed_paths(field.old, field.new, path, depth + 1) ELSE ARRAY[path] END;
        IF depth > 0 AND cardinality(paths) > 50 THEN
            RETURN ARRAY[prefix];
        END IF;
    END LOOP;
    RETURN paths;
END $$;
-- +goose StatementEnd
GRANT EXECUTE ON FUNCTION kcpedia.changed_paths TO PUBLIC;

-- The branches of the union have no conditions of their own. That lets the planner join to each through its indexes.
CREATE OR REPLACE VIEW kcpedia.changes AS
-- An object may arrive before its workspace's path is known. A filter by path must still find its addition.
SELECT c.cluster, coalesce(w.path, c.path) AS path, r.api_group, r.version, r.resource, c.namespace, c.name, c.revision, c.changed_at,
    CASE WHEN c.deletion THEN 'deleted' WHEN replaced.rev_to IS NOT NULL OR converted.holds THEN 'modified' ELSE 'added' END AS change,
    kcpedia_store.as_served(b.doc, c.rev, c.path) AS object, c.uid,
    kcpedia_store.as_served(old.doc, replaced.rev, replaced.path) AS old_object,
    kcpedia.changed_paths(kcpedia_store.as_served(old.doc, replaced.rev, replaced.path), kcpedia_store.as_served(b.doc, c.rev, c.path)) AS paths,
    CASE WHEN c.body = c.revision THEN nullif(c.manager, '') END AS manager,
    CASE WHEN c.by_mirror OR NOT c.deletion AND (c.body <> c.rev OR replaced.rev_to IS NULL AND converted.holds) THEN 'Mirror' ELSE 'Source' END AS cause
FROM (
    SELECT res, cluster, namespace, name, path, uid, preferred, rev, body, rev AS revision, changed_at, false AS deletion, true AS happened,
        manager, by_mirror
    FROM kcpedia_store.objects
    UNION ALL
    SELECT res, cluster, namespace, name, path, uid, preferred, rev, body, rev, changed_at, false, true, manager, by_mirror FROM kcpedia_store.history
    UNION ALL
    SELECT res, cluster, namespace, name, path, uid, preferred, rev, body, rev_to, ended_at, true, deleted, manager, ended_by_mirror FROM kcpedia_store.history
) c
JOIN kcpedia_store.resource_bounds r ON r.res = c.res
LEFT JOIN kcpedia_store.workspaces w ON w.cluster = c.cluster
LEFT JOIN kcpedia_store.history replaced ON replaced.rev_to = c.revision
LEFT JOIN kcpedia_store.bodies b ON b.id = c.body
LEFT JOIN kcpedia_store.bodies old ON old.id = replaced.body AND NOT c.deletion
-- The object is new only to this version, which has become the preferred one.
CROSS JOIN LATERAL (SELECT EXISTS (
    SELECT FROM kcpedia_store.resources other JOIN kcpedia_store.history h ON h.res = other.id
    WHERE (other.api_group, other.resource) = (r.api_group, r.resource) AND other.id <> r.res
        AND (h.cluster, h.namespace, h.name, h.uid) = (c.cluster, c.namespace, c.name, c.uid)
        AND h.preferred AND NOT h.deleted AND h.rev < c.revision
    OFFSET 0)) converted (holds)
-- "+ 0" keeps the planner from taking this bound, which most rows pass, for a narrow one.
WHERE c.happened AND c.preferred AND c.revision + 0 > r.oldest
    -- This one needs no join, so it is tested before a caller's function is given the row.
    AND c.revision + 0 > (SELECT coalesce(earliest, oldest) FROM kcpedia_store.state);

COMMENT ON COLUMN kcpedia.changes.old_object IS 'The whole object before a modification. Null for any other change.';
COMMENT ON COLUMN kcpedia.changes.paths IS 'The fields that a modification changed, such as {spec.size}. Null for any other change.';
COMMENT ON COLUMN kcpedia.changes.manager IS 'The manager of the newest entry of managedFields. Null if there was none, for a deletion, and if the content stayed the same.';
COMMENT ON COLUMN kcpedia.changes.cause IS 'Source if the change was made in kcp. Mirror if it was kcpedia''s doing, as when a resource is no longer selected.';
COMMENT ON FUNCTION kcpedia.changed_paths IS 'The fields in which two objects differ. Give only the first two arguments.';
