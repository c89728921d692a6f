//! Ending an attempt: its result, and the attempt that may follow it.

use troupe_protocol::{
    AttemptResult, BatchId, BatchResults, Event, Failure, PastRun, Role, Screenshots, SentWrites, Status, StepEnded,
    ThreadId, Timestamp, Verdict, WorkerId, history_key,
};
use troupe_store::{Claim, Job, Lease, Sequel, StoreError, retry_while_unavailable};

use crate::journal::{Journal, read_log};
use crate::needs::QUARANTINE;
use crate::{ConversationError, Host};

const MOST_RESTARTS: u32 = 2;

/// Ends a claimed thread as `stopped`, unless it has ended already.
pub async fn cancel(host: &Host, claim: Claim) -> Result<Option<AttemptResult>, ConversationError> {
    let events = read_log(host.store.as_ref(), &claim.lease.thread).await?;
    if let Some(job) = claim.job.as_ref().filter(|_| events.is_empty()) {
        let result = AttemptResult::without_log(claim.lease.thread.clone(), job.position, Verdict::Cancelled, None);
        return Ok(Some(finish(host, &claim.lease, job, result, false).await?));
    }
    let journal = Journal::new(host, claim.lease, Default::default(), events);
    if matches!(journal.state().status, Status::Queued | Status::Running) {
        journal.cut_short(StepEnded::stopped());
    }
    Ok(conclude(host, &journal, claim.job.as_ref()).await?)
}

/// Ends as `error` an attempt that cannot be run, in its log too if that can be added to.
pub(crate) async fn abandon(
    host: &Host,
    lease: Lease,
    job: Option<&Job>,
    reason: &str,
) -> Result<Option<AttemptResult>, StoreError> {
    let events = read_log(host.store.as_ref(), &lease.thread).await.unwrap_or_default();
    if events.is_empty() {
        let Some(job) = job else { return retry_while_unavailable(|| host.store.dequeue(&lease)).await.map(|()| None) };
        let failure = Failure::new(host.secrets.scrub(reason));
        let result = AttemptResult::without_log(lease.thread.clone(), job.position, Verdict::Error, Some(failure));
        return finish(host, &lease, job, result, false).await.map(Some);
    }
    let journal = Journal::new(host, lease, Default::default(), events);
    if journal.state().status == Status::Running {
        journal.cut_short(StepEnded::error(reason));
    }
    conclude(host, &journal, job).await
}

/// Lets go of a thread: with its result if it is an attempt that has ended, or else for another holder to go on with.
pub(crate) async fn conclude(
    host: &Host,
    journal: &Journal,
    job: Option<&Job>,
) -> Result<Option<AttemptResult>, StoreError> {
    journal.flush().await?;
    let lease = &journal.lease;
    let (result, took_steps, status) = {
        let state = journal.state();
        (job.and_then(|job| state.result(lease.thread.clone(), job.position)), !state.steps.is_empty(), state.status)
    };
    match job.zip(result) {
        // One that took no step failed for its suite's setup, and would again.
        Some((job, result)) => finish(host, lease, job, result, took_steps || job.unit.setup.is_none()).await.map(Some),
        None if status == Status::Running => retry_while_unavailable(|| host.store.release(lease)).await.map(|()| None),
        None => retry_while_unavailable(|| host.store.dequeue(lease)).await.map(|()| None),
    }
}

async fn finish(
    host: &Host,
    lease: &Lease,
    job: &Job,
    mut result: AttemptResult,
    may_retry: bool,
) -> Result<AttemptResult, StoreError> {
    let next = follow_up(job, &result, &host.id).filter(|_| may_retry || result.needs_restart);
    result.last = next.is_none();
    if next.is_some() || job.retries + job.restarts > 0 {
        // A log that cannot be read must not keep the attempt from its result.
        let stored = retry_while_unavailable(|| host.store.events(&lease.thread, 0)).await.unwrap_or_default();
        result.writes = SentWrites::in_log(&Event::decode_log(&stored).0);
    }
    let (test, batch) = (&job.unit.test, &job.queue.batch);
    let verdict = result.verdict.for_test(job.failed_once);
    let sequel = match next {
        Some(next) => Sequel::Attempt(Box::new(next)),
        None if job.unit.role != Role::Test => Sequel::Nothing,
        None => {
            let run = PastRun {
                batch_id: batch.clone(),
                thread_id: lease.thread.clone(),
                verdict,
                duration_ms: result.duration_ms,
                at: Timestamp::now(),
            };
            Sequel::Verdict(history_key(&test.suite, &test.id), run)
        }
    };
    retry_while_unavailable(|| host.store.finish(lease, &result, &sequel)).await?;
    if let Some(most) = job.options.max_failures.filter(|_| matches!(verdict, Verdict::Failed | Verdict::Error))
        && retry_while_unavailable(|| host.store.status(batch))
            .await?
            .is_some_and(|status| status.summary.failed + status.summary.error >= most)
        && (!job.queue.needs.iter().any(|need| need == QUARANTINE) || failures_that_count(host, batch).await? >= most)
    {
        retry_while_unavailable(|| host.store.cancel(batch)).await?;
    }
    Ok(result)
}

/// The store's own counts include quarantined tests.
async fn failures_that_count(host: &Host, batch: &BatchId) -> Result<usize, StoreError> {
    let Some(spec) = retry_while_unavailable(|| host.store.batch(batch)).await? else { return Ok(0) };
    let counted = BatchResults::new(&spec, &retry_while_unavailable(|| host.store.attempts(batch, 0)).await?).counted();
    Ok(counted.failed + counted.error)
}

/// The restart or retry that `result` calls for.
fn follow_up(job: &Job, result: &AttemptResult, worker: &WorkerId) -> Option<Job> {
    let test = &job.unit.test;
    let thread = ThreadId::of_attempt(&job.queue.batch, job.position, job.retries + job.restarts + 2);
    let mut next = Job { thread, gate: None, ..job.clone() };
    if result.needs_restart {
        // A retry would repeat the writes just as a restart would, so `restart: false` rules out both.
        next.restarts += 1;
        return (test.restart && job.restarts < MOST_RESTARTS).then_some(next);
    }
    next.retries += 1;
    next.failed_once |= result.verdict == Verdict::Failed;
    next.queue.avoid = Some(worker.clone());
    if next.unit.settings.screenshots == Screenshots::Failure {
        next.unit.settings.screenshots = Screenshots::All;
    }
    let went_wrong = matches!(result.verdict, Verdict::Failed | Verdict::Error);
    (went_wrong && job.retries < test.retries.unwrap_or(job.options.retries)).then_some(next)
}
