--
-- PostgreSQL database dump
--


-- Dumped from database version 15.18 (Debian 15.18-0+deb12u1)
-- Dumped by pg_dump version 15.18 (Debian 15.18-0+deb12u1)

SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

--
-- Name: kcpedia; Type: SCHEMA; Schema: -; Owner: -
--

CREATE SCHEMA kcpedia;


--
-- Name: SCHEMA kcpedia; Type: COMMENT; Schema: -; Owner: -
--

COMMENT ON SCHEMA kcpedia IS 'Read-only views of every workspace of a kcp.';


--
-- Name: kcpedia_store; Type: SCHEMA; Schema: -; Owner: -
--

CREATE SCHEMA kcpedia_store;


--
-- Name: changed_paths(jsonb, jsonb, text, integer); Type: FUNCTION; Schema: kcpedia; Owner: -
--

CREATE FUNCTION kcpedia.changed_paths(old_value jsonb, new_value jsonb, prefix text DEFAULT ''::text, depth integer DEFAULT 0) RETURNS text[]
    LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $_$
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
END $_$;


--
-- Name: FUNCTION changed_paths(old_value jsonb, new_value jsonb, prefix text, depth integer); Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON FUNCTION kcpedia.changed_paths(old_value jsonb, new_value jsonb, prefix text, depth integer) IS 'The fields in which two objects differ. Give only the first two arguments.';


--
-- Name: revision_at(timestamp with time zone); Type: FUNCTION; Schema: kcpedia; Owner: -
--

CREATE FUNCTION kcpedia.revision_at(moment timestamp with time zone) RETURNS bigint
    LANGUAGE plpgsql STABLE SECURITY DEFINER COST 1000 PARALLEL SAFE
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
DECLARE
    kept     kcpedia.kept_history := (SELECT k FROM kcpedia.kept_history k);
    revision bigint := (SELECT rev FROM kcpedia_store.commits WHERE changed_at <= moment ORDER BY changed_at DESC, rev DESC LIMIT 1);
BEGIN
    IF revision >= kept.oldest_revision AND moment <= clock_timestamp() THEN
        RETURN revision;
    END IF;
    RAISE invalid_parameter_value USING
        MESSAGE = format('the time %s is outside the kept history, which runs from %s until now', coalesce(moment::text, 'NULL'), kept.since),
        HINT = CASE WHEN revision < kept.oldest_revision AND EXISTS (SELECT FROM kcpedia_store.history_bounds)
            THEN 'Some resources are kept for longer: see kept_resource_history, and ask for one with resource_at.'
            ELSE 'The syncer''s --history-retention sets how much is kept.' END;
END $$;


--
-- Name: FUNCTION revision_at(moment timestamp with time zone); Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON FUNCTION kcpedia.revision_at(moment timestamp with time zone) IS 'The revision that was the newest at a past time. A time outside the kept history is an error.';


--
-- Name: as_array(jsonb); Type: FUNCTION; Schema: kcpedia_store; Owner: -
--

CREATE FUNCTION kcpedia_store.as_array(value jsonb) RETURNS jsonb
    LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN CASE jsonb_typeof(value) WHEN 'array'::text THEN value ELSE '[]'::jsonb END;


--
-- Name: as_map(jsonb); Type: FUNCTION; Schema: kcpedia_store; Owner: -
--

CREATE FUNCTION kcpedia_store.as_map(value jsonb) RETURNS jsonb
    LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN CASE jsonb_typeof(value) WHEN 'object'::text THEN value ELSE '{}'::jsonb END;


--
-- Name: as_served(jsonb, bigint, text); Type: FUNCTION; Schema: kcpedia_store; Owner: -
--

CREATE FUNCTION kcpedia_store.as_served(doc jsonb, rev bigint, path text) RETURNS jsonb
    LANGUAGE sql STABLE PARALLEL SAFE
    RETURN jsonb_set(jsonb_set(doc, '{metadata,resourceVersion}'::text[], to_jsonb((rev)::text)), '{metadata,annotations,kcpedia.io/path}'::text[], to_jsonb(path));


SET default_tablespace = '';

SET default_table_access_method = heap;

--
-- Name: bodies; Type: TABLE; Schema: kcpedia_store; Owner: -
--

CREATE TABLE kcpedia_store.bodies (
    id bigint NOT NULL,
    res bigint NOT NULL,
    cluster text NOT NULL COLLATE pg_catalog."C",
    namespace text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    body bytea NOT NULL,
    doc jsonb NOT NULL
)
WITH (vacuum_truncate=off, toast.vacuum_truncate=off);
ALTER TABLE ONLY kcpedia_store.bodies ALTER COLUMN body SET STATISTICS 0;
ALTER TABLE ONLY kcpedia_store.bodies ALTER COLUMN body SET STORAGE MAIN;
ALTER TABLE ONLY kcpedia_store.bodies ALTER COLUMN body SET COMPRESSION lz4;
ALTER TABLE ONLY kcpedia_store.bodies ALTER COLUMN doc SET STATISTICS 0;
ALTER TABLE ONLY kcpedia_store.bodies ALTER COLUMN doc SET STORAGE MAIN;
ALTER TABLE ONLY kcpedia_store.bodies ALTER COLUMN doc SET COMPRESSION lz4;


--
-- Name: objects; Type: TABLE; Schema: kcpedia_store; Owner: -
--

CREATE TABLE kcpedia_store.objects (
    res bigint NOT NULL,
    rev bigint NOT NULL,
    body bigint NOT NULL,
    stream bigint NOT NULL,
    created_at timestamp with time zone NOT NULL,
    changed_at timestamp with time zone NOT NULL,
    deleting_since timestamp with time zone,
    size integer NOT NULL,
    preferred boolean NOT NULL,
    cluster text NOT NULL COLLATE pg_catalog."C",
    namespace text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    labels jsonb,
    path text NOT NULL COLLATE pg_catalog."C",
    shard text NOT NULL COLLATE pg_catalog."C",
    export_cluster text NOT NULL COLLATE pg_catalog."C",
    export_name text NOT NULL COLLATE pg_catalog."C",
    target_workspace text NOT NULL COLLATE pg_catalog."C",
    target_name text NOT NULL COLLATE pg_catalog."C",
    uid text NOT NULL COLLATE pg_catalog."C",
    digest bytea NOT NULL,
    owners jsonb,
    terms bigint[] NOT NULL,
    health text DEFAULT ''::text NOT NULL COLLATE pg_catalog."C",
    health_reason text DEFAULT ''::text NOT NULL COLLATE pg_catalog."C",
    health_since timestamp with time zone,
    manager text DEFAULT ''::text NOT NULL COLLATE pg_catalog."C",
    manager_ties text DEFAULT ''::text NOT NULL COLLATE pg_catalog."C",
    by_mirror boolean DEFAULT false NOT NULL,
    refs jsonb
)
WITH (autovacuum_vacuum_scale_factor='0.05', vacuum_truncate=off, toast.vacuum_truncate=off);


--
-- Name: resources; Type: TABLE; Schema: kcpedia_store; Owner: -
--

CREATE TABLE kcpedia_store.resources (
    id bigint NOT NULL,
    api_group text NOT NULL,
    version text NOT NULL,
    resource text NOT NULL,
    rewritten bigint DEFAULT 0 NOT NULL
)
WITH (vacuum_truncate=off, toast.vacuum_truncate=off);


--
-- Name: present; Type: VIEW; Schema: kcpedia_store; Owner: -
--

CREATE VIEW kcpedia_store.present AS
 SELECT r.api_group,
    r.version,
    r.resource,
    o.cluster,
    o.namespace,
    o.name,
    o.path,
    o.shard,
    o.uid,
    o.labels,
    o.rev,
    o.created_at,
    o.deleting_since,
    o.export_cluster,
    o.export_name,
    o.target_workspace,
    o.target_name,
    b.doc,
    o.health,
    o.health_reason,
    o.health_since
   FROM ((kcpedia_store.objects o
     JOIN kcpedia_store.resources r ON ((r.id = o.res)))
     LEFT JOIN kcpedia_store.bodies b ON ((b.id = o.body)))
  WHERE (o.preferred AND (o.size > 0) AND (o.body > 0) AND (o.rev > 0));


--
-- Name: objects; Type: VIEW; Schema: kcpedia; Owner: -
--

CREATE VIEW kcpedia.objects AS
 SELECT present.cluster,
    present.path,
    present.api_group,
    present.version,
    present.resource,
    (present.doc ->> 'kind'::text) AS kind,
    present.shard,
    present.namespace,
    present.name,
    present.uid,
    kcpedia_store.as_map(present.labels) AS labels,
    present.created_at,
    present.deleting_since,
    ARRAY( SELECT jsonb_array_elements_text(kcpedia_store.as_array((present.doc #> '{metadata,finalizers}'::text[]))) AS jsonb_array_elements_text) AS finalizers,
    present.rev AS revision,
    kcpedia_store.as_served(present.doc, present.rev, present.path) AS object,
    NULLIF(present.export_cluster, ''::text) AS export_cluster,
    NULLIF(present.export_name, ''::text) AS export_name,
    present.health,
    NULLIF(present.health_reason, ''::text) AS health_reason,
    present.health_since
   FROM kcpedia_store.present;


--
-- Name: VIEW objects; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON VIEW kcpedia.objects IS 'Every mirrored object, once, in the preferred version of its schema. Filter by resource where you can.';


--
-- Name: COLUMN objects.cluster; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.objects.cluster IS 'The name of the workspace''s logical cluster. Join on this: a path can be used again.';


--
-- Name: COLUMN objects.path; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.objects.path IS 'The workspace''s path, such as root:acme:shop. While no parent Workspace is known, the cluster''s name.';


--
-- Name: COLUMN objects.api_group; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.objects.api_group IS 'The API group. Empty for the core group.';


--
-- Name: COLUMN objects.version; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.objects.version IS 'The API version that the workspace''s schema prefers.';


--
-- Name: COLUMN objects.resource; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.objects.resource IS 'The resource, in the lower-case plural, such as widgets.';


--
-- Name: COLUMN objects.kind; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.objects.kind IS 'The kind, such as Widget. A filter on resource is much faster than one on this.';


--
-- Name: COLUMN objects.shard; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.objects.shard IS 'The shard that holds the workspace.';


--
-- Name: COLUMN objects.namespace; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.objects.namespace IS 'The object''s namespace. Empty if it is cluster-scoped.';


--
-- Name: COLUMN objects.name; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.objects.name IS 'The object''s name. One of over 1,000 bytes is cut, and ends with a hash.';


--
-- Name: COLUMN objects.uid; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.objects.uid IS 'metadata.uid, which tells an object from an earlier one of the same name.';


--
-- Name: COLUMN objects.labels; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.objects.labels IS 'The labels, as a JSON object. Never null.';


--
-- Name: COLUMN objects.created_at; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.objects.created_at IS 'When kcp created it: metadata.creationTimestamp.';


--
-- Name: COLUMN objects.deleting_since; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.objects.deleting_since IS 'metadata.deletionTimestamp. Null unless the object is being deleted.';


--
-- Name: COLUMN objects.finalizers; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.objects.finalizers IS 'metadata.finalizers. Never null.';


--
-- Name: COLUMN objects.revision; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.objects.revision IS 'The revision of the object''s last change, which is its resourceVersion in kcpedia.';


--
-- Name: COLUMN objects.object; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.objects.object IS 'The whole object, as the apiserver serves it.';


--
-- Name: COLUMN objects.export_cluster; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.objects.export_cluster IS 'The logical cluster of the APIExport whose binding serves the object. Null if none does.';


--
-- Name: COLUMN objects.export_name; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.objects.export_name IS 'The name of the APIExport whose binding serves the object. Null if none does.';


--
-- Name: COLUMN objects.health; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.objects.health IS 'Healthy, Progressing, Unhealthy or Terminating. Empty just after an upgrade, until a syncer has worked it out.';


--
-- Name: COLUMN objects.health_reason; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.objects.health_reason IS 'Why the object is not Healthy, usually a condition''s reason. Null if it is.';


--
-- Name: COLUMN objects.health_since; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.objects.health_since IS 'When the object came to have this health. Null if it does not say.';


--
-- Name: history; Type: TABLE; Schema: kcpedia_store; Owner: -
--

CREATE TABLE kcpedia_store.history (
    res bigint NOT NULL,
    rev bigint NOT NULL,
    body bigint NOT NULL,
    stream bigint NOT NULL,
    created_at timestamp with time zone NOT NULL,
    changed_at timestamp with time zone NOT NULL,
    deleting_since timestamp with time zone,
    size integer NOT NULL,
    preferred boolean NOT NULL,
    cluster text NOT NULL COLLATE pg_catalog."C",
    namespace text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    labels jsonb,
    path text NOT NULL COLLATE pg_catalog."C",
    shard text NOT NULL COLLATE pg_catalog."C",
    export_cluster text NOT NULL COLLATE pg_catalog."C",
    export_name text NOT NULL COLLATE pg_catalog."C",
    target_workspace text NOT NULL COLLATE pg_catalog."C",
    target_name text NOT NULL COLLATE pg_catalog."C",
    uid text NOT NULL COLLATE pg_catalog."C",
    digest bytea NOT NULL,
    owners jsonb,
    rev_to bigint NOT NULL,
    ended_at timestamp with time zone NOT NULL,
    deleted boolean NOT NULL,
    last_body boolean NOT NULL,
    health text DEFAULT ''::text NOT NULL COLLATE pg_catalog."C",
    health_reason text DEFAULT ''::text NOT NULL COLLATE pg_catalog."C",
    health_since timestamp with time zone,
    manager text DEFAULT ''::text NOT NULL COLLATE pg_catalog."C",
    manager_ties text DEFAULT ''::text NOT NULL COLLATE pg_catalog."C",
    by_mirror boolean DEFAULT false NOT NULL,
    ended_by_mirror boolean DEFAULT false NOT NULL,
    refs jsonb
)
WITH (vacuum_truncate=off, toast.vacuum_truncate=off);


--
-- Name: states; Type: VIEW; Schema: kcpedia_store; Owner: -
--

CREATE VIEW kcpedia_store.states AS
 SELECT o.cluster,
    o.path,
    r.api_group,
    r.version,
    r.resource,
    (b.doc ->> 'kind'::text) AS kind,
    o.shard,
    o.namespace,
    o.name,
    o.uid,
    kcpedia_store.as_map(o.labels) AS labels,
    o.created_at,
    o.deleting_since,
    ARRAY( SELECT jsonb_array_elements_text(kcpedia_store.as_array((b.doc #> '{metadata,finalizers}'::text[]))) AS jsonb_array_elements_text) AS finalizers,
    o.rev AS revision,
    kcpedia_store.as_served(b.doc, o.rev, o.path) AS object,
    NULLIF(o.export_cluster, ''::text) AS export_cluster,
    NULLIF(o.export_name, ''::text) AS export_name,
    o.rev_to,
    o.health,
    NULLIF(o.health_reason, ''::text) AS health_reason,
    o.health_since
   FROM ((( SELECT objects.res,
            objects.cluster,
            objects.namespace,
            objects.name,
            objects.path,
            objects.shard,
            objects.uid,
            objects.labels,
            objects.created_at,
            objects.deleting_since,
            objects.export_cluster,
            objects.export_name,
            objects.preferred,
            objects.size,
            objects.body,
            objects.rev,
            '9223372036854775807'::bigint AS rev_to,
            objects.health,
            objects.health_reason,
            objects.health_since
           FROM kcpedia_store.objects
        UNION ALL
         SELECT history.res,
            history.cluster,
            history.namespace,
            history.name,
            history.path,
            history.shard,
            history.uid,
            history.labels,
            history.created_at,
            history.deleting_since,
            history.export_cluster,
            history.export_name,
            history.preferred,
            history.size,
            history.body,
            history.rev,
            history.rev_to,
            history.health,
            history.health_reason,
            history.health_since
           FROM kcpedia_store.history) o
     JOIN kcpedia_store.resources r ON ((r.id = o.res)))
     LEFT JOIN kcpedia_store.bodies b ON ((b.id = o.body)))
  WHERE (o.preferred AND (o.size > 0) AND (o.body > 0) AND (o.rev > 0));


--
-- Name: objects_at(timestamp with time zone); Type: FUNCTION; Schema: kcpedia; Owner: -
--

CREATE FUNCTION kcpedia.objects_at(moment timestamp with time zone) RETURNS SETOF kcpedia.objects
    LANGUAGE sql STABLE PARALLEL SAFE
    BEGIN ATOMIC
 SELECT s.cluster,
     s.path,
     s.api_group,
     s.version,
     s.resource,
     s.kind,
     s.shard,
     s.namespace,
     s.name,
     s.uid,
     s.labels,
     s.created_at,
     s.deleting_since,
     s.finalizers,
     s.revision,
     s.object,
     s.export_cluster,
     s.export_name,
     s.health,
     s.health_reason,
     s.health_since
    FROM (kcpedia.revision_at(objects_at.moment) snapshot(revision)
      JOIN kcpedia_store.states s ON ((((s.revision + 0) <= snapshot.revision) AND (s.rev_to > snapshot.revision))))
   WHERE (kcpedia.revision_at(objects_at.moment) IS NOT NULL);
END;


--
-- Name: FUNCTION objects_at(moment timestamp with time zone); Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON FUNCTION kcpedia.objects_at(moment timestamp with time zone) IS 'The view objects as it was at a past time. A time outside the kept history is an error.';


--
-- Name: resource_revision_at(timestamp with time zone, text, text); Type: FUNCTION; Schema: kcpedia; Owner: -
--

CREATE FUNCTION kcpedia.resource_revision_at(moment timestamp with time zone, api_group text, resource text) RETURNS bigint
    LANGUAGE plpgsql STABLE SECURITY DEFINER COST 1000 PARALLEL SAFE
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $_$
DECLARE
    kept     kcpedia.kept_resource_history := (SELECT k FROM kcpedia.kept_resource_history k WHERE k.api_group = $2 AND k.resource = $3);
    revision bigint := (SELECT rev FROM kcpedia_store.commits WHERE changed_at <= moment ORDER BY changed_at DESC, rev DESC LIMIT 1);
BEGIN
    IF kept.resource IS NULL THEN
        RAISE invalid_parameter_value USING
            MESSAGE = format('no resource %L of the API group %L has been mirrored', resource, api_group),
            HINT = 'The view kept_resource_history lists those that have.';
    ELSIF revision >= kept.oldest_revision AND moment <= clock_timestamp() THEN
        RETURN revision;
    END IF;
    RAISE invalid_parameter_value USING
        MESSAGE = format('the time %s is outside the kept history of %s, which runs from %s until now', coalesce(moment::text, 'NULL'), resource, kept.since),
        HINT = 'A rule''s historyRetention, or else the syncer''s --history-retention, sets how much is kept.';
END $_$;


--
-- Name: FUNCTION resource_revision_at(moment timestamp with time zone, api_group text, resource text); Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON FUNCTION kcpedia.resource_revision_at(moment timestamp with time zone, api_group text, resource text) IS 'The revision that was the newest at a past time. A time outside that resource''s kept history is an error.';


--
-- Name: resource_at(timestamp with time zone, text, text); Type: FUNCTION; Schema: kcpedia; Owner: -
--

CREATE FUNCTION kcpedia.resource_at(moment timestamp with time zone, api_group text, resource text) RETURNS SETOF kcpedia.objects
    LANGUAGE sql STABLE PARALLEL SAFE
    BEGIN ATOMIC
 SELECT s.cluster,
     s.path,
     s.api_group,
     s.version,
     s.resource,
     s.kind,
     s.shard,
     s.namespace,
     s.name,
     s.uid,
     s.labels,
     s.created_at,
     s.deleting_since,
     s.finalizers,
     s.revision,
     s.object,
     s.export_cluster,
     s.export_name,
     s.health,
     s.health_reason,
     s.health_since
    FROM (kcpedia.resource_revision_at(resource_at.moment, resource_at.api_group, resource_at.resource) snapshot(revision)
      JOIN kcpedia_store.states s ON ((((s.revision + 0) <= snapshot.revision) AND (s.rev_to > snapshot.revision))))
   WHERE ((kcpedia.resource_revision_at(resource_at.moment, resource_at.api_group, resource_at.resource) IS NOT NULL) AND (s.api_group = resource_at.api_group) AND (s.resource = resource_at.resource));
END;


--
-- Name: FUNCTION resource_at(moment timestamp with time zone, api_group text, resource text); Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON FUNCTION kcpedia.resource_at(moment timestamp with time zone, api_group text, resource text) IS 'One resource of the view objects as it was at a past time. A time outside that resource''s kept history is an error.';


--
-- Name: seconds(jsonb); Type: FUNCTION; Schema: kcpedia_store; Owner: -
--

CREATE FUNCTION kcpedia_store.seconds(value jsonb) RETURNS numeric
    LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
    AS $_$
    SELECT CASE WHEN text ~ '^([1-9][0-9]{3})-(0[1-9]|1[0-2])-(0[1-9]|[12][0-9]|3[01])T([01][0-9]|2[0-3]):([0-5][0-9]):([0-5][0-9](?:\.[0-9]{1,9})?)(?:Z|([+-])([01][0-9]|2[0-3]):([0-5][0-9]))$' THEN
        (make_date(substr(text, 1, 4)::int, substr(text, 6, 2)::int, 1) - date '1970-01-01' + substr(text, 9, 2)::int - 1) * 86400::numeric
        + substr(text, 12, 2)::int * 3600 + substr(text, 15, 2)::int * 60
        + CASE WHEN right(text, 1) = 'Z' THEN left(substr(text, 18), -1)::numeric
          ELSE left(substr(text, 18), -6)::numeric
              - (left(right(text, 6), 1) || '1')::int * (left(right(text, 5), 2)::int * 3600 + right(text, 2)::int * 60)
          END
    END
    FROM (SELECT value #>> '{}' AS text) string
$_$;


--
-- Name: as_time(jsonb); Type: FUNCTION; Schema: kcpedia_store; Owner: -
--

CREATE FUNCTION kcpedia_store.as_time(value jsonb) RETURNS timestamp with time zone
    LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN to_timestamp((kcpedia_store.seconds(value))::double precision);


--
-- Name: await_turn(bigint, timestamp with time zone); Type: FUNCTION; Schema: kcpedia_store; Owner: -
--

CREATE FUNCTION kcpedia_store.await_turn(after bigint, reserved_at timestamp with time zone) RETURNS timestamp with time zone
    LANGUAGE plpgsql
    AS $$
BEGIN
    PERFORM pg_advisory_xact_lock_shared(after);
    PERFORM FROM kcpedia_store.state FOR UPDATE;
    IF (SELECT revision > after OR changed_at > reserved_at OR distributed AND EXISTS (SELECT FROM kcpedia_store.unpublished WHERE rev > after)
        FROM kcpedia_store.state) THEN
        RAISE 'later revisions have been committed first' USING ERRCODE = 'KP002';
    END IF;
    RETURN clock_timestamp();
END $$;


--
-- Name: get_object(bigint, text, text, text); Type: FUNCTION; Schema: kcpedia_store; Owner: -
--

CREATE FUNCTION kcpedia_store.get_object(bigint, text, text, text) RETURNS TABLE(res bigint, cluster text, namespace text, name text, path text, export_cluster text, export_name text, preferred boolean, rev bigint, body bigint, size integer, shard text, target_workspace text, target_name text, stream bigint, content bytea)
    LANGUAGE plpgsql STABLE
    SET enable_seqscan TO 'off'
    SET plan_cache_mode TO 'force_generic_plan'
    AS $_$
BEGIN
    RETURN QUERY SELECT o.res, o.cluster, o.namespace, o.name, o.path, o.export_cluster, o.export_name, o.preferred,
        o.rev, o.body, o.size, o.shard, o.target_workspace, o.target_name, o.stream,
        (SELECT b.body FROM kcpedia_store.bodies b WHERE b.id = o.body)
    FROM kcpedia_store.objects o WHERE o.res = $1 AND o.cluster = $2 AND o.namespace = $3 AND o.name = $4;
END $_$;


--
-- Name: is_selector(jsonb); Type: FUNCTION; Schema: kcpedia_store; Owner: -
--

CREATE FUNCTION kcpedia_store.is_selector(selector jsonb) RETURNS boolean
    LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN ((jsonb_typeof(selector) = 'object'::text) AND (COALESCE(jsonb_typeof((selector -> 'matchLabels'::text)), 'null'::text) = ANY (ARRAY['object'::text, 'null'::text])) AND (COALESCE(jsonb_typeof((selector -> 'matchExpressions'::text)), 'null'::text) = ANY (ARRAY['array'::text, 'null'::text])) AND (NOT (EXISTS (SELECT FROM (SELECT to_jsonb(l.key) AS to_jsonb, 'In'::text AS "?column?", jsonb_build_array(l.value) AS jsonb_build_array FROM jsonb_each(kcpedia_store.as_map((is_selector.selector -> 'matchLabels'::text))) l(key, value) UNION ALL SELECT (e.value -> 'key'::text), (e.value ->> 'operator'::text), COALESCE(NULLIF((e.value -> 'values'::text), 'null'::jsonb), '[]'::jsonb) AS "coalesce" FROM jsonb_array_elements(kcpedia_store.as_array((is_selector.selector -> 'matchExpressions'::text))) e(value)) term(key, operator, operands) WHERE (((jsonb_typeof(term.key) = 'string'::text) AND ((term.key #>> '{}'::text[]) ~ '^([^/]{1,253}/)?[^/]{1,63}$'::text) AND ((term.key #>> '{}'::text[]) ~ '^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$'::text) AND CASE WHEN (term.operator = ANY (ARRAY['In'::text, 'NotIn'::text])) THEN (kcpedia_store.as_array(term.operands) <> '[]'::jsonb) WHEN (term.operator = ANY (ARRAY['Exists'::text, 'DoesNotExist'::text])) THEN (term.operands = '[]'::jsonb) ELSE NULL::boolean END AND (NOT (EXISTS (SELECT FROM jsonb_array_elements(kcpedia_store.as_array(term.operands)) operand(value) WHERE ((jsonb_typeof(operand.value) <> 'string'::text) OR ((operand.value #>> '{}'::text[]) !~ '^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$'::text)))))) IS NOT TRUE)))));


--
-- Name: require_leases(text[]); Type: FUNCTION; Schema: kcpedia_store; Owner: -
--

CREATE FUNCTION kcpedia_store.require_leases(tokens text[]) RETURNS void
    LANGUAGE plpgsql
    AS $$
BEGIN
    IF (SELECT count(*) FROM kcpedia_store.leases WHERE token = ANY (tokens) AND expires_at > clock_timestamp()) < cardinality(tokens) THEN
        RAISE 'a lease ended during the write' USING ERRCODE = 'KP001';
    END IF;
END $$;


--
-- Name: reserve_revisions(bigint, bigint); Type: FUNCTION; Schema: kcpedia_store; Owner: -
--

CREATE FUNCTION kcpedia_store.reserve_revisions(wanted bigint, head bigint, OUT after bigint, OUT reserved_at timestamp with time zone) RETURNS record
    LANGUAGE plpgsql
    AS $$
BEGIN
    -- The error frees this lock at once, and leaves the sequence as it has been set.
    BEGIN
        PERFORM pg_advisory_xact_lock('kcpedia_store.reserved_revisions'::regclass::oid::bigint);
        SELECT greatest(last_value, head), clock_timestamp() INTO after, reserved_at FROM kcpedia_store.reserved_revisions;
        PERFORM setval('kcpedia_store.reserved_revisions', after + wanted);
        RAISE SQLSTATE 'KP003';
    EXCEPTION WHEN SQLSTATE 'KP003' THEN
        NULL;
    END;
    PERFORM pg_advisory_xact_lock(after + wanted);
END $$;


--
-- Name: paths; Type: TABLE; Schema: kcpedia_store; Owner: -
--

CREATE TABLE kcpedia_store.paths (
    cluster text NOT NULL COLLATE pg_catalog."C",
    path text NOT NULL COLLATE pg_catalog."C"
)
WITH (vacuum_truncate=off, toast.vacuum_truncate=off);

ALTER TABLE ONLY kcpedia_store.paths REPLICA IDENTITY FULL;


--
-- Name: workspaces; Type: TABLE; Schema: kcpedia_store; Owner: -
--

CREATE TABLE kcpedia_store.workspaces (
    cluster text NOT NULL COLLATE pg_catalog."C",
    path text NOT NULL COLLATE pg_catalog."C",
    top text NOT NULL COLLATE pg_catalog."C",
    res bigint NOT NULL,
    parent text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    uid text NOT NULL COLLATE pg_catalog."C"
)
WITH (vacuum_truncate=off, toast.vacuum_truncate=off);


--
-- Name: referrers; Type: VIEW; Schema: kcpedia_store; Owner: -
--

CREATE VIEW kcpedia_store.referrers AS
 SELECT o.api_group,
    o.resource,
    o.cluster,
    o.name,
    o.path,
    o.shard,
    o.created_at,
    o.doc,
        CASE
            WHEN (strpos(o.target_workspace, ':'::text) = 0) THEN NULLIF(o.target_workspace, ''::text)
            ELSE ( SELECT l.cluster
               FROM ((kcpedia_store.paths p
                 JOIN kcpedia_store.objects l ON (((l.cluster = p.cluster) AND (l.path = p.path))))
                 JOIN kcpedia_store.resources r ON (((r.id = l.res) AND ((r.api_group = 'core.kcp.io'::text) AND (r.resource = 'logicalclusters'::text)))))
              WHERE (("left"(p.path, 500) = "left"(target.path, 500)) AND (p.path = target.path))
              ORDER BY l.created_at DESC, l.cluster DESC
             LIMIT 1)
        END AS export_cluster,
    NULLIF(target.path, ''::text) AS export_path,
    NULLIF(o.target_name, ''::text) AS export_name
   FROM (((kcpedia_store.present o
     CROSS JOIN LATERAL ( SELECT split_part(o.target_workspace, ':'::text, 1) AS split_part) head(cluster))
     LEFT JOIN kcpedia_store.workspaces top ON ((top.cluster = head.cluster)))
     CROSS JOIN LATERAL ( SELECT (COALESCE(top.path, head.cluster) || substr(o.target_workspace, (length(head.cluster) + 1))) AS "?column?") target(path));


--
-- Name: api_bindings; Type: VIEW; Schema: kcpedia; Owner: -
--

CREATE VIEW kcpedia.api_bindings AS
 SELECT o.cluster,
    o.path,
    o.name,
    o.export_cluster,
    o.export_path,
    o.export_name,
    (o.doc #>> '{status,phase}'::text[]) AS phase,
    (binding.bound AND (fault.c IS NULL)) AS healthy,
        CASE
            WHEN (fault.c IS NOT NULL) THEN COALESCE(NULLIF((fault.c ->> 'reason'::text), ''::text), (fault.c ->> 'type'::text))
            WHEN (NOT binding.bound) THEN 'NotBound'::text
            ELSE NULL::text
        END AS reason,
        CASE
            WHEN (fault.c IS NOT NULL) THEN fault.since
            WHEN (NOT binding.bound) THEN o.created_at
            ELSE ( SELECT max(kcpedia_store.as_time((jsonb_array_elements.value -> 'lastTransitionTime'::text))) AS max
               FROM jsonb_array_elements(binding.conditions) jsonb_array_elements(value))
        END AS since,
    (fault.c ->> 'message'::text) AS message,
    o.shard,
    o.created_at
   FROM ((kcpedia_store.referrers o
     CROSS JOIN LATERAL ( SELECT (NOT ((o.doc #>> '{status,phase}'::text[]) IS DISTINCT FROM 'Bound'::text)) AS "?column?",
            kcpedia_store.as_array((o.doc #> '{status,conditions}'::text[])) AS as_array) binding(bound, conditions))
     LEFT JOIN LATERAL ( SELECT conditions.c,
            kcpedia_store.as_time((conditions.c -> 'lastTransitionTime'::text)) AS since
           FROM jsonb_array_elements(binding.conditions) WITH ORDINALITY conditions(c, place)
          WHERE ((conditions.c ->> 'status'::text) = 'False'::text)
          ORDER BY (NOT ((conditions.c ->> 'severity'::text) IS DISTINCT FROM 'Info'::text)), (kcpedia_store.as_time((conditions.c -> 'lastTransitionTime'::text))), ((conditions.c ->> 'type'::text) = 'Ready'::text), conditions.place
         LIMIT 1) fault ON (true))
  WHERE ((o.api_group = 'apis.kcp.io'::text) AND (o.resource = 'apibindings'::text));


--
-- Name: VIEW api_bindings; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON VIEW kcpedia.api_bindings IS 'One row for each APIBinding, with its export and its health.';


--
-- Name: COLUMN api_bindings.cluster; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.api_bindings.cluster IS 'The name of the workspace''s logical cluster. Join on this: a path can be used again.';


--
-- Name: COLUMN api_bindings.path; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.api_bindings.path IS 'The workspace''s path, such as root:acme:shop. While no parent Workspace is known, the cluster''s name.';


--
-- Name: COLUMN api_bindings.name; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.api_bindings.name IS 'The name of the APIBinding.';


--
-- Name: COLUMN api_bindings.export_cluster; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.api_bindings.export_cluster IS 'The logical cluster of the APIExport. Null if it is named by a path at which there is no workspace.';


--
-- Name: COLUMN api_bindings.export_path; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.api_bindings.export_path IS 'The path of the APIExport''s workspace, however the reference spells it.';


--
-- Name: COLUMN api_bindings.export_name; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.api_bindings.export_name IS 'The name of the APIExport.';


--
-- Name: COLUMN api_bindings.phase; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.api_bindings.phase IS 'Binding or Bound. Null until kcp has looked at the binding.';


--
-- Name: COLUMN api_bindings.healthy; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.api_bindings.healthy IS 'Whether the binding is Bound and has no False condition. Ready alone misleads. Never null.';


--
-- Name: COLUMN api_bindings.reason; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.api_bindings.reason IS 'The reason of the condition that has been False the longest, with those of severity Info last, or NotBound if none is False. Null if healthy.';


--
-- Name: COLUMN api_bindings.since; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.api_bindings.since IS 'When that condition turned False. For NotBound, the creation time. If healthy, the last change of any condition.';


--
-- Name: COLUMN api_bindings.message; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.api_bindings.message IS 'The message of the condition that gives the reason.';


--
-- Name: COLUMN api_bindings.shard; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.api_bindings.shard IS 'The shard that holds the workspace.';


--
-- Name: COLUMN api_bindings.created_at; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.api_bindings.created_at IS 'When kcp created it: metadata.creationTimestamp.';


--
-- Name: exports; Type: VIEW; Schema: kcpedia_store; Owner: -
--

CREATE VIEW kcpedia_store.exports AS
 SELECT o.cluster,
    o.name,
    b.doc
   FROM ((kcpedia_store.objects o
     JOIN kcpedia_store.resources r ON (((r.id = o.res) AND ((r.api_group = 'apis.kcp.io'::text) AND (r.resource = 'apiexports'::text)))))
     LEFT JOIN kcpedia_store.bodies b ON ((b.id = o.body)))
  WHERE (o.preferred AND (o.namespace = ''::text));


--
-- Name: bound_resources; Type: VIEW; Schema: kcpedia; Owner: -
--

CREATE VIEW kcpedia.bound_resources AS
 SELECT o.cluster,
    o.path,
    o.name AS binding,
    bound.api_group,
    bound.resource,
    (item.value #>> '{schema,name}'::text[]) AS schema,
    ( SELECT COALESCE(( SELECT (offer.value ->> 'schema'::text)
                   FROM jsonb_array_elements(kcpedia_store.as_array((e.doc #> '{spec,resources}'::text[]))) offer(value)
                  WHERE ((COALESCE((offer.value ->> 'group'::text), ''::text) = bound.api_group) AND ((offer.value ->> 'name'::text) = bound.resource))
                 LIMIT 1), ( SELECT offer.value AS offer
                   FROM jsonb_array_elements_text(kcpedia_store.as_array((e.doc #> '{spec,latestResourceSchemas}'::text[]))) offer(value)
                  WHERE (substr(offer.value, (strpos(offer.value, '.'::text) + 1)) = ((bound.resource || '.'::text) || COALESCE(NULLIF(bound.api_group, ''::text), 'core'::text)))
                 LIMIT 1)) AS "coalesce"
           FROM kcpedia_store.exports e
          WHERE ((e.cluster = o.export_cluster) AND (e.name = o.export_name))
         LIMIT 1) AS wanted_schema,
    ARRAY( SELECT jsonb_array_elements_text(kcpedia_store.as_array((item.value -> 'storageVersions'::text))) AS jsonb_array_elements_text) AS storage_versions,
    o.export_cluster,
    o.export_path,
    o.export_name
   FROM kcpedia_store.referrers o,
    LATERAL jsonb_array_elements(kcpedia_store.as_array((o.doc #> '{status,boundResources}'::text[]))) item(value),
    LATERAL ( SELECT COALESCE((item.value ->> 'group'::text), ''::text) AS "coalesce",
            (item.value ->> 'resource'::text) AS "?column?") bound(api_group, resource)
  WHERE (((o.api_group = 'apis.kcp.io'::text) AND (o.resource = 'apibindings'::text)) AND (jsonb_typeof(item.value) = 'object'::text));


--
-- Name: VIEW bound_resources; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON VIEW kcpedia.bound_resources IS 'One row for each resource that an APIBinding has bound.';


--
-- Name: COLUMN bound_resources.cluster; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.bound_resources.cluster IS 'The name of the workspace''s logical cluster. Join on this: a path can be used again.';


--
-- Name: COLUMN bound_resources.path; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.bound_resources.path IS 'The workspace''s path, such as root:acme:shop. While no parent Workspace is known, the cluster''s name.';


--
-- Name: COLUMN bound_resources.binding; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.bound_resources.binding IS 'The name of the APIBinding.';


--
-- Name: COLUMN bound_resources.api_group; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.bound_resources.api_group IS 'The API group. Empty for the core group.';


--
-- Name: COLUMN bound_resources.resource; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.bound_resources.resource IS 'The resource, in the lower-case plural, such as widgets.';


--
-- Name: COLUMN bound_resources.schema; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.bound_resources.schema IS 'The APIResourceSchema that the workspace serves now.';


--
-- Name: COLUMN bound_resources.wanted_schema; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.bound_resources.wanted_schema IS 'The APIResourceSchema that the export offers now. Null if the export is gone or has dropped the resource.';


--
-- Name: COLUMN bound_resources.storage_versions; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.bound_resources.storage_versions IS 'Every version in which the workspace may have stored objects. Empty for virtual storage.';


--
-- Name: COLUMN bound_resources.export_cluster; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.bound_resources.export_cluster IS 'The logical cluster of the APIExport. Null if it is named by a path at which there is no workspace.';


--
-- Name: COLUMN bound_resources.export_path; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.bound_resources.export_path IS 'The path of the APIExport''s workspace, however the reference spells it.';


--
-- Name: COLUMN bound_resources.export_name; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.bound_resources.export_name IS 'The name of the APIExport.';


--
-- Name: history_bounds; Type: TABLE; Schema: kcpedia_store; Owner: -
--

CREATE TABLE kcpedia_store.history_bounds (
    api_group text NOT NULL,
    resource text NOT NULL,
    oldest bigint NOT NULL
)
WITH (vacuum_truncate=off, toast.vacuum_truncate=off);


--
-- Name: state; Type: TABLE; Schema: kcpedia_store; Owner: -
--

CREATE TABLE kcpedia_store.state (
    format integer NOT NULL,
    revision bigint NOT NULL,
    oldest bigint NOT NULL,
    catalog bigint NOT NULL,
    epoch text NOT NULL,
    changed_at timestamp with time zone NOT NULL,
    paths_checked boolean DEFAULT false NOT NULL,
    watchable_from bigint DEFAULT 0 NOT NULL,
    distributed boolean DEFAULT false NOT NULL,
    earliest bigint,
    default_oldest bigint,
    rules bigint DEFAULT 0 NOT NULL,
    rewritten bigint DEFAULT 0 NOT NULL
)
WITH (fillfactor='10', vacuum_truncate=off, toast.vacuum_truncate=off);

ALTER TABLE ONLY kcpedia_store.state REPLICA IDENTITY FULL;


--
-- Name: resource_bounds; Type: VIEW; Schema: kcpedia_store; Owner: -
--

CREATE VIEW kcpedia_store.resource_bounds AS
 SELECT r.id AS res,
    r.api_group,
    r.version,
    r.resource,
    COALESCE(b.oldest, ( SELECT COALESCE(state.default_oldest, state.oldest) AS "coalesce"
           FROM kcpedia_store.state)) AS oldest
   FROM (kcpedia_store.resources r
     LEFT JOIN kcpedia_store.history_bounds b USING (api_group, resource));


--
-- Name: changes; Type: VIEW; Schema: kcpedia; Owner: -
--

CREATE VIEW kcpedia.changes AS
 SELECT c.cluster,
    COALESCE(w.path, c.path) AS path,
    r.api_group,
    r.version,
    r.resource,
    c.namespace,
    c.name,
    c.revision,
    c.changed_at,
        CASE
            WHEN c.deletion THEN 'deleted'::text
            WHEN ((replaced.rev_to IS NOT NULL) OR converted.holds) THEN 'modified'::text
            ELSE 'added'::text
        END AS change,
    kcpedia_store.as_served(b.doc, c.rev, c.path) AS object,
    c.uid,
    kcpedia_store.as_served(old_1.doc, replaced.rev, replaced.path) AS old_object,
    kcpedia.changed_paths(kcpedia_store.as_served(old_1.doc, replaced.rev, replaced.path), kcpedia_store.as_served(b.doc, c.rev, c.path)) AS paths,
        CASE
            WHEN (c.body = c.revision) THEN NULLIF(c.manager, ''::text)
            ELSE NULL::text
        END AS manager,
        CASE
            WHEN (c.by_mirror OR ((NOT c.deletion) AND ((c.body <> c.rev) OR ((replaced.rev_to IS NULL) AND converted.holds)))) THEN 'Mirror'::text
            ELSE 'Source'::text
        END AS cause
   FROM ((((((( SELECT objects.res,
            objects.cluster,
            objects.namespace,
            objects.name,
            objects.path,
            objects.uid,
            objects.preferred,
            objects.rev,
            objects.body,
            objects.rev AS revision,
            objects.changed_at,
            false AS deletion,
            true AS happened,
            objects.manager,
            objects.by_mirror
           FROM kcpedia_store.objects
        UNION ALL
         SELECT history.res,
            history.cluster,
            history.namespace,
            history.name,
            history.path,
            history.uid,
            history.preferred,
            history.rev,
            history.body,
            history.rev,
            history.changed_at,
            false,
            true,
            history.manager,
            history.by_mirror
           FROM kcpedia_store.history
        UNION ALL
         SELECT history.res,
            history.cluster,
            history.namespace,
            history.name,
            history.path,
            history.uid,
            history.preferred,
            history.rev,
            history.body,
            history.rev_to,
            history.ended_at,
            true,
            history.deleted,
            history.manager,
            history.ended_by_mirror
           FROM kcpedia_store.history) c
     JOIN kcpedia_store.resource_bounds r ON ((r.res = c.res)))
     LEFT JOIN kcpedia_store.workspaces w ON ((w.cluster = c.cluster)))
     LEFT JOIN kcpedia_store.history replaced ON ((replaced.rev_to = c.revision)))
     LEFT JOIN kcpedia_store.bodies b ON ((b.id = c.body)))
     LEFT JOIN kcpedia_store.bodies old_1 ON (((old_1.id = replaced.body) AND (NOT c.deletion))))
     CROSS JOIN LATERAL ( SELECT (EXISTS ( SELECT
                   FROM (kcpedia_store.resources other
                     JOIN kcpedia_store.history h ON ((h.res = other.id)))
                  WHERE (((other.api_group = r.api_group) AND (other.resource = r.resource)) AND (other.id <> r.res) AND ((h.cluster = c.cluster) AND (h.namespace = c.namespace) AND (h.name = c.name) AND (h.uid = c.uid)) AND h.preferred AND (NOT h.deleted) AND (h.rev < c.revision))
                 OFFSET 0)) AS "exists") converted(holds))
  WHERE (c.happened AND c.preferred AND ((c.revision + 0) > r.oldest) AND ((c.revision + 0) > ( SELECT COALESCE(state.earliest, state.oldest) AS "coalesce"
           FROM kcpedia_store.state)));


--
-- Name: VIEW changes; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON VIEW kcpedia.changes IS 'One row for each addition, modification and deletion in the kept history. See kept_history for its start.';


--
-- Name: COLUMN changes.cluster; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.changes.cluster IS 'The name of the workspace''s logical cluster. Join on this: a path can be used again.';


--
-- Name: COLUMN changes.path; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.changes.path IS 'The path that the workspace had at the time.';


--
-- Name: COLUMN changes.api_group; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.changes.api_group IS 'The API group. Empty for the core group.';


--
-- Name: COLUMN changes.version; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.changes.version IS 'The API version that the workspace''s schema prefers.';


--
-- Name: COLUMN changes.resource; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.changes.resource IS 'The resource, in the lower-case plural, such as widgets.';


--
-- Name: COLUMN changes.namespace; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.changes.namespace IS 'The object''s namespace. Empty if it is cluster-scoped.';


--
-- Name: COLUMN changes.name; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.changes.name IS 'The object''s name. One of over 1,000 bytes is cut, and ends with a hash.';


--
-- Name: COLUMN changes.revision; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.changes.revision IS 'The revision of the change. Revisions are unique and in order, with gaps.';


--
-- Name: COLUMN changes.changed_at; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.changes.changed_at IS 'When kcpedia stored the change, by the database''s clock.';


--
-- Name: COLUMN changes.change; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.changes.change IS 'added, modified or deleted. An object is added when it is first mirrored.';


--
-- Name: COLUMN changes.object; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.changes.object IS 'The whole object after the change or, if it was deleted, its last stored state.';


--
-- Name: COLUMN changes.uid; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.changes.uid IS 'metadata.uid, which tells an object from an earlier one of the same name.';


--
-- Name: COLUMN changes.old_object; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.changes.old_object IS 'The whole object before a modification. Null for any other change.';


--
-- Name: COLUMN changes.paths; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.changes.paths IS 'The fields that a modification changed, such as {spec.size}. Null for any other change.';


--
-- Name: COLUMN changes.manager; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.changes.manager IS 'The manager of the newest entry of managedFields. Null if there was none, for a deletion, and if the content stayed the same.';


--
-- Name: COLUMN changes.cause; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.changes.cause IS 'Source if the change was made in kcp. Mirror if it was kcpedia''s doing, as when a resource is no longer selected.';


--
-- Name: conditions; Type: VIEW; Schema: kcpedia; Owner: -
--

CREATE VIEW kcpedia.conditions AS
 SELECT o.cluster,
    o.path,
    o.api_group,
    o.version,
    o.resource,
    o.namespace,
    o.name,
    (c.value ->> 'type'::text) AS type,
    (c.value ->> 'status'::text) AS status,
    (c.value ->> 'reason'::text) AS reason,
    (c.value ->> 'message'::text) AS message,
    kcpedia_store.as_time((c.value -> 'lastTransitionTime'::text)) AS since
   FROM kcpedia_store.present o,
    LATERAL jsonb_array_elements(kcpedia_store.as_array((o.doc #> '{status,conditions}'::text[]))) c(value)
  WHERE (jsonb_typeof(c.value) = 'object'::text);


--
-- Name: VIEW conditions; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON VIEW kcpedia.conditions IS 'One row for each entry in the status.conditions of any object.';


--
-- Name: COLUMN conditions.cluster; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.conditions.cluster IS 'The name of the workspace''s logical cluster. Join on this: a path can be used again.';


--
-- Name: COLUMN conditions.path; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.conditions.path IS 'The workspace''s path, such as root:acme:shop. While no parent Workspace is known, the cluster''s name.';


--
-- Name: COLUMN conditions.api_group; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.conditions.api_group IS 'The API group. Empty for the core group.';


--
-- Name: COLUMN conditions.version; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.conditions.version IS 'The API version that the workspace''s schema prefers.';


--
-- Name: COLUMN conditions.resource; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.conditions.resource IS 'The resource, in the lower-case plural, such as widgets.';


--
-- Name: COLUMN conditions.namespace; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.conditions.namespace IS 'The object''s namespace. Empty if it is cluster-scoped.';


--
-- Name: COLUMN conditions.name; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.conditions.name IS 'The object''s name. One of over 1,000 bytes is cut, and ends with a hash.';


--
-- Name: COLUMN conditions.type; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.conditions.type IS 'The type of the condition, such as Ready.';


--
-- Name: COLUMN conditions.status; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.conditions.status IS 'True, False or Unknown, as text.';


--
-- Name: COLUMN conditions.reason; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.conditions.reason IS 'The reason, for machines.';


--
-- Name: COLUMN conditions.message; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.conditions.message IS 'The reason, for people.';


--
-- Name: COLUMN conditions.since; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.conditions.since IS 'lastTransitionTime. Null if it is missing or is not an RFC 3339 time.';


--
-- Name: apis; Type: TABLE; Schema: kcpedia_store; Owner: -
--

CREATE TABLE kcpedia_store.apis (
    cluster text NOT NULL COLLATE pg_catalog."C",
    api_group text NOT NULL,
    resource text NOT NULL,
    shard text NOT NULL COLLATE pg_catalog."C",
    schema_id text NOT NULL,
    schema_created bigint NOT NULL,
    preferred_version text NOT NULL,
    identity text NOT NULL,
    export_cluster text NOT NULL COLLATE pg_catalog."C",
    export_name text NOT NULL COLLATE pg_catalog."C"
)
WITH (vacuum_truncate=off, toast.vacuum_truncate=off);


--
-- Name: offers; Type: VIEW; Schema: kcpedia_store; Owner: -
--

CREATE VIEW kcpedia_store.offers AS
 SELECT e.cluster AS export_cluster,
    e.name AS export_name,
    (e.doc #>> '{status,identityHash}'::text[]) AS identity,
    offer.api_group,
    offer.resource
   FROM kcpedia_store.exports e,
    LATERAL ( SELECT COALESCE((item.value ->> 'group'::text), ''::text) AS "coalesce",
            (item.value ->> 'name'::text) AS "?column?"
           FROM jsonb_array_elements(kcpedia_store.as_array((e.doc #> '{spec,resources}'::text[]))) item(value)
        UNION ALL
         SELECT COALESCE(NULLIF("substring"(item.value, '^[^.]*[.][^.]*[.](.*)'::text), 'core'::text), ''::text) AS "coalesce",
            split_part(item.value, '.'::text, 2) AS split_part
           FROM jsonb_array_elements_text(kcpedia_store.as_array((e.doc #> '{spec,latestResourceSchemas}'::text[]))) item(value)) offer(api_group, resource);


--
-- Name: filtered_slices; Type: VIEW; Schema: kcpedia; Owner: -
--

CREATE VIEW kcpedia.filtered_slices AS
 SELECT s.cluster,
    s.path,
    s.name,
    slice.export_cluster,
    s.export_path,
    s.export_name,
    slice.selector,
        CASE
            WHEN kcpedia_store.is_selector(slice.selector) THEN ( SELECT (COALESCE(sum(( SELECT count(*) AS count
                       FROM kcpedia_store.objects o
                      WHERE (((o.res = bound.res) AND (o.cluster = bound.cluster)) AND o.preferred AND ((o.export_cluster = slice.export_cluster) AND (o.export_name = s.export_name)) AND (kcpedia_store.as_map(o.labels) @> slice.labels) AND ((slice.expressions = '[]'::jsonb) OR (NOT (EXISTS ( SELECT
                               FROM jsonb_array_elements(slice.expressions) e(value)
                              WHERE (((e.value ->> 'operator'::text) = ANY (ARRAY['In'::text, 'Exists'::text])) <> COALESCE(
                                    CASE
WHEN ((e.value ->> 'operator'::text) = ANY (ARRAY['In'::text, 'NotIn'::text])) THEN ((e.value -> 'values'::text) ? (o.labels ->> (e.value ->> 'key'::text)))
ELSE (o.labels ? (e.value ->> 'key'::text))
                                    END, false))))))))), (0)::numeric))::bigint AS "coalesce"
               FROM ( SELECT DISTINCT r.id,
                        a.cluster
                       FROM ((kcpedia_store.offers e
                         JOIN kcpedia_store.apis a USING (export_cluster, export_name, identity, api_group, resource))
                         JOIN kcpedia_store.resources r USING (api_group, resource))
                      WHERE ((e.export_cluster = slice.export_cluster) AND (e.export_name = s.export_name))) bound(res, cluster))
            ELSE NULL::bigint
        END AS matching_objects,
    (EXISTS ( SELECT
           FROM kcpedia_store.exports e
          WHERE ((e.cluster = slice.export_cluster) AND (e.name = s.export_name)))) AS export_exists
   FROM (kcpedia_store.referrers s
     CROSS JOIN LATERAL ( SELECT s.export_cluster,
            COALESCE(NULLIF((s.doc #> '{spec,objectSelector}'::text[]), 'null'::jsonb), '{}'::jsonb) AS selector,
            kcpedia_store.as_map((s.doc #> '{spec,objectSelector,matchLabels}'::text[])) AS labels,
            kcpedia_store.as_array((s.doc #> '{spec,objectSelector,matchExpressions}'::text[])) AS expressions
         OFFSET 0) slice)
  WHERE ((s.api_group = 'filteredvw.kcp.io'::text) AND (s.resource = 'filteredapiexportendpointslices'::text));


--
-- Name: VIEW filtered_slices; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON VIEW kcpedia.filtered_slices IS 'One row for each FilteredAPIExportEndpointSlice, with how much it matches.';


--
-- Name: COLUMN filtered_slices.cluster; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.filtered_slices.cluster IS 'The name of the workspace''s logical cluster. Join on this: a path can be used again.';


--
-- Name: COLUMN filtered_slices.path; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.filtered_slices.path IS 'The workspace''s path, such as root:acme:shop. While no parent Workspace is known, the cluster''s name.';


--
-- Name: COLUMN filtered_slices.name; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.filtered_slices.name IS 'The name of the slice.';


--
-- Name: COLUMN filtered_slices.export_cluster; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.filtered_slices.export_cluster IS 'The logical cluster of the APIExport. Null if it is named by a path at which there is no workspace.';


--
-- Name: COLUMN filtered_slices.export_path; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.filtered_slices.export_path IS 'The path of the APIExport''s workspace, however the reference spells it.';


--
-- Name: COLUMN filtered_slices.export_name; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.filtered_slices.export_name IS 'The name of the APIExport.';


--
-- Name: COLUMN filtered_slices.selector; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.filtered_slices.selector IS 'spec.objectSelector, a label selector. {} matches all.';


--
-- Name: COLUMN filtered_slices.matching_objects; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.filtered_slices.matching_objects IS 'How many of the export''s mirrored objects, in all workspaces, match the selector. Null if the selector is invalid.';


--
-- Name: COLUMN filtered_slices.export_exists; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.filtered_slices.export_exists IS 'Whether the APIExport that the slice names exists.';


--
-- Name: commits; Type: TABLE; Schema: kcpedia_store; Owner: -
--

CREATE TABLE kcpedia_store.commits (
    rev bigint NOT NULL,
    changed_at timestamp with time zone NOT NULL
)
WITH (vacuum_truncate=off);


--
-- Name: kept_history; Type: VIEW; Schema: kcpedia; Owner: -
--

CREATE VIEW kcpedia.kept_history AS
 SELECT ( SELECT c.changed_at
           FROM kcpedia_store.commits c
          WHERE (c.rev >= s.oldest)
          ORDER BY c.rev
         LIMIT 1) AS since,
    s.oldest AS oldest_revision,
    s.revision AS newest_revision
   FROM kcpedia_store.state s;


--
-- Name: VIEW kept_history; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON VIEW kcpedia.kept_history IS 'One row, which says how far back changes and objects_at reach for every resource.';


--
-- Name: COLUMN kept_history.since; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.kept_history.since IS 'The earliest time that objects_at accepts. The view changes has every change after it.';


--
-- Name: COLUMN kept_history.oldest_revision; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.kept_history.oldest_revision IS 'The revision at that time.';


--
-- Name: COLUMN kept_history.newest_revision; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.kept_history.newest_revision IS 'The revision now.';


--
-- Name: kept_resource_history; Type: VIEW; Schema: kcpedia; Owner: -
--

CREATE VIEW kcpedia.kept_resource_history AS
 SELECT b.api_group,
    b.resource,
    ( SELECT c.changed_at
           FROM kcpedia_store.commits c
          WHERE (c.rev >= b.oldest)
          ORDER BY c.rev
         LIMIT 1) AS since,
    b.oldest AS oldest_revision
   FROM ( SELECT DISTINCT resource_bounds.api_group,
            resource_bounds.resource,
            resource_bounds.oldest
           FROM kcpedia_store.resource_bounds) b;


--
-- Name: VIEW kept_resource_history; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON VIEW kcpedia.kept_resource_history IS 'One row for each resource, which says how far back changes and resource_at reach for it.';


--
-- Name: COLUMN kept_resource_history.api_group; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.kept_resource_history.api_group IS 'The API group. Empty for the core group.';


--
-- Name: COLUMN kept_resource_history.resource; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.kept_resource_history.resource IS 'The resource, in the lower-case plural, such as widgets.';


--
-- Name: COLUMN kept_resource_history.since; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.kept_resource_history.since IS 'The earliest time that resource_at accepts. The view changes has every change to the resource after it.';


--
-- Name: COLUMN kept_resource_history.oldest_revision; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.kept_resource_history.oldest_revision IS 'The revision at that time.';


--
-- Name: permission_claims; Type: VIEW; Schema: kcpedia; Owner: -
--

CREATE VIEW kcpedia.permission_claims AS
 SELECT o.cluster,
    o.path,
    o.name AS binding,
    COALESCE((claim.value ->> 'group'::text), ''::text) AS api_group,
    (claim.value ->> 'resource'::text) AS resource,
    COALESCE(lower((reply.answer ->> 'state'::text)), 'unanswered'::text) AS state,
    ARRAY( SELECT jsonb_array_elements_text(kcpedia_store.as_array(COALESCE((claim.value -> 'verbs'::text), '["*"]'::jsonb))) AS jsonb_array_elements_text) AS verbs,
    ARRAY( SELECT jsonb_array_elements_text(kcpedia_store.as_array(COALESCE((reply.answer -> 'verbs'::text), '["*"]'::jsonb))) AS jsonb_array_elements_text
          WHERE ((reply.answer ->> 'state'::text) = 'Accepted'::text)) AS accepted_verbs,
    o.export_cluster,
    o.export_path,
    o.export_name
   FROM ((kcpedia_store.referrers o
     CROSS JOIN LATERAL jsonb_array_elements(kcpedia_store.as_array((o.doc #> '{status,exportPermissionClaims}'::text[]))) claim(value))
     LEFT JOIN LATERAL ( SELECT answer.value AS answer
           FROM jsonb_array_elements(kcpedia_store.as_array((o.doc #> '{spec,permissionClaims}'::text[]))) answer(value)
          WHERE (((answer.value ->> 'state'::text) = ANY (ARRAY['Accepted'::text, 'Rejected'::text])) AND ((answer.value ->> 'resource'::text) = (claim.value ->> 'resource'::text)) AND (COALESCE((answer.value ->> 'group'::text), ''::text) = COALESCE((claim.value ->> 'group'::text), ''::text)) AND (COALESCE((answer.value ->> 'identityHash'::text), ''::text) = COALESCE((claim.value ->> 'identityHash'::text), ''::text)))
          ORDER BY (answer.value ->> 'state'::text)
         LIMIT 1) reply ON (true))
  WHERE (((o.api_group = 'apis.kcp.io'::text) AND (o.resource = 'apibindings'::text)) AND (jsonb_typeof(claim.value) = 'object'::text));


--
-- Name: VIEW permission_claims; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON VIEW kcpedia.permission_claims IS 'One row for each APIBinding and each permission that its export claims.';


--
-- Name: COLUMN permission_claims.cluster; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.permission_claims.cluster IS 'The name of the workspace''s logical cluster. Join on this: a path can be used again.';


--
-- Name: COLUMN permission_claims.path; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.permission_claims.path IS 'The workspace''s path, such as root:acme:shop. While no parent Workspace is known, the cluster''s name.';


--
-- Name: COLUMN permission_claims.binding; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.permission_claims.binding IS 'The name of the APIBinding.';


--
-- Name: COLUMN permission_claims.api_group; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.permission_claims.api_group IS 'The API group. Empty for the core group.';


--
-- Name: COLUMN permission_claims.resource; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.permission_claims.resource IS 'The claimed resource, in the lower-case plural.';


--
-- Name: COLUMN permission_claims.state; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.permission_claims.state IS 'The consumer''s answer: accepted, rejected or unanswered.';


--
-- Name: COLUMN permission_claims.verbs; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.permission_claims.verbs IS 'The verbs that the export asks for. {*} for all, as always in v1alpha1.';


--
-- Name: COLUMN permission_claims.accepted_verbs; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.permission_claims.accepted_verbs IS 'The verbs that the consumer''s acceptance lists. Empty unless accepted.';


--
-- Name: COLUMN permission_claims.export_cluster; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.permission_claims.export_cluster IS 'The logical cluster of the APIExport. Null if it is named by a path at which there is no workspace.';


--
-- Name: COLUMN permission_claims.export_path; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.permission_claims.export_path IS 'The path of the APIExport''s workspace, however the reference spells it.';


--
-- Name: COLUMN permission_claims.export_name; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.permission_claims.export_name IS 'The name of the APIExport.';


--
-- Name: clusters; Type: VIEW; Schema: kcpedia_store; Owner: -
--

CREATE VIEW kcpedia_store.clusters AS
 SELECT o.cluster,
    o.path,
    o.created_at
   FROM (kcpedia_store.objects o
     JOIN kcpedia_store.resources r ON (((r.id = o.res) AND ((r.api_group = 'core.kcp.io'::text) AND (r.resource = 'logicalclusters'::text)))))
  WHERE (o.preferred AND (o.namespace = ''::text));


--
-- Name: mentions; Type: VIEW; Schema: kcpedia_store; Owner: -
--

CREATE VIEW kcpedia_store.mentions AS
 SELECT r.api_group,
    r.resource,
    o.cluster,
    o.path,
    o.namespace,
    o.name,
    m.type,
    m.to_api_group,
    m.to_resource,
    m.to_kind,
    m.to_workspace,
    m.to_path,
    m.to_namespace,
    m.to_name,
    m.to_uid
   FROM ((kcpedia_store.objects o
     JOIN kcpedia_store.resources r ON ((r.id = o.res)))
     CROSS JOIN LATERAL ( SELECT 'owner'::text AS "?column?",
            COALESCE("substring"((ref.value ->> 'apiVersion'::text), '^([^/]*)/'::text), ''::text) AS "coalesce",
            NULL::text AS "?column?",
            (ref.value ->> 'kind'::text) AS "?column?",
            NULL::text AS "?column?",
            NULL::text AS "?column?",
            NULL::text AS "?column?",
            (ref.value ->> 'name'::text) AS "?column?",
            NULLIF((ref.value ->> 'uid'::text), ''::text) AS "nullif"
           FROM jsonb_array_elements(kcpedia_store.as_array(o.owners)) ref(value)
          WHERE ((ref.value ->> 'kind'::text) <> ''::text)
        UNION
         SELECT (ref.value ->> 'type'::text),
            (ref.value ->> 'group'::text),
            (ref.value ->> 'resource'::text),
            (ref.value ->> 'kind'::text),
            (ref.value ->> 'workspace'::text),
            (ref.value ->> 'path'::text),
            NULLIF((ref.value ->> 'namespace'::text), o.namespace) AS "nullif",
            (ref.value ->> 'name'::text),
            (ref.value ->> 'uid'::text)
           FROM jsonb_array_elements(o.refs) ref(value)
        UNION
         SELECT 'parent'::text,
            r.api_group,
            r.resource,
            NULL::text,
            "substring"(o.path, '^(.*):'::text) AS "substring",
            NULL::text,
            NULL::text,
            "substring"(o.path, ':([^:]*)$'::text) AS "substring",
            NULL::text
          WHERE ((r.api_group = 'tenancy.kcp.io'::text) AND (r.resource = 'workspaces'::text))) m(type, to_api_group, to_resource, to_kind, to_workspace, to_path, to_namespace, to_name, to_uid))
  WHERE (o.preferred AND (o.rev > 0) AND (m.to_name <> ''::text) AND ((o.owners IS NOT NULL) OR (o.refs IS NOT NULL) OR ((r.api_group = 'tenancy.kcp.io'::text) AND (r.resource = 'workspaces'::text))));


--
-- Name: stored_schemas; Type: TABLE; Schema: kcpedia_store; Owner: -
--

CREATE TABLE kcpedia_store.stored_schemas (
    id text NOT NULL,
    origin text NOT NULL,
    api_group text NOT NULL,
    resource text NOT NULL,
    versions text NOT NULL,
    kind text NOT NULL,
    list_kind text NOT NULL,
    singular text NOT NULL,
    short_names text NOT NULL,
    categories text NOT NULL,
    namespaced boolean NOT NULL,
    definition bytea,
    virtual boolean DEFAULT false NOT NULL
)
WITH (vacuum_truncate=off, toast.vacuum_truncate=off);


--
-- Name: relations; Type: VIEW; Schema: kcpedia; Owner: -
--

CREATE VIEW kcpedia.relations AS
 SELECT m.type,
    m.cluster,
    m.path,
    m.api_group,
    m.resource,
    m.namespace,
    m.name,
    place.cluster AS to_cluster,
    COALESCE(place.path, m.to_path, spelled.path) AS to_path,
    COALESCE(kind.api_group, m.to_api_group) AS to_api_group,
    COALESCE(kind.resource, m.to_resource) AS to_resource,
    COALESCE(kind.kind, m.to_kind) AS to_kind,
    target.namespace AS to_namespace,
    m.to_name,
    m.to_uid,
    ((kind.resource IS NOT NULL) AND (NOT ((m.type = 'grants'::text) AND ((m.to_name ^@ 'system:'::text) OR (m.to_name = ANY (ARRAY['cluster-admin'::text, 'admin'::text, 'edit'::text, 'view'::text]))))) AND (NOT (EXISTS ( SELECT
           FROM kcpedia_store.resources r,
            LATERAL ( SELECT
                   FROM kcpedia_store.objects t_1
                  WHERE (((t_1.res = r.id) AND (t_1.cluster = place.cluster) AND (t_1.namespace = target.namespace)) AND t_1.preferred AND (t_1.uid = COALESCE(m.to_uid, t_1.uid)) AND (t_1.name = m.to_name))
                UNION ALL
                 SELECT
                   FROM (kcpedia_store.objects t_1
                     JOIN kcpedia_store.bodies b ON ((b.id = t_1.body)))
                  WHERE ((octet_length(m.to_name) > 1000) AND ((t_1.res = r.id) AND (t_1.cluster = place.cluster) AND (t_1.namespace = target.namespace)) AND t_1.preferred AND (t_1.uid = COALESCE(m.to_uid, t_1.uid)) AND ((b.doc #>> '{metadata,name}'::text[]) = m.to_name))
         OFFSET 0) t
          WHERE ((r.api_group = kind.api_group) AND (r.resource = kind.resource)))))) AS missing
   FROM ((((kcpedia_store.mentions m
     CROSS JOIN LATERAL ( SELECT (COALESCE(( SELECT c.path
                   FROM kcpedia_store.clusters c
                  WHERE (c.cluster = head.head)
                 LIMIT 1), head.head) || substr(m.to_workspace, (length(head.head) + 1))) AS "?column?"
           FROM split_part(m.to_workspace, ':'::text, 1) head(head)
         OFFSET 0) spelled(path))
     LEFT JOIN LATERAL ( SELECT m.cluster,
            m.path
          WHERE (m.to_workspace IS NULL)
        UNION ALL
         SELECT c.cluster,
            c.path
           FROM kcpedia_store.clusters c
          WHERE (c.cluster = m.to_workspace)
        UNION ALL
        ( SELECT c.cluster,
            c.path
           FROM (kcpedia_store.paths p
             JOIN kcpedia_store.clusters c USING (cluster, path))
          WHERE ((strpos(m.to_workspace, ':'::text) > 0) AND ("left"(p.path, 500) = "left"(spelled.path, 500)) AND (p.path = spelled.path))
          ORDER BY c.created_at DESC, c.cluster DESC
         LIMIT 1)
 LIMIT 1) place(cluster, path) ON (true))
     LEFT JOIN LATERAL ( SELECT a.api_group,
            s.resource,
            s.kind,
            s.namespaced
           FROM (kcpedia_store.apis a
             JOIN kcpedia_store.stored_schemas s ON ((s.id = a.schema_id)))
          WHERE ((a.cluster = ANY (ARRAY[''::text, COALESCE(place.cluster, 'root'::text)])) AND ((a.cluster <> ''::text) OR (COALESCE(place.cluster, ''::text) !~~ 'k8s:%'::text)) AND ((a.api_group = m.to_api_group) OR ((m.type = 'copy-of'::text) AND (a.export_name <> ''::text))) AND ((a.resource = m.to_resource) OR (s.kind = m.to_kind)))
          ORDER BY (a.api_group <> m.to_api_group), a.cluster, a.resource
         LIMIT 1) kind ON (true))
     CROSS JOIN LATERAL ( SELECT
                CASE
                    WHEN (NOT kind.namespaced) THEN ''::text
                    ELSE COALESCE(m.to_namespace, m.namespace)
                END AS "coalesce") target(namespace))
UNION ALL
 SELECT 'served-by'::text AS type,
    o.cluster,
    o.path,
    r.api_group,
    r.resource,
    o.namespace,
    o.name,
    b.cluster AS to_cluster,
    b.path AS to_path,
    'apis.kcp.io'::text AS to_api_group,
    'apibindings'::text AS to_resource,
    'APIBinding'::text AS to_kind,
    ''::text AS to_namespace,
    b.name AS to_name,
    NULL::text AS to_uid,
    false AS missing
   FROM ((((kcpedia_store.objects b
     JOIN kcpedia_store.resources binding ON (((binding.id = b.res) AND ((binding.api_group = 'apis.kcp.io'::text) AND (binding.resource = 'apibindings'::text)))))
     CROSS JOIN LATERAL jsonb_array_elements(b.refs) ref(value))
     JOIN kcpedia_store.resources r ON ((((ref.value ->> 'type'::text) = 'serves'::text) AND ((r.api_group = (ref.value ->> 'group'::text)) AND (r.resource = (ref.value ->> 'resource'::text))))))
     JOIN kcpedia_store.objects o ON (((o.res = r.id) AND (o.cluster = b.cluster) AND (o.export_cluster = b.target_workspace) AND (o.export_name = b.target_name))))
  WHERE (b.preferred AND o.preferred AND (o.export_name <> ''::text));


--
-- Name: VIEW relations; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON VIEW kcpedia.relations IS 'One row for each reference, from the object that has it to the object that it depends on.';


--
-- Name: COLUMN relations.type; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.relations.type IS 'What the reference means: owner, binds, served-by, exports, selects, parent, type, grants, references or copy-of.';


--
-- Name: COLUMN relations.cluster; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.relations.cluster IS 'The logical cluster of the object that has the reference.';


--
-- Name: COLUMN relations.path; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.relations.path IS 'The path of that object''s workspace.';


--
-- Name: COLUMN relations.api_group; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.relations.api_group IS 'That object''s API group. Empty for the core group.';


--
-- Name: COLUMN relations.resource; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.relations.resource IS 'That object''s resource, in the lower-case plural.';


--
-- Name: COLUMN relations.namespace; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.relations.namespace IS 'That object''s namespace. Empty if it is cluster-scoped.';


--
-- Name: COLUMN relations.name; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.relations.name IS 'That object''s name.';


--
-- Name: COLUMN relations.to_cluster; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.relations.to_cluster IS 'The target''s logical cluster. Null if its workspace does not exist.';


--
-- Name: COLUMN relations.to_path; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.relations.to_path IS 'The path of the target''s workspace, however the reference spells it.';


--
-- Name: COLUMN relations.to_api_group; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.relations.to_api_group IS 'The target''s API group. Empty for the core group.';


--
-- Name: COLUMN relations.to_resource; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.relations.to_resource IS 'The target''s resource. Null if the reference gives a kind that is not mirrored in that workspace.';


--
-- Name: COLUMN relations.to_kind; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.relations.to_kind IS 'The target''s kind. Null if the reference gives a resource that is not mirrored in that workspace.';


--
-- Name: COLUMN relations.to_namespace; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.relations.to_namespace IS 'The target''s namespace. Empty if it is cluster-scoped.';


--
-- Name: COLUMN relations.to_name; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.relations.to_name IS 'The target''s name.';


--
-- Name: COLUMN relations.to_uid; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.relations.to_uid IS 'The UID that an owner reference requires of its target. Null for other types.';


--
-- Name: COLUMN relations.missing; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.relations.missing IS 'Whether the target is of a mirrored kind and does not exist. Never null.';


--
-- Name: leases; Type: TABLE; Schema: kcpedia_store; Owner: -
--

CREATE TABLE kcpedia_store.leases (
    name text NOT NULL,
    holder text NOT NULL,
    token text NOT NULL,
    epoch text NOT NULL,
    renewed_at timestamp with time zone NOT NULL,
    expires_at timestamp with time zone NOT NULL
)
WITH (vacuum_truncate=off, toast.vacuum_truncate=off);


--
-- Name: shards; Type: TABLE; Schema: kcpedia_store; Owner: -
--

CREATE TABLE kcpedia_store.shards (
    name text NOT NULL,
    reported_at timestamp with time zone
)
WITH (vacuum_truncate=off, toast.vacuum_truncate=off);


--
-- Name: streams; Type: TABLE; Schema: kcpedia_store; Owner: -
--

CREATE TABLE kcpedia_store.streams (
    id bigint NOT NULL,
    shard text NOT NULL,
    res bigint NOT NULL,
    identity text NOT NULL,
    preferred boolean NOT NULL,
    objects bigint NOT NULL,
    phase text NOT NULL,
    last_contact timestamp with time zone,
    error text NOT NULL,
    lag_seconds double precision DEFAULT 0 NOT NULL
)
WITH (fillfactor='50', vacuum_truncate=off, toast.vacuum_truncate=off);


--
-- Name: sync_status; Type: VIEW; Schema: kcpedia; Owner: -
--

CREATE VIEW kcpedia.sync_status AS
 SELECT shard,
    r.api_group,
    r.version,
    r.resource,
    NULLIF(s.identity, ''::text) AS identity,
        CASE
            WHEN ((l.name IS NULL) OR (overdue.silence IS NOT NULL)) THEN 'Stale'::text
            ELSE COALESCE(s.phase, 'Listing'::text)
        END AS phase,
    COALESCE(s.objects, (0)::bigint) AS objects,
    s.last_contact,
        CASE
            WHEN (l.name IS NULL) THEN 'no syncer is mirroring this shard'::text
            WHEN (overdue.silence IS NOT NULL) THEN 'the syncer cannot write to the database'::text
            ELSE NULLIF(s.error, ''::text)
        END AS error,
    (COALESCE(s.lag_seconds, (0)::double precision) + COALESCE((EXTRACT(epoch FROM overdue.silence))::double precision, (0)::double precision)) AS lag_seconds
   FROM ((((kcpedia_store.streams s
     FULL JOIN kcpedia_store.shards known(shard, reported_at) USING (shard))
     LEFT JOIN kcpedia_store.resources r ON ((r.id = s.res)))
     LEFT JOIN kcpedia_store.leases l ON (((l.name = shard) AND (l.renewed_at >= (statement_timestamp() - '00:00:15'::interval)))))
     LEFT JOIN LATERAL ( SELECT (statement_timestamp() - known.reported_at) AS "?column?") overdue(silence) ON ((overdue.silence > '00:00:15'::interval)));


--
-- Name: VIEW sync_status; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON VIEW kcpedia.sync_status IS 'One row for each stream from kcp, or for a shard that has none. The other views are current only as far as these are Live.';


--
-- Name: COLUMN sync_status.shard; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.sync_status.shard IS 'The shard that the stream reads.';


--
-- Name: COLUMN sync_status.api_group; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.sync_status.api_group IS 'The API group. Empty for the core group.';


--
-- Name: COLUMN sync_status.version; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.sync_status.version IS 'The API version that the stream reads. Each served version has its own stream.';


--
-- Name: COLUMN sync_status.resource; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.sync_status.resource IS 'The resource that the stream reads. Null for a shard with no streams.';


--
-- Name: COLUMN sync_status.identity; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.sync_status.identity IS 'The identity hash of the resource''s APIExport. Null if it has none.';


--
-- Name: COLUMN sync_status.phase; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.sync_status.phase IS 'Listing, Live, or Stale once the stream has been failing, behind, unreported or without a syncer for 15 seconds.';


--
-- Name: COLUMN sync_status.objects; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.sync_status.objects IS 'How many objects the stream has stored.';


--
-- Name: COLUMN sync_status.last_contact; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.sync_status.last_contact IS 'When kcp last answered.';


--
-- Name: COLUMN sync_status.error; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.sync_status.error IS 'The last error, or null.';


--
-- Name: COLUMN sync_status.lag_seconds; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.sync_status.lag_seconds IS 'The longest that a change has lately waited between being read from kcp and being committed. It grows while no syncer reports.';


--
-- Name: workspaces; Type: VIEW; Schema: kcpedia; Owner: -
--

CREATE VIEW kcpedia.workspaces AS
 SELECT present.cluster,
    present.path,
    "substring"(present.path, '^(.*):'::text) AS parent_path,
    present.shard,
    (present.doc #>> '{status,phase}'::text[]) AS phase,
    (present.doc #>> '{metadata,annotations,internal.tenancy.kcp.io/type}'::text[]) AS type,
    present.created_at
   FROM kcpedia_store.present
  WHERE ((present.api_group = 'core.kcp.io'::text) AND (present.resource = 'logicalclusters'::text));


--
-- Name: VIEW workspaces; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON VIEW kcpedia.workspaces IS 'One row for each workspace that has a logical cluster.';


--
-- Name: COLUMN workspaces.cluster; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.workspaces.cluster IS 'The name of the workspace''s logical cluster. Join on this: a path can be used again.';


--
-- Name: COLUMN workspaces.path; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.workspaces.path IS 'The workspace''s path, such as root:acme:shop. While no parent Workspace is known, the cluster''s name.';


--
-- Name: COLUMN workspaces.parent_path; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.workspaces.parent_path IS 'The path of the parent. Null for root, a home workspace, or one whose parent is not yet known.';


--
-- Name: COLUMN workspaces.shard; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.workspaces.shard IS 'The shard that holds the workspace.';


--
-- Name: COLUMN workspaces.phase; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.workspaces.phase IS 'The phase of the LogicalCluster, such as Initializing or Ready.';


--
-- Name: COLUMN workspaces.type; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.workspaces.type IS 'The WorkspaceType as <path>:<name>, such as root:universal.';


--
-- Name: COLUMN workspaces.created_at; Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON COLUMN kcpedia.workspaces.created_at IS 'When kcp created it: metadata.creationTimestamp.';


--
-- Name: catalog_changes; Type: TABLE; Schema: kcpedia_store; Owner: -
--

CREATE TABLE kcpedia_store.catalog_changes (
    cluster text NOT NULL COLLATE pg_catalog."C",
    shard text NOT NULL COLLATE pg_catalog."C",
    rev bigint NOT NULL
)
WITH (vacuum_truncate=off, toast.vacuum_truncate=off);


--
-- Name: checkpoints; Type: TABLE; Schema: kcpedia_store; Owner: -
--

CREATE TABLE kcpedia_store.checkpoints (
    stream bigint NOT NULL,
    cluster text NOT NULL,
    value bytea NOT NULL
)
WITH (fillfactor='50', vacuum_truncate=off, toast.vacuum_truncate=off);


--
-- Name: cluster_origins; Type: TABLE; Schema: kcpedia_store; Owner: -
--

CREATE TABLE kcpedia_store.cluster_origins (
    cluster text NOT NULL COLLATE pg_catalog."C",
    uid text NOT NULL COLLATE pg_catalog."C",
    created bigint NOT NULL,
    parent text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    home boolean NOT NULL,
    recreated bigint NOT NULL
)
WITH (vacuum_truncate=off, toast.vacuum_truncate=off);


--
-- Name: declarations; Type: TABLE; Schema: kcpedia_store; Owner: -
--

CREATE TABLE kcpedia_store.declarations (
    syncer text NOT NULL,
    digest bigint NOT NULL,
    document text NOT NULL,
    since bigint NOT NULL,
    renewed bigint NOT NULL
)
WITH (fillfactor='50', vacuum_truncate=off, toast.vacuum_truncate=off);


--
-- Name: formats; Type: TABLE; Schema: kcpedia_store; Owner: -
--

CREATE TABLE kcpedia_store.formats (
    format integer NOT NULL,
    oldest_reader integer NOT NULL
)
WITH (vacuum_truncate=off);


--
-- Name: gaps; Type: TABLE; Schema: kcpedia_store; Owner: -
--

CREATE TABLE kcpedia_store.gaps (
    first_rev bigint NOT NULL,
    last_rev bigint NOT NULL
)
WITH (vacuum_truncate=off);


--
-- Name: label_changes; Type: TABLE; Schema: kcpedia_store; Owner: -
--

CREATE TABLE kcpedia_store.label_changes (
    rev bigint NOT NULL,
    terms bigint[] NOT NULL,
    objects bigint[] NOT NULL
)
WITH (vacuum_truncate=off, toast.vacuum_truncate=off);


--
-- Name: label_counts; Type: TABLE; Schema: kcpedia_store; Owner: -
--

CREATE TABLE kcpedia_store.label_counts (
    term bigint NOT NULL,
    objects bigint NOT NULL
)
WITH (fillfactor='80', vacuum_truncate=off);


--
-- Name: lists; Type: TABLE; Schema: kcpedia_store; Owner: -
--

CREATE TABLE kcpedia_store.lists (
    stream bigint NOT NULL,
    cluster text NOT NULL,
    token text NOT NULL,
    fresh boolean NOT NULL,
    seen bigint NOT NULL
)
WITH (vacuum_truncate=off, toast.vacuum_truncate=off);


--
-- Name: migrations; Type: TABLE; Schema: kcpedia_store; Owner: -
--

CREATE TABLE kcpedia_store.migrations (
    id integer NOT NULL,
    version_id bigint NOT NULL,
    is_applied boolean NOT NULL,
    tstamp timestamp without time zone DEFAULT now() NOT NULL
)
WITH (vacuum_truncate=off);


--
-- Name: migrations_id_seq; Type: SEQUENCE; Schema: kcpedia_store; Owner: -
--

ALTER TABLE kcpedia_store.migrations ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME kcpedia_store.migrations_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: mirrored_sources; Type: TABLE; Schema: kcpedia_store; Owner: -
--

CREATE TABLE kcpedia_store.mirrored_sources (
    name text NOT NULL,
    uid text NOT NULL,
    address text NOT NULL
)
WITH (vacuum_truncate=off, toast.vacuum_truncate=off);


--
-- Name: parent_candidates; Type: TABLE; Schema: kcpedia_store; Owner: -
--

CREATE TABLE kcpedia_store.parent_candidates (
    cluster text NOT NULL COLLATE pg_catalog."C",
    parent text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    shard text NOT NULL,
    res bigint NOT NULL,
    uid text NOT NULL COLLATE pg_catalog."C",
    created bigint NOT NULL
)
WITH (vacuum_truncate=off, toast.vacuum_truncate=off);


--
-- Name: refreshes; Type: TABLE; Schema: kcpedia_store; Owner: -
--

CREATE TABLE kcpedia_store.refreshes (
    token text NOT NULL,
    shard text NOT NULL,
    scopes text NOT NULL,
    misplaced text NOT NULL
)
WITH (vacuum_truncate=off, toast.vacuum_truncate=off);


--
-- Name: reserved_revisions; Type: SEQUENCE; Schema: kcpedia_store; Owner: -
--

CREATE SEQUENCE kcpedia_store.reserved_revisions
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


--
-- Name: rule_changes; Type: TABLE; Schema: kcpedia_store; Owner: -
--

CREATE TABLE kcpedia_store.rule_changes (
    res bigint NOT NULL,
    token text NOT NULL,
    drops boolean NOT NULL
)
WITH (vacuum_truncate=off, toast.vacuum_truncate=off);


--
-- Name: rule_sets; Type: TABLE; Schema: kcpedia_store; Owner: -
--

CREATE TABLE kcpedia_store.rule_sets (
    id bigint NOT NULL,
    document text NOT NULL
)
WITH (vacuum_truncate=off, toast.vacuum_truncate=off);


--
-- Name: seen_keys; Type: TABLE; Schema: kcpedia_store; Owner: -
--

CREATE TABLE kcpedia_store.seen_keys (
    token text NOT NULL,
    seen bigint NOT NULL,
    hashes bytea NOT NULL
)
WITH (vacuum_truncate=off, toast.vacuum_truncate=off);


--
-- Name: summaries; Type: TABLE; Schema: kcpedia_store; Owner: -
--

CREATE TABLE kcpedia_store.summaries (
    res bigint NOT NULL,
    first_rev bigint NOT NULL,
    kind smallint NOT NULL,
    has_room boolean NOT NULL,
    bits bytea NOT NULL,
    revs bigint[] NOT NULL
)
WITH (vacuum_truncate=off);
ALTER TABLE ONLY kcpedia_store.summaries ALTER COLUMN bits SET STATISTICS 0;
ALTER TABLE ONLY kcpedia_store.summaries ALTER COLUMN bits SET STORAGE PLAIN;
ALTER TABLE ONLY kcpedia_store.summaries ALTER COLUMN revs SET STATISTICS 0;
ALTER TABLE ONLY kcpedia_store.summaries ALTER COLUMN revs SET STORAGE PLAIN;


--
-- Name: summarized; Type: TABLE; Schema: kcpedia_store; Owner: -
--

CREATE TABLE kcpedia_store.summarized (
    only_row boolean DEFAULT true NOT NULL,
    through bigint NOT NULL,
    merged bigint NOT NULL,
    CONSTRAINT summarized_only_row_check CHECK (only_row)
)
WITH (fillfactor='10', vacuum_truncate=off);


--
-- Name: superseded_copies; Type: TABLE; Schema: kcpedia_store; Owner: -
--

CREATE TABLE kcpedia_store.superseded_copies (
    res bigint NOT NULL,
    cluster text NOT NULL COLLATE pg_catalog."C",
    namespace text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    stream bigint NOT NULL,
    rev bigint NOT NULL,
    digest bytea NOT NULL,
    target_workspace text NOT NULL,
    target_name text NOT NULL,
    body bytea NOT NULL
)
WITH (vacuum_truncate=off, toast.vacuum_truncate=off);


--
-- Name: tree_lock; Type: TABLE; Schema: kcpedia_store; Owner: -
--

CREATE TABLE kcpedia_store.tree_lock (
    id boolean NOT NULL,
    CONSTRAINT tree_lock_id_check CHECK (id)
)
WITH (vacuum_truncate=off);


--
-- Name: unpublished; Type: TABLE; Schema: kcpedia_store; Owner: -
--

CREATE TABLE kcpedia_store.unpublished (
    token text NOT NULL,
    rev bigint NOT NULL,
    streams bigint[],
    written_at timestamp with time zone NOT NULL,
    arrived boolean DEFAULT false NOT NULL
)
WITH (vacuum_truncate=off, toast.vacuum_truncate=off);


--
-- Name: write_lock; Type: TABLE; Schema: kcpedia_store; Owner: -
--

CREATE TABLE kcpedia_store.write_lock (
    id boolean NOT NULL
)
WITH (vacuum_truncate=off);


--
-- Data for Name: apis; Type: TABLE DATA; Schema: kcpedia_store; Owner: -
--

COPY kcpedia_store.apis (cluster, api_group, resource, shard, schema_id, schema_created, preferred_version, identity, export_cluster, export_name) FROM stdin;
c	example.io	widgets	alpha	one	1700000000	v1		root	widgets
k8s:eu-1	example.io	parts	k8s:eu-1	k8s-parts	-62135596800	v1			
\.


--
-- Data for Name: bodies; Type: TABLE DATA; Schema: kcpedia_store; Owner: -
--

COPY kcpedia_store.bodies (id, res, cluster, namespace, name, body, doc) FROM stdin;
1798712443220673	137364402360528073	root		acme	\\x7b2261706956657273696f6e223a2274656e616e63792e6b63702e696f2f7631616c70686131222c226b696e64223a22576f726b7370616365222c226d65746164617461223a7b226e616d65223a2261636d65222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a22616c706861222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a22726f6f74227d2c22756964223a22776f726b73706163652d63227d2c2273706563223a7b22636c7573746572223a2263227d7d	{"kind": "Workspace", "spec": {"cluster": "c"}, "metadata": {"uid": "workspace-c", "name": "acme", "annotations": {"kcp.io/cluster": "root", "kcpedia.io/shard": "alpha", "kcpedia.io/source-resource-version": ""}}, "apiVersion": "tenancy.kcp.io/v1alpha1"}
1798712443220675	7389414166773601214	c		kept	\\x7b2261706956657273696f6e223a226578616d706c652e696f2f7631222c226b696e64223a22576964676574222c226d65746164617461223a7b226e616d65223a226b657074222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a22616c706861222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a2263227d2c22756964223a226b657074227d2c2273706563223a2231227d	{"kind": "Widget", "spec": "1", "metadata": {"uid": "kept", "name": "kept", "annotations": {"kcp.io/cluster": "c", "kcpedia.io/shard": "alpha", "kcpedia.io/source-resource-version": ""}}, "apiVersion": "example.io/v1"}
1798712443220676	7389414166773601214	c		gone	\\x7b2261706956657273696f6e223a226578616d706c652e696f2f7631222c226b696e64223a22576964676574222c226d65746164617461223a7b226e616d65223a22676f6e65222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a22616c706861222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a2263227d2c22756964223a22676f6e65227d2c2273706563223a2231227d	{"kind": "Widget", "spec": "1", "metadata": {"uid": "gone", "name": "gone", "annotations": {"kcp.io/cluster": "c", "kcpedia.io/shard": "alpha", "kcpedia.io/source-resource-version": ""}}, "apiVersion": "example.io/v1"}
1798712443220677	7389414166773601214	c		moving	\\x7b2261706956657273696f6e223a226578616d706c652e696f2f7631222c226b696e64223a22576964676574222c226d65746164617461223a7b226e616d65223a226d6f76696e67222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a22616c706861222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a2263227d2c22756964223a226d6f76696e67227d2c2273706563223a2231227d	{"kind": "Widget", "spec": "1", "metadata": {"uid": "moving", "name": "moving", "annotations": {"kcp.io/cluster": "c", "kcpedia.io/shard": "alpha", "kcpedia.io/source-resource-version": ""}}, "apiVersion": "example.io/v1"}
1798712443220678	7389414166773601214	c	default	labelled	\\x7b2261706956657273696f6e223a226578616d706c652e696f2f7631222c226b696e64223a22576964676574222c226d65746164617461223a7b226e616d65223a226c6162656c6c6564222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a22616c706861222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a2263227d2c226e616d657370616365223a2264656661756c74222c22756964223a226c222c226372656174696f6e54696d657374616d70223a22323032362d30312d30325430333a30343a30355a222c226c6162656c73223a7b2274696572223a22676f6c64227d2c226f776e65725265666572656e636573223a5b7b226e616d65223a226b657074222c22756964223a226b657074227d5d7d2c2273706563223a2231227d	{"kind": "Widget", "spec": "1", "metadata": {"uid": "l", "name": "labelled", "labels": {"tier": "gold"}, "namespace": "default", "annotations": {"kcp.io/cluster": "c", "kcpedia.io/shard": "alpha", "kcpedia.io/source-resource-version": ""}, "ownerReferences": [{"uid": "kept", "name": "kept"}], "creationTimestamp": "2026-01-02T03:04:05Z"}, "apiVersion": "example.io/v1"}
1798712443220679	7389414166773601214	c		odd	\\x7b2261706956657273696f6e223a226578616d706c652e696f2f7631222c226b696e64223a22576964676574222c226d65746164617461223a7b226e616d65223a226f6464222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a22616c706861222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a2263227d2c22756964223a226f227d2c2273706563223a226e756c205c753030303020c3a9222c22626967223a393030373139393235343734303939337d	{"big": 9007199254740993, "kind": "Widget", "spec": "nul \\u0001\\u0002\\u0002 é", "metadata": {"uid": "o", "name": "odd", "annotations": {"kcp.io/cluster": "c", "kcpedia.io/shard": "alpha", "kcpedia.io/source-resource-version": ""}}, "apiVersion": "example.io/v1"}
1798712443220680	7389414166773601214	c		kept	\\x7b2261706956657273696f6e223a226578616d706c652e696f2f7631222c226b696e64223a22576964676574222c226d65746164617461223a7b226e616d65223a226b657074222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a22616c706861222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a2263227d2c22756964223a226b657074227d2c2273706563223a2232227d	{"kind": "Widget", "spec": "2", "metadata": {"uid": "kept", "name": "kept", "annotations": {"kcp.io/cluster": "c", "kcpedia.io/shard": "alpha", "kcpedia.io/source-resource-version": ""}}, "apiVersion": "example.io/v1"}
1798712443220682	7389414166773601214	c		moving	\\x7b2261706956657273696f6e223a226578616d706c652e696f2f7631222c226b696e64223a22576964676574222c226d65746164617461223a7b226e616d65223a226d6f76696e67222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a2262657461222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a2263227d2c22756964223a226d6f76696e67227d2c2273706563223a2232227d	{"kind": "Widget", "spec": "2", "metadata": {"uid": "moving", "name": "moving", "annotations": {"kcp.io/cluster": "c", "kcpedia.io/shard": "beta", "kcpedia.io/source-resource-version": ""}}, "apiVersion": "example.io/v1"}
1798712443220684	5131262166345884470	c		managed	\\x7b2261706956657273696f6e223a226578616d706c652e696f2f7631222c226b696e64223a22476164676574222c226d65746164617461223a7b226e616d65223a226d616e61676564222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a22616c706861222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a2263227d2c22756964223a226d227d2c2273706563223a7b2273697a65223a312c22776964676574223a226b657074227d2c22737461747573223a7b22636f6e646974696f6e73223a5b7b2274797065223a225265616479222c22737461747573223a2246616c7365222c22726561736f6e223a2242726f6b656e222c226c6173745472616e736974696f6e54696d65223a22323032362d30312d30325430333a30343a30355a227d5d7d7d	{"kind": "Gadget", "spec": {"size": 1, "widget": "kept"}, "status": {"conditions": [{"type": "Ready", "reason": "Broken", "status": "False", "lastTransitionTime": "2026-01-02T03:04:05Z"}]}, "metadata": {"uid": "m", "name": "managed", "annotations": {"kcp.io/cluster": "c", "kcpedia.io/shard": "alpha", "kcpedia.io/source-resource-version": ""}}, "apiVersion": "example.io/v1"}
1798712443220683	5131262166345884470	c		managed	\\x7b2261706956657273696f6e223a226578616d706c652e696f2f7631222c226b696e64223a22476164676574222c226d65746164617461223a7b226e616d65223a226d616e61676564222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a22616c706861222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a2263227d2c22756964223a226d227d2c2273706563223a7b2273697a65223a312c22776964676574223a226b657074227d2c22737461747573223a7b22636f6e646974696f6e73223a5b7b2274797065223a225265616479222c22737461747573223a2246616c7365222c22726561736f6e223a2242726f6b656e222c226c6173745472616e736974696f6e54696d65223a22323032362d30312d30325430333a30343a30355a227d5d7d7d	{"kind": "Gadget", "spec": {"size": 1, "widget": "kept"}, "status": {"conditions": [{"type": "Ready", "reason": "Broken", "status": "False", "lastTransitionTime": "2026-01-02T03:04:05Z"}]}, "metadata": {"uid": "m", "name": "managed", "annotations": {"kcp.io/cluster": "c", "kcpedia.io/shard": "alpha", "kcpedia.io/source-resource-version": ""}}, "apiVersion": "example.io/v1"}
1798712443220685	5131262166345884470	c		managed	\\x7b2261706956657273696f6e223a226578616d706c652e696f2f7631222c226b696e64223a22476164676574222c226d65746164617461223a7b226e616d65223a226d616e61676564222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a22616c706861222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a2263227d2c22756964223a226d227d2c2273706563223a7b2273697a65223a322c22776964676574223a226b657074227d2c22737461747573223a7b22636f6e646974696f6e73223a5b7b2274797065223a225265616479222c22737461747573223a2246616c7365222c22726561736f6e223a2242726f6b656e222c226c6173745472616e736974696f6e54696d65223a22323032362d30312d30325430333a30343a30355a227d5d7d7d	{"kind": "Gadget", "spec": {"size": 2, "widget": "kept"}, "status": {"conditions": [{"type": "Ready", "reason": "Broken", "status": "False", "lastTransitionTime": "2026-01-02T03:04:05Z"}]}, "metadata": {"uid": "m", "name": "managed", "annotations": {"kcp.io/cluster": "c", "kcpedia.io/shard": "alpha", "kcpedia.io/source-resource-version": ""}}, "apiVersion": "example.io/v1"}
1798712443220687	6342149659358937552	c		note	\\x7b2261706956657273696f6e223a226578616d706c652e696f2f7631222c226b696e64223a22576964676574222c226d65746164617461223a7b226e616d65223a226e6f7465222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a22616c706861222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a2263227d2c22756964223a226e6f7465227d2c2273706563223a2232227d	{"kind": "Widget", "spec": "2", "metadata": {"uid": "note", "name": "note", "annotations": {"kcp.io/cluster": "c", "kcpedia.io/shard": "alpha", "kcpedia.io/source-resource-version": ""}}, "apiVersion": "example.io/v1"}
1798712443220688	5611074796285058793	k8s:eu-1		cluster	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a22636c7573746572222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31222c226b6370656469612e696f2f7374616e642d696e223a2274727565227d2c22756964223a227374616e642d696e227d7d	{"kind": "", "metadata": {"uid": "stand-in", "name": "cluster", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/stand-in": "true", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220690	250645577220428940	k8s:eu-1		p0	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a227030222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d302d656e64227d	{"kind": "", "spec": "Word-0-end", "metadata": {"name": "p0", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220691	250645577220428940	k8s:eu-1		p1	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a227031222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d312d656e64227d	{"kind": "", "spec": "Word-1-end", "metadata": {"name": "p1", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220692	250645577220428940	k8s:eu-1		p2	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a227032222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d322d656e64227d	{"kind": "", "spec": "Word-2-end", "metadata": {"name": "p2", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220693	250645577220428940	k8s:eu-1		p3	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a227033222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d332d656e64227d	{"kind": "", "spec": "Word-3-end", "metadata": {"name": "p3", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220694	250645577220428940	k8s:eu-1		p4	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a227034222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d342d656e64227d	{"kind": "", "spec": "Word-4-end", "metadata": {"name": "p4", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220695	250645577220428940	k8s:eu-1		p5	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a227035222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d352d656e64227d	{"kind": "", "spec": "Word-5-end", "metadata": {"name": "p5", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220696	250645577220428940	k8s:eu-1		p6	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a227036222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d362d656e64227d	{"kind": "", "spec": "Word-6-end", "metadata": {"name": "p6", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220697	250645577220428940	k8s:eu-1		p7	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a227037222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d372d656e64227d	{"kind": "", "spec": "Word-7-end", "metadata": {"name": "p7", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220698	250645577220428940	k8s:eu-1		p8	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a227038222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d382d656e64227d	{"kind": "", "spec": "Word-8-end", "metadata": {"name": "p8", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220699	250645577220428940	k8s:eu-1		p9	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a227039222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d392d656e64227d	{"kind": "", "spec": "Word-9-end", "metadata": {"name": "p9", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220700	250645577220428940	k8s:eu-1		p10	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a22703130222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d31302d656e64227d	{"kind": "", "spec": "Word-10-end", "metadata": {"name": "p10", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220701	250645577220428940	k8s:eu-1		p11	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a22703131222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d31312d656e64227d	{"kind": "", "spec": "Word-11-end", "metadata": {"name": "p11", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220702	250645577220428940	k8s:eu-1		p12	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a22703132222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d31322d656e64227d	{"kind": "", "spec": "Word-12-end", "metadata": {"name": "p12", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220703	250645577220428940	k8s:eu-1		p13	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a22703133222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d31332d656e64227d	{"kind": "", "spec": "Word-13-end", "metadata": {"name": "p13", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220704	250645577220428940	k8s:eu-1		p14	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a22703134222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d31342d656e64227d	{"kind": "", "spec": "Word-14-end", "metadata": {"name": "p14", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220705	250645577220428940	k8s:eu-1		p15	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a22703135222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d31352d656e64227d	{"kind": "", "spec": "Word-15-end", "metadata": {"name": "p15", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220706	250645577220428940	k8s:eu-1		p16	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a22703136222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d31362d656e64227d	{"kind": "", "spec": "Word-16-end", "metadata": {"name": "p16", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220707	250645577220428940	k8s:eu-1		p17	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a22703137222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d31372d656e64227d	{"kind": "", "spec": "Word-17-end", "metadata": {"name": "p17", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220708	250645577220428940	k8s:eu-1		p18	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a22703138222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d31382d656e64227d	{"kind": "", "spec": "Word-18-end", "metadata": {"name": "p18", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220709	250645577220428940	k8s:eu-1		p19	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a22703139222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d31392d656e64227d	{"kind": "", "spec": "Word-19-end", "metadata": {"name": "p19", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220710	250645577220428940	k8s:eu-1		p20	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a22703230222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d32302d656e64227d	{"kind": "", "spec": "Word-20-end", "metadata": {"name": "p20", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220711	250645577220428940	k8s:eu-1		p21	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a22703231222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d32312d656e64227d	{"kind": "", "spec": "Word-21-end", "metadata": {"name": "p21", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220712	250645577220428940	k8s:eu-1		p22	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a22703232222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d32322d656e64227d	{"kind": "", "spec": "Word-22-end", "metadata": {"name": "p22", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220713	250645577220428940	k8s:eu-1		p23	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a22703233222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d32332d656e64227d	{"kind": "", "spec": "Word-23-end", "metadata": {"name": "p23", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220714	250645577220428940	k8s:eu-1		p24	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a22703234222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d32342d656e64227d	{"kind": "", "spec": "Word-24-end", "metadata": {"name": "p24", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220715	250645577220428940	k8s:eu-1		p25	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a22703235222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d32352d656e64227d	{"kind": "", "spec": "Word-25-end", "metadata": {"name": "p25", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220716	250645577220428940	k8s:eu-1		p26	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a22703236222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d32362d656e64227d	{"kind": "", "spec": "Word-26-end", "metadata": {"name": "p26", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220717	250645577220428940	k8s:eu-1		p27	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a22703237222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d32372d656e64227d	{"kind": "", "spec": "Word-27-end", "metadata": {"name": "p27", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220718	250645577220428940	k8s:eu-1		p28	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a22703238222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d32382d656e64227d	{"kind": "", "spec": "Word-28-end", "metadata": {"name": "p28", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220719	250645577220428940	k8s:eu-1		p29	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a22703239222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d32392d656e64227d	{"kind": "", "spec": "Word-29-end", "metadata": {"name": "p29", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220720	250645577220428940	k8s:eu-1		p30	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a22703330222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d33302d656e64227d	{"kind": "", "spec": "Word-30-end", "metadata": {"name": "p30", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220721	250645577220428940	k8s:eu-1		p31	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a22703331222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d33312d656e64227d	{"kind": "", "spec": "Word-31-end", "metadata": {"name": "p31", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220722	250645577220428940	k8s:eu-1		p32	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a22703332222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d33322d656e64227d	{"kind": "", "spec": "Word-32-end", "metadata": {"name": "p32", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220723	250645577220428940	k8s:eu-1		p33	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a22703333222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d33332d656e64227d	{"kind": "", "spec": "Word-33-end", "metadata": {"name": "p33", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220724	250645577220428940	k8s:eu-1		p34	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a22703334222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d33342d656e64227d	{"kind": "", "spec": "Word-34-end", "metadata": {"name": "p34", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220725	250645577220428940	k8s:eu-1		p35	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a22703335222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d33352d656e64227d	{"kind": "", "spec": "Word-35-end", "metadata": {"name": "p35", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220726	250645577220428940	k8s:eu-1		p36	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a22703336222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d33362d656e64227d	{"kind": "", "spec": "Word-36-end", "metadata": {"name": "p36", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220727	250645577220428940	k8s:eu-1		p37	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a22703337222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d33372d656e64227d	{"kind": "", "spec": "Word-37-end", "metadata": {"name": "p37", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220728	250645577220428940	k8s:eu-1		p38	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a22703338222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d33382d656e64227d	{"kind": "", "spec": "Word-38-end", "metadata": {"name": "p38", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220729	250645577220428940	k8s:eu-1		p39	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a22703339222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d33392d656e64227d	{"kind": "", "spec": "Word-39-end", "metadata": {"name": "p39", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220730	250645577220428940	k8s:eu-1		p40	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a22703430222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d34302d656e64227d	{"kind": "", "spec": "Word-40-end", "metadata": {"name": "p40", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220731	250645577220428940	k8s:eu-1		p41	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a22703431222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d34312d656e64227d	{"kind": "", "spec": "Word-41-end", "metadata": {"name": "p41", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220732	250645577220428940	k8s:eu-1		p42	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a22703432222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d34322d656e64227d	{"kind": "", "spec": "Word-42-end", "metadata": {"name": "p42", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220733	250645577220428940	k8s:eu-1		p43	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a22703433222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d34332d656e64227d	{"kind": "", "spec": "Word-43-end", "metadata": {"name": "p43", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220734	250645577220428940	k8s:eu-1		p44	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a22703434222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d34342d656e64227d	{"kind": "", "spec": "Word-44-end", "metadata": {"name": "p44", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220735	250645577220428940	k8s:eu-1		p45	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a22703435222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d34352d656e64227d	{"kind": "", "spec": "Word-45-end", "metadata": {"name": "p45", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220736	250645577220428940	k8s:eu-1		p46	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a22703436222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d34362d656e64227d	{"kind": "", "spec": "Word-46-end", "metadata": {"name": "p46", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220737	250645577220428940	k8s:eu-1		p47	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a22703437222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d34372d656e64227d	{"kind": "", "spec": "Word-47-end", "metadata": {"name": "p47", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220738	250645577220428940	k8s:eu-1		p48	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a22703438222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d34382d656e64227d	{"kind": "", "spec": "Word-48-end", "metadata": {"name": "p48", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220739	250645577220428940	k8s:eu-1		p49	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a22703439222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d34392d656e64227d	{"kind": "", "spec": "Word-49-end", "metadata": {"name": "p49", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220740	250645577220428940	k8s:eu-1		p50	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a22703530222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d35302d656e64227d	{"kind": "", "spec": "Word-50-end", "metadata": {"name": "p50", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220741	250645577220428940	k8s:eu-1		p51	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a22703531222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d35312d656e64227d	{"kind": "", "spec": "Word-51-end", "metadata": {"name": "p51", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220742	250645577220428940	k8s:eu-1		p52	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a22703532222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d35322d656e64227d	{"kind": "", "spec": "Word-52-end", "metadata": {"name": "p52", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220743	250645577220428940	k8s:eu-1		p53	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a22703533222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d35332d656e64227d	{"kind": "", "spec": "Word-53-end", "metadata": {"name": "p53", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220744	250645577220428940	k8s:eu-1		p54	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a22703534222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d35342d656e64227d	{"kind": "", "spec": "Word-54-end", "metadata": {"name": "p54", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220745	250645577220428940	k8s:eu-1		p55	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a22703535222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d35352d656e64227d	{"kind": "", "spec": "Word-55-end", "metadata": {"name": "p55", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220746	250645577220428940	k8s:eu-1		p56	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a22703536222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d35362d656e64227d	{"kind": "", "spec": "Word-56-end", "metadata": {"name": "p56", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220747	250645577220428940	k8s:eu-1		p57	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a22703537222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d35372d656e64227d	{"kind": "", "spec": "Word-57-end", "metadata": {"name": "p57", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220748	250645577220428940	k8s:eu-1		p58	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a22703538222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d35382d656e64227d	{"kind": "", "spec": "Word-58-end", "metadata": {"name": "p58", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220749	250645577220428940	k8s:eu-1		p59	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a22703539222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d35392d656e64227d	{"kind": "", "spec": "Word-59-end", "metadata": {"name": "p59", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220750	250645577220428940	k8s:eu-1		p60	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a22703630222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d36302d656e64227d	{"kind": "", "spec": "Word-60-end", "metadata": {"name": "p60", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220751	250645577220428940	k8s:eu-1		p61	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a22703631222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d36312d656e64227d	{"kind": "", "spec": "Word-61-end", "metadata": {"name": "p61", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220752	250645577220428940	k8s:eu-1		p62	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a22703632222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d36322d656e64227d	{"kind": "", "spec": "Word-62-end", "metadata": {"name": "p62", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220753	250645577220428940	k8s:eu-1		p63	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a22703633222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d36332d656e64227d	{"kind": "", "spec": "Word-63-end", "metadata": {"name": "p63", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220754	250645577220428940	k8s:eu-1		p64	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a22703634222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d36342d656e64227d	{"kind": "", "spec": "Word-64-end", "metadata": {"name": "p64", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220755	250645577220428940	k8s:eu-1		p65	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a22703635222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d36352d656e64227d	{"kind": "", "spec": "Word-65-end", "metadata": {"name": "p65", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220756	250645577220428940	k8s:eu-1		p66	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a22703636222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d36362d656e64227d	{"kind": "", "spec": "Word-66-end", "metadata": {"name": "p66", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220757	250645577220428940	k8s:eu-1		p67	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a22703637222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d36372d656e64227d	{"kind": "", "spec": "Word-67-end", "metadata": {"name": "p67", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220758	250645577220428940	k8s:eu-1		p68	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a22703638222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d36382d656e64227d	{"kind": "", "spec": "Word-68-end", "metadata": {"name": "p68", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220759	250645577220428940	k8s:eu-1		p69	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a22703639222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d36392d656e64227d	{"kind": "", "spec": "Word-69-end", "metadata": {"name": "p69", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220760	250645577220428940	k8s:eu-1		p70	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a22703730222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d37302d656e64227d	{"kind": "", "spec": "Word-70-end", "metadata": {"name": "p70", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220761	250645577220428940	k8s:eu-1		p71	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a22703731222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d37312d656e64227d	{"kind": "", "spec": "Word-71-end", "metadata": {"name": "p71", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220762	250645577220428940	k8s:eu-1		p72	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a22703732222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d37322d656e64227d	{"kind": "", "spec": "Word-72-end", "metadata": {"name": "p72", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220763	250645577220428940	k8s:eu-1		p73	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a22703733222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d37332d656e64227d	{"kind": "", "spec": "Word-73-end", "metadata": {"name": "p73", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220764	250645577220428940	k8s:eu-1		p74	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a22703734222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d37342d656e64227d	{"kind": "", "spec": "Word-74-end", "metadata": {"name": "p74", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220765	250645577220428940	k8s:eu-1		p75	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a22703735222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d37352d656e64227d	{"kind": "", "spec": "Word-75-end", "metadata": {"name": "p75", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220766	250645577220428940	k8s:eu-1		p76	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a22703736222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d37362d656e64227d	{"kind": "", "spec": "Word-76-end", "metadata": {"name": "p76", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220767	250645577220428940	k8s:eu-1		p77	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a22703737222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d37372d656e64227d	{"kind": "", "spec": "Word-77-end", "metadata": {"name": "p77", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220768	250645577220428940	k8s:eu-1		p78	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a22703738222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d37382d656e64227d	{"kind": "", "spec": "Word-78-end", "metadata": {"name": "p78", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220769	250645577220428940	k8s:eu-1		p79	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a22703739222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d37392d656e64227d	{"kind": "", "spec": "Word-79-end", "metadata": {"name": "p79", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220770	250645577220428940	k8s:eu-1		p80	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a22703830222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d38302d656e64227d	{"kind": "", "spec": "Word-80-end", "metadata": {"name": "p80", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220771	250645577220428940	k8s:eu-1		p81	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a22703831222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d38312d656e64227d	{"kind": "", "spec": "Word-81-end", "metadata": {"name": "p81", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220772	250645577220428940	k8s:eu-1		p82	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a22703832222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d38322d656e64227d	{"kind": "", "spec": "Word-82-end", "metadata": {"name": "p82", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220773	250645577220428940	k8s:eu-1		p83	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a22703833222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d38332d656e64227d	{"kind": "", "spec": "Word-83-end", "metadata": {"name": "p83", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220774	250645577220428940	k8s:eu-1		p84	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a22703834222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d38342d656e64227d	{"kind": "", "spec": "Word-84-end", "metadata": {"name": "p84", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220775	250645577220428940	k8s:eu-1		p85	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a22703835222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d38352d656e64227d	{"kind": "", "spec": "Word-85-end", "metadata": {"name": "p85", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220776	250645577220428940	k8s:eu-1		p86	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a22703836222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d38362d656e64227d	{"kind": "", "spec": "Word-86-end", "metadata": {"name": "p86", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220777	250645577220428940	k8s:eu-1		p87	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a22703837222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d38372d656e64227d	{"kind": "", "spec": "Word-87-end", "metadata": {"name": "p87", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220778	250645577220428940	k8s:eu-1		p88	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a22703838222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d38382d656e64227d	{"kind": "", "spec": "Word-88-end", "metadata": {"name": "p88", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220779	250645577220428940	k8s:eu-1		p89	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a22703839222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d38392d656e64227d	{"kind": "", "spec": "Word-89-end", "metadata": {"name": "p89", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220780	250645577220428940	k8s:eu-1		p90	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a22703930222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d39302d656e64227d	{"kind": "", "spec": "Word-90-end", "metadata": {"name": "p90", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220781	250645577220428940	k8s:eu-1		p91	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a22703931222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d39312d656e64227d	{"kind": "", "spec": "Word-91-end", "metadata": {"name": "p91", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220782	250645577220428940	k8s:eu-1		p92	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a22703932222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d39322d656e64227d	{"kind": "", "spec": "Word-92-end", "metadata": {"name": "p92", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220783	250645577220428940	k8s:eu-1		p93	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a22703933222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d39332d656e64227d	{"kind": "", "spec": "Word-93-end", "metadata": {"name": "p93", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220784	250645577220428940	k8s:eu-1		p94	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a22703934222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d39342d656e64227d	{"kind": "", "spec": "Word-94-end", "metadata": {"name": "p94", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220785	250645577220428940	k8s:eu-1		p95	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a22703935222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d39352d656e64227d	{"kind": "", "spec": "Word-95-end", "metadata": {"name": "p95", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220786	250645577220428940	k8s:eu-1		p96	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a22703936222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d39362d656e64227d	{"kind": "", "spec": "Word-96-end", "metadata": {"name": "p96", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220787	250645577220428940	k8s:eu-1		p97	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a22703937222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d39372d656e64227d	{"kind": "", "spec": "Word-97-end", "metadata": {"name": "p97", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220788	250645577220428940	k8s:eu-1		p98	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a22703938222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d39382d656e64227d	{"kind": "", "spec": "Word-98-end", "metadata": {"name": "p98", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220789	250645577220428940	k8s:eu-1		p99	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a22703939222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d39392d656e64227d	{"kind": "", "spec": "Word-99-end", "metadata": {"name": "p99", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220790	250645577220428940	k8s:eu-1		p100	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270313030222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3130302d656e64227d	{"kind": "", "spec": "Word-100-end", "metadata": {"name": "p100", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220791	250645577220428940	k8s:eu-1		p101	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270313031222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3130312d656e64227d	{"kind": "", "spec": "Word-101-end", "metadata": {"name": "p101", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220792	250645577220428940	k8s:eu-1		p102	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270313032222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3130322d656e64227d	{"kind": "", "spec": "Word-102-end", "metadata": {"name": "p102", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220793	250645577220428940	k8s:eu-1		p103	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270313033222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3130332d656e64227d	{"kind": "", "spec": "Word-103-end", "metadata": {"name": "p103", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220794	250645577220428940	k8s:eu-1		p104	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270313034222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3130342d656e64227d	{"kind": "", "spec": "Word-104-end", "metadata": {"name": "p104", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220795	250645577220428940	k8s:eu-1		p105	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270313035222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3130352d656e64227d	{"kind": "", "spec": "Word-105-end", "metadata": {"name": "p105", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220796	250645577220428940	k8s:eu-1		p106	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270313036222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3130362d656e64227d	{"kind": "", "spec": "Word-106-end", "metadata": {"name": "p106", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220797	250645577220428940	k8s:eu-1		p107	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270313037222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3130372d656e64227d	{"kind": "", "spec": "Word-107-end", "metadata": {"name": "p107", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220798	250645577220428940	k8s:eu-1		p108	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270313038222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3130382d656e64227d	{"kind": "", "spec": "Word-108-end", "metadata": {"name": "p108", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220799	250645577220428940	k8s:eu-1		p109	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270313039222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3130392d656e64227d	{"kind": "", "spec": "Word-109-end", "metadata": {"name": "p109", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220800	250645577220428940	k8s:eu-1		p110	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270313130222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3131302d656e64227d	{"kind": "", "spec": "Word-110-end", "metadata": {"name": "p110", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220801	250645577220428940	k8s:eu-1		p111	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270313131222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3131312d656e64227d	{"kind": "", "spec": "Word-111-end", "metadata": {"name": "p111", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220802	250645577220428940	k8s:eu-1		p112	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270313132222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3131322d656e64227d	{"kind": "", "spec": "Word-112-end", "metadata": {"name": "p112", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220803	250645577220428940	k8s:eu-1		p113	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270313133222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3131332d656e64227d	{"kind": "", "spec": "Word-113-end", "metadata": {"name": "p113", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220804	250645577220428940	k8s:eu-1		p114	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270313134222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3131342d656e64227d	{"kind": "", "spec": "Word-114-end", "metadata": {"name": "p114", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220805	250645577220428940	k8s:eu-1		p115	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270313135222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3131352d656e64227d	{"kind": "", "spec": "Word-115-end", "metadata": {"name": "p115", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220806	250645577220428940	k8s:eu-1		p116	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270313136222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3131362d656e64227d	{"kind": "", "spec": "Word-116-end", "metadata": {"name": "p116", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220807	250645577220428940	k8s:eu-1		p117	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270313137222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3131372d656e64227d	{"kind": "", "spec": "Word-117-end", "metadata": {"name": "p117", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220808	250645577220428940	k8s:eu-1		p118	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270313138222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3131382d656e64227d	{"kind": "", "spec": "Word-118-end", "metadata": {"name": "p118", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220809	250645577220428940	k8s:eu-1		p119	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270313139222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3131392d656e64227d	{"kind": "", "spec": "Word-119-end", "metadata": {"name": "p119", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220810	250645577220428940	k8s:eu-1		p120	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270313230222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3132302d656e64227d	{"kind": "", "spec": "Word-120-end", "metadata": {"name": "p120", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220811	250645577220428940	k8s:eu-1		p121	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270313231222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3132312d656e64227d	{"kind": "", "spec": "Word-121-end", "metadata": {"name": "p121", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220812	250645577220428940	k8s:eu-1		p122	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270313232222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3132322d656e64227d	{"kind": "", "spec": "Word-122-end", "metadata": {"name": "p122", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220813	250645577220428940	k8s:eu-1		p123	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270313233222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3132332d656e64227d	{"kind": "", "spec": "Word-123-end", "metadata": {"name": "p123", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220814	250645577220428940	k8s:eu-1		p124	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270313234222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3132342d656e64227d	{"kind": "", "spec": "Word-124-end", "metadata": {"name": "p124", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220815	250645577220428940	k8s:eu-1		p125	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270313235222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3132352d656e64227d	{"kind": "", "spec": "Word-125-end", "metadata": {"name": "p125", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220816	250645577220428940	k8s:eu-1		p126	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270313236222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3132362d656e64227d	{"kind": "", "spec": "Word-126-end", "metadata": {"name": "p126", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220817	250645577220428940	k8s:eu-1		p127	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270313237222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3132372d656e64227d	{"kind": "", "spec": "Word-127-end", "metadata": {"name": "p127", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220818	250645577220428940	k8s:eu-1		p128	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270313238222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3132382d656e64227d	{"kind": "", "spec": "Word-128-end", "metadata": {"name": "p128", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220819	250645577220428940	k8s:eu-1		p129	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270313239222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3132392d656e64227d	{"kind": "", "spec": "Word-129-end", "metadata": {"name": "p129", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220820	250645577220428940	k8s:eu-1		p130	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270313330222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3133302d656e64227d	{"kind": "", "spec": "Word-130-end", "metadata": {"name": "p130", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220821	250645577220428940	k8s:eu-1		p131	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270313331222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3133312d656e64227d	{"kind": "", "spec": "Word-131-end", "metadata": {"name": "p131", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220822	250645577220428940	k8s:eu-1		p132	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270313332222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3133322d656e64227d	{"kind": "", "spec": "Word-132-end", "metadata": {"name": "p132", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220823	250645577220428940	k8s:eu-1		p133	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270313333222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3133332d656e64227d	{"kind": "", "spec": "Word-133-end", "metadata": {"name": "p133", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220824	250645577220428940	k8s:eu-1		p134	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270313334222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3133342d656e64227d	{"kind": "", "spec": "Word-134-end", "metadata": {"name": "p134", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220825	250645577220428940	k8s:eu-1		p135	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270313335222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3133352d656e64227d	{"kind": "", "spec": "Word-135-end", "metadata": {"name": "p135", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220826	250645577220428940	k8s:eu-1		p136	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270313336222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3133362d656e64227d	{"kind": "", "spec": "Word-136-end", "metadata": {"name": "p136", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220827	250645577220428940	k8s:eu-1		p137	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270313337222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3133372d656e64227d	{"kind": "", "spec": "Word-137-end", "metadata": {"name": "p137", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220828	250645577220428940	k8s:eu-1		p138	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270313338222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3133382d656e64227d	{"kind": "", "spec": "Word-138-end", "metadata": {"name": "p138", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220829	250645577220428940	k8s:eu-1		p139	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270313339222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3133392d656e64227d	{"kind": "", "spec": "Word-139-end", "metadata": {"name": "p139", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220830	250645577220428940	k8s:eu-1		p140	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270313430222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3134302d656e64227d	{"kind": "", "spec": "Word-140-end", "metadata": {"name": "p140", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220831	250645577220428940	k8s:eu-1		p141	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270313431222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3134312d656e64227d	{"kind": "", "spec": "Word-141-end", "metadata": {"name": "p141", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220832	250645577220428940	k8s:eu-1		p142	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270313432222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3134322d656e64227d	{"kind": "", "spec": "Word-142-end", "metadata": {"name": "p142", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220833	250645577220428940	k8s:eu-1		p143	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270313433222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3134332d656e64227d	{"kind": "", "spec": "Word-143-end", "metadata": {"name": "p143", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220834	250645577220428940	k8s:eu-1		p144	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270313434222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3134342d656e64227d	{"kind": "", "spec": "Word-144-end", "metadata": {"name": "p144", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220835	250645577220428940	k8s:eu-1		p145	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270313435222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3134352d656e64227d	{"kind": "", "spec": "Word-145-end", "metadata": {"name": "p145", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220836	250645577220428940	k8s:eu-1		p146	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270313436222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3134362d656e64227d	{"kind": "", "spec": "Word-146-end", "metadata": {"name": "p146", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220837	250645577220428940	k8s:eu-1		p147	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270313437222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3134372d656e64227d	{"kind": "", "spec": "Word-147-end", "metadata": {"name": "p147", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220838	250645577220428940	k8s:eu-1		p148	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270313438222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3134382d656e64227d	{"kind": "", "spec": "Word-148-end", "metadata": {"name": "p148", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220839	250645577220428940	k8s:eu-1		p149	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270313439222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3134392d656e64227d	{"kind": "", "spec": "Word-149-end", "metadata": {"name": "p149", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220840	250645577220428940	k8s:eu-1		p150	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270313530222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3135302d656e64227d	{"kind": "", "spec": "Word-150-end", "metadata": {"name": "p150", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220841	250645577220428940	k8s:eu-1		p151	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270313531222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3135312d656e64227d	{"kind": "", "spec": "Word-151-end", "metadata": {"name": "p151", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220842	250645577220428940	k8s:eu-1		p152	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270313532222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3135322d656e64227d	{"kind": "", "spec": "Word-152-end", "metadata": {"name": "p152", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220843	250645577220428940	k8s:eu-1		p153	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270313533222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3135332d656e64227d	{"kind": "", "spec": "Word-153-end", "metadata": {"name": "p153", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220844	250645577220428940	k8s:eu-1		p154	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270313534222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3135342d656e64227d	{"kind": "", "spec": "Word-154-end", "metadata": {"name": "p154", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220845	250645577220428940	k8s:eu-1		p155	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270313535222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3135352d656e64227d	{"kind": "", "spec": "Word-155-end", "metadata": {"name": "p155", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220846	250645577220428940	k8s:eu-1		p156	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270313536222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3135362d656e64227d	{"kind": "", "spec": "Word-156-end", "metadata": {"name": "p156", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220847	250645577220428940	k8s:eu-1		p157	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270313537222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3135372d656e64227d	{"kind": "", "spec": "Word-157-end", "metadata": {"name": "p157", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220848	250645577220428940	k8s:eu-1		p158	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270313538222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3135382d656e64227d	{"kind": "", "spec": "Word-158-end", "metadata": {"name": "p158", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220849	250645577220428940	k8s:eu-1		p159	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270313539222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3135392d656e64227d	{"kind": "", "spec": "Word-159-end", "metadata": {"name": "p159", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220850	250645577220428940	k8s:eu-1		p160	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270313630222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3136302d656e64227d	{"kind": "", "spec": "Word-160-end", "metadata": {"name": "p160", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220851	250645577220428940	k8s:eu-1		p161	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270313631222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3136312d656e64227d	{"kind": "", "spec": "Word-161-end", "metadata": {"name": "p161", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220852	250645577220428940	k8s:eu-1		p162	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270313632222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3136322d656e64227d	{"kind": "", "spec": "Word-162-end", "metadata": {"name": "p162", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220853	250645577220428940	k8s:eu-1		p163	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270313633222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3136332d656e64227d	{"kind": "", "spec": "Word-163-end", "metadata": {"name": "p163", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220854	250645577220428940	k8s:eu-1		p164	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270313634222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3136342d656e64227d	{"kind": "", "spec": "Word-164-end", "metadata": {"name": "p164", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220855	250645577220428940	k8s:eu-1		p165	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270313635222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3136352d656e64227d	{"kind": "", "spec": "Word-165-end", "metadata": {"name": "p165", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220856	250645577220428940	k8s:eu-1		p166	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270313636222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3136362d656e64227d	{"kind": "", "spec": "Word-166-end", "metadata": {"name": "p166", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220857	250645577220428940	k8s:eu-1		p167	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270313637222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3136372d656e64227d	{"kind": "", "spec": "Word-167-end", "metadata": {"name": "p167", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220858	250645577220428940	k8s:eu-1		p168	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270313638222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3136382d656e64227d	{"kind": "", "spec": "Word-168-end", "metadata": {"name": "p168", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220859	250645577220428940	k8s:eu-1		p169	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270313639222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3136392d656e64227d	{"kind": "", "spec": "Word-169-end", "metadata": {"name": "p169", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220860	250645577220428940	k8s:eu-1		p170	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270313730222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3137302d656e64227d	{"kind": "", "spec": "Word-170-end", "metadata": {"name": "p170", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220861	250645577220428940	k8s:eu-1		p171	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270313731222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3137312d656e64227d	{"kind": "", "spec": "Word-171-end", "metadata": {"name": "p171", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220862	250645577220428940	k8s:eu-1		p172	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270313732222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3137322d656e64227d	{"kind": "", "spec": "Word-172-end", "metadata": {"name": "p172", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220863	250645577220428940	k8s:eu-1		p173	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270313733222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3137332d656e64227d	{"kind": "", "spec": "Word-173-end", "metadata": {"name": "p173", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220864	250645577220428940	k8s:eu-1		p174	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270313734222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3137342d656e64227d	{"kind": "", "spec": "Word-174-end", "metadata": {"name": "p174", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220865	250645577220428940	k8s:eu-1		p175	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270313735222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3137352d656e64227d	{"kind": "", "spec": "Word-175-end", "metadata": {"name": "p175", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220866	250645577220428940	k8s:eu-1		p176	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270313736222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3137362d656e64227d	{"kind": "", "spec": "Word-176-end", "metadata": {"name": "p176", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220867	250645577220428940	k8s:eu-1		p177	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270313737222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3137372d656e64227d	{"kind": "", "spec": "Word-177-end", "metadata": {"name": "p177", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220868	250645577220428940	k8s:eu-1		p178	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270313738222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3137382d656e64227d	{"kind": "", "spec": "Word-178-end", "metadata": {"name": "p178", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220869	250645577220428940	k8s:eu-1		p179	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270313739222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3137392d656e64227d	{"kind": "", "spec": "Word-179-end", "metadata": {"name": "p179", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220870	250645577220428940	k8s:eu-1		p180	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270313830222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3138302d656e64227d	{"kind": "", "spec": "Word-180-end", "metadata": {"name": "p180", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220871	250645577220428940	k8s:eu-1		p181	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270313831222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3138312d656e64227d	{"kind": "", "spec": "Word-181-end", "metadata": {"name": "p181", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220872	250645577220428940	k8s:eu-1		p182	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270313832222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3138322d656e64227d	{"kind": "", "spec": "Word-182-end", "metadata": {"name": "p182", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220873	250645577220428940	k8s:eu-1		p183	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270313833222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3138332d656e64227d	{"kind": "", "spec": "Word-183-end", "metadata": {"name": "p183", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220874	250645577220428940	k8s:eu-1		p184	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270313834222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3138342d656e64227d	{"kind": "", "spec": "Word-184-end", "metadata": {"name": "p184", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220875	250645577220428940	k8s:eu-1		p185	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270313835222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3138352d656e64227d	{"kind": "", "spec": "Word-185-end", "metadata": {"name": "p185", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220876	250645577220428940	k8s:eu-1		p186	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270313836222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3138362d656e64227d	{"kind": "", "spec": "Word-186-end", "metadata": {"name": "p186", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220877	250645577220428940	k8s:eu-1		p187	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270313837222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3138372d656e64227d	{"kind": "", "spec": "Word-187-end", "metadata": {"name": "p187", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220878	250645577220428940	k8s:eu-1		p188	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270313838222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3138382d656e64227d	{"kind": "", "spec": "Word-188-end", "metadata": {"name": "p188", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220879	250645577220428940	k8s:eu-1		p189	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270313839222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3138392d656e64227d	{"kind": "", "spec": "Word-189-end", "metadata": {"name": "p189", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220880	250645577220428940	k8s:eu-1		p190	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270313930222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3139302d656e64227d	{"kind": "", "spec": "Word-190-end", "metadata": {"name": "p190", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220881	250645577220428940	k8s:eu-1		p191	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270313931222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3139312d656e64227d	{"kind": "", "spec": "Word-191-end", "metadata": {"name": "p191", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220882	250645577220428940	k8s:eu-1		p192	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270313932222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3139322d656e64227d	{"kind": "", "spec": "Word-192-end", "metadata": {"name": "p192", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220883	250645577220428940	k8s:eu-1		p193	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270313933222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3139332d656e64227d	{"kind": "", "spec": "Word-193-end", "metadata": {"name": "p193", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220884	250645577220428940	k8s:eu-1		p194	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270313934222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3139342d656e64227d	{"kind": "", "spec": "Word-194-end", "metadata": {"name": "p194", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220885	250645577220428940	k8s:eu-1		p195	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270313935222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3139352d656e64227d	{"kind": "", "spec": "Word-195-end", "metadata": {"name": "p195", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220886	250645577220428940	k8s:eu-1		p196	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270313936222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3139362d656e64227d	{"kind": "", "spec": "Word-196-end", "metadata": {"name": "p196", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220887	250645577220428940	k8s:eu-1		p197	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270313937222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3139372d656e64227d	{"kind": "", "spec": "Word-197-end", "metadata": {"name": "p197", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220888	250645577220428940	k8s:eu-1		p198	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270313938222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3139382d656e64227d	{"kind": "", "spec": "Word-198-end", "metadata": {"name": "p198", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220889	250645577220428940	k8s:eu-1		p199	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270313939222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3139392d656e64227d	{"kind": "", "spec": "Word-199-end", "metadata": {"name": "p199", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220890	250645577220428940	k8s:eu-1		p200	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270323030222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3230302d656e64227d	{"kind": "", "spec": "Word-200-end", "metadata": {"name": "p200", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220891	250645577220428940	k8s:eu-1		p201	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270323031222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3230312d656e64227d	{"kind": "", "spec": "Word-201-end", "metadata": {"name": "p201", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220892	250645577220428940	k8s:eu-1		p202	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270323032222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3230322d656e64227d	{"kind": "", "spec": "Word-202-end", "metadata": {"name": "p202", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220893	250645577220428940	k8s:eu-1		p203	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270323033222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3230332d656e64227d	{"kind": "", "spec": "Word-203-end", "metadata": {"name": "p203", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220894	250645577220428940	k8s:eu-1		p204	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270323034222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3230342d656e64227d	{"kind": "", "spec": "Word-204-end", "metadata": {"name": "p204", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220895	250645577220428940	k8s:eu-1		p205	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270323035222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3230352d656e64227d	{"kind": "", "spec": "Word-205-end", "metadata": {"name": "p205", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220896	250645577220428940	k8s:eu-1		p206	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270323036222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3230362d656e64227d	{"kind": "", "spec": "Word-206-end", "metadata": {"name": "p206", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220897	250645577220428940	k8s:eu-1		p207	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270323037222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3230372d656e64227d	{"kind": "", "spec": "Word-207-end", "metadata": {"name": "p207", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220898	250645577220428940	k8s:eu-1		p208	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270323038222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3230382d656e64227d	{"kind": "", "spec": "Word-208-end", "metadata": {"name": "p208", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220899	250645577220428940	k8s:eu-1		p209	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270323039222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3230392d656e64227d	{"kind": "", "spec": "Word-209-end", "metadata": {"name": "p209", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220900	250645577220428940	k8s:eu-1		p210	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270323130222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3231302d656e64227d	{"kind": "", "spec": "Word-210-end", "metadata": {"name": "p210", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220901	250645577220428940	k8s:eu-1		p211	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270323131222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3231312d656e64227d	{"kind": "", "spec": "Word-211-end", "metadata": {"name": "p211", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220902	250645577220428940	k8s:eu-1		p212	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270323132222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3231322d656e64227d	{"kind": "", "spec": "Word-212-end", "metadata": {"name": "p212", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220903	250645577220428940	k8s:eu-1		p213	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270323133222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3231332d656e64227d	{"kind": "", "spec": "Word-213-end", "metadata": {"name": "p213", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220904	250645577220428940	k8s:eu-1		p214	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270323134222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3231342d656e64227d	{"kind": "", "spec": "Word-214-end", "metadata": {"name": "p214", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220905	250645577220428940	k8s:eu-1		p215	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270323135222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3231352d656e64227d	{"kind": "", "spec": "Word-215-end", "metadata": {"name": "p215", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220906	250645577220428940	k8s:eu-1		p216	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270323136222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3231362d656e64227d	{"kind": "", "spec": "Word-216-end", "metadata": {"name": "p216", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220907	250645577220428940	k8s:eu-1		p217	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270323137222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3231372d656e64227d	{"kind": "", "spec": "Word-217-end", "metadata": {"name": "p217", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220908	250645577220428940	k8s:eu-1		p218	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270323138222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3231382d656e64227d	{"kind": "", "spec": "Word-218-end", "metadata": {"name": "p218", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220909	250645577220428940	k8s:eu-1		p219	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270323139222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3231392d656e64227d	{"kind": "", "spec": "Word-219-end", "metadata": {"name": "p219", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220910	250645577220428940	k8s:eu-1		p220	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270323230222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3232302d656e64227d	{"kind": "", "spec": "Word-220-end", "metadata": {"name": "p220", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220911	250645577220428940	k8s:eu-1		p221	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270323231222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3232312d656e64227d	{"kind": "", "spec": "Word-221-end", "metadata": {"name": "p221", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220912	250645577220428940	k8s:eu-1		p222	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270323232222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3232322d656e64227d	{"kind": "", "spec": "Word-222-end", "metadata": {"name": "p222", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220913	250645577220428940	k8s:eu-1		p223	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270323233222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3232332d656e64227d	{"kind": "", "spec": "Word-223-end", "metadata": {"name": "p223", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220914	250645577220428940	k8s:eu-1		p224	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270323234222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3232342d656e64227d	{"kind": "", "spec": "Word-224-end", "metadata": {"name": "p224", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220915	250645577220428940	k8s:eu-1		p225	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270323235222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3232352d656e64227d	{"kind": "", "spec": "Word-225-end", "metadata": {"name": "p225", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220916	250645577220428940	k8s:eu-1		p226	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270323236222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3232362d656e64227d	{"kind": "", "spec": "Word-226-end", "metadata": {"name": "p226", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220917	250645577220428940	k8s:eu-1		p227	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270323237222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3232372d656e64227d	{"kind": "", "spec": "Word-227-end", "metadata": {"name": "p227", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220918	250645577220428940	k8s:eu-1		p228	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270323238222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3232382d656e64227d	{"kind": "", "spec": "Word-228-end", "metadata": {"name": "p228", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220919	250645577220428940	k8s:eu-1		p229	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270323239222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3232392d656e64227d	{"kind": "", "spec": "Word-229-end", "metadata": {"name": "p229", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220920	250645577220428940	k8s:eu-1		p230	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270323330222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3233302d656e64227d	{"kind": "", "spec": "Word-230-end", "metadata": {"name": "p230", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220921	250645577220428940	k8s:eu-1		p231	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270323331222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3233312d656e64227d	{"kind": "", "spec": "Word-231-end", "metadata": {"name": "p231", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220922	250645577220428940	k8s:eu-1		p232	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270323332222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3233322d656e64227d	{"kind": "", "spec": "Word-232-end", "metadata": {"name": "p232", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220923	250645577220428940	k8s:eu-1		p233	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270323333222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3233332d656e64227d	{"kind": "", "spec": "Word-233-end", "metadata": {"name": "p233", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220924	250645577220428940	k8s:eu-1		p234	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270323334222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3233342d656e64227d	{"kind": "", "spec": "Word-234-end", "metadata": {"name": "p234", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220925	250645577220428940	k8s:eu-1		p235	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270323335222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3233352d656e64227d	{"kind": "", "spec": "Word-235-end", "metadata": {"name": "p235", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220926	250645577220428940	k8s:eu-1		p236	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270323336222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3233362d656e64227d	{"kind": "", "spec": "Word-236-end", "metadata": {"name": "p236", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220927	250645577220428940	k8s:eu-1		p237	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270323337222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3233372d656e64227d	{"kind": "", "spec": "Word-237-end", "metadata": {"name": "p237", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220928	250645577220428940	k8s:eu-1		p238	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270323338222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3233382d656e64227d	{"kind": "", "spec": "Word-238-end", "metadata": {"name": "p238", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220929	250645577220428940	k8s:eu-1		p239	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270323339222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3233392d656e64227d	{"kind": "", "spec": "Word-239-end", "metadata": {"name": "p239", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220930	250645577220428940	k8s:eu-1		p240	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270323430222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3234302d656e64227d	{"kind": "", "spec": "Word-240-end", "metadata": {"name": "p240", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220931	250645577220428940	k8s:eu-1		p241	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270323431222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3234312d656e64227d	{"kind": "", "spec": "Word-241-end", "metadata": {"name": "p241", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220932	250645577220428940	k8s:eu-1		p242	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270323432222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3234322d656e64227d	{"kind": "", "spec": "Word-242-end", "metadata": {"name": "p242", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220933	250645577220428940	k8s:eu-1		p243	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270323433222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3234332d656e64227d	{"kind": "", "spec": "Word-243-end", "metadata": {"name": "p243", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220934	250645577220428940	k8s:eu-1		p244	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270323434222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3234342d656e64227d	{"kind": "", "spec": "Word-244-end", "metadata": {"name": "p244", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220935	250645577220428940	k8s:eu-1		p245	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270323435222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3234352d656e64227d	{"kind": "", "spec": "Word-245-end", "metadata": {"name": "p245", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220936	250645577220428940	k8s:eu-1		p246	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270323436222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3234362d656e64227d	{"kind": "", "spec": "Word-246-end", "metadata": {"name": "p246", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220937	250645577220428940	k8s:eu-1		p247	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270323437222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3234372d656e64227d	{"kind": "", "spec": "Word-247-end", "metadata": {"name": "p247", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220938	250645577220428940	k8s:eu-1		p248	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270323438222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3234382d656e64227d	{"kind": "", "spec": "Word-248-end", "metadata": {"name": "p248", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220939	250645577220428940	k8s:eu-1		p249	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270323439222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3234392d656e64227d	{"kind": "", "spec": "Word-249-end", "metadata": {"name": "p249", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220940	250645577220428940	k8s:eu-1		p250	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270323530222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3235302d656e64227d	{"kind": "", "spec": "Word-250-end", "metadata": {"name": "p250", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220941	250645577220428940	k8s:eu-1		p251	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270323531222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3235312d656e64227d	{"kind": "", "spec": "Word-251-end", "metadata": {"name": "p251", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220942	250645577220428940	k8s:eu-1		p252	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270323532222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3235322d656e64227d	{"kind": "", "spec": "Word-252-end", "metadata": {"name": "p252", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220943	250645577220428940	k8s:eu-1		p253	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270323533222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3235332d656e64227d	{"kind": "", "spec": "Word-253-end", "metadata": {"name": "p253", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220944	250645577220428940	k8s:eu-1		p254	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270323534222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3235342d656e64227d	{"kind": "", "spec": "Word-254-end", "metadata": {"name": "p254", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220945	250645577220428940	k8s:eu-1		p255	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270323535222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3235352d656e64227d	{"kind": "", "spec": "Word-255-end", "metadata": {"name": "p255", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220946	250645577220428940	k8s:eu-1		p256	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270323536222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3235362d656e64227d	{"kind": "", "spec": "Word-256-end", "metadata": {"name": "p256", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220947	250645577220428940	k8s:eu-1		p257	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270323537222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3235372d656e64227d	{"kind": "", "spec": "Word-257-end", "metadata": {"name": "p257", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220948	250645577220428940	k8s:eu-1		p258	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270323538222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3235382d656e64227d	{"kind": "", "spec": "Word-258-end", "metadata": {"name": "p258", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
1798712443220949	250645577220428940	k8s:eu-1		p259	\\x7b2261706956657273696f6e223a22222c226b696e64223a22222c226d65746164617461223a7b226e616d65223a2270323539222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a226b38733a65752d31222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a226b38733a65752d31227d7d2c2273706563223a22576f72642d3235392d656e64227d	{"kind": "", "spec": "Word-259-end", "metadata": {"name": "p259", "annotations": {"kcp.io/cluster": "k8s:eu-1", "kcpedia.io/shard": "k8s:eu-1", "kcpedia.io/source-resource-version": ""}}, "apiVersion": ""}
\.


--
-- Data for Name: catalog_changes; Type: TABLE DATA; Schema: kcpedia_store; Owner: -
--

COPY kcpedia_store.catalog_changes (cluster, shard, rev) FROM stdin;
c	alpha	1798712443220674
k8s:eu-1	k8s:eu-1	1798712443220689
\.


--
-- Data for Name: checkpoints; Type: TABLE DATA; Schema: kcpedia_store; Owner: -
--

COPY kcpedia_store.checkpoints (stream, cluster, value) FROM stdin;
8872529357244335824		\\x6c6973746564
\.


--
-- Data for Name: cluster_origins; Type: TABLE DATA; Schema: kcpedia_store; Owner: -
--

COPY kcpedia_store.cluster_origins (cluster, uid, created, parent, name, home, recreated) FROM stdin;
k8s:eu-1	stand-in	-62135596800			f	0
\.


--
-- Data for Name: commits; Type: TABLE DATA; Schema: kcpedia_store; Owner: -
--

COPY kcpedia_store.commits (rev, changed_at) FROM stdin;
1798712442220672	2026-12-31 10:20:42.220672+00
1798712443220673	2026-12-31 10:20:42.351799+00
1798712443220674	2026-12-31 10:20:42.360638+00
1798712443220679	2026-12-31 10:20:42.36877+00
1798712443220680	2026-12-31 10:20:42.376191+00
1798712443220681	2026-12-31 10:20:42.379817+00
1798712443220682	2026-12-31 10:20:42.387107+00
1798712443220683	2026-12-31 10:20:42.395249+00
1798712443220684	2026-12-31 10:20:42.402456+00
1798712443220685	2026-12-31 10:20:43.416768+00
1798712443220686	2026-12-31 10:20:43.420074+00
1798712443220687	2026-12-31 10:20:43.423739+00
1798712443220688	2026-12-31 10:20:43.433214+00
1798712443220689	2026-12-31 10:20:43.438063+00
1798712443220949	2026-12-31 10:20:43.446573+00
\.


--
-- Data for Name: declarations; Type: TABLE DATA; Schema: kcpedia_store; Owner: -
--

COPY kcpedia_store.declarations (syncer, digest, document, since, renewed) FROM stdin;
released	359355756932423642	{"HistoryRetention":3600000000000,"Rules":[{"Resources":[{"Resource":"gadgets","Group":"example.io"}],"Drop":[[{"Kind":0,"Key":"spec","Index":0,"Value":""},{"Kind":0,"Key":"password","Index":0,"Value":""}]],"References":[{"Path":[{"Kind":0,"Key":"spec","Index":0,"Value":""},{"Kind":0,"Key":"widget","Index":0,"Value":""}],"Resource":{"Group":"example.io","Resource":"widgets"}}]},{"Resources":[{"Resource":"notes","Group":"example.io"}],"HistoryRetention":1}]}	1798712442	1798712442
\.


--
-- Data for Name: formats; Type: TABLE DATA; Schema: kcpedia_store; Owner: -
--

COPY kcpedia_store.formats (format, oldest_reader) FROM stdin;
\.


--
-- Data for Name: gaps; Type: TABLE DATA; Schema: kcpedia_store; Owner: -
--

COPY kcpedia_store.gaps (first_rev, last_rev) FROM stdin;
1798712442220673	1798712443220672
\.


--
-- Data for Name: history; Type: TABLE DATA; Schema: kcpedia_store; Owner: -
--

COPY kcpedia_store.history (res, rev, body, stream, created_at, changed_at, deleting_since, size, preferred, cluster, namespace, name, labels, path, shard, export_cluster, export_name, target_workspace, target_name, uid, digest, owners, rev_to, ended_at, deleted, last_body, health, health_reason, health_since, manager, manager_ties, by_mirror, ended_by_mirror, refs) FROM stdin;
7389414166773601214	1798712443220675	1798712443220675	8872529357244335824	0001-01-01 00:00:00+00	2026-12-31 10:20:42.36877+00	\N	201	t	c		kept	\N	root:acme	alpha	root	widgets			kept	\\x8a8594627e548541b7c1f9baa7ba5818	\N	1798712443220680	2026-12-31 10:20:42.376191+00	f	t	Healthy		\N			f	f	\N
7389414166773601214	1798712443220676	1798712443220676	8872529357244335824	0001-01-01 00:00:00+00	2026-12-31 10:20:42.36877+00	\N	201	t	c		gone	\N	root:acme	alpha	root	widgets			gone	\\x7a298b27f9bedc1c6ea54f4e98a4eba1	\N	1798712443220681	2026-12-31 10:20:42.379817+00	t	t	Healthy		\N			f	f	\N
7389414166773601214	1798712443220677	1798712443220677	8872529357244335824	0001-01-01 00:00:00+00	2026-12-31 10:20:42.36877+00	\N	205	t	c		moving	\N	root:acme	alpha	root	widgets			moving	\\x8a58e8ee0852f39ca10a268b12c9bf56	\N	1798712443220682	2026-12-31 10:20:42.387107+00	f	t	Healthy		\N			f	f	\N
5131262166345884470	1798712443220683	1798712443220683	3369896342470934606	0001-01-01 00:00:00+00	2026-12-31 10:20:42.395249+00	\N	346	t	c		managed	\N	root:acme	alpha					m	\\xa3db7700f03ca10375be38e72d87359d	\N	1798712443220684	2026-12-31 10:20:42.402456+00	f	t	Unhealthy	Broken	2026-01-02 03:04:05+00	kubectl		f	f	[{"name": "kept", "type": "references", "group": "example.io", "declared": true, "resource": "widgets"}]
5131262166345884470	1798712443220684	1798712443220684	3369896342470934606	0001-01-01 00:00:00+00	2026-12-31 10:20:42.402456+00	\N	346	t	c		managed	\N	root:acme	alpha					m	\\xa3db7700f03ca10375be38e72d87359d	\N	1798712443220685	2026-12-31 10:20:43.416768+00	f	t	Unhealthy	Broken	2026-01-02 03:04:05+00			t	f	[{"name": "kept", "type": "references", "group": "example.io", "declared": true, "resource": "widgets"}]
\.


--
-- Data for Name: history_bounds; Type: TABLE DATA; Schema: kcpedia_store; Owner: -
--

COPY kcpedia_store.history_bounds (api_group, resource, oldest) FROM stdin;
example.io	notes	1798712443220949
\.


--
-- Data for Name: label_changes; Type: TABLE DATA; Schema: kcpedia_store; Owner: -
--

COPY kcpedia_store.label_changes (rev, terms, objects) FROM stdin;
1798712443220679	{3591773433176168027}	{1}
\.


--
-- Data for Name: label_counts; Type: TABLE DATA; Schema: kcpedia_store; Owner: -
--

COPY kcpedia_store.label_counts (term, objects) FROM stdin;
\.


--
-- Data for Name: leases; Type: TABLE DATA; Schema: kcpedia_store; Owner: -
--

COPY kcpedia_store.leases (name, holder, token, epoch, renewed_at, expires_at) FROM stdin;
alpha	seeder	CX3HTUA4QS2PSW7FC64IYN4WMC	1798712441.051518/16823/16385	2026-12-31 10:20:42.339977+00	2026-12-31 11:20:42.339977+00
beta	seeder	SPBSMUDADIO5ZQQ6IHMWXLUO2N	1798712441.051518/16823/16385	2026-12-31 10:20:42.382688+00	2026-12-31 11:20:42.382688+00
k8s:eu-1	seeder	6SICGNZCP4MZQT7WXB4OLQ2PEK	1798712441.051518/16823/16385	2026-12-31 10:20:43.426919+00	2026-12-31 11:20:43.426919+00
\.


--
-- Data for Name: lists; Type: TABLE DATA; Schema: kcpedia_store; Owner: -
--

COPY kcpedia_store.lists (stream, cluster, token, fresh, seen) FROM stdin;
3010691757308677580		G2VG5F3GXQEDOWGC3ISVV3JRPP	f	1
\.


--
-- Data for Name: migrations; Type: TABLE DATA; Schema: kcpedia_store; Owner: -
--

COPY kcpedia_store.migrations (id, version_id, is_applied, tstamp) FROM stdin;
1	0	t	2026-12-31 10:20:42.216956
2	1	t	2026-12-31 10:20:42.220672
3	2	t	2026-12-31 10:20:42.246657
4	3	t	2026-12-31 10:20:42.274441
\.


--
-- Data for Name: mirrored_sources; Type: TABLE DATA; Schema: kcpedia_store; Owner: -
--

COPY kcpedia_store.mirrored_sources (name, uid, address) FROM stdin;
kcp	root-uid	https://kcp.example
k8s:eu-1	kube-system-uid	https://eu-1.example
\.


--
-- Data for Name: objects; Type: TABLE DATA; Schema: kcpedia_store; Owner: -
--

COPY kcpedia_store.objects (res, rev, body, stream, created_at, changed_at, deleting_since, size, preferred, cluster, namespace, name, labels, path, shard, export_cluster, export_name, target_workspace, target_name, uid, digest, owners, terms, health, health_reason, health_since, manager, manager_ties, by_mirror, refs) FROM stdin;
137364402360528073	1798712443220673	1798712443220673	1908633904138322772	0001-01-01 00:00:00+00	2026-12-31 10:20:42.351799+00	\N	236	t	root		acme	\N	root	alpha					workspace-c	\\xbbbc3c42c887b4f9b5608651cbab7800	\N	{}	Progressing	Scheduling	\N			f	\N
7389414166773601214	1798712443220679	1798712443220679	8872529357244335824	0001-01-01 00:00:00+00	2026-12-31 10:20:42.36877+00	\N	232	t	c		odd	\N	root:acme	alpha	root	widgets			o	\\xee14b5593cfc063bad0823bb6995fb0c	\N	{6645861141688401530}	Healthy		\N			f	\N
7389414166773601214	1798712443220678	1798712443220678	8872529357244335824	2026-01-02 03:04:05+00	2026-12-31 10:20:42.36877+00	\N	341	t	c	default	labelled	{"tier": "gold"}	root:acme	alpha	root	widgets			l	\\x673bf76fb540c2235fc233794b3cdb6d	[{"uid": "kept", "name": "kept"}]	{3591773433176168027,6545060318101222252,7877051599420675319,6645861141688401530}	Healthy		2026-01-02 03:04:05+00			f	\N
7389414166773601214	1798712443220680	1798712443220680	8872529357244335824	0001-01-01 00:00:00+00	2026-12-31 10:20:42.376191+00	\N	201	t	c		kept	\N	root:acme	alpha	root	widgets			kept	\\x31bfaf8a92aaee169364fd7949cb0b76	\N	{6645861141688401530}	Healthy		\N			f	\N
7389414166773601214	1798712443220682	1798712443220682	3010691757308677580	0001-01-01 00:00:00+00	2026-12-31 10:20:42.387107+00	\N	204	t	c		moving	\N	root:acme	beta	root	widgets			moving	\\xf7016a928b125cf21341503f9a29a671	\N	{6645861141688401530}	Healthy		\N			f	\N
5131262166345884470	1798712443220685	1798712443220685	3369896342470934606	0001-01-01 00:00:00+00	2026-12-31 10:20:43.416768+00	\N	346	t	c		managed	\N	root:acme	alpha					m	\\xbbb08f61d66dc2fba7b178c7ecc3f0dc	\N	{}	Unhealthy	Broken	2026-01-02 03:04:05+00	operator		f	[{"name": "kept", "type": "references", "group": "example.io", "declared": true, "resource": "widgets"}]
6342149659358937552	1798712443220687	1798712443220687	6154513938414194815	0001-01-01 00:00:00+00	2026-12-31 10:20:43.423739+00	\N	201	t	c		note	\N	root:acme	alpha					note	\\xed285774d8100eda05f69f6afd04e382	\N	{}	Healthy		\N			f	\N
5611074796285058793	1798712443220688	1798712443220688	6280449964081117884	0001-01-01 00:00:00+00	2026-12-31 10:20:43.433214+00	\N	217	t	k8s:eu-1		cluster	\N	k8s:eu-1	k8s:eu-1					stand-in	\\xaf1f0c64163b7b9bba3546c6a46e1e04	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220690	1798712443220690	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	186	t	k8s:eu-1		p0	\N	k8s:eu-1	k8s:eu-1						\\xa15df7270a0d482c921e7af3bccc8069	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220691	1798712443220691	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	186	t	k8s:eu-1		p1	\N	k8s:eu-1	k8s:eu-1						\\x552fa837c28968c01d8f34fb6a9b446e	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220700	1798712443220700	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	188	t	k8s:eu-1		p10	\N	k8s:eu-1	k8s:eu-1						\\x32a8ac83d4059af9cefe021f67ce72d6	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220790	1798712443220790	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p100	\N	k8s:eu-1	k8s:eu-1						\\x285926508a0af77c90ae188645352cc9	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220791	1798712443220791	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p101	\N	k8s:eu-1	k8s:eu-1						\\x67de6a57ac870f892182de8d59968a9f	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220792	1798712443220792	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p102	\N	k8s:eu-1	k8s:eu-1						\\xec82ffb608f8b377f8f78c83d6abf288	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220793	1798712443220793	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p103	\N	k8s:eu-1	k8s:eu-1						\\x14a11d9725b2e694c63761859ecddcb8	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220794	1798712443220794	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p104	\N	k8s:eu-1	k8s:eu-1						\\xd83b85c4d2ea97c871e2c6aa60869380	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220795	1798712443220795	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p105	\N	k8s:eu-1	k8s:eu-1						\\xcf1a3f7c164762b43252a727d5bf46a7	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220796	1798712443220796	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p106	\N	k8s:eu-1	k8s:eu-1						\\x5de186d0c7bb0f9745bc2d7e28f69acb	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220797	1798712443220797	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p107	\N	k8s:eu-1	k8s:eu-1						\\x9bd2c4cdc62608054fb19cffe3952fae	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220798	1798712443220798	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p108	\N	k8s:eu-1	k8s:eu-1						\\x99dff8835d74d1fcbf160caa5ed8a7a6	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220799	1798712443220799	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p109	\N	k8s:eu-1	k8s:eu-1						\\x7dda7f24958fa73bd51b704c517bafbf	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220701	1798712443220701	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	188	t	k8s:eu-1		p11	\N	k8s:eu-1	k8s:eu-1						\\x7973610b981f4e75d93560d656a13850	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220800	1798712443220800	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p110	\N	k8s:eu-1	k8s:eu-1						\\xfef3cc875b4480c00de71a85f22a5cce	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220801	1798712443220801	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p111	\N	k8s:eu-1	k8s:eu-1						\\x908e7785eeba7e94ba270893d59f493f	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220802	1798712443220802	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p112	\N	k8s:eu-1	k8s:eu-1						\\x6db0942cb96cfd814eee94d75de52eae	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220803	1798712443220803	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p113	\N	k8s:eu-1	k8s:eu-1						\\x610ffc715257ed4d8acc17313396ce74	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220804	1798712443220804	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p114	\N	k8s:eu-1	k8s:eu-1						\\xba18a64f327944da3066de6bed566414	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220805	1798712443220805	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p115	\N	k8s:eu-1	k8s:eu-1						\\x314d3ed8a817e4c3898c0749d3861ec9	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220806	1798712443220806	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p116	\N	k8s:eu-1	k8s:eu-1						\\xfeade61d81345ce2321c61be3f4d5d55	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220807	1798712443220807	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p117	\N	k8s:eu-1	k8s:eu-1						\\xf311ec22df89553803ef54e2866898c9	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220808	1798712443220808	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p118	\N	k8s:eu-1	k8s:eu-1						\\x471154a670b6de9f8b13dccc9ea9b20f	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220809	1798712443220809	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p119	\N	k8s:eu-1	k8s:eu-1						\\x0a567ee1c76dc11d3a367d2053f8d2c7	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220702	1798712443220702	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	188	t	k8s:eu-1		p12	\N	k8s:eu-1	k8s:eu-1						\\x8cc94b337033508062dd54762575d23c	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220810	1798712443220810	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p120	\N	k8s:eu-1	k8s:eu-1						\\xc2efdb0f78191fb06a93361d92aef004	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220811	1798712443220811	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p121	\N	k8s:eu-1	k8s:eu-1						\\xf2c80fd05d0df9c568f84fb746f61947	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220812	1798712443220812	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p122	\N	k8s:eu-1	k8s:eu-1						\\x3717233284816d20654378885348351c	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220813	1798712443220813	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p123	\N	k8s:eu-1	k8s:eu-1						\\x7bd396f780136bba87c522b9ccebbd8e	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220814	1798712443220814	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p124	\N	k8s:eu-1	k8s:eu-1						\\xc619a02ab6e36bcc7c7142daa2798ef8	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220815	1798712443220815	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p125	\N	k8s:eu-1	k8s:eu-1						\\x06a846f0030392ed413a32d7a3d20bb1	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220816	1798712443220816	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p126	\N	k8s:eu-1	k8s:eu-1						\\xf66858b870bea2e6f8786eb9d345e460	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220817	1798712443220817	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p127	\N	k8s:eu-1	k8s:eu-1						\\x59fd4423c66ca2990983a05a7728a1c6	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220818	1798712443220818	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p128	\N	k8s:eu-1	k8s:eu-1						\\x32b4e0110f83702de9ec14b6b42df7a5	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220819	1798712443220819	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p129	\N	k8s:eu-1	k8s:eu-1						\\xa27c5980b0ec427d6a92de28a2ec3044	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220703	1798712443220703	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	188	t	k8s:eu-1		p13	\N	k8s:eu-1	k8s:eu-1						\\x8406401867bf14367319f478497185d9	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220820	1798712443220820	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p130	\N	k8s:eu-1	k8s:eu-1						\\xff7b31907c2e5a35f0cfe459b2ea9331	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220821	1798712443220821	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p131	\N	k8s:eu-1	k8s:eu-1						\\x6a9738f1bc6abf6c4a206a404eb07be3	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220822	1798712443220822	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p132	\N	k8s:eu-1	k8s:eu-1						\\xfb455f4a6fa06a0d059ee01af5f10bed	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220823	1798712443220823	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p133	\N	k8s:eu-1	k8s:eu-1						\\x837f6689768da8d4457ada7bf4068332	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220824	1798712443220824	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p134	\N	k8s:eu-1	k8s:eu-1						\\x408b6cc24ca9a5fe85ebb8cd76cc52a2	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220825	1798712443220825	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p135	\N	k8s:eu-1	k8s:eu-1						\\x574b80c47966b859a750cba840d7762e	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220826	1798712443220826	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p136	\N	k8s:eu-1	k8s:eu-1						\\x0b5fb884b0afd22ab95470969f0173a7	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220827	1798712443220827	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p137	\N	k8s:eu-1	k8s:eu-1						\\x2bd8c28870f125d96dbc0568ef75bc9b	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220828	1798712443220828	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p138	\N	k8s:eu-1	k8s:eu-1						\\xe7d88d6106859335a8f80ac8a43af541	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220829	1798712443220829	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p139	\N	k8s:eu-1	k8s:eu-1						\\x84291ee3944e13eab81f12a538ed0952	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220704	1798712443220704	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	188	t	k8s:eu-1		p14	\N	k8s:eu-1	k8s:eu-1						\\xc9194729eab767948cedd53cf7a6ed35	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220830	1798712443220830	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p140	\N	k8s:eu-1	k8s:eu-1						\\x100e039630825e1febe5d5d49c54895f	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220831	1798712443220831	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p141	\N	k8s:eu-1	k8s:eu-1						\\x1f4f097d850c9a147a1e47cb6362d8b0	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220832	1798712443220832	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p142	\N	k8s:eu-1	k8s:eu-1						\\xe0579523b1d741209fed3ba54ba8b01f	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220833	1798712443220833	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p143	\N	k8s:eu-1	k8s:eu-1						\\xfc2e44510a91c2d43e48e17fd4d07455	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220834	1798712443220834	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p144	\N	k8s:eu-1	k8s:eu-1						\\x49e31fe98bf73e4ab2ef584913c4c48e	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220835	1798712443220835	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p145	\N	k8s:eu-1	k8s:eu-1						\\x6301914df8f3d13d8ef5aa440cdc9f30	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220836	1798712443220836	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p146	\N	k8s:eu-1	k8s:eu-1						\\x9b7edf550352c0d374a914022248b568	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220837	1798712443220837	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p147	\N	k8s:eu-1	k8s:eu-1						\\x53dde89498a35db08a2f2e04b503d37e	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220838	1798712443220838	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p148	\N	k8s:eu-1	k8s:eu-1						\\x5995543bc2e9794e6964a37e717e597d	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220839	1798712443220839	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p149	\N	k8s:eu-1	k8s:eu-1						\\x9ca04138bf68ddccac35c6e61d4d1f62	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220705	1798712443220705	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	188	t	k8s:eu-1		p15	\N	k8s:eu-1	k8s:eu-1						\\xa601524aa60c359eafe6008e777e3f47	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220840	1798712443220840	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p150	\N	k8s:eu-1	k8s:eu-1						\\xb249bcb205010f1bbb62120daed402b4	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220841	1798712443220841	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p151	\N	k8s:eu-1	k8s:eu-1						\\x5b899ade03a19ac77c0af26da20b1e04	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220842	1798712443220842	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p152	\N	k8s:eu-1	k8s:eu-1						\\x9893b2020295b92f6d75c9472517d324	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220843	1798712443220843	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p153	\N	k8s:eu-1	k8s:eu-1						\\x8a6a5d6ce7646fa39878f0846ed73552	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220844	1798712443220844	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p154	\N	k8s:eu-1	k8s:eu-1						\\x22b6d9bb331d0d138d56b60ab7f194c5	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220845	1798712443220845	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p155	\N	k8s:eu-1	k8s:eu-1						\\xf2fc3bab834f792fa086942c772b6d64	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220846	1798712443220846	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p156	\N	k8s:eu-1	k8s:eu-1						\\x101756d781ac5c55360406dd0cd8d3cb	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220847	1798712443220847	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p157	\N	k8s:eu-1	k8s:eu-1						\\x98a473f32800082f047511e94f92cfd7	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220848	1798712443220848	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p158	\N	k8s:eu-1	k8s:eu-1						\\xe606894bf6f8d5c42ed12e6fa2987236	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220849	1798712443220849	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p159	\N	k8s:eu-1	k8s:eu-1						\\x04e91ca8de75216e00f5e76dd18c3ef3	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220706	1798712443220706	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	188	t	k8s:eu-1		p16	\N	k8s:eu-1	k8s:eu-1						\\x16eb60cd85b35df0b0e0a731d698d399	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220850	1798712443220850	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p160	\N	k8s:eu-1	k8s:eu-1						\\x216557204a98f8b0b87f9f83aa41914f	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220851	1798712443220851	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p161	\N	k8s:eu-1	k8s:eu-1						\\xeadf90fb8dbc11fba84bff83f6971106	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220852	1798712443220852	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p162	\N	k8s:eu-1	k8s:eu-1						\\x67a01cf7d970cf6a61c0673168e1188c	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220853	1798712443220853	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p163	\N	k8s:eu-1	k8s:eu-1						\\x3db4a99abf90a43eed873956a8418eba	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220854	1798712443220854	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p164	\N	k8s:eu-1	k8s:eu-1						\\xd119a95a7ed41448aaa06b9dbafaee9b	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220855	1798712443220855	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p165	\N	k8s:eu-1	k8s:eu-1						\\x825e4914e8d3acfcb67954c3df25be93	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220856	1798712443220856	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p166	\N	k8s:eu-1	k8s:eu-1						\\x3c41d430454bd97fe5d59ed1356b44da	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220857	1798712443220857	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p167	\N	k8s:eu-1	k8s:eu-1						\\xd7af4936bdfbbd44e24dae6fbb5888d2	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220858	1798712443220858	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p168	\N	k8s:eu-1	k8s:eu-1						\\x5e655a6c4f13eec7c363056a0cad8477	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220859	1798712443220859	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p169	\N	k8s:eu-1	k8s:eu-1						\\x0c3ccd9ea9214a65b22cca1c088d8aa7	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220707	1798712443220707	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	188	t	k8s:eu-1		p17	\N	k8s:eu-1	k8s:eu-1						\\x88eb36039022bf05fa52e6ea053c470b	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220860	1798712443220860	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p170	\N	k8s:eu-1	k8s:eu-1						\\x4c685c9cd2c76fad21cea8e01c12a257	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220861	1798712443220861	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p171	\N	k8s:eu-1	k8s:eu-1						\\x5b9576d78ed2d458e41c4709c01db6d4	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220862	1798712443220862	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p172	\N	k8s:eu-1	k8s:eu-1						\\x89c122e960f4140b452540e145ecb8fe	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220863	1798712443220863	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p173	\N	k8s:eu-1	k8s:eu-1						\\x9f607bbc9c76852d3d2153b6697a2ec6	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220864	1798712443220864	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p174	\N	k8s:eu-1	k8s:eu-1						\\x38cfb7d001a21633668ae2df54851b72	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220865	1798712443220865	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p175	\N	k8s:eu-1	k8s:eu-1						\\x18a1e58adfd73b13f298055eec175171	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220866	1798712443220866	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p176	\N	k8s:eu-1	k8s:eu-1						\\x70b5aaf34c2cc9d901c12e2b7acfafc9	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220867	1798712443220867	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p177	\N	k8s:eu-1	k8s:eu-1						\\x1714bbceabf958a827623df08e67e1c1	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220868	1798712443220868	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p178	\N	k8s:eu-1	k8s:eu-1						\\xc9ba09fde7d9ed69bb53e6de6a7acefb	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220869	1798712443220869	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p179	\N	k8s:eu-1	k8s:eu-1						\\x7e775e9b971150d41e8d0065efceb0b7	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220708	1798712443220708	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	188	t	k8s:eu-1		p18	\N	k8s:eu-1	k8s:eu-1						\\xba0ee975236e7c7a2c9863035ef31c20	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220870	1798712443220870	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p180	\N	k8s:eu-1	k8s:eu-1						\\x37e446cc31d69b3e26a757f319d88467	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220871	1798712443220871	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p181	\N	k8s:eu-1	k8s:eu-1						\\x4cabc246699cd1a7a966471e87fc08d3	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220872	1798712443220872	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p182	\N	k8s:eu-1	k8s:eu-1						\\x2f50dbe21e78975164ff78045b0aefd1	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220873	1798712443220873	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p183	\N	k8s:eu-1	k8s:eu-1						\\xf739fd6e0d499453a95f629bcddccfb0	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220874	1798712443220874	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p184	\N	k8s:eu-1	k8s:eu-1						\\xa1c99293cd4a39cd366dfdc10bc6e8a2	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220875	1798712443220875	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p185	\N	k8s:eu-1	k8s:eu-1						\\x0da9d0709792a4838f0b52496983b925	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220876	1798712443220876	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p186	\N	k8s:eu-1	k8s:eu-1						\\xfbe4c799d7b103297605da81b2ef0aa6	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220877	1798712443220877	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p187	\N	k8s:eu-1	k8s:eu-1						\\x07882477e6c29f026c33510eaf4dd009	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220878	1798712443220878	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p188	\N	k8s:eu-1	k8s:eu-1						\\x64ba8d4606936f8019e60997fa869efd	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220879	1798712443220879	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p189	\N	k8s:eu-1	k8s:eu-1						\\x1b674a8509e952cbe2614b3b5bf316eb	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220709	1798712443220709	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	188	t	k8s:eu-1		p19	\N	k8s:eu-1	k8s:eu-1						\\x3bc10c97623e240f0a922a6ab5e1c332	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220880	1798712443220880	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p190	\N	k8s:eu-1	k8s:eu-1						\\xef4ae2ee0f8e23edad7e38f2ac8d5a93	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220881	1798712443220881	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p191	\N	k8s:eu-1	k8s:eu-1						\\xaab8ac8aef528444a26b09df25679067	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220882	1798712443220882	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p192	\N	k8s:eu-1	k8s:eu-1						\\xf7eb17a4477deb7edf2b9ac508603719	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220883	1798712443220883	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p193	\N	k8s:eu-1	k8s:eu-1						\\xe526a1be168986758bf069a4cdccc1d4	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220884	1798712443220884	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p194	\N	k8s:eu-1	k8s:eu-1						\\xc97e5df729dc2651ec60c7aab13c85c8	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220885	1798712443220885	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p195	\N	k8s:eu-1	k8s:eu-1						\\x7be0f038411b99d84671d80840e05928	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220886	1798712443220886	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p196	\N	k8s:eu-1	k8s:eu-1						\\xe24b9aa6c5e68a8e1f2dbe716479ddb1	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220887	1798712443220887	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p197	\N	k8s:eu-1	k8s:eu-1						\\x3df522c045ffea2c5afe8d27876dd667	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220888	1798712443220888	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p198	\N	k8s:eu-1	k8s:eu-1						\\x20f220bb5d69ed4038c036e3f5139bed	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220889	1798712443220889	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p199	\N	k8s:eu-1	k8s:eu-1						\\x12b0f080af3c38a3a11124e28e14b08f	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220692	1798712443220692	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	186	t	k8s:eu-1		p2	\N	k8s:eu-1	k8s:eu-1						\\x95bccb38cd2f490503d2979bb6b60be8	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220710	1798712443220710	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	188	t	k8s:eu-1		p20	\N	k8s:eu-1	k8s:eu-1						\\x7b6467e08491512c15f36d76239ba571	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220890	1798712443220890	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p200	\N	k8s:eu-1	k8s:eu-1						\\x8e322af7a798fce535c940d3de15b2e7	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220891	1798712443220891	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p201	\N	k8s:eu-1	k8s:eu-1						\\x285b5defcc6553b7998dc10101f3f727	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220892	1798712443220892	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p202	\N	k8s:eu-1	k8s:eu-1						\\x5fe588180437a4df51ab3c909f093c9d	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220893	1798712443220893	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p203	\N	k8s:eu-1	k8s:eu-1						\\x51c38c8467dbed6e0789b5c7a5b7268d	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220894	1798712443220894	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p204	\N	k8s:eu-1	k8s:eu-1						\\xeaf33c6fc83f53ef03ef3eefcc7a4341	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220895	1798712443220895	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p205	\N	k8s:eu-1	k8s:eu-1						\\x93d494ccebe2f95eaf2d075644acc9df	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220896	1798712443220896	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p206	\N	k8s:eu-1	k8s:eu-1						\\xb2633fe38e2ba0a48c10413bcd670d45	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220897	1798712443220897	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p207	\N	k8s:eu-1	k8s:eu-1						\\xfc3118107c56026d9971511ed192c0d2	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220898	1798712443220898	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p208	\N	k8s:eu-1	k8s:eu-1						\\x7f58543e0870d519255f5817e9abf054	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220899	1798712443220899	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p209	\N	k8s:eu-1	k8s:eu-1						\\x4ccdbc7f24483b98099b7949c242fea1	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220711	1798712443220711	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	188	t	k8s:eu-1		p21	\N	k8s:eu-1	k8s:eu-1						\\x106a44612869312f54af683f0975e69b	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220900	1798712443220900	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p210	\N	k8s:eu-1	k8s:eu-1						\\x52d91eddc60d6998cb1e23d09774946b	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220901	1798712443220901	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p211	\N	k8s:eu-1	k8s:eu-1						\\x2956648acf6a168a681d4cb5f46d82c5	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220902	1798712443220902	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p212	\N	k8s:eu-1	k8s:eu-1						\\xc2991f3daf7d6a42649f753d28d57f02	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220903	1798712443220903	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p213	\N	k8s:eu-1	k8s:eu-1						\\x351b8ddb9556678471ce68f41a1accdc	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220904	1798712443220904	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p214	\N	k8s:eu-1	k8s:eu-1						\\xa4d9de82364a4fbe7a17705f58c7c720	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220905	1798712443220905	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p215	\N	k8s:eu-1	k8s:eu-1						\\xc61434227e7f681ec38128f6a703d36f	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220906	1798712443220906	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p216	\N	k8s:eu-1	k8s:eu-1						\\x41881fe34d46bf63f812e6474739b235	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220907	1798712443220907	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p217	\N	k8s:eu-1	k8s:eu-1						\\x5f3b8ac587ef6dfda05ddef311bd924b	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220908	1798712443220908	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p218	\N	k8s:eu-1	k8s:eu-1						\\xe0b4b36adebebe7e51364e31b0966fa2	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220909	1798712443220909	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p219	\N	k8s:eu-1	k8s:eu-1						\\xc418c3e99650b57c90399923111c22b7	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220712	1798712443220712	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	188	t	k8s:eu-1		p22	\N	k8s:eu-1	k8s:eu-1						\\x90535c18206309d6ab3d748bcacbd484	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220910	1798712443220910	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p220	\N	k8s:eu-1	k8s:eu-1						\\xb35392bbb46a68ce11764f456cb8e306	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220911	1798712443220911	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p221	\N	k8s:eu-1	k8s:eu-1						\\xae56c2e0cfac8056ff9fb91538f4fcc8	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220912	1798712443220912	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p222	\N	k8s:eu-1	k8s:eu-1						\\x2dd6cbadf2571e17787d1a835e9d95aa	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220913	1798712443220913	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p223	\N	k8s:eu-1	k8s:eu-1						\\xc89ecd82b4ae038400183d2b59cbe445	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220914	1798712443220914	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p224	\N	k8s:eu-1	k8s:eu-1						\\x8f1936ec730a484c134f73ccdc99e577	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220915	1798712443220915	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p225	\N	k8s:eu-1	k8s:eu-1						\\x413ec7c60536fd6096aa7eab761f5483	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220916	1798712443220916	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p226	\N	k8s:eu-1	k8s:eu-1						\\x5d42afe7726f6d6427aa8ad279a468c9	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220917	1798712443220917	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p227	\N	k8s:eu-1	k8s:eu-1						\\x6b545564d1077274c4d5fa89951c70c6	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220918	1798712443220918	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p228	\N	k8s:eu-1	k8s:eu-1						\\xddf3b519a9d503a4711445ffb3cfe1ac	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220919	1798712443220919	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p229	\N	k8s:eu-1	k8s:eu-1						\\x6b4e9aa620a3851a64383d42ed03ea69	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220713	1798712443220713	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	188	t	k8s:eu-1		p23	\N	k8s:eu-1	k8s:eu-1						\\x55e35c5c6cff950ce62a855da53c0c5c	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220920	1798712443220920	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p230	\N	k8s:eu-1	k8s:eu-1						\\xe93329c5f5df26666c8cd65b2c7fe832	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220921	1798712443220921	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p231	\N	k8s:eu-1	k8s:eu-1						\\x3f28c383b473adb09b865347163d300f	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220922	1798712443220922	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p232	\N	k8s:eu-1	k8s:eu-1						\\x526a7fbc313684a6e3fe0c49a2569b2e	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220923	1798712443220923	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p233	\N	k8s:eu-1	k8s:eu-1						\\x7fed046a1772e25dac54f6200aeae0c4	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220924	1798712443220924	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p234	\N	k8s:eu-1	k8s:eu-1						\\x3aaf13ec477c96477eec33cd97d8f614	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220925	1798712443220925	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p235	\N	k8s:eu-1	k8s:eu-1						\\xcec8aa5497ca5cbca35b4a363468e65d	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220926	1798712443220926	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p236	\N	k8s:eu-1	k8s:eu-1						\\x3cb2687ac9dd2bb429c4346f7aeab13c	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220927	1798712443220927	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p237	\N	k8s:eu-1	k8s:eu-1						\\x18b9a2caee7eff30b2cbd976c2f5d678	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220928	1798712443220928	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p238	\N	k8s:eu-1	k8s:eu-1						\\x1cdfa1c0cb685b95e55bbcbf9367d457	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220929	1798712443220929	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p239	\N	k8s:eu-1	k8s:eu-1						\\x5ca7ed5f8a07a97cc5c41d78d985e4ca	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220714	1798712443220714	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	188	t	k8s:eu-1		p24	\N	k8s:eu-1	k8s:eu-1						\\x6d04565a3b1314e97a51dfbb5900a01a	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220930	1798712443220930	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p240	\N	k8s:eu-1	k8s:eu-1						\\x04ad1686fe093892f9e5fab9a2bd7d8c	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220931	1798712443220931	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p241	\N	k8s:eu-1	k8s:eu-1						\\x002dfa776841992f7a8a44738b4447a9	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220932	1798712443220932	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p242	\N	k8s:eu-1	k8s:eu-1						\\x93d60192f14d199077393b6c6640c31f	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220933	1798712443220933	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p243	\N	k8s:eu-1	k8s:eu-1						\\x5ee225d19b5072b78abfab56e7234aea	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220934	1798712443220934	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p244	\N	k8s:eu-1	k8s:eu-1						\\x283988acb7d4a0a6b0d025758ce3e00a	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220935	1798712443220935	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p245	\N	k8s:eu-1	k8s:eu-1						\\xbce2529ec16fe2a35ca746a863e108f0	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220936	1798712443220936	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p246	\N	k8s:eu-1	k8s:eu-1						\\x6da37b207afcfc98216b80665b86c85b	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220937	1798712443220937	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p247	\N	k8s:eu-1	k8s:eu-1						\\x56c96458cc91679ca15546f08002a969	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220938	1798712443220938	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p248	\N	k8s:eu-1	k8s:eu-1						\\x5561b9907ae8e09925a690ed05ea26af	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220939	1798712443220939	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p249	\N	k8s:eu-1	k8s:eu-1						\\x2c70ee7ff81ac82a54060ee4b8632e15	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220715	1798712443220715	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	188	t	k8s:eu-1		p25	\N	k8s:eu-1	k8s:eu-1						\\x72123fcbe10c62a2c0a1c59ce82561f4	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220940	1798712443220940	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p250	\N	k8s:eu-1	k8s:eu-1						\\xd97c9621cc45ff7c997e797b852522a5	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220941	1798712443220941	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p251	\N	k8s:eu-1	k8s:eu-1						\\xb7bf001df735ccc376a3d82b68a6f042	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220942	1798712443220942	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p252	\N	k8s:eu-1	k8s:eu-1						\\xcfffc0d66b11e5a988154dd1ae89558e	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220943	1798712443220943	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p253	\N	k8s:eu-1	k8s:eu-1						\\xb7b692fa3314f9b9beb4fe8f1c81937b	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220944	1798712443220944	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p254	\N	k8s:eu-1	k8s:eu-1						\\x9272cbb06b59ff4d53fb211f0f7ccbd6	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220945	1798712443220945	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p255	\N	k8s:eu-1	k8s:eu-1						\\xf0df01b56f520e856a838a6f03137e19	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220946	1798712443220946	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p256	\N	k8s:eu-1	k8s:eu-1						\\x6b9a92b7a7fd1633bb1336ce600316eb	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220947	1798712443220947	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p257	\N	k8s:eu-1	k8s:eu-1						\\x43d878629e0f95c9383cc4b4161fa283	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220948	1798712443220948	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p258	\N	k8s:eu-1	k8s:eu-1						\\x91dfd47dc889488cc7fbe966cff11a3a	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220949	1798712443220949	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	190	t	k8s:eu-1		p259	\N	k8s:eu-1	k8s:eu-1						\\x026021950d77b32b24524a253d0602f8	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220716	1798712443220716	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	188	t	k8s:eu-1		p26	\N	k8s:eu-1	k8s:eu-1						\\x1aa97c119e1dc48e4e6547a1db061b66	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220717	1798712443220717	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	188	t	k8s:eu-1		p27	\N	k8s:eu-1	k8s:eu-1						\\xf3dd3a3d9a09a838ac5969368f63acd1	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220718	1798712443220718	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	188	t	k8s:eu-1		p28	\N	k8s:eu-1	k8s:eu-1						\\x5f11857570ef0cd34c8010f4aafcf17a	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220719	1798712443220719	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	188	t	k8s:eu-1		p29	\N	k8s:eu-1	k8s:eu-1						\\x57807f853913b29aa5a32263e9366258	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220693	1798712443220693	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	186	t	k8s:eu-1		p3	\N	k8s:eu-1	k8s:eu-1						\\xb853a1e9d5ad36ced48ba6d49b0cbfc2	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220720	1798712443220720	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	188	t	k8s:eu-1		p30	\N	k8s:eu-1	k8s:eu-1						\\xffb67a55ed104ee9a1641a514cc2c5da	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220721	1798712443220721	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	188	t	k8s:eu-1		p31	\N	k8s:eu-1	k8s:eu-1						\\xe68f758d8ed6da68926aafc4c40c8de0	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220722	1798712443220722	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	188	t	k8s:eu-1		p32	\N	k8s:eu-1	k8s:eu-1						\\x7610128f60023fe5ee9d2b9bc556a37d	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220723	1798712443220723	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	188	t	k8s:eu-1		p33	\N	k8s:eu-1	k8s:eu-1						\\x0fadd3aeef857bbfc138de34698900fd	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220724	1798712443220724	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	188	t	k8s:eu-1		p34	\N	k8s:eu-1	k8s:eu-1						\\x32a39fa1035fd75dea2f3f33abfe63ea	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220725	1798712443220725	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	188	t	k8s:eu-1		p35	\N	k8s:eu-1	k8s:eu-1						\\xaa2948f9a0e8227a692009894bfeac01	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220726	1798712443220726	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	188	t	k8s:eu-1		p36	\N	k8s:eu-1	k8s:eu-1						\\x64f54297a3e9beaaa031bbfc07130105	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220727	1798712443220727	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	188	t	k8s:eu-1		p37	\N	k8s:eu-1	k8s:eu-1						\\x08d63157ae22c0e1009efaeb7b3da466	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220728	1798712443220728	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	188	t	k8s:eu-1		p38	\N	k8s:eu-1	k8s:eu-1						\\x67436a9ee054346ba8fd9545a97bd317	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220729	1798712443220729	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	188	t	k8s:eu-1		p39	\N	k8s:eu-1	k8s:eu-1						\\xc97eb06985d119a9e3490b74db08e6f0	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220694	1798712443220694	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	186	t	k8s:eu-1		p4	\N	k8s:eu-1	k8s:eu-1						\\xe9e6cbddce72c630d97ee42c6568c3b1	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220730	1798712443220730	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	188	t	k8s:eu-1		p40	\N	k8s:eu-1	k8s:eu-1						\\x2cab54e0247c69c1e0e3fa9828d1cc9a	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220731	1798712443220731	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	188	t	k8s:eu-1		p41	\N	k8s:eu-1	k8s:eu-1						\\x4f9c268ab999e0e34b1c02d64e3ff611	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220732	1798712443220732	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	188	t	k8s:eu-1		p42	\N	k8s:eu-1	k8s:eu-1						\\x5d2dbc3a4bc6267902be1221ee92b9c3	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220733	1798712443220733	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	188	t	k8s:eu-1		p43	\N	k8s:eu-1	k8s:eu-1						\\x654677cc623728f92cfb38d31fb27063	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220734	1798712443220734	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	188	t	k8s:eu-1		p44	\N	k8s:eu-1	k8s:eu-1						\\x4774ee8958ba4fc9bb453047df33584a	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220735	1798712443220735	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	188	t	k8s:eu-1		p45	\N	k8s:eu-1	k8s:eu-1						\\xc32fd812ba94210972de485384d8354b	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220736	1798712443220736	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	188	t	k8s:eu-1		p46	\N	k8s:eu-1	k8s:eu-1						\\xecaae47d9140697dc4f3069f1a57bc78	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220737	1798712443220737	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	188	t	k8s:eu-1		p47	\N	k8s:eu-1	k8s:eu-1						\\x66477956e5053e11ad4319c4e634188e	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220738	1798712443220738	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	188	t	k8s:eu-1		p48	\N	k8s:eu-1	k8s:eu-1						\\xb975d8e77faa287e148ac397e1f89aba	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220739	1798712443220739	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	188	t	k8s:eu-1		p49	\N	k8s:eu-1	k8s:eu-1						\\x6dfceb932792ac511c2c54ea895809a7	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220695	1798712443220695	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	186	t	k8s:eu-1		p5	\N	k8s:eu-1	k8s:eu-1						\\x36b661ecd899e44289e00120594d979e	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220740	1798712443220740	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	188	t	k8s:eu-1		p50	\N	k8s:eu-1	k8s:eu-1						\\x58b6ecd4783270359948343fdb47e4fa	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220741	1798712443220741	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	188	t	k8s:eu-1		p51	\N	k8s:eu-1	k8s:eu-1						\\xcfbc9cbbca52dc3c5a0664883b214572	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220742	1798712443220742	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	188	t	k8s:eu-1		p52	\N	k8s:eu-1	k8s:eu-1						\\xb9306f8dcc027a478042f96abd941395	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220743	1798712443220743	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	188	t	k8s:eu-1		p53	\N	k8s:eu-1	k8s:eu-1						\\x33b22ccb381f26f3347624d3fcb072c2	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220744	1798712443220744	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	188	t	k8s:eu-1		p54	\N	k8s:eu-1	k8s:eu-1						\\x3f545b3ae75349084aec307658257b70	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220745	1798712443220745	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	188	t	k8s:eu-1		p55	\N	k8s:eu-1	k8s:eu-1						\\xafaf8280165aae752aa101c8e4ec3b3a	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220746	1798712443220746	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	188	t	k8s:eu-1		p56	\N	k8s:eu-1	k8s:eu-1						\\xff7020fa225f14989da8b537fc23405a	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220747	1798712443220747	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	188	t	k8s:eu-1		p57	\N	k8s:eu-1	k8s:eu-1						\\xe6b30ec80b9c8ba4a774bb77f200c5d2	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220748	1798712443220748	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	188	t	k8s:eu-1		p58	\N	k8s:eu-1	k8s:eu-1						\\xd70de4a58495f651dbb31d5ac23c000b	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220749	1798712443220749	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	188	t	k8s:eu-1		p59	\N	k8s:eu-1	k8s:eu-1						\\xc4657800c69970f00092fd254340d930	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220696	1798712443220696	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	186	t	k8s:eu-1		p6	\N	k8s:eu-1	k8s:eu-1						\\x8cf667b973e591277c69667a7f0f84b0	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220750	1798712443220750	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	188	t	k8s:eu-1		p60	\N	k8s:eu-1	k8s:eu-1						\\x794c2ce34509e5ea8e7c3d908c6d9b24	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220751	1798712443220751	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	188	t	k8s:eu-1		p61	\N	k8s:eu-1	k8s:eu-1						\\x7d5f4bf15e0931271df2171c558627ab	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220752	1798712443220752	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	188	t	k8s:eu-1		p62	\N	k8s:eu-1	k8s:eu-1						\\x0a6d1b59355b92788b1e6aeee9c24c87	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220753	1798712443220753	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	188	t	k8s:eu-1		p63	\N	k8s:eu-1	k8s:eu-1						\\x8b68ca4c42fe42a15a7ce75932e2c419	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220754	1798712443220754	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	188	t	k8s:eu-1		p64	\N	k8s:eu-1	k8s:eu-1						\\x31c0e90be3f39e1dd8dc6fb4dba327f6	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220755	1798712443220755	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	188	t	k8s:eu-1		p65	\N	k8s:eu-1	k8s:eu-1						\\xa75594f710431faff97cb55b3a9b0fa2	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220756	1798712443220756	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	188	t	k8s:eu-1		p66	\N	k8s:eu-1	k8s:eu-1						\\xffe45e2c89567f7676214eb9c4488a25	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220757	1798712443220757	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	188	t	k8s:eu-1		p67	\N	k8s:eu-1	k8s:eu-1						\\xe0c5372eaa9ff7c708c307b07d66b807	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220758	1798712443220758	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	188	t	k8s:eu-1		p68	\N	k8s:eu-1	k8s:eu-1						\\xd6e5cf868c89d492e4b1d609ba1471e9	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220759	1798712443220759	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	188	t	k8s:eu-1		p69	\N	k8s:eu-1	k8s:eu-1						\\x1b7a907a5abec523db25493a237b150a	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220697	1798712443220697	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	186	t	k8s:eu-1		p7	\N	k8s:eu-1	k8s:eu-1						\\xba06ad0693c3b79ab24a0cee7a1d4910	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220760	1798712443220760	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	188	t	k8s:eu-1		p70	\N	k8s:eu-1	k8s:eu-1						\\xe6dfdada206465ecd512c4fe70bd0c58	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220761	1798712443220761	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	188	t	k8s:eu-1		p71	\N	k8s:eu-1	k8s:eu-1						\\xe58586103418a9c08a4cad08b0c3b58f	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220762	1798712443220762	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	188	t	k8s:eu-1		p72	\N	k8s:eu-1	k8s:eu-1						\\x4176574a5adee93303c24283d86eb503	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220763	1798712443220763	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	188	t	k8s:eu-1		p73	\N	k8s:eu-1	k8s:eu-1						\\x2891dcae3dd1ce1b5767da619f9e0559	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220764	1798712443220764	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	188	t	k8s:eu-1		p74	\N	k8s:eu-1	k8s:eu-1						\\xdb5f6722b9959e3fb9aaed3cb4b8f538	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220765	1798712443220765	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	188	t	k8s:eu-1		p75	\N	k8s:eu-1	k8s:eu-1						\\xa7300e52651767e5a079981a4fff0738	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220766	1798712443220766	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	188	t	k8s:eu-1		p76	\N	k8s:eu-1	k8s:eu-1						\\x67964c8c1d54b80853fb00d3ff47461e	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220767	1798712443220767	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	188	t	k8s:eu-1		p77	\N	k8s:eu-1	k8s:eu-1						\\x4b6f5371f9d9438064b635401f53035d	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220768	1798712443220768	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	188	t	k8s:eu-1		p78	\N	k8s:eu-1	k8s:eu-1						\\x9c4ccf81b8d372e6500ac5955164c173	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220769	1798712443220769	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	188	t	k8s:eu-1		p79	\N	k8s:eu-1	k8s:eu-1						\\x5ab50af7b8250f33f84a3851dfe15d6c	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220698	1798712443220698	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	186	t	k8s:eu-1		p8	\N	k8s:eu-1	k8s:eu-1						\\x4db6e677a94de6ad754eb9d761a857e6	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220770	1798712443220770	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	188	t	k8s:eu-1		p80	\N	k8s:eu-1	k8s:eu-1						\\x0c1857630bd72c05967555a55565a58a	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220771	1798712443220771	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	188	t	k8s:eu-1		p81	\N	k8s:eu-1	k8s:eu-1						\\x9314cfd3d825bbb228d63a0f2d8329eb	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220772	1798712443220772	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	188	t	k8s:eu-1		p82	\N	k8s:eu-1	k8s:eu-1						\\x88738f6d546bc205306c004e04911edc	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220773	1798712443220773	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	188	t	k8s:eu-1		p83	\N	k8s:eu-1	k8s:eu-1						\\xaaaad8ca62f66ca9e9882457256d9be5	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220774	1798712443220774	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	188	t	k8s:eu-1		p84	\N	k8s:eu-1	k8s:eu-1						\\x6e90bd746d7f6c40beb75461cf2c6f09	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220775	1798712443220775	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	188	t	k8s:eu-1		p85	\N	k8s:eu-1	k8s:eu-1						\\x740544c2f6f1cdbb9971594943427897	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220776	1798712443220776	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	188	t	k8s:eu-1		p86	\N	k8s:eu-1	k8s:eu-1						\\xb244c7f20d570f682ac177d6aa1c26ed	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220777	1798712443220777	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	188	t	k8s:eu-1		p87	\N	k8s:eu-1	k8s:eu-1						\\x8c8e60b18698e69746af11709774dd69	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220778	1798712443220778	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	188	t	k8s:eu-1		p88	\N	k8s:eu-1	k8s:eu-1						\\x6442b83204fb928003db8d94ce3e00c3	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220779	1798712443220779	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	188	t	k8s:eu-1		p89	\N	k8s:eu-1	k8s:eu-1						\\xbe2273f69d1647427d905a055c6eb2f7	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220699	1798712443220699	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	186	t	k8s:eu-1		p9	\N	k8s:eu-1	k8s:eu-1						\\x397c47c20d972d0b1336ee15255deab7	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220780	1798712443220780	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	188	t	k8s:eu-1		p90	\N	k8s:eu-1	k8s:eu-1						\\x5ea6a51925471f91a05c1e0355c5efdf	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220781	1798712443220781	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	188	t	k8s:eu-1		p91	\N	k8s:eu-1	k8s:eu-1						\\x9add359dc5ef31fe5c096ef25ab83408	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220782	1798712443220782	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	188	t	k8s:eu-1		p92	\N	k8s:eu-1	k8s:eu-1						\\x0e487aae3dd6b3d1fd4302b8bc64bb82	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220783	1798712443220783	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	188	t	k8s:eu-1		p93	\N	k8s:eu-1	k8s:eu-1						\\xe19b311590100c3c494fa140052fa029	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220784	1798712443220784	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	188	t	k8s:eu-1		p94	\N	k8s:eu-1	k8s:eu-1						\\x020d8cb274ee9af84f49db39cb07334b	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220785	1798712443220785	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	188	t	k8s:eu-1		p95	\N	k8s:eu-1	k8s:eu-1						\\x5660c2d1f662ca99a07ec56a80bb70fb	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220786	1798712443220786	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	188	t	k8s:eu-1		p96	\N	k8s:eu-1	k8s:eu-1						\\xa60d820c9f6debdec8a1c04c4924e8ce	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220787	1798712443220787	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	188	t	k8s:eu-1		p97	\N	k8s:eu-1	k8s:eu-1						\\x2a2c61c063de9495fba152c9a28a8c06	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220788	1798712443220788	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	188	t	k8s:eu-1		p98	\N	k8s:eu-1	k8s:eu-1						\\x719764435f82ba4e623b8661a48478b8	\N	{}	Healthy		\N			f	\N
250645577220428940	1798712443220789	1798712443220789	3008023316140260341	0001-01-01 00:00:00+00	2026-12-31 10:20:43.446573+00	\N	188	t	k8s:eu-1		p99	\N	k8s:eu-1	k8s:eu-1						\\xae35dfbf24753aea34ca556d03c6482c	\N	{}	Healthy		\N			f	\N
\.


--
-- Data for Name: parent_candidates; Type: TABLE DATA; Schema: kcpedia_store; Owner: -
--

COPY kcpedia_store.parent_candidates (cluster, parent, name, shard, res, uid, created) FROM stdin;
c	root	acme	alpha	137364402360528073	workspace-c	-62135596800
\.


--
-- Data for Name: paths; Type: TABLE DATA; Schema: kcpedia_store; Owner: -
--

COPY kcpedia_store.paths (cluster, path) FROM stdin;
c	root:acme
\.


--
-- Data for Name: refreshes; Type: TABLE DATA; Schema: kcpedia_store; Owner: -
--

COPY kcpedia_store.refreshes (token, shard, scopes, misplaced) FROM stdin;
\.


--
-- Data for Name: resources; Type: TABLE DATA; Schema: kcpedia_store; Owner: -
--

COPY kcpedia_store.resources (id, api_group, version, resource, rewritten) FROM stdin;
137364402360528073	tenancy.kcp.io	v1alpha1	workspaces	0
7389414166773601214	example.io	v1	widgets	0
5131262166345884470	example.io	v1	gadgets	1798712443220684
6342149659358937552	example.io	v1	notes	0
5611074796285058793	core.kcp.io	v1alpha1	logicalclusters	0
250645577220428940	example.io	v1	parts	0
\.


--
-- Data for Name: rule_changes; Type: TABLE DATA; Schema: kcpedia_store; Owner: -
--

COPY kcpedia_store.rule_changes (res, token, drops) FROM stdin;
\.


--
-- Data for Name: rule_sets; Type: TABLE DATA; Schema: kcpedia_store; Owner: -
--

COPY kcpedia_store.rule_sets (id, document) FROM stdin;
6098721539875044443	{"Declared":[{"HistoryRetention":3600000000000,"Rules":[{"Resources":[{"Resource":"gadgets","Group":"example.io"}],"Drop":[[{"Kind":0,"Key":"spec","Index":0,"Value":""},{"Kind":0,"Key":"password","Index":0,"Value":""}]],"References":[{"Path":[{"Kind":0,"Key":"spec","Index":0,"Value":""},{"Kind":0,"Key":"widget","Index":0,"Value":""}],"Resource":{"Group":"example.io","Resource":"widgets"}}]},{"Resources":[{"Resource":"notes","Group":"example.io"}],"HistoryRetention":1}]}],"Digests":[359355756932423642]}
\.


--
-- Data for Name: seen_keys; Type: TABLE DATA; Schema: kcpedia_store; Owner: -
--

COPY kcpedia_store.seen_keys (token, seen, hashes) FROM stdin;
G2VG5F3GXQEDOWGC3ISVV3JRPP	1	\\x4b3fbb91a2c39cd5
\.


--
-- Data for Name: shards; Type: TABLE DATA; Schema: kcpedia_store; Owner: -
--

COPY kcpedia_store.shards (name, reported_at) FROM stdin;
alpha	\N
beta	\N
k8s:eu-1	\N
\.


--
-- Data for Name: state; Type: TABLE DATA; Schema: kcpedia_store; Owner: -
--

COPY kcpedia_store.state (format, revision, oldest, catalog, epoch, changed_at, paths_checked, watchable_from, distributed, earliest, default_oldest, rules, rewritten) FROM stdin;
3	1798712443220949	1798712443220949	1798712443220689	1798712441.051518/16823/16385	2026-12-31 10:20:43.446573+00	t	0	f	1798712442220672	1798712442220672	6098721539875044443	1798712443220684
\.


--
-- Data for Name: stored_schemas; Type: TABLE DATA; Schema: kcpedia_store; Owner: -
--

COPY kcpedia_store.stored_schemas (id, origin, api_group, resource, versions, kind, list_kind, singular, short_names, categories, namespaced, definition, virtual) FROM stdin;
one	Bound	example.io	widgets	["v1"]	Widget	WidgetList	widget	["wd"]		t	\\x7b2273706563223a7b7d7d	f
k8s-parts	Bound	example.io	parts	["v1"]	Part	WidgetList	widget	["wd"]		t	\N	t
\.


--
-- Data for Name: streams; Type: TABLE DATA; Schema: kcpedia_store; Owner: -
--

COPY kcpedia_store.streams (id, shard, res, identity, preferred, objects, phase, last_contact, error, lag_seconds) FROM stdin;
1908633904138322772	alpha	137364402360528073		t	1	Listing	\N		0
8872529357244335824	alpha	7389414166773601214		t	4	Listing	\N		0
3010691757308677580	beta	7389414166773601214		t	1	Listing	\N		0
3369896342470934606	alpha	5131262166345884470		t	1	Listing	\N		0
6154513938414194815	alpha	6342149659358937552		t	1	Listing	\N		0
6280449964081117884	k8s:eu-1	5611074796285058793		t	1	Listing	\N		0
3008023316140260341	k8s:eu-1	250645577220428940		t	260	Listing	\N		0
\.


--
-- Data for Name: summaries; Type: TABLE DATA; Schema: kcpedia_store; Owner: -
--

COPY kcpedia_store.summaries (res, first_rev, kind, has_room, bits, revs) FROM stdin;
137364402360528073	1798712443220673	0	t	\\x06808029a9e62026460020a410b0883860021cc121ca0240968a8970c03c800032a407a58004360018004a288203a800e10100000302005119fd	{1798712443220673}
250645577220428940	1798712443220690	0	f	\\x168400429cc0050441b8e0035060997c11402900002800020088b8210093a09a3981640182096423ba00430c5335ca000514580625a0004020f504008800080e5286509460a0a00158608184228c02c664002e16e14e3e96404012030586062530109a26b0d0a0608a387c41c201000d0646804c02940405003070220502206d80208008c09a1660e15018209a0c909f889c5188a886c5000480360605480330c02818e38a88016054a201c83c03a2000968a4860c3c521c2a14015c213318060085888a2041241108100a06601a910c20420c20000046201b0a0a685883e0018401a0908601f05c	{1798712443220690,1798712443220691,1798712443220692,1798712443220693,1798712443220694,1798712443220695,1798712443220696,1798712443220697,1798712443220698,1798712443220699,1798712443220700,1798712443220701,1798712443220702,1798712443220703,1798712443220704,1798712443220705,1798712443220706,1798712443220707,1798712443220708,1798712443220709,1798712443220710,1798712443220711,1798712443220712,1798712443220713,1798712443220714,1798712443220715,1798712443220716,1798712443220717,1798712443220718,1798712443220719,1798712443220720,1798712443220721}
250645577220428940	1798712443220722	0	f	\\x2c84040088c0a5920c5810d8204210ee20180000020d400c082884e92972002062880e07020c211ab088430018b98420582100061d64b462003106018160e256d8025b0400e87802a903040084a447e3050c0e06210b71815501dd690104aa57b80a551101d880a3844084484015014d0840a24482828409155228023c5400301038930551e24560206a041c980de01a001d42004e55150a2080084c04010168f540ca840020404018028d4034409143842a648204a41234e80008020494180472140d8aa058408d98081ae1a992140400028024052944601a6a02404d48c80040a481110901023c	{1798712443220722,1798712443220723,1798712443220724,1798712443220725,1798712443220726,1798712443220727,1798712443220728,1798712443220729,1798712443220730,1798712443220731,1798712443220732,1798712443220733,1798712443220734,1798712443220735,1798712443220736,1798712443220737,1798712443220738,1798712443220739,1798712443220740,1798712443220741,1798712443220742,1798712443220743,1798712443220744,1798712443220745,1798712443220746,1798712443220747,1798712443220748,1798712443220749,1798712443220750,1798712443220751,1798712443220752,1798712443220753}
250645577220428940	1798712443220754	0	f	\\xc3d01804a8c0820480161c84a062122881830402404050454298903508962000608644892841e40618886684211c10e0c04001921d9a10aa0b790c0082800017120ad09140a125522b900002484000eae04013062102451262865521610673869600433648808c20904cc0e674b15008510926c4432400c5a20270110c5220000025e54c032e8c703148394098244359426d400801842d0200a41800100047203200886042c010008e1a00e2c400201129783081800c8682690c4144d018293212450c9874cca206082448892030571c00807886e28504944a4c26810003d0014682048c80039d1c	{1798712443220754,1798712443220755,1798712443220756,1798712443220757,1798712443220758,1798712443220759,1798712443220760,1798712443220761,1798712443220762,1798712443220763,1798712443220764,1798712443220765,1798712443220766,1798712443220767,1798712443220768,1798712443220769,1798712443220770,1798712443220771,1798712443220772,1798712443220773,1798712443220774,1798712443220775,1798712443220776,1798712443220777,1798712443220778,1798712443220779,1798712443220780,1798712443220781,1798712443220782,1798712443220783,1798712443220784,1798712443220785}
250645577220428940	1798712443220786	0	f	\\x0188d19388c4280000d4422c285401fa2020c202c3206108624b8c210a160081acc4b50b188060011113c204011348020246840241a04220023304008800f0676c03510ac3b1a380084b02814115148221091237210a1000000215a41d068647192e23602605820498100241c4c506d802323044a3f8a2010408280c9e183211c2a1022068420d62a600c42691062098001e61000600732204a5916da0080f2102212d0064854612002248508e00201180282122f605d3c03880300c04100a508030090a01c9c480882156b344401a844312121200030d06caeb02120209c021e06c42a23001205d	{1798712443220786,1798712443220787,1798712443220788,1798712443220789,1798712443220790,1798712443220791,1798712443220792,1798712443220793,1798712443220794,1798712443220795,1798712443220796,1798712443220797,1798712443220798,1798712443220799,1798712443220800,1798712443220801,1798712443220802,1798712443220803,1798712443220804,1798712443220805,1798712443220806,1798712443220807,1798712443220808,1798712443220809,1798712443220810,1798712443220811,1798712443220812,1798712443220813,1798712443220814,1798712443220815,1798712443220816,1798712443220817}
250645577220428940	1798712443220818	0	f	\\x1085400488cd044284121211024563b92144820200200411026894202016b004a2a80f41e010381a104962883454ca000ce00c4a23088ac20e7b04808000002608cf799220e8c02418a101c664432182000842162386006388af9c042187b20410f441008290a149e82759426c014a000a59004c630210250129f0468f000401006128810612a56a3a90789091546415000c4c76a22301f4002084110058012116084a35820457c500060540460000f08c28a3214874ca106842038d5d3b286042010b9c49427011089022870256184dcb008122400105048a08160200204104000305030101e61c	{1798712443220818,1798712443220819,1798712443220820,1798712443220821,1798712443220822,1798712443220823,1798712443220824,1798712443220825,1798712443220826,1798712443220827,1798712443220828,1798712443220829,1798712443220830,1798712443220831,1798712443220832,1798712443220833,1798712443220834,1798712443220835,1798712443220836,1798712443220837,1798712443220838,1798712443220839,1798712443220840,1798712443220841,1798712443220842,1798712443220843,1798712443220844,1798712443220845,1798712443220846,1798712443220847,1798712443220848,1798712443220849}
250645577220428940	1798712443220850	0	f	\\x0490000098c004008014909800c881ea018214089440415a928c81680657c05065c81e11992a60239063428301a492480200020f51880924c0b107a080840896022a502908a0011c4e072408602184aa08650266a34b210805a0134123159636370912450022a0208878104860019008e3c23664032d091700022480a6441a8040602010010a3c69240a8881b2560910080ce802d2800300134801408104493406804b202285008a08021c4087000d432028e21090c4332120204402803a0820800008080645640d0f502300608c500e04c924022207651caa0d87158008c0001a410d0021a7841d	{1798712443220850,1798712443220851,1798712443220852,1798712443220853,1798712443220854,1798712443220855,1798712443220856,1798712443220857,1798712443220858,1798712443220859,1798712443220860,1798712443220861,1798712443220862,1798712443220863,1798712443220864,1798712443220865,1798712443220866,1798712443220867,1798712443220868,1798712443220869,1798712443220870,1798712443220871,1798712443220872,1798712443220873,1798712443220874,1798712443220875,1798712443220876,1798712443220877,1798712443220878,1798712443220879,1798712443220880,1798712443220881}
250645577220428940	1798712443220882	0	f	\\x3091d0a98ce012a0061688290fca90280030000002110a040039d0b000d6209a2882cd0102082b1118916690406008010404400b0d400106883b04e58290180e0f0f518882a082411a4501501b13cab350847f0729060018200214a0010542041e28049480108118c02160c8441980800c9230c63708426d4000210dccd2000a0c320a0d8c029760a63400e4d4044050020c50b00003834912b32000276611aad24128a0010303c0504210e185101200542962121325c26061dc0b06003a8c938051080aa1400119886c0000000855c50464209122100d200a094a990001d015900221409109431d	{1798712443220882,1798712443220883,1798712443220884,1798712443220885,1798712443220886,1798712443220887,1798712443220888,1798712443220889,1798712443220890,1798712443220891,1798712443220892,1798712443220893,1798712443220894,1798712443220895,1798712443220896,1798712443220897,1798712443220898,1798712443220899,1798712443220900,1798712443220901,1798712443220902,1798712443220903,1798712443220904,1798712443220905,1798712443220906,1798712443220907,1798712443220908,1798712443220909,1798712443220910,1798712443220911,1798712443220912,1798712443220913}
250645577220428940	1798712443220914	0	f	\\x00b80a1a98e0204651380c6064401c2d4e700010f20088024c2cc020001e0400b090c4438088632c92806a82008210c680c40aaa5180840610310484a08dee164182568e02a4000028382080906005a604080e16253ea8000204908691860a869d4020528241844384010c445029a048621286451a890029441421320601214448a05b68c04a046920000200b8140013012d4006304195801000401105360322895949028a00100026032043b420081304a97200709487c8e838828090747880a00c8e9e04d300082c849642c801516f32626e110800b6226f08071829c150220008a4012011041c	{1798712443220914,1798712443220915,1798712443220916,1798712443220917,1798712443220918,1798712443220919,1798712443220920,1798712443220921,1798712443220922,1798712443220923,1798712443220924,1798712443220925,1798712443220926,1798712443220927,1798712443220928,1798712443220929,1798712443220930,1798712443220931,1798712443220932,1798712443220933,1798712443220934,1798712443220935,1798712443220936,1798712443220937,1798712443220938,1798712443220939,1798712443220940,1798712443220941,1798712443220942,1798712443220943,1798712443220944,1798712443220945}
250645577220428940	1798712443220946	0	t	\\x26888029a8c62406561020f08474083a09030562288a0042924ea972021e4811308407658a24380854004b288200b8244141442301d38341457d	{1798712443220946,1798712443220947,1798712443220948,1798712443220949}
5131262166345884470	1798712443220685	0	t	\\x128090218a662800052120c30022002940028c6029154214d00c8430001c80008484054b50012062988144a1810a2820008508001906116890314680a80924060016d2006126203000102900101000aa0142868259600940240012140505004c1202100d0a088618a210c030804040518401485c	{1798712443220685}
5611074796285058793	1798712443220688	0	t	\\x0680802928c62106569024a02060082808420460298a2250921e2932801e400030040705320430861c004b2882428a005040408701860141041c	{1798712443220688}
6342149659358937552	1798712443220687	0	t	\\x06908029ac4620064200a0a000304038e8420c40a18a0244924a8df0001c0100169405450006320858894a6882028844c0050040010602611c7f	{1798712443220687}
7389414166773601214	1798712443220678	0	t	\\x0291806988446d060204808040704afdd8020c40a34902159d0a84b0685c00b4afa006c100043049998140e000c69a0840458190032784519c3145008008ad064d064a01a821047a0410ac418c40409a004882424d7202003040523481a602465208700d0a48a200805cd8810160c0900801805d	{1798712443220678,1798712443220679,1798712443220680,1798712443220682}
137364402360528073	1798712443220673	1	t	\\x046095849010880302502050011b2b2080004305a822105c02430103200122609815800010010cd427200808042247bb480e70034108001061a3	{1798712443220673}
250645577220428940	1798712443220690	1	f	\\x7060ba3e15a881dc1915480120a809c1e07ad994108148c06b34a92a24ee0820c2ce545b0c0f34d8a8503d884854848244bd45b042007984819ecff833214431489b1129cc3c08008369ca7510319268f84304a4194a309893211d6003655118488ac2898b068802103f038c3c900c99310bd184	{1798712443220690,1798712443220691,1798712443220692,1798712443220693,1798712443220694,1798712443220695,1798712443220696,1798712443220697,1798712443220698,1798712443220699,1798712443220700,1798712443220701,1798712443220702,1798712443220703,1798712443220704,1798712443220705,1798712443220706,1798712443220707,1798712443220708,1798712443220709,1798712443220710,1798712443220711,1798712443220712,1798712443220713,1798712443220714,1798712443220715,1798712443220716,1798712443220717,1798712443220718,1798712443220719,1798712443220720,1798712443220721}
250645577220428940	1798712443220722	1	f	\\x80b88024015000201818917909101000805000810006004820223004000410018004001000191360511018a244600d0800b0a92402c12865008081044306040090ce0880400005979020351c08020a804820040029842880001e04a00c8801408420c0500102200ab02186d000000480304580500059810b88080db554801c6010a30300683080000491646069041019606198008009084960030982c554030d500081004007048c542301806443810001403c2200240018840d0000b42d420500109080834465002240200a395084c0821006048003a08e002889002d4008902ef31e012d8c1060	{1798712443220722,1798712443220723,1798712443220724,1798712443220725,1798712443220726,1798712443220727,1798712443220728,1798712443220729,1798712443220730,1798712443220731,1798712443220732,1798712443220733,1798712443220734,1798712443220735,1798712443220736,1798712443220737,1798712443220738,1798712443220739,1798712443220740,1798712443220741,1798712443220742,1798712443220743,1798712443220744,1798712443220745,1798712443220746,1798712443220747,1798712443220748,1798712443220749,1798712443220750,1798712443220751,1798712443220752,1798712443220753}
250645577220428940	1798712443220754	1	f	\\x10430324400408033a488001230218008146a0aa002440042008302b85007102149500d44d090840090a1c08614c000e8000202700802c80181080400a1305a000ea20d521320410104080000f000214c850040b180061068980241100a022003880702011a6080e491802c2a7441482a006e2004544c43a20091c80d2a0081006a240145320a000088108420034032a496820f046050030180200b0811025c802220010c0086c020ead03d1800d882041102028080011884024204000ad06651810106080400400400830301200482810a000048002841102003c50ac0808040805084468211100	{1798712443220754,1798712443220755,1798712443220756,1798712443220757,1798712443220758,1798712443220759,1798712443220760,1798712443220761,1798712443220762,1798712443220763,1798712443220764,1798712443220765,1798712443220766,1798712443220767,1798712443220768,1798712443220769,1798712443220770,1798712443220771,1798712443220772,1798712443220773,1798712443220774,1798712443220775,1798712443220776,1798712443220777,1798712443220778,1798712443220779,1798712443220780,1798712443220781,1798712443220782,1798712443220783,1798712443220784,1798712443220785}
250645577220428940	1798712443220786	1	f	\\x7450a27e6188004219354ae926ae222ce4e8b186d7a920478920a49d2470922990041439652ba0d040319d0890c00982582f4334406879c459909a7103e516b3c19f3939c049710950014e651615326ab84404505841329814012d681667540e04c2c808313a4606701607a61c001c206181a188	{1798712443220786,1798712443220787,1798712443220788,1798712443220789,1798712443220790,1798712443220791,1798712443220792,1798712443220793,1798712443220794,1798712443220795,1798712443220796,1798712443220797,1798712443220798,1798712443220799,1798712443220800,1798712443220801,1798712443220802,1798712443220803,1798712443220804,1798712443220805,1798712443220806,1798712443220807,1798712443220808,1798712443220809,1798712443220810,1798712443220811,1798712443220812,1798712443220813,1798712443220814,1798712443220815,1798712443220816,1798712443220817}
250645577220428940	1798712443220818	1	f	\\xe2204024024400003a0c032100400044844015b0000090000020e04c0042a0240ab44210009d8e6020000a02106001020090a120030168600083868c43010430d08e0b004921640010201414001202504c2100000800a8a002100518348000408420c270030220020a1107d801300780205600400041821a110800805004b86000a21c0040a4c0008481a0400b1040890242000140492800604e20800a141148000080005006008c40020380104180100924c8202014001802130101a42142050010148083642d012240268830028748925414040802e0101102884003010c500a0036212a001020	{1798712443220818,1798712443220819,1798712443220820,1798712443220821,1798712443220822,1798712443220823,1798712443220824,1798712443220825,1798712443220826,1798712443220827,1798712443220828,1798712443220829,1798712443220830,1798712443220831,1798712443220832,1798712443220833,1798712443220834,1798712443220835,1798712443220836,1798712443220837,1798712443220838,1798712443220839,1798712443220840,1798712443220841,1798712443220842,1798712443220843,1798712443220844,1798712443220845,1798712443220846,1798712443220847,1798712443220848,1798712443220849}
250645577220428940	1798712443220850	1	f	\\x08010034101802031a20008102120d0180600982080608402004208101003000380400140519000000081a002c5c826404d0072001802c84881480000215059842aa004581000111000000000e034b58682087111a00600a80b02644028002000c0840205b860006a02882a0a9109590280080804064c02b008b1008029108000480c0105039800448a9044140340828447d3860060e0010185225801150356c02020030502848000cb101cd1008803801200c280801300800087001004146050000144080404c00800825d8160048080040200000939010000025018d10000908004a9420203100	{1798712443220850,1798712443220851,1798712443220852,1798712443220853,1798712443220854,1798712443220855,1798712443220856,1798712443220857,1798712443220858,1798712443220859,1798712443220860,1798712443220861,1798712443220862,1798712443220863,1798712443220864,1798712443220865,1798712443220866,1798712443220867,1798712443220868,1798712443220869,1798712443220870,1798712443220871,1798712443220872,1798712443220873,1798712443220874,1798712443220875,1798712443220876,1798712443220877,1798712443220878,1798712443220879,1798712443220880,1798712443220881}
250645577220428940	1798712443220882	1	f	\\x1802083418038100181d40c724000c20a15821c41202000431507002840480020c1400148a09c0440000880230400481281640204020280080a2802213210400c08f100001081001d0000c27420002094a034a10880024920601050c422210080200dc011902840a0014028420212c192104509a4040a01a03080958012188c0368430814020c0829281084c80040148065010100002141a000a20d240101d084102000ac2080b004486498020108301893407a30411002842001c10030143150e0410c0b0c00644000020005090282090c54004008290800400600c101200204a80002220074020	{1798712443220882,1798712443220883,1798712443220884,1798712443220885,1798712443220886,1798712443220887,1798712443220888,1798712443220889,1798712443220890,1798712443220891,1798712443220892,1798712443220893,1798712443220894,1798712443220895,1798712443220896,1798712443220897,1798712443220898,1798712443220899,1798712443220900,1798712443220901,1798712443220902,1798712443220903,1798712443220904,1798712443220905,1798712443220906,1798712443220907,1798712443220908,1798712443220909,1798712443220910,1798712443220911,1798712443220912,1798712443220913}
250645577220428940	1798712443220914	1	f	\\xa1e79e2e104c931919c4197912ae0032f060d1900c81a0406e35248f0079801600056812611f0ec820141d1a4070839040b0e1ac4a0139e44898868e03212ca0d49e445890212c04c721df17180392e6cb47250a6c403b987117246004d0084892eaf0408302a80213450e91da30478968439da0	{1798712443220914,1798712443220915,1798712443220916,1798712443220917,1798712443220918,1798712443220919,1798712443220920,1798712443220921,1798712443220922,1798712443220923,1798712443220924,1798712443220925,1798712443220926,1798712443220927,1798712443220928,1798712443220929,1798712443220930,1798712443220931,1798712443220932,1798712443220933,1798712443220934,1798712443220935,1798712443220936,1798712443220937,1798712443220938,1798712443220939,1798712443220940,1798712443220941,1798712443220942,1798712443220943,1798712443220944,1798712443220945}
250645577220428940	1798712443220946	1	t	\\x8040c3260428808a404828010c003001426180800280804204102b4a3840100404048202000b01b22010894200421080028088a0140aa0864041	{1798712443220946,1798712443220947,1798712443220948,1798712443220949}
5131262166345884470	1798712443220685	1	t	\\x6508949408c100051054210229517a08a43d78310c66ce3d4142843d2979214ce247d64289941c412e389019e20603e228240489813090f45000	{1798712443220685}
5611074796285058793	1798712443220688	1	t	\\x8041c0208060080a400a4033081000510040040082298040140420082000080004400000000c8080001540060001010024002030040080801002	{1798712443220688}
6342149659358937552	1798712443220687	1	t	\\x0408148460c000000050200209012a088401182100020c1980228010210000400060800300510800063010289000032200040009010100000000	{1798712443220687}
7389414166773601214	1798712443220678	1	t	\\x40015604288100013050000043093a0aa1253c739046cc36c121801809189990004016420184090124118838448602e020240400010010c40000050b8b8484400000024421820910c8880c20c00184200e0d104201202000214e8250c200151118012a209218f208a3220c044009812129287204	{1798712443220678,1798712443220679,1798712443220680,1798712443220682}
\.


--
-- Data for Name: summarized; Type: TABLE DATA; Schema: kcpedia_store; Owner: -
--

COPY kcpedia_store.summarized (only_row, through, merged) FROM stdin;
t	1798712443220949	1798712443220949
\.


--
-- Data for Name: superseded_copies; Type: TABLE DATA; Schema: kcpedia_store; Owner: -
--

COPY kcpedia_store.superseded_copies (res, cluster, namespace, name, stream, rev, digest, target_workspace, target_name, body) FROM stdin;
7389414166773601214	c		moving	8872529357244335824	1798712443220677	\\x8a58e8ee0852f39ca10a268b12c9bf56			\\x7b2261706956657273696f6e223a226578616d706c652e696f2f7631222c226b696e64223a22576964676574222c226d65746164617461223a7b226e616d65223a226d6f76696e67222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a22616c706861222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a2263227d2c22756964223a226d6f76696e67227d2c2273706563223a2231227d
\.


--
-- Data for Name: tree_lock; Type: TABLE DATA; Schema: kcpedia_store; Owner: -
--

COPY kcpedia_store.tree_lock (id) FROM stdin;
t
\.


--
-- Data for Name: unpublished; Type: TABLE DATA; Schema: kcpedia_store; Owner: -
--

COPY kcpedia_store.unpublished (token, rev, streams, written_at, arrived) FROM stdin;
\.


--
-- Data for Name: workspaces; Type: TABLE DATA; Schema: kcpedia_store; Owner: -
--

COPY kcpedia_store.workspaces (cluster, path, top, res, parent, name, uid) FROM stdin;
c	root:acme	root	137364402360528073	root	acme	workspace-c
\.


--
-- Data for Name: write_lock; Type: TABLE DATA; Schema: kcpedia_store; Owner: -
--

COPY kcpedia_store.write_lock (id) FROM stdin;
\.


--
-- Name: migrations_id_seq; Type: SEQUENCE SET; Schema: kcpedia_store; Owner: -
--

SELECT pg_catalog.setval('kcpedia_store.migrations_id_seq', 4, true);


--
-- Name: reserved_revisions; Type: SEQUENCE SET; Schema: kcpedia_store; Owner: -
--

SELECT pg_catalog.setval('kcpedia_store.reserved_revisions', 1798712443220949, true);


--
-- Name: apis apis_pkey; Type: CONSTRAINT; Schema: kcpedia_store; Owner: -
--

ALTER TABLE ONLY kcpedia_store.apis
    ADD CONSTRAINT apis_pkey PRIMARY KEY (cluster, api_group, resource, shard);


--
-- Name: bodies bodies_pkey; Type: CONSTRAINT; Schema: kcpedia_store; Owner: -
--

ALTER TABLE ONLY kcpedia_store.bodies
    ADD CONSTRAINT bodies_pkey PRIMARY KEY (id);


--
-- Name: catalog_changes catalog_changes_pkey; Type: CONSTRAINT; Schema: kcpedia_store; Owner: -
--

ALTER TABLE ONLY kcpedia_store.catalog_changes
    ADD CONSTRAINT catalog_changes_pkey PRIMARY KEY (cluster, shard);


--
-- Name: checkpoints checkpoints_pkey; Type: CONSTRAINT; Schema: kcpedia_store; Owner: -
--

ALTER TABLE ONLY kcpedia_store.checkpoints
    ADD CONSTRAINT checkpoints_pkey PRIMARY KEY (stream, cluster);


--
-- Name: cluster_origins cluster_origins_pkey; Type: CONSTRAINT; Schema: kcpedia_store; Owner: -
--

ALTER TABLE ONLY kcpedia_store.cluster_origins
    ADD CONSTRAINT cluster_origins_pkey PRIMARY KEY (cluster);


--
-- Name: commits commits_pkey; Type: CONSTRAINT; Schema: kcpedia_store; Owner: -
--

ALTER TABLE ONLY kcpedia_store.commits
    ADD CONSTRAINT commits_pkey PRIMARY KEY (rev);


--
-- Name: declarations declarations_pkey; Type: CONSTRAINT; Schema: kcpedia_store; Owner: -
--

ALTER TABLE ONLY kcpedia_store.declarations
    ADD CONSTRAINT declarations_pkey PRIMARY KEY (syncer);


--
-- Name: formats formats_pkey; Type: CONSTRAINT; Schema: kcpedia_store; Owner: -
--

ALTER TABLE ONLY kcpedia_store.formats
    ADD CONSTRAINT formats_pkey PRIMARY KEY (format);


--
-- Name: gaps gaps_pkey; Type: CONSTRAINT; Schema: kcpedia_store; Owner: -
--

ALTER TABLE ONLY kcpedia_store.gaps
    ADD CONSTRAINT gaps_pkey PRIMARY KEY (first_rev);


--
-- Name: history_bounds history_bounds_pkey; Type: CONSTRAINT; Schema: kcpedia_store; Owner: -
--

ALTER TABLE ONLY kcpedia_store.history_bounds
    ADD CONSTRAINT history_bounds_pkey PRIMARY KEY (api_group, resource);


--
-- Name: history history_pkey; Type: CONSTRAINT; Schema: kcpedia_store; Owner: -
--

ALTER TABLE ONLY kcpedia_store.history
    ADD CONSTRAINT history_pkey PRIMARY KEY (rev_to);


--
-- Name: label_changes label_changes_pkey; Type: CONSTRAINT; Schema: kcpedia_store; Owner: -
--

ALTER TABLE ONLY kcpedia_store.label_changes
    ADD CONSTRAINT label_changes_pkey PRIMARY KEY (rev);


--
-- Name: label_counts label_counts_pkey; Type: CONSTRAINT; Schema: kcpedia_store; Owner: -
--

ALTER TABLE ONLY kcpedia_store.label_counts
    ADD CONSTRAINT label_counts_pkey PRIMARY KEY (term);


--
-- Name: leases leases_pkey; Type: CONSTRAINT; Schema: kcpedia_store; Owner: -
--

ALTER TABLE ONLY kcpedia_store.leases
    ADD CONSTRAINT leases_pkey PRIMARY KEY (name);


--
-- Name: lists lists_pkey; Type: CONSTRAINT; Schema: kcpedia_store; Owner: -
--

ALTER TABLE ONLY kcpedia_store.lists
    ADD CONSTRAINT lists_pkey PRIMARY KEY (stream, cluster);


--
-- Name: lists lists_token_key; Type: CONSTRAINT; Schema: kcpedia_store; Owner: -
--

ALTER TABLE ONLY kcpedia_store.lists
    ADD CONSTRAINT lists_token_key UNIQUE (token);


--
-- Name: seen_keys marks_pkey; Type: CONSTRAINT; Schema: kcpedia_store; Owner: -
--

ALTER TABLE ONLY kcpedia_store.seen_keys
    ADD CONSTRAINT marks_pkey PRIMARY KEY (token, seen);


--
-- Name: migrations migrations_pkey; Type: CONSTRAINT; Schema: kcpedia_store; Owner: -
--

ALTER TABLE ONLY kcpedia_store.migrations
    ADD CONSTRAINT migrations_pkey PRIMARY KEY (id);


--
-- Name: mirrored_sources mirrored_sources_pkey; Type: CONSTRAINT; Schema: kcpedia_store; Owner: -
--

ALTER TABLE ONLY kcpedia_store.mirrored_sources
    ADD CONSTRAINT mirrored_sources_pkey PRIMARY KEY (name);


--
-- Name: objects objects_pkey; Type: CONSTRAINT; Schema: kcpedia_store; Owner: -
--

ALTER TABLE ONLY kcpedia_store.objects
    ADD CONSTRAINT objects_pkey PRIMARY KEY (res, cluster, namespace, name);


--
-- Name: parent_candidates parent_candidates_pkey; Type: CONSTRAINT; Schema: kcpedia_store; Owner: -
--

ALTER TABLE ONLY kcpedia_store.parent_candidates
    ADD CONSTRAINT parent_candidates_pkey PRIMARY KEY (cluster, parent, name, shard);


--
-- Name: refreshes refreshes_pkey; Type: CONSTRAINT; Schema: kcpedia_store; Owner: -
--

ALTER TABLE ONLY kcpedia_store.refreshes
    ADD CONSTRAINT refreshes_pkey PRIMARY KEY (token);


--
-- Name: resources resources_pkey; Type: CONSTRAINT; Schema: kcpedia_store; Owner: -
--

ALTER TABLE ONLY kcpedia_store.resources
    ADD CONSTRAINT resources_pkey PRIMARY KEY (id);


--
-- Name: rule_changes rule_changes_pkey; Type: CONSTRAINT; Schema: kcpedia_store; Owner: -
--

ALTER TABLE ONLY kcpedia_store.rule_changes
    ADD CONSTRAINT rule_changes_pkey PRIMARY KEY (res);


--
-- Name: rule_sets rule_sets_pkey; Type: CONSTRAINT; Schema: kcpedia_store; Owner: -
--

ALTER TABLE ONLY kcpedia_store.rule_sets
    ADD CONSTRAINT rule_sets_pkey PRIMARY KEY (id);


--
-- Name: superseded_copies shadows_pkey; Type: CONSTRAINT; Schema: kcpedia_store; Owner: -
--

ALTER TABLE ONLY kcpedia_store.superseded_copies
    ADD CONSTRAINT shadows_pkey PRIMARY KEY (res, cluster, namespace, name, stream);


--
-- Name: shards shards_pkey; Type: CONSTRAINT; Schema: kcpedia_store; Owner: -
--

ALTER TABLE ONLY kcpedia_store.shards
    ADD CONSTRAINT shards_pkey PRIMARY KEY (name);


--
-- Name: stored_schemas stored_schemas_pkey; Type: CONSTRAINT; Schema: kcpedia_store; Owner: -
--

ALTER TABLE ONLY kcpedia_store.stored_schemas
    ADD CONSTRAINT stored_schemas_pkey PRIMARY KEY (id);


--
-- Name: streams streams_pkey; Type: CONSTRAINT; Schema: kcpedia_store; Owner: -
--

ALTER TABLE ONLY kcpedia_store.streams
    ADD CONSTRAINT streams_pkey PRIMARY KEY (id);


--
-- Name: summaries summaries_pkey; Type: CONSTRAINT; Schema: kcpedia_store; Owner: -
--

ALTER TABLE ONLY kcpedia_store.summaries
    ADD CONSTRAINT summaries_pkey PRIMARY KEY (res, kind, first_rev);


--
-- Name: summarized summarized_pkey; Type: CONSTRAINT; Schema: kcpedia_store; Owner: -
--

ALTER TABLE ONLY kcpedia_store.summarized
    ADD CONSTRAINT summarized_pkey PRIMARY KEY (only_row);


--
-- Name: tree_lock tree_lock_pkey; Type: CONSTRAINT; Schema: kcpedia_store; Owner: -
--

ALTER TABLE ONLY kcpedia_store.tree_lock
    ADD CONSTRAINT tree_lock_pkey PRIMARY KEY (id);


--
-- Name: unpublished unpublished_pkey; Type: CONSTRAINT; Schema: kcpedia_store; Owner: -
--

ALTER TABLE ONLY kcpedia_store.unpublished
    ADD CONSTRAINT unpublished_pkey PRIMARY KEY (token);


--
-- Name: workspaces workspaces_pkey; Type: CONSTRAINT; Schema: kcpedia_store; Owner: -
--

ALTER TABLE ONLY kcpedia_store.workspaces
    ADD CONSTRAINT workspaces_pkey PRIMARY KEY (cluster);


--
-- Name: write_lock write_lock_pkey; Type: CONSTRAINT; Schema: kcpedia_store; Owner: -
--

ALTER TABLE ONLY kcpedia_store.write_lock
    ADD CONSTRAINT write_lock_pkey PRIMARY KEY (id);


--
-- Name: apis_by_export; Type: INDEX; Schema: kcpedia_store; Owner: -
--

CREATE INDEX apis_by_export ON kcpedia_store.apis USING btree (export_cluster, export_name);


--
-- Name: catalog_changes_by_rev; Type: INDEX; Schema: kcpedia_store; Owner: -
--

CREATE INDEX catalog_changes_by_rev ON kcpedia_store.catalog_changes USING btree (rev);


--
-- Name: commits_by_time; Type: INDEX; Schema: kcpedia_store; Owner: -
--

CREATE INDEX commits_by_time ON kcpedia_store.commits USING btree (changed_at, rev);


--
-- Name: history_by_change; Type: INDEX; Schema: kcpedia_store; Owner: -
--

CREATE INDEX history_by_change ON kcpedia_store.history USING btree (changed_at);


--
-- Name: history_by_cluster; Type: INDEX; Schema: kcpedia_store; Owner: -
--

CREATE INDEX history_by_cluster ON kcpedia_store.history USING btree (cluster, ((rev - 0))) WHERE ((rev - 0) > 0);


--
-- Name: history_by_deletion; Type: INDEX; Schema: kcpedia_store; Owner: -
--

CREATE INDEX history_by_deletion ON kcpedia_store.history USING btree (ended_at) WHERE deleted;


--
-- Name: history_by_key; Type: INDEX; Schema: kcpedia_store; Owner: -
--

CREATE INDEX history_by_key ON kcpedia_store.history USING btree (res, cluster, namespace, name, rev_to, rev);


--
-- Name: history_by_resource; Type: INDEX; Schema: kcpedia_store; Owner: -
--

CREATE INDEX history_by_resource ON kcpedia_store.history USING btree (res, ((rev * 1))) WHERE ((rev * 1) > 0);


--
-- Name: history_by_rev; Type: INDEX; Schema: kcpedia_store; Owner: -
--

CREATE UNIQUE INDEX history_by_rev ON kcpedia_store.history USING btree (rev);


--
-- Name: history_deletions; Type: INDEX; Schema: kcpedia_store; Owner: -
--

CREATE INDEX history_deletions ON kcpedia_store.history USING btree (rev_to) WHERE deleted;


--
-- Name: history_deletions_by_cluster; Type: INDEX; Schema: kcpedia_store; Owner: -
--

CREATE INDEX history_deletions_by_cluster ON kcpedia_store.history USING btree (cluster, ((rev_to - 0))) WHERE (deleted AND ((rev_to - 0) > 0));


--
-- Name: history_ends_by_resource; Type: INDEX; Schema: kcpedia_store; Owner: -
--

CREATE INDEX history_ends_by_resource ON kcpedia_store.history USING btree (res, ((rev_to * 1))) WHERE ((rev_to * 1) > 0);


--
-- Name: history_without_health; Type: INDEX; Schema: kcpedia_store; Owner: -
--

CREATE INDEX history_without_health ON kcpedia_store.history USING btree (rev) WHERE (health = ''::text);


--
-- Name: objects_by_age; Type: INDEX; Schema: kcpedia_store; Owner: -
--

CREATE INDEX objects_by_age ON kcpedia_store.objects USING btree (res, created_at DESC, cluster, namespace, name) WHERE (size > 0);


--
-- Name: objects_by_change; Type: INDEX; Schema: kcpedia_store; Owner: -
--

CREATE INDEX objects_by_change ON kcpedia_store.objects USING btree (changed_at);


--
-- Name: objects_by_cluster; Type: INDEX; Schema: kcpedia_store; Owner: -
--

CREATE INDEX objects_by_cluster ON kcpedia_store.objects USING btree (cluster, ((rev - 0))) WHERE ((rev - 0) > 0);


--
-- Name: objects_by_name; Type: INDEX; Schema: kcpedia_store; Owner: -
--

CREATE INDEX objects_by_name ON kcpedia_store.objects USING btree (res, name, cluster, namespace) WHERE (body > 0);


--
-- Name: objects_by_path; Type: INDEX; Schema: kcpedia_store; Owner: -
--

CREATE INDEX objects_by_path ON kcpedia_store.objects USING spgist (path) WHERE (rev > 0);


--
-- Name: objects_by_resource; Type: INDEX; Schema: kcpedia_store; Owner: -
--

CREATE INDEX objects_by_resource ON kcpedia_store.objects USING btree (res, ((rev * 1))) WHERE ((rev * 1) > 0);


--
-- Name: objects_by_rev; Type: INDEX; Schema: kcpedia_store; Owner: -
--

CREATE UNIQUE INDEX objects_by_rev ON kcpedia_store.objects USING btree (rev);


--
-- Name: objects_by_target; Type: INDEX; Schema: kcpedia_store; Owner: -
--

CREATE INDEX objects_by_target ON kcpedia_store.objects USING btree (res, substr(target_name, 1, 200), cluster, namespace, name) WHERE (target_name <> ''::text);


--
-- Name: objects_by_term; Type: INDEX; Schema: kcpedia_store; Owner: -
--

CREATE INDEX objects_by_term ON kcpedia_store.objects USING gin (terms) WITH (gin_pending_list_limit='512');


--
-- Name: objects_deleting; Type: INDEX; Schema: kcpedia_store; Owner: -
--

CREATE INDEX objects_deleting ON kcpedia_store.objects USING btree (res) WHERE (deleting_since IS NOT NULL);


--
-- Name: objects_not_healthy; Type: INDEX; Schema: kcpedia_store; Owner: -
--

CREATE INDEX objects_not_healthy ON kcpedia_store.objects USING btree (res, health) WHERE (health <> 'Healthy'::text);


--
-- Name: objects_with_references; Type: INDEX; Schema: kcpedia_store; Owner: -
--

CREATE INDEX objects_with_references ON kcpedia_store.objects USING btree (res, cluster, namespace, name) WHERE (refs IS NOT NULL);


--
-- Name: objects_without_health; Type: INDEX; Schema: kcpedia_store; Owner: -
--

CREATE INDEX objects_without_health ON kcpedia_store.objects USING btree (rev) WHERE (health = ''::text);


--
-- Name: parent_candidates_by_parent; Type: INDEX; Schema: kcpedia_store; Owner: -
--

CREATE INDEX parent_candidates_by_parent ON kcpedia_store.parent_candidates USING btree (parent);


--
-- Name: paths_by_cluster; Type: INDEX; Schema: kcpedia_store; Owner: -
--

CREATE INDEX paths_by_cluster ON kcpedia_store.paths USING btree (cluster);


--
-- Name: paths_by_path; Type: INDEX; Schema: kcpedia_store; Owner: -
--

CREATE INDEX paths_by_path ON kcpedia_store.paths USING btree ("left"(path, 500));


--
-- Name: state_one_row; Type: INDEX; Schema: kcpedia_store; Owner: -
--

CREATE UNIQUE INDEX state_one_row ON kcpedia_store.state USING btree ((true));


--
-- Name: streams_by_res; Type: INDEX; Schema: kcpedia_store; Owner: -
--

CREATE INDEX streams_by_res ON kcpedia_store.streams USING btree (res);


--
-- Name: workspaces_by_parent; Type: INDEX; Schema: kcpedia_store; Owner: -
--

CREATE INDEX workspaces_by_parent ON kcpedia_store.workspaces USING btree (parent);


--
-- Name: workspaces_by_top; Type: INDEX; Schema: kcpedia_store; Owner: -
--

CREATE INDEX workspaces_by_top ON kcpedia_store.workspaces USING btree (top);


--
-- Name: seen_keys marks_token_fkey; Type: FK CONSTRAINT; Schema: kcpedia_store; Owner: -
--

ALTER TABLE ONLY kcpedia_store.seen_keys
    ADD CONSTRAINT marks_token_fkey FOREIGN KEY (token) REFERENCES kcpedia_store.lists(token) ON DELETE CASCADE;


--
-- Name: paths paths_cluster_fkey; Type: FK CONSTRAINT; Schema: kcpedia_store; Owner: -
--

ALTER TABLE ONLY kcpedia_store.paths
    ADD CONSTRAINT paths_cluster_fkey FOREIGN KEY (cluster) REFERENCES kcpedia_store.workspaces(cluster) ON DELETE CASCADE;


--
-- Name: FUNCTION revision_at(moment timestamp with time zone); Type: ACL; Schema: kcpedia; Owner: -
--

REVOKE ALL ON FUNCTION kcpedia.revision_at(moment timestamp with time zone) FROM PUBLIC;


--
-- Name: FUNCTION resource_revision_at(moment timestamp with time zone, api_group text, resource text); Type: ACL; Schema: kcpedia; Owner: -
--

REVOKE ALL ON FUNCTION kcpedia.resource_revision_at(moment timestamp with time zone, api_group text, resource text) FROM PUBLIC;


--
-- PostgreSQL database dump complete
--


