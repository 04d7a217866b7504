-- Creates a login role for the apiserver, which can read kcpedia's tables and cannot write them.
--
-- Run it as an administrator in kcpedia's database. It can be run again.
-- An administrator who is no superuser needs CREATEROLE, and is made a member of the syncer's role in order to act for it.
--
--     psql "$ADMIN_DSN" -f deploy/sql/apiserver.sql -c '\password kcpedia_apiserver'
--
-- -v role=NAME names the role. Before a syncer has first started, also give its role as -v syncer=NAME.

\set ON_ERROR_STOP on
\if :{?role}
\else
    \set role kcpedia_apiserver
\endif
\if :{?syncer}
\else
    \set syncer ''
\endif

BEGIN;
SET LOCAL search_path = pg_catalog;
-- Citus needs this to grant on several kinds of table at once. Without Citus it does nothing.
SET LOCAL citus.multi_shard_modify_mode = sequential;
SELECT current_database() AS database,
    coalesce((SELECT pg_get_userbyid(relowner) FROM pg_class WHERE relname = 'state' AND relnamespace = to_regnamespace('kcpedia_store')),
        :'syncer') AS syncer \gset
SET LOCAL kcpedia.login = :'role';
SET LOCAL kcpedia.syncer = :'syncer';

DO $$
DECLARE
    login  text := current_setting('kcpedia.login');
    syncer text := current_setting('kcpedia.syncer');
BEGIN
    IF syncer = '' THEN
        RAISE 'the database "%" has no kcpedia tables: start a syncer on it first, or give its role as -v syncer=NAME', current_database();
    END IF;
    IF NOT pg_has_role(syncer, 'USAGE') THEN
        EXECUTE format('GRANT %I TO CURRENT_USER', syncer);
    END IF;
    IF NOT EXISTS (SELECT FROM pg_roles WHERE rolname = login) THEN
        EXECUTE format('CREATE ROLE %I LOGIN', login);
    END IF;
    IF pg_has_role(login, syncer, 'MEMBER') THEN
        RAISE 'the role "%" can write kcpedia''s tables: give the apiserver a role of its own', login;
    END IF;
    IF to_regnamespace('kcpedia_store') IS NULL THEN
        EXECUTE format('CREATE SCHEMA kcpedia_store AUTHORIZATION %I', syncer);
    END IF;
END $$;

GRANT CONNECT ON DATABASE :"database" TO :"role";
GRANT USAGE ON SCHEMA kcpedia_store TO :"role";
GRANT SELECT ON ALL TABLES IN SCHEMA kcpedia_store TO :"role";
GRANT EXECUTE ON ALL FUNCTIONS IN SCHEMA kcpedia_store TO :"role";
-- What the syncer has yet to create, now or in a later release.
ALTER DEFAULT PRIVILEGES FOR ROLE :"syncer" IN SCHEMA kcpedia_store GRANT SELECT ON TABLES TO :"role";
ALTER DEFAULT PRIVILEGES FOR ROLE :"syncer" IN SCHEMA kcpedia_store GRANT EXECUTE ON FUNCTIONS TO :"role";
COMMIT;
