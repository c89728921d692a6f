//! Lending the user's cookies to a request: those of the live page, or else those that the next page will start with.

use troupe_browser::{CookieJar, SavedState};
use troupe_protocol::{Anchor, Checkpoint};

use crate::ConversationError;
use crate::conversation::halt::Halt;
use crate::conversation::holder::Holder;
use crate::conversation::page_slot::PageSlot;
use crate::requests::has_unsaved_page;

pub(super) struct Cookies {
    pub(super) jar: CookieJar,
    /// Where they came from, if there is no live page.
    saved: SavedState,
}

impl Cookies {
    pub(super) async fn borrow(holder: &Holder, page: &mut PageSlot) -> Result<Self, Halt> {
        let needs_page = page.live().is_some() || has_unsaved_page(&holder.journal().state());
        if needs_page {
            return Ok(Self { jar: page.open().await?.session().cookie_jar().await?, saved: SavedState::default() });
        }
        let has_anchor = holder.journal().state().restore.anchor.is_some();
        let saved = match holder.saved_state().await {
            Ok(None) if has_anchor => return Err(Halt::restart("the thread's cookies are not in this store")),
            Err(ConversationError::Store(error)) => return Err(error.into()),
            other => other.map_err(Halt::error)?.unwrap_or_default(),
        };
        Ok(Self { jar: CookieJar::of_state(&saved), saved })
    }

    /// Returns the checkpoint for a thread with no live page. A write needs a new anchor even if it changed no cookie:
    /// that is how the log says that it was answered.
    pub(super) async fn give_back(
        mut self,
        holder: &Holder,
        page: &mut PageSlot,
        has_written: bool,
    ) -> Result<Checkpoint, Halt> {
        if !has_written && !self.jar.has_changed() {
            return Ok(Checkpoint::default());
        } else if let Some(page) = page.live() {
            page.session().take_cookies(self.jar).await?;
            return Ok(Checkpoint::default());
        }
        self.jar.put_into_state(&mut self.saved);
        let state = holder.journal().attach(holder.host().vault.seal(&self.saved, holder.secrets()));
        let thread = holder.journal().state();
        Ok(Checkpoint {
            anchor: Some(Anchor { state, covers: thread.len }),
            fingerprint: thread.restore.fingerprint.clone(),
            websocket: thread.restore.websocket,
            ..Checkpoint::default()
        })
    }
}
