//! How much of a trace is kept.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum TraceMode {
    /// Every step.
    On,
    /// Nothing.
    Off,
    /// The page at a failure, and every step of an attempt after the first.
    #[default]
    Retry,
}
