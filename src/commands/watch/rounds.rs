//! The loop: read the suites, run the tests that are new or changed, and wait.

use std::collections::HashSet;
use std::path::PathBuf;

use troupe::Agent;
use troupe::batch::{self, Follower, keep_tests};
use troupe::protocol::{BlobId, Look, Timestamp};
use troupe::report::{Exit, printable};

use super::changes::Changes;
use super::meaning::meanings;
use crate::cli::{Fault, RunFlags, SETTINGS_FILE, Selection};
use crate::commands::Outcome;
use crate::commands::app::App;
use crate::commands::assemble::{OwnHost, agent};
use crate::commands::places::Named;
use crate::commands::reports::Reports;
use crate::commands::run::{plan, work_on};
use crate::commands::signals::Signals;
use crate::commands::store_url::StoreUrl;
use crate::commands::suite_folders::phrase_files_above;
use crate::commands::suites::{Read, extras_for, paths_of, read_batch_seeking, revise};

pub async fn watch(url: &StoreUrl, selection: &Selection, mut flags: RunFlags) -> Outcome {
    // A channel does not want a message for each save.
    flags.reports.webhook = None;
    let (agent, reports) = (agent(&flags.agent)?, Reports::checked(&flags.reports, url)?);
    let (host, mut signals) = (url.host(&flags.host).await?, Signals::catch()?);
    let Some(_app) = signals.unless_stopped(App::start(&flags.app)).await.transpose()? else {
        return Ok(Exit::Interrupted);
    };
    let mut reader = Reader::new(selection, &flags, &agent, &host);
    let mut batch_flags = flags.batch.clone();
    loop {
        // Before the files are read, so that no change falls between the two.
        let watched = reader.paths();
        let changes = Changes::watch(&watched)?;
        let round = reader.read();
        let is_news = !matches!(round, Round::Nothing);
        if let Round::Run(mut read) = round {
            let revised = revise(host.store.as_ref(), &mut read.batch, &batch_flags).await;
            // An edited test runs whatever its last verdict was.
            batch_flags.last_failed = false;
            let exit = match revised {
                Ok(()) => run(*read, &host, &agent, &flags, &mut signals, &reports).await?,
                Err(fault) => fault.report(),
            };
            if exit == Exit::Interrupted {
                return Ok(exit);
            }
        }
        if is_news {
            eprintln!("\nWatching for changes. Ctrl-C ends it.");
        }
        // A file that the tests have only now named is not yet watched, and may have changed meanwhile.
        if reader.paths() == watched && signals.unless_stopped(changes.next()).await.is_none() {
            return Ok(Exit::Interrupted);
        }
    }
}

async fn run(
    Read { mut batch, extras, uploads, .. }: Read,
    host: &OwnHost,
    agent: &Agent,
    flags: &RunFlags,
    signals: &mut Signals,
    reports: &Reports<'_>,
) -> Outcome {
    batch.submitted_at = Timestamp::now();
    let submit = async {
        host.start_browser_for_batch(agent, &batch, &extras).await?;
        batch::submit_with(host.store.as_ref(), &batch, &uploads.into_blobs(&batch), &extras).await?;
        Ok::<_, Fault>(())
    };
    if signals.unless_stopped(submit).await.transpose()?.is_none() {
        return Ok(Exit::Interrupted);
    }
    let follower = Follower::new(host.store.clone(), batch);
    Ok(work_on(follower, host, agent.clone(), flags, signals, reports).await.unwrap_or_else(Fault::report))
}

enum Round {
    /// With only the tests that are new or changed.
    Run(Box<Read>),
    /// No test is to run, but something was said about the files.
    Told,
    Nothing,
}

/// Reads the suites again and again, and says nothing twice in a row: its own output may go to a watched folder.
struct Reader<'a> {
    selection: &'a Selection,
    flags: &'a RunFlags,
    agent: &'a Agent,
    host: &'a OwnHost,
    /// Of the latest reading that had no mistake.
    meanings: HashSet<BlobId>,
    /// The folders of baselines of that reading.
    baselines: Vec<PathBuf>,
    /// The files that the tests wanted at the latest reading, the missing ones too.
    sought: Vec<PathBuf>,
    warnings: Vec<String>,
    mistakes: Option<String>,
    settings: Option<Vec<u8>>,
}

impl<'a> Reader<'a> {
    fn new(selection: &'a Selection, flags: &'a RunFlags, agent: &'a Agent, host: &'a OwnHost) -> Self {
        let (meanings, baselines, sought, warnings, mistakes) = Default::default();
        let settings = std::fs::read(SETTINGS_FILE).ok();
        Self { selection, flags, agent, host, meanings, baselines, sought, warnings, mistakes, settings }
    }

    fn paths(&self) -> Vec<PathBuf> {
        let roots: Vec<PathBuf> = paths_of(self.selection).iter().map(|path| Named::new(path).path).collect();
        let here = std::env::current_dir().unwrap_or_default();
        let above = roots.iter().flat_map(|root| {
            phrase_files_above(root).filter(|file| file.is_relative() || file.starts_with(&here) || file.exists())
        });
        let named = [&roots, &self.selection.phrases, &self.baselines, &self.sought].into_iter().flatten().cloned();
        named.chain(above).chain([SETTINGS_FILE.into()]).collect()
    }

    fn read(&mut self) -> Round {
        let (flags, mut warnings) = (self.flags, Vec::new());
        let extras =
            extras_for(self.agent, &flags.steps, flags.skip_missing).with_isolation(flags.host.isolation.get());
        let plan = plan(flags, self.agent, self.host.secrets.clone());
        let read = read_batch_seeking(
            self.selection,
            plan,
            extras,
            |warning| warnings.push(warning.to_string()),
            &mut self.sought,
        );
        let mut has_told = self.warn(warnings);
        let mistakes = read.as_ref().err().map(Fault::to_string);
        let are_other_mistakes = std::mem::replace(&mut self.mistakes, mistakes.clone()) != mistakes;
        has_told |= are_other_mistakes;
        match read {
            Ok(mut read) => {
                self.keep_changed(&mut read);
                if !read.batch.units.is_empty() {
                    return Round::Run(Box::new(read));
                } else if are_other_mistakes {
                    eprintln!("The mistake is mended, and no test has changed.");
                }
            }
            Err(fault) if are_other_mistakes => drop(fault.report()),
            Err(_) => {}
        }
        if has_told { Round::Told } else { Round::Nothing }
    }

    /// Prints those that are new, and returns whether it printed anything.
    fn warn(&mut self, warnings: Vec<String>) -> bool {
        let mut new: Vec<String> = warnings.iter().filter(|text| !self.warnings.contains(text)).cloned().collect();
        let settings = std::fs::read(SETTINGS_FILE).ok();
        if settings != self.settings {
            new.push(format!("{SETTINGS_FILE} has changed, and is read only when the command starts"));
        }
        (self.warnings, self.settings) = (warnings, settings);
        for text in &new {
            eprintln!("warning: {}", printable(text));
        }
        !new.is_empty()
    }

    fn keep_changed(&mut self, Read { batch, extras, paths, .. }: &mut Read) {
        self.baselines = paths.iter().map(|suite| PathBuf::from(Look::folder_of(&suite.to_string_lossy()))).collect();
        let meanings = meanings(batch, &extras.phrases);
        keep_tests(batch, |position| !self.meanings.contains(&meanings[position]));
        self.meanings = meanings.into_iter().collect();
    }
}
