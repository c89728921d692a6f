//! Settling what a step means.

use troupe_protocol::{
    Assertion, BrowserAction, Check, Operand, Reading, Relation, StepSpec, Subject, compile_pattern,
};

use super::conditions;
use super::descriptions::with_descriptions;
use super::grammar::{self, Context, Parsed};
use super::memory::name_remembered;
use super::misreadings::{
    is_misread, may_describe, page_meant, pattern_meant, takes_selector_for_name, types_key_by_name,
};
use super::names::Names;
use super::sentence::{parse_step, step_as_direct};
use super::waiting::with_waiting;

/// The latest version of the language.
pub const LANGUAGE: u8 = 2;

/// As [`parse_step`], which keeps to the forms of version 1, but by today's grammar, loose forms included. None for a
/// step that stands for several.
pub fn parse_current(text: &str) -> Option<BrowserAction> {
    let reading = read(&StepSpec { text: text.to_owned(), ..StepSpec::default() });
    <[BrowserAction; 1]>::try_from(reading.direct).ok().map(|[action]| action)
}

/// What a step means today. It is stored with the step's batch or message, and no worker reads the step again.
///
/// A reading that a worker of the first release would not come to has a `language`, which is a need of its queue.
pub fn read(step: &StepSpec) -> Reading {
    read_with(step, &Names::default())
}

/// As [`read`], where a team has named pages and regions.
pub fn read_with(step: &StepSpec, names: &Names) -> Reading {
    let first = direct_in_version_1(step);
    let (direct, is_loose) = match first.clone() {
        Some(action) => mended(step, action, names),
        // A wider grammar must change no test that passes by its recording.
        None if step.visual || step.recorded.is_some() => None,
        None => by_grammar(step, names).or_else(|| with_condition(step, names)),
    }
    .unwrap_or_default();
    let is_new = direct != first.as_slice();
    let remembers = direct.iter().find_map(variable_of).or_else(|| name_remembered(&step.text));
    let reading = Reading::new(direct, remembers);
    let reading = if is_loose { reading.into_loose() } else { reading };
    if is_new { reading.in_language(LANGUAGE) } else { reading }
}

/// Version 1's `action`, unless it was a misreading, and whether the result is loose.
fn mended(step: &StepSpec, action: BrowserAction, names: &Names) -> Option<(Vec<BrowserAction>, bool)> {
    let text = &step.text;
    let action = with_descriptions(text, as_version_1_ran(text, action)).filter(|_| !types_key_by_name(text))?;
    if is_misread(text, &action) {
        return by_grammar(step, names);
    }
    let with_selector = takes_selector_for_name(text, &action).then(|| by_grammar(step, names)).flatten();
    let meant = page_meant(text, &action, names).or_else(|| pattern_meant(&action));
    let is_loose = may_describe(text, &action);
    with_selector.or_else(|| Some((vec![meant.unwrap_or(action)], is_loose)))
}

fn by_grammar(step: &StepSpec, names: &Names) -> Option<(Vec<BrowserAction>, bool)> {
    let parsed = grammar::parse(&step.text, Context { names: Some(names), is_outcome: step.expect })?;
    let is_allowed = !(step.expect && parsed.actions.iter().any(BrowserAction::acts));
    let cannot_run = |action| has_bad_pattern(action) || is_about_redirect(action);
    (is_allowed && !parsed.actions.iter().any(cannot_run)).then_some((parsed.actions, parsed.is_loose))
}

/// It checks nothing, so it cannot be an expected result.
fn with_condition(step: &StepSpec, names: &Names) -> Option<(Vec<BrowserAction>, bool)> {
    let action = conditions::conditional(&step.text, &|words| read_exactly(words, names))?;
    (!step.expect).then(|| (vec![action], false))
}

/// None for a loose form.
fn read_exactly(words: &str, names: &Names) -> Vec<BrowserAction> {
    let reading = read_with(&StepSpec { text: words.to_owned(), ..StepSpec::default() }, names);
    if reading.loose { Vec::new() } else { reading.direct }
}

/// `action`, on the condition that its target is visible. None for one that has no target.
pub fn only_if_visible(action: BrowserAction) -> Option<BrowserAction> {
    conditions::if_visible(vec![action], &|words| read_exactly(words, &Names::default()))
}

/// Why a step that is not direct is not, if it is made of a condition and a direct step.
pub fn objection_to_condition(text: &str) -> Option<&'static str> {
    conditions::objection(text, &|words| read_exactly(words, &Names::default()))
}

/// A browser follows a redirect, so no page has such a status: the check could never pass, or never fail.
fn is_about_redirect(action: &BrowserAction) -> bool {
    let BrowserAction::Verify(check) = action else { return false };
    let Check::Holds { claim: Assertion::Compare { subject, relation, to: Operand::Text(status) }, .. } = check.bare()
    else {
        return false;
    };
    (subject, relation) == (&Subject::Status, &Relation::Is)
        && ["301", "302", "303", "307", "308"].contains(&status.as_str())
}

/// Another language's pattern, such as one that looks ahead, would make an error of a file that version 1 accepts.
pub(super) fn has_bad_pattern(action: &BrowserAction) -> bool {
    action.pattern().is_some_and(|pattern| !pattern.contains("${") && compile_pattern(pattern).is_err())
}

/// For those who read suite files, and cannot know the team's names.
pub(super) fn parse_without_names(text: &str, is_outcome: bool) -> Option<Parsed> {
    grammar::parse(text, Context { names: None, is_outcome })
}

pub(super) fn variable_of(action: &BrowserAction) -> Option<String> {
    if let BrowserAction::RunScript(script) = action.bare() {
        return script.remember.clone();
    }
    if let BrowserAction::Remember { name, .. } = action.bare() { Some(name.clone()) } else { None }
}

/// Whether `text` is an action even where an expected result should stand. `Then I follow "Home"` is common, and
/// plainly one. `Then check "Total"` and `Then I am on "/cart"` are not.
pub fn is_plainly_an_action(text: &str) -> bool {
    let ticks = |action: &BrowserAction| matches!(action.bare(), BrowserAction::SetChecked { .. });
    if let Some(action) = parse_step(text).filter(|action| !ticks(action)) {
        return action.acts();
    }
    if conditions::conditional(text, &|words| read_exactly(words, &Names::default())).is_some() {
        return true;
    }
    parse_without_names(text, true).is_some_and(|Parsed { actions, is_loose, is_first_person }| {
        use BrowserAction::{
            Choose, Click, DoubleClick, Drag, Fill, FillForm, Hover, Press, RightClick, Select, Upload,
        };
        // `User navigates to the home page` and `Focus on "Name"` are also how people write what should happen.
        let is_input = matches!(
            actions[0].bare(),
            Click { .. }
                | DoubleClick { .. }
                | RightClick { .. }
                | Hover { .. }
                | Drag { .. }
                | Press { .. }
                | Fill { .. }
                | FillForm { .. }
                | Select { .. }
                | Choose { .. }
                | Upload { .. }
                | BrowserAction::Request(_)
                | BrowserAction::OpenEmail { .. }
                | BrowserAction::RunScript(_)
                | BrowserAction::SwitchUser { .. }
                | BrowserAction::ChangeData { .. }
                | BrowserAction::Simulate(_)
        );
        if is_first_person { actions[0].acts() } else { is_input && !is_loose }
    })
}

/// What a step means that was stored with no reading. This must not change when the language grows: a step that was
/// half replayed from its recording would otherwise turn into a direct one.
pub fn read_as_version_1(step: &StepSpec) -> Reading {
    let direct = direct_in_version_1(step).map(|action| as_version_1_ran(&step.text, action));
    Reading::new(direct.into_iter().collect(), name_remembered(&step.text))
}

fn direct_in_version_1(step: &StepSpec) -> Option<BrowserAction> {
    if step.visual { None } else { step_as_direct(&step.text, step.expect) }
}

fn as_version_1_ran(text: &str, action: BrowserAction) -> BrowserAction {
    match action {
        BrowserAction::Verify(check) => BrowserAction::Verify(with_waiting(text, check)),
        other => other,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn step(text: &str) -> StepSpec {
        StepSpec { text: text.to_owned(), ..StepSpec::default() }
    }

    #[test]
    fn an_expected_result_is_no_action_and_a_visual_step_is_never_direct() {
        let reload = step("Reload");
        assert_eq!(read(&reload).direct, [BrowserAction::Reload]);
        assert!(!read(&StepSpec { expect: true, ..reload }).is_direct());
        assert!(!read(&StepSpec { visual: true, ..step("Verify \"A\" is visible") }).is_direct());
    }

    #[test]
    fn the_status_of_a_redirect_is_not_taken_for_the_pages() {
        let steps = [
            "Verify the response status is 302",
            "The response status code should not be 301",
            "Verify the response status is 404",
        ];
        assert_eq!(steps.map(|text| read(&step(text)).is_direct()), [false, false, true]);
    }

    #[test]
    fn a_step_for_the_model_can_define_a_variable() {
        assert_eq!(read(&step("Remember the order number as order")), Reading::new(Vec::new(), Some("order".into())));
    }

    #[test]
    fn version_1_leaves_these_to_a_recording_or_the_model_for_ever() {
        for text in [
            "Click Save",
            "Go to the login page",
            r#"Click "Save" in the dialog"#,
            r#"Click "Save" near "Total""#,
            r#"Verify "A" appears before "B""#,
            r#"Verify the title contains "S""#,
            r#"Verify "Saved" is visible within 30 seconds"#,
            "Verify the response status is 404",
            "Clear cookies",
        ] {
            assert!(!read_as_version_1(&step(text)).is_direct(), "{text}");
        }
    }
}
