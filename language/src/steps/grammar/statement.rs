//! Reads a whole step: one clause, or several that "and" joins.

use troupe_protocol::{Assertion, BrowserAction, Check, Operand, Place, Scope, Source, Subject};

use super::actor::{self, Actor};
use super::argument::{self, Argument};
use super::claim::check;
use super::parser::{Context, Parser};
use super::{email, fields, lists, navigation, pointer, script};
use crate::steps::cursor::Cursor;
use crate::steps::with_waiting;

const MAX_CLAUSES: usize = 6;

pub(in crate::steps) struct Parsed {
    pub actions: Vec<BrowserAction>,
    /// Some of its words had no quotes, or could mean something else.
    pub is_loose: bool,
    /// It begins with "I" or "we".
    pub is_first_person: bool,
}

/// What a step stands for, if every word of it is understood. An exact reading comes before a loose one.
pub(in crate::steps) fn parse(step: &str, context: Context) -> Option<Parsed> {
    let step = step.trim();
    let with_argument = argument::split(step).and_then(|(text, argument)| sentence(text, Some(&argument), context));
    with_argument.or_else(|| sentence(step, None, context))
}

fn sentence(text: &str, argument: Option<&Argument>, context: Context) -> Option<Parsed> {
    let text = text.strip_suffix('.').filter(|text| !text.ends_with('.')).unwrap_or(text);
    let one = |may_guess| clause(text, Actor::Unnamed, argument, context, may_guess).map(|(_, parsed)| parsed);
    // A guess at a name that is not there would pass for ever.
    let can_fail = |action: &BrowserAction| !matches!(action, BrowserAction::Verify(check) if !check.is_positive());
    one(false)
        .or_else(|| argument.is_none().then(|| chain(text, context))?)
        .or_else(|| one(true).filter(|parsed| parsed.actions.iter().all(can_fail)))
        .or_else(|| sentence(&with_scope_last(text).filter(|_| argument.is_none())?, None, context))
}

/// `In the dialog, click "Save"` as `click "Save" within the dialog`.
fn with_scope_last(text: &str) -> Option<String> {
    let mut start = Cursor::new(text);
    start.expect("in|inside|within")?;
    let [place, rest] = split_at_joints(start.rest())[..] else { return None };
    let has_comma = start.rest()[place.len()..].trim_start().starts_with(',');
    has_comma.then(|| format!("{rest} within {place}"))
}

/// `Fill "Search" with "tea" and press Enter`. Only exact clauses are joined, since "and" may be part of a name.
fn chain(text: &str, context: Context) -> Option<Parsed> {
    let clauses = split_at_joints(text);
    let [first, later @ ..] = &clauses[..] else { return None };
    if later.is_empty() || clauses.len() > MAX_CLAUSES {
        return None;
    }
    let (actor, mut whole) = clause(first, Actor::Unnamed, None, context, false)?;
    // After a claim, the words may go on with it: `I should not see "A" and click "B"`.
    whole.actions.iter().all(BrowserAction::acts).then_some(())?;
    for text in later {
        whole.actions.extend(clause(text, actor, None, context, false)?.1.actions);
    }
    Some(whole)
}

/// The parts between each comma, "and" or "then" that is outside quotes.
fn split_at_joints(text: &str) -> Vec<&str> {
    let (mut cursor, mut clauses) = (Cursor::new(text), Vec::new());
    let mut start = cursor.rest();
    while !cursor.is_done() && clauses.len() <= MAX_CLAUSES {
        let before = &start[..start.len() - cursor.rest().len()];
        let has_comma = cursor.symbol(',').is_some() || before.trim_end().ends_with(',');
        let answers = !before.is_empty() && { cursor }.accept("confirming the|dismissing the");
        if cursor.accept("and|then|and then") || has_comma || answers {
            clauses.push(before.trim_end().trim_end_matches(','));
            start = cursor.rest();
        } else if cursor.is_at_quote() {
            if cursor.quoted().is_none() {
                return Vec::new();
            }
        } else {
            cursor.word();
        }
    }
    clauses.push(start);
    clauses
}

fn clause(
    text: &str,
    before: Actor,
    argument: Option<&Argument>,
    context: Context,
    may_guess: bool,
) -> Option<(Actor, Parsed)> {
    let (actor, words) = actor::split(text, before);
    let mut parser = Parser::new(&words, context, may_guess);
    parser.has_actor = actor != Actor::Unnamed;
    parser.argument = argument;
    let mut single = [
        email::FORMS,
        script::FORMS,
        navigation::FORMS,
        pointer::FORMS,
        fields::FORMS,
        super::users::FORMS,
        &[check],
        super::mocks::FORMS,
        super::simulations::FORMS,
    ]
    .into_iter();
    let actions = single
        .find_map(|forms| parser.first(forms))
        .or_else(|| parser.first(super::requests::FORMS))
        .map(|one| vec![one])
        .or_else(|| parser.first(lists::FORMS))?;
    let qualifiers = parser.qualifiers();
    let qualify = |action| {
        let action = match action {
            BrowserAction::Verify(check) => BrowserAction::Verify(with_waiting(text, check)),
            BrowserAction::Wait { .. } if qualifiers.within_ms.is_some() => return None,
            other => other,
        };
        takes_scopes(&action, &qualifiers.scopes).then(|| action.qualified(qualifiers.clone()))
    };
    let actions = actions.into_iter().map(qualify).collect::<Option<_>>()?;
    Some((actor, Parsed { actions, is_loose: parser.has_guessed(), is_first_person: actor == Actor::FirstPerson }))
}

/// Whether each of the scopes would mean something.
pub(in crate::steps) fn takes_scopes(action: &BrowserAction, scopes: &[Scope]) -> bool {
    match action {
        _ if troupe_protocol::is_about_request(action) => scopes.is_empty(),
        // A part has markup, and a place beside something has none.
        BrowserAction::Verify(Check::Holds { claim: Assertion::Compare { subject: Subject::Html, .. }, .. }) => {
            scopes.iter().all(|scope| scope.place == Place::In)
        }
        _ => scopes.is_empty() || looks_at_the_page(action),
    }
}

fn looks_at_the_page(action: &BrowserAction) -> bool {
    let is_on_page = |subject: &Subject| {
        use Subject::{Fragment, Html, Path, Query, Status, Title, Url};
        !matches!(subject, Title | Url | Path | Query | Fragment | Status | Html | Subject::Stored { .. })
    };
    match action {
        BrowserAction::FillForm { .. } | BrowserAction::SubmitForm => true,
        BrowserAction::Remember { source: Source::Subject { subject }, .. } => is_on_page(subject),
        BrowserAction::Remember { source, .. } | BrowserAction::Verify(Check::Pattern { source, .. }) => {
            !matches!(source, Source::Url | Source::Title)
        }
        BrowserAction::Verify(Check::Holds {
            claim: Assertion::Compare { subject, to, .. } | Assertion::Differs { subject, than: to, .. },
            ..
        }) => is_on_page(subject) || matches!(to, Operand::Of(other) if is_on_page(other)),
        BrowserAction::Verify(check) => !matches!(
            check,
            Check::UrlContains { .. }
                | Check::Title { .. }
                | Check::Looks { .. }
                | Check::Dialog { .. }
                | Check::Email { .. }
                | Check::Download { .. }
                | Check::DownloadContent { .. }
                | Check::Sent(_)
                | Check::NoConsoleErrors
                | Check::NoFailedRequests
                | Check::Unchanged
                | Check::Holds { claim: Assertion::DialogOpened | Assertion::Stored { .. }, .. }
        ),
        other => other.target().is_some(),
    }
}
