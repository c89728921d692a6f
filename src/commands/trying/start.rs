//! The ways to the prompt: a blank page, a test that has run up to a line, and a run's first failure.

use std::path::{Path, PathBuf};

use troupe::authoring::{Draft, DraftError, DraftOptions, Handover, Rehearsal, check_savable, cut_at_line, free_name};
use troupe::batch::{self, Plan, Prepared, Purpose, Uploads};
use troupe::protocol::{BatchExtras, BatchSpec, RecordingMode, StepSpec};
use troupe::report::Exit;
use troupe::suite::{Loaded, attach_recordings, load_with_phrases};
use troupe::{Agent, Host, Secrets};

use super::display::shown_host;
use super::saving::Saving;
use super::session::{Session, graver};
use super::show::Screen;
use crate::cli::{Fault, StepFlags, TryFlags};
use crate::commands::Outcome;
use crate::commands::app::App;
use crate::commands::assemble::{agent, offers};
use crate::commands::output::check_writable;
use crate::commands::places::Named;
use crate::commands::signals::Signals;
use crate::commands::store_url::StoreUrl;

/// A batch of one test that has been cut at a line, with its suite's setup and teardown.
struct CutTest {
    batch: BatchSpec,
    extras: BatchExtras,
    uploads: Uploads,
    /// The steps from that line on.
    rest: Vec<StepSpec>,
}

impl From<DraftError> for Fault {
    fn from(error: DraftError) -> Self {
        match error {
            DraftError::Conversation(error) => error.into(),
            other => Self::bad_input(other),
        }
    }
}

pub async fn try_steps(flags: TryFlags) -> Outcome {
    let agent = agent(&flags.agent)?;
    if let Some(path) = &flags.save {
        let name = flags.name.clone().unwrap_or_else(|| free_name(path, "Test"));
        check_savable(path, &name).map_err(Fault::bad_input)?;
        check_writable(path)?;
    }
    let cut = flags.place.as_deref().map(|place| cut_test(place, &flags, &agent)).transpose()?;
    // Its threads are no runs of any test, and must not be taken by a worker.
    let folder = tempfile::tempdir().map_err(Fault::broken)?;
    let store = StoreUrl { url: Some(format!("sqlite:{}/try.db", folder.path().display())), blobs: None };
    let mut signals = Signals::catch()?;
    let get_ready = async {
        let (app, host) = (App::start(&flags.app).await?, shown_host(&store, &flags.host, flags.headless).await?);
        host.start_browser_for(&agent).await?;
        Ok::<_, Fault>((app, host))
    };
    let Some((_app, host)) = signals.unless_stopped(get_ready).await.transpose()? else { return Ok(Exit::Interrupted) };
    let (screen, saving) = (Screen::new(false, &host.secrets), Saving::new(flags.save.clone(), flags.name.clone()));
    let Some(CutTest { batch, extras, uploads, rest }) = cut else {
        let mut options = DraftOptions::default();
        (options.suite, options.phrases) = (flags.save.clone(), flags.phrases.clone());
        options.conversation.settings = flags.steps.over(Default::default());
        options.omits_base_url = flags.steps.is_base_url_a_setting;
        options.conversation.strict = flags.steps.strict;
        options.conversation.navigation_timeout = flags.steps.navigation_timeout;
        options.conversation.trace = flags.steps.trace;
        let draft = Draft::open(&host, agent, options).await?;
        return Session::new(draft, screen, saving).run(&mut signals).await;
    };
    batch::submit_with(host.store.as_ref(), &batch, &uploads.into_blobs(&batch), &extras).await?;
    let mut rehearsal = rehearsal(&host, agent, batch, extras, &flags.phrases, &flags.steps);
    let Some(handover) = signals.unless_stopped(rehearsal.until_end_of_test()).await.transpose()? else {
        return Ok(Exit::Interrupted);
    };
    let handover = handover.ok_or_else(|| Fault::bad_input("this test is skipped: `troupe list` says why"))?;
    let exit = take_over(handover, rest.first(), screen.clone(), saving, &mut signals).await;
    let failures = signals.unless_stopped(rehearsal.finish()).await.transpose()?.unwrap_or_default();
    failures.iter().for_each(|(file, failure)| screen.failure(file, failure));
    exit.map(|exit| if failures.is_empty() { exit } else { graver(exit, Exit::Failed) })
}

pub fn rehearsal(
    host: &Host,
    agent: Agent,
    batch: BatchSpec,
    extras: BatchExtras,
    phrase_files: &[PathBuf],
    steps: &StepFlags,
) -> Rehearsal {
    let shared_vars = steps.vars.iter().map(|(name, _)| name.clone()).collect();
    Rehearsal::new(host, agent, batch, (extras.phrases, phrase_files.to_vec()), shared_vars)
        .omitting_base_url(steps.is_base_url_a_setting)
}

/// Runs tests until one fails, and gives its page to the prompt. Returns whether it was interrupted.
pub async fn debug(
    mut rehearsal: Rehearsal,
    host: &Host,
    on_stderr: bool,
    signals: &mut Signals,
) -> Result<bool, Fault> {
    eprintln!("running one test at a time, until one fails");
    let Some(failed) = signals.unless_stopped(rehearsal.until_failure()).await.transpose()? else { return Ok(true) };
    let Some(handover) = failed else { return Ok(false) };
    let exit = take_over(handover, None, Screen::new(on_stderr, &host.secrets), Saving::new(None, None), signals).await;
    // The run has its reports to write, whatever came of the prompt.
    Ok(exit.unwrap_or_else(Fault::report) == Exit::Interrupted)
}

async fn take_over(
    Handover { draft, name, file, failure, .. }: Handover,
    next: Option<&StepSpec>,
    screen: Screen,
    saving: Saving,
    signals: &mut Signals,
) -> Outcome {
    screen.handover(&name, &file, failure.as_ref(), next);
    let mut session = Session::new(draft, screen, saving.beside(file.into(), &name));
    if failure.is_some() {
        session.count_failure();
    }
    session.run(signals).await
}

fn cut_test(place: &str, flags: &TryFlags, agent: &Agent) -> Result<CutTest, Fault> {
    if place.contains("://") {
        return Err(Fault::bad_input("give the site's address as --base-url URL"));
    }
    let Named { path, line, .. } = Named::new(Path::new(place));
    Fault::if_any(path.is_dir().then(|| format!("{place} is a folder: give a file and a line, as in FILE:12")))?;
    let (secrets, columns) = (Secrets::from_env(), flags.columns.clone().unwrap_or_default());
    let Loaded { mut suites, phrases, problems, .. } =
        load_with_phrases(std::slice::from_ref(&path), &columns, &flags.phrases);
    Fault::if_any_in_files(&problems, &secrets)?;
    let mut suite = suites.pop().ok_or_else(|| Fault::bad_input(format!("{} has no tests", path.display())))?;
    let settings = flags.steps.over(Default::default());
    if settings.recordings != RecordingMode::Off {
        attach_recordings(&mut suite).map_err(Fault::bad_input)?;
    }
    let rest = cut_at_line(&mut suite, line).map_err(Fault::bad_input)?;
    let plan = Plan { purpose: Purpose::Run(offers(agent, &flags.host)), settings, secrets, ..Plan::default() };
    let (mut uploads, mut extras) = (Uploads::on_disk(), flags.steps.extras());
    extras.phrases = phrases;
    let Prepared { mut batch, problems, .. } = plan.prepare_with(vec![suite], &mut uploads, &mut extras);
    Fault::if_any_in_files(&problems, &plan.secrets)?;
    Rehearsal::allow_one_attempt(&mut batch);
    Ok(CutTest { batch, extras, uploads, rest })
}
