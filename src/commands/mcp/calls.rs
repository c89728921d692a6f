//! The tools that a client is offered, and its calls of them.

use std::path::PathBuf;
use std::pin::Pin;

use rmcp::model::{JsonObject, Tool};
use serde::Deserialize;
use serde_json::json;

pub const GUIDE: &str = include_str!("guide.md");
const MAX_ARGUMENT_BYTES: usize = 64 << 10;

/// Ready when the call is to be given up.
pub type Cancelled<'a> = Pin<&'a mut dyn Future<Output = ()>>;

#[derive(Deserialize)]
pub struct Offer {
    pub instructions: String,
    pub tools: Vec<Tool>,
}

impl Offer {
    pub fn read() -> Self {
        toml::from_str(include_str!("tools.toml")).expect("tools.toml describes tools")
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Call {
    Guide {},
    Step { text: String },
    Look { screenshot: Option<bool> },
    Undo {},
    Restart {},
    Save { path: PathBuf, name: Option<String> },
    List(Choice),
    Run(Choice),
    Failure { test: Option<String> },
    Audit(Choice),
}

/// Which tests are meant.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Choice {
    pub paths: Option<Vec<PathBuf>>,
    pub grep: Option<String>,
}

impl Call {
    /// The error is for the model, which can then call again.
    pub fn read(tool: &str, arguments: JsonObject) -> Result<Self, String> {
        let call = json!({tool: arguments});
        if call.to_string().len() > MAX_ARGUMENT_BYTES {
            return Err(format!("The arguments pass the limit of {} KiB.", MAX_ARGUMENT_BYTES >> 10));
        }
        serde_json::from_value(call).map_err(|error| format!("The arguments do not fit `{tool}`: {error}"))
    }
}
