//! What a thread's log says of its mocks, its clock and its place, and of the requests that it has counted.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use troupe_language::steps::print_step;
use troupe_protocol::{
    Act, BlobId, BrowserAction, Details, Event, EventBody, MockUse, RequestPattern, Simulation, ThreadState, Timestamp,
    is_off_page,
};

use crate::template::fill_vars;

/// Of a mock's wording in a report, in characters.
const WORDING_LENGTH: usize = 200;

/// One step's change.
#[derive(Clone, Debug)]
pub(crate) struct Entry {
    /// The position of its action.
    pub(crate) seq: u64,
    /// With the values that its variables had then, and secrets as placeholders.
    pub(crate) simulation: Simulation,
    /// The content that its mock's file had then.
    pub(crate) file: Option<BlobId>,
    /// It was made, or may have been. Not so while it runs, or after it has failed.
    pub(crate) is_in_force: bool,
    line: Option<u32>,
    /// By [`Simulations::held_until`].
    made_at: Duration,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Simulations {
    entries: Vec<Entry>,
    /// The position of the first action that needed a page, and was no simulation.
    first_other: Option<u64>,
    /// By the position of each mock's action.
    uses: BTreeMap<u64, u32>,
    used_in_rebuild: BTreeSet<u64>,
    /// By the wording of a check.
    sent: BTreeMap<String, u32>,
    /// The checks that were being counted when a page was first lost.
    counted_before_loss: Option<BTreeSet<String>>,
    /// The time of the latest event, and for how long the thread had been held by then.
    latest: Option<(Timestamp, Duration)>,
}

pub(crate) fn is_simulation(act: &Act) -> bool {
    act.action.in_browser().is_some_and(|action| matches!(action.bare(), BrowserAction::Simulate(_)))
}

impl Simulations {
    /// `state` has had the event applied.
    pub(crate) fn apply(&mut self, event: &Event, details: &Details, state: &ThreadState) {
        let is_resume = matches!(event.body, EventBody::Resumed(_));
        let held = if is_resume { self.latest.unwrap_or_default().1 } else { self.held_until(event.at) };
        self.latest = Some((event.at, held));
        match &event.body {
            EventBody::Action(action) => match action.in_browser().map(|action| action.unqualified()) {
                Some(BrowserAction::Simulate(simulation)) => {
                    self.entries.push(entry(event.seq, simulation, held, state))
                }
                Some(BrowserAction::SwitchUser { .. }) => {}
                Some(own) if is_off_page(&own, self.first_other.is_none()) => {}
                _ => self.first_other = self.first_other.or(Some(event.seq)),
            },
            EventBody::Observation(seen) => {
                if let Some(entry) = self.entries.last_mut().filter(|entry| entry.seq == seen.action) {
                    entry.is_in_force = seen.success || seen.outcome_unknown;
                }
            }
            // An action with no observation is run again, or else its outcome is unknown.
            EventBody::Resumed(_) if state.acts().any(|act| act.observation.is_some() && !is_simulation(act)) => {
                self.counted_before_loss.get_or_insert_with(|| self.sent.keys().cloned().collect());
            }
            _ => {}
        }
        if let Some(tally) = &details.tally {
            tally.mocks.iter().for_each(|(mock, uses)| *self.uses.entry(*mock).or_default() += uses);
            tally.sent.iter().for_each(|(check, count)| *self.sent.entry(check.clone()).or_default() += count);
            self.used_in_rebuild.extend(&tally.mocks_in_rebuild);
        }
    }

    /// The time between a holder's last event and the resume does not count, so a page's clock stands still for it.
    fn held_until(&self, now: Timestamp) -> Duration {
        let Some((at, held)) = self.latest else { return Duration::ZERO };
        held + Duration::try_from(now.duration_since(at)).unwrap_or_default()
    }

    /// How far a page's clock has run by itself since `entry` was made.
    pub(crate) fn time_since(&self, entry: &Entry, now: Timestamp) -> Duration {
        self.held_until(now).saturating_sub(entry.made_at)
    }

    pub(crate) fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// The position of the first action that needed a page. What comes before it is only logged.
    pub(crate) fn first_other(&self) -> Option<u64> {
        self.first_other
    }

    pub(crate) fn mocks(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().filter(|entry| entry.is_in_force && matches!(entry.simulation, Simulation::Mock(_)))
    }

    /// The mocks before position `seq` that a step which stops mocking `request` means.
    pub(crate) fn mocks_named(&self, request: Option<&RequestPattern>, seq: u64) -> Vec<u64> {
        let is_named = |entry: &&Entry| match (&entry.simulation, request) {
            (Simulation::Mock(mock), Some(named)) => {
                mock.request.url == named.url && (named.method.is_none() || named.method == mock.request.method)
            }
            _ => true,
        };
        self.mocks().filter(is_named).map(|entry| entry.seq).filter(|own| *own < seq).collect()
    }

    pub(crate) fn unused_mocks(&self) -> impl Iterator<Item = &Entry> {
        self.mocks().filter(|entry| !self.uses.contains_key(&entry.seq))
    }

    pub(crate) fn was_used_in_rebuild(&self, mock: &Entry) -> bool {
        self.used_in_rebuild.contains(&mock.seq)
    }

    /// How many requests that fit the check with this wording are in the log.
    pub(crate) fn sent(&self, check: &str) -> u32 {
        self.sent.get(check).copied().unwrap_or_default()
    }

    /// Whether a page was lost whose requests were not counted for this check.
    pub(crate) fn has_lost_count(&self, check: &str) -> bool {
        self.counted_before_loss.as_ref().is_some_and(|counted| !counted.contains(check))
    }

    pub(crate) fn mock_uses(&self) -> Vec<MockUse> {
        let uses = |entry: &Entry| self.uses.get(&entry.seq).copied().unwrap_or_default();
        self.mocks().map(|entry| MockUse::new(entry.wording(), entry.line, uses(entry))).collect()
    }
}

fn entry(seq: u64, mut simulation: Simulation, made_at: Duration, state: &ThreadState) -> Entry {
    let vars = state.vars();
    for text in simulation.texts_mut() {
        // A placeholder that is left fails the step when it runs.
        *text = fill_vars(text, &vars).unwrap_or_else(|_| text.clone());
    }
    let path = if let Simulation::Mock(mock) = &simulation { mock.file() } else { None };
    let file = path.and_then(|path| {
        let names: Vec<&str> = path.split('/').filter(|name| !matches!(*name, "" | ".")).collect();
        state.files.get(&names.join("/")).cloned()
    });
    let line = state.current_step().and_then(|step| state.spec_of(step)?.line);
    Entry { seq, simulation, file, is_in_force: false, line, made_at }
}

impl Entry {
    pub(crate) fn action(&self) -> BrowserAction {
        BrowserAction::Simulate(self.simulation.clone())
    }

    pub(crate) fn line(&self) -> Option<u32> {
        self.line
    }

    /// On one line, and cut short.
    pub(crate) fn wording(&self) -> String {
        let whole = troupe_protocol::fold_space(&print_step(&self.action()));
        match whole.char_indices().nth(WORDING_LENGTH) {
            Some((cut, _)) => format!("{}…", &whole[..cut]),
            None => whole,
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::steps::parse_current;
    use crate::thread::{Thread, test_log};

    /// Adds a step that succeeded at `second`.
    fn step(log: &mut Vec<(u32, Value)>, second: u32, text: &str, tally: Value) {
        let action = json!({"kind": "action", "tool": "browser", "input": parse_current(text), "origin": "direct"});
        let seen =
            json!({"kind": "observation", "action": log.len() + 1, "success": true, "facts": [], "tally": tally});
        let ended = json!({"kind": "step_ended", "verdict": "passed"});
        log.extend([json!({"kind": "message", "text": text}), action, seen, ended].map(|event| (second, event)));
    }

    fn resume(log: &mut Vec<(u32, Value)>, second: u32) {
        log.push((second, json!({"kind": "resumed", "worker": "w", "cause": "link_lost"})));
    }

    #[test]
    fn the_clock_stands_still_while_nobody_holds_the_thread() {
        let mut log = Vec::new();
        step(&mut log, 10, "Set the clock to 2031-03-14", Value::Null);
        step(&mut log, 13, "Reload", Value::Null);
        resume(&mut log, 500);
        let thread = Thread::fold(&test_log(&log));
        let (simulations, now) = (thread.simulations(), Timestamp::from_second(502).unwrap());
        assert_eq!(simulations.time_since(&simulations.entries()[0], now), Duration::from_secs(5));
    }

    #[test]
    fn uses_and_counts_add_up_across_a_resume_and_a_count_that_began_after_it_is_in_doubt() {
        let mut log = Vec::new();
        step(&mut log, 0, "Mock GET /a with status 500", Value::Null);
        step(&mut log, 0, "Mock GET /b with status 500", Value::Null);
        step(&mut log, 0, "Reload", json!({"mocks": [[1, 1]], "sent": {"early": 1}}));
        resume(&mut log, 0);
        let later = json!({"mocks": [[1, 2]], "mocks_in_rebuild": [5], "sent": {"early": 1, "late": 0}});
        step(&mut log, 0, "Reload", later);
        let thread = Thread::fold(&test_log(&log));
        let simulations = thread.simulations();
        assert_eq!(Vec::from_iter(simulations.mock_uses().iter().map(|mock| mock.uses)), [3, 0]);
        assert_eq!(simulations.sent("early"), 2);
        assert_eq!(["early", "late"].map(|check| simulations.has_lost_count(check)), [false, true]);
    }
}
