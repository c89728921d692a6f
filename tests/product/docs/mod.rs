//! The manual's samples, run as they are printed. The Rust one is the library's doc test.

mod commands;
mod guides;
mod reader;
mod recordings;
pub mod samples;
mod steps;
mod suites;
mod walkthrough;
