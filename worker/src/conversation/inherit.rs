//! What an attempt starts with: its batch's files, and what its suite's setup left.

use troupe_protocol::{Anchor, AttemptResult, Checkpoint, EventBody, Failure, Role, StepEnded, ThreadState, Verdict};
use troupe_store::{Job, patiently};

use super::{Conversation, ConversationError, read_log};

impl Conversation {
    /// Starts with the batch's files, and from where the suite's setup ended; or ends as the setup did.
    pub(super) async fn inherit(&self, job: &Job) -> Result<(), ConversationError> {
        // The store finds their contents with the batch, so no attempt needs a copy.
        let files = job.unit.files.iter().map(|(path, id)| (path.clone(), Some(id.clone()))).collect();
        let mut checkpoint = Checkpoint { files, ..Checkpoint::default() };
        let Some(position) = job.unit.setup else {
            self.journal.record((!checkpoint.files.is_empty()).then_some(EventBody::Checkpoint(checkpoint)));
            return Ok(());
        };
        let store = self.host.store.as_ref();
        let attempts = self.control.clock.paused(patiently(|| store.attempts(&job.queue.batch, 0))).await?;
        let setup = attempts.into_iter().find(|attempt| attempt.unit == position && attempt.last);
        let AttemptResult { thread_id, verdict, failure, .. } =
            setup.ok_or_else(|| ConversationError::BadInput("the suite's setup has no result".to_owned()))?;
        let state = ThreadState::fold(&self.control.clock.paused(read_log(store, &thread_id)).await?);
        checkpoint.remembered = state.remembered.clone();
        let anchor = state.restore.anchor.iter().map(|anchor| (None, &anchor.state));
        let left = state.files.iter().filter(|(path, id)| job.unit.files.get(*path) != Some(id));
        for (path, id) in anchor.chain(left.map(|(path, id)| (Some(path), id))) {
            let bytes = self.control.clock.paused(patiently(|| store.blob(&thread_id, id))).await?;
            let blob = self.journal.attach(bytes.ok_or_else(|| {
                ConversationError::BadInput("what the suite's setup left is missing from the store".to_owned())
            })?);
            match path {
                Some(path) => drop(checkpoint.files.insert(path.clone(), Some(blob))),
                None => checkpoint.anchor = Some(Anchor { state: blob, covers: 0 }),
            }
        }
        self.journal.record([EventBody::Checkpoint(checkpoint)]);
        // A suite's teardown runs even so.
        if verdict != Verdict::Passed && job.unit.role == Role::Test {
            let Failure { message, step, line, .. } = failure.unwrap_or_default();
            let place = line.map(|line| format!(" ({}:{line})", job.unit.test.file)).unwrap_or_default();
            let reason = format!("the suite's setup did not pass, at {}{place}: {message}", step.unwrap_or_default());
            self.journal.cut_short(StepEnded { verdict, ..StepEnded::failed(reason) });
        }
        Ok(())
    }
}
