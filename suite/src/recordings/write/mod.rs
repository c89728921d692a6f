//! Writing recordings into a suite file as direct steps, in place of the open steps that they are for.
//!
//! Each format proposes edits, and none is trusted: an edit is made only if the edited file is read as expected.

mod apply;
mod gherkin;
mod markdown;
mod plan;
mod proof;
mod source;
mod tree;

pub use apply::{Written, write_recordings};
pub(crate) use source::{Source, Splice};
