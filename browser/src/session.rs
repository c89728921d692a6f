//! One test's share of a browser: a context with its tabs. `Session` is a front over the other modules.

use std::ops::Range;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use troupe_protocol::{BrowserAction, BrowserSettings, Facts, Scope, Source, Symptoms};

use crate::capture::{self, IsSecret, Outliner, Saver};
use crate::cdp::{Command, browser, setup, wiping};
use crate::check::read::read_text;
use crate::chromium::Chromium;
use crate::context::BROWSER_TIMEOUT;
use crate::find::settling::let_settle;
use crate::find::shadows::adopt_closed_roots_untimed;
use crate::find::views::all_views;
use crate::input::dialogs::accept_open_dialog;
use crate::input::navigate::add_tab;
use crate::live::wait::{read_when_ready, run_browser_work, run_step, wait_for_quiet};
use crate::live::{Halt, Heartbeat, Page};
use crate::network::GateMode;
use crate::reuse::{KeptTab, Lineage, Safeguards, TabKind};
use crate::trace::{TraceMemory, TraceReader};
use crate::{
    BrowserError, Described, Happenings, HostPattern, LooseMatch, Miss, PageCopy, Restored, SavedState, SessionOptions,
    Snapshot, Want, input,
};

#[derive(Debug)]
pub struct Download {
    /// As the site suggests it, with no folder in it.
    pub name: String,
    /// Or why there is none.
    pub content: Result<Vec<u8>, String>,
}

/// Then the test gets a new context.
const TIME_TO_ENTER_KEPT_TAB: Duration = Duration::from_secs(10);

pub struct Session {
    page: Page,
    outliner: Outliner,
    saver: Saver,
    trace_memory: Mutex<TraceMemory>,
    /// None for one whose tab is never handed on.
    lineage: Option<Lineage>,
    _heartbeat: Heartbeat,
}

/// Opening and settings.
impl Session {
    /// `allowed_hosts` limit it besides the browser's own.
    pub(crate) async fn open(
        chromium: Arc<Chromium>,
        options: SessionOptions,
        allowed_hosts: &[HostPattern],
    ) -> Result<Self, BrowserError> {
        let page = Page::open(chromium, &options, allowed_hosts).await?;
        let new_tab = browser::open_tab(page.context().id(), "about:blank");
        Self::start(page, &options, new_tab).await
    }

    /// None where the tab turns out to be of no use.
    pub(crate) async fn in_kept_tab(kept: KeptTab, options: &SessionOptions) -> Option<Self> {
        let (context, tab, lineage) = kept.hand_on()?;
        let start = Self::start(Page::in_kept(context, options).ok()?, options, wiping::open_channel(&tab));
        let session = tokio::time::timeout(TIME_TO_ENTER_KEPT_TAB, start).await.ok()?.ok()?;
        Some(Self { lineage: Some(lineage), ..session })
    }

    /// Its new tab may go on to other sessions of this kind.
    pub(crate) fn first_of(self, kind: TabKind) -> Self {
        Self { lineage: Some(Lineage { kind, earlier_tests: 0 }), ..self }
    }

    /// None where its tab cannot go on to another session.
    pub(crate) fn retire(self, safeguards: Safeguards) -> Option<KeptTab> {
        KeptTab::retire(self.page, self.lineage?, safeguards)
    }

    /// Whether an earlier session has had its tab.
    pub fn is_in_kept_tab(&self) -> bool {
        self.lineage.as_ref().is_some_and(|lineage| lineage.earlier_tests > 0)
    }

    /// `first_tab` makes the browser announce a blank tab.
    async fn start(page: Page, options: &SessionOptions, first_tab: Command) -> Result<Self, BrowserError> {
        let heartbeat = Heartbeat::start(page.context().chromium(), options.clock.clone());
        let session = Self {
            page,
            outliner: Outliner::default(),
            saver: Saver::default(),
            trace_memory: Mutex::default(),
            lineage: None,
            _heartbeat: heartbeat,
        };
        let page = &session.page;
        let canary = page.context().plant_canary();
        let open = async { add_tab(page, first_tab).await.and(canary.await.map_err(Halt::Browser)) };
        // By the wall clock: the session's own may be stopped until it is open.
        let Ok(opened) = tokio::time::timeout(BROWSER_TIMEOUT, run_browser_work(page, "opening a tab", open)).await
        else {
            page.context().chromium().kill();
            return Err(BrowserError::Crashed);
        };
        opened?;
        // Chromium alone knows which names it takes.
        if let (Some(zone), Ok(tab)) = (&options.settings.timezone, page.tab()) {
            page.call(setup::set_timezone(&tab.channel, zone)).await.map_err(|halt| match halt {
                Halt::Browser(error) => error,
                _ => BrowserError::Failed(format!("the browser knows no time zone {zone:?}")),
            })?;
        }
        session.take_happenings();
        page.state().tabs_mut().set_changed(false);
        Ok(session)
    }

    /// Gives a snapshot, an outline or a screenshot this long, where that is more than usual.
    pub fn with_patience(mut self, patience: Duration) -> Self {
        self.page.extend_read_timeout(patience);
        self
    }

    /// Gives a page this long to arrive, in place of its step's time-out. A step's own time limit holds even so.
    pub fn set_navigation_timeout(&self, limit: Duration, step_timeout: Duration) {
        let mut recall = self.page.recall();
        recall.set_navigation_timeout(limit);
        recall.begin_step(step_timeout);
    }

    /// While this is on, every write fails without being asked about.
    pub fn fail_writes(&self, on: bool) {
        self.page.state().set_gate_mode(if on { GateMode::FailingWrites } else { GateMode::Live });
    }

    /// Whether a `confirm` or `prompt` that the next action opens is left open for the one after it to answer.
    /// Otherwise it is accepted at once. One that is left open is accepted before anything else is done.
    pub fn hold_dialogs(&self, hold: bool) {
        self.page.state().dialogs_mut().request_hold(hold);
    }

    /// Whether the next `Fill` passes whatever part of its text the field keeps, since a check will say what that is.
    pub fn allow_reshaping(&self, on: bool) {
        self.page.recall().allow_reshaping(on);
    }

    /// While this is on, a step with no time limit of its own stops waiting once the page is at rest.
    pub fn miss_early(&self, on: bool) {
        self.page.recall().miss_early(on);
    }

    /// While this is on, a step fails rather than rely on a loose match, and gives the exact wording.
    pub fn refuse_loose_matches(&self, on: bool) {
        self.page.loose_matches().set_refused(on);
    }

    /// While this is on, a name with other words in it is no match, and the target counts as missed.
    pub fn require_whole_names(&self, on: bool) {
        self.page.loose_matches().require_whole_names(on);
    }

    /// While this is on, a text that must be visible may run on from one block into the next.
    pub fn allow_text_across_blocks(&self, on: bool) {
        self.page.recall().allow_text_across_blocks(on);
    }

    /// Mocks, the clock and the place, and the record of requests.
    pub fn simulator(&self) -> crate::Simulator<'_> {
        crate::Simulator::new(&self.page)
    }

    /// Fails where the browser is on a machine that has none of our files.
    pub fn require_files(&self) -> Result<(), BrowserError> {
        self.page.context().require_files()
    }
}

/// Steps.
impl Session {
    /// `action` has its placeholders filled in and an absolute URL. The inner error is the page's fault.
    pub async fn perform(&self, action: &BrowserAction, timeout: Duration) -> Result<Result<(), Miss>, BrowserError> {
        Box::pin(self.saver.before_leaving(&self.page, action)).await?;
        input::perform(&self.page, action, timeout).await
    }

    /// Goes to a page that shows `html` as a mail program would, with no script. `name` ends its URL.
    pub async fn show_document(
        &self,
        name: &str,
        html: String,
        timeout: Duration,
    ) -> Result<Result<(), Miss>, BrowserError> {
        let url = self.page.state().documents_mut().add(name, html);
        self.perform(&BrowserAction::GoTo { url }, timeout).await
    }

    /// What the script that was last performed came to, if its step remembers that. It may hold secrets.
    pub fn take_script_result(&self) -> Option<String> {
        self.page.recall().set_script_result(None)
    }

    /// For a step that asks nothing else of the browser.
    pub async fn accept_open_dialog(&self) -> Result<(), BrowserError> {
        run_step(&self.page, Duration::ZERO, accept_open_dialog(&self.page)).await.map(drop)
    }

    /// Waits for a text that is not empty, or for exactly one value of the pattern's first group (or of all of it).
    pub async fn read(
        &self,
        source: &Source,
        pattern: Option<&str>,
        timeout: Duration,
    ) -> Result<Result<String, Miss>, BrowserError> {
        self.read_keeping_whole(source, pattern, timeout, |_| Vec::new()).await
    }

    /// As [`read`](Self::read). `indivisible` finds the parts of a text that must not be cut, such as secrets. A
    /// value that takes in some of one is widened to take in all of it.
    pub async fn read_keeping_whole(
        &self,
        source: &Source,
        pattern: Option<&str>,
        timeout: Duration,
        indivisible: impl Fn(&str) -> Vec<Range<usize>> + Sync,
    ) -> Result<Result<String, Miss>, BrowserError> {
        self.read_within(&[], source, pattern, timeout, indivisible).await
    }

    /// As [`read_keeping_whole`](Self::read_keeping_whole), from a part of the page.
    pub async fn read_within(
        &self,
        scopes: &[Scope],
        source: &Source,
        pattern: Option<&str>,
        timeout: Duration,
        indivisible: impl Fn(&str) -> Vec<Range<usize>> + Sync,
    ) -> Result<Result<String, Miss>, BrowserError> {
        let _confined = self.page.confine(scopes);
        read_text(&self.page, source, pattern, timeout, indivisible).await
    }

    /// Gives what the last action began this long to end. A dialog that is open stays so.
    pub async fn let_settle(&self, patience: Duration) -> Result<(), BrowserError> {
        read_when_ready(&self.page, || let_settle(&self.page, patience)).await.map(drop)
    }

    /// Waits until no new request has begun for `span`, and none is open, but no longer than `span` plus `timeout`.
    pub async fn quiet(&self, span: Duration, timeout: Duration) -> Result<(), BrowserError> {
        wait_for_quiet(&self.page, span, timeout).await
    }
}

/// Copies of the page.
impl Session {
    /// None for a page that is hung or never stops loading.
    pub async fn snapshot(&self) -> Result<Option<Snapshot>, BrowserError> {
        capture::snapshot(&self.page).await
    }

    /// None for a page that has frames, is very large or does not answer.
    pub async fn copy(&self) -> Result<Option<PageCopy>, BrowserError> {
        capture::copy_page(&self.page).await
    }

    /// Its documents, requests and console, for a trace.
    pub fn trace(&self) -> TraceReader<'_> {
        TraceReader::new(&self.page, &self.trace_memory)
    }

    /// A session of its own that shows `copy`, for checks to be tried on. `settings` are this session's.
    pub async fn open_copy(&self, copy: &PageCopy, settings: &BrowserSettings) -> Result<Self, BrowserError> {
        let session =
            Self::open(self.page.context().chromium().clone(), capture::options_for_copy(settings), &[]).await?;
        capture::show_copy(&session.page, copy).await.map(|()| session)
    }

    /// Makes the next snapshot include what is in closed shadow roots, which is too slow to do for every one.
    pub async fn find_closed_roots(&self) -> Result<(), BrowserError> {
        let page = &self.page;
        let adopt = || async { adopt_closed_roots_untimed(page, &all_views(page).await?).await };
        read_when_ready(page, adopt).await.map(drop)
    }

    /// The page as lines of text, with a reference such as `[3]` before each control.
    pub async fn outline(&self) -> Result<Option<Vec<String>>, BrowserError> {
        self.outliner.outline(&self.page).await
    }

    /// The page's text, and its controls with the words that pick each. None for a page that is hung.
    pub async fn name_controls(&self) -> Result<Option<crate::PageControls>, BrowserError> {
        capture::name_controls(&self.page).await
    }

    /// Turns a reference from the last outline into a target that lasts. Rows are named in the words of `step`.
    pub async fn describe(
        &self,
        reference: u64,
        want: Want,
        step: &str,
    ) -> Result<Result<Described, Miss>, BrowserError> {
        self.outliner.describe(&self.page, reference, want, step).await
    }

    /// A JPEG of the viewport. With `is_secret`, elements and frames that show a text which it picks are blanked out.
    pub async fn screenshot(&self, is_secret: Option<IsSecret<'_>>) -> Result<Option<Vec<u8>>, BrowserError> {
        capture::screenshot(&self.page, is_secret).await
    }

    /// A PNG of what `look` is about, held still, with secrets blanked out as in a screenshot.
    pub async fn picture(
        &self,
        look: &troupe_protocol::Look,
        is_secret: Option<IsSecret<'_>>,
        timeout: Duration,
    ) -> Result<Result<capture::Picture, Miss>, BrowserError> {
        capture::picture(&self.page, look, is_secret, timeout).await
    }

    /// None for a page that is hung or never stops loading.
    pub async fn save(&self) -> Result<Option<SavedState>, BrowserError> {
        self.saver.save(&self.page).await
    }

    /// For a request that is sent beside the page.
    pub async fn cookie_jar(&self) -> Result<crate::CookieJar, BrowserError> {
        crate::CookieJar::of_page(&self.page).await
    }

    /// Takes what such a request changed. As after a write of its own, the page is then to be saved.
    pub async fn take_cookies(&self, jar: crate::CookieJar) -> Result<(), BrowserError> {
        jar.put_into_page(&self.page).await
    }

    /// Puts `state` into this new session. Without `load`, the last tab is left blank and the site is not asked
    /// for it. The inner error is a page that did not load.
    pub async fn restore(
        &self,
        state: &SavedState,
        load: bool,
        timeout: Duration,
    ) -> Result<Result<Restored, Miss>, BrowserError> {
        self.saver.restore(&self.page, state, load, timeout).await
    }
}

/// What has happened.
impl Session {
    /// What the browser did and complained of since the last time that this was asked.
    pub fn take_happenings(&self) -> Happenings {
        self.take_happenings_and_facts().0
    }

    /// As [`Session::take_happenings`], with the facts of the same span of time.
    pub fn take_happenings_and_facts(&self) -> (Happenings, Facts) {
        self.page.state().take_journal()
    }

    /// The texts that showed after the last action, and have gone again. They may hold secrets.
    pub async fn passing_messages(&self) -> Result<Vec<String>, BrowserError> {
        capture::passing_messages(&self.page).await
    }

    /// Whether anything has come of the last action. None where the page cannot tell by itself, as a new one cannot.
    pub async fn shows_reaction(&self) -> Result<Option<bool>, BrowserError> {
        capture::shows_reaction(&self.page).await
    }

    /// Those that steps have relied on since the last time that this was asked.
    pub fn take_loose_matches(&self) -> Vec<LooseMatch> {
        self.page.loose_matches().take()
    }

    /// What the browser noted of the last step's miss. Its texts are whole, and may hold secrets.
    pub fn take_symptoms(&self) -> Symptoms {
        std::mem::take(self.page.recall().symptoms_mut())
    }

    /// The HTTP status that the page came with.
    pub fn status(&self) -> Option<u16> {
        self.page.state().tabs().active().map(|tab| tab.status)
    }

    /// Whether the last step ended on a page that was hung or still loading.
    pub fn is_stuck(&self) -> bool {
        self.page.state().is_stuck()
    }

    /// The `confirm` or `prompt` that waits for an answer, in words. It may hold secrets.
    pub fn waiting_dialog(&self) -> Option<String> {
        self.page.state().dialogs().open().map(|dialog| format!("{} \"{}\"", dialog.kind, dialog.message))
    }

    /// Counts the actions that got as far as their input or their navigation.
    pub fn inputs(&self) -> u64 {
        self.page.state().traffic().action()
    }

    /// Counts the documents that its tabs have loaded.
    pub fn documents(&self) -> u64 {
        self.page.state().tabs().documents()
    }

    /// Whether a navigation or a write came after the last [`Session::save`].
    pub fn has_moved(&self) -> bool {
        self.page.state().has_unsaved_change()
    }

    pub fn has_unanswered_write(&self) -> bool {
        self.page.state().has_unanswered_write(Instant::now())
    }

    /// Whether a page has a WebSocket open, through which it can write unseen.
    pub fn has_websocket(&self) -> bool {
        self.page.state().requests().has_websocket()
    }

    /// Whether [`Session::fail_writes`] has made a write fail.
    pub fn has_swallowed_write(&self) -> bool {
        self.swallowed_write().is_some()
    }

    /// The method and URL of the first write that [`Session::fail_writes`] has made fail.
    pub fn swallowed_write(&self) -> Option<String> {
        self.page.state().interception().swallowed_write().map(str::to_owned)
    }

    pub fn is_downloading(&self) -> bool {
        self.page.state().downloads().any_in_progress()
    }

    /// Those that have ended since the last time that this was asked.
    pub async fn take_downloads(&self) -> Vec<Download> {
        let ended = self.page.state().downloads_mut().take_ended();
        let mut downloads = Vec::new();
        for transfer in ended {
            // What there is of a broken one is removed too.
            let content = self.page.context().take_download(&transfer.id).await;
            downloads.push(Download { name: transfer.name, content: transfer.outcome.unwrap_or(Ok(())).and(content) });
        }
        downloads
    }
}
