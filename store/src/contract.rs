//! What every store does. `tests/conformance` holds each of them to it.

use std::time::Duration;

use async_trait::async_trait;
use serde::{Deserialize, Serialize};
use tokio::sync::watch;
use troupe_protocol::{
    AttemptResult, BatchId, BatchSpec, BatchStatus, BlobId, LeaseToken, PastRun, ThreadId, Usage, Verdict, WorkerId,
};

use crate::{Job, Queue, StoreError};

type Result<T> = std::result::Result<T, StoreError>;

/// The right to append to a thread. It is good until it is released or, once expired, taken by another.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lease {
    pub thread: ThreadId,
    pub token: LeaseToken,
}

#[derive(Debug)]
pub struct Claim {
    pub lease: Lease,
    /// None for a thread of its own, or one whose attempt has finished.
    pub job: Option<Job>,
    /// The last holder did not let go: it died or froze.
    pub taken_over: bool,
    /// Its batch was cancelled.
    pub cancelled: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Holder {
    pub worker: WorkerId,
    /// On the store's clock. It moves on for as long as the holder lives.
    pub expires_at_ms: i64,
}

#[derive(Debug)]
pub enum Acquired {
    Claim(Box<Claim>),
    Held(Holder),
    /// Its job needs a lock that another thread holds, or waits at a gate.
    Blocked,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Renewal {
    Renewed,
    /// Renewed, and someone asked for the thread to be stopped.
    StopRequested,
    Lost,
}

#[derive(Debug)]
pub struct ThreadInfo {
    /// It is in a queue, or held by a worker that took it from one.
    pub has_job: bool,
    /// None once the lease has expired.
    pub holder: Option<WorkerId>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Blob {
    pub id: BlobId,
    pub bytes: Vec<u8>,
}

impl Blob {
    pub fn new(bytes: Vec<u8>) -> Self {
        Self { id: BlobId::of(&bytes), bytes }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LiveWorker {
    pub id: WorkerId,
    /// What it has of the things that a [`Queue`] may need.
    pub offers: Vec<String>,
    /// It takes no other batch's tests.
    pub only: Option<BatchId>,
    /// How many tests it can run at once.
    pub slots: usize,
    pub threads: Vec<ThreadId>,
    /// It finishes what it holds, and takes no more.
    pub draining: bool,
}

/// What a queue holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Backlog {
    pub queue: Queue,
    /// Jobs that nobody holds and that wait at no gate.
    pub waiting: usize,
    /// The lowest rank among those.
    pub first_rank: Option<i64>,
}

/// What follows an attempt.
#[derive(Clone, Debug)]
pub enum Sequel {
    Attempt(Box<Job>),
    /// The test has its verdict, which is counted and, unless it was cancelled, kept in the history under this key.
    Verdict(String, PastRun),
    /// It was a setup's or a teardown's last.
    Nothing,
}

impl Sequel {
    pub(crate) fn job(&self) -> Option<&Job> {
        if let Self::Attempt(job) = self { Some(job) } else { None }
    }

    /// Whether `attempt`, which it follows, leaves a setup or a teardown broken.
    pub(crate) fn ends_broken_hook(&self, attempt: &AttemptResult) -> bool {
        matches!((self, attempt.verdict), (Self::Nothing, Verdict::Failed | Verdict::Error))
    }
}

/// The name of their count, beside those of a batch's verdicts.
pub(crate) const BROKEN_HOOKS: &str = "broken_hooks";

/// The runs of a test that a store keeps.
pub const HISTORY_LENGTH: usize = 30;

impl LiveWorker {
    pub fn serves(&self, queue: &Queue) -> bool {
        !self.draining
            && self.only.as_ref().is_none_or(|batch| *batch == queue.batch)
            && queue.needs.iter().all(|need| self.offers.contains(need))
    }
}

/// Each call is atomic, and safe to repeat when its outcome is unknown.
#[async_trait]
pub trait Store: Send + Sync {
    /// Does nothing if the batch is there already. Its `blobs` are stored once, for all its attempts to read.
    async fn submit(&self, batch: &BatchSpec, jobs: &[Job], blobs: &[Blob]) -> Result<()>;

    async fn batch(&self, id: &BatchId) -> Result<Option<BatchSpec>>;

    async fn status(&self, id: &BatchId) -> Result<Option<BatchStatus>>;

    /// The newest first, from the one after `after`.
    async fn batches(&self, after: Option<&BatchId>, limit: usize) -> Result<Vec<BatchStatus>>;

    /// Marks the batch, so that its claims say so, asks the holders of its threads to stop, and ends their pauses.
    async fn cancel(&self, id: &BatchId) -> Result<()>;

    /// For each key, up to `limit` runs, the latest first.
    async fn history(&self, keys: &[String], limit: usize) -> Result<Vec<Vec<PastRun>>>;

    /// Removes a batch that has no job left, with its blobs, its account and its runs under `history_keys`; not its threads.
    async fn forget_batch(&self, id: &BatchId, history_keys: &[String]) -> Result<bool>;

    /// Removes a thread and its blobs, unless it has a holder or a job, or no longer has `length` events.
    async fn forget_thread(&self, thread: &ThreadId, length: u64) -> Result<bool>;

    /// The threads that were ever acquired by name, and so may belong to no batch.
    async fn named_threads(&self) -> Result<Vec<ThreadId>>;

    /// An entry for each queue, but none for a batch of which the store has lost every job that could run.
    async fn backlog(&self) -> Result<Vec<Backlog>>;

    /// Frees a thread that has no job, and queues it for a worker to go on with. It stays queued until `dequeue`.
    async fn enqueue(&self, lease: &Lease, queue: &Queue, rank: i64) -> Result<()>;

    /// Frees a thread that has no job, and takes it out of its queue if it is in one.
    async fn dequeue(&self, lease: &Lease) -> Result<()>;

    /// The batch's finished attempts in the order in which they finished, less the first `skip`.
    async fn attempts(&self, id: &BatchId, skip: usize) -> Result<Vec<AttemptResult>>;

    /// The queues that have unfinished jobs, claimed or not.
    async fn queues(&self) -> Result<Vec<Queue>>;

    /// Returns the jobs of expired leases to their queues, then claims from `queues` the lowest rank whose locks
    /// are free.
    async fn claim(&self, worker: &WorkerId, queues: &[Queue], ttl: Duration) -> Result<Option<Claim>>;

    /// As [`Store::claim`], up to `most` times. It may give fewer than there are, but at least one of them.
    async fn claim_many(&self, worker: &WorkerId, queues: &[Queue], ttl: Duration, most: usize) -> Result<Vec<Claim>> {
        Ok(if most == 0 { Vec::new() } else { self.claim(worker, queues, ttl).await?.into_iter().collect() })
    }

    /// Claims one thread by name, and creates it if it is new. The caller makes the lease, so that a repeated call
    /// does not find the thread held by the first.
    async fn acquire(&self, lease: &Lease, worker: &WorkerId, ttl: Duration) -> Result<Acquired>;

    async fn renew(&self, leases: &[Lease], ttl: Duration) -> Result<Vec<Renewal>>;

    /// Frees the thread and its locks, and returns its job to the queue. A stale lease frees nothing.
    async fn release(&self, lease: &Lease) -> Result<()>;

    /// Frees the thread and its locks, records the attempt and its sequel. A stale lease changes nothing, so each
    /// attempt is recorded once.
    async fn finish(&self, lease: &Lease, attempt: &AttemptResult, sequel: &Sequel) -> Result<()>;

    /// Adds encoded `events`, the first at position `seq`, with the blobs that they name. Events that this holder
    /// has already stored at those positions are passed over.
    async fn append(&self, lease: &Lease, seq: u64, events: &[String], blobs: &[Blob]) -> Result<()>;

    /// As [`Store::append`], and returns only when a failover would keep the events.
    async fn append_durably(&self, lease: &Lease, seq: u64, events: &[String], blobs: &[Blob]) -> Result<()> {
        self.append(lease, seq, events, blobs).await
    }

    /// Keeps `blobs` with the batch, once for all its attempts. Only the holder of one of its jobs calls it. Returns
    /// false if this store cannot, and each thread must keep its own.
    async fn share(&self, _batch: &BatchId, _blobs: &[Blob]) -> Result<bool> {
        Ok(false)
    }

    /// The encoded events from position `from` on.
    async fn events(&self, thread: &ThreadId, from: u64) -> Result<Vec<String>>;

    /// One of the thread's own, or of the batch that it is an attempt of.
    async fn blob(&self, thread: &ThreadId, id: &BlobId) -> Result<Option<Vec<u8>>>;

    /// None for a thread that has no events, no job and no holder.
    async fn thread(&self, thread: &ThreadId) -> Result<Option<ThreadInfo>>;

    /// Tells the present holder, at its next renewal.
    async fn request_stop(&self, thread: &ThreadId) -> Result<()>;

    /// Keeps every claim from the thread, though it can still be acquired by name. The pause lasts until `unpause`,
    /// `finish`, `enqueue` or `dequeue`. Returns false, and does nothing, for a job that waits at a gate.
    async fn pause(&self, _thread: &ThreadId) -> Result<bool> {
        Err(StoreError::Failed("it cannot pause a thread".to_owned()))
    }

    /// A thread that has a job can be claimed again.
    async fn unpause(&self, _thread: &ThreadId) -> Result<()> {
        Ok(())
    }

    /// A holder that finds its thread among them lets go of it.
    async fn paused(&self) -> Result<Vec<ThreadId>> {
        Ok(Vec::new())
    }

    /// Lists `worker` as live for `ttl`, and returns whether it has been asked to drain.
    async fn announce(&self, worker: &LiveWorker, ttl: Duration) -> Result<bool>;

    /// Returns whether there is such a live worker.
    async fn request_drain(&self, worker: &WorkerId) -> Result<bool>;

    async fn workers(&self) -> Result<Vec<LiveWorker>>;

    /// Sets what the model call named `call` costs `account`, and returns the account's total.
    async fn charge(&self, account: &str, call: &str, usage: Usage) -> Result<Usage>;

    /// Changes when a job may have become claimable or an attempt has finished, in any process. A hint only: leases
    /// expire without it.
    fn changes(&self) -> watch::Receiver<()>;

    /// Settings of the server under which Troupe cannot keep its promises.
    async fn warnings(&self) -> Result<Vec<String>>;
}
