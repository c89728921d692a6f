//! Reads files and folders into suites, and gathers every problem on the way.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use troupe_language::phrases::Phrasebook;
use troupe_protocol::Phrases;

use super::discover::{Format, Found, discover, real, without_leading_dot};
use super::encoding::{decode_or_warn, read_bytes, source_text};
use super::model::{Suite, named_files};
use super::phrases::{PhraseFile, Shelf, is_phrase_file, shelve_from_disk};
use super::problem::{Fault, Problem};
use super::reading::Reading;
use super::table::Columns;
use super::{gherkin, ids, json, markdown, schema, table, xml, yaml};

/// Suites, with the phrases that their steps are read by.
#[derive(Default)]
#[non_exhaustive]
pub struct Loaded {
    pub suites: Vec<Suite>,
    pub phrases: Phrases,
    /// What a server needs to come to the same `phrases`, where they were read from a disk.
    pub phrase_files: Vec<PhraseFile>,
    /// Nothing should run unless there are none.
    pub problems: Vec<Problem>,
    /// About files of phrases. Each suite has its own.
    pub warnings: Vec<Problem>,
}

/// [`load_with`] the usual names of columns.
pub fn load(paths: &[PathBuf]) -> (Vec<Suite>, Vec<Problem>) {
    load_with(paths, &Columns::default())
}

/// Returns as much of each suite as could be read, so that further checks can add to the same list of problems.
/// Nothing should run unless that list is empty.
pub fn load_with(paths: &[PathBuf], columns: &Columns) -> (Vec<Suite>, Vec<Problem>) {
    let Loaded { suites, problems, .. } = load_with_phrases(paths, columns, &[]);
    (suites, problems)
}

/// As [`load_with`]. The files in `for_all` apply to every suite, besides each `phrases.yaml` that is found above it.
pub fn load_with_phrases(paths: &[PathBuf], columns: &Columns, for_all: &[PathBuf]) -> Loaded {
    let (mut files, problems) = discover(paths);
    let named: HashSet<PathBuf> = for_all.iter().map(|path| real(path)).collect();
    files.retain(|Found { path, .. }| {
        !is_phrase_file(path, || source_text(path).unwrap_or_default()) && !named.contains(&real(path))
    });
    let read = |Found { path, format, is_named }| {
        let mut reading = Reading::new(&path, is_named);
        match read_bytes(&path) {
            Ok(bytes) => parse(&bytes, format, columns, &mut reading),
            Err(fault) => reading.faults.push(fault),
        }
        reading
    };
    let mut readings: Vec<Reading> = files.into_iter().map(read).collect();
    let shelf = shelve_from_disk(&mut readings, paths, for_all);
    set_uploads_aside(&mut readings, &shelf.phrases);
    gathered(readings, shelf, problems)
}

/// What a new test in the file at `path` would have around it: one suite, with its phrases. The file need not exist,
/// and the only problems are those of files of phrases.
pub fn load_surroundings(path: &Path, for_all: &[PathBuf]) -> Loaded {
    let mut reading = Reading::new(path, true);
    if let Some((format, bytes)) = Format::of(path).filter(|_| path.is_file()).zip(source_text(path)) {
        parse(bytes.as_bytes(), format, &Columns::default(), &mut reading);
    }
    reading.faults.clear();
    reading.suite.tests = vec![reading.suite.blank_test(1)];
    let mut readings = vec![reading];
    let shelf = shelve_from_disk(&mut readings, &[], for_all);
    gathered(readings, shelf, Vec::new())
}

/// A file in a folder that a test uploads is data, whatever its name ends in.
fn set_uploads_aside(readings: &mut [Reading], phrases: &Phrases) {
    if readings.len() < 2 {
        return;
    }
    let (mut uploads, mut book) = (HashSet::new(), Phrasebook::new(phrases));
    for Reading { suite, .. } in readings.iter() {
        let hooks = [&suite.setup, &suite.teardown].map(|steps| (steps, &suite.given));
        for (steps, given) in suite.tests.iter().map(|test| (&test.steps, &test.given)).chain(hooks) {
            let with_own = (!given.vars.is_empty()).then(|| suite.vars.clone().into_iter().chain(given.vars.clone()));
            let with_own = with_own.map(Iterator::collect);
            let named = named_files(&mut book, &suite.file, steps, given, with_own.as_ref().unwrap_or(&suite.vars));
            let paths = named.into_iter().filter_map(|file| Some(suite.path.with_file_name(file.path.ok()?)));
            uploads.extend(paths.map(|path| without_leading_dot(&path)));
        }
    }
    for reading in readings.iter_mut().filter(|reading| !reading.is_named && uploads.contains(&reading.suite.path)) {
        let had_tests = reading.faults.is_empty() && !reading.suite.tests.is_empty();
        *reading = Reading::new(&reading.suite.path, false);
        if had_tests {
            reading.no_tests("a test uploads this file; name it to run its own tests");
        }
    }
}

/// Gives the tests their ids, and puts the problems in order.
pub(super) fn gathered(readings: Vec<Reading>, shelf: Shelf, mut problems: Vec<Problem>) -> Loaded {
    let Shelf { mut phrases, problems: in_phrases, warnings, to_send, .. } = shelf;
    phrases.suites.retain(|_, layers| !layers.is_empty());
    problems.extend(in_phrases);
    let mut suites = Vec::new();
    for Reading { suite, faults, .. } in readings {
        problems.extend(faults.into_iter().map(|fault| fault.into_problem(&suite.file)));
        suites.push(suite);
    }
    problems.extend(ids::assign(&mut suites));
    // A fault under an anchor is met once for each alias.
    let mut seen = HashSet::new();
    problems.retain(|problem| seen.insert(problem.clone()));
    problems.sort_by(|a, b| (&a.file, a.line).cmp(&(&b.file, b.line)));
    Loaded { suites, phrases, phrase_files: to_send, problems, warnings }
}

/// Reads no file: the bytes may have come from a client.
pub(super) fn parse(bytes: &[u8], format: Format, columns: &Columns, reading: &mut Reading) {
    if let Err(fault) = read(bytes, format, columns, reading) {
        reading.suite = Suite::at(&reading.suite.path);
        reading.faults.push(fault);
    }
}

fn read(bytes: &[u8], format: Format, columns: &Columns, reading: &mut Reading) -> Result<(), Fault> {
    let decode = |reading: &mut Reading| decode_or_warn(bytes, |warning| reading.warn(1, warning));
    let root = match format {
        Format::Yaml => yaml::parse(&decode(reading)?, &mut reading.faults)?,
        Format::Json => json::parse(&decode(reading)?)?,
        Format::Gherkin => {
            gherkin::read(&decode(reading)?, reading)?;
            reading.users.apply_tags(&mut reading.suite, &mut reading.faults);
            return Ok(());
        }
        Format::Markdown => return markdown::read(&decode(reading)?, columns, reading),
        Format::Delimited => return table::read_delimited(&decode(reading)?, columns, reading),
        Format::Workbook => return table::read_workbook(bytes, columns, reading),
        Format::Xml => return xml::read(&decode(reading)?, columns, reading),
        Format::OtherWorkbook => {
            reading.no_tests("this kind of workbook is not read: save it as .xlsx or .csv");
            return Ok(());
        }
    };
    schema::read(&root.ok_or_else(|| Fault::at(1, "the file is empty: it has no tests"))?, reading)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_upload_with_a_dot_in_front_is_set_aside_in_the_current_folder() {
        let files = [("a.json", r#"[{"files": ["./people.json"], "steps": ["Reload"]}]"#), ("people.json", "[1]")];
        let mut readings = files.map(|(name, text)| {
            let mut reading = Reading::new(Path::new(name), false);
            parse(text.as_bytes(), Format::Json, &Columns::default(), &mut reading);
            reading
        });
        assert_eq!(readings[1].faults.len(), 1);
        set_uploads_aside(&mut readings, &Phrases::default());
        assert_eq!(readings[1].faults, []);
    }
}
