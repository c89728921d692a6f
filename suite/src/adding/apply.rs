//! Making the edit that adds a test, and saving the file.

use std::fs;
use std::path::Path;

use troupe_protocol::StepSpec;

use super::opening::{background_of, beginning};
use super::proof::{prove, read};
use super::yaml_test::{self, Quoting};
use crate::discover::{Format, real};
use crate::encoding::read_bytes;
use crate::gherkin::new_scenario;
use crate::problem::{Fault, Problem, line_number, quoted};
use crate::recordings::{Source, Splice, folder_of, lock_folder_of, replace_file};

#[derive(Clone, Copy, Debug)]
pub struct NewTest<'a> {
    pub name: &'a str,
    /// Written only into a YAML file that has nothing yet.
    pub base_url: Option<&'a str>,
    /// Their `expect` and `visual` are written too.
    pub steps: &'a [StepSpec],
}

/// A test as it was written, by which it is known again for as long as nobody edits it.
#[derive(Clone, Debug)]
pub struct AddedTest {
    text: String,
}

#[derive(Debug)]
pub enum AddError {
    /// The file has a test of that name, which is not the one to be replaced.
    NameTaken(Problem),
    Refused(Problem),
}

/// Adds `test` after the file's others, or in the place of `earlier`. Every other byte stays as it is. The file is
/// made if it is missing.
pub fn add_test(path: &Path, test: NewTest<'_>, earlier: Option<&AddedTest>) -> Result<AddedTest, AddError> {
    let cannot_write = |error| refused(path, Fault::in_file(format!("cannot be written: {error}")));
    // Before any folder is made for it.
    format_of(path)?;
    fs::create_dir_all(folder_of(path)).map_err(cannot_write)?;
    let _lock = lock_folder_of(path);
    let (bytes, added) = edited(path, test, earlier)?;
    // A file that is made in the usual way has the usual permissions, which its replacement takes over.
    fs::OpenOptions::new().append(true).create(true).open(path).map_err(cannot_write)?;
    replace_file(&real(path), &bytes, path).map_err(cannot_write)?;
    Ok(added)
}

/// Whether [`add_test`] could make its edit. Nothing is written.
pub fn try_adding_test(path: &Path, test: NewTest<'_>) -> Result<(), AddError> {
    edited(path, test, None).map(drop)
}

/// The steps that a feature file gives to a scenario at its end.
pub fn background_steps(path: &Path) -> Vec<String> {
    let found = format_of(path).ok().zip(source_of(path).ok());
    found.map(|(format, source)| background_of(path, &source, format)).unwrap_or_default()
}

fn refused(path: &Path, fault: Fault) -> AddError {
    AddError::Refused(fault.into_problem(&path.display().to_string()))
}

fn format_of(path: &Path) -> Result<Format, AddError> {
    let format = Format::of(path).filter(|format| matches!(format, Format::Yaml | Format::Gherkin));
    format.ok_or_else(|| refused(path, Fault::in_file("a test is saved in a .yaml, .yml or .feature file")))
}

fn source_of(path: &Path) -> Result<Source, Fault> {
    Source::new(match fs::metadata(path) {
        Ok(found) if !found.is_file() => return Err(Fault::in_file("is not a regular file")),
        Ok(found) if found.permissions().readonly() => return Err(Fault::in_file("is read-only")),
        Ok(_) => read_bytes(path)?,
        Err(_) => Vec::new(),
    })
}

fn edited(path: &Path, test: NewTest<'_>, earlier: Option<&AddedTest>) -> Result<(Vec<u8>, AddedTest), AddError> {
    let (format, name) = (format_of(path)?, test.name.trim());
    let source = source_of(path).map_err(|fault| refused(path, fault))?;
    let before = read(path, &source.bytes, format);
    let line_at = |offset: usize| line_number(source.text[..offset].matches('\n').count() + 1);
    let replaced = earlier.and_then(|AddedTest { text }| source.text.find(text).map(|start| start..start + text.len()));
    let is_replaced =
        |line| replaced.as_ref().is_some_and(|range| (line_at(range.start)..line_at(range.end)).contains(&line));
    if let Some(other) = before.suite.tests.iter().find(|other| other.name == name && !is_replaced(other.line)) {
        let cause = format!("there is a test named {} here already: give another name", quoted(name));
        return Err(AddError::NameTaken(Problem::new(&other.file, Some(other.line), cause)));
    }
    let trimmed = |step: &StepSpec| StepSpec { text: step.text.trim().to_owned(), ..step.clone() };
    let steps: Vec<StepSpec> = test.steps.iter().map(trimmed).collect();
    let (user, steps) = beginning(path, &source, format, &steps);
    let user = user.as_deref();
    let attempt = |quoting| {
        let (lead, text) = match format {
            Format::Gherkin => (feature_lead(path, &source.text), new_scenario(&source.text, (name, user), steps)?),
            _ => yaml_test::addition(&source, (name, user), test.base_url, steps, quoting)?,
        };
        let lead = replaced.clone().map_or(lead, |range| Splice { range, text: String::new() });
        let first = line_at(lead.range.start) + line_number(lead.text.matches('\n').count());
        let lines = first..first + line_number(text.matches('\n').count());
        let splice = Splice { range: lead.range, text: lead.text + &text };
        let bytes = source.edited([&splice].into_iter()).map_err(Fault::in_file)?;
        let others = before.suite.tests.iter().filter(|other| !is_replaced(other.line));
        prove(&before, others, read(path, &bytes, format), (name, steps, lines))?;
        Ok((bytes, AddedTest { text }))
    };
    attempt(Quoting::WhereNeeded).or_else(|_: Fault| attempt(Quoting::Always)).map_err(|fault| refused(path, fault))
}

/// What goes between the end of a feature file and a new scenario.
fn feature_lead(path: &Path, source: &str) -> Splice {
    let mut lead = if source.is_empty() || source.ends_with('\n') { String::new() } else { "\n".to_owned() };
    if source.lines().map(str::trim).all(|line| line.is_empty() || line.starts_with('#')) {
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        lead.push_str(&format!("Feature: {}\n", troupe_protocol::printable(&stem)));
    }
    Splice::insert(source.len(), lead + "\n")
}
