//! Telling which failures are the same failure, for the terminal and the dashboard alike.

use std::cmp::Reverse;
use std::collections::HashMap;

use troupe_protocol::{BlobId, Failure, Role, TestResult, Verdict};

use super::facts::complaint_rows;
use super::signature::{Signature, headline};
use super::text::Row;

/// Tests with one verdict for one reason.
pub(crate) struct Cause<'a> {
    /// The same from one look at a batch to the next.
    pub key: String,
    pub verdict: Verdict,
    /// Its tests are not quarantined.
    pub counts: bool,
    /// That of its first test.
    pub example: &'a Failure,
    /// A setup comes before the tests that it failed.
    pub tests: Vec<&'a TestResult>,
    pub signature: Signature,
}

impl Cause<'_> {
    /// One line that tells it from the batch's other causes.
    pub(crate) fn headline(&self) -> String {
        self.signature.of_the_site().unwrap_or_else(|| {
            let message = headline(&self.example.message);
            let symptoms = self.tests[0].culprit().and_then(|attempt| attempt.symptoms.as_ref());
            match symptoms.and_then(|symptoms| symptoms.alerts.first()).filter(|alert| !message.contains(*alert)) {
                Some(alert) => format!("{message}; the page says \"{alert}\""),
                None => message.to_owned(),
            }
        })
    }
}

pub(crate) fn failure_of(test: &TestResult) -> Option<&Failure> {
    test.culprit()?.failure.as_ref()
}

/// Lower for what needs a look sooner.
pub(crate) fn urgency(verdict: Option<Verdict>) -> u8 {
    match verdict {
        Some(Verdict::Failed) => 0,
        Some(Verdict::Error) => 1,
        Some(Verdict::Flaky) => 2,
        None => 3,
        Some(Verdict::Cancelled | Verdict::Skipped) => 4,
        Some(Verdict::Passed) => 5,
    }
}

/// Failed, then not judged, then flaky, then the same in quarantine; within each, the cause with the most tests first.
/// `hooks` are all the batch's setups and teardowns.
pub(crate) fn causes<'a>(tests: &[&'a TestResult], hooks: &[TestResult]) -> Vec<Cause<'a>> {
    let (mut causes, mut places) = (Vec::<Cause>::new(), HashMap::new());
    for test in tests.iter().copied() {
        if let Some(verdict @ (Verdict::Failed | Verdict::Error | Verdict::Flaky)) = test.verdict
            && let Some(example) = failure_of(test)
            && let Some(signature) = failed_setup(test, hooks).unwrap_or(test).culprit().and_then(Signature::of)
        {
            let counts = test.counts();
            let place = *places.entry((verdict, counts, signature.clone())).or_insert_with_key(|all| {
                let key = BlobId::of(format!("{all:?}").as_bytes()).as_str()[..12].to_owned();
                causes.push(Cause { key, verdict, counts, example, tests: Vec::new(), signature });
                causes.len() - 1
            });
            let cause = &mut causes[place];
            if test.role == Role::Setup && cause.example.step.is_none() {
                cause.example = example;
                cause.tests.insert(0, test);
            } else {
                cause.tests.push(test);
            }
        }
    }
    causes.sort_by_key(|cause| (!cause.counts, urgency(Some(cause.verdict)), Reverse(cause.tests.len())));
    causes
}

/// The setup whose verdict `test` was given, without taking a step of its own.
fn failed_setup<'a>(test: &TestResult, hooks: &'a [TestResult]) -> Option<&'a TestResult> {
    failure_of(test).filter(|failure| test.role == Role::Test && failure.step.is_none())?;
    let is_its_setup = |hook: &&TestResult| {
        hook.role == Role::Setup && (hook.verdict, &hook.suite, &hook.file) == (test.verdict, &test.suite, &test.file)
    };
    hooks.iter().find(is_its_setup)
}

/// The last few console errors and failed requests.
pub(crate) fn latest_complaints(failure: &Failure) -> Vec<Row> {
    fn few<T>(all: &[T]) -> &[T] {
        &all[all.len().saturating_sub(3)..]
    }
    let mut rows = complaint_rows(few(&failure.console_errors), few(&failure.failed_requests));
    rows.dedup();
    rows
}
