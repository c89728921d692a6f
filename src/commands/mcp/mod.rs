//! `troupe mcp`: tools with which a coding agent writes and runs tests.

mod calls;
mod confine;
mod drafting;
mod protocol;
mod reply;
mod server;
mod suite_tools;
mod wording;

pub use calls::GUIDE;
pub use server::serve;
