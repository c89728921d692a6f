//! What can be acted on in the active tab, each with the words that pick it.

use std::time::{Duration, Instant};

use serde::Deserialize;

use super::snapshot::open_dialog;
use crate::BrowserError;
use crate::find::naming::{Naming, among_frames};
use crate::find::shadows::adopt_closed_roots_untimed;
use crate::find::views::staying_views;
use crate::live::Page;
use crate::live::script::call_script_in;
use crate::live::wait::read_when_ready;

/// Each name costs a search of its document. Those in the window are named first.
pub const MOST_NAMED_CONTROLS: usize = 200;
/// For all of them. It leaves time for the rest within a read's time-out.
const LONGEST_NAMING: Duration = Duration::from_secs(3);

/// The texts are whole, and may hold secrets.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct PageControls {
    pub url: String,
    pub title: String,
    /// The visible text, a line for each block.
    pub lines: Vec<String>,
    pub controls: Vec<PageControl>,
    /// How many more there are: past the limits, or such that no words pick them.
    pub left_out: usize,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct PageControl {
    /// As in "button", "field" or "select".
    pub kind: String,
    pub name: String,
    /// In words, and empty if there is nothing to say. It never has a password field's value.
    pub state: String,
    pub is_checked: bool,
    pub naming: Naming,
}

/// None for a page that is hung or never stops loading.
pub(crate) async fn name_controls(page: &Page) -> Result<Option<PageControls>, BrowserError> {
    let read = || async {
        let views = staying_views(page).await?;
        adopt_closed_roots_untimed(page, &views).await?;
        let (mut whole, began) = (PageControls::default(), Instant::now());
        for view in &views {
            let time_left = LONGEST_NAMING.saturating_sub(began.elapsed()).as_millis() as u64;
            let limits = (MOST_NAMED_CONTROLS.saturating_sub(whole.controls.len()), time_left);
            let own: PageControls = call_script_in(page, &view.world, "nameControls", limits).await?;
            let namings = own.controls.iter().map(|control| control.naming.clone()).collect();
            for (control, naming) in own.controls.into_iter().zip(among_frames(page, &views, view, namings).await?) {
                match naming {
                    Some(naming) => whole.controls.push(PageControl { naming, ..control }),
                    None => whole.left_out += 1,
                }
            }
            if view.path.is_empty() {
                (whole.url, whole.title) = (own.url, own.title);
            }
            whole.lines.extend(own.lines);
            whole.left_out += own.left_out;
        }
        Ok(whole)
    };
    let behind_dialog = |(url, dialog): (String, String)| PageControls {
        url,
        lines: vec![format!("Waiting for an answer: {dialog}")],
        ..PageControls::default()
    };
    Ok(read_when_ready(page, read).await?.or_else(|| open_dialog(page).map(behind_dialog)))
}
