//! Reads the steps that work a form's fields, or remember what they hold.

use troupe_protocol::{BrowserAction, FormField, Place, Scope, Source, Target};

use super::nouns::Noun;
use super::parser::{Form, Parser};
use super::things::{Thing, add_row, found, scoped_thing, thing};
use super::unquoted::{self, is_capitalised};
use super::{argument, scopes, subjects};
use crate::steps::claims::expression;
use crate::steps::memory::variable;
use crate::steps::sentence::fill_form;

pub(super) const FORMS: &[Form<BrowserAction>] = &[
    fill_from_table,
    |parser| fill_form(parser),
    set_in_field,
    fill,
    enter,
    enter_for,
    clear,
    upload,
    choose_in_open_menu,
    select,
    choose,
    set_checked,
    remember,
    grab,
];

fn field(parser: &mut Parser) -> Option<Target> {
    parser.attempt(|parser| scoped_thing(parser).filter(Thing::may_be_field)).map(|thing| thing.target)
}

/// A field, where a scope could stand in its place. `in "Email"` is a field, and `in the dialog` is not.
fn field_after(parser: &mut Parser, prepositions: &str) -> Option<Target> {
    parser.attempt(|parser| parser.expect(prepositions).and_then(|()| field(parser)))
}

fn fill(parser: &mut Parser) -> Option<BrowserAction> {
    let changes = parser.is_at("change");
    let link = parser.choose(&[("fill|fill in|fill out|populate", "with"), ("set|change", "to")])?;
    let mut target = if parser.has_actor && parser.accept("value") {
        found()
    } else {
        parser.accept("the value of|value of");
        // `Set the language to "French"` is seldom a matter of one field.
        let is_field =
            |thing: &Thing| thing.may_be_field() && (link == "with" || !thing.is_unquoted || thing.is_field());
        let field = scoped_thing(parser).filter(is_field)?;
        // In `Change "Draft" to "Final"`, the first may be the old value.
        if changes && !field.is_element() {
            parser.guess()?;
        }
        parser.expect(link)?;
        parser.accept("value|the value|text|the text|multiline");
        field.target
    };
    let number = |parser: &mut Parser| parser.number().map(str::to_owned);
    let value = parser.value().or_else(|| number(parser)).or_else(|| argument::doc_string(parser))?;
    add_row(parser, &mut target);
    Some(BrowserAction::Fill { target, value })
}

/// WebdriverIO's `set "Ada" to the inputfield "#name"` has the value first.
fn set_in_field(parser: &mut Parser) -> Option<BrowserAction> {
    parser.expect("set")?;
    let value = parser.value()?;
    parser.expect("to|in|into")?;
    let field = thing(parser).filter(|thing| thing.has_role(&["field"]))?;
    Some(BrowserAction::Fill { target: field.target, value })
}

fn enter(parser: &mut Parser) -> Option<BrowserAction> {
    let is_keys = parser.choose(&[("type|type in", true), ("enter|input|fill in|fill", false)])?;
    parser.accept("text|the text|value|the value");
    let value = parser.value()?;
    if may_be_swapped(parser) {
        return None;
    }
    let Some(target) = field_after(parser, "into|in|in to|inside|for|as|on|to") else {
        return (is_keys && !value.is_empty()).then_some(BrowserAction::Type { target: None, text: value });
    };
    Some(match parser.accept("key by key|one key at a time|slowly") && !value.is_empty() {
        true => BrowserAction::Type { target: Some(target), text: value },
        false => BrowserAction::Fill { target, value },
    })
}

/// People write both `"Ada" as "Name"` and `"Name" as "Ada"`. An article or a noun tells which is the field.
fn may_be_swapped(parser: &Parser) -> bool {
    let mut ahead = parser.clone();
    ahead.accept("as")
        && !ahead.is_at("the")
        && !thing(&mut ahead).is_some_and(|thing| thing.is_element() || thing.is_described())
}

/// `For "Answer" I enter "42"`.
fn enter_for(parser: &mut Parser) -> Option<BrowserAction> {
    let target = parser.exactly(|parser| field_after(parser, "for"))?;
    parser.expect("I enter|I type|I fill in")?;
    Some(BrowserAction::Fill { target, value: parser.value()? })
}

/// The `username "ada"` of `Enter username "ada"`.
pub(super) fn name_and_value(parser: &mut Parser) -> Option<BrowserAction> {
    let field = thing(parser).filter(|thing| thing.is_unquoted && thing.may_be_field())?;
    parser.accept("as");
    Some(BrowserAction::Fill { target: field.target, value: parser.value()? })
}

fn fill_from_table(parser: &mut Parser) -> Option<BrowserAction> {
    parser.expect("fill|fill in|fill out|set|enter|complete")?;
    // Mink's and Moodle's tables have a pair in each row.
    let is_by_rows =
        parser.is_at("the following") && !parser.is_at("the following values|the following details|the following data");
    if !is_by_rows && argument::is_square(parser) {
        return None;
    }
    parser.expect("the following|the form|form|these|the fields")?;
    parser.accept("fields|values|details|data|form fields");
    scopes::places(parser);
    if parser.accept("with|to") {
        parser.accept("the following|these");
        parser.accept("values|details|data");
    }
    let fields = argument::pairs(parser)?.into_iter().map(|(name, value)| FormField { name, value }).collect();
    Some(BrowserAction::FillForm { fields })
}

fn clear(parser: &mut Parser) -> Option<BrowserAction> {
    parser.expect("clear|empty")?;
    // `Clear cookies` and `Empty the cart` are about no field.
    let field = thing(parser).filter(|thing| thing.may_be_field() && (!thing.is_unquoted || thing.is_field()))?;
    Some(BrowserAction::Fill { target: field.target, value: String::new() })
}

fn upload(parser: &mut Parser) -> Option<BrowserAction> {
    if parser.has_actor && parser.accept("select file") {
        return Some(BrowserAction::Upload { target: Some(found()), files: vec![parser.name()?] });
    }
    parser.expect("upload|attach")?;
    parser.accept("file|files|the file|the files|a file");
    let mut files = vec![parser.text()?];
    while parser.symbol(',').is_some() | parser.accept("and") {
        files.push(parser.text()?);
    }
    let target = if parser.accept("to|into|in|as|with|using|via") { Some(thing(parser)?.target) } else { None };
    Some(BrowserAction::Upload { target, files })
}

const SELECT: &str = "select|choose|pick|additionally select";

/// Moodle's `I choose "Delete" in the open action menu`.
fn choose_in_open_menu(parser: &mut Parser) -> Option<BrowserAction> {
    parser.expect(SELECT)?;
    let target = Target::named(parser.name()?);
    parser.expect("in|from")?;
    parser.expect("the open action menu|the open menu")?;
    parser.add_scope(Scope::new(Place::In, Target { role: Some("menu".to_owned()), ..Target::default() }))?;
    Some(BrowserAction::Click { target })
}

fn select(parser: &mut Parser) -> Option<BrowserAction> {
    parser.expect(SELECT)?;
    parser.accept("the");
    let says_option = parser.accept("option|option with the text|option with text|by text");
    let option = parser.name().or_else(|| {
        parser.guess()?;
        let (option, _) = unquoted::name(parser, |cursor| cursor.expect("option"))?;
        is_capitalised(&option).then_some(option)
    })?;
    if !says_option {
        parser.accept("option");
    }
    if may_be_swapped(parser) {
        return None;
    }
    parser.expect("from|in|for|as")?;
    let list = thing(parser)?;
    let is_named_list = list.has_role(&["list"]) && !list.target.text.is_empty();
    let target = match is_named_list {
        true => Target { role: None, ..list.target },
        false => (list.may_be_field() || list.has_role(&["button"])).then_some(list.target)?,
    };
    Some(BrowserAction::Select { target, option })
}

fn choose(parser: &mut Parser) -> Option<BrowserAction> {
    let says_choose = parser.is_at("choose");
    parser.expect(SELECT)?;
    let chosen = thing(parser).filter(|thing| !thing.is_region() && !thing.is_field())?;
    if chosen.has_role(&["radio", "checkbox"]) {
        return Some(BrowserAction::SetChecked { target: chosen.target, checked: true });
    }
    if chosen.has_role(&["tab", "menuitem", "button", "link"]) {
        return Some(BrowserAction::Click { target: chosen.target });
    }
    // People also "select" a button or a tab.
    if !says_choose && !chosen.is_element() {
        parser.guess()?;
    }
    // `Select the text "A"` is about a selection, and `Select country` does not say which.
    let is_option =
        chosen.has_role(&["option", Target::IT]) || (chosen.target.role.is_none() && chosen.noun != Some(Noun::Text));
    let is_named = !chosen.is_unquoted || is_capitalised(&chosen.target.text);
    // An "option" is as often a radio button.
    let role = chosen.target.role.filter(|role| role != "option" || chosen.target.text.is_empty());
    (is_option && is_named).then_some(BrowserAction::Choose { target: Target { role, ..chosen.target } })
}

fn set_checked(parser: &mut Parser) -> Option<BrowserAction> {
    let may_inspect = parser.is_at("check");
    let checked = parser.choose(&[("check|tick", true), ("uncheck|untick|un-check", false)])?;
    parser.accept("input");
    let box_in_row = |parser: &mut Parser| {
        parser.expect("the box")?;
        let mut target = Target { role: Some("checkbox".to_owned()), ..Target::default() };
        add_row(parser, &mut target);
        target.row.is_some().then_some(target)
    };
    if let Some(target) = parser.attempt(box_in_row) {
        return Some(BrowserAction::SetChecked { target, checked });
    }
    let ticked = thing(parser)?;
    // `Check the total` and `Check the "Help" link` ask for an inspection.
    let is_plain = ticked.target.role.is_none() && !matches!(ticked.noun, Some(Noun::Text | Noun::List));
    let can_be_checked = ticked.has_role(&["checkbox", "radio", "switch", "option", Target::IT])
        || (is_plain && !(may_inspect && ticked.is_unquoted));
    can_be_checked.then_some(BrowserAction::SetChecked { target: ticked.target, checked })
}

fn remember(parser: &mut Parser) -> Option<BrowserAction> {
    parser.expect("remember|store|note")?;
    let (source, pattern) = if parser.accept("the text matching|the text that matches|the match of") {
        let pattern = expression(parser)?;
        let within = |parser: &mut Parser| parser.expect("in|on|from").and_then(|()| subjects::source(parser));
        (parser.attempt(within).unwrap_or(Source::Page), Some(pattern))
    } else {
        (subjects::remembered(parser)?, None)
    };
    scopes::places(parser);
    parser.expect("as")?;
    Some(BrowserAction::Remember { name: variable(parser.word()?)?, source, pattern })
}

/// testRigor's `grab value from "Stock" and save it as "stock"`.
fn grab(parser: &mut Parser) -> Option<BrowserAction> {
    let source = if parser.accept("grab url|grab the url") {
        Source::Url
    } else {
        parser.expect("grab value from|grab the value from")?;
        Source::Text { target: parser.exactly(scoped_thing)?.target }
    };
    parser.expect("and save it as|and save as")?;
    Some(BrowserAction::Remember { name: variable(parser.word()?)?, source, pattern: None })
}
