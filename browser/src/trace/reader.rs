//! Reading a tab for a trace. It changes nothing in the page, and has no time limit: whoever calls it sets one.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::Instant;

use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::json;
use troupe_protocol::{BrowserAction, NodePlace, Timestamp};

use super::document::{DocumentCopy, PageReading, SheetCopy};
use super::resources::Load;
use super::sought::search_of;
use crate::BrowserError;
use crate::capture::MOST_NAMED_CONTROLS;
use crate::cdp::runtime;
use crate::find::naming::among_frames;
use crate::find::shadows::adopt_closed_roots_aside;
use crate::find::views::{View, all_views};
use crate::live::script::call_script_in;
use crate::live::wait::read_when_ready;
use crate::live::{Halt, Page};
use crate::state::Activity;

const SCRIPT: &str = concat!(
    include_str!("../page/trace/nodes.js"),
    include_str!("../page/trace/sheets.js"),
    include_str!("../page/trace/document.js"),
);
const MOST_DOCUMENTS: usize = 30;
/// For naming the controls of all documents: at a failure, and otherwise.
const THOROUGH_NAMING_MS: usize = 1_000;
const QUICK_NAMING_MS: usize = 20;
/// A page that adds rules all the time has a new sheet at each reading.
const MOST_SHEET_BYTES_KEPT: usize = 16 << 20;

/// What earlier readings got, and so need not cross the connection again.
#[derive(Default)]
pub(crate) struct TraceMemory {
    /// The ids of the worlds that have the script.
    prepared: HashSet<String>,
    /// Those of the latest reading, by key.
    documents: HashMap<String, Arc<DocumentCopy>>,
    sheets: HashMap<String, Arc<SheetCopy>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Answer {
    key: String,
    /// None for a document that is known.
    json: Option<String>,
    sheets: Vec<SheetCopy>,
    /// The rank of the match, and its position.
    target: Option<(f64, usize)>,
    is_reshaped: bool,
    is_cut: bool,
}

/// See [`crate::Session::trace`].
pub struct TraceReader<'a> {
    page: &'a Page,
    memory: &'a Mutex<TraceMemory>,
    is_thorough: bool,
    with_drawn_order: bool,
}

impl<'a> TraceReader<'a> {
    pub(crate) fn new(page: &'a Page, memory: &'a Mutex<TraceMemory>) -> Self {
        Self { page, memory, is_thorough: false, with_drawn_order: false }
    }

    /// It takes the time to name every control.
    pub fn thorough(self, is_thorough: bool) -> Self {
        Self { is_thorough, ..self }
    }

    /// It fills in [`DocumentCopy::drawn`].
    pub fn with_drawn_order(self, with_drawn_order: bool) -> Self {
        Self { with_drawn_order, ..self }
    }

    /// The requests that have begun or changed since this was last asked, and the console's new lines.
    pub fn take_activity(&self) -> Activity {
        self.page.state().take_activity((Instant::now(), Timestamp::now()))
    }

    /// Whether its tab has not gone anywhere yet.
    pub fn is_blank(&self) -> bool {
        let state = self.page.state();
        state.traffic().action() == 0 && state.tabs().active().is_none_or(|tab| matches!(&*tab.url, "" | "about:blank"))
    }

    /// Counts the files that have loaded.
    pub fn loads(&self) -> u64 {
        self.page.state().requests().loads().count()
    }

    pub fn latest_load(&self, url: &str) -> Option<Load> {
        Load::latest_of(self.page, url)
    }

    /// None if it is too large, or the browser no longer has it.
    pub async fn content(&self, load: &Load) -> Option<Vec<u8>> {
        load.content(self.page).await
    }

    /// With the target of `action`, which has its placeholders filled in. None for a page that is hung or behind a dialog.
    pub async fn read(&self, action: Option<&BrowserAction>) -> Result<Option<PageReading>, BrowserError> {
        read_when_ready(self.page, || self.read_once(action)).await
    }

    async fn read_once(&self, action: Option<&BrowserAction>) -> Result<PageReading, Halt> {
        self.memory.lock().make_room();
        let scopes = action.and_then(BrowserAction::qualifiers).map_or(&[][..], |qualifiers| &qualifiers.scopes);
        let confined = self.page.confine(scopes);
        let mut views = all_views(self.page).await?;
        let frames_left_out = views.len().saturating_sub(MOST_DOCUMENTS);
        views.truncate(MOST_DOCUMENTS);
        let mut answers = self.ask_each(&views, action).await?;
        // Listing a document is slow, so it is done only where a closed root may have come.
        let may_have_new_roots =
            self.is_thorough || answers.iter().any(|answer| answer.is_reshaped && !is_huge(answer));
        if may_have_new_roots
            && !answers.iter().any(|answer| answer.is_cut)
            && adopt_closed_roots_aside(self.page, &views).await?
        {
            answers = self.ask_each(&views, action).await?;
        }
        drop(confined);

        let targets = answers.iter().enumerate().filter_map(|(document, answer)| Some((document, answer.target?)));
        let target = targets.min_by(|(_, (one, _)), (_, (other, _))| one.total_cmp(other));
        let target = target.map(|(document, (_, node))| NodePlace::new(document, node));
        let mut reading = PageReading { target, frames_left_out, ..PageReading::default() };
        let mut documents = HashMap::new();
        for (view, answer) in views.iter().zip(answers) {
            let copy = match &answer.json {
                Some(json) => Arc::new(self.parse(json, view, &views).await?),
                None => self.memory.lock().documents.get(&answer.key).cloned().ok_or(Halt::Stale)?,
            };
            let mut memory = self.memory.lock();
            memory.sheets.extend(answer.sheets.into_iter().map(|sheet| (sheet.key.clone(), Arc::new(sheet))));
            let sheets = copy.sheets.iter().filter_map(|(_, key)| Some((key.clone(), memory.sheets.get(key)?.clone())));
            reading.sheets.extend(sheets);
            documents.insert(answer.key, copy.clone());
            reading.documents.push((view.frame.clone(), copy));
        }
        self.memory.lock().documents = documents;
        Ok(reading)
    }

    async fn ask_each(&self, views: &[View], action: Option<&BrowserAction>) -> Result<Vec<Answer>, Halt> {
        let order = {
            let mut memory = self.memory.lock();
            for view in views.iter().filter(|view| memory.prepared.insert(view.world.id.clone())) {
                self.page.send(runtime::run(&view.world, SCRIPT));
            }
            json!({
                "known": memory.documents.keys().chain(memory.sheets.keys()).collect::<Vec<_>>(),
                "sought": action.and_then(search_of),
                "withDrawnOrder": self.with_drawn_order,
                "mostNames": MOST_NAMED_CONTROLS,
                "namingMs": if self.is_thorough { THOROUGH_NAMING_MS / views.len().min(4) } else { QUICK_NAMING_MS },
            })
        };
        let mut answers = Vec::new();
        for view in views {
            answers.push(call_script_in(self.page, &view.world, "traceDocument", (&order,)).await?);
        }
        Ok(answers)
    }

    /// Makes its names hold among the other frames too.
    async fn parse(&self, json: &str, view: &View, views: &[View]) -> Result<DocumentCopy, Halt> {
        let unreadable = |error| BrowserError::Failed(format!("a document could not be read: {error}"));
        let mut copy: DocumentCopy = serde_json::from_str(json).map_err(unreadable)?;
        if views.len() > 1 && !copy.names.is_empty() {
            let (places, namings): (Vec<usize>, Vec<_>) = std::mem::take(&mut copy.names).into_iter().unzip();
            let settled = among_frames(self.page, views, view, namings).await?;
            copy.names = places.into_iter().zip(settled).filter_map(|(place, naming)| Some((place, naming?))).collect();
        }
        Ok(copy)
    }
}

/// Listing it would take seconds at every step.
fn is_huge(answer: &Answer) -> bool {
    answer.json.as_ref().is_some_and(|json| json.len() > 1 << 20)
}

impl TraceMemory {
    fn make_room(&mut self) {
        if self.sheets.values().map(|sheet| sheet.text.len()).sum::<usize>() > MOST_SHEET_BYTES_KEPT {
            self.sheets.clear();
        }
    }
}
