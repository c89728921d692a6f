//! What follows from a condition that held. Each of its actions is logged by itself, as a direct one that is optional,
//! so a rebuild, the write gate and reports see only what was done.

use troupe_protocol::{
    Act, Action, BrowserAction, ConditionResult, Conditional, Fact, Origin, Step, ThreadState, as_written,
};

use crate::steps::print_check;

/// How many conditions an attempt's result names.
const MOST_CONDITIONS: usize = 50;

pub(crate) fn is_consequence(act: &Act) -> bool {
    act.action.origin == Origin::Direct && act.action.optional
}

/// The last action up to `act` that follows from no condition, and how many have followed from it up to `act`.
pub(crate) fn last_unconditional<'a>(step: &'a Step, act: &Act) -> Option<(&'a Act, usize)> {
    let back = step.acts().rev().skip_while(|own| own.seq != act.seq);
    back.enumerate().find(|(_, own)| !is_consequence(own)).map(|(taken, asked)| (asked, taken))
}

/// The first action that has not begun, of a condition that `step` has just found to hold.
pub(crate) fn next_consequence(step: &Step, has_held: impl Fn(&Act) -> bool) -> Option<BrowserAction> {
    let (asked, taken) = last_unconditional(step, step.acts().next_back()?).filter(|(asked, _)| has_held(asked))?;
    conditional_of(&asked.action)?.then.into_iter().nth(taken)
}

/// Which way each of the test's conditions went.
pub(crate) fn conditions_of(thread: &ThreadState, happened: impl Fn(Fact, &Act) -> bool) -> Vec<ConditionResult> {
    let result = |(line, act): (Option<u32>, &Act)| {
        let held = happened(Fact::ConditionHeld, act);
        (held || happened(Fact::ConditionDidNotHold, act)).then_some(())?;
        let condition = print_check(&conditional_of(&act.action)?.condition);
        Some(ConditionResult::new(line, as_written(&condition, &thread.settings.vars), held))
    };
    let planned = thread.steps.iter().filter_map(|step| Some((thread.spec_of(step)?.line, step)));
    let acts = planned.flat_map(|(line, step)| step.acts().map(move |act| (line, act)));
    acts.filter_map(result).take(MOST_CONDITIONS).collect()
}

fn conditional_of(action: &Action) -> Option<Conditional> {
    if let BrowserAction::If(conditional) = action.in_browser()? { Some(conditional) } else { None }
}
