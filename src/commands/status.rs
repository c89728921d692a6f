//! `troupe status`, `troupe cancel` and `troupe report`, none of which waits for the batch.

use std::io::Write;
use std::path::Path;

use serde_json::json;
use troupe::api::BatchProgress;
use troupe::batch::{Activity, explain_unserved};
use troupe::protocol::BatchId;
use troupe::report::{Exit, printable};

use super::Outcome;
use super::backend::Address;
use super::output::{escape_terminal_codes, merged, print_line, stdout, write_to};
use crate::cli::ReportFlags;

pub async fn status(address: &Address<'_>, id: &BatchId, json: Option<&Path>) -> Outcome {
    let backend = address.open().await?;
    let progress = backend.progress(id).await?;
    let activity = if progress.status.done { Activity::default() } else { backend.activity(id).await? };
    let shown = escape_terminal_codes(&format!("{:#}", merged(json!(progress), json!(activity))));
    json.iter().try_for_each(|path| write_to(path, |out| writeln!(out, "{shown}")))?;
    if json != Some(stdout()) {
        print_line(in_words(&progress, &activity))?;
    }
    Ok(Exit::Passed)
}

pub async fn cancel(address: &Address<'_>, id: &BatchId) -> Outcome {
    let backend = address.open().await?;
    backend.cancel(id).await?;
    print_line(in_words(&backend.progress(id).await?, &Activity::default())).map(|()| Exit::Passed)
}

pub async fn report(address: &Address<'_>, id: &BatchId, flags: &ReportFlags) -> Outcome {
    let (reports, backend) = (address.reports(flags)?.so_far(), address.open().await?);
    let mut follower = backend.follower(backend.batch(id).await?);
    follower.catch_up(drop).await?;
    reports.write(&follower, None, false).await
}

fn in_words(BatchProgress { status, waiting_for }: &BatchProgress, activity: &Activity) -> String {
    let summary = status.summary;
    let counts = [
        (summary.passed, "passed"),
        (summary.flaky, "flaky"),
        (summary.failed, "failed"),
        (summary.error, "error"),
        (summary.skipped, "skipped"),
        (summary.cancelled, "cancelled"),
    ];
    let state = match (status.done, status.cancelled, waiting_for) {
        (true, true, _) => "cancelled",
        (true, false, _) => "done",
        (false, true, _) => "being cancelled",
        _ if activity.only_paused => "paused",
        (false, false, Some(_)) if activity.running.is_empty() => "waiting",
        _ => "running",
    };
    let finished: usize = counts.iter().map(|(count, _)| count).sum();
    let mut line = format!("batch {} is {state}: {finished} of {} finished", status.head.batch_id, summary.total);
    line.extend(counts.iter().filter(|(count, _)| *count > 0).map(|(count, verdict)| format!(", {count} {verdict}")));
    line.extend((status.broken_hooks > 0).then(|| format!(", {} broken in setup or teardown", status.broken_hooks)));
    line.extend(activity.paused.iter().map(|thread| format!("\nthread {thread} is paused")));
    line.extend(waiting_for.iter().map(|waiting| format!("\n{}", printable(&explain_unserved(&waiting.needs)))));
    line
}
