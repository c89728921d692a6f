//! Gherkin: feature files, read as Cucumber reads them, with a test for each scenario and each row of examples.
//!
//! The `gherkin` crate is not used: its time grows with the square of a file's lines, and it expands no outlines.

mod fragment;
mod keywords;
mod lines;
mod new_scenario;
mod parser;
mod placeholders;
mod scenario;
mod written;

pub(super) use fragment::{needs_parser, read_fragment};
pub(super) use new_scenario::new_scenario;
pub(super) use parser::read;
pub(super) use written::StepFinder;
