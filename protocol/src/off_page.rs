//! Telling the actions that are about a request from those that need a page.

use crate::{Assertion, BrowserAction, Check, Operand, Source, Subject};

/// The named values that `action` compares, searches or remembers.
pub fn subjects_read(action: &BrowserAction) -> Vec<&Subject> {
    match action.bare() {
        BrowserAction::Remember { source: Source::Subject { subject }, .. } => vec![subject],
        BrowserAction::Verify(check) => match check.bare() {
            Check::Pattern { source: Source::Subject { subject }, .. } => vec![subject],
            Check::Holds {
                claim: Assertion::Compare { subject, to, .. } | Assertion::Differs { subject, than: to, .. },
                ..
            } => match to {
                Operand::Of(other) => vec![subject, other],
                _ => vec![subject],
            },
            _ => Vec::new(),
        },
        _ => Vec::new(),
    }
}

/// Whether `action` sends a request, or reads what only the response to one has.
pub fn is_about_request(action: &BrowserAction) -> bool {
    matches!(action.bare(), BrowserAction::Request(_))
        || subjects_read(action).iter().any(|subject| matches!(subject, Subject::Response { .. }))
}

/// Whether `action` is done with no page. `follows_request` says that the latest action that did anything sent a
/// request: "the response status" is then that request's.
pub fn is_off_page(action: &BrowserAction, follows_request: bool) -> bool {
    let is_either = matches!(action, BrowserAction::Wait { .. }) || subjects_read(action) == [&Subject::Status];
    is_about_request(action) || (follows_request && is_either)
}
