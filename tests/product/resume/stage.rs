//! A site, a store and a project together, with the store read through the library.

use std::sync::Arc;

use rustix::process::{Signal, kill_process};
use serde_json::{Value, json};
use tokio::runtime::Runtime;
use troupe::store::{Store, patiently};
use troupe_fixture::{Site, TestStore};
use troupe_protocol::{BatchId, BatchResults, Event, EventBody, TestResult, ThreadId, Verdict};

use crate::support::{Project, Running, TIME_TO_PASS, wait_until};

pub struct Stage {
    pub site: Site,
    pub project: Project,
    pub store: Arc<dyn Store>,
    pub runtime: Runtime,
    pub server: TestStore,
}

impl Stage {
    pub fn on(server: TestStore) -> Self {
        let runtime = Runtime::new().unwrap();
        let store = runtime.block_on(troupe::store::open(&server.url())).unwrap();
        Self { site: Site::start(), project: Project::with_store(server.url()), store, runtime, server }
    }

    pub fn new() -> Self {
        Self::on(TestStore::sqlite())
    }

    /// Submits `tests` with a step time-out that a busy machine does not reach.
    pub fn submit(&self, tests: Value) -> BatchId {
        self.submit_with(tests, TIME_TO_PASS)
    }

    pub fn submit_with(&self, tests: Value, step_timeout: &str) -> BatchId {
        self.project.write("suite.json", json!({"base_url": self.site.url(), "tests": tests}));
        let submitted = self.project.troupe(&["submit", "suite.json", "--step-timeout", step_timeout]).exits(0);
        submitted.stdout.trim().parse().unwrap()
    }

    pub fn worker(&self, workers: usize, lease: &str) -> Running {
        self.project.spawn(&["worker", "--workers", &workers.to_string(), "--lease", lease])
    }

    pub fn results_so_far(&self, batch: &BatchId) -> BatchResults {
        let spec = self.runtime.block_on(patiently(|| self.store.batch(batch))).unwrap().unwrap();
        BatchResults::new(&spec, &self.runtime.block_on(patiently(|| self.store.attempts(batch, 0))).unwrap())
    }

    /// Waits for every verdict, and checks the log of every attempt.
    #[track_caller]
    pub fn results(&self, batch: &BatchId) -> Vec<TestResult> {
        wait_until("the batch is done", || self.results_so_far(batch).done);
        let tests = self.results_so_far(batch).tests;
        for test in &tests {
            assert_eq!(test.attempts.iter().filter(|attempt| attempt.last).count(), 1, "{test:#?}");
            test.attempts.iter().for_each(|attempt| self.assert_sound(&attempt.thread_id));
        }
        tests
    }

    /// Has a new worker finish the batch.
    #[track_caller]
    pub fn finish(&self, batch: &BatchId) -> Vec<TestResult> {
        let _survivor = self.worker(4, "1m");
        self.results(batch)
    }

    pub fn stored(&self, thread: &ThreadId) -> Vec<String> {
        self.runtime.block_on(patiently(|| self.store.events(thread, 0))).unwrap()
    }

    /// Panics at a gap.
    #[track_caller]
    pub fn log(&self, thread: &ThreadId) -> Vec<Event> {
        let (events, stop) = Event::decode_log(&self.stored(thread));
        assert_eq!(stop, None, "in thread {thread}");
        events
    }

    /// Whether the step at position `step` has begun.
    pub fn has_reached(&self, thread: &ThreadId, step: usize) -> bool {
        self.log(thread).iter().any(|event| matches!(&event.body, EventBody::Message(sent) if sent.step == Some(step)))
    }

    /// The URLs of its `write` events.
    pub fn writes(&self, thread: &ThreadId) -> Vec<String> {
        let url = |event: Event| if let EventBody::Write(write) = event.body { Some(write.url) } else { None };
        self.log(thread).into_iter().filter_map(url).collect()
    }

    pub fn orders_of(&self, name: &str) -> usize {
        self.site.orders().iter().filter(|order| *order == name).count()
    }

    /// No gap, one verdict, and one observation for each action.
    #[track_caller]
    fn assert_sound(&self, thread: &ThreadId) {
        let log = self.log(thread);
        let actions: Vec<u64> = log.iter().filter(|event| event.kind() == "action").map(|event| event.seq).collect();
        let observed =
            |event: &Event| if let EventBody::Observation(seen) = &event.body { Some(seen.action) } else { None };
        assert_eq!(log.iter().filter_map(observed).collect::<Vec<_>>(), actions, "{log:#?}");
        assert_eq!(log.iter().filter(|event| event.kind() == "verdict").count(), 1, "{log:#?}");
    }

    /// No attempt at a journey sent a write twice, and the site has no order that a log does not show.
    #[track_caller]
    pub fn assert_nothing_doubled(&self, test: &TestResult) {
        let mut logged = 0;
        for attempt in &test.attempts {
            let writes = self.writes(&attempt.thread_id);
            assert_eq!(writes.iter().collect::<std::collections::HashSet<_>>().len(), writes.len(), "{test:#?}");
            logged += writes.iter().filter(|url| url.ends_with("/checkout")).count();
        }
        let least = usize::from(test.verdict == Some(Verdict::Passed));
        let orders = self.orders_of(&test.name);
        assert!((least..=logged).contains(&orders), "{orders} orders, {logged} in the logs of {test:#?}");
    }
}

pub fn first_thread(batch: &BatchId) -> ThreadId {
    ThreadId::of_attempt(batch, 0, 1)
}

pub fn verdicts(test: &TestResult) -> Vec<Verdict> {
    test.attempts.iter().map(|attempt| attempt.verdict).collect()
}

pub fn signal(process: &Running, signal: Signal) {
    kill_process(process.pid(), signal).unwrap();
}

#[track_caller]
pub fn assert_resumed_in_place(test: &TestResult) {
    assert_eq!((verdicts(test), test.attempts[0].resumes), (vec![Verdict::Passed], 1), "{test:#?}");
}
