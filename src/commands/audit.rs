//! `troupe audit`: runs an audit's two batches, here and on the store's other workers, and reports.

use troupe::audit::{Audit, Findings};
use troupe::batch::{Follower, News, Plan, Purpose, explain_unserved};
use troupe::protocol::{BatchExtras, BatchOptions, BatchResults, BatchSpec, Role};
use troupe::report::{Exit, Progress, audit_exit_code, write_audit_json, write_audit_summary};
use troupe::store::Blob;
use troupe::{Agent, Secrets};

use super::Outcome;
use super::app::App;
use super::assemble::{OwnHost, agent, offers};
use super::local_batch::LocalBatch;
use super::output::{check_writable, stdout, wants_colour, write_to};
use super::signals::Signals;
use super::store_url::StoreUrl;
use super::suites::{Read, extras_for, read_batch};
use crate::cli::{AuditFlags, Fault, Selection};

const WARNING: &str = "An audit runs each test many times. Only the sabotaged write is held back: \
                       the test's other writes are sent to the site again each time.";

pub async fn audit(url: &StoreUrl, selection: &Selection, flags: &AuditFlags) -> Outcome {
    let (agent, workers) = (agent(&flags.agent)?, flags.workers());
    let extras = extras_for(&agent, &flags.steps, flags.skip_missing).with_isolation(flags.host.isolation.get());
    let Read { batch, extras, uploads, .. } = read_batch(selection, plan(flags, &agent, workers), extras)?;
    flags.json.iter().try_for_each(|path| check_writable(path))?;
    let host = url.host(&flags.host).await?;
    let (uploads, signals) = (uploads.into_blobs(&batch), Signals::catch()?);
    let mut runner = Runner { host: &host, agent, workers, uploads, signals, is_interrupted: false };

    let app = runner.signals.unless_stopped(App::start(&flags.app)).await.transpose()?;
    runner.is_interrupted = app.is_none();
    eprintln!("{WARNING}");
    let audit = Audit::new(batch, extras);
    let results = runner.run("baseline", audit.baseline()).await?;
    let variants = audit.variants(host.store.as_ref(), &results).await?;
    let results = runner.run("variants", variants.batch()).await?;
    let findings = variants.findings(host.store.as_ref(), &results).await?;

    let written = write_reports(&findings, flags, &url.as_flag());
    if runner.is_interrupted { Ok(Exit::Interrupted) } else { written.map(|()| audit_exit_code(&findings)) }
}

fn plan(flags: &AuditFlags, agent: &Agent, workers: usize) -> Plan {
    let usual = BatchOptions::default();
    Plan {
        purpose: if workers == 0 { Purpose::Submit } else { Purpose::Run(offers(agent, &flags.host)) },
        options: BatchOptions {
            timeout_ms: flags.timeout.map_or(usual.timeout_ms, |limit| limit.as_millis() as u64),
            priority: flags.priority.unwrap_or(usual.priority),
            max_steps: flags.steps.max_steps,
            ..usual
        },
        settings: flags.steps.over(Default::default()),
        secrets: Secrets::from_env(),
        ..Plan::default()
    }
}

fn write_reports(findings: &Findings, flags: &AuditFlags, store_flag: &str) -> Result<(), Fault> {
    let json = flags.json.iter().try_for_each(|path| write_to(path, |out| write_audit_json(findings, out)));
    if flags.json.as_deref() == Some(stdout()) {
        let _ = write_audit_summary(findings, store_flag, wants_colour(&std::io::stderr()), &mut std::io::stderr());
    } else {
        write_to(stdout(), |out| write_audit_summary(findings, store_flag, wants_colour(&std::io::stdout()), out))?;
    }
    json
}

/// Runs batches to their end, one after the other.
struct Runner<'a> {
    host: &'a OwnHost,
    agent: Agent,
    /// In this process.
    workers: usize,
    uploads: Vec<Blob>,
    signals: Signals,
    is_interrupted: bool,
}

impl Runner<'_> {
    /// After an interruption the results are those so far, and no later batch is begun.
    async fn run(&mut self, name: &str, (batch, extras): (&BatchSpec, &BatchExtras)) -> Result<BatchResults, Fault> {
        let host = self.host;
        let mut follower = Follower::new(host.store.clone(), batch.clone());
        if batch.units.is_empty() || self.is_interrupted {
            return Ok(follower.results());
        }
        let tests = batch.units.iter().filter(|unit| unit.role == Role::Test).count();
        eprintln!("{name}: {tests} to run, in batch {}", batch.id);
        let (progress, workers) = (Progress::new(tests), self.workers.min(batch.units.len()));
        let tell = |news| match news {
            News::AttemptEnded(test) => progress.attempt_ended_in_audit(&test),
            News::Unserved(needs) if workers == 0 => progress.note(&format!("warning: {}", explain_unserved(&needs))),
            _ => {}
        };
        let local = LocalBatch { host, agent: &self.agent, workers, uploads: &self.uploads, extras };
        let ended = local.run(&mut follower, tell, self.signals.next()).await;
        progress.finish();
        self.is_interrupted = ended?.is_some();
        Ok(follower.results())
    }
}
