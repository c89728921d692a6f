//! Whether a thread moves, and if not, why not.

use troupe_protocol::{Status, ThreadId};
use troupe_store::{Store, StoreError};

use crate::batch::unserved_thread;

/// A saved report knows none of it.
#[derive(Default)]
pub(super) struct Motion {
    pub is_held: bool,
    pub is_queued: bool,
    pub is_paused: bool,
    /// What a worker must have to take it, where none has.
    pub unserved: Option<Vec<String>>,
}

impl Motion {
    pub async fn read(store: &dyn Store, thread: &ThreadId) -> Result<Self, StoreError> {
        let (is_paused, info) = (store.paused().await?.contains(thread), store.thread(thread).await?);
        let unserved = match &info {
            Some(info) if !is_paused => unserved_thread(store, thread, info).await?,
            _ => None,
        };
        let (is_held, is_queued) = info.map(|info| (info.holder.is_some(), info.has_job)).unwrap_or_default();
        Ok(Self { is_held, is_queued, is_paused, unserved })
    }

    /// It may change with no button pressed on its page.
    pub fn is_live(&self) -> bool {
        self.is_held || self.is_queued || self.is_paused
    }

    /// None for a thread with nothing left to do.
    pub fn word(&self, status: Status) -> Option<&'static str> {
        Some(match self {
            _ if !matches!(status, Status::Queued | Status::Running) => return None,
            Self { is_paused: true, is_held: true, .. } => "pausing",
            Self { is_paused: true, .. } => "paused",
            Self { is_held: true, .. } => "running",
            Self { unserved: Some(_), .. } => "waiting",
            Self { is_queued: true, .. } => "queued",
            _ if status == Status::Running => "interrupted",
            _ => return None,
        })
    }
}
