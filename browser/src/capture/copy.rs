//! A still copy of a page, which `page/copy.js` takes and draws again in a session of its own.

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use serde_json::Value;
use troupe_protocol::BrowserSettings;

use crate::find::shadows::adopt_closed_roots_untimed;
use crate::find::views::all_views;
use crate::input::navigate::go_to;
use crate::live::Page;
use crate::live::script::call_script;
use crate::live::wait::{call_script_when_ready, read_when_ready, run_browser_work};
use crate::{BrowserError, Clock, SessionOptions, WriteGate};

/// Where a copy is drawn. Nothing in it runs or loads.
const EMPTY_PAGE: &str = "data:text/html,<!doctype html>\
    <meta http-equiv=content-security-policy content=\"default-src 'none'; style-src 'unsafe-inline'\"><body>";
const LOAD_TIMEOUT: Duration = Duration::from_secs(30);

/// What a page showed, with no script. It may hold secrets, and so is never stored.
#[derive(Debug)]
pub struct PageCopy(Value);

struct NoWrites;

#[async_trait]
impl WriteGate for NoWrites {
    async fn approve(&self, _method: &str, _url: &str) -> bool {
        false
    }
}

/// None for a page that has frames, is very large or does not answer.
pub(crate) async fn copy_page(page: &Page) -> Result<Option<PageCopy>, BrowserError> {
    let read = || async {
        let views = all_views(page).await?;
        if views.len() > 1 {
            return Ok(None);
        }
        adopt_closed_roots_untimed(page, &views).await?;
        call_script::<Option<Value>>(page, "copyPage", ()).await
    };
    Ok(read_when_ready(page, read).await?.flatten().map(PageCopy))
}

/// For a session that only shows a copy, at the size of the page that had `settings`.
pub(crate) fn options_for_copy(settings: &BrowserSettings) -> SessionOptions {
    SessionOptions {
        gate: Arc::new(NoWrites),
        safe_requests: Vec::new(),
        clock: Clock::default(),
        alone: false,
        typing_rule: Arc::new(|_, _| None),
        settings: BrowserSettings { device: settings.device, viewport: settings.viewport, ..Default::default() },
        base_url: None,
        folder: Default::default(),
        largest_download: 0,
    }
}

pub(crate) async fn show_copy(page: &Page, copy: &PageCopy) -> Result<(), BrowserError> {
    let show = async {
        go_to(page, EMPTY_PAGE, page.deadline(LOAD_TIMEOUT)).await?;
        call_script_when_ready(page, "showCopy", (&copy.0,)).await
    };
    run_browser_work(page, "drawing a copy of the page", show).await
}
