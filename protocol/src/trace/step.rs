//! What is kept of one step.

use serde::{Deserialize, Serialize};

use super::packing::{pack, unpack};
use crate::{BlobId, FormatError, Timestamp, is_default};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct StepTrace {
    /// A [`crate::PageSnapshot`]. None where there was no page yet, or only a failure is traced.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub before: Option<BlobId>,
    /// A [`crate::PageSnapshot`]. Of a step that went wrong, it is the page at the failure.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub after: Option<BlobId>,
    /// In `before`, the element that the step acted on or checked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target: Option<NodePlace>,
    /// In `after`, the element that a failed step was about, if there was one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target_after: Option<NodePlace>,
    /// Those that began during the step, in that order.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub requests: Vec<TracedRequest>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub console: Vec<ConsoleLine>,
    /// What is missing and why, in sentences for a person.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub left_out: Vec<String>,
}

impl StepTrace {
    pub fn pack(&self) -> Vec<u8> {
        pack(self)
    }

    pub fn unpack(blob: &[u8]) -> Result<Self, FormatError> {
        unpack(blob)
    }
}

/// Stands for `snapshot.documents[document].nodes[node]`. It is kept outside the snapshot, which steps can then share.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct NodePlace {
    pub document: usize,
    pub node: usize,
}

impl NodePlace {
    pub fn new(document: usize, node: usize) -> Self {
        Self { document, node }
    }
}

/// Without headers or bodies. Each hop of a redirect is one. With no `status` and no `failure`, it had no answer yet.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct TracedRequest {
    /// When it began.
    pub at: Timestamp,
    pub method: String,
    pub url: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status: Option<u16>,
    /// Why it got no answer, or only a part of one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub failure: Option<String>,
    /// None while it had not ended.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub duration_ms: Option<u64>,
    /// It may have changed the site.
    #[serde(skip_serializing_if = "is_default")]
    pub write: bool,
    /// A mock answered it in place of the site.
    #[serde(skip_serializing_if = "is_default")]
    pub mocked: bool,
    /// A `Send` step sent it, and not the page.
    #[serde(skip_serializing_if = "is_default")]
    pub sent_by_step: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct ConsoleLine {
    pub at: Timestamp,
    pub level: ConsoleLevel,
    pub text: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ConsoleLevel {
    Debug,
    Info,
    Warning,
    /// Also an exception that nothing caught.
    Error,
    #[default]
    #[serde(other)]
    Log,
}
