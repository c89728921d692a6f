//! The Chromium that a process's sessions share, started on first use, after a crash, and when it has served long.

use std::sync::{Arc, Weak};

use crate::chromium::Chromium;
use crate::{BrowserError, LaunchOptions, Session, SessionOptions};

const RENEW_AFTER: usize = 500;

#[derive(Clone, Default)]
pub struct Browsers(Arc<Inner>);

#[derive(Default)]
struct Inner {
    options: LaunchOptions,
    /// With the number of sessions that it has had. One that is replaced ends with its last session.
    shared: tokio::sync::Mutex<Option<(Arc<Chromium>, usize)>>,
    all: parking_lot::Mutex<Vec<Weak<Chromium>>>,
}

impl Browsers {
    pub fn new(options: LaunchOptions) -> Self {
        Self(Arc::new(Inner { options, ..Inner::default() }))
    }

    /// Starts the shared browser ahead of need, and returns its name and version.
    pub async fn start(&self) -> Result<String, BrowserError> {
        Ok(self.shared(0).await?.product.clone())
    }

    /// A context with one blank tab, and no cookies or storage from any other.
    pub async fn session(&self, options: SessionOptions) -> Result<Session, BrowserError> {
        let chromium = if options.alone { self.launch().await? } else { self.shared(1).await? };
        Session::open(chromium, options).await
    }

    /// Kills every browser now. For the end of a process, when tasks that hold sessions may never be dropped.
    pub fn kill(&self) {
        self.0.all.lock().drain(..).filter_map(|chromium| chromium.upgrade()).for_each(|chromium| chromium.kill());
    }

    async fn shared(&self, new_sessions: usize) -> Result<Arc<Chromium>, BrowserError> {
        let (mut shared, most) =
            (self.0.shared.lock().await, self.0.options.renew_after.map_or(RENEW_AFTER, usize::from));
        let (chromium, sessions) = match shared.take() {
            Some((chromium, sessions)) if !chromium.devtools.is_closed() && sessions + new_sessions <= most => {
                (chromium, sessions)
            }
            _ => (self.launch().await?, 0),
        };
        *shared = Some((chromium.clone(), sessions + new_sessions));
        Ok(chromium)
    }

    async fn launch(&self) -> Result<Arc<Chromium>, BrowserError> {
        let chromium = Arc::new(Chromium::launch(&self.0.options).await?);
        let mut all = self.0.all.lock();
        all.retain(|earlier| earlier.strong_count() > 0);
        all.push(Arc::downgrade(&chromium));
        Ok(chromium)
    }
}
