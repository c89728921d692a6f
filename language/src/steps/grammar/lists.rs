//! Reads the steps that list several texts, options or fields, and so stand for a direct step for each.

use troupe_protocol::{Assertion, BrowserAction, Check, Relation, Subject, Target};

use super::parser::{Form, Parser};
use super::things::{Thing, thing};
use super::values::compare_with_text;
use super::{argument, claim, elements, fields, linking, messages, scopes, sight};
use crate::steps::checks::presence;

pub(super) const FORMS: &[Form<Vec<BrowserAction>>] = &[select_each, enter_each, |parser| {
    claim::verify(parser);
    let checks = parser.first(&[see_each, each_is_visible, each_is_selected, each_field_matches])?;
    Some(checks.into_iter().map(BrowserAction::Verify).collect())
}];

/// `"A", "B" and "C"`: two or more.
fn texts(parser: &mut Parser, joint: &str) -> Option<Vec<String>> {
    let mut texts = vec![parser.name()?];
    while parser.symbol(',').is_some() | parser.accept(joint) {
        texts.push(parser.name()?);
    }
    (texts.len() > 1).then_some(texts)
}

fn each_present(texts: Vec<String>, negated: bool) -> Option<Vec<Check>> {
    texts.into_iter().map(|text| presence(Target::named(text), !negated)).collect()
}

fn see_each(parser: &mut Parser) -> Option<Vec<Check>> {
    let negated = sight::announcement(parser)?;
    let texts = if parser.accept("the following|these") {
        parser.attempt(|parser| messages::listed(parser, negated)).or_else(|| {
            parser.accept("texts|text|words");
            argument::items(parser)
        })?
    } else {
        // `I should not see "A" and "B"` may allow one of them.
        texts(parser, if negated { "or|nor" } else { "and" })?
    };
    if parser.accept("in order|in this order|in that order") {
        return (!negated && texts.len() > 1)
            .then(|| vec![Check::Holds { claim: Assertion::Order { texts }, negated }]);
    }
    each_present(texts, negated)
}

fn each_is_visible(parser: &mut Parser) -> Option<Vec<Check>> {
    each_present(texts(parser, "and")?, elements::is_absent(parser)?)
}

fn list(parser: &mut Parser) -> Option<Target> {
    parser.expect("from|in")?;
    thing(parser).filter(Thing::may_be_field).map(|thing| thing.target)
}

fn select_each(parser: &mut Parser) -> Option<Vec<BrowserAction>> {
    parser.expect("select|choose")?;
    let options = match parser.accept("the following|the following options") {
        true => argument::items(parser)?,
        false => texts(parser, "and")?,
    };
    let target = list(parser)?;
    Some(options.into_iter().map(|option| BrowserAction::Select { target: target.clone(), option }).collect())
}

/// `Enter username "ada"`, and any more: `and password "x"`.
fn enter_each(parser: &mut Parser) -> Option<Vec<BrowserAction>> {
    // Any other word after "and" may be a verb, as in `and click "Save"`.
    const USUAL_FIELDS: &str = "name|first name|last name|full name|username|user name|password|confirm password|\
        new password|title|description|subject|message|company|card number|cvv|cvc|quantity|price|\
        email|e-mail|email address|phone|phone number|address|city|country|zip|zip code|postal code|postcode";
    parser.expect("enter|type|input")?;
    let mut fills = vec![fields::name_and_value(parser)?];
    while parser.symbol(',').is_some() | parser.accept("and") {
        let mut ahead = **parser;
        (ahead.accept(USUAL_FIELDS) && (ahead.is_at_quote() || ahead.accept("as"))).then_some(())?;
        fills.push(fields::name_and_value(parser)?);
    }
    Some(fills)
}

fn each_is_selected(parser: &mut Parser) -> Option<Vec<Check>> {
    parser.expect("the following options")?;
    let (target, negated) = (list(parser)?, linking::be(parser)?);
    parser.expect("selected")?;
    let chosen = |option| Check::Holds { claim: Assertion::HasChosen { target: target.clone(), option }, negated };
    Some(argument::items(parser)?.into_iter().map(chosen).collect())
}

/// Moodle's `the following fields match these values:`.
fn each_field_matches(parser: &mut Parser) -> Option<Vec<Check>> {
    parser.expect("the following fields")?;
    scopes::places(parser);
    let negated = linking::verb(parser, "match|have")?;
    parser.expect("these values|the following values")?;
    let has = |(name, value): (String, String)| {
        compare_with_text(Subject::Value { target: Target::named(name) }, Relation::Is, value, negated)
    };
    argument::pairs(parser)?.into_iter().map(has).collect()
}
