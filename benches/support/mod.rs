//! What the benchmarks share: their argument, and timing a process that must place every order once.

use std::ffi::OsStr;
use std::fs;
use std::process::Command;
use std::time::Instant;

use tempfile::TempDir;
use troupe_fixture::{PASSWORD, Site, customers, journey_suite};
use troupe_protocol::BatchResults;

/// The number of journeys, as in `cargo bench --bench NAME -- 10`. None under `cargo test`, which must stay quick.
pub fn journeys_asked(default: usize) -> Option<usize> {
    let (flags, counts): (Vec<String>, Vec<String>) = std::env::args().skip(1).partition(|word| word == "--bench");
    if flags.is_empty() {
        return None;
    }
    match counts.first().map_or(Ok(default), |count| count.parse()) {
        Ok(count) if count > 0 && counts.len() <= 1 => Some(count),
        _ => {
            eprintln!("expected a number of journeys above 0, found {counts:?}");
            std::process::exit(2)
        }
    }
}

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

/// The command, with its defaults whatever is set here.
pub fn troupe() -> Command {
    let mut troupe = Command::new(env!("CARGO_BIN_EXE_troupe"));
    for (name, _) in std::env::vars_os() {
        if name.as_encoded_bytes().starts_with(b"TROUPE_") && name != "TROUPE_BROWSER" {
            troupe.env_remove(name);
        }
    }
    troupe
}

/// Times `troupe run` on a fresh site in a fresh folder. Panics unless every journey passed.
pub fn time_troupe(count: usize, flags: &[&OsStr]) -> f64 {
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
