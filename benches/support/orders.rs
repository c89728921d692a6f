//! Timing a process that must place every order once.

use std::fs;
use std::process::Command;
use std::time::Instant;

use tempfile::TempDir;
use troupe_fixture::{PASSWORD, Site, customers, journey_suite};
use troupe_protocol::BatchResults;

use super::command::troupe;

/// Returns the seconds that the whole process took. Panics unless it succeeded with one order for each customer.
pub fn time_orders(command: &mut Command, site: &Site, count: usize) -> f64 {
    let start = Instant::now();
    let output = command.output().unwrap_or_else(|error| panic!("cannot run {:?}: {error}", command.get_program()));
    let seconds = start.elapsed().as_secs_f64();
    let [stdout, stderr] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    assert!(output.status.success(), "{:?} ended with {}\n{stdout}\n{stderr}", command.get_program(), output.status);
    let mut orders = site.orders();
    orders.sort();
    assert_eq!(orders, customers(count), "each journey places exactly one order");
    seconds
}

/// Times `troupe run` on a fresh site in a fresh folder. Panics unless every journey passed.
pub fn time_troupe(count: usize, flags: &[&str]) -> f64 {
    let (site, folder) = (Site::start(), TempDir::new().expect("a folder"));
    fs::write(folder.path().join("suite.json"), journey_suite(&site.url(), count).to_string()).expect("the suite");
    let mut troupe = troupe();
    troupe.args(["run", "suite.json", "--json", "results.json"]).args(flags);
    let seconds = time_orders(troupe.env("TROUPE_SECRET_PASSWORD", PASSWORD).current_dir(&folder), &site, count);
    let results = fs::read(folder.path().join("results.json")).expect("the results");
    let results: BatchResults = serde_json::from_slice(&results).expect("results in JSON");
    assert_eq!((results.summary.total, results.summary.passed), (count, count));
    seconds
}
