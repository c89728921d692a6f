//! Emptying a tab and its context of all that a test has left there.

use std::time::Duration;

use futures::future::try_join_all;

use crate::BrowserError;
use crate::cdp::input::{InputEvent, Point};
use crate::cdp::tab::{self, NavigationOutcome};
use crate::cdp::{Channel, Command, browser, wiping};
use crate::live::Page;
use crate::process::WINDOW_SIZE;
use crate::state::Objection;

const BLANK: &str = "about:blank";
/// Workers end with their page, unless they have asked to live on.
const TIME_FOR_WORKERS: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wipe {
    /// They are broken off, and no new one is taken until the next test begins.
    Connections,
    /// Session and local storage, through a page at each origin.
    WebStorage,
    /// Leaves the page, and with it its timers, locks and channels.
    Page,
    /// Waits until nothing but the tab runs in the context, and so nothing can write any more.
    Workers,
    WindowName,
    /// The headless shell lets a page move and resize any window.
    WindowBounds,
    Pointer,
    History,
    /// IndexedDB, Cache Storage, the private file system and all else that an origin has.
    SiteData,
    Cookies,
    Caches,
    Permissions,
    /// With it goes all emulation.
    Channel,
}

impl Wipe {
    /// Whether it can be done side by side with the others of which that is true.
    fn needs_no_order(self) -> bool {
        use Wipe::*;
        matches!(self, WindowBounds | Pointer | History | SiteData | Cookies | Caches | Permissions)
    }
}

/// What keeps one test from the next. Troupe always has the default; the tests of isolation take one thing out at a time.
#[derive(Clone, Debug)]
pub struct Safeguards {
    /// In the order in which they are done.
    pub wipes: Vec<Wipe>,
    pub overruled: Vec<Objection>,
}

impl Default for Safeguards {
    fn default() -> Self {
        use Wipe::*;
        let wipes = vec![
            Connections,
            WebStorage,
            Page,
            Workers,
            WindowName,
            WindowBounds,
            Pointer,
            History,
            SiteData,
            Cookies,
            Caches,
            Permissions,
            Channel,
        ];
        Self { wipes, overruled: Vec::new() }
    }
}

/// Works on a page whose requests are all answered with a blank page.
pub(super) struct Wiper<'a> {
    pub(super) page: &'a Page,
    pub(super) channel: &'a Channel,
}

impl Wiper<'_> {
    pub(super) async fn wipe_all(&self, wipes: &[Wipe]) -> Result<(), BrowserError> {
        // In this order, so that no page that goes unreported has run a script.
        self.call(wiping::stop_scripts(self.channel)).await?;
        self.call(wiping::stop_watching_pages(self.channel)).await?;
        for stage in wipes.chunk_by(|one, next| one.needs_no_order() && next.needs_no_order()) {
            try_join_all(stage.iter().map(|wipe| self.wipe(*wipe))).await?;
        }
        Ok(())
    }

    async fn wipe(&self, wipe: Wipe) -> Result<(), BrowserError> {
        let (channel, context) = (self.channel, self.page.context());
        let origins = self.page.state().footprint().origins().to_vec();
        match wipe {
            // Done as the test ended, since this task may be slow to start.
            Wipe::Connections => {}
            // A page at the only origin saves loading one there.
            Wipe::WebStorage if self.clear_storage_in_place(&origins).await => {}
            // The first origin comes last, so that the process which stays is the one that the next test wants.
            Wipe::WebStorage => {
                for origin in origins.iter().rev() {
                    let url = format!("{origin}/.troupe-wipe");
                    self.go_to(&url).await?;
                    self.run_at(&url, "sessionStorage.clear(), localStorage.clear()").await?;
                }
            }
            Wipe::Page => self.go_to(BLANK).await?,
            Wipe::Workers => {
                let alone = self.page.until(self.page.deadline(TIME_FOR_WORKERS), self.tab_is_alone()).await;
                alone.ok_or_else(|| BrowserError::Failed("a worker outlives its page".to_owned()))??
            }
            Wipe::WindowName => self.run_at(BLANK, "name = ''").await?,
            Wipe::WindowBounds => {
                let (width, height) = WINDOW_SIZE;
                let is_as_opened = format!("!screenX && !screenY && outerWidth == {width} && outerHeight == {height}");
                self.run_at(BLANK, &format!("{is_as_opened} || (resizeTo({width}, {height}), moveTo(0, 0))")).await?
            }
            // Or the next page would be told that the mouse is over it.
            Wipe::Pointer => {
                self.call(InputEvent::mouse_move(Point { x: -1.0, y: -1.0 }, None).into_command(channel)).await?
            }
            Wipe::History => self.call(tab::clear_history(channel)).await?,
            Wipe::SiteData => {
                for origin in &origins {
                    self.call(wiping::clear_site_data(channel, origin)).await?;
                }
            }
            Wipe::Cookies => self.call(wiping::clear_cookies(context.id())).await?,
            Wipe::Caches => {
                // Always, since what comes from there would pass by the next test's mocks.
                self.call(wiping::clear_memory_cache(channel)).await?;
                let is_shareable = self.page.state().footprint().cached().is_shareable();
                if !is_shareable {
                    self.call(wiping::clear_http_cache(channel)).await?;
                }
            }
            Wipe::Permissions => {
                self.call(wiping::reset_permissions(context.id())).await?;
                browser::settle_permissions(context.id()).into_iter().for_each(|command| self.page.send(command));
            }
            Wipe::Channel => self.call(wiping::close_channel(channel)).await?,
        }
        Ok(())
    }

    /// Returns whether that was possible. The browser refuses if the page has just left the origin.
    async fn clear_storage_in_place(&self, origins: &[String]) -> bool {
        let [only] = origins else { return false };
        let is_there = self.page.state().footprint().top_origin() == Some(only.as_str());
        let clear = |is_local| self.call(wiping::clear_web_storage(self.channel, only, is_local));
        is_there && try_join_all([false, true].map(clear)).await.is_ok()
    }

    async fn go_to(&self, url: &str) -> Result<(), BrowserError> {
        match self.call(tab::go_to(self.channel, url)).await? {
            NavigationOutcome::Started => Ok(()),
            other => Err(BrowserError::Failed(format!("the tab did not leave its page: {other:?}"))),
        }
    }

    /// Fails unless the tab was at `url`, since the test's page may have begun a navigation of its own.
    async fn run_at(&self, url: &str, script: &str) -> Result<(), BrowserError> {
        match self.call(wiping::run(self.channel, script)).await? {
            Some(place) if place == url => Ok(()),
            _ => Err(BrowserError::Failed(format!("`{script}` did not run where it should"))),
        }
    }

    async fn tab_is_alone(&self) -> Result<(), BrowserError> {
        let own = self.page.context().id();
        while self.call(wiping::contexts_of_targets()).await?.iter().filter(|context| *context == own).count() > 1 {
            tokio::time::sleep(Duration::from_millis(10)).await;
        }
        Ok(())
    }

    fn call<T>(&self, command: Command<T>) -> impl Future<Output = Result<T, BrowserError>> + use<T> {
        self.page.context().connection().call(command)
    }
}
