//! The place of each user's page, which is opened or rebuilt when a step first needs it.

use std::collections::BTreeMap;
use std::sync::Arc;

use troupe_browser::SessionOptions;
use troupe_protocol::{
    BatchId, BlobId, Details, Isolation, Observation, ResumeCause, ThreadState, TracedRequest, Verdict,
};

use super::gate::Gate;
use super::halt::Halt;
use super::holder::Holder;
use super::page::Page;
use super::rebuild::rebuild;
use super::rebuild_plan::Standard;
use crate::Workspace;
use crate::workspace::MAX_FILE_BYTES;

pub(super) struct PageSlot {
    holder: Holder,
    /// Where the browser is, and takes uploads from.
    workspace: Workspace,
    has_browser_tool: bool,
    /// The current user's.
    live: Option<Page>,
    /// The other users' by name. They go on running, behind their write gates.
    waiting: BTreeMap<String, Page>,
    is_of_setup: bool,
    /// The batch with whose other tests it may share tabs.
    batch: Option<BatchId>,
    /// What steps have sent beside the pages, for the trace. It may hold secrets.
    sent: Vec<TracedRequest>,
}

/// A thread whose browser has crashed goes on in one of its own, where only it can be to blame.
pub(super) fn runs_alone(state: &ThreadState) -> bool {
    state.resumes.iter().any(|resumed| matches!(resumed.cause, ResumeCause::BrowserCrashed { .. }))
}

impl PageSlot {
    pub(super) fn new(holder: Holder, workspace: Workspace, has_browser_tool: bool) -> Self {
        Self {
            holder,
            workspace,
            has_browser_tool,
            live: None,
            waiting: BTreeMap::new(),
            is_of_setup: false,
            batch: None,
            sent: Vec::new(),
        }
    }

    /// For a suite's setup, whose tests start from what it saves.
    pub(super) fn of_setup(self, is_of_setup: bool) -> Self {
        Self { is_of_setup, ..self }
    }

    pub(super) fn is_of_setup(&self) -> bool {
        self.is_of_setup
    }

    /// For the first attempt at a test, and for no other, so that a leak cannot fail a retry too.
    pub(super) fn share_tabs_within(&mut self, batch: BatchId) {
        self.batch = Some(batch);
    }

    /// None where it must have new contexts.
    fn tab_group(&self) -> Option<&BatchId> {
        let thread = self.holder.journal().state();
        let is_allowed = [self.holder.host().isolation, thread.extras().isolation] == [Isolation::Tab; 2];
        self.batch.as_ref().filter(|_| is_allowed && thread.resumes.is_empty())
    }

    /// As [`PageSlot::close`], but a test that has passed leaves its tabs to the next.
    pub(super) fn hand_on(&mut self) {
        let verdict = self.holder.journal().state().endings.last().map(|ending| ending.verdict);
        if verdict == Some(Verdict::Passed) && self.tab_group().is_some() {
            for page in self.live.take().into_iter().chain(std::mem::take(&mut self.waiting).into_values()) {
                self.holder.host().browsers.keep_tab(page.into_session());
            }
        }
        self.close();
    }

    /// To be called as the log's current user changes.
    pub(super) fn switch(&mut self, from: &str, to: &str) {
        if let Some(mut page) = self.live.take() {
            page.forget_logged_text();
            self.waiting.insert(from.to_owned(), page);
        }
        self.live = self.waiting.remove(to);
    }

    pub(super) fn live(&mut self) -> Option<&mut Page> {
        self.live.as_mut()
    }

    pub(super) fn close(&mut self) {
        self.live = None;
        self.waiting.clear();
    }

    /// The live page, opened or rebuilt if there is none.
    pub(super) async fn open(&mut self) -> Result<&mut Page, Halt> {
        self.open_for(false).await
    }

    /// As [`PageSlot::open`]. With `leaving`, the page is about to be replaced anyway.
    pub(super) async fn open_for(&mut self, leaving: bool) -> Result<&mut Page, Halt> {
        if let Some(page) = self.live.take() {
            return Ok(self.live.insert(page));
        }
        let mut page = self.new_page().await?;
        match Box::pin(rebuild(&self.holder, &mut page, leaving)).await {
            // Teardown steps can still use it.
            Err(Halt::Step(ended)) => {
                self.live.insert(page).session().fail_writes(false);
                Err(Halt::Step(ended))
            }
            rebuilt => rebuilt.map(|()| self.live.insert(page)),
        }
    }

    async fn new_page(&self) -> Result<Page, Halt> {
        if !self.has_browser_tool {
            return Err(Halt::error("this step needs the browser tool"));
        }
        let (holder, journal, host) = (&self.holder, self.holder.journal(), self.holder.host());
        let (settings, base_url) = holder.browser_settings()?;
        let gate = Arc::new(Gate::new(journal.clone(), host.secrets.clone()));
        let safe_requests = journal.state().settings.safe_requests.clone();
        let alone = runs_alone(&journal.state());
        let options = SessionOptions {
            gate: gate.clone(),
            safe_requests,
            clock: holder.clock().clone(),
            alone,
            typing_rule: host.typing_rule(),
            settings,
            base_url,
            folder: self.workspace.place(),
            largest_download: MAX_FILE_BYTES,
        };
        let open = async {
            match (self.workspace.as_remote(), self.tab_group()) {
                (Some(remote), _) => {
                    host.browsers.session_over(&remote.link(), options).await.inspect_err(|_| remote.doubt_server())
                }
                (None, Some(batch)) => Box::pin(host.browsers.session_in_group(batch.as_str(), options)).await,
                (None, None) => host.browsers.session(options).await,
            }
        };
        // Starting a browser is no part of a test's time.
        let session = holder.clock().paused(open).await?.with_patience(holder.step_timeout());
        session.set_navigation_timeout(holder.navigation_timeout(), holder.step_timeout());
        session.refuse_loose_matches(journal.state().extras().strict);
        let is_first_visit = Standard::of(&journal.state(), false).is_first_visit();
        Page::new(holder.clone(), session, gate).with_surroundings(is_first_visit).await
    }

    pub(super) fn note_sent(&mut self, requests: Vec<TracedRequest>) {
        self.sent.extend(requests);
    }

    pub(super) fn take_sent(&mut self) -> Vec<TracedRequest> {
        std::mem::take(&mut self.sent)
    }

    /// Every page that is open, whichever user it is of.
    pub(super) fn each_live(&mut self) -> impl Iterator<Item = &mut Page> {
        self.live.iter_mut().chain(self.waiting.values_mut())
    }

    /// What the browser has done and complained of lately, if there is a page.
    pub(super) fn take_happenings(&mut self) -> (Observation, Details) {
        self.live().map(|page| (page.happenings(), page.take_details())).unwrap_or_default()
    }

    pub(super) async fn stored_screenshot(&self) -> Result<Option<BlobId>, Halt> {
        match &self.live {
            Some(page) => page.stored_screenshot().await,
            None => Ok(None),
        }
    }
}
