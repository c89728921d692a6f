//! The trait through which users give an agent tools of their own.

use async_trait::async_trait;
use serde_json::Value;

use crate::Workspace;

#[derive(Debug, thiserror::Error, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum ToolError {
    /// The model is told, and may try something else.
    #[error("{0}")]
    ToModel(String),
    /// The step ends as `error`.
    #[error("{0}")]
    Fatal(String),
}

#[async_trait]
pub trait Tool: Send + Sync {
    /// Letters, digits and `_`. A thread resumes only with the tools, by name, that it had.
    fn name(&self) -> &str;

    fn description(&self) -> &str;

    /// The JSON Schema of the object that [`Tool::run`] takes.
    fn parameters(&self) -> Value;

    /// Whether a call that was interrupted may be made again. Otherwise its outcome is unknown.
    fn is_repeatable(&self) -> bool {
        false
    }

    /// Secrets are taken out of the answer before it is shortened, stored or shown. The future may be dropped.
    async fn run(&self, input: &Value, workspace: &Workspace) -> Result<String, ToolError>;
}
