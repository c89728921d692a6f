//! Ending a step in which the model is getting nowhere.

use troupe_protocol::{Act, Step, StepEnded, Thought};

use super::calls::{FINISH, Judgement, NOTE, REJECTED};
use super::describe;
use super::queries::{Move, content_of, moves};

/// How often the model may answer with nonsense in a row, offer bad evidence, or make one move on one page.
pub(super) const TRIES: usize = 3;

/// For a step that has not passed, and all of whose actions have been observed.
pub(super) fn limit_reached(step: &Step) -> Option<StepEnded> {
    let moves = moves(step);
    no_evidence(step).or_else(|| no_usable_answer(&moves)).or_else(|| in_a_loop(&moves))
}

fn no_evidence(step: &Step) -> Option<StepEnded> {
    // Evidence that was accepted has ended the step, so all that is left here was refused.
    let offers: Vec<&Act> = step.acts().filter(|act| act.action.tool == FINISH).collect();
    let offer = offers.last().filter(|_| offers.len() >= TRIES)?;
    let doubt = step.thoughts().rev().find_map(Judgement::of).filter(|_| offer.succeeded());
    let why = doubt.map_or_else(|| content_of(offer), |doubt| format!("the checks do not show it: {}", doubt.reason));
    Some(StepEnded::failed(format!("no evidence that the step was done, in {TRIES} tries; {why}")))
}

fn no_usable_answer(moves: &[Move]) -> Option<StepEnded> {
    let is_malformed = |(thought, acts): &&Move| {
        thought.calls.is_empty() || acts.first().is_some_and(|act| act.action.tool == REJECTED)
    };
    let (_, acts) = moves.last().filter(|_| moves.iter().rev().take_while(is_malformed).count() >= TRIES)?;
    let why = acts.first().map_or_else(|| "it called no tool".to_owned(), |act| content_of(act));
    Some(StepEnded::error(format!("the model gave no usable answer in {TRIES} tries; {why}")))
}

fn in_a_loop(moves: &[Move]) -> Option<StepEnded> {
    let (thought, acts) = moves.last()?;
    let call = |thought: &Thought| {
        let mut call = thought.calls.first()?.clone();
        call.arguments.as_object_mut().map(|arguments| arguments.remove(NOTE));
        Some((call.name, call.arguments))
    };
    let outcome = |acts: &[&Act]| acts.first().map(|act| content_of(act));
    let is_same = |(other, its): &&Move| {
        other.saw == thought.saw && call(other) == call(thought) && outcome(its) == outcome(acts)
    };
    let repeated = describe(&acts.first().filter(|_| moves.iter().filter(is_same).count() >= TRIES)?.action);
    Some(StepEnded::error(format!("the model is in a loop: {repeated} {TRIES} times on the same page")))
}
