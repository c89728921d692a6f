//! What was the matter when an action failed, in a form by which failures can be told apart.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum FailureKind {
    /// The network gave no page.
    NotLoaded,
    /// A request that the step waited for was still open when its time was up.
    NoAnswer,
    /// Its target was gone, doubled or out of reach.
    Target,
    /// The page was otherwise not as the step says. Also any kind that only a later release knows.
    #[default]
    #[serde(other)]
    Other,
}

/// They are noted where the action fails. A failure's texts tell a person the same.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Symptoms {
    pub kind: FailureKind,
    /// What the step ran into, as in `no such option`.
    pub problem: String,
    /// What stood in place of what was expected, without mere suggestions.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub instead: Vec<String>,
    /// What did not load or was not answered; or else the page, if it came with an error status.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
    /// Of the request that was not answered.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub method: Option<String>,
    /// Why the page did not load.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub network_error: Option<String>,
    /// The HTTP status of the page, if that is 400 or more.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status: Option<u16>,
    /// What the page's own alerts, dialogs and refused fields said.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub alerts: Vec<String>,
}

impl Symptoms {
    /// Those that may hold a secret.
    pub fn texts_mut(&mut self) -> impl Iterator<Item = &mut String> {
        let single = [&mut self.url, &mut self.method, &mut self.network_error].into_iter().flatten();
        single.chain([&mut self.problem]).chain(&mut self.instead).chain(&mut self.alerts)
    }
}
