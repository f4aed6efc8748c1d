-- The answer in which a record was found: url, page and fetched_at.
ALTER TABLE hiddenweb.records ADD COLUMN source json NOT NULL DEFAULT '{}'
