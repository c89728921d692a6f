//! Reads a step that has a condition: `If "Cookies" is visible, click "Accept"`, or `Click "Accept" if it is visible`.

use troupe_protocol::{
    BrowserAction, Check, Conditional, ElementState, PageScript, Qualifiers, Target, is_about_request,
};

use super::cursor::Cursor;
use super::print::print_target;

/// How many places are tried as the end of the first half.
const MOST_JOINTS: usize = 6;

/// Gives the exact direct steps that some words stand for, or none.
pub(super) type Reader<'a> = &'a dyn Fn(&str) -> Vec<BrowserAction>;

/// Both halves must be exact: a wrong guess at a condition would skip its action in silence.
pub(super) fn conditional(step: &str, read: Reader) -> Option<BrowserAction> {
    halves(step).into_iter().find_map(|(condition, consequence)| {
        let is_it = |phrases, words: &str| {
            let mut words = Cursor::new(words.trim_end().trim_end_matches('.'));
            words.accept(phrases) && words.is_done()
        };
        if is_it("it is visible|it is shown|it is there|it is present|it appears|visible|present", condition) {
            return if_visible(actions(consequence, read)?, read);
        }
        let condition = check(condition, read)?;
        let then = if is_it("click it|click on it|I click it", consequence) {
            vec![click_on(&condition)?]
        } else {
            actions(consequence, read)?
        };
        Some(BrowserAction::If(Conditional::new(condition, then)))
    })
}

/// `then`, on the condition that the target of its first action is visible.
pub(super) fn if_visible(then: Vec<BrowserAction>, read: Reader) -> Option<BrowserAction> {
    let first = then.first()?;
    let visible = check(&format!("{} is visible", print_target(first.target()?)), read)?;
    let scopes = first.qualifiers().map(|own| own.scopes.clone()).unwrap_or_default();
    match BrowserAction::Verify(visible).qualified(Qualifiers::new(scopes, None)) {
        BrowserAction::Verify(condition) => Some(BrowserAction::If(Conditional::new(condition, then))),
        _ => None,
    }
}

/// Why a step that is made of a condition and a direct step is not direct itself.
pub(super) fn objection(step: &str, read: Reader) -> Option<&'static str> {
    halves(step).into_iter().find_map(|(condition, consequence)| {
        check(condition, read)?;
        match read(consequence) {
            then if then.is_empty() => None,
            then if then.iter().all(may_follow) => Some("a condition cannot be an expected result"),
            _ => Some("what follows a condition may act, but not check, remember or have a condition of its own, nor send a request or change the user, a mock, the clock or the place"),
        }
    })
}

/// Each way to cut the step into its condition and its consequence.
fn halves(step: &str) -> Vec<(&str, &str)> {
    let mut cursor = Cursor::new(step);
    let is_first = cursor.accept("if");
    let (start, mut halves) = (cursor.rest(), Vec::new());
    while !cursor.is_done() && halves.len() < MOST_JOINTS {
        let before = start[..start.len() - cursor.rest().len()].trim_end();
        // A doc string or a table belongs to the consequence.
        if start[before.len()..].starts_with('\n') {
            break;
        }
        let has_comma = cursor.symbol(',').is_some() || before.ends_with(',');
        let before = before.trim_end_matches(',');
        if is_first && (cursor.accept("then") || has_comma) {
            halves.push((before, cursor.rest()));
        } else if !is_first && cursor.accept("if") {
            halves.push((cursor.rest(), before));
        }
        if cursor.quoted().is_none() {
            cursor.word();
        }
    }
    halves
}

fn check(words: &str, read: Reader) -> Option<Check> {
    if has_condition(words) {
        return None;
    }
    match <[BrowserAction; 1]>::try_from(read(&format!("Verify {words}"))) {
        // A response, a count of requests and a baseline are kept only for the checks that a test is sure to make.
        Ok([action]) if is_about_request(&action) => None,
        Ok([BrowserAction::Verify(check)]) if !matches!(check.bare(), Check::Sent(_) | Check::Looks { .. }) => {
            Some(check)
        }
        _ => None,
    }
}

fn actions(words: &str, read: Reader) -> Option<Vec<BrowserAction>> {
    let then = if has_condition(words) { Vec::new() } else { read(words) };
    (!then.is_empty() && then.iter().all(may_follow)).then_some(then)
}

/// Such a half is not read at all, so a step of many conditions takes no longer than one.
fn has_condition(words: &str) -> bool {
    !halves(words).is_empty()
}

/// A check that may be skipped shows nothing, and a variable that may be missing cannot be used. Users, mocks
/// and the clock are prepared for before a test runs, and a later check could not know which response it has.
fn may_follow(action: &BrowserAction) -> bool {
    match action.bare() {
        BrowserAction::RunScript(PageScript { remember, .. }) => remember.is_none(),
        BrowserAction::Verify(_) | BrowserAction::Remember { .. } | BrowserAction::If(_) => false,
        BrowserAction::SwitchUser { .. } | BrowserAction::Simulate(_) | BrowserAction::Request(_) => false,
        _ => true,
    }
}

/// On what `condition` says is visible.
fn click_on(condition: &Check) -> Option<BrowserAction> {
    let target = match condition.bare() {
        Check::Visible { text } => Target::named(text),
        Check::Role { role, name } => Target { role: Some(role.clone()), ..Target::named(name) },
        Check::State { target, state: ElementState::Visible } => target.clone(),
        _ => return None,
    };
    let scopes =
        if let Check::Qualified { qualifiers, .. } = condition { qualifiers.scopes.clone() } else { Vec::new() };
    Some(BrowserAction::Click { target }.qualified(Qualifiers::new(scopes, None)))
}
