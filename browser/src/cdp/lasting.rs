//! Events that tell what a context may go on remembering after its pages have gone.

use serde_json::Value;

use super::command::{string, text};

#[derive(Debug)]
pub(crate) enum LastingEvent {
    ServiceWorkerStarted,
    WebSocketOpened {
        url: String,
    },
    /// Also for each redirect on a request's way.
    Response(Response),
    /// As they came from the network, with `Set-Cookie`. They may come before their response or after it.
    RawHeaders {
        request: String,
        headers: Headers,
    },
}

#[derive(Debug, Default)]
pub(crate) struct Response {
    pub(crate) request: String,
    pub(crate) url: String,
    pub(crate) status: u16,
    /// It was asked for as a script, a style sheet, a font or a picture.
    pub(crate) is_asset: bool,
    pub(crate) headers: Headers,
}

/// Names and values are in lower case.
#[derive(Debug, Default)]
pub(crate) struct Headers(Vec<(String, String)>);

impl Headers {
    pub(crate) fn new<'a>(headers: impl IntoIterator<Item = (&'a str, &'a str)>) -> Self {
        Self(headers.into_iter().map(|(name, value)| (name.to_ascii_lowercase(), value.to_ascii_lowercase())).collect())
    }

    fn read(headers: &Value) -> Self {
        Self::new(headers.as_object().into_iter().flatten().map(|(name, value)| (name.as_str(), text(value))))
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        self.0.iter().any(|(own, _)| own == name)
    }

    /// The items of a header that is a list, each without its argument. The browser joins repeated headers with newlines.
    pub(crate) fn items<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a str> {
        let values = self.0.iter().filter(move |(own, _)| own == name).flat_map(|(_, value)| value.split([',', '\n']));
        values.map(|item| item.split('=').next().unwrap_or_default().trim()).filter(|item| !item.is_empty())
    }
}

pub(super) fn decode(method: &str, params: &Value) -> Option<LastingEvent> {
    let request = || string(&params["requestId"]);
    let response = |response: &Value| {
        LastingEvent::Response(Response {
            request: request(),
            url: string(&response["url"]),
            status: response["status"].as_u64().unwrap_or_default() as u16,
            is_asset: matches!(text(&params["type"]), "Script" | "Stylesheet" | "Font" | "Image"),
            headers: Headers::read(&response["headers"]),
        })
    };
    Some(match method {
        "Network.requestWillBeSent" => response(params.get("redirectResponse")?),
        "Network.responseReceived" => response(&params["response"]),
        "Network.responseReceivedExtraInfo" => {
            LastingEvent::RawHeaders { request: request(), headers: Headers::read(&params["headers"]) }
        }
        "Network.webSocketCreated" => LastingEvent::WebSocketOpened { url: string(&params["url"]) },
        _ => return None,
    })
}
