//! Reads the name of a value: the title, the address, the status, a text, an attribute, a count or a sum.

use troupe_protocol::{By, Source, Subject, Target};

use super::parser::Parser;
use super::things::thing;
use super::{counts, extremes, nouns};

const OF_THE_PAGE: &[(&str, &Subject)] = &[
    ("title|page title|document title|browser title|window title|title of the page|page's title", &Subject::Title),
    (
        "url|page url|current url|browser's url|browser’s url|browser url|url of the page|current page url",
        &Subject::Url,
    ),
    ("path|url path|current path|pathname|page path", &Subject::Path),
    ("query|query string|url query", &Subject::Query),
    ("fragment|hash|url fragment|url hash", &Subject::Fragment),
    ("response status|response status code|response code|status code|http status|http status code", &Subject::Status),
    ("html|rendered html|page source|page html|page's html|source of the page", &Subject::Html),
];

pub(super) fn subject(parser: &mut Parser) -> Option<Subject> {
    parser.accept("the");
    if let Some(subject) = parser.attempt(super::requests::subject) {
        return Some(subject);
    }
    if let Some(subject) = parser.choose(OF_THE_PAGE) {
        return Some(subject.clone());
    }
    if let Some(subject) = parser.attempt(super::users::stored) {
        return Some(subject);
    }
    let is_title = |parser: &mut Parser| parser.quoted().filter(|tag| tag == "title").and(parser.expect("element"));
    if parser.attempt(is_title).is_some() {
        return Some(Subject::Title);
    }
    if parser.accept("text of|text in") {
        return Some(Subject::Text { target: thing(parser)?.target });
    }
    if parser.accept("value of|value in") {
        return Some(Subject::Value { target: thing(parser)?.target });
    }
    if parser.accept("count of|number of") {
        return parser.attempt(counts::checked).or_else(|| Some(Subject::Count { target: counts::counted(parser)? }));
    }
    if parser.accept("number in|number beside|amount beside") {
        return Some(Subject::Number { target: thing(parser)?.target });
    }
    if let Some(subject) = parser.attempt(extremes::value).or_else(|| parser.attempt(extremes::of_row)) {
        return Some(subject);
    }
    if parser.accept("sum of|total of") {
        return Some(Subject::Sum { column: nouns::column(parser).or_else(|| parser.name())? });
    }
    let leads = parser.accept("attribute");
    let name = parser.name().filter(|_| leads || parser.accept("attribute"))?;
    parser.expect("of|from|on|for")?;
    Some(Subject::Attribute { target: thing(parser)?.target, name })
}

/// A text in which a pattern can be looked for.
pub(super) fn source(parser: &mut Parser) -> Option<Source> {
    match parser.exactly(subject) {
        Some(Subject::Url) => Some(Source::Url),
        Some(Subject::Title) => Some(Source::Title),
        Some(subject @ Subject::Response { .. }) => Some(Source::Subject { subject }),
        Some(Subject::Text { target }) => Some(Source::Text { target }),
        Some(Subject::Value { target }) => Some(Source::Value { target }),
        Some(_) => None,
        None => parser.expect("the page|the page text").map(|()| Source::Page),
    }
}

/// What `Remember` reads whole.
pub(super) fn remembered(parser: &mut Parser) -> Option<Source> {
    if let Some(source) = parser.attempt(source) {
        return (source != Source::Page).then_some(source);
    }
    // What is remembered is read, and not asked to be made.
    parser.is_announced = true;
    let says_number = parser.is_at("the number of|number of");
    match parser.exactly(subject)? {
        Subject::Html => None,
        // `the number of "Orders"` may be the one that the page gives beside that word.
        Subject::Count { target: Target { by: By::Name, role: None, .. } } if says_number => None,
        subject => Some(Source::Subject { subject }),
    }
}
