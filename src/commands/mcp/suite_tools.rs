//! The tools for saved tests: `list`, `run`, `audit` and `failure`.

use std::path::{Path, PathBuf};

use regex::Regex;
use troupe::Agent;
use troupe::audit::Audit;
use troupe::batch::{Follower, Plan, Purpose, save_learned};
use troupe::protocol::{BatchExtras, BatchResults, BatchSpec, TestResult, Verdict};
use troupe::report::{Exit, audit_exit_code, exit_code, write_audit_summary, write_summary};
use troupe::store::Blob;
use troupe_worker::phrases::Phrasebook;

use super::calls::{Cancelled, Choice};
use super::confine::WorkingFolder;
use super::reply::Reply;
use super::wording::described;
use crate::cli::{Fault, McpFlags, Selection};
use crate::commands::assemble::{OwnHost, offers};
use crate::commands::candidates::save_candidates;
use crate::commands::list::as_text;
use crate::commands::local_batch::LocalBatch;
use crate::commands::places::Named;
use crate::commands::suites::{DEFAULT_FOLDER, Read, extras_for, paths_of, read_batch_telling, revise};

pub struct SuiteTools<'a> {
    host: &'a OwnHost,
    agent: &'a Agent,
    flags: &'a McpFlags,
    folder: &'a WorkingFolder,
    store_flag: String,
    /// Of the latest run, or of the latest audit's baseline.
    latest: Option<BatchResults>,
}

impl<'a> SuiteTools<'a> {
    pub fn new(
        host: &'a OwnHost,
        agent: &'a Agent,
        flags: &'a McpFlags,
        folder: &'a WorkingFolder,
        store_flag: String,
    ) -> Self {
        Self { host, agent, flags, folder, store_flag, latest: None }
    }

    pub fn list(&self, choice: Choice) -> Result<Reply, Fault> {
        let names_none = choice.paths.as_ref().is_none_or(Vec::is_empty) && self.flags.selection.paths.is_empty();
        let folder = Path::new(DEFAULT_FOLDER);
        if names_none && (!folder.exists() || folder.read_dir().is_ok_and(|mut entries| entries.next().is_none())) {
            return Ok(Reply::saying("There are no tests yet. Take steps with `step`, and `save` them."));
        }
        let (Read { batch, extras, .. }, mut text) = self.read(choice, Purpose::List)?;
        as_text(&batch.units, &mut Phrasebook::new(&extras.phrases), &mut text).map_err(Fault::broken)?;
        Ok(Reply::default().data(String::from_utf8_lossy(&text)))
    }

    /// None if it was cancelled.
    pub async fn run(&mut self, choice: Choice, cancelled: Cancelled<'_>) -> Result<Option<Reply>, Fault> {
        let (Read { mut batch, extras, uploads, .. }, mut text) = self.read(choice, self.to_run())?;
        revise(self.host.store.as_ref(), &mut batch, &self.flags.batch).await?;
        let uploads = uploads.into_blobs(&batch);
        let Some(mut results) = self.to_end((&batch, &extras), &uploads, cancelled).await? else { return Ok(None) };
        let pictures = save_candidates(&self.host.store, &mut results).await.err().map(|fault| fault.to_string());
        let recordings = save_learned(&batch, &results).into_iter().filter_map(Result::err);
        for cause in pictures.into_iter().chain(recordings.map(|error| error.to_string())) {
            text.extend(format!("warning: not saved: {cause}\n").bytes());
        }
        write_summary(&results, None, &self.store_flag, false, &mut text).map_err(Fault::broken)?;
        let (counted, has_passed) = (results.counted(), exit_code(&results, false) == Exit::Passed);
        let next = match has_passed {
            true => "`audit` shows whether they would notice a broken app.",
            false => "The run did not pass. `failure` shows a test's screenshot.",
        };
        self.latest = Some(results);
        let outcome = format!("Tests passed: {} of {}. {next}", counted.passed + counted.flaky, counted.total);
        Ok(Some(Reply::saying(outcome).data(String::from_utf8_lossy(&text)).error_if(!has_passed)))
    }

    /// None if it was cancelled.
    pub async fn audit(&mut self, choice: Choice, mut cancelled: Cancelled<'_>) -> Result<Option<Reply>, Fault> {
        let (Read { batch, extras, uploads, .. }, mut text) = self.read(choice, self.to_run())?;
        let (uploads, store) = (uploads.into_blobs(&batch), self.host.store.as_ref());
        let audit = Audit::new(batch, extras);
        let Some(baseline) = self.to_end(audit.baseline(), &uploads, cancelled.as_mut()).await? else {
            return Ok(None);
        };
        let variants = audit.variants(store, &baseline).await?;
        self.latest = Some(baseline);
        let Some(results) = self.to_end(variants.batch(), &uploads, cancelled).await? else { return Ok(None) };
        let findings = variants.findings(store, &results).await?;
        write_audit_summary(&findings, &self.store_flag, false, &mut text).map_err(Fault::broken)?;
        let exit = audit_exit_code(&findings);
        let outcome = match exit {
            Exit::Passed if findings.tests.iter().any(|test| !test.skipped && test.noticed == 0) => {
                "No sabotage went unnoticed, but a test has no action to sabotage, so the audit shows nothing of it."
            }
            Exit::Passed => "The tests noticed every sabotage.",
            Exit::Failed => {
                "A test passed although one of its actions was sabotaged. It lacks a check, or has an action that it does not need."
            }
            _ => "Not every test could be audited.",
        };
        Ok(Some(Reply::saying(outcome).data(String::from_utf8_lossy(&text)).error_if(exit != Exit::Passed)))
    }

    pub async fn failure(&self, wanted: Option<&str>) -> Result<Reply, Fault> {
        let Some(results) = &self.latest else { return Ok(Reply::refusal("Nothing has been run yet: call `run`.")) };
        let is_wanted = |test: &&TestResult| wanted.is_none_or(|it| it == test.id.as_str() || it == test.name);
        let went_wrong =
            |test: &&TestResult| matches!(test.verdict, Some(Verdict::Failed | Verdict::Error | Verdict::Flaky));
        // A setup that failed comes first, since its tests have no page of their own.
        let mut tests = results.hooks.iter().chain(&results.tests).filter(went_wrong).filter(is_wanted);
        let found = tests.find_map(|test| Some((test, test.culprit()?, test.culprit()?.failure.as_ref()?)));
        let Some((test, attempt, failure)) = found else {
            let which = if wanted.is_some() { "No test of that id or name" } else { "No test" };
            return Ok(Reply::refusal(format!("{which} failed in the latest run or audit that took place.")));
        };
        let picture = match &failure.screenshot_blob {
            Some(id) => self.host.store.blob(&attempt.thread_id, id).await?,
            None => None,
        };
        let about = if picture.is_some() { "The screenshot is of the page then." } else { "It left no screenshot." };
        let text = format!("test: {} [{}]\n{}", test.name, test.id, described(failure));
        Ok(Reply::saying(format!("Its verdict was `{}`. {about}", attempt.verdict)).data(text).picture(picture))
    }

    fn to_run(&self) -> Purpose {
        Purpose::Run(offers(self.agent, &self.flags.host))
    }

    /// With the warnings, as the start of a report.
    fn read(&self, Choice { paths, grep }: Choice, purpose: Purpose) -> Result<(Read, Vec<u8>), Fault> {
        let McpFlags { selection: usual, steps, batch, skip_missing, .. } = self.flags;
        let paths = paths.filter(|paths| !paths.is_empty()).unwrap_or_else(|| paths_of(usual));
        let paths: Vec<PathBuf> = paths.iter().map(|path| self.folder.readable(path)).collect::<Result<_, _>>()?;
        // Of `FILE:LINE`, it is the file that is read.
        for named in paths.iter().map(|path| Named::new(path)).filter(|named| named.line.is_some()) {
            self.folder.readable(&named.path)?;
        }
        let grep = grep.map(|grep| Regex::new(&grep)).transpose().map_err(Fault::bad_input)?;
        let selection = Selection { paths, grep: grep.or_else(|| usual.grep.clone()), ..usual.clone() };
        let (options, settings) = (batch.options(steps), steps.over(Default::default()));
        let plan = Plan { purpose, options, settings, secrets: self.host.secrets.clone(), ..Plan::default() };
        let (extras, mut warnings) = (extras_for(self.agent, steps, *skip_missing), Vec::new());
        let warn = |warning| warnings.extend(format!("warning: {warning}\n").bytes());
        let read = read_batch_telling(&selection, plan, extras, warn)?;
        self.folder.check_uploads(&read.batch)?;
        Ok((read, warnings))
    }

    async fn to_end(
        &self,
        (batch, extras): (&BatchSpec, &BatchExtras),
        uploads: &[Blob],
        cancelled: Cancelled<'_>,
    ) -> Result<Option<BatchResults>, Fault> {
        let mut follower = Follower::new(self.host.store.clone(), batch.clone());
        let workers = self.flags.workers.get().min(batch.units.len());
        let local = LocalBatch { host: self.host, agent: self.agent, workers, uploads, extras };
        let was_cancelled = workers > 0 && local.run(&mut follower, drop, cancelled).await?.is_some();
        Ok((!was_cancelled).then(|| follower.results()))
    }
}
