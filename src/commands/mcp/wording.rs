//! Steps, pages and failures as lines for a model to read. Any of them may hold a page's words.

use troupe::authoring::{PageAfter, StepOutcome, TakenBack};
use troupe::protocol::Failure;
use troupe::{NamedControl, PageView};

const MOST_NEWS: usize = 12;
const LONGEST_NEWS: usize = 160;

/// What each step became, and where the last one left the page.
pub fn step_lines(outcomes: &[StepOutcome]) -> String {
    let mut lines = Vec::new();
    for outcome in outcomes {
        lines.push(format!("{}: {}", if outcome.passed() { "passed" } else { "not passed" }, outcome.text));
        if outcome.saved_as != std::slice::from_ref(&outcome.text) {
            lines.extend(outcome.saved_as.iter().map(|step| format!("  kept as: {step}")));
        }
        let in_phrase = outcome.failed_phrase.as_ref().and_then(|phrase| phrase.steps.get(phrase.failed));
        lines.extend(in_phrase.map(|step| format!("  at the phrase's step: {step}")));
        lines.extend(outcome.message.iter().map(|message| format!("  cause: {message}")));
        lines.extend(outcome.nearest.iter().map(|words| format!("  nearest: {words}")));
        lines.extend(outcome.taken_back.iter().map(taken_back));
    }
    lines.extend(outcomes.iter().rev().find_map(|outcome| outcome.url.as_ref()).map(|url| format!("url: {url}")));
    lines.extend(outcomes.last().and_then(|last| last.dialog.as_ref()).map(|text| format!("a dialog waits: {text}")));
    lines.join("\n")
}

pub fn taken_back(taken: &TakenBack) -> String {
    let page = match taken.page {
        PageAfter::Untouched | PageAfter::Restored => "as it was before the step",
        PageAfter::Approximate => "loaded again, and not quite as it was before the step",
        PageAfter::LeftAsItIs => "as the step left it",
    };
    let writes: String = taken.writes.iter().map(|write| format!("\nthe site keeps the write: {write}")).collect();
    format!("the page is {page}{writes}")
}

pub fn test_so_far(steps: &[String]) -> String {
    steps.iter().fold("steps:".to_owned(), |text, step| format!("{text}\n  - {step}"))
}

pub fn controls(view: &PageView) -> String {
    let line = |NamedControl { step, kind, state, .. }: &NamedControl| match state {
        Some(state) => format!("{step}  # {kind}, {state}"),
        None => format!("{step}  # {kind}"),
    };
    let more = (view.left_out > 0).then(|| format!("… and {} more controls", view.left_out));
    view.controls.iter().map(line).chain(more).collect::<Vec<_>>().join("\n")
}

/// The first of the lines and controls that the page has `now`, and did not have `before`.
pub fn news(before: &PageView, now: &PageView) -> String {
    let text = now.text.iter().filter(|line| !before.text.contains(line)).map(|line| {
        match line.char_indices().nth(LONGEST_NEWS) {
            Some((end, _)) => format!("{}…", &line[..end]),
            None => line.clone(),
        }
    });
    let is_new = |control: &&NamedControl| before.controls.iter().all(|old| old.words != control.words);
    let controls = now.controls.iter().filter(is_new).map(|control| control.step.clone());
    let listed = |(label, mut items): (&str, Vec<String>)| {
        let left = items.len().saturating_sub(MOST_NEWS);
        items.truncate(MOST_NEWS);
        items.extend((left > 0).then(|| format!("… and {left} more, which `look` shows")));
        if items.is_empty() { String::new() } else { format!("{label}:\n  {}\n", items.join("\n  ")) }
    };
    [("new text", text.collect::<Vec<_>>()), ("new controls", controls.collect())].map(listed).concat()
}

/// A line for each thing that is known of it.
pub fn described(failure: &Failure) -> String {
    let place = failure.file.as_ref().zip(failure.line).map(|(file, line)| format!("{file}:{line}"));
    let facts = [
        ("step", failure.step.as_ref()),
        ("at", place.as_ref()),
        ("cause", Some(&failure.message)),
        ("expected", failure.expected.as_ref()),
        ("found", failure.found.as_ref()),
        ("url", failure.url.as_ref()),
    ];
    let facts = facts.into_iter().filter_map(|(label, text)| Some(format!("{label}: {}", text?)));
    let console = failure.console_errors.iter().map(|error| format!("console: {error}"));
    let requests = failure.failed_requests.iter().map(|it| format!("request: {} {}: {}", it.method, it.url, it.cause));
    facts.chain(console).chain(requests).collect::<Vec<_>>().join("\n")
}
