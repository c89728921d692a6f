//! The exit code that a batch earns.

use std::process::ExitCode;

use troupe_protocol::{BatchResults, Verdict};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Passed = 0,
    Failed = 1,
    /// Also a refused restore, and no tests.
    BadInput = 2,
    /// Nothing failed, but a test could not be judged.
    Unjudged = 3,
    Interrupted = 130,
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        Self::from(exit as u8)
    }
}

/// Setups and teardowns can spoil a run, but only a test can make it a success. What is quarantined can do neither.
pub fn exit_code(results: &BatchResults, fail_on_flaky: bool) -> Exit {
    let any = |verdict| {
        results
            .tests
            .iter()
            .chain(&results.hooks)
            .any(|test| test.verdict == verdict && (test.counts() || verdict.is_none()))
    };
    let counted = results.counted();
    let passed = counted.passed + counted.flaky > 0;
    if any(Some(Verdict::Failed)) || fail_on_flaky && any(Some(Verdict::Flaky)) {
        Exit::Failed
    } else if results.tests.is_empty() {
        Exit::BadInput
    } else if !passed || any(None) || any(Some(Verdict::Error)) || any(Some(Verdict::Cancelled)) {
        Exit::Unjudged
    } else {
        Exit::Passed
    }
}
