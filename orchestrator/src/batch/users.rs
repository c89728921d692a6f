//! What is wrong with the users that a test switches to, and with the cookies and storage that it sets.

use std::collections::{BTreeMap, BTreeSet};

use troupe_protocol::{BrowserAction, Reading, objection_to_user, user_name};

/// The users that one test has switched to so far.
#[derive(Default)]
pub(super) struct UsersMet(BTreeSet<String>);

impl UsersMet {
    /// Of the test's next step, which was read as `reading`.
    pub(super) fn problems_of(&mut self, reading: &Reading, vars: &BTreeMap<String, String>) -> Vec<String> {
        let problem = |action: &BrowserAction| match action.bare() {
            BrowserAction::ChangeData { change } => change.objection(),
            BrowserAction::SwitchUser { name } => {
                let name = user_name(name, vars);
                let objection = objection_to_user(&name, self.0.iter().map(String::as_str));
                self.0.extend(objection.is_none().then_some(name));
                objection
            }
            _ => None,
        };
        reading.direct.iter().filter_map(problem).collect()
    }
}
