//! From a worker's end to the next holder's first event: `cargo bench --bench takeover -- [ROUNDS [LEASE_SECONDS]]`.

#[allow(dead_code, reason = "the product tests use the rest")]
#[path = "../tests/product/resume/stage.rs"]
mod stage;
#[allow(dead_code, reason = "the product tests use the rest")]
#[path = "../tests/product/support.rs"]
mod support;

#[path = "support/arguments.rs"]
mod arguments;

use std::time::Duration;

use rustix::process::Signal;
use serde_json::json;
use stage::{Stage, first_thread, signal};
use troupe_fixture::TestStore;
use troupe_protocol::Timestamp;

/// `delay` moves the signal about between two renewals of the lease.
fn seconds_to_take_over(server: TestStore, ending: Signal, lease: &str, delay: Duration) -> f64 {
    let stage = Stage::on(server);
    let thread = first_thread(&stage.submit(json!([{"steps": ["Go to /login", "Wait 4 minutes"]}])));
    let mut holder = stage.worker(1, lease);
    holder.reaches("it holds the thread", || stage.has_reached(&thread, 1));
    let mut next = stage.worker(1, lease);
    next.reaches("it stands by", || stage.runtime.block_on(stage.store.workers()).unwrap().len() == 2);
    std::thread::sleep(delay);

    let ended = Timestamp::now();
    signal(&holder, ending);
    next.reaches("its first event is stored", || stage.log(&thread).iter().any(|event| event.kind() == "resumed"));
    Timestamp::now().duration_since(ended).as_secs_f64()
}

fn main() {
    let Some([rounds, lease]) = arguments::numbers([("ROUNDS", 5), ("LEASE_SECONDS", 10)]) else { return };
    let stores = [("SQLite", TestStore::sqlite as fn() -> TestStore), ("Redis", TestStore::redis)];
    for (store, start) in stores {
        for (name, ending, limit) in [("SIGKILL", Signal::KILL, lease + 2), ("SIGTERM", Signal::TERM, 2)] {
            let delays = (0..rounds).map(|round| Duration::from_secs_f64(round as f64 / rounds as f64));
            let mut seconds: Vec<f64> =
                delays.map(|delay| seconds_to_take_over(start(), ending, &format!("{lease}s"), delay)).collect();
            seconds.sort_by(f64::total_cmp);
            let (median, worst) = (seconds[rounds / 2], seconds[rounds - 1]);
            println!(
                "{store:<6} {name}, lease {lease} s: median {median:.2} s, worst {worst:.2} s of {rounds} (limit {limit} s)"
            );
            assert!(worst < limit as f64, "the takeover took too long");
        }
    }
}
