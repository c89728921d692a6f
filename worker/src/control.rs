//! Reaching a running conversation from outside it.

use std::time::Duration;

use tokio::sync::watch;
use troupe_browser::Clock;
use troupe_store::Renewal;

/// In order of weight: a later one replaces an earlier one that has not been heeded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Interruption {
    /// As `HandOver`, but input that has begun is finished, and the checks that follow it are given a moment.
    Pause,
    /// The step in progress fails, and teardown steps still run.
    TimedOut(Duration),
    /// The thread is left as it is, for another holder to go on with.
    HandOver,
    /// The thread ends as `stopped`.
    Stop,
    LeaseLost,
}

impl Interruption {
    /// The one that the store's answer about a lease calls for.
    pub fn after(renewal: Renewal) -> Option<Self> {
        match renewal {
            Renewal::Renewed => None,
            Renewal::StopRequested => Some(Self::Stop),
            Renewal::Lost => Some(Self::LeaseLost),
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Control {
    pending: watch::Sender<Option<Interruption>>,
    pub(crate) clock: Clock,
}

impl Control {
    pub fn interrupt(&self, interruption: Interruption) {
        self.pending.send_modify(|pending| *pending = (*pending).max(Some(interruption)));
    }

    /// Passes on what the store said of the conversation's lease.
    pub fn heed(&self, renewal: Renewal) {
        Interruption::after(renewal).into_iter().for_each(|interruption| self.interrupt(interruption));
    }

    /// The time that the conversation has taken, less its waits for the store and any time that its process was
    /// frozen, which it tells by not being asked for half a second.
    pub fn elapsed(&self) -> Duration {
        self.clock.elapsed()
    }

    pub(crate) fn take(&self) -> Option<Interruption> {
        self.pending.send_replace(None)
    }

    /// Waits for an interruption, and leaves it to be taken.
    pub(crate) async fn interrupted(&self) -> Option<Interruption> {
        self.pending.subscribe().wait_for(Option::is_some).await.ok().and_then(|pending| *pending)
    }

    /// As [`Control::interrupted`], for one that outweighs a pause.
    pub(crate) async fn interrupted_beyond_pause(&self) -> Option<Interruption> {
        let outweighs = |pending: &Option<Interruption>| *pending > Some(Interruption::Pause);
        self.pending.subscribe().wait_for(outweighs).await.ok().and_then(|pending| *pending)
    }
}
