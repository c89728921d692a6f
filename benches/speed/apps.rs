//! The same tests of other people's apps under Troupe and under Playwright Test: TodoMVC, and real widgets.

use std::path::Path;
use std::process::Command;
use std::time::Instant;

use tempfile::TempDir;
use troupe::protocol::BatchResults;
use troupe_fixture::Site;

use crate::playwright::{Isolation, Setting, compare};
use crate::rounds::Rounds;
use crate::support::command::troupe;
use crate::support::install::todomvc_pages;
use crate::widget_site::{SOURCES, built_pages};

pub const BOTH_ISOLATIONS: &[Isolation] = &[Isolation::NewContexts, Isolation::ReusedContext];
const TODO_TIMES: usize = 20;
/// Those that are tagged `timed`.
const WIDGET_TESTS: usize = 24;

/// The seconds that the whole process took, and what it printed. Panics unless it succeeded.
fn time(command: &mut Command) -> (f64, String) {
    let began = Instant::now();
    let output = command.output().expect("it starts");
    let seconds = began.elapsed().as_secs_f64();
    let [stdout, stderr] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    assert!(output.status.success(), "{:?} ended with {}\n{stdout}\n{stderr}", command.get_program(), output.status);
    (seconds, stdout.into_owned())
}

pub fn troupe_run(suite: &str, base_url: &str) -> Command {
    let mut command = troupe();
    command.args(["run", suite, "--base-url", base_url, "--json", "results.json"]);
    // As in playwright.config.js, for a busy machine.
    command.args(["--step-timeout", "60s"]);
    command
}

/// Times a [`troupe_run`] in a fresh folder. Panics unless `count` tests passed, each at its first attempt.
pub fn time_troupe(command: &mut Command, count: usize) -> f64 {
    let folder = TempDir::new().expect("a folder");
    let (seconds, printed) = time(command.current_dir(&folder));
    let results = std::fs::read(folder.path().join("results.json")).expect("the results");
    let results: BatchResults = serde_json::from_slice(&results).expect("results in JSON");
    assert_eq!((results.summary.total, results.summary.passed), (count, count), "{printed}");
    seconds
}

/// Panics unless `count` tests passed. Playwright counts a setup as one.
pub fn time_playwright(command: &mut Command, count: usize) -> f64 {
    let (seconds, printed) = time(command.env("FORCE_COLOR", "0"));
    assert!(printed.contains(&format!(" {count} passed")), "{printed}");
    seconds
}

/// Serves `pages` for one run, which is given their address. Panics unless it loaded `count` of them.
fn on_pages(pages: &Path, count: usize, run: impl FnOnce(&str) -> f64) -> f64 {
    let site = Site::start();
    site.mount(pages);
    let seconds = run(&site.url());
    assert_eq!(site.requests().iter().filter(|request| request.ends_with(".html")).count(), count);
    seconds
}

pub fn todo(rounds: Rounds) {
    let (pages, times) = (todomvc_pages(), TODO_TIMES.to_string());
    let suite = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/todomvc.yaml");
    let ours = || {
        on_pages(&pages, TODO_TIMES, |url| {
            time_troupe(troupe_run(suite, &format!("{url}/react/")).args(["--repeat-each", &times]), TODO_TIMES)
        })
    };
    let peer = |setting: Setting| {
        on_pages(&pages, TODO_TIMES, |url| {
            let mut command = setting.command("todomvc.spec.js", &format!("{url}/react/"));
            time_playwright(command.env("TIMES", &times), TODO_TIMES)
        })
    };
    compare(rounds, BOTH_ISOLATIONS, &ours, &peer);
}

pub fn widgets(rounds: Rounds) {
    let (pages, suite) = (built_pages(), format!("{SOURCES}/suite.yaml"));
    let ours = || {
        on_pages(&pages, WIDGET_TESTS, |url| {
            time_troupe(troupe_run(&suite, url).args(["--tags", "timed"]), WIDGET_TESTS)
        })
    };
    let peer = |setting: Setting| {
        on_pages(&pages, WIDGET_TESTS, |url| {
            time_playwright(&mut setting.command("widgets.spec.js", url), WIDGET_TESTS)
        })
    };
    compare(rounds, BOTH_ISOLATIONS, &ours, &peer);
}
