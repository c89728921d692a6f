//! What keeps a draft from being opened or going on.

use crate::ConversationError;
use crate::suite::Problem;

/// A step that fails or is refused is none of these: see [`StepOutcome`](super::StepOutcome).
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum DraftError {
    /// In a suite or a file of phrases.
    #[error("{}", .0.iter().map(Problem::to_string).collect::<Vec<_>>().join("; "))]
    Files(Vec<Problem>),
    #[error(transparent)]
    Conversation(#[from] ConversationError),
}
