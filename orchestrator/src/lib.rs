//! Troupe's supervisor, suite files, batches, reports, HTTP API and dashboard.

pub mod api;
pub mod batch;
pub mod dashboard;
pub mod report;
pub mod suite;
pub mod supervisor;
