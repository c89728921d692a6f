//! The flags of `troupe mcp`, and the clients that `troupe init` can set up for it.

use clap::{Args, ValueEnum};

use super::commands::WorkerCount;
use super::flags::{AgentFlags, AppFlags, BatchFlags, HostFlags, Selection, StepFlags};

#[derive(Args, Clone)]
pub struct McpFlags {
    /// With no model, skip the tests that need one and run the others
    #[arg(long)]
    pub skip_missing: bool,
    #[command(flatten)]
    pub workers: WorkerCount,
    #[command(flatten)]
    pub app: AppFlags,
    #[command(flatten)]
    pub batch: BatchFlags,
    #[command(flatten)]
    pub steps: StepFlags,
    #[command(flatten)]
    pub host: HostFlags,
    #[command(flatten)]
    pub agent: AgentFlags,
    // The tests of a call that names none.
    #[command(flatten)]
    pub selection: Selection,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum McpClient {
    /// Claude Code, and others that read .mcp.json
    Claude,
    Cursor,
    /// Visual Studio Code
    Vscode,
}
