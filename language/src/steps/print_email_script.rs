//! Prints the steps about email, script and conditions. The printer hands in what they need of it.

use troupe_protocol::{BrowserAction, Conditional, PageScript, WantedEmail};

type Quote = fn(&str) -> String;

pub(super) fn print_email(email: &WantedEmail, quote: Quote) -> String {
    let subject = email.subject.as_ref().map(|subject| format!(" with the subject {}", quote(subject)));
    format!("to {}{}", quote(&email.to), subject.unwrap_or_default())
}

pub(super) fn print_script(PageScript { code, remember, .. }: &PageScript, quote: Quote) -> String {
    match remember {
        Some(name) => format!("Remember the result of the script {} as {name}", quote(code)),
        None => format!("Run the script {}", quote(code)),
    }
}

pub(super) fn print_conditional(step: &Conditional, print_step: fn(&BrowserAction) -> String) -> String {
    let in_lower_case = |mut step: String| {
        step.get_mut(..1).into_iter().for_each(str::make_ascii_lowercase);
        step
    };
    let then: Vec<String> = step.then.iter().map(print_step).map(in_lower_case).collect();
    let check = print_step(&BrowserAction::Verify((*step.condition).clone()));
    format!("If {}, {}", check.strip_prefix("Verify ").unwrap_or(&check), then.join(" and "))
}
