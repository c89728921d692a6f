//! Posting the end of a batch to a webhook. Whoever has its URL can post, so nothing here shows it.

use std::time::Duration;

use reqwest::header::{CONTENT_TYPE, RETRY_AFTER};
use reqwest::{StatusCode, redirect};
use troupe::Secrets;
use troupe::protocol::BatchResults;
use troupe::report::{Exit, printable, slack_message};
use url::Url;

use super::http::{client_for, root_cause};
use crate::cli::{Fault, ReportFlags};

const MAX_URL_BYTES: usize = 2048;
const TIME_TO_ANSWER: Duration = Duration::from_secs(10);
const TRIES: u32 = 3;
const USUAL_PAUSE: Duration = Duration::from_millis(500);
const LONGEST_PAUSE: Duration = Duration::from_secs(10);

pub struct Webhook {
    url: Url,
    environment: Option<String>,
}

impl Webhook {
    /// The URL is checked here since clap would quote one that it refuses.
    pub fn checked(flags: &ReportFlags) -> Result<Option<Self>, Fault> {
        let Some(text) = flags.webhook.as_deref().filter(|text| !text.is_empty()) else { return Ok(None) };
        let is_usable = |url: &Url| ["http", "https"].contains(&url.scheme()) && text.len() <= MAX_URL_BYTES;
        let refusal =
            || Fault::bad_input(format!("--webhook needs an http or https URL of at most {MAX_URL_BYTES} bytes"));
        let url = Url::parse(text).ok().filter(is_usable).ok_or_else(refusal)?;
        Ok(Some(Self { url, environment: flags.environment.clone() }))
    }

    /// A message that is lost is only a warning: the tests' outcome stands.
    pub async fn tell(&self, results: &BatchResults, exit: Exit, elapsed: Duration) {
        let message = slack_message(results, exit, Some(elapsed), self.environment.as_deref(), &Secrets::from_env());
        if let Err(cause) = self.post(message.to_string()).await {
            eprintln!("warning: the webhook did not take the message: {}", printable(&cause));
        }
    }

    /// Tries again only where the message was surely not taken, so that it is never posted twice.
    async fn post(&self, body: String) -> Result<(), String> {
        // A redirect would turn the POST into a GET, and say nothing of it.
        let client = client_for(&self.url).redirect(redirect::Policy::none()).timeout(TIME_TO_ANSWER);
        let (client, mut tries) = (client.build().map_err(root_cause)?, 0);
        loop {
            let request = client.post(self.url.clone()).header(CONTENT_TYPE, "application/json").body(body.clone());
            let (pause, cause) = match request.send().await {
                Ok(answer) if answer.status().is_success() => return Ok(()),
                Ok(answer) => {
                    let asked = answer.headers().get(RETRY_AFTER).and_then(|value| value.to_str().ok()?.parse().ok());
                    let pause = asked.map_or(USUAL_PAUSE, Duration::from_secs).min(LONGEST_PAUSE);
                    let is_busy =
                        [StatusCode::TOO_MANY_REQUESTS, StatusCode::SERVICE_UNAVAILABLE].contains(&answer.status());
                    // Its body may quote the URL.
                    (is_busy.then_some(pause), format!("it answered {}", answer.status()))
                }
                Err(error) => (error.is_connect().then_some(USUAL_PAUSE), root_cause(error)),
            };
            tries += 1;
            tokio::time::sleep(pause.filter(|_| tries < TRIES).ok_or(cause)?).await;
        }
    }
}
