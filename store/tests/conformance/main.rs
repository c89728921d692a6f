//! One suite that every store must pass.

mod batches;
mod claims;
mod leases;
mod logs;
mod portions;

use std::sync::Arc;
use std::time::Duration;

use batches::*;
use claims::*;
use leases::*;
use logs::*;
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
    a_paused_thread_is_claimed_by_nobody_until_its_pause_ends,
    a_broken_teardown_is_counted_beside_the_verdicts,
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

pub struct Case {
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
