//! Watching a person use a browser. `page/record/` hears their input and names its targets.

mod gesture;
mod observer;
mod tabs;
mod watch;

pub use gesture::{Candidate, CandidateKind, Deed, Gesture, Observed, PageWords};
pub use watch::PersonWatch;
