-- +goose Up

-- The number of rows of objects that have a label's term is the sum of what these two tables hold for it.
CREATE TABLE kcpedia_store.label_counts (
    term    bigint PRIMARY KEY,
    objects bigint NOT NULL
) WITH (fillfactor = 80, vacuum_truncate = off);

-- What commits have added to those numbers, until a syncer folds it in.
CREATE TABLE kcpedia_store.label_changes (
    rev     bigint PRIMARY KEY,
    terms   bigint[] NOT NULL,
    objects bigint[] NOT NULL -- for each of the terms
) WITH (vacuum_truncate = off, toast.vacuum_truncate = off);

-- A row's terms start with one for each of its labels.
INSERT INTO kcpedia_store.label_counts
SELECT term, count(*) FROM kcpedia_store.objects, unnest(terms[:(SELECT count(*) FROM jsonb_object_keys(labels))]) term
WHERE jsonb_typeof(labels) = 'object' GROUP BY term;
