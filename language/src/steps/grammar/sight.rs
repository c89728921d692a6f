//! Reads the claims that something is there: `I should see …`, `there is …` and `the page shows …`.

use troupe_protocol::{Assertion, By, Check, Relation, Source, Subject, Target};

use super::claim::claim;
use super::linking::{self, CONTAIN, HAVE, SHOW};
use super::message_words::SAYING;
use super::messages::{described_message, message};
use super::navigation::{DIALOG, is_address};
use super::nouns::Noun;
use super::parser::Parser;
use super::patterns::undelimited;
use super::selectors::{is_likelier_a_tag, is_never_drawn};
use super::things::{Thing, add_row, found, thing};
use super::unquoted::is_capitalised;
use super::values::compare_with_text;
use super::{contents, counts, elements, scopes, tables, values};
use crate::steps::checks::presence;
use crate::steps::claims::expression;

/// Reads the words that announce a thing, and tells whether they deny it.
pub(super) fn announcement(parser: &mut Parser) -> Option<bool> {
    if let Some(negated) = linking::verb(parser, "see|be able to see|am able to see|be shown|am shown") {
        return Some(negated);
    }
    if parser.accept("there") {
        return linking::be(parser);
    }
    let is_page = parser.accept("page|the page|the screen|the current page");
    if !is_page {
        parser.exactly(scopes::part)?;
    }
    [CONTAIN, SHOW].iter().find_map(|verbs| linking::verb(parser, verbs)).or_else(|| {
        let negated = linking::verb(parser, HAVE)?;
        // A part also "has" a class, a text or an option, which is another claim.
        let is_property = parser.is_at_quote() || parser.is_at("the|text|class|attribute|value|option");
        (is_page || !is_property).then_some(negated)
    })
}

pub(super) fn sight(parser: &mut Parser) -> Option<Check> {
    let is_existence = parser.is_at("there");
    let is_seen = !is_existence && parser.has_actor;
    let negated = announcement(parser)?;
    if is_seen {
        let claim = parser
            .whole(|parser| values::seen(parser, negated))
            .or_else(|| parser.whole(|parser| seen_clause(parser).filter(|_| !negated)));
        if claim.is_some() {
            return claim;
        }
    }
    let plural = match negated {
        true => parser.whole(counts::none),
        false if parser.clone().whole(|parser| parser.expect("no").and_then(|()| thing(parser))).is_some() => None,
        false => parser.first(&[counts::some, tables::seen]),
    };
    if plural.is_some() {
        return plural;
    }
    let says_no = !negated && parser.accept("no");
    let negated = negated || says_no;
    let has_indefinite_article = !says_no && parser.accept("a|an");
    let is_indefinite = says_no || has_indefinite_article || (negated && parser.accept("any"));
    let forms = [native_dialog, link, pattern, message, described_message, option, text_in, in_order, part_with];
    forms.iter().find_map(|form| parser.whole(|parser| form(parser, negated))).or_else(|| {
        let is_bare = !is_indefinite && !parser.is_at("the");
        let is_quoted = parser.is_at_quote();
        let mut seen = thing(parser)?;
        // In `I should see a "img"`, the article makes it a tag more likely than a text.
        if has_indefinite_article && is_quoted && seen.noun.is_none() && is_likelier_a_tag(&seen.target.text) {
            parser.guess()?;
            seen.target.by = By::Css;
        }
        if let Some(check) = parser.whole(|parser| elements::state_word(parser, &seen, false).filter(|_| !negated)) {
            return Some(check);
        }
        // Mink's `I should see a "p.note" element` asks only whether there is one.
        let is_minks = is_indefinite && is_quoted && seen.noun == Some(Noun::Element);
        let means_existence = seen.target.by == By::Css && (is_minks || is_never_drawn(&seen.target.text));
        if means_existence || (is_existence && seen.target.by != By::Name) {
            return Some(Check::Holds { claim: Assertion::Exists { target: seen.target }, negated });
        }
        // `Given there is a "Kettle"` asks for one to be made.
        if is_existence && !negated && (!seen.is_element() || seen.is_region()) {
            return None;
        }
        visible(seen, is_bare, negated)
    })
}

/// `is_bare` if no article came before it.
pub(super) fn visible(thing: Thing, is_bare: bool, negated: bool) -> Option<Check> {
    let is_text = thing.target.role.is_none() && thing.target.by == By::Name;
    match thing.noun.filter(|_| is_text) {
        Some(Noun::List) if !negated => {
            return presence(Target { role: Some("field".to_owned()), ..thing.target }, true);
        }
        // Its name can show while it does not, and the other way round.
        Some(Noun::List | Noun::Vague) => return None,
        // It may be a selector that was not recognised, whose text is on no page.
        Some(Noun::Element) if negated => return None,
        _ => {}
    }
    // `I should see the results` does not say what the page says.
    if thing.is_unquoted && is_text && !(is_bare && thing.noun.is_none() && is_capitalised(&thing.target.text)) {
        return None;
    }
    if thing.is_unquoted && thing.has_role(&["dialog", "alert"]) && thing.target.nth.is_none() {
        return Some(Check::Described { target: thing.target, visible: !negated });
    }
    presence(thing.target, !negated)
}

/// `I see that "A" is disabled`, or `I see element is visible` of what was found.
fn seen_clause(parser: &mut Parser) -> Option<Check> {
    if parser.accept("that") {
        // Not again, so that the depth of reading has a limit.
        parser.has_actor = false;
        return claim(parser);
    }
    parser.expect("element")?;
    elements::predicate(parser, Thing { target: found(), noun: None, is_unquoted: false }, false)
}

fn native_dialog(parser: &mut Parser, negated: bool) -> Option<Check> {
    // A "confirmation" alone is as often a part of the page.
    let is_sure = !parser.is_at("confirmation|prompt");
    parser.expect(DIALOG).filter(|()| is_sure)?;
    if parser.accept(SAYING) {
        return parser.name().filter(|_| !negated).map(|text| Check::Dialog { text });
    }
    Some(Check::Holds { claim: Assertion::DialogOpened, negated })
}

/// `link to "Help"`, `link to "/help"` or `link "Help" with the url "/help"`.
pub(super) fn link(parser: &mut Parser, negated: bool) -> Option<Check> {
    const ADDRESS: &str = "with the url|with url|with the href|with href|with the address|pointing to|that goes to";
    parser.accept("the");
    let before = parser.name();
    parser.expect("link")?;
    let says_to = before.is_none() && parser.accept("to");
    let name = before.or_else(|| parser.name());
    let (name, address) = match name {
        name if parser.accept(ADDRESS) || (!says_to && parser.accept("to")) => {
            (name.unwrap_or_default(), parser.name()?)
        }
        Some(address) if says_to && is_address(&address) => (String::new(), address),
        Some(name) if says_to => {
            let mut target = Target { role: Some("link".to_owned()), ..Target::named(name) };
            add_row(parser, &mut target);
            return presence(target, !negated);
        }
        _ => return None,
    };
    Some(Check::Holds { claim: Assertion::Link { name, address }, negated })
}

fn pattern(parser: &mut Parser, negated: bool) -> Option<Check> {
    let is_pattern = parser.accept("text matching|text that matches") || parser.rest().starts_with('/');
    let pattern = if parser.is_at_quote() { undelimited(expression(parser)?) } else { expression(parser)? };
    (is_pattern && !negated).then_some(Check::Pattern { source: Source::Page, pattern })
}

/// `option "Red" in "Colour"`.
fn option(parser: &mut Parser, negated: bool) -> Option<Check> {
    let option = contents::option_name(parser)?;
    parser.expect("in|from|for")?;
    let target = thing(parser).filter(Thing::may_be_field)?.target;
    Some(Check::Holds { claim: Assertion::HasOption { target, option }, negated })
}

/// `"Paid" in the "Status" column`, `"Ada" in the "Name" field`, or `"Paid" twice`.
fn text_in(parser: &mut Parser, negated: bool) -> Option<Check> {
    parser.accept("text|the text");
    let text = parser.name()?;
    if !parser.accept("in") {
        return counts::times(parser, Target::named(text)).filter(|_| !negated);
    }
    if let Some(column) = parser.whole(super::nouns::column) {
        return Some(Check::Holds { claim: Assertion::SomeRow { text, column: Some(column) }, negated });
    }
    if let Some(subject) = parser.whole(values::text_of_the_page) {
        return compare_with_text(subject, Relation::Contains, text, negated);
    }
    let holder = thing(parser)?;
    let subject = match holder {
        _ if holder.is_list() => return None,
        _ if holder.is_field() => Subject::Value { target: holder.target },
        _ if holder.has_role(&["cell", "heading", "button", "link"]) => Subject::Text { target: holder.target },
        _ => return None,
    };
    compare_with_text(subject, Relation::Contains, text, negated)
}

/// `dialog with "Saved"`, or `table with 3 rows`. Denied, the part need not be there, as a scope must.
fn part_with(parser: &mut Parser, negated: bool) -> Option<Check> {
    parser.exactly(scopes::part).filter(|()| !negated)?;
    parser.expect(SAYING)?;
    parser.attempt(counts::some).or_else(|| presence(Target::named(parser.name()?), true))
}

fn in_order(parser: &mut Parser, negated: bool) -> Option<Check> {
    let first = parser.name()?;
    tables::order_after(parser, first, negated)
}
