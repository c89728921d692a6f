//! Which of a batch's tests and causes a page shows, and in what order.

use std::collections::{BTreeSet, HashMap};

use serde::Deserialize;
use troupe_protocol::{BatchResults, PastRun, TestResult, Verdict, history_key};
use troupe_store::{HISTORY_LENGTH, StoreError};

use super::parts::{PENDING, audit_word, test_word};
use crate::batch::{Activity, Source};
use crate::report::causes::{Cause, causes, failure_of, urgency};

const TESTS_A_PAGE: usize = 100;
const CAUSES_A_VERDICT: usize = 25;
pub(super) const TESTS_A_CAUSE: usize = 6;

/// An empty part lets every test through.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Filter {
    pub verdict: String,
    pub q: String,
    pub cause: String,
    page: String,
}

/// The tests that a page shows.
pub(super) struct Selection<'a> {
    pub causes: Vec<Cause<'a>>,
    pub rows: Vec<&'a TestResult>,
    pub matching: usize,
    pub page: usize,
    pub pages: usize,
    pub causes_a_verdict: usize,
    pub activity: Activity,
}

pub(super) type Histories = HashMap<String, Vec<PastRun>>;

pub(super) fn key_of(test: &TestResult) -> String {
    history_key(&test.suite, &test.id)
}

/// In lower case.
pub(super) fn searched_text(test: &TestResult) -> String {
    let message = failure_of(test).map_or("", |failure| &failure.message);
    [&test.name, test.id.as_str(), &test.suite, &test.file, &test.tags.join(" "), message].join(" ").to_lowercase()
}

impl<'a> Selection<'a> {
    pub fn all(results: &'a BatchResults) -> Self {
        Self::of(results.reported().collect(), results, Activity::default())
    }

    fn of(mut rows: Vec<&'a TestResult>, results: &BatchResults, activity: Activity) -> Self {
        let is_waiting = |test: &TestResult| test_word(test, &activity) == PENDING;
        rows.sort_by_cached_key(|test| match audit_word(test) {
            Some("noticed") => (urgency(Some(Verdict::Passed)), false),
            Some(_) => (urgency(Some(Verdict::Failed)), false),
            None => (urgency(test.verdict), is_waiting(test)),
        });
        let unsabotaged: Vec<_> = rows.iter().copied().filter(|test| audit_word(test).is_none()).collect();
        let causes = causes(&unsabotaged, &results.hooks);
        Self { causes, matching: rows.len(), rows, page: 1, pages: 1, causes_a_verdict: usize::MAX, activity }
    }

    pub fn page(results: &'a BatchResults, filter: &Filter, activity: Activity) -> Self {
        let wanted = filter.q.to_lowercase();
        let has_words = |text: String| wanted.split_whitespace().all(|word| text.contains(word));
        let passes = |test: &&TestResult| {
            (filter.verdict.is_empty() || filter.verdict == test_word(test, &activity))
                && (wanted.is_empty() || has_words(searched_text(test)))
        };
        let passing = results.reported().filter(passes).collect();
        let Self { mut causes, mut rows, activity, .. } = Self::of(passing, results, activity);
        if !filter.cause.is_empty() {
            causes.retain(|cause| cause.key == filter.cause);
            rows = causes.iter().flat_map(|cause| cause.tests.iter().copied()).collect();
        }
        let (matching, pages) = (rows.len(), rows.len().div_ceil(TESTS_A_PAGE).max(1));
        let page = filter.page.parse().unwrap_or(1).clamp(1, pages);
        if page > 1 {
            causes.clear();
        }
        let rows = rows.into_iter().skip((page - 1) * TESTS_A_PAGE).take(TESTS_A_PAGE).collect();
        Self { causes, rows, matching, page, pages, causes_a_verdict: CAUSES_A_VERDICT, activity }
    }

    pub fn by_verdict(&self) -> impl Iterator<Item = &[Cause<'a>]> {
        self.causes.chunk_by(|one, other| (one.verdict, one.counts) == (other.verdict, other.counts))
    }

    pub async fn histories(&self, source: &dyn Source) -> Result<Histories, StoreError> {
        let shown = self.by_verdict().flat_map(|causes| causes.iter().take(self.causes_a_verdict));
        let tests = shown.flat_map(|cause| cause.tests.iter().take(TESTS_A_CAUSE)).chain(&self.rows);
        let keys: Vec<String> = tests.map(|test| key_of(test)).collect::<BTreeSet<_>>().into_iter().collect();
        let runs = source.history(&keys, HISTORY_LENGTH).await?;
        Ok(keys.into_iter().zip(runs).collect())
    }
}
