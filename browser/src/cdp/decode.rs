//! Turning the browser's messages into typed events.

use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::Value;
use serde_json::value::RawValue;
use troupe_protocol::ConsoleLevel;

use super::command::{Channel, items, optional_string, string, text};
use super::dom::NodeId;
use super::events::{
    Challenge, Dialog, DialogKind, DownloadEvent, DownloadStatus, Event, FileChooser, Navigation, NetworkEvent,
    PageEvent, PausedRequest, RequestStart, ScriptEvent, TargetKind,
};
use super::fetch::OUTLIVING_TYPES;
use super::lasting::{self, LastingEvent};
use super::router::Subscriber;
use super::runtime::{WORLD_NAME, World};
use crate::clipboard;

/// Calls `handle` with each event, on the task that reads the connection.
pub(crate) fn subscriber(handle: impl Fn(Event) + Send + Sync + 'static) -> Arc<dyn Subscriber> {
    Arc::new(Decoder(handle))
}

struct Decoder<F>(F);

impl<F: Fn(Event) + Send + Sync> Subscriber for Decoder<F> {
    fn attached(&self, session: &str, info: &Value) {
        let kind = match text(&info["type"]) {
            "page" => TargetKind::Tab,
            "iframe" => TargetKind::Frame,
            _ => TargetKind::Worker,
        };
        self.0(Event::Attached { channel: Channel::new(session), kind, id: string(&info["targetId"]) });
        if info["type"] == "service_worker" {
            self.0(Event::Lasting(LastingEvent::ServiceWorkerStarted));
        }
    }

    fn detached(&self, session: &str) {
        self.0(Event::Detached(Channel::new(session)));
    }

    fn event(&self, session: &str, method: &str, params: &RawValue) {
        // These are frequent and of no use, so they are not even parsed.
        if matches!(method, "Network.requestWillBeSentExtraInfo" | "Network.dataReceived") {
            return;
        }
        let params: Value = serde_json::from_str(params.get()).unwrap_or_default();
        if let Some(event) = lasting::decode(method, &params) {
            self.0(Event::Lasting(event));
        }
        if let Some(event) = decode(Channel::new(session), method, &params) {
            self.0(event);
        }
    }

    fn crashed(&self) {
        self.0(Event::BrowserCrashed);
    }
}

fn decode(channel: Channel, method: &str, params: &Value) -> Option<Event> {
    Some(match method.split_once('.')? {
        ("Fetch", "requestPaused") => Event::RequestPaused(paused_request(channel, params)),
        ("Fetch", "authRequired") => Event::Challenged(Challenge {
            channel,
            pause_id: string(&params["requestId"]),
            url: string(&params["request"]["url"]),
            is_from_proxy: params["authChallenge"]["source"] == "Proxy",
        }),
        ("Network", name) => {
            Event::Network { channel, event: network(name, params)?, request: string(&params["requestId"]) }
        }
        ("Browser", name) => Event::Download(download(name, params)?),
        ("Page", "javascriptDialogOpening") => Event::DialogOpened(dialog(channel, params)),
        ("Page", "fileChooserOpened") => Event::FileChooserOpened(FileChooser {
            channel,
            field: NodeId::of(params),
            takes_several: params["mode"] == "selectMultiple",
        }),
        ("Page", name) => Event::Page(channel, page(name, params)?),
        ("Runtime", "bindingCalled") if params["name"] == clipboard::BINDING => Event::Clipboard {
            channel,
            world: params["executionContextId"].as_i64()?,
            message: clipboard::Message::parse(text(&params["payload"])),
        },
        ("Runtime", name) => Event::Script(script(channel, name, params)?),
        ("Inspector", "targetCrashed") => Event::TargetCrashed(channel),
        _ => return None,
    })
}

fn paused_request(channel: Channel, params: &Value) -> PausedRequest {
    let request = &params["request"];
    let headers = request["headers"].as_object().into_iter().flatten();
    let bytes = |part: &Value| BASE64_STANDARD.decode(text(&part["bytes"])).unwrap_or_default();
    PausedRequest {
        channel,
        pause_id: string(&params["requestId"]),
        request: optional_string(&params["networkId"]),
        method: string(&request["method"]),
        url: string(&request["url"]),
        headers: headers.map(|(name, value)| (name.clone(), string(value))).collect(),
        body: items(&request["postDataEntries"]).map(bytes).collect::<Vec<_>>().concat(),
        can_outlive_page: OUTLIVING_TYPES.contains(&text(&params["resourceType"])),
    }
}

fn network(name: &str, params: &Value) -> Option<NetworkEvent> {
    let status = |response: &Value| response["status"].as_u64().unwrap_or_default() as u16;
    Some(match name {
        "requestWillBeSent" => NetworkEvent::Started(RequestStart {
            method: string(&params["request"]["method"]),
            url: string(&params["request"]["url"]),
            loader: string(&params["loaderId"]),
            replaces: (params["type"] == "Document").then(|| string(&params["frameId"])),
            is_from_script: matches!(text(&params["type"]), "XHR" | "Fetch" | "Script"),
            redirected_by: params.get("redirectResponse").map(status),
        }),
        "responseReceived" => NetworkEvent::Answered { status: status(&params["response"]) },
        "loadingFinished" => {
            NetworkEvent::Finished { bytes: params["encodedDataLength"].as_f64().unwrap_or_default() as u64 }
        }
        "loadingFailed" => {
            NetworkEvent::Failed { is_cancelled: params["canceled"] == true, error: string(&params["errorText"]) }
        }
        "webSocketCreated" => NetworkEvent::WebSocketOpened,
        "webSocketClosed" => NetworkEvent::WebSocketClosed,
        _ => return None,
    })
}

fn download(name: &str, params: &Value) -> Option<DownloadEvent> {
    let id = string(&params["guid"]);
    Some(match name {
        "downloadWillBegin" => DownloadEvent::Started {
            id,
            frame: string(&params["frameId"]),
            suggested_name: string(&params["suggestedFilename"]),
        },
        "downloadProgress" => DownloadEvent::Progressed {
            id,
            bytes: params["receivedBytes"].as_f64().unwrap_or_default() as u64,
            status: match text(&params["state"]) {
                "completed" => DownloadStatus::Completed,
                "canceled" => DownloadStatus::Cancelled,
                _ => DownloadStatus::InProgress,
            },
        },
        _ => return None,
    })
}

fn dialog(channel: Channel, params: &Value) -> Dialog {
    let kind = match text(&params["type"]) {
        "alert" => DialogKind::Alert,
        "confirm" => DialogKind::Confirm,
        "prompt" => DialogKind::Prompt,
        _ => DialogKind::BeforeUnload,
    };
    let [message, url, default_reply] = ["message", "url", "defaultPrompt"].map(|part| string(&params[part]));
    Dialog { channel, kind, message, url, default_reply }
}

fn page(name: &str, params: &Value) -> Option<PageEvent> {
    let frame = string(&params["frameId"]);
    Some(match name {
        "frameAttached" => PageEvent::FrameAttached { frame, parent: string(&params["parentFrameId"]) },
        // A swap only moves the frame to another process.
        "frameDetached" if params["reason"] != "swap" => PageEvent::FrameRemoved { frame },
        "frameRequestedNavigation" if params["disposition"] == "currentTab" => PageEvent::NavigationRequested { frame },
        "frameStartedLoading" => PageEvent::StartedLoading { frame },
        "frameStoppedLoading" => PageEvent::StoppedLoading { frame },
        "frameNavigated" => {
            let frame = &params["frame"];
            PageEvent::Navigated(Navigation {
                frame: string(&frame["id"]),
                parent: optional_string(&frame["parentId"]),
                loader: optional_string(&frame["loaderId"]),
                url: string(&frame["url"]),
                fragment: string(&frame["urlFragment"]),
                unreachable_url: optional_string(&frame["unreachableUrl"]),
            })
        }
        "navigatedWithinDocument" => PageEvent::NavigatedWithinDocument { frame, url: string(&params["url"]) },
        "domContentEventFired" => PageEvent::Parsed,
        "loadEventFired" => PageEvent::Loaded,
        "windowOpen" => PageEvent::TabRequested,
        _ => return None,
    })
}

fn script(channel: Channel, name: &str, params: &Value) -> Option<ScriptEvent> {
    let context = &params["context"];
    Some(match name {
        "executionContextCreated" if context["name"] == WORLD_NAME => {
            let (id, number) = (string(&context["uniqueId"]), context["id"].as_i64().unwrap_or_default());
            let frame = string(&context["auxData"]["frameId"]);
            ScriptEvent::WorldCreated { frame, world: World { channel, id, number } }
        }
        "executionContextDestroyed" => {
            ScriptEvent::WorldDestroyed { id: optional_string(&params["executionContextUniqueId"])? }
        }
        "executionContextsCleared" => ScriptEvent::WorldsCleared(channel),
        "consoleAPICalled" if matches!(text(&params["type"]), "error" | "assert") => {
            ScriptEvent::Error(items(&params["args"]).map(object_as_text).collect::<Vec<_>>().join(" "))
        }
        "consoleAPICalled" => {
            let level = match text(&params["type"]) {
                "endGroup" | "clear" => return None,
                "debug" => ConsoleLevel::Debug,
                "info" => ConsoleLevel::Info,
                "warning" => ConsoleLevel::Warning,
                _ => ConsoleLevel::Log,
            };
            ScriptEvent::Logged(level, items(&params["args"]).map(object_with_fields).collect::<Vec<_>>().join(" "))
        }
        "exceptionThrown" => {
            let details = &params["exceptionDetails"];
            ScriptEvent::Error(format!("{} {}", text(&details["text"]), object_as_text(&details["exception"])))
        }
        _ => return None,
    })
}

/// As [`object_as_text`], with those of the fields in its preview that Chromium has not shortened.
fn object_with_fields(object: &Value) -> String {
    let field = |field: &Value| {
        let value = Some(text(&field["value"])).filter(|value| !value.contains('…')).unwrap_or("…");
        format!("{}: {value}", text(&field["name"]))
    };
    let fields: Vec<String> = items(&object["preview"]["properties"]).map(field).collect();
    if fields.is_empty() || object["subtype"] == "error" {
        return object_as_text(object);
    }
    format!("{} {{{}}}", object_as_text(object), fields.join(", "))
}

/// Never uses an object's preview: Chromium shortens those, and half a secret would not be recognised.
fn object_as_text(object: &Value) -> String {
    match object.get("value") {
        Some(Value::String(text)) => text.clone(),
        Some(other) => other.to_string(),
        None => string(&object["description"]),
    }
}
