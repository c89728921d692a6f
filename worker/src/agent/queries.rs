//! Questions about a thread's log that several parts of the agent ask.

use serde::Deserialize;
use troupe_protocol::{
    Act, Action, BrowserAction, Check, Entry, Origin, Purpose, Reading, RecordedAction, RecordedStep, RecordingMode,
    Source, Step, StepEnded, StepSpec, Thought, ThreadState,
};

use super::calls::FINISH;
use super::words::begins_as_check;
use crate::conditions::last_unconditional;
use crate::progress::own_acts;
use crate::template::fill_vars;
use crate::thread::Thread;

/// With variables filled in, and secrets as placeholders.
pub(crate) fn wording(state: &ThreadState, step: &Step) -> String {
    fill_vars(&step.message.text, &state.vars()).unwrap_or_else(|_| step.message.text.clone())
}

/// Whether it does more to a page than a person who only looks at it.
pub(crate) fn changes_page(action: &BrowserAction) -> bool {
    action.acts()
        && !matches!(
            action.bare(),
            BrowserAction::ScrollTo { .. } | BrowserAction::Scroll { .. } | BrowserAction::Find { .. }
        )
}

pub(super) fn in_browser(action: &RecordedAction) -> Option<BrowserAction> {
    BrowserAction::deserialize(&action.input).ok().filter(|_| action.tool == Action::BROWSER)
}

fn changes_anything(recorded: &RecordedStep) -> bool {
    recorded.actions.iter().filter_map(in_browser).any(|action| changes_page(&action))
}

/// What it does to the page each time, and so no closing of a banner.
pub(crate) fn required_changes(recorded: &RecordedStep) -> Vec<BrowserAction> {
    recorded.actions.iter().filter(|action| !action.optional).filter_map(in_browser).filter(changes_page).collect()
}

pub(crate) fn recording_of<'a>(state: &'a ThreadState, step: &Step) -> Option<&'a RecordedStep> {
    let spec = state.spec_of(step)?;
    // The same words may have been recorded as something to do.
    let recorded = spec.recorded.as_ref().filter(|recorded| !(spec.expect && changes_anything(recorded)));
    recorded.filter(|_| state.settings.recordings != RecordingMode::Off)
}

pub(crate) fn is_expectation(state: &ThreadState, step: &Step) -> bool {
    state.spec_of(step).is_some_and(|spec| spec.expect)
}

/// Whether the model may only look at the page in `step`, so that it cannot make true what it is asked to check.
pub(crate) fn only_looks(state: &ThreadState, step: &Step) -> bool {
    // A recording of version 1 may act in such a step, and its repair with it.
    let asks_for_check =
        || !recording_of(state, step).is_some_and(changes_anything) && begins_as_check(&step.message.text);
    is_expectation(state, step) || failed_recorded_checks(step).is_some() || asks_for_check()
}

/// The action in which the last checks of the step's recording were evaluated, if they did not hold.
pub(crate) fn failed_recorded_checks(step: &Step) -> Option<&Act> {
    let has_failed = |act: &Act| act.observation.as_ref().is_some_and(|seen| !seen.success);
    step.acts().find(|act| act.action.origin == Origin::Recording && act.action.tool == FINISH && has_failed(act))
}

/// The checks that have held part way through `step`.
pub(crate) fn checks_on_the_way(step: &Step) -> impl Iterator<Item = Check> {
    let taken = step.acts().filter(|act| act.action.origin != Origin::Direct && act.succeeded());
    taken.filter_map(|act| if let BrowserAction::Verify(check) = act.action.in_browser()? { Some(check) } else { None })
}

/// Whether a dialog that `act` opens is left for what comes next: the model, a recording, or a step about it.
pub(crate) fn holds_dialogs(thread: &Thread, act: &Act) -> bool {
    let Some(step) = thread.begun_steps().iter().rfind(|step| step.acts().any(|own| own.seq == act.seq)) else {
        return false;
    };
    // None for steps that only wait, which leave the decision to what comes after them.
    let is_about_dialog = |direct: &[BrowserAction]| {
        direct.iter().find(|action| !matches!(action, BrowserAction::Wait { .. })).map(BrowserAction::is_about_dialog)
    };
    let wants_dialog = |(spec, reading): (StepSpec, &Reading)| match &reading.direct[..] {
        _ if spec.visual => Some(false),
        // A step for the model may be the answer, in any words. One that only looks would not see past the dialog.
        [] if !reading.is_direct() => Some(
            !spec.expect || ["dialog", "confirm", "prompt"].iter().any(|word| spec.text.to_lowercase().contains(word)),
        ),
        direct => is_about_dialog(direct),
    };
    let in_later_steps = || thread.steps_after(step).find_map(wants_dialog);
    act.action.origin != Origin::Direct
        || is_about_dialog(actions_after(thread, step, act)).or_else(in_later_steps).unwrap_or(false)
}

/// What its own step goes on with after `act`, as a phrase does.
fn actions_after<'a>(thread: &'a Thread, step: &Step, act: &Act) -> &'a [BrowserAction] {
    let reading = thread.reading_of(step);
    let (act, taken) = last_unconditional(step, act).unwrap_or((act, 0));
    let place = own_acts(step, reading).position(|own| own.seq == act.seq);
    match place.and_then(|place| reading.direct.get(place)) {
        Some(BrowserAction::If(conditional)) if taken < conditional.then.len() => &conditional.then[taken..],
        _ => place.and_then(|place| reading.direct.get(place + 1..)).unwrap_or_default(),
    }
}

fn next_direct_action<'a>(thread: &'a Thread, step: &Step, act: &Act) -> Option<&'a BrowserAction> {
    let in_next_step = || thread.steps_after(step).find(|(_, reading)| !reading.does_nothing())?.1.direct.first();
    actions_after(thread, step, act).first().or_else(in_next_step)
}

/// Whether a check that nothing has changed may follow `act`.
pub(crate) fn may_be_checked_for_no_change(thread: &Thread, act: &Act) -> bool {
    let Some(step) = thread.current_step() else { return false };
    let is_it = |action: &BrowserAction| action.unqualified() == BrowserAction::Verify(Check::Unchanged);
    match (act.action.origin, recording_of(thread, step)) {
        (Origin::Direct, _) => next_direct_action(thread, step, act).is_some_and(is_it),
        (Origin::Recording, Some(recorded)) => {
            let last = recorded.checks.iter().cloned().map(BrowserAction::Verify);
            recorded.actions.iter().filter_map(in_browser).chain(last).any(|action| is_it(&action))
        }
        _ => true,
    }
}

/// Whether `act` fills a field whose value the next step checks, as a test of the field's own limits does.
pub(crate) fn has_value_checked_next(thread: &Thread, act: &Act) -> bool {
    let (Some(BrowserAction::Fill { target, .. }), Some(step)) =
        (act.action.in_browser().map(|action| action.unqualified()), thread.current_step())
    else {
        return false;
    };
    match next_direct_action(thread, step, act).map(BrowserAction::unqualified) {
        Some(BrowserAction::Verify(
            Check::Value { target: checked, .. } | Check::Pattern { source: Source::Value { target: checked }, .. },
        )) => checked.text.eq_ignore_ascii_case(&target.text),
        _ => false,
    }
}

/// It succeeded, or its outcome is unknown and the test goes on to find out.
pub(super) fn went_through(act: &Act) -> bool {
    act.observation.as_ref().is_some_and(|observation| observation.success || observation.outcome_unknown)
}

pub(super) fn missed_target(act: &Act) -> bool {
    act.observation.as_ref().is_some_and(|observation| observation.target_missed)
}

/// What its observation says.
pub(super) fn content_of(act: &Act) -> String {
    act.observation.as_ref().map(|observation| observation.content.clone()).unwrap_or_default()
}

pub(super) fn failure_of(act: &Act) -> StepEnded {
    StepEnded::failed(content_of(act))
}

/// One time that the model chose what to do, with the actions that came of it.
pub(crate) type Move<'a> = (&'a Thought, Vec<&'a Act>);

pub(crate) fn moves(step: &Step) -> Vec<Move<'_>> {
    let mut moves: Vec<Move> = Vec::new();
    for entry in &step.entries {
        match (entry, moves.last_mut()) {
            (Entry::Thought { thought, .. }, _) if thought.purpose == Purpose::Act => moves.push((thought, Vec::new())),
            (Entry::Act(act), Some((_, acts))) => acts.push(act),
            _ => {}
        }
    }
    moves
}
