//! `troupe record`: a person uses the app, and gets the steps of a test.

mod files;
mod session;
mod start;

pub use start::record;
