//! The end of a batch as a message for Slack's incoming webhooks.

use std::time::Duration;

use serde_json::{Value, json};
use troupe_protocol::{BatchResults, TestResult, Verdict};
use troupe_worker::Secrets;

use super::exit::Exit;
use super::facts::{title, verdict_word};
use super::summary::last_line;
use super::text::{Palette, place, printable};

const MOST_TESTS: usize = 10;
const MAX_PART_CHARS: usize = 200;
/// Slack splits a message of more than 4,000 characters.
const MAX_BYTES: usize = 3500;

/// `exit` is what the command ends with, and `environment` the name of the one that it ran in.
pub fn slack_message(
    results: &BatchResults,
    exit: Exit,
    elapsed: Option<Duration>,
    environment: Option<&str>,
    secrets: &Secrets,
) -> Value {
    let quoted = |text: &str| escape(&cut(&printable(&secrets.scrub_authored(text))));
    let outcome = match exit {
        Exit::Passed => "passed",
        Exit::Failed => "failed",
        _ => "could not be judged",
    };
    let on = environment.map(|name| format!(" on {}", quoted(name))).unwrap_or_default();
    let mut text = format!("Tests {outcome}{on}: {}", last_line(results, elapsed, Palette { colour: false }));
    let troubled = [Verdict::Failed, Verdict::Error, Verdict::Flaky]
        .map(|verdict| results.reported().filter(move |test| test.counts() && test.verdict == Some(verdict)));
    let troubled: Vec<&TestResult> = troubled.into_iter().flatten().collect();
    let mut listed = 0;
    for test in troubled.iter().take(MOST_TESTS) {
        let failure = test.culprit().and_then(|attempt| attempt.failure.as_ref());
        let at = place(&test.file, failure.and_then(|failure| failure.line).or(Some(test.line)));
        let cause = failure.and_then(|failure| failure.message.lines().next()).unwrap_or_default();
        let verdict = verdict_word(test.verdict);
        let line = format!("\n• {verdict}: {} ({}): {}", quoted(&title(test)), quoted(&at), quoted(cause));
        if text.len() + line.len() > MAX_BYTES {
            break;
        }
        text += &line;
        listed += 1;
    }
    if listed < troubled.len() {
        text += &format!("\nand {} more", troubled.len() - listed);
    }
    text += &format!("\nBatch {}", results.batch_id);
    // A page's text must not format the message, or have Slack fetch an address.
    json!({"text": text, "mrkdwn": false, "unfurl_links": false, "unfurl_media": false})
}

fn cut(text: &str) -> String {
    match text.char_indices().nth(MAX_PART_CHARS) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// Slack reads `<!channel>` as a call to everyone, and `<URL|words>` as a link.
fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
