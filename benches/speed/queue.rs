//! The queue: empty tests a second, and what a claim costs when many wait.

use std::process::Command;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use troupe::batch::{self, Plan};
use troupe::protocol::{BatchSpec, BatchStatus, WorkerId};
use troupe::{Agent, Host, Supervisor, SupervisorOptions, ThreadId};
use troupe_fixture::{RedisServer, TestStore};

use crate::block_on;
use crate::peers::report;
use crate::rounds::{Rounds, Unit, best_setting, spread};
use crate::support::install::node;

const JOBS: usize = 30_000;
const AT_ONCE: usize = 100;

pub fn batch_of(suite: &Value) -> BatchSpec {
    let folder = tempfile::tempdir().expect("a folder");
    let file = folder.path().join("suite.json");
    std::fs::write(&file, suite.to_string()).expect("the suite");
    let (suites, problems) = troupe::suite::load(&[file]);
    assert!(problems.is_empty(), "{problems:?}");
    Plan::default().batch(suites)
}

/// A batch of that many tests with no steps.
fn empty(count: usize, locks: &[&str]) -> BatchSpec {
    let mut batch = batch_of(&json!([{"steps": ["Reload"], "locks": locks}]));
    let mut unit = batch.units.remove(0);
    unit.test.steps.clear();
    for number in 0..count {
        unit.test.id = troupe::protocol::TestId::new(number.to_string());
        batch.units.push(unit.clone());
    }
    batch
}

/// Queues the batch, and returns the seconds from a supervisor's start to the last verdict.
pub async fn work_off(host: &Host, agent: Agent, workers: usize, batch: &BatchSpec) -> (f64, BatchStatus) {
    batch::submit(host.store.as_ref(), batch, &[]).await.expect("the batch is stored");
    let began = Instant::now();
    let mut supervisor = Supervisor::start(host.clone(), agent, SupervisorOptions::new(workers, None));
    let status = until_done(host, batch).await;
    let seconds = began.elapsed().as_secs_f64();
    supervisor.drain().await.expect("the supervisor stops");
    (seconds, status)
}

pub async fn until_done(host: &Host, batch: &BatchSpec) -> BatchStatus {
    loop {
        match host.store.status(&batch.id).await.expect("the store answers") {
            Some(status) if status.done => return status,
            _ => tokio::time::sleep(Duration::from_millis(10)).await,
        }
    }
}

/// Each is claimed, has its start and its verdict logged under its lease, and is finished with its result and history.
async fn troupe_jobs() -> f64 {
    let (redis, batch) = (RedisServer::start(), empty(JOBS, &[]));
    let host = Host::open(&redis.url()).await.expect("the store");
    let (seconds, status) = work_off(&host, Agent::new().without_browser(), AT_ONCE, &batch).await;
    assert_eq!(status.summary.skipped, JOBS);
    for position in 0..JOBS as u32 {
        assert_eq!(host.store.events(&ThreadId::of_attempt(&batch.id, position, 1), 0).await.expect("a log").len(), 2);
    }
    JOBS as f64 / seconds
}

pub fn empty_tests(rounds: Rounds) {
    let bullmq = |at_once: usize| {
        let (redis, mut command) = (RedisServer::start(), Command::new("node"));
        command.arg(node("bullmq").join("jobs.js")).args([redis.url(), JOBS.to_string()]);
        JOBS as f64 / report(command.env("CONCURRENCY", at_once.to_string()), JOBS).seconds
    };
    let at_once = best_setting(&[30, 100, 300], |at_once| -bullmq(at_once));
    let peer = format!("BullMQ, {at_once} at once");
    rounds.compare(Unit::Rate("a second"), &[("Troupe", &|| block_on(troupe_jobs())), (&peer, &|| bullmq(at_once))]);
}

/// In the worse case, all that are queued wait for a lock, and a claim must look past them.
pub fn depth() {
    for (name, new_store) in [("SQLite", TestStore::sqlite as fn() -> TestStore), ("Redis", TestStore::redis)] {
        for (locks, case) in [(&[][..], "queued"), (&["admin"], "waiting for a lock")] {
            for count in [100, 100_000] {
                let micros = block_on(time_claims(&new_store(), count, locks));
                println!("{name}, {count} {case}: {} µs a claim", spread(micros));
            }
        }
    }
}

async fn time_claims(place: &TestStore, count: usize, locks: &[&str]) -> Vec<f64> {
    let store = troupe::store::open(&place.url()).await.expect("the store");
    let mut batch = empty(count + 2, locks);
    batch.units[count + 1].test.locks.clear();
    batch::submit(store.as_ref(), &batch, &[]).await.expect("the batch is stored");
    let (worker, queues) = (WorkerId::new("bench"), store.queues().await.expect("the queues"));
    let claim =
        || async { store.claim(&worker, &queues, Duration::from_secs(600)).await.expect("an answer").expect("a job") };
    let (_holder, mut micros) = (claim().await, Vec::new());
    for _ in 0..1_000 {
        let began = Instant::now();
        let lease = claim().await.lease;
        micros.push(began.elapsed().as_secs_f64() * 1e6);
        store.release(&lease).await.expect("the job goes back");
    }
    micros
}
