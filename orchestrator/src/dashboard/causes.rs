//! Telling which failures are the same failure.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::sync::LazyLock;

use regex::Regex;
use troupe_protocol::{BlobId, Failure, TestResult, Verdict, fold_space};

use crate::report::facts::complaint_rows;
use crate::report::text::Row;

/// Tests with one verdict for one reason.
pub(super) struct Cause<'a> {
    /// The same from one look at a batch to the next.
    pub key: String,
    pub verdict: Verdict,
    /// That of its first test.
    pub example: &'a Failure,
    pub tests: Vec<&'a TestResult>,
}

pub(super) fn failure_of(test: &TestResult) -> Option<&Failure> {
    test.culprit()?.failure.as_ref()
}

/// Lower for what needs a look sooner.
pub(super) fn urgency(verdict: Option<Verdict>) -> u8 {
    match verdict {
        Some(Verdict::Failed) => 0,
        Some(Verdict::Error) => 1,
        Some(Verdict::Flaky) => 2,
        None => 3,
        Some(Verdict::Cancelled | Verdict::Skipped) => 4,
        Some(Verdict::Passed) => 5,
    }
}

/// Failed, then not judged, then flaky; within each, the cause with the most tests first.
pub(super) fn causes<'a>(tests: &[&'a TestResult]) -> Vec<Cause<'a>> {
    let (mut causes, mut places) = (Vec::new(), HashMap::new());
    for test in tests {
        if let Some(verdict @ (Verdict::Failed | Verdict::Error | Verdict::Flaky)) = test.verdict
            && let Some(example) = failure_of(test)
        {
            let place = *places.entry(format!("{verdict} {}", signature(example))).or_insert_with_key(|text| {
                let key = BlobId::of(text.as_bytes()).as_str()[..12].to_owned();
                causes.push(Cause { key, verdict, example, tests: Vec::new() });
                causes.len() - 1
            });
            causes[place].tests.push(*test);
        }
    }
    causes.sort_by_key(|cause| (urgency(Some(cause.verdict)), Reverse(cause.tests.len())));
    causes
}

/// The last few console errors and failed requests.
pub(super) fn latest_complaints(failure: &Failure) -> Vec<Row> {
    fn few<T>(all: &[T]) -> &[T] {
        &all[all.len().saturating_sub(3)..]
    }
    let mut rows = complaint_rows(few(&failure.console_errors), few(&failure.failed_requests));
    rows.dedup();
    rows
}

/// Without the list of what else was on the page.
pub(super) fn headline(message: &str) -> &str {
    message.split_once("; nearest").map_or(message, |(head, _)| head)
}

/// What is left of a failure without the parts that differ from test to test.
fn signature(failure: &Failure) -> String {
    static NETWORK: LazyLock<Regex> = LazyLock::new(|| Regex::new("net::ERR_[A-Z_]+").expect("it is valid"));
    // A site that cannot be reached is one cause, whichever page was asked for.
    if let Some(error) = NETWORK.find(&failure.message) {
        return error.as_str().to_owned();
    }
    match (&failure.expected, &failure.found) {
        // After the colon comes a list of matches.
        (Some(expected), Some(found)) => {
            normalised(&format!("{expected} {}", headline(found).split(": ").next().unwrap_or("")))
        }
        _ => normalised(&failure.message),
    }
}

/// With one mark for each number, time or id.
fn normalised(text: &str) -> String {
    const PATTERN: &str = concat!(
        r"(?i)[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}",
        r"|[a-z]*[0-9][a-z0-9]*([-.,:/][0-9][a-z0-9]*)*( ?[ap]m(?-u:\b))?",
    );
    static VARYING: LazyLock<Regex> = LazyLock::new(|| Regex::new(PATTERN).expect("it is valid"));
    fold_space(&VARYING.replace_all(text, "#"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn same(one: &str, other: &str) -> bool {
        signature(&Failure::new(one)) == signature(&Failure::new(other))
    }

    #[test]
    fn numbers_ids_and_times_make_no_new_cause() {
        assert!(same("order 7 costs $9.00", "order 1042 costs $1,250.50"));
        assert!(same("no cart 3f2a9c1e-aaaa-4bbb-8ccc-0123456789ab", "no cart deadbeef-0000-4abc-9def-ba9876543210"));
        assert!(same("expired 2026-01-02T03:04:05Z, at 9:15 am", "expired 2027-11-30T23:59:59.5Z, at 11:40 PM"));
        assert!(same("Go to /a: net::ERR_CONNECTION_REFUSED", "Go to /b: net::ERR_CONNECTION_REFUSED"));
    }

    #[test]
    fn other_words_make_another_cause() {
        assert!(!same(r#"Click "Pay": no match"#, r#"Click "Save": no match"#));
        assert!(!same("net::ERR_CONNECTION_REFUSED", "net::ERR_NAME_NOT_RESOLVED"));
    }
}
