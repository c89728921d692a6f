//! Troupe's worker: conversations, the agent and its tools.

mod actor;
mod agent;
pub mod archive;
mod attempt;
mod attendance;
mod batch_blobs;
mod conclusion;
mod conditions;
mod control;
mod conversation;
pub mod detached;
mod error;
mod host;
mod http;
mod journal;
mod json;
mod lease;
mod mail;
pub mod needs;
mod page_view;
mod pixels;
mod progress;
pub mod recorder;
mod requests;
mod simulations;
mod thread;
pub mod tools;
mod trace;
mod unique;
mod vault;
mod whole_secrets;
pub mod workspace;

pub use actor::{Outcome, Worker, WorkerStatus};
pub use agent::{Agent, Condenser, Skill, SkillError, describe};
pub use attendance::{Attendance, TakenStep};
pub use conclusion::cancel;
pub use control::{Control, Interruption};
pub use conversation::{Conversation, CreateOptions, FirstFailure, RestoreOptions};
pub use error::ConversationError;
pub use host::Host;
pub use mail::{Mailpit, MailpitError};
pub use page_view::{NamedControl, PageView};
pub use progress::failed_phrase;
pub use troupe_language::requests::request_problems;
pub use troupe_language::{
    AddressError, MissingSecret, Secrets, TemplateError, check_base_url, parse_step, phrases, resolve_address, secrets,
    steps, template,
};
pub use troupe_model as model;
pub use vault::{Vault, VaultError};
pub use workspace::{RemoteWorkspace, Workspace, WorkspaceError, WorkspaceServer};
