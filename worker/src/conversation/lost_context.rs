//! Actions that go on from an earlier one, whose effect a rebuilt page has only if that was done again.

use serde_json::{Value, json};
use troupe_protocol::{BrowserAction, Target, ThreadState};

/// Whether `action` needs something from the `anchor` or before: a page to go forward to, or what was last found.
pub(super) fn needs_what_is_lost(thread: &ThreadState, action: &BrowserAction, anchor: u64) -> bool {
    let done = thread.acts_of_user().rev().filter(|act| act.succeeded());
    let mut done =
        done.filter_map(|act| Some((act.seq, act.action.in_browser().filter(BrowserAction::acts)?))).peekable();
    let is_find = |earlier: &BrowserAction| matches!(earlier.bare(), BrowserAction::Find { .. });
    let goes_where_found = matches!(action.bare(), BrowserAction::Type { target: None, .. })
        && done.peek().is_some_and(|(_, last)| is_find(last) || speaks_of_found(&json!(last)));
    let source = match action.bare() {
        BrowserAction::GoForward => done.find(|(_, earlier)| *earlier.bare() == BrowserAction::GoBack),
        _ if goes_where_found || speaks_of_found(&json!(action)) => done.find(|(_, earlier)| is_find(earlier)),
        _ => None,
    };
    source.is_some_and(|(seq, _)| seq <= anchor)
}

fn speaks_of_found(action: &Value) -> bool {
    action.as_object().is_some_and(|parts| action["role"] == Target::IT || parts.values().any(speaks_of_found))
}
