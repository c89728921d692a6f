//! What several pages show in the same way: times, progress, verdicts and their shares.

use std::time::Duration;

use askama::Template;
use troupe_protocol::{Summary, Timestamp, Verdict};

use crate::report::text::{duration, printable_but};

pub(super) const PENDING: &str = "pending";

/// Templates escape markup. This also spells out the characters that could reorder or hide the text around them.
pub(super) fn render(page: &impl Template) -> askama::Result<String> {
    Ok(printable_but(&page.render()?, &['\n', '\r', '\t']))
}

pub(super) fn millis(millis: u64) -> String {
    duration(Duration::from_millis(millis))
}

/// Also the name of its class in the style sheet.
pub(super) fn word(verdict: Option<Verdict>) -> String {
    verdict.map_or_else(|| PENDING.to_owned(), |verdict| verdict.to_string())
}

/// One word for how far a batch is.
pub(super) fn progress(done: bool, cancelled: bool, unserved: bool) -> &'static str {
    match (done, cancelled, unserved) {
        (true, true, _) => "cancelled",
        (true, false, _) => "done",
        (false, true, _) => "cancelling",
        (false, false, true) => "waiting",
        (false, false, false) => "running",
    }
}

pub(super) struct Moment {
    pub exact: String,
    /// In UTC, until a script puts it in the reader's zone.
    pub text: String,
}

impl From<Timestamp> for Moment {
    fn from(at: Timestamp) -> Self {
        Self { exact: format!("{at:.0}"), text: at.strftime("%Y-%m-%d %H:%M UTC").to_string() }
    }
}

/// The tests that have one verdict, and their stretch of a bar that is 100 long.
pub(super) struct Share {
    pub word: String,
    pub count: usize,
    pub start: f32,
    pub length: f32,
}

/// The worst first, and none that is empty.
pub(super) fn shares(summary: &Summary) -> Vec<Share> {
    let judged = [
        (Some(Verdict::Failed), summary.failed),
        (Some(Verdict::Error), summary.error),
        (Some(Verdict::Flaky), summary.flaky),
        (Some(Verdict::Passed), summary.passed),
        (Some(Verdict::Skipped), summary.skipped),
        (Some(Verdict::Cancelled), summary.cancelled),
    ];
    let pending = summary.total.saturating_sub(judged.iter().map(|(_, count)| count).sum());
    let mut end = 0.0;
    let share = |(verdict, count): (Option<Verdict>, usize)| {
        let (start, length) = (end, 100.0 * count as f32 / summary.total.max(1) as f32);
        end += length;
        Share { word: word(verdict), count, start, length }
    };
    judged.into_iter().chain([(None, pending)]).filter(|(_, count)| *count > 0).map(share).collect()
}
