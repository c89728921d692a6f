//! What a step means, as settled when its batch was planned or its message sent.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{BatchId, BlobId, BrowserAction, PhraseUse, StepSpec, is_default};

/// How many of a batch's units have their readings in one blob.
const UNITS_A_BLOB: usize = 256;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Reading {
    /// The direct steps that it stands for. None for a step that is left to its recording or to the model.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub direct: Vec<BrowserAction>,
    /// The variable that it defines.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub remembers: Option<String>,
    /// Its words were not quoted, so that its direct steps are a guess: reports name it, and a miss goes to the model.
    #[serde(skip_serializing_if = "is_default")]
    pub loose: bool,
    /// The phrase that it fits, whose steps may be none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub phrase: Option<Box<PhraseUse>>,
    /// The version of the language that a worker must know to run it. None for the first.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub language: Option<u8>,
}

impl Reading {
    pub fn new(direct: Vec<BrowserAction>, remembers: Option<String>) -> Self {
        Self { direct, remembers, ..Self::default() }
    }

    pub fn of_phrase(phrase: PhraseUse, direct: Vec<BrowserAction>) -> Self {
        Self { direct, phrase: Some(Box::new(phrase)), ..Self::default() }
    }

    pub fn into_loose(self) -> Self {
        Self { loose: true, ..self }
    }

    pub fn in_language(self, version: u8) -> Self {
        Self { language: Some(version), ..self }
    }

    /// Whether it is taken with no recording and no model.
    pub fn is_direct(&self) -> bool {
        !self.direct.is_empty() || self.phrase.is_some()
    }

    pub fn does_nothing(&self) -> bool {
        self.direct.is_empty() && self.phrase.is_some()
    }

    /// The texts of its direct steps. A phrase, a page or a region can add placeholders that the step does not have.
    pub fn texts(&self) -> Vec<String> {
        self.direct.clone().iter_mut().flat_map(BrowserAction::texts_mut).map(std::mem::take).collect()
    }

    /// The paths that it uploads or that its mocks answer with, with their placeholders.
    pub fn uploads(&self) -> impl Iterator<Item = &String> {
        let all = self.direct.iter().flat_map(|action| match action {
            BrowserAction::If(conditional) => &conditional.then[..],
            other => std::slice::from_ref(other),
        });
        all.flat_map(|action| match action.bare() {
            BrowserAction::Upload { files, .. } => &files[..],
            BrowserAction::Simulate(crate::Simulation::Mock(mock)) => mock.file().map_or(&[][..], std::slice::from_ref),
            _ => &[],
        })
    }
}

/// The readings of some steps, each wording once. They are stored as blobs of their batch, since a step's own type
/// is released and can gain no field.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Readings {
    /// By their text. The same words can mean something else as an expected result, or in a visual step.
    steps: BTreeMap<String, Reading>,
    expectations: BTreeMap<String, Reading>,
    visual: BTreeMap<String, Reading>,
    /// By their text, what steps mean that do not mean the above, as in a suite with other phrases.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    others: BTreeMap<String, Vec<Reading>>,
    /// By the positions of a unit and of its step, which of the `others` that step means.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    exceptions: BTreeMap<String, usize>,
    /// By the position of a unit, why it is not run.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    skips: BTreeMap<String, String>,
}

impl Readings {
    /// The positions of the units that have their readings in one blob, for each blob.
    pub fn blob_ranges(units: usize) -> impl Iterator<Item = std::ops::Range<usize>> {
        (0..units).step_by(UNITS_A_BLOB).map(move |start| start..units.min(start + UNITS_A_BLOB))
    }

    /// Where those of the unit at `position` are stored. Unlike other blobs, this one is named by its place.
    pub fn blob_id(batch: &BatchId, position: usize) -> BlobId {
        BlobId::of(format!("readings {} of {batch}", position / UNITS_A_BLOB).as_bytes())
    }

    /// Of `step`, which is at `place` in the unit at `position`.
    pub fn get(&self, position: usize, place: usize, step: &StepSpec) -> Option<&Reading> {
        if let Some(other) = self.exceptions.get(&format!("{position}/{place}")) {
            return self.others.get(&step.text)?.get(*other);
        }
        match step {
            StepSpec { visual: true, .. } => self.visual.get(&step.text),
            StepSpec { expect: true, .. } => self.expectations.get(&step.text),
            _ => self.steps.get(&step.text),
        }
    }

    pub fn insert(&mut self, position: usize, place: usize, step: &StepSpec, reading: &Reading) {
        let by_text = match step {
            StepSpec { visual: true, .. } => &mut self.visual,
            StepSpec { expect: true, .. } => &mut self.expectations,
            _ => &mut self.steps,
        };
        match by_text.get(&step.text) {
            None => drop(by_text.insert(step.text.clone(), reading.clone())),
            Some(usual) if usual == reading => {}
            Some(_) => {
                let others = self.others.entry(step.text.clone()).or_default();
                let other = others.iter().position(|other| other == reading).unwrap_or(others.len());
                others.extend((other == others.len()).then(|| reading.clone()));
                self.exceptions.insert(format!("{position}/{place}"), other);
            }
        }
    }

    pub fn reason_to_skip(&self, position: usize) -> Option<&str> {
        self.skips.get(&position.to_string()).map(String::as_str)
    }

    pub fn skip(&mut self, position: usize, reason: String) {
        self.skips.insert(position.to_string(), reason);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{decode, encode};

    #[test]
    fn the_same_words_keep_the_meaning_that_they_have_in_each_unit() {
        let step = StepSpec { text: "I leave".to_owned(), ..StepSpec::default() };
        let meanings = [BrowserAction::Reload, BrowserAction::GoBack, BrowserAction::Reload, BrowserAction::GoBack];
        let meanings = meanings.map(|action| Reading::new(vec![action], None));
        let mut readings = Readings::default();
        meanings.iter().enumerate().for_each(|(position, reading)| readings.insert(position, 0, &step, reading));
        let stored: Readings = decode(&encode(&readings)).unwrap();
        assert_eq!([0, 1, 2, 3].map(|position| stored.get(position, 0, &step).unwrap().clone()), meanings);
        assert_eq!(encode(&readings).matches("go_back").count(), 1);
    }
}
