//! The conversation's side of the write gate: it logs each write, refuses one that may repeat the lost page's,
//! and fails the one that an audit sabotages.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use async_trait::async_trait;
use parking_lot::Mutex;
use troupe_browser::{Cause, HeldWrite, WriteGate};
use troupe_protocol::{Checkpoint, Event, EventBody, Sabotage, endpoint};

use super::once_mocked::OnceMocked;
use super::repeats::Repeats;
use crate::Secrets;
use crate::journal::Journal;
use crate::thread::Thread;

const URL_LENGTH: usize = 300;

/// One for each page.
pub(super) struct Gate {
    journal: Arc<Journal>,
    /// Whose page it is, who need not be the current user when it writes.
    user: String,
    secrets: Secrets,
    repeats: Mutex<Repeats>,
    once_mocked: Mutex<OnceMocked>,
    has_sabotaged: AtomicBool,
}

/// The writes that the current user's earlier pages may have sent. One with no action does not say whose it is.
pub(super) fn writes_of_user(thread: &Thread, events: &[Event]) -> Vec<Event> {
    let first_act = thread.acts_of_user().next().map_or(u64::MAX, |act| act.seq);
    let is_own = |event: &&Event| match &event.body {
        EventBody::Write(write) => {
            write.action.map_or(event.seq > first_act, |act| thread.user_at(act) == thread.user())
        }
        _ => false,
    };
    events.iter().filter(is_own).cloned().collect()
}

impl Gate {
    pub(super) fn new(journal: Arc<Journal>, secrets: Secrets) -> Self {
        let open_writes = journal.state().restore.open_writes.iter().map(|(seq, ..)| *seq).collect::<Vec<_>>();
        let once_mocked = Mutex::new(OnceMocked::of(&journal.state(), &secrets));
        let repeats = Mutex::new(Repeats::after(&journal.read(writes_of_user), &open_writes));
        let user = journal.state().user().to_owned();
        Self { journal, user, secrets, repeats, once_mocked, has_sabotaged: AtomicBool::new(false) }
    }

    /// A step is about to act on the page.
    pub(super) fn note_input(&self, leaves_page: bool) {
        self.repeats.lock().note_input(leaves_page);
        if leaves_page {
            self.once_mocked.lock().forget();
        }
    }

    /// Whether it has sabotaged a write since the last time that this was asked.
    pub(super) fn take_sabotaged(&self) -> bool {
        self.has_sabotaged.swap(false, Ordering::Relaxed)
    }

    fn logged_url(&self, url: &str) -> String {
        self.secrets.clip(url, URL_LENGTH)
    }
}

#[async_trait]
impl WriteGate for Gate {
    async fn approve(&self, method: &str, url: &str) -> bool {
        self.approve_write(&HeldWrite::new(method, url, &[], Cause::Unclear)).await
    }

    async fn approve_write(&self, write: &HeldWrite) -> bool {
        let url = self.logged_url(&write.url);
        let was_mocked = self.once_mocked.lock().refuses(write);
        if !was_mocked && !self.repeats.lock().refuses(endpoint(&write.method, &url), write) {
            return self.journal.store_write_of(&self.user, &write.method, url, write.cause == Cause::Routine).await;
        }
        // If it was no repetition after all, the site now lacks it, and a later failure is not the app's.
        let is_news = {
            let state = self.journal.state();
            state.current_step().is_some() && !state.inexact
        };
        if is_news {
            self.journal.record([EventBody::Checkpoint(Checkpoint { inexact: true, ..Checkpoint::default() })]);
        }
        false
    }

    fn sabotages(&self, write: &HeldWrite) -> bool {
        let thread = self.journal.state();
        let Some(Sabotage::Write { step, endpoint: broken }) = &thread.extras().sabotage else { return false };
        // The same rule gives a logged write its action, and the sabotage was planned from such a log.
        let is_of_step = thread.last_page_action_of(&self.user).and_then(|act| thread.place_of(act)) == Some(*step);
        let is_hit = is_of_step && endpoint(&write.method, &self.logged_url(&write.url)) == *broken;
        self.has_sabotaged.fetch_or(is_hit, Ordering::Relaxed);
        is_hit
    }

    fn swallowed(&self, write: &HeldWrite) {
        self.repeats.lock().note_swallowed(endpoint(&write.method, &self.logged_url(&write.url)), write);
    }
}
