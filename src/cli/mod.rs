//! The command line: its commands and flags, where their values come from, and how a command goes wrong.

mod commands;
mod defaults;
mod excerpt;
mod fault;
mod flags;
mod mcp_flags;
mod record_flags;
mod settings_file;
mod try_flags;
mod values;

pub use commands::{AuditFlags, Cli, Command, LogFormat, RunFlags, ServeFlags, ThreadFlags, WorkerCount};
pub use defaults::parse;
pub use fault::Fault;
pub use flags::{
    AgentFlags, AppFlags, BatchFlags, BrowserFlags, Calls, HostFlags, IsolationFlag, RecordingsAction, ReportFlags,
    Selection, StepFlags, ToolName,
};
pub use mcp_flags::{McpClient, McpFlags};
pub use record_flags::RecordFlags;
pub use settings_file::{AppSettings, SETTINGS_FILE};
pub use try_flags::TryFlags;
