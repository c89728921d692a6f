//! A recording as a list of direct steps, and back.

use std::fmt;

use serde::Deserialize;
use serde_json::json;
use troupe_language::steps::{nearest_form, print_check, print_step, read};
use troupe_protocol::{Action, BrowserAction, Check, RecordedAction, RecordedStep, StepSpec, compile_pattern};

/// One line of a recording.
pub(super) enum Item {
    /// The text is read as exactly this action.
    Step(String, BrowserAction),
    /// The same, for an action that is skipped when its target is not there.
    Optional(String, BrowserAction),
    /// An action that has no direct form.
    Action(RecordedAction),
    /// A check that has no direct form.
    Check(Check),
}

/// As a person reads it. Only a [`Item::Step`] is sure to be a direct step.
impl fmt::Display for Item {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Step(text, _) => f.write_str(text),
            Self::Optional(text, _) => write!(f, "{text} (optional)"),
            Self::Check(check) => write!(f, "Verify {} (no direct form)", print_check(check)),
            Self::Action(action) => match browser_action(action) {
                Some(done) if action.optional => write!(f, "{} (optional, no direct form)", print_step(&done)),
                Some(done) => write!(f, "{} (no direct form)", print_step(&done)),
                None => write!(f, "{} (the {} tool)", action.input, action.tool),
            },
        }
    }
}

pub(super) fn items_of(recorded: &RecordedStep) -> Vec<Item> {
    let of_action = |(place, action): (usize, &RecordedAction)| {
        let exact = browser_action(action).filter(|decoded| json!(decoded) == action.input);
        let item = match exact {
            Some(exact) if action.optional => direct_form(&exact).map(|text| Item::Optional(text, exact)),
            // As the last action, it would be read back as one of the final checks.
            Some(BrowserAction::Verify(check)) => (place + 1 < recorded.actions.len()).then(|| of_check(&check)),
            Some(exact) => direct_form(&exact).map(|text| Item::Step(text, exact)),
            None => None,
        };
        item.unwrap_or_else(|| Item::Action(action.clone()))
    };
    recorded.actions.iter().enumerate().map(of_action).chain(recorded.checks.iter().map(of_check)).collect()
}

fn of_check(check: &Check) -> Item {
    let action = BrowserAction::Verify(check.clone());
    direct_form(&action).map_or_else(|| Item::Check(check.clone()), |text| Item::Step(text, action))
}

/// The checks that `items` end with are the final ones.
pub(super) fn recording_of(step: String, mut items: Vec<Item>) -> RecordedStep {
    let is_check = |item: &mut Item| matches!(item, Item::Check(_) | Item::Step(_, BrowserAction::Verify(_)));
    let mut checks = Vec::new();
    while let Some(Item::Check(check) | Item::Step(_, BrowserAction::Verify(check))) = items.pop_if(is_check) {
        checks.push(check);
    }
    checks.reverse();
    let in_browser = |action: BrowserAction, optional| RecordedAction {
        tool: Action::BROWSER.to_owned(),
        input: json!(action),
        optional,
    };
    let actions = items.into_iter().map(|item| match item {
        Item::Step(_, action) => in_browser(action, false),
        Item::Optional(_, action) => in_browser(action, true),
        Item::Check(check) => in_browser(BrowserAction::Verify(check), false),
        Item::Action(action) => action,
    });
    RecordedStep { step, actions: actions.collect(), checks }
}

/// None for another tool's call.
pub(super) fn browser_action(action: &RecordedAction) -> Option<BrowserAction> {
    (action.tool == Action::BROWSER).then(|| BrowserAction::deserialize(&action.input).ok())?
}

fn direct_form(action: &BrowserAction) -> Option<String> {
    Some(print_step(action)).filter(|text| read_exact(text).is_ok_and(|read| read == std::slice::from_ref(action)))
}

/// What `text` stands for, or why it cannot be a step of a recording. A team's phrases and names play no part.
pub(super) fn read_exact(text: &str) -> Result<Vec<BrowserAction>, String> {
    let reading = read(&StepSpec { text: text.trim().to_owned(), ..StepSpec::default() });
    if text.trim().is_empty() {
        return Err("this step is empty".to_owned());
    } else if reading.direct.is_empty() {
        let nearest = nearest_form(text).map(|form| format!(", such as `{form}`")).unwrap_or_default();
        return Err(format!("`{text}` is not a direct step: a recording takes only exact forms{nearest}"));
    } else if reading.loose {
        let exact = print_step(&reading.direct[0]);
        return Err(format!("`{text}` is a loose form: a recording takes only exact ones, such as `{exact}`"));
    }
    // One with a placeholder is judged only when it is used.
    let mut patterns = reading.direct.iter().filter_map(BrowserAction::pattern).filter(|text| !text.contains("${"));
    patterns.try_for_each(|pattern| compile_pattern(pattern).map(drop))?;
    Ok(reading.direct)
}
