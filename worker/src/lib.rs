//! Troupe's worker: conversations, the agent and its tools.

mod actor;
mod address;
mod agent;
pub mod archive;
mod attempt;
mod control;
mod conversation;
pub mod detached;
mod host;
mod json;
pub mod model;
pub mod secrets;
#[cfg(test)]
mod seeded;
pub mod steps;
pub mod template;
pub mod tools;
mod vault;
pub mod workspace;

pub use actor::{Outcome, Worker};
pub use address::{AddressError, check_base_url, resolve_address};
pub use agent::{Agent, Condenser, Skill, SkillError, describe};
pub use attempt::cancel;
pub use control::{Control, Interruption};
pub use conversation::{Conversation, ConversationError, CreateOptions, FirstFailure, RestoreOptions};
pub use host::Host;
pub use secrets::{MissingSecret, Secrets};
pub use steps::parse_step;
pub use template::TemplateError;
pub use vault::{Vault, VaultError};
pub use workspace::{RemoteWorkspace, Workspace, WorkspaceError, WorkspaceServer};
