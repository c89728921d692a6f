//! Who holds a thread when its worker freezes, dawdles, is told to go, dies, or loses its store.

use std::time::Duration;

use rustix::process::Signal;
use serde_json::{Value, json};
use troupe_fixture::{TestStore, customers, journey};
use troupe_protocol::{ResumeCause, ThreadState, Verdict};

use super::stage::{Stage, assert_resumed_in_place, first_thread, signal, verdicts};
use super::victim::{Point, die_at};
use crate::support::{assert_mentions, failure};

const PAUSE: usize = 9;

/// The journey, with a pause before the order.
fn hesitant(seconds: u32) -> Value {
    let mut steps = journey("Ada");
    steps.insert(PAUSE, format!("Wait {seconds} seconds"));
    json!([{"name": "Ada", "steps": steps, "restart": false}])
}

#[test]
fn a_frozen_worker_that_wakes_after_a_takeover_stores_nothing_and_sends_no_order() {
    // Not on SQLite, where a frozen writer can hold up everyone.
    let stage = Stage::on(TestStore::redis());
    let (batch, mut sleeper) = (stage.submit(hesitant(3)), stage.worker(1, "2s"));
    let thread = first_thread(&batch);
    sleeper.reaches("it is about to order", || stage.has_reached(&thread, PAUSE));
    signal(&sleeper, Signal::STOP);
    assert_resumed_in_place(&stage.finish(&batch)[0]);
    let log = stage.stored(&thread);

    signal(&sleeper, Signal::CONT);
    // It has one worker, so it is done with the lost thread once it has run another.
    assert_eq!(verdicts(&stage.results(&stage.submit(json!([{"steps": ["Go to /login"]}])))[0]), [Verdict::Passed]);
    assert_eq!((stage.stored(&thread), stage.site.count("POST /checkout")), (log, 1));
    assert_resumed_in_place(&stage.results(&batch)[0]);
}

#[test]
fn the_time_that_a_worker_was_frozen_fails_no_step() {
    let stage = Stage::on(TestStore::redis());
    let poll = "setInterval(async () => out.textContent = await (await fetch('/news')).text(), 300)";
    stage.site.page("/ticker", &format!("<p id=out></p><script>{poll}</script>"));
    stage.site.page("/news", "Nothing yet");
    let batch = stage.submit_with(json!([{"steps": ["Go to /ticker", r#"Wait for "Ready""#]}]), "10s");
    let mut worker = stage.worker(1, "1m");
    worker.reaches("it waits", || stage.has_reached(&first_thread(&batch), 1) && stage.site.count("GET /news") > 1);
    signal(&worker, Signal::STOP);
    std::thread::sleep(Duration::from_secs(11));
    let polls = stage.site.count("GET /news");
    signal(&worker, Signal::CONT);
    worker.reaches("the page polls again", || stage.site.count("GET /news") > polls);
    stage.site.page("/news", "Ready");
    assert_eq!(verdicts(&stage.results(&batch)[0]), [Verdict::Passed]);
}

#[test]
fn a_step_that_lasts_many_leases_is_not_reclaimed() {
    let stage = Stage::on(TestStore::redis());
    let (batch, _rivals) = (stage.submit(hesitant(13)), [stage.worker(2, "4s"), stage.worker(2, "4s")]);
    let test = &stage.results(&batch)[0];
    assert_eq!((verdicts(test), test.attempts[0].resumes), (vec![Verdict::Passed], 0), "{test:#?}");
}

#[test]
fn sigterm_hands_a_thread_over_without_waiting_for_its_lease() {
    let stage = Stage::new();
    let (batch, mut leaver) = (stage.submit(hesitant(3)), stage.worker(1, "1h"));
    leaver.reaches("it is about to order", || stage.has_reached(&first_thread(&batch), PAUSE));
    signal(&leaver, Signal::TERM);
    leaver.finish().exits(0);
    stage.project.assert_no_browser_is_left();
    assert_resumed_in_place(&stage.finish(&batch)[0]);
    assert_eq!(ThreadState::fold(&stage.log(&first_thread(&batch))).resumes_for(&ResumeCause::Released), 1);
    assert_eq!((stage.site.logins(), stage.site.orders().len()), (1, 1));
}

#[test]
fn a_thread_that_kills_three_workers_ends_as_error() {
    let stage = Stage::new();
    let batch = stage.submit(json!([{"steps": ["Go to /login", "Reload"]}]));
    for point in [Point::before_step(1), Point::first("resumed", true), Point::first("resumed", true)] {
        die_at(&stage, &batch, &[point]);
    }
    let test = &stage.finish(&batch)[0];
    assert_eq!(verdicts(test), [Verdict::Error]);
    assert_mentions(&failure(test).message, &["3 workers died"]);
}

#[test]
fn redis_going_away_in_mid_batch_is_waited_out() {
    let mut stage = Stage::on(TestStore::redis_to_kill());
    let tests = customers(6).iter().map(|name| json!({"name": name, "steps": journey(name)})).collect();
    let (batch, hold, mut worker) = (stage.submit(tests), stage.site.hold("/checkout"), stage.worker(2, "2s"));
    worker.reaches("two orders wait for their answers", || stage.site.orders().len() == 2);
    let TestStore::Redis(redis) = &mut stage.server else { unreachable!() };
    redis.kill();
    drop(hold);
    // For longer than the lease.
    std::thread::sleep(Duration::from_secs(3));
    redis.restart();

    stage.results(&batch).iter().for_each(|test| assert_eq!(verdicts(test), [Verdict::Passed], "{test:#?}"));
    assert_eq!(stage.site.orders().len(), 6);
    assert_eq!(verdicts(&stage.results(&stage.submit(json!([{"steps": ["Go to /login"]}])))[0]), [Verdict::Passed]);
}

#[test]
fn a_short_run_of_chaos_loses_no_verdict_and_doubles_no_write() {
    let tally = super::chaos::run(TestStore::redis_to_kill(), 30, 8, 1);
    assert_eq!(tally.passed + tally.errors.len(), 30);
    assert!(tally.resumed_in_place + tally.restarted > 0, "the faults hit something: {tally:?}");
}

#[test]
#[ignore = "slow"]
fn a_short_run_of_chaos_on_postgres_does_the_same() {
    let tally = super::chaos::run(super::chaos::own_postgres(), 15, 4, 1);
    assert_eq!(tally.passed + tally.errors.len(), 15);
    assert!(tally.resumed_in_place + tally.restarted > 0, "the faults hit something: {tally:?}");
}

#[test]
fn a_sentinels_failover_loses_no_verdict() {
    assert_eq!(super::failover::run(9).summary.passed, 9);
}
