//! Making a trace fit to store: without secrets, within its limits, and with each part stored once.
//! `conversation/tracer.rs` decides when.

mod addresses;
mod assets;
mod css;
mod media;
mod parts;
mod scrub;
mod snapshot;
mod steps;

pub(crate) use parts::Parts;
pub(crate) use snapshot::Snapshots;
pub(crate) use steps::StepLogs;
