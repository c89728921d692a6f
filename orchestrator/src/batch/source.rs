//! Reading batches and threads in the same way from a store and through a server.

use std::sync::Arc;

use async_trait::async_trait;
use tokio::sync::watch;
use troupe_protocol::{AttemptResult, BatchId, BatchSpec, BlobId, PastRun, ThreadId};
use troupe_store::{Store, StoreError};

use super::activity::Activity;
use super::fleet::unserved;
use super::standing::{Standing, standing};

/// Where batches and threads are read from: a store, or a server in front of one.
#[async_trait]
pub trait Source: Send + Sync {
    async fn batch(&self, id: &BatchId) -> Result<Option<BatchSpec>, StoreError>;

    /// See [`Store::attempts`].
    async fn attempts(&self, id: &BatchId, skip: usize) -> Result<Vec<AttemptResult>, StoreError>;

    /// See [`unserved`].
    async fn unserved(&self, id: &BatchId) -> Result<Option<Vec<String>>, StoreError>;

    /// See [`standing`]. A source that cannot tell takes every batch for open.
    async fn standing(&self, _id: &BatchId) -> Result<Standing, StoreError> {
        Ok(Standing::Open)
    }

    /// A source that cannot tell knows of none.
    async fn activity(&self, _id: &BatchId) -> Result<Activity, StoreError> {
        Ok(Activity::default())
    }

    /// As stored; none for an unknown thread.
    async fn events(&self, thread: &ThreadId) -> Result<Option<Vec<String>>, StoreError>;

    async fn blob(&self, thread: &ThreadId, id: &BlobId) -> Result<Option<Vec<u8>>, StoreError>;

    /// See [`Store::history`]. Empty where no store is at hand.
    async fn history(&self, _keys: &[String], _limit: usize) -> Result<Vec<Vec<PastRun>>, StoreError> {
        Ok(Vec::new())
    }

    /// None where it must be polled.
    fn changes(&self) -> Option<watch::Receiver<()>>;
}

#[async_trait]
impl Source for Arc<dyn Store> {
    async fn batch(&self, id: &BatchId) -> Result<Option<BatchSpec>, StoreError> {
        self.as_ref().batch(id).await
    }

    async fn attempts(&self, id: &BatchId, skip: usize) -> Result<Vec<AttemptResult>, StoreError> {
        self.as_ref().attempts(id, skip).await
    }

    async fn unserved(&self, id: &BatchId) -> Result<Option<Vec<String>>, StoreError> {
        unserved(self.as_ref(), id).await
    }

    async fn standing(&self, id: &BatchId) -> Result<Standing, StoreError> {
        standing(self.as_ref(), id).await
    }

    async fn activity(&self, id: &BatchId) -> Result<Activity, StoreError> {
        Activity::read(self.as_ref(), id).await
    }

    async fn events(&self, thread: &ThreadId) -> Result<Option<Vec<String>>, StoreError> {
        let known = self.as_ref().thread(thread).await?.is_some();
        Ok(if known { Some(self.as_ref().events(thread, 0).await?) } else { None })
    }

    async fn blob(&self, thread: &ThreadId, id: &BlobId) -> Result<Option<Vec<u8>>, StoreError> {
        self.as_ref().blob(thread, id).await
    }

    async fn history(&self, keys: &[String], limit: usize) -> Result<Vec<Vec<PastRun>>, StoreError> {
        self.as_ref().history(keys, limit).await
    }

    fn changes(&self) -> Option<watch::Receiver<()>> {
        Some(self.as_ref().changes())
    }
}
