//! Running a batch that nobody will resume: to its end, or until it is stopped and the rest is cancelled.

use std::time::Duration;

use tokio::time::timeout;
use troupe::batch::{self, Follower, News};
use troupe::protocol::BatchExtras;
use troupe::store::Blob;
use troupe::{Agent, Supervisor, SupervisorOptions};

use super::assemble::OwnHost;
use super::signals::hand_over;
use crate::cli::Fault;

/// After an interruption, a store that is away must not hold the end up.
const TIME_TO_CANCEL: Duration = Duration::from_millis(500);

pub struct LocalBatch<'a> {
    pub host: &'a OwnHost,
    pub agent: &'a Agent,
    /// In this process. With none, the batch is left to the store's other workers.
    pub workers: usize,
    pub uploads: &'a [Blob],
    pub extras: &'a BatchExtras,
}

impl LocalBatch<'_> {
    /// Submits the batch of `follower` and runs it. Gives what `stop` gave, if that came first.
    pub async fn run<T>(
        &self,
        follower: &mut Follower,
        tell: impl FnMut(News),
        stop: impl Future<Output = T>,
    ) -> Result<Option<T>, Fault> {
        let (host, id) = (self.host, follower.batch().id.clone());
        let mut supervisor = None;
        let work = async {
            if self.workers > 0 {
                host.start_browser_for(self.agent).await?;
            }
            batch::submit_with(host.store.as_ref(), follower.batch(), self.uploads, self.extras).await?;
            if self.workers == 0 {
                return follower.follow(tell).await.map_err(Fault::from);
            }
            let options = SupervisorOptions::new(self.workers, Some(id.clone()));
            let own = supervisor.insert(Supervisor::start(host.0.clone(), self.agent.clone(), options));
            tokio::select! {
                followed = follower.follow(tell) => followed.map_err(Fault::from),
                stopped = own.stopped() => stopped.map_err(Fault::from),
            }
        };
        let ended = tokio::select! {
            worked = work => worked.map(|()| None),
            stopped = stop => Ok(Some(stopped)),
        };
        let handed_over = match &mut supervisor {
            Some(supervisor) => hand_over(supervisor).await,
            None => Ok(()),
        };
        // Other workers would send its writes for nothing.
        if follower.unfinished().next().is_some() {
            let _ = timeout(TIME_TO_CANCEL, batch::cancel(host, &id)).await;
        }
        ended.and_then(|stopped| handed_over.map(|()| stopped))
    }
}
