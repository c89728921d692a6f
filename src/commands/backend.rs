//! Where a command finds batches and threads: in the store, or through the server that `--server` names.

use std::sync::Arc;

use troupe::api::{BatchProgress, Remote, ThreadProgress, Token};
use troupe::batch::{self, Activity, Follower, Source};
use troupe::protocol::{BatchId, BatchSpec, WorkerId};
use troupe::store::{Store, printable_url};
use troupe::{ConversationError, Host, ThreadId};
use url::Url;

use super::output::shell_word;
use super::reports::Reports;
use super::store_url::StoreUrl;
use crate::cli::{Fault, ReportFlags};

pub struct Address<'a> {
    pub store: &'a StoreUrl,
    pub server: Option<Url>,
}

pub enum Backend {
    Store(Box<Host>),
    Server(Remote),
}

impl Address<'_> {
    pub async fn open(&self) -> Result<Backend, Fault> {
        Ok(match &self.server {
            Some(url) => Backend::Server(Remote::new(url.clone(), Token::from_env())?),
            None => Backend::of(&Host::new(self.store.open().await?)),
        })
    }

    /// The commands that they suggest go the same way.
    pub fn reports<'a>(&self, flags: &'a ReportFlags) -> Result<Reports<'a>, Fault> {
        let mut reports = Reports::checked(flags, self.store)?;
        if let Some(url) = &self.server {
            reports.store_flag = format!(" --server {}", shell_word(printable_url(url.as_str().trim_end_matches('/'))));
        }
        Ok(reports)
    }
}

impl Backend {
    pub fn of(host: &Host) -> Self {
        Self::Store(Box::new(host.clone()))
    }

    pub async fn batch(&self, id: &BatchId) -> Result<BatchSpec, Fault> {
        match self {
            Self::Store(host) => find_batch(host.store.as_ref(), id).await,
            Self::Server(remote) => Ok(remote.spec(id).await?),
        }
    }

    pub fn follower(&self, batch: BatchSpec) -> Follower {
        match self {
            Self::Store(host) => Follower::new(host.store.clone(), batch),
            Self::Server(remote) => Follower::through(Arc::new(remote.clone()), batch),
        }
    }

    pub async fn progress(&self, id: &BatchId) -> Result<BatchProgress, Fault> {
        match self {
            Self::Store(host) => BatchProgress::read(host.store.as_ref(), id).await?.ok_or_else(|| no_batch(id)),
            Self::Server(remote) => Ok(remote.progress(id).await?),
        }
    }

    pub async fn activity(&self, id: &BatchId) -> Result<Activity, Fault> {
        Ok(match self {
            Self::Store(host) => Activity::read(host.store.as_ref(), id).await?,
            Self::Server(remote) => remote.activity(id).await?,
        })
    }

    pub async fn thread_progress(&self, thread: &ThreadId) -> Result<ThreadProgress, Fault> {
        Ok(match self {
            Self::Store(host) => ThreadProgress::read(host.store.as_ref(), thread).await?,
            Self::Server(remote) => remote.thread_progress(thread).await?,
        })
    }

    /// A batch that is done stays as it is.
    pub async fn cancel(&self, id: &BatchId) -> Result<(), Fault> {
        match self {
            Self::Store(_) if self.progress(id).await?.status.done => Ok(()),
            Self::Store(host) => Ok(batch::cancel(host, id).await?),
            Self::Server(remote) => Ok(remote.cancel(id).await.map(drop)?),
        }
    }

    /// As stored.
    pub async fn events(&self, thread: &ThreadId) -> Result<Vec<String>, Fault> {
        match self {
            Self::Store(host) => Ok(Source::events(&host.store, thread)
                .await?
                .ok_or_else(|| ConversationError::NotFound(thread.clone()))?),
            Self::Server(remote) => Ok(remote.log(thread).await?),
        }
    }

    pub async fn holder(&self, thread: &ThreadId) -> Result<Option<WorkerId>, Fault> {
        match self {
            Self::Store(host) => Ok(host.store.thread(thread).await?.and_then(|info| info.holder)),
            Self::Server(remote) => Ok(remote.holder(thread).await?),
        }
    }
}

fn no_batch(id: &BatchId) -> Fault {
    Fault::bad_input(format!("there is no batch {id} in this store"))
}

pub async fn find_batch(store: &dyn Store, id: &BatchId) -> Result<BatchSpec, Fault> {
    store.batch(id).await?.ok_or_else(|| no_batch(id))
}
