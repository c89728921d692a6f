//! From a thread's events to what its page says of each step.

use std::collections::HashMap;

use serde::Deserialize;
use troupe_protocol::{
    Action, BlobId, Check, Event, EventBody, Failure, Observation, Origin, Purpose, ResumeCause, StepEnded, Thought,
    ThreadState, Timestamp, Verdict, as_written,
};
use troupe_worker::describe;

use super::parts::{PENDING, millis};
use crate::report::causes::latest_complaints;
use crate::report::facts::{complaint_rows, model_use};
use crate::report::text::Row;
use crate::report::thread::resume;

/// One thing that happened in a step.
#[derive(Default)]
pub(super) struct TimelineItem {
    pub seq: u64,
    /// Also the name of its class in the style sheet.
    pub kind: &'static str,
    pub text: String,
    pub aside: String,
    pub went_wrong: bool,
    pub rows: Vec<Row>,
    pub screenshot: Option<BlobId>,
    pub outline: Option<BlobId>,
    /// Whose page an action or a write is of, in a thread that switches users.
    pub user: Option<String>,
}

#[derive(Default)]
pub(super) struct StepView {
    /// The position of its message, once it has been sent.
    pub seq: Option<u64>,
    pub text: String,
    pub word: String,
    /// Its position among the test's steps.
    pub planned: Option<usize>,
    pub duration: String,
    pub went_wrong: bool,
    pub reason: Option<String>,
    /// What was expected and found, and what the browser had complained of by then.
    pub miss: Vec<Row>,
    /// What sets it apart, in a word or two each.
    pub marks: Vec<&'static str>,
    pub items: Vec<TimelineItem>,
    /// The last event before anything was done about it.
    pub fork_at: Option<u64>,
    pub url: Option<String>,
    /// Whose page it ended on, in a thread that switches users.
    pub user: Option<String>,
    began: Option<Timestamp>,
}

fn between(from: Timestamp, to: Timestamp) -> String {
    millis(u64::try_from(to.as_millisecond() - from.as_millisecond()).unwrap_or(0))
}

impl StepView {
    fn mark(&mut self, mark: &'static str) {
        if !self.marks.contains(&mark) {
            self.marks.push(mark);
        }
    }

    fn note(&mut self, seq: u64, kind: &'static str, text: String) {
        self.items.push(TimelineItem { seq, kind, text, ..TimelineItem::default() });
    }

    fn think(&mut self, seq: u64, thought: &Thought) {
        let judges = thought.purpose == Purpose::Judge;
        // The calls of other thoughts are shown as the actions that follow.
        let calls = thought.calls.iter().filter(|_| judges).map(|call| {
            match (call.arguments["agrees"].as_bool(), call.arguments["reason"].as_str()) {
                (Some(agrees), Some(reason)) => (if agrees { "agrees" } else { "disagrees" }, reason.to_owned()),
                _ => ("call", format!("{} {}", call.name, call.arguments)),
            }
        });
        self.mark("model");
        self.items.push(TimelineItem {
            seq,
            kind: if judges { "judgement" } else { "reasoning" },
            text: thought.text.trim().to_owned(),
            aside: format!("{} · {}", thought.model, model_use(thought.usage).unwrap_or_default()),
            rows: calls.collect(),
            outline: thought.saw.clone(),
            ..TimelineItem::default()
        });
    }

    fn act(&mut self, seq: u64, action: &Action, state: &ThreadState) {
        let checks = Vec::<Check>::deserialize(&action.input["checks"]).ok().filter(|_| action.tool == "finish");
        let (kind, text) = match checks {
            Some(checks) => ("evidence", checks.iter().map(Check::to_string).collect::<Vec<_>>().join("\n")),
            None if action.input["do"] == "verify" => ("evidence", describe(action)),
            None if action.tool == "rejected" => ("action", format!("A call of {}", action.input["call"])),
            None if action.tool == "fail" => ("action", "Give up the step".to_owned()),
            None if action.tool == "look" => ("action", "Look at the page".to_owned()),
            None => ("action", describe(action)),
        };
        let aside = match action.origin {
            Origin::Direct => "",
            Origin::Recording => "from the recording · ",
            Origin::Model => "from the model · ",
        };
        if action.origin == Origin::Recording {
            self.mark("recorded");
        }
        let text = as_written(&text, &state.settings.vars);
        self.items.push(TimelineItem { seq, kind, text, aside: aside.to_owned(), ..TimelineItem::default() });
    }

    /// What failed a step heads its panel, and is not said again further down.
    fn end(&mut self, ended: &StepEnded, state: &ThreadState) {
        self.word = ended.verdict.to_string();
        self.went_wrong = ended.verdict != Verdict::Passed;
        let says_no_more = |reason: &String| self.miss.last().is_some_and(|(_, found)| reason.ends_with(found));
        self.reason = ended.reason.clone().filter(|reason| !says_no_more(reason));
        let Some(step) = state.current_step().filter(|_| self.went_wrong) else { return };
        // The request that broke the page is often an earlier step's.
        let so_far = Failure::in_step(state, step);
        self.miss.extend(latest_complaints(&so_far));
        if let Some(act) = self.items.iter_mut().rfind(|act| act.went_wrong) {
            act.rows.retain(|row| !self.miss.contains(row));
        }
    }

    fn observe(&mut self, seen: &Observation, took: &str) {
        let labelled = [("expected", &seen.expected), ("found", &seen.found)];
        self.miss = labelled.into_iter().filter_map(|(label, text)| Some((label, text.clone()?))).collect();
        self.url = seen.url.clone().or(self.url.take());
        let marks = [
            (!seen.console_errors.is_empty(), "console"),
            (!seen.failed_requests.is_empty(), "network"),
            (seen.outcome_unknown, "outcome unknown"),
        ];
        marks.into_iter().filter(|(applies, _)| *applies).for_each(|(_, mark)| self.mark(mark));
        let Some(act) = self.items.iter_mut().rfind(|act| act.seq == seen.action) else { return };
        act.aside += took;
        act.went_wrong = !seen.success;
        act.screenshot = seen.screenshots.last().cloned();
        act.rows.extend(seen.history.iter().map(|line| ("browser", line.clone())));
        if !self.miss.is_empty() {
            act.rows.extend(self.miss.clone());
        } else if seen.content != act.text && !seen.content.is_empty() {
            act.rows.push(("result", seen.content.clone()));
        }
        act.rows.extend(complaint_rows(&seen.console_errors, &seen.failed_requests));
    }
}

/// The steps that were sent, and in their places the test's steps that were not.
pub(super) fn timeline(events: &[Event]) -> (ThreadState, Vec<StepView>) {
    let (mut state, mut steps) = (ThreadState::default(), Vec::<StepView>::new());
    // For each action, its step and its start.
    let mut acts: HashMap<u64, (usize, Timestamp)> = HashMap::new();
    for (before, event) in events.first().into_iter().chain(events).zip(events) {
        if let EventBody::Resumed(resumed) = &event.body {
            leave_out_idle_time(&mut steps, &resumed.cause, before.at, event.at);
            acts.values_mut().for_each(|(_, began)| *began = event.at);
        }
        // What happens between two steps is told with the one before.
        let (seq, place) = (event.seq, state.begun_steps().len().saturating_sub(1));
        let place = match &event.body {
            EventBody::Write(write) => write.action.and_then(|act| acts.get(&act)).map_or(place, |(owner, _)| *owner),
            _ => place,
        };
        match (&event.body, steps.get_mut(place)) {
            (EventBody::Message(message), _) => steps.push(StepView {
                text: as_written(&message.text, &state.settings.vars),
                word: PENDING.to_owned(),
                planned: message.step,
                seq: Some(seq),
                ..StepView::default()
            }),
            (EventBody::Thought(thought), Some(step)) => step.think(seq, thought),
            (EventBody::Action(action), Some(step)) => {
                acts.insert(seq, (place, event.at));
                step.act(seq, action, &state);
            }
            (EventBody::Observation(seen), Some(step)) => {
                step.observe(seen, &acts.get(&seen.action).map(|(_, at)| between(*at, event.at)).unwrap_or_default());
            }
            (EventBody::Write(write), Some(step)) => {
                step.mark("write");
                step.note(seq, "write", format!("{} {}", write.method, write.url));
            }
            (EventBody::Resumed(resumed), Some(step)) => {
                step.mark("resumed");
                step.note(seq, "resumed", resume(resumed));
            }
            (EventBody::Condensation(condensed), Some(step)) => step.note(seq, "summary", condensed.summary.clone()),
            (EventBody::StepEnded(ended), Some(step)) => {
                step.end(ended, &state);
                step.duration = step.began.map(|began| between(began, event.at)).unwrap_or_default();
                if let Some(change) = &ended.repair {
                    step.mark("repaired");
                    step.note(seq, "repair", change.clone());
                }
                let spec = state.current_step().and_then(|current| state.spec_of(current));
                if ended.verdict != Verdict::Error && spec.is_some_and(|spec| spec.visual) {
                    step.mark("judged by the model");
                }
            }
            (EventBody::Verdict(_), _) => {
                steps.iter_mut().filter(|step| step.word == PENDING).for_each(|step| step.word = "skipped".to_owned());
            }
            _ => {}
        }
        state.apply(event);
        if state.current_step().is_some()
            && let Some(step) = steps.get_mut(state.begun_steps().len() - 1).filter(|step| step.began.is_none())
        {
            (step.began, step.fork_at) = (Some(event.at), Some(seq));
        }
    }
    name_users(&state, events, &mut steps);
    add_unsent(&state, &mut steps);
    (state, steps)
}

/// A step's time is that for which this thread's holders worked on it. Nobody did between `from` and `to`.
fn leave_out_idle_time(steps: &mut [StepView], cause: &ResumeCause, from: Timestamp, to: Timestamp) {
    let is_fork = matches!(cause, ResumeCause::Forked { .. });
    for step in steps {
        if step.word == PENDING {
            let moved = |began: Timestamp| began.checked_add(to.duration_since(from)).ok().filter(|_| !is_fork);
            step.began = step.began.map(|began| moved(began).unwrap_or(to));
        } else if is_fork {
            step.mark("copied");
        }
    }
}

fn name_users(state: &ThreadState, events: &[Event], steps: &mut [StepView]) {
    for (view, step) in steps.iter_mut().zip(&state.steps) {
        view.user = state.user_of(step).map(str::to_owned);
        for item in view.items.iter_mut().filter(|_| state.user_of(step).is_some()) {
            let action = match events.get(item.seq as usize).map(|event| &event.body) {
                Some(EventBody::Action(_)) => Some(item.seq),
                Some(EventBody::Write(write)) => write.action,
                _ => None,
            };
            item.user = action.map(|seq| state.user_at(seq).to_owned());
        }
    }
}

fn add_unsent(state: &ThreadState, steps: &mut Vec<StepView>) {
    let word = if state.endings.is_empty() { PENDING } else { "skipped" };
    for (position, spec) in state.test().iter().flat_map(|test| &test.steps).enumerate() {
        if steps.get(position).is_none_or(|step| step.planned != Some(position)) {
            let (text, word) = (as_written(&spec.text, &state.settings.vars), word.to_owned());
            steps.insert(position, StepView { text, word, planned: Some(position), ..StepView::default() });
        }
    }
}
