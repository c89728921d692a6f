//! The live workers beside what waits for them, counted once for the scheduler, the metrics and the dashboard.

use std::collections::BTreeSet;

use troupe_protocol::{BatchId, ThreadId};
use troupe_store::{Backlog, LiveWorker, Queue, Store, StoreError};
use troupe_worker::needs::needed_secret;

pub(crate) struct Fleet {
    pub workers: Vec<LiveWorker>,
    pub backlog: Vec<Backlog>,
}

impl Fleet {
    pub async fn read(store: &dyn Store) -> Result<Self, StoreError> {
        Ok(Self { backlog: store.backlog().await?, workers: store.workers().await? })
    }

    pub fn busy(&self) -> usize {
        self.workers.iter().map(|worker| worker.threads.len()).sum()
    }

    pub fn slots(&self) -> usize {
        self.workers.iter().map(|worker| worker.slots).sum()
    }

    pub fn waiting(&self) -> usize {
        self.backlog.iter().map(|entry| entry.waiting).sum()
    }

    pub fn serves(&self, entry: &Backlog) -> bool {
        is_served(&entry.queue, &self.workers)
    }
}

fn is_served(queue: &Queue, workers: &[LiveWorker]) -> bool {
    workers.iter().any(|worker| worker.serves(queue))
}

/// What the batch's tests need, of those that no live worker can take. Of their secrets it lists only the missing ones.
pub async fn unserved(store: &dyn Store, batch: &BatchId) -> Result<Option<Vec<String>>, StoreError> {
    let (mut queues, workers) = (store.queues().await?, store.workers().await?);
    queues.retain(|queue| queue.batch == *batch && !is_served(queue, &workers));
    // A queue also stands for its tests that a draining worker is finishing or that are paused, which need no worker.
    let is_own = |thread: &ThreadId| thread.batch().as_ref() == Some(batch);
    let is_draining = workers.iter().any(|worker| worker.draining && worker.threads.iter().any(is_own));
    if !queues.is_empty() && (is_draining || store.paused().await?.iter().any(is_own)) {
        let backlog = store.backlog().await?;
        queues.retain(|queue| backlog.iter().any(|entry| entry.queue == *queue && entry.waiting > 0));
    }
    let needs: BTreeSet<&String> = queues.iter().flat_map(|queue| to_report(queue, &workers)).collect();
    Ok((!queues.is_empty()).then(|| needs.into_iter().cloned().collect()))
}

/// The queue's needs, less the secrets of the worker that comes nearest to serving it.
fn to_report<'a>(queue: &'a Queue, workers: &[LiveWorker]) -> impl Iterator<Item = &'a String> {
    let bare = Queue::new(queue.batch.clone(), []);
    let lacks = |worker: &&LiveWorker| queue.needs.iter().filter(|need| !worker.offers.contains(need)).count();
    let nearest = workers.iter().filter(|worker| worker.serves(&bare)).min_by_key(lacks);
    let is_at_hand = move |need: &String| nearest.is_some_and(|worker| worker.offers.contains(need));
    queue.needs.iter().filter(move |need| needed_secret(need).is_none() || !is_at_hand(need))
}
