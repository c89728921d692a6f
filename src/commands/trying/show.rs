//! What the prompt prints. All of it passes through one place, which takes out secrets and control characters.

use std::time::Duration;

use console::Style;
use troupe::authoring::{PageAfter, StepOutcome, StepStatus, TakenBack, Undone};
use troupe::protocol::{Failure, StepSpec};
use troupe::report::printable;
use troupe::{PageView, Secrets};

use super::request::COMMANDS;
use crate::commands::output::{print_line, wants_colour};

const MOST_WRITES: usize = 5;

#[derive(Clone)]
pub(super) struct Screen {
    /// Standard output is taken by a report.
    on_stderr: bool,
    secrets: Secrets,
}

impl Screen {
    pub fn new(on_stderr: bool, secrets: &Secrets) -> Self {
        Self { on_stderr, secrets: secrets.clone() }
    }

    pub fn secrets(&self) -> &Secrets {
        &self.secrets
    }

    pub fn line(&self, text: impl AsRef<str>) {
        self.print("", text.as_ref());
    }

    pub fn outcome(&self, outcome: &StepOutcome, took: Option<Duration>) {
        let (word, style) = match outcome.status {
            StepStatus::Passed => ("ok", Style::new().green()),
            StepStatus::Failed => ("failed", Style::new().red()),
            StepStatus::Refused => ("refused", Style::new().red()),
            StepStatus::Error => ("error", Style::new().yellow()),
            StepStatus::Stopped => ("stopped", Style::new().yellow()),
        };
        let style = style.force_styling(!self.on_stderr && wants_colour(&std::io::stdout()));
        let took = took.map(|took| format!("  ({} ms)", took.as_millis())).unwrap_or_default();
        let mut lines = outcome.text.lines();
        self.print(
            &style.apply_to(format!("{word:<8}")).to_string(),
            &format!("{}{took}", lines.next().unwrap_or_default()),
        );
        lines.for_each(|line| self.note(line));
        let message = outcome.message.as_deref().filter(|_| outcome.status != StepStatus::Stopped);
        let message = message.map(|message| message.strip_prefix(&format!("{}: ", outcome.text)).unwrap_or(message));
        message.iter().for_each(|message| self.note(message));
        if let Some(phrase) = &outcome.failed_phrase {
            self.note(format!("in step {} of the phrase at {}:{}", phrase.failed + 1, phrase.file, phrase.line));
        }
        // A guess adds nothing where the message names that target first.
        let from_first_name = message.and_then(|message| Some(&message[message.find('"')?..])).unwrap_or_default();
        if outcome.nearest.first().is_some_and(|likeliest| !from_first_name.starts_with(likeliest.as_str())) {
            self.note(format!("did you mean {}?", outcome.nearest.join(", or ")));
        }
        for loose in outcome.loose_matches.iter().filter(|loose| !loose.whole_step) {
            self.note(format!("\"{}\" is a loose match for \"{}\"", loose.wanted, loose.found));
        }
        if outcome.saved_as != std::slice::from_ref(&outcome.text) {
            outcome.saved_as.iter().for_each(|step| self.note(format!("kept as {step}")));
        }
        if outcome.saved_as.iter().any(|step| self.secrets.shows(step)) {
            self.note("warning: this may show a secret's value, and would be saved so: if it does, `undo` it");
        }
        if outcome.needs_model {
            self.note("no direct step says what the model did, so the saved test needs a model");
        }
        outcome.taken_back.iter().for_each(|taken_back| self.taken_back(taken_back));
        outcome.dialog.iter().for_each(|dialog| self.dialog(dialog));
    }

    pub fn dialog(&self, dialog: &str) {
        self.note(format!(
            "the {dialog} waits: `Accept the dialog` or `Dismiss the dialog`. Any other step accepts it"
        ));
    }

    pub fn undone(&self, undone: &Undone) {
        self.print("undone  ", &undone.text);
        self.taken_back(&undone.taken_back);
    }

    pub fn controls(&self, view: &PageView) {
        self.line(format!("{}  {}", view.url, view.title));
        for control in &view.controls {
            let state = control.state.as_ref().map(|state| format!("  ({state})")).unwrap_or_default();
            self.line(format!("  {:<9} {}{state}", control.kind, control.step));
        }
        match (view.controls.len(), view.left_out) {
            (0, 0) => self.line("  nothing to act on"),
            (_, 0) => {}
            (_, more) => self.line(format!("  and {more} more")),
        }
    }

    pub fn steps(&self, steps: &[String]) {
        steps.iter().for_each(|step| self.line(format!("  - {step}")));
    }

    pub fn help(&self) {
        self.line(
            "Type a step, such as `Go to /login`, `Click \"Sign in\"` or `Verify \"Welcome\" is visible`, or one of:",
        );
        COMMANDS.iter().for_each(|(command, what)| self.line(format!("  {command:<9}{what}")));
        self.line("Tab completes steps, phrases and targets. Ctrl-C stops a step.");
        self.line("A miss is told once the page is at rest. To wait longer, end the step with `within 10 seconds`.");
    }

    pub fn handover(&self, name: &str, file: &str, failure: Option<&Failure>, next: Option<&StepSpec>) {
        match (failure, next) {
            (Some(failure), _) => {
                self.failure(file, failure);
                self.line(format!("The page is as \"{name}\" left it."));
            }
            (None, Some(next)) => {
                self.line(format!("\"{name}\" has run up to {}: {}", place(file, next.line), next.text))
            }
            (None, None) => self.line(format!("\"{name}\" has run to its end.")),
        }
    }

    pub fn failure(&self, file: &str, failure: &Failure) {
        self.print(
            "failed  ",
            &format!("{}: {}", place(file, failure.line), failure.step.as_deref().unwrap_or_default()),
        );
        self.note(&failure.message);
    }

    fn taken_back(&self, TakenBack { page, writes, .. }: &TakenBack) {
        match page {
            PageAfter::Untouched => {}
            PageAfter::Restored => self.note("the page is back as it was before this step"),
            PageAfter::Approximate => self.note("the page was loaded again, and may not be as it was before this step"),
            PageAfter::LeftAsItIs => {
                self.note("the page is left as it is, since going back would ask to confirm again")
            }
        }
        if !writes.is_empty() {
            let more = if writes.len() > MOST_WRITES { " and more" } else { "" };
            let listed = writes[..writes.len().min(MOST_WRITES)].join(", ");
            self.note(format!("a write cannot be taken back: the site keeps what came of {listed}{more}"));
        }
    }

    fn note(&self, text: impl AsRef<str>) {
        self.print("        ", text.as_ref());
    }

    fn print(&self, lead: &str, text: &str) {
        let line = format!("{lead}{}", printable(&self.secrets.scrub_authored(text)));
        match self.on_stderr {
            true => eprintln!("{line}"),
            // The steps are still worth saving if nobody reads this.
            false => drop(print_line(line)),
        }
    }
}

fn place(file: &str, line: Option<u32>) -> String {
    line.map_or_else(|| file.to_owned(), |line| format!("{file}:{line}"))
}
