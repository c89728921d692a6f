//! Running a step's JavaScript in the page's own world.

use std::time::Duration;

use serde_json::json;
use troupe_protocol::PageScript;
use url::Url;

use crate::cdp::{Channel, own_world};
use crate::live::wait::require;
use crate::live::{Halt, Page};
use crate::state::PageState;
use crate::{BrowserError, Miss};

const RESULT_AS_TEXT: &str = include_str!("../page/main/result.js");

/// It is sent once and never tried again. The requests that it begins are its step's.
pub(super) async fn run_script(page: &Page, script: &PageScript, limit: Duration) -> Result<(), Halt> {
    page.recall().set_script_result(None);
    require(page, page.deadline(limit), PageState::is_settled).await?;
    let tab = page.tab()?;
    let (code, values) = script.filled.as_ref().map_or((&script.code, &[][..]), |own| (&own.code, &own.values));
    values.iter().try_for_each(|value| page.check_typing(value, &tab.url))?;
    let call = as_call(page, &tab.channel, code).await?;
    // Its secrets were allowed for this origin, and not for one that the page has gone to since.
    let origin =
        json!(Url::parse(&tab.url).map_or_else(|_| "null".to_owned(), |url| url.origin().ascii_serialization()));
    let ending = match script.remember {
        Some(_) => format!("(value) => ({RESULT_AS_TEXT})(value, {})", PageScript::LONGEST),
        None => "() => null".to_owned(),
    };
    let expression =
        format!("location.origin === {origin} ? {call}.then({ending}) : Promise.reject('the page has left')");

    page.begin_input("ran a script".to_owned());
    let deadline = page.deadline(limit);
    let answer = page.until(deadline, page.call(own_world::evaluate(&tab.channel, &expression, limit))).await;
    page.end_input();
    let miss = |found: &str, listed: Option<String>| Err(Miss::other(found, listed).into());
    match answer {
        Some(Ok(Ok(result)))
            if script.remember.is_some() && result.as_ref().is_none_or(|text| text.trim().is_empty()) =>
        {
            miss("its result is empty, null or undefined; a script of several statements needs `return`", None)
        }
        Some(Ok(Ok(result))) => {
            page.recall().set_script_result(result);
            Ok(())
        }
        // The browser quotes a few characters of the text, which may be a part of a secret.
        Some(Ok(Err(thrown))) if thrown.contains(" is not valid JSON") => {
            miss("it threw", Some("SyntaxError: a text is not valid JSON".to_owned()))
        }
        Some(Ok(Err(thrown))) => miss("it threw", thrown.split("\n    at ").next().map(str::to_owned)),
        Some(Err(Halt::Stale)) if !page.is_past(deadline) => {
            miss("it was ended, or the page left, before it was over", None)
        }
        None | Some(Err(Halt::Stale)) => miss(&format!("it was not over after {} seconds", limit.as_secs_f64()), None),
        Some(Err(other)) => Err(other),
    }
}

/// An expression whose promise gives the result of `code`: an expression itself, or else the body of a function.
async fn as_call(page: &Page, channel: &Channel, code: &str) -> Result<String, Halt> {
    let of_expression = format!("(async () => (\n{}\n))()", code.trim_end().trim_end_matches(';'));
    if page.call(own_world::syntax_error(channel, &of_expression)).await?.is_none() {
        return Ok(of_expression);
    }
    let of_body = format!("(async () => {{\n{code}\n}})()");
    match page.call(own_world::syntax_error(channel, &of_body)).await? {
        None => Ok(of_body),
        // The browser's words may quote a token, but a value is never one.
        Some(error) => Err(BrowserError::Failed(format!(
            "the script cannot be read: {error}. A placeholder that is no number must stand inside quotes"
        ))
        .into()),
    }
}
