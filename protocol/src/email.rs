//! The email that a step waits for.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct WantedEmail {
    /// A whole address among its To, Cc and Bcc.
    pub to: String,
    /// Words of its subject.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub subject: Option<String>,
}

impl WantedEmail {
    pub fn new(to: String, subject: Option<String>) -> Self {
        Self { to, subject }
    }

    /// Why no email could ever fit. An address with a placeholder is judged once that is filled in.
    pub fn problem(&self) -> Option<String> {
        let has_parts = self.to.rsplit_once('@').is_some_and(|(name, host)| !name.is_empty() && !host.is_empty());
        let is_address = has_parts && !self.to.contains(|c: char| c.is_whitespace() || "<>,".contains(c));
        (!is_address && !self.to.contains("${"))
            .then(|| format!("\"{}\" is not one email address, such as ada@example.test", self.to))
    }

    pub(crate) fn texts_mut(&mut self) -> Vec<&mut String> {
        [&mut self.to].into_iter().chain(&mut self.subject).collect()
    }
}

impl fmt::Display for WantedEmail {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "to \"{}\"", self.to)?;
        self.subject.iter().try_for_each(|subject| write!(f, " with the subject \"{subject}\""))
    }
}
