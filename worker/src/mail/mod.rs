//! Email: the Mailpit that has it, which message a step means, and the page that shows one.

mod choice;
mod document;
mod mailpit;

pub(crate) use choice::Inbox;
pub use mailpit::{Mailpit, MailpitError};
