-- When its job last found a record or found it gone, and when it last worked on a form.
ALTER TABLE hiddenweb.records ADD COLUMN read_at timestamptz NOT NULL DEFAULT '-infinity';
ALTER TABLE hiddenweb.records ALTER read_at SET DEFAULT now();
ALTER TABLE hiddenweb.forms ADD COLUMN read_at timestamptz NOT NULL DEFAULT '-infinity';
ALTER TABLE hiddenweb.forms ALTER read_at SET DEFAULT now();

ALTER TABLE hiddenweb.jobs
    ADD COLUMN register text,                                  -- null unless IDs come from a key; then the form's fixed values and page
    ADD COLUMN account_unknown boolean NOT NULL DEFAULT false; -- it was last run in format 1 or 2

ALTER TABLE hiddenweb.jobs
    ADD COLUMN error text NOT NULL DEFAULT '',                 -- why its last run failed
    ADD COLUMN changes_unknown boolean NOT NULL DEFAULT false; -- its latest refresh began in format 1 or 2

-- What each job's latest run found new, changed or gone. Only a changed record has old values.
CREATE TABLE hiddenweb.changes (
    seq        bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    job        bigint NOT NULL,
    record     bigint NOT NULL UNIQUE,
    change     text NOT NULL CHECK (change IN ('new', 'changed', 'gone')),
    old_url    text NOT NULL DEFAULT '',
    old_title  text NOT NULL DEFAULT '',
    old_text   text NOT NULL DEFAULT '',
    old_fields json NOT NULL DEFAULT 'null' -- object of strings
);
CREATE INDEX changes_by_job ON hiddenweb.changes (job, change);

-- The JSON operators refuse a document that has a NUL anywhere.
UPDATE hiddenweb.jobs SET account_unknown = true, changes_unknown = run > 0, register = (
    SELECT CASE WHEN strpos(recipe ->> 'learned', '"fixed"') > 0 THEN '' ELSE coalesce(recipe ->> 'fixed', '') END || coalesce(recipe ->> 'page', '')
    FROM hiddenweb.forms, LATERAL (SELECT replace(report::text, '\u0000', '\u0020')::json -> 'Recipe' AS recipe) stated
    WHERE job = jobs.id AND recipe -> 'records' -> 'key' IS NOT NULL LIMIT 1);

-- Settings hold the seeds' passwords, and only the workers of a running job need them.
UPDATE hiddenweb.jobs SET settings = NULL
WHERE NOT active OR NOT EXISTS (SELECT FROM hiddenweb.sites WHERE job = jobs.id AND state <> 'done');

-- The time matters only where several jobs have a record. Earlier formats kept the times of jobs alone.
UPDATE hiddenweb.records r SET read_at = CASE WHEN j.run > 0 AND (r.gone OR r.run = j.run) THEN p.updated ELSE j.started END
FROM hiddenweb.jobs j JOIN hiddenweb.progress p ON p.job = j.id
WHERE j.id = r.job AND EXISTS (SELECT FROM hiddenweb.records other WHERE other.digest = r.digest AND other.job <> r.job);

-- Whether a row is a later reading of another's record, given that they have the same ID. A key is unique only
-- in its register, so rows of two registers are one record only if they have the same link, or say the same.
CREATE FUNCTION hiddenweb.supersedes(later hiddenweb.records, r hiddenweb.records) RETURNS boolean LANGUAGE sql STABLE AS $$
    SELECT (later.read_at, later.job) > (r.read_at, r.job) AND (
        later.url = r.url AND (r.url <> '' OR (later.title, later.text, later.fields::text) = (r.title, r.text, r.fields::text))
        OR coalesce((SELECT register || later.form FROM hiddenweb.jobs j WHERE j.id = later.job)
            = (SELECT register || r.form FROM hiddenweb.jobs j WHERE j.id = r.job), true))
$$;

-- Each record once, as it was last read, unless it was then gone.
CREATE OR REPLACE VIEW hiddenweb.current_records AS
SELECT * FROM hiddenweb.records r
WHERE NOT gone AND NOT EXISTS (SELECT FROM hiddenweb.records later
    WHERE later.digest = r.digest AND later.job <> r.job AND later.read_at >= r.read_at AND hiddenweb.supersedes(later, r))
