//! The worker is killed before and after each write that the login-to-order journey makes to the store.

use serde_json::json;
use troupe_fixture::{TestStore, journey};
use troupe_protocol::Verdict;

use super::stage::{Stage, verdicts};
use super::victim::{Point, die_at};

const WRITES_FOR_EACH_VICTIM: usize = 6;

/// `restarts` is for the kills before a write, and its opposite for those after. The two stores share the four cases.
fn kill_at_every_write(server: TestStore, restarts: bool) {
    let stage = Stage::on(server);
    let mut batches = Vec::new();
    // Up to the write that records the result.
    while batches.last().is_none_or(|batch| stage.results_so_far(batch).summary.passed == 0) {
        let first = batches.len() * WRITES_FOR_EACH_VICTIM;
        assert!(first < 30, "the journey does not pass undisturbed");
        let (mut tests, mut points) = (Vec::new(), Vec::new());
        for nth in first..first + WRITES_FOR_EACH_VICTIM {
            for (after, restart) in [(false, restarts), (true, !restarts)] {
                let name = format!("write {nth}, after {after}, restart {restart}");
                tests.push(json!({"name": name, "steps": journey(&name), "restart": restart}));
                points.push(Point::write(nth, after));
            }
        }
        // Twelve pages share the machine, and a check after an unknown outcome waits out the step's time.
        let batch = stage.submit_with(json!(tests), "20s");
        die_at(&stage, &batch, &points);
        batches.push(batch);
    }

    let _survivor = stage.worker(12, "1m");
    let tests: Vec<_> = batches.iter().flat_map(|batch| stage.results(batch)).collect();
    for test in &tests {
        stage.assert_nothing_doubled(test);
        match (test.name.ends_with("restart true"), verdicts(test).as_slice()) {
            (true, [Verdict::Passed] | [Verdict::Error, Verdict::Passed]) => {}
            (false, [Verdict::Passed | Verdict::Error]) => assert!(stage.orders_of(&test.name) <= 1),
            _ => panic!("{test:#?}"),
        }
    }
    // Each of the three writes to the site is in doubt from its event until its observation, and nothing else is.
    let in_doubt: Vec<_> = tests.iter().filter(|test| test.attempts[0].verdict == Verdict::Error).collect();
    assert!((1..=3 * 2).contains(&in_doubt.len()), "{in_doubt:#?}");
    assert!(tests.len() >= 2 * 16, "eleven actions, three writes, the verdict and the result");
}

#[test]
#[ignore = "slow"]
fn a_kill_at_any_write_to_sqlite_leaves_one_verdict_and_no_second_order() {
    kill_at_every_write(TestStore::sqlite(), true);
}

#[test]
fn a_kill_at_any_write_to_redis_leaves_one_verdict_and_no_second_order() {
    kill_at_every_write(TestStore::redis(), false);
}
