//! From what a person did in a browser to the steps of a test. It needs no browser, and does no I/O.

mod passwords;
mod phrasing;
mod proposals;
#[cfg(test)]
mod tests;
mod transcript;
mod written;

pub use phrasing::Phrasing;
pub use transcript::{Line, Transcript, Unrecorded};
