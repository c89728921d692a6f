//! Reads the thing that a step acts on or speaks of.

use troupe_protocol::{By, REGION_ROLES, Target};

use super::nouns::{Noun, in_quotes, noun, noun_after_name};
use super::parser::Parser;
use super::selectors::{by_property, css, is_foreign_selector, is_selector, is_selector_or_tag, is_xpath};
use super::unquoted::is_capitalised;
use super::{message_words, scopes, unquoted};
use crate::steps::target::{NAMELESS, named, ordinal};

const NAMED: &str = "named|called|labelled|labeled|titled";

/// A target, and how it was written.
pub(super) struct Thing {
    pub target: Target,
    pub noun: Option<Noun>,
    /// Its words had no quotes, and may describe it.
    pub is_unquoted: bool,
}

impl Thing {
    /// Whether it is surely an element. A bare name may be a text, or the label of one.
    pub fn is_element(&self) -> bool {
        self.target.role.is_some()
            || self.target.by != By::Name
            || matches!(self.noun, Some(Noun::List | Noun::Element))
    }

    /// Whether its words say what it is, as "the product" does, and not what the page calls it.
    pub fn is_described(&self) -> bool {
        self.is_unquoted && matches!(self.noun, None | Some(Noun::Text)) && !is_capitalised(&self.target.text)
    }

    pub fn has_role(&self, roles: &[&str]) -> bool {
        self.target.role.as_deref().is_some_and(|role| roles.contains(&role))
    }

    pub fn is_region(&self) -> bool {
        self.has_role(&REGION_ROLES)
    }

    pub fn is_field(&self) -> bool {
        self.has_role(&["field", "textbox", "combobox", "listbox", "slider"]) || self.noun == Some(Noun::List)
    }

    pub fn is_list(&self) -> bool {
        self.has_role(&["combobox", "listbox"]) || self.noun == Some(Noun::List)
    }

    /// Whether nothing that was said of it rules out a field.
    pub fn may_be_field(&self) -> bool {
        self.is_field()
            || self.has_role(&["cell", Target::IT])
            || (self.target.role.is_none() && self.noun != Some(Noun::Text))
    }
}

/// What the last `Find` found.
pub(super) fn found() -> Target {
    Target { role: Some(Target::IT.to_owned()), ..Target::default() }
}

pub(super) fn thing(parser: &mut Parser) -> Option<Thing> {
    parser.attempt(|parser| {
        let has_article = parser.accept("the");
        let mut thing = parser
            .attempt(|parser| placed(parser, exact))
            .or_else(|| parser.attempt(unquoted::thing))
            .or_else(|| parser.attempt(|parser| placed(parser, |parser| nameless(parser, has_article))))?;
        add_row(parser, &mut thing.target);
        let lacks_row = thing.has_role(&["cell"]) && thing.target.row.is_none() && !scopes::has_numbered_row(parser);
        (!lacks_row).then_some(thing)
    })
}

/// A thing with the scopes that follow it, as in `Fill "City" in the dialog with "Rome"`.
pub(super) fn scoped_thing(parser: &mut Parser) -> Option<Thing> {
    let thing = thing(parser)?;
    scopes::places(parser);
    Some(thing)
}

/// Something to point at. `Click the menu` means whatever opens it, and `Click the product` any one of them.
pub(super) fn control(parser: &mut Parser) -> Option<Target> {
    let has_article = parser.is_at("the");
    let is_vague = |thing: &Thing| {
        (thing.is_region() && thing.target.text.is_empty())
            || (thing.is_described() && (has_article || thing.noun.is_some()))
    };
    parser.attempt(|parser| {
        let start = parser.rest();
        let thing = thing(parser).filter(|thing| !is_vague(thing))?;
        // In `Click Add card` and `Click Send message`, the last word is the label's own.
        let noun = start.strip_prefix(&thing.target.text).and_then(|after| after.split_whitespace().next());
        let is_message = noun.is_some_and(|noun| noun.eq_ignore_ascii_case("message"));
        if has_article || !thing.is_unquoted || thing.target.nth.is_some() || !(thing.is_region() || is_message) {
            return Some(thing.target);
        }
        let label = start[..start.len() - parser.rest().len()].trim_end();
        thing.target.row.is_none().then(|| Target::named(label))
    })
}

/// Reads `in the row "R"`, unless the target has its row already.
pub(super) fn add_row(parser: &mut Parser, target: &mut Target) {
    if target.row.is_some() {
        return;
    }
    target.row = parser.attempt(|parser| {
        const ROW: &str = "row|table row|list item";
        parser.expect("in|on|within|inside|of|for")?;
        parser.accept("the|a");
        if parser.accept(ROW) {
            parser.accept("with|for|of|containing|that contains|with the text|with text");
            return parser.name();
        }
        let row = parser.name()?;
        parser.expect(ROW).or_else(|| in_quotes(parser, |kind| kind.expect("table_row|list_item"))).map(|()| row)
    });
}

fn placed(parser: &mut Parser, read: impl FnOnce(&mut Parser) -> Option<Thing>) -> Option<Thing> {
    let nth = ordinal(parser);
    let mut thing = read(parser)?;
    thing.target.nth = nth;
    Some(thing)
}

fn exact(parser: &mut Parser) -> Option<Thing> {
    let element = |target| Thing { target, noun: Some(Noun::Element), is_unquoted: false };
    if parser.accept("found element|found elements") {
        return Some(element(found()));
    }
    if parser.accept("focused element") {
        return Some(element(css(":focus")));
    }
    parser.attempt(by_property).or_else(|| parser.attempt(cell)).map(element).or_else(|| quoted(parser))
}

fn cell(parser: &mut Parser) -> Option<Target> {
    let leads = parser.accept("cell|column|cell in the column|cell in column");
    let column = parser.name().filter(|_| leads || parser.accept("cell|column"))?;
    Some(Target { role: Some("cell".to_owned()), ..Target::named(column) })
}

fn quoted(parser: &mut Parser) -> Option<Thing> {
    let leading = noun(parser);
    match leading {
        Some(Noun::Role("row" | "listitem")) => parser.accept("with|containing|for") || parser.accept(NAMED),
        Some(Noun::Role("menuitem")) => parser.accept("for") || parser.accept(NAMED),
        Some(_) => parser.accept(NAMED),
        None => false,
    };
    if leading.is_none() && message_words::is_at_kind(parser) {
        return None;
    }
    let text = parser.name()?;
    let noun = leading.or_else(|| noun_after_name(parser));
    let target = match noun {
        Some(Noun::Element | Noun::Css) if is_foreign_selector(&text) => return None,
        Some(Noun::Role(_) | Noun::List) if is_xpath(&text) => return None,
        Some(Noun::Css) => css(text),
        Some(Noun::Role("form")) if is_selector(&text) => css(text),
        Some(Noun::Element) if is_selector_or_tag(&text) => css(text),
        _ => Target { role: noun.and_then(Noun::role), ..named(text) },
    };
    Some(Thing { target, noun, is_unquoted: false })
}

/// `the checkbox`, or `the second field`.
fn nameless(parser: &mut Parser, has_article: bool) -> Option<Thing> {
    // Two that fit fail a step anyway.
    if has_article {
        parser.accept("only");
    }
    let mut whole = **parser;
    let noun = noun(&mut whole)?;
    let role = match (parser.choose(NAMELESS), noun) {
        // That is the part that opens, and not the control.
        (_, Noun::Vague | Noun::List) if parser.is_at("menu|dropdown menu|drop-down menu|drop down menu") => "menu",
        (Some(role), _) => role,
        (None, Noun::List) => "combobox",
        (None, Noun::Role("field")) => "textbox",
        // These could as well be the browser's own.
        (None, Noun::Role("tab" | "alert")) => return None,
        // These are as often things of the app's own: "the list is deleted".
        (None, Noun::Role("list" | "card" | "section" | "panel" | "tree" | "main")) => return None,
        (None, Noun::Role(role)) => role,
        (None, _) if parser.is_at("header") => "header",
        (None, _) => return None,
    };
    **parser = whole;
    Some(Thing {
        target: Target { role: Some(role.to_owned()), ..Target::default() },
        noun: Some(noun),
        is_unquoted: false,
    })
}
