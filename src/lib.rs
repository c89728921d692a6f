//! Troupe runs browser tests written in plain language.
//!
#![doc = include_str!("../docs/library.md")]

pub mod authoring;
pub mod demo;

pub use troupe_browser::{BrowserError, Browsers, HostPattern, LaunchOptions};
pub use troupe_orchestrator::supervisor::{Supervisor, SupervisorError, SupervisorOptions};
pub use troupe_orchestrator::{api, audit, batch, dashboard, report, suite};
pub use troupe_protocol::{self as protocol, Event, EventBody, Status, ThreadId, Verdict};
pub use troupe_store as store;
pub use troupe_worker::model::{self, CallStyle, Model, ModelOptions, ProviderModel};
pub use troupe_worker::tools::{Files, Terminal, Tool, ToolError};
pub use troupe_worker::{
    Agent, Condenser, Control, Conversation, ConversationError, CreateOptions, FirstFailure, Host, Interruption,
    Mailpit, NamedControl, PageView, RemoteWorkspace, RestoreOptions, Secrets, Skill, Vault, Workspace, WorkspaceError,
    WorkspaceServer, archive,
};
