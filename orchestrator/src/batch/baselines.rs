//! Finding the baselines that travel with a test: those of each picture that it names, for every browser and system.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use troupe_protocol::{BrowserAction, Check, Look, Unit};
use troupe_worker::Secrets;
use troupe_worker::phrases::Phrasebook;
use troupe_worker::template::fill_all;

use super::uploads::Uploads;
use crate::suite::Problem;

/// That of a step which compares a picture.
pub(super) fn look_of(action: &BrowserAction) -> Option<&Look> {
    let BrowserAction::Verify(check) = action else { return None };
    if let Check::Looks { look } = check.bare() { Some(look) } else { None }
}

/// Adds them to the files of `unit`, whose suite is at `suite`. A picture that has none fails when its step runs.
pub(super) fn attach_baselines(
    uploads: &mut Uploads,
    unit: &mut Unit,
    book: &mut Phrasebook,
    suite: &Path,
    secrets: &Secrets,
) -> Vec<Problem> {
    let mut named = Vec::new();
    for (step, reading) in
        unit.test.steps.iter().filter_map(|step| Some((step, book.read(&unit.test.file, step).ok()?)))
    {
        // The step's own problem says what is wrong with the others.
        let looks = reading.direct.iter().filter_map(look_of).filter(|look| look.problem().is_none());
        named.extend(looks.map(|look| (look.name.clone(), step.line)));
    }
    if named.is_empty() {
        return Vec::new();
    }
    let folder = PathBuf::from(Look::folder_of(&suite.to_string_lossy()));
    let (files, mut seen, mut problems) = (uploads.names_in(&folder), BTreeSet::new(), Vec::new());
    for (written, line) in named.into_iter().filter(|(written, _)| seen.insert(written.clone())) {
        let causes = match settled_name(&written, unit) {
            Err(cause) => vec![cause],
            Ok(name) => {
                let own = files.iter().filter(|file| Look::name_in(file) == Some(&name));
                let attach = |file: &String| {
                    let (path, among_files) = (folder.join(file), format!("{}{file}", Look::AMONG_FILES));
                    let error = uploads.attach_png(unit, among_files, &path, secrets).err()?;
                    Some(format!("the baseline {} {error}", path.display()))
                };
                own.filter_map(attach).collect()
            }
        };
        problems.extend(causes.into_iter().map(|cause| Problem::new(&unit.test.file, line, cause)));
    }
    problems
}

/// With its variables filled in.
fn settled_name(written: &str, unit: &Unit) -> Result<String, String> {
    let name = fill_all(written, &unit.settings.vars, &Secrets::default()).map_err(|_| {
        format!("the name of the picture \"{written}\" must be known before the test runs: it may use only its vars")
    })?;
    Look::name_problem(&name).map_or(Ok(name), Err)
}
