//! Commands that stand in for the site, the network, the clock, the position and the user's preferences.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use super::command::{Channel, Command};
use super::events::PausedRequest;

/// In metres.
const ACCURACY: u32 = 10;

/// A response that a page of any origin may read, and that no cache keeps.
pub(crate) fn answer(request: &PausedRequest, status: u16, content_type: &str, body: &[u8]) -> Command {
    let headers = [
        ("Content-Type", content_type),
        ("Cache-Control", "no-store"),
        ("Access-Control-Allow-Origin", header_of(request, "origin").unwrap_or("*")),
        ("Access-Control-Allow-Credentials", "true"),
        ("Access-Control-Allow-Methods", header_of(request, "access-control-request-method").unwrap_or("*")),
        ("Access-Control-Allow-Headers", header_of(request, "access-control-request-headers").unwrap_or("*")),
        ("Access-Control-Max-Age", "0"),
    ];
    // Without a phrase, the browser refuses a status that it has none for.
    let params = json!({
        "requestId": request.pause_id, "responseCode": status, "responsePhrase": "Mocked",
        "responseHeaders": headers.map(|(name, value)| json!({"name": name, "value": value})),
        "body": BASE64_STANDARD.encode(body),
    });
    Command::new(&request.channel, "Fetch.fulfillRequest", params)
}

pub(crate) fn header_of<'a>(request: &'a PausedRequest, name: &str) -> Option<&'a str> {
    request.headers.iter().find(|(own, _)| own.eq_ignore_ascii_case(name)).map(|(_, value)| value.as_str())
}

pub(crate) fn fail(request: &PausedRequest, is_offline: bool) -> Command {
    let reason = if is_offline { "InternetDisconnected" } else { "ConnectionFailed" };
    Command::new(&request.channel, "Fetch.failRequest", json!({"requestId": request.pause_id, "errorReason": reason}))
}

/// It also sets `navigator.onLine`, and fires its events.
pub(crate) fn set_offline(channel: &Channel, is_offline: bool) -> Command {
    let conditions = json!({"offline": is_offline, "latency": 0, "downloadThroughput": -1, "uploadThroughput": -1});
    Command::new(channel, "Network.emulateNetworkConditions", conditions)
}

pub(crate) fn set_position(channel: &Channel, latitude: f64, longitude: f64) -> Command {
    let position = json!({"latitude": latitude, "longitude": longitude, "accuracy": ACCURACY});
    Command::new(channel, "Emulation.setGeolocationOverride", position)
}

pub(crate) fn set_colour_scheme(channel: &Channel, is_dark: bool) -> Command {
    let feature = json!({"name": "prefers-color-scheme", "value": if is_dark { "dark" } else { "light" }});
    Command::new(channel, "Emulation.setEmulatedMedia", json!({"features": [feature]}))
}

/// For every origin.
pub(crate) fn set_permission(context: &str, name: &str, is_granted: bool) -> Command {
    let setting = if is_granted { "granted" } else { "denied" };
    let params = json!({"browserContextId": context, "permission": {"name": name}, "setting": setting});
    Command::to_browser("Browser.setPermission", params)
}

/// Runs in the page's own world of each new document, and with `at_once` in the present ones too.
pub(crate) fn add_script(channel: &Channel, source: &str, at_once: bool) -> Command {
    let script: Value = json!({"source": source, "runImmediately": at_once});
    Command::new(channel, "Page.addScriptToEvaluateOnNewDocument", script)
}

pub(crate) fn run_in_worker(channel: &Channel, source: &str) -> Command {
    Command::new(channel, "Runtime.evaluate", json!({"expression": source}))
}
