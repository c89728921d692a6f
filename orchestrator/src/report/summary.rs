//! What a person reads at the end of a run: each test that needs a look, then the totals.

use std::collections::HashMap;
use std::io::{self, Write};
use std::time::Duration;

use troupe_protocol::{BatchResults, Role, TestResult, Verdict};

use super::causes::{Cause, causes};
use super::facts::{attempt_rows, caveat_rows, model_use, said_once, title, verdict_word};
use super::loose::loose_wordings;
use super::signature::Signature;
use super::text::{Palette, Row, counted, duration, printable, write_rows};

/// The other reports have them all.
const MOST_LOOSE_WORDINGS: usize = 5;
const MOST_TESTS_A_CAUSE: usize = 10;

/// `store_flag` is appended as it is to each `troupe show THREAD`, so it is empty or starts with a space.
pub fn write_summary(
    results: &BatchResults,
    elapsed: Option<Duration>,
    store_flag: &str,
    colour: bool,
    out: &mut impl Write,
) -> io::Result<()> {
    let palette = Palette { colour };
    write_loose_matches(results, out)?;
    // Failures come last, where the end of a log shows them.
    let mut tests: Vec<_> = results.tests.iter().chain(&results.hooks).collect();
    tests.sort_by_key(|test| (is_troubled(test), is_troubled(test) && test.counts()));
    let causes = causes(&tests, &results.hooks);
    // By address, since ids repeat from suite to suite.
    let mut cause_of: HashMap<*const TestResult, &Cause> = HashMap::new();
    for cause in &causes {
        cause_of.extend(cause.tests.iter().map(|test| (std::ptr::from_ref(*test), cause)));
    }
    for test in tests {
        let mut rows = rows_of(test, cause_of.get(&std::ptr::from_ref(test)).copied(), store_flag);
        rows.extend(test.skip.clone().map(|reason| ("reason", reason)));
        if rows.is_empty() {
            continue;
        }
        let verdict = palette.verdict(test.verdict, verdict_word(test.verdict).to_uppercase());
        let aside = if test.counts() { "" } else { " (quarantined)" };
        writeln!(out, "\n{verdict}{aside} {} ({}:{})", palette.bold(title(test)), printable(&test.file), test.line)?;
        write_rows(&rows, 2, out)?;
    }
    writeln!(out)?;
    if let Some(usage) = model_use(results.usage) {
        writeln!(out, "Model: {usage}")?;
    }
    let counted = results.counted();
    if !results.tests.is_empty() && counted.total == counted.skipped {
        writeln!(out, "No test counts, since each is skipped or quarantined.")?;
    }
    writeln!(out, "{}", last_line(results, elapsed, palette))
}

/// A cause is told in full under its first test. Another test of it has rows only for what is its own.
fn rows_of(test: &TestResult, cause: Option<&Cause>, store_flag: &str) -> Vec<Row> {
    let caveats = caveat_rows(test);
    if let Some(first) = cause.map(|cause| cause.tests[0]).filter(|first| !std::ptr::eq(*first, test)) {
        let has_own = caveats.iter().any(|(label, _)| !["needed", "mock"].contains(label));
        return if has_own {
            [vec![("cause", format!("as for {}", title(first)))], caveats].concat()
        } else {
            Vec::new()
        };
    }
    let Some(attempt) = test.culprit().filter(|_| is_troubled(test)) else { return caveats };
    let mut rows = attempt_rows(attempt, store_flag);
    if let Some(failure) = &attempt.failure {
        rows = said_once(rows, failure);
    }
    rows.into_iter().chain(caveats).chain(cause.and_then(others_row)).collect()
}

fn others_row(cause: &Cause) -> Option<Row> {
    let others = cause.tests.get(1..).filter(|others| !others.is_empty())?;
    let shared = match &cause.signature {
        Signature::Status { .. } => format!(" ({})", cause.headline()),
        _ => String::new(),
    };
    let mut lines = vec![format!("{} with this cause{shared}:", counted(others.len(), "more test", "more tests"))];
    lines.extend(others.iter().take(MOST_TESTS_A_CAUSE).map(|test| {
        let thread = test.culprit().map(|attempt| attempt.thread_id.as_str()).unwrap_or_default();
        format!("{} ({}:{}) {thread}", title(test), printable(&test.file), test.line)
    }));
    let left_out = others.len().saturating_sub(MOST_TESTS_A_CAUSE);
    lines.extend((left_out > 0).then(|| format!("and {left_out} more, which --json, --junit and --html list")));
    Some(("also", lines.join("\n")))
}

pub(super) fn last_line(results: &BatchResults, elapsed: Option<Duration>, palette: Palette) -> String {
    let time = elapsed.map(|elapsed| format!(" in {}", duration(elapsed))).unwrap_or_default();
    format!("{} ({}{time})", totals(results, palette), counted(results.summary.total, "test", "tests"))
}

fn write_loose_matches(results: &BatchResults, out: &mut impl Write) -> io::Result<()> {
    let wordings = loose_wordings(results);
    if wordings.is_empty() {
        return Ok(());
    }
    writeln!(out, "\n{}, which --strict refuses:", counted(wordings.len(), "loose match", "loose matches"))?;
    for wording in wordings.iter().take(MOST_LOOSE_WORDINGS) {
        writeln!(out, "  {}", printable(&wording.line()))?;
    }
    match wordings.len().saturating_sub(MOST_LOOSE_WORDINGS) {
        0 => Ok(()),
        more => writeln!(out, "  and {more} more, which --json, --junit and --html list"),
    }
}

fn is_troubled(test: &TestResult) -> bool {
    matches!(test.verdict, Some(Verdict::Failed | Verdict::Error | Verdict::Flaky))
}

fn totals(results: &BatchResults, palette: Palette) -> String {
    let summary = results.counted();
    let hooks = |role, verdict| {
        results.hooks.iter().filter(|h| h.counts() && h.role == role && h.verdict == Some(verdict)).count()
    };
    let unfinished = results.tests.iter().filter(|test| test.counts() && test.verdict.is_none()).count();
    let others = [
        (summary.flaky, Some(Verdict::Flaky), "flaky", "flaky"),
        (summary.failed, Some(Verdict::Failed), "failed", "failed"),
        (summary.error, Some(Verdict::Error), "error", "errors"),
        (summary.skipped, Some(Verdict::Skipped), "skipped", "skipped"),
        (results.quarantined.total, None, "quarantined", "quarantined"),
        (summary.cancelled, Some(Verdict::Cancelled), "cancelled", "cancelled"),
        (unfinished, None, "unfinished", "unfinished"),
        (hooks(Role::Setup, Verdict::Failed), Some(Verdict::Failed), "setup failed", "setups failed"),
        (hooks(Role::Setup, Verdict::Error), Some(Verdict::Error), "setup error", "setup errors"),
        (hooks(Role::Teardown, Verdict::Failed), Some(Verdict::Failed), "teardown failed", "teardowns failed"),
        (hooks(Role::Teardown, Verdict::Error), Some(Verdict::Error), "teardown error", "teardown errors"),
    ];
    let passed = palette.verdict((summary.passed > 0).then_some(Verdict::Passed), format!("{} passed", summary.passed));
    let others = others.into_iter().filter(|(count, ..)| *count > 0);
    let others = others.map(|(count, verdict, one, many)| palette.verdict(verdict, counted(count, one, many)));
    [passed].into_iter().chain(others).collect::<Vec<_>>().join(", ")
}
