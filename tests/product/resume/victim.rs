//! A worker that dies at a chosen write to the store: this test binary run again, as a real supervisor.
//!
//! To spare a browser for each death, it runs a whole batch at once. Each test stands still at its own write, as it
//! would in a dead process, and the last to get there kills the process with SIGKILL.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use async_trait::async_trait;
use rustix::process::{Signal, getpid, kill_process};
use serde::{Deserialize, Serialize};
use serde_json::json;
use tokio::sync::watch;
use troupe::store::{
    Acquired, Backlog, Blob, Claim, Job, Lease, LiveWorker, Queue, Renewal, Sequel, Store, StoreError, ThreadInfo,
};
use troupe::{Agent, Browsers, Host, LaunchOptions, Supervisor, SupervisorOptions};
use troupe_protocol::{AttemptResult, BatchId, BatchSpec, BatchStatus, BlobId, PastRun, ThreadId, Usage, WorkerId};

use super::stage::{Stage, first_thread};
use crate::support::Running;

type Result<T> = std::result::Result<T, StoreError>;

const PLAN: &str = "VICTIM_PLAN";
/// The test that turns into the victim where [`PLAN`] is set.
const ENTRY: &str = "resume::victim::a_victim_dies_on_either_side_of_the_write_that_it_is_told";

/// Just before or after a thread's `nth` write, from 0, among those whose events contain a text.
#[derive(Clone, Serialize, Deserialize)]
pub struct Point {
    containing: String,
    nth: usize,
    after: bool,
}

impl Point {
    pub fn write(nth: usize, after: bool) -> Self {
        Self { containing: String::new(), nth, after }
    }

    pub fn first(kind: &str, after: bool) -> Self {
        Self { containing: format!(r#""kind":"{kind}""#), nth: 0, after }
    }

    /// The steps before the one at this position are in the log, and it has not run.
    pub fn before_step(step: usize) -> Self {
        Self { containing: format!(r#""step":{step}}}"#), nth: 0, after: true }
    }

    /// The step at this position has run, and what came of it is not in the log.
    pub fn unobserved(step: usize) -> Self {
        Self { after: false, ..Self::before_step(step + 1) }
    }
}

/// Returns when a worker has died with each of the batch's tests at its point, or past its last write.
#[track_caller]
pub fn die_at(stage: &Stage, batch: &BatchId, points: &[Point]) {
    die_with_browser(stage, batch, points, None);
}

#[track_caller]
pub fn die_with_browser(stage: &Stage, batch: &BatchId, points: &[Point], browser: Option<&Path>) {
    let mut command = Command::new(std::env::current_exe().unwrap());
    for (name, value) in stage.project.command(&[]).get_envs() {
        match value {
            Some(value) => command.env(name, value),
            None => command.env_remove(name),
        };
    }
    command.args([ENTRY, "--exact", "--nocapture"]).env(PLAN, json!([batch, points, browser]).to_string());
    let settings = std::fs::read_to_string(stage.project.path("troupe.toml")).unwrap_or_default();
    let settings: toml::Table = toml::from_str(&settings).unwrap();
    command.envs(settings.get("mail").and_then(toml::Value::as_str).map(|url| ("TROUPE_MAIL", url)));
    let victim = Running::start(&mut command).finish();
    assert_eq!(victim.code, None, "{victim}");
}

fn be_the_victim(plan: &str) {
    let (batch, points, browser): (BatchId, Vec<Point>, Option<PathBuf>) = serde_json::from_str(plan).unwrap();
    actix::System::with_tokio_rt(|| tokio::runtime::Runtime::new().unwrap()).block_on(async {
        let inner = troupe::store::open(&std::env::var("TROUPE_STORE").unwrap()).await.unwrap();
        let options = SupervisorOptions::new(points.len(), Some(batch));
        let mut host =
            Host::new(Arc::new(Fatal { inner, points, writes: Mutex::default(), arrived: Mutex::default() }));
        host.browsers = Browsers::new(LaunchOptions::new(browser, false));
        host.mail = std::env::var("TROUPE_MAIL").ok().map(|url| troupe::Mailpit::new(&url).unwrap());
        host.lease = Duration::from_secs(2);
        Supervisor::start(host, Agent::new(), options).stopped().await.unwrap();
    });
}

struct Fatal {
    inner: Arc<dyn Store>,
    /// By position in the batch.
    points: Vec<Point>,
    writes: Mutex<HashMap<ThreadId, usize>>,
    arrived: Mutex<HashSet<usize>>,
}

fn position(thread: &ThreadId) -> usize {
    thread.as_str().rsplit('.').nth(1).unwrap().parse().unwrap()
}

impl Fatal {
    async fn write(&self, thread: &ThreadId, events: &str, write: impl Future<Output = Result<()>>) -> Result<()> {
        let point = &self.points[position(thread)];
        let is_fatal = events.contains(&point.containing) && {
            let mut writes = self.writes.lock().unwrap();
            let count = writes.entry(thread.clone()).or_default();
            *count += 1;
            *count > point.nth
        };
        if !is_fatal {
            return write.await;
        } else if point.after {
            write.await?;
        }
        self.arrive(thread);
        std::future::pending().await
    }

    fn arrive(&self, thread: &ThreadId) {
        let mut arrived = self.arrived.lock().unwrap();
        arrived.insert(position(thread));
        if arrived.len() == self.points.len() {
            kill_process(getpid(), Signal::KILL).unwrap();
        }
    }
}

#[async_trait]
impl Store for Fatal {
    async fn append(&self, lease: &Lease, seq: u64, events: &[String], blobs: &[Blob]) -> Result<()> {
        self.write(&lease.thread, &events.concat(), self.inner.append(lease, seq, events, blobs)).await
    }
    async fn finish(&self, lease: &Lease, attempt: &AttemptResult, sequel: &Sequel) -> Result<()> {
        self.write(&lease.thread, "", self.inner.finish(lease, attempt, sequel)).await?;
        if attempt.last {
            self.arrive(&lease.thread);
        }
        Ok(())
    }
    async fn submit(&self, batch: &BatchSpec, jobs: &[Job], blobs: &[Blob]) -> Result<()> {
        self.inner.submit(batch, jobs, blobs).await
    }
    async fn batch(&self, id: &BatchId) -> Result<Option<BatchSpec>> {
        self.inner.batch(id).await
    }
    async fn attempts(&self, id: &BatchId, skip: usize) -> Result<Vec<AttemptResult>> {
        self.inner.attempts(id, skip).await
    }
    async fn queues(&self) -> Result<Vec<Queue>> {
        self.inner.queues().await
    }
    async fn claim(&self, worker: &WorkerId, queues: &[Queue], ttl: Duration) -> Result<Option<Claim>> {
        self.inner.claim(worker, queues, ttl).await
    }
    async fn acquire(&self, lease: &Lease, worker: &WorkerId, ttl: Duration) -> Result<Acquired> {
        self.inner.acquire(lease, worker, ttl).await
    }
    async fn renew(&self, leases: &[Lease], ttl: Duration) -> Result<Vec<Renewal>> {
        self.inner.renew(leases, ttl).await
    }
    async fn release(&self, lease: &Lease) -> Result<()> {
        self.inner.release(lease).await
    }
    async fn events(&self, thread: &ThreadId, from: u64) -> Result<Vec<String>> {
        self.inner.events(thread, from).await
    }
    async fn blob(&self, thread: &ThreadId, id: &BlobId) -> Result<Option<Vec<u8>>> {
        self.inner.blob(thread, id).await
    }
    async fn thread(&self, thread: &ThreadId) -> Result<Option<ThreadInfo>> {
        self.inner.thread(thread).await
    }
    async fn request_stop(&self, thread: &ThreadId) -> Result<()> {
        self.inner.request_stop(thread).await
    }
    async fn announce(&self, worker: &LiveWorker, ttl: Duration) -> Result<bool> {
        self.inner.announce(worker, ttl).await
    }
    async fn workers(&self) -> Result<Vec<LiveWorker>> {
        self.inner.workers().await
    }
    async fn charge(&self, account: &str, call: &str, usage: Usage) -> Result<Usage> {
        self.inner.charge(account, call, usage).await
    }
    async fn status(&self, id: &BatchId) -> Result<Option<BatchStatus>> {
        self.inner.status(id).await
    }
    async fn batches(&self, after: Option<&BatchId>, limit: usize) -> Result<Vec<BatchStatus>> {
        self.inner.batches(after, limit).await
    }
    async fn cancel(&self, id: &BatchId) -> Result<()> {
        self.inner.cancel(id).await
    }
    async fn history(&self, keys: &[String], limit: usize) -> Result<Vec<Vec<PastRun>>> {
        self.inner.history(keys, limit).await
    }
    async fn forget_batch(&self, id: &BatchId, keys: &[String]) -> Result<bool> {
        self.inner.forget_batch(id, keys).await
    }
    async fn forget_thread(&self, thread: &ThreadId, length: u64) -> Result<bool> {
        self.inner.forget_thread(thread, length).await
    }
    async fn named_threads(&self) -> Result<Vec<ThreadId>> {
        self.inner.named_threads().await
    }
    async fn backlog(&self) -> Result<Vec<Backlog>> {
        self.inner.backlog().await
    }
    async fn enqueue(&self, lease: &Lease, queue: &Queue, rank: i64) -> Result<()> {
        self.inner.enqueue(lease, queue, rank).await
    }
    async fn dequeue(&self, lease: &Lease) -> Result<()> {
        self.inner.dequeue(lease).await
    }
    async fn request_drain(&self, worker: &WorkerId) -> Result<bool> {
        self.inner.request_drain(worker).await
    }
    fn changes(&self) -> watch::Receiver<()> {
        self.inner.changes()
    }
    async fn warnings(&self) -> Result<Vec<String>> {
        self.inner.warnings().await
    }
}

#[test]
fn a_victim_dies_on_either_side_of_the_write_that_it_is_told() {
    if let Ok(plan) = std::env::var(PLAN) {
        be_the_victim(&plan);
    }
    let stage = Stage::new();
    let stored = [false, true].map(|after| {
        let batch = stage.submit(json!([{"steps": ["Go to /login"]}]));
        die_at(&stage, &batch, &[Point::write(0, after)]);
        stage.log(&first_thread(&batch)).iter().map(|event| event.kind()).collect::<Vec<_>>()
    });
    assert_eq!(stored, [vec![], vec!["started", "message", "action"]]);
    assert_eq!(stage.site.count("GET /login"), 0);
}
