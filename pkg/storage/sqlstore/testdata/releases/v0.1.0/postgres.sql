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
        HINT = 'The syncer''s --history-retention sets how much is kept.';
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
);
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
    terms bigint[] NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0.05');


--
-- Name: resources; Type: TABLE; Schema: kcpedia_store; Owner: -
--

CREATE TABLE kcpedia_store.resources (
    id bigint NOT NULL,
    api_group text NOT NULL,
    version text NOT NULL,
    resource text NOT NULL
);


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
    b.doc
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
    NULLIF(present.export_name, ''::text) AS export_name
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
    last_body boolean NOT NULL
);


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
    o.rev_to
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
            '9223372036854775807'::bigint AS rev_to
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
            history.rev_to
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
     s.export_name
    FROM (kcpedia.revision_at(objects_at.moment) snapshot(revision)
      JOIN kcpedia_store.states s ON ((((s.revision + 0) <= snapshot.revision) AND (s.rev_to > snapshot.revision))))
   WHERE (kcpedia.revision_at(objects_at.moment) IS NOT NULL);
END;


--
-- Name: FUNCTION objects_at(moment timestamp with time zone); Type: COMMENT; Schema: kcpedia; Owner: -
--

COMMENT ON FUNCTION kcpedia.objects_at(moment timestamp with time zone) IS 'The view objects as it was at a past time. A time outside the kept history is an error.';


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
-- Name: is_selector(jsonb); Type: FUNCTION; Schema: kcpedia_store; Owner: -
--

CREATE FUNCTION kcpedia_store.is_selector(selector jsonb) RETURNS boolean
    LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN ((jsonb_typeof(selector) = 'object'::text) AND (COALESCE(jsonb_typeof((selector -> 'matchLabels'::text)), 'null'::text) = ANY (ARRAY['object'::text, 'null'::text])) AND (COALESCE(jsonb_typeof((selector -> 'matchExpressions'::text)), 'null'::text) = ANY (ARRAY['array'::text, 'null'::text])) AND (NOT (EXISTS (SELECT FROM (SELECT to_jsonb(l.key) AS to_jsonb, 'In'::text AS "?column?", jsonb_build_array(l.value) AS jsonb_build_array FROM jsonb_each(kcpedia_store.as_map((is_selector.selector -> 'matchLabels'::text))) l(key, value) UNION ALL SELECT (e.value -> 'key'::text), (e.value ->> 'operator'::text), COALESCE(NULLIF((e.value -> 'values'::text), 'null'::jsonb), '[]'::jsonb) AS "coalesce" FROM jsonb_array_elements(kcpedia_store.as_array((is_selector.selector -> 'matchExpressions'::text))) e(value)) term(key, operator, operands) WHERE (((jsonb_typeof(term.key) = 'string'::text) AND ((term.key #>> '{}'::text[]) ~ '^([^/]{1,253}/)?[^/]{1,63}$'::text) AND ((term.key #>> '{}'::text[]) ~ '^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$'::text) AND CASE WHEN (term.operator = ANY (ARRAY['In'::text, 'NotIn'::text])) THEN (kcpedia_store.as_array(term.operands) <> '[]'::jsonb) WHEN (term.operator = ANY (ARRAY['Exists'::text, 'DoesNotExist'::text])) THEN (term.operands = '[]'::jsonb) ELSE NULL::boolean END AND (NOT (EXISTS (SELECT FROM jsonb_array_elements(kcpedia_store.as_array(term.operands)) operand(value) WHERE ((jsonb_typeof(operand.value) <> 'string'::text) OR ((operand.value #>> '{}'::text[]) !~ '^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$'::text)))))) IS NOT TRUE)))));


--
-- Name: paths; Type: TABLE; Schema: kcpedia_store; Owner: -
--

CREATE TABLE kcpedia_store.paths (
    cluster text NOT NULL COLLATE pg_catalog."C",
    path text NOT NULL COLLATE pg_catalog."C"
);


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
);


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
          ORDER BY (kcpedia_store.as_time((conditions.c -> 'lastTransitionTime'::text))), ((conditions.c ->> 'type'::text) = 'Ready'::text), conditions.place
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

COMMENT ON COLUMN kcpedia.api_bindings.reason IS 'The reason of the condition that has been False the longest, or NotBound if none is False. Null if healthy.';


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
-- Name: state; Type: TABLE; Schema: kcpedia_store; Owner: -
--

CREATE TABLE kcpedia_store.state (
    format integer NOT NULL,
    revision bigint NOT NULL,
    oldest bigint NOT NULL,
    catalog bigint NOT NULL,
    incarnation text NOT NULL,
    changed_at timestamp with time zone NOT NULL
)
WITH (fillfactor='10');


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
            WHEN (replaced.rev_to IS NOT NULL) THEN 'modified'::text
            WHEN (EXISTS ( SELECT
               FROM (kcpedia_store.resources other
                 JOIN kcpedia_store.history h ON ((h.res = other.id)))
              WHERE (((other.api_group = r.api_group) AND (other.resource = r.resource)) AND (other.id <> r.id) AND ((h.cluster = c.cluster) AND (h.namespace = c.namespace) AND (h.name = c.name) AND (h.uid = c.uid)) AND h.preferred AND (NOT h.deleted) AND (h.rev < c.revision))
             OFFSET 0)) THEN 'modified'::text
            ELSE 'added'::text
        END AS change,
    kcpedia_store.as_served(b.doc, c.rev, c.path) AS object,
    c.uid
   FROM ((((( SELECT objects.res,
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
            true AS happened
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
            true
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
            history.deleted
           FROM kcpedia_store.history) c
     JOIN kcpedia_store.resources r ON ((r.id = c.res)))
     LEFT JOIN kcpedia_store.workspaces w ON ((w.cluster = c.cluster)))
     LEFT JOIN kcpedia_store.history replaced ON ((replaced.rev_to = c.revision)))
     LEFT JOIN kcpedia_store.bodies b ON ((b.id = c.body)))
  WHERE (c.happened AND c.preferred AND ((c.revision + 0) > ( SELECT state.oldest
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
);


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
                       FROM (kcpedia_store.apis a
                         JOIN kcpedia_store.resources r USING (api_group, resource))
                      WHERE ((a.export_cluster = slice.export_cluster) AND (a.export_name = s.export_name))) bound(res, cluster))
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
);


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

COMMENT ON VIEW kcpedia.kept_history IS 'One row, which says how far back changes and objects_at reach.';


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
-- Name: leases; Type: TABLE; Schema: kcpedia_store; Owner: -
--

CREATE TABLE kcpedia_store.leases (
    name text NOT NULL,
    holder text NOT NULL,
    token text NOT NULL,
    incarnation text NOT NULL,
    renewed_at timestamp with time zone NOT NULL,
    expires_at timestamp with time zone NOT NULL
);


--
-- Name: shards; Type: TABLE; Schema: kcpedia_store; Owner: -
--

CREATE TABLE kcpedia_store.shards (
    name text NOT NULL
);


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
    error text NOT NULL
)
WITH (fillfactor='50');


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
            WHEN (l.name IS NULL) THEN 'Stale'::text
            ELSE COALESCE(s.phase, 'Listing'::text)
        END AS phase,
    COALESCE(s.objects, (0)::bigint) AS objects,
    s.last_contact,
        CASE
            WHEN (l.name IS NULL) THEN 'no syncer is mirroring this shard'::text
            ELSE NULLIF(s.error, ''::text)
        END AS error
   FROM (((kcpedia_store.streams s
     FULL JOIN kcpedia_store.shards known(shard) USING (shard))
     LEFT JOIN kcpedia_store.resources r ON ((r.id = s.res)))
     LEFT JOIN kcpedia_store.leases l ON (((l.name = shard) AND (l.renewed_at >= (statement_timestamp() - '00:00:15'::interval)))));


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

COMMENT ON COLUMN kcpedia.sync_status.phase IS 'Listing, Live, or Stale once the stream has been failing or without a syncer for 15 seconds.';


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
);


--
-- Name: checkpoints; Type: TABLE; Schema: kcpedia_store; Owner: -
--

CREATE TABLE kcpedia_store.checkpoints (
    stream bigint NOT NULL,
    cluster text NOT NULL,
    value bytea NOT NULL
)
WITH (fillfactor='50');


--
-- Name: gaps; Type: TABLE; Schema: kcpedia_store; Owner: -
--

CREATE TABLE kcpedia_store.gaps (
    first_rev bigint NOT NULL,
    last_rev bigint NOT NULL
);


--
-- Name: lists; Type: TABLE; Schema: kcpedia_store; Owner: -
--

CREATE TABLE kcpedia_store.lists (
    stream bigint NOT NULL,
    cluster text NOT NULL,
    token text NOT NULL,
    fresh boolean NOT NULL,
    marked bigint NOT NULL
);


--
-- Name: marks; Type: TABLE; Schema: kcpedia_store; Owner: -
--

CREATE TABLE kcpedia_store.marks (
    token text NOT NULL,
    marked bigint NOT NULL,
    hashes bytea NOT NULL
);


--
-- Name: migrations; Type: TABLE; Schema: kcpedia_store; Owner: -
--

CREATE TABLE kcpedia_store.migrations (
    id integer NOT NULL,
    version_id bigint NOT NULL,
    is_applied boolean NOT NULL,
    tstamp timestamp without time zone DEFAULT now() NOT NULL
);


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
-- Name: shadows; Type: TABLE; Schema: kcpedia_store; Owner: -
--

CREATE TABLE kcpedia_store.shadows (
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
);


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
    definition bytea
);


--
-- Data for Name: apis; Type: TABLE DATA; Schema: kcpedia_store; Owner: -
--

COPY kcpedia_store.apis (cluster, api_group, resource, shard, schema_id, schema_created, preferred_version, identity, export_cluster, export_name) FROM stdin;
c	example.io	widgets	alpha	one	1700000000	v1		root	widgets
\.


--
-- Data for Name: bodies; Type: TABLE DATA; Schema: kcpedia_store; Owner: -
--

COPY kcpedia_store.bodies (id, res, cluster, namespace, name, body, doc) FROM stdin;
1798187554386229	137364402360528073	root		acme	\\x7b2261706956657273696f6e223a2274656e616e63792e6b63702e696f2f7631616c70686131222c226b696e64223a22576f726b7370616365222c226d65746164617461223a7b226e616d65223a2261636d65222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a22616c706861222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a22726f6f74227d2c22756964223a22776f726b73706163652d63227d2c2273706563223a7b22636c7573746572223a2263227d7d	{"kind": "Workspace", "spec": {"cluster": "c"}, "metadata": {"uid": "workspace-c", "name": "acme", "annotations": {"kcp.io/cluster": "root", "kcpedia.io/shard": "alpha", "kcpedia.io/source-resource-version": ""}}, "apiVersion": "tenancy.kcp.io/v1alpha1"}
1798187554386231	7389414166773601214	c		kept	\\x7b2261706956657273696f6e223a226578616d706c652e696f2f7631222c226b696e64223a22576964676574222c226d65746164617461223a7b226e616d65223a226b657074222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a22616c706861222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a2263227d2c22756964223a226b657074227d2c2273706563223a2231227d	{"kind": "Widget", "spec": "1", "metadata": {"uid": "kept", "name": "kept", "annotations": {"kcp.io/cluster": "c", "kcpedia.io/shard": "alpha", "kcpedia.io/source-resource-version": ""}}, "apiVersion": "example.io/v1"}
1798187554386232	7389414166773601214	c		gone	\\x7b2261706956657273696f6e223a226578616d706c652e696f2f7631222c226b696e64223a22576964676574222c226d65746164617461223a7b226e616d65223a22676f6e65222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a22616c706861222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a2263227d2c22756964223a22676f6e65227d2c2273706563223a2231227d	{"kind": "Widget", "spec": "1", "metadata": {"uid": "gone", "name": "gone", "annotations": {"kcp.io/cluster": "c", "kcpedia.io/shard": "alpha", "kcpedia.io/source-resource-version": ""}}, "apiVersion": "example.io/v1"}
1798187554386233	7389414166773601214	c		moving	\\x7b2261706956657273696f6e223a226578616d706c652e696f2f7631222c226b696e64223a22576964676574222c226d65746164617461223a7b226e616d65223a226d6f76696e67222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a22616c706861222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a2263227d2c22756964223a226d6f76696e67227d2c2273706563223a2231227d	{"kind": "Widget", "spec": "1", "metadata": {"uid": "moving", "name": "moving", "annotations": {"kcp.io/cluster": "c", "kcpedia.io/shard": "alpha", "kcpedia.io/source-resource-version": ""}}, "apiVersion": "example.io/v1"}
1798187554386234	7389414166773601214	c	default	labelled	\\x7b2261706956657273696f6e223a226578616d706c652e696f2f7631222c226b696e64223a22576964676574222c226d65746164617461223a7b226e616d65223a226c6162656c6c6564222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a22616c706861222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a2263227d2c226e616d657370616365223a2264656661756c74222c22756964223a226c222c226372656174696f6e54696d657374616d70223a22323032362d30312d30325430333a30343a30355a222c226c6162656c73223a7b2274696572223a22676f6c64227d2c226f776e65725265666572656e636573223a5b7b226e616d65223a226b657074222c22756964223a226b657074227d5d7d2c2273706563223a2231227d	{"kind": "Widget", "spec": "1", "metadata": {"uid": "l", "name": "labelled", "labels": {"tier": "gold"}, "namespace": "default", "annotations": {"kcp.io/cluster": "c", "kcpedia.io/shard": "alpha", "kcpedia.io/source-resource-version": ""}, "ownerReferences": [{"uid": "kept", "name": "kept"}], "creationTimestamp": "2026-01-02T03:04:05Z"}, "apiVersion": "example.io/v1"}
1798187554386235	7389414166773601214	c		odd	\\x7b2261706956657273696f6e223a226578616d706c652e696f2f7631222c226b696e64223a22576964676574222c226d65746164617461223a7b226e616d65223a226f6464222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a22616c706861222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a2263227d2c22756964223a226f227d2c2273706563223a226e756c205c753030303020c3a9222c22626967223a393030373139393235343734303939337d	{"big": 9007199254740993, "kind": "Widget", "spec": "nul \\u0001\\u0002\\u0002 é", "metadata": {"uid": "o", "name": "odd", "annotations": {"kcp.io/cluster": "c", "kcpedia.io/shard": "alpha", "kcpedia.io/source-resource-version": ""}}, "apiVersion": "example.io/v1"}
1798187554386236	7389414166773601214	c		kept	\\x7b2261706956657273696f6e223a226578616d706c652e696f2f7631222c226b696e64223a22576964676574222c226d65746164617461223a7b226e616d65223a226b657074222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a22616c706861222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a2263227d2c22756964223a226b657074227d2c2273706563223a2232227d	{"kind": "Widget", "spec": "2", "metadata": {"uid": "kept", "name": "kept", "annotations": {"kcp.io/cluster": "c", "kcpedia.io/shard": "alpha", "kcpedia.io/source-resource-version": ""}}, "apiVersion": "example.io/v1"}
1798187554386238	7389414166773601214	c		moving	\\x7b2261706956657273696f6e223a226578616d706c652e696f2f7631222c226b696e64223a22576964676574222c226d65746164617461223a7b226e616d65223a226d6f76696e67222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a2262657461222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a2263227d2c22756964223a226d6f76696e67227d2c2273706563223a2232227d	{"kind": "Widget", "spec": "2", "metadata": {"uid": "moving", "name": "moving", "annotations": {"kcp.io/cluster": "c", "kcpedia.io/shard": "beta", "kcpedia.io/source-resource-version": ""}}, "apiVersion": "example.io/v1"}
\.


--
-- Data for Name: catalog_changes; Type: TABLE DATA; Schema: kcpedia_store; Owner: -
--

COPY kcpedia_store.catalog_changes (cluster, shard, rev) FROM stdin;
c	alpha	1798187554386230
\.


--
-- Data for Name: checkpoints; Type: TABLE DATA; Schema: kcpedia_store; Owner: -
--

COPY kcpedia_store.checkpoints (stream, cluster, value) FROM stdin;
8872529357244335824		\\x6c6973746564
\.


--
-- Data for Name: commits; Type: TABLE DATA; Schema: kcpedia_store; Owner: -
--

COPY kcpedia_store.commits (rev, changed_at) FROM stdin;
1798187553386228	2026-12-25 08:32:33.386228+00
1798187554386229	2026-12-25 08:32:33.464101+00
1798187554386230	2026-12-25 08:32:33.473811+00
1798187554386235	2026-12-25 08:32:33.484871+00
1798187554386236	2026-12-25 08:32:33.492795+00
1798187554386237	2026-12-25 08:32:33.500749+00
1798187554386238	2026-12-25 08:32:33.509707+00
\.


--
-- Data for Name: gaps; Type: TABLE DATA; Schema: kcpedia_store; Owner: -
--

COPY kcpedia_store.gaps (first_rev, last_rev) FROM stdin;
1798187553386229	1798187554386228
\.


--
-- Data for Name: history; Type: TABLE DATA; Schema: kcpedia_store; Owner: -
--

COPY kcpedia_store.history (res, rev, body, stream, created_at, changed_at, deleting_since, size, preferred, cluster, namespace, name, labels, path, shard, export_cluster, export_name, target_workspace, target_name, uid, digest, owners, rev_to, ended_at, deleted, last_body) FROM stdin;
7389414166773601214	1798187554386231	1798187554386231	8872529357244335824	0001-01-01 00:00:00+00	2026-12-25 08:32:33.484871+00	\N	201	t	c		kept	\N	root:acme	alpha	root	widgets			kept	\\x8a8594627e548541b7c1f9baa7ba5818	\N	1798187554386236	2026-12-25 08:32:33.492795+00	f	t
7389414166773601214	1798187554386232	1798187554386232	8872529357244335824	0001-01-01 00:00:00+00	2026-12-25 08:32:33.484871+00	\N	201	t	c		gone	\N	root:acme	alpha	root	widgets			gone	\\x7a298b27f9bedc1c6ea54f4e98a4eba1	\N	1798187554386237	2026-12-25 08:32:33.500749+00	t	t
7389414166773601214	1798187554386233	1798187554386233	8872529357244335824	0001-01-01 00:00:00+00	2026-12-25 08:32:33.484871+00	\N	205	t	c		moving	\N	root:acme	alpha	root	widgets			moving	\\x8a58e8ee0852f39ca10a268b12c9bf56	\N	1798187554386238	2026-12-25 08:32:33.509707+00	f	t
\.


--
-- Data for Name: leases; Type: TABLE DATA; Schema: kcpedia_store; Owner: -
--

COPY kcpedia_store.leases (name, holder, token, incarnation, renewed_at, expires_at) FROM stdin;
alpha	seeder	V5TQZ7GBG3WZPOOAXK26JJ4XJK	1798187553.191811/16393	2026-12-25 08:32:33.456905+00	2026-12-25 09:32:33.456905+00
beta	seeder	NSRIT2QPHQMOZEEUILUT3HGRZG	1798187553.191811/16393	2026-12-25 08:32:33.505404+00	2026-12-25 09:32:33.505404+00
\.


--
-- Data for Name: lists; Type: TABLE DATA; Schema: kcpedia_store; Owner: -
--

COPY kcpedia_store.lists (stream, cluster, token, fresh, marked) FROM stdin;
3010691757308677580		M35F54TGQ5VWAYUIJ35XYQKZF5	f	1
\.


--
-- Data for Name: marks; Type: TABLE DATA; Schema: kcpedia_store; Owner: -
--

COPY kcpedia_store.marks (token, marked, hashes) FROM stdin;
M35F54TGQ5VWAYUIJ35XYQKZF5	1	\\x0bee831f7c22eac9
\.


--
-- Data for Name: migrations; Type: TABLE DATA; Schema: kcpedia_store; Owner: -
--

COPY kcpedia_store.migrations (id, version_id, is_applied, tstamp) FROM stdin;
1	0	t	2026-12-25 08:32:33.381787
2	1	t	2026-12-25 08:32:33.386228
3	2	t	2026-12-25 08:32:33.417193
\.


--
-- Data for Name: objects; Type: TABLE DATA; Schema: kcpedia_store; Owner: -
--

COPY kcpedia_store.objects (res, rev, body, stream, created_at, changed_at, deleting_since, size, preferred, cluster, namespace, name, labels, path, shard, export_cluster, export_name, target_workspace, target_name, uid, digest, owners, terms) FROM stdin;
137364402360528073	1798187554386229	1798187554386229	1908633904138322772	0001-01-01 00:00:00+00	2026-12-25 08:32:33.464101+00	\N	236	t	root		acme	\N	root	alpha					workspace-c	\\xbbbc3c42c887b4f9b5608651cbab7800	\N	{}
7389414166773601214	1798187554386235	1798187554386235	8872529357244335824	0001-01-01 00:00:00+00	2026-12-25 08:32:33.484871+00	\N	232	t	c		odd	\N	root:acme	alpha	root	widgets			o	\\xee14b5593cfc063bad0823bb6995fb0c	\N	{6645861141688401530}
7389414166773601214	1798187554386234	1798187554386234	8872529357244335824	2026-01-02 03:04:05+00	2026-12-25 08:32:33.484871+00	\N	341	t	c	default	labelled	{"tier": "gold"}	root:acme	alpha	root	widgets			l	\\x673bf76fb540c2235fc233794b3cdb6d	[{"uid": "kept", "name": "kept"}]	{3591773433176168027,6545060318101222252,7877051599420675319,6645861141688401530}
7389414166773601214	1798187554386236	1798187554386236	8872529357244335824	0001-01-01 00:00:00+00	2026-12-25 08:32:33.492795+00	\N	201	t	c		kept	\N	root:acme	alpha	root	widgets			kept	\\x31bfaf8a92aaee169364fd7949cb0b76	\N	{6645861141688401530}
7389414166773601214	1798187554386238	1798187554386238	3010691757308677580	0001-01-01 00:00:00+00	2026-12-25 08:32:33.509707+00	\N	204	t	c		moving	\N	root:acme	beta	root	widgets			moving	\\xf7016a928b125cf21341503f9a29a671	\N	{6645861141688401530}
\.


--
-- Data for Name: paths; Type: TABLE DATA; Schema: kcpedia_store; Owner: -
--

COPY kcpedia_store.paths (cluster, path) FROM stdin;
c	root:acme
\.


--
-- Data for Name: resources; Type: TABLE DATA; Schema: kcpedia_store; Owner: -
--

COPY kcpedia_store.resources (id, api_group, version, resource) FROM stdin;
137364402360528073	tenancy.kcp.io	v1alpha1	workspaces
7389414166773601214	example.io	v1	widgets
\.


--
-- Data for Name: shadows; Type: TABLE DATA; Schema: kcpedia_store; Owner: -
--

COPY kcpedia_store.shadows (res, cluster, namespace, name, stream, rev, digest, target_workspace, target_name, body) FROM stdin;
7389414166773601214	c		moving	8872529357244335824	1798187554386233	\\x8a58e8ee0852f39ca10a268b12c9bf56			\\x7b2261706956657273696f6e223a226578616d706c652e696f2f7631222c226b696e64223a22576964676574222c226d65746164617461223a7b226e616d65223a226d6f76696e67222c22616e6e6f746174696f6e73223a7b226b6370656469612e696f2f7368617264223a22616c706861222c226b6370656469612e696f2f736f757263652d7265736f757263652d76657273696f6e223a22222c226b63702e696f2f636c7573746572223a2263227d2c22756964223a226d6f76696e67227d2c2273706563223a2231227d
\.


--
-- Data for Name: shards; Type: TABLE DATA; Schema: kcpedia_store; Owner: -
--

COPY kcpedia_store.shards (name) FROM stdin;
alpha
beta
\.


--
-- Data for Name: state; Type: TABLE DATA; Schema: kcpedia_store; Owner: -
--

COPY kcpedia_store.state (format, revision, oldest, catalog, incarnation, changed_at) FROM stdin;
2	1798187554386238	1798187553386228	1798187554386230	1798187553.191811/16393	2026-12-25 08:32:33.509707+00
\.


--
-- Data for Name: stored_schemas; Type: TABLE DATA; Schema: kcpedia_store; Owner: -
--

COPY kcpedia_store.stored_schemas (id, origin, api_group, resource, versions, kind, list_kind, singular, short_names, categories, namespaced, definition) FROM stdin;
one	Bound	example.io	widgets	["v1"]	Widget	WidgetList	widget	["wd"]		t	\\x7b2273706563223a7b7d7d
\.


--
-- Data for Name: streams; Type: TABLE DATA; Schema: kcpedia_store; Owner: -
--

COPY kcpedia_store.streams (id, shard, res, identity, preferred, objects, phase, last_contact, error) FROM stdin;
1908633904138322772	alpha	137364402360528073		t	1	Listing	\N	
8872529357244335824	alpha	7389414166773601214		t	4	Listing	\N	
3010691757308677580	beta	7389414166773601214		t	1	Listing	\N	
\.


--
-- Data for Name: workspaces; Type: TABLE DATA; Schema: kcpedia_store; Owner: -
--

COPY kcpedia_store.workspaces (cluster, path, top, res, parent, name, uid) FROM stdin;
c	root:acme	root	137364402360528073	root	acme	workspace-c
\.


--
-- Name: migrations_id_seq; Type: SEQUENCE SET; Schema: kcpedia_store; Owner: -
--

SELECT pg_catalog.setval('kcpedia_store.migrations_id_seq', 3, true);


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
-- Name: commits commits_pkey; Type: CONSTRAINT; Schema: kcpedia_store; Owner: -
--

ALTER TABLE ONLY kcpedia_store.commits
    ADD CONSTRAINT commits_pkey PRIMARY KEY (rev);


--
-- Name: gaps gaps_pkey; Type: CONSTRAINT; Schema: kcpedia_store; Owner: -
--

ALTER TABLE ONLY kcpedia_store.gaps
    ADD CONSTRAINT gaps_pkey PRIMARY KEY (first_rev);


--
-- Name: history history_pkey; Type: CONSTRAINT; Schema: kcpedia_store; Owner: -
--

ALTER TABLE ONLY kcpedia_store.history
    ADD CONSTRAINT history_pkey PRIMARY KEY (rev_to);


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
-- Name: marks marks_pkey; Type: CONSTRAINT; Schema: kcpedia_store; Owner: -
--

ALTER TABLE ONLY kcpedia_store.marks
    ADD CONSTRAINT marks_pkey PRIMARY KEY (token, marked);


--
-- Name: migrations migrations_pkey; Type: CONSTRAINT; Schema: kcpedia_store; Owner: -
--

ALTER TABLE ONLY kcpedia_store.migrations
    ADD CONSTRAINT migrations_pkey PRIMARY KEY (id);


--
-- Name: objects objects_pkey; Type: CONSTRAINT; Schema: kcpedia_store; Owner: -
--

ALTER TABLE ONLY kcpedia_store.objects
    ADD CONSTRAINT objects_pkey PRIMARY KEY (res, cluster, namespace, name);


--
-- Name: resources resources_pkey; Type: CONSTRAINT; Schema: kcpedia_store; Owner: -
--

ALTER TABLE ONLY kcpedia_store.resources
    ADD CONSTRAINT resources_pkey PRIMARY KEY (id);


--
-- Name: shadows shadows_pkey; Type: CONSTRAINT; Schema: kcpedia_store; Owner: -
--

ALTER TABLE ONLY kcpedia_store.shadows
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
-- Name: workspaces workspaces_pkey; Type: CONSTRAINT; Schema: kcpedia_store; Owner: -
--

ALTER TABLE ONLY kcpedia_store.workspaces
    ADD CONSTRAINT workspaces_pkey PRIMARY KEY (cluster);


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
-- Name: history_by_deletion; Type: INDEX; Schema: kcpedia_store; Owner: -
--

CREATE INDEX history_by_deletion ON kcpedia_store.history USING btree (ended_at) WHERE deleted;


--
-- Name: history_by_key; Type: INDEX; Schema: kcpedia_store; Owner: -
--

CREATE INDEX history_by_key ON kcpedia_store.history USING btree (res, cluster, namespace, name, rev_to, rev);


--
-- Name: history_by_rev; Type: INDEX; Schema: kcpedia_store; Owner: -
--

CREATE UNIQUE INDEX history_by_rev ON kcpedia_store.history USING btree (rev);


--
-- Name: objects_by_age; Type: INDEX; Schema: kcpedia_store; Owner: -
--

CREATE INDEX objects_by_age ON kcpedia_store.objects USING btree (res, created_at DESC, cluster, namespace, name) WHERE (size > 0);


--
-- Name: objects_by_change; Type: INDEX; Schema: kcpedia_store; Owner: -
--

CREATE INDEX objects_by_change ON kcpedia_store.objects USING btree (changed_at);


--
-- Name: objects_by_name; Type: INDEX; Schema: kcpedia_store; Owner: -
--

CREATE INDEX objects_by_name ON kcpedia_store.objects USING btree (res, name, cluster, namespace) WHERE (body > 0);


--
-- Name: objects_by_path; Type: INDEX; Schema: kcpedia_store; Owner: -
--

CREATE INDEX objects_by_path ON kcpedia_store.objects USING spgist (path) WHERE (rev > 0);


--
-- Name: objects_by_rev; Type: INDEX; Schema: kcpedia_store; Owner: -
--

CREATE UNIQUE INDEX objects_by_rev ON kcpedia_store.objects USING btree (rev);


--
-- Name: objects_by_term; Type: INDEX; Schema: kcpedia_store; Owner: -
--

CREATE INDEX objects_by_term ON kcpedia_store.objects USING gin (terms) WITH (gin_pending_list_limit='512');


--
-- Name: objects_deleting; Type: INDEX; Schema: kcpedia_store; Owner: -
--

CREATE INDEX objects_deleting ON kcpedia_store.objects USING btree (res) WHERE (deleting_since IS NOT NULL);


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
-- Name: workspaces_by_parent; Type: INDEX; Schema: kcpedia_store; Owner: -
--

CREATE INDEX workspaces_by_parent ON kcpedia_store.workspaces USING btree (parent);


--
-- Name: workspaces_by_top; Type: INDEX; Schema: kcpedia_store; Owner: -
--

CREATE INDEX workspaces_by_top ON kcpedia_store.workspaces USING btree (top);


--
-- Name: marks marks_token_fkey; Type: FK CONSTRAINT; Schema: kcpedia_store; Owner: -
--

ALTER TABLE ONLY kcpedia_store.marks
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
-- PostgreSQL database dump complete
--


