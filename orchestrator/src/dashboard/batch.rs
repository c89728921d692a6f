//! A batch's page: what broke, by cause, and then every test.

use std::collections::HashMap;

use askama::Template;
use troupe_protocol::{BatchHead, BatchResults, BatchSpec, Failure, Repetition, Role, TestResult, Verdict};

use super::history::Strip;
use super::lineage::Lineage;
use super::links::{Links, encoded};
use super::parts::{Moment, Share, audit_word, millis, progress, shares_of_results, test_word};
use super::review::{Review, reviews};
use super::selection::{Filter, Histories, Selection, TESTS_A_CAUSE, key_of, searched_text};
use crate::batch::Activity;
use crate::report::causes::{Cause, failure_of, latest_complaints};
use crate::report::facts::{caveat_rows, model_use, name, repeats};
use crate::report::loose::{LooseWording, loose_wordings};
use crate::report::phrase::phrase_row;
use crate::report::signature::headline;
use crate::report::text::{Row, counted, those_counted};
use crate::report::{Exit, exit_code};

/// Of the tests whose restarts sent writes again, so many are named at the top of the page.
const MOST_RESTARTED: usize = 10;
/// Each attempt's page has all of its own.
const MOST_LOOSE_WORDINGS: usize = 200;

struct TestRow<'a> {
    test: &'a TestResult,
    name: String,
    word: String,
    link: Option<String>,
    /// The line of the step that went wrong, or else of the test.
    line: u32,
    reason: &'a str,
    duration: String,
    model: Option<String>,
    caveats: Vec<Row>,
    strip: Strip,
}

struct CauseView<'a> {
    key: String,
    example: &'a Failure,
    headline: String,
    count: usize,
    /// One of the tests that it lists was not broken in the run before.
    is_new: bool,
    /// Where the example went wrong in a phrase.
    phrase: Vec<Row>,
    complaints: Vec<Row>,
    screenshot: Option<String>,
    tests: Vec<TestRow<'a>>,
    /// What a saved report filters by.
    searched: String,
}

struct Section<'a> {
    verdict: Verdict,
    heading: &'static str,
    tally: String,
    causes: Vec<CauseView<'a>>,
    left_out: usize,
}

#[derive(Template)]
#[template(path = "batch.html")]
pub(super) struct BatchPage<'a> {
    links: Links<'a>,
    results: &'a BatchResults,
    filter: &'a Filter,
    selection: &'a Selection<'a>,
    name: String,
    at: Moment,
    shares: Vec<Share>,
    facts: Vec<String>,
    /// The tests, setups and teardowns whose restarts sent writes again. They may have passed, and so be listed last.
    restarted: Vec<&'a TestResult>,
    loose: Vec<LooseWording<'a>>,
    reviews: Vec<Review>,
    sections: Vec<Section<'a>>,
    rows: Vec<TestRow<'a>>,
    /// The key of each test's cause, by the test's address, since ids repeat from suite to suite.
    cause_keys: HashMap<*const TestResult, &'a str>,
    pub lineage: Lineage,
    pub cancelled: bool,
    /// See [`crate::batch::unserved`].
    pub unserved: Option<Vec<String>>,
    /// Why a saved report lacks some of its attempts.
    pub gap: Option<String>,
}

/// Of the whole batch, whatever the filter.
fn facts(results: &BatchResults) -> Vec<String> {
    let tests = || results.tests.iter().chain(&results.hooks);
    let attempts = || tests().flat_map(|test| &test.attempts);
    let by_the_model = [
        (attempts().map(|attempt| attempt.repairs.len()).sum(), "repair", "repairs"),
        (
            attempts().map(|attempt| attempt.judged_by_the_model.len()).sum(),
            "step judged by the model",
            "steps judged by the model",
        ),
    ];
    let mut facts = vec![format!("{} of test time", millis(attempts().map(|attempt| attempt.duration_ms).sum()))];
    facts.extend(those_counted(&[(results.quarantined.total, "quarantined test", "quarantined tests")]));
    facts.extend(repeats(tests()));
    facts.extend(those_counted(&by_the_model));
    facts.push(model_use(results.usage).map_or_else(|| "no model calls".to_owned(), |usage| format!("model: {usage}")));
    facts
}

fn tally(causes: &[Cause]) -> String {
    let count = |role| causes.iter().flat_map(|cause| &cause.tests).filter(|test| test.role == role).count();
    let counts = [
        (count(Role::Test), "test", "tests"),
        (count(Role::Setup), "setup", "setups"),
        (count(Role::Teardown), "teardown", "teardowns"),
        (causes.len(), "cause", "causes"),
    ];
    those_counted(&counts).join(", ")
}

impl<'a> TestRow<'a> {
    fn new(test: &'a TestResult, batch: &BatchSpec, histories: &Histories, activity: &Activity, links: Links) -> Self {
        let (key, failure) = (key_of(test), failure_of(test));
        let thread = test.culprit().map(|attempt| &attempt.thread_id).or(test.thread_id.as_ref());
        let strip = |runs: &Vec<_>| Strip::new(runs, batch, test.thread_id.as_ref(), links.history(&key));
        Self {
            test,
            name: name(test),
            word: test_word(test, activity),
            link: thread.and_then(|thread| links.thread(thread)),
            line: failure.and_then(|failure| failure.line).unwrap_or(test.line),
            reason: failure.map_or("", |failure| headline(&failure.message)),
            duration: if test.attempts.is_empty() { String::new() } else { millis(test.duration_ms) },
            model: model_use(test.usage),
            caveats: caveat_rows(test),
            strip: histories.get(&key).map(strip).unwrap_or_default(),
        }
    }

    fn searched(&self) -> String {
        searched_text(self.test)
    }
}

impl<'a> BatchPage<'a> {
    pub fn new(
        links: Links<'a>,
        batch: &BatchSpec,
        results: &'a BatchResults,
        filter: &'a Filter,
        selection: &'a Selection<'a>,
        histories: &Histories,
    ) -> Self {
        let row = |test: &&'a TestResult| TestRow::new(test, batch, histories, &selection.activity, links);
        let view = |cause: &Cause<'a>| {
            let example = cause.example;
            let picture = cause.tests[0].culprit().zip(example.screenshot_blob.as_ref());
            let searched = cause.tests.iter().filter(|_| !links.served()).map(|test| searched_text(test));
            let tests: Vec<TestRow> = cause.tests.iter().take(TESTS_A_CAUSE).map(row).collect();
            CauseView {
                key: cause.key.clone(),
                example,
                headline: cause.headline(),
                count: cause.tests.len(),
                is_new: tests.iter().any(|test| test.strip.newly_broken),
                phrase: cause
                    .tests
                    .first()
                    .and_then(|test| test.culprit()?.failed_phrase.as_ref())
                    .map(phrase_row)
                    .into_iter()
                    .chain(cause.tests[0].culprit().and_then(|attempt| Some(("user", attempt.failed_user.clone()?))))
                    .collect(),
                complaints: latest_complaints(example),
                screenshot: picture.and_then(|(attempt, blob)| links.screenshot(&attempt.thread_id, blob)),
                tests,
                searched: searched.collect::<Vec<_>>().join(" "),
            }
        };
        let section = |causes: &[Cause<'a>]| Section {
            verdict: causes[0].verdict,
            heading: match (causes[0].verdict, causes[0].counts) {
                (Verdict::Failed, true) => "Failed",
                (Verdict::Flaky, true) => "Passed only on a retry",
                (_, true) => "Could not be judged",
                (Verdict::Failed, false) => "Quarantined: failed",
                (Verdict::Flaky, false) => "Quarantined: passed only on a retry",
                (_, false) => "Quarantined: could not be judged",
            },
            tally: tally(causes),
            causes: causes.iter().take(selection.causes_a_verdict).map(view).collect(),
            left_out: causes.len().saturating_sub(selection.causes_a_verdict),
        };
        let keys_of = |cause: &'a Cause<'a>| cause.tests.iter().map(|test| (std::ptr::from_ref(*test), &*cause.key));
        let has_restarted =
            |test: &&TestResult| test.repeated_writes.iter().any(|write| write.by == Repetition::Restart);
        Self {
            links,
            results,
            filter,
            selection,
            name: BatchHead::of(batch).suites.join(", "),
            at: batch.submitted_at.into(),
            shares: shares_of_results(results, &selection.activity),
            facts: facts(results),
            restarted: results.tests.iter().chain(&results.hooks).filter(has_restarted).collect(),
            loose: loose_wordings(results),
            reviews: reviews(results, links),
            sections: selection.by_verdict().map(section).collect(),
            rows: selection.rows.iter().map(row).collect(),
            cause_keys: selection.causes.iter().flat_map(keys_of).collect(),
            lineage: Lineage::default(),
            cancelled: false,
            unserved: None,
            gap: None,
        }
    }

    fn state(&self) -> &'static str {
        if self.links.served() || self.results.done {
            progress(self.results.done, self.cancelled, self.unserved.is_some(), &self.selection.activity)
        } else {
            "unfinished"
        }
    }

    /// What the exit code of `troupe wait` says, once there is one.
    fn outcome(&self) -> Option<(&'static str, &'static str)> {
        let is_meant_to_fail =
            self.lineage.is_sabotaged || self.results.tests.iter().any(|test| audit_word(test).is_some());
        (self.results.done && !is_meant_to_fail).then(|| match exit_code(self.results, false) {
            Exit::Passed => ("passed", "passed"),
            Exit::Failed => ("failed", "failed"),
            _ => ("error", "not judged"),
        })
    }

    /// The name of each, and the link to its last attempt.
    fn first_restarted(&self) -> Vec<(String, Option<String>)> {
        let link = |test: &TestResult| self.links.thread(test.thread_id.as_ref()?);
        self.restarted.iter().take(MOST_RESTARTED).map(|test| (name(test), link(test))).collect()
    }

    fn loose_heading(&self) -> String {
        counted(self.loose.len(), "loose match", "loose matches")
    }

    fn first_loose(&self) -> Vec<Row> {
        self.loose.iter().take(MOST_LOOSE_WORDINGS).map(|wording| ("loose", wording.line())).collect()
    }

    fn cause_key(&self, row: &TestRow) -> &str {
        self.cause_keys.get(&std::ptr::from_ref(row.test)).copied().unwrap_or_default()
    }

    fn with_verdict(&self, verdict: &str) -> String {
        format!("?verdict={verdict}&q={}", encoded(&self.filter.q))
    }

    fn at_page(&self, page: usize) -> String {
        let Filter { verdict, cause, .. } = self.filter;
        format!("{}&cause={}&page={page}#tests", self.with_verdict(&encoded(verdict)), encoded(cause))
    }
}
