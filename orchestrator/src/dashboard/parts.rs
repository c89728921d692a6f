//! What several pages show in the same way: times, progress, verdicts and their shares.

use std::time::Duration;

use askama::Template;
use troupe_protocol::{BatchResults, BatchStatus, Role, TestResult, Timestamp, Verdict};

use crate::batch::Activity;
use crate::report::text::{duration, printable_but};

pub(super) const PENDING: &str = "pending";

/// Templates escape markup. This also spells out the characters that could reorder or hide the text around them.
pub(super) fn render(page: &impl Template) -> askama::Result<String> {
    Ok(printable_but(&page.render()?, &['\n', '\r', '\t']))
}

pub(super) fn millis(millis: u64) -> String {
    duration(Duration::from_millis(millis))
}

/// Also the name of its class in the style sheet.
pub(super) fn word(verdict: Option<Verdict>) -> String {
    verdict.map_or_else(|| PENDING.to_owned(), |verdict| verdict.to_string())
}

/// In an audit, a test that fails for its sabotage has done well.
pub(super) fn audit_word(test: &TestResult) -> Option<&'static str> {
    match test.verdict.filter(|_| test.attempts.last().is_some_and(|last| last.sabotaged))? {
        Verdict::Failed => Some("noticed"),
        Verdict::Passed => Some("unnoticed"),
        _ => None,
    }
}

/// Its verdict, or what is happening to it while it has none.
pub(super) fn test_word(test: &TestResult, activity: &Activity) -> String {
    match test.thread_id.as_ref().filter(|_| test.verdict.is_none()) {
        Some(thread) if activity.paused.contains(thread) => "paused".to_owned(),
        Some(thread) if activity.running.contains(thread) => "running".to_owned(),
        _ => audit_word(test).map_or_else(|| word(test.verdict), str::to_owned),
    }
}

/// One word for how far a batch is.
pub(super) fn progress(done: bool, cancelled: bool, unserved: bool, activity: &Activity) -> &'static str {
    match (done, cancelled) {
        (true, true) => "cancelled",
        (true, false) => "done",
        (false, true) => "cancelling",
        _ if activity.only_paused => "paused",
        _ if unserved && activity.running.is_empty() => "waiting",
        _ => "running",
    }
}

pub(super) struct Moment {
    pub exact: String,
    /// In UTC, until a script puts it in the reader's zone.
    pub text: String,
}

impl From<Timestamp> for Moment {
    fn from(at: Timestamp) -> Self {
        Self { exact: format!("{at:.0}"), text: at.strftime("%Y-%m-%d %H:%M UTC").to_string() }
    }
}

/// The tests that have one word, and their stretch of a bar that is 100 long.
pub(super) struct Share {
    pub word: String,
    /// What follows the count.
    pub label: String,
    pub count: usize,
    pub start: f32,
    pub length: f32,
}

/// The worst first.
const WORDS: [&str; 11] = [
    "failed",
    "unnoticed",
    "error",
    "flaky",
    "passed",
    "noticed",
    "skipped",
    "cancelled",
    "running",
    "paused",
    PENDING,
];

/// Of all that a report shows: the tests, and the setups and teardowns that did not pass.
pub(super) fn shares_of_results(results: &BatchResults, activity: &Activity) -> Vec<Share> {
    let all: Vec<(String, Role)> = results.reported().map(|test| (test_word(test, activity), test.role)).collect();
    let mut counts = Vec::new();
    for word in WORDS {
        for (role, noun) in [(Role::Test, ""), (Role::Setup, "setup "), (Role::Teardown, "teardown ")] {
            let count = all.iter().filter(|(own, of)| own == word && *of == role).count();
            counts.push((word, format!("{noun}{word}"), count));
        }
    }
    laid_out(counts)
}

/// From counts alone. In a batch that `is_sabotaged`, a test is meant to fail.
pub(super) fn shares_of_status(status: &BatchStatus, activity: &Activity, is_sabotaged: bool) -> Vec<Share> {
    let summary = &status.summary;
    let mut open = summary.total;
    let tests = [
        (if is_sabotaged { "noticed" } else { "failed" }, "failed", summary.failed),
        ("error", "error", summary.error),
        ("flaky", "flaky", summary.flaky),
        (if is_sabotaged { "unnoticed" } else { "passed" }, "passed", summary.passed),
        ("skipped", "skipped", summary.skipped),
        ("cancelled", "cancelled", summary.cancelled),
        ("paused", "paused", activity.paused.len()),
        ("running", "running", activity.running.len()),
        (PENDING, PENDING, usize::MAX),
    ];
    // A worker may still list a test that has its verdict.
    let tests = tests.map(|(word, label, count)| {
        let count = count.min(open);
        open -= count;
        (word, label.to_owned(), count)
    });
    let hooks = ("failed", "broken in setup or teardown".to_owned(), status.broken_hooks);
    laid_out([hooks].into_iter().chain(tests).collect())
}

/// Each is a word, a label and a count. None that is empty is kept.
fn laid_out(counts: Vec<(&str, String, usize)>) -> Vec<Share> {
    let (total, mut end) = (counts.iter().map(|(.., count)| count).sum::<usize>(), 0.0);
    let share = |(word, label, count): (&str, String, usize)| {
        let (start, length) = (end, 100.0 * count as f32 / total as f32);
        end += length;
        Share { word: word.to_owned(), label, count, start, length }
    };
    counts.into_iter().filter(|(.., count)| *count > 0).map(share).collect()
}
