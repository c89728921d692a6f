//! The live workers beside what waits for them, counted once for the scheduler, the metrics and the dashboard.

use troupe_protocol::BatchId;
use troupe_store::{Backlog, LiveWorker, Queue, Store, StoreError};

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

/// What some of the batch's tests need, if no live worker has it.
pub async fn unserved(store: &dyn Store, batch: &BatchId) -> Result<Option<Vec<String>>, StoreError> {
    let (queues, workers) = (store.queues().await?, store.workers().await?);
    let mut own = queues.into_iter().filter(|queue| queue.batch == *batch);
    Ok(own.find(|queue| !is_served(queue, &workers)).map(|queue| queue.needs))
}
