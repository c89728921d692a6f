//! Commands to the browser itself: its contexts, tabs, cookies and downloads.

use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::command::{Command, string};

const GET_VERSION: &str = "Browser.getVersion";

pub(crate) struct Version {
    /// The browser's name and version.
    pub(crate) product: String,
    pub(crate) user_agent: String,
}

/// A cookie with every field that the browser gave it. Saved states store it in this form.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Cookie(pub(crate) Value);

impl Cookie {
    pub(crate) fn new(name: &str, value: &str, domain: &str) -> Self {
        Self(json!({"name": name, "value": value, "domain": domain}))
    }

    pub(crate) fn has_domain(&self, domain: &str) -> bool {
        self.0["domain"] == domain
    }

    /// A session cookie is read with an expiry of -1, which would delete it if it were set so.
    fn settable(&self) -> Value {
        let mut cookie = self.0.clone();
        if let Some(fields) = cookie.as_object_mut().filter(|_| self.0["session"] == true) {
            fields.remove("expires");
        }
        cookie
    }
}

pub(crate) fn version() -> Command<Version> {
    Command::to_browser(GET_VERSION, json!({}))
        .reading(|answer| Version { product: string(&answer["product"]), user_agent: string(&answer["userAgent"]) })
}

/// A command that the browser answers at once.
pub(crate) fn ping() -> Command {
    Command::to_browser(GET_VERSION, json!({}))
}

/// Creates a context whose traffic all goes through `proxy`, and answers with its id.
pub(crate) fn create_context(proxy: &str) -> Command<String> {
    // A browser that we only attached to outlives us, and must not keep the context.
    let options = json!({"proxyServer": proxy, "proxyBypassList": "<-loopback>", "disposeOnDetach": true});
    Command::to_browser("Target.createBrowserContext", options).reading(|answer| string(&answer["browserContextId"]))
}

/// Grants what Chrome gives a site without asking, and denies the rest, so that no page waits for a prompt. Reading
/// the browser's clipboard, which all contexts share, is among the rest. So is background fetch, whose requests leave
/// from the browser itself, while the write gate watches tabs and workers.
pub(crate) fn settle_permissions(context: &str) -> [Command; 2] {
    let older = ["clipboardSanitizedWrite", "wakeLockScreen", "backgroundSync", "sensors", "paymentHandler"];
    let all = [&older[..], &["storageAccess", "pointerLock", "keyboardLock"]].concat();
    // A browser refuses a list with a name that it does not know, and then keeps the list before.
    [&older[..], &all].map(|granted| {
        Command::to_browser("Browser.grantPermissions", json!({"browserContextId": context, "permissions": granted}))
    })
}

pub(crate) fn dispose_context(context: &str) -> Command {
    Command::to_browser("Target.disposeBrowserContext", json!({"browserContextId": context}))
}

pub(crate) fn open_tab(context: &str, url: &str) -> Command {
    Command::to_browser("Target.createTarget", json!({"url": url, "browserContextId": context}))
}

pub(crate) fn close_tab(tab: &str) -> Command {
    Command::to_browser("Target.closeTarget", json!({"targetId": tab}))
}

pub(crate) fn title_of(tab: &str) -> Command<String> {
    Command::to_browser("Target.getTargetInfo", json!({"targetId": tab}))
        .reading(|answer| string(&answer["targetInfo"]["title"]))
}

pub(crate) fn cookies(context: &str) -> Command<Vec<Cookie>> {
    Command::to_browser("Storage.getCookies", json!({"browserContextId": context}))
        .reading(|mut answer| serde_json::from_value(answer["cookies"].take()).unwrap_or_default())
}

pub(crate) fn set_cookies(context: &str, cookies: &[Cookie]) -> Command {
    let cookies: Vec<Value> = cookies.iter().map(Cookie::settable).collect();
    Command::to_browser("Storage.setCookies", json!({"browserContextId": context, "cookies": cookies}))
}

/// Each download is saved in `folder` with its id as its name.
pub(crate) fn save_downloads(context: &str, folder: &Path) -> Command {
    let behavior = json!({
        "behavior": "allowAndName", "browserContextId": context, "eventsEnabled": true,
        "downloadPath": folder.to_string_lossy(),
    });
    Command::to_browser("Browser.setDownloadBehavior", behavior)
}

pub(crate) fn cancel_download(context: &str, id: &str) -> Command {
    Command::to_browser("Browser.cancelDownload", json!({"guid": id, "browserContextId": context}))
}
