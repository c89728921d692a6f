//! Evaluating checks, and reading texts from the page.

mod absence;
mod answer;
mod claims;
mod comparison;
pub(crate) mod explain;
mod extremes;
mod moment;
mod money;
mod quantity;
pub(crate) mod read;
mod subjects;
mod tables;
mod tally;
mod units;
pub(crate) mod verify;
