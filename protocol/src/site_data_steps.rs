//! Which steps are about cookies and storage.

use crate::{Assertion, BrowserAction, Check, Operand, Source, Subject};

/// Whether `check` reads a cookie or storage.
pub fn checks_site_data(check: &Check) -> bool {
    match check.bare() {
        Check::Holds { claim: Assertion::Stored { .. }, .. } => true,
        Check::Holds {
            claim: Assertion::Compare { subject, to, .. } | Assertion::Differs { subject, than: to, .. },
            ..
        } => matches!(subject, Subject::Stored { .. }) || matches!(to, Operand::Of(Subject::Stored { .. })),
        Check::Pattern { source, .. } => is_stored(source),
        _ => false,
    }
}

/// Whether `action` reads or changes a cookie or storage.
pub fn uses_site_data(action: &BrowserAction) -> bool {
    match action.bare() {
        BrowserAction::ChangeData { .. } => true,
        BrowserAction::Remember { source, .. } => is_stored(source),
        BrowserAction::Verify(check) => checks_site_data(check),
        _ => false,
    }
}

fn is_stored(source: &Source) -> bool {
    matches!(source, Source::Subject { subject: Subject::Stored { .. } })
}
