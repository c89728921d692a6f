//! The browsers that a process's sessions share. One is started on first use, after a crash, when one has served long,
//! and when all are crowded.

use std::num::NonZeroUsize;
use std::sync::{Arc, Weak};

use crate::attach::attach;
use crate::chromium::Chromium;
use crate::crowding::Crowding;
use crate::reuse::{IdleTabs, Safeguards, TabKind};
use crate::{BrowserError, LaunchOptions, Link, Session, SessionOptions};

const RENEW_AFTER: usize = 500;

#[derive(Clone, Default)]
pub struct Browsers(Arc<Inner>);

#[derive(Default)]
struct Inner {
    options: LaunchOptions,
    /// One that is taken out ends with its last session.
    shared: tokio::sync::Mutex<Vec<Shared>>,
    all: parking_lot::Mutex<Vec<Weak<Chromium>>>,
    idle_tabs: IdleTabs,
}

struct Shared {
    chromium: Arc<Chromium>,
    /// How many it has had.
    sessions: usize,
}

impl Shared {
    /// Each context holds one reference.
    fn open_contexts(&self) -> usize {
        Arc::strong_count(&self.chromium) - 1
    }
}

impl Browsers {
    pub fn new(options: LaunchOptions) -> Self {
        Self(Arc::new(Inner { options, ..Inner::default() }))
    }

    /// Starts the first shared browser ahead of need, and returns its name and version.
    pub async fn start(&self) -> Result<String, BrowserError> {
        Ok(self.shared(0).await?.product.clone())
    }

    /// A context with one blank tab, and no cookies or storage from any other.
    pub async fn session(&self, options: SessionOptions) -> Result<Session, BrowserError> {
        self.0.idle_tabs.close_oldest();
        Session::open(self.chromium(options.alone).await?, options, &[]).await
    }

    /// As [`Browsers::session`], but in the wiped tab of an earlier session of `group` with the same settings, if
    /// [`Browsers::keep_tab`] has one.
    pub async fn session_in_group(&self, group: &str, options: SessionOptions) -> Result<Session, BrowserError> {
        // A browser that we attach to does not pause the requests that outlive their page.
        if options.alone || self.is_attached() {
            return self.session(options).await;
        }
        let kind = TabKind { group: group.to_owned(), settings: options.settings.clone() };
        while let Some(wiped) = self.0.idle_tabs.take(&kind) {
            if let Ok(kept) = wiped.await
                && self.admit_to(kept.chromium()).await
                && let Some(session) = Box::pin(Session::in_kept_tab(kept, &options)).await
            {
                return Ok(session);
            }
        }
        Ok(Box::pin(self.session(options)).await?.first_of(kind))
    }

    /// Ends a session of [`Browsers::session_in_group`], and keeps its tab for a few seconds if all that it has met can
    /// be wiped. Must be called within a tokio runtime.
    pub fn keep_tab(&self, session: Session) {
        self.keep_tab_with(session, Safeguards::default());
    }

    /// For the tests of isolation, and no part of the interface.
    #[doc(hidden)]
    pub fn keep_tab_with(&self, session: Session, safeguards: Safeguards) {
        if let Some(kept) = session.retire(safeguards) {
            self.0.idle_tabs.add(kept);
        }
    }

    /// As [`Browsers::session`] and with the same limits, in the browser at the other end of `link`.
    pub async fn session_over(&self, link: &Link, options: SessionOptions) -> Result<Session, BrowserError> {
        Session::open(link.0.clone(), options, &self.0.options.allowed_hosts).await
    }

    /// Whether a browser has been started, or attached to, and has not ended.
    pub fn has_started(&self) -> bool {
        self.0.all.lock().iter().any(|chromium| chromium.strong_count() > 0)
    }

    /// The only hosts that its pages may reach. None is no limit.
    pub fn allowed_hosts(&self) -> &[crate::HostPattern] {
        &self.0.options.allowed_hosts
    }

    /// Whether the browser is one that someone else runs.
    pub fn is_attached(&self) -> bool {
        self.0.options.url.is_some()
    }

    /// Where other DevTools clients reach the browser that was started with [`LaunchOptions::devtools_port`].
    pub async fn devtools_url(&self) -> Result<Option<String>, BrowserError> {
        let port = match self.0.options.devtools_port {
            None => return Ok(None),
            Some(0) => {
                let chromium = self.shared(0).await?;
                let file = chromium.local.as_ref().map(|local| local.folder.join("DevToolsActivePort"));
                let written = file.and_then(|file| std::fs::read_to_string(file).ok());
                written.and_then(|text| text.lines().next()?.parse().ok())
            }
            given => given,
        };
        Ok(port.map(|port: u16| format!("http://127.0.0.1:{port}")))
    }

    /// To that browser, if there is a connection.
    pub fn link(&self) -> Option<Link> {
        let shared = self.is_attached().then(|| self.0.shared.try_lock().ok())??;
        shared.first().map(|first| Link(first.chromium.clone()))
    }

    /// For one more session. There is no second browser to be had at a URL.
    pub(crate) async fn chromium(&self, alone: bool) -> Result<Arc<Chromium>, BrowserError> {
        match self.0.options.url {
            Some(_) => self.shared(0).await,
            None if alone => self.launch().await,
            None => self.shared(1).await,
        }
    }

    /// Kills every browser now. For the end of a process, when tasks that hold sessions may never be dropped.
    pub fn kill(&self) {
        self.0.all.lock().drain(..).filter_map(|chromium| chromium.upgrade()).for_each(|chromium| chromium.kill());
    }

    /// The least crowded browser, which may be a new one.
    async fn shared(&self, new_sessions: usize) -> Result<Arc<Chromium>, BrowserError> {
        let mut shared = self.0.shared.lock().await;
        shared.retain(|browser| self.has_room(browser, new_sessions));
        shared.sort_by_cached_key(Shared::open_contexts);
        let contexts: Vec<usize> = shared.iter().map(Shared::open_contexts).collect();
        if shared.is_empty() || (new_sessions > 0 && self.crowding().wants_another(&contexts)) {
            match self.launch().await {
                Ok(chromium) => shared.insert(0, Shared { chromium, sessions: 0 }),
                Err(error) if shared.is_empty() => return Err(error),
                Err(error) => tracing::warn!("going on without a further browser: {error}"),
            }
        }
        shared[0].sessions += new_sessions;
        Ok(shared[0].chromium.clone())
    }

    /// Counts one more session in `chromium`, unless it has ended or is due to be renewed.
    async fn admit_to(&self, chromium: &Arc<Chromium>) -> bool {
        let mut shared = self.0.shared.lock().await;
        shared.retain(|browser| self.has_room(browser, 1));
        let own = shared.iter_mut().find(|browser| Arc::ptr_eq(&browser.chromium, chromium));
        own.map(|browser| browser.sessions += 1).is_some()
    }

    fn has_room(&self, browser: &Shared, new_sessions: usize) -> bool {
        let most = self.0.options.renew_after.map_or(RENEW_AFTER, usize::from);
        !browser.chromium.connection.is_closed() && browser.sessions + new_sessions <= most
    }

    fn crowding(&self) -> Crowding {
        let LaunchOptions { browsers, devtools_port, .. } = self.0.options;
        // Other DevTools clients know of one port.
        let asked = devtools_port.map(|_| NonZeroUsize::MIN).or(browsers);
        Crowding::new(asked, std::thread::available_parallelism().map_or(1, usize::from))
    }

    async fn launch(&self) -> Result<Arc<Chromium>, BrowserError> {
        let chromium = match &self.0.options.url {
            Some(url) => Box::pin(attach(url, &self.0.options)).await?,
            None => Arc::new(Chromium::launch(&self.0.options).await?),
        };
        let mut all = self.0.all.lock();
        all.retain(|earlier| earlier.strong_count() > 0);
        all.push(Arc::downgrade(&chromium));
        Ok(chromium)
    }
}
