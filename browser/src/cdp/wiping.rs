//! Commands that empty a context and its tab for the next test.

use serde_json::json;

use super::command::{Channel, Command, items, optional_string, string};

/// No timer, listener or `beforeunload` handler of the tab's pages runs after this. [`run`] still works.
pub(crate) fn stop_scripts(channel: &Channel) -> Command {
    Command::new(channel, "Emulation.setScriptExecutionDisabled", json!({"value": true}))
}

/// New documents then get none of our scripts, and are not reported.
pub(crate) fn stop_watching_pages(channel: &Channel) -> Command {
    Command::new(channel, "Page.disable", json!({}))
}

/// Runs `script` in the tab's document, and answers with that document's URL unless the script threw.
pub(crate) fn run(channel: &Channel, script: &str) -> Command<Option<String>> {
    Command::new(channel, "Runtime.evaluate", json!({"expression": format!("{script}; location.href")}))
        .reading(|answer| optional_string(&answer["result"]["value"]))
}

/// Answers with the context of each tab, frame and worker that runs in the browser.
pub(crate) fn contexts_of_targets() -> Command<Vec<String>> {
    let filter = ["page", "iframe", "worker", "shared_worker", "service_worker"].map(|kind| json!({"type": kind}));
    Command::to_browser("Target.getTargets", json!({"filter": filter}))
        .reading(|answer| items(&answer["targetInfos"]).map(|target| string(&target["browserContextId"])).collect())
}

/// The tab must have a page at `origin`.
pub(crate) fn clear_web_storage(channel: &Channel, origin: &str, is_local: bool) -> Command {
    let storage = json!({"securityOrigin": origin, "isLocalStorage": is_local});
    Command::new(channel, "DOMStorage.clear", json!({"storageId": storage}))
}

/// It is not documented to clear session storage. Sent to a tab, it clears that tab's context.
pub(crate) fn clear_site_data(channel: &Channel, origin: &str) -> Command {
    Command::new(channel, "Storage.clearDataForOrigin", json!({"origin": origin, "storageTypes": "all"}))
}

pub(crate) fn clear_cookies(context: &str) -> Command {
    Command::to_browser("Storage.clearCookies", json!({"browserContextId": context}))
}

/// The context's HTTP cache, and with it redirects, answers to preflights, HSTS and alternative services.
pub(crate) fn clear_http_cache(channel: &Channel) -> Command {
    Command::new(channel, "Network.clearBrowserCache", json!({}))
}

/// Turning the cache off empties the one in the page's process. It is on again once the channel is closed.
pub(crate) fn clear_memory_cache(channel: &Channel) -> Command {
    Command::new(channel, "Network.setCacheDisabled", json!({"cacheDisabled": true}))
}

pub(crate) fn reset_permissions(context: &str) -> Command {
    Command::to_browser("Browser.resetPermissions", json!({"browserContextId": context}))
}

/// Undoes all that was set through the channel: emulation, injected scripts, bindings and kept bodies.
pub(crate) fn close_channel(channel: &Channel) -> Command {
    Command::to_browser("Target.detachFromTarget", json!({"sessionId": channel.as_str()}))
}

/// The tab is then announced as a new one is.
pub(crate) fn open_channel(tab: &str) -> Command {
    Command::to_browser("Target.attachToTarget", json!({"targetId": tab, "flatten": true}))
}
