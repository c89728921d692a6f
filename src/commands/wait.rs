//! `troupe wait`, and the waiting that `run` and `submit --wait` share with it.

use std::time::{Duration, Instant};

use tokio::time::timeout;
use troupe::Supervisor;
use troupe::batch::{Follower, News, explain_unserved};
use troupe::protocol::{BatchId, Role, Timestamp};
use troupe::report::{Exit, Progress};

use super::Outcome;
use super::backend::{Address, Backend};
use super::reports::Reports;
use super::signals::{Signals, hand_over};
use crate::cli::{Fault, ReportFlags};

/// For a batch that has no time limit.
const LONGEST_WAIT: Duration = Duration::from_secs(12 * 3600);
/// After the time limit, for running tests to stop and teardowns to run.
const WIND_DOWN: Duration = Duration::from_secs(30);

pub async fn wait(address: &Address<'_>, id: &BatchId, flags: &ReportFlags) -> Outcome {
    let (reports, backend) = (address.reports(flags)?, address.open().await?);
    let follower = backend.follower(backend.batch(id).await?);
    watch(&backend, follower, None, &mut Signals::catch()?, &reports).await
}

/// Shows progress until the batch is done or something ends the wait, and writes the reports either way.
pub async fn watch(
    backend: &Backend,
    mut follower: Follower,
    mut supervisor: Option<Supervisor>,
    signals: &mut Signals,
    reports: &Reports<'_>,
) -> Outcome {
    let (began, batch) = (Instant::now(), follower.batch());
    let (id, deadline) = (batch.id.clone(), batch.deadline());
    let progress = Progress::new(batch.units.iter().filter(|unit| unit.role == Role::Test).count());
    let has_own_workers = supervisor.is_some();
    let tell = |news| match news {
        News::AttemptEnded(test) => progress.attempt_ended(&test),
        News::Unserved(needs) if !has_own_workers => progress.note(&format!("warning: {}", explain_unserved(&needs))),
        News::Paused(thread) => {
            progress.note(&format!("thread {thread} is paused, and is waited for. To go on: troupe resume {thread}"));
        }
        _ => {}
    };
    let failed = async {
        match &mut supervisor {
            Some(supervisor) => supervisor.stopped().await,
            None => std::future::pending().await,
        }
    };
    let overdue = async {
        let left = deadline.map(|deadline| deadline.duration_since(Timestamp::now()).try_into().unwrap_or_default());
        tokio::time::sleep(left.unwrap_or(LONGEST_WAIT)).await;
        if deadline.is_some() {
            // Workers cancel it too, but there may be none.
            let _ = backend.cancel(&id).await;
            tokio::time::sleep(WIND_DOWN).await;
        }
        Fault::broken("the batch is not done, and its time limit is up")
    };
    let mut ended: Result<bool, Fault> = tokio::select! {
        followed = follower.follow(tell) => followed.map(|()| false).map_err(Fault::from),
        stopped = failed => stopped.map(|()| false).map_err(Fault::from),
        _ = signals.next() => Ok(true),
        fault = overdue => Err(fault),
    };
    if let Some(supervisor) = &mut supervisor {
        ended = hand_over(supervisor).await.and(ended);
    }
    let _ = timeout(Duration::from_millis(150), follower.catch_up(tell)).await;
    progress.finish();
    tell_of_max_failures(&follower);

    let written = reports.write(&follower, Some(began.elapsed()), !matches!(ended, Ok(false))).await;
    // A report that cannot be written, as to a terminal that has hung up, must not hide what ended the wait.
    let exit = written.unwrap_or_else(Fault::report);
    if follower.unfinished().next().is_some() && !follower.is_lost() {
        let command = if has_own_workers { "run --resume" } else { "wait" };
        eprintln!("To go on: troupe {command} {id}{}", reports.store_flag);
    }
    let exit = match ended {
        Ok(true) => return Ok(Exit::Interrupted),
        Ok(false) => exit,
        Err(fault) => Some(exit).filter(|exit| *exit == Exit::Failed).unwrap_or(fault.report()),
    };
    if let Some(webhook) = &reports.webhook {
        signals.unless_stopped(webhook.tell(&follower.results(), exit, began.elapsed())).await;
    }
    Ok(exit)
}

fn tell_of_max_failures(follower: &Follower) {
    let Some(most) = follower.batch().options.max_failures else { return };
    let summary = follower.results().counted();
    if summary.failed + summary.error >= most && summary.cancelled > 0 {
        eprintln!("--max-failures {most} was reached, so the rest of the batch was cancelled");
    }
}
