//! Paused threads in SQL.
//!
//! A paused thread waits at gate -1, which no job opens, so the first release's workers pass it over too. One that is
//! in no queue is given a row in `jobs` for that, with an empty queue.

use super::transaction::{Result, Sql};
use super::values::params;

/// Skips from one name to the next in the index, where DISTINCT would read every job.
pub(super) const QUEUE_NAMES: &str = "WITH RECURSIVE names (name) AS (
    SELECT MIN(queue) FROM jobs
    UNION ALL SELECT (SELECT MIN(queue) FROM jobs WHERE queue > name) FROM names WHERE name IS NOT NULL)";

pub(super) fn pause(sql: &Sql<'_>, thread: &str) -> Result<bool> {
    let upsert = "INSERT INTO jobs (thread, queue, rank, gate) VALUES (?, '', 0, -1)
                  ON CONFLICT (thread) DO UPDATE SET gate = -1 WHERE jobs.gate IS NULL OR jobs.gate = -1";
    Ok(sql.run(upsert, params![thread])? == 1)
}

pub(super) fn unpause(sql: &Sql<'_>, thread: &str) -> Result<()> {
    sql.run("DELETE FROM jobs WHERE thread = ? AND queue = ''", params![thread])?;
    sql.run("UPDATE jobs SET gate = NULL WHERE thread = ? AND gate = -1", params![thread]).map(drop)
}

pub(super) fn unpause_batch(sql: &Sql<'_>, batch: &str) -> Result<()> {
    sql.run("UPDATE jobs SET gate = NULL WHERE batch = ? AND gate = -1", params![batch]).map(drop)
}

pub(super) fn paused(sql: &Sql<'_>) -> Result<Vec<String>> {
    let select = format!("{QUEUE_NAMES} SELECT thread FROM names CROSS JOIN jobs WHERE queue = name AND gate = -1");
    sql.texts(&select, params![])
}
