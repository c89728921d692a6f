//! What a step needs of a worker, and what a worker has.

use std::collections::BTreeSet;

use troupe_protocol::{Action, BrowserAction, Check, Conditional, Reading, RecordedStep, RecordingMode, StepSpec};
use troupe_worker::Agent;
use troupe_worker::needs::{MODEL, ability_needed, language_need, step_needs_model};
use troupe_worker::steps::{LANGUAGE, read};

use super::first_release::can_replay;

/// A recorded step needs none, though one could repair it.
pub fn needs_model(step: &StepSpec, mode: RecordingMode) -> bool {
    step_needs_model(step, &read(step), mode)
}

/// A model, or tools by name.
pub(super) fn needs_of(step: &StepSpec, reading: &Reading, mode: RecordingMode) -> BTreeSet<String> {
    match &step.recorded {
        _ if step_needs_model(step, reading, mode) => [MODEL.to_owned()].into(),
        Some(recorded) if !reading.is_direct() => tools_of(recorded),
        _ => [Action::BROWSER.to_owned()].into(),
    }
}

fn tools_of(RecordedStep { actions, checks, .. }: &RecordedStep) -> BTreeSet<String> {
    let is_of_the_page = |check: &Check| !matches!(check.bare(), Check::File { .. } | Check::Output { .. });
    let for_checks = (actions.is_empty() || checks.iter().any(is_of_the_page)).then(|| Action::BROWSER.to_owned());
    actions.iter().map(|action| action.tool.clone()).chain(for_checks).collect()
}

/// A recording counts even where it will not be replayed, since a worker must decode all of a test to run it.
pub(super) fn recording_need(step: &StepSpec) -> Option<String> {
    let is_newer = step.recorded.as_ref().is_some_and(|recorded| !can_replay(recorded));
    is_newer.then(|| language_need(&Reading::default().in_language(LANGUAGE)))?
}

/// Of its direct steps, and of its recording.
pub(super) fn abilities_of(step: &StepSpec, reading: &Reading) -> BTreeSet<String> {
    let recorded = step.recorded.iter().flat_map(|recorded| {
        let actions = recorded.actions.iter().filter_map(|action| serde_json::from_value(action.input.clone()).ok());
        actions.chain(recorded.checks.iter().cloned().map(BrowserAction::Verify))
    });
    let all = reading.direct.iter().cloned().chain(recorded).flat_map(|action| Conditional::parts_of(&action));
    all.filter_map(|action| ability_needed(&action)).map(str::to_owned).collect()
}

/// The texts of a step's reading that may come from a phrase, a page or a region, and so not be in the step itself.
pub(super) fn added_texts(reading: &Reading) -> Vec<String> {
    if reading.language.is_some() { reading.texts() } else { Vec::new() }
}

pub fn offers_of(agent: &Agent) -> Vec<String> {
    agent.settings().tools.into_iter().chain(agent.has_model().then(|| MODEL.to_owned())).collect()
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, from_value, json};
    use troupe_protocol::{BatchOptions, BatchSpec, Unit};

    use crate::batch::{Plan, Purpose, submit};

    fn unit(actions: Value, checks: Value) -> Unit {
        let step = json!({"text": "Do it", "recorded": {"step": "Do it", "actions": actions, "checks": checks}});
        let test = json!({"id": "t", "name": "", "suite": "", "file": "", "line": 1, "steps": [step], "restart": true});
        from_value(json!({"test": test, "settings": {}})).unwrap()
    }

    fn browser(input: Value) -> Value {
        json!({"tool": "browser", "input": input})
    }

    /// Those of the queue that the unit is put in.
    async fn needs(unit: Unit) -> String {
        let folder = tempfile::tempdir().unwrap();
        let store = troupe_store::open(&format!("sqlite:{}/t.db", folder.path().display())).await.unwrap();
        submit(&*store, &BatchSpec::new(BatchOptions::default(), vec![unit]), &[]).await.unwrap();
        store.backlog().await.unwrap()[0].queue.needs.join(" ")
    }

    #[tokio::test]
    async fn a_recording_needs_what_replays_it() {
        let (visible, file) =
            (json!({"check": "visible", "text": "A"}), json!({"check": "file", "path": "a", "text": "A"}));
        let click = |role| browser(json!({"do": "click", "target": {"text": "A", "role": role}}));
        let remember = browser(json!({"do": "remember", "name": "a", "source": {"of": "url"}}));
        let command = json!({"tool": "terminal", "input": {"command": "ls", "role": "it"}});
        let part_way = browser(json!({"do": "verify", "check": "visible", "text": "A"}));
        for (actions, check, wanted) in [
            (json!([click("button"), remember]), &visible, "browser"),
            (json!([]), &visible, "browser"),
            (json!([command]), &file, "terminal"),
            (json!([command]), &visible, "browser terminal"),
            (json!([part_way, click("button")]), &visible, "browser language-2"),
            (json!([browser(json!({"do": "go_forward"}))]), &visible, "browser language-2"),
            (json!([click("it")]), &visible, "browser language-2"),
            (json!([click("button")]), &json!({"check": "unchanged"}), "browser language-2"),
            (json!([]), &json!({"check": "count", "role": "card", "text": "", "count": 2}), "browser language-2"),
        ] {
            assert_eq!(needs(unit(actions.clone(), json!([check]))).await, wanted, "{actions} {check}");
        }
    }

    #[test]
    fn a_recording_may_use_the_variables_that_it_remembers() {
        let remember = browser(json!({"do": "remember", "name": "order", "source": {"of": "title"}}));
        let open = browser(json!({"do": "go_to", "url": "/orders/${order}"}));
        let units = [unit(json!([remember, open]), json!([{"check": "visible", "text": "${order}"}]))];
        let plan = Plan { purpose: Purpose::Run(vec!["browser".to_owned()]), ..Plan::default() };
        assert_eq!(plan.problems(&units, &units), []);
    }
}
