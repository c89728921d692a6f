//! Running a suite on other people's pages.

use tempfile::TempDir;
use troupe_protocol::{BatchResults, TestResult};

use super::command::troupe;

/// The pages may ask for fonts and analytics, and reach only loopback.
pub fn run_suite(name: &str, suite: &str, flags: &[&str]) -> Vec<TestResult> {
    let folder = TempDir::new().expect("a folder");
    std::fs::write(folder.path().join(name), suite).expect("the suite");
    let mut troupe = troupe();
    troupe.args(["run", name, "--json", "-", "--allowed-hosts", "127.0.0.1"]).args(flags).current_dir(&folder);
    let output = troupe.output().expect("troupe runs");
    let results: Result<BatchResults, _> = serde_json::from_slice(&output.stdout);
    results.unwrap_or_else(|_| panic!("{}", String::from_utf8_lossy(&output.stderr))).tests
}

/// The step that failed first, and why.
pub fn first_failure(test: &TestResult) -> Option<String> {
    test.attempts.iter().find_map(|attempt| Some(attempt.failure.as_ref()?.message.chars().take(200).collect()))
}
