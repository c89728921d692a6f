//! Open-ended steps, against a scripted model that is reached over HTTP.

mod limits;
mod pages;
mod prompts;
mod providers;
mod recordings;
mod replay;
mod restore;
pub mod script;
mod sight;
mod threads;
mod tools;
mod verdicts;
