//! One suite that every store must pass.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use troupe_fixture::TestStore;
use troupe_protocol::*;
use troupe_store::*;

const LONG: Duration = Duration::from_secs(600);
const EXPIRED: Duration = Duration::ZERO;

macro_rules! conformance {
    ($($test:ident),* $(,)?) => {
        conformance!(@on sqlite $($test)*);
        conformance!(@on redis $($test)*);
        conformance!(@on valkey $($test)*);
        conformance!(@on postgres $($test)*);
    };
    (@on $kind:ident $($test:ident)*) => {
        mod $kind {$(
            #[tokio::test(flavor = "multi_thread")]
            async fn $test() {
                let place = super::TestStore::$kind();
                super::$test(super::Case::open(&place.url()).await).await;
            }
        )*}
    };
}

conformance!(
    a_batch_is_stored_once_and_read_back_whole,
    the_lowest_rank_among_the_given_queues_is_claimed,
    racing_workers_claim_each_job_once,
    a_lock_is_held_until_release_finish_or_expiry,
    jobs_that_waited_for_locks_are_claimed_in_order_and_once,
    claims_made_together_each_have_their_own_lease,
    an_expired_lease_is_taken_over_and_fenced_off,
    a_renewed_lease_is_not_taken_over,
    an_append_must_fit_the_log_and_may_be_repeated,
    a_long_log_is_read_whole_from_any_position,
    a_refused_call_does_not_touch_those_made_with_it,
    blobs_are_stored_with_their_append_or_not_at_all,
    a_batchs_blobs_are_read_by_its_attempts_until_it_is_forgotten,
    an_attempt_is_recorded_once_and_its_retry_is_queued,
    a_gate_opens_when_its_last_job_ends_for_good,
    a_thread_is_acquired_by_name_from_no_live_holder,
    a_stop_request_reaches_only_the_present_holder,
    workers_are_listed_while_they_live,
    a_charge_replaces_the_same_calls_earlier_one,
    another_connection_hears_of_new_work,
    batches_are_listed_newest_first_with_their_counts,
    a_history_keeps_the_latest_runs,
    cancelling_stops_holders_and_marks_claims,
    the_backlog_counts_what_can_be_claimed,
    a_thread_of_its_own_stays_queued_until_it_is_dequeued,
    only_what_is_not_in_use_is_forgotten,
);

struct Case {
    url: String,
    store: Arc<dyn Store>,
    batch: BatchId,
}

impl Case {
    async fn open(url: &str) -> Self {
        Self { url: url.to_owned(), store: open(url).await.unwrap(), batch: BatchId::generate() }
    }

    fn job(&self, name: &str, rank: i64) -> Job {
        let test = TestSpec {
            id: TestId::new(name),
            name: "ünï \"quoted\" '; DROP TABLE jobs; --".into(),
            suite: "s".into(),
            file: "s.yaml".into(),
            line: 1,
            tags: vec![],
            steps: vec![],
            locks: vec![],
            timeout_ms: Some(9_007_199_254_740_993),
            retries: None,
            restart: true,
        };
        Job {
            thread: name.parse().unwrap(),
            queue: Queue::new(self.batch.clone(), []),
            rank: 1_800_000_000_000_000 + rank,
            gate: None,
            opens: None,
            position: 0,
            unit: Unit {
                role: Role::Test,
                test,
                settings: RunSettings::default(),
                files: Default::default(),
                setup: None,
                teardown: None,
            },
            options: BatchOptions::default(),
            retries: 0,
            restarts: 0,
            failed_once: false,
            deadline: None,
        }
    }

    async fn submit(&self, jobs: &[Job]) -> BatchSpec {
        let units = jobs.iter().map(|job| job.unit.clone()).collect();
        let spec = BatchSpec { id: self.batch.clone(), ..BatchSpec::new(Default::default(), units) };
        self.store.submit(&spec, jobs, &[]).await.unwrap();
        spec
    }

    async fn claim(&self, ttl: Duration) -> Option<Claim> {
        self.store.claim(&WorkerId::new("w"), &self.store.queues().await.unwrap(), ttl).await.unwrap()
    }

    async fn next(&self) -> Option<String> {
        self.claim(LONG).await.map(|claim| claim.lease.thread.to_string())
    }

    async fn only_lease(&self, ttl: Duration) -> Lease {
        self.submit(&[self.job("a", 1)]).await;
        self.claim(ttl).await.unwrap().lease
    }

    async fn finish(&self, lease: &Lease, next: Option<&Job>) {
        let attempt = AttemptResult::without_log(lease.thread.clone(), 0, Verdict::Passed, None);
        let run = PastRun {
            batch_id: self.batch.clone(),
            thread_id: lease.thread.clone(),
            verdict: Verdict::Flaky,
            duration_ms: 7,
            at: Timestamp::now(),
        };
        let sequel = next.map_or(Sequel::Verdict("key".into(), run), |job| Sequel::Attempt(Box::new(job.clone())));
        self.store.finish(lease, &attempt, &sequel).await.unwrap();
    }

    async fn append(&self, lease: &Lease, seq: u64, events: &[&str]) -> Result<(), StoreError> {
        self.store.append(lease, seq, &events.iter().map(|e| e.to_string()).collect::<Vec<_>>(), &[]).await
    }

    async fn acquire(&self, lease: &Lease, worker: &str, ttl: Duration) -> Acquired {
        self.store.acquire(lease, &WorkerId::new(worker), ttl).await.unwrap()
    }
}

fn lease(thread: &str) -> Lease {
    Lease { thread: thread.parse().unwrap(), token: LeaseToken::generate() }
}

async fn a_batch_is_stored_once_and_read_back_whole(case: Case) {
    assert_eq!(case.store.batch(&case.batch).await.unwrap(), None);
    let job = case.job("a", 1);
    let spec = case.submit(std::slice::from_ref(&job)).await;
    case.submit(&[case.job("b", 0)]).await;
    assert_eq!(case.store.batch(&case.batch).await.unwrap(), Some(spec));
    assert_eq!(case.claim(LONG).await.unwrap().job, Some(job));
    assert_eq!(case.next().await, None);
}

async fn the_lowest_rank_among_the_given_queues_is_claimed(case: Case) {
    let special = Queue {
        batch: case.batch.clone(),
        needs: vec!["model".into(), "terminal".into()],
        avoid: Some(WorkerId::new("a/b")),
    };
    let needy = |name, rank| Job { queue: special.clone(), ..case.job(name, rank) };
    case.submit(&[case.job("d", 4), needy("a", 1), case.job("b", 2), needy("c", 3)]).await;
    let plain = [case.job("x", 0).queue];
    assert_eq!(case.store.claim(&WorkerId::new("w"), &plain, LONG).await.unwrap().unwrap().lease.thread.as_str(), "b");
    for expected in ["a", "c", "d"] {
        assert_eq!(case.next().await.as_deref(), Some(expected));
    }
}

async fn racing_workers_claim_each_job_once(case: Case) {
    case.submit(&(0..120).map(|n| case.job(&format!("t{n}"), n)).collect::<Vec<_>>()).await;
    let racers = (0..4).map(|_| {
        let url = case.url.clone();
        tokio::spawn(async move {
            let (own, mut won) = (Case::open(&url).await, Vec::new());
            while let Some(claim) = own.claim(LONG).await {
                won.push(claim.lease);
            }
            won
        })
    });
    let won: Vec<Lease> = futures::future::try_join_all(racers).await.unwrap().concat();
    assert_eq!(won.len(), 120);
    assert_eq!(won.iter().map(|lease| &lease.thread).collect::<HashSet<_>>().len(), 120);
    assert_eq!(won.iter().map(|lease| &lease.token).collect::<HashSet<_>>().len(), 120);
}

async fn a_lock_is_held_until_release_finish_or_expiry(case: Case) {
    let mut jobs: Vec<Job> = (0..41).map(|n| case.job(&format!("t{n}"), n)).collect();
    jobs[..40].iter_mut().for_each(|job| job.unit.test.locks = vec!["the \"admin\"\naccount".into()]);
    case.submit(&jobs).await;
    let first = case.claim(LONG).await.unwrap().lease;
    assert_eq!(case.next().await.as_deref(), Some("t40"));
    assert_eq!(case.next().await, None);
    assert!(matches!(case.acquire(&lease("t5"), "w", LONG).await, Acquired::Blocked));
    case.store.release(&first).await.unwrap();
    case.claim(EXPIRED).await.unwrap();
    let again = case.claim(LONG).await.unwrap().lease;
    assert_eq!(again.thread, first.thread);
    case.finish(&again, None).await;
    assert_eq!(case.next().await.as_deref(), Some("t1"));
}

async fn jobs_that_waited_for_locks_are_claimed_in_order_and_once(case: Case) {
    let wants = [("a", &["x"][..]), ("b", &["y"]), ("c", &["x", "y"]), ("d", &["x"]), ("e", &["y"]), ("f", &["x"])];
    let mut jobs: Vec<Job> = (0..).zip(wants).map(|(rank, (name, _))| case.job(name, rank)).collect();
    for (job, (_, locks)) in jobs.iter_mut().zip(wants) {
        job.unit.test.locks = locks.iter().map(|lock| lock.to_string()).collect();
    }
    case.submit(&jobs).await;
    let (a, b) = (case.claim(LONG).await.unwrap(), case.claim(LONG).await.unwrap());
    assert_eq!(case.next().await, None);
    let backlog = case.store.backlog().await.unwrap();
    assert_eq!((backlog[0].waiting, backlog[0].first_rank), (4, Some(jobs[2].rank)));

    case.finish(&a.lease, None).await;
    let by_name = lease("f");
    assert!(matches!(case.acquire(&by_name, "ada", LONG).await, Acquired::Claim(_)));
    case.finish(&by_name, None).await;
    let d = case.claim(LONG).await.unwrap();
    assert_eq!((d.lease.thread.as_str(), case.next().await), ("d", None));
    case.store.release(&d.lease).await.unwrap();
    case.finish(&b.lease, None).await;
    let mut order = Vec::new();
    while let Some(claim) = case.claim(LONG).await {
        order.push(claim.lease.thread.to_string());
        case.finish(&claim.lease, None).await;
    }
    assert_eq!(order, ["c", "d", "e"]);
    assert_eq!(case.store.backlog().await.unwrap(), []);
}

async fn claims_made_together_each_have_their_own_lease(case: Case) {
    let mut jobs: Vec<Job> = (0..5).map(|n| case.job(&format!("t{n}"), n)).collect();
    jobs[..2].iter_mut().for_each(|job| job.unit.test.locks = vec!["x".into()]);
    case.submit(&jobs).await;
    let (worker, queues) = (WorkerId::new("ada"), [jobs[0].queue.clone()]);
    let mut claims = Vec::new();
    while claims.len() < 3 {
        let more = case.store.claim_many(&worker, &queues, LONG, 3 - claims.len()).await.unwrap();
        assert!(!more.is_empty());
        claims.extend(more);
    }
    assert_eq!(claims.iter().map(|claim| claim.lease.thread.as_str()).collect::<Vec<_>>(), ["t0", "t2", "t3"]);
    let crossed = Lease { token: claims[1].lease.token.clone(), ..claims[0].lease.clone() };
    assert!(matches!(case.append(&crossed, 0, &["e"]).await, Err(StoreError::LeaseLost)));
    for claim in &claims {
        case.append(&claim.lease, 0, &["e"]).await.unwrap();
    }
}

async fn an_expired_lease_is_taken_over_and_fenced_off(case: Case) {
    let stale = case.only_lease(EXPIRED).await;
    case.append(&stale, 0, &["one"]).await.unwrap();
    let fresh = case.claim(LONG).await.unwrap();
    assert!(fresh.taken_over);
    assert!(matches!(case.append(&stale, 1, &["late"]).await, Err(StoreError::LeaseLost)));
    case.store.release(&stale).await.unwrap();
    case.finish(&stale, None).await;
    assert_eq!(case.store.attempts(&case.batch, 0).await.unwrap(), []);
    let renewals = case.store.renew(&[stale, fresh.lease.clone()], LONG).await.unwrap();
    assert_eq!(renewals, [Renewal::Lost, Renewal::Renewed]);
    case.append(&fresh.lease, 1, &["two"]).await.unwrap();
    assert_eq!(case.store.events(&fresh.lease.thread, 0).await.unwrap(), ["one", "two"]);
    case.store.release(&fresh.lease).await.unwrap();
    assert!(!case.claim(LONG).await.unwrap().taken_over);
}

async fn a_renewed_lease_is_not_taken_over(case: Case) {
    let lease = case.only_lease(EXPIRED).await;
    assert_eq!(case.store.renew(&[lease], LONG).await.unwrap(), [Renewal::Renewed]);
    assert_eq!(case.next().await, None);
}

async fn an_append_must_fit_the_log_and_may_be_repeated(case: Case) {
    let lease = case.only_lease(LONG).await;
    case.append(&lease, 0, &["a", "b"]).await.unwrap();
    case.append(&lease, 0, &["a", "b"]).await.unwrap();
    case.append(&lease, 1, &["b", "c"]).await.unwrap();
    case.append(&lease, 0, &["a"]).await.unwrap();
    assert!(matches!(case.append(&lease, 4, &["gap"]).await, Err(StoreError::Conflict { expected: 4, found: 3 })));
    assert!(matches!(
        case.append(&lease, 2, &["other", "d"]).await,
        Err(StoreError::Conflict { expected: 2, found: 3 })
    ));
    assert_eq!(case.store.events(&lease.thread, 0).await.unwrap(), ["a", "b", "c"]);
    assert_eq!(case.store.events(&lease.thread, 2).await.unwrap(), ["c"]);
}

async fn a_long_log_is_read_whole_from_any_position(case: Case) {
    let (lease, events) = (case.only_lease(LONG).await, (0..700).map(|n| "é\n".repeat(n % 5)).collect::<Vec<_>>());
    case.store.append(&lease, 0, &events, &[]).await.unwrap();
    for from in [0, 499, 500, 501, 700] {
        assert_eq!(case.store.events(&lease.thread, from as u64).await.unwrap(), events[from..]);
    }
}

/// On Redis, the first call of each script is refused too, until the script is loaded.
async fn a_refused_call_does_not_touch_those_made_with_it(case: Case) {
    let (held, stale) = (case.only_lease(LONG).await, lease("other"));
    let (good, bad, queues) =
        tokio::join!(case.append(&held, 0, &["e"]), case.append(&stale, 0, &["e"]), case.store.queues());
    assert!(matches!((good, bad, queues.as_deref()), (Ok(()), Err(StoreError::LeaseLost), Ok([_]))));
}

async fn blobs_are_stored_with_their_append_or_not_at_all(case: Case) {
    let lease = case.only_lease(LONG).await;
    let blobs = [Blob::new((0..=255).collect())];
    assert!(case.store.append(&lease, 7, &["e".into()], &blobs).await.is_err());
    assert_eq!(case.store.blob(&lease.thread, &blobs[0].id).await.unwrap(), None);
    case.store.append(&lease, 0, &["e".into()], &blobs).await.unwrap();
    assert_eq!(case.store.blob(&lease.thread, &blobs[0].id).await.unwrap().as_ref(), Some(&blobs[0].bytes));
}

async fn an_attempt_is_recorded_once_and_its_retry_is_queued(case: Case) {
    let first = case.only_lease(LONG).await;
    for _ in 0..2 {
        case.finish(&first, Some(&case.job("retry", 1))).await;
    }
    let retry = case.claim(LONG).await.unwrap().lease;
    assert_eq!(case.next().await, None);
    case.finish(&retry, None).await;
    assert_eq!(case.store.attempts(&case.batch, 0).await.unwrap().len(), 2);
    assert_eq!(case.store.attempts(&case.batch, 1).await.unwrap()[0].thread_id.as_str(), "retry");
    assert_eq!(case.store.queues().await.unwrap(), []);
}

async fn a_gate_opens_when_its_last_job_ends_for_good(case: Case) {
    let test = |name| Job { opens: Some(9), ..case.job(name, 5) };
    case.submit(&[Job { gate: Some(9), ..case.job("teardown", 0) }, test("a"), test("b")]).await;
    assert!(matches!(case.acquire(&lease("teardown"), "w", LONG).await, Acquired::Blocked));
    let (a, b) = (case.claim(LONG).await.unwrap().lease, case.claim(LONG).await.unwrap().lease);
    case.finish(&a, None).await;
    case.finish(&b, Some(&test("retry"))).await;
    let retry = case.claim(LONG).await.unwrap().lease;
    assert_eq!((retry.thread.as_str(), case.next().await), ("retry", None));
    case.finish(&retry, None).await;
    assert_eq!(case.next().await.as_deref(), Some("teardown"));
}

async fn a_thread_is_acquired_by_name_from_no_live_holder(case: Case) {
    let (first, second) = (lease("own"), lease("own"));
    assert!(case.store.thread(&first.thread).await.unwrap().is_none());
    for _ in 0..2 {
        assert!(matches!(case.acquire(&first, "ada", LONG).await, Acquired::Claim(claim) if claim.job.is_none()));
    }
    assert!(
        matches!(case.acquire(&second, "bob", LONG).await, Acquired::Held(holder) if holder.worker.as_str() == "ada")
    );
    assert_eq!(case.store.thread(&first.thread).await.unwrap().unwrap().holder, Some(WorkerId::new("ada")));
    case.store.renew(&[first], EXPIRED).await.unwrap();
    assert!(matches!(case.acquire(&second, "bob", LONG).await, Acquired::Claim(claim) if claim.taken_over));

    case.submit(&[case.job("queued", 1)]).await;
    assert!(matches!(case.acquire(&lease("queued"), "bob", LONG).await, Acquired::Claim(claim) if claim.job.is_some()));
    assert_eq!(case.next().await, None);
}

async fn a_stop_request_reaches_only_the_present_holder(case: Case) {
    let first = case.only_lease(LONG).await;
    case.store.request_stop(&first.thread).await.unwrap();
    assert_eq!(case.store.renew(std::slice::from_ref(&first), LONG).await.unwrap(), [Renewal::StopRequested]);
    case.store.release(&first).await.unwrap();
    let second = case.claim(LONG).await.unwrap().lease;
    assert_eq!(case.store.renew(&[second], LONG).await.unwrap(), [Renewal::Renewed]);
}

async fn workers_are_listed_while_they_live(case: Case) {
    let worker = |name| LiveWorker {
        id: WorkerId::new(name),
        offers: vec!["model".into()],
        only: None,
        slots: 1,
        threads: vec![],
        draining: false,
    };
    for (name, ttl) in [("live", LONG), ("gone", LONG), ("gone", EXPIRED)] {
        case.store.announce(&worker(name), ttl).await.unwrap();
    }
    assert_eq!(case.store.workers().await.unwrap(), [worker("live")]);
    assert!(!case.store.announce(&worker("live"), LONG).await.unwrap());
    assert!(!case.store.request_drain(&WorkerId::new("gone")).await.unwrap());
    assert!(case.store.request_drain(&WorkerId::new("live")).await.unwrap());
    assert!(case.store.announce(&worker("live"), LONG).await.unwrap());
}

async fn a_charge_replaces_the_same_calls_earlier_one(case: Case) {
    let usage = |n| Usage { calls: 1, input_tokens: n, output_tokens: 2 * n, micro_usd: 3 * n };
    case.store.charge("other", "x", usage(999)).await.unwrap();
    case.store.charge("batch", "x", usage(100)).await.unwrap();
    case.store.charge("batch", "y", usage(5)).await.unwrap();
    assert_eq!(case.store.charge("batch", "x", usage(10)).await.unwrap(), Usage { calls: 2, ..usage(15) });
}

async fn another_connection_hears_of_new_work(case: Case) {
    let other = Case::open(&case.url).await;
    let mut changes = other.store.changes();
    // A new listener may wake once, for what it could have missed.
    let _ = tokio::time::timeout(Duration::from_millis(300), changes.changed()).await;
    case.submit(&[case.job("a", 1)]).await;
    tokio::time::timeout(Duration::from_secs(20), changes.changed()).await.unwrap().unwrap();
    assert_eq!(other.next().await.as_deref(), Some("a"));
}

async fn batches_are_listed_newest_first_with_their_counts(case: Case) {
    let lease = case.only_lease(LONG).await;
    let later = Case::open(&case.url).await;
    later.submit(&[later.job("b", 2)]).await;
    case.finish(&lease, None).await;
    let page = case.store.batches(None, 1).await.unwrap();
    assert_eq!(
        page.iter().map(|status| (&status.head.batch_id, status.done)).collect::<Vec<_>>(),
        [(&later.batch, false)]
    );
    let rest = case.store.batches(Some(&later.batch), 5).await.unwrap();
    assert_eq!(rest, [case.store.status(&case.batch).await.unwrap().unwrap()]);
    assert_eq!((rest[0].done, rest[0].summary.total, rest[0].summary.flaky, rest[0].summary.passed), (true, 1, 1, 0));
    assert_eq!(case.store.batches(Some(&BatchId::generate()), 5).await.unwrap(), []);
}

async fn a_history_keeps_the_latest_runs(case: Case) {
    case.submit(&(0..32).map(|n| case.job(&format!("t{n}"), n)).collect::<Vec<_>>()).await;
    while let Some(claim) = case.claim(LONG).await {
        case.finish(&claim.lease, None).await;
    }
    let histories = case.store.history(&["key".into(), "other".into()], 99).await.unwrap();
    assert_eq!(
        (histories[0].len(), histories[0][0].thread_id.as_str(), histories[1].len()),
        (HISTORY_LENGTH, "t31", 0)
    );
    assert_eq!(case.store.history(&["key".into()], 2).await.unwrap()[0].len(), 2);
}

async fn cancelling_stops_holders_and_marks_claims(case: Case) {
    case.submit(&[case.job("a", 1), case.job("b", 2)]).await;
    let first = case.claim(LONG).await.unwrap();
    case.store.cancel(&case.batch).await.unwrap();
    let second = case.claim(LONG).await.unwrap();
    case.store.cancel(&case.batch).await.unwrap();
    assert_eq!((first.cancelled, second.cancelled), (false, true));
    assert_eq!(
        case.store.renew(&[first.lease, second.lease], LONG).await.unwrap(),
        [Renewal::StopRequested, Renewal::Renewed]
    );
    let status = case.store.status(&case.batch).await.unwrap().unwrap();
    assert_eq!((status.cancelled, status.summary.cancelled), (true, 0));
}

async fn the_backlog_counts_what_can_be_claimed(case: Case) {
    let (held, waiting) = (Job { opens: Some(1), ..case.job("a", 1) }, case.job("b", 2));
    case.submit(&[held, waiting.clone(), Job { gate: Some(1), ..case.job("c", 0) }]).await;
    case.next().await;
    assert_eq!(
        case.store.backlog().await.unwrap(),
        [Backlog { queue: waiting.queue, waiting: 1, first_rank: Some(waiting.rank) }]
    );
}

async fn a_thread_of_its_own_stays_queued_until_it_is_dequeued(case: Case) {
    let own = lease("own");
    case.acquire(&own, "server", LONG).await;
    case.store.enqueue(&own, &case.job("x", 0).queue, -5).await.unwrap();
    let first = case.claim(LONG).await.unwrap();
    assert_eq!((&first.lease.thread, &first.job), (&own.thread, &None));
    case.store.release(&first.lease).await.unwrap();
    assert!(case.store.thread(&own.thread).await.unwrap().unwrap().has_job);
    case.store.dequeue(&case.claim(LONG).await.unwrap().lease).await.unwrap();
    assert_eq!(case.store.queues().await.unwrap(), []);
    assert_eq!(case.store.named_threads().await.unwrap(), [own.thread]);
}

async fn only_what_is_not_in_use_is_forgotten(case: Case) {
    let (lease, keys, blobs) = (case.only_lease(LONG).await, ["key".to_owned()], [Blob::new(vec![1])]);
    case.store.append(&lease, 0, &["e".into()], &blobs).await.unwrap();
    assert!(!case.store.forget_thread(&lease.thread, 1).await.unwrap());
    assert!(!case.store.forget_batch(&case.batch, &keys).await.unwrap());
    case.finish(&lease, None).await;
    assert!(!case.store.forget_thread(&lease.thread, 0).await.unwrap());
    assert!(case.store.forget_thread(&lease.thread, 1).await.unwrap());
    assert!(case.store.forget_batch(&case.batch, &keys).await.unwrap());
    assert!(case.store.thread(&lease.thread).await.unwrap().is_none());
    assert_eq!(case.store.blob(&lease.thread, &blobs[0].id).await.unwrap(), None);
    assert_eq!(
        (case.store.batches(None, 9).await.unwrap(), case.store.history(&keys, 9).await.unwrap()),
        (vec![], vec![vec![]])
    );
}

async fn a_batchs_blobs_are_read_by_its_attempts_until_it_is_forgotten(case: Case) {
    let attempt = |number| ThreadId::of_attempt(&case.batch, 0, number);
    let jobs = [Job { opens: Some(1), ..case.job(attempt(1).as_str(), 1) }];
    let spec = BatchSpec { id: case.batch.clone(), ..BatchSpec::new(Default::default(), vec![jobs[0].unit.clone()]) };
    let (blobs, late) = ([Blob::new(vec![0, 255, 13, 10]), Blob::new(Vec::new())], [Blob::new(vec![7])]);
    case.store.submit(&spec, &jobs, &blobs).await.unwrap();
    case.store.submit(&spec, &jobs, &late).await.unwrap();
    assert_eq!(case.store.blob(&attempt(1), &late[0].id).await.unwrap(), None);
    for stranger in [ThreadId::of_attempt(&BatchId::generate(), 0, 1), case.batch.as_str().parse().unwrap()] {
        assert_eq!(case.store.blob(&stranger, &blobs[0].id).await.unwrap(), None);
    }
    case.finish(&case.claim(LONG).await.unwrap().lease, None).await;
    assert!(case.store.forget_thread(&attempt(1), 0).await.unwrap());
    for blob in &blobs {
        assert_eq!(case.store.blob(&attempt(2), &blob.id).await.unwrap().as_ref(), Some(&blob.bytes));
    }
    assert!(case.store.forget_batch(&case.batch, &[]).await.unwrap());
    assert_eq!(case.store.blob(&attempt(2), &blobs[0].id).await.unwrap(), None);
}
