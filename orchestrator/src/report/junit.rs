//! The results as JUnit XML, in the dialect that Jenkins and GitLab read.

use std::collections::{HashMap, HashSet};
use std::io::{self, Write};
use std::time::Duration;

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestRerun, TestSuite};
use troupe_protocol::{AttemptResult, BatchResults, TestResult, Verdict};

use super::conditions::condition_rows;
use super::facts::{attempt_rows, caveat_rows, model_use, title, verdict_word};
use super::loose::loose_rows;
use super::repeated::repeated_rows;
use super::text::{Row, format_rows, printable};

#[derive(Clone, Copy, PartialEq)]
enum Form {
    /// With the attributes that GitLab and others have added.
    Extended,
    Strict,
}

pub fn write_junit(results: &BatchResults, out: &mut impl Write) -> io::Result<()> {
    report(results, Form::Extended).serialize(out).map_err(io::Error::other)
}

/// With only what `junit-10.xsd` allows, against which Jenkins' xUnit plugin validates. The file's name is on the
/// suite and not on each case, a rerun has no time, and skipped tests are counted by suite alone.
pub fn write_strict_junit(results: &BatchResults, out: &mut impl Write) -> io::Result<()> {
    let report = report(results, Form::Strict);
    let xml = report.to_string().map_err(io::Error::other)?;
    // quick-junit always writes this on the root, which comes before any text that is not ours.
    out.write_all(xml.replacen(&format!(r#" skipped="{}""#, report.skipped), "", 1).as_bytes())
}

fn report(results: &BatchResults, form: Form) -> Report {
    let mut suites: Vec<TestSuite> = Vec::new();
    let mut positions: HashMap<(&str, &str), usize> = HashMap::new();
    let mut names = HashSet::new();
    for test in results.reported() {
        let classname = printable(&test.suite);
        let position = *positions.entry((&test.suite, &test.file)).or_insert_with(|| {
            suites.push(suite(results, test, form));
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
        suite.add_test_case(case(test, &classname, &name, form));
    }
    let mut report = Report::new("troupe");
    report.set_time(suites.iter().filter_map(|suite| suite.time).sum());
    report.add_test_suites(suites);
    report
}

/// The suite that `test` belongs to, as yet without cases.
fn suite(results: &BatchResults, test: &TestResult, form: Form) -> TestSuite {
    let mut suite = TestSuite::new(printable(&test.suite));
    if form == Form::Strict {
        suite.extra.insert("file".into(), printable(&test.file).into());
    }
    // A setup or teardown that passed is no case, and may still have sent writes again or matched loosely.
    let hooks = results.hooks.iter().filter(|hook| (&hook.suite, &hook.file) == (&test.suite, &test.file));
    let told = |hook: &TestResult| {
        let rows = [repeated_rows(&hook.attempts), loose_rows(hook)].concat();
        (!rows.is_empty()).then(|| body(&[("in", title(hook))]) + &body(&rows))
    };
    let output: String = hooks.filter_map(told).collect();
    if !output.is_empty() {
        suite.set_system_out(output);
    }
    suite
}

fn case(test: &TestResult, classname: &str, name: &str, form: Form) -> TestCase {
    let mut case = TestCase::new(name, status(test, form));
    case.set_classname(classname).set_time(Duration::from_millis(test.duration_ms));
    if form == Form::Extended {
        case.extra.insert("file".into(), printable(&test.file).into());
    }
    let mut rows: Vec<Row> = test.thread_id.iter().map(|thread| ("thread", thread.to_string())).collect();
    rows.extend(caveat_rows(test));
    rows.extend(loose_rows(test));
    rows.extend(test.attempts.last().into_iter().flat_map(condition_rows));
    rows.extend(model_use(test.usage).map(|usage| ("model", usage)));
    let output = body(&rows) + &test.culprit().and_then(attachment).unwrap_or_default();
    if !output.is_empty() {
        case.set_system_out(output);
    }
    case
}

fn status(test: &TestResult, form: Form) -> TestCaseStatus {
    let (mut status, shown) = match test.verdict {
        Some(Verdict::Passed | Verdict::Flaky) => (TestCaseStatus::success(), None),
        // JUnit has no failure that leaves a build green.
        Some(Verdict::Failed | Verdict::Error) if !test.counts() => (TestCaseStatus::skipped(), test.culprit()),
        Some(verdict @ (Verdict::Failed | Verdict::Error)) => {
            (TestCaseStatus::non_success(kind(verdict)), test.culprit())
        }
        Some(Verdict::Skipped | Verdict::Cancelled) => (TestCaseStatus::skipped(), test.culprit()),
        None => (TestCaseStatus::skipped(), None),
    };
    let verdict = verdict_word(test.verdict);
    let cause = shown.and_then(message).unwrap_or_else(|| verdict.clone());
    status.set_message(match &test.quarantine {
        Some(reason) => format!("quarantined ({}), {verdict}: {cause}", inert(&printable(reason))),
        None => cause,
    });
    if matches!(status, TestCaseStatus::NonSuccess { .. }) {
        status.set_type(verdict);
    }
    if let Some(attempt) = shown {
        status.set_description(body(&attempt_rows(attempt, "")));
    }
    // A pass after a restart is not flaky, and Jenkins would call it so if it had a `flakyError`.
    if test.verdict != Some(Verdict::Passed) {
        let others = test.attempts.iter().filter(|attempt| !shown.is_some_and(|shown| std::ptr::eq(shown, *attempt)));
        let troubled = others.filter(|other| matches!(other.verdict, Verdict::Failed | Verdict::Error));
        status.add_reruns(troubled.map(|attempt| rerun(attempt, form)));
    }
    status
}

fn rerun(attempt: &AttemptResult, form: Form) -> TestRerun {
    let mut rerun = TestRerun::new(kind(attempt.verdict));
    rerun
        .set_type(attempt.verdict.to_string())
        .set_message(message(attempt).unwrap_or_else(|| attempt.verdict.to_string()))
        .set_stack_trace(body(&attempt_rows(attempt, "")));
    if form == Form::Extended {
        rerun.set_time(Duration::from_millis(attempt.duration_ms));
    }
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
