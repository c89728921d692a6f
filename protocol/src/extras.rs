//! What a batch is submitted with besides its spec, whose types are released and can gain no field.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::{BatchId, BlobId, Isolation, Phrases, Sabotage, TraceMode, is_default};

/// They are stored as a blob of their batch, unless all have their default.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct BatchExtras {
    /// A loose match fails its step.
    #[serde(skip_serializing_if = "is_default")]
    pub strict: bool,
    /// How long a page may take to arrive, where that is not the usual.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub navigation_timeout_ms: Option<u64>,
    /// The batch is part of an audit, so its attempts log what their pages show.
    #[serde(skip_serializing_if = "is_default")]
    pub audited: bool,
    /// By the position of their unit.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub sabotages: BTreeMap<u32, Sabotage>,
    /// What its steps are read with. Workers get only the readings.
    #[serde(skip_serializing_if = "is_default")]
    pub phrases: Phrases,
    /// The batch whose failures it runs again.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rerun_of: Option<BatchId>,
    /// Tests that need a model are skipped.
    #[serde(skip_serializing_if = "is_default")]
    pub skips_missing: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub trace: TraceMode,
    #[serde(skip_serializing_if = "is_default")]
    pub isolation: Isolation,
    /// Variables for all its suites, on their way to a server. Workers find them in each unit's settings.
    #[serde(skip)]
    pub vars: BTreeMap<String, String>,
}

/// One thread's share of its batch's extras. It is in the thread's log, so every holder goes by the same.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct ThreadExtras {
    #[serde(skip_serializing_if = "is_default")]
    pub strict: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub navigation_timeout_ms: Option<u64>,
    #[serde(skip_serializing_if = "is_default")]
    pub audited: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sabotage: Option<Sabotage>,
    #[serde(skip_serializing_if = "is_default")]
    pub trace: TraceMode,
    #[serde(skip_serializing_if = "is_default")]
    pub isolation: Isolation,
}

impl BatchExtras {
    /// Unlike most blobs, this one is named by its place.
    pub fn blob_id(batch: &BatchId) -> BlobId {
        BlobId::of(format!("extras of {batch}").as_bytes())
    }

    pub fn with_strict(self, strict: bool) -> Self {
        Self { strict, ..self }
    }

    /// None leaves it as it is.
    pub fn with_trace(self, mode: Option<TraceMode>) -> Self {
        Self { trace: mode.unwrap_or(self.trace), ..self }
    }

    /// None leaves it as it is.
    pub fn with_navigation_timeout(self, limit: Option<Duration>) -> Self {
        let given = limit.map(|limit| limit.as_millis() as u64);
        Self { navigation_timeout_ms: given.or(self.navigation_timeout_ms), ..self }
    }

    /// None leaves it as it is.
    pub fn with_isolation(self, isolation: Option<Isolation>) -> Self {
        Self { isolation: isolation.unwrap_or(self.isolation), ..self }
    }

    /// For the attempts at the unit at `position`.
    pub fn of_unit(&self, position: u32) -> ThreadExtras {
        ThreadExtras {
            strict: self.strict,
            navigation_timeout_ms: self.navigation_timeout_ms,
            audited: self.audited,
            sabotage: self.sabotages.get(&position).cloned(),
            trace: self.trace,
            isolation: self.isolation,
        }
    }
}

impl ThreadExtras {
    /// None leaves it as it is.
    pub fn with_trace(self, mode: Option<TraceMode>) -> Self {
        Self { trace: mode.unwrap_or(self.trace), ..self }
    }

    /// None leaves it as it is.
    pub fn with_navigation_timeout(self, limit: Option<Duration>) -> Self {
        let given = limit.map(|limit| limit.as_millis() as u64);
        Self { navigation_timeout_ms: given.or(self.navigation_timeout_ms), ..self }
    }

    pub fn with_strict(self, strict: bool) -> Self {
        Self { strict, ..self }
    }
}
