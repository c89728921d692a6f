//! Reports for people and for CI. All are drawn from the same results, and none keeps counts of its own.

mod audit;
pub(crate) mod causes;
mod conditions;
mod exit;
pub(crate) mod facts;
mod github;
mod json;
mod junit;
pub(crate) mod loose;
pub(crate) mod mocks;
mod outage;
pub(crate) mod phrase;
mod progress;
#[cfg(test)]
mod quarantine_tests;
pub(crate) mod repeated;
pub(crate) mod signature;
mod slack;
mod summary;
#[cfg(test)]
mod tests;
pub(crate) mod text;
pub(crate) mod thread;

pub use audit::{audit_exit_code, write_audit_json, write_audit_summary};
pub use exit::{Exit, exit_code};
pub use github::write_annotations;
pub use json::write_json;
pub use junit::{write_junit, write_strict_junit};
pub use progress::Progress;
pub use slack::slack_message;
pub use summary::write_summary;
pub use text::printable;
pub use thread::{write_thread, write_thread_as_read};
