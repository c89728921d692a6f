//! A suite's tests, setup and teardown, each with its steps beside their recordings.

use std::collections::HashSet;

use troupe_language::phrases::Phrasebook;
use troupe_protocol::{Phrases, RecordedStep, StepSpec};

use super::attach::{SETUP_KEY, TEARDOWN_KEY, pair};
use super::entry::Entry;
use super::file::RecordingsFile;
use super::items::items_of;
use crate::ids::longer_ids;
use crate::model::{Suite, Test};

/// A step that is left to its recording or to the model.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct OpenStep {
    /// The id of its test, or [`SETUP_KEY`] or [`TEARDOWN_KEY`].
    pub test: String,
    /// None for a recording whose step is gone from the suite.
    pub line: Option<u32>,
    pub text: String,
    /// A line for each thing that its recording does, if it has one.
    pub recording: Option<Vec<String>>,
}

/// A test, a setup or a teardown.
pub(super) struct Case<'a> {
    pub id: &'a str,
    /// None for a setup or a teardown.
    pub test: Option<&'a Test>,
    pub steps: &'a [StepSpec],
    /// The ids that it has entries under. An id depends on the files that are read together, so a run of a whole
    /// folder may have used another than a command on one file does.
    pub keys: Vec<String>,
    /// Those under its first key.
    pub entries: Vec<Entry>,
    /// For each step, which of the entries is its own.
    pub paired: Vec<Option<usize>>,
    /// The positions of its open steps.
    pub open: Vec<usize>,
}

/// The setup's, each test's and the teardown's, which is the order of [`cases`].
pub(super) fn step_lists(suite: &Suite) -> impl Iterator<Item = &[StepSpec]> {
    let tests = suite.tests.iter().map(|test| &test.steps[..]);
    [&suite.setup[..]].into_iter().chain(tests).chain([&suite.teardown[..]])
}

pub(super) fn cases<'a>(suite: &'a Suite, phrases: &Phrases, file: &RecordingsFile) -> Vec<Case<'a>> {
    let tests = suite.tests.iter().map(|test| (test.id.as_str(), Some(test)));
    let owners: Vec<_> = [(SETUP_KEY, None)].into_iter().chain(tests).chain([(TEARDOWN_KEY, None)]).collect();
    let ids: HashSet<&str> = owners.iter().map(|(id, _)| *id).collect();
    let unclaimed: Vec<&str> = file.ids().filter(|id| !ids.contains(id)).collect();
    let mut book = Phrasebook::new(phrases);
    let case = |((id, test), steps): ((&'a str, Option<&'a Test>), &'a [StepSpec])| {
        let is_its_own = test.map(|test| longer_ids(suite, test));
        let longer = unclaimed.iter().copied().filter(|key| is_its_own.as_ref().is_some_and(|is| is(key)));
        let keys = [id].into_iter().chain(longer).filter(|key| !file.entries(key).is_empty());
        let keys: Vec<String> = keys.map(str::to_owned).collect();
        let entries = keys.first().map(|key| file.entries(key).to_vec()).unwrap_or_default();
        let paired = pair(steps, entries.iter().enumerate());
        let is_open = |place: &usize| {
            let recorded = paired[*place].map(|at| entries[at].recorded.clone());
            let step = StepSpec { recorded, ..steps[*place].clone() };
            !step.visual && book.read(&suite.file, &step).is_ok_and(|reading| !reading.is_direct())
        };
        let open = (0..steps.len()).filter(is_open).collect();
        Case { id, test, steps, keys, entries, paired, open }
    };
    owners.into_iter().zip(step_lists(suite)).map(case).collect()
}

impl Case<'_> {
    pub fn recording(&self, place: usize) -> Option<&RecordedStep> {
        self.paired[place].map(|at| &self.entries[at].recorded)
    }

    pub fn open_step(&self, place: usize) -> OpenStep {
        let StepSpec { text, line, .. } = &self.steps[place];
        OpenStep::new(self.id, *line, text, self.recording(place))
    }
}

impl OpenStep {
    pub(super) fn new(test: &str, line: Option<u32>, text: &str, recorded: Option<&RecordedStep>) -> Self {
        let recording = recorded.map(|recorded| items_of(recorded).iter().map(ToString::to_string).collect());
        Self { test: test.to_owned(), line, text: text.to_owned(), recording }
    }
}
