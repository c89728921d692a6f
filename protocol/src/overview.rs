//! Batches and tests in brief, which can be listed without reading their specs and attempts.

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{BatchId, BatchSpec, BlobId, Role, Summary, TestId, ThreadId, Verdict};

/// What is known of a batch when it is submitted.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct BatchHead {
    pub batch_id: BatchId,
    /// Its first few suites.
    pub suites: Vec<String>,
    #[schemars(with = "String")]
    pub submitted_at: Timestamp,
    pub tests: usize,
    /// Its tests, setups and teardowns.
    pub units: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct BatchStatus {
    #[serde(flatten)]
    pub head: BatchHead,
    pub done: bool,
    pub cancelled: bool,
    /// The verdicts so far.
    pub summary: Summary,
    /// Setups and teardowns that failed or could not be judged, which `summary` leaves out.
    #[serde(default, skip_serializing_if = "crate::is_default")]
    pub broken_hooks: usize,
}

/// One verdict in a test's history.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct PastRun {
    pub batch_id: BatchId,
    pub thread_id: ThreadId,
    pub verdict: Verdict,
    /// Of its last attempt.
    pub duration_ms: u64,
    #[schemars(with = "String")]
    pub at: Timestamp,
}

/// Under which a test's history is kept from batch to batch. Repetitions such as `login#r2` share it.
pub fn history_key(suite: &str, test: &TestId) -> String {
    let original = test
        .as_str()
        .rsplit_once('#')
        .filter(|(id, nth)| !id.is_empty() && nth.starts_with('r') && nth[1..].parse::<u16>().is_ok());
    let test = original.map_or(test.as_str(), |(id, _)| id);
    BlobId::of(format!("{suite}\0{test}").as_bytes()).as_str()[..32].to_owned()
}

impl BatchHead {
    pub fn of(batch: &BatchSpec) -> Self {
        let mut suites: Vec<&String> = batch.units.iter().map(|unit| &unit.test.suite).collect();
        suites.dedup();
        Self {
            batch_id: batch.id.clone(),
            suites: suites.into_iter().take(5).cloned().collect(),
            submitted_at: batch.submitted_at,
            tests: batch.units.iter().filter(|unit| unit.role == Role::Test).count(),
            units: batch.units.len(),
        }
    }
}

impl BatchStatus {
    /// `count` gives the number of tests that have a verdict.
    pub fn new(head: BatchHead, finished_units: usize, cancelled: bool, count: impl Fn(Verdict) -> usize) -> Self {
        let summary = Summary::counted(head.tests, count);
        Self { done: finished_units >= head.units, cancelled, summary, head, broken_hooks: 0 }
    }

    pub fn with_broken_hooks(self, broken_hooks: usize) -> Self {
        Self { broken_hooks, ..self }
    }
}
