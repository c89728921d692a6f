//! Which recordings a worker of release 0.1.0 replays as they are meant.

use serde::Deserialize;
use serde_json::{Value, json};
use troupe_protocol::{Action, BrowserAction, Check, RecordedAction, RecordedStep, Target};

/// Roles that are not the web's own, and that the first release would find no element for.
const LATER_ROLES: [&str; 3] = [Target::IT, "card", "message"];

pub(super) fn can_replay(recorded: &RecordedStep) -> bool {
    recorded.actions.iter().all(has_action) && recorded.checks.iter().all(has_check)
}

/// These lists name what that release has, so that whatever is added later is kept from it. `Verify` is left out:
/// it never made a recording with a check among the actions.
fn has_action(action: &RecordedAction) -> bool {
    use BrowserAction::*;
    let is_listed = |action| {
        matches!(
            action,
            GoTo { .. }
                | GoBack
                | Reload
                | Click { .. }
                | DoubleClick { .. }
                | RightClick { .. }
                | Hover { .. }
                | Drag { .. }
                | Fill { .. }
                | Type { .. }
                | FillForm { .. }
                | SubmitForm
                | Select { .. }
                | SetChecked { .. }
                | Upload { .. }
                | Press { .. }
                | Scroll { .. }
                | ScrollTo { .. }
                | AnswerDialog { .. }
                | SwitchTab { .. }
                | CloseTab
                | Remember { .. }
                | Wait { .. }
        )
    };
    action.tool != Action::BROWSER
        || BrowserAction::deserialize(&action.input).is_ok_and(is_listed) && !has_later_role(&action.input)
}

fn has_check(check: &Check) -> bool {
    use Check::*;
    let is_listed = matches!(
        check,
        Visible { .. }
            | NotVisible { .. }
            | UrlContains { .. }
            | Title { .. }
            | Value { .. }
            | Role { .. }
            | Count { .. }
            | Times { .. }
            | State { .. }
            | Text { .. }
            | Pattern { .. }
            | Dialog { .. }
            | Download { .. }
            | NoConsoleErrors
            | NoFailedRequests
            | Response { .. }
            | File { .. }
            | Output { .. }
    );
    is_listed && !has_later_role(&json!(check))
}

fn has_later_role(value: &Value) -> bool {
    let is_later = value["role"].as_str().is_some_and(|role| LATER_ROLES.contains(&role));
    is_later || value.as_object().is_some_and(|fields| fields.values().any(has_later_role))
}
