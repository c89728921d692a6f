//! A browser context, with its tunnel and its downloads, wherever the browser is.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use futures::StreamExt;
use futures::stream::FuturesUnordered;

use crate::cdp::browser::{self, Cookie};
use crate::cdp::lending::{self, ContextRequest, OpenedContext};
use crate::cdp::{Connection, Subscriber};
use crate::chromium::{Chromium, LocalSetup};
use crate::network::{LastFailure, Tunnel};
use crate::{BrowserError, Clock};

/// For work that is the browser's and no step's. It is long because a busy machine is no fault.
pub(crate) const BROWSER_TIMEOUT: Duration = Duration::from_secs(30);

/// Each context has a cookie of this domain. Chromium restarts a network process that dies, and tells nobody that all
/// cookies went with it.
const CANARY_DOMAIN: &str = "troupe.invalid";
/// A call that reaches the network process as it dies is never answered.
const ASK_AGAIN_AFTER: Duration = Duration::from_secs(1);

/// The context closes when this is dropped.
pub(crate) struct Context {
    id: String,
    user_agent: String,
    chromium: Arc<Chromium>,
    /// The tunnel, and the folder that Chromium makes for the first download. A lender has those of its own contexts.
    resources: Option<(Tunnel, PathBuf)>,
}

impl Context {
    pub(crate) async fn open(chromium: Arc<Chromium>, request: ContextRequest) -> Result<Self, BrowserError> {
        let Some(LocalSetup { folder, allowed_hosts, user_agent, addresses, .. }) = &chromium.local else {
            return Self::borrow(chromium, &request).await;
        };
        let tunnel = Tunnel::open(request.egress.limited_to(allowed_hosts)?, *addresses).await;
        let tunnel = tunnel.map_err(|error| BrowserError::Failed(format!("no tunnel: {error}")))?;
        let created =
            tokio::time::timeout(BROWSER_TIMEOUT, chromium.connection.call(browser::create_context(&tunnel.url)));
        let Ok(created) = created.await else {
            // A browser that hangs would hang every later test too.
            chromium.kill();
            return Err(BrowserError::Crashed);
        };
        let context = created?;
        let downloads = folder.join(format!("downloads-{context}"));
        chromium.connection.send(browser::save_downloads(&context, &downloads));
        Ok(Self { id: context, user_agent: user_agent.clone(), resources: Some((tunnel, downloads)), chromium })
    }

    async fn borrow(chromium: Arc<Chromium>, request: &ContextRequest) -> Result<Self, BrowserError> {
        let opened = chromium.connection.call(lending::open_context(request)).await.map_err(|error| match error {
            BrowserError::Refused { message, .. } => match lending::launch_failure(&message) {
                Some(cause) => {
                    BrowserError::Unreachable { what: "the workspace's browser".to_owned(), cause: cause.to_owned() }
                }
                None => BrowserError::Failed(message),
            },
            other => other,
        })?;
        let OpenedContext { context, user_agent } = opened.map_err(|error| BrowserError::Failed(error.to_string()))?;
        Ok(Self { id: context, user_agent, chromium, resources: None })
    }

    pub(crate) fn id(&self) -> &str {
        &self.id
    }

    /// The browser's own, whatever its pages are made to send.
    pub(crate) fn user_agent(&self) -> &str {
        &self.user_agent
    }

    pub(crate) fn chromium(&self) -> &Arc<Chromium> {
        &self.chromium
    }

    pub(crate) fn connection(&self) -> &Connection {
        &self.chromium.connection
    }

    /// Sends the context's events to `subscriber` until it closes.
    pub(crate) fn subscribe(&self, subscriber: Arc<dyn Subscriber>) {
        self.chromium.subscribe(&self.id, subscriber);
    }

    /// Nothing reaches the site until [`Context::for_next_test`].
    pub(crate) fn shut_tunnel(&self) {
        self.resources.iter().for_each(|(tunnel, _)| tunnel.shut());
    }

    /// With no subscriber, no files, and a tunnel that is as new.
    pub(crate) fn for_next_test(mut self) -> Self {
        self.chromium.retire(&self.id);
        if let Some((tunnel, downloads)) = &mut self.resources {
            let _ = std::fs::remove_dir_all(downloads);
            tunnel.reopen();
        }
        self
    }

    /// For a context whose [`Context::cookies`] will be asked for.
    pub(crate) fn plant_canary(&self) -> impl Future<Output = Result<(), BrowserError>> + use<> {
        self.connection().call(browser::set_cookies(&self.id, &[Cookie::new("alive", "1", CANARY_DOMAIN)]))
    }

    /// The pages' cookies, first asked for at once. A context that has lost them counts as crashed.
    pub(crate) fn cookies(&self) -> impl Future<Output = Result<Vec<Cookie>, BrowserError>> {
        let ask = || self.connection().call(browser::cookies(&self.id));
        let mut asked: FuturesUnordered<_> = [ask()].into_iter().collect();
        let answer = async move {
            loop {
                match tokio::time::timeout(ASK_AGAIN_AFTER, asked.next()).await {
                    Ok(answer) => return answer,
                    Err(_) => asked.push(ask()),
                }
            }
        };
        async {
            let mut cookies =
                Clock::default().until(BROWSER_TIMEOUT, answer).await.flatten().ok_or(BrowserError::Crashed)??;

            let canary = cookies.iter().position(|cookie| cookie.has_domain(CANARY_DOMAIN));
            cookies.remove(canary.ok_or(BrowserError::Crashed)?);
            Ok(cookies)
        }
    }

    /// Fails if what a page lacks may be the fault of the browser or the machine, and not of the app.
    pub(crate) async fn require_healthy(&self) -> Result<(), BrowserError> {
        match self.shortage().await {
            Some(cause) => Err(BrowserError::Failed(cause)),
            None => self.cookies().await.map(drop),
        }
    }

    /// Fails where the browser is on a machine that has none of our files.
    pub(crate) fn require_files(&self) -> Result<(), BrowserError> {
        let addresses = self.chromium.local.as_ref().map(|local| local.addresses);
        if addresses.is_some_and(|addresses| addresses.browser.is_some_and(|browser| browser != addresses.ours)) {
            let cause = "a browser on another machine takes and gives files only through `troupe workspace`";
            return Err(BrowserError::Failed(cause.to_owned()));
        }
        Ok(())
    }

    /// What the tunnel's machine ran out of, if that has kept a request from the site.
    async fn shortage(&self) -> Option<String> {
        match &self.resources {
            Some((tunnel, _)) => tunnel.last_failure.shortage(),
            None => self.connection().call(lending::ping()).await.ok()?,
        }
    }

    /// The paths of `files`, or of copies of them if the browser cannot read them where they are.
    pub(crate) fn readable_files(&self, files: Vec<String>) -> std::io::Result<Vec<String>> {
        let is_confined = self.chromium.local.as_ref().is_some_and(|local| local.is_confined);
        let (Some((_, folder)), true) = (&self.resources, is_confined) else { return Ok(files) };
        std::fs::create_dir_all(folder)?;
        let copy_in = |original: PathBuf| {
            let copy = tempfile::tempdir_in(folder)?.keep().join(original.file_name().unwrap_or_default());
            std::fs::copy(original, &copy)?;
            Ok(copy.to_string_lossy().into_owned())
        };
        files.into_iter().map(PathBuf::from).map(copy_in).collect()
    }

    pub(crate) fn last_failure(&self) -> LastFailure {
        self.resources.as_ref().map(|(tunnel, _)| tunnel.last_failure.clone()).unwrap_or_default()
    }

    /// Reads and removes a download that has ended.
    pub(crate) async fn take_download(&self, id: &str) -> Result<Vec<u8>, String> {
        let Some((_, folder)) = &self.resources else {
            return self.connection().call_keeping_refusal(lending::take_download(id)).await?;
        };
        let path = folder.join(id.replace(['/', '.'], "_"));
        let content = tokio::fs::read(&path).await.map_err(|error| error.to_string());
        let _ = tokio::fs::remove_file(path).await;
        content
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        self.chromium.unsubscribe(&self.id);
        let Some((tunnel, downloads)) = &self.resources else {
            return self.connection().send(lending::close_context(&self.id));
        };
        // In this order: closing the context lets paused writes go.
        tunnel.cut();
        self.connection().send(browser::dispose_context(&self.id));
        let _ = std::fs::remove_dir_all(downloads);
    }
}
