//! A thread's trace: its page before and after each step, with the step's requests and console.
//!
//! ```text
//! step_ended or verdict -> TraceLink -> StepTrace -> PageSnapshot -> style sheets, pictures and fonts
//! ```
//!
//! Each arrow after the first is the id of a blob of the thread. [`traced_steps`] follows the first, and each blob is
//! read with [`StepTrace::unpack`], [`PageSnapshot::unpack`] or [`unpack_asset`]. Secrets are scrubbed from all of it.
//! It is still a stranger's text, and an imported thread may hold anything: whoever shows it must trust none of it.

mod link;
mod mode;
mod packing;
mod snapshot;
mod step;

pub use link::{TraceLink, traced_steps};
pub use mode::TraceMode;
pub use packing::{pack_asset, unpack_asset};
pub use snapshot::{ASSET_SCHEME, NodeState, PageSnapshot, TracedAsset, TracedDocument, TracedNode};
pub use step::{ConsoleLevel, ConsoleLine, NodePlace, StepTrace, TracedRequest};
