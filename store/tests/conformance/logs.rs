//! A thread's events and blobs.

use troupe_protocol::*;
use troupe_store::*;

use super::{Case, LONG, lease};

pub async fn an_append_must_fit_the_log_and_may_be_repeated(case: Case) {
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

pub async fn a_long_log_is_read_whole_from_any_position(case: Case) {
    let (lease, events) = (case.only_lease(LONG).await, (0..700).map(|n| "é\n".repeat(n % 5)).collect::<Vec<_>>());
    case.store.append(&lease, 0, &events, &[]).await.unwrap();
    for from in [0, 499, 500, 501, 700] {
        assert_eq!(case.store.events(&lease.thread, from as u64).await.unwrap(), events[from..]);
    }
}

/// On Redis, the first call of each script is refused too, until the script is loaded.
pub async fn a_refused_call_does_not_touch_those_made_with_it(case: Case) {
    let (held, stale) = (case.only_lease(LONG).await, lease("other"));
    let (good, bad, queues) =
        tokio::join!(case.append(&held, 0, &["e"]), case.append(&stale, 0, &["e"]), case.store.queues());
    assert!(matches!((good, bad, queues.as_deref()), (Ok(()), Err(StoreError::LeaseLost), Ok([_]))));
}

pub async fn blobs_are_stored_with_their_append_or_not_at_all(case: Case) {
    let lease = case.only_lease(LONG).await;
    let blobs = [Blob::new((0..=255).collect())];
    assert!(case.store.append(&lease, 7, &["e".into()], &blobs).await.is_err());
    assert_eq!(case.store.blob(&lease.thread, &blobs[0].id).await.unwrap(), None);
    case.store.append(&lease, 0, &["e".into()], &blobs).await.unwrap();
    assert_eq!(case.store.blob(&lease.thread, &blobs[0].id).await.unwrap().as_ref(), Some(&blobs[0].bytes));
}

pub async fn a_batchs_blobs_are_read_by_its_attempts_until_it_is_forgotten(case: Case) {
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
