//! What an attempt starts with: its batch's files, and what its suite's setup left.

use troupe_protocol::{
    Anchor, AttemptResult, BatchId, BlobId, Checkpoint, DEFAULT_USER, Details, EventBody, Failure, Role, StepEnded,
    ThreadId, ThreadState, Verdict,
};
use troupe_store::{Job, retry_while_unavailable};

use super::holder::Holder;
use crate::journal::read_log;
use crate::{ConversationError, Host};

/// A worker may live for months.
const MOST_SETUPS_KEPT: usize = 1_000;

/// Starts with the batch's files, and from where the suite's setup ended; or ends as the setup did.
pub(super) async fn inherit(holder: &Holder, job: &Job) -> Result<(), ConversationError> {
    // The store finds their contents with the batch, so no attempt needs a copy.
    let files = job.unit.files.iter().map(|(path, id)| (path.clone(), Some(id.clone()))).collect();
    let mut checkpoint = Checkpoint { files, ..Checkpoint::default() };
    let Some(position) = job.unit.setup else {
        holder.journal().record((!checkpoint.files.is_empty()).then_some(EventBody::Checkpoint(checkpoint)));
        return Ok(());
    };
    let store = holder.host().store.as_ref();
    let (AttemptResult { thread_id, verdict, failure, .. }, state) =
        holder.clock().paused(end_of_setup(holder.host(), &job.queue.batch, position)).await?;
    checkpoint.remembered = state.remembered.clone();
    let copy = async |id: BlobId| -> Result<BlobId, ConversationError> {
        let bytes = holder.clock().paused(retry_while_unavailable(|| store.blob(&thread_id, &id))).await?;
        Ok(holder.journal().attach(bytes.ok_or_else(|| {
            ConversationError::BadInput("what the suite's setup left is missing from the store".to_owned())
        })?))
    };
    for (path, id) in &state.files {
        if job.unit.files.get(path) != Some(id) {
            checkpoint.files.insert(path.clone(), Some(copy(id.clone()).await?));
        }
    }
    // A test begins as the default user, whomever the setup ended as.
    let anchors: Vec<(String, BlobId)> =
        state.anchors().map(|(user, of)| (user.to_owned(), of.state.clone())).collect();
    for (user, id) in anchors {
        let anchor = Some(Anchor { state: copy(id).await?, covers: 0 });
        if user == DEFAULT_USER {
            checkpoint.anchor = anchor;
        } else {
            let mut details = Details::default();
            details.of_user = Some(user);
            holder
                .journal()
                .record_with(EventBody::Checkpoint(Checkpoint { anchor, ..Checkpoint::default() }), details);
        }
    }
    holder.journal().record([EventBody::Checkpoint(checkpoint)]);
    // A suite's teardown runs even so.
    if verdict != Verdict::Passed && job.unit.role == Role::Test {
        let Failure { message, step, line, .. } = failure.unwrap_or_default();
        let place = line.map(|line| format!(" ({}:{line})", job.unit.test.file)).unwrap_or_default();
        let at = step.map(|step| format!(", at {step}")).unwrap_or_default();
        let reason = format!("the suite's setup did not pass{at}{place}: {message}");
        holder.journal().cut_short(StepEnded { verdict, ..StepEnded::failed(reason) });
    }
    Ok(())
}

/// The last attempt at the setup at `position`, which has ended. It is found by its name and judged by its log: each
/// test asks, and the batch's list of results grows with every test.
async fn end_of_setup(
    host: &Host,
    batch: &BatchId,
    position: u32,
) -> Result<(AttemptResult, ThreadState), ConversationError> {
    let store = host.store.as_ref();
    let mut thread = ThreadId::of_attempt(batch, position, 1);
    for next in (2..).map(|attempt| ThreadId::of_attempt(batch, position, attempt)) {
        if retry_while_unavailable(|| store.thread(&next)).await?.is_none() {
            break;
        }
        thread = next;
    }
    let state = ThreadState::fold(read_log(store, &thread).await?.iter().map(|record| &record.event));
    let result = match AttemptResult::of(thread.clone(), position, &state) {
        Some(result) => result,
        None => result_without_log(host, batch, &thread).await?,
    };
    Ok((result, state))
}

/// Of a setup that was stopped or could not begin. Only the batch's list has it, so each process reads that once.
async fn result_without_log(
    host: &Host,
    batch: &BatchId,
    thread: &ThreadId,
) -> Result<AttemptResult, ConversationError> {
    let mut known = host.setups_without_log.lock().await;
    if let Some(result) = known.get(thread) {
        return Ok(result.clone());
    }
    let attempts = retry_while_unavailable(|| host.store.attempts(batch, 0)).await?;
    let result = attempts.into_iter().find(|attempt| attempt.thread_id == *thread);
    let result = result.ok_or_else(|| ConversationError::BadInput("the suite's setup has no result".to_owned()))?;
    if known.len() >= MOST_SETUPS_KEPT {
        known.clear();
    }
    known.insert(thread.clone(), result.clone());
    Ok(result)
}
