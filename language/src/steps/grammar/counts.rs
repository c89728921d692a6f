//! Reads how many of something there are.

use troupe_protocol::{By, Check, Relation, Subject, Target};

use super::linking;
use super::parser::Parser;
use super::selectors::{by_property, css, is_selector_or_tag};
use super::things::{add_row, found, thing};
use super::values::{compare_with_text, degree};
use crate::steps::claims::COUNTED;
use crate::steps::target::named;

const NUMBERS: [&str; 11] = ["no|zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"];

/// Beside those that version 1 counts.
pub(in crate::steps) const COUNTED_PARTS: &[(&str, &str)] =
    &[("card|cards", "card"), ("table|tables", "table"), ("form|forms", "form"), ("dialog|dialogs", "dialog")];

pub(super) fn is_part(target: &Target) -> bool {
    target.by == By::Name && COUNTED_PARTS.iter().any(|(_, role)| target.role.as_deref() == Some(role))
}

/// `3`, `exactly three` or `at least 3`.
fn amount(parser: &mut Parser) -> Option<(Relation, u32)> {
    let relation = degree(parser);
    if relation.is_none() {
        parser.accept("exactly|only");
    }
    let number = number_word(parser).or_else(|| parser.number()?.parse().ok()).or_else(|| quoted_times(parser))?;
    // It could not fail.
    (relation != Some(Relation::AtLeast) || number > 0).then_some((relation.unwrap_or(Relation::Is), number))
}

pub(super) fn number_word(parser: &mut Parser) -> Option<u32> {
    (0..).zip(NUMBERS).find(|(_, word)| parser.accept(word)).map(|(number, _)| number)
}

/// `checked checkboxes`.
pub(super) fn checked(parser: &mut Parser) -> Option<Subject> {
    let checked = parser.choose(&[("checked|ticked", true), ("unchecked|unticked", false)])?;
    let can_be_checked = |target: &Target| matches!(target.role.as_deref(), Some("checkbox" | "radio"));
    let target = counted(parser).filter(|target| target.by == By::Name && can_be_checked(target))?;
    Some(Subject::CheckedCount { target, checked })
}

/// WebdriverIO has quotes in `"3" times`.
fn quoted_times(parser: &mut Parser) -> Option<u32> {
    parser.quoted().filter(|_| parser.is_at("times"))?.parse().ok()
}

fn count(target: Target, (relation, number): (Relation, u32)) -> Option<Check> {
    compare_with_text(Subject::Count { target }, relation, number.to_string(), false)
}

/// `3 rows`, after `I should see` or `there are`.
pub(super) fn some(parser: &mut Parser) -> Option<Check> {
    let amount = amount(parser)?;
    if let Some(subject) = parser.attempt(checked) {
        return compare_with_text(subject, amount.0, amount.1.to_string(), false);
    }
    // "3 of" makes it plain that the number is no part of the text.
    let is_of = parser.accept("of");
    count(counted(parser).filter(|target| is_of || is_element(target))?, amount)
}

/// `any buttons`, after `I should not see`.
pub(super) fn none(parser: &mut Parser) -> Option<Check> {
    let is_plural = parser.accept("any") || parser.is_at("rows|buttons|links|checkboxes|images|headings|options");
    count(counted(parser).filter(|target| is_plural && is_element(target))?, (Relation::Is, 0))
}

/// `3 rows are visible`, or `I count 3 elements`.
pub(super) fn some_are_visible(parser: &mut Parser) -> Option<Check> {
    if parser.accept("count") {
        let amount = amount(parser)?;
        return parser.expect("element|elements").and_then(|()| count(found(), amount));
    }
    let check = some(parser)?;
    super::scopes::places(parser);
    linking::be(parser).filter(|negated| !negated)?;
    parser.expect("visible|displayed|shown|present|listed").map(|()| check)
}

/// `"Paid" appears twice`.
pub(super) fn appears(parser: &mut Parser) -> Option<Check> {
    let target = counted(parser)?;
    linking::verb(parser, "appear|appears|is shown|be shown|is displayed|be displayed").filter(|negated| !negated)?;
    times(parser, target)
}

/// `twice` or `at least 3 times`.
pub(super) fn times(parser: &mut Parser, target: Target) -> Option<Check> {
    let in_a_word = |parser: &mut Parser| {
        let relation = degree(parser).unwrap_or(Relation::Is);
        parser.accept("exactly|only");
        Some((relation, parser.choose(&[("once", 1), ("twice", 2)])?))
    };
    let amount = parser.attempt(in_a_word).or_else(|| amount(parser).filter(|_| parser.accept("times|time")))?;
    count(target, amount)
}

fn is_element(target: &Target) -> bool {
    target.role.is_some() || target.by != By::Name
}

/// `rows`, `"Delete" buttons`, `rows with "Paid"`, `"Paid"`, `css "li"` or `"li" elements`.
pub(super) fn counted(parser: &mut Parser) -> Option<Target> {
    let selected = |parser: &mut Parser| {
        let target = thing(parser)?.target;
        (target.nth.is_none() && (target.by != By::Name || target == found())).then_some(target)
    };
    if let Some(target) = parser.exactly(selected).or_else(|| parser.attempt(by_property)) {
        return Some(target);
    }
    // `Given there are 3 cards` asks for them to be made.
    let is_claim = parser.is_announced || parser.context.is_outcome || parser.has_actor;
    let before = parser.name();
    let role = parser.choose(COUNTED).or_else(|| is_claim.then(|| parser.choose(COUNTED_PARTS))?);
    let mut target = match (before, role) {
        (Some(text), None) if parser.accept("elements|element") => is_selector_or_tag(&text).then(|| css(text))?,
        (Some(text), _) => named(text),
        (None, Some(_)) if parser.accept("with|containing|that contain") => named(parser.name()?),
        (None, Some(_)) => Target::default(),
        (None, None) => return None,
    };
    target.role = role.map(str::to_owned);
    add_row(parser, &mut target);
    Some(target)
}
