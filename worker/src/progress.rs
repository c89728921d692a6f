//! How far a step has come through the direct steps that it was read as, and what reports say of those.

use troupe_language::phrases::exact_wording;
use troupe_language::steps::print_step;
use troupe_protocol::{Act, BrowserAction, FailedPhrase, LooseName, Origin, Reading, Step, ThreadState, as_written};

use crate::conditions::is_consequence;

/// What a thread does first when its first step does not say exactly what to do.
pub(crate) fn site_opening() -> BrowserAction {
    BrowserAction::GoTo { url: "/".to_owned() }
}

/// Those that are actions of `reading`, in order. A loose form may have opened the site before them.
pub(crate) fn own_acts<'a>(step: &'a Step, reading: &Reading) -> impl Iterator<Item = &'a Act> + use<'a> {
    let mut direct = step.acts().filter(|act| act.action.origin == Origin::Direct && !is_consequence(act)).peekable();
    if reading.loose && !reading.direct.first().is_some_and(BrowserAction::navigates) {
        direct.next_if(|act| act.action.in_browser() == Some(site_opening()));
    }
    direct
}

/// How many of the actions of `reading` have begun.
pub(crate) fn actions_taken(step: &Step, reading: &Reading) -> usize {
    own_acts(step, reading).count()
}

/// The step itself if it is in a loose form, or those of its phrase's steps that are.
pub(crate) fn loose_forms(state: &ThreadState, step: &Step, reading: &Reading) -> Vec<LooseName> {
    let own = reading.loose.then(|| exact_wording(step.message.text.clone(), &reading.direct));
    let shown = |text: &str| as_written(text, &state.settings.vars);
    let all = own.iter().chain(reading.phrase.iter().flat_map(|phrase| &phrase.loose));
    all.map(|name| LooseName::of_step(shown(&name.wanted), shown(&name.found))).collect()
}

/// Where in its phrase `step` went wrong. None for a step that is no phrase, that passed, or that did not begin.
pub fn failed_phrase(state: &ThreadState, step: &Step, reading: &Reading) -> Option<FailedPhrase> {
    let phrase = reading.phrase.as_ref().filter(|_| step.went_wrong())?;
    let latest = actions_taken(step, reading).checked_sub(1)?;
    let steps = reading.direct.iter().map(|action| as_written(&print_step(action), &state.settings.vars));
    Some(FailedPhrase::new(phrase, steps.collect(), latest))
}
