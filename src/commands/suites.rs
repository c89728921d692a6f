//! From the paths on a command line to a batch, or to everything that is wrong with them.

use std::path::PathBuf;

use troupe::batch::{Plan, Prepared, Uploads, keep_last_failed, repeat_each};
use troupe::protocol::{BatchExtras, BatchSpec, RecordingMode};
use troupe::store::Store;
use troupe::suite::{Filter, Loaded, PhraseFile, Problem, attach_recordings, load_with_phrases};
use troupe::{Agent, Secrets};

use super::places::{Named, keep_tests_at, lines_of};
use crate::cli::{BatchFlags, Fault, Selection, StepFlags};

pub const DEFAULT_FOLDER: &str = "tests";

/// A batch, and what it was made from.
pub struct Read {
    pub batch: BatchSpec,
    pub extras: BatchExtras,
    pub uploads: Uploads,
    pub phrase_files: Vec<PhraseFile>,
    /// The files that have tests.
    pub paths: Vec<PathBuf>,
}

/// Prints the warnings. The phrases are added to `extras`.
pub fn read_batch(selection: &Selection, plan: Plan, extras: BatchExtras) -> Result<Read, Fault> {
    read_batch_telling(selection, plan, extras, |warning| eprintln!("warning: {warning}"))
}

pub fn paths_of(selection: &Selection) -> Vec<PathBuf> {
    if selection.paths.is_empty() { vec![DEFAULT_FOLDER.into()] } else { selection.paths.clone() }
}

/// As [`read_batch`], with each warning given to `warn`.
pub fn read_batch_telling(
    selection: &Selection,
    plan: Plan,
    extras: BatchExtras,
    warn: impl FnMut(Problem),
) -> Result<Read, Fault> {
    read_batch_seeking(selection, plan, extras, warn, &mut Vec::new())
}

/// As [`read_batch_telling`]. Whatever comes of it, `sought` gets the paths of the files that the tests want.
pub fn read_batch_seeking(
    selection: &Selection,
    mut plan: Plan,
    mut extras: BatchExtras,
    mut warn: impl FnMut(Problem),
    sought: &mut Vec<PathBuf>,
) -> Result<Read, Fault> {
    let named: Vec<Named> = paths_of(selection).iter().map(|path| Named::new(path)).collect();
    let paths: Vec<PathBuf> = named.iter().map(|one| one.path.clone()).collect();
    let Loaded { mut suites, phrases, phrase_files, mut problems, warnings: about_phrases, .. } =
        load_with_phrases(&paths, &selection.columns.clone().unwrap_or_default(), &selection.phrases);
    extras.phrases = phrases;
    let mut paths = Vec::new();
    for suite in suites.iter_mut().filter(|suite| !suite.tests.is_empty()) {
        paths.push(suite.path.clone());
        if plan.settings.recordings != RecordingMode::Off {
            problems.extend(attach_recordings(suite).err());
        }
        let lines = lines_of(suite, &named);
        problems.extend(keep_tests_at(suite, &lines).err());
    }
    let written: usize = suites.iter().map(|suite| suite.tests.len()).sum();
    plan.filter = Filter { tags: selection.tags.clone(), grep: selection.grep.clone() };
    let mut uploads = Uploads::on_disk();
    let Prepared { batch, problems: unfit, warnings } = plan.prepare_with(suites, &mut uploads, &mut extras);
    *sought = uploads.sought().cloned().collect();
    for warning in about_phrases.into_iter().chain(warnings) {
        let message = plan.secrets.scrub_authored(&warning.message);
        warn(Problem { message, ..warning });
    }
    problems.extend(unfit);
    problems.sort_by(|a, b| (&a.file, a.line).cmp(&(&b.file, b.line)));
    Fault::if_any_in_files(&problems, &Secrets::from_env())?;
    match written {
        0 => Err(Fault::bad_input("there are no tests")),
        _ if batch.units.is_empty() => {
            Err(Fault::bad_input(format!("no test matches --tags and --grep, of the {written} that there are")))
        }
        _ => Ok(Read { batch, extras, uploads, phrase_files, paths }),
    }
}

/// For a batch that `agent` runs.
pub fn extras_for(agent: &Agent, steps: &StepFlags, skip_missing: bool) -> BatchExtras {
    let mut extras = steps.extras();
    extras.skips_missing = skip_missing && !agent.has_model();
    extras
}

/// Applies the flags that choose and repeat tests after the suites have been read.
pub async fn revise(store: &dyn Store, batch: &mut BatchSpec, flags: &BatchFlags) -> Result<(), Fault> {
    if flags.last_failed {
        keep_last_failed(store, batch).await?;
    }
    flags.repeat_each.into_iter().for_each(|times| repeat_each(batch, times.into()));
    Fault::if_any(batch.units.is_empty().then_some("no test failed when it last ran on this store"))
}
