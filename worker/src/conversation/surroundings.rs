//! Bringing a page's mocks, clock and place up to what the log has.

use troupe_browser::{Change, Session};
use troupe_protocol::{BrowserAction, Simulation};

use super::changes::change_of;
use super::halt::Halt;
use super::holder::Holder;
use crate::simulations::Entry;

/// Why a page is behind the log.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Catching {
    /// It is new, and has yet to load what was saved, which it could not do offline.
    Opening,
    /// It is rebuilt, and these steps are not done again: no timer fires.
    Skipping,
    /// It is rebuilt, and these steps are done again.
    Replaying,
    /// The steps ran while another page was the current one.
    Live,
}

/// How far one page has come.
#[derive(Debug, Default)]
pub(super) struct Surroundings {
    /// The position in the log of the last change that it has.
    applied: u64,
    owes_offline: bool,
    /// The position of the last advance of the clock that fired none of its timers.
    skipped_advance: Option<u64>,
}

impl Surroundings {
    /// Gives a new page what was in force when its saved state was, or everything if it `is_first_visit`.
    pub(super) async fn open(&mut self, holder: &Holder, session: &Session, is_first_visit: bool) -> Result<(), Halt> {
        let (up_to, will_advance) = {
            let thread = holder.journal().state();
            let advances = |action: &BrowserAction| {
                matches!(action.bare(), BrowserAction::Simulate(Simulation::AdvanceClock { .. }))
            };
            let first_use = thread.simulations().first_other().filter(|_| !is_first_visit).unwrap_or(u64::MAX);
            (thread.restore.anchored_at.max(first_use), thread.direct_actions().any(advances))
        };
        if will_advance {
            apply(holder, session, &Change::WatchTimers).await?;
        }
        self.catch_up(holder, session, up_to, Catching::Opening).await
    }

    /// Makes the changes that it lacks, up to position `up_to` in the log.
    pub(super) async fn catch_up(
        &mut self,
        holder: &Holder,
        session: &Session,
        up_to: u64,
        why: Catching,
    ) -> Result<(), Halt> {
        if why != Catching::Opening && std::mem::take(&mut self.owes_offline) {
            apply(holder, session, &Change::Offline(true)).await?;
        }
        let (lacking, first_use): (Vec<Entry>, _) = {
            let thread = holder.journal().state();
            let is_lacking = |entry: &&Entry| entry.is_in_force && entry.seq > self.applied && entry.seq <= up_to;
            let simulations = thread.simulations();
            (simulations.entries().iter().filter(is_lacking).cloned().collect(), simulations.first_other())
        };
        for entry in lacking {
            self.applied = entry.seq;
            match change_of(holder, &entry, matches!(why, Catching::Replaying | Catching::Live)).await? {
                Change::Offline(is_offline) if why == Catching::Opening => self.owes_offline = is_offline,
                // What comes of it is for the rebuild to judge, by the page's fingerprint.
                change if why == Catching::Replaying => {
                    let _ = session.simulator().perform(&entry.action(), &change, holder.step_timeout()).await?;
                }
                change => {
                    let had_timers = first_use.is_some_and(|first| first < entry.seq);
                    if had_timers && matches!(change, Change::AdvanceClock { fires: false, .. }) {
                        self.skipped_advance = Some(entry.seq);
                    }
                    apply(holder, session, &change).await?;
                }
            }
        }
        Ok(())
    }

    /// The step at position `seq` makes its change itself.
    pub(super) fn note_applied(&mut self, seq: u64) {
        self.applied = seq;
    }

    pub(super) fn applied(&self) -> u64 {
        self.applied
    }

    pub(super) fn skipped_advance(&self) -> Option<u64> {
        self.skipped_advance
    }
}

pub(super) async fn apply(holder: &Holder, session: &Session, change: &Change) -> Result<(), Halt> {
    let outcome = session.simulator().apply(change, holder.step_timeout()).await?;
    outcome.map_err(|miss| Halt::error(format!("the test's clock or place could not be set: {}", miss.found)))
}
