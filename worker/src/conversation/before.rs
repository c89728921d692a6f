//! Trying a model's checks against the page as it was before its step.

use std::time::Duration;

use troupe_browser::Snapshot;
use troupe_protocol::{Act, Action, BrowserAction, Check, Qualifiers, Step};

use super::evidence::is_change;
use super::halt::Halt;
use super::holder::Holder;
use super::page::Page;
use crate::agent::evidence::{Mood, can_be_tried_on_copy, from_outline, may_be_news};
use crate::agent::queries::moves;

/// A copy does not change, so a check of it has nothing to wait for.
const COPY_TIMEOUT_MS: u64 = 50;

/// The page before each of the step's actions. Snapshots are lost with a holder, and none is taken before a
/// banner is dismissed, so where they fall short the outlines in the log stand in.
pub(super) async fn pages_before(
    holder: &Holder,
    page: &mut Page,
    step: &Step,
    mood: Mood,
) -> Result<Vec<Snapshot>, Halt> {
    let kept = page.evidence().pages_before_actions();
    let on_page = |act: &&Act| is_change(act) && act.action.tool == Action::BROWSER;
    let expected = step.acts().filter(on_page).filter(|act| !act.action.optional).count();
    let mut pages = Vec::new();
    if kept.len() < expected.max((mood == Mood::Instruction).into()) {
        let acting = moves(step).into_iter().filter(|(_, acts)| acts.iter().any(on_page));
        for id in acting.filter_map(|(thought, _)| thought.saw.as_ref()) {
            let outline = holder.journal().blob(id).await?;
            pages.extend(outline.map(|outline| from_outline(&String::from_utf8_lossy(&outline))));
        }
    }
    pages.extend_from_slice(kept);
    Ok(pages)
}

/// Whether each of `checks`, which are filled in, held on the page that was `first` and is now as `now`. They are
/// evaluated on its copy. Without one, the two snapshots decide.
pub(super) async fn held_before(
    holder: &Holder,
    page: &mut Page,
    checks: &[Check],
    first: &Snapshot,
    now: &Snapshot,
) -> Result<Vec<bool>, Halt> {
    let (settings, _) = holder.browser_settings()?;
    let copy = match page.evidence().copy_before_step() {
        Some(copy) => Some(holder.clock().paused(page.session().open_copy(&copy, &settings)).await?),
        None => None,
    };
    let mut held = Vec::new();
    for check in checks {
        held.push(match copy.as_ref().filter(|_| can_be_tried_on_copy(check)) {
            Some(copy) => {
                let brief = Qualifiers::new(Vec::new(), Some(COPY_TIMEOUT_MS));
                let check = BrowserAction::Verify(check.clone()).qualified(brief);
                copy.perform(&check, Duration::from_millis(COPY_TIMEOUT_MS)).await?.is_ok()
            }
            None => !may_be_news(check, first, now),
        });
    }
    Ok(held)
}
