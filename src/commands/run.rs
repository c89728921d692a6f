//! `troupe run`: submit, worker and wait in one process.

use std::collections::BTreeSet;

use troupe::batch::{self, Activity, Follower, Plan, Purpose, stored_extras};
use troupe::protocol::{BatchId, Timestamp};
use troupe::report::Exit;
use troupe::{Agent, Secrets, Supervisor, SupervisorOptions};
use troupe_worker::MissingSecret;
use troupe_worker::needs::needed_secret;

use super::Outcome;
use super::app::App;
use super::assemble::{OwnHost, agent, offers};
use super::backend::{Backend, find_batch};
use super::reports::Reports;
use super::signals::Signals;
use super::store_url::StoreUrl;
use super::suites::{Read, extras_for, read_batch, revise};
use super::wait::watch;
use crate::cli::{Fault, RunFlags, Selection};

pub fn plan(flags: &RunFlags, agent: &Agent, secrets: Secrets) -> Plan {
    let (options, settings) = (flags.batch.options(&flags.steps), flags.steps.over(Default::default()));
    Plan { purpose: Purpose::Run(offers(agent, &flags.host)), options, settings, secrets, ..Plan::default() }
}

pub async fn run(url: &StoreUrl, selection: &Selection, flags: &RunFlags, secrets: Secrets) -> Outcome {
    let agent = agent(&flags.agent)?;
    let extras = extras_for(&agent, &flags.steps, flags.skip_missing).with_isolation(flags.host.isolation.get());
    let Read { mut batch, extras, uploads, .. } = read_batch(selection, plan(flags, &agent, secrets.clone()), extras)?;
    let reports = Reports::checked(&flags.reports, url)?;
    let mut host = super::trying::host_for_run(url, flags).await?;
    host.0.secrets = secrets;
    revise(host.store.as_ref(), &mut batch, &flags.batch).await?;
    if flags.debugging.debug {
        troupe::authoring::Rehearsal::allow_one_attempt(&mut batch);
    }
    let mut signals = Signals::catch()?;
    let prepare = async {
        let app = App::start(&flags.app).await?;
        // The app's start does not use up the time limit.
        batch.submitted_at = Timestamp::now();
        host.start_browser_for_batch(&agent, &batch, &extras).await?;
        batch::submit_with(host.store.as_ref(), &batch, &uploads.into_blobs(&batch), &extras).await?;
        Ok::<_, Fault>(app)
    };
    let mut prepared = signals.unless_stopped(prepare).await.transpose()?;
    if flags.debugging.debug && prepared.is_some() {
        let rehearsal =
            super::trying::rehearsal(&host, agent.clone(), batch.clone(), extras, &selection.phrases, &flags.steps);
        let was_interrupted = super::trying::debug(rehearsal, &host, reports.takes_stdout(), &mut signals).await?;
        prepared.take_if(|_| was_interrupted);
    }
    match prepared {
        Some(_app) => {
            work_on(Follower::new(host.store.clone(), batch), &host, agent, flags, &mut signals, &reports).await
        }
        None => reports.write(&Follower::new(host.store.clone(), batch), None, true).await.map(|_| Exit::Interrupted),
    }
}

pub async fn resume(url: &StoreUrl, id: &BatchId, flags: &RunFlags) -> Outcome {
    Fault::if_any(flags.debugging.debug.then_some("--debug does not work with --resume"))?;
    let (agent, reports) = (agent(&flags.agent)?, Reports::checked(&flags.reports, url)?);
    let host = url.host(&flags.host).await?;
    let batch = find_batch(host.store.as_ref(), id).await?;
    let mut so_far = Follower::new(host.store.clone(), batch.clone());
    so_far.catch_up(drop).await?;
    let extras = stored_extras(host.store.as_ref(), id).await?;
    Fault::if_any(plan(flags, &agent, host.secrets.clone()).problems_with(&extras, &batch.units, so_far.unfinished()))?;
    let mut _app = None;
    if so_far.unfinished().next().is_some() {
        _app = App::start(&flags.app).await?;
        host.start_browser_for_batch(&agent, &batch, &extras).await?;
        for thread in Activity::read(host.store.as_ref(), id).await?.paused {
            host.store.unpause(&thread).await?;
        }
    }
    work_on(Follower::new(host.store.clone(), batch), &host, agent, flags, &mut Signals::catch()?, &reports).await
}

/// The queues know of secrets that no step names, such as those of a setup or in a file to upload. Tests that need
/// one that is not set here would wait for ever.
async fn check_queued_secrets(host: &OwnHost, batch: &BatchId) -> Result<(), Fault> {
    // An outage is left to the supervisor, which waits it out.
    let queues = host.store.queues().await.unwrap_or_default();
    let needs = queues.iter().filter(|queue| queue.batch == *batch).flat_map(|queue| &queue.needs);
    let missing: BTreeSet<&str> =
        needs.filter_map(|need| needed_secret(need)).filter(|name| !host.secrets.contains(name)).collect();
    Fault::if_any(missing.into_iter().map(|name| MissingSecret { name: name.to_owned() }))
}

pub async fn work_on(
    follower: Follower,
    host: &OwnHost,
    agent: Agent,
    flags: &RunFlags,
    signals: &mut Signals,
    reports: &Reports<'_>,
) -> Outcome {
    let batch = follower.batch();
    check_queued_secrets(host, &batch.id).await?;
    let workers = flags.workers.get().min(batch.units.len());
    eprintln!("batch {}, on {workers} worker{}", batch.id, if workers == 1 { "" } else { "s" });
    let mut options = SupervisorOptions::new(workers, Some(batch.id.clone()));
    options.starts_browser = host.browsers.has_started();
    let supervisor = Supervisor::start(host.0.clone(), agent, options);
    watch(&Backend::of(host), follower, Some(supervisor), signals, reports).await
}
