//! Writing a test on a live page: what `troupe try`, `troupe record` and `troupe mcp` share. There is no terminal here.

mod draft;
mod error;
mod handover;
mod kept;
mod live;
mod nearest;
mod outcome;
mod rules;
mod save;
mod script;
mod typed_secrets;
mod up_to_line;
mod uploads;

pub use draft::{Draft, DraftOptions};
pub use error::DraftError;
pub use handover::{Handover, Rehearsal};
pub use outcome::{PageAfter, StepOutcome, StepStatus, TakenBack, Undone};
pub use save::{DraftTest, SaveError, check_savable, forget_saved, free_name, save_test};
pub use typed_secrets::without_secrets;
pub use up_to_line::cut_at_line;
