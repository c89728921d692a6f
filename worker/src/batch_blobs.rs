//! Fetching the readings and the extras that were stored with a batch, each blob of them once for a process.

use std::collections::VecDeque;
use std::sync::Arc;

use parking_lot::Mutex;
use serde::de::DeserializeOwned;
use tokio::sync::OnceCell;
use troupe_language::steps::read_as_version_1;
use troupe_protocol::{BatchExtras, BlobId, FormatError, Reading, Readings, ThreadExtras, decode};
use troupe_store::{Job, Store, retry_while_unavailable};

use crate::ConversationError;
use crate::needs::{AUDIT, NAVIGATION_TIMEOUT, STRICT, TRACE};

/// Enough for the readings of about 50,000 tests, whose jobs are claimed in any order.
const MOST_BLOBS_KEPT: usize = 200;

/// Clones share what has been fetched.
#[derive(Clone, Default)]
pub(crate) struct BatchBlobs {
    readings: Arc<Cache<Readings>>,
    extras: Arc<Cache<BatchExtras>>,
}

#[derive(Default)]
struct Cache<T>(Mutex<VecDeque<(BlobId, Arc<OnceCell<T>>)>>);

impl BatchBlobs {
    /// One for each of the job's steps, and why it is skipped if it is. A batch of the first release has none stored.
    pub(crate) async fn readings(
        &self,
        store: &dyn Store,
        job: &Job,
    ) -> Result<(Vec<Reading>, Option<String>), ConversationError> {
        let (steps, position) = (&job.unit.test.steps, job.position as usize);
        if steps.is_empty() {
            return Ok((Vec::new(), Some("it has no steps".to_owned())));
        }
        let id = Readings::blob_id(&job.queue.batch, position);
        let read = || async { fetch(store, job, &id, "the reading of its steps").await.map(Option::unwrap_or_default) };
        let fetched = self.readings.entry(&id);
        let readings = fetched.get_or_try_init(read).await?;
        let of =
            |(place, step)| readings.get(position, place, step).cloned().unwrap_or_else(|| read_as_version_1(step));
        Ok((steps.iter().enumerate().map(of).collect(), readings.reason_to_skip(position).map(str::to_owned)))
    }

    /// The needs of the job's queue say whether it must have any.
    pub(crate) async fn extras(&self, store: &dyn Store, job: &Job) -> Result<ThreadExtras, ConversationError> {
        let has_some = job.queue.needs.iter().any(|need| [STRICT, AUDIT, NAVIGATION_TIMEOUT, TRACE].contains(&&**need));
        let (id, what) = (BatchExtras::blob_id(&job.queue.batch), "what its batch was submitted with");
        let missing = || ConversationError::BadInput(format!("{what} is missing from the store"));
        let read = || async {
            fetch(store, job, &id, what).await?.or_else(|| (!has_some).then(BatchExtras::default)).ok_or_else(missing)
        };
        Ok(self.extras.entry(&id).get_or_try_init(read).await?.of_unit(job.position))
    }
}

/// `what` names the blob in an error.
async fn fetch<T: DeserializeOwned>(
    store: &dyn Store,
    job: &Job,
    id: &BlobId,
    what: &str,
) -> Result<Option<T>, ConversationError> {
    let bytes = retry_while_unavailable(|| store.blob(&job.thread, id)).await?;
    let unreadable = |cause: FormatError| ConversationError::BadInput(format!("{what} {cause}"));
    bytes.map(|bytes| decode(&String::from_utf8_lossy(&bytes)).map_err(unreadable)).transpose()
}

impl<T> Cache<T> {
    fn entry(&self, id: &BlobId) -> Arc<OnceCell<T>> {
        let mut kept = self.0.lock();
        if let Some((_, fetched)) = kept.iter().find(|(own, _)| own == id) {
            return fetched.clone();
        }
        let fetched = Arc::<OnceCell<T>>::default();
        kept.push_front((id.clone(), fetched.clone()));
        kept.truncate(MOST_BLOBS_KEPT);
        fetched
    }
}
