//! A store whose large blobs lie elsewhere. In place of each it keeps a pointer, which is written and removed under the
//! same lease and in the same step as the blob would have been.

use std::borrow::Cow;
use std::time::Duration;

use async_trait::async_trait;
use futures::{StreamExt, stream};
use tokio::sync::watch;
use troupe_protocol::{AttemptResult, BatchId, BatchSpec, BatchStatus, BlobId, PastRun, ThreadId, Usage, WorkerId};

use super::Objects;
use crate::{
    Acquired, Backlog, Blob, Claim, Job, Lease, LiveWorker, Queue, Renewal, Sequel, Store, StoreError, ThreadInfo,
};

type Result<T> = std::result::Result<T, StoreError>;

/// Followed by the object's name.
const POINTER: &str = "troupe blob 1 at ";
/// Most saved browser states are smaller, and a step should not wait for S3 to take one.
const LARGEST_INLINE: usize = 2048;
const UPLOADS_AT_ONCE: usize = 8;

pub(crate) struct WithBlobs {
    store: Box<dyn Store>,
    /// With none, new blobs stay in the store, and a pointer is an error.
    objects: Option<Objects>,
}

impl WithBlobs {
    pub(crate) fn new(store: Box<dyn Store>, objects: Option<Objects>) -> Self {
        Self { store, objects }
    }

    /// Returns what the store is to keep of them.
    async fn put_away<'a>(&self, owner: impl FnOnce() -> String, blobs: &'a [Blob]) -> Cow<'a, [Blob]> {
        let Some(objects) = &self.objects else { return blobs.into() };
        let owner = owner();
        let put = async |Blob { id, bytes }: Blob| {
            // One that is not named by its hash could not be checked when it came back.
            if bytes.len() <= LARGEST_INLINE || BlobId::of(&bytes) != id {
                return Blob { id, bytes };
            }
            let name = format!("{owner}/{id}");
            match objects.put(&name, bytes.clone()).await {
                Ok(()) => Blob { id, bytes: format!("{POINTER}{name}").into_bytes() },
                Err(error) => {
                    tracing::warn!("{error}; keeping this blob in the store");
                    Blob { id, bytes }
                }
            }
        };
        let uploads: Vec<_> = blobs.iter().cloned().map(put).collect();
        Cow::Owned(stream::iter(uploads).buffered(UPLOADS_AT_ONCE).collect().await)
    }

    async fn remove(&self, forgotten: bool, owner: String) -> Result<bool> {
        match self.objects.as_ref().filter(|_| forgotten) {
            Some(objects) => objects.remove_all(&owner).await.map(|()| true),
            None => Ok(forgotten),
        }
    }
}

fn of_thread(thread: &ThreadId) -> String {
    format!("threads/{thread}")
}

fn of_batch(batch: &BatchId) -> String {
    format!("batches/{batch}")
}

/// Implements [`Store`] with these methods, and passes on the calls that are listed after them.
macro_rules! store {
    ({ $($own:tt)* } $($name:ident($($argument:ident: $kind:ty),*) -> $answer:ty;)*) => {
        #[async_trait]
        impl Store for WithBlobs {
            $($own)*
            $(async fn $name(&self, $($argument: $kind),*) -> Result<$answer> {
                self.store.$name($($argument),*).await
            })*
        }
    };
}

store! {
    {
        async fn submit(&self, batch: &BatchSpec, jobs: &[Job], blobs: &[Blob]) -> Result<()> {
            self.store.submit(batch, jobs, &self.put_away(|| of_batch(&batch.id), blobs).await).await
        }

        async fn append(&self, lease: &Lease, seq: u64, events: &[String], blobs: &[Blob]) -> Result<()> {
            self.store.append(lease, seq, events, &self.put_away(|| of_thread(&lease.thread), blobs).await).await
        }

        async fn append_durably(&self, lease: &Lease, seq: u64, events: &[String], blobs: &[Blob]) -> Result<()> {
            let blobs = self.put_away(|| of_thread(&lease.thread), blobs).await;
            self.store.append_durably(lease, seq, events, &blobs).await
        }

        async fn share(&self, batch: &BatchId, blobs: &[Blob]) -> Result<bool> {
            self.store.share(batch, &self.put_away(|| of_batch(batch), blobs).await).await
        }

        async fn blob(&self, thread: &ThreadId, id: &BlobId) -> Result<Option<Vec<u8>>> {
            let Some(kept) = self.store.blob(thread, id).await? else { return Ok(None) };
            // A user's file may begin as a pointer does, but then it has the hash that it is named by.
            let Some(name) = kept.strip_prefix(POINTER.as_bytes()).filter(|_| BlobId::of(&kept) != *id) else {
                return Ok(Some(kept));
            };
            let Some(objects) = &self.objects else {
                return Err(StoreError::Failed(format!("the blobs of thread {thread} are kept outside it: pass --blobs")));
            };
            Ok(objects.get(&String::from_utf8_lossy(name)).await?.filter(|bytes| BlobId::of(bytes) == *id))
        }

        async fn forget_batch(&self, id: &BatchId, history_keys: &[String]) -> Result<bool> {
            self.remove(self.store.forget_batch(id, history_keys).await?, of_batch(id)).await
        }

        async fn forget_thread(&self, thread: &ThreadId, length: u64) -> Result<bool> {
            self.remove(self.store.forget_thread(thread, length).await?, of_thread(thread)).await
        }

        fn changes(&self) -> watch::Receiver<()> {
            self.store.changes()
        }
    }

    batch(id: &BatchId) -> Option<BatchSpec>;
    status(id: &BatchId) -> Option<BatchStatus>;
    batches(after: Option<&BatchId>, limit: usize) -> Vec<BatchStatus>;
    cancel(id: &BatchId) -> ();
    history(keys: &[String], limit: usize) -> Vec<Vec<PastRun>>;
    named_threads() -> Vec<ThreadId>;
    backlog() -> Vec<Backlog>;
    enqueue(lease: &Lease, queue: &Queue, rank: i64) -> ();
    dequeue(lease: &Lease) -> ();
    attempts(id: &BatchId, skip: usize) -> Vec<AttemptResult>;
    queues() -> Vec<Queue>;
    claim(worker: &WorkerId, queues: &[Queue], ttl: Duration) -> Option<Claim>;
    claim_many(worker: &WorkerId, queues: &[Queue], ttl: Duration, most: usize) -> Vec<Claim>;
    acquire(lease: &Lease, worker: &WorkerId, ttl: Duration) -> Acquired;
    renew(leases: &[Lease], ttl: Duration) -> Vec<Renewal>;
    release(lease: &Lease) -> ();
    finish(lease: &Lease, attempt: &AttemptResult, sequel: &Sequel) -> ();
    events(thread: &ThreadId, from: u64) -> Vec<String>;
    thread(thread: &ThreadId) -> Option<ThreadInfo>;
    request_stop(thread: &ThreadId) -> ();
    pause(thread: &ThreadId) -> bool;
    unpause(thread: &ThreadId) -> ();
    paused() -> Vec<ThreadId>;
    announce(worker: &LiveWorker, ttl: Duration) -> bool;
    request_drain(worker: &WorkerId) -> bool;
    workers() -> Vec<LiveWorker>;
    charge(account: &str, call: &str, usage: Usage) -> Usage;
    warnings() -> Vec<String>;
}
