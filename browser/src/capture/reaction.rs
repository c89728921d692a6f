//! What has come of the last action, beyond what a snapshot shows.

use serde::de::DeserializeOwned;

use crate::BrowserError;
use crate::find::views::{call_in_each, staying_views};
use crate::live::Page;
use crate::live::wait::read_when_ready;

/// The texts that showed after the last action, and have gone again.
pub(crate) async fn passing_messages(page: &Page) -> Result<Vec<String>, BrowserError> {
    Ok(ask_frames::<Vec<String>>(page, "passingMessages").await?.concat())
}

/// Whether anything has come of the last action. None for a new document, and for a page with other frames that may have
/// changed.
pub(crate) async fn shows_reaction(page: &Page) -> Result<Option<bool>, BrowserError> {
    Ok(match ask_frames::<Option<bool>>(page, "showsReaction").await?[..] {
        [only] => only,
        ref several => several.contains(&Some(true)).then_some(true),
    })
}

async fn ask_frames<T: DeserializeOwned>(page: &Page, function: &str) -> Result<Vec<T>, BrowserError> {
    let read = || async { call_in_each(page, &staying_views(page).await?, function, ()).await };
    Ok(read_when_ready(page, read).await?.unwrap_or_default())
}
