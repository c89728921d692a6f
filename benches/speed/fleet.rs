//! A `troupe worker` on Redis: what it costs Redis, what it uses when idle, and whether it grows.

use std::path::Path;
use std::process::Stdio;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tempfile::TempDir;
use troupe::protocol::{BatchSpec, Timestamp};
use troupe::{Event, Host, ThreadId, batch};
use troupe_fixture::{PASSWORD, RedisServer, Site, journey, journey_suite};

use crate::block_on;
use crate::processes::{cpu_seconds, descendants, descriptors, memory};
use crate::queue::{batch_of, until_done};
use crate::rounds::spread;
use crate::support::command::{Service, troupe};

struct Fleet {
    worker: Service,
    host: Host,
    redis: RedisServer,
    site: Site,
    temporary: TempDir,
}

impl Fleet {
    async fn start() -> Self {
        let (redis, temporary, mut troupe) = (RedisServer::start(), TempDir::new().expect("a folder"), troupe());
        troupe.args(["worker", "--store", &redis.url()]).env("TMPDIR", temporary.path()).stderr(Stdio::null());
        let worker = Service(troupe.env("TROUPE_SECRET_PASSWORD", PASSWORD).spawn().expect("troupe starts"));
        let host = Host::open(&redis.url()).await.expect("the store");
        let fleet = Self { worker, host, redis, site: Site::start(), temporary };
        fleet.run(&fleet.short_tests(1)).await;
        fleet
    }

    /// The worker's own, and its browser's.
    fn processes(&self) -> [Vec<u32>; 2] {
        let worker = self.worker.0.id();
        [vec![worker], descendants(worker)]
    }

    /// Each has a context, a write, a cookie and two pages.
    fn short_tests(&self, count: usize) -> Value {
        let steps = ["Go to /login", r#"Click "Sign in""#, r#"Verify "Wrong email" is visible"#];
        json!({"base_url": self.site.url(), "tests": vec![json!({"steps": steps}); count]})
    }

    /// Returns the batch and when it was submitted, once all of it has passed.
    async fn run(&self, suite: &Value) -> (BatchSpec, Timestamp) {
        let (batch, submitted) = (batch_of(suite), Timestamp::now());
        batch::submit(self.host.store.as_ref(), &batch, &[]).await.expect("the batch is stored");
        // Not by asking often, which would count as Redis's work.
        let mut changes = self.host.store.changes();
        while !self.host.store.queues().await.expect("the queues").is_empty() {
            changes.changed().await.expect("news");
        }
        assert_eq!(until_done(&self.host, &batch).await.summary.passed, batch.units.len());
        (batch, submitted)
    }
}

pub fn capacity() {
    const JOURNEYS: usize = 40;
    block_on(async {
        let fleet = Fleet::start().await;
        let figures = ["used_cpu_sys", "used_cpu_user", "used_memory"];
        let (before, began) = (figures.map(|name| fleet.redis.figure(name)), Instant::now());
        fleet.run(&journey_suite(&fleet.site.url(), JOURNEYS)).await;
        let (seconds, steps) = (began.elapsed().as_secs_f64(), (JOURNEYS * journey("").len()) as f64);
        let [system, user, bytes] = [0, 1, 2].map(|place| fleet.redis.figure(figures[place]) - before[place]);
        println!("a step takes {:.0} µs of Redis's time and {:.0} bytes", (system + user) * 1e6 / steps, bytes / steps);
        println!("a worker process makes {:.0} steps a second", steps / seconds);
    });
}

pub fn idle() {
    const WATCHED: Duration = Duration::from_secs(20);
    block_on(async {
        let fleet = Fleet::start().await;
        tokio::time::sleep(Duration::from_secs(3)).await;
        let groups = fleet.processes();
        let before = groups.each_ref().map(|pids| cpu_seconds(pids));
        tokio::time::sleep(WATCHED).await;
        let [own, browser] = [0, 1].map(|n| (cpu_seconds(&groups[n]) - before[n]) * 100.0 / WATCHED.as_secs_f64());
        println!("idle, the worker uses {own:.2}% of a core and its browser {browser:.2}%");
        let mut delays = Vec::new();
        for _ in 0..15 {
            tokio::time::sleep(Duration::from_millis(fastrand::u64(300..800))).await;
            let (batch, submitted) = fleet.run(&fleet.short_tests(1)).await;
            let log = fleet.host.store.events(&ThreadId::of_attempt(&batch.id, 0, 1), 0).await.expect("the log");
            delays.push(Event::decode_log(&log).0[0].at.duration_since(submitted).as_secs_f64() * 1e3);
        }
        println!("a test starts {} ms after its submission does", spread(delays));
    });
}

fn files_and_bytes(folder: &Path) -> (u64, u64) {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter_map(|entry| Some((entry.metadata().ok()?, entry.path()))).fold((0, 0), |sum, (found, path)| {
        let inner = if found.is_dir() { files_and_bytes(&path) } else { (0, found.len()) };
        (sum.0 + inner.0 + 1, sum.1 + inner.1)
    })
}

pub fn endurance() {
    const STRETCH: usize = 500;
    block_on(async {
        let fleet = Fleet::start().await;
        println!("tests | worker MiB, descriptors | browser MiB, descriptors | temporary files, KiB");
        for stretch in 1..=10 {
            fleet.run(&fleet.short_tests(STRETCH)).await;
            tokio::time::sleep(Duration::from_secs(1)).await;
            let groups = fleet.processes();
            let [own, browser] = groups.map(|pids| format!("{:.1}, {}", memory(&pids), descriptors(&pids)));
            let (files, bytes) = files_and_bytes(fleet.temporary.path());
            println!("{:>5} | {own} | {browser} | {files}, {}", stretch * STRETCH, bytes / 1024);
        }
    });
}
