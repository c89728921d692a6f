//! The results as JUnit XML, in the dialect that Jenkins and GitLab read.

use std::collections::{HashMap, HashSet};
use std::io::{self, Write};
use std::time::Duration;

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestRerun, TestSuite};
use troupe_protocol::{AttemptResult, BatchResults, TestResult, Verdict};

use super::facts::{attempt_rows, caveat_rows, model_use, title, verdict_word};
use super::text::{Row, format_rows, printable};

pub fn write_junit(results: &BatchResults, out: &mut impl Write) -> io::Result<()> {
    let mut suites: Vec<TestSuite> = Vec::new();
    let mut positions: HashMap<(&str, &str), usize> = HashMap::new();
    let mut names = HashSet::new();
    for test in results.reported() {
        let classname = printable(&test.suite);
        let position = *positions.entry((&test.suite, &test.file)).or_insert_with(|| {
            suites.push(TestSuite::new(&classname));
            suites.len() - 1
        });
        // GitLab shows only one of the cases that share a class and a name.
        let (title, mut repeat) = (title(test), 1);
        let mut name = title.clone();
        while !names.insert((classname.clone(), name.clone())) {
            repeat += 1;
            name = format!("{title} ({repeat})");
        }
        let suite = &mut suites[position];
        suite.set_time(suite.time.unwrap_or_default() + Duration::from_millis(test.duration_ms));
        suite.add_test_case(case(test, &classname, &name));
    }
    let mut report = Report::new("troupe");
    report.set_time(suites.iter().filter_map(|suite| suite.time).sum());
    report.add_test_suites(suites).serialize(out).map_err(io::Error::other)
}

fn case(test: &TestResult, classname: &str, name: &str) -> TestCase {
    let mut case = TestCase::new(name, status(test));
    case.set_classname(classname).set_time(Duration::from_millis(test.duration_ms));
    case.extra.insert("file".into(), printable(&test.file).into());
    let mut rows: Vec<Row> = test.thread_id.iter().map(|thread| ("thread", thread.to_string())).collect();
    rows.extend(caveat_rows(test));
    rows.extend(model_use(test.usage).map(|usage| ("model", usage)));
    let output = body(&rows) + &test.culprit().and_then(attachment).unwrap_or_default();
    if !output.is_empty() {
        case.set_system_out(output);
    }
    case
}

fn status(test: &TestResult) -> TestCaseStatus {
    let (mut status, shown) = match test.verdict {
        Some(Verdict::Passed | Verdict::Flaky) => (TestCaseStatus::success(), None),
        Some(verdict @ (Verdict::Failed | Verdict::Error)) => {
            (TestCaseStatus::non_success(kind(verdict)), test.culprit())
        }
        Some(Verdict::Skipped | Verdict::Cancelled) => (TestCaseStatus::skipped(), test.culprit()),
        None => (TestCaseStatus::skipped(), None),
    };
    let verdict = verdict_word(test.verdict);
    status.set_message(shown.and_then(message).unwrap_or_else(|| verdict.clone()));
    if matches!(status, TestCaseStatus::NonSuccess { .. }) {
        status.set_type(verdict);
    }
    if let Some(attempt) = shown {
        status.set_description(body(&attempt_rows(attempt, "")));
    }
    // A pass after a restart is not flaky, and Jenkins would call it so if it had a `flakyError`.
    if test.verdict != Some(Verdict::Passed) {
        let others = test.attempts.iter().filter(|attempt| !shown.is_some_and(|shown| std::ptr::eq(shown, *attempt)));
        status.add_reruns(others.filter(|other| matches!(other.verdict, Verdict::Failed | Verdict::Error)).map(rerun));
    }
    status
}

fn rerun(attempt: &AttemptResult) -> TestRerun {
    let mut rerun = TestRerun::new(kind(attempt.verdict));
    rerun
        .set_type(attempt.verdict.to_string())
        .set_message(message(attempt).unwrap_or_else(|| attempt.verdict.to_string()))
        .set_time(Duration::from_millis(attempt.duration_ms))
        .set_stack_trace(body(&attempt_rows(attempt, "")));
    rerun
}

fn kind(verdict: Verdict) -> NonSuccessKind {
    if verdict == Verdict::Failed { NonSuccessKind::Failure } else { NonSuccessKind::Error }
}

fn message(attempt: &AttemptResult) -> Option<String> {
    Some(inert(&printable(&attempt.failure.as_ref()?.message))).filter(|message| !message.is_empty())
}

fn attachment(attempt: &AttemptResult) -> Option<String> {
    Some(format!("[[ATTACHMENT|{}]]\n", printable(attempt.failure.as_ref()?.screenshot.as_ref()?)))
}

fn body(rows: &[Row]) -> String {
    inert(&format_rows(rows, 0))
}

/// A page's text must not get the CI server to publish a file.
fn inert(text: &str) -> String {
    text.replace("[[ATTACHMENT|", "[[ ATTACHMENT|")
}
