//! A browser context, with its tunnel and its downloads, wherever the browser is.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::json;

use crate::BrowserError;
use crate::chromium::{Chromium, Home};
use crate::loan::{CLOSE, NO_BROWSER, OPEN, Opened, TAKE_DOWNLOAD, Wanted};
use crate::tunnel::{LastFailure, Tunnel};

/// For work that is the browser's and no step's. It is long because a busy machine is no fault.
pub(crate) const HOUSEKEEPING: Duration = Duration::from_secs(30);

/// The context closes when this is dropped.
pub(crate) struct Context {
    pub(crate) id: String,
    pub(crate) user_agent: String,
    chromium: Arc<Chromium>,
    /// The tunnel, and the folder that Chromium makes for the first download. A lender has those of its own contexts.
    here: Option<(Tunnel, PathBuf)>,
}

impl Context {
    pub(crate) async fn open(chromium: Arc<Chromium>, wanted: Wanted) -> Result<Self, BrowserError> {
        let Some(Home { folder, allowed_hosts, user_agent, ends }) = &chromium.home else {
            let opened = chromium.devtools.call("", OPEN, json!(wanted)).await.map_err(|error| match error {
                BrowserError::Refused { message, .. } => match message.strip_prefix(NO_BROWSER) {
                    Some(cause) => BrowserError::Unreachable {
                        what: "the workspace's browser".to_owned(),
                        cause: cause.to_owned(),
                    },
                    None => BrowserError::Failed(message),
                },
                other => other,
            })?;
            let Opened { context, user_agent } =
                serde_json::from_value(opened).map_err(|error| BrowserError::Failed(error.to_string()))?;
            return Ok(Self { id: context, user_agent, chromium, here: None });
        };
        let tunnel = Tunnel::open(wanted.way.limited_to(allowed_hosts)?, *ends).await;
        let tunnel = tunnel.map_err(|error| BrowserError::Failed(format!("no tunnel: {error}")))?;
        // A browser that we only attached to outlives us, and must not keep the context.
        let options = json!({"proxyServer": tunnel.url, "proxyBypassList": "<-loopback>", "disposeOnDetach": true});
        let created =
            tokio::time::timeout(HOUSEKEEPING, chromium.devtools.call("", "Target.createBrowserContext", options));
        let Ok(created) = created.await else {
            // A browser that hangs would hang every later test too.
            chromium.kill();
            return Err(BrowserError::Crashed);
        };
        let context = created?["browserContextId"].as_str().unwrap_or_default().to_owned();
        let downloads = folder.join(format!("downloads-{context}"));
        let saving = json!({
            "behavior": "allowAndName", "browserContextId": context, "eventsEnabled": true,
            "downloadPath": downloads.to_string_lossy(),
        });
        chromium.devtools.tell("", "Browser.setDownloadBehavior", saving);
        Ok(Self { id: context, user_agent: user_agent.clone(), here: Some((tunnel, downloads)), chromium })
    }

    pub(crate) fn last_failure(&self) -> LastFailure {
        self.here.as_ref().map(|(tunnel, _)| tunnel.last_failure.clone()).unwrap_or_default()
    }

    /// Reads and removes a download that has ended.
    pub(crate) async fn take_download(&self, id: &str) -> Result<Vec<u8>, String> {
        let Some((_, folder)) = &self.here else {
            let content = self.chromium.devtools.call_named("", TAKE_DOWNLOAD, json!({"id": id})).await?;
            return BASE64_STANDARD.decode(content.as_str().unwrap_or_default()).map_err(|error| error.to_string());
        };
        let path = folder.join(id.replace(['/', '.'], "_"));
        let content = tokio::fs::read(&path).await.map_err(|error| error.to_string());
        let _ = tokio::fs::remove_file(path).await;
        content
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        self.chromium.unwatch(&self.id);
        let Some((tunnel, downloads)) = &self.here else {
            return self.chromium.devtools.tell("", CLOSE, json!({"context": self.id}));
        };
        // In this order: closing the context lets paused writes go.
        tunnel.cut();
        self.chromium.devtools.tell("", "Target.disposeBrowserContext", json!({"browserContextId": self.id}));
        let _ = std::fs::remove_dir_all(downloads);
    }
}
