//! The agent's one decision, as a pure function: given the log so far, what happens next.

use troupe_protocol::{
    Action, Ending, Fact, Message, Origin, RecordingMode, Status, Step, StepEnded, ThreadState, Verdict,
};

use super::decision::Next;
use super::queries::{failure_of, recording_of, went_through};
use super::{Agent, direct, open_step, replay};
use crate::conditions::next_consequence;
use crate::progress::site_opening;
use crate::thread::Thread;

pub(crate) fn next(agent: &Agent, thread: &Thread) -> Next {
    if thread.status != Status::Running {
        return Next::Rest;
    }
    let wrong = thread.open_steps().iter().find(|step| step.went_wrong());
    // A test goes on past a missing baseline, so that one run takes all its new pictures. It fails even so.
    let stops = |step: &Step| step.went_wrong() && !thread.lacks_only_a_baseline(step);
    match thread.current_step() {
        Some(step) if wrong.is_none() || step.message.step.is_some() => within(agent, thread, step),
        // What users sent after a step that went wrong is not taken.
        Some(_) => Next::End(ending(thread, wrong)),
        None => planned(thread, thread.open_steps().iter().any(stops))
            .map_or_else(|| Next::End(ending(thread, wrong)), Next::Send),
    }
}

fn within(agent: &Agent, thread: &Thread, step: &Step) -> Next {
    if let Some(act) = thread.pending_act() {
        return Next::Perform(Box::new(act.clone()));
    }
    if step.acts().next_back().is_some_and(went_through)
        && let Some(action) = next_consequence(step, |act| thread.happened(Fact::ConditionHeld, act))
    {
        return Next::Begin(Action { optional: true, ..direct::begin(&action) });
    }
    let reading = thread.reading_of(step);
    if reading.is_direct() {
        return direct::next(agent, thread, step, reading);
    }
    if let Some(act) = step.acts().next_back().filter(|act| act.action.origin == Origin::Direct && !went_through(act)) {
        return Next::EndStep(failure_of(act));
    }
    if agent.browser && direct::is_unopened(thread) {
        return Next::Begin(direct::begin(&site_opening()));
    }
    match recording_of(thread, step) {
        _ if thread.spec_of(step).is_some_and(|spec| spec.visual) => open_step::visual(agent, step),
        Some(recorded) => replay::next(agent, thread, step, recorded),
        None if thread.settings.recordings == RecordingMode::Frozen => {
            Next::EndStep(StepEnded::error("this step is not recorded, and recordings are frozen"))
        }
        None => open_step::next(agent, thread, step),
    }
}

/// The test's next step. After one that went wrong, only teardown steps are left.
fn planned(state: &ThreadState, went_wrong: bool) -> Option<Message> {
    let steps = &state.unfinished_test()?.steps;
    let sent = state.steps.iter().rev().find_map(|step| step.message.step).map_or(0, |last| last + 1);
    let (position, spec) = steps.iter().enumerate().skip(sent).find(|(_, spec)| spec.teardown || !went_wrong)?;
    Some(Message { text: spec.text.clone(), step: Some(position) })
}

fn ending(state: &ThreadState, wrong: Option<&Step>) -> Ending {
    let unjudged = |reason: String| Ending { verdict: Verdict::Error, reason: Some(reason), restart: true };
    match wrong.and_then(|step| step.ended.as_ref()) {
        Some(StepEnded { verdict: Verdict::Failed, reason, .. }) if state.outcome_unknown || state.inexact => {
            let doubt = if state.outcome_unknown {
                "an action's outcome unknown"
            } else {
                "a page that may have lost something"
            };
            unjudged(format!(
                "an interruption left {doubt}, so this may be no fault of the app: {}",
                reason.as_deref().unwrap_or_default()
            ))
        }
        Some(ended) => Ending { verdict: ended.verdict, reason: ended.reason.clone(), restart: ended.restart },
        None if state.unproven => {
            unjudged("an interruption left an action's outcome unknown, and no later check shows it".to_owned())
        }
        None if state.open_steps().is_empty() => {
            Ending { restart: false, ..unjudged("the test has no steps".to_owned()) }
        }
        None => Ending { verdict: Verdict::Passed, reason: None, restart: false },
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};
    use troupe_protocol::BrowserAction;

    use super::*;
    use crate::thread::test_log;

    /// The decision in a step that was read as `readings`, after these actions of these origins have succeeded.
    fn after(readings: Value, done: &[(&str, &str)]) -> Next {
        let mut events = vec![(0, json!({"kind": "message", "text": "Reload", "readings": readings}))];
        for (action, origin) in done {
            events.push((0, json!({"kind": "action", "tool": "browser", "input": {"do": action}, "origin": origin})));
            events.push((0, json!({"kind": "observation", "action": events.len() - 1, "success": true})));
        }
        next(&Agent::new(), &Thread::fold(&test_log(&events)))
    }

    #[test]
    fn a_direct_step_passes_only_when_each_of_its_own_actions_has_run() {
        let two = || json!([{"direct": [{"do": "reload"}, {"do": "go_back"}]}]);
        assert_eq!(after(two(), &[("submit_form", "recording")]), Next::Begin(direct::begin(&BrowserAction::Reload)));
        assert_eq!(after(two(), &[("reload", "direct")]), Next::Begin(direct::begin(&BrowserAction::GoBack)));
        assert_eq!(after(two(), &[("reload", "direct"), ("go_back", "direct")]), Next::EndStep(StepEnded::passed()));
    }

    #[test]
    fn a_step_that_was_read_as_the_models_is_not_made_direct_by_a_worker_that_could_read_it() {
        let Next::EndStep(ended) = after(json!([{}]), &[("submit_form", "recording")]) else { panic!() };
        assert_eq!(ended.verdict, Verdict::Error, "{ended:?}");
    }
}
