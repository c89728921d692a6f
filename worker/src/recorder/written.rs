//! One recorded step: the action for a gesture, and that action with placeholders for its secrets.

use troupe_browser::{Deed, Naming};
use troupe_protocol::{BrowserAction, Check, Target};

use super::passwords::{Hidden, Password};
use crate::whole_secrets::WholeSecrets;

/// Its texts are the page's and the person's own, and may hold secrets.
pub(super) struct Written {
    pub action: BrowserAction,
    /// Of its gesture, or empty.
    pub id: String,
    pub is_open: bool,
    pub is_proposed: bool,
    /// The word for its element's kind.
    pub role: Option<String>,
    /// The text that its words were cut from.
    pub around: String,
    pub password: Option<Password>,
    /// What the page said after it, once that is known.
    pub text_after: String,
}

impl Written {
    pub(super) fn new(action: BrowserAction) -> Self {
        let (id, around, text_after) = Default::default();
        Self { action, id, is_open: false, is_proposed: false, role: None, around, password: None, text_after }
    }

    /// Its action as a test has it: a secret is its placeholder, and a `${` that was typed stays text.
    pub(super) fn as_template(&self, hidden: &Hidden) -> BrowserAction {
        let secrets = hidden.sought();
        let (mut action, whole) = (self.action.clone(), WholeSecrets::in_text(self.around.clone(), secrets));
        // A key's name is no text of the page's.
        let key = if let BrowserAction::Press { key, .. } = action.bare() { Some(key.clone()) } else { None };
        for text in action.texts_mut().into_iter().filter(|text| Some(text.as_str()) != key.as_deref()) {
            *text = hidden.placeholder_of(text).unwrap_or_else(|| secrets.to_template(whole.around(text)));
        }
        action
    }

    /// What it types, unless that is a password.
    pub(super) fn typed(&self) -> Option<&str> {
        match self.action.bare() {
            BrowserAction::Fill { value, .. } if self.password.is_none() => Some(value.trim()),
            _ => None,
        }
    }
}

/// None for a deed that needs a target and has none.
pub(super) fn action_for(deed: Deed, naming: Option<&Naming>) -> Option<BrowserAction> {
    let make = |target: Option<Target>| {
        Some(match deed {
            Deed::Click => BrowserAction::Click { target: target? },
            Deed::DoubleClick => BrowserAction::DoubleClick { target: target? },
            Deed::RightClick => BrowserAction::RightClick { target: target? },
            Deed::Hover => BrowserAction::Hover { target: target? },
            Deed::Drag { onto } => BrowserAction::Drag { target: target?, onto },
            Deed::Fill { value, .. } => BrowserAction::Fill { target: target?, value },
            Deed::Select { option } => BrowserAction::Select { target: target?, option },
            Deed::Check { checked } => BrowserAction::SetChecked { target: target?, checked },
            Deed::Press { key } => BrowserAction::Press { key, target },
            Deed::Blur => BrowserAction::Blur,
            Deed::Upload { files } => BrowserAction::Upload { target, files },
            Deed::SeeText { text } => BrowserAction::Verify(Check::Visible { text }),
            Deed::SeeContent { text } => BrowserAction::Verify(Check::Text { target: target?, text, partly: false }),
            Deed::SeeValue { value } => BrowserAction::Verify(Check::Value { target: target?, value }),
            Deed::SeeState { state } => BrowserAction::Verify(Check::State { target: target?, state }),
            Deed::Unfit => return None,
        })
    };
    let action = make(naming.map(|naming| naming.target.clone()))?;
    Some(match naming {
        Some(naming) => naming.action(|_| action),
        None => action,
    })
}
