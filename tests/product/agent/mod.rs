//! Open-ended steps, against a scripted model that is reached over HTTP.

mod limits;
mod pages;
mod prompts;
mod recordings;
mod restore;
pub mod script;
mod threads;
mod tools;
mod verdicts;
