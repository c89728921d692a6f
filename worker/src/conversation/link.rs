//! Keeping a failing link, to a remote workspace or a browser at a URL, from looking like a failing app.

use std::time::Duration;

use troupe_protocol::{ResumeCause, StepEnded};
use troupe_store::StoreError;

use super::{Conversation, ConversationError};

/// An answer that takes longer is the link's delay, and no part of a test's time.
const PROMPT: Duration = Duration::from_millis(250);
const MOST_LOSSES: usize = 5;

impl Conversation {
    /// Keeps the clock stopped whenever the link stalls, so that no step runs out of time for it. It never returns.
    pub(super) fn stop_clock_in_stalls(&self) -> impl Future<Output = ()> + use<> {
        let link = self.workspace.as_remote().map(|remote| remote.link()).or_else(|| self.host.browsers.link());
        let clock = self.control.clock.clone();
        async move {
            let Some(link) = link else { return std::future::pending().await };
            loop {
                tokio::time::sleep(PROMPT).await;
                let mut ping = std::pin::pin!(link.ping());
                if tokio::time::timeout(PROMPT, &mut ping).await.is_err() {
                    clock.paused(ping).await;
                }
            }
        }
    }

    /// Whether the link to a remote workspace is lost, in which case what went wrong says nothing of the test.
    pub(super) async fn is_cut_off(&self) -> bool {
        let Some(link) = self.workspace.as_remote().map(|remote| remote.link()) else { return false };
        self.control.clock.paused(link.ping()).await;
        link.is_lost()
    }

    /// The folder and the page went with the link.
    pub(super) fn survive_lost_link(&mut self) {
        self.files_lost = true;
        self.resume_on_new_page(ResumeCause::LinkLost);
        if self.journal.state().resumes_for(&ResumeCause::LinkLost) >= MOST_LOSSES {
            self.journal.cut_short(StepEnded::error(format!("the link to the workspace was cut {MOST_LOSSES} times")));
        }
    }

    /// Gets a new link and puts the files back, unless it is interrupted first.
    pub(super) async fn reconnect(&mut self) -> Result<(), StoreError> {
        let restore = async {
            if let Some(remote) = self.workspace.as_remote() {
                remote.reconnect().await.map_err(|error| ConversationError::BadInput(error.to_string()))?;
            }
            self.restore_files().await
        };
        let restored = tokio::select! {
            restored = self.control.clock.paused(restore) => restored,
            _ = self.control.interrupted() => return Ok(()),
        };
        match restored {
            Ok(()) => self.files_lost = false,
            Err(ConversationError::Store(error)) => return Err(error),
            Err(error) => self.journal.cut_short(StepEnded::error(format!("the link was cut, and {error}"))),
        }
        Ok(())
    }
}
