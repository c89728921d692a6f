-- Empty, or '#' and the lock that the job was last found waiting for.
ALTER TABLE jobs ADD COLUMN lane TEXT NOT NULL DEFAULT '';
DROP INDEX jobs_by_rank;
CREATE INDEX jobs_by_rank ON jobs (queue, gate, lane, rank);
-- PostgreSQL reads no index in order past a column that IS NULL.
/*pg CREATE INDEX ungated_jobs_by_rank ON jobs (queue, lane, rank) WHERE gate IS NULL; */
