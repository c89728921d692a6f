//! The tabs that wait for a next test.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use tokio::sync::oneshot;

use super::kept::{KeptTab, TabKind};

/// The next test may first seed its data with requests, and takes no tab until it needs a page.
const LONGEST_IDLE: Duration = Duration::from_secs(15);

#[derive(Default)]
pub(crate) struct IdleTabs(Arc<Mutex<Queue>>);

#[derive(Default)]
struct Queue {
    last_number: u64,
    /// The oldest first.
    waiting: VecDeque<Idle>,
}

/// Dropping it discards the tab.
struct Idle {
    number: u64,
    kind: TabKind,
    wiped: oneshot::Receiver<KeptTab>,
}

impl IdleTabs {
    /// The tab is wiped in the background, while its test's result is stored and the next test is claimed.
    pub(crate) fn add(&self, tab: KeptTab) {
        let ((sender, wiped), mut queue) = (oneshot::channel(), self.0.lock());
        queue.last_number += 1;
        let number = queue.last_number;
        queue.waiting.push_back(Idle { number, kind: tab.kind().clone(), wiped });
        let queue = Arc::downgrade(&self.0);
        tokio::spawn(async move {
            if Box::pin(tab.wiped()).await.is_some_and(|tab| sender.send(tab).is_ok()) {
                tokio::time::sleep(LONGEST_IDLE).await;
            }
            if let Some(queue) = queue.upgrade() {
                queue.lock().waiting.retain(|idle| idle.number != number);
            }
        });
    }

    /// A tab of this kind, if there is one. It comes when its wipe has ended, unless that fails.
    pub(crate) fn take(&self, kind: &TabKind) -> Option<oneshot::Receiver<KeptTab>> {
        let waiting = &mut self.0.lock().waiting;
        Some(waiting.remove(waiting.iter().position(|idle| idle.kind == *kind)?)?.wiped)
    }

    /// To be called for each new context, so that there are never more than the workers have had in use at once.
    pub(crate) fn close_oldest(&self) {
        let oldest = self.0.lock().waiting.pop_front();
        drop(oldest);
    }
}
