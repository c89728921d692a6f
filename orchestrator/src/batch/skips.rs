//! Which of a batch's units are skipped although they have steps, and why.

use std::collections::{BTreeMap, HashSet};

use troupe_protocol::{BatchExtras, Role, TestMark, Unit, as_written};
use troupe_worker::needs::step_needs_model;
use troupe_worker::phrases::Phrasebook;

/// By position, the reason for each. A suite's setup and teardown run if any of its tests does, and its tests only if
/// both can.
pub(super) fn skips(units: &[Unit], extras: &BatchExtras) -> BTreeMap<usize, String> {
    let has_marks = || units.iter().any(|unit| TestMark::Skip.is_in(&unit.test.tags));
    if !extras.skips_missing && extras.phrases.layers.is_empty() && !has_marks() {
        return BTreeMap::new();
    }
    let mut book = Phrasebook::new(&extras.phrases);
    let own = |(position, unit)| Some((position, own_reason(unit, &mut book, extras.skips_missing)?));
    let mut reasons: BTreeMap<usize, String> = units.iter().enumerate().filter_map(own).collect();
    let mut needed_hooks = HashSet::new();
    for (position, unit) in units.iter().enumerate().filter(|(_, unit)| unit.role == Role::Test) {
        let hooks = [("setup", unit.setup), ("teardown", unit.teardown)];
        let hooks = hooks.into_iter().filter_map(|(name, hook)| Some((name, hook? as usize)));
        let of_hook = |(name, hook)| Some(format!("in its suite's {name}, {}", reasons.get(&hook)?));
        if let Some(reason) = hooks.clone().find_map(of_hook) {
            reasons.entry(position).or_insert(reason);
        } else if !reasons.contains_key(&position) {
            needed_hooks.extend(hooks.map(|(_, hook)| hook));
        }
    }
    for (position, _) in
        units.iter().enumerate().filter(|(at, unit)| unit.role != Role::Test && !needed_hooks.contains(at))
    {
        reasons.entry(position).or_insert_with(|| "all the suite's tests are skipped".to_owned());
    }
    reasons
}

fn own_reason(Unit { role, test, settings, .. }: &Unit, book: &mut Phrasebook, skips_missing: bool) -> Option<String> {
    if let Some(reason) = TestMark::Skip.reason_in(&test.tags) {
        // Its readings are stored all the same, so a step that has none must be refused.
        return book
            .read_in_turn(&test.file, &test.steps)
            .all(|(_, reading)| reading.is_ok())
            .then(|| reason.to_owned());
    }
    let (mut has_empty_phrase, mut does_something) = (false, false);
    for (step, reading) in book.read_in_turn(&test.file, &test.steps) {
        let reading = reading.ok()?;
        if skips_missing && step_needs_model(step, &reading, settings.recordings) {
            let words = as_written(step.text.lines().next().unwrap_or_default(), &settings.vars);
            return Some(format!("`{words}` needs a model, and none is set"));
        }
        has_empty_phrase |= !step.teardown && reading.does_nothing();
        let only_switches = matches!(reading.direct[..], [troupe_protocol::BrowserAction::SwitchUser { .. }]);
        does_something |= !step.teardown && !reading.does_nothing() && !only_switches;
    }
    (*role == Role::Test && has_empty_phrase && !does_something).then(|| "its steps do nothing".to_owned())
}
