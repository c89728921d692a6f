//! What is happening to the tests and threads that have not ended.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use troupe_protocol::{BatchId, ThreadId};
use troupe_store::{Queue, Store, StoreError, ThreadInfo};
use troupe_worker::ConversationError;
use troupe_worker::detached::{THREADS_QUEUE, needs_of};

use super::fleet::{Fleet, unserved};

/// Of one batch.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Activity {
    /// The attempts that workers hold, as they told within the last second.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub running: Vec<ThreadId>,
    /// The batch is not done until these attempts are resumed or stopped.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub paused: Vec<ThreadId>,
    /// Nothing else of the batch can run until then.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub only_paused: bool,
}

impl Activity {
    pub async fn read(store: &dyn Store, batch: &BatchId) -> Result<Self, StoreError> {
        let (paused, workers) = (store.paused().await?, store.workers().await?);
        // SQL counts every job for the backlog.
        let needs_backlog = paused.iter().any(|thread| is_attempt_of(thread, batch));
        let backlog = if needs_backlog { store.backlog().await? } else { Vec::new() };
        Ok(Self::among(&Fleet { workers, backlog }, &paused, batch))
    }

    /// `paused` are all that the store has.
    pub(crate) fn among(fleet: &Fleet, paused: &[ThreadId], batch: &BatchId) -> Self {
        let is_own = |thread: &&ThreadId| is_attempt_of(thread, batch);
        let paused: Vec<ThreadId> = paused.iter().filter(is_own).cloned().collect();
        let held = fleet.workers.iter().flat_map(|worker| &worker.threads).filter(is_own);
        let running: Vec<ThreadId> = held.filter(|thread| !paused.contains(thread)).cloned().collect();
        let has_queued = fleet.backlog.iter().any(|entry| entry.queue.batch == *batch && entry.waiting > 0);
        Self { only_paused: !paused.is_empty() && running.is_empty() && !has_queued, running, paused }
    }
}

fn is_attempt_of(thread: &ThreadId, batch: &BatchId) -> bool {
    thread.as_attempt().is_some_and(|(own, ..)| own == *batch)
}

/// What a worker must have to take `thread`, if it is queued and no live worker can.
pub(crate) async fn unserved_thread(
    store: &dyn Store,
    thread: &ThreadId,
    info: &ThreadInfo,
) -> Result<Option<Vec<String>>, StoreError> {
    if !info.has_job || info.holder.is_some() {
        return Ok(None);
    }
    let workers = store.workers().await?;
    let is_served = |queue: &Queue| workers.iter().any(|worker| worker.serves(queue));
    let batch = thread.as_attempt().map(|(batch, ..)| batch);
    match (needs_of(store, thread, &workers).await, batch) {
        (Ok(Some(needs)), batch) => {
            let queue = batch.or_else(|| THREADS_QUEUE.parse().ok()).map(|batch| Queue::new(batch, needs));
            Ok(queue.filter(|queue| !is_served(queue)).map(|queue| queue.needs))
        }
        // Before an attempt has begun, only its batch's queues tell what it needs.
        (Ok(None), Some(batch)) => {
            let moves = store.queues().await?.iter().any(|queue| queue.batch == batch && is_served(queue));
            if moves { Ok(None) } else { unserved(store, &batch).await }
        }
        (Err(ConversationError::Store(error)), _) => Err(error),
        _ => Ok(None),
    }
}
