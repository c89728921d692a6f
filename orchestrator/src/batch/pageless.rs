//! Telling a batch that only sends requests, for which no browser is started.

use troupe_protocol::{BatchExtras, BatchSpec, BrowserAction, Unit, is_off_page};
use troupe_worker::phrases::Phrasebook;

/// Whether any step of `batch` may use a page.
pub fn needs_browser(batch: &BatchSpec, extras: &BatchExtras) -> bool {
    let mut book = Phrasebook::new(&extras.phrases);
    let uses_page = |Unit { test, .. }: &Unit| {
        let mut follows_request = false;
        let mut is_on_page = |action: &BrowserAction| {
            follows_request |= matches!(action.bare(), BrowserAction::Request(_));
            !is_off_page(action, follows_request)
        };
        let mut readings =
            test.steps.iter().map(|step| book.read(&test.file, step).ok().filter(|read| read.is_direct()));
        readings.any(|reading| reading.is_none_or(|reading| reading.direct.iter().any(&mut is_on_page)))
    };
    batch.units.is_empty() || batch.units.iter().any(uses_page)
}
