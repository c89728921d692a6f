//! `troupe serve`, and the commands that go through it.

mod batches;
mod client;
mod guard;
mod http;
mod operations;
mod threads;
mod uploads;

pub use http::{SERVE, Served};
