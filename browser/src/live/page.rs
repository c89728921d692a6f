//! The handle to a session's live pages: their state, the commands that reach them, and the session's clock.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::{Mutex, MutexGuard};
use troupe_protocol::Scope;

use super::confinement::Confinement;
use super::emulation::Emulation;
use super::halt::Halt;
use super::options::{SessionOptions, TypingRule};
use super::recall::Recall;
use super::surroundings::Surroundings;
use super::watcher::Watcher;
use crate::cdp::lending::ContextRequest;
use crate::cdp::{Command, browser};
use crate::chromium::Chromium;
use crate::context::Context;
use crate::find::{LooseMatches, SearchMemory};
use crate::network::EgressPolicy;
use crate::state::{PageEffect, PageState, Tab};
use crate::{BrowserError, Clock, HostPattern, Miss};

/// A page that does not answer a read in this time is hung, and the step that finds it so will say so.
const READ_TIMEOUT: Duration = Duration::from_secs(5);
/// Some of what is waited for ends by the passing of time, with no event.
const TICK: Duration = Duration::from_millis(25);

/// A reading of the session's clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Deadline(Duration);

pub(crate) struct Page {
    context: Context,
    watcher: Arc<Watcher>,
    clock: Clock,
    typing_rule: TypingRule,
    upload_folder: PathBuf,
    read_timeout: Duration,
    search_memory: Mutex<SearchMemory>,
    loose_matches: Mutex<LooseMatches>,
    recall: Mutex<Recall>,
    confinement: Mutex<Confinement>,
    base_url: Option<String>,
    is_mobile: bool,
}

/// Until it is dropped, searches and checks keep to a step's scopes.
pub(crate) struct Confined<'a>(&'a Page);

impl Drop for Confined<'_> {
    fn drop(&mut self) {
        *self.0.confinement() = Confinement::default();
    }
}

impl Page {
    /// Opens a context, which has no tab yet. `allowed_hosts` limit it besides the browser's own.
    pub(crate) async fn open(
        chromium: Arc<Chromium>,
        options: &SessionOptions,
        allowed_hosts: &[HostPattern],
    ) -> Result<Self, BrowserError> {
        let emulation = Emulation::new(options.settings.clone(), options.base_url.as_deref())?;
        let egress = EgressPolicy::through(emulation.proxy()).limited_to(allowed_hosts)?;
        let request = ContextRequest { egress, alone: options.alone, answers_browsers_pauses: true };
        let context = Context::open(chromium, request).await?;
        browser::settle_permissions(context.id()).into_iter().for_each(|command| context.connection().send(command));
        Ok(Self::over(context, options, emulation))
    }

    /// In a context that an earlier test has had with the same settings. It knows of no tab yet.
    pub(crate) fn in_kept(context: Context, options: &SessionOptions) -> Result<Self, BrowserError> {
        Ok(Self::over(context, options, Emulation::new(options.settings.clone(), options.base_url.as_deref())?))
    }

    fn over(context: Context, options: &SessionOptions, emulation: Emulation) -> Self {
        Self {
            watcher: Watcher::start(&context, options, emulation),
            context,
            clock: options.clock.clone(),
            typing_rule: options.typing_rule.clone(),
            upload_folder: options.folder.clone(),
            read_timeout: READ_TIMEOUT,
            search_memory: Mutex::default(),
            loose_matches: Mutex::default(),
            recall: Mutex::default(),
            confinement: Mutex::default(),
            base_url: options.base_url.clone(),
            is_mobile: options.settings.device.is_some(),
        }
    }

    pub(crate) fn into_context(self) -> Context {
        self.context
    }

    /// Tabs that open from here on have the machine's own clipboard and file chooser.
    pub(crate) fn hand_to_person(&self) {
        self.watcher.hand_to_person();
    }

    pub(crate) fn context(&self) -> &Context {
        &self.context
    }

    pub(crate) fn clock(&self) -> &Clock {
        &self.clock
    }

    pub(crate) fn upload_folder(&self) -> &Path {
        &self.upload_folder
    }

    pub(crate) fn base_url(&self) -> Option<&str> {
        self.base_url.as_deref()
    }

    pub(crate) fn is_mobile(&self) -> bool {
        self.is_mobile
    }

    pub(crate) fn confine(&self, scopes: &[Scope]) -> Confined<'_> {
        *self.confinement() = Confinement::to(scopes);
        Confined(self)
    }

    pub(crate) fn confinement(&self) -> MutexGuard<'_, Confinement> {
        self.confinement.lock()
    }

    pub(crate) fn search_memory(&self) -> MutexGuard<'_, SearchMemory> {
        self.search_memory.lock()
    }

    pub(crate) fn loose_matches(&self) -> MutexGuard<'_, LooseMatches> {
        self.loose_matches.lock()
    }

    pub(crate) fn surroundings(&self) -> MutexGuard<'_, Surroundings> {
        self.watcher.surroundings()
    }

    pub(crate) fn recall(&self) -> MutexGuard<'_, Recall> {
        self.recall.lock()
    }

    /// No event is handled while this is held. A change made through it wakes nobody; see [`Page::update`].
    pub(crate) fn state(&self) -> MutexGuard<'_, PageState> {
        self.watcher.state()
    }

    /// Changes the state, and wakes whoever waits on it.
    pub(crate) fn update(&self, change: impl FnOnce(&mut PageState)) {
        self.watcher.update(|state| {
            change(state);
            None
        });
    }

    /// As [`Page::update`], and carries out the effect. Returns whether there was one.
    pub(crate) fn update_with_effect(&self, change: impl FnOnce(&mut PageState) -> Option<PageEffect>) -> bool {
        self.watcher.update(change)
    }

    /// The tab that steps act on.
    pub(crate) fn tab(&self) -> Result<Tab, Halt> {
        self.state().tabs().active().cloned().ok_or(Halt::Stale)
    }

    pub(crate) fn is_ready(&self) -> bool {
        self.state().is_ready(Instant::now())
    }

    /// Sent at once. A refusal means that the document or the tab has gone.
    pub(crate) fn call<T>(&self, command: Command<T>) -> impl Future<Output = Result<T, Halt>> + use<T> {
        let answer = self.context.connection().call(command);
        async move {
            answer.await.map_err(|error| match error {
                BrowserError::Refused { .. } => {
                    tracing::debug!("{error}");
                    Halt::Stale
                }
                other => Halt::Browser(other),
            })
        }
    }

    /// Sends a command and ignores its answer.
    pub(crate) fn send<T>(&self, command: Command<T>) {
        self.context.connection().send(command);
    }

    /// Begins an action, which the step's history describes as `what`.
    pub(crate) fn begin_input(&self, what: String) {
        self.update(|state| {
            state.begin_action();
            state.note(what);
        });
    }

    /// Requests that begin from just after now on are not the input's.
    pub(crate) fn end_input(&self) {
        self.state().traffic_mut().end_input(Instant::now());
    }

    /// Fails if `text`, which may hold a secret, must not be put into the page at `url`.
    pub(crate) fn check_typing(&self, text: &str, url: &str) -> Result<(), Halt> {
        (self.typing_rule)(text, url).map_or(Ok(()), |why| Err(Miss::other(why, [url.to_owned()]).into()))
    }

    /// How long a snapshot, an outline or a screenshot may take. A page that is known to be stuck gets little time.
    pub(crate) fn read_timeout(&self) -> Duration {
        if self.state().is_stuck() { READ_TIMEOUT / 10 } else { self.read_timeout }
    }

    pub(crate) fn extend_read_timeout(&mut self, timeout: Duration) {
        self.read_timeout = timeout.max(READ_TIMEOUT);
    }

    pub(crate) fn deadline(&self, timeout: Duration) -> Deadline {
        Deadline(self.clock.elapsed().saturating_add(timeout))
    }

    pub(crate) fn is_past(&self, deadline: Deadline) -> bool {
        self.clock.elapsed() >= deadline.0
    }

    /// Gives up on `work` at the deadline.
    pub(crate) fn until<T>(
        &self,
        deadline: Deadline,
        work: impl Future<Output = T>,
    ) -> impl Future<Output = Option<T>> {
        self.clock.until(deadline.0, work)
    }

    /// Waits with no deadline, but fails if the browser crashes.
    pub(crate) async fn wait_until(&self, condition: impl Fn(&PageState, Instant) -> bool) -> Result<(), BrowserError> {
        loop {
            let changed = self.watcher.changed();
            {
                let state = self.state();
                if state.has_crashed() {
                    return Err(BrowserError::Crashed);
                } else if condition(&state, Instant::now()) {
                    return Ok(());
                }
            }
            let _ = tokio::time::timeout(TICK, changed).await;
        }
    }
}
