//! A thread's state as its holder decides on it: the fold of its events, with its steps' readings and its actions' facts.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Deref;

use troupe_language::steps::read_as_version_1;
use troupe_protocol::{
    Act, AttemptResult, BlobId, BrowserAction, ChangedPicture, EventBody, Fact, Facts, LooseName, LooseStep, Reading,
    Record, Step, StepSpec, Symptoms, ThreadExtras, ThreadId, ThreadState,
};

use crate::conditions::conditions_of;
use crate::progress::{failed_phrase, loose_forms};
use crate::simulations::Simulations;

/// How many loose matches an attempt's result names.
const MOST_LOOSE_MATCHES: usize = 50;

#[derive(Clone, Debug, Default)]
pub(crate) struct Thread {
    state: ThreadState,
    /// One for each step of its test.
    planned: Vec<Reading>,
    /// Of the messages that users sent, by position in the log.
    sent: BTreeMap<u64, Reading>,
    /// By the position of their action.
    facts: BTreeMap<u64, Facts>,
    /// By the position of their action.
    loose_matches: BTreeMap<u64, Vec<LooseName>>,
    /// By path, the position of the action during which each download last arrived.
    arrivals: BTreeMap<String, u64>,
    /// Mailpit's ids of the emails that it has opened.
    opened_emails: BTreeSet<String>,
    /// The files that it had before its first step, by path.
    inherited: BTreeMap<String, Option<BlobId>>,
    /// Those that did not pass, by the position of their action.
    pictures: BTreeMap<u64, ChangedPicture>,
    /// By the position of their action.
    symptoms: BTreeMap<u64, Symptoms>,
    /// By user, the digests of the controls that the page last had.
    controls: BTreeMap<String, String>,
    has_inherited_anchor: bool,
    simulations: Simulations,
    extras: ThreadExtras,
    trace_bytes: u64,
}

impl Deref for Thread {
    type Target = ThreadState;

    fn deref(&self) -> &ThreadState {
        &self.state
    }
}

impl Thread {
    pub(crate) fn fold(records: &[Record]) -> Self {
        let mut thread = Self::default();
        records.iter().for_each(|record| thread.apply(record));
        thread
    }

    /// An event of the first release has no details, and gets those that that release would have decided on.
    pub(crate) fn apply(&mut self, Record { event, details, .. }: &Record) {
        if let (EventBody::Checkpoint(checkpoint), Some(user)) = (&event.body, &details.of_user) {
            return self.state.inherit_user(event.seq, user, checkpoint.anchor.clone());
        }
        self.state.apply(event);
        self.simulations.apply(event, details, &self.state);
        self.trace_bytes = self.trace_bytes.saturating_add(details.trace.as_ref().map_or(0, |link| link.bytes));
        if let Some(extras) = &details.extras {
            self.extras = extras.clone();
        }
        match &event.body {
            EventBody::Started(started) => {
                let steps = started.test.iter().flat_map(|test| &test.steps).enumerate();
                let reading =
                    |(place, step)| details.readings.get(place).cloned().unwrap_or_else(|| read_as_version_1(step));
                self.planned = steps.map(reading).collect::<Vec<Reading>>();
            }
            EventBody::Message(message) if message.step.is_none_or(|place| place >= self.planned.len()) => {
                let unread = || read_as_version_1(&StepSpec { text: message.text.clone(), ..StepSpec::default() });
                self.sent.insert(event.seq, details.readings.first().cloned().unwrap_or_else(unread));
            }
            EventBody::Observation(observation) => {
                let facts = details.facts.clone().unwrap_or_else(|| facts_of_version_1(&observation.history));
                self.facts.extend((!facts.is_empty()).then_some((observation.action, facts)));
                self.symptoms.extend(details.symptoms.clone().map(|symptoms| (observation.action, symptoms)));
                let user = self.state.user_at(observation.action);
                self.controls.extend(details.controls.clone().map(|controls| (user.to_owned(), controls)));
                self.opened_emails.extend(details.email.clone());
                let loose = &details.loose_matches;
                self.loose_matches.extend((!loose.is_empty()).then(|| (observation.action, loose.clone())));
                self.pictures.extend(details.picture.clone().map(|picture| (observation.action, picture)));
                self.arrivals.extend(details.downloads.iter().map(|path| (path.clone(), observation.action)));
            }
            EventBody::Checkpoint(checkpoint) if self.steps.is_empty() => {
                self.inherited.extend(checkpoint.files.clone());
                self.has_inherited_anchor |= checkpoint.anchor.is_some();
            }
            _ => {}
        }
    }

    pub(crate) fn reading_of(&self, step: &Step) -> &Reading {
        self.sent.get(&step.seq).unwrap_or_else(|| &self.planned[step.message.step.unwrap_or_default()])
    }

    /// The steps that come after `step`, whether or not they have been sent.
    pub(crate) fn steps_after(&self, step: &Step) -> Box<dyn Iterator<Item = (StepSpec, &Reading)> + '_> {
        match (step.message.step, self.test()) {
            (Some(own), Some(test)) => Box::new(
                test.steps.iter().zip(&self.planned).skip(own + 1).map(|(spec, reading)| (spec.clone(), reading)),
            ),
            _ => {
                let later = &self.steps[self.steps.partition_point(|other| other.seq <= step.seq)..];
                let spec = |step: &Step| StepSpec { text: step.message.text.clone(), ..StepSpec::default() };
                Box::new(later.iter().map(move |step| (spec(step), self.reading_of(step))))
            }
        }
    }

    /// As [`ThreadState::steps_left`], each with its reading.
    pub(crate) fn readings_left(&self) -> impl Iterator<Item = (StepSpec, &Reading)> {
        let ended = self.steps.iter().filter(|step| step.ended.is_some()).count();
        let planned = self.planned.iter().skip(ended).filter(|_| self.unfinished_test().is_some());
        let sent = self.open_steps().iter().filter(|step| step.ended.is_none() && step.message.step.is_none());
        self.steps_left().into_iter().zip(planned.chain(sent.map(|step| self.reading_of(step))))
    }

    pub(crate) fn happened(&self, fact: Fact, act: &Act) -> bool {
        self.facts.get(&act.seq).is_some_and(|facts| facts.contains(&fact))
    }

    /// The targets that `step` found by a name with other words in it.
    pub(crate) fn loose_names_of(&self, step: &Step) -> Vec<LooseName> {
        step.acts().filter_map(|act| self.loose_matches.get(&act.seq)).flatten().cloned().collect()
    }

    pub(crate) fn simulations(&self) -> &Simulations {
        &self.simulations
    }

    /// Of all its steps, whether or not they have run.
    pub(crate) fn direct_actions(&self) -> impl Iterator<Item = &BrowserAction> {
        self.planned.iter().chain(self.sent.values()).flat_map(|reading| &reading.direct)
    }

    /// The digests of those on the current user's page. Empty where none were logged.
    pub(crate) fn controls(&self) -> &str {
        self.controls.get(self.state.user()).map_or("", String::as_str)
    }

    pub(crate) fn extras(&self) -> &ThreadExtras {
        &self.extras
    }

    /// How much of a trace is stored.
    pub(crate) fn trace_bytes(&self) -> u64 {
        self.trace_bytes
    }

    /// The position of the action during which the file at `path` was last downloaded.
    pub(crate) fn arrival_of(&self, path: &str) -> Option<u64> {
        self.arrivals.get(path).copied()
    }

    pub(crate) fn opened_emails(&self) -> &BTreeSet<String> {
        &self.opened_emails
    }

    pub(crate) fn has_inherited(&self, path: &str) -> bool {
        self.inherited.contains_key(path)
    }

    pub(crate) fn inherited_blob(&self, path: &str) -> Option<&BlobId> {
        self.inherited.get(path)?.as_ref()
    }

    /// Whether all of `step` ran, and it failed only because its last action found no baseline.
    pub(crate) fn lacks_only_a_baseline(&self, step: &Step) -> bool {
        let is_new = |act: &Act| self.pictures.get(&act.seq).is_some_and(|picture| picture.old_blob.is_none());
        let is_last = |act: &Act| act.action.in_browser().as_ref() == self.reading_of(step).direct.last();
        step.acts().next_back().is_some_and(|act| is_new(act) && is_last(act))
    }

    /// Whether it began where a setup ended.
    pub(crate) fn has_inherited_anchor(&self) -> bool {
        self.has_inherited_anchor
    }

    /// The position among the test's steps of the one that `act` belongs to.
    pub(crate) fn place_of(&self, act: &Act) -> Option<usize> {
        self.begun_steps().iter().rfind(|step| step.acts().any(|own| own.seq == act.seq))?.message.step
    }

    /// What the browser is given of `act`: all of it, unless an audit has it do nothing. Of a condition, its check.
    pub(crate) fn as_performed(&self, act: &Act) -> Option<BrowserAction> {
        let action = match act.action.in_browser()? {
            BrowserAction::If(conditional) => conditional.as_check(),
            other => other,
        };
        match self.extras.sabotage.as_ref().and_then(|sabotage| Some((sabotage, self.place_of(act)?))) {
            Some((sabotage, step)) => sabotage.what_remains(step, action),
            None => Some(action),
        }
    }

    /// As [`AttemptResult::of`], with what only the details of events tell.
    pub(crate) fn result(&self, thread: ThreadId, unit: u32) -> Option<AttemptResult> {
        let mut result = AttemptResult::of(thread, unit, self)?;
        result.sabotaged = self.facts.values().any(|facts| facts.contains(&Fact::Sabotaged));
        result.kept_tab = self.facts.values().any(|facts| facts.contains(&Fact::KeptTab));
        result.mocks = self.simulations.mock_uses();
        result.conditions = conditions_of(&self.state, |fact, act| self.happened(fact, act));
        result.pictures = self.pictures.values().cloned().collect();
        let culprit = self.steps.iter().find(|step| step.message.step.is_some() && step.went_wrong());
        let missed = culprit.and_then(|step| step.acts().next_back()).filter(|act| !act.succeeded());
        result.symptoms = missed.and_then(|act| self.symptoms.get(&act.seq)).cloned();
        result.failed_user = culprit.and_then(|step| self.user_of(step)).map(str::to_owned);
        result.failed_phrase = culprit.and_then(|step| failed_phrase(self, step, self.reading_of(step)));
        for (step, spec) in self.steps.iter().filter_map(|step| Some((step, self.spec_of(step)?))) {
            // A loose form that missed was relied on no more than one that was refused.
            let has_held = step.acts().next().is_some() && step.acts().all(Act::succeeded);
            let forms = if has_held { loose_forms(self, step, self.reading_of(step)) } else { Vec::new() };
            let names = step.acts().filter_map(|act| self.loose_matches.get(&act.seq)).flatten();
            for name in forms.iter().chain(names) {
                let loose = LooseStep::new(self.quote(step), spec.line, name.clone());
                if result.loose_matches.len() < MOST_LOOSE_MATCHES && !result.loose_matches.contains(&loose) {
                    result.loose_matches.push(loose);
                }
            }
        }
        Some(result)
    }
}

/// The first release logged what happened only in words.
fn facts_of_version_1(history: &[String]) -> Facts {
    let wordings = [
        ("loaded ", Fact::Loaded),
        ("accepted ", Fact::DialogAccepted),
        ("dismissed ", Fact::DialogDismissed),
        ("accepted the alert", Fact::AlertShown),
        ("downloaded ", Fact::Downloaded),
    ];
    let is_told = |(start, _): &(&str, Fact)| history.iter().any(|line| line.starts_with(start));
    wordings.into_iter().filter(is_told).map(|(_, fact)| fact).collect()
}

/// Events as JSON without their position, and the second at which each happened.
#[cfg(test)]
pub(crate) fn test_log(events: &[(u32, serde_json::Value)]) -> Vec<Record> {
    let line = |(seq, (second, event)): (usize, &(u32, serde_json::Value))| {
        let mut event = event.clone();
        let at = troupe_protocol::Timestamp::from_second((*second).into()).unwrap();
        (event["v"], event["seq"], event["at"]) = (1.into(), seq.into(), at.to_string().into());
        event.to_string()
    };
    Record::decode_log(&events.iter().enumerate().map(line).collect::<Vec<_>>()).unwrap()
}

#[cfg(test)]
mod tests {
    use serde_json::json;
    use troupe_protocol::BrowserAction;

    use super::*;

    #[test]
    fn a_stored_reading_stands_and_a_message_without_one_is_read_as_version_1_read_it() {
        let thread = Thread::fold(&test_log(&[
            (0, json!({"kind": "message", "text": "Reload", "readings": [{}]})),
            (0, json!({"kind": "message", "text": "Try again", "readings": [{"direct": [{"do": "go_back"}]}]})),
            (0, json!({"kind": "message", "text": "Reload"})),
        ]));
        let direct: Vec<_> = thread.steps.iter().map(|step| thread.reading_of(step).direct.clone()).collect();
        assert_eq!(direct, [vec![], vec![BrowserAction::GoBack], vec![BrowserAction::Reload]]);
    }

    #[test]
    fn facts_decide_where_there_are_any_and_the_history_only_where_there_are_none() {
        let has_loaded = |mut observation: serde_json::Value| {
            (observation["kind"], observation["action"]) = ("observation".into(), 1.into());
            let action = json!({"kind": "action", "tool": "browser", "input": {"do": "reload"}, "origin": "direct"});
            let thread = Thread::fold(&test_log(&[
                (0, json!({"kind": "message", "text": "Reload"})),
                (0, action),
                (0, observation),
            ]));
            thread.happened(Fact::Loaded, thread.acts().next().unwrap())
        };
        assert!(has_loaded(json!({"history": ["${secret.VERB} /a"], "facts": ["loaded", "of_a_later_release"]})));
        assert!(!has_loaded(json!({"history": ["loaded /a"], "facts": []})));
        assert!(has_loaded(json!({"history": ["loaded /a"]})));
    }
}
