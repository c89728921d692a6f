//! As `print_tests`, for claims, scopes, time limits and the actions that version 1 did not have.

use proptest::option;
use proptest::prelude::*;
use proptest::sample::select;
use troupe_protocol::{
    Assertion, BrowserAction, By, Check, Extreme, Operand, Place, Qualifiers, REGION_ROLES, Relation, Scope, Source,
    Subject, Target,
};

use super::grammar::{compare, is_selector, takes_scopes};
use super::print_tests::{COUNTED, action, check, target, text};
use super::reading::has_bad_pattern;
use super::{parse_current, print_step};
use crate::seeded;

fn with_role(role: &str, text: String) -> Target {
    Target { role: Some(role.to_owned()), ..Target::named(text) }
}

/// Any element, or what was found.
fn element() -> BoxedStrategy<Target> {
    prop_oneof![9 => target(), 1 => Just(with_role(Target::IT, String::new()))].boxed()
}

fn scope(place: Place) -> BoxedStrategy<Scope> {
    let name = || text().prop_filter("it is no selector", |text| !is_selector(text));
    let region = prop_oneof![
        (select(&REGION_ROLES[..]), option::of(name()))
            .prop_map(|(role, name)| with_role(role, name.unwrap_or_default())),
        name().prop_map(Target::named),
        (text(), select(vec![By::Css, By::TestId])).prop_map(|(text, by)| Target { by, ..Target::named(text) }),
    ];
    let placed = (region, option::weighted(0.2, 1..4)).prop_map(|(target, nth)| Target { nth, ..target });
    let row = select(vec![-1, 1, 12]).prop_map(|nth| Target { nth: Some(nth), ..with_role("row", String::new()) });
    let target = if place == Place::In { prop_oneof![9 => placed, 1 => row].boxed() } else { target() };
    target
        .prop_filter("it is no XPath", |target| !target.text.contains("//"))
        .prop_map(move |target| Scope::new(place, target))
        .boxed()
}

fn qualifiers() -> BoxedStrategy<Qualifiers> {
    use Place::*;
    let beside = select(vec![Near, Beside, Above, Below, LeftOf, RightOf]).prop_flat_map(scope);
    (option::weighted(0.3, beside), prop::collection::vec(scope(In), 0..3), option::of(1..600_000u64))
        .prop_map(|(beside, parts, ms)| Qualifiers::new(beside.into_iter().chain(parts).collect(), ms))
        .boxed()
}

fn subject() -> BoxedStrategy<Subject> {
    use Subject::*;
    prop_oneof![
        select(vec![Title, Url, Path, Query, Fragment, Status, Html]),
        element().prop_map(|target| Text { target }),
        element().prop_map(|target| Value { target }),
        (element(), text()).prop_map(|(target, name)| Attribute { target, name }),
        (select([&COUNTED[..], &["card", "table", "form", "dialog"]].concat()), option::of(text()))
            .prop_map(|(role, text)| Count { target: with_role(role, text.unwrap_or_default()) }),
        text().prop_map(|column| Sum { column }),
        (select(vec!["checkbox", "radio"]), option::of(text()), any::<bool>()).prop_map(|(role, text, checked)| {
            CheckedCount { target: with_role(role, text.unwrap_or_default()), checked }
        }),
        element().prop_map(|target| Number { target }),
        extreme().prop_map(|extreme| Subject::Extreme { extreme }),
        (extreme(), option::of(text())).prop_map(|(extreme, column)| RowWith { extreme, column }),
    ]
    .boxed()
}

fn extreme() -> BoxedStrategy<Extreme> {
    (any::<bool>(), option::of(text()), option::of(text()))
        .prop_map(|(highest, column, among)| Extreme { highest, column, among })
        .boxed()
}

fn difference() -> BoxedStrategy<Assertion> {
    let number = || select(vec!["1", "250", "2.5", "$4.00", "${n}"]).prop_map(str::to_owned);
    let than = prop_oneof![number().prop_map(Operand::Text), subject().prop_map(Operand::Of)];
    (subject(), number(), any::<bool>(), than)
        .prop_map(|(subject, by, more, than)| Assertion::Differs { subject, by, more, than })
        .boxed()
}

fn remembering() -> BoxedStrategy<BrowserAction> {
    use Subject::{Html, Text, Title, Url, Value};
    subject()
        .prop_filter("it has no source of its own", |subject| {
            !matches!(subject, Title | Url | Html | Text { .. } | Value { .. })
        })
        .prop_map(|subject| BrowserAction::Remember {
            name: "n".to_owned(),
            source: Source::Subject { subject },
            pattern: None,
        })
        .boxed()
}

/// A step whose cell has its row by a scope.
fn in_numbered_row() -> BoxedStrategy<BrowserAction> {
    let make = |(column, text, nth, kind): (String, String, i32, usize)| {
        let target = with_role("cell", column);
        let action = match kind {
            0 => BrowserAction::Click { target },
            1 => BrowserAction::Verify(Check::Text { target, text, partly: false }),
            _ => BrowserAction::Remember { name: "n".to_owned(), source: Source::Text { target }, pattern: None },
        };
        let row = Target { nth: Some(nth), ..with_role("row", String::new()) };
        action.qualified(Qualifiers::new(vec![Scope::new(Place::In, row)], None))
    };
    (text(), text(), select(vec![-1, 2, 12]), 0..3usize).prop_map(make).boxed()
}

fn comparison() -> BoxedStrategy<Check> {
    use Relation::*;
    let relation =
        select(vec![Is, Contains, StartsWith, EndsWith, HasWord, Greater, Less, AtLeast, AtMost, SameNumber]);
    let compared = (subject(), relation, option::weighted(0.3, subject()), text(), 0..999u32, any::<bool>());
    let make = |(subject, relation, other, text, number, negated): (Subject, _, Option<Subject>, _, u32, _)| {
        let text = if subject.is_number() || relation == SameNumber { number.to_string() } else { text };
        compare(subject, relation, other.map_or(Operand::Text(text), Operand::Of), negated)
    };
    compared.prop_map(make).boxed()
}

fn claim() -> BoxedStrategy<Check> {
    use Assertion::*;
    // A checkbox that is selected is checked.
    let is_choice = |target: &Target| !matches!(target.role.as_deref(), Some("checkbox" | "field" | "textbox"));
    let selectable = element().prop_filter("it can be selected", is_choice);
    let is_field =
        |target: &Target| target.role.as_deref().is_none_or(|role| ["field", "combobox", "checkbox"].contains(&role));
    let row = || prop::collection::vec(r"[a-c]([a-c|:\n ]{0,3}[a-c])?", 2);
    let claim = prop_oneof![
        Just(DialogOpened),
        difference(),
        any::<bool>().prop_map(|descending| ListSorted { descending }),
        element().prop_map(|target| StruckOut { target }),
        element().prop_filter("it may be a field", is_field).prop_map(|target| Invalid { target }),
        element().prop_map(|target| Exists { target }),
        selectable.prop_map(|target| Selected { target }),
        (element(), text()).prop_map(|(target, name)| HasAttribute { target, name }),
        (element(), text()).prop_map(|(target, option)| HasOption { target, option }),
        (element(), text()).prop_map(|(target, option)| HasChosen { target, option }),
        (option::of(text()), text()).prop_map(|(name, address)| Link { name: name.unwrap_or_default(), address }),
        prop::collection::vec(text(), 2..5).prop_map(|texts| Order { texts }),
        (text(), any::<bool>()).prop_map(|(column, descending)| Sorted { column, descending }),
        (text(), option::of(text()), any::<bool>()).prop_map(|(text, column, is_any)| {
            EveryRow { text: if is_any && column.is_some() { String::new() } else { text }, column }
        }),
        (text(), option::of(text())).prop_map(|(text, column)| SomeRow { text, column }),
        (prop::collection::vec(row(), 2..4), any::<bool>()).prop_map(|(rows, whole)| Table { rows, whole }),
    ];
    prop_oneof![
        12 => (claim, any::<bool>()).prop_map(|(claim, negated)| Check::Holds { claim, negated }),
        1 => element().prop_map(|target| Check::Holds { claim: Focused { target }, negated: true }),
    ]
    .boxed()
}

fn new_action() -> BoxedStrategy<BrowserAction> {
    use BrowserAction::*;
    // With a role, choosing is a click or a tick.
    let choice = target().prop_filter("it has no role", |target| target.role.is_none());
    let form = option::of(text().prop_filter("it is no selector", |text| !is_selector(text)))
        .prop_map(|name| with_role("form", name.unwrap_or_default()));
    let has_no_role = |target: &Target| target.role.is_none() || target.role.as_deref() == Some(Target::IT);
    prop_oneof![
        select(vec![GoForward, WaitForPage, Blur, Verify(Check::Unchanged)]),
        prop_oneof![text(), Just("Orders".to_owned())].prop_map(|name| GoToPage { name }),
        (1..=u16::MAX, 1..=u16::MAX).prop_map(|(width, height)| Resize { width, height }),
        element().prop_map(|target| Click { target }),
        (element(), text()).prop_map(|(target, value)| Fill { target, value }),
        element().prop_map(|target| Focus { target }),
        element().prop_map(|target| Find { target }),
        prop_oneof![form, element().prop_filter("it may be a form", has_no_role)].prop_map(|target| Submit { target }),
        choice.prop_map(|target| Choose { target }),
    ]
    .boxed()
}

/// Version 1 lets a step fill a button. Today's grammar does not.
fn fills_no_field(action: &BrowserAction) -> bool {
    let fills =
        matches!(action, BrowserAction::Fill { .. } | BrowserAction::Type { .. } | BrowserAction::Select { .. });
    let role = action.target().and_then(|target| target.role.as_deref());
    fills && role.is_some_and(|role| !["field", "textbox", "combobox", "listbox", "slider", "cell"].contains(&role))
}

/// Whatever takes a scope takes a time limit too.
fn takes_limit(action: &BrowserAction) -> bool {
    takes_scopes(action, &[Scope::new(Place::In, Target::named("a"))])
}

fn step() -> BoxedStrategy<BrowserAction> {
    let checks = prop_oneof![check(), claim(), comparison()].prop_map(BrowserAction::Verify);
    let qualify = |(action, qualifiers): (BrowserAction, Option<Qualifiers>)| match qualifiers {
        Some(qualifiers)
            if takes_scopes(&action, &qualifiers.scopes)
                && takes_limit(&action)
                && !has_bad_pattern(&action)
                && !fills_no_field(&action) =>
        {
            action.qualified(qualifiers)
        }
        _ => action,
    };
    let actions = prop_oneof![2 => action(), 2 => new_action(), 1 => remembering(), 6 => checks];
    prop_oneof![30 => (actions, option::of(qualifiers())).prop_map(qualify), 1 => in_numbered_row()].boxed()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2_000, ..seeded::config() })]

    #[test]
    fn a_printed_step_is_read_as_the_same_action(action in step()) {
        let printed = print_step(&action);
        prop_assert_eq!(parse_current(&printed), Some(action), "{}", printed);
    }
}
