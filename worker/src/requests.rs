//! What a thread's log says of its requests: which actions need no page, and which response a step means.

use troupe_protocol::{Act, BrowserAction, Event, EventBody, Origin, Subject, ThreadState, is_off_page, subjects_read};

use crate::progress::actions_taken;
use crate::simulations::is_simulation;
use crate::thread::Thread;

pub(crate) fn is_request(action: &BrowserAction) -> bool {
    matches!(action.bare(), BrowserAction::Request(_))
}

pub(crate) fn sends_request(act: &Act) -> bool {
    act.action.in_browser().is_some_and(|action| is_request(&action))
}

/// The positions of the actions that were done with no page.
pub(crate) fn off_page_acts(thread: &ThreadState) -> Vec<u64> {
    let mut follows_request = false;
    let off_page = |act: &Act| {
        let action = act.action.in_browser()?;
        follows_request = if action.acts() && !is_simulation(act) { is_request(&action) } else { follows_request };
        // A model's and a recording's checks are of the page that it was shown.
        (act.action.origin == Origin::Direct && is_off_page(&action, follows_request)).then_some(act.seq)
    };
    thread.acts().filter_map(off_page).collect()
}

/// Whether `act`, which is `action`, is done with no page.
pub(crate) fn needs_no_page(thread: &ThreadState, act: &Act, action: &BrowserAction) -> bool {
    let does = |act: &&Act| !is_simulation(act) && act.action.in_browser().is_some_and(|action| action.acts());
    let follows_request = || thread.acts().rev().find(does).is_some_and(sends_request);
    act.action.origin == Origin::Direct
        && (is_off_page(action, false) || (is_off_page(action, true) && follows_request()))
}

/// Whether the current user has sent requests, and done nothing else.
pub(crate) fn has_only_requests(thread: &ThreadState) -> bool {
    let off_page = off_page_acts(thread);
    let own = || thread.acts_of_user().filter(|act| !is_simulation(act));
    own().next().is_some_and(sends_request) && own().all(|act| off_page.contains(&act.seq))
}

pub(crate) fn latest_request(thread: &ThreadState) -> Option<&Act> {
    thread.acts().rev().find(|act| sends_request(act))
}

/// By the events, since the fold forgets a write when a page goes on to make routine ones to the same endpoint.
pub(crate) fn has_written(events: &[Event], act: &Act) -> bool {
    let is_own = |event: &Event| matches!(&event.body, EventBody::Write(write) if write.action == Some(act.seq));
    events.iter().skip(act.seq as usize).any(is_own)
}

/// Whether a lost page has input or a write that its anchor lacks. A new anchor must then be saved from a rebuilt page.
pub(crate) fn has_unsaved_page(thread: &Thread) -> bool {
    let had_page = |act: &&Act| thread.simulations().first_other().is_some_and(|first| act.seq >= first);
    let restore = &thread.restore;
    let is_unsaved = |act: &&Act| {
        act.seq > restore.anchored_at || restore.open_writes.iter().any(|(_, owner, _)| *owner == Some(act.seq))
    };
    let mut unsaved =
        thread.acts_of_user().filter(had_page).filter(is_unsaved).filter_map(|act| act.action.in_browser());
    unsaved.any(|action| action.acts() && !is_request(&action))
}

/// Whether a check of the status follows the request in progress, before anything else is done.
pub(crate) fn has_status_checked(thread: &Thread) -> bool {
    let Some(step) = thread.current_step() else { return false };
    let reading = thread.reading_of(step);
    let later = thread.steps_after(step).map(|(_, reading)| reading).take_while(|reading| reading.is_direct());
    let own = reading.direct.iter().skip(actions_taken(step, reading));
    // What follows a condition may act.
    let is_look = |action: &&BrowserAction| !action.acts() && !matches!(action, BrowserAction::If(_));
    let mut looks = own.chain(later.flat_map(|reading| &reading.direct)).take_while(is_look);
    looks.any(|action| matches!(action, BrowserAction::Verify(_)) && subjects_read(action) == [&Subject::Status])
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::steps::parse_current;
    use crate::thread::test_log;

    const STATUS: &str = "Verify the response status is 404";

    /// In which the first `begun` of the steps have their action, and all but the last of those have ended.
    fn thread(steps: &[&str], begun: usize) -> Thread {
        let actions: Vec<_> = steps.iter().map(|step| parse_current(step).unwrap()).collect();
        let message = |action| json!({"kind": "message", "text": "", "readings": [{"direct": [action]}]});
        let mut events: Vec<_> = actions.iter().map(message).collect();
        for (place, action) in actions[..begun].iter().enumerate() {
            events.extend((place > 0).then(|| json!({"kind": "step_ended", "verdict": "passed"})));
            events.push(json!({"kind": "action", "tool": "browser", "input": action, "origin": "direct"}));
        }
        Thread::fold(&test_log(&Vec::from_iter(events.into_iter().map(|event| (0, event)))))
    }

    #[test]
    fn the_status_is_the_requests_until_a_step_acts_on_the_page() {
        let is_requests = |steps: &[&str]| {
            let thread = thread(steps, steps.len());
            off_page_acts(&thread).last() == thread.acts().next_back().map(|act| &act.seq)
        };
        assert!(is_requests(&["Go to /", "Send GET /a", r#"Verify "A" is visible"#, STATUS]));
        assert!(!is_requests(&["Send GET /a", "Go to /", STATUS]) && !is_requests(&[STATUS]));
    }

    #[test]
    fn only_a_check_before_the_next_action_answers_for_a_status() {
        let is_checked = |later: &[&str]| has_status_checked(&thread(&[&["Send GET /a"], later].concat(), 1));
        assert!(is_checked(&[STATUS]) && is_checked(&[r#"Verify the response at "$.a" is "1""#, STATUS]));
        for later in [&[][..], &["Send GET /b", STATUS], &["Reload", STATUS], &["Remember the response status as s"]] {
            assert!(!is_checked(later), "{later:?}");
        }
    }
}
