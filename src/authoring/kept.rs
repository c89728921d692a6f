//! A step that worked, and the words in which a file can have it.

use std::collections::BTreeMap;

use troupe_protocol::{Action, BrowserAction, LooseName, Reading, RecordedAction, RecordedStep, StepSpec};
use troupe_worker::phrases::Phrasebook;
use troupe_worker::steps::{only_if_visible, print_step};
use troupe_worker::template::{Piece, pieces};

#[derive(Clone, Debug)]
pub(super) struct KeptStep {
    pub text: String,
    /// What it turned out to mean. None where direct steps cannot say that.
    pub actions: Option<Vec<BrowserAction>>,
    /// As in a [`StepSpec`]. A file needs these only where it has no direct steps for it.
    pub expect: bool,
    pub visual: bool,
}

pub(super) fn spec_of(text: &str) -> StepSpec {
    StepSpec { text: text.to_owned(), ..StepSpec::default() }
}

impl KeptStep {
    /// `recorded` is what a model did for it, and `loose` are the targets that it found by other words.
    pub fn new(text: &str, reading: &Reading, recorded: Option<&RecordedStep>, loose: &[LooseName]) -> Self {
        let mut actions = recorded.map_or_else(|| reading.is_direct().then(|| reading.direct.clone()), actions_of);
        // A team's phrase is theirs to reword.
        for name in loose.iter().filter(|name| reading.phrase.is_none() && lasts(name)) {
            let mut texts = actions.iter_mut().flatten().flat_map(BrowserAction::texts_mut);
            if let Some(text) = texts.find(|text| **text == name.wanted) {
                text.clone_from(&name.found);
            }
        }
        Self { text: text.to_owned(), actions, expect: false, visual: false }
    }

    pub fn direct(action: BrowserAction) -> Self {
        Self { text: print_step(&action), actions: Some(vec![action]), expect: false, visual: false }
    }

    /// No direct step says what a model saw in a picture, and an expected result must not become no step at all.
    pub fn of_kind(self, &StepSpec { expect, visual, .. }: &StepSpec) -> Self {
        let actions = self.actions.filter(|actions| !(visual || (expect && actions.is_empty())));
        Self { text: self.text, actions, expect, visual }
    }

    /// Its [words](Self::words_in), or else the step as it was given.
    pub fn specs_in(&self, book: &mut Phrasebook, file: &str, vars: &BTreeMap<String, String>) -> Vec<StepSpec> {
        match self.words_in(book, file, vars) {
            Some(words) => words.iter().map(|text| spec_of(text)).collect(),
            None => {
                vec![StepSpec { expect: self.expect, visual: self.visual, ..spec_of(&written_out(&self.text, vars)) }]
            }
        }
    }

    /// The steps that mean the same in the suite of this `file`, with `vars` written out: its own words if they do.
    /// None if there are no such steps.
    pub fn words_in(&self, book: &mut Phrasebook, file: &str, vars: &BTreeMap<String, String>) -> Option<Vec<String>> {
        let (text, mut actions) = (written_out(&self.text, vars), self.actions.clone()?);
        actions.iter_mut().flat_map(BrowserAction::texts_mut).for_each(|text| *text = written_out(text, vars));
        let mut means = |text: &str, actions: &[BrowserAction]| {
            book.read(file, &spec_of(text)).is_ok_and(|read| read.is_direct() && !read.loose && read.direct == actions)
        };
        if means(&text, &actions) {
            return Some(vec![text]);
        }
        let printed = |action| Some(print_step(action)).filter(|text| means(text, std::slice::from_ref(action)));
        actions.iter().map(printed).collect()
    }
}

/// Whether the page's words will do another time. A number in them, as in "Order 1002", may be this visit's alone.
fn lasts(LooseName { wanted, found, .. }: &LooseName) -> bool {
    let digits = |text: &str| text.chars().filter(|c| c.is_numeric()).count();
    digits(found) == digits(wanted) && !found.contains("${") && !found.ends_with('…')
}

fn actions_of(recorded: &RecordedStep) -> Option<Vec<BrowserAction>> {
    let direct = |own: &RecordedAction| {
        let action = serde_json::from_value(own.input.clone()).ok().filter(|_| own.tool == Action::BROWSER)?;
        if own.optional { only_if_visible(action) } else { Some(action) }
    };
    let checks = recorded.checks.iter().map(|check| Some(BrowserAction::Verify(check.clone())));
    recorded.actions.iter().map(direct).chain(checks).collect()
}

/// `text` with the values of `vars`, which may name one another. Other placeholders stay.
pub(super) fn written_out(text: &str, vars: &BTreeMap<String, String>) -> String {
    let one = |(piece, spelling): (Piece<'_>, &str)| match piece {
        Piece::Placeholder(name) if vars.contains_key(name) => {
            let mut others = vars.clone();
            others.remove(name).map(|value| written_out(&value, &others)).unwrap_or_default()
        }
        _ => spelling.to_owned(),
    };
    pieces(text).map(one).collect()
}
