-- A worker is asked for the tables behind a view, and checks the caller's rights and not those of the view's owner.
-- So whoever may read every state of every object, as deploy/sql/analyst.sql allows, now needs those tables too.
DO $$
DECLARE
    reader regrole;
BEGIN
    FOR reader IN
        SELECT grantee FROM pg_class, aclexplode(relacl)
        WHERE oid = 'kcpedia_store.states'::regclass AND privilege_type = 'SELECT' AND grantee NOT IN (0, relowner)
    LOOP
        EXECUTE format('GRANT USAGE ON SCHEMA kcpedia_store TO %s', reader);
        EXECUTE format('GRANT SELECT ON kcpedia_store.objects, kcpedia_store.history, kcpedia_store.bodies, kcpedia_store.resources, '
            'kcpedia_store.workspaces, kcpedia_store.paths, kcpedia_store.apis, kcpedia_store.stored_schemas TO %s', reader);
    END LOOP;
END $$;
