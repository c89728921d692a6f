//! The shop's journeys under Troupe and under Playwright Test, on the same browser, as whole processes.

use std::cell::RefCell;
use std::path::Path;
use std::time::Duration;

use tempfile::TempDir;

use crate::playwright::{Isolation, Setting, compare};
use crate::processes::peak_memory;
use crate::rounds::{Rounds, Unit, best_setting, is_alone};
use crate::support::install::node;
use crate::support::orders::time_troupe;

pub fn time(rounds: Rounds, count: usize, isolations: &[Isolation]) {
    compare(rounds, isolations, &|| time_troupe(count, &[]), &|setting| setting.time_journeys(count, false));
}

pub fn screenshots(rounds: Rounds, count: usize) {
    let ours = || time_troupe(count, &["--screenshots", "all"]);
    compare(rounds, &[Isolation::NewContexts], &ours, &|setting| setting.time_journeys(count, true));
}

/// Both with `--trace on`. The bytes are those of the same runs: Troupe's whole store, with its logs and results, and
/// Playwright's folder of traces, which also have a film of the screen.
pub fn trace(rounds: Rounds, count: usize) {
    let (setting, sizes) = (Setting::best(), [RefCell::new(Vec::new()), RefCell::new(Vec::new())]);
    let in_folder = |side: usize, run: &dyn Fn(&str) -> f64| {
        let folder = TempDir::new().expect("a folder");
        let seconds = run(&folder.path().display().to_string());
        sizes[side].borrow_mut().push(bytes_in(folder.path()) as f64 / 1024.0 / count as f64);
        seconds
    };
    let ours = || {
        in_folder(0, &|folder| {
            let seconds = time_troupe(count, &["--trace", "on", "--store", &format!("sqlite:{folder}/store.db")]);
            // The write-ahead log has copies of the database's pages, and does not grow with the number of tests.
            let store = rusqlite::Connection::open(format!("{folder}/store.db")).expect("the store opens");
            store.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)").expect("the log is folded in");
            seconds
        })
    };
    let peer = || in_folder(1, &|folder| setting.time_journeys_with(count, &["--trace", "on", "--output", folder]));
    rounds.compare(Unit::Cost("s"), &[("Troupe", &ours), (&setting.to_string(), &peer)]);
    let [ours, peer] = [0, 1].map(|side| &sizes[side]).map(|own| move || own.borrow_mut().remove(0));
    rounds.compare(Unit::Cost("KiB a test"), &[("Troupe", &ours), (&setting.to_string(), &peer)]);
}

/// What passing tests pay for the trace that a failure would leave. A small difference needs more rounds.
pub fn trace_off(rounds: Rounds, count: usize) {
    let (default, off) = (|| time_troupe(count, &[]), || time_troupe(count, &["--trace", "off"]));
    Rounds(3 * rounds.0).compare(Unit::Cost("s"), &[("Troupe", &default), ("With --trace off", &off)]);
}

fn bytes_in(path: &Path) -> u64 {
    match path.read_dir() {
        Ok(entries) => entries.flatten().map(|entry| bytes_in(&entry.path())).sum(),
        Err(_) => path.metadata().map_or(0, |file| file.len()),
    }
}

/// Both run as many tests at once as Troupe does by default.
pub fn memory(rounds: Rounds, count: usize) {
    let workers = (3 * crate::cores()).min(16);
    let (setting, workers) = (Setting::new(workers, true), workers.to_string());
    // Installed first, so that npm is in no sample.
    node("playwright");
    let ours = || peak_memory(Duration::from_millis(250), || _ = time_troupe(count, &["--workers", &workers]));
    let peer = || peak_memory(Duration::from_millis(250), || _ = setting.time_journeys(count, false));
    rounds.compare(Unit::Cost("MiB"), &[("Troupe", &ours), (&setting.to_string(), &peer)]);
}

pub fn one(rounds: Rounds) {
    let trial = |setting: Setting| setting.time_journeys(1, false);
    if !is_alone() {
        trial(Setting::new(1, false));
    }
    let setting = best_setting(&[Setting::new(1, false), Setting::new(1, true)], trial);
    let sides = [("Troupe", &(|| time_troupe(1, &[])) as &dyn Fn() -> f64), (&setting.to_string(), &|| trial(setting))];
    Rounds(3 * rounds.0).compare(Unit::Cost("s"), &sides);
}
