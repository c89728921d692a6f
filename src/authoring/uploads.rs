//! Bringing the files that a step uploads, and the baselines that it compares with, into the draft's workspace.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use troupe_protocol::{BatchExtras, BrowserAction, Check, Look, Phrases, Reading, RunSettings, StepSpec};

use super::kept::written_out;
use crate::batch::{Plan, Purpose, Uploads};
use crate::suite::{Loaded, load_surroundings};
use crate::{Secrets, Workspace};

/// Finds them as a run of the suite at `suite` would, and holds them to the same limits. Returns why it cannot.
pub(super) async fn bring_files(
    step: &StepSpec,
    (suite, phrases): (&Path, &Phrases),
    settings: RunSettings,
    secrets: &Secrets,
    workspace: &Workspace,
) -> Result<(), String> {
    let Loaded { mut suites, .. } = load_surroundings(suite, &[]);
    for suite in &mut suites {
        (suite.setup, suite.teardown) = Default::default();
        suite.tests.iter_mut().for_each(|test| test.spec.steps = vec![step.clone()]);
    }
    let (mut uploads, mut extras) = (Uploads::on_disk(), BatchExtras::default());
    extras.phrases = phrases.clone();
    let plan = Plan { purpose: Purpose::Submit, settings, secrets: secrets.clone(), ..Plan::default() };
    let prepared = plan.prepare_with(suites, &mut uploads, &mut extras);
    if let Some(problem) = prepared.problems.into_iter().next() {
        return Err(problem.message);
    }
    let blobs = uploads.into_blobs(&prepared.batch);
    for (path, id) in prepared.batch.units.iter().flat_map(|unit| &unit.files) {
        let Some(blob) = blobs.iter().find(|blob| blob.id == *id) else { continue };
        let bytes = secrets.reveal_file(&blob.bytes).map_err(|error| format!("the file \"{path}\" {error}"))?;
        workspace.write(path, &bytes).await.map_err(|error| error.to_string())?;
    }
    Ok(())
}

/// An upload or a baseline of `actions` that the suite `from` has and the suite `to` lacks: where it is, and would be.
pub(super) fn file_left_behind(
    actions: Vec<BrowserAction>,
    [from, to]: [&Path; 2],
    vars: &BTreeMap<String, String>,
) -> Option<(PathBuf, PathBuf)> {
    let folder = |suite: &Path| PathBuf::from(Look::folder_of(&suite.to_string_lossy()));
    let baseline = |suite: &Path, name: &str| {
        let mut files = folder(suite).read_dir().ok()?.flatten().map(|entry| entry.file_name());
        files.find(|file| file.to_str().and_then(Look::name_in) == Some(name))
    };
    let of_look = |action: &BrowserAction| {
        let BrowserAction::Verify(Check::Looks { look }) = action.unqualified() else { return None };
        let name = written_out(&look.name, vars);
        let file = baseline(from, &name).filter(|_| baseline(to, &name).is_none())?;
        Some((folder(from).join(&file), folder(to).join(&file)))
    };
    let reading = Reading::new(actions, None);
    let uploads = reading.uploads().map(|name| written_out(name, vars));
    let mut uploads = uploads.map(|name| (from.with_file_name(&name), to.with_file_name(&name)));
    uploads.find(|(here, there)| here.is_file() && !there.is_file()).or_else(|| reading.direct.iter().find_map(of_look))
}
