ALTER TABLE records ADD COLUMN source TEXT NOT NULL DEFAULT '{}' /* JSON object: url, page, fetched_at */;
