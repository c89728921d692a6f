//! Reads the claims about a message: `the error message "Too short"`, `a "Saved" toast`.

use troupe_protocol::{Check, Place, Scope, Target};

use super::message_words::{SAYING, TOAST, TONE, is_at_kind};
use super::parser::Parser;
use super::{argument, unquoted};
use crate::steps::checks::presence;
use crate::steps::cursor::Cursor;

/// `error message "Too short"`, or `"Saved" toast`, whose text is what counts.
pub(super) fn message(parser: &mut Parser, negated: bool) -> Option<Check> {
    parser.accept("the");
    if is_at_kind(parser) {
        return None;
    }
    let before = parser.name();
    let tone = ["success", "error"].into_iter().find(|tone| parser.is_at(tone));
    let has_tone = parser.accept(TONE);
    let is_toast = parser.accept(TOAST);
    if !(is_toast | parser.accept("message|text") | has_tone) {
        return None;
    }
    let text = before.or_else(|| {
        parser.accept(SAYING);
        parser.symbol(':');
        parser.name()
    })?;
    // A page need not mark what kind of message it is. That it is nowhere at all is more than was asked.
    if has_tone && !negated {
        parser.guess()?;
    }
    if is_toast && !negated {
        let alert = Target { role: Some("alert".to_owned()), ..Target::named(tone.unwrap_or_default()) };
        parser.add_scope(Scope::new(Place::In, alert))?;
    }
    presence(Target::named(text), !negated)
}

/// `welcome message`, or `error`.
pub(super) fn described_message(parser: &mut Parser, negated: bool) -> Option<Check> {
    parser.guess()?;
    parser.accept("the");
    let (words, closing) = unquoted::name(parser, |cursor| cursor.expect("message"))?;
    let is_message = closing.is_some() || ["error", "warning"].iter().any(|word| words.eq_ignore_ascii_case(word));
    let target = Target { role: Some("message".to_owned()), ..Target::named(words) };
    is_message.then_some(Check::Described { target, visible: !negated })
}

/// The Drupal extension's `error messages:`, whose table has those words for a heading.
pub(super) fn listed(parser: &mut Parser, negated: bool) -> Option<Vec<String>> {
    parser.expect(TONE)?;
    parser.expect("message|messages")?;
    // As for one message.
    if !negated {
        parser.guess()?;
    }
    let items = argument::items(parser)?;
    let (heading, texts) = items.split_first()?;
    let mut heading = Cursor::new(heading);
    heading.accept(TONE);
    (heading.accept("message|messages") && heading.is_done() && !texts.is_empty()).then(|| texts.to_vec())
}
