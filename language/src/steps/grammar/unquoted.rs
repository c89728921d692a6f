//! Names without quotes, as in `Click Save`. Where they end is a guess, so every reading with one is loose.

use troupe_protocol::Target;

use super::nouns::{Noun, noun};
use super::parser::Parser;
use super::things::Thing;
use crate::steps::cursor::Cursor;
use crate::steps::target::{DESCRIBING, is_plain, ordinal};

const MAX_WORDS: usize = 5;

/// Beside version 1's: words that count, condition or pick, and so are no part of a name.
const NO_NAME: &str = "no|neither|exactly|browser|only|all|none|just|one|two|three|several|multiple|many|few|more than|without|except|but|\
    outside|anywhere|somewhere|elsewhere|away|here|there|them|something|anything|nothing|his|her|our|once|times|\
    when|while|until|unless|after|before|because|so|for|by|at|as|using|via|through|between|over|against|per|\
    valid|invalid|wrong|incorrect|proper|desired|required|expected|existing|available|selected|specific|given|\
    different|current|previous|following|respective|empty|blank|enabled|disabled|visible|hidden|checked|unchecked|\
    populated|prepopulated|pre-populated|filled|prefilled|pre-filled|highlighted|greyed|grayed|\
    be|been|being|was|were|quickly|slowly|rapidly|repeatedly|immediately|successfully|correctly|properly";

/// What may follow a name.
const ENDS: &str = "is|are|isn't|aren't|should|shouldn't|must|will|does|doesn't|do not|has|have|contains|includes|\
    shows|displays|says|appears|appear|disappears|exists|becomes|equals|with|from|into|onto|\
    to be|to appear|to disappear|to have|to contain|to show|to become|to load|\
    in the|on the|in row|inside|within|near|next to|beside|below|above|under|to the left of|to the right of";

/// In these, the first word is the label's own, and picks none of several.
const ORDINAL_LABELS: &str = "first name|last name|first page button|first page link|last page button|last page link|\
    last week|last month|last quarter|last year|first class|second class";

/// These end a name such as "Sign in", and begin none.
const PARTICLES: &str = "in|on|up|out|off";

/// Some words and, if it follows them, their noun.
pub(super) fn thing(parser: &mut Parser) -> Option<Thing> {
    parser.guess()?;
    let nth = if parser.is_at(ORDINAL_LABELS) { None } else { ordinal(parser) };
    if parser.is_at("main|primary") {
        return None;
    }
    // A noun alone names nothing.
    let mut alone = **parser;
    if noun(&mut alone).is_some() && is_at_end(alone, "") {
        return None;
    }
    let closing_noun = |cursor: &mut Cursor| cursor.attempt(|cursor| noun(cursor).filter(|_| is_at_end(*cursor, "")));
    let (text, noun) = name(parser, closing_noun)?;
    // `the second product` is not called "product".
    if matches!(noun, Some(Noun::Role("row" | "listitem"))) || (nth.is_some() && noun.is_none()) {
        return None;
    }
    let target = Target { role: noun.and_then(Noun::role), nth, ..Target::named(text) };
    Some(Thing { target, noun, is_unquoted: true })
}

/// Reads words up to what `closes` reads, or else to where a name must end.
pub(super) fn name<T>(cursor: &mut Cursor, closes: impl Fn(&mut Cursor) -> Option<T>) -> Option<(String, Option<T>)> {
    let mut words: Vec<&str> = Vec::new();
    while words.len() < MAX_WORDS {
        let at = *cursor;
        let is = |phrases| { at }.accept(phrases);
        let is_label = is(ORDINAL_LABELS);
        let picks = is(DESCRIBING) || is(NO_NAME) || is(ENDS) || ordinal(&mut { at }).is_some();
        if (picks && !is_label) || (words.is_empty() && (is(PARTICLES) || is("to"))) {
            return None;
        }
        let word = cursor.word().filter(|word| is_plain(word) && word.contains(char::is_alphanumeric))?;
        // In "result page 2", the number picks one of several.
        if words.len() > 1 && word.bytes().all(|byte| byte.is_ascii_digit()) {
            return None;
        }
        words.push(word);
        // "Add to cart" is a name, and "Save to continue" is not.
        let goes_on = cursor.rest().starts_with(char::is_uppercase) || { *cursor }.accept("cart|basket|bag|wishlist");
        if is("to") && !goes_on {
            return None;
        }
        let closing = closes(cursor);
        if closing.is_some() || is_at_end(*cursor, word) {
            return Some((words.join(" "), closing));
        }
        if is(PARTICLES) {
            return None;
        }
    }
    None
}

/// `last` is the word before.
fn is_at_end(mut cursor: Cursor, last: &str) -> bool {
    let takes_in = ["sign", "log", "check", "opt", "zoom"].iter().any(|verb| last.eq_ignore_ascii_case(verb));
    if cursor.is_done() || cursor.is_at_quote() || cursor.accept(ENDS) {
        return true;
    }
    let is_place = !takes_in && { cursor }.accept("in dialog|in modal|in header|in footer|in sidebar|in table");
    is_place || (cursor.accept("in|to|as") && cursor.is_at_quote())
}

/// A capital letter is all that tells the page's own words from a description of them.
pub(super) fn is_capitalised(text: &str) -> bool {
    text.starts_with(char::is_uppercase)
}
