//! Whether the press with which a recording ends has done anything. Checks that hold cannot tell: an order that was
//! shipped already is so after a dead button too.

use troupe_browser::Snapshot;
use troupe_protocol::{Act, Assertion, BrowserAction, Check, ElementState, Fact, Origin, Step};

use crate::agent::evidence::{is_about_event, is_news};
use crate::agent::queries::{changes_page, checks_on_the_way};
use crate::thread::Thread;

/// The step's last action, if only its effect can show that it worked. A field is read back, and a check of a dialog,
/// a download, the focus or that nothing has changed speaks for itself. `checks` are the last ones.
pub(super) fn unproven_press<'a>(thread: &Thread, step: &'a Step, checks: &[Check]) -> Option<&'a Act> {
    use BrowserAction::{Click, DoubleClick, Press, Submit, SubmitForm};
    let own = step.acts().filter(|act| act.succeeded() && act.action.origin != Origin::Direct && !act.action.optional);
    let mut changes = own.filter_map(|act| Some((act, act.action.in_browser().filter(changes_page)?)));
    let (act, action) = changes.rfind(|(_, action)| !action.is_about_dialog())?;
    let is_press =
        matches!(action.bare(), Click { .. } | DoubleClick { .. } | Press { .. } | Submit { .. } | SubmitForm);
    let speaks = |check: &Check| {
        is_about_event(check)
            || matches!(
                check.bare(),
                Check::Unchanged
                    | Check::State { state: ElementState::Focused, .. }
                    | Check::Holds { claim: Assertion::Focused { .. }, .. }
            )
    };
    let is_shown =
        [Fact::Loaded, Fact::AlertShown, Fact::Downloaded].into_iter().any(|fact| thread.happened(fact, act));
    let is_checked = checks.iter().any(speaks) || checks_on_the_way(step).any(|check| is_about_event(&check));
    (is_press && !is_shown && !is_checked).then_some(act)
}

/// `before` has the page before each action, the press last. `reaction` is what the page itself can tell, which is more
/// exact, since it looked just as the input came. A press may add nothing to what an action just before it did, as
/// "Search" does after typing.
pub(super) fn shows_effect(before: &[Snapshot], now: &Snapshot, reaction: Option<bool>, checks: &[Check]) -> bool {
    let Some((last, earlier)) = before.split_last() else { return reaction.unwrap_or(true) };
    let mut same_page = earlier.iter().rev().take_while(|page| page.url == now.url);
    // A link to "#" adds only that.
    last.url.trim_end_matches('#') != now.url.trim_end_matches('#')
        || reaction.unwrap_or(last != now)
        || same_page.any(|page| checks.iter().any(|check| is_news(check, page)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn page(url: &str, text: &str) -> Snapshot {
        Snapshot { url: url.to_owned(), text: text.to_owned(), ..Snapshot::default() }
    }

    #[test]
    fn a_press_has_no_effect_where_only_an_earlier_page_lacked_its_result() {
        let (shipped, checks) = (page("/1", "Shipped"), [Check::Visible { text: "Shipped".to_owned() }]);
        let shows = |before: &[Snapshot]| shows_effect(before, &shipped, None, &checks);
        assert!(shows(&[page("/1", "Pending")]) && shows(&[page("/1", "Pending"), shipped.clone()]));
        assert!(!shows(std::slice::from_ref(&shipped)) && !shows(&[page("/", "Orders"), shipped.clone()]));
        // It was still loading when the press was decided on.
        assert!(!shows_effect(&[page("/1", "")], &shipped, Some(false), &checks));
    }
}
