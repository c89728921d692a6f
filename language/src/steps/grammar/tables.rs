//! Reads the claims about tables, and about the order of texts.

use troupe_protocol::{Assertion, By, Check, Place, Relation, Scope, Subject, Target};

use super::linking::{self, CONTAIN, HAVE, SHOW};
use super::nouns::{column, in_quotes};
use super::parser::{Form, Parser};
use super::selectors::{by_property, css, is_selector};
use super::things::thing;
use super::values::compare_with_text;
use super::{argument, scopes};
use crate::steps::target::{named, ordinal};

pub(super) const FORMS: &[Form<Check>] = &[
    sorted,
    sorted_by,
    list_sorted,
    rows,
    column_has,
    adds_up,
    cell_has,
    order,
    row_order,
    is_empty,
    table_is,
    rows_exist,
];

fn holds(claim: Assertion, negated: bool) -> Option<Check> {
    Some(Check::Holds { claim, negated })
}

/// `the "Price" column of the "Orders" table`.
fn scoped_column(parser: &mut Parser) -> Option<String> {
    let column = column(parser)?;
    parser.attempt(|parser| parser.expect("of").and_then(|()| table(parser)));
    scopes::places(parser);
    Some(column)
}

/// `the table`, or one with a name, which becomes a scope.
fn table(parser: &mut Parser) -> Option<()> {
    parser.accept("the|a");
    let target = match parser.attempt(|parser| parser.is_at("table").then(|| by_property(parser))?) {
        Some(target) => target,
        None => parser.exactly(thing).filter(|thing| thing.has_role(&["table"]))?.target,
    };
    if target.text.is_empty() && target.nth.is_none() {
        return Some(());
    }
    let role = target.role.filter(|_| target.by == By::Name);
    parser.add_scope(Scope::new(Place::In, Target { role, ..target }))
}

fn sorted(parser: &mut Parser) -> Option<Check> {
    let column = scoped_column(parser)?;
    let negated = linking::be(parser)?;
    if !parser.accept("sorted|ordered") && !parser.is_at("in") {
        return None;
    }
    holds(Assertion::Sorted { column, descending: is_descending(parser)? }, negated)
}

fn sorted_by(parser: &mut Parser) -> Option<Check> {
    parser.expect("the rows|rows").or_else(|| table(parser))?;
    let negated = linking::be(parser)?;
    parser.expect("sorted by|ordered by")?;
    let column = column(parser).or_else(|| parser.name())?;
    holds(Assertion::Sorted { column, descending: is_descending(parser)? }, negated)
}

/// `the list is sorted ascending`. "Lowest first" and its like would be about some other value than an item's text.
fn list_sorted(parser: &mut Parser) -> Option<Check> {
    parser.accept("the");
    let (nth, name) = (ordinal(parser), parser.name());
    if nth.is_some() || name.is_some() {
        parser.expect("list")?;
        let list = name.map(|name| if is_selector(&name) { css(name) } else { named(name) }).unwrap_or_default();
        let role = (list.by == By::Name).then(|| "list".to_owned());
        parser.add_scope(Scope::new(Place::In, Target { role, nth, ..list }))?;
    } else {
        parser.expect("list|list items|cards")?;
    }
    scopes::places(parser);
    let negated = linking::be(parser)?;
    if !parser.accept("sorted|ordered") && !parser.is_at("in") {
        return None;
    }
    parser.accept("in|from");
    let descending = parser.choose(&[
        ("ascending|asc|alphabetical|alphabetically|a to z|a-z", false),
        ("descending|desc|reverse alphabetical|z to a|z-a", true),
    ])?;
    parser.accept("order");
    holds(Assertion::ListSorted { descending }, negated)
}

fn is_descending(parser: &mut Parser) -> Option<bool> {
    let way = parser.attempt(|parser| {
        parser.accept("in|from");
        let way = parser.choose(&[
            ("ascending|asc|increasing|alphabetical|alphabetically|a to z|a-z", false),
            ("low to high|lowest to highest|oldest to newest|lowest first|oldest first", false),
            ("descending|desc|decreasing|reverse alphabetical|z to a|z-a", true),
            ("high to low|highest to lowest|newest to oldest|highest first|newest first", true),
        ])?;
        parser.accept("order");
        Some(way)
    });
    way.or_else(|| parser.guess().map(|()| false))
}

/// `every row has "Paid" in "Status"`.
fn rows(parser: &mut Parser) -> Option<Check> {
    let (is_every, negated) = parser.choose(&[
        ("every|each|all|all the", (true, false)),
        ("not every|not all", (true, true)),
        ("some|a|at least one", (false, false)),
        ("no|none of the", (false, true)),
    ])?;
    parser.expect("row|rows|table row|table rows")?;
    parser.attempt(|parser| parser.expect("of").and_then(|()| table(parser)));
    scopes::places(parser);
    // "Every row does not have" is ambiguous.
    [HAVE, CONTAIN, SHOW, "say|says"].iter().find_map(|verbs| linking::verb(parser, verbs)).filter(|not| !not)?;
    let is_any_value = is_every && parser.accept("a value|some text");
    let text = if is_any_value { String::new() } else { parser.name()? };
    let under = |parser: &mut Parser| {
        parser.expect("in|under|as|for")?;
        column(parser).or_else(|| parser.name())
    };
    let column = parser.attempt(under);
    if is_any_value && column.is_none() {
        return None;
    }
    holds(if is_every { Assertion::EveryRow { text, column } } else { Assertion::SomeRow { text, column } }, negated)
}

/// `the "Status" column contains only "Paid"`.
fn column_has(parser: &mut Parser) -> Option<Check> {
    let column = Some(scoped_column(parser)?);
    let negated = linking::is_negated(parser);
    let is_only = parser.accept("only");
    [CONTAIN, SHOW, HAVE].iter().find_map(|verbs| parser.expect(verbs))?;
    let is_only = is_only || parser.accept("only");
    let text = parser.name()?;
    holds(if is_only { Assertion::EveryRow { text, column } } else { Assertion::SomeRow { text, column } }, negated)
}

/// `the "Price" column adds up to 31`.
fn adds_up(parser: &mut Parser) -> Option<Check> {
    let column = scoped_column(parser)?;
    let negated = linking::verb(parser, "add up to|adds up to|sum to|sums to|sum up to|sums up to")?;
    super::values::related(parser, Subject::Sum { column }, Relation::Is, negated)
}

/// Moodle's `"Kettle" row "Price" column of "Orders" table should contain "19"`.
fn cell_has(parser: &mut Parser) -> Option<Check> {
    let row = parser.name().filter(|_| parser.accept("row"));
    let target = Target { role: Some("cell".to_owned()), row: Some(row?), ..Target::named(scoped_column(parser)?) };
    let negated = linking::verb(parser, CONTAIN)?;
    compare_with_text(Subject::Text { target }, Relation::Contains, parser.name()?, negated)
}

/// `the table is empty`. Denied, it would hold of a row that says "No results".
fn is_empty(parser: &mut Parser) -> Option<Check> {
    let target = parser.exactly(thing).filter(|thing| thing.has_role(&["table"]))?.target;
    parser.add_scope(Scope::new(Place::In, target))?;
    linking::be(parser).filter(|negated| !negated)?;
    parser.expect("empty").map(|()| Check::Count { role: "row".to_owned(), text: String::new(), count: 0 })
}

/// `the row "A" appears before the row "B"`, which is their order in the table.
fn row_order(parser: &mut Parser) -> Option<Check> {
    let row = |parser: &mut Parser| {
        let Target { text, by, role, row, nth } = parser.exactly(thing)?.target;
        let is_plain = by == By::Name && row.is_none() && nth.is_none() && !text.is_empty();
        (is_plain && role.as_deref() == Some("row")).then_some(text)
    };
    let first = row(parser)?;
    let negated = linking::verb(parser, "appear|appears|come|comes").or_else(|| linking::be(parser))?;
    let is_after = parser.choose(&[("before", false), ("after", true)])?;
    let texts = if is_after { vec![row(parser)?, first] } else { vec![first, row(parser)?] };
    if parser.attempt(|parser| parser.expect("in").and_then(|()| table(parser))).is_none() || !parser.has_scopes() {
        parser.add_scope(Scope::new(Place::In, Target { role: Some("table".to_owned()), ..Target::default() }))?;
    }
    holds(Assertion::Order { texts }, negated)
}

/// `"A" appears before "B"`.
fn order(parser: &mut Parser) -> Option<Check> {
    let first = text(parser)?;
    let negated = linking::verb(parser, "appear|appears|come|comes").or_else(|| {
        let negated = linking::be(parser)?;
        parser.accept("shown|listed|displayed");
        Some(negated)
    })?;
    order_after(parser, first, negated)
}

/// What follows the first text: `before "B" before "C"`.
pub(super) fn order_after(parser: &mut Parser, first: String, negated: bool) -> Option<Check> {
    let (word, is_reversed) = if parser.is_at("after") { ("after", true) } else { ("before|followed by", false) };
    let mut texts = vec![first];
    while parser.accept(word) {
        texts.push(text(parser)?);
    }
    if is_reversed {
        texts.reverse();
    }
    (texts.len() > 1).then_some(Check::Holds { claim: Assertion::Order { texts }, negated })
}

fn text(parser: &mut Parser) -> Option<String> {
    parser.accept("text|the text");
    let text = parser.name()?;
    in_quotes(parser, |kind| kind.expect("text"));
    Some(text)
}

/// `the table is:`, or `the table contains the rows:`.
fn table_is(parser: &mut Parser) -> Option<Check> {
    // How the printer denies a table: "does not contain" would deny each row.
    let negated = parser.accept("it is not so that");
    table(parser)?;
    scopes::places(parser);
    let equals =
        linking::be(parser).or_else(|| linking::verb(parser, "equal|equals|match|matches|look like|looks like"));
    let is_denied = equals.or_else(|| [CONTAIN, HAVE].iter().find_map(|verbs| linking::verb(parser, verbs)))?;
    let is_exact = parser.accept("exactly|only");
    parser.accept("the|these|the following|as follows");
    parser.accept("rows|row|data|values");
    given_rows(parser, equals.is_some() || is_exact, negated).filter(|_| !is_denied)
}

/// Moodle's `the following should exist in the "Users" table:`.
fn rows_exist(parser: &mut Parser) -> Option<Check> {
    parser.expect("the following should exist in")?;
    table(parser)?;
    given_rows(parser, false, false)
}

/// What follows `I should see`: `the following table:`, or `the "Orders" table:`.
pub(super) fn seen(parser: &mut Parser) -> Option<Check> {
    let whole = parser.choose(&[("the following table|this table", true), ("the following rows|these rows", false)]);
    if whole.is_none() {
        table(parser)?;
    }
    given_rows(parser, whole.unwrap_or(true), false)
}

fn given_rows(parser: &mut Parser, whole: bool, negated: bool) -> Option<Check> {
    let rows = argument::table(parser)?;
    // Some teams' own steps take a cell such as `/\d+/` for a pattern, and Moodle's take `-1-` for a column's number.
    let is_between = |cell: &str, mark| cell.len() > 2 && cell.starts_with(mark) && cell.ends_with(mark);
    let is_plain = !rows.iter().flatten().any(|cell| is_between(cell, '/') || is_between(cell, '-'));
    let can_fail = rows[0].iter().any(|name| !name.is_empty()) && (whole || rows.len() > 1);
    holds(Assertion::Table { rows: rows.to_vec(), whole }, negated).filter(|_| is_plain && can_fail)
}
