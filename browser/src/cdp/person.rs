//! What the browser reports of a context that a person is using: their input, navigations, tabs and dialogs.

use std::sync::Arc;

use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::command::{Channel, Command, string, text};
use super::connection::Connection;
use super::router::Subscriber;
use super::runtime::{Handle, WORLD_NAME, World};

/// The function through which `page/record/` reports. Only our own world has it, so a page cannot call it.
const BINDING: &str = "troupeRecorder";

#[derive(Debug)]
pub(crate) enum PersonEvent {
    /// From the world with this number among those of the channel.
    Message {
        channel: Channel,
        world: i64,
        json: String,
    },
    Tab(Channel, TabEvent),
    /// A frame has a new document, or `document.open` has begun one.
    NewDocument {
        is_rewritten: bool,
    },
    DialogOpened {
        is_prompt: bool,
        message: String,
    },
    /// The page asks whether it may be left, which a run does not ask about.
    LeavingQuestioned,
    DialogClosed {
        is_accepted: bool,
        reply: String,
    },
    BrowserEnded,
}

/// All but the first two also come for frames inside the tab.
#[derive(Debug)]
pub(crate) enum TabEvent {
    Opened {
        id: String,
        opener: Opener,
    },
    Closed,
    /// By a link, a form or a script.
    Requested {
        frame: String,
        url: String,
    },
    /// By anyone.
    Started {
        frame: String,
        url: String,
        kind: NavigationKind,
    },
    Arrived {
        frame: String,
        url: String,
        is_same_document: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Opener {
    Nobody,
    Link,
    /// A page that keeps hold of the tab, and may close it.
    Script,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum NavigationKind {
    Address,
    Reload,
    History,
}

/// Stands before a context's usual subscriber, and keeps dialogs from it: those are the person's to answer.
pub(crate) struct PersonSubscriber<F> {
    pub(crate) usual: Arc<dyn Subscriber>,
    pub(crate) connection: Connection,
    /// Runs in our own world of every document.
    pub(crate) script: &'static str,
    /// Runs in the page's own.
    pub(crate) own_world_script: &'static str,
    pub(crate) handle: F,
}

impl<F: Fn(PersonEvent) + Send + Sync> Subscriber for PersonSubscriber<F> {
    fn attached(&self, session: &str, info: &Value) {
        let channel = Channel::new(session);
        if matches!(text(&info["type"]), "page" | "iframe") {
            let script = json!({"source": self.script, "worldName": WORLD_NAME, "runImmediately": true});
            for (method, params) in [
                ("Runtime.enable", json!({})),
                ("Page.enable", json!({})),
                ("Runtime.addBinding", json!({"name": BINDING, "executionContextName": WORLD_NAME})),
                ("Page.addScriptToEvaluateOnNewDocument", script),
                ("Page.addScriptToEvaluateOnNewDocument", json!({"source": self.own_world_script})),
            ] {
                self.connection.send(Command::new(&channel, method, params));
            }
        }
        if info["type"] == "page" {
            let opener = match (info["openerId"].is_string(), info["canAccessOpener"] == true) {
                (_, true) => Opener::Script,
                (true, false) => Opener::Link,
                (false, false) => Opener::Nobody,
            };
            (self.handle)(PersonEvent::Tab(channel, TabEvent::Opened { id: string(&info["targetId"]), opener }));
        }
        self.usual.attached(session, info);
    }

    fn detached(&self, session: &str) {
        self.usual.detached(session);
        (self.handle)(PersonEvent::Tab(Channel::new(session), TabEvent::Closed));
    }

    fn event(&self, session: &str, method: &str, params: &RawValue) {
        if method != "Page.javascriptDialogOpening" {
            self.usual.event(session, method, params);
        }
        if method.starts_with("Page.") || method == "Runtime.bindingCalled" {
            let params: Value = serde_json::from_str(params.get()).unwrap_or_default();
            decode(Channel::new(session), method, &params).into_iter().for_each(&self.handle);
        }
        if matches!(method, "Page.frameNavigated" | "Page.documentOpened") {
            (self.handle)(PersonEvent::NewDocument { is_rewritten: method == "Page.documentOpened" });
        }
    }

    fn crashed(&self) {
        self.usual.crashed();
        (self.handle)(PersonEvent::BrowserEnded);
    }
}

fn decode(channel: Channel, method: &str, params: &Value) -> Option<PersonEvent> {
    let (frame, url) = (string(&params["frameId"]), string(&params["url"]));
    let of_tab = match method {
        "Runtime.bindingCalled" if params["name"] == BINDING => {
            let world = params["executionContextId"].as_i64()?;
            return Some(PersonEvent::Message { channel, world, json: string(&params["payload"]) });
        }
        "Page.javascriptDialogOpening" if params["type"] == "beforeunload" => {
            return Some(PersonEvent::LeavingQuestioned);
        }
        "Page.javascriptDialogOpening" => {
            let is_prompt = params["type"] == "prompt";
            return Some(PersonEvent::DialogOpened { is_prompt, message: string(&params["message"]) });
        }
        "Page.javascriptDialogClosed" => {
            let is_accepted = params["result"] == true;
            return Some(PersonEvent::DialogClosed { is_accepted, reply: string(&params["userInput"]) });
        }
        "Page.frameRequestedNavigation" if params["disposition"] == "currentTab" => TabEvent::Requested { frame, url },
        "Page.frameStartedNavigating" => {
            let kind = match text(&params["navigationType"]) {
                "reload" | "reloadBypassingCache" => NavigationKind::Reload,
                "sameDocument" | "differentDocument" => NavigationKind::Address,
                _ => NavigationKind::History,
            };
            TabEvent::Started { frame, url, kind }
        }
        "Page.frameNavigated" => {
            let url = string(&params["frame"]["url"]) + text(&params["frame"]["urlFragment"]);
            TabEvent::Arrived { frame: string(&params["frame"]["id"]), url, is_same_document: false }
        }
        "Page.navigatedWithinDocument" => TabEvent::Arrived { frame, url, is_same_document: true },
        _ => return None,
    };
    Some(PersonEvent::Tab(channel, of_tab))
}

/// Where the file of this `File` object is, on the browser's machine.
pub(crate) fn path_of_file(world: &World, file: &Handle) -> Command<String> {
    Command::new(&world.channel, "DOM.getFileInfo", json!({"objectId": file.as_str()}))
        .reading(|answer| string(&answer["path"]))
}
