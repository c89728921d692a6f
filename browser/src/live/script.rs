//! Calling the functions of our script in `../page`.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{Halt, Page};
use crate::cdp::dom::NodeId;
use crate::cdp::runtime::{Handle, Thrown, World};
use crate::cdp::{dom, runtime};
use crate::{BrowserError, Miss, MissKind};

/// What the page's script says when it does not find what it was asked for.
#[derive(Debug, Deserialize)]
pub(crate) struct Problem {
    problem: String,
    #[serde(default)]
    listed: Vec<String>,
    /// What was sought is not there, but may be somewhere that the script has not been shown.
    #[serde(default)]
    pub(crate) unsure: bool,
}

impl Problem {
    pub(crate) fn into_miss(self, kind: MissKind) -> Miss {
        Miss { kind, found: self.problem, listed: self.listed }
    }
}

/// The script's answer to a search.
#[derive(Deserialize)]
#[serde(untagged)]
pub(crate) enum SearchResult<T> {
    Missed(Problem),
    Found(T),
}

impl<T> SearchResult<T> {
    pub(crate) fn into_result(self) -> Result<T, Miss> {
        match self {
            Self::Found(found) => Ok(found),
            Self::Missed(problem) => Err(problem.into_miss(MissKind::Target)),
        }
    }
}

/// Calls `function` in the main frame of the tab that steps act on. `arguments` is a tuple.
pub(crate) async fn call_script<T: DeserializeOwned>(
    page: &Page,
    function: &str,
    arguments: impl Serialize,
) -> Result<T, Halt> {
    call_script_in(page, &page.tab()?.world.ok_or(Halt::Stale)?, function, arguments).await
}

pub(crate) async fn call_script_in<T: DeserializeOwned>(
    page: &Page,
    world: &World,
    function: &str,
    arguments: impl Serialize,
) -> Result<T, Halt> {
    let scopes = json!(page.confinement().scopes_in(world));
    let expression = format!("confine({scopes}), withSize({function}(...({} ?? [])))", json!(arguments));
    let answer = page.call(runtime::evaluate(world, &expression)).await?;
    let failed =
        |cause: &str| Halt::Browser(BrowserError::Failed(format!("the page script's {function} failed: {cause}")));
    match answer {
        Ok(value) => {
            let (answer, elements) = serde_json::from_value(value).map_err(|error| failed(&error.to_string()))?;
            let document = page.state().tabs().documents();
            page.search_memory().note_size(document, elements);
            Ok(answer)
        }
        // The script throws a string for a fault of the step's author.
        Err(Thrown::Text(cause)) => Err(BrowserError::Failed(cause).into()),
        Err(Thrown::Other(description)) => Err(failed(&description)),
    }
}

/// The handle of the node that `expression` gives. It lasts until the document goes, or is released.
pub(crate) async fn handle_of(page: &Page, world: &World, expression: &str) -> Result<Handle, Halt> {
    page.call(runtime::evaluate_to_handle(world, expression)).await?.ok_or(Halt::Stale)
}

/// Calls `function` with a node that the script could not have found by itself, and with `name`.
pub(crate) async fn call_script_with_node(
    page: &Page,
    world: &World,
    node: NodeId,
    function: &str,
    name: &str,
) -> Result<(), Halt> {
    let handle = page.call(dom::resolve(world, node)).await?.ok_or(Halt::Stale)?;
    let called = page.call(runtime::call_with(world, function, &handle, name));
    page.send(runtime::release(world, &handle));
    called.await
}
