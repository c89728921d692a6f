//! Batches, their counts and the tests' history in SQL.

use troupe_protocol::{AttemptResult, BatchHead, BatchSpec, BatchStatus, PastRun, Verdict, encode};

use super::leases::add_job;
use super::log::add_blobs;
use super::transaction::{Result, Sql};
use super::values::params;
use crate::contract::BROKEN_HOOKS;
use crate::error::read;
use crate::job::{batch_owner, gate_counts};
use crate::{Blob, HISTORY_LENGTH, Job, Sequel};

pub(super) fn submit(sql: &Sql<'_>, batch: &BatchSpec, jobs: &[Job], blobs: &[Blob]) -> Result<()> {
    let insert = "INSERT INTO batches (id, submitted_at, head) VALUES (?, ?, ?) ON CONFLICT DO NOTHING";
    if sql
        .run(insert, params![batch.id.as_str(), batch.submitted_at.as_microsecond(), encode(&BatchHead::of(batch))])?
        == 0
    {
        return Ok(());
    }
    sql.run("INSERT INTO specs (batch, spec) VALUES (?, ?)", params![batch.id.as_str(), &encode(batch)])?;
    add_blobs(sql, &batch_owner(batch.id.as_str()), blobs)?;
    let gates = gate_counts(jobs);
    jobs.iter().try_for_each(|job| add_job(sql, job, job.gate.filter(|gate| gates.contains_key(gate))))
}

pub(super) fn status(sql: &Sql<'_>, batch: &str) -> Result<Option<BatchStatus>> {
    let row = sql.one::<(String, bool)>("SELECT head, cancelled FROM batches WHERE id = ?", params![batch])?;
    let Some((head, cancelled)) = row else { return Ok(None) };
    let counts = sql.all::<(String, u32)>("SELECT name, count FROM counts WHERE batch = ?", params![batch])?;
    let count = |wanted: &str| counts.iter().find(|(name, _)| name == wanted).map_or(0, |(_, count)| *count as usize);
    let head = read("a batch's head", &head)?;
    let status = BatchStatus::new(head, count("finished"), cancelled, |verdict| count(&verdict.to_string()));
    Ok(Some(status.with_broken_hooks(count(BROKEN_HOOKS))))
}

pub(super) fn page(sql: &Sql<'_>, after: Option<&str>, limit: usize) -> Result<Vec<BatchStatus>> {
    let select = "SELECT id FROM batches
                  WHERE (submitted_at, id) < (SELECT submitted_at, id FROM batches WHERE id = ?1) OR ?1 IS NULL
                  ORDER BY submitted_at DESC, id DESC LIMIT ?2";
    sql.texts(select, params![after, i64::try_from(limit).unwrap_or(i64::MAX)])?
        .iter()
        .filter_map(|batch| status(sql, batch).transpose())
        .collect()
}

pub(super) fn cancel(sql: &Sql<'_>, batch: &str) -> Result<()> {
    if sql.run("UPDATE batches SET cancelled = 1 WHERE id = ? AND cancelled = 0", params![batch])? == 1 {
        let held = "UPDATE leases SET stop = 1 WHERE token IS NOT NULL AND thread IN (SELECT thread FROM jobs WHERE batch = ?)";
        sql.run(held, params![batch])?;
    }
    super::pauses::unpause_batch(sql, batch)
}

pub(super) fn record(sql: &Sql<'_>, batch: &str, attempt: &AttemptResult, sequel: &Sequel) -> Result<()> {
    let count = |name: &str| {
        sql.run(
            "INSERT INTO counts VALUES (?, ?, 1) ON CONFLICT (batch, name) DO UPDATE SET count = counts.count + 1",
            params![batch, name],
        )
    };
    sql.run("INSERT INTO attempts (batch, result) VALUES (?, ?)", params![batch, &encode(attempt)])?;
    match sequel {
        Sequel::Attempt(job) => return add_job(sql, job, None),
        Sequel::Nothing if sequel.ends_broken_hook(attempt) => count(BROKEN_HOOKS).map(drop)?,
        Sequel::Nothing => {}
        Sequel::Verdict(test, run) => {
            count(&run.verdict.to_string())?;
            if run.verdict != Verdict::Cancelled {
                sql.run("INSERT INTO history (test, batch, run) VALUES (?, ?, ?)", params![test, batch, &encode(run)])?;
                let trim = "DELETE FROM history WHERE test = ?1 AND id <= (SELECT id FROM history WHERE test = ?1 ORDER BY id DESC LIMIT 1 OFFSET ?2)";
                sql.run(trim, params![test, HISTORY_LENGTH as i64])?;
            }
        }
    }
    count("finished").map(drop)
}

pub(super) fn history(sql: &Sql<'_>, test: &str, limit: usize) -> Result<Vec<PastRun>> {
    let runs =
        sql.texts("SELECT run FROM history WHERE test = ? ORDER BY id DESC LIMIT ?", params![test, limit as i64])?;
    runs.iter().map(|run| read("a past run", run)).collect()
}

/// Takes the batch out of the histories that are named, or, given none, forgets the batch itself.
pub(super) fn forget(sql: &Sql<'_>, batch: &str, history_keys: &[String]) -> Result<bool> {
    if sql.exists("SELECT 1 FROM jobs WHERE batch = ? LIMIT 1", params![batch])? {
        return Ok(false);
    }
    for test in history_keys {
        sql.run("DELETE FROM history WHERE test = ? AND batch = ?", params![test, batch])?;
    }
    if !history_keys.is_empty() {
        return Ok(true);
    }
    for (table, column) in
        [("batches", "id"), ("specs", "batch"), ("counts", "batch"), ("attempts", "batch"), ("charges", "account")]
    {
        sql.run(&format!("DELETE FROM {table} WHERE {column} = ?"), params![batch])?;
    }
    sql.run("DELETE FROM blobs WHERE thread = ?", params![batch_owner(batch)])?;
    Ok(true)
}
