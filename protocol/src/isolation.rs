//! How a batch's tests are kept apart.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A batch and a worker each have one, and the stricter holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Isolation {
    /// A test may get the wiped tab of one that passed before it.
    #[default]
    Tab,
    /// Every test gets a new browser context.
    Context,
}
