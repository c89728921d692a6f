//! Reads an edited suite file, to show that it means what the original and its recordings meant.

use std::collections::BTreeMap;

use troupe_language::phrases::Phrasebook;
use troupe_protocol::{PhraseLayer, Phrases, StepSpec};

use super::plan::{Place, Replacement};
use crate::discover::Format;
use crate::load::parse;
use crate::model::Suite;
use crate::reading::Reading;
use crate::recordings::attach::pair;
use crate::recordings::case::{Case, step_lists};
use crate::recordings::entry::Entry;
use crate::table::Columns;

const CHANGES_OTHERS: &str =
    "writing its direct steps here would change how the file is read: define a phrase of this wording, or edit it";

/// The replacement of each step that has one.
pub(super) type Replaced<'a> = BTreeMap<Place, &'a Replacement>;

pub(super) struct Prover<'a> {
    format: Format,
    columns: &'a Columns,
    phrases: &'a Phrases,
    cases: &'a [Case<'a>],
    before: Reading,
}

impl<'a> Prover<'a> {
    /// None unless `bytes` have the steps of `cases`, which are those of `suite`.
    pub fn new(
        suite: &Suite,
        (bytes, format): (&[u8], Format),
        columns: &'a Columns,
        phrases: &'a Phrases,
        cases: &'a [Case<'a>],
    ) -> Option<Self> {
        let mut before = Reading::new(&suite.path, true);
        parse(bytes, format, columns, &mut before);
        let lists = |suite| step_lists(suite).map(|steps| steps.iter().map(as_typed).collect::<Vec<_>>());
        let is_same = lists(&before.suite).eq(lists(suite));
        is_same.then_some(Self { format, columns, phrases, cases, before })
    }

    /// The original, before ids are assigned.
    pub fn before(&self) -> &Suite {
        &self.before.suite
    }

    /// The suite in `bytes`, before ids are assigned, if it differs from the original by `replaced` and no more.
    pub fn prove(&self, bytes: &[u8], replaced: &Replaced<'_>) -> Result<Suite, String> {
        let mut after = Reading::new(&self.before.suite.path, true);
        parse(bytes, self.format, self.columns, &mut after);
        let is_alike = after.faults.is_empty()
            && after.suite.warnings.len() <= self.before.suite.warnings.len()
            && without_steps(&after.suite) == without_steps(&self.before.suite)
            && definitions(&after.phrases) == definitions(&self.before.phrases);
        if !is_alike {
            return Err(CHANGES_OTHERS.to_owned());
        }
        let mut book = Phrasebook::new(self.phrases);
        for (at, steps) in step_lists(&after.suite).enumerate() {
            self.prove_case(at, steps, replaced, &mut book)?;
        }
        Ok(after.suite)
    }

    /// A step that keeps its text, its kind and its recording keeps its reading, so only new ones are read.
    fn prove_case(
        &self,
        at: usize,
        steps: &[StepSpec],
        replaced: &Replaced<'_>,
        book: &mut Phrasebook,
    ) -> Result<(), String> {
        let case = &self.cases[at];
        let mut edited = steps.iter().zip(pair(steps, kept_entries(case, at, replaced)));
        for (place, old) in case.steps.iter().enumerate() {
            let Some(replacement) = replaced.get(&(at, place)) else {
                let is_same = |(new, entry): &(&_, _)| as_typed(new) == as_typed(old) && *entry == case.paired[place];
                edited.next().filter(is_same).ok_or(CHANGES_OTHERS)?;
                continue;
            };
            for (text, action) in &replacement.direct {
                let is_plain = |(new, entry): &(&StepSpec, Option<_>)| new.teardown == old.teardown && entry.is_none();
                let (new, _) = edited.next().filter(is_plain).ok_or(CHANGES_OTHERS)?;
                let reading = book.read(&self.before.suite.file, new).map_err(|error| error.message)?;
                if reading.direct != std::slice::from_ref(action) || reading.loose {
                    return Err(match &reading.phrase {
                        Some(phrase) => format!("`{text}` would be read as the phrase `{}`", phrase.wording),
                        None => format!("`{text}` would be read as something else here"),
                    });
                }
            }
        }
        edited.next().map_or(Ok(()), |_| Err(CHANGES_OTHERS.to_owned()))
    }
}

/// The entries of `case`, which is at `at`, that are not for a replaced step, each with its number.
pub(super) fn kept_entries<'a>(
    case: &'a Case<'_>,
    at: usize,
    replaced: &Replaced<'_>,
) -> impl Iterator<Item = (usize, &'a Entry)> + use<'a> {
    let written: Vec<usize> =
        replaced.range((at, 0)..(at + 1, 0)).filter_map(|((_, place), _)| case.paired[*place]).collect();
    case.entries.iter().enumerate().filter(move |(number, _)| !written.contains(number))
}

fn as_typed(step: &StepSpec) -> (&str, [bool; 3]) {
    (&step.text, [step.visual, step.expect, step.teardown])
}

/// Without lines too, which an edit moves.
fn without_steps(suite: &Suite) -> Suite {
    let mut bare = Suite { setup: Vec::new(), teardown: Vec::new(), warnings: Vec::new(), ..suite.clone() };
    bare.base_url_line = 0;
    for test in &mut bare.tests {
        (test.spec.line, test.spec.steps) = (0, Vec::new());
    }
    for given in bare.tests.iter_mut().map(|test| &mut test.given).chain([&mut bare.given]) {
        given.browser_line = None;
        given.files.iter_mut().for_each(|(_, line)| *line = 0);
    }
    bare
}

/// The texts of a suite's own phrases, pages and regions, which an alias may share with a test.
fn definitions(layer: &PhraseLayer) -> Vec<&String> {
    let steps = layer.phrases.iter().flat_map(|phrase| &phrase.meaning).map(|step| &step.text);
    steps.chain(layer.pages.iter().chain(&layer.regions).map(|named| &named.meaning)).collect()
}
