//! The fold itself: it hands each event to the parts that it concerns, and answers questions that span parts.

use std::time::Instant;

use troupe_protocol::{ConsoleLevel, Fact, Facts, Timestamp};

use super::activity::{Activity, ConsoleLog};
use super::dialogs::{self, Dialogs};
use super::documents::Documents;
use super::downloads::Downloads;
use super::effect::PageEffect;
use super::footprint::{Footprint, Objection};
use super::frames::Frames;
use super::journal::{Happenings, Journal};
use super::requests::Requests;
use super::tabs::{Tab, Tabs};
use crate::cdp::runtime::World;
use crate::cdp::{Channel, Dialog, DownloadEvent, Event, PageEvent, ScriptEvent, TargetKind};
use crate::clipboard::{self, Contents};
use crate::network::{GateMode, Interception, Mocks, PendingWrite, Request, Traffic};

#[derive(Debug)]
pub(crate) struct PageState {
    tabs: Tabs,
    frames: Frames,
    dialogs: Dialogs,
    documents: Documents,
    downloads: Downloads,
    clipboard: Contents,
    requests: Requests,
    interception: Interception,
    journal: Journal,
    console: ConsoleLog,
    footprint: Footprint,
    has_crashed: bool,
    is_stuck: bool,
}

/// Events from the browser.
impl PageState {
    /// `safe_requests` are the patterns of URLs to which no request is a write. `largest_download` is in bytes.
    pub(crate) fn new(safe_requests: Vec<String>, largest_download: u64) -> Self {
        Self {
            tabs: Tabs::default(),
            frames: Frames::default(),
            dialogs: Dialogs::default(),
            documents: Documents::default(),
            downloads: Downloads::new(largest_download),
            clipboard: Contents::default(),
            requests: Requests::new(safe_requests),
            interception: Interception::default(),
            journal: Journal::default(),
            console: ConsoleLog::default(),
            footprint: Footprint::default(),
            has_crashed: false,
            is_stuck: false,
        }
    }

    pub(crate) fn apply(&mut self, event: Event, now: Instant) -> Option<PageEffect> {
        self.footprint.apply(&event);
        match event {
            Event::Lasting(_) => {}
            Event::BrowserCrashed => self.has_crashed = true,
            Event::Attached { channel, kind, id } => {
                if kind == TargetKind::Tab {
                    self.tabs.opened(id, channel.clone(), now);
                    self.journal.note("a new tab opened, and steps follow it");
                }
                return Some(PageEffect::SetUp(channel, kind));
            }
            Event::Detached(channel) => self.detached(&channel),
            Event::TargetCrashed(channel) => {
                self.has_crashed |= self.tabs.all().iter().any(|tab| tab.channel == channel);
                self.frames.forget_worlds(|world| world.channel == channel);
                return Some(PageEffect::AbandonCalls(channel));
            }
            Event::Page(channel, event) => self.page_event(&channel, &event, now),
            Event::Network { channel, request, event } => {
                self.requests.apply(channel, request, event, &mut self.tabs, &mut self.journal, now)
            }
            Event::Script(event) => self.script_event(event, now),
            Event::Download(event) => return self.download_event(event),
            Event::Clipboard { channel, world, message } => return self.clipboard_message(&channel, world, message),
            Event::DialogOpened(dialog) => return self.dialogs.opened(dialog, &mut self.journal),
            Event::FileChooserOpened(chooser) => self.dialogs.file_chooser_opened(chooser),
            Event::RequestPaused(request) if Documents::is_own(&request.url) => {
                let html = self.documents.at(&request.url).map(str::to_owned);
                return Some(PageEffect::ServeDocument(request, html));
            }
            Event::RequestPaused(request) => {
                let id = request.request.clone().unwrap_or_default();
                let ruling = self.interception.paused(request, self.requests.traffic_mut(), now);
                self.requests.note_inspection(&id);
                self.footprint.ruled(&ruling);
                return Some(PageEffect::AnswerRequest(ruling));
            }
            Event::Challenged(challenge) => {
                let is_first = self.interception.is_first_challenge(&challenge);
                return Some(PageEffect::AnswerChallenge { challenge, is_first });
            }
        }
        None
    }

    fn detached(&mut self, channel: &Channel) {
        self.requests.forget_document(channel, None);
        self.frames.forget_worlds(|world| world.channel == *channel);
        self.dialogs.target_closed(channel);
        if let Some(closed) = self.tabs.closed(channel) {
            self.frames.forget_within(&closed.id);
            self.journal.note("a tab closed");
        }
    }

    fn page_event(&mut self, channel: &Channel, event: &PageEvent, now: Instant) {
        self.frames.apply(event, self.traffic().action());
        if let (Some(tab), PageEvent::Navigated(navigation)) = (self.tabs.apply(channel, event, now), event) {
            self.journal.note(format!("loaded {}", tab.url));
            self.journal.record(Fact::Loaded);
            self.requests.forget_document(channel, navigation.loader.as_deref());
            self.traffic_mut().new_document();
        }
    }

    fn script_event(&mut self, event: ScriptEvent, now: Instant) {
        match event {
            ScriptEvent::WorldCreated { frame, world } if self.tabs.contains(&frame) => {
                self.tabs.set_world(&frame, world)
            }
            ScriptEvent::WorldCreated { frame, world } => self.frames.set_world(&frame, world),
            ScriptEvent::WorldDestroyed { id } => self.forget_worlds(|world| world.id == id),
            ScriptEvent::WorldsCleared(channel) => self.forget_worlds(|world| world.channel == channel),
            ScriptEvent::Error(line) => {
                self.console.add(ConsoleLevel::Error, &line, now);
                self.journal.console_error(line);
            }
            ScriptEvent::Logged(level, line) => self.console.add(level, &line, now),
        }
    }

    fn forget_worlds(&mut self, is_gone: impl Fn(&World) -> bool) {
        self.tabs.forget_worlds(&is_gone);
        self.frames.forget_worlds(is_gone);
    }

    fn clipboard_message(&mut self, channel: &Channel, number: i64, message: clipboard::Message) -> Option<PageEffect> {
        match message {
            clipboard::Message::Write(contents) => {
                self.clipboard = contents;
                None
            }
            clipboard::Message::Read(read) => {
                let mut worlds =
                    self.tabs.all().iter().filter_map(|tab| tab.world.as_ref()).chain(self.frames.worlds());
                let world = worlds.find(|world| world.channel == *channel && world.number == number)?;
                Some(PageEffect::AnswerClipboardRead(world.clone(), read, self.clipboard.clone()))
            }
        }
    }

    fn download_event(&mut self, event: DownloadEvent) -> Option<PageEffect> {
        match event {
            DownloadEvent::Progressed { id, bytes, status } => self.downloads.progressed(id, bytes, status),
            // It is another session's.
            DownloadEvent::Started { frame, .. } if !self.tabs.contains(&frame) && !self.frames.contains(&frame) => {
                None
            }
            DownloadEvent::Started { id, .. } if self.downloads.is_full() => Some(PageEffect::CancelDownload(id)),
            DownloadEvent::Started { id, frame, suggested_name } => {
                self.footprint.object(Objection::Download);
                self.downloads.started(id, &suggested_name);
                if self.tabs.is_blank_popup(&frame) {
                    return Some(PageEffect::CloseTab(frame));
                }
                self.tabs.navigation_became_download(&frame);
                None
            }
        }
    }
}

/// What steps and the write gate do.
impl PageState {
    /// What the page does from here on is the answer to new input.
    pub(crate) fn begin_action(&mut self) {
        self.traffic_mut().begin_action();
        self.dialogs.begin_action();
    }

    pub(crate) fn begin_navigation(&mut self, now: Instant) {
        self.begin_action();
        self.traffic_mut().mark_navigation();
        self.tabs.expect_navigation(now);
    }

    pub(crate) fn end_step(&mut self, timed_out: bool, now: Instant) {
        self.is_stuck = timed_out || !self.is_ready(now);
    }

    pub(crate) fn switch_to(&mut self, tab: &Tab) {
        self.tabs.activate(&tab.id);
        self.journal.note(format!("switched to the tab at {}", tab.url));
    }

    /// Accepts the dialog that is open, if one is, and holds no other until the next input.
    pub(crate) fn accept_open_dialog(&mut self) -> Option<PageEffect> {
        self.dialogs.stop_holding();
        let dialog = self.dialogs.take_open()?;
        self.traffic_mut().begin_input();
        Some(dialogs::answer(&dialog, true, None, &mut self.journal))
    }

    /// Answers the open `dialog`, as an action of its own.
    pub(crate) fn answer_dialog(&mut self, dialog: &Dialog, accept: bool, reply: Option<&str>) -> PageEffect {
        self.dialogs.take_open();
        self.begin_action();
        dialogs::answer(dialog, accept, reply, &mut self.journal)
    }

    /// Returns the mode that the gate had.
    pub(crate) fn set_gate_mode(&mut self, mode: GateMode) -> GateMode {
        self.interception.set_mode(mode)
    }

    pub(crate) fn write_decided(&mut self, write: &PendingWrite, approved: bool) {
        self.footprint.write_decided();
        self.interception.decided(write, approved, self.requests.traffic_mut());
    }

    /// Adds a line to the history that a step's report shows.
    pub(crate) fn note(&mut self, line: String) {
        self.journal.note(line);
    }

    pub(crate) fn take_journal(&mut self) -> (Happenings, Facts) {
        self.journal.take(self.tabs.active().map(|tab| tab.url.clone()))
    }

    /// `now` is one moment by both clocks.
    pub(crate) fn take_activity(&mut self, now: (Instant, Timestamp)) -> Activity {
        Activity::take(self.requests.log_mut(), &mut self.console, now)
    }

    pub(crate) fn mark_saved(&mut self) {
        self.tabs.set_changed(false);
        self.traffic_mut().mark_saved();
    }
}

/// Questions, and the parts.
impl PageState {
    pub(crate) fn has_crashed(&self) -> bool {
        self.has_crashed
    }

    /// The last step ended on a page that was hung or still loading.
    pub(crate) fn is_stuck(&self) -> bool {
        self.is_stuck
    }

    /// The active tab has a parsed document, and is not about to leave it.
    pub(crate) fn is_ready(&self, now: Instant) -> bool {
        self.tabs.is_ready(now)
    }

    pub(crate) fn is_loaded(&self, now: Instant) -> bool {
        self.tabs.is_loaded(now)
    }

    /// Ready, and every write of the last action is answered.
    pub(crate) fn is_settled(&self, now: Instant) -> bool {
        self.is_ready(now) && !self.interception.has_undecided_write() && !self.traffic().holds_step(now)
    }

    /// The requests and frames that the last action began have all finished.
    pub(crate) fn has_all_answers(&self, now: Instant) -> bool {
        self.traffic().open(now).next().is_none() && !self.frames.any_loading_since(self.traffic().action())
    }

    /// Whether a frame inside a tab is waiting for a document that the last action asked for.
    pub(crate) fn is_frame_leaving(&self, frame: &str, now: Instant) -> bool {
        let replaces = |request: &Request| !request.is_answered() && request.head.replaces.as_deref() == Some(frame);
        self.frames.contains(frame) && self.traffic().open(now).any(replaces)
    }

    pub(crate) fn has_unanswered_write(&self, now: Instant) -> bool {
        self.interception.has_undecided_write() || self.traffic().has_unanswered_write(now)
    }

    /// Whether a navigation or a write came after [`PageState::mark_saved`].
    pub(crate) fn has_unsaved_change(&self) -> bool {
        self.tabs.has_changed() || self.traffic().has_unsaved_write()
    }

    /// Why the context cannot go on to another test, if it cannot.
    pub(crate) fn objections_to_reuse(&self) -> Vec<Objection> {
        let is_unresponsive = self.has_crashed || self.is_stuck || self.dialogs.open().is_some();
        self.footprint.objections().chain(is_unresponsive.then_some(Objection::Unresponsive)).collect()
    }

    /// To be called just before the context's connections are broken off.
    pub(crate) fn cut_connections(&mut self) {
        self.footprint.cut_connections();
    }

    pub(crate) fn footprint(&self) -> &Footprint {
        &self.footprint
    }

    pub(crate) fn tabs(&self) -> &Tabs {
        &self.tabs
    }

    pub(crate) fn tabs_mut(&mut self) -> &mut Tabs {
        &mut self.tabs
    }

    pub(crate) fn frames(&self) -> &Frames {
        &self.frames
    }

    pub(crate) fn frames_mut(&mut self) -> &mut Frames {
        &mut self.frames
    }

    pub(crate) fn dialogs(&self) -> &Dialogs {
        &self.dialogs
    }

    pub(crate) fn dialogs_mut(&mut self) -> &mut Dialogs {
        &mut self.dialogs
    }

    pub(crate) fn documents_mut(&mut self) -> &mut Documents {
        &mut self.documents
    }

    pub(crate) fn downloads_mut(&mut self) -> &mut Downloads {
        &mut self.downloads
    }

    pub(crate) fn downloads(&self) -> &Downloads {
        &self.downloads
    }

    pub(crate) fn clipboard(&self) -> &Contents {
        &self.clipboard
    }

    pub(crate) fn requests(&self) -> &Requests {
        &self.requests
    }

    pub(crate) fn interception(&self) -> &Interception {
        &self.interception
    }

    pub(crate) fn mocks_mut(&mut self) -> &mut Mocks {
        self.interception.mocks_mut()
    }

    /// Of all its tabs and frames.
    pub(crate) fn worlds(&self) -> Vec<World> {
        self.tabs.all().iter().filter_map(|tab| tab.world.as_ref()).chain(self.frames.worlds()).cloned().collect()
    }

    pub(crate) fn traffic(&self) -> &Traffic {
        self.requests.traffic()
    }

    pub(crate) fn traffic_mut(&mut self) -> &mut Traffic {
        self.requests.traffic_mut()
    }
}
