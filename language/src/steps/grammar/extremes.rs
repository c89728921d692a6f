//! Reads the lowest or highest value of a table or list, and what its row is called.

use troupe_protocol::{Extreme, Subject};

use super::nouns;
use super::parser::Parser;

/// Not "oldest", which is the lowest date but the highest age.
const ENDS: &[(&str, bool)] =
    &[("lowest|smallest|minimum|earliest", false), ("highest|largest|greatest|maximum|latest", true)];

/// `lowest value of the "Price" column`, or `highest amount`.
pub(super) fn value(parser: &mut Parser) -> Option<Subject> {
    // `the latest "News"` is a part of the page.
    let mut ahead = parser.clone();
    let is_bare = ahead.choose(ENDS).is_some() && ahead.is_at_quote();
    if is_bare && parser.is_at("earliest|latest") {
        return None;
    }
    Some(Subject::Extreme { extreme: extreme(parser)? })
}

/// `"Name" of the row with the lowest "Price"`, or `name of the card with the highest amount`.
pub(super) fn of_row(parser: &mut Parser) -> Option<Subject> {
    let column = if parser.accept("name") { None } else { Some(parser.name()?) };
    if column.is_some() {
        parser.accept("cell");
    }
    parser.expect("of the|in the")?;
    parser.expect("row|table row|item|list item|card")?;
    parser.expect("with the|that has the")?;
    Some(Subject::RowWith { extreme: extreme(parser)?, column })
}

fn extreme(parser: &mut Parser) -> Option<Extreme> {
    let is_of_time = parser.is_at("earliest|latest");
    let highest = parser.choose(ENDS)?;
    parser.accept("value of|value in|number in|date in");
    let column = nouns::column(parser).or_else(|| parser.name());
    if column.is_none() {
        parser.expect("amount").filter(|()| !is_of_time)?;
    }
    let among = parser.attempt(|parser| {
        parser.expect("among|among the")?;
        parser.expect("rows|items|list items|cards|those")?;
        parser.expect("with|containing|that contain|that have")?;
        parser.name()
    });
    Some(Extreme { highest, column, among })
}
