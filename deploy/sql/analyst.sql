-- Creates a login role that can read the views in the schema kcpedia, and neither read nor write the tables.
-- The views show every workspace: they know nothing of kcp's access control.
-- On Citus the role can also read the tables that hold the objects, because the workers require that.
--
-- Run it as an administrator in kcpedia's database, once a syncer has started there. It can be run again.
-- An administrator who is no superuser needs CREATEROLE, and is made a member of the syncer's role in order to act for it.
--
--     psql "$ADMIN_DSN" -f deploy/sql/analyst.sql -c '\password kcpedia_analyst'
--
-- -v role=NAME names the role, and -v timeout=2min sets its statement timeout.

\set ON_ERROR_STOP on
\if :{?role}
\else
    \set role kcpedia_analyst
\endif
\if :{?timeout}
\else
    \set timeout 30s
\endif

BEGIN;
SET LOCAL search_path = pg_catalog;
-- Citus needs this to grant on several kinds of table at once. Without Citus it does nothing.
SET LOCAL citus.multi_shard_modify_mode = sequential;
SET LOCAL kcpedia.login = :'role';

DO $$
DECLARE
    login  text := current_setting('kcpedia.login');
    syncer text := (SELECT pg_get_userbyid(relowner) FROM pg_class WHERE relname = 'objects' AND relnamespace = to_regnamespace('kcpedia'));
    distributed boolean;
BEGIN
    IF syncer IS NULL THEN
        RAISE 'the database "%" has no kcpedia views: start a syncer on it first', current_database();
    END IF;
    IF NOT pg_has_role(syncer, 'USAGE') THEN
        EXECUTE format('GRANT %I TO CURRENT_USER', syncer);
    END IF;
    IF NOT EXISTS (SELECT FROM pg_roles WHERE rolname = login) THEN
        EXECUTE format('CREATE ROLE %I LOGIN', login);
    END IF;
    -- An older release has no such column.
    distributed := (SELECT (to_jsonb(state) -> 'distributed')::boolean FROM kcpedia_store.state) IS TRUE;
    IF has_table_privilege(login, 'kcpedia_store.objects', 'INSERT, UPDATE, DELETE, TRUNCATE')
        OR has_table_privilege(login, CASE WHEN distributed THEN 'kcpedia_store.state' ELSE 'kcpedia_store.objects' END, 'SELECT') THEN
        RAISE 'the role "%" has rights to kcpedia''s tables: give the analyst a role of its own', login;
    END IF;
    -- A worker of Citus checks the caller's own rights to the tables behind a view.
    IF distributed THEN
        EXECUTE format('GRANT USAGE ON SCHEMA kcpedia_store TO %I', login);
        EXECUTE format('GRANT SELECT ON kcpedia_store.objects, kcpedia_store.history, kcpedia_store.bodies, kcpedia_store.resources, '
            'kcpedia_store.workspaces, kcpedia_store.paths, kcpedia_store.apis, kcpedia_store.stored_schemas TO %I', login);
    END IF;
END $$;

SELECT current_database() AS database, pg_get_userbyid(relowner) AS owner FROM pg_class WHERE oid = 'kcpedia.objects'::regclass \gset

GRANT CONNECT ON DATABASE :"database" TO :"role";
GRANT USAGE ON SCHEMA kcpedia TO :"role";
GRANT SELECT ON ALL TABLES IN SCHEMA kcpedia TO :"role";
GRANT EXECUTE ON ALL FUNCTIONS IN SCHEMA kcpedia TO :"role";
-- objects_at reads this view. With no USAGE on its schema, the role cannot name it.
GRANT SELECT ON kcpedia_store.states TO :"role";
-- What a later release adds.
ALTER DEFAULT PRIVILEGES FOR ROLE :"owner" IN SCHEMA kcpedia GRANT SELECT ON TABLES TO :"role";
ALTER DEFAULT PRIVILEGES FOR ROLE :"owner" IN SCHEMA kcpedia GRANT EXECUTE ON FUNCTIONS TO :"role";

ALTER ROLE :"role" IN DATABASE :"database" SET statement_timeout = :'timeout';
-- An open transaction holds vacuum back, which slows the syncer.
ALTER ROLE :"role" IN DATABASE :"database" SET idle_in_transaction_session_timeout = '1min';
ALTER ROLE :"role" IN DATABASE :"database" SET default_transaction_read_only = on;
ALTER ROLE :"role" IN DATABASE :"database" SET search_path = kcpedia;
-- The planner expects 100 elements in every JSON array, and would compile queries that are in fact small.
ALTER ROLE :"role" IN DATABASE :"database" SET jit = off;
COMMIT;
