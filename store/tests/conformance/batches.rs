//! What is kept of batches, and for how long.

use troupe_protocol::*;
use troupe_store::*;

use super::{Case, LONG};

pub async fn a_batch_is_stored_once_and_read_back_whole(case: Case) {
    assert_eq!(case.store.batch(&case.batch).await.unwrap(), None);
    let job = case.job("a", 1);
    let spec = case.submit(std::slice::from_ref(&job)).await;
    case.submit(&[case.job("b", 0)]).await;
    assert_eq!(case.store.batch(&case.batch).await.unwrap(), Some(spec));
    assert_eq!(case.claim(LONG).await.unwrap().job, Some(job));
    assert_eq!(case.next().await, None);
}

pub async fn a_charge_replaces_the_same_calls_earlier_one(case: Case) {
    let usage = |n| Usage { calls: 1, input_tokens: n, output_tokens: 2 * n, micro_usd: 3 * n };
    case.store.charge("other", "x", usage(999)).await.unwrap();
    case.store.charge("batch", "x", usage(100)).await.unwrap();
    case.store.charge("batch", "y", usage(5)).await.unwrap();
    assert_eq!(case.store.charge("batch", "x", usage(10)).await.unwrap(), Usage { calls: 2, ..usage(15) });
}

pub async fn batches_are_listed_newest_first_with_their_counts(case: Case) {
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

pub async fn a_history_keeps_the_latest_runs(case: Case) {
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

pub async fn only_what_is_not_in_use_is_forgotten(case: Case) {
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

pub async fn a_broken_teardown_is_counted_beside_the_verdicts(case: Case) {
    case.submit(&[case.job("a", 1), case.job("b", 2)]).await;
    for verdict in [Verdict::Passed, Verdict::Failed] {
        let lease = case.claim(LONG).await.unwrap().lease;
        let attempt = AttemptResult::without_log(lease.thread.clone(), 0, verdict, None);
        case.store.finish(&lease, &attempt, &Sequel::Nothing).await.unwrap();
    }
    let status = case.store.status(&case.batch).await.unwrap().unwrap();
    assert_eq!((status.done, status.broken_hooks, status.summary.failed), (true, 1, 0));
}
