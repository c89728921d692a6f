//! A thread in the hands of its holder: the agent's decisions carried out, and logged as they are.
//!
//! `Conversation` is a front over the `Driver`, which owns the `Files` and the `PageSlot`. The rest are functions over
//! those, and rules that need no browser: `allowance`, `effect`, `empty_text`, `evidence`, `rebuild_plan`, `repeats`
//! and `stale_downloads`.

mod allowance;
mod before;
mod changes;
mod check;
mod checkpoint;
mod condition;
mod differences;
mod download_content;
mod downloads;
mod drive;
mod effect;
mod email;
mod empty_text;
mod evidence;
mod files;
mod finish;
mod fork_advice;
mod gate;
mod halt;
mod handle;
mod holder;
mod inherit;
mod link;
mod live;
mod looks;
mod lost_context;
mod once_mocked;
mod opening;
mod page;
mod page_slot;
mod page_text;
mod pausing;
mod perform;
mod prepare;
mod rebuild;
mod rebuild_plan;
mod repeats;
mod request_checks;
mod request_count;
mod requests;
mod simulate;
mod stale_downloads;
mod surroundings;
mod switch_user;
mod think;
mod tracer;

pub(crate) use handle::check_message;
pub use handle::{Conversation, FirstFailure};
pub use opening::{CreateOptions, RestoreOptions};
