-- Empty, or '#' and the lock that the job was last found waiting for.
ALTER TABLE jobs ADD COLUMN lane TEXT NOT NULL DEFAULT '';
DROP INDEX jobs_by_rank;
CREATE INDEX jobs_by_rank ON jobs (queue, gate, lane, rank);
