//! Running a step that changes a mock, the clock or the place.

use troupe_browser::Change;
use troupe_protocol::{Act, BrowserAction, Fact, Observation};

use super::changes::change_of;
use super::checkpoint::note_websocket;
use super::halt::Halt;
use super::holder::Holder;
use super::page::{LONGEST_SETTLING, Page};
use super::page_slot::PageSlot;
use super::surroundings::{Catching, apply};
use crate::agent::queries::holds_dialogs;
use crate::steps::print_step;

/// Runs the step's own change. Before any step has needed a page it is only logged, so that a page which a setup left
/// is first loaded with it in place.
pub(super) async fn simulate(
    holder: &Holder,
    slot: &mut PageSlot,
    act: &Act,
    action: &BrowserAction,
) -> Result<Observation, Halt> {
    let (entry, is_early) = {
        let thread = holder.journal().state();
        let entry = thread.simulations().entries().last().filter(|entry| entry.seq == act.seq).cloned();
        (entry, thread.simulations().first_other().is_none())
    };
    let entry = entry.ok_or_else(|| Halt::error("this step is not in the log"))?;
    let filled = holder.fill(action)?;
    if is_early && slot.live().is_none() {
        change_of(holder, &entry, false).await?;
        return Ok(Observation::succeeded(holder.secrets().scrub(&print_step(&filled))));
    }
    let page = slot.open().await?;
    page.catch_up(u64::MAX, Catching::Live).await?;
    let change = change_of(holder, &entry, true).await?;
    if matches!(change, Change::AdvanceClock { .. }) && lacks_timers(holder, page) {
        return Err(Halt::restart("an interruption lost the page's timers, which an earlier step had advanced"));
    }
    // What the last step began is still the mock's to answer.
    if matches!(change, Change::EndMocks(_)) {
        page.session().let_settle(holder.step_timeout().min(LONGEST_SETTLING)).await?;
    }
    page.session().hold_dialogs(holds_dialogs(&holder.journal().state(), act));
    if !matches!(change, Change::AddMock(_) | Change::EndMocks(_) | Change::SetClock { .. }) {
        note_websocket(holder, page.session()).await?;
        page.before_action(act).await?;
    }
    page.surroundings().note_applied(act.seq);
    let outcome = page.session().simulator().perform(action, &change, holder.timeout_of(action)).await?;
    let observation = page.observe(&filled, outcome);
    for other in slot.each_live().filter(|_| observation.success) {
        if other.surroundings().applied() < act.seq {
            other.catch_up(u64::MAX, Catching::Live).await?;
            other.surroundings().note_applied(act.seq);
            apply(holder, other.session(), &change).await?;
        }
    }
    Ok(observation)
}

/// A page that was loaded again has set its timers anew, so an advance could fire one a second time, or too late.
fn lacks_timers(holder: &Holder, page: &mut Page) -> bool {
    let thread = holder.journal().state();
    let has_loaded_since =
        |seq: u64| thread.acts_of_user().any(|act| act.seq >= seq && thread.happened(Fact::Loaded, act));
    page.surroundings().skipped_advance().is_some_and(|seq| !has_loaded_since(seq))
}
