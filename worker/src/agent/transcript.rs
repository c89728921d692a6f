//! The log as the model reads it. Each request begins with all but the last turn of the one before.

use troupe_protocol::{Act, Entry, Origin, Purpose, Step, ThreadState, Verdict};

use super::calls::{Judgement, NOTE};
use super::queries::{Move, moves, went_through, wording};
use crate::model::Turn;

/// Turns that are kept or condensed together, such as a call and its result.
pub(super) struct Passage {
    /// Ascending. Its place in the log, as far as messages that were sent ahead of time allow.
    pub(super) seq: u64,
    pub(super) turns: Vec<Turn>,
    /// What is left of it when it is condensed.
    pub(super) gist: String,
}

pub(super) fn user(text: String) -> Turn {
    Turn::User { text, image: None }
}

fn said(seq: u64, text: String) -> Passage {
    Passage { seq, turns: vec![user(text.clone())], gist: text }
}

/// What came of an action, as the model is told it.
fn answer(act: &Act) -> String {
    let Some(observation) = &act.observation else { return String::new() };
    let mut lines = vec![format!("{}{}", if went_through(act) { "" } else { "Failed: " }, observation.content)];
    let is_notable = |line: &&String| {
        ["accepted", "downloaded", "could not", "a new tab"].iter().any(|start| line.starts_with(start))
    };
    lines.extend(observation.history.iter().filter(is_notable).cloned());
    lines.extend(observation.console_errors.iter().take(3).map(|error| format!("Console error: {error}")));
    lines.extend(
        observation
            .failed_requests
            .iter()
            .take(3)
            .map(|r| format!("Failed request: {} {}: {}", r.method, r.url, r.cause)),
    );
    lines.join("\n")
}

/// The one action of a direct step that has passed.
fn done_directly(step: &Step) -> Option<&Act> {
    let [Entry::Act(act)] = &step.entries[..] else { return None };
    (step.ended.is_some() && !step.went_wrong() && act.action.origin == Origin::Direct && act.succeeded())
        .then_some(act)
}

fn condensed_before(state: &ThreadState) -> u64 {
    state.condensation.as_ref().map_or(0, |condensation| condensation.before)
}

/// The begun steps of which something may be left, and the position after those before them. Of a long thread nearly
/// all is condensed, and going through it at each turn would take ever longer.
pub(super) fn uncondensed_steps(state: &ThreadState) -> (&[Step], u64) {
    let (steps, before) = (state.begun_steps(), condensed_before(state));
    let end = |step: &Step| Some(step.entries.last()?.seq() + 1).filter(|end| *end < before);
    let mut latest_first = steps.iter().enumerate().rev();
    latest_first.find_map(|(place, step)| Some((&steps[place + 1..], end(step)?))).unwrap_or((steps, 0))
}

/// Those that have not been condensed.
pub(super) fn passages(state: &ThreadState) -> Vec<Passage> {
    let (mut all, (steps, mut next)) = (Vec::new(), uncondensed_steps(state));
    for step in steps {
        if let Some(act) = done_directly(step) {
            // Told in full, it is said twice, and a small model takes that for the thing to do.
            let told = answer(act);
            let remarks = told.split_once('\n').map(|(_, remarks)| format!("\n{remarks}")).unwrap_or_default();
            all.push(said(step.seq.max(next), format!("Already done: {}{remarks}", wording(state, step))));
            next = act.seq + 1;
            continue;
        }
        all.push(said(step.seq.max(next), format!("Step: {}", wording(state, step))));
        let mut moves = moves(step).into_iter();
        for entry in &step.entries {
            all.extend(match entry {
                Entry::Act(act) if act.action.call.is_none() => {
                    Some(said(act.seq, format!("The runner did this. {}", answer(act))))
                }
                Entry::Act(_) => None,
                Entry::Thought { seq, thought } if thought.purpose == Purpose::Judge => {
                    Judgement::of(thought).filter(|judgement| !judgement.agrees).map(|judgement| {
                        said(*seq, format!("The reviewer did not accept that evidence: {}", judgement.reason))
                    })
                }
                Entry::Thought { seq, .. } => moves.next().map(|made| passage_of_move(*seq, made)),
            });
        }
        next = step.entries.last().map_or(step.seq.max(next), Entry::seq) + 1;
        if let (Some(ended), Some(last)) = (&step.ended, all.last_mut()) {
            let end = if ended.verdict == Verdict::Passed { "That step passed." } else { "That step did not pass." };
            last.turns.push(user(end.to_owned()));
            last.gist = format!("{end} {}", last.gist);
        }
    }
    all.retain(|passage| passage.seq >= condensed_before(state));
    all
}

/// What the model said, and a result for each of its calls.
fn passage_of_move(seq: u64, (thought, acts): Move) -> Passage {
    let mut turns = vec![Turn::Assistant { text: thought.text.clone(), calls: thought.calls.clone() }];
    turns.extend(thought.calls.iter().enumerate().map(|(place, call)| Turn::Result {
        call: call.id.clone(),
        name: call.name.clone(),
        text: acts.get(place).map_or_else(|| "Not run.".to_owned(), |act| answer(act)),
    }));
    turns.extend(thought.calls.is_empty().then(|| user("That was no tool call, and did nothing.".to_owned())));
    let notes = thought.calls.iter().filter_map(|call| call.arguments[NOTE].as_str()).map(str::to_owned);
    let gist = notes.chain(acts.iter().map(|act| answer(act))).collect::<Vec<_>>().join("; ");
    Passage { seq, turns, gist }
}
