//! Running a step's script in the page's own world.

use std::time::Duration;

use serde_json::json;

use super::command::{Channel, Command, optional_string, string};

/// Answers with what is wrong with the syntax of `expression`, which is not run.
pub(crate) fn syntax_error(channel: &Channel, expression: &str) -> Command<Option<String>> {
    let params = json!({"expression": expression, "sourceURL": "", "persistScript": false});
    Command::new(channel, "Runtime.compileScript", params)
        .reading(|answer| answer.get("exceptionDetails").map(|details| string(&details["exception"]["description"])))
}

/// Answers with the text that the promise of `expression` gives, or with what it threw. The browser ends a loop after
/// `limit`, and refuses the command.
pub(crate) fn evaluate(
    channel: &Channel,
    expression: &str,
    limit: Duration,
) -> Command<Result<Option<String>, String>> {
    let params = json!({
        "expression": expression, "awaitPromise": true, "returnByValue": true, "timeout": limit.as_millis() as u64,
    });
    Command::new(channel, "Runtime.evaluate", params).reading(|answer| {
        let Some(details) = answer.get("exceptionDetails") else {
            return Ok(optional_string(&answer["result"]["value"]));
        };
        let thrown = &details["exception"];
        let told = optional_string(&thrown["description"]).or_else(|| optional_string(&thrown["value"]));
        Err(told.unwrap_or_else(|| thrown["value"].to_string()))
    })
}
