//! Batches, tests, threads and workers as web pages: served live, or saved as a report that opens from disk.

mod assets;
mod batch;
mod history;
mod kin;
mod lineage;
mod links;
mod motion;
mod overview;
mod parts;
mod review;
mod routes;
mod saved;
mod selection;
mod snapshot_frame;
#[cfg(test)]
mod tests;
mod thread;
mod timeline;
mod trace;

pub use routes::routes;
pub use saved::{ReportError, ReportFolder};
