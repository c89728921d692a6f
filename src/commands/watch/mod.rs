//! `troupe run --watch`.

mod changes;
mod meaning;
mod rounds;

pub use rounds::watch;
