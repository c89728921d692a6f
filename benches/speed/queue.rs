//! The queue: empty tests a second, and what a claim costs when many wait.

use std::process::Command;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use troupe::batch::{self, Plan};
use troupe::protocol::{BatchSpec, BatchStatus, LeaseToken, WorkerId};
use troupe::store::{Lease, Renewal};
use troupe::{Agent, Host, Supervisor, SupervisorOptions, ThreadId};
use troupe_fixture::{RedisServer, TestStore};

use crate::block_on;
use crate::peers::report;
use crate::rounds::{Rounds, Unit, best_setting, spread};
use crate::support::install::node;

const JOBS: usize = 30_000;
const AT_ONCE: usize = 100;
const LEASE: Duration = Duration::from_secs(600);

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
    // PostgreSQL has a round trip for each statement, and would take minutes over 100,000.
    let stores = [
        ("SQLite", TestStore::sqlite as fn() -> TestStore, 100_000),
        ("Redis", TestStore::redis, 100_000),
        ("PostgreSQL", TestStore::postgres, 10_000),
    ];
    for (name, new_store, most) in stores {
        for (locks, case) in [(&[][..], "queued"), (&["admin"], "waiting for a lock")] {
            for count in [100, most] {
                println!("{name}, {count} {case}: {}", block_on(time_claims(&new_store(), count, locks)));
            }
        }
    }
}

async fn time_claims(place: &TestStore, count: usize, locks: &[&str]) -> String {
    let store = troupe::store::open(&place.url()).await.expect("the store");
    let mut batch = empty(count + 2, locks);
    batch.units[count + 1].test.locks.clear();
    let (stored, submitting) = longest_stall(place, batch::submit(store.as_ref(), &batch, &[])).await;
    stored.expect("the batch is stored");
    let (worker, queues) = (WorkerId::new("bench"), store.queues().await.expect("the queues"));
    let claim = || async { store.claim(&worker, &queues, LEASE).await.expect("an answer").expect("a job") };
    let (_holder, mut micros) = (claim().await, Vec::new());
    let ((lease, first), claiming) = longest_stall(place, async {
        let began = Instant::now();
        (claim().await.lease, began.elapsed())
    })
    .await;
    store.release(&lease).await.expect("the job goes back");
    for _ in 0..1_000 {
        let began = Instant::now();
        let lease = claim().await.lease;
        micros.push(began.elapsed().as_secs_f64() * 1e6);
        store.release(&lease).await.expect("the job goes back");
    }
    let stalls = format!("longest stall {claiming:.1?} in that, {submitting:.1?} in the submission");
    format!("{} µs a claim, after a first of {first:.1?}; {stalls}", spread(micros))
}

/// The longest that another worker, with a connection and a thread of its own, waits for a renewal during `work`.
async fn longest_stall<T>(place: &TestStore, work: impl Future<Output = T>) -> (T, Duration) {
    let other = troupe::store::open(&place.url()).await.expect("the store");
    let held = [Lease { thread: "bystander".parse().expect("an id"), token: LeaseToken::generate() }];
    other.acquire(&held[0], &WorkerId::new("bystander"), LEASE).await.expect("a lease");
    let (stop, mut stopped) = tokio::sync::oneshot::channel::<()>();
    let renewing = tokio::spawn(async move {
        let mut longest = Duration::ZERO;
        loop {
            let began = Instant::now();
            assert_eq!(other.renew(&held, LEASE).await.expect("an answer"), [Renewal::Renewed]);
            longest = longest.max(began.elapsed());
            if tokio::time::timeout(Duration::from_millis(2), &mut stopped).await.is_ok() {
                other.release(&held[0]).await.expect("the lease ends");
                return longest;
            }
        }
    });
    let outcome = work.await;
    drop(stop);
    (outcome, renewing.await.expect("the renewals"))
}
