//! From one attempt to the others at its test, by way of its id.

use troupe_protocol::{AttemptResult, BatchId, Event, PastRun, TestSpec, ThreadId, ThreadState, Verdict};
use troupe_store::{Store, StoreError};

use super::lineage::Lineage;
use crate::batch::unserved;

/// Where a thread stands in its batch.
#[derive(Default)]
pub(super) struct Kin {
    pub batch: Option<BatchId>,
    /// For a thread whose log does not say.
    pub test: Option<TestSpec>,
    /// Those at the same test that have ended.
    pub attempts: Vec<AttemptResult>,
    /// The attempt that follows them, if one does.
    pub open: Option<ThreadId>,
    /// That attempt waits, and no live worker can take some of the batch's tests.
    pub lacks_worker: bool,
    pub lineage: Lineage,
}

impl Kin {
    /// `needs_test` costs a reading of the whole batch.
    pub async fn read(store: &dyn Store, thread: &ThreadId, needs_test: bool) -> Result<Self, StoreError> {
        let Some((batch, unit, _)) = thread.as_attempt() else { return Ok(Self::default()) };
        if store.status(&batch).await?.is_none_or(|status| unit as usize >= status.head.units) {
            return Ok(Self::default());
        }
        let mut attempts = store.attempts(&batch, 0).await?;
        attempts.retain(|attempt| attempt.unit == unit);
        let is_open = attempts.last().is_none_or(|attempt| !attempt.last);
        let open = is_open.then(|| ThreadId::of_attempt(&batch, unit, attempts.len() as u32 + 1));
        let spec = if needs_test { store.batch(&batch).await? } else { None };
        let test = spec.and_then(|spec| Some(spec.units.into_iter().nth(unit as usize)?.test));
        let lacks_worker = is_open && unserved(store, &batch).await?.is_some();
        Ok(Self { batch: Some(batch), test, attempts, open, lacks_worker, lineage: Lineage::default() })
    }
}

/// The state of the attempt that explains a run's verdict. A run names its last attempt, but a failure may lie before
/// a retry that passed or was not judged.
pub(super) async fn telling_attempt(store: &dyn Store, run: &PastRun) -> Result<ThreadState, StoreError> {
    let mut state = state_of(store, &run.thread_id).await?;
    if matches!(run.verdict, Verdict::Flaky | Verdict::Failed)
        && let Some((batch, unit, last)) = run.thread_id.as_attempt()
    {
        for earlier in (1..last).rev() {
            if state.endings.first().is_some_and(|ending| ending.verdict == Verdict::Failed) {
                break;
            }
            state = state_of(store, &ThreadId::of_attempt(&batch, unit, earlier)).await?;
        }
    }
    Ok(state)
}

async fn state_of(store: &dyn Store, thread: &ThreadId) -> Result<ThreadState, StoreError> {
    Ok(ThreadState::fold(&Event::decode_log(&store.events(thread, 0).await?).0))
}
