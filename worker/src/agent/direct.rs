//! A step that was read as direct steps: an exact form, a phrase or a loose form.

use serde_json::json;
use troupe_protocol::{Act, Action, BrowserAction, LooseName, Origin, Reading, RecordingMode, Step, StepEnded};

use super::decision::Next;
use super::queries::{failure_of, missed_target, went_through};
use super::{Agent, open_step};
use crate::progress::{actions_taken, loose_forms, own_acts, site_opening};
use crate::requests::has_only_requests;
use crate::simulations::is_simulation;
use crate::thread::Thread;

pub(super) fn next(agent: &Agent, thread: &Thread, step: &Step, reading: &Reading) -> Next {
    if let Some(stuck) = step.acts().find(|act| act.action.origin == Origin::Direct && !went_through(act)) {
        let may_ask = agent.has_model() && thread.settings.recordings != RecordingMode::Frozen;
        let was_asked = step.thoughts().next().is_some();
        return match was_asked || (may_ask && is_loose_miss(step, reading, stuck)) {
            true => open_step::next(agent, thread, step),
            false => Next::EndStep(failure_of(stuck)),
        };
    }
    if thread.extras().strict
        && let Some(LooseName { wanted, found, .. }) = loose_forms(thread, step, reading).first()
    {
        let reason = format!("`{wanted}` is only a loose match, which --strict refuses; write `{found}`");
        return Next::EndStep(StepEnded::failed(reason));
    }
    // It passes only when each of its own actions has been run.
    match reading.direct.get(actions_taken(step, reading)) {
        Some(_) if !agent.browser => Next::EndStep(StepEnded::error("this step needs the browser tool")),
        // As for the model, which a loose form stands in for.
        Some(action) if reading.loose && !action.navigates() && is_unopened(thread) => {
            Next::Begin(begin(&site_opening()))
        }
        Some(action) => Next::Begin(begin(action)),
        None => Next::EndStep(StepEnded::passed()),
    }
}

pub(super) fn begin(action: &BrowserAction) -> Action {
    Action {
        tool: Action::BROWSER.to_owned(),
        input: json!(action),
        origin: Origin::Direct,
        call: None,
        optional: false,
    }
}

/// Whether the thread has a site, and its current user has not been to any page.
pub(super) fn is_unopened(state: &Thread) -> bool {
    let is_new = state.restore.anchor.is_none() && state.acts_of_user().all(is_simulation);
    (is_new || (!state.has_inherited_anchor() && has_only_requests(state))) && state.settings.base_url.is_some()
}

/// Whether the guess at the step's meaning found nothing, and left the page as it was.
fn is_loose_miss(step: &Step, reading: &Reading, stuck: &Act) -> bool {
    let left_alone = |act: &Act| missed_target(act) || act.action.in_browser().is_some_and(|action| !action.acts());
    reading.loose && left_alone(stuck) && own_acts(step, reading).all(left_alone)
}

#[cfg(test)]
mod tests {
    use serde_json::Value;
    use troupe_protocol::Verdict;

    use super::*;
    use crate::agent::next::next;
    use crate::model::{ModelOptions, ProviderModel};
    use crate::thread::test_log;

    fn click() -> Value {
        json!({"do": "click", "target": troupe_protocol::Target::named("Save")})
    }

    /// The decision in a step with this reading, after these actions and their observations.
    fn after(agent: &Agent, reading: Value, done: &[(Value, Value)]) -> Next {
        let mut events = vec![(0, json!({"kind": "message", "text": "Click Save", "readings": [reading]}))];
        for (input, seen) in done {
            events.push((0, json!({"kind": "action", "tool": "browser", "input": input, "origin": "direct"})));
            let mut seen = seen.clone();
            (seen["kind"], seen["action"]) = ("observation".into(), (events.len() - 1).into());
            events.push((0, seen));
        }
        next(agent, &Thread::fold(&test_log(&events)))
    }

    fn fails(next: Next) -> bool {
        matches!(next, Next::EndStep(StepEnded { verdict: Verdict::Failed, .. }))
    }

    #[test]
    fn only_a_loose_form_that_did_nothing_goes_to_the_model() {
        let mut options = ModelOptions::new("openai-compatible/never-called");
        options.url = Some("http://127.0.0.1:1".to_owned());
        let asking = Agent::new().with_model(ProviderModel::new(options).unwrap());
        let loose = |direct: Value| json!({"direct": direct, "loose": true});
        let missed = || (click(), json!({"target_missed": true}));
        assert_eq!(after(&asking, loose(json!([click()])), &[missed()]), Next::Ask);
        let check = json!(crate::parse_step(r#"Verify "Saved" is visible"#).unwrap());
        assert_eq!(after(&asking, loose(json!([check])), &[(check.clone(), json!({}))]), Next::Ask);

        assert!(fails(after(&Agent::new(), loose(json!([click()])), &[missed()])));
        assert!(fails(after(&asking, json!({"direct": [click()]}), &[missed()])));
        assert!(fails(after(&asking, loose(json!([click()])), &[(click(), json!({}))])));
        assert!(fails(after(
            &asking,
            loose(json!([click(), click()])),
            &[(click(), json!({"success": true})), missed()]
        )));
    }

    #[test]
    fn opening_the_site_for_a_loose_form_is_not_taken_for_its_action() {
        let (loose, opened) = (json!({"direct": [click()], "loose": true}), json!(site_opening()));
        let Next::Begin(action) = after(&Agent::new(), loose, &[(opened, json!({"success": true}))]) else { panic!() };
        assert_eq!(action.input, click());
    }

    #[test]
    fn a_loose_form_is_reported_when_it_passes_and_refused_when_strict() {
        let thread = |strict: bool, rest: &[Value]| {
            let steps = json!([{"text": "Click Save", "line": 3}]);
            let test =
                json!({"id": "t", "name": "", "suite": "", "file": "", "line": 1, "steps": steps, "restart": true});
            let started = json!({
                "kind": "started", "worker": "w", "agent": {}, "system_prompt": "", "settings": {}, "test": test,
                "readings": [{"direct": [click()], "loose": true}], "extras": {"strict": strict},
            });
            let events = [started, json!({"kind": "message", "text": "Click Save", "step": 0})];
            Thread::fold(&test_log(&Vec::from_iter(events.iter().chain(rest).map(|event| (0, event.clone())))))
        };
        let reason = r#"`Click Save` is only a loose match, which --strict refuses; write `Click "Save"`"#;
        assert_eq!(next(&Agent::new(), &thread(true, &[])), Next::EndStep(StepEnded::failed(reason)));
        let reported = |success: bool| {
            let rest = [
                json!({"kind": "action", "tool": "browser", "input": click(), "origin": "direct"}),
                json!({"kind": "observation", "action": 2, "success": success}),
                json!({"kind": "step_ended", "verdict": "passed"}),
                json!({"kind": "verdict", "verdict": "passed"}),
            ];
            json!(thread(false, &rest).result("t".parse().unwrap(), 0).unwrap().loose_matches)
        };
        let exact = r#"Click "Save""#;
        let loose =
            json!({"step": "Click Save", "line": 3, "wanted": "Click Save", "found": exact, "whole_step": true});
        assert_eq!(reported(true), json!([loose]));
        // It missed, and so the pass is the model's.
        assert_eq!(reported(false), json!([]));
    }
}
