//! What is recorded of a step that the model took, and how a repair changed it.

use troupe_protocol::{Act, BrowserAction, Origin, RecordedAction, RecordedStep, Step};

use super::calls::{Finish, is_runners};
use super::describe::{describe, describe_input};
use super::queries::{in_browser, went_through};
use super::replay;
use crate::steps::print_step;

/// The actions that led to `finish`, and its checks. `remembers` is the variable that the step itself defines.
pub(super) fn learned(step: &Step, finish: &Act, remembers: Option<&str>) -> RecordedStep {
    let taken = step
        .acts()
        .filter(|act| act.action.origin != Origin::Direct && !is_runners(&act.action.tool))
        .filter(|act| went_through(act) || (act.action.optional && act.action.origin == Origin::Recording));
    let as_recorded = |Act { action, .. }: &Act| RecordedAction {
        tool: action.tool.clone(),
        input: action.input.clone(),
        optional: action.optional,
    };
    let mut checks = Finish::of(&finish.action).checks;
    let (mut later, mut used): (Vec<RecordedAction>, _) = (Vec::new(), finish.action.input.to_string());
    for action in taken.rev().map(as_recorded) {
        // A value that nothing uses could only make a replay fail.
        if let Some(BrowserAction::Remember { name, .. }) = in_browser(&action).map(|action| action.unqualified())
            && remembers != Some(&name)
            && !used.contains(&format!("${{{name}}}"))
        {
            continue;
        }
        used += &action.input.to_string();
        match in_browser(&action) {
            Some(BrowserAction::Verify(check)) if later.is_empty() => {
                checks.retain(|other| *other != check);
                checks.insert(0, check);
            }
            _ if action.optional && later.last() == Some(&action) => {}
            _ => later.push(action),
        }
    }
    later.reverse();
    RecordedStep { step: step.message.text.clone(), actions: later, checks }
}

/// In words: all that it does, and then its last checks.
pub(super) fn steps_of(recorded: &RecordedStep) -> Vec<String> {
    let actions = recorded.actions.iter().map(|action| describe_input(&action.tool, &action.input));
    actions.chain(recorded.checks.iter().map(|check| print_step(&BrowserAction::Verify(check.clone())))).collect()
}

/// What it remembers and checks on the way, each with the number of actions before and after it.
fn looks_of(recorded: &RecordedStep) -> Vec<(usize, BrowserAction, usize)> {
    let as_look = |action| {
        in_browser(action).filter(|own| matches!(own.bare(), BrowserAction::Verify(_) | BrowserAction::Remember { .. }))
    };
    let count = |actions: &[RecordedAction]| {
        actions.iter().filter(|action| !action.optional && in_browser(action).is_none_or(|own| own.acts())).count()
    };
    let all = &recorded.actions;
    let placed = |(place, action)| Some((count(&all[..place]), as_look(action)?, count(&all[place..])));
    all.iter().enumerate().filter_map(placed).collect()
}

/// Whether the two check the same, against values that they remember in the same way and at the same moment.
pub(super) fn checks_the_same(one: &RecordedStep, other: &RecordedStep) -> bool {
    one.checks == other.checks && looks_of(one) == looks_of(other)
}

/// Names every step that one of the two has and the other lacks.
pub(super) fn repaired(step: &Step, before: &RecordedStep, after: &RecordedStep) -> String {
    let only_in = |these: &RecordedStep, those: &RecordedStep| {
        let mut others = steps_of(those);
        // Each of the others stands for one, so that a step which is now taken twice is named.
        let is_new =
            |step: &String| others.iter().position(|other| other == step).map(|at| others.remove(at)).is_none();
        steps_of(these).into_iter().filter(is_new).collect::<Vec<_>>().join(", then ")
    };
    let change = match (only_in(before, after), only_in(after, before)) {
        (old, new) if old.is_empty() && new.is_empty() => {
            let stuck = replay::progress(step).err().map(|act| describe(&act.action));
            format!("tried again: {}", stuck.unwrap_or_default())
        }
        (old, new) if old.is_empty() => format!("added {new}"),
        (old, new) if new.is_empty() => format!("dropped {old}"),
        (old, new) => format!("{old} is now {new}"),
    };
    match checks_the_same(before, after) {
        true => change,
        false => format!("its checks changed or moved, so review them: {change}"),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::steps::parse_current;
    use crate::thread::{Thread, test_log};

    /// What is recorded where the model took `steps`, and finished with the last of them.
    fn recorded(steps: &[&str], remembers: Option<&str>) -> RecordedStep {
        let mut events = vec![(0, json!({"kind": "message", "text": "Do it"}))];
        for (place, step) in steps.iter().enumerate() {
            let (tool, input) = match parse_current(step).unwrap() {
                BrowserAction::Verify(check) if place + 1 == steps.len() => ("finish", json!({"checks": [check]})),
                action => ("browser", json!(action)),
            };
            events.push((0, json!({"kind": "action", "tool": tool, "input": input, "origin": "model"})));
            events.push((0, json!({"kind": "observation", "action": events.len() - 1, "success": true})));
        }
        let step = &Thread::fold(&test_log(&events)).steps[0];
        learned(step, step.acts().next_back().unwrap(), remembers)
    }

    const STEPS: [&str; 6] = [
        r#"Remember the text of "A" as a"#,
        r#"Verify "${a}" is visible"#,
        r#"Click "Delete""#,
        r#"Verify "Deleted" is visible"#,
        r#"Remember the text of "B" as b"#,
        r#"Verify "${a}" is not visible"#,
    ];

    #[test]
    fn an_unused_value_is_left_out_and_checks_after_the_last_action_join_the_last_checks() {
        let recorded = recorded(&STEPS, None);
        assert_eq!(steps_of(&recorded), [STEPS[0], STEPS[1], STEPS[2], STEPS[3], STEPS[5]]);
        assert_eq!((recorded.actions.len(), recorded.checks.len()), (3, 2));
    }

    #[test]
    fn the_value_that_the_step_asks_for_is_kept() {
        assert_eq!(steps_of(&recorded(&STEPS, Some("b"))), STEPS);
    }

    #[test]
    fn another_way_to_act_checks_the_same_and_a_check_less_does_not() {
        let with = |place: usize, step| {
            let mut steps = STEPS;
            steps[place] = step;
            checks_the_same(&recorded(&STEPS, None), &recorded(&steps, None))
        };
        assert!(with(2, r#"Click "Remove""#));
        assert!(!with(1, "Reload") && !with(0, r#"Remember the text of "C" as a"#));
    }

    #[test]
    fn a_value_that_is_remembered_after_the_action_in_place_of_before_it_checks_otherwise() {
        let [remember, _, act, _, _, check] = STEPS;
        assert!(!checks_the_same(&recorded(&[remember, act, check], None), &recorded(&[act, remember, check], None)));
    }
}
