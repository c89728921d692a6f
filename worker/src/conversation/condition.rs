//! Looking at a step's condition, once the page has settled.

use troupe_browser::{Miss, MissKind};
use troupe_protocol::{BrowserAction, Conditional, Fact, Observation};

use super::halt::Halt;
use super::holder::Holder;
use super::page::Page;
use crate::steps::print_check;

/// A failure, if the page never comes to a state in which a condition can be judged.
pub(super) async fn let_settle(
    holder: &Holder,
    page: &mut Page,
    step: &Conditional,
) -> Result<Option<Observation>, Halt> {
    let action = BrowserAction::If(step.clone());
    // A dialog stops its page, and waiting for that would answer it.
    let outcome = match action.is_about_dialog() {
        true => Ok(()),
        false => page.session().perform(&BrowserAction::WaitForPage, holder.step_timeout()).await?,
    };
    Ok(outcome.is_err().then(|| page.observe(&action, outcome)))
}

/// What the step's observation is, given that of its condition as a check.
pub(super) fn conclude(holder: &Holder, page: &mut Page, step: &Conditional, checked: Observation) -> Observation {
    let (action, is_strict) = (BrowserAction::If(step.clone()), holder.journal().state().extras().strict);
    let refuse = |page: &mut Page, found: &str, listed| {
        let miss = Miss { kind: MissKind::Other, found: found.to_owned(), listed };
        let Observation { content, expected, found, .. } = page.observe(&action, Err(miss));
        Observation { success: false, content, expected, found, ..checked.clone() }
    };
    if !checked.success && !action.is_about_dialog() && page.session().is_stuck() {
        return refuse(page, "the page is loading or does not respond, so the condition cannot be judged", Vec::new());
    }
    let loose = if is_strict { page.session().take_loose_matches() } else { Vec::new() };
    if let Some(loose) = loose.first().filter(|_| checked.success) {
        return refuse(page, "only a loose match, which --strict refuses; write", vec![format!("\"{}\"", loose.found)]);
    }
    let condition = holder.secrets().scrub(&print_check(&step.condition));
    page.note(if checked.success { Fact::ConditionHeld } else { Fact::ConditionDidNotHold });
    let content = match &checked.found {
        _ if checked.success => format!("If {condition}: it held"),
        Some(found) => format!("If {condition}: it did not hold, so nothing was done ({found})"),
        None => format!("If {condition}: it did not hold, so nothing was done"),
    };
    Observation {
        success: true,
        content,
        expected: None,
        found: None,
        new_evidence: false,
        target_missed: false,
        ..checked
    }
}
