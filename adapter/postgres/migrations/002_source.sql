-- The answer in which a record was found: url, page and fetched_at.
ALTER TABLE hiddenweb.records ADD COLUMN source json NOT NULL DEFAULT '{}';

-- A view keeps the columns that its table had when it was made.
CREATE OR REPLACE VIEW hiddenweb.current_records AS
SELECT * FROM hiddenweb.records r
WHERE NOT gone AND NOT EXISTS (SELECT FROM hiddenweb.records later WHERE later.digest = r.digest AND later.job > r.job)
