//! A session's live pages: the handle that finding, input, checks and saving work through, and how they wait.

mod confinement;
mod emulation;
mod halt;
mod heartbeat;
mod options;
mod page;
mod page_script;
pub(crate) mod recall;
pub(crate) mod script;
pub(crate) mod site_data;
mod stand_in;
mod surroundings;
pub(crate) mod wait;
mod watcher;

pub(crate) use halt::{Halt, unless_stale};
pub(crate) use heartbeat::Heartbeat;
pub use options::{SessionOptions, TypingRule};
pub(crate) use page::{Deadline, Page};
pub(crate) use surroundings::Setting;
