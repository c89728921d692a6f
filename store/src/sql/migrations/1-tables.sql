CREATE TABLE batches (
  id TEXT PRIMARY KEY,
  submitted_at INTEGER NOT NULL,
  cancelled INTEGER NOT NULL DEFAULT 0,
  head TEXT NOT NULL
);
CREATE INDEX batches_by_time ON batches (submitted_at, id);
CREATE TABLE specs (batch TEXT PRIMARY KEY, spec TEXT NOT NULL);

-- For each verdict its tests, and under 'finished' all units that have ended.
CREATE TABLE counts (batch TEXT NOT NULL, name TEXT NOT NULL, count INTEGER NOT NULL, PRIMARY KEY (batch, name)) WITHOUT ROWID;
CREATE TABLE history (id INTEGER PRIMARY KEY, test TEXT NOT NULL, batch TEXT NOT NULL, run TEXT NOT NULL);
CREATE INDEX history_by_test ON history (test, id);
CREATE TABLE named_threads (thread TEXT PRIMARY KEY) WITHOUT ROWID;

CREATE TABLE attempts (id INTEGER PRIMARY KEY, batch TEXT NOT NULL, result TEXT NOT NULL);
CREATE INDEX attempts_by_batch ON attempts (batch, id);

-- Unfinished attempts, and queued threads of their own, which have no batch and no job.
CREATE TABLE jobs (
  thread TEXT PRIMARY KEY,
  batch TEXT,
  queue TEXT NOT NULL,
  rank INTEGER NOT NULL,
  gate INTEGER,
  opens INTEGER,
  job TEXT
);
CREATE INDEX jobs_by_rank ON jobs (queue, gate, rank);
CREATE INDEX jobs_by_gate ON jobs (batch, opens);

-- The locks that each job needs. A lock is held while one of its jobs has a lease with a token.
CREATE TABLE locks (thread TEXT NOT NULL, name TEXT NOT NULL, PRIMARY KEY (thread, name)) WITHOUT ROWID;

-- A row without a token remembers that the last lease expired.
CREATE TABLE leases (
  thread TEXT PRIMARY KEY,
  token TEXT,
  holder TEXT,
  expires_at INTEGER,
  taken_over INTEGER NOT NULL DEFAULT 0,
  stop INTEGER NOT NULL DEFAULT 0
);

CREATE TABLE events (thread TEXT NOT NULL, seq INTEGER NOT NULL, event TEXT NOT NULL, PRIMARY KEY (thread, seq));
-- A batch's own blobs have its id and a slash in place of a thread.
CREATE TABLE blobs (thread TEXT NOT NULL, id TEXT NOT NULL, bytes BLOB NOT NULL, PRIMARY KEY (thread, id));
CREATE TABLE workers (id TEXT PRIMARY KEY, worker TEXT NOT NULL, expires_at INTEGER NOT NULL, drain INTEGER NOT NULL DEFAULT 0);
CREATE TABLE charges (
  account TEXT NOT NULL,
  call TEXT NOT NULL,
  calls INTEGER NOT NULL,
  input_tokens INTEGER NOT NULL,
  output_tokens INTEGER NOT NULL,
  micro_usd INTEGER NOT NULL,
  PRIMARY KEY (account, call)
) WITHOUT ROWID;

-- On SQLite, other processes poll this to hear of new work.
CREATE TABLE changes (count INTEGER NOT NULL);
INSERT INTO changes VALUES (0);
