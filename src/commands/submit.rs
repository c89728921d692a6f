//! `troupe submit`.

use std::collections::HashMap;
use std::path::PathBuf;

use troupe::Secrets;
use troupe::api::{Options, Remote, StepOptions, Time};
use troupe::batch::{self, Plan, Purpose, Uploads};
use troupe::protocol::{BatchExtras, BatchId, RecordingMode, Role};
use troupe::report::Exit;
use troupe::suite::{PhraseFile, SuiteFile};

use super::Outcome;
use super::backend::{Address, Backend};
use super::output::print_line;
use super::places::Named;
use super::signals::Signals;
use super::suites::{Read, read_batch, revise};
use super::wait::watch;
use crate::cli::{BatchFlags, Fault, IsolationFlag, ReportFlags, Selection, StepFlags};

/// With `wait`, it goes on to wait for the batch and write those reports.
pub async fn submit(
    address: &Address<'_>,
    selection: &Selection,
    flags: &BatchFlags,
    isolation: IsolationFlag,
    steps: &StepFlags,
    wait: Option<&ReportFlags>,
) -> Outcome {
    let (options, settings) = (flags.options(steps), steps.over(Default::default()));
    // Also for a server, so that problems are told in the same words and by the files' own paths.
    let Read { mut batch, mut extras, uploads, phrase_files, paths } = read_batch(
        selection,
        Plan { purpose: Purpose::Submit, options, settings, secrets: Secrets::from_env(), ..Plan::default() },
        steps.extras().with_isolation(isolation.get()),
    )?;
    let reports = wait.map(|flags| address.reports(flags)).transpose()?;
    let backend = address.open().await?;
    let (id, paths) = match &backend {
        Backend::Store(host) => {
            revise(host.store.as_ref(), &mut batch, flags).await?;
            batch::submit_with(host.store.as_ref(), &batch, &uploads.into_blobs(&batch), &extras).await?;
            (batch.id.clone(), None)
        }
        Backend::Server(remote) => {
            let secrets = Secrets::from_env();
            extras.vars =
                steps.vars.iter().map(|(name, value)| (name.clone(), secrets.scrub_authored(value))).collect();
            let mut options = as_options(selection, flags, steps);
            // A server gets whole files, so the tests that lines chose are named by their ids.
            if selection.paths.iter().any(|path| Named::new(path).line.is_some()) {
                let tests = batch.units.iter().filter(|unit| unit.role == Role::Test);
                let ids: Vec<String> = tests.map(|unit| regex::escape(unit.test.id.as_str())).collect();
                options.grep = Some(format!("^(?:{})$", ids.join("|")));
            }
            let (id, paths) = send(remote, &paths, phrase_files, &uploads, options, &extras).await?;
            (id, Some(paths))
        }
    };
    match &reports {
        Some(reports) if reports.takes_stdout() => eprintln!("batch {id}"),
        _ => print_line(&id)?,
    }
    let Some(reports) = reports else { return Ok(Exit::Passed) };
    if let Some(paths) = paths {
        // Recordings are saved beside the files, wherever those are.
        batch = backend.batch(&id).await?;
        for test in batch.units.iter_mut().map(|unit| &mut unit.test) {
            test.file = paths.get(&test.file).unwrap_or(&test.file).clone();
        }
    }
    watch(&backend, backend.follower(batch), None, &mut Signals::catch()?, &reports.with_summary_on_stderr()).await
}

/// Returns the path of each file too, by the name that the server knows it under.
async fn send(
    remote: &Remote,
    paths: &[PathBuf],
    mut phrases: Vec<PhraseFile>,
    uploads: &Uploads,
    mut options: Options,
    extras: &BatchExtras,
) -> Result<(BatchId, HashMap<String, String>), Fault> {
    let (secrets, mut by_name, mut files) = (Secrets::from_env(), HashMap::new(), Vec::new());
    // The server may not have the secrets, and could not take out a value that an author wrote out.
    options.steps.base_url = options.steps.base_url.map(|url| secrets.scrub_authored(&url));
    phrases.iter_mut().for_each(|file| file.text = secrets.scrub_authored(&file.text));
    for path in paths {
        let mut file = SuiteFile::read(path, &secrets).map_err(Fault::bad_input)?;
        file.recordings.take_if(|_| options.steps.recordings == Some(RecordingMode::Off));
        by_name.insert(file.name.clone(), path.display().to_string());
        files.push(file);
    }
    Ok((remote.submit_with(&files, &phrases, &uploads.to_send(), &options, extras).await?, by_name))
}

fn as_options(selection: &Selection, flags: &BatchFlags, steps: &StepFlags) -> Options {
    Options {
        steps: StepOptions {
            base_url: steps.base_url.clone(),
            step_timeout: steps.step_timeout.map(Time),
            screenshots: steps.screenshots,
            recordings: steps.recordings,
            max_turns: steps.max_turns,
            max_calls: steps.max_calls,
            max_tokens: steps.max_tokens,
            max_cost: steps.max_cost.map(|micro_usd| micro_usd as f64 / 1e6),
        },
        retries: flags.retries,
        timeout: flags.timeout.map(Time),
        time_limit: flags.time_limit.map(Time),
        tags: selection.tags.as_ref().map(|tags| tags.as_str().to_owned()),
        grep: selection.grep.as_ref().map(|grep| grep.as_str().to_owned()),
        columns: selection.columns.as_ref().map(|columns| columns.as_str().to_owned()),
        priority: flags.priority,
        max_failures: flags.max_failures,
        repeat_each: flags.repeat_each,
        last_failed: Some(flags.last_failed),
        max_steps: steps.max_steps,
    }
}
