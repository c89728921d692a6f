//! What keeps a conversation from being opened or going on.

use troupe_protocol::{LogError, ThreadId, WorkerId};
use troupe_store::StoreError;

use crate::{VaultError, WorkspaceError};

/// A step that fails is none of these: it is in the thread's status and events.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ConversationError {
    #[error("there is no thread {0} in this store")]
    NotFound(ThreadId),
    #[error("there is already a thread {0}: resume it, or choose another name")]
    Exists(ThreadId),
    #[error("thread {thread} is held by {holder}, which is alive")]
    Held { thread: ThreadId, holder: WorkerId },
    #[error("thread {0} takes no message until its test has finished")]
    AmidTest(ThreadId),
    #[error("thread {0} waits for a lock, or for its suite's setup or tests")]
    Blocked(ThreadId),
    #[error("thread {0} was stopped, which is final, and nothing was run: fork it, or send it a message")]
    Stopped(ThreadId),
    #[error("thread {thread} is held by {holder}, whose release of Troupe cannot pause it")]
    CannotPause { thread: ThreadId, holder: WorkerId },
    #[error("thread {thread} cannot be restored: {cause}")]
    Log { thread: ThreadId, cause: LogError },
    /// The agent differs from the thread's in a way that is not allowed.
    #[error("thread {thread} cannot be restored: {difference}")]
    Refused { thread: ThreadId, difference: String },
    #[error("{0}")]
    BadInput(String),
    #[error("there is no page to look at: {0}")]
    NoPage(String),
    #[error(transparent)]
    Vault(#[from] VaultError),
    #[error(transparent)]
    Workspace(#[from] WorkspaceError),
    #[error(transparent)]
    Store(#[from] StoreError),
}
