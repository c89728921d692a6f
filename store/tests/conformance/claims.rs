//! Which job a worker is given.

use std::collections::HashSet;
use std::time::Duration;

use troupe_protocol::*;
use troupe_store::*;

use super::{Case, EXPIRED, LONG, lease};

pub async fn the_lowest_rank_among_the_given_queues_is_claimed(case: Case) {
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

pub async fn racing_workers_claim_each_job_once(case: Case) {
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

pub async fn a_lock_is_held_until_release_finish_or_expiry(case: Case) {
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

pub async fn jobs_that_waited_for_locks_are_claimed_in_order_and_once(case: Case) {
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

pub async fn claims_made_together_each_have_their_own_lease(case: Case) {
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

pub async fn an_attempt_is_recorded_once_and_its_retry_is_queued(case: Case) {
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

pub async fn a_gate_opens_when_its_last_job_ends_for_good(case: Case) {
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

pub async fn another_connection_hears_of_new_work(case: Case) {
    let other = Case::open(&case.url).await;
    let mut changes = other.store.changes();
    // A new listener may wake once, for what it could have missed.
    let _ = tokio::time::timeout(Duration::from_millis(300), changes.changed()).await;
    case.submit(&[case.job("a", 1)]).await;
    tokio::time::timeout(Duration::from_secs(20), changes.changed()).await.unwrap().unwrap();
    assert_eq!(other.next().await.as_deref(), Some("a"));
}

pub async fn the_backlog_counts_what_can_be_claimed(case: Case) {
    let (held, waiting) = (Job { opens: Some(1), ..case.job("a", 1) }, case.job("b", 2));
    case.submit(&[held, waiting.clone(), Job { gate: Some(1), ..case.job("c", 0) }]).await;
    case.next().await;
    assert_eq!(
        case.store.backlog().await.unwrap(),
        [Backlog { queue: waiting.queue, waiting: 1, first_rank: Some(waiting.rank) }]
    );
}

pub async fn a_thread_of_its_own_stays_queued_until_it_is_dequeued(case: Case) {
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
