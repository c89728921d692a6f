//! Answers to requests that the browser has paused.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};
use troupe_protocol::Credentials;

use super::command::{Channel, Command};
use super::events::{Challenge, PausedRequest};

/// The types of request that can outlive their page, as a beacon does. The browser pauses them too, besides the page.
pub(super) const OUTLIVING_TYPES: [&str; 3] = ["Ping", "XHR", "Fetch"];

/// Has the browser itself pause the requests that can outlive their page, in all its contexts.
pub(crate) fn pause_outliving_requests() -> Command {
    let patterns = OUTLIVING_TYPES.map(|kind| json!({"resourceType": kind}));
    Command::to_browser("Fetch.enable", json!({"patterns": patterns}))
}

/// Lets the request go on, with `headers` in place of all its own if they are given.
pub(crate) fn resume(request: &PausedRequest, headers: Option<Vec<(&str, &str)>>) -> Command {
    resume_by_id(&request.channel, &request.pause_id, headers)
}

pub(super) fn resume_by_id(channel: &Channel, pause_id: &str, headers: Option<Vec<(&str, &str)>>) -> Command {
    let mut params = json!({"requestId": pause_id});
    if let Some(headers) = headers {
        params["headers"] = headers.into_iter().map(header).collect();
    }
    Command::new(channel, "Fetch.continueRequest", params)
}

pub(crate) fn abort(request: &PausedRequest) -> Command {
    abort_by_id(&request.channel, &request.pause_id)
}

pub(super) fn abort_by_id(channel: &Channel, pause_id: &str) -> Command {
    Command::new(channel, "Fetch.failRequest", json!({"requestId": pause_id, "errorReason": "Aborted"}))
}

pub(crate) fn answer_with_blank_page(request: &PausedRequest) -> Command {
    let headers = [("Content-Type", "text/html"), ("Cache-Control", "no-store")].map(header);
    let params = json!({"requestId": request.pause_id, "responseCode": 200, "responseHeaders": headers, "body": ""});
    Command::new(&request.channel, "Fetch.fulfillRequest", params)
}

/// As a mail program would show it: with no script, frame or form of its own. With no `html`, status 404.
pub(crate) fn answer_with_document(request: &PausedRequest, html: Option<&str>) -> Command {
    let headers = [
        ("Content-Type", "text/html; charset=utf-8"),
        ("Content-Security-Policy", "script-src 'none'; object-src 'none'; frame-src 'none'; form-action 'none'"),
        ("Referrer-Policy", "no-referrer"),
        ("Cache-Control", "no-store"),
    ];
    let body = BASE64_STANDARD.encode(html.unwrap_or("Not found: a link in an email needs a whole URL"));
    let params = json!({
        "requestId": request.pause_id, "responseCode": if html.is_some() { 200 } else { 404 },
        "responseHeaders": headers.map(header), "body": body,
    });
    Command::new(&request.channel, "Fetch.fulfillRequest", params)
}

/// Status 500, which a page of another origin may read too.
pub(crate) fn answer_with_error(request: &PausedRequest) -> Command {
    /// "Internal Server Error" in Base64. For an empty body the browser would show an error page of its own.
    const BODY: &str = "SW50ZXJuYWwgU2VydmVyIEVycm9y";
    let origin = request.headers.iter().find(|(name, _)| name.eq_ignore_ascii_case("origin"));
    let headers = [
        ("Content-Type", "text/plain"),
        ("Cache-Control", "no-store"),
        ("Access-Control-Allow-Origin", origin.map_or("*", |(_, origin)| origin)),
        ("Access-Control-Allow-Credentials", "true"),
    ];
    let headers = headers.map(header);
    let params = json!({"requestId": request.pause_id, "responseCode": 500, "responseHeaders": headers, "body": BODY});
    Command::new(&request.channel, "Fetch.fulfillRequest", params)
}

/// With no credentials, the page gets the server's refusal.
pub(crate) fn answer_challenge(challenge: &Challenge, credentials: Option<Credentials>) -> Command {
    let answer = match credentials {
        Some(Credentials { username, password }) => {
            json!({"response": "ProvideCredentials", "username": username, "password": password})
        }
        None => json!({"response": "CancelAuth"}),
    };
    let params = json!({"requestId": challenge.pause_id, "authChallengeResponse": answer});
    Command::new(&challenge.channel, "Fetch.continueWithAuth", params)
}

fn header((name, value): (&str, &str)) -> Value {
    json!({"name": name, "value": value})
}
