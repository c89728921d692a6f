//! Pausing a thread, and going on with it.

use std::time::Duration;

use serde_json::json;
use troupe::store::{Acquired, Lease};
use troupe_fixture::TestStore;
use troupe_protocol::{LeaseToken, ThreadId, Verdict, WorkerId};

use super::stage::{Stage, assert_resumed_in_place, first_thread};
use crate::service::Served;
use crate::support::{assert_mentions, wait_until};

/// It tells of the answer only in the page, which a rebuild does not bring back.
const ORDER: &str = r#"<!doctype html><a href="/next">Next</a><p id="said"></p>
<button onclick="fetch('/place', {method: 'POST'}).then(() => said.textContent = 'Placed')">Order</button>"#;

#[test]
fn a_pause_amid_a_write_waits_for_its_answer_and_a_resume_does_not_send_it_again() {
    let stage = Stage::on(TestStore::redis());
    stage.site.page("/order", ORDER);
    stage.site.page("/next", "<!doctype html>Thanks");
    let hold = stage.site.hold("/place");
    let steps = ["Go to /order", r#"Click "Order""#, r#"Verify "Placed" is visible"#, r#"Click "Next""#];
    let batch = stage.submit(json!([{"steps": steps}]));
    let (thread, mut worker) = (first_thread(&batch), stage.worker(1, "4s"));
    let mut waiting = stage.project.spawn(&["wait", batch.as_str()]);
    worker.reaches("the write is on its way", || !stage.writes(&thread).is_empty());

    let pausing = stage.project.spawn(&["pause", thread.as_str()]);
    wait_until("`wait` tells of the pause", || waiting.so_far().stderr.contains("is paused"));
    // The worker asks for pauses each time that it renews its leases and announces itself.
    for _ in 0..2 {
        let expiry = || lease_expiry(&stage, &thread);
        let before = expiry();
        wait_until("the lease is renewed", || expiry() != before);
    }
    drop(hold);
    pausing.finish().exits(0).mentions(&["is paused", "troupe resume"]);
    let shown = stage.project.troupe(&["show", thread.as_str(), "--json"]).exits(0).json();
    assert_eq!(json!([shown["paused"], shown["holder"], shown["status"]]), json!([true, null, "running"]));
    stage.project.troupe(&["status", batch.as_str()]).mentions(&["is paused: 0 of 1"]);

    // The worker goes on to a later batch, and leaves this one.
    stage.results(&stage.submit(json!([{"steps": ["Go to /next"]}])));
    assert!(!stage.results_so_far(&batch).done && waiting.so_far().code.is_none());

    stage.project.troupe(&["resume", thread.as_str()]).exits(0);
    waiting.finish().exits(0);
    assert_resumed_in_place(&stage.results(&batch)[0]);
    assert_eq!(stage.site.count("POST /place"), 1);
}

#[test]
fn a_queued_test_is_paused_resumed_stopped_or_cancelled_and_a_stopped_thread_is_not_resumed() {
    let stage = Stage::new();
    let batch = stage.submit(json!(vec![json!({"steps": ["Reload"]}); 3]));
    let server = Served::start(&stage.project, "0");
    let path = |unit| format!("/v1/threads/{}", ThreadId::of_attempt(&batch, unit, 1));
    for unit in 0..3 {
        assert_eq!(server.post(&format!("{}/pause", path(unit)), "").json(202)["paused"], true);
    }
    let status = server.get(&format!("/v1/batches/{batch}/status")).json(200);
    assert_eq!(json!([status["only_paused"], status["waiting_for"], status["stranded"]]), json!([true, null, null]));
    let resumed = server.post(&format!("{}/resume", path(0)), "").json(202);
    assert_eq!(json!([resumed["paused"], resumed["waiting_for"]["needs"]]), json!([null, ["browser"]]));
    assert_eq!(server.post(&format!("{}/stop", path(1)), "").json(200)["status"], "stopped");
    stage.project.troupe(&["cancel", batch.as_str()]).exits(0);
    assert!(stage.results_so_far(&batch).tests.iter().all(|test| test.verdict == Some(Verdict::Cancelled)));

    server.post("/v1/threads", json!({"thread_id": "own", "messages": ["Reload"]})).json(201);
    stage.project.troupe(&["show", "own"]).mentions(&["no live worker", "browser"]);
    stage.project.troupe(&["stop", "own"]).exits(0);
    stage.project.troupe(&["pause", "own"]).exits(0).mentions(&["not paused"]);
    stage.project.troupe(&["resume", "own"]).exits(2).mentions(&["was stopped", "nothing was run"]);
    assert_mentions(&server.post("/v1/threads/own/resume", "").problem(409).to_string(), &["was stopped"]);
}

/// Of a thread that is held.
fn lease_expiry(stage: &Stage, thread: &ThreadId) -> i64 {
    let (lease, asker) = (Lease { thread: thread.clone(), token: LeaseToken::generate() }, WorkerId::new("asker"));
    match stage.runtime.block_on(stage.store.acquire(&lease, &asker, Duration::ZERO)).unwrap() {
        Acquired::Held(holder) => holder.expires_at_ms,
        other => panic!("its holder let go amid a write: {other:?}"),
    }
}
