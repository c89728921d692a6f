//! Waiting for the page that input began to load, which has a time limit of its own.

use std::time::{Duration, Instant};

use crate::live::wait::{await_writes, run_step, settle, wait_for};
use crate::live::{Deadline, Page};
use crate::state::PageState;
use crate::{BrowserError, Miss};

fn is_loading(state: &PageState, now: Instant) -> bool {
    state.tabs().active().is_some() && !state.is_ready(now) && state.dialogs().open().is_none()
}

/// Whether a page is on its way, and has more time for that than the step had.
pub(super) fn is_awaited(page: &Page) -> bool {
    let has_more_time = {
        let recall = page.recall();
        recall.load_limit() > recall.step_timeout()
    };
    has_more_time && is_loading(&page.state(), Instant::now())
}

/// Goes on from input whose page has not come within the step's `timeout`. One that never comes is left to the next
/// step, which may have no need of it, unless it is the answer to a write.
pub(super) async fn await_arrival(
    page: &Page,
    deadline: Deadline,
    timeout: Duration,
) -> Result<Result<(), Miss>, BrowserError> {
    let limit = page.recall().load_limit().saturating_add(timeout.saturating_mul(3));
    let work = async {
        if wait_for(page, deadline, |state, now| !is_loading(state, now)).await? {
            if page.state().dialogs().open().is_some() {
                return Ok(());
            }
            settle(page, page.deadline(timeout)).await?;
        }
        await_writes(page, timeout).await
    };
    run_step(page, limit, Box::pin(work)).await
}
