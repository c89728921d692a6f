//! Who holds a thread, and how a holder is told to stop.

use troupe_protocol::*;
use troupe_store::*;

use super::{Case, EXPIRED, LONG, lease};

pub async fn an_expired_lease_is_taken_over_and_fenced_off(case: Case) {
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

pub async fn a_renewed_lease_is_not_taken_over(case: Case) {
    let lease = case.only_lease(EXPIRED).await;
    assert_eq!(case.store.renew(&[lease], LONG).await.unwrap(), [Renewal::Renewed]);
    assert_eq!(case.next().await, None);
}

pub async fn a_thread_is_acquired_by_name_from_no_live_holder(case: Case) {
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

pub async fn a_stop_request_reaches_only_the_present_holder(case: Case) {
    let first = case.only_lease(LONG).await;
    case.store.request_stop(&first.thread).await.unwrap();
    assert_eq!(case.store.renew(std::slice::from_ref(&first), LONG).await.unwrap(), [Renewal::StopRequested]);
    case.store.release(&first).await.unwrap();
    let second = case.claim(LONG).await.unwrap().lease;
    assert_eq!(case.store.renew(&[second], LONG).await.unwrap(), [Renewal::Renewed]);
}

pub async fn workers_are_listed_while_they_live(case: Case) {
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

pub async fn cancelling_stops_holders_and_marks_claims(case: Case) {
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

pub async fn a_paused_thread_is_claimed_by_nobody_until_its_pause_ends(case: Case) {
    let (store, [a, b, gated, own]) = (&case.store, ["a", "b", "gated", "own"].map(lease));
    let opener = Job { opens: Some(0), ..case.job("b", 2) };
    case.submit(&[case.job("a", 1), opener, Job { gate: Some(0), ..case.job("gated", 3) }]).await;
    let held = case.claim(LONG).await.unwrap().lease;
    for (thread, is_paused) in [(&a, true), (&a, true), (&b, true), (&gated, false)] {
        assert_eq!(store.pause(&thread.thread).await.unwrap(), is_paused);
    }
    assert_eq!(store.renew(std::slice::from_ref(&held), LONG).await.unwrap(), [Renewal::Renewed]);
    store.release(&held).await.unwrap();
    assert_eq!((case.next().await, store.paused().await.unwrap().len()), (None, 2));
    assert_eq!(Vec::from_iter(store.backlog().await.unwrap().iter().map(|entry| entry.waiting)), [0]);

    // Neither a holder by name nor the end of its lease ends the pause.
    assert!(matches!(case.acquire(&a, "w", EXPIRED).await, Acquired::Claim(_)));
    assert_eq!(case.next().await, None);
    store.unpause(&a.thread).await.unwrap();
    let held = case.claim(LONG).await.unwrap().lease;
    store.pause(&a.thread).await.unwrap();
    case.finish(&held, None).await;
    assert_eq!(store.paused().await.unwrap(), std::slice::from_ref(&b.thread));
    store.cancel(&case.batch).await.unwrap();
    assert_eq!((case.next().await.as_deref(), store.paused().await.unwrap()), (Some("b"), vec![]));

    case.acquire(&own, "w", LONG).await;
    case.append(&own, 0, &["{}"]).await.unwrap();
    store.pause(&own.thread).await.unwrap();
    store.release(&own).await.unwrap();
    assert!(!store.thread(&own.thread).await.unwrap().unwrap().has_job);
    assert!(!store.forget_thread(&own.thread, 1).await.unwrap());
    case.acquire(&own, "w", LONG).await;
    store.enqueue(&own, &Queue::new(case.batch.clone(), []), 0).await.unwrap();
    assert_eq!((case.next().await.as_deref(), store.paused().await.unwrap()), (Some("own"), vec![]));
}
