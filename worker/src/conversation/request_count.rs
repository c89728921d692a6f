//! Counting one page's requests for the log: the uses of each mock, and those that fit each check of the test. The
//! counts outlive the page, and no body is stored.

use std::collections::{BTreeMap, BTreeSet};

use troupe_browser::Session;
use troupe_protocol::{BrowserAction, Check, RequestTally, SentCheck};

use super::holder::Holder;
use crate::steps::print_check;
use crate::template::fill_all;

/// Of the wording under which a check is counted, beyond which a digest tells it from others.
const WORDING_LENGTH: usize = 200;

#[derive(Debug, Default)]
pub(super) struct RequestCount {
    /// The test's, with their placeholders.
    checks: Vec<SentCheck>,
    /// By the wording of a check, how many of the page's requests the log has taken into account.
    logged: BTreeMap<String, usize>,
    /// The page's first requests, which it sent while it was rebuilt.
    rebuilt: usize,
    mocks_in_rebuild: BTreeSet<u64>,
}

/// The same for checks that mean the same requests. `check` is as it was filled in.
pub(super) fn wording_of(holder: &Holder, check: &SentCheck) -> String {
    let mut check = SentCheck::new(check.request.clone(), check.with.clone(), None);
    check.texts_mut().into_iter().for_each(|text| *text = holder.secrets().scrub(text));
    let whole = print_check(&Check::Sent(check));
    match whole.char_indices().nth(WORDING_LENGTH) {
        Some((cut, _)) => format!("{}… {}", &whole[..cut], troupe_protocol::BlobId::of(whole.as_bytes()).as_str()),
        None => whole,
    }
}

impl RequestCount {
    pub(super) fn new(holder: &Holder) -> Self {
        let of_requests = |action: &BrowserAction| match action {
            BrowserAction::Verify(check) => {
                if let Check::Sent(check) = check.bare() {
                    Some(check.clone())
                } else {
                    None
                }
            }
            _ => None,
        };
        Self { checks: holder.journal().state().direct_actions().filter_map(of_requests).collect(), ..Self::default() }
    }

    /// What the page has sent so far only repeats what the lost one did.
    pub(super) fn end_rebuild(&mut self, session: &Session) {
        self.rebuilt = session.simulator().requests_sent();
        self.mocks_in_rebuild = session.simulator().take_mock_uses().into_keys().collect();
    }

    /// How many requests fit `check` that the log does not have yet.
    pub(super) fn unlogged(&self, session: &Session, check: &SentCheck, wording: &str) -> u32 {
        let simulator = session.simulator();
        simulator.count_sent(check, self.first_unlogged(wording)..simulator.requests_sent())
    }

    /// How many requests that fit `check` the page sent while it was rebuilt.
    pub(super) fn in_rebuild(&self, session: &Session, check: &SentCheck) -> u32 {
        session.simulator().count_sent(check, 0..self.rebuilt)
    }

    /// None if it has nothing to add to the log.
    pub(super) fn take_tally(&mut self, holder: &Holder, session: &Session) -> Option<RequestTally> {
        let (simulator, mut tally) = (session.simulator(), RequestTally::default());
        tally.mocks = simulator.take_mock_uses().into_iter().collect();
        tally.mocks_in_rebuild = std::mem::take(&mut self.mocks_in_rebuild);
        let sent = simulator.requests_sent();
        for check in self.filled_checks(holder) {
            let wording = wording_of(holder, &check);
            let count = simulator.count_sent(&check, self.first_unlogged(&wording)..sent);
            if self.logged.insert(wording.clone(), sent).is_none() || count > 0 {
                tally.sent.insert(wording, count);
            }
        }
        (tally != RequestTally::default()).then_some(tally)
    }

    fn first_unlogged(&self, wording: &str) -> usize {
        self.logged.get(wording).copied().unwrap_or_default().max(self.rebuilt)
    }

    /// A check is left out until its variables have been remembered.
    fn filled_checks(&self, holder: &Holder) -> Vec<SentCheck> {
        if self.checks.is_empty() {
            return Vec::new();
        }
        let vars = holder.journal().state().vars();
        let filled = |mut check: SentCheck| {
            for text in check.texts_mut() {
                *text = fill_all(text, &vars, holder.secrets()).ok()?;
            }
            Some(check)
        };
        self.checks.iter().cloned().filter_map(filled).collect()
    }
}
