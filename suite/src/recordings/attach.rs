//! Giving steps their recordings before a run, and saving those that the run made.

use std::io;
use std::path::{Path, PathBuf};

use troupe_protocol::{RecordedStep, StepSpec, TestId};

use super::entry::Entry;
use super::file::RecordingsFile;
use super::replace::lock_folder_of;
use crate::model::Suite;
use crate::problem::Problem;

/// Stands for a suite's setup among the ids of its tests.
pub const SETUP_KEY: &str = "(setup)";
/// Stands for a suite's teardown among the ids of its tests.
pub const TEARDOWN_KEY: &str = "(teardown)";

/// Gives each step the recording of the same wording, where there is one. A missing file holds none.
pub fn attach_recordings(suite: &mut Suite) -> Result<(), Problem> {
    RecordingsFile::read(&suite.path).map(|file| attach_all(suite, &file))
}

/// The same, from the text of that file.
pub(crate) fn attach_from(suite: &mut Suite, text: &str) -> Result<(), Problem> {
    RecordingsFile::from_bytes(&suite.path, text.as_bytes()).map(|file| attach_all(suite, &file))
}

fn attach_all(suite: &mut Suite, file: &RecordingsFile) {
    let tests = suite.tests.iter_mut().map(|test| (test.spec.id.as_str(), &mut test.spec.steps));
    for (id, steps) in tests.chain([(SETUP_KEY, &mut suite.setup), (TEARDOWN_KEY, &mut suite.teardown)]) {
        let entries = file.entries(id);
        for (place, entry) in pair(steps, entries.iter().enumerate()).into_iter().enumerate() {
            steps[place].recorded = entry.map(|at| entries[at].recorded.clone());
        }
    }
}

/// For each step, the number of its entry. Steps of one wording take the entries of that wording in turn.
pub(super) fn pair<'a>(steps: &[StepSpec], entries: impl Iterator<Item = (usize, &'a Entry)>) -> Vec<Option<usize>> {
    let mut free: Vec<_> = entries.collect();
    let take = |step: &StepSpec| {
        free.iter().position(|(_, entry)| entry.recorded.step == step.text).map(|at| free.remove(at).0)
    };
    steps.iter().map(take).collect()
}

/// Replaces the entries of `tests` and keeps all others; an empty list removes an entry.
/// An entry that may be a namesake's is kept too. A file that cannot be read is left as it is.
pub fn save_recordings(suite_path: &Path, tests: &[(TestId, Vec<RecordedStep>)]) -> io::Result<PathBuf> {
    let _lock = lock_folder_of(suite_path);
    let mut file =
        RecordingsFile::read(suite_path).map_err(|problem| io::Error::new(io::ErrorKind::InvalidData, problem))?;
    let entries = |(id, steps): &(TestId, Vec<RecordedStep>)| {
        let mut saved = file.entries(id.as_str()).to_vec();
        let entry = |step: &RecordedStep| match saved.iter().position(|entry| entry.recorded == *step) {
            Some(unchanged) => saved.remove(unchanged),
            None => Entry::new(step.clone()),
        };
        (id.to_string(), steps.iter().map(entry).collect())
    };
    file.replace(tests.iter().map(entries).collect());
    file.save()
}
