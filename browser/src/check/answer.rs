//! The answer to a claim, and asking the page for one about a single target.

use serde::Deserialize;
use serde_json::{Value, json};
use troupe_protocol::Target;

use crate::find::search::{Search, Want, call_on_target};
use crate::find::settling::Finding;
use crate::live::{Halt, Page};

/// Whether a claim holds, as in `page/claims.js`.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Answer {
    pub(super) is_so: bool,
    /// What was seen, for the message if that was not wanted.
    pub(super) listed: Vec<String>,
    #[serde(flatten)]
    pub(super) finding: Finding,
}

pub(super) async fn ask(page: &Page, search: &Search<'_>, function: &str, more: &[Value]) -> Result<Answer, Halt> {
    Ok(call_on_target(page, search, function, more).await?.1)
}

/// Its value is what the answer lists.
pub(super) async fn ask_attribute(page: &Page, target: &Target, name: &str) -> Result<Answer, Halt> {
    ask(page, &Search::new(target, Want::Any).seen_or_not(), "askAttribute", &[json!(name)]).await
}
