-- Moves the tables to the workers. A table that is not named here stays on the coordinator, and so does everything
-- that each commit writes.
DO $$
DECLARE
    -- All the rows of one logical cluster are on one worker, which can join them by itself.
    spread constant regclass[] := '{kcpedia_store.objects, kcpedia_store.history, kcpedia_store.bodies, kcpedia_store.superseded_copies}';
    -- Every node has these in full.
    copied constant regclass[] := '{kcpedia_store.resources, kcpedia_store.workspaces, kcpedia_store.paths, kcpedia_store.cluster_origins,
        kcpedia_store.parent_candidates, kcpedia_store.apis, kcpedia_store.stored_schemas}';
    moved    regclass;
    helper   regprocedure;
    key      record;
    rebuilds text[] := '{}';
    rebuild  text;
BEGIN
    EXECUTE format('LOCK TABLE %s IN ACCESS EXCLUSIVE MODE', array_to_string(spread || copied, ', '));

    -- These functions read no table.
    FOR helper IN
        SELECT oid FROM pg_proc WHERE pronamespace IN ('kcpedia_store'::regnamespace, 'kcpedia'::regnamespace)
            AND provolatile <> 'v' AND NOT prosecdef AND NOT proretset ORDER BY oid
    LOOP
        PERFORM create_distributed_function(helper);
    END LOOP;

    -- Citus wants the cluster in every unique index. As the last column, it leaves an index good for what it was good for.
    FOR key IN
        SELECT i.indrelid::regclass AS owner, i.indexrelid::regclass AS index, c.conname AS name,
            regexp_replace(coalesce(pg_get_constraintdef(c.oid), pg_get_indexdef(i.indexrelid)), '\)', ', cluster)') AS definition
        FROM pg_index i
        JOIN pg_attribute a ON a.attrelid = i.indrelid AND a.attname = 'cluster'
        LEFT JOIN pg_constraint c ON c.conindid = i.indexrelid
        WHERE i.indrelid = ANY (spread) AND i.indisunique AND a.attnum <> ALL (i.indkey)
    LOOP
        IF key.name IS NULL THEN
            EXECUTE format('DROP INDEX %s', key.index);
            rebuilds := rebuilds || key.definition;
        ELSE
            EXECUTE format('ALTER TABLE %s DROP CONSTRAINT %I', key.owner, key.name);
            rebuilds := rebuilds || format('ALTER TABLE %s ADD CONSTRAINT %I %s', key.owner, key.name, key.definition);
        END IF;
    END LOOP;

    -- Citus would replace a table that refers to one which it has copied, and make the views of that table anew.
    FOR key IN
        SELECT conrelid::regclass AS owner, conname AS name, pg_get_constraintdef(oid) AS definition
        FROM pg_constraint WHERE contype = 'f' AND conrelid = ANY (copied)
    LOOP
        EXECUTE format('ALTER TABLE %s DROP CONSTRAINT %I', key.owner, key.name);
        rebuilds := rebuilds || format('ALTER TABLE %s ADD CONSTRAINT %I %s', key.owner, key.name, key.definition);
    END LOOP;

    FOREACH moved IN ARRAY copied LOOP
        PERFORM create_reference_table(moved);
    END LOOP;
    FOREACH moved IN ARRAY spread LOOP
        PERFORM create_distributed_table(moved, 'cluster', colocate_with => CASE moved WHEN spread[1] THEN 'none' ELSE spread[1]::text END);
    END LOOP;
    FOREACH moved IN ARRAY spread || copied LOOP
        PERFORM truncate_local_data_after_distributing_table(moved);
    END LOOP;
    FOREACH rebuild IN ARRAY rebuilds LOOP
        EXECUTE rebuild;
    END LOOP;
    EXECUTE format('ANALYZE %s', array_to_string(spread, ', '));
END $$;

-- A worker cannot read them.
TRUNCATE kcpedia_store.summaries, kcpedia_store.label_counts, kcpedia_store.label_changes;
UPDATE kcpedia_store.summarized SET through = 0, merged = 0;

UPDATE kcpedia_store.state SET distributed = true;
