//! The HTTP API: its server, which keeps nothing that is not in the store, and its client.

mod admission;
mod batches;
mod bodies;
mod call;
mod client;
mod feed;
mod fleet;
mod guard;
mod health;
pub mod limits;
mod metrics;
mod openapi;
mod operation;
mod options;
mod refusal;
mod rerun;
mod routes;
mod server;
mod sign_in;
mod stream;
mod submission;
mod threads;
mod token;

pub use bodies::{BatchProgress, ThreadProgress, WaitingFor};
pub use client::{Remote, RemoteError};
pub use options::{Options, StepOptions, Time};
pub use server::{Server, ServerError};
pub use token::Token;
