//! Starting the app under test for `run` and `audit`, and waiting until it answers.

use std::time::Duration;

use reqwest::{Client, StatusCode, redirect};
use tokio::time::{sleep, timeout};
use troupe::Secrets;
use troupe::report::printable;
use troupe::store::printable_url;

use super::http::{client_for, root_cause};
use super::process_group::ProcessGroup;
use crate::cli::{AppFlags, AppSettings, Fault};

const PAUSE: Duration = Duration::from_millis(100);
/// A development server may compile a page when it is first asked for.
const TIME_TO_ANSWER: Duration = Duration::from_secs(10);
const LINES_SHOWN: usize = 20;
const MAX_LINE_CHARS: usize = 300;

/// An app that this process started. It is stopped when this is dropped.
pub struct App {
    group: ProcessGroup,
    has_answered: bool,
}

impl App {
    /// None where there is none to start, or it answers already.
    pub async fn start(flags: &AppFlags) -> Result<Option<Self>, Fault> {
        let Some(settings) = flags.settings.as_ref().filter(|_| !flags.no_app) else { return Ok(None) };
        // Pages use no proxy of the system's either. The certificate is theirs to judge: nothing is read from here.
        let client = client_for(&settings.url).no_proxy().tls_danger_accept_invalid_certs(true);
        let client = client.redirect(redirect::Policy::none()).timeout(TIME_TO_ANSWER.min(settings.timeout));
        let client = client.build().map_err(Fault::broken)?;
        let (url, command) = (shown(&printable_url(settings.url.as_str())), shown(&settings.command));
        let Err(mut silence) = ask(&client, settings).await else {
            eprintln!("the app answers at {url} already, and is used as it is");
            return Ok(None);
        };
        eprintln!("starting the app: {command}");
        let group = ProcessGroup::start(&settings.command);
        let group = group.map_err(|error| Fault::broken(format!("cannot start the app: {error}")))?;
        let mut app = Self { group, has_answered: false };
        let answered = async {
            while let Err(cause) = ask(&client, settings).await {
                silence = cause;
                sleep(PAUSE).await;
            }
        };
        let ended = tokio::select! {
            answered = timeout(settings.timeout, answered) => answered.map_err(|_| None),
            how = app.ended() => Err(Some(how)),
        };
        let cause = match ended {
            Ok(()) => {
                app.has_answered = true;
                return Ok(Some(app));
            }
            Err(Some(how)) => format!("the app's command {how} before {url} answered"),
            Err(None) => {
                let time = humantime::format_duration(settings.timeout);
                format!("the app did not answer at {url} within {time}: {silence}")
            }
        };
        Err(Fault::broken(cause).with_excerpt(app.stop_and_quote()))
    }

    async fn ended(&self) -> String {
        loop {
            match self.group.ending() {
                Some(how) => return how,
                None => sleep(PAUSE).await,
            }
        }
    }

    /// Its last output, fit for a terminal.
    fn stop_and_quote(&mut self) -> String {
        let secrets = Secrets::from_env();
        let output = String::from_utf8_lossy(&secrets.scrub_file(&self.group.stop())).into_owned();
        let output = secrets.scrub(&console::strip_ansi_codes(&output));
        let lines: Vec<&str> = output.lines().filter(|line| !line.trim().is_empty()).collect();
        if lines.is_empty() {
            return "  It printed nothing.".to_owned();
        }
        let quote =
            |line: &&str| format!("\n  | {}", printable(&secrets.clip(&line.replace('\t', " "), MAX_LINE_CHARS)));
        let last: String = lines[lines.len().saturating_sub(LINES_SHOWN)..].iter().map(quote).collect();
        format!("  Its last output:{last}")
    }
}

impl Drop for App {
    fn drop(&mut self) {
        if let Some(how) = self.group.ending().filter(|_| self.has_answered) {
            eprintln!("warning: the app's command {how} while the tests ran\n{}", self.stop_and_quote());
        }
    }
}

/// An app that wants a login is up. One that says 404 may still be loading its routes.
async fn ask(client: &Client, settings: &AppSettings) -> Result<(), String> {
    match client.get(settings.url.clone()).send().await.map_err(root_cause)?.status() {
        status if status < StatusCode::NOT_FOUND => Ok(()),
        status => Err(format!("its status was {status}")),
    }
}

fn shown(text: &str) -> String {
    printable(&Secrets::from_env().scrub_authored(text))
}
