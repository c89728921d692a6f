//! The file of recordings that lies beside a suite and is meant to be committed with it, and the commands on it.

mod attach;
mod case;
mod choice;
mod entry;
mod file;
mod forget;
mod items;
mod replace;
mod write;

pub(super) use attach::attach_from;
pub use attach::{SETUP_KEY, TEARDOWN_KEY, attach_recordings, save_recordings};
pub use case::OpenStep;
pub use choice::{Choice, open_steps};
pub(super) use file::EXTENSION;
pub use file::recordings_path;
pub use forget::forget_recordings;
pub(super) use replace::{folder_of, lock_folder_of, replace_file};
pub(super) use write::{Source, Splice};
pub use write::{Written, write_recordings};
