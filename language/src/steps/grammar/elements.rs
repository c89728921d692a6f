//! Reads the claims that begin with a thing: `"Pay" is disabled`, `the "Name" field has the class "bad"`.

use troupe_protocol::{Assertion, By, Check, ElementState, Relation, Subject, Target};

use super::contents::{holds, option_name};
use super::linking::{self, CONTAIN, HAVE};
use super::navigation::DIALOG;
use super::nouns::Noun;
use super::parser::{Form, Parser};
use super::things::{Thing, add_row, scoped_thing, thing};
use super::values::compare_with_text;
use super::{contents, messages, scopes, sight};
use crate::steps::sentence::mentions;

pub(super) const FORMS: &[Form<Check>] =
    &[native_dialog, chosen_option, about_a_message, about_a_thing, open_dialog, beside];

const SELECTED: &str = "selected|chosen";

/// Reads `is visible` and its like, and tells whether the thing is to be absent.
pub(super) fn is_absent(parser: &mut Parser) -> Option<bool> {
    parser.attempt(|parser| {
        let be = linking::be(parser);
        let negated = be.unwrap_or_else(|| linking::is_negated(parser));
        let table = match be {
            Some(_) => [("visible|displayed|shown|seen|present", false), ("hidden|invisible|gone|absent", true)],
            None => [("appear|appears|show up|shows up", false), ("disappear|disappears|go away|goes away", true)],
        };
        let is_absent = parser.choose(&table)?;
        // "Does not disappear" is about a stretch of time.
        (be.is_some() || !(negated && is_absent)).then_some(negated != is_absent)
    })
}

fn about_a_thing(parser: &mut Parser) -> Option<Check> {
    let says_no = parser.accept("no");
    let is_indefinite = says_no || parser.accept("a|an");
    // The first word of a sentence has a capital whatever it is.
    let is_bare = !is_indefinite && !parser.is_at("the") && parser.is_announced;
    let mut subject = scoped_thing(parser)?;
    if let Some(negated) = parser.attempt(|parser| existence(parser, &subject)) {
        // `Given a card "Gift" exists` asks for one to be made.
        if subject.is_unquoted || (says_no && negated) || (is_indefinite && !says_no && subject.target.by == By::Name) {
            return None;
        }
        add_row(parser, &mut subject.target);
        return exists(subject, negated || says_no);
    }
    if let Some(negated) = is_absent(parser) {
        add_row(parser, &mut subject.target);
        return sight::visible(subject, is_bare, negated || says_no).filter(|_| !(says_no && negated));
    }
    predicate(parser, subject, is_bare).filter(|_| !is_indefinite)
}

/// `the dialog is closed`, or `the modal opens`.
fn open_dialog(parser: &mut Parser) -> Option<Check> {
    // A pop-up that opens and closes may be a window.
    let may_be_window = mentions(parser.rest(), "pop");
    let dialog = thing(parser).filter(|thing| thing.has_role(&["dialog"]) && !may_be_window)?;
    let is_closed = match linking::be(parser) {
        Some(negated) => negated != parser.choose(&[("open|opened", false), ("closed", true)])?,
        None => parser.choose(&[("opens|should open", false), ("closes|should close", true)])?,
    };
    sight::visible(dialog, false, is_closed)
}

/// `"Kettle" is above "Teapot"`. Denied, it would not say whether the first is there at all.
fn beside(parser: &mut Parser) -> Option<Check> {
    let placed = parser.exactly(thing)?;
    linking::be(parser).filter(|negated| !negated)?;
    // `"Total" is above "20"` is about a number.
    let landmark = parser.exactly(scopes::beside)?;
    let is_number = landmark.by == By::Name && !super::values::is_label(&landmark.text);
    sight::visible(placed, false, false).filter(|_| !(is_number && landmark.role.is_none()))
}

/// A drop-down's label can be there without it, so that is left to the check of its sight.
fn exists(subject: Thing, negated: bool) -> Option<Check> {
    match (subject.noun, subject.target.by) {
        (Some(Noun::List), By::Name) => sight::visible(subject, false, negated),
        _ => holds(Assertion::Exists { target: subject.target }, negated),
    }
}

fn existence(parser: &mut Parser, subject: &Thing) -> Option<bool> {
    // It may be a selector that was not recognised.
    if subject.noun == Some(Noun::Element) && subject.target.by == By::Name && subject.target.role.is_none() {
        return None;
    }
    linking::verb(parser, "exist|exists").or_else(|| {
        let negated = linking::be(parser)?;
        parser.expect("present").filter(|()| subject.target.by != By::Name).map(|()| negated)
    })
}

/// `the error message "Too short" appears`, or `a link to "/help" is visible`.
fn about_a_message(parser: &mut Parser) -> Option<Check> {
    parser.accept("a|an");
    // What is read depends on whether it is denied, which comes later.
    let forms = [sight::link, messages::message, messages::described_message];
    forms.iter().flat_map(|form| [(form, false), (form, true)]).find_map(|(form, negated)| {
        parser.whole(|parser| {
            let check = form(parser, negated)?;
            scopes::places(parser);
            (is_absent(parser)? == negated).then_some(check)
        })
    })
}

/// What is claimed of `subject`. `is_bare` is as [`sight::visible`] has it.
pub(super) fn predicate(parser: &mut Parser, subject: Thing, is_bare: bool) -> Option<Check> {
    if let Some(negated) = parser.attempt(|parser| existence(parser, &subject)) {
        return if subject.is_unquoted { None } else { exists(subject, negated) };
    }
    if let Some(negated) = is_absent(parser) {
        return sight::visible(subject, is_bare, negated);
    }
    // `The counter shows "1"` does not say what the page calls it.
    if subject.is_unquoted && (subject.noun.is_none() || subject.noun == Some(Noun::Text)) {
        return None;
    }
    let forms: [fn(&mut Parser, &Thing) -> Option<Check>; 5] =
        [contents::empty, state, has, contents::contains, contents::value];
    forms.iter().find_map(|form| parser.whole(|parser| form(parser, &subject)))
}

fn state(parser: &mut Parser, subject: &Thing) -> Option<Check> {
    let negated = linking::be(parser)?;
    if subject.is_field() && parser.accept("required") {
        // A page has other ways to require a field.
        parser.guess()?;
        return holds(Assertion::HasAttribute { target: subject.target.clone(), name: "required".to_owned() }, negated);
    }
    let mut target = subject.target.clone();
    if parser.accept("struck out|struck through|crossed out|struck-through|crossed-out") {
        add_row(parser, &mut target);
        return holds(Assertion::StruckOut { target }, negated);
    }
    // `Given "SPRING" is invalid` asks for it to be made so.
    let is_claim = parser.is_announced || parser.context.is_outcome || subject.is_field();
    let is_field = subject.may_be_field() || subject.has_role(&["checkbox", "radio"]);
    if is_claim && is_field && parser.accept("invalid|marked invalid|marked as invalid") {
        add_row(parser, &mut target);
        return holds(Assertion::Invalid { target }, negated);
    }
    state_word(parser, subject, negated)
}

/// `disabled`, `checked` and so on.
pub(super) fn state_word(parser: &mut Parser, subject: &Thing, negated: bool) -> Option<Check> {
    use ElementState::{Checked, Disabled, Enabled, Unchecked};
    let is_chosen = parser.is_at("chosen");
    let is_current = subject.has_role(&["tab", "menuitem"]) && parser.accept("active|current");
    let is_selected = is_current || parser.accept(SELECTED);
    let mut target = subject.target.clone();
    if is_selected && !subject.has_role(&["checkbox"]) {
        // An "option" that is chosen is as often a radio button.
        target.role = target.role.filter(|role| !(is_chosen && role == "option"));
        add_row(parser, &mut target);
        // A text that is selected is highlighted, and a field has the focus.
        let is_no_choice = subject.noun == Some(Noun::Text) || subject.has_role(&["field", "textbox"]);
        return holds(Assertion::Selected { target }, negated).filter(|_| !is_no_choice);
    }
    if !is_selected && parser.accept("focused|in focus") {
        return focus(target, negated);
    }
    let (state, opposite) = match is_selected {
        true => (Checked, Unchecked),
        false => parser.choose(&[
            ("enabled", (Enabled, Disabled)),
            ("disabled", (Disabled, Enabled)),
            ("checked|ticked", (Checked, Unchecked)),
            ("unchecked|unticked", (Unchecked, Checked)),
        ])?,
    };
    add_row(parser, &mut target);
    Some(Check::State { target, state: if negated { opposite } else { state } })
}

fn focus(target: Target, negated: bool) -> Option<Check> {
    match negated {
        true => holds(Assertion::Focused { target }, true),
        false => Some(Check::State { target, state: ElementState::Focused }),
    }
}

fn has(parser: &mut Parser, subject: &Thing) -> Option<Check> {
    let negated = linking::verb(parser, HAVE)?;
    let target = subject.target.clone();
    if let Some(option) = parser.attempt(option_name) {
        let is_chosen = parser.accept(SELECTED);
        return holds(
            if is_chosen { Assertion::HasChosen { target, option } } else { Assertion::HasOption { target, option } },
            negated,
        );
    }
    if let Some(option) = parser.attempt(|parser| parser.name().filter(|_| parser.accept(SELECTED))) {
        return holds(Assertion::HasChosen { target, option }, negated);
    }
    parser.accept("the|a|an");
    let (subject, relation) = if parser.accept("focus") {
        return focus(target, negated);
    } else if parser.accept("value|value of") {
        (Subject::Value { target }, Relation::Is)
    } else if parser.accept("text") {
        (Subject::Text { target }, Relation::Is)
    } else if parser.accept("class|css class") {
        (Subject::Attribute { target, name: "class".to_owned() }, Relation::HasWord)
    } else {
        let leads = parser.accept("attribute");
        let name = parser.name().filter(|_| leads || parser.accept("attribute"))?;
        let values =
            [("with value|with the value|of|equal to|set to", Relation::Is), ("containing", Relation::Contains)];
        let Some(relation) = parser.choose(&values) else {
            return holds(Assertion::HasAttribute { target, name }, negated);
        };
        (Subject::Attribute { target, name }, relation)
    };
    // Of several classes, it is not said whether their order counts.
    let text = parser.value().filter(|text| relation != Relation::HasWord || !text.contains(' '))?;
    compare_with_text(subject, relation, text, negated)
}

/// `the "Red" option from "Colour" is selected`, or `"Red" is selected in "Colour"`.
fn chosen_option(parser: &mut Parser) -> Option<Check> {
    let option = parser.attempt(option_name).or_else(|| parser.name())?;
    let list = |parser: &mut Parser| {
        parser.expect("in|from|for|of")?;
        thing(parser).filter(Thing::may_be_field)
    };
    let before = parser.attempt(list);
    let negated = linking::be(parser)?;
    parser.expect(SELECTED)?;
    holds(Assertion::HasChosen { target: before.or_else(|| list(parser))?.target, option }, negated)
}

/// `an alert is open`, or `the alert contains "Saved"`.
fn native_dialog(parser: &mut Parser) -> Option<Check> {
    let says_no = parser.accept("no");
    parser.accept("a|an|the");
    let is_sure = !parser.is_at("confirmation");
    parser.expect(DIALOG).filter(|()| is_sure)?;
    if let Some(negated) = parser.attempt(|parser| linking::be(parser).filter(|_| parser.accept("open|opened"))) {
        return holds(Assertion::DialogOpened, negated || says_no).filter(|_| !(negated && says_no));
    }
    linking::verb(parser, CONTAIN).filter(|negated| !negated && !says_no)?;
    parser.accept("text|the text");
    Some(Check::Dialog { text: parser.name()? })
}
