//! Where the prompt saves its test, and under what name.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use troupe::authoring::{Draft, forget_saved, free_name};

pub(super) struct Saving {
    /// What `--save` names.
    at_end: Option<PathBuf>,
    /// For a `save` that names none.
    usual_file: Option<PathBuf>,
    usual_name: Option<String>,
    /// The name under which this test has been saved in each file.
    names: BTreeMap<PathBuf, String>,
    /// The steps as of the last save.
    saved: Option<Vec<String>>,
}

impl Saving {
    pub fn new(file: Option<PathBuf>, name: Option<String>) -> Self {
        Self { at_end: file.clone(), usual_file: file, usual_name: name, names: BTreeMap::new(), saved: None }
    }

    /// For a draft that goes on from the test `name` in `file`, which stays as it is.
    pub fn beside(self, file: PathBuf, name: &str) -> Self {
        let usual_name = self.usual_name.or_else(|| Some(format!("{name}, continued")));
        Self { usual_file: self.usual_file.or(Some(file)), usual_name, ..self }
    }

    /// The next save adds a test, and replaces none.
    pub fn begin_another_test(&mut self) {
        self.names.clear();
        forget_saved();
    }

    pub fn at_end(&self) -> Option<PathBuf> {
        self.at_end.clone()
    }

    pub fn has_saved_any(&self) -> bool {
        self.saved.is_some()
    }

    pub fn has_saved(&self, steps: &[String]) -> bool {
        self.saved.as_deref() == Some(steps)
    }

    /// Returns what it did, or why it could not, in words.
    pub fn save(&mut self, draft: &Draft, file: Option<PathBuf>, name: Option<String>) -> Result<String, String> {
        let file = file.or_else(|| self.usual_file.clone()).ok_or("name a file, as in `save tests/checkout.yaml`")?;
        let name = name.unwrap_or_else(|| self.name_in(&file));
        let test = draft.save(&file, &name).map_err(|error| error.to_string())?;
        let (count, place) = (test.steps.len(), file.display());
        let told =
            format!("Saved \"{}\" in {place}, with {count} step{}.", test.name, if count == 1 { "" } else { "s" });
        self.names.insert(file.clone(), name);
        (self.usual_file, self.saved) = (Some(file), Some(draft.steps()));
        Ok(told)
    }

    fn name_in(&self, file: &Path) -> String {
        let of_file = || file.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        self.names
            .get(file)
            .cloned()
            .unwrap_or_else(|| free_name(file, &self.usual_name.clone().unwrap_or_else(of_file)))
    }
}
