//! JavaScript that a step runs in the page.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct PageScript {
    /// As it was written, with its placeholders.
    pub code: String,
    /// The variable that is given its result.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub remember: Option<String>,
    /// It may hold secrets, and so is never stored or printed.
    #[serde(skip)]
    pub filled: Option<FilledScript>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct FilledScript {
    /// With each placeholder's value spelled in escapes.
    pub code: String,
    /// Those values as they are.
    pub values: Vec<String>,
}

impl PageScript {
    /// In bytes, of its code and of its result.
    pub const LONGEST: usize = 16_000;

    pub fn new(code: String, remember: Option<String>) -> Self {
        Self { code, remember, filled: None }
    }

    pub fn problem(&self) -> Option<String> {
        (self.code.len() > Self::LONGEST).then(|| format!("the script is over the limit of {} bytes", Self::LONGEST))
    }
}

impl fmt::Display for PageScript {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.remember {
            Some(name) => write!(f, "Remember the result of the script \"{}\" as {name}", self.code),
            None => write!(f, "Run the script \"{}\"", self.code),
        }
    }
}
