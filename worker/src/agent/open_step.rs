//! A step that the model takes: when it is asked, and when it is judged.

use serde_json::json;
use troupe_protocol::{Act, Action, Entry, Origin, Step, StepEnded, Thought};

use super::Agent;
use super::calls::{FAIL, FINISH, GivingUp, Judgement, LOOK};
use super::decision::Next;
use super::limits::{TRIES, limit_reached};
use super::queries::{content_of, failed_recorded_checks, failure_of, moves, recording_of, required_changes};
use super::recording::{checks_the_same, learned, repaired};
use super::replay::recorded_failure;
use crate::thread::Thread;

const NO_MODEL: &str = "this step needs a model, and none is set: pass --model";

/// What follows from the model's offer of checks. None if it may try again.
fn after_finish(thread: &Thread, step: &Step, finish: &Act) -> Option<Next> {
    let before = recording_of(thread, step);
    if !finish.succeeded() {
        let has_recorded_checks = before.is_some() && failed_recorded_checks(step).is_none();
        return has_recorded_checks.then(|| Next::EndStep(recorded_failure(thread, step, finish)));
    }
    let recorded = learned(step, finish, thread.reading_of(step).remembers.as_deref());
    // What a judge has agreed to needs no other. A new name may be another thing's: "Delete all" for "Delete".
    let is_as_agreed =
        |before| checks_the_same(before, &recorded) && required_changes(before) == required_changes(&recorded);
    if !before.is_some_and(is_as_agreed) {
        match judgement(step) {
            Ok(Judgement { agrees: true, .. }) => {}
            Ok(_) => return None,
            Err(next) => return Some(*next),
        }
    }
    let repair = before.map(|before| repaired(step, before, &recorded));
    Some(Next::EndStep(StepEnded { recorded: Some(recorded), repair, ..StepEnded::passed() }))
}

pub(super) fn next(agent: &Agent, state: &Thread, step: &Step) -> Next {
    let end = Next::EndStep;
    let last = step.acts().next_back().filter(|act| act.action.origin == Origin::Model);
    match last.filter(|act| is_latest_move(step, act)) {
        Some(act) if act.action.tool == FAIL && GivingUp::of(&act.action).undecided => {
            return end(StepEnded::error(content_of(act)));
        }
        Some(act) if act.action.tool == FAIL => return end(failure_of(act)),
        Some(act) if act.action.tool == FINISH => {
            if let Some(next) = after_finish(state, step, act) {
                return next;
            }
        }
        _ => {}
    }
    if !agent.has_model() {
        return end(StepEnded::error(NO_MODEL));
    }
    if let Some(limit) = limit_reached(step) {
        return end(limit);
    }
    if let Some(call) = moves(step).last().and_then(|(thought, acts)| {
        let goes_on = acts.iter().all(|act| act.succeeded() && act.action.tool != FINISH);
        thought.calls.get(acts.len()).filter(|_| goes_on)
    }) {
        return Next::Prepare(call.clone());
    }
    if moves(step).len() >= state.settings.max_turns as usize {
        return end(StepEnded::error(format!(
            "the model did not finish the step in {} turns",
            state.settings.max_turns
        )));
    }
    agent.condenser.condensation(state).map_or(Next::Ask, Next::Condense)
}

/// A step that is judged by a look at the screenshot, each time anew.
pub(super) fn visual(agent: &Agent, step: &Step) -> Next {
    match &agent.model {
        None => return Next::EndStep(StepEnded::error(NO_MODEL)),
        Some(model) if !model.sees_images() => {
            return Next::EndStep(StepEnded::error(format!(
                "a visual step needs a model that sees images; if {} does, pass --model-vision true",
                model.name()
            )));
        }
        Some(_) => {}
    }
    if step.acts().all(|act| act.action.tool != LOOK) {
        return Next::Begin(Action {
            tool: LOOK.to_owned(),
            input: json!({}),
            origin: Origin::Direct,
            call: None,
            optional: false,
        });
    }
    match judgement(step) {
        Ok(Judgement { agrees, reason }) => {
            let ended = if agrees { StepEnded::passed() } else { StepEnded::failed("") };
            Next::EndStep(StepEnded { reason: Some(format!("judged by the model: {reason}")), ..ended })
        }
        Err(next) => *next,
    }
}

fn is_latest_move(step: &Step, act: &Act) -> bool {
    moves(step).last().is_some_and(|(_, acts)| acts.last().is_some_and(|latest| latest.seq == act.seq))
}

/// What the judge said of the step's last action, or what to do for want of that.
fn judgement(step: &Step) -> Result<Judgement, Box<Next>> {
    let since = step.entries.iter().rev().map_while(|entry| match entry {
        Entry::Thought { thought, .. } => Some(thought),
        Entry::Act(_) => None,
    });
    let answers: Vec<&Thought> = since.collect();
    answers.first().and_then(|thought| Judgement::of(thought)).ok_or_else(|| match answers.len() {
        ..TRIES => Box::new(Next::Judge),
        _ => Box::new(Next::EndStep(StepEnded::error(format!(
            "the model gave no verdict on the evidence in {TRIES} tries"
        )))),
    })
}
