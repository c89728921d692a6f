//! A test's past runs: as a strip beside its name, and as a page.

use askama::Template;
use troupe_protocol::{BatchSpec, PastRun, TestSpec, ThreadId, Verdict, history_key};
use troupe_store::{Store, StoreError};

use super::links::Links;
use super::parts::{Moment, millis};

/// How many runs a strip shows.
const STRIP_LENGTH: usize = 12;
/// For the name of a test that has no runs, so many of the latest batches are listed, and so many of those read whole.
const BATCHES_LISTED: usize = 100;
const BATCHES_READ: usize = 5;

#[derive(Default)]
pub(super) struct Strip {
    /// The oldest first.
    pub marks: Vec<Verdict>,
    /// What the marks say, in words.
    pub label: String,
    pub link: Option<String>,
    /// It is broken now, and was not in the run before.
    pub newly_broken: bool,
    pub remark: String,
}

fn is_broken(run: &PastRun) -> bool {
    matches!(run.verdict, Verdict::Failed | Verdict::Error)
}

/// The percentage of `runs`, latest first, that passed only on a retry or failed between two passes. A test that broke
/// and stayed broken is not flaky.
fn flakiness(runs: &[PastRun]) -> usize {
    let passes = |run: &PastRun| matches!(run.verdict, Verdict::Passed | Verdict::Flaky);
    let retried = runs.iter().filter(|run| run.verdict == Verdict::Flaky).count();
    let lone =
        runs.windows(3).filter(|three| passes(&three[0]) && three[1].verdict == Verdict::Failed && passes(&three[2]));
    (100 * (retried + lone.count())).checked_div(runs.len()).unwrap_or(0)
}

fn tally(runs: &[PastRun]) -> String {
    let verdicts = [Verdict::Passed, Verdict::Flaky, Verdict::Failed, Verdict::Error, Verdict::Skipped];
    let counts = verdicts.map(|verdict| (runs.iter().filter(|run| run.verdict == verdict).count(), verdict));
    let seen = counts.iter().filter(|(count, _)| *count > 0);
    seen.map(|(count, verdict)| format!("{count} {verdict}")).collect::<Vec<_>>().join(", ")
}

impl Strip {
    /// As it stood when `thread`, the test's last attempt in `batch`, ended, so that an old batch's page does not tell
    /// of later runs. The batch alone would not do: a repeated test has several runs in it.
    pub fn new(runs: &[PastRun], batch: &BatchSpec, thread: Option<&ThreadId>, link: Option<String>) -> Self {
        let own = runs.iter().position(|run| Some(&run.thread_id) == thread);
        let from = own.or_else(|| runs.iter().position(|run| run.at < batch.submitted_at));
        let runs = &runs[from.unwrap_or(runs.len())..];
        let streak = runs.iter().take_while(|run| own.is_some() && is_broken(run)).count();
        let remark = match (streak, flakiness(runs)) {
            (2.., _) => format!("{streak} in a row"),
            (_, 0) => String::new(),
            (_, percent) => format!("{percent}% flaky"),
        };
        let shown = &runs[..runs.len().min(STRIP_LENGTH)];
        Self {
            marks: shown.iter().rev().map(|run| run.verdict).collect(),
            label: format!("History: {}", tally(shown)),
            link,
            newly_broken: streak == 1 && runs.len() > 1,
            remark,
        }
    }
}

/// The test with this key, in a recent batch in which tests were cancelled or have yet to end. Neither leaves a run.
pub(super) async fn unjudged_test(store: &dyn Store, key: &str) -> Result<Option<TestSpec>, StoreError> {
    let recent = store.batches(None, BATCHES_LISTED).await?;
    for status in recent.iter().filter(|status| !status.done || status.summary.cancelled > 0).take(BATCHES_READ) {
        let units = store.batch(&status.head.batch_id).await?.into_iter().flat_map(|batch| batch.units);
        if let Some(test) = units.map(|unit| unit.test).find(|test| history_key(&test.suite, &test.id) == key) {
            return Ok(Some(test));
        }
    }
    Ok(None)
}

struct Run {
    past: PastRun,
    at: Moment,
    duration: String,
    /// Of the longest run's duration.
    percent: u64,
    reason: String,
}

#[derive(Template)]
#[template(path = "history.html")]
pub(super) struct HistoryPage {
    links: Links<'static>,
    test: Option<TestSpec>,
    tally: String,
    flakiness: usize,
    median: String,
    runs: Vec<Run>,
}

impl HistoryPage {
    /// `reasons` has one for each of `runs`, which is empty for a pass.
    pub fn new(test: Option<TestSpec>, runs: Vec<PastRun>, reasons: Vec<String>) -> Self {
        let mut durations: Vec<u64> = runs.iter().map(|run| run.duration_ms).collect();
        durations.sort_unstable();
        let longest = durations.last().copied().unwrap_or(0).max(1);
        let run = |(past, reason): (PastRun, String)| Run {
            at: past.at.into(),
            duration: millis(past.duration_ms),
            percent: past.duration_ms.saturating_mul(100) / longest,
            past,
            reason,
        };
        Self {
            links: Links::Served,
            test,
            tally: tally(&runs),
            flakiness: flakiness(&runs),
            median: millis(durations.get(durations.len() / 2).copied().unwrap_or(0)),
            runs: runs.into_iter().zip(reasons).map(run).collect(),
        }
    }

    fn name(&self) -> &str {
        self.test.as_ref().map_or("A test", |test| &test.name)
    }
}

#[cfg(test)]
mod tests {
    use troupe_protocol::Verdict::{Failed, Flaky, Passed};

    use super::*;

    /// Of the run at `own` among `verdicts`, which are all of one batch.
    fn strip_at(own: usize, verdicts: &[Verdict]) -> (bool, String) {
        let batch = BatchSpec::new(Default::default(), Vec::new());
        let run = |verdict: &Verdict| PastRun {
            batch_id: batch.id.clone(),
            thread_id: ThreadId::generate(),
            verdict: *verdict,
            duration_ms: 1,
            at: batch.submitted_at,
        };
        let runs: Vec<_> = verdicts.iter().map(run).collect();
        let strip = Strip::new(&runs, &batch, Some(&runs[own].thread_id), None);
        (strip.newly_broken, strip.remark)
    }

    fn strip(verdicts: &[Verdict]) -> (bool, String) {
        strip_at(0, verdicts)
    }

    #[test]
    fn each_copy_of_a_repeated_test_is_marked_by_its_own_run() {
        assert_eq!(strip_at(1, &[Failed, Passed, Passed]), (false, String::new()));
        assert_eq!(strip_at(1, &[Passed, Failed, Passed]), (true, String::new()));
    }

    #[test]
    fn a_new_failure_an_old_one_and_a_flaky_test_differ() {
        assert_eq!(strip(&[Failed, Passed, Passed]), (true, String::new()));
        assert_eq!(strip(&[Failed]), (false, String::new()));
        assert_eq!(strip(&[Failed, Failed, Passed]), (false, "2 in a row".to_owned()));
        assert_eq!(strip(&[Passed, Failed, Passed, Flaky]), (false, "50% flaky".to_owned()));
        assert_eq!(strip(&[Passed, Failed, Failed, Passed]), (false, String::new()));
    }
}
