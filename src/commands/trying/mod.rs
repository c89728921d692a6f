//! `troupe try` and `troupe run --debug`: a prompt on a live page.

mod arguments;
mod completion;
mod display;
mod input;
mod piped;
mod request;
mod saving;
mod session;
mod show;
mod start;

pub use display::host_for_run;
pub use start::{debug, rehearsal, try_steps};
