//! What is known of a session's pages: a pure fold of the browser's events, with no I/O and no clock of its own.

mod activity;
mod cached;
mod dialogs;
mod documents;
mod downloads;
mod effect;
mod footprint;
mod frames;
mod journal;
mod loads;
mod page_state;
mod requests;
mod tabs;
#[cfg(test)]
mod tests;

pub use activity::Activity;
pub(crate) use effect::PageEffect;
pub use footprint::Objection;
pub use journal::Happenings;
pub(crate) use page_state::PageState;
pub(crate) use tabs::Tab;
