//! The tool that runs shell commands in the workspace.

#[cfg(test)]
mod tests;

use std::io;
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use serde_json::{Value, json};
use tokio::sync::OnceCell;

use super::process::{self, MAX_OUTPUT_BYTES, Output};
use super::{Tool, ToolError, sandbox};
use crate::Workspace;

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(60);
const TRIAL_TIMEOUT: Duration = Duration::from_secs(20);

/// Runs `sh -c` in the workspace, with nothing of the worker's environment but the folders of its `PATH` that lie under
/// `/usr`. In a remote workspace, it is the server that decides whether there is a sandbox.
#[derive(Clone, Debug)]
pub struct Terminal {
    sandbox: Option<Bubblewrap>,
    timeout: Duration,
}

#[derive(Clone, Debug)]
struct Bubblewrap {
    program: PathBuf,
    /// Where it is, once it has run a command.
    proven: Arc<OnceCell<PathBuf>>,
}

impl Terminal {
    /// Under bubblewrap, a command sees the workspace and the system's programs, and has no network. Where
    /// bubblewrap does not work, every command is refused.
    pub fn sandboxed() -> Self {
        Self::under("bwrap")
    }

    /// A command can do whatever the worker's user can.
    pub fn unsandboxed() -> Self {
        Self { sandbox: None, timeout: DEFAULT_TIMEOUT }
    }

    /// For each command; 60 seconds by default.
    #[must_use]
    pub fn timeout(self, timeout: Duration) -> Self {
        Self { timeout, ..self }
    }

    fn under(program: impl Into<PathBuf>) -> Self {
        Self { sandbox: Some(Bubblewrap { program: program.into(), proven: Arc::default() }), ..Self::unsandboxed() }
    }
}

impl Bubblewrap {
    /// Without a trial, bubblewrap's failure would look like the command's own.
    async fn prove(&self, workspace: &Path) -> Result<&PathBuf, ToolError> {
        let trial = async || {
            let program = which::which(&self.program).map_err(|_| "bwrap is not installed".to_owned())?;
            let ended = process::run(sandbox::confined(&program, "true", workspace), TRIAL_TIMEOUT).await;
            let ended = ended.map_err(|cause| format!("bwrap does not start: {cause}"))?;
            match ended.status {
                Some(status) if status.success() => Ok(program),
                _ => Err(format!("bwrap does not work: {:?}", text(ended.output).trim())),
            }
        };
        self.proven.get_or_try_init(trial).await.map_err(|cause| {
            ToolError::Fatal(format!(
                "the terminal has no sandbox ({cause}): install bubblewrap and allow user namespaces, \
                 or pass --no-sandbox to run the model's commands unconfined"
            ))
        })
    }
}

#[async_trait]
impl Tool for Terminal {
    fn name(&self) -> &str {
        "terminal"
    }

    fn description(&self) -> &str {
        "Run a shell command in the workspace and get its exit status and output. Each command has a new shell, \
         and what it leaves running is killed."
    }

    fn parameters(&self) -> Value {
        json!({
            "type": "object",
            "properties": {"command": {"type": "string", "description": "Given to sh -c."}},
            "required": ["command"],
        })
    }

    async fn run(&self, input: &Value, workspace: &Workspace) -> Result<String, ToolError> {
        let script = input["command"].as_str().filter(|script| !script.trim().is_empty());
        let script = script.ok_or_else(|| ToolError::ToModel("give \"command\" as a string".to_owned()))?;
        if let Some(remote) = workspace.as_remote() {
            return remote.run(script, self.timeout).await.map_err(|error| ToolError::Fatal(error.to_string()))?;
        }
        let root = workspace.root();
        let scratch;
        let command = match &self.sandbox {
            Some(bubblewrap) => sandbox::confined(bubblewrap.prove(root).await?, script, root),
            None => {
                scratch = Workspace::temporary().map_err(|error| ToolError::Fatal(error.to_string()))?;
                sandbox::bare(script, root, scratch.root())
            }
        };
        let ended = process::run(command, self.timeout).await.map_err(|cause| {
            let message = format!("cannot run the command: {cause}");
            match cause.kind() {
                io::ErrorKind::InvalidInput | io::ErrorKind::ArgumentListTooLong => ToolError::ToModel(message),
                _ => ToolError::Fatal(message),
            }
        })?;
        let output = text(ended.output);
        match ended.status.map(|status| (status.code(), status.signal())) {
            Some((Some(code), _)) => Ok(format!("Exit status {code}.\n{output}")),
            Some((None, signal)) => Ok(format!("Killed by signal {}.\n{output}", signal.unwrap_or_default())),
            None => Err(ToolError::ToModel(format!("Timed out after {:?} and was killed.\n{output}", self.timeout))),
        }
    }
}

fn text(output: Output) -> String {
    let text = String::from_utf8_lossy(&output.kept);
    if !output.is_cut {
        return text.into_owned();
    }
    // The cut may have gone through a secret, and half of one would not be recognised.
    let whole_lines = text.rsplit_once('\n').map_or(&*text, |(lines, _)| lines);
    format!("{whole_lines}\n[The output past {} MiB was dropped.]", MAX_OUTPUT_BYTES >> 20)
}
