//! Which of a batch's tests and causes a page shows, and in what order.

use std::collections::{BTreeSet, HashMap};

use serde::Deserialize;
use troupe_protocol::{BatchResults, PastRun, TestResult, history_key};
use troupe_store::{HISTORY_LENGTH, StoreError};

use super::causes::{Cause, causes, failure_of, urgency};
use super::parts::word;
use crate::batch::Source;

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
        Self::of(results.reported().collect())
    }

    fn of(mut rows: Vec<&'a TestResult>) -> Self {
        rows.sort_by_key(|test| urgency(test.verdict));
        Self { causes: causes(&rows), matching: rows.len(), rows, page: 1, pages: 1, causes_a_verdict: usize::MAX }
    }

    pub fn page(results: &'a BatchResults, filter: &Filter) -> Self {
        let wanted = filter.q.to_lowercase();
        let has_words = |text: String| wanted.split_whitespace().all(|word| text.contains(word));
        let passes = |test: &&TestResult| {
            (filter.verdict.is_empty() || filter.verdict == word(test.verdict))
                && (wanted.is_empty() || has_words(searched_text(test)))
        };
        let Self { mut causes, mut rows, .. } = Self::of(results.reported().filter(passes).collect());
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
        Self { causes, rows, matching, page, pages, causes_a_verdict: CAUSES_A_VERDICT }
    }

    pub fn by_verdict(&self) -> impl Iterator<Item = &[Cause<'a>]> {
        self.causes.chunk_by(|one, other| one.verdict == other.verdict)
    }

    pub async fn histories(&self, source: &dyn Source) -> Result<Histories, StoreError> {
        let shown = self.by_verdict().flat_map(|causes| causes.iter().take(self.causes_a_verdict));
        let tests = shown.flat_map(|cause| cause.tests.iter().take(TESTS_A_CAUSE)).chain(&self.rows);
        let keys: Vec<String> = tests.map(|test| key_of(test)).collect::<BTreeSet<_>>().into_iter().collect();
        let runs = source.history(&keys, HISTORY_LENGTH).await?;
        Ok(keys.into_iter().zip(runs).collect())
    }
}
