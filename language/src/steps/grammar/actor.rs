//! Who a step says is acting. `The user clicks` is read as `I click`.

use std::borrow::Cow;

use crate::steps::cursor::Cursor;

const FIRST_PERSON: &str = "I|we|you|they";
/// Not "the admin" or a name: a step that says so may mean another session.
const THIRD_PERSON: &str = "the user|user|a user|the visitor|visitor|the customer|customer|the tester|he|she";

const IRREGULAR: &[(&str, &str)] = &[("is", "am"), ("has", "have"), ("doesn't", "don't"), ("doesn’t", "don’t")];
const MODAL: &str = "should|shouldn't|shouldn’t|must|will|can|cannot|can't|can’t";
/// Verbs that can begin no name, so that they are known with no ending (`user click`) or no subject (`clicks on`).
const SURE_VERBS: &str = "click|enter|press|fill|choose|see|go|navigate";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Actor {
    Unnamed,
    FirstPerson,
    ThirdPerson,
}

/// The actor, and the rest of the clause with its verb in the plain form. `before` is that of the clause before.
pub(super) fn split(clause: &str, before: Actor) -> (Actor, Cow<'_, str>) {
    let mut cursor = Cursor::new(clause);
    cursor.accept("then|now|finally");
    let start = cursor.rest();
    if cursor.accept("I'm|I’m|we are|you are|they are") {
        return (Actor::FirstPerson, format!("am {}", cursor.rest()).into());
    }
    if cursor.accept(FIRST_PERSON) {
        cursor.accept("then|also|now");
        cursor.attempt(|cursor| cursor.expect("will").filter(|()| { *cursor }.accept(SURE_VERBS)));
        return (Actor::FirstPerson, cursor.rest().into());
    }
    if cursor.accept(THIRD_PERSON) || before == Actor::ThirdPerson {
        if { cursor }.accept(MODAL) || { cursor }.accept(SURE_VERBS) {
            return (Actor::ThirdPerson, cursor.rest().into());
        }
        // With no such verb, the word begins a name, as in `the user menu`.
        if let Some(verb) = cursor.word().and_then(plain_form) {
            return (Actor::ThirdPerson, format!("{verb} {}", cursor.rest()).into());
        }
    } else if let Some(verb) = cursor.word().and_then(plain_form).filter(|verb| Cursor::new(verb).accept(SURE_VERBS))
        && (cursor.is_at_quote() || { cursor }.accept("on|the|in"))
    {
        return (Actor::ThirdPerson, format!("{verb} {}", cursor.rest()).into());
    }
    (Actor::Unnamed, start.into())
}

fn plain_form(verb: &str) -> Option<String> {
    let verb = verb.to_lowercase();
    if let Some((_, plain)) = IRREGULAR.iter().find(|(irregular, _)| *irregular == verb) {
        return Some((*plain).to_owned());
    }
    if let Some(stem) = verb.strip_suffix("ies") {
        return Some(format!("{stem}y"));
    }
    let takes_es = |stem: &&str| ["ss", "ch", "sh", "o", "focus"].iter().any(|ending| stem.ends_with(ending));
    verb.strip_suffix("es").filter(takes_es).or_else(|| verb.strip_suffix('s')).map(str::to_owned)
}
