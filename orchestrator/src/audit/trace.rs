//! What one attempt's log shows, step by step.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use troupe_protocol::{EventBody, PageText, Record, Step, ThreadId, ThreadState, endpoint};
use troupe_store::{Store, StoreError, retry_while_unavailable};

/// Steps are named by their position in the test.
#[derive(Default)]
pub(super) struct Trace {
    state: ThreadState,
    /// The page at the end of each step that changed it.
    pages: BTreeMap<usize, PageText>,
    /// The endpoints that input wrote to, each with its step.
    writes: Vec<(usize, String)>,
    /// The endpoints that the page wrote to as it loaded, or by routine.
    own_endpoints: BTreeSet<String>,
    /// The path of each download, with the step during which it arrived.
    downloads: Vec<(usize, String)>,
}

impl Trace {
    pub(super) async fn read(store: &dyn Store, thread: &ThreadId) -> Result<Self, StoreError> {
        let stored = retry_while_unavailable(|| store.events(thread, 0)).await?;
        let records = Record::decode_log(&stored);
        Ok(Self::of(&records.map_err(|cause| StoreError::Failed(format!("in thread {thread}, {cause}")))?))
    }

    pub(super) fn of(records: &[Record]) -> Self {
        let state = ThreadState::fold(records.iter().map(|record| &record.event));
        let mut acts = HashMap::new();
        for (place, step) in state.steps.iter().filter_map(|step| Some((step.message.step?, step))) {
            acts.extend(step.acts().map(|act| (act.seq, (place, act))));
        }
        let mut trace = Self::default();
        for Record { event, details, .. } in records {
            match &event.body {
                EventBody::Observation(observation) => {
                    let Some((place, _)) = acts.get(&observation.action) else { continue };
                    trace.pages.extend(details.page.clone().map(|page| (*place, page)));
                    trace.downloads.extend(details.downloads.iter().map(|path| (*place, path.clone())));
                }
                EventBody::Write(write) => {
                    let endpoint = endpoint(&write.method, &write.url);
                    let by = write.action.and_then(|seq| acts.get(&seq));
                    // A step's request prepares or inspects. An audit is about what the page does.
                    let action = by.and_then(|(_, act)| act.action.in_browser());
                    if action.is_some_and(|action| troupe_protocol::is_about_request(&action)) {
                        continue;
                    }
                    // A write under a switch of users is one that the new user's page sent as it loaded.
                    let by = by.filter(|(_, act)| troupe_protocol::switch_in(&act.action).is_none());
                    match by.filter(|(_, act)| act.action.in_browser().is_some_and(|action| !action.navigates())) {
                        Some((place, _)) => trace.writes.push((*place, endpoint)),
                        None => drop(trace.own_endpoints.insert(endpoint)),
                    }
                }
                _ => {}
            }
        }
        trace.writes.retain(|(_, endpoint)| !trace.own_endpoints.contains(endpoint));
        Self { state, ..trace }
    }

    pub(super) fn state(&self) -> &ThreadState {
        &self.state
    }

    /// Those that were taken, but not those of the teardown: what these do is not what the test is about.
    pub(super) fn steps(&self) -> impl Iterator<Item = (usize, &Step)> {
        let own = self.state.steps.iter().filter(|step| self.state.spec_of(step).is_some_and(|spec| !spec.teardown));
        own.filter_map(|step| Some((step.message.step?, step)))
    }

    pub(super) fn page_after(&self, step: usize) -> Option<&PageText> {
        self.pages.range(..=step).next_back().map(|(_, page)| page)
    }

    pub(super) fn page_before(&self, step: usize) -> Option<&PageText> {
        self.page_after(step.checked_sub(1)?)
    }

    /// As endpoints. One may come more than once.
    pub(super) fn writes_of(&self, step: usize) -> impl Iterator<Item = &String> {
        self.writes.iter().filter(move |(own, _)| *own == step).map(|(_, endpoint)| endpoint)
    }

    pub(super) fn own_endpoints(&self) -> &BTreeSet<String> {
        &self.own_endpoints
    }

    pub(super) fn downloads(&self) -> &[(usize, String)] {
        &self.downloads
    }

    pub(super) fn has_failed_request(&self) -> bool {
        self.state.acts().filter_map(|act| act.observation.as_ref()).any(|seen| !seen.failed_requests.is_empty())
    }
}
