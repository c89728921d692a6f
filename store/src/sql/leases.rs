//! Jobs, leases, locks and gates in SQL.

use std::ops::ControlFlow;
use std::time::Duration;

use troupe_protocol::{AttemptResult, LeaseToken, WorkerId, encode};

use super::transaction::{Result, Sql};
use super::values::params;
use crate::error::{read, thread_id};
use crate::job::PORTION;
use crate::{Acquired, Backlog, Claim, Holder, Job, Lease, Queue, Renewal, Sequel};

pub(super) fn add_job(sql: &Sql<'_>, job: &Job, gate: Option<u32>) -> Result<()> {
    let thread = job.thread.as_str();
    sql.run(
        "INSERT INTO jobs (thread, batch, queue, rank, gate, opens, job) VALUES (?, ?, ?, ?, ?, ?, ?)",
        params![thread, job.queue.batch.as_str(), job.queue.to_string(), job.rank, gate, job.opens, encode(job)],
    )?;
    for lock in &job.unit.test.locks {
        sql.run("INSERT INTO locks (thread, name) VALUES (?, ?) ON CONFLICT DO NOTHING", params![thread, lock])?;
    }
    Ok(())
}

/// If it does, it goes on doing so until the transaction ends.
pub(super) fn holds(sql: &Sql<'_>, lease: &Lease) -> Result<bool> {
    sql.exists(
        "SELECT 1 FROM leases WHERE thread = ? AND token = ? /*pg FOR UPDATE */",
        params![lease.thread.as_str(), lease.token.as_str()],
    )
}

pub(super) fn reclaim_expired(sql: &Sql<'_>) -> Result<()> {
    let statement = "UPDATE leases SET token = NULL, holder = NULL, expires_at = NULL, taken_over = 1, stop = 0
                     WHERE thread IN (SELECT thread FROM leases WHERE expires_at <= ? /*pg FOR UPDATE SKIP LOCKED */)";
    sql.run(statement, params![sql.now_ms()]).map(drop)
}

fn grant(sql: &Sql<'_>, lease: Lease, worker: &WorkerId, ttl: Duration) -> Result<Claim> {
    let thread = lease.thread.as_str();
    let taken_over = sql.one(
        "INSERT INTO leases (thread, token, holder, expires_at) VALUES (?1, ?2, ?3, ?4)
         ON CONFLICT (thread) DO UPDATE SET token = ?2, holder = ?3, expires_at = ?4 RETURNING taken_over",
        params![thread, lease.token.as_str(), worker.as_str(), sql.expiry(ttl)],
    )?;
    let job = sql.texts("SELECT job FROM jobs WHERE thread = ? AND job IS NOT NULL", params![thread])?.pop();
    let job = job.map(|job| read(&format!("the job of thread {thread}"), &job)).transpose()?;
    let cancelled = sql.exists(
        "SELECT 1 FROM jobs JOIN batches ON batches.id = batch WHERE thread = ? AND cancelled = 1",
        params![thread],
    )?;
    Ok(Claim { lease, job, taken_over: taken_over == Some((true,)), cancelled })
}

/// A condition: some thread with a lease has the lock whose name `name` gives.
///
/// It starts from the leases, which are few. Without `OFFSET 0`, PostgreSQL would read the locks of all waiting jobs.
fn is_held(name: &str) -> String {
    format!(
        "EXISTS (SELECT 1 FROM leases WHERE token IS NOT NULL AND EXISTS (
           SELECT 1 FROM locks held WHERE held.thread = leases.thread AND held.name = {name} /*pg OFFSET 0 */))"
    )
}

/// One of the job's locks that another thread holds.
fn held_lock(sql: &Sql<'_>, thread: &str) -> Result<Option<String>> {
    let select = format!("SELECT name FROM locks wanted WHERE thread = ? AND {} LIMIT 1", is_held("wanted.name"));
    Ok(sql.texts(&select, params![thread])?.pop())
}

/// The rank and thread of the first job in a lane whose locks are free. It gives up when `moved` reaches a portion.
///
/// A job that is found waiting for a lock moves to that lock's lane of its queue. No claim looks further into the lane
/// while the lock is held, so a claim costs the same however many jobs wait.
fn first_free(sql: &Sql<'_>, queue: &str, lane: &str, moved: &mut usize) -> Result<Option<(i64, String)>> {
    let first = "SELECT rank, thread FROM jobs WHERE queue = ? AND gate IS NULL AND lane = ?
                   AND NOT EXISTS (SELECT 1 FROM leases WHERE leases.thread = jobs.thread AND token IS NOT NULL)
                 ORDER BY rank LIMIT 1";
    if let Some(lock) = lane.strip_prefix('#')
        && sql.exists(&format!("SELECT 1 WHERE {}", is_held("?")), params![lock])?
    {
        return Ok(None);
    }
    while *moved < PORTION {
        let Some((rank, thread)) = sql.one::<(i64, String)>(first, params![queue, lane])? else { break };
        let Some(lock) = held_lock(sql, &thread)? else { return Ok(Some((rank, thread))) };
        sql.run("UPDATE jobs SET lane = '#' || ? WHERE thread = ?", params![lock, thread])?;
        *moved += 1;
    }
    Ok(None)
}

/// `Continue` if it has moved a portion of jobs to lanes, and another transaction must look further.
pub(super) fn claim(
    sql: &Sql<'_>,
    worker: &WorkerId,
    queues: &[Queue],
    ttl: Duration,
) -> Result<ControlFlow<Option<Claim>>> {
    reclaim_expired(sql)?;
    let next_lane = "SELECT lane FROM jobs WHERE queue = ? AND gate IS NULL AND lane > ? ORDER BY lane LIMIT 1";
    let mut heads: Vec<(i64, String)> = Vec::new();
    let mut moved = 0;
    for queue in queues.iter().map(Queue::to_string) {
        let mut lane = Some(String::new());
        while let Some(name) = lane {
            heads.extend(first_free(sql, &queue, &name, &mut moved)?);
            if moved == PORTION {
                return Ok(ControlFlow::Continue(()));
            }
            lane = sql.texts(next_lane, params![&queue, &name])?.pop();
        }
    }
    let Some((_, thread)) = heads.into_iter().min() else { return Ok(ControlFlow::Break(None)) };
    grant(sql, Lease { thread: thread_id(&thread)?, token: LeaseToken::generate() }, worker, ttl)
        .map(|claim| ControlFlow::Break(Some(claim)))
}

pub(super) fn acquire(sql: &Sql<'_>, lease: Lease, worker: &WorkerId, ttl: Duration) -> Result<Acquired> {
    reclaim_expired(sql)?;
    if !holds(sql, &lease)? {
        let thread = &[lease.thread.as_str().into()];
        let holder = "SELECT holder, expires_at FROM leases WHERE thread = ? AND token IS NOT NULL";
        if let Some((holder, expires_at_ms)) = sql.one::<(String, i64)>(holder, thread)? {
            return Ok(Acquired::Held(Holder { worker: WorkerId::new(holder), expires_at_ms }));
        }
        let at_gate = sql.exists("SELECT 1 FROM jobs WHERE thread = ? AND gate >= 0", thread)?;
        if at_gate || held_lock(sql, lease.thread.as_str())?.is_some() {
            return Ok(Acquired::Blocked);
        }
    }
    sql.run("INSERT INTO named_threads VALUES (?) ON CONFLICT DO NOTHING", params![lease.thread.as_str()])?;
    Ok(Acquired::Claim(Box::new(grant(sql, lease, worker, ttl)?)))
}

pub(super) fn renew(sql: &Sql<'_>, lease: &Lease, ttl: Duration) -> Result<Renewal> {
    let stop = sql.one(
        "UPDATE leases SET expires_at = ? WHERE thread = ? AND token = ? RETURNING stop",
        params![sql.expiry(ttl), lease.thread.as_str(), lease.token.as_str()],
    )?;
    Ok(match stop {
        None => Renewal::Lost,
        Some((false,)) => Renewal::Renewed,
        Some((true,)) => Renewal::StopRequested,
    })
}

/// Returns whether the lease was good.
pub(super) fn release(sql: &Sql<'_>, lease: &Lease) -> Result<bool> {
    Ok(sql.run(
        "DELETE FROM leases WHERE thread = ? AND token = ?",
        params![lease.thread.as_str(), lease.token.as_str()],
    )? == 1)
}

pub(super) fn finish(sql: &Sql<'_>, lease: &Lease, attempt: &AttemptResult, sequel: &Sequel) -> Result<()> {
    if !release(sql, lease)? {
        return Ok(());
    }
    let thread = &[lease.thread.as_str().into()];
    let job = sql.one::<(String, Option<u32>)>(
        "DELETE FROM jobs WHERE thread = ? AND job IS NOT NULL RETURNING batch, opens",
        thread,
    )?;
    let Some((batch, opens)) = job else { return Ok(()) };
    sql.run("DELETE FROM locks WHERE thread = ?", thread)?;
    super::batches::record(sql, &batch, attempt, sequel)?;
    if opens.is_some()
        && !sql.exists("SELECT 1 FROM jobs WHERE batch = ? AND opens = ? LIMIT 1", params![batch, opens])?
    {
        sql.run("UPDATE jobs SET gate = NULL WHERE batch = ? AND gate = ?", params![batch, opens])?;
    }
    Ok(())
}

/// Frees a thread that has no job: into `place`, a queue and a rank, or out of its queue.
pub(super) fn requeue(sql: &Sql<'_>, lease: &Lease, place: Option<(String, i64)>) -> Result<()> {
    if release(sql, lease)? {
        let thread = lease.thread.as_str();
        sql.run("DELETE FROM jobs WHERE thread = ? AND job IS NULL", params![thread])?;
        if let Some((queue, rank)) = place {
            sql.run(
                "INSERT INTO jobs (thread, queue, rank) VALUES (?, ?, ?) ON CONFLICT DO NOTHING",
                params![thread, queue, rank],
            )?;
        }
    }
    Ok(())
}

pub(super) fn backlog(sql: &Sql<'_>) -> Result<Vec<Backlog>> {
    let select = "SELECT queue, COUNT(*) FILTER (WHERE waits), MIN(rank) FILTER (WHERE waits)
                  FROM (SELECT queue, rank, gate IS NULL AND token IS NULL AS waits FROM jobs LEFT JOIN leases USING (thread)) AS all_jobs
                  GROUP BY queue";
    let of = |(name, waiting, first_rank): (String, u32, _)| {
        Some(Backlog { queue: Queue::parse(&name)?, waiting: waiting as usize, first_rank })
    };
    Ok(sql.all(select, params![])?.into_iter().filter_map(of).collect())
}
