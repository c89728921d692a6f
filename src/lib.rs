//! Troupe runs browser tests written in plain language. Each test, and each [`Conversation`], is a thread: a log of
//! events from which any process can take it up again.
//!
//! ```no_run
//! use troupe::{Agent, Conversation, CreateOptions, Host, Status, Workspace};
//!
//! # async fn example() -> Result<(), Box<dyn std::error::Error>> {
//! let host = Host::open("sqlite:troupe.db").await?;
//! let options = CreateOptions::default().base_url("http://127.0.0.1:3000");
//! let mut conversation = Conversation::create(&host, Agent::new(), Workspace::temporary()?, options).await?;
//! conversation.send_message("Go to /products").await?;
//! conversation.send_message(r#"Verify "Copper kettle" is visible"#).await?;
//! assert_eq!(conversation.run().await?, Status::Success);
//! conversation.close().await?;
//! # Ok(()) }
//! ```

pub mod demo;

pub use troupe_browser::{BrowserError, Browsers, HostPattern, LaunchOptions};
pub use troupe_orchestrator::supervisor::{Supervisor, SupervisorError, SupervisorOptions};
pub use troupe_orchestrator::{api, batch, dashboard, report, suite};
pub use troupe_protocol::{self as protocol, Event, EventBody, Status, ThreadId, Verdict};
pub use troupe_store as store;
pub use troupe_worker::model::{self, CallStyle, Model, ModelOptions, ProviderModel};
pub use troupe_worker::tools::{Files, Terminal, Tool, ToolError};
pub use troupe_worker::{
    Agent, Condenser, Control, Conversation, ConversationError, CreateOptions, FirstFailure, Host, Interruption,
    RemoteWorkspace, RestoreOptions, Secrets, Skill, Vault, Workspace, WorkspaceError, WorkspaceServer, archive,
};
