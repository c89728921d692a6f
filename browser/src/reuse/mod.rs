//! Handing a test's context and tab on to the next test, whose page then loads in a process that is already warm.
//! Nothing else is handed on: the next session makes its own state, gate and channel to the tab.

mod idle;
mod kept;
mod wipe;

pub(crate) use idle::IdleTabs;
pub(crate) use kept::{KeptTab, Lineage, TabKind};
pub use wipe::{Safeguards, Wipe};
