//! Saving a test in a YAML or feature file.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use troupe_protocol::StepSpec;

use super::kept::spec_of;
use crate::suite::{AddError, AddedTest, NewTest, Problem, add_test, try_adding_test};

/// What this process has saved, by the real path of its file and by its name. Nothing else is ever replaced.
static SAVED: Mutex<BTreeMap<(PathBuf, String), AddedTest>> = Mutex::new(BTreeMap::new());

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct DraftTest {
    pub name: String,
    /// Written only into a new YAML file: one that exists keeps its own, and a feature file has none.
    pub base_url: Option<String>,
    /// With placeholders for their secrets.
    pub steps: Vec<String>,
}

/// The file is as it was.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SaveError {
    #[error("there is no step to save")]
    NoSteps,
    #[error("a test needs a name")]
    NoName,
    /// By a test that this process did not save, or that has been edited since.
    #[error("{0}")]
    NameTaken(Problem),
    /// The file is of another format, is broken, cannot be written, or would not run the test as it was tried.
    #[error("{0}")]
    File(Problem),
}

impl From<AddError> for SaveError {
    fn from(error: AddError) -> Self {
        match error {
            AddError::NameTaken(problem) => Self::NameTaken(problem),
            AddError::Refused(problem) => Self::File(problem),
        }
    }
}

/// Adds `test` to the file, as YAML or as Gherkin by its extension, or replaces the one that this process saved there
/// under the same name. All else in the file stays. It is replaced atomically, once it has been seen to read back.
pub fn save_test(path: &Path, test: &DraftTest) -> Result<(), SaveError> {
    save_with_steps(path, test, &test.steps.iter().map(|text| spec_of(text)).collect::<Vec<_>>())
}

/// From now on, [`save_test`] replaces none of the tests that have been saved so far.
pub fn forget_saved() {
    SAVED.lock().unwrap_or_else(PoisonError::into_inner).clear();
}

/// `steps` are the test's, each with its kind.
pub(super) fn save_with_steps(path: &Path, test: &DraftTest, steps: &[StepSpec]) -> Result<(), SaveError> {
    if steps.is_empty() {
        return Err(SaveError::NoSteps);
    } else if test.name.trim().is_empty() {
        return Err(SaveError::NoName);
    }
    let key = || (path.canonicalize().unwrap_or_else(|_| path.to_owned()), test.name.trim().to_owned());
    let mut saved = SAVED.lock().unwrap_or_else(PoisonError::into_inner);
    let new = NewTest { name: &test.name, base_url: test.base_url.as_deref(), steps };
    let added = add_test(path, new, saved.get(&key()))?;
    saved.insert(key(), added);
    Ok(())
}

/// Finds out before a test is written, and not after, that it could not be added to the file under this name.
pub fn check_savable(path: &Path, name: &str) -> Result<(), SaveError> {
    Ok(try_adding_test(path, NewTest { name, base_url: None, steps: &[spec_of("Reload")] })?)
}

/// `wanted`, with a number after it if a test in the file has that name.
pub fn free_name(path: &Path, wanted: &str) -> String {
    let mut names = [wanted.to_owned()].into_iter().chain((2..).map(|number: u32| format!("{wanted} {number}")));
    names.find(|name| !matches!(check_savable(path, name), Err(SaveError::NameTaken(_)))).unwrap_or_default()
}
