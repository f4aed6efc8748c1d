-- PostgreSQL's text holds no NUL and no invalid UTF-8. In a text column, such a byte b stands as the
-- private-use character U+10FE00 + b. JSON columns are json, as jsonb refuses \u0000. What may be
-- too long for an index is indexed by its digest.

CREATE TABLE hiddenweb.jobs (
    id            bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    key           text NOT NULL UNIQUE,
    seeds         json NOT NULL,                 -- array of URLs
    settings      bytea,                         -- JSON, for workers
    started       timestamptz NOT NULL DEFAULT now(),
    run           integer NOT NULL DEFAULT 0,    -- one more for each refresh
    opener        text NOT NULL DEFAULT '',      -- a token that is new each time the job is opened
    active        boolean NOT NULL DEFAULT true, -- its opener has not stopped it
    failure       text,                          -- of the visit that stopped it
    granted       bigint NOT NULL DEFAULT 0,     -- requests of this run that processes were allowed
    budget_from   bigint NOT NULL DEFAULT 0,     -- requests when the present budget began
    budget        bigint NOT NULL DEFAULT 0,
    out_of_budget boolean NOT NULL DEFAULT false
);

CREATE TABLE hiddenweb.sites (
    seq      bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    job      bigint NOT NULL,
    name     text NOT NULL,
    state    text NOT NULL DEFAULT 'waiting' CHECK (state IN ('waiting', 'begun', 'done')),
    epoch    bigint NOT NULL DEFAULT 0, -- its visits so far; a postponed site waits again
    rank     double precision NOT NULL,
    entries  json[] NOT NULL,           -- the links that lead into it
    urls     text[] NOT NULL,           -- of those links
    bookmark bytea,                     -- JSON: how far its exploring has come
    UNIQUE (job, name)
);
CREATE INDEX sites_in_order ON hiddenweb.sites (job, state, rank DESC, seq) WHERE state <> 'done';

-- Who works on a site. The key is its name, so it has one owner across jobs.
CREATE TABLE hiddenweb.holds (
    name    text PRIMARY KEY,
    token   text NOT NULL UNIQUE,      -- new for each visit
    job     bigint NOT NULL,
    opener  text NOT NULL,             -- the job's, if it is the opener that visits; or empty
    steps   bigint NOT NULL DEFAULT 0, -- committed by this visit
    expires timestamptz NOT NULL
) WITH (fillfactor = 30);

-- The latest turn that was given out for each host. Under 'retry-after ' and a host, the end of its pause.
CREATE TABLE hiddenweb.hosts (
    name  text PRIMARY KEY,
    turn  timestamptz NOT NULL,
    token text NOT NULL -- of the hold that took it
) WITH (fillfactor = 70);

CREATE TABLE hiddenweb.pages (
    seq    bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    job    bigint NOT NULL,
    site   text NOT NULL,
    url    text NOT NULL,
    digest uuid GENERATED ALWAYS AS (md5(url)::uuid) STORED,
    status integer NOT NULL, -- 0 if there was no answer
    depth  integer NOT NULL,
    target text NOT NULL,    -- where it redirected to, or empty
    guess  boolean NOT NULL, -- no link led to it
    links  json NOT NULL,    -- array of URLs
    UNIQUE (site, job, digest)
);

CREATE TABLE hiddenweb.queue (
    seq    bigint GENERATED ALWAYS AS IDENTITY,
    job    bigint NOT NULL,
    site   text NOT NULL,
    digest uuid NOT NULL, -- of the link's URL
    link   json NOT NULL,
    PRIMARY KEY (site, job, digest, seq)
);

CREATE TABLE hiddenweb.problems (
    seq   bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    job   bigint NOT NULL,
    site  text NOT NULL,
    url   text NOT NULL,
    cause text NOT NULL
);
CREATE INDEX problems_by_site ON hiddenweb.problems (site, job);

CREATE TABLE hiddenweb.forms (
    seq       bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    job       bigint NOT NULL,
    id        text NOT NULL,
    site      text NOT NULL,
    skipped   text NOT NULL,   -- the reason, or empty
    delivered boolean NOT NULL DEFAULT false,
    queries   bigint NOT NULL,
    expected  bigint NOT NULL, -- records thought to be behind it
    report    json NOT NULL,
    class     json NOT NULL,
    matched   json NOT NULL,
    model     json NOT NULL,
    UNIQUE (id, job)
);
CREATE INDEX forms_by_site ON hiddenweb.forms (site, job);
CREATE INDEX forms_to_deliver ON hiddenweb.forms (job, seq) WHERE skipped = '' AND NOT delivered;

-- Of the sites that show one form, the first to see it. That one asks it.
CREATE TABLE hiddenweb.form_owners (
    job  bigint NOT NULL,
    form text NOT NULL,
    site text NOT NULL,
    PRIMARY KEY (job, form)
);

CREATE TABLE hiddenweb.journal (
    seq    bigint GENERATED ALWAYS AS IDENTITY,
    job    bigint NOT NULL,
    form   text NOT NULL,
    run    integer NOT NULL,
    digest uuid NOT NULL,  -- of the entry's key
    entry  bytea NOT NULL, -- gzipped JSON
    PRIMARY KEY (job, form, run, digest)
);
CREATE INDEX journal_in_order ON hiddenweb.journal (job, form, run, seq);
ALTER TABLE hiddenweb.journal ALTER entry SET STORAGE EXTERNAL;

CREATE TABLE hiddenweb.learned (
    job   bigint NOT NULL,
    name  text NOT NULL,
    value bytea, -- JSON
    PRIMARY KEY (job, name)
);

CREATE TABLE hiddenweb.records (
    seq    bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    job    bigint NOT NULL,
    id     text NOT NULL,
    digest uuid GENERATED ALWAYS AS (md5(id)::uuid) STORED,
    run    integer NOT NULL, -- the last that found it
    gone   boolean NOT NULL DEFAULT false,
    site   text NOT NULL,
    form   text NOT NULL,
    url    text NOT NULL,
    title  text NOT NULL,
    text   text NOT NULL,
    fields json NOT NULL,     -- object of strings
    query  json NOT NULL,     -- object of arrays of strings
    words  tsvector NOT NULL, -- split and folded before they are inserted; the title's weigh A
    UNIQUE (digest, job)
);
CREATE INDEX records_by_site ON hiddenweb.records (site, seq) WHERE NOT gone;
CREATE INDEX records_by_form ON hiddenweb.records (form) WHERE NOT gone;
CREATE INDEX records_by_word ON hiddenweb.records USING gin (words) WHERE NOT gone;

-- Records that the handler has not yet acknowledged.
CREATE TABLE hiddenweb.outbox (
    seq    bigint GENERATED ALWAYS AS IDENTITY,
    job    bigint NOT NULL,
    record bigint NOT NULL,
    change text NOT NULL,
    PRIMARY KEY (job, seq)
);

-- Each record once: the latest job's, unless it is gone.
CREATE VIEW hiddenweb.current_records AS
SELECT * FROM hiddenweb.records r
WHERE NOT gone AND NOT EXISTS (SELECT FROM hiddenweb.records later WHERE later.digest = r.digest AND later.job > r.job);

-- A job's counts are the sums of its tallies. Each connection has its own, so none waits for another.
CREATE TABLE hiddenweb.tallies (
    job        bigint NOT NULL,
    connection integer NOT NULL,
    updated    timestamptz NOT NULL,
    sites      bigint NOT NULL,
    sites_done bigint NOT NULL,
    requests   bigint NOT NULL, -- in this run
    pages      bigint NOT NULL,
    forms      bigint NOT NULL,
    queries    bigint NOT NULL,
    records    bigint NOT NULL, -- acknowledged in this run
    expected   bigint NOT NULL,
    PRIMARY KEY (job, connection)
) WITH (fillfactor = 30);

CREATE VIEW hiddenweb.progress AS
SELECT job, max(updated) AS updated, sum(sites)::bigint AS sites, sum(sites_done)::bigint AS sites_done,
    sum(requests)::bigint AS requests, sum(pages)::bigint AS pages, sum(forms)::bigint AS forms,
    sum(queries)::bigint AS queries, sum(records)::bigint AS records,
    greatest(sum(expected), sum(records))::bigint AS expected
FROM hiddenweb.tallies GROUP BY job;

CREATE FUNCTION hiddenweb.tally(
    job bigint, sites bigint = 0, sites_done bigint = 0, requests bigint = 0, pages bigint = 0,
    forms bigint = 0, queries bigint = 0, records bigint = 0, expected bigint = 0
) RETURNS void LANGUAGE plpgsql AS $$
#variable_conflict use_variable
BEGIN
    INSERT INTO hiddenweb.tallies AS t
    VALUES (job, pg_backend_pid(), now(), sites, sites_done, requests, pages, forms, queries, records, expected)
    ON CONFLICT ON CONSTRAINT tallies_pkey DO UPDATE SET updated = now(), sites = t.sites + sites,
        sites_done = t.sites_done + sites_done, requests = t.requests + requests, pages = t.pages + pages,
        forms = t.forms + forms, queries = t.queries + queries, records = t.records + records, expected = t.expected + expected;
END $$;

-- What a row adds to a count: its new value's part, less its old one's. A row that is not there is null.
CREATE FUNCTION hiddenweb.gain(now_counts boolean, counted boolean, now_adds bigint = 1, added bigint = 1)
RETURNS bigint LANGUAGE sql IMMUTABLE AS
'SELECT CASE WHEN now_counts THEN now_adds ELSE 0 END - CASE WHEN counted THEN added ELSE 0 END';

CREATE FUNCTION hiddenweb.count_site() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM hiddenweb.tally(coalesce(NEW.job, OLD.job),
        sites => hiddenweb.gain(NEW.job IS NOT NULL, OLD.job IS NOT NULL),
        sites_done => hiddenweb.gain(NEW.state = 'done', OLD.state = 'done'));
    RETURN NULL;
END $$;
CREATE TRIGGER count AFTER INSERT OR DELETE OR UPDATE OF state ON hiddenweb.sites
FOR EACH ROW EXECUTE FUNCTION hiddenweb.count_site();

CREATE FUNCTION hiddenweb.count_page() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM hiddenweb.tally(NEW.job, pages => hiddenweb.gain(NEW.status / 100 = 2, OLD.status / 100 = 2));
    RETURN NULL;
END $$;
CREATE TRIGGER count AFTER INSERT OR UPDATE ON hiddenweb.pages
FOR EACH ROW EXECUTE FUNCTION hiddenweb.count_page();

CREATE FUNCTION hiddenweb.count_form() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM hiddenweb.tally(NEW.job,
        forms => hiddenweb.gain(NEW.skipped = '', OLD.skipped = ''),
        queries => hiddenweb.gain(NEW.skipped = '', OLD.skipped = '', NEW.queries, OLD.queries),
        expected => hiddenweb.gain(NEW.skipped = '', OLD.skipped = '', NEW.expected, OLD.expected));
    RETURN NULL;
END $$;
CREATE TRIGGER count AFTER INSERT OR UPDATE OF skipped, queries, expected ON hiddenweb.forms
FOR EACH ROW EXECUTE FUNCTION hiddenweb.count_form();

-- Has the server notice within half a minute that the client's machine is gone, and free its locks.
CREATE FUNCTION hiddenweb.watch_client(for_transaction boolean) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM set_config('tcp_keepalives_idle', '10', for_transaction),
        set_config('tcp_keepalives_interval', '3', for_transaction), set_config('tcp_keepalives_count', '4', for_transaction);
END $$;

-- Begins each transaction of a visit. It fails unless the hold stands and the step is its next, and
-- its lock keeps the hold from being taken away until the transaction ends.
CREATE FUNCTION hiddenweb.fence(hold text, step bigint) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM hiddenweb.watch_client(true);
    UPDATE hiddenweb.holds SET steps = step WHERE token = hold AND steps < step;
    IF FOUND THEN
        RETURN;
    ELSIF EXISTS (SELECT FROM hiddenweb.holds WHERE token = hold) THEN
        RAISE 'the step is already committed' USING ERRCODE = 'HW001';
    END IF;
    RAISE 'the hold on the site is lost' USING ERRCODE = 'HW002';
END $$;

-- The sites that a visit could be given now.
CREATE VIEW hiddenweb.free_sites AS
SELECT * FROM hiddenweb.sites s WHERE state <> 'done' AND NOT EXISTS (SELECT FROM hiddenweb.holds h WHERE h.name = s.name);

-- Locks a job's best free site. 'begun' sorts before 'waiting'. The settings hold it to the index,
-- since a plan made while the table was small would sort every site for each claim.
-- Only programs that queue tickets in place of visits call it. They read format 1 too, so it stays.
CREATE FUNCTION hiddenweb.best_site(of_job bigint, busy text[]) RETURNS SETOF hiddenweb.free_sites
LANGUAGE plpgsql ROWS 1 SET enable_sort = off SET enable_seqscan = off AS $$
BEGIN
    RETURN QUERY SELECT * FROM hiddenweb.free_sites WHERE job = of_job AND name <> ALL (busy)
    ORDER BY state, rank DESC, seq LIMIT 1 FOR UPDATE SKIP LOCKED;
END $$;
