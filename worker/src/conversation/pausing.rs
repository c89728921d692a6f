//! Where a thread may pause, and how long its work goes on after an interruption.

use std::time::Duration;

use troupe_protocol::{BrowserAction, ThreadState};

use crate::agent::calls::FINISH;
use crate::agent::decision::Next;
use crate::requests::needs_no_page;
use crate::{Control, Interruption};

/// Input that is cut off may leave its outcome unknown, so a hand-over gives it this long to finish.
const HAND_OVER_GRACE: Duration = Duration::from_millis(900);
/// For a wait, a check of the page or a call of the model.
const PAUSE_GRACE: Duration = Duration::from_secs(2);

/// A rebuilt page lacks the message that answered the last input, and a response is lost with its holder. So the steps
/// that read either come before a pause. `cut_off` is the action that has had its grace.
pub(super) fn may_pause_before(next: &Next, cut_off: Option<u64>) -> bool {
    match next {
        Next::Begin(action) => action.tool != FINISH && action.in_browser().is_none_or(|action| action.acts()),
        Next::Perform(act) => cut_off == Some(act.seq),
        Next::Rest | Next::Prepare(_) | Next::Ask | Next::Judge => true,
        Next::Send(_) | Next::Condense(_) | Next::EndStep(_) | Next::End(_) => false,
    }
}

/// Only work that a thread may then pause before, since any other would just begin again.
pub(super) fn may_cut_for_pause(next: &Next, thread: &ThreadState) -> bool {
    match next {
        Next::Perform(act) => act.action.in_browser().is_some_and(|action| {
            matches!(action.bare(), BrowserAction::Wait { .. })
                || !(action.acts() || needs_no_page(thread, act, &action))
        }),
        other => matches!(other, Next::Prepare(_) | Next::Ask | Next::Judge),
    }
}

/// Returns when the work in progress is to be cut off.
pub(super) async fn time_to_cut_off(control: &Control, is_input: bool, may_cut_for_pause: bool) {
    let interruption = match control.interrupted().await {
        Some(Interruption::Pause) if !may_cut_for_pause => control.interrupted_beyond_pause().await,
        Some(Interruption::Pause) => {
            tokio::time::timeout(PAUSE_GRACE, control.interrupted_beyond_pause()).await.ok().flatten()
        }
        other => other,
    };
    if interruption == Some(Interruption::HandOver) && is_input {
        tokio::time::sleep(HAND_OVER_GRACE).await;
    }
}
