ALTER TABLE records ADD COLUMN read_at TEXT NOT NULL DEFAULT '' /* when its job last found it, or found it gone */;
ALTER TABLE forms ADD COLUMN read_at TEXT NOT NULL DEFAULT '' /* when its job last worked on it */;
ALTER TABLE jobs ADD COLUMN register TEXT /* NULL unless IDs come from a key; then the form's fixed values and page */;
ALTER TABLE jobs ADD COLUMN account_unknown INTEGER NOT NULL DEFAULT 0 /* it was last run in format 1 or 2 */;
ALTER TABLE jobs ADD COLUMN error TEXT NOT NULL DEFAULT '' /* why its last run failed */;
ALTER TABLE jobs ADD COLUMN changes_unknown INTEGER NOT NULL DEFAULT 0 /* its latest refresh began in format 1 or 2 */;

-- What each job's latest run found new, changed or gone. Only a changed record has old values.
CREATE TABLE changes (
    seq        INTEGER PRIMARY KEY,
    job        INTEGER NOT NULL REFERENCES jobs,
    record     INTEGER NOT NULL UNIQUE REFERENCES records,
    change     TEXT NOT NULL CHECK (change IN ('new', 'changed', 'gone')),
    old_url    TEXT NOT NULL DEFAULT '',
    old_title  TEXT NOT NULL DEFAULT '',
    old_text   TEXT NOT NULL DEFAULT '',
    old_fields TEXT NOT NULL DEFAULT 'null' -- JSON object of strings
) STRICT;
CREATE INDEX changes_by_job ON changes (job, change);

UPDATE jobs SET account_unknown = true, changes_unknown = run > 0, register = (
    SELECT iif(instr(report -> '$.Recipe.learned', '"fixed"'), '', coalesce(report -> '$.Recipe.fixed', '')) || coalesce(report ->> '$.Recipe.page', '')
    FROM forms WHERE job = jobs.id AND report -> '$.Recipe.records.key' IS NOT NULL);

-- The time matters only where several jobs have a record. Earlier formats kept the times of jobs alone.
UPDATE records AS r
SET read_at = (SELECT iif(j.run > 0 AND (r.gone OR r.run = j.run), updated, started) FROM jobs j WHERE j.id = r.job)
WHERE EXISTS (SELECT 1 FROM records other WHERE other.id = r.id AND other.job != r.job);

-- Each record once, as it was last read, unless it was then gone. A key is unique only in its register,
-- so rows of two registers are one record only if they have the same link, or say the same.
DROP VIEW current_records;
CREATE VIEW current_records AS
SELECT * FROM records r
WHERE NOT gone AND ((SELECT count(*) FROM jobs) = 1 OR NOT EXISTS (
    SELECT 1 FROM records later
    WHERE later.id = r.id AND later.job != r.job AND (later.read_at, later.job) > (r.read_at, r.job) AND (
        coalesce((SELECT register || later.form FROM jobs WHERE id = later.job) = (SELECT register || r.form FROM jobs WHERE id = r.job), true)
        OR later.url = r.url AND (r.url != '' OR (later.title, later.text, later.fields) = (r.title, r.text, r.fields)))));
