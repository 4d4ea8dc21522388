-- The frontier of a crawl. Keys are 64-bit hashes. A URL that a limit holds back is kept,
-- so a wider scope or a higher limit takes effect on the next run.

CREATE TABLE IF NOT EXISTS hosts (
    name TEXT NOT NULL UNIQUE,
    in_scope INTEGER NOT NULL,
    is_open INTEGER NOT NULL,  -- may have URLs to fetch
    score REAL NOT NULL,
    due REAL NOT NULL DEFAULT 0,
    state TEXT                 -- the fields of Host as JSON, once it was visited
);
CREATE INDEX IF NOT EXISTS best_hosts ON hosts (score DESC) WHERE is_open AND in_scope;

-- The hosts of the seeds, without "www.".
CREATE TABLE IF NOT EXISTS seeds (name TEXT PRIMARY KEY) WITHOUT ROWID;

CREATE TABLE IF NOT EXISTS sections (
    key INTEGER PRIMARY KEY,
    host TEXT NOT NULL,
    is_open INTEGER NOT NULL,
    score REAL NOT NULL,
    fruitful INTEGER NOT NULL DEFAULT 0,  -- YieldStats.useful_pages
    barren INTEGER NOT NULL DEFAULT 0     -- YieldStats.useless_streak
);
CREATE INDEX IF NOT EXISTS best_sections ON sections (host, is_open, score DESC);

CREATE TABLE IF NOT EXISTS urls (
    key INTEGER PRIMARY KEY,
    section INTEGER NOT NULL,
    url TEXT,                  -- null once it is done
    kind INTEGER NOT NULL,
    depth INTEGER NOT NULL,
    redirects INTEGER NOT NULL,
    trusted INTEGER NOT NULL,
    attempts INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX IF NOT EXISTS waiting ON urls (section, depth) WHERE url IS NOT NULL;

-- Fingerprints of passages and of skipped links, so that each counts once.
CREATE TABLE IF NOT EXISTS seen (key INTEGER PRIMARY KEY);

-- Each site's robots.txt and tdmrep.json, empty if it has none.
CREATE TABLE IF NOT EXISTS files (url TEXT PRIMARY KEY, body BLOB NOT NULL, fetched REAL NOT NULL);

-- One row: the end of the WARC data at the last commit, and the totals.
CREATE TABLE IF NOT EXISTS progress (
    archive INTEGER NOT NULL,
    size INTEGER NOT NULL,
    pages INTEGER NOT NULL,
    words INTEGER NOT NULL
);
INSERT INTO progress SELECT 0, 0, 0, 0 WHERE NOT EXISTS (SELECT 1 FROM progress);
