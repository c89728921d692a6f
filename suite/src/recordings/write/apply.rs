//! Choosing the edits that can be proved, and saving the suite file and its recordings.

use std::path::Path;
use std::{fs, io};

use troupe_protocol::{Phrases, StepSpec};

use super::plan::{Place, Refusal, Replacement, plan};
use super::proof::{Prover, Replaced, kept_entries};
use super::source::{Edit, Source};
use crate::discover::{Format, real};
use crate::encoding::read_bytes;
use crate::ids::after_edit;
use crate::model::Suite;
use crate::problem::{Problem, quoted};
use crate::recordings::case::{Case, OpenStep, cases, step_lists};
use crate::recordings::choice::Choice;
use crate::recordings::entry::Entry;
use crate::recordings::file::RecordingsFile;
use crate::recordings::replace::{lock_folder_of, replace_file};
use crate::table::Columns;

/// Lines are those of the file as it is now.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Written {
    /// One that several tests share comes once.
    pub steps: Vec<OpenStep>,
    /// The chosen steps that could not be written, and why.
    pub left: Vec<Problem>,
}

/// The edits that have been proved so far.
struct Progress<'a> {
    source: &'a Source,
    prover: &'a Prover<'a>,
    accepted: Vec<(&'a Replacement, &'a Edit)>,
    /// The file with all of them, and the suite that it holds.
    edited: Option<(Vec<u8>, Suite)>,
    refusals: Vec<Refusal>,
}

/// Replaces the chosen recorded steps in the file of `suite` by their direct steps, and removes their recordings.
/// `phrases` and `columns` are those that it was loaded with.
pub fn write_recordings(
    suite: &Suite,
    phrases: &Phrases,
    columns: &Columns,
    choice: &Choice,
) -> Result<Written, Problem> {
    let _lock = lock_folder_of(&suite.path);
    let mut file = RecordingsFile::read(&suite.path)?;
    let cases = cases(suite, phrases, &file);
    let chosen = choice.among(&cases, &suite.file)?;
    let in_file = |cause: String| Problem::new(&suite.file, None, cause);
    let format = Format::of(&suite.path).ok_or_else(|| in_file("is not a suite file".to_owned()))?;
    // A workbook is not text, and none of its steps can be written.
    let bytes = if format == Format::Workbook { Ok(Vec::new()) } else { read_bytes(&suite.path) };
    let source = bytes.and_then(Source::new).map_err(|fault| fault.into_problem(&suite.file))?;
    let (replacements, refusals) = plan(&source, format, &cases, &chosen);
    if replacements.is_empty() {
        return Ok(report(&cases, suite, &[], refusals));
    }
    let prover = Prover::new(suite, (&source.bytes, format), columns, phrases, &cases);
    let prover = prover.ok_or_else(|| in_file("has changed since it was read: try again".to_owned()))?;
    let mut progress = Progress { source: &source, prover: &prover, accepted: Vec::new(), edited: None, refusals };
    progress.settle(&replacements);
    let written: Vec<&Replacement> = progress.accepted.iter().map(|(replacement, _)| *replacement).collect();
    let Some((bytes, after)) = progress.edited else { return Ok(report(&cases, suite, &[], progress.refusals)) };
    // The suite first: a recording with no step is passed over, and a step with no recording needs a model.
    save_suite(&suite.path, &bytes).map_err(|error| in_file(format!("cannot be written: {error}")))?;
    file.replace(remaining_entries(&cases, &by_place(written.iter().copied()), prover.before(), &after));
    file.save_or_remove()?;
    Ok(report(&cases, &after, &written, progress.refusals))
}

impl<'a> Progress<'a> {
    /// Each proof reads the whole file, so all are tried at once, and then by halves.
    fn settle(&mut self, replacements: &'a [Replacement]) {
        if let [only] = replacements {
            let causes: Option<Vec<String>> =
                only.edits.iter().map(|edit| self.add(vec![(only, edit)]).err()).collect();
            let first_cause = causes.and_then(|causes| causes.into_iter().next());
            self.refusals.extend(first_cause.map(|cause| Refusal { place: only.places[0], cause }));
        } else if self.add(replacements.iter().map(|one| (one, &one.edits[0])).collect()).is_err() {
            let (first, second) = replacements.split_at(replacements.len() / 2);
            self.settle(first);
            self.settle(second);
        }
    }

    /// Accepts `more` if they can be proved along with those before.
    fn add(&mut self, more: Vec<(&'a Replacement, &'a Edit)>) -> Result<(), String> {
        let all = || self.accepted.iter().chain(&more);
        let bytes = self.source.edited(all().flat_map(|(_, edit)| *edit))?;
        let suite = self.prover.prove(&bytes, &by_place(all().map(|(replacement, _)| *replacement)))?;
        self.accepted.extend(more);
        self.edited = Some((bytes, suite));
        Ok(())
    }
}

fn by_place<'a>(replacements: impl Iterator<Item = &'a Replacement>) -> Replaced<'a> {
    replacements.flat_map(|one| one.places.iter().map(move |place| (*place, one))).collect()
}

/// Through a link, the file that it leads to is edited.
fn save_suite(path: &Path, bytes: &[u8]) -> io::Result<()> {
    if fs::metadata(path)?.permissions().readonly() {
        return Err(io::Error::other("it is read-only"));
    }
    replace_file(&real(path), bytes, path)
}

/// The entries of each case that loses some, or whose id changes with its steps.
fn remaining_entries(
    cases: &[Case<'_>],
    replaced: &Replaced<'_>,
    before: &Suite,
    after: &Suite,
) -> Vec<(String, Vec<Entry>)> {
    let key_of = |at: usize| cases[at].keys.first().map_or("", String::as_str);
    let of_tests: Vec<&str> = (1..cases.len() - 1).map(key_of).collect();
    let mut new_keys = after_edit(&of_tests, before, after);
    new_keys.insert(0, key_of(0).to_owned());
    new_keys.push(key_of(cases.len() - 1).to_owned());
    let (mut removed, mut added) = (Vec::new(), Vec::new());
    for (at, (case, new_key)) in cases.iter().zip(new_keys).enumerate() {
        let kept: Vec<Entry> = kept_entries(case, at, replaced).map(|(_, entry)| entry.clone()).collect();
        let is_renamed = new_key != key_of(at);
        removed.extend(is_renamed.then(|| (key_of(at).to_owned(), Vec::new())));
        added.extend((is_renamed || kept.len() < case.entries.len()).then_some((new_key, kept)));
    }
    // One test may take the id that another gives up.
    [removed, added].concat()
}

/// `now` is the suite with the `written` steps in it.
fn report(cases: &[Case<'_>], now: &Suite, written: &[&Replacement], refusals: Vec<Refusal>) -> Written {
    let (lists, replaced): (Vec<&[StepSpec]>, _) = (step_lists(now).collect(), by_place(written.iter().copied()));
    let line_now = |(at, place): Place| {
        let added: usize = replaced.range((at, 0)..(at, place)).map(|(_, earlier)| earlier.direct.len() - 1).sum();
        lists[at][place + added].line
    };
    let step = |(at, place): Place| OpenStep { line: line_now((at, place)), ..cases[at].open_step(place) };
    let mut left: Vec<(Problem, String)> = Vec::new();
    for Refusal { place, cause } in refusals {
        let OpenStep { line, text, .. } = step(place);
        // Each row of an outline's examples is refused for the same cause.
        if !left.iter().any(|(earlier, its_cause)| earlier.line == line && *its_cause == cause) {
            let message = format!("{} was left as it is: {cause}", quoted(&text));
            left.push((Problem::new(&now.file, line, message), cause));
        }
    }
    left.sort();
    let steps = written.iter().map(|replacement| step(replacement.places[0])).collect();
    Written { steps, left: left.into_iter().map(|(problem, _)| problem).collect() }
}
