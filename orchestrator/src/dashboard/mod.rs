//! Batches, tests, threads and workers as web pages: served live, or saved as a report that opens from disk.

mod assets;
mod batch;
mod causes;
mod history;
mod kin;
mod links;
mod overview;
mod parts;
mod routes;
mod saved;
mod selection;
#[cfg(test)]
mod tests;
mod thread;
mod timeline;

pub use routes::routes;
pub use saved::{ReportError, ReportFolder};
