//! The kinds of page that real apps have, each with steps that must pass and steps that must fail.

mod binaries;
mod claims;
pub mod clipboard;
mod files;
mod frames;
mod frameworks;
mod hangs;
mod inputs;
mod judgement;
mod large;
mod names;
mod rules;
mod scopes;
mod settings;
mod tables;
pub mod widgets;
mod windows;
