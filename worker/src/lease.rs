//! Getting and keeping the lease on a thread that is asked for by name.

use std::time::Duration;

use tokio::task::JoinHandle;
use troupe_protocol::{LeaseToken, ThreadId};
use troupe_store::{Acquired, Claim, Holder, Lease, retry_while_unavailable};

use crate::{Control, ConversationError, Host, Interruption};

/// Waits out a dead holder's lease, and refuses a live holder's: one that is seen to renew it.
pub(crate) async fn acquire(host: &Host, thread: &ThreadId) -> Result<Claim, ConversationError> {
    let lease = Lease { thread: thread.clone(), token: LeaseToken::generate() };
    let mut first_seen: Option<Holder> = None;
    loop {
        match retry_while_unavailable(|| host.store.acquire(&lease, &host.id, host.lease)).await? {
            Acquired::Claim(claim) => return Ok(*claim),
            Acquired::Blocked => return Err(ConversationError::Blocked(thread.clone())),
            Acquired::Held(holder) if *first_seen.get_or_insert_with(|| holder.clone()) != holder => {
                return Err(ConversationError::Held { thread: thread.clone(), holder: holder.worker });
            }
            Acquired::Held(_) => tokio::time::sleep(Duration::from_millis(50)).await,
        }
    }
}

/// Renews a lease until it is dropped. A supervisor does this for its workers' leases.
pub(crate) struct Keeper(Vec<JoinHandle<()>>);

impl Keeper {
    pub(crate) fn start(host: &Host, lease: &Lease, control: &Control) -> Self {
        let (host, leases, control) = (host.clone(), [lease.clone()], control.clone());
        Self(vec![tokio::spawn(async move {
            loop {
                tokio::time::sleep(host.renewal_interval()).await;
                let renewals = host.store.renew(&leases, host.lease).await;
                renewals.into_iter().flatten().for_each(|renewal| control.heed(renewal));
            }
        })])
    }

    /// From now on it also passes on a pause of the thread. One that resumes the thread first ends the earlier pause.
    pub(crate) fn heeding_pauses(mut self, host: &Host, thread: &ThreadId, control: &Control) -> Self {
        let (host, thread, control) = (host.clone(), thread.clone(), control.clone());
        self.0.push(tokio::spawn(async move {
            loop {
                tokio::time::sleep(host.renewal_interval()).await;
                if host.store.paused().await.is_ok_and(|paused| paused.contains(&thread)) {
                    control.interrupt(Interruption::Pause);
                }
            }
        }));
        self
    }
}

impl Drop for Keeper {
    fn drop(&mut self) {
        self.0.iter().for_each(JoinHandle::abort);
    }
}
