//! What happened during an action, in a form that decisions can rest on.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// An observation's `history` tells a person the same, but is capped and has secrets taken out of its words.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Fact {
    /// A tab has a new document.
    Loaded,
    DialogAccepted,
    DialogDismissed,
    /// The dialog was an `alert`.
    AlertShown,
    /// The action looked at a condition.
    ConditionHeld,
    ConditionDidNotHold,
    Downloaded,
    /// An audit's sabotage took effect: input did nothing, or a write was answered 500.
    Sabotaged,
    /// The action was the first in a tab that an earlier test had used.
    KeptTab,
    /// One that only a later release knows.
    #[serde(other)]
    Other,
}

pub type Facts = BTreeSet<Fact>;
