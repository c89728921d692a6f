//! Saving what a session holds, and putting it into a new one.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::time::Duration;

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use troupe_protocol::BrowserAction;
use url::{Origin, Url};

use crate::cdp::browser::Cookie;
use crate::cdp::{browser, tab};
use crate::context::BROWSER_TIMEOUT;
use crate::input::navigate::{go_to, history_of, open_tab, reload};
use crate::live::script::call_script_in;
use crate::live::wait::{call_script_when_ready, read_when_ready, run_browser_work, wait_for_quiet};
use crate::live::{Halt, Page};
use crate::network::GateMode;
use crate::state::Tab;
use crate::{BrowserError, Miss};

/// Pages before the present one that `Go back` can reach after a restore.
const HISTORY_KEPT: usize = 8;

/// Cookies and storage, and so a credential. It may hold secrets too.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct SavedState {
    pub(crate) cookies: Vec<Cookie>,
    /// Local storage and IndexedDB by origin.
    origins: BTreeMap<String, Value>,
    tabs: Vec<SavedTab>,
    /// Those of the tabs' pages that the session served itself, by URL.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    documents: BTreeMap<String, String>,
    /// The page holds more than loading it again brings back: it answered a write, or stored what cannot be copied.
    partial: bool,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
struct SavedTab {
    /// Higher for one that was opened later.
    #[serde(default)]
    number: u64,
    /// URLs, the present one last.
    history: Vec<String>,
    /// Session storage by origin.
    session: BTreeMap<String, Value>,
    fields: Vec<Value>,
}

/// Storage can be read only while a page of its origin is open, so it is kept from the last time that one was.
#[derive(Default)]
struct Remembered {
    origins: BTreeMap<String, Value>,
    sessions: HashMap<String, BTreeMap<String, Value>>,
}

#[derive(Deserialize)]
struct Reading {
    origin: String,
    storage: Option<Value>,
    session: Value,
    fields: Vec<Value>,
    lossy: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Restored {
    /// Nothing is known to be missing from the page.
    pub whole: bool,
}

fn is_empty(stored: &Value) -> bool {
    match stored {
        Value::Array(items) => items.is_empty(),
        Value::Object(parts) => parts.values().all(is_empty),
        _ => false,
    }
}

fn remember(by_origin: &mut BTreeMap<String, Value>, origin: &str, stored: Option<Value>) {
    match stored.filter(|stored| !is_empty(stored)) {
        Some(stored) => by_origin.insert(origin.to_owned(), stored),
        None => by_origin.remove(origin),
    };
}

#[derive(Default)]
pub(crate) struct Saver {
    remembered: Mutex<Remembered>,
}

impl Saver {
    /// None for a page that is hung or never stops loading.
    pub(crate) async fn save(&self, page: &Page) -> Result<Option<SavedState>, BrowserError> {
        let saved = read_when_ready(page, || self.read_state(page)).await?;
        if saved.is_none() {
            page.state().tabs_mut().set_changed(true);
        }
        Ok(saved)
    }

    /// Takes note of the active tab's storage if `action` may go to another origin, from where it could not be read.
    pub(crate) async fn before_leaving(&self, page: &Page, action: &BrowserAction) -> Result<(), BrowserError> {
        let Ok(tab) = page.tab() else { return Ok(()) };
        let origin_of = |url: &str| Url::parse(url).ok().map(|url| url.origin()).filter(Origin::is_tuple);
        let may_leave = match action.bare() {
            BrowserAction::GoTo { url } => origin_of(url) != origin_of(&tab.url),
            other => matches!(other, BrowserAction::GoBack | BrowserAction::GoForward),
        };
        if may_leave && origin_of(&tab.url).is_some() && page.is_ready() {
            read_when_ready(page, || async { self.read_tab(page, &page.tab()?).await }).await?;
        }
        Ok(())
    }

    /// Remembers its storage. Returns its fields, and whether something could not be copied.
    async fn read_tab(&self, page: &Page, tab: &Tab) -> Result<(Vec<Value>, bool), Halt> {
        let reading: Reading = call_script_in(page, tab.world.as_ref().ok_or(Halt::Stale)?, "saveState", ()).await?;
        let mut remembered = self.remembered.lock();
        remember(&mut remembered.origins, &reading.origin, reading.storage);
        remember(remembered.sessions.entry(tab.id.clone()).or_default(), &reading.origin, Some(reading.session));
        Ok((reading.fields, reading.lossy))
    }

    async fn read_state(&self, page: &Page) -> Result<SavedState, Halt> {
        let (tabs, partial) = {
            let mut state = page.state();
            state.mark_saved();
            // Frames are loaded anew, and the storage of another site's is not saved.
            (state.tabs().all().to_vec(), state.traffic().has_written_in_place() || !state.frames().is_empty())
        };
        let mut state = SavedState { partial: partial || tabs.len() > 1, ..SavedState::default() };
        let cookies = page.context().cookies();
        for tab in &tabs {
            let ((fields, is_lossy), history) = tokio::try_join!(self.read_tab(page, tab), history_of(page, tab))?;
            let session = self.remembered.lock().sessions.get(&tab.id).cloned().unwrap_or_default();
            let older = history.len().saturating_sub(HISTORY_KEPT + 1);
            let history = history.into_iter().skip(older).map(|entry| entry.url).collect();
            state.tabs.push(SavedTab { number: tab.number, history, session, fields });
            state.partial |= is_lossy;
        }
        state.origins = self.remembered.lock().origins.clone();
        state.documents = page.state().documents_mut().saved(state.tabs.iter().flat_map(|tab| &tab.history));
        state.cookies = cookies.await?;
        // A page often moves on once it has stored the answer to a write.
        if page.is_ready() { Ok(state) } else { Err(Halt::Stale) }
    }

    /// Puts `state` into this new session. Without `load`, the last tab is left blank and the site is not asked
    /// for it. The inner error is a page that did not load.
    pub(crate) async fn restore(
        &self,
        page: &Page,
        state: &SavedState,
        load: bool,
        timeout: Duration,
    ) -> Result<Result<Restored, Miss>, BrowserError> {
        let restore = async {
            match self.put_back(page, state, load, timeout).await {
                Err(Halt::Miss(miss)) => Ok(Err(miss)),
                other => other.map(Ok),
            }
        };
        let restored = run_browser_work(page, "restoring the page", restore).await;
        page.state().take_journal();
        page.update(|live| {
            live.mark_saved();
            live.traffic_mut().set_written_in_place(state.partial);
        });
        restored
    }

    async fn put_back(&self, page: &Page, state: &SavedState, load: bool, timeout: Duration) -> Result<Restored, Halt> {
        page.context().connection().call(browser::set_cookies(page.context().id(), &state.cookies)).await?;
        self.remembered.lock().origins = state.origins.clone();
        page.state().documents_mut().restore(&state.documents);
        let (mut whole, no_origins) = (!state.partial, BTreeMap::new());
        for (place, saved) in state.tabs.iter().enumerate() {
            if place > 0 {
                open_tab(page).await?;
            }
            let load = (load || place + 1 < state.tabs.len()) && !saved.history.is_empty();
            let mode = page.state().set_gate_mode(GateMode::Stubbing);
            let stubbed = self.stub(page, saved, if place == 0 { &state.origins } else { &no_origins }, load).await;
            page.state().set_gate_mode(mode);
            stubbed?;
            if load {
                // The rest of the work needs some of the time that all of it has.
                let limit = page.recall().load_limit().min(BROWSER_TIMEOUT / 2).max(timeout);
                reload(page, page.deadline(limit)).await?;
                if !saved.fields.is_empty() {
                    wait_for_quiet(page, Duration::from_millis(100), timeout).await?;
                    whole &= !call_script_when_ready::<bool>(page, "restoreFields", (&saved.fields,)).await?;
                }
            }
        }
        page.state().tabs_mut().renumber(state.tabs.iter().map(|saved| saved.number));
        Ok(Restored { whole })
    }

    /// Fills the tab's storage and history by way of blank pages, of which the site never hears.
    async fn stub(
        &self,
        page: &Page,
        saved: &SavedTab,
        origins: &BTreeMap<String, Value>,
        with_history: bool,
    ) -> Result<(), Halt> {
        let deadline = page.deadline(BROWSER_TIMEOUT);
        let visited: BTreeSet<&String> = origins.keys().chain(saved.session.keys()).collect();
        for origin in &visited {
            go_to(page, &format!("{origin}/"), deadline).await?;
            call_script_when_ready::<()>(page, "restoreStorage", (origins.get(*origin), saved.session.get(*origin)))
                .await?;
        }
        let tab = page.tab()?;
        self.remembered.lock().sessions.insert(tab.id.clone(), saved.session.clone());
        if !visited.is_empty() {
            go_to(page, "about:blank", deadline).await?;
            page.call(tab::clear_history(&tab.channel)).await?;
        }
        for url in saved.history.iter().filter(|_| with_history) {
            go_to(page, url, deadline).await?;
        }
        Ok(())
    }
}
