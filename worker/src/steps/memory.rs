//! Reads the steps that remember a value, and tells which variables a run of steps will have.

use std::collections::BTreeMap;

use troupe_protocol::{BrowserAction, Source, UNIQUE};

use super::claims::{expression, source};
use super::cursor::Cursor;

const REMEMBER: &str = "remember|store|note";

pub(super) fn remember(cursor: &mut Cursor) -> Option<BrowserAction> {
    cursor.expect(REMEMBER)?;
    let (source, pattern) = if cursor.accept("the text matching|the text that matches|the match of") {
        let pattern = expression(cursor)?;
        (if cursor.accept("in|on|from") { source(cursor)? } else { Source::Page }, Some(pattern))
    } else {
        // `Remember "42" as total` would be a text of the author's, and not the page's.
        let is_bare = cursor.is_at_quote();
        (source(cursor).filter(|source| *source != Source::Page && !is_bare)?, None)
    };
    cursor.expect("as")?;
    Some(BrowserAction::Remember { name: variable(cursor.word()?)?, source, pattern })
}

fn variable(word: &str) -> Option<String> {
    let name = word.trim_matches(['"', '\'', '“', '”', '‘', '’']);
    let is_name =
        name.starts_with(char::is_alphabetic) && name.chars().all(|c| c.is_alphanumeric() || "_-".contains(c));
    is_name.then(|| name.to_owned())
}

/// The variable that a step defines, whether it is direct or, as `Remember the order number as order`, for the model.
pub fn name_remembered(text: &str) -> Option<String> {
    let mut start = Cursor::new(text);
    start.accept("I");
    start.expect(REMEMBER)?;
    let mut words = start.rest().trim_end_matches('.').split_whitespace().rev();
    variable(words.next()?).filter(|_| words.next().is_some_and(|word| word.eq_ignore_ascii_case("as")))
}

/// `vars`, with a stand-in for each variable that has its value only once the `steps` have run.
pub fn vars_after<'a>(
    vars: &BTreeMap<String, String>,
    steps: impl IntoIterator<Item = &'a str>,
) -> BTreeMap<String, String> {
    let mut known = vars.clone();
    known.entry(UNIQUE.to_owned()).or_insert_with(|| UNIQUE.to_owned());
    // It may be a whole address, or any part of one.
    known.extend(steps.into_iter().filter_map(name_remembered).map(|name| (name, "/".to_owned())));
    known
}

/// Those that a message which is sent to the thread now can use.
pub fn vars_for_message(state: &troupe_protocol::ThreadState) -> BTreeMap<String, String> {
    let planned = state.test().into_iter().flat_map(|test| &test.steps).map(|step| step.text.as_str());
    vars_after(&state.vars(), planned.chain(state.open_steps().iter().map(|step| step.message.text.as_str())))
}
