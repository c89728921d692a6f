//! What a draft makes of a step, before and after it is taken. No browser is needed to decide it.

use troupe_protocol::{Act, BrowserAction, Reading, ThreadState, Verdict, is_about_request};
use troupe_worker::TakenStep;

use super::outcome::{StepOutcome, StepStatus};

/// Whether it begins with something that a blank tab cannot have.
pub(super) fn needs_page(reading: &Reading) -> bool {
    use BrowserAction::{FillForm, GoToPage, If, Remember, Verify};
    let Some(first) = reading.direct.first() else { return !reading.is_direct() };
    let reads_page = matches!(first.bare(), FillForm { .. } | GoToPage { .. } | If(_) | Remember { .. } | Verify(_));
    first.target().is_some() || (reading.loose && !first.navigates()) || (reads_page && !is_about_request(first))
}

/// Whether there is a site, and the current user has neither been to a page of it nor sent it a request.
pub(super) fn is_unopened(state: &ThreadState) -> bool {
    let reaches_site = |act: &Act| {
        act.succeeded() && act.action.in_browser().is_some_and(|action| action.navigates() || is_about_request(&action))
    };
    state.settings.base_url.is_some() && state.restore.anchor.is_none() && !state.acts_of_user().any(reaches_site)
}

/// `Wait for "Done"` is read as the same check as `Verify "Done" is visible`, but its author expects it to take time.
pub(super) fn says_it_waits(text: &str) -> bool {
    let mut unquoted = text.split('"').step_by(2).flat_map(str::split_whitespace);
    unquoted.any(|word| ["wait", "waits", "eventually"].iter().any(|own| word.eq_ignore_ascii_case(own)))
}

/// Or what goes with the page: its user, its mocks, or a variable.
pub(super) fn has_changed_page(taken: &TakenStep) -> bool {
    let changes = |action: BrowserAction| action.acts() || matches!(action.bare(), BrowserAction::Remember { .. });
    taken.has_sent_input || taken.step.acts().any(|act| act.succeeded() && act.action.in_browser().is_some_and(changes))
}

pub(super) fn outcome_of(text: String, taken: &TakenStep) -> StepOutcome {
    let (ended, seen) = (taken.step.ended.as_ref(), || taken.step.acts().filter_map(|act| act.observation.as_ref()));
    StepOutcome {
        status: match ended.map(|ended| ended.verdict) {
            Some(Verdict::Passed) => StepStatus::Passed,
            Some(Verdict::Failed) => StepStatus::Failed,
            Some(Verdict::Cancelled) | None => StepStatus::Stopped,
            Some(_) => StepStatus::Error,
        },
        text,
        message: ended.and_then(|ended| ended.reason.clone()),
        loose_matches: taken.loose_names.clone(),
        failed_phrase: taken.failed_phrase.clone(),
        history: seen().flat_map(|seen| seen.history.clone()).collect(),
        url: seen().filter_map(|seen| seen.url.clone()).next_back(),
        ..StepOutcome::default()
    }
}
