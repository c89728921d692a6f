//! Gives every call of a store a `tracing` span, at debug level.

use std::time::{Duration, Instant};

use async_trait::async_trait;
use tokio::sync::watch;
use tracing::Instrument;
use troupe_protocol::{AttemptResult, BatchId, BatchSpec, BatchStatus, BlobId, PastRun, ThreadId, Usage, WorkerId};

use crate::{
    Acquired, Backlog, Blob, Claim, Job, Lease, LiveWorker, Queue, Renewal, Sequel, Store, StoreError, ThreadInfo,
};

type Result<T> = std::result::Result<T, StoreError>;

pub(crate) struct Traced<S>(S);

impl<S: Store> Traced<S> {
    pub(crate) fn new(store: S) -> Self {
        Self(store)
    }
}

/// Records only the call's name, time and success. Arguments, answers and errors may hold users' text.
async fn in_span<T>(call: &'static str, answer: impl Future<Output = Result<T>>) -> Result<T> {
    let span = tracing::debug_span!("store", call);
    if span.is_disabled() {
        return answer.await;
    }
    let started = Instant::now();
    let answer = answer.instrument(span.clone()).await;
    let duration_us = started.elapsed().as_micros() as u64;
    span.in_scope(|| tracing::debug!(duration_us, ok = answer.is_ok(), "store call ended"));
    answer
}

/// Implements [`Store`] by passing on each listed call. List provided methods too, or their defaults would run here.
macro_rules! trace_calls {
    ($($name:ident($($argument:ident: $kind:ty),*) -> $answer:ty;)*) => {
        #[async_trait]
        impl<S: Store> Store for Traced<S> {
            $(async fn $name(&self, $($argument: $kind),*) -> Result<$answer> {
                in_span(stringify!($name), self.0.$name($($argument),*)).await
            })*

            fn changes(&self) -> watch::Receiver<()> {
                self.0.changes()
            }
        }
    };
}

trace_calls! {
    submit(batch: &BatchSpec, jobs: &[Job], blobs: &[Blob]) -> ();
    append(lease: &Lease, seq: u64, events: &[String], blobs: &[Blob]) -> ();
    append_durably(lease: &Lease, seq: u64, events: &[String], blobs: &[Blob]) -> ();
    share(batch: &BatchId, blobs: &[Blob]) -> bool;
    blob(thread: &ThreadId, id: &BlobId) -> Option<Vec<u8>>;
    forget_batch(id: &BatchId, history_keys: &[String]) -> bool;
    forget_thread(thread: &ThreadId, length: u64) -> bool;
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
