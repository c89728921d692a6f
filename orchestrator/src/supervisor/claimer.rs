//! Choosing the queues to claim from, and whether to claim at all.

use std::cell::Cell;
use std::time::{Duration, Instant};

use troupe_store::{Claim, LiveWorker};
use troupe_worker::Host;

use super::SupervisorError;

/// How long a free worker leaves a retry of its own failure to the others.
const COURTESY: Duration = Duration::from_secs(2);

pub(super) struct Claimer {
    host: Host,
    deferring_since: Cell<Option<Instant>>,
}

impl Claimer {
    pub(super) fn new(host: Host) -> Self {
        Self { host, deferring_since: Cell::new(None) }
    }

    pub(super) async fn claim(
        &self,
        me: &LiveWorker,
        has_browser: bool,
        most: usize,
    ) -> Result<Vec<Claim>, SupervisorError> {
        let store = self.host.store.as_ref();
        // Otherwise every test claimed here would be held up, and might have run elsewhere.
        self.host.get_ready(has_browser).await?;
        let mut queues = store.queues().await?;
        queues.retain(|queue| me.serves(queue));
        let is_mine = |queue: &troupe_store::Queue| queue.avoid.as_ref() == Some(&me.id);
        let deferring = queues.iter().any(is_mine);
        if deferring && self.deferring_since.get().is_none_or(|since| since.elapsed() < COURTESY) {
            let others = store.workers().await?;
            queues.retain(|queue| {
                !is_mine(queue) || !others.iter().any(|other| other.id != me.id && other.serves(queue))
            });
        }
        let claims = if queues.is_empty() {
            Vec::new()
        } else {
            store.claim_many(&me.id, &queues, self.host.lease, most).await?
        };
        self.deferring_since
            .set((deferring && claims.is_empty()).then(|| self.deferring_since.get().unwrap_or_else(Instant::now)));
        Ok(claims)
    }
}
