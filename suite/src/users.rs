//! Named setups and a test's choice of user. Both become `Switch to user` steps, in the suite's setup and in the test.

use troupe_language::steps::print_step;
use troupe_protocol::{BrowserAction, DEFAULT_USER, StepSpec, objection_to_user};

use super::fields::Reader;
use super::model::Suite;
use super::problem::{Fault, quoted};
use super::suggest::advice;
use super::tree::{Entry, Value};

/// A user that no setup can sign in.
const NOBODY: &str = "none";
/// Makes a Gherkin scenario the setup of the user whose name follows. A team may have a `@setup:` tag of its own.
const SETUP_TAG: &str = "troupe:setup:";
pub(super) const USER_TAG: &str = "user:";

/// The users that a suite signs in.
#[derive(Default)]
pub(super) struct Users {
    names: Vec<String>,
    /// The first step of a test that does not choose for itself.
    usual: Option<StepSpec>,
}

fn switch_to(name: &str, line: u32) -> StepSpec {
    let text = print_step(&BrowserAction::SwitchUser { name: name.to_owned() });
    StepSpec { text, line: Some(line), ..StepSpec::default() }
}

impl Users {
    /// Adds the setup of the user `name`, who is on this `line`, to the suite's.
    pub fn add(&mut self, name: &str, line: u32, steps: Vec<StepSpec>, suite: &mut Suite) -> Result<(), Fault> {
        let objection = match name {
            DEFAULT_USER => Some(format!("\"{DEFAULT_USER}\" is the user of the suite's own setup: give another name")),
            NOBODY => Some(format!("\"{NOBODY}\" is for a test that begins signed out: give another name")),
            _ if self.names.iter().any(|own| own == name) => Some(format!("{} has a setup already", quoted(name))),
            _ => objection_to_user(name, self.names.iter().map(String::as_str)),
        };
        if let Some(objection) = objection {
            return Err(Fault::at(line, objection));
        }
        self.names.push(name.to_owned());
        if steps.is_empty() {
            return Err(Fault::at(line, format!("the user {} has no steps that sign them in", quoted(name))));
        }
        suite.setup.extend([switch_to(name, line)].into_iter().chain(steps));
        Ok(())
    }

    /// The step with which a test begins as `name`. None for the default user.
    fn first_step(&self, name: &str, line: u32) -> Result<Option<StepSpec>, Fault> {
        let known: Vec<&str> = self.names.iter().map(String::as_str).chain([DEFAULT_USER, NOBODY]).collect();
        // A variable, as of a row of examples, is not known until the test runs.
        if !known.contains(&name) && !name.contains("${") {
            let advice = advice(name, &known, &format!("the users are {}", known.join(", ")));
            return Err(Fault::at(line, format!("the suite has no user {}: {advice}", quoted(name))));
        }
        Ok((name != DEFAULT_USER).then(|| switch_to(name, line)))
    }

    /// Reads a suite's `users` and its `user`. `read_steps` reads one list of steps.
    pub fn read(
        reader: &mut Reader<'_>,
        [users, usual]: [Option<&Entry>; 2],
        suite: &mut Suite,
        mut read_steps: impl FnMut(&mut Reader<'_>, &Entry) -> Result<Vec<StepSpec>, Fault>,
    ) -> Result<Self, Fault> {
        let mut all = Self::default();
        let entries = match users.map(|entry| (entry, &entry.node.value)) {
            Some((_, Value::Map(entries))) => reader.distinct(entries),
            Some((entry, _)) => reader.mismatch(entry, "a map of names to lists of steps").unwrap_or_default(),
            None => Vec::new(),
        };
        for entry in entries {
            let steps = read_steps(reader, entry)?;
            reader.faults.extend(all.add(entry.key.trim(), entry.line, steps, suite).err());
        }
        all.usual = all.chosen(reader, usual);
        Ok(all)
    }

    /// The first step of a test that has this `user` key, or has none.
    pub fn chosen(&self, reader: &mut Reader<'_>, user: Option<&Entry>) -> Option<StepSpec> {
        let Some(entry) = user else { return self.usual.clone() };
        let name = reader.parsed(entry, "a user's name, or none", |name| Some(name.to_owned()))?;
        self.first_step(&name, entry.line).map_err(|fault| reader.faults.push(fault)).ok()?
    }

    /// Has each test with a `@user:NAME` tag begin as that user. The last tag is the test's innermost. In a file that
    /// signs nobody in, it is a tag like any other.
    pub fn apply_tags(&self, suite: &mut Suite, faults: &mut Vec<Fault>) {
        for test in suite.tests.iter_mut().filter(|test| !self.names.is_empty() && !test.steps.is_empty()) {
            let Some(name) = named_by(USER_TAG, &test.tags) else { continue };
            match self.first_step(name, test.line) {
                Ok(first) => drop(test.spec.steps.splice(..0, first)),
                Err(fault) => faults.push(fault),
            }
        }
    }
}

/// The user whose setup a scenario with these tags is.
pub(super) fn setup_named_by(tags: &[String]) -> Option<&str> {
    named_by(SETUP_TAG, tags)
}

fn named_by<'a>(prefix: &str, tags: &'a [String]) -> Option<&'a str> {
    tags.iter().rev().find_map(|tag| tag.trim_start_matches('@').strip_prefix(prefix))
}
