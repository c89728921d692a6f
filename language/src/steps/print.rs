//! The printer: from an action back to the direct step that is read as it.

use troupe_protocol::{BrowserAction, By, Check, ContentRule, FormField, Source, TabChoice, Target};

use super::claims::COUNTED;
use super::grammar::{COUNTED_PARTS, is_address, is_page_name, may_be_a_button};
use super::print_claim::{print_claim, print_subject, with_qualifiers};
use super::print_email_script::{print_conditional, print_email, print_script};
use super::print_look::print_look;
use super::sentence::is_url;
use super::target::{ORDINALS, ROLES};

/// For every action that a direct step can be, `parse_current(&print_step(action))` is that action. A model can make
/// others, such as a check of a file, and those are only described.
pub fn print_step(action: &BrowserAction) -> String {
    let on = |verb: &str, target| format!("{verb} {}", print_target(target));
    match action {
        BrowserAction::GoTo { url } if is_page_name(url) => format!("Go to the URL {}", quote(url)),
        BrowserAction::GoToPage { name } if is_address(name) => format!("Go to the page named {}", quote(name)),
        BrowserAction::GoToPage { name } => format!("Go to the {} page", quote(name)),
        BrowserAction::GoTo { url } => {
            let is_plain = is_url(url) && !url.ends_with('.') && !url.contains(char::is_whitespace);
            format!("Go to {}", if is_plain { url.clone() } else { quote(url) })
        }
        BrowserAction::Click { target } => on("Click", target),
        BrowserAction::DoubleClick { target } => on("Double-click", target),
        BrowserAction::RightClick { target } => on("Right-click", target),
        BrowserAction::Hover { target } => on("Hover", target),
        BrowserAction::ScrollTo { target } => on("Scroll to", target),
        BrowserAction::Simulate(simulation) => simulation.wording(&quote),
        BrowserAction::Focus { target } => on("Focus", target),
        // After "in", the row would be the list to choose from.
        BrowserAction::Choose { target: target @ Target { row: Some(row), .. } } => {
            format!("Choose {} within the row {}", print_target(&Target { row: None, ..target.clone() }), quote(row))
        }
        BrowserAction::Choose { target } => on("Choose", target),
        // `Submit the form` is the one that was just filled in.
        BrowserAction::Submit { target } if print_target(target) == "the form" => "Submit the only form".to_owned(),
        BrowserAction::Submit { target } if print_target(target) == "the found element" => {
            "Submit the found element or else the form".to_owned()
        }
        BrowserAction::Submit { target } => on("Submit", target),
        BrowserAction::Find { target: target @ Target { by: By::Name, role: None, nth: None, .. } } => {
            on("Find the element with the text", target)
        }
        BrowserAction::Find { target } => on("Find", target),
        BrowserAction::Qualified { inner, qualifiers } => with_qualifiers(print_step(inner), inner, qualifiers),
        BrowserAction::SetChecked { target, checked } => on(if *checked { "Check" } else { "Uncheck" }, target),
        BrowserAction::Drag { target, onto } => format!("{} to {}", on("Drag", target), print_target(onto)),
        BrowserAction::Fill { target, value } => format!("{} with {}", on("Fill", target), quote(value)),
        BrowserAction::Type { target: None, text } => format!("Type {}", quote(text)),
        BrowserAction::Type { target: Some(target), text } => {
            format!("Type {} into {} key by key", quote(text), print_target(target))
        }
        BrowserAction::FillForm { fields } => {
            let pair = |FormField { name, value }: &FormField| format!("{}={}", quote(name), quote(value));
            format!("Fill form: {}", fields.iter().map(pair).collect::<Vec<_>>().join(", "))
        }
        BrowserAction::Select { target, option } => format!("Select {} from {}", quote(option), print_target(target)),
        BrowserAction::Upload { target, files } => {
            let files: Vec<String> = files.iter().map(|file| quote(file)).collect();
            format!(
                "Upload {}{}",
                files.join(" and "),
                target.as_ref().map(|field| on(" to", field)).unwrap_or_default()
            )
        }
        BrowserAction::Press { key, target } => {
            let is_plain = key.ends_with(|letter: char| letter.is_ascii_alphanumeric())
                && !target.as_ref().is_some_and(|target| may_be_a_button(key, target));
            let key = if is_plain { key.clone() } else { format!("the {} key", quote(key)) };
            format!("Press {key}{}", target.as_ref().map(|field| on(" in", field)).unwrap_or_default())
        }
        BrowserAction::AnswerDialog { accept: true, text: Some(text) } => {
            format!("Answer the prompt with {}", quote(text))
        }
        BrowserAction::SwitchTab { to: TabChoice::Named(name) } => format!("Switch to the browser tab {}", quote(name)),
        BrowserAction::SwitchUser { name } => format!("Switch to user {}", quote(name)),
        BrowserAction::ChangeData { change } => super::print_claim::print_data_change(change),
        BrowserAction::Remember { name, source, pattern } => match pattern {
            Some(pattern) => {
                format!("Remember the text matching {} in {} as {name}", quote(pattern), print_source(source))
            }
            None => format!("Remember {} as {name}", print_source(source)),
        },
        BrowserAction::OpenEmail { email } => format!("Open the email {}", print_email(email, quote)),
        BrowserAction::If(conditional) => print_conditional(conditional, print_step),
        BrowserAction::RunScript(script) => print_script(script, quote),
        BrowserAction::Verify(check) => format!("Verify {}", print_check(check)),
        BrowserAction::Request(request) => super::print_request::print_request(request, quote),
        // These have no target and no text.
        other => other.to_string(),
    }
}

/// What follows `Verify`.
pub fn print_check(check: &Check) -> String {
    match check {
        Check::Visible { text } => format!("{} is visible", quote(text)),
        Check::NotVisible { text } => format!("{} is not visible", quote(text)),
        Check::Gone { text } => format!("{} disappears", quote(text)),
        Check::UrlContains { text } => format!("the URL contains {}", quote(text)),
        Check::Title { text } => format!("the title is {}", quote(text)),
        Check::Value { target, value } => format!("{} has value {}", print_target(target), quote(value)),
        Check::Role { role, name } => format!("the {} {} is visible", quote(name), role_word(role)),
        Check::Described { target: Target { text, role, .. }, visible } => {
            let role = role_word(role.as_deref().unwrap_or_default());
            format!("the {text} {role} is {}", if *visible { "visible" } else { "not visible" })
        }
        Check::Count { role, text, count } => format!("the count of {} is {count}", counted(role, text)),
        Check::Times { target, count } => format!("the count of {} is {count}", print_counted(target)),
        Check::State { target, state } => format!("{} is {state}", print_target(target)),
        Check::Text { target, text, partly: true } => {
            format!("the text of {} contains {}", print_target(target), quote(text))
        }
        Check::Text { target, text, partly: false } => format!("{} has text {}", print_target(target), quote(text)),
        Check::Pattern { source, pattern } => format!("{} matches {}", print_source(source), quote(pattern)),
        Check::Sent(check) => check.wording(&quote),
        Check::Email { email, sent } => {
            format!("{} email is sent {}", if *sent { "an" } else { "no" }, print_email(email, quote))
        }
        Check::Looks { look } => print_look(look),
        Check::Dialog { text } => format!("the dialog says {}", quote(text)),
        Check::Download { name, text } if text.is_empty() => format!("{} is downloaded", quote(name)),
        Check::Download { name, text } => format!("the download {} contains {}", quote(name), quote(text)),
        Check::DownloadContent { name, rule } => match rule {
            ContentRule::Lacks(text) => format!("the download {} does not contain {}", quote(name), quote(text)),
            ContentRule::EveryRow(text) => format!("every row of the download {} has {}", quote(name), quote(text)),
            ContentRule::Rows(count) => format!("the download {} has {} rows", quote(name), quote(count)),
            _ => check.to_string(),
        },
        Check::Holds { claim, negated } => print_claim(claim, *negated),
        Check::Qualified { inner, qualifiers } => {
            with_qualifiers(print_check(inner), &BrowserAction::Verify((**inner).clone()), qualifiers)
        }
        other => other.to_string(),
    }
}

pub fn print_target(target: &Target) -> String {
    let Target { text, by, role, nth, .. } = target;
    let name = match (by, role.as_deref()) {
        (By::Name, Some(Target::IT)) => "found element".to_owned(),
        (By::Name, role) if text.is_empty() => role.map_or("field", role_word).to_owned(),
        (By::Name, None) => quote(text),
        (By::Name, Some(role)) => format!("{} {}", quote(text), role_word(role)),
        (By::Css, None) => format!("css {}", quote(text)),
        (By::TestId, None) => format!("test id {}", quote(text)),
        (By::Css, Some(role)) => format!("{} {}", quote(&format!("css={text}")), role_word(role)),
        (By::TestId, Some(role)) => format!("{} {}", quote(&format!("testid={text}")), role_word(role)),
    };
    let lead = match nth {
        Some(nth) => format!("the {} ", ordinal(*nth)),
        None if role.is_some() || text.is_empty() => "the ".to_owned(),
        None => String::new(),
    };
    format!("{lead}{name}{}", in_row(target))
}

/// As it follows `the count of`.
pub(super) fn print_counted(target: &Target) -> String {
    match (target.role.as_deref(), target.by) {
        (Some(Target::IT), _) => "the found elements".to_owned(),
        (Some(role), By::Name) => counted(role, &target.text) + &in_row(target),
        _ => print_target(target),
    }
}

fn in_row(target: &Target) -> String {
    target.row.as_ref().map(|row| format!(" in the row {}", quote(row))).unwrap_or_default()
}

fn print_source(source: &Source) -> String {
    match source {
        Source::Text { target } => format!("the text of {}", print_target(target)),
        Source::Value { target } => format!("the value of {}", print_target(target)),
        Source::Subject { subject } => print_subject(subject),
        other => other.to_string(),
    }
}

/// The first word that the grammar has for it.
fn role_word(role: &str) -> &str {
    let words = ROLES.iter().find(|(_, meaning)| *meaning == Some(role));
    words.and_then(|(words, _)| words.split('|').next()).unwrap_or(role)
}

fn counted(role: &str, text: &str) -> String {
    let words = COUNTED.iter().chain(COUNTED_PARTS).find(|(_, meaning)| *meaning == role);
    let plural = words.and_then(|(words, _)| words.split('|').nth(1)).unwrap_or(role);
    if text.is_empty() { plural.to_owned() } else { format!("{plural} with {}", quote(text)) }
}

fn ordinal(nth: i32) -> String {
    let suffix = match (nth % 100, nth % 10) {
        (11..=13, _) => "th",
        (_, 1) => "st",
        (_, 2) => "nd",
        (_, 3) => "rd",
        _ => "th",
    };
    let word = ORDINALS.iter().find(|(_, meaning)| *meaning == nth);
    word.map_or_else(|| format!("{nth}{suffix}"), |(word, _)| (*word).to_owned())
}

/// Backslashes are special only right before a quote.
pub(super) fn quote(text: &str) -> String {
    let escaped = |part: &str| format!("{part}{}", &part[part.trim_end_matches('\\').len()..]);
    format!("\"{}\"", text.split('"').map(escaped).collect::<Vec<_>>().join("\\\""))
}
