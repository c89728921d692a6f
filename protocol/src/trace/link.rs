//! How a log names its trace.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{BlobId, Record};

/// It stands in a `step_ended` or a `verdict`. One at a failure may also name the steps before it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct TraceLink {
    /// The position of a step's `message`, which is [`crate::Step::seq`], and its [`crate::StepTrace`].
    pub steps: Vec<(u64, BlobId)>,
    /// The snapshots and assets that those name, less the ones that this holder has already listed.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub parts: Vec<BlobId>,
    /// The size of all these blobs, which counts against the thread's limit.
    pub bytes: u64,
}

impl TraceLink {
    pub fn blobs(&self) -> impl Iterator<Item = &BlobId> {
        self.steps.iter().map(|(_, blob)| blob).chain(&self.parts)
    }
}

/// The blob of each step that has a [`crate::StepTrace`], by [`crate::Step::seq`]. A step is stored again when one of its
/// requests ends late, and the latest counts.
pub fn traced_steps(log: &[Record]) -> BTreeMap<u64, BlobId> {
    log.iter().filter_map(|record| record.details.trace.as_ref()).flat_map(|link| link.steps.clone()).collect()
}
