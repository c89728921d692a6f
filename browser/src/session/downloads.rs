//! Files that pages download. Chromium saves each under a name of its own making, in a folder of the session's.

use serde_json::{Value, json};

use super::seen::Seen;
use super::watcher::text;
use super::{Session, Watcher};

/// A page in a loop must not fill the disk.
const MOST_WAITING: usize = 50;

#[derive(Debug)]
pub struct Download {
    /// As the site suggests it, with no folder in it.
    pub name: String,
    /// Or why there is none.
    pub content: Result<Vec<u8>, String>,
}

#[derive(Debug)]
pub(super) struct Transfer {
    id: String,
    name: String,
    ended: Option<Result<(), String>>,
}

impl Watcher {
    /// These events come from the browser itself, for all sessions.
    pub(super) fn download_event(&self, seen: &mut Seen, event: &str, params: &Value) {
        let (id, frame) = (text(&params["guid"]), text(&params["frameId"]));
        let cancel = || {
            let download = json!({"guid": id, "browserContextId": self.context});
            self.devtools.tell("", "Browser.cancelDownload", download);
        };
        let tab = seen.tabs.iter().position(|tab| tab.id == frame);
        if event == "downloadWillBegin" && (tab.is_some() || seen.frames.contains(frame)) {
            if seen.transfers.len() == MOST_WAITING {
                return cancel();
            }
            let name = text(&params["suggestedFilename"]).replace(['/', '\\'], "_");
            seen.transfers.push(Transfer { id: id.to_owned(), name, ended: None });
            // A tab that was opened only to download has nothing for steps to follow.
            if tab.is_some_and(|place| place > 0 && seen.tabs[place].url == "about:blank") {
                self.devtools.tell("", "Target.closeTarget", json!({"targetId": frame}));
            } else if let Some(place) = tab {
                seen.tabs[place].awaited_since = None;
            }
        } else if let Some(transfer) = seen.transfers.iter_mut().find(|own| own.id == id && own.ended.is_none()) {
            transfer.ended = match text(&params["state"]) {
                _ if params["receivedBytes"].as_f64().is_some_and(|size| size > self.largest_download as f64) => {
                    cancel();
                    Some(Err(format!("it is over the limit of {} MiB for a file", self.largest_download >> 20)))
                }
                "completed" => Some(Ok(())),
                "canceled" => Some(Err("it broke off".to_owned())),
                _ => None,
            };
        }
    }
}

impl Session {
    pub fn is_downloading(&self) -> bool {
        self.watcher.seen().transfers.iter().any(|transfer| transfer.ended.is_none())
    }

    /// Those that have ended since the last time that this was asked.
    pub async fn take_downloads(&self) -> Vec<Download> {
        let ended: Vec<Transfer> = self.watcher.seen().transfers.extract_if(.., |one| one.ended.is_some()).collect();
        let mut downloads = Vec::new();
        for Transfer { id, name, ended } in ended {
            // What there is of a broken one is removed too.
            let content = self.context.take_download(&id).await;
            downloads.push(Download { name, content: ended.unwrap_or(Ok(())).and(content) });
        }
        downloads
    }
}
