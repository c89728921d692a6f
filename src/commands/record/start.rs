//! Checking the flags, opening the browser, and listening until the recording ends.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::time::Duration;

use tokio::sync::mpsc;
use tokio::time::{Instant, sleep_until};
use troupe::authoring::{DraftTest, check_savable, free_name};
use troupe::report::{Exit, printable};
use troupe::suite::{Loaded, load, load_surroundings};
use troupe::{Browsers, LaunchOptions, Secrets};
use troupe_browser::{Observed, PersonWatch};
use troupe_worker::recorder::{Phrasing, Transcript};
use troupe_worker::resolve_address;
use url::Url;

use super::session::Recording;
use crate::cli::{Fault, RecordFlags};
use crate::commands::Outcome;
use crate::commands::signals::Signals;

/// Whose phrases apply where nothing is saved.
const UNSAVED_SUITE: &str = "recording.yaml";
/// A step waits this long to be written, since a click may turn out to be half of a double click.
const WRITING_DELAY: Duration = Duration::from_millis(400);

pub async fn record(flags: &RecordFlags) -> Outcome {
    let url = first_page(flags)?;
    let mut recording = prepare(flags, &url)?;
    let (browsers, mut signals) = (Browsers::new(launch_options(flags)), Signals::catch()?);
    let outcome = match signals.unless_stopped(open(&browsers, flags, &url)).await {
        Some(Ok(watch)) => {
            listen(watch, &mut recording, &mut signals).await.and(recording.finish()).map(|()| Exit::Passed)
        }
        Some(Err(fault)) => Err(fault),
        None => Ok(Exit::Interrupted),
    };
    browsers.kill();
    outcome
}

fn first_page(flags: &RecordFlags) -> Result<Url, Fault> {
    let whole = resolve_address(&flags.address, flags.base_url.as_deref()).map_err(Fault::bad_input)?;
    let url = Url::parse(&whole).map_err(Fault::bad_input)?;
    Fault::if_any(url.password().map(|_| "the URL has a password in it, which would be written into the test"))?;
    Ok(url)
}

/// Refuses a file that could not take the test before anything is recorded.
fn prepare(flags: &RecordFlags, url: &Url) -> Result<Recording, Fault> {
    let (path, secrets) = (flags.save.as_deref().unwrap_or(Path::new(UNSAVED_SUITE)), Secrets::from_env());
    let Loaded { suites, phrases, problems, .. } = load_surroundings(path, &flags.phrases);
    Fault::if_any_in_files(&problems, &secrets)?;
    let phrasing = Phrasing::new(phrases, suites.first().map_or("", |suite| &suite.file));
    let base_url = flags.base_url.clone().or_else(|| base_url_of(path, url));
    let saved = flags.save.clone().map(|path| empty_test(path, flags.name.clone(), base_url.clone())).transpose()?;
    Ok(Recording::new(Transcript::new(url.as_str(), base_url, secrets, !flags.no_checks), phrasing, saved))
}

/// What the file will say. A feature file says none, so its addresses are whole.
fn base_url_of(path: &Path, url: &Url) -> Option<String> {
    if path.exists() {
        return load(&[path.to_owned()]).0.into_iter().next()?.base_url;
    }
    let is_feature = path.extension().is_some_and(|extension| extension == "feature");
    (!is_feature && url.has_host()).then(|| url.origin().ascii_serialization())
}

fn empty_test(path: PathBuf, name: Option<String>, base_url: Option<String>) -> Result<(PathBuf, DraftTest), Fault> {
    let name = name.unwrap_or_else(|| free_name(&path, &path.file_stem().unwrap_or_default().to_string_lossy()));
    check_savable(&path, &name).map_err(Fault::bad_input)?;
    Ok((path, DraftTest { name, base_url, steps: Vec::new() }))
}

fn launch_options(flags: &RecordFlags) -> LaunchOptions {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    let has_display = cfg!(target_os = "macos") || is_set("DISPLAY") || is_set("WAYLAND_DISPLAY");
    let own = &flags.browser;
    let mut options = LaunchOptions::new(own.browser.clone(), !flags.headless && (own.headed || has_display));
    (options.url, options.allowed_hosts) = (own.browser_url.clone(), own.allowed_hosts.clone());
    options.devtools_port = flags.devtools_port;
    options
}

async fn open(browsers: &Browsers, flags: &RecordFlags, url: &Url) -> Result<PersonWatch, Fault> {
    let unloaded = |miss: troupe_browser::Miss| Fault::broken(format!("{}: {}", miss.found, miss.listed.join("; ")));
    let watch = PersonWatch::open(browsers, url.as_str()).await?.map_err(unloaded)?;
    match (browsers.devtools_url().await?, flags.devtools_port) {
        _ if browsers.is_attached() => {}
        (Some(devtools), _) => eprintln!("DevTools listening on {}", printable(&devtools)),
        (None, Some(port)) => return Err(Fault::broken(format!("the browser cannot listen on port {port}"))),
        (None, None) if launch_options(flags).headed => {}
        (None, None) => eprintln!("warning: the browser has no window; --devtools-port lets a program drive it"),
    }
    Ok(watch)
}

async fn listen(mut watch: PersonWatch, recording: &mut Recording, signals: &mut Signals) -> Result<(), Fault> {
    eprintln!("Recording: the page is ready. Alt-click adds a check. Ctrl-C, or closing the tab, ends it.");
    let (mut commands, mut is_stopping) = (typed_lines(), false);
    // A command is about what was done before it was typed, so it waits until the page has reported that.
    let mut waiting: VecDeque<String> = VecDeque::new();
    let mut due = None;
    recording.publish()?;
    loop {
        tokio::select! {
            observed = watch.next() => match observed {
                Some(Observed::CaughtUp) => {
                    if waiting.pop_front().is_some_and(|command| !recording.obey(&command)) {
                        watch.stop();
                    }
                    recording.publish()?;
                }
                Some(observed) => {
                    recording.observe(observed);
                    due.get_or_insert_with(|| Instant::now() + WRITING_DELAY);
                }
                None => {
                    waiting.iter().for_each(|command| _ = recording.obey(command));
                    return Ok(());
                }
            },
            () = sleep_until(due.unwrap_or_else(Instant::now)), if due.is_some() => {
                due = None;
                recording.publish()?;
            }
            Some(command) = commands.recv() => {
                waiting.push_back(command);
                watch.catch_up();
            }
            // A second signal does not wait for the page.
            _ = signals.next() => match std::mem::replace(&mut is_stopping, true) {
                true => return Ok(()),
                false => watch.stop(),
            },
        }
    }
}

/// The end of standard input ends nothing else.
fn typed_lines() -> mpsc::UnboundedReceiver<String> {
    let (sender, lines) = mpsc::unbounded_channel();
    std::thread::spawn(move || std::io::stdin().lines().map_while(Result::ok).try_for_each(|line| sender.send(line)));
    lines
}
