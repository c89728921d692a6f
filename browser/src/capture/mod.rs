//! Copies of the page: snapshots, outlines, screenshots and the saved state that a new session is restored from.

mod controls;
mod copy;
mod outline;
mod picture;
mod reaction;
mod saving;
mod screenshot;
mod snapshot;

pub(crate) use controls::name_controls;
pub use controls::{MOST_NAMED_CONTROLS, PageControl, PageControls};
pub use copy::PageCopy;
pub(crate) use copy::{copy_page, options_for_copy, show_copy};
pub use outline::Described;
pub(crate) use outline::Outliner;
pub use picture::Picture;
pub(crate) use picture::picture;
pub(crate) use reaction::{passing_messages, shows_reaction};
pub(crate) use saving::Saver;
pub use saving::{Restored, SavedState};
pub(crate) use screenshot::{IsSecret, screenshot};
pub use snapshot::Snapshot;
pub(crate) use snapshot::snapshot;
