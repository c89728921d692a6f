//! Reads comparisons of a value with a text, or with another value.

use troupe_protocol::{Assertion, By, Check, Operand, Relation, Subject, Target};

use super::linking::{self, CONTAIN};
use super::parser::Parser;
use super::patterns::surely_undelimited;
use super::subjects::{source, subject};
use super::things::found;
use super::{counts, scopes};
use crate::steps::claims::expression;
use crate::steps::sentence::is_url;

const DEGREES: &[(&str, Relation)] = &[
    ("greater than|more than|higher than|larger than|bigger than|>", Relation::Greater),
    ("less than|fewer than|lower than|smaller than|<", Relation::Less),
    ("at least|greater than or equal to|no less than|no fewer than|>=", Relation::AtLeast),
    ("at most|less than or equal to|no more than|<=", Relation::AtMost),
];

const SAME_NUMBER: &str = "the same number as|the same amount as|numerically equal to";

/// `the title contains "Cart"`.
pub(super) fn comparison(parser: &mut Parser) -> Option<Check> {
    // Mink's "response" is the page's markup, but only to look in.
    let is_response = parser.is_at("the response should contain|the response should not contain");
    let subject = if is_response { parser.expect("the response").map(|()| Subject::Html)? } else { subject(parser)? };
    scopes::places(parser);
    predicate(parser, subject)
}

/// What is claimed of `subject`.
pub(super) fn predicate(parser: &mut Parser, subject: Subject) -> Option<Check> {
    if let Some(check) = parser.attempt(|parser| differs(parser, &subject)) {
        return Some(check);
    }
    let (relation, negated) = relation(parser)?;
    related(parser, subject, relation, negated)
}

/// `is 1 less than "${n}"`.
fn differs(parser: &mut Parser, subject: &Subject) -> Option<Check> {
    let negated = linking::be(parser)?;
    let (by, more) = difference(parser)?;
    let is_scoped = parser.has_scopes();
    let than = match literal(parser) {
        Some(text) if text.trim().is_empty() => return None,
        Some(text) if !is_label(&text) => Operand::Text(text),
        _ if is_scoped => return None,
        Some(label) => Operand::Of(Subject::Text { target: Target::named(label) }),
        None => Operand::Of(self::subject(parser)?),
    };
    Some(Check::Holds { claim: Assertion::Differs { subject: subject.clone(), by, more, than }, negated })
}

/// `2 more than`: by how much, and whether it is more.
fn difference(parser: &mut Parser) -> Option<(String, bool)> {
    parser.accept("exactly");
    // "No more than" is no difference of zero.
    let in_words = parser.attempt(|parser| counts::number_word(parser).filter(|number| *number > 0));
    let in_words = in_words.map(|number| number.to_string());
    let by = in_words.or_else(|| literal(parser)).filter(|by| !by.trim().is_empty() && !is_label(by))?;
    match degree(parser)? {
        Relation::Greater => Some((by, true)),
        Relation::Less => Some((by, false)),
        _ => None,
    }
}

/// Whether what follows "is" can only be said of a number.
pub(super) fn is_at_quantity(parser: &Parser) -> bool {
    degree(&mut parser.clone()).is_some() || parser.is_at(SAME_NUMBER) || difference(&mut parser.clone()).is_some()
}

/// Reads what `subject` is compared with.
pub(super) fn related(parser: &mut Parser, subject: Subject, relation: Relation, negated: bool) -> Option<Check> {
    if relation == Relation::Is && parser.accept("empty|blank") {
        return compare_with_text(subject, relation, String::new(), negated);
    }
    if let Some(text) = literal(parser) {
        // A sum is a number, so a text with none is the label of one.
        if (matches!(subject, Subject::Sum { .. }) || relation == Relation::SameNumber) && is_label(&text) {
            let other = Operand::Of(Subject::Text { target: Target::named(text) });
            return (!parser.has_scopes()).then(|| compare(subject, relation, other, negated));
        }
        return compare_with_text(subject, relation, text, negated);
    }
    let is_address = matches!(subject, Subject::Url | Subject::Path);
    if let Some(address) = parser.attempt(|parser| parser.word().filter(|word| is_address && is_url(word))) {
        return compare_with_text(subject, relation, address.to_owned(), negated);
    }
    // A scope holds for both sides, so one that was given for the first alone cannot be kept.
    let is_scoped = parser.has_scopes();
    let other = self::subject(parser).filter(|_| !is_scoped)?;
    Some(compare(subject, relation, Operand::Of(other), negated))
}

fn literal(parser: &mut Parser) -> Option<String> {
    parser.attempt(|parser| {
        parser.accept("text|the text|value|the value");
        parser.value().or_else(|| parser.number().or_else(|| amount(parser)).map(str::to_owned))
    })
}

/// `$20`, with no quotes.
fn amount<'a>(parser: &mut Parser<'a>) -> Option<&'a str> {
    let is_number = |digits: &str| {
        digits.ends_with(|c: char| c.is_ascii_digit()) && digits.chars().all(|c| c.is_ascii_digit() || ".,".contains(c))
    };
    parser.word().filter(|word| word.strip_prefix(['$', '€', '£', '¥']).is_some_and(is_number))
}

/// Whether it is surely no number itself.
pub(super) fn is_label(text: &str) -> bool {
    !text.trim().is_empty() && !text.contains("${") && !text.contains(|c: char| c.is_ascii_digit())
}

/// `the title`, `the URL` or `the page source`, unless a team has a region of that name.
pub(super) fn text_of_the_page(parser: &mut Parser) -> Option<Subject> {
    if scopes::part(&mut parser.clone()).is_some() {
        return None;
    }
    parser.exactly(subject).filter(|subject| matches!(subject, Subject::Title | Subject::Url | Subject::Html))
}

/// Moodle's `the "disabled" attribute of "Save" "button" should be set`.
pub(super) fn attribute_is_set(parser: &mut Parser) -> Option<Check> {
    let Subject::Attribute { target, name } = subject(parser)? else { return None };
    scopes::places(parser);
    let negated = linking::be(parser)?;
    parser.expect("set").map(|()| Check::Holds { claim: Assertion::HasAttribute { target, name }, negated })
}

fn relation(parser: &mut Parser) -> Option<(Relation, bool)> {
    if let Some(negated) = linking::be(parser) {
        let degree = degree(parser).or_else(|| parser.expect(SAME_NUMBER).map(|()| Relation::SameNumber));
        if degree.is_none() {
            parser.accept("equal to|exactly|the same as");
        }
        return Some((degree.unwrap_or(Relation::Is), negated));
    }
    let negated = linking::is_negated(parser);
    let relation = parser.choose(&[
        ("equal|equals|read|reads", Relation::Is),
        (CONTAIN, Relation::Contains),
        ("start with|starts with|begin with|begins with", Relation::StartsWith),
        ("end with|ends with", Relation::EndsWith),
        ("have the word|has the word", Relation::HasWord),
        ("exceed|exceeds", Relation::Greater),
    ])?;
    Some((relation, negated))
}

pub(super) fn degree(parser: &mut Parser) -> Option<Relation> {
    parser.choose(DEGREES)
}

/// What follows cypress-cucumber-steps' `I see`: `URL contains "a"`, `hash "#a"`, `element attribute "a" equals "b"`.
pub(super) fn seen(parser: &mut Parser, negated: bool) -> Option<Check> {
    let subjects = [
        ("url|the url", &Subject::Url),
        ("document title", &Subject::Title),
        ("pathname", &Subject::Path),
        ("hash", &Subject::Fragment),
        ("search", &Subject::Query),
    ];
    let subject = if parser.accept("value") {
        Subject::Value { target: found() }
    } else if parser.accept("element attribute") {
        Subject::Attribute { target: found(), name: parser.name()? }
    } else {
        parser.choose(&subjects)?.clone()
    };
    let relation = parser.choose(&[("contains", Relation::Contains), ("equals", Relation::Is)]);
    let text = parser.value()?;
    // `I see search "Kettle"` is no query.
    if relation.is_none() && subject == Subject::Query && !text.starts_with('?') {
        return None;
    }
    compare_with_text(subject, relation.unwrap_or(Relation::Is), text, negated)
}

/// `the page has the title "Cart"`.
pub(super) fn page_title(parser: &mut Parser) -> Option<Check> {
    parser.expect("page|the page")?;
    let negated = linking::verb(parser, linking::HAVE)?;
    parser.expect("title|the title")?;
    compare_with_text(Subject::Title, Relation::Is, parser.name()?, negated)
}

/// `I should get a 404 status code`.
pub(super) fn status(parser: &mut Parser) -> Option<Check> {
    const STATUS: &str = "status|status code|response|http response|response code|http status|http status code";
    let negated = linking::verb(parser, "get|receive")?;
    parser.accept("a|an");
    let leads = parser.accept(STATUS);
    if leads {
        parser.accept("of");
    }
    let code = literal(parser).filter(|_| leads || parser.accept(STATUS))?;
    compare_with_text(Subject::Status, Relation::Is, code, negated).filter(|_| parser.has_actor)
}

/// `the page matches "\d+"`.
pub(super) fn pattern(parser: &mut Parser) -> Option<Check> {
    let source = source(parser)?;
    scopes::places(parser);
    linking::verb(parser, "match|matches").filter(|negated| !negated)?;
    let pattern = expression(parser)?;
    Some(Check::Pattern { pattern: surely_undelimited(&source, &pattern).unwrap_or(pattern), source })
}

/// None for a claim that could not fail, or not hold.
pub(super) fn compare_with_text(subject: Subject, relation: Relation, text: String, negated: bool) -> Option<Check> {
    let is_number = text.contains("${") || text.parse::<u32>().is_ok();
    let makes_sense = match subject {
        Subject::Status | Subject::Count { .. } | Subject::CheckedCount { .. } => is_number,
        Subject::Title if negated && relation == Relation::Is => true,
        Subject::Title
        | Subject::Url
        | Subject::Path
        | Subject::Html
        | Subject::Sum { .. }
        | Subject::Number { .. }
        | Subject::Extreme { .. } => !text.trim().is_empty(),
        _ => relation == Relation::Is || !text.trim().is_empty(),
    };
    makes_sense.then(|| compare(subject, relation, Operand::Text(text), negated))
}

/// In the form that version 1 has for it, if there is one.
pub(in crate::steps) fn compare(subject: Subject, relation: Relation, to: Operand, negated: bool) -> Check {
    use Relation::{Contains, Is};
    match (subject, relation, to, negated) {
        (Subject::Title, Is, Operand::Text(text), false) => Check::Title { text },
        (Subject::Url, Contains, Operand::Text(text), false) => Check::UrlContains { text },
        (Subject::Value { target }, Is, Operand::Text(value), false) => Check::Value { target, value },
        (Subject::Text { target }, Is | Contains, Operand::Text(text), false) => {
            Check::Text { target, text, partly: relation == Contains }
        }
        (subject, relation, to, negated) => match (&subject, relation, &to, negated) {
            (Subject::Count { target }, Is, Operand::Text(number), false)
                if number.parse::<u32>().is_ok() && !counts::is_part(target) =>
            {
                exact_count(target.clone(), number.parse().unwrap_or_default())
            }
            _ => Check::Holds { claim: Assertion::Compare { subject, relation, to }, negated },
        },
    }
}

fn exact_count(target: Target, count: u32) -> Check {
    match target {
        Target { role: Some(role), text, row: None, by: By::Name, .. } if role != Target::IT => {
            Check::Count { role, text, count }
        }
        target => Check::Times { target, count },
    }
}
