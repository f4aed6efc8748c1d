CREATE TABLE jobs (
    id            INTEGER PRIMARY KEY,
    key           TEXT NOT NULL UNIQUE,
    seeds         TEXT NOT NULL,              -- JSON array of URLs
    started       TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ')),
    updated       TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ')),
    run           INTEGER NOT NULL DEFAULT 0, -- one more for each refresh
    requests      INTEGER NOT NULL DEFAULT 0, -- in this run
    delivered     INTEGER NOT NULL DEFAULT 0, -- records acknowledged in this run
    budget_from   INTEGER NOT NULL DEFAULT 0, -- requests when the present budget began
    out_of_budget INTEGER NOT NULL DEFAULT 0
) STRICT;

CREATE TABLE sites (
    seq      INTEGER PRIMARY KEY,
    job      INTEGER NOT NULL REFERENCES jobs,
    name     TEXT NOT NULL,
    state    TEXT NOT NULL DEFAULT 'waiting' CHECK (state IN ('waiting', 'begun', 'done')),
    rank     REAL NOT NULL,
    entries  TEXT NOT NULL, -- JSON array of the links that lead into it
    bookmark TEXT,          -- JSON: how far its exploring has come
    UNIQUE (job, name)
) STRICT;

CREATE TABLE pages (
    seq    INTEGER PRIMARY KEY,
    job    INTEGER NOT NULL REFERENCES jobs,
    site   TEXT NOT NULL,
    url    TEXT NOT NULL,
    status INTEGER NOT NULL, -- 0 if there was no answer
    depth  INTEGER NOT NULL,
    target TEXT NOT NULL,    -- where it redirected to, or empty
    guess  INTEGER NOT NULL, -- no link led to it
    links  TEXT NOT NULL,    -- JSON array of URLs
    UNIQUE (job, site, url)
) STRICT;
CREATE INDEX pages_by_site ON pages (site, job);

CREATE TABLE queue (
    seq  INTEGER PRIMARY KEY,
    job  INTEGER NOT NULL REFERENCES jobs,
    site TEXT NOT NULL,
    url  TEXT NOT NULL,
    link TEXT NOT NULL -- JSON
) STRICT;
CREATE INDEX queue_by_url ON queue (job, site, url);

CREATE TABLE problems (
    seq   INTEGER PRIMARY KEY,
    job   INTEGER NOT NULL REFERENCES jobs,
    site  TEXT NOT NULL,
    url   TEXT NOT NULL,
    cause TEXT NOT NULL
) STRICT;
CREATE INDEX problems_by_site ON problems (site, job);

CREATE TABLE forms (
    seq       INTEGER PRIMARY KEY,
    job       INTEGER NOT NULL REFERENCES jobs,
    id        TEXT NOT NULL,
    site      TEXT NOT NULL,
    skipped   TEXT NOT NULL,    -- the reason, or empty
    delivered INTEGER NOT NULL DEFAULT 0,
    expected  INTEGER NOT NULL, -- records thought to be behind it
    report    TEXT NOT NULL,    -- JSON, like the next three
    class     TEXT NOT NULL,
    matched   TEXT NOT NULL,
    model     TEXT NOT NULL,
    UNIQUE (id, job)
) STRICT;
CREATE INDEX forms_by_site ON forms (site, job);
CREATE INDEX forms_to_deliver ON forms (job) WHERE skipped = '' AND NOT delivered;

CREATE TABLE journal (
    seq   INTEGER PRIMARY KEY,
    job   INTEGER NOT NULL REFERENCES jobs,
    form  TEXT NOT NULL,
    run   INTEGER NOT NULL,
    key   TEXT NOT NULL,
    entry BLOB NOT NULL, -- gzipped JSON
    UNIQUE (job, form, run, key)
) STRICT;
CREATE INDEX journal_in_order ON journal (job, form, run);

CREATE TABLE learned (
    job   INTEGER NOT NULL REFERENCES jobs,
    name  TEXT NOT NULL,
    value TEXT NOT NULL, -- JSON
    PRIMARY KEY (job, name)
) STRICT;

CREATE TABLE records (
    seq    INTEGER PRIMARY KEY,
    job    INTEGER NOT NULL REFERENCES jobs,
    id     TEXT NOT NULL,
    run    INTEGER NOT NULL, -- the last that found it
    gone   INTEGER NOT NULL DEFAULT 0,
    site   TEXT NOT NULL,
    form   TEXT NOT NULL,
    url    TEXT NOT NULL,
    title  TEXT NOT NULL,
    text   TEXT NOT NULL,
    fields TEXT NOT NULL,    -- JSON object of strings
    query  TEXT NOT NULL,    -- JSON object of arrays of strings
    UNIQUE (id, job)
) STRICT;
CREATE INDEX records_by_site ON records (site, seq, job) WHERE NOT gone;
CREATE INDEX records_by_form ON records (form) WHERE NOT gone;

-- Records that the handler has not yet acknowledged.
CREATE TABLE outbox (
    seq    INTEGER PRIMARY KEY,
    job    INTEGER NOT NULL REFERENCES jobs,
    record INTEGER NOT NULL REFERENCES records,
    change TEXT NOT NULL
) STRICT;

-- Its rowid is a record's seq. Words are split and folded before they are inserted.
CREATE VIRTUAL TABLE search USING fts5 (
    title, text, fields, content = '', contentless_delete = 1, tokenize = 'ascii'
);
INSERT INTO search (search, rank) VALUES ('rank', 'bm25(5.0, 1.0, 1.0)');

-- Each record once: the latest job's, unless it is gone.
CREATE VIEW current_records AS
SELECT * FROM records r
WHERE NOT gone AND (job = (SELECT max(id) FROM jobs)
    OR NOT EXISTS (SELECT 1 FROM records later WHERE later.id = r.id AND later.job > r.job));

CREATE VIEW links AS
SELECT job, site, iif(target = '', url, target) AS from_url, link.value AS to_url
FROM pages, json_each(pages.links) link WHERE link.type = 'text';
