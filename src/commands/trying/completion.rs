//! What Tab offers: commands, the forms of direct steps, the team's phrases, and the page's targets.

use troupe::NamedControl;

use super::request::COMMANDS;

/// Each up to where its author's own words begin.
const FORMS: &[&str] = &[
    "Accept the dialog",
    "Answer the prompt with \"",
    "Check \"",
    "Clear cookies",
    "Click \"",
    "Close the tab",
    "Dismiss the dialog",
    "Double-click \"",
    "Drag \"",
    "Fill \"",
    "Go back",
    "Go forward",
    "Go to /",
    "Hover \"",
    "If \"",
    "Mock GET /",
    "Open the email to \"",
    "Press Enter",
    "Press Escape",
    "Reload",
    "Remember the text of \"",
    "Resize the window to ",
    "Right-click \"",
    "Scroll to \"",
    "Select \"",
    "Send GET /",
    "Send POST /",
    "Set the clock to ",
    "Submit form",
    "Switch to the new tab",
    "Switch to user \"",
    "Type \"",
    "Uncheck \"",
    "Upload \"",
    "Verify \"",
    "Verify the URL contains \"",
    "Verify the title contains \"",
    "Wait for \"",
];

/// What follows the first quoted text, by the step's first word.
const ENDINGS: &[(&str, &[&str])] = &[
    ("fill", &["with \""]),
    ("select", &["from \""]),
    ("type", &["into \""]),
    ("drag", &["to \""]),
    ("upload", &["to \""]),
    ("if", &["is visible, click \""]),
    ("click", &["in the row \"", "in the dialog", "near \""]),
    ("verify", &["is visible", "is not visible", "is enabled", "is disabled", "is checked", "has value \""]),
];

/// Where the completions of `typed` begin, and what they are. `page` is asked for its controls only inside quotes.
pub(super) fn complete(
    typed: &str,
    phrases: &[String],
    page: impl FnOnce() -> Vec<NamedControl>,
) -> (usize, Vec<String>) {
    let quotes = typed.matches('"').count();
    let after_quote = typed.rfind('"').map_or(0, |quote| quote + 1);
    let verb = typed.split_whitespace().next().unwrap_or_default().to_lowercase();
    let (start, offers): (usize, Vec<String>) = match quotes {
        0 => {
            let known = COMMANDS.iter().map(|(command, _)| *command).chain(FORMS.iter().copied());
            // A phrase is offered up to its first parameter or optional text.
            let phrases = phrases.iter().filter_map(|phrase| phrase.split(['{', '(', '/']).next());
            (0, known.chain(phrases).map(str::to_owned).collect())
        }
        _ if quotes.is_multiple_of(2) => {
            let endings = ENDINGS.iter().filter(|(own, _)| *own == verb).flat_map(|(_, endings)| *endings);
            (after_quote, endings.map(|ending| format!(" {ending}")).collect())
        }
        _ => (after_quote, page().iter().filter_map(|control| target(control, &typed[..after_quote])).collect()),
    };
    let begun = typed[start..].to_lowercase();
    let mut fitting: Vec<String> =
        offers.into_iter().filter(|offer| offer.to_lowercase().starts_with(&begun)).collect();
    fitting.sort();
    fitting.dedup();
    (start, fitting)
}

/// What may follow `lead`, which ends in an opening quote: the rest of the control's own step, or of its name.
fn target(control: &NamedControl, lead: &str) -> Option<String> {
    let is_own_step = control.step.get(..lead.len()).is_some_and(|own| own.eq_ignore_ascii_case(lead));
    match control.words.strip_prefix('"') {
        Some(words) if is_own_step => Some(words.to_owned()),
        _ => (!control.name.is_empty()).then(|| format!("{}\"", control.name.replace('"', "\\\""))),
    }
}
