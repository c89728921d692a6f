//! One file while it is being read: the suite so far, what is wrong with it, and how much more it may grow.

use std::collections::HashSet;
use std::path::Path;

use troupe_protocol::PhraseLayer;

use super::discover::is_project_document;
use super::fields::Reader;
use super::limits::{Budget, MAX_COMPLAINTS};
use super::model::{Suite, Test};
use super::problem::{Fault, Problem};
use super::users::Users;

pub(super) struct Reading {
    pub suite: Suite,
    /// What the suite itself defines.
    pub phrases: PhraseLayer,
    /// Those that a feature file has signed in so far.
    pub users: Users,
    pub faults: Vec<Fault>,
    pub budget: Budget,
    /// It was asked for by name, and not met in a folder.
    pub is_named: bool,
}

impl Reading {
    pub fn new(path: &Path, is_named: bool) -> Self {
        Self {
            suite: Suite::at(path),
            phrases: PhraseLayer::default(),
            users: Users::default(),
            faults: Vec::new(),
            budget: Budget::default(),
            is_named,
        }
    }

    /// Fails when there are so many that the rest of the file is not worth reading.
    pub fn fault(&mut self, line: u32, message: impl Into<String>) -> Result<(), Fault> {
        Reader::of(self).0.counted_fault(line, message.into())
    }

    pub fn warn(&mut self, line: u32, message: impl Into<String>) {
        let message = match self.suite.warnings.len() {
            ..MAX_COMPLAINTS => message.into(),
            MAX_COMPLAINTS => format!("this file has more than {MAX_COMPLAINTS} warnings, and the rest are not shown"),
            _ => return,
        };
        self.suite.warnings.push(Problem::new(&self.suite.file, Some(line), message));
    }

    /// For a cause that each of a file's tables may have.
    pub fn warn_once(&mut self, line: u32, message: String) {
        if self.suite.warnings.iter().all(|warning| warning.message != message) {
            self.warn(line, message);
        }
    }

    /// Whether further warnings would not be shown.
    pub fn has_enough_warnings(&self) -> bool {
        self.suite.warnings.len() > MAX_COMPLAINTS
    }

    /// A file without tests is a mistake where it was named, and may be there for another purpose in a folder.
    pub fn no_tests(&mut self, cause: &str) {
        self.suite.tests.clear();
        self.suite.warnings.clear();
        // A shell's `tests/*` names the README too.
        if is_project_document(&self.suite.path) {
            return;
        }
        if self.is_named {
            self.faults.push(Fault::in_file(format!("has no tests: {cause}")));
        } else {
            self.suite.warnings.push(Problem::new(&self.suite.file, None, format!("passed over: {cause}")));
        }
    }

    pub fn add(&mut self, mut test: Test) -> Result<(), Fault> {
        self.budget.spend(test.bytes(), test.line)?;
        let mut seen = HashSet::new();
        test.spec.tags.retain(|tag| seen.insert(tag.clone()));
        self.suite.tests.push(test);
        Ok(())
    }
}
