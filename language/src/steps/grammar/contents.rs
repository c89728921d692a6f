//! Reads what a thing is said to hold: a text, markup, a value or a number.

use troupe_protocol::{Assertion, By, Check, Operand, Place, Relation, Scope, Subject, Target};

use super::linking::{self, CONTAIN, SHOW};
use super::nouns::Noun;
use super::parser::Parser;
use super::things::{Thing, thing};
use super::values::{self, compare_with_text};

/// `"City" is empty`.
pub(super) fn empty(parser: &mut Parser, subject: &Thing) -> Option<Check> {
    let negated = linking::be(parser)?;
    parser.expect("empty|blank")?;
    let target = subject.target.clone();
    // The text of a field is its value, so a text serves for any element.
    let held =
        if subject.is_element() && !subject.is_field() { Subject::Text { target } } else { Subject::Value { target } };
    compare_with_text(held, Relation::Is, String::new(), negated).filter(|_| subject.may_be_field())
}

pub(super) fn contains(parser: &mut Parser, subject: &Thing) -> Option<Check> {
    let is_shown = linking::verb(&mut parser.clone(), SHOW).is_some();
    let negated = linking::verb(parser, if is_shown { SHOW } else { CONTAIN })?;
    let target = subject.target.clone();
    let option =
        parser.attempt(option_name).or_else(|| parser.attempt(|parser| parser.name().filter(|_| subject.is_list())));
    if let Some(option) = option {
        return holds(
            if is_shown { Assertion::HasChosen { target, option } } else { Assertion::HasOption { target, option } },
            negated,
        );
    }
    let holder = if subject.is_field() { Subject::Value { target } } else { Subject::Text { target } };
    // Mink compares a field's whole value, and nothing else can be meant by this.
    if subject.is_field() && parser.attempt(|parser| parser.quoted().filter(String::is_empty)).is_some() {
        return compare_with_text(holder, Relation::Is, String::new(), negated);
    }
    if parser.accept("any text") {
        return compare_with_text(holder, Relation::Is, String::new(), !negated);
    }
    if parser.accept("the same text as") {
        let is_scoped = parser.has_scopes();
        let other = Subject::Text { target: thing(parser).filter(|_| !is_scoped)?.target };
        return Some(values::compare(holder, Relation::Is, Operand::Of(other), negated));
    }
    // In `"Cart" contains "1"`, the first may as well be the heading of a part.
    if !subject.is_element() {
        parser.guess()?;
    }
    let is_text = parser.accept("text|the text") || is_shown || subject.is_field();
    let text = parser.name()?;
    // Mink looks in an element's markup.
    if !is_text && is_markup(&text) {
        let is_part = subject.target.by != By::Name && subject.target.role.is_none() && subject.target.row.is_none();
        (is_part && !parser.has_scopes()).then_some(())?;
        parser.add_scope(Scope::new(Place::In, subject.target.clone()))?;
        return compare_with_text(Subject::Html, Relation::Contains, text, negated);
    }
    if !is_text && negated && subject.noun == Some(Noun::Element) && may_be_markup(&text) {
        return None;
    }
    compare_with_text(holder, Relation::Contains, text, negated)
}

/// `the "Age" field is greater than 17`, or Moodle's `the field "Age" matches value "18"`.
pub(super) fn value(parser: &mut Parser, subject: &Thing) -> Option<Check> {
    let target = subject.target.clone();
    if let Some(negated) = linking::verb(parser, "match value|matches value") {
        return compare_with_text(Subject::Value { target }, Relation::Is, parser.value()?, negated);
    }
    if let Some(negated) = linking::verb(parser, "match the text|matches the text") {
        return compare_with_text(Subject::Text { target }, Relation::Is, parser.value()?, negated);
    }
    // In `"Status" is "Paid"`, the first may as well be a label beside the second.
    // With "greater than", it can only be that: the number beside a label is the label's.
    let is_quantity = {
        let mut ahead = parser.clone();
        let is_label = subject.noun.is_none() && values::is_label(&target.text);
        is_label && linking::be(&mut ahead).is_some() && values::is_at_quantity(&ahead)
    };
    let shows_text = is_quantity || subject.target.by != By::Name || subject.has_role(&["cell", "heading", Target::IT]);
    let compared = match subject.is_field() {
        true => Subject::Value { target },
        false => shows_text.then_some(Subject::Text { target })?,
    };
    // That has a form of its own, which refuses more.
    linking::verb(&mut parser.clone(), CONTAIN).is_none().then(|| values::predicate(parser, compared))?
}

/// Whether it has a tag, an attribute, an entity or a style.
fn is_markup(text: &str) -> bool {
    let follows = |mark: char, is_rest: fn(&str) -> bool| text.split(mark).skip(1).any(is_rest);
    let is_entity = |rest: &str| {
        rest.split_once(';').is_some_and(|(name, _)| name.chars().all(|c| c.is_ascii_alphanumeric() || c == '#'))
    };
    follows('<', |rest| rest.starts_with(|c: char| c.is_ascii_alphabetic() || "/!".contains(c)))
        || follows('=', |rest| rest.starts_with(['"', '\'']))
        || follows('&', is_entity)
        || ["\">", "/>"].iter().any(|end| text.contains(end))
        || (text.contains(':') && text.ends_with(';'))
}

/// Whether it could be a class or an address, as `btn-primary` and `/admin` could.
fn may_be_markup(text: &str) -> bool {
    text.contains(['-', '_', '/', '=', ':'])
        && text.contains(char::is_lowercase)
        && !text.contains(|c: char| c.is_whitespace() || c.is_uppercase() || c == '$')
}

pub(super) fn holds(claim: Assertion, negated: bool) -> Option<Check> {
    Some(Check::Holds { claim, negated })
}

/// `the option "Red"`, or `the "Red" option`.
pub(super) fn option_name(parser: &mut Parser) -> Option<String> {
    parser.accept("the|an|a");
    let leads = parser.accept("option");
    parser.name().filter(|_| leads || parser.accept("option"))
}
