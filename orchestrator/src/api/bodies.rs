//! The bodies of answers, which the server writes, the client reads and the OpenAPI document describes.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use troupe_protocol::{
    AttemptResult, BatchId, BatchResults, BatchStatus, Event, Status, ThreadId, ThreadState, Verdict, WorkerId,
};
use troupe_store::LiveWorker;

use crate::batch::Activity;
use crate::suite::Problem;

#[derive(Serialize, Deserialize, JsonSchema)]
pub(super) struct Accepted {
    pub batch_id: BatchId,
    /// What the suites hold that will not run. The answer to a repeated request has none.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<Problem>,
}

/// No live worker can take a thread, or some of a batch's tests.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct WaitingFor {
    /// What a worker must have: tools by name, `model`, and `secret.NAME` for each secret that is missing.
    pub needs: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Batch {
    #[serde(flatten)]
    pub results: BatchResults,
    /// The batch whose failures it runs again.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rerun_of: Option<BatchId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub waiting_for: Option<WaitingFor>,
}

/// A batch's counts, without its tests.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct BatchProgress {
    #[serde(flatten)]
    pub status: BatchStatus,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub waiting_for: Option<WaitingFor>,
}

/// A batch's counts, and whether it can still finish.
#[derive(Serialize, Deserialize, JsonSchema)]
pub(super) struct CheckedProgress {
    #[serde(flatten)]
    pub progress: BatchProgress,
    #[serde(flatten)]
    pub activity: Activity,
    /// It is not done, and the store has lost the tests that were left.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub stranded: bool,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct BatchPage {
    /// The newest first.
    pub batches: Vec<BatchStatus>,
    /// The next page's `after`; null on the last page.
    pub next: Option<BatchId>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub(super) struct AttemptPage {
    /// In the order in which they ended.
    pub attempts: Vec<AttemptResult>,
    /// The next page's `from`; null where there is no more for now.
    pub next: Option<u64>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub(super) struct EventPage {
    /// As stored. One that is damaged is given as a string.
    #[schemars(with = "Vec<Event>")]
    pub events: Vec<Box<RawValue>>,
    /// The next page's `from`; null where there is no more for now.
    pub next: Option<u64>,
}

/// Why a thread that has steps left does not move.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct ThreadProgress {
    /// No worker takes it until it is resumed.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub paused: bool,
    /// It is queued, and no live worker can take it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub waiting_for: Option<WaitingFor>,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Thread {
    pub thread_id: ThreadId,
    pub holder: Option<WorkerId>,
    /// No later message changes it to `passed`, as one may `status` to `success`.
    pub verdict: Option<Verdict>,
    #[serde(flatten)]
    pub progress: ThreadProgress,
    /// Why the state is that of the log's beginning only.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unreadable: Option<String>,
    #[serde(flatten)]
    pub state: ThreadState,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct ThreadStatus {
    pub thread_id: ThreadId,
    pub status: Status,
    #[serde(flatten)]
    pub progress: ThreadProgress,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Workers {
    pub workers: Vec<Worker>,
}

/// A live process that runs tests.
#[derive(Serialize, JsonSchema)]
pub(super) struct Worker {
    id: WorkerId,
    /// Its tools by name, `model` if it has one, `secret.NAME` for each of its secrets, and `lists-secrets`.
    /// Then what the first release could not do, such as `strict` and `audit`.
    offers: Vec<String>,
    /// It takes no other batch's tests.
    only: Option<BatchId>,
    /// How many tests it can run at once.
    slots: usize,
    threads: Vec<ThreadId>,
    /// It finishes what it holds, and takes no more.
    draining: bool,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Draining {
    pub worker_id: WorkerId,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Health {
    pub status: &'static str,
}

impl From<LiveWorker> for Worker {
    fn from(LiveWorker { id, offers, only, slots, threads, draining, .. }: LiveWorker) -> Self {
        Self { id, offers, only, slots, threads, draining }
    }
}

/// A stored event as one line of JSON, whatever has happened to it.
pub(super) fn event_json(stored: &str) -> Box<RawValue> {
    let whole = Some(stored).filter(|text| text.starts_with('{')).map(|text| text.replace(['\n', '\r'], " "));
    whole
        .and_then(|text| RawValue::from_string(text).ok())
        .unwrap_or_else(|| serde_json::value::to_raw_value(stored).expect("any text is a JSON string"))
}
