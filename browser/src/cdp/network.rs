//! The bodies of responses, as the browser has kept them.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::json;

use super::command::{Channel, Command};

/// In bytes.
pub(crate) const LARGEST_KEPT_BODY: usize = 2 << 20;
const ALL_KEPT_BODIES: usize = 16 << 20;

/// Without a buffer, the browser forgets a font or a style sheet once it has parsed it, and a trace would lack it.
/// The bodies of requests are not kept: only the gate reads them, and Fetch gives it those.
pub(super) fn enable(channel: &Channel) -> Command {
    let limits = json!({
        "maxTotalBufferSize": ALL_KEPT_BODIES, "maxResourceBufferSize": LARGEST_KEPT_BODY, "maxPostDataSize": 1,
    });
    Command::new(channel, "Network.enable", limits)
}

/// Not `Page.getResourceContent`, which asks the site for every style sheet again.
pub(crate) fn response_body(channel: &Channel, request: &str) -> Command<Option<Vec<u8>>> {
    Command::new(channel, "Network.getResponseBody", json!({"requestId": request})).reading(|answer| {
        let body = answer["body"].as_str()?;
        if answer["base64Encoded"] == true { BASE64_STANDARD.decode(body).ok() } else { Some(body.into()) }
    })
}
