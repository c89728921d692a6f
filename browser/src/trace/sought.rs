//! The element that an action is about, as a search.

use troupe_protocol::{BrowserAction, Check, Target};

use crate::find::search::{Search, Want};

pub(super) fn search_of(action: &BrowserAction) -> Option<Search<'_>> {
    Some(match action.bare() {
        BrowserAction::Fill { target, .. } => Search::for_fill(target),
        BrowserAction::Select { target, option } => Search::new(target, Want::Choice).with_value(option),
        BrowserAction::SetChecked { target, .. } => Search::new(target, Want::Checkable),
        BrowserAction::Choose { target } => Search::for_choice(target),
        BrowserAction::Type { target, .. } => Search::new(target.as_ref()?, Want::Typeable),
        BrowserAction::Upload { target, .. } => Search::new(target.as_ref()?, Want::File),
        BrowserAction::Verify(check) => match check.bare() {
            Check::Value { target, .. } => Search::new(target, Want::Field),
            Check::State { target, .. } | Check::Text { target, .. } | Check::Described { target, .. } => {
                Search::new(target, Want::Any)
            }
            Check::Visible { text } | Check::NotVisible { text } | Check::Gone { text } => {
                Search::new(&Target::named(text), Want::Any)
            }
            _ => return None,
        },
        BrowserAction::Click { target } => {
            let mut search = Search::new(target, Want::Any);
            search.is_for_click = true;
            search
        }
        other => Search::new(other.target()?, Want::Any),
    })
}
