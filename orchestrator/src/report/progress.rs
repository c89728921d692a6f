//! Progress on standard error: a line for each attempt, above a bar where there is a terminal.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::io::{self, Write};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use troupe_protocol::{AttemptResult, Role, TestResult, Verdict};

use super::facts::title;
use super::outage::Outages;
use super::signature::{Signature, headline};
use super::text::{Palette, duration, printable};

/// Clones share one bar.
#[derive(Clone)]
pub struct Progress {
    /// Counts even where it is hidden.
    bar: ProgressBar,
    palette: Palette,
    total: usize,
    outages: Arc<Mutex<Outages>>,
    /// The causes that have been told, each with the title of the test that had it first.
    told: Arc<Mutex<HashMap<(Verdict, Signature), String>>>,
}

impl Progress {
    /// `total` is the number of tests, without setups and teardowns.
    pub fn new(total: usize) -> Self {
        let style = ProgressStyle::with_template("{spinner} {wide_bar:.cyan/dim} {pos}/{len} {elapsed}")
            .unwrap_or_else(|_| ProgressStyle::default_bar());
        let bar = ProgressBar::new(total as u64).with_style(style).with_finish(ProgressFinish::AndClear);
        if !bar.is_hidden() {
            bar.enable_steady_tick(Duration::from_millis(120));
        }
        let palette = Palette { colour: console::colors_enabled_stderr() };
        Self { bar, palette, total, outages: Arc::default(), told: Arc::default() }
    }

    /// A test with no verdict is one that gets another attempt. The first to find a site dead is followed by a warning.
    pub fn attempt_ended(&self, test: &TestResult) {
        self.print(&self.count(test));
        if let Some(warning) = test.attempts.last().and_then(|latest| self.outages.lock().ok()?.warning(latest)) {
            self.note(&warning);
        }
    }

    /// As [`Progress::attempt_ended`]. A test that fails for its sabotage has done well, and is told so.
    pub fn attempt_ended_in_audit(&self, test: &TestResult) {
        let word = match test.verdict.filter(|_| test.attempts.last().is_some_and(|last| last.sabotaged)) {
            Some(Verdict::Failed) => self.palette.verdict(Some(Verdict::Passed), "noticed"),
            Some(Verdict::Passed) => self.palette.verdict(Some(Verdict::Failed), "unnoticed"),
            _ => return self.attempt_ended(test),
        };
        self.bar.inc(1);
        self.print(&format!("{} {word} {}", self.position(), title(test)));
    }

    fn position(&self) -> String {
        format!("[{:>width$}/{}]", self.bar.position(), self.total, width = self.total.to_string().len())
    }

    pub fn note(&self, text: &str) {
        text.lines().for_each(|line| self.print(&printable(line)));
    }

    pub fn finish(&self) {
        self.bar.finish_and_clear();
    }

    /// Counts the attempt, and returns its line.
    pub(super) fn count(&self, test: &TestResult) -> String {
        if test.verdict.is_some() && test.role == Role::Test {
            self.bar.inc(1);
        }
        let latest = test.attempts.last();
        let (word, took, cause) = match test.verdict {
            Some(Verdict::Flaky) => (Verdict::Flaky.to_string(), test.duration_ms, None),
            Some(verdict) => (verdict.to_string(), test.duration_ms, test.culprit()),
            None => {
                let word = if latest.is_some_and(|attempt| attempt.needs_restart) { "restart" } else { "retry" };
                (word.to_owned(), latest.map_or(0, |attempt| attempt.duration_ms), latest)
            }
        };
        let cause = cause.and_then(|attempt| self.cause_of(attempt, test));
        format!(
            "{position} {word} {title} ({took}{aside}){cause}",
            aside = if test.counts() { "" } else { ", quarantined" },
            position = self.position(),
            word = self.palette.verdict(test.verdict, format!("{word:7}")),
            title = title(test),
            took = duration(Duration::from_millis(took)),
            cause = cause.map(|cause| format!(": {}", printable(&cause))).unwrap_or_default(),
        )
    }

    /// In brief, since the summary has all of it, and by a reference where it has been told before.
    fn cause_of(&self, attempt: &AttemptResult, test: &TestResult) -> Option<String> {
        let words = headline(attempt.failure.as_ref()?.message.lines().next()?).to_owned();
        if !matches!(attempt.verdict, Verdict::Failed | Verdict::Error) {
            return Some(words);
        }
        let mut told = self.told.lock().ok()?;
        Some(match told.entry((attempt.verdict, Signature::of(attempt)?)) {
            Entry::Occupied(first) if *first.get() == title(test) => "as before".to_owned(),
            Entry::Occupied(first) => format!("as for {}", first.get()),
            Entry::Vacant(place) => {
                place.insert(title(test));
                words
            }
        })
    }

    fn print(&self, line: &str) {
        // A closed standard error is no reason to stop the tests.
        let _ = self.bar.suspend(|| io::stderr().write_all(format!("{line}\n").as_bytes()));
    }
}
