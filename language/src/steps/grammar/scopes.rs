//! Reads where a step looks, and for how long.

use troupe_protocol::{By, Place, Scope, Target};

use super::nouns::{in_quotes, region_role};
use super::parser::{Context, Parser};
use super::selectors::{by_property, css, is_foreign_selector, is_selector, is_selector_or_tag, with_attribute};
use super::things::thing;
use super::unquoted;
use crate::steps::Names;
use crate::steps::cursor::Cursor;
use crate::steps::sentence::{amount, in_milliseconds};
use crate::steps::target::{is_plain, named, ordinal};

const PLACES: &[(&str, Place)] = &[
    ("in|inside|inside of|within|in the context of", Place::In),
    ("near|next to|close to|near to", Place::Near),
    ("beside", Place::Beside),
    ("above", Place::Above),
    ("below|under|beneath|underneath", Place::Below),
    ("to the left of|on the left of|left of", Place::LeftOf),
    ("to the right of|on the right of|right of", Place::RightOf),
];

/// These say nothing of the kind of part.
const ANY_PART: &str = "region|area|block|container";
const WHOLE_PAGE: &str = "on the page|on page|in the page|on the screen|on screen|on the current page|from the page";
const MAX_REGION_WORDS: usize = 6;
const MAX_WORDS_BEFORE_ROW: usize = 40;

/// Reads the scopes and the time limit that come next, in any order.
pub(super) fn qualifiers(parser: &mut Parser) {
    while !parser.is_done()
        && (parser.attempt(time_limit).is_some() || parser.accept(WHOLE_PAGE) || parser.attempt(place).is_some())
    {}
}

/// Reads the scopes that come next.
pub(super) fn places(parser: &mut Parser) {
    while parser.attempt(place).is_some() {}
}

fn time_limit(parser: &mut Parser) -> Option<()> {
    parser.expect("within|for up to|for at most|in at most|in under|in less than")?;
    let ms = duration(parser).or_else(|| {
        let text = parser.quoted()?;
        let mut inside = Parser::new(&text, parser.context, false);
        duration(&mut inside).filter(|_| inside.is_done())
    })?;
    parser.set_time_limit(ms)
}

/// In milliseconds.
pub(super) fn duration(parser: &mut Parser) -> Option<u64> {
    parser.attempt(|parser| {
        let amount = if parser.is_at_quote() { parser.quoted()?.parse().ok()? } else { amount(parser)? };
        in_milliseconds(amount, parser)
    })
}

fn place(parser: &mut Parser) -> Option<()> {
    // What is "on the form" or "under the section" is in it.
    let surely_in = |parser: &mut Parser| parser.expect("on|under").and_then(|()| part(parser));
    if parser.attempt(surely_in).is_some() {
        return Some(());
    }
    if parser.attempt(numbered_row).is_some() || parser.attempt(beside).is_some() {
        return Some(());
    }
    let takes_tags = parser.is_at("within");
    parser.choose(PLACES).filter(|place| *place == Place::In)?;
    region(parser, takes_tags)
}

/// Reads `near "Total"` and its like, makes it a scope, and gives its landmark.
pub(super) fn beside(parser: &mut Parser) -> Option<Target> {
    let place = parser.choose(PLACES).filter(|place| *place != Place::In)?;
    let target = thing(parser).filter(|thing| !thing.is_described())?.target;
    parser.add_scope(Scope::new(place, target.clone())).map(|()| target)
}

/// `in the first row`, or `on the last row of the table`.
fn numbered_row(parser: &mut Parser) -> Option<()> {
    let nth = Some(place_of_row(parser)?);
    parser.add_scope(Scope::new(Place::In, Target { role: Some("row".to_owned()), nth, ..Target::default() }))?;
    parser.attempt(|parser| parser.expect("of").and_then(|()| part(parser)));
    Some(())
}

fn place_of_row(cursor: &mut Cursor) -> Option<i32> {
    cursor.expect("in|on|inside|within")?;
    cursor.accept("the");
    ordinal(cursor).filter(|_| cursor.accept("row|table row|list item"))
}

/// Whether such a scope comes later in the clause, which gives a cell its row.
pub(super) fn has_numbered_row(parser: &Parser) -> bool {
    let mut ahead = **parser;
    for _ in 0..MAX_WORDS_BEFORE_ROW {
        if place_of_row(&mut { ahead }).is_some() {
            return true;
        } else if ahead.quoted().is_none() {
            ahead.word();
        }
    }
    false
}

/// Reads a part that is surely one, and makes it a scope: it has a team's name, or a region's noun.
pub(super) fn part(parser: &mut Parser) -> Option<()> {
    parser.attempt(named_by_the_team).or_else(|| {
        parser.attempt(|parser| {
            parser.accept("the");
            let nth = ordinal(parser);
            let target = with_role(parser)?;
            parser.add_scope(Scope::new(Place::In, Target { nth, ..target }))
        })
    })
}

fn region(parser: &mut Parser, takes_tags: bool) -> Option<()> {
    part(parser).or_else(|| {
        parser.accept("the");
        let nth = ordinal(parser);
        let target = parser
            .attempt(by_property)
            .or_else(|| parser.attempt(|parser| without_role(parser, takes_tags)))
            .or_else(|| any_words(parser))?;
        let role = target.role.filter(|_| target.by == By::Name);
        if role.as_deref().is_some_and(|role| !troupe_protocol::REGION_ROLES.contains(&role)) {
            return None;
        }
        parser.add_scope(Scope::new(Place::In, Target { nth, role, ..target }))
    })
}

fn named_by_the_team(parser: &mut Parser) -> Option<()> {
    let names = parser.context.names?;
    parser.accept("the");
    let scopes = if parser.is_at_quote() {
        let scopes = names.region(&parser.quoted()?)?;
        in_quotes(parser, |kind| kind.expect(ANY_PART));
        // `the "Billing" table` need not be the region "billing".
        let mut ahead = parser.clone();
        if region_role(&mut ahead).or_else(|| in_quotes(&mut ahead, region_role)).is_some() {
            return None;
        }
        scopes
    } else {
        longest_region(parser, names)?
    };
    parser.accept(ANY_PART);
    scopes.iter().try_for_each(|scope| parser.add_scope(scope.clone()))
}

fn longest_region<'n>(parser: &mut Parser, names: &'n Names) -> Option<&'n [Scope]> {
    let (mut ahead, mut words, mut longest) = (**parser, Vec::new(), None);
    while let Some(word) = ahead.word().filter(|_| words.len() < MAX_REGION_WORDS) {
        words.push(word.trim_end_matches(':'));
        longest = names.region(&words.join(" ")).map(|scopes| (ahead, scopes)).or(longest);
    }
    let (after, scopes) = longest?;
    **parser = after;
    Some(scopes)
}

/// `"Extras" section`, `dialog`, `form "Payment"` or, loosely, `login form`.
fn with_role(parser: &mut Parser) -> Option<Target> {
    let target = |role: &str, text: String| match named(text) {
        target if target.by != By::Name => target,
        target if is_selector(&target.text) => css(target.text),
        target => Target { role: Some(role.to_owned()), ..target },
    };
    if let Some(text) = parser.name() {
        let role = region_role(parser).or_else(|| in_quotes(parser, region_role)).or_else(|| opened_by_tab(parser))?;
        return Some(target(role, text));
    }
    if parser.clone().attempt(by_property).is_some() {
        return None;
    }
    let described = |parser: &mut Parser| {
        parser.guess()?;
        let (text, role) = unquoted::name(parser, region_role)?;
        Some(target(role?, text))
    };
    let mut alone = **parser;
    match region_role(&mut alone) {
        // In "main menu", only the last word is the role.
        Some(role) if region_role(&mut { alone }).is_none() => {
            **parser = alone;
            let text = parser.attempt(|parser| {
                parser.accept("named|called|titled|labelled|labeled");
                parser.name()
            });
            Some(target(role, text.unwrap_or_default()))
        }
        _ => described(parser),
    }
}

/// What is `in the "Billing" tab` is most often in its panel, and may be on the tab itself.
fn opened_by_tab(parser: &mut Parser) -> Option<&'static str> {
    parser.expect("tab")?;
    parser.guess().map(|()| "panel")
}

/// `"#main"`, `"Offers" region` or `"h1" element`.
fn without_role(parser: &mut Parser, takes_tags: bool) -> Option<Target> {
    const ELEMENT: &str = "element";
    let mut is_element = parser.accept(ELEMENT);
    let mut is_part = !is_element && parser.accept(ANY_PART);
    let text = parser.name().filter(|text| !is_foreign_selector(text))?;
    if in_quotes(parser, |kind| kind.expect("css_element")).is_some() {
        return Some(css(text));
    }
    // Moodle's regions go by their markup.
    if in_quotes(parser, |kind| kind.expect("region")).is_some() {
        return Some(css(["id", "data-region"].map(|name| with_attribute(name, &text)).join(", ")));
    }
    is_element = is_element || parser.accept(ELEMENT);
    is_part = is_part || parser.accept(ANY_PART) || in_quotes(parser, |kind| kind.expect(ANY_PART)).is_some();
    let is_css = if is_element || (takes_tags && !is_part) { is_selector_or_tag(&text) } else { is_selector(&text) };
    Some(if is_css { css(text) } else { named(text) })
}

/// What may be a team's name for a region, where those are not known.
fn any_words(parser: &mut Parser) -> Option<Target> {
    let mut words = Vec::new();
    while !parser.is_done() && !parser.is_at("in|within|with|to") && words.len() < MAX_REGION_WORDS {
        words.push(parser.word().filter(|word| is_plain(word))?);
    }
    (parser.context.names.is_none() && !words.is_empty()).then(|| Target::named(words.join(" ")))
}

/// What a region's name stands for, such as `css "nav"` or `the "Payment" form in the dialog`.
pub fn parse_region(text: &str) -> Option<Vec<Scope>> {
    let names = Names::default();
    let mut parser = Parser::new(text, Context { names: Some(&names), is_outcome: false }, false);
    if region(&mut parser, true).is_some() {
        places(&mut parser);
    }
    let scopes = parser.qualifiers().scopes;
    if parser.is_done() && !scopes.is_empty() {
        return scopes.iter().all(|scope| scope.place == Place::In).then_some(scopes);
    }
    is_selector(text.trim()).then(|| vec![Scope::new(Place::In, css(text.trim()))])
}
