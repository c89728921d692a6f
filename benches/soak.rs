//! 200 journeys on 4 workers, five runs in a row on each store: every journey passes and orders exactly once.

mod support;

use support::arguments;
use support::orders::time_troupe;
use troupe_fixture::TestStore;

const RUNS: usize = 5;

fn main() {
    let Some([count]) = arguments::numbers([("JOURNEYS", 200)]) else { return };
    for (name, store) in [("SQLite", TestStore::sqlite()), ("Redis", TestStore::redis())] {
        for run in 1..=RUNS {
            let seconds = time_troupe(count, &["--workers", "4", "--store", &store.url()]);
            println!("{name:<6} run {run} of {RUNS}: {count} passed, {count} orders, {seconds:.1} s");
        }
    }
}
